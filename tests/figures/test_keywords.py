"""What a revision asks for takes one keyword, and the same one in every figure."""

import re

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.colors import to_hex
from matplotlib.text import Text

import rocplots as rp
from tests.draw.layout.inspection import faults
from tests.draw.layout.studies import FIGURES
from tests.examples import many_classes, many_labels, three_models, words_on

y, risks = three_models(150)
two = {name: risks[name] for name in ("Forest", "Logistic")}
OF_CURVES = ["roc", "cv_roc", "pr", "det", "gains", "calibration", "decision_curve", "report"]


def draw(figure, scores=two, **options):
    if figure == "multiclass_roc":
        return rp.plot_multiclass_roc(*many_classes(3, 1.5, 150), **options)
    if figure == "multilabel_roc":
        return rp.plot_multilabel_roc(*many_labels(3, 150), **options)
    options |= {"folds": np.arange(150) % 3} if figure == "cv_roc" else {}
    return getattr(rp, f"plot_{figure}")(y, scores, **options)


def legend_box(plot):
    plot.figure.canvas.draw()
    return plot.ax.get_legend().get_window_extent().transformed(plot.ax.transAxes.inverted())


@pytest.mark.parametrize("figure", FIGURES)
def test_labels_n_and_type_size(figure):
    plot = draw(figure, xlabel="Across", ylabel="Up", show_n=False, fontsize=11)
    assert (plot.ax.get_xlabel(), plot.ax.get_ylabel()) == ("Across", "Up")
    assert plot.ax.xaxis.label.get_fontsize() == 11
    assert "n = " not in words_on(plot)
    assert "150 observations" in plot.caption()
    assert faults(plot, "paper") == []


@pytest.mark.parametrize("figure", FIGURES)
def test_no_legend(figure):
    assert not re.search("n = |Paired", words_on(draw(figure, legend=False)))


@pytest.mark.parametrize("figure", FIGURES)
def test_a_template_writes_each_entry(figure):
    assert re.search(r"<\w[\w ]*>", words_on(draw(figure, label="<{name}>")))
    with pytest.raises(rp.InputError, match=r"nonsense.*fields here are.*name"):
        draw(figure, label="{nonsense}")


@pytest.mark.parametrize("figure", FIGURES)
@pytest.mark.parametrize("place", ["below", "right"])
def test_a_legend_outside_the_axes(figure, place):
    plot = draw(figure, legend=place, percent=True)
    assert faults(plot, "paper") == []
    if figure in OF_CURVES[:-1]:
        box = legend_box(plot)
        assert box.y1 < 0 if place == "below" else box.x0 > 1


@pytest.mark.parametrize("place", ["upper left", "upper right", "lower left", "center"])
def test_a_location_is_obeyed_even_over_a_curve(place):
    x, height = legend_box(draw("roc", legend=place, compare=None)).get_points().mean(axis=0)
    assert np.sign((height - 0.5).round(1)) == ("upper" in place) - ("lower" in place)
    assert np.sign((x - 0.5).round(1)) == ("right" in place) - ("left" in place)


def test_the_usual_entry_of_a_medical_journal():
    plot = draw("roc", label="{name}: AUC = {auc:.2f} (95% CI {low:.2f}–{high:.2f})")
    for row in plot.table().itertuples():
        entry = f"{row.name}: AUC = {row.auc:.2f} (95% CI {row.auc_low:.2f}–{row.auc_high:.2f})"
        assert entry in words_on(plot)


@pytest.mark.parametrize("figure", FIGURES)
def test_limits_in_a_template_are_those_of_the_number_before_them(figure):
    template = "<{auc:.6f} {low:.6f} {high:.6f}>"
    if figure not in (
        "roc",
        "hist_roc",
        "cv_roc",
        "multiclass_roc",
        "multilabel_roc",
        "auc_forest",
        "report",
    ):
        with pytest.raises(rp.InputError, match=r"no \{auc\}"):
            draw(figure, label=template)
        return
    plot = draw(figure, label=template)
    row = plot.table().iloc[0]
    assert f"<{row.auc:.6f} {row.auc_low:.6f} {row.auc_high:.6f}>" in words_on(plot)


def test_a_template_gives_no_number_the_limits_of_another():
    plot = draw("report", label="<{slope:.3f} {low:.3f}>")
    assert "<{:.3f} {:.3f}>".format(*plot.table()[["slope", "slope_low"]].iloc[0]) in words_on(plot)
    with pytest.raises(rp.InputError, match="sensitivity_low"):
        draw("roc", label="{sensitivity} ({low})")
    with pytest.raises(rp.InputError, match="ci is switched off"):
        draw("roc", label="{auc} ({low})", ci=None)


def test_templated_entries_stay_with_their_small_panels():
    for ax in (axes := rp.subplots(1, 4, style="nature")[1]):
        draw("roc", risks, ax=ax, label="{name} with imaging: AUC = {auc:.2f}")
    axes[0].figure.canvas.draw()
    for ax in axes:
        assert (
            sum("=" in t.get_text() and "0." in t.get_text() for t in ax.get_legend().get_texts())
            == 3
        )


def test_one_curves_colour_leaves_the_others_theirs():
    usual, changed = draw("roc", risks), draw("roc", risks, palette={"Forest": "black"})
    assert all(
        usual.curves[n].get_color() == changed.curves[n].get_color() for n in list(risks)[1:]
    )
    taken = draw("roc", risks, palette={"Forest": usual.curves["Logistic"].get_color()})
    assert len({line.get_color() for line in taken.curves.values()}) == 3


