import numpy as np
import pandas as pd
import pytest

import rocplots as rp
from tests.draw.layout.studies import FIGURES
from tests.examples import cohorts, seeds

MODELS = ["Age alone", "Forest"]
WIDE = cohorts(n=60).assign(fold=lambda rows: rows["id"] % 2)
LONG = WIDE.melt(["y", "id", "cohort", "sex", "fold"], MODELS, "method", "score")
KEYS = {"model": "method", "case": "id"}


@pytest.mark.parametrize("figure", [name for name in FIGURES if not name.startswith("multi")])
def test_a_shuffled_long_frame_gives_what_the_wide_one_gives(figure):
    draw, more = getattr(rp, f"plot_{figure}"), {"folds": "fold"} if figure == "cv_roc" else {}
    wide = draw("y", MODELS, data=WIDE, **more)
    long = draw("y", "score", data=LONG.sample(frac=1, random_state=0), **KEYS, **more)
    assert long.caption() == wide.caption()
    for kind in ("summary", "source"):
        pd.testing.assert_frame_equal(long.table(kind), wide.table(kind))


def test_an_incomplete_case_is_omitted_from_all_models_and_counted_once():
    wide = WIDE.assign(
        Forest=WIDE["Forest"].mask(WIDE["id"].isin([3, 70])), y=WIDE["y"].mask(WIDE["id"] == 9)
    )
    long = wide.melt(["y", "id", "cohort"], MODELS, "method", "score").drop(180 + 70)
    expected = rp.plot_roc("y", MODELS, data=wide, by="cohort", nan_policy="omit")
    found = rp.plot_roc("y", "score", data=long, by="cohort", nan_policy="omit", **KEYS)
    assert "Missing values excluded 3 observations" in found.caption()
    assert found.caption() == expected.caption()


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (LONG.drop(187), "case 7 has no row for the model 'Forest'"),
        (pd.concat([LONG, LONG[185:186]]), "has the ID 5 on 2 rows of the model 'Forest'"),
        (LONG.assign(y=LONG["y"] ^ (LONG.index == 184)), "case 4 has one value of y_true"),
        (LONG.assign(method=LONG["method"].mask(LONG.index == 200, "forest")), "only 1 in all"),
    ],
)
def test_a_faulty_case_is_named(rows, message):
    with pytest.raises(rp.InputError, match=message):
        rp.plot_roc("y", "score", data=rows, **KEYS)


def test_without_ids_models_are_drawn_and_not_compared():
    plot = rp.plot_roc("y", "score", data=LONG.sample(frac=1, random_state=0), model="method")
    assert plot.table()["auc"].tolist() == pytest.approx(
        rp.plot_roc("y", MODELS, data=WIDE).table()["auc"].tolist()
    )
    assert "not compared" in plot.caption()
    with pytest.raises(rp.InputError, match="case="):
        plot.table("comparisons")


def test_data_sets_may_number_their_cases_alike():
    rows, keys = seeds(datasets="AB"), KEYS | {"run": "seed"}
    both = rp.plot_roc("y", "score", data=rows, col="dataset", **keys).table("comparisons")
    alone = rp.stats.compare("y", "score", data=rows[rows["dataset"] == "B"], **keys)
    assert (both["col"].tolist(), both["p_value"][1]) == (["A", "B"], pytest.approx(alone.p_value))


@pytest.mark.parametrize(
    ("rows", "options", "expected"),
    [
        (WIDE, {}, "Development Validation External"),
        (WIDE.sample(frac=1, random_state=0), {}, "Development External Validation"),
        (WIDE, {"order": ["External"]}, "External Development Validation"),
        (
            WIDE.astype({"cohort": pd.CategoricalDtype(["Validation", "External", "Development"])}),
            {},
            "Validation External Development",
        ),
    ],
)
def test_the_order_of_panels(rows, options, expected):
    assert (
        list(rp.plot_roc("y", "Forest", data=rows, col="cohort", **options).axes)
        == expected.split()
    )


def test_a_list_as_by_crosses_its_columns_and_a_list_of_values_is_a_column():
    table = rp.plot_roc("y", "Forest", data=WIDE, by=["sex", "cohort"]).table()
    assert (table["group"][1], (table["n_pos"] + table["n_neg"]).tolist()) == (
        "F, External",
        [30] * 6,
    )
    assert (
        len(rp.plot_roc("y", "Forest", data=WIDE, by=list(np.repeat(["a", "b"], 90))).table()) == 2
    )


def test_a_whole_model_is_never_omitted():
    rows = seeds().assign(seed=lambda rows: rows["seed"].mask(rows["method"] == "Base"))
    with pytest.raises(rp.InputError, match="Every row of the model 'Base'"):
        rp.plot_roc("y", "score", data=rows, run="seed", nan_policy="omit", **KEYS)
