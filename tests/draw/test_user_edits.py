"""A figure stays true when its user changes it."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import seaborn as sns
from matplotlib.colors import to_hex
from sklearn.metrics import RocCurveDisplay

import rocplots as rp
from tests.examples import S, Y, three_models, words_on

y, risks = three_models()


def test_curves_from_elsewhere_keep_their_entries_and_their_colours():
    ax = RocCurveDisplay.from_predictions(y, risks["Logistic"], name="Theirs").ax_
    plot = rp.plot_roc(y, risks["Forest"], ax=ax)
    later = ax.plot([0.2, 0.4], [0.5, 0.7], label="Later")[0]
    ax.scatter([0.3], [0.5], label="Reader")
    assert all(name in words_on(plot) for name in ("Theirs", "Later", "Reader"))
    assert (plot.curves["Model"].get_color(), to_hex(later.get_color())) == ("#d9620f", "#2ca02c")


def test_the_legend_takes_a_place_and_a_title():
    plot = rp.plot_roc(y, risks["Age alone"], mark=None, ci=None)
    legend = plot.ax.get_legend()

    def middle():
        plot.figure.arrange()
        box = legend.get_window_extent().transformed(plot.ax.transAxes.inverted())
        return box.get_points().mean(axis=0)

    legend.set_loc("upper left")
    assert middle()[0] < 0.5 < middle()[1]
    legend.set_loc("outside")
    assert middle()[1] < 0
    legend.set_title("Markers")
    assert "Markers" in words_on(plot)
    with pytest.raises(rp.InputError, match="set_loc"):
        legend.set_bbox_to_anchor((1, 1))


@pytest.mark.filterwarnings("ignore:Mismatched number of handles")
def test_seaborn_can_swap_in_a_plain_legend():
    plot = rp.plot_roc(y, risks)
    sns.move_legend(plot.ax, "center")
    assert [text.get_text() for text in plot.ax.get_legend().get_texts()] == list(risks)


@pytest.mark.parametrize("hide", [lambda line: line.remove(), lambda line: line.set_visible(False)])
def test_a_hidden_curve_takes_its_row_and_mark_with_it(hide):
    plot = rp.plot_roc(y, risks, compare=None)
    hide(plot.curves["Forest"])
    assert "Forest" not in words_on(plot)
    assert words_on(plot).count("J = ") == 2


def test_a_log_scale_set_afterwards_gets_limits_that_suit_it():
    plot = rp.plot_hist_roc(y, risks["Forest"])
    plot.axes["hist"].set_yscale("log")
    plot.ax.set_xscale("log")
    plot.figure.canvas.draw()
    assert plot.axes["hist"].get_ylim()[0] == 0.5
    assert plot.ax.get_xlim()[0] == pytest.approx(0.5 / (~y).sum())


def test_the_zoom_repeats_the_shading():
    assert len(rp.plot_roc(y, risks, zoom=(0.3, 0.3), band=True).axes["zoom"].patches) == 3


def test_low_scores_for_positives_are_not_called_risks():
    plot = rp.plot_report(y, 1 - risks["Forest"], direction="lower")
    assert plot.axes["distribution"].get_xlabel() == "Score"


def test_tables_print_other_thresholds_as_cutoffs():
    assert "≤ −0.6" in rp.plot_det(Y, -S, direction="lower").table_text()
    grades = pd.Categorical(list("EEDCBA"), list("EDCBA"), ordered=True)
    assert "≥ C" in rp.plot_gains(Y, grades, kind="ks").table_text()


def test_a_table_without_intervals_promises_none():
    assert "CI" not in rp.plot_roc(Y, S, ci=None).table_text()


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda: rp.plot_roc(y, risks, margin=0.1, compare=None), "needs a pair"),
        (lambda: rp.plot_report(y, risks, panels=["lift"], mark="f1"), "mark="),
        (lambda: rp.plot_report(y, risks, panels=["roc"], thresholds=[0.1, 0.2]), "thresholds="),
        (lambda: rp.plot_hist_roc(Y, 2**60 + np.arange(6) * 300), "offset"),
    ],
)
def test_what_cannot_be_shown_is_refused(draw, message):
    with pytest.raises(rp.InputError, match=message):
        draw()


def test_proofing_skips_what_it_cannot_place():
    figure = plt.figure()
    figure.add_subplot(121, projection="3d").plot([0, 1], [0, 1], [0, 1])
    figure.add_subplot(122).text(3, 3, "clipped away", clip_on=True)
    assert rp.check(figure) == []
