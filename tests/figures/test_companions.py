"""Each companion figure draws the numbers that an independent computation gives."""

import re

import numpy as np
import pytest
from scipy.stats import ks_2samp, norm
from sklearn import metrics

import rocplots as rp
from tests.examples import S, Y, area_under, many_classes, three_models, words_on

y, risks = three_models()
risk, weights = risks["Forest"].round(2), np.arange(300) % 4 + 1.0


@pytest.mark.parametrize("weight", [None, weights])
def test_the_area_under_a_pr_curve_is_the_average_precision(weight):
    plot = rp.plot_pr(y, risk, sample_weight=weight, iso_f1=True)
    expected = metrics.average_precision_score(y, risk, sample_weight=weight)
    assert area_under(plot.curves["Model"]) == pytest.approx(expected)
    assert f"{expected:.2f} (" in words_on(plot)
    baseline = pytest.approx([np.average(y, weights=weight)] * 2)
    assert any(list(line.get_ydata()) == baseline for line in plot.ax.lines)


def test_pr_marks_the_best_f1():
    assert "≥ 0.4 (F1 = 0.86)" in words_on(rp.plot_pr(Y, S))


@pytest.mark.parametrize("average", ["micro", "macro"])
def test_multiclass_pr(average):
    labels, scores = many_classes(3, 1.5, 150)
    expected = metrics.average_precision_score(np.eye(3)[labels], scores, average=average)
    assert area_under(rp.plot_pr(labels, scores).curves[average]) == pytest.approx(expected)


def test_det_axes_are_normal_deviates():
    plot = rp.plot_det(y, risk)
    rates = np.array([0.02, 0.2, 0.5])
    assert plot.ax.xaxis.get_transform().transform(rates) == pytest.approx(norm.ppf(rates))
    fpr, tpr, _ = metrics.roc_curve(y, risk, drop_intermediate=False)
    np.testing.assert_allclose(
        plot.table("source")[["fpr", "fnr"]], np.c_[fpr, 1 - tpr], atol=1e-12
    )
    assert plot.table().eer[0] == pytest.approx(np.interp(1, fpr + tpr, fpr))


@pytest.mark.parametrize("sign", [1, -1])
def test_a_metric_is_right_between_the_observed_scores_too(sign):
    direction = "higher" if sign > 0 else "lower"
    line = rp.plot_threshold_metrics(Y, sign * S, metrics="f1", direction=direction).curves["f1"]
    x, values = line.get_data()
    for cut in (0.2, 0.35, 0.5, 0.65, 0.8):
        drawn = np.interp(cut, sign * x[::-1], values[::-1])
        assert drawn == pytest.approx(metrics.f1_score(Y, cut <= S))


def test_calibration_prints_its_three_numbers():
    plot = rp.plot_calibration(y, risk)
    row = plot.table().iloc[0]
    assert row.brier == pytest.approx(metrics.brier_score_loss(y, risk))
    for number in (f"{row.brier:.3f}", f"{row.slope:.2f}", f"{abs(row.intercept):.2f}"):
        assert number in words_on(plot)
    assert plot.table("source").query("name == 'Model, bins'").n.sum() == 300


@pytest.mark.parametrize("figure", [rp.plot_calibration, rp.plot_decision_curve])
def test_scores_that_are_not_probabilities_are_refused(figure):
    with pytest.raises(rp.InputError, match="probabilities"):
        figure(Y, 10 * S)


@pytest.mark.parametrize("prevalence", [None, 0.05])
def test_net_benefit_is_exact_and_only_the_axis_hides_it(prevalence):
    plot = rp.plot_decision_curve(y, risk**0.2, prevalence=prevalence)
    cuts, drawn = plot.curves["Model"].get_data()
    share, treated = prevalence or y.mean(), risk**0.2 >= cuts[:, None]
    expected = share * treated[:, y].mean(1) - (1 - share) * treated[:, ~y].mean(1) * cuts / (
        1 - cuts
    )
    assert drawn == pytest.approx(expected)
    assert drawn.min() < plot.ax.get_ylim()[0] < 0


def test_confusion_cells():
    plot = rp.plot_confusion(y, risk, mark=0.3)
    written = [int(text.get_text().split("\n")[0]) for text in plot.ax.texts]
    assert written == metrics.confusion_matrix(y, risk >= 0.3).ravel().tolist()
    assert plot.table("source")["count"].tolist() == written
    assert (
        rp.plot_confusion(y, risk).stats["Model"].counts.tolist()
        == rp.stats.confusion(y, risk).counts.tolist()
    )