def test_a_corner_gives_each_panel_of_a_report_its_own_key():
    plot = draw("report", legend="lower right")
    assert faults(plot, "paper") == []
    keys = {
        name: " ".join(t.get_text() for t in ax.findobj(Text)) for name, ax in plot.axes.items()
    }
    assert [name for name, key in keys.items() if "Treat all" in key] == ["decision"]


@pytest.mark.parametrize("digits", [2, 3])
def test_named_decimals_hold_for_every_estimate(digits):
    close = {"a": risks["Forest"], "b": risks["Forest"] + 0.01 * y}
    words = words_on(draw("roc", close, number_format=rp.NumberFormat(digits), legend="right"))
    estimates = re.findall(r"\.(\d+)(?: \(|–|\)| to)", words) + re.findall(r"≥ \S+ 0\.(\d+)", words)
    assert {len(each) for each in estimates} == {digits}


def test_percent_in_a_decision_table_and_a_matrix():
    assert "20%" in draw("decision_curve", percent=True).table_text()
    assert re.search(r"Accuracy \(95% CI\): \d+%", words_on(draw("confusion")))
    assert not re.search(r"\d\.\d% \(", words_on(draw("confusion", percent=False)))


def test_a_mark_that_the_negatives_cannot_resolve_is_seen_and_warned_of():
    with pytest.warns(rp.RocplotsWarning, match="cannot resolve an FPR of 0.001"):
        plot = draw("roc", risks["Forest"], mark={"fpr": 0.001}, xscale="log")
    (marker,) = (line for line in plot.ax.lines if line.get_linestyle() == "None")
    assert marker.get_xdata()[0] == plot.ax.get_xlim()[0]
    assert "Marks at 0 are drawn at its end" in plot.caption()


def test_percent_reaches_axes_labels_tables_and_caption():
    plot = draw("roc", risks["Forest"], percent=True, mark=0.5)
    sensitivity = 100 * np.mean(risks["Forest"][y] >= 0.5)
    assert "0 20 40 60 80 100" in words_on(plot)
    assert "%" in plot.ax.get_xlabel()
    assert re.search(rf"Se {sensitivity:.0f}%", words_on(plot))
    assert f"sensitivity was {sensitivity:.0f}%" in plot.results()
    assert f"{sensitivity:.1f}" in plot.table_text("cutoffs")
    assert plot.table().sensitivity[0] == pytest.approx(sensitivity / 100)


@pytest.mark.parametrize("figure", OF_CURVES)
def test_looks_by_name(figure):
    looks = {"linestyle": {"Forest": ":"}, "linewidth": 2.5, "palette": {"Logistic": "#ff00ff"}}
    forest, logistic = map(draw(figure, **looks).curves.get, two)
    assert (forest.get_linestyle(), logistic.get_linestyle()) == (":", "-")
    assert forest.get_linewidth() == logistic.get_linewidth() == 2.5
    assert to_hex(forest.get_color()) != to_hex(logistic.get_color()) == "#ff00ff"


@pytest.mark.parametrize("figure", OF_CURVES)
def test_highlight(figure):
    forest, logistic = map(draw(figure, highlight="Forest").curves.get, two)
    assert forest.get_linewidth() > 1.5 * logistic.get_linewidth()
    assert forest.get_zorder() > logistic.get_zorder()
    assert logistic.get_color() != draw(figure).curves["Logistic"].get_color()


@pytest.mark.parametrize(
    "options",
    [
        {"highlight": "Frost"},
        {"linestyle": "wavy"},
        {"linewidth": {"Frost": 1}},
        {"linewidth": -1},
        {"legend": "top"},
        {"label": 3},
        {"fontsize": "big"},
        {"percent": "yes"},
    ],
)
def test_a_wrong_value_names_its_keyword(options):
    with pytest.raises(rp.InputError, match=next(iter(options))):
        draw("roc", **options)


@pytest.mark.parametrize("math", [False, True])
def test_dollars_are_mathematics_only_if_asked(math, tmp_path):
    plot = draw("roc", {r"$\alpha_1$": risks["Forest"]}, title="$x^2$", math=math)
    texts = [text for text in plot.figure.findobj(Text) if "$" in text.get_text()]
    assert {text.get_parse_math() for text in texts} == {math}
    latex = plot.save_table(tmp_path / "table.tex").read_text("utf-8")
    assert (r"$\alpha_1$" in latex) == math


@pytest.mark.parametrize("style", ["neurips", "icml"])
def test_the_habits_of_machine_learning(style):
    plain, asked = draw("roc", style=style), draw("roc", style=style, mark="youden", show_n=True)
    assert "(TPR)" in plain.ax.get_ylabel()
    assert not re.search("≥|prevalence|ensitivity", words_on(plain))
    assert re.search("≥.*prevalence", words_on(asked))


def test_folds_are_hidden_for_several_models_unless_asked():
    def n_lines(*scores, **options):
        return len(draw("cv_roc", *scores, **options).ax.lines)

    assert n_lines(show_folds=True) == n_lines() + 6
    assert n_lines(risks["Forest"]) == n_lines(risks["Forest"], show_folds=False) + 3


def test_both_axes_can_be_logarithmic():
    plot = draw("roc", xscale="log", yscale="log")
    assert plot.ax.get_yscale() == "log"
    assert faults(plot, "paper") == []


def test_keywords_hold_on_plain_axes():
    plot = draw("roc", ax=plt.subplots()[1], legend="below", percent=True, highlight="Forest")
    assert legend_box(plot).y1 < 0
    assert faults(plot, "paper", 100) == []
    assert not [finding for finding in plot.check() if finding.kind == "colours"]
