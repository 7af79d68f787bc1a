"""A figure holds data, keys and numbers, and its caption describes only what is drawn."""

import re

import matplotlib.pyplot as plt
import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

import rocplots as rp
from tests.draw.layout.inspection import faults
from tests.examples import many_classes, three_models, words_on

y, risks = three_models()
risk = risks["Forest"]


def test_methods_are_in_the_caption_alone():
    plot = rp.plot_roc(y, risks)
    assert "AUC (95% CI)" in words_on(plot)
    assert "DeLong" in plot.caption()
    assert "DeLong" not in words_on(plot)


def test_cutoffs_are_all_labels_or_all_columns():
    apart = words_on(rp.plot_roc(y, risk))
    crowded = words_on(rp.plot_roc(y, {str(k): risk + k * 1e-3 * y for k in range(5)}))
    assert ("J = " in apart, "Cut-off" in apart) == (True, False)
    assert ("J = " in crowded, "Cut-off" in crowded, crowded.count("≥")) == (False, True, 5)


def test_fourteen_curves_all_differ():
    rng = np.random.default_rng(0)
    scores = {f"M{k}": y * (0.5 + k / 7) + rng.normal(size=300) for k in range(14)}
    plot = rp.plot_roc(y, scores, mark=None)
    looks = {(line.get_color(), str(line._unscaled_dash_pattern)) for line in plot.curves.values()}
    assert len(looks) == 14
    assert faults(plot, "paper") == []


def test_a_model_looks_the_same_in_every_panel():
    _, (left, right) = rp.subplots(1, 2)
    first = rp.plot_roc(y, risks, ax=left)
    second = rp.plot_pr(y, dict(reversed(risks.items())), ax=right)
    assert all(first.curves[n].get_color() == second.curves[n].get_color() for n in risks)


def test_small_panels_share_their_names_and_print_no_differences_unless_asked():
    names = {f"{name} with imaging features": score for name, score in risks.items()}
    figure, axes = rp.subplots(1, 4, style="nature")
    plots = [rp.plot_roc(y, names, ax=ax) for ax in axes]
    assert "ΔAUC" not in words_on(figure)
    assert words_on(figure).count("Age alone with imaging") == 1
    assert np.ptp([ax.bbox.size for ax in axes], axis=0) == pytest.approx(0, abs=0.5)
    assert faults(plots[0], "nature") == []
    asked = rp.plot_roc(y, risks, ax=rp.subplots(1, 3)[1][0], compare=("Forest", "Logistic"))
    assert "ΔAUC" in words_on(asked)


def test_a_given_cutoff_has_the_fewest_digits_that_give_its_table():
    plot = rp.plot_roc(y, risk, mark=0.3254658342967358)
    printed = re.search(r"≥ ([\d.]+)", words_on(plot))[1]
    assert len(printed) <= 6
    assert ((risk >= float(printed)) == (risk >= 0.3254658342967358)).all()


def test_a_model_is_calibrated_on_its_own_training_data():
    x = np.log(risk)[:, None]
    fitted = LogisticRegression(alpha=0, tol=1e-12).fit(x, y).predict_proba(x)[:, 1]
    assert re.search(r"CI\) 1\.00 \(.* 0\.00 \(", words_on(rp.plot_calibration(y, fitted)))


def test_a_tpr_at_a_low_fpr_keeps_its_digits():
    scores = np.r_[np.linspace(0, 1, 5000), np.full(988, 2.0), np.full(12, 0.5)]
    plot = rp.plot_roc(np.arange(6000) >= 5000, scores, mark={"fpr": 0.001}, xscale="log")
    assert "0.988" in words_on(plot)


def test_det_reaches_as_far_as_the_data():
    labels = np.arange(200_000) % 2 == 0
    plot = rp.plot_det(labels, 7 * labels + np.random.default_rng(0).normal(size=labels.size))
    assert "0.01" in words_on(plot).split()
    assert [finding for finding in plot.check() if finding.kind != "font"] == []


def test_ks_tells_its_classes_apart_by_dashes():
    plot = rp.plot_gains(y, risk, kind="ks")
    assert {line.get_linestyle() for line in plot.ax.lines if len(line.get_xdata()) > 9} == {
        "-",
        "--",
    }


@pytest.mark.parametrize("function", [rp.plot_decision_curve, rp.plot_calibration])
@pytest.mark.parametrize("shared", [False, True])
def test_limits_hold_the_curves_of_both_calls(function, shared):
    rare_y, rare = three_models(4000, prevalence=0.02, shifts=[0.7])
    axes = plt.subplots(1, 2, sharex=True, sharey=True)[1]
    first = function(y, {"Common": risk}, ax=axes[0])
    before = axes[0].viewLim.frozen()
    function(rare_y, {"Rare": rare["Forest"]}, ax=axes[int(shared)])
    assert (axes[0].viewLim.min <= before.min).all()
    assert (axes[0].viewLim.max >= before.max).all()
    assert not [finding for finding in first.check() if "limits" in finding]


def test_captions_describe_what_is_drawn():
    assert "Cells give" not in rp.plot_confusion(*many_classes(16, 3)).caption()
    with pytest.warns(rp.RocplotsWarning):
        constant = rp.plot_calibration(y, np.full(300, 0.3)).caption()
    assert not re.search("spline|[Ss]haded|band", constant)
    site = np.array(["North", "South"])[np.arange(300) % 2]
    forest = rp.plot_auc_forest(y, {"Albumin": -risk}, by=site, direction="lower").caption()
    assert not re.search("Lower[^.]*North", forest)
    assert "Lower" in forest


@pytest.mark.parametrize("lead", [0, 0.3])  # a second panel, and an inset
def test_a_zoom_includes_what_the_user_added(lead):
    plot = rp.plot_roc(y, risk + lead * y, zoom=True)
    plot.ax.plot([0.03], [0.97], "x", color="#ff00ff", markersize=9, markeredgewidth=3)
    plot.figure.canvas.draw()
    (x0, y0), (x1, y1) = plot.axes["zoom"].bbox.get_points().astype(int)
    inset = np.asarray(plot.figure.canvas.buffer_rgba())[::-1][y0:y1, x0:x1]
    assert (inset == (255, 0, 255, 255)).all(axis=-1).any()


def test_right_to_left_names_keep_the_order_of_their_difference():
    words = words_on(rp.plot_roc(y, {"אב": risk, "גד": risks["Logistic"]}))
    assert "\u200eאב\u200e − גד" in words


@pytest.mark.parametrize("function", [rp.plot_hist_roc, rp.plot_threshold_metrics])
def test_a_cutoffs_line_stands_at_the_number_printed(function):
    plot = function(y, risk)
    printed = float(re.search(r"≥ ([\d.]+)", words_on(plot))[1])
    assert printed != plot.table().threshold[0]
    assert [printed] * 2 in [list(line.get_xdata()) for ax in plot.figure.axes for line in ax.lines]
