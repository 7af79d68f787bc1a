import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from sklearn.metrics import f1_score

import rocplots as rp
from tests.examples import S, Y, noisy_feature, words_on

y, score, x = noisy_feature()


def points(plot):
    lines = [line for line in plot.ax.lines if line.get_linestyle() == "None"]
    return {
        (line.get_marker(), line.get_markerfacecolor() != "none"): line.get_ydata()
        for line in lines
    }


def test_the_known_optimum():
    plot = rp.plot_threshold_scatter(y, score, x)
    np.testing.assert_allclose(
        plot.table()[["threshold", "f1"]], [[0.5, 0.678481], [0.285570, 0.753086]], atol=1e-6
    )
    rules = {
        line.get_ydata()[0]: line.get_linestyle()
        for line in plot.ax.lines
        if line.get_linestyle() != "None"
    }
    assert rules == {0.5: "--", 0.285: "-"}
    assert "≥ 0.5 F1 = 0.68" in words_on(plot)
    assert "≥ 0.285 F1 = 0.75" in words_on(plot)


@pytest.mark.parametrize("seed", [0, 4, 7])
def test_the_optimum_is_exact(seed):
    labels, scores, _ = noisy_feature(seed)
    best = max(f1_score(labels, scores >= cut) for cut in np.unique(scores))
    assert rp.plot_threshold_scatter(labels, scores, mark="f1").table().f1[0] == pytest.approx(best)


@pytest.mark.parametrize("sign", [1, -1])
def test_errors_are_those_of_the_last_mark(sign):
    direction = "higher" if sign > 0 else "lower"
    drawn = points(
        rp.plot_threshold_scatter(Y, sign * S, mark=["f1", sign * 0.6], direction=direction)
    )
    assert {kind: (sign * values).tolist() for kind, values in drawn.items()} == {
        ("o", False): [0.1, 0.3],
        ("o", True): [0.6],
        ("^", False): [0.7, 0.9],
        ("^", True): [0.4],
    }


def test_half_is_marked_only_for_scores_in_the_unit_range():
    assert rp.plot_threshold_scatter(Y, 10 * S).table().threshold.tolist() == [4]


def test_the_feature_by_name_as_dates_and_with_the_true_labels():
    frame = pd.DataFrame({"y": y, "s": score, "Visit": pd.date_range("2020-01-01", periods=400)})
    plot = rp.plot_threshold_scatter("y", "s", "Visit", data=frame, truth=True)
    assert list(plot.axes) == ["truth", "scores"]
    assert plot.ax.get_xlabel() == "Visit"
    assert "2021" in words_on(plot)
    assert [finding for finding in plot.check() if finding.kind != "font"] == []
    with pytest.raises(rp.InputError, match="numbers or dates"):
        rp.plot_threshold_scatter(Y, S, list("abcdef"))


def test_many_rows_become_shading_that_keeps_a_lone_outlier():
    scores = np.random.default_rng(0).uniform(0, 0.5, 50_000)
    scores[25_000] = 0.99
    plot = rp.plot_threshold_scatter(scores > 0.4, scores)
    inked = plot.ax.images[0].get_array().min(axis=2) < 0.95
    assert np.count_nonzero(inked[int(0.7 * len(inked)) :]) == 1
    assert "density" in plot.caption()


def test_nelder_mead_often_stalls_short_of_the_exact_optimum():
    shortfalls = []
    for seed in range(100):
        roc = rp.stats.roc(*noisy_feature(seed)[:2])
        found = minimize(lambda cut, roc=roc: -roc.at(cut[0]).f1, [0.5], method="Nelder-Mead")
        shortfalls.append(roc.best("f1").f1 + found.fun)
    assert min(shortfalls) == shortfalls[1] == 0
    assert np.count_nonzero(shortfalls) == 67