def test_multiclass_confusion_takes_the_top_class():
    labels, scores = many_classes(20, 2)
    plot = rp.plot_confusion(labels, scores)
    expected = metrics.confusion_matrix(labels, scores.argmax(axis=1), normalize="true")
    np.testing.assert_allclose(plot.ax.collections[0].get_array().reshape(20, 20), expected)


def test_gains_lift_and_ks():
    exact = risks["Forest"]
    caught = y[np.argsort(-exact)[:30]].sum() / y.sum()
    for kind, value in (("gains", caught), ("lift", caught / 0.1)):
        line = rp.plot_gains(y, exact, kind=kind, fraction=0.1).curves["Model"]
        assert np.interp(0.1, *line.get_data()) == pytest.approx(value)
    assert rp.plot_gains(y, exact, kind="ks").table().ks[0] == pytest.approx(
        ks_2samp(exact[y], exact[~y])[0]
    )


def test_lift_follows_a_curve_across_tied_scores():
    line = rp.plot_gains([1, 1, 0, 1, 0, 0, 0, 0], [3, 2, 2, 1, 1, 1, 1, 1], kind="lift").curves[
        "Model"
    ]
    assert np.interp(0.25, *line.get_data()) == pytest.approx(0.5 / 0.25)


def test_forest_rows_are_the_subgroups_intervals():
    site = np.array(["a", "b", "c", "d"])[np.arange(300) % 4]
    plot = rp.plot_auc_forest(y, risk, by=site, ci="delong")
    for name, line in plot.curves.items():
        interval = rp.stats.roc(y[site == name], risk[site == name]).auc_interval("delong")
        assert line.get_xdata() == pytest.approx([interval.low, interval.high])
        assert f") {y[site == name].sum()}/75" in words_on(plot)
    assert "AUCs are equal gave p" in plot.results()


def test_the_report_has_letters_one_legend_and_one_colour_per_model():
    plot = rp.plot_report(y, risks, style="nature")
    assert list(plot.axes) == ["distribution", "roc", "calibration", "decision"]
    assert plot.figure.get_figwidth() * 25.4 == pytest.approx(183)
    assert sum(ax.get_legend() is not None for ax in plot.axes.values()) == 1
    assert all(f"({letter}) " in plot.caption() for letter in "abcd")
    colours = {
        plot.curves[f"{panel}Logistic"].get_color() for panel in ("", "calibration: ", "decision: ")
    }
    assert len(colours) == 1
    assert {"auc", "brier", "slope"} <= set(plot.table())
    assert [finding for finding in plot.check() if finding.kind != "font"] == []


def test_the_reports_panels():
    assert list(rp.plot_report(Y, 10 * S).axes) == ["distribution", "roc"]
    assert list(rp.plot_report(Y, S, panels=["pr", "ks"]).axes) == ["pr", "ks"]
    with pytest.raises(rp.InputError, match="probabilities"):
        rp.plot_report(Y, 10 * S, panels=["calibration"])


def test_axes_of_risk_suit_a_rare_event():
    labels, rare = three_models(20_000, 0.003, [2.2])
    plot = rp.plot_report(labels, rare)
    assert plot.axes["calibration"].get_xlim()[1] < 0.3
    assert plot.axes["decision"].get_xlim()[1] < 0.3
    assert "lie beyond the axes" in plot.caption()


def test_the_confusion_table_prints_the_accuracy():
    assert "Accuracy (95% CI)" in rp.plot_confusion(y, risk).table_text()


def test_the_axes_of_calibration_hold_the_cases_of_a_rare_outcome():
    rng = np.random.default_rng(0)
    risks = 1 / (1 + np.exp(9 - 2.8 * rng.normal(size=200_000)))
    y = rng.random(len(risks)) < risks
    assert np.mean(risks[y] > rp.plot_calibration(y, risks).ax.get_xlim()[1]) < 0.05


def test_the_limits_of_millions_of_cases_do_not_print_alike():
    counts = [8_000_000, 2_000_000, 1_000_000, 4_000_000, 1, 1]
    plot = rp.plot_roc([0, 0, 1, 1, 0, 1], [1, 2, 1, 2, 3, 3], counts=counts)
    for text in (plot.results(), plot.table_text(), plot.table_text("accuracy"), plot.alt_text()):
        limits = re.findall(r"([\d.]+)%?–([\d.]+)", text)
        assert limits
        assert all(low != high for low, high in limits), text


def test_a_bound_that_no_threshold_meets_is_a_warning():
    y, scores = np.arange(200) % 2, np.minimum(np.arange(200) + 50 * (np.arange(200) % 2), 150)
    with pytest.warns(rp.RocplotsWarning, match="No threshold of 'Model' meets fpr 0.05"):
        rp.plot_roc(y, scores, mark={"fpr": 0.05})
