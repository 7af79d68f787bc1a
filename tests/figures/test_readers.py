"""The figure of a reader study, with its tables and text."""

import pickle

import numpy as np
import pytest

import rocplots as rp
from tests.draw.layout.inspection import faults
from tests.examples import area_under, reads, reads_by_column, words_on

LONG = {"data": reads(), "reader": "reader", "case": "case", "model": "modality"}
COLUMNS = ["R1", "R2", "R3", "R4", "R5", "AI"]
SAID = {"data": reads_by_column(column="yes"), "standalone": "AI"}
STUDIES = {
    "ratings": lambda **more: rp.plot_readers("ill", "rating", **LONG, **more),
    "both": lambda **more: rp.plot_readers(
        "ill", "rating", **LONG, cutoff=3, margin=0.05, order=["Unaided"], **more
    ),
    "three": lambda **more: rp.plot_readers(
        "ill", "yes", **LONG | {"data": reads(3, (1, 1.5, 2))}, **more
    ),
    "algorithm": lambda **more: rp.plot_readers("ill", COLUMNS, **SAID, **more),
    "cut": lambda **more: rp.plot_readers("ill", COLUMNS, **SAID, cutoff=0.8, **more),
    "tests": lambda **more: rp.plot_readers(
        rp.stats.mcnemar("ill", COLUMNS[:2], data=SAID["data"]), **more
    ),
}


@pytest.mark.parametrize("style", ["paper", "nature", "radiology", "greyscale"])
@pytest.mark.parametrize("name", STUDIES)
def test_each_kind_is_clean_and_writes_its_paper(name, style, tmp_path):
    plot = STUDIES[name](style=style)
    assert faults(plot, style) == []
    assert plot.save_manuscript(tmp_path / "paper.docx").stat().st_size
    assert pickle.loads(pickle.dumps(plot)).results() == plot.results()


def test_the_bold_curve_has_the_readers_mean_area():
    plot = STUDIES["ratings"]()
    own = [area_under(plot.curves[f"Aided, R{at}"]) for at in range(1, 5)]
    table = plot.table().query("name == 'Aided'")
    assert table["auc"].tolist() == pytest.approx([*own, np.mean(own)])
    assert area_under(plot.curves["Aided"]) == pytest.approx(np.mean(own))
    assert "Aided − Unaided" in words_on(plot)
    assert "Unaided − Aided" in words_on(STUDIES["ratings"](order=["Aided"]))


def test_yes_or_no_readers_are_points_over_the_algorithms_curve():
    plot, data = STUDIES["algorithm"](), SAID["data"]
    assert list(plot.curves) == ["AI"]
    points = plot.table("source").query("name == 'Readers, readers'")
    assert points["tpr"].tolist() == pytest.approx(data[data["ill"]][COLUMNS[:5]].mean().tolist())
    assert "AI is not compared" in plot.caption()
    assert STUDIES["cut"]().table("comparisons")["metric"].tolist() == [
        "sensitivity",
        "specificity",
    ]


def test_the_text_names_the_method_that_was_used():
    assert "random readers and cases" in STUDIES["ratings"]().methods()
    assert "fixed readers" in STUDIES["ratings"](fixed_readers=True).methods()
    assert "McNemar's test" in STUDIES["tests"]().methods()


def test_non_inferiority_needs_its_reference_and_names_it():
    three = LONG | {"data": reads(3, (1, 1.5, 2))}
    with pytest.raises(rp.InputError, match="needs the reference"):
        rp.plot_readers("ill", "rating", **three, margin=0.05)
    plot = rp.plot_readers("ill", "rating", **three, margin=0.05, order=["Unaided"])
    assert "Non-inferiority of Aided to Unaided" in plot.methods()


@pytest.mark.parametrize(
    "lose",
    [
        lambda d: d.drop(index=[7, 98]),
        lambda d: d.assign(rating=d["rating"].mask(d.index.isin([7, 98]))),
    ],
)
def test_exclusions_count_cases(lose):
    plot = rp.plot_readers("ill", "rating", **LONG | {"data": lose(reads())}, nan_policy="omit")
    assert "included 88 cases" in plot.results()
    assert "excluded 2 cases" in plot.results()
