"""Means over runs, against Obuchowski and Rockette's formulae worked on brute-force DeLong."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import stats as scipy_stats
from sklearn.metrics import average_precision_score, roc_auc_score

from rocplots import InputError, stats
from tests.examples import seeds

LONG = seeds()
KEYS = {"run": "seed", "case": "id"}
Y = LONG["y"].to_numpy()[:160]
MATRICES = {name: rows["score"].to_numpy().reshape(4, 160) for name, rows in LONG.groupby("method")}
OURS = LONG[LONG["method"] == "Ours"]


def delong(scores):
    wins = (np.sign(scores[:, Y, None] - scores[:, None, ~Y]) + 1) / 2
    parts = wins.mean(axis=2), wins.mean(axis=1)
    return wins.mean(axis=(1, 2)), sum(np.cov(part) / part.shape[1] for part in parts)


def hillis(values, covariance):
    r = len(values)
    mean_square, cov2 = values.var(ddof=1), covariance[~np.eye(r, dtype=bool)].mean()
    denominator = mean_square + r * max(cov2, 0)
    return np.sqrt(denominator / r), denominator**2 / (mean_square**2 / (r - 1))


def test_the_mean_curve_and_its_numbers():
    roc, aucs = stats.roc("y", "score", data=OURS, **KEYS), delong(MATRICES["Ours"])[0]
    assert (roc.n, roc.n_pos, list(roc.runs)) == (160, Y.sum(), ["0", "1", "2", "3"])
    assert [roc.auc, roc.auc_sd] == pytest.approx([aucs.mean(), aucs.std(ddof=1)])
    assert np.trapezoid(roc.tpr, roc.fpr) == pytest.approx(roc.auc)
    heights = [run.sensitivity_at(0.777) for run in roc.runs.values()]
    assert np.interp(0.223, roc.fpr, roc.tpr) == pytest.approx(np.mean(heights))
    assert np.interp(0.223, roc.fpr, roc.high - roc.tpr) == pytest.approx(np.std(heights, ddof=1))
    assert pickle.loads(pickle.dumps(roc)).auc_interval() == roc.auc_interval()


def test_the_plain_interval_is_obuchowski_rockette_with_hillis_df():
    aucs, covariance = delong(MATRICES["Ours"])
    error, df = hillis(aucs, covariance)
    found = stats.roc("y", "score", data=OURS, **KEYS).auc_interval("delong")
    assert [found.low, found.high] == pytest.approx(
        scipy_stats.t.interval(0.95, df, aucs.mean(), error)
    )
    assert found.method.options["df"] == pytest.approx(df)


def test_the_test_is_that_of_the_two_treatment_anova():
    aucs, covariance = delong(np.vstack([MATRICES["Base"], MATRICES["Ours"]]))
    table, other = aucs.reshape(2, 4), ~np.eye(4, dtype=bool)
    between = 4 * table.mean(axis=1).var(ddof=1)
    interaction = ((table - table.mean(0) - table.mean(1)[:, None] + table.mean()) ** 2).sum() / 3
    cov2 = np.mean([covariance[:4, :4][other], covariance[4:, 4:][other]])
    denominator = interaction + 4 * max(cov2 - covariance[:4, 4:][other].mean(), 0)
    expected = scipy_stats.f.sf(between / denominator, 1, denominator**2 / (interaction**2 / 3))
    shuffled = LONG.sample(frac=1, random_state=0)
    found = stats.compare("y", "score", data=shuffled, model="method", **KEYS).pair("Base", "Ours")
    assert found.p_value == pytest.approx(expected, rel=1e-9)


def test_a_model_of_one_run_is_held_fixed():
    aucs, covariance = delong(np.vstack([MATRICES["Ours"], MATRICES["Base"][:1]]))
    contrast = np.c_[np.eye(4), -np.ones(4)]
    error, df = hillis(contrast @ aucs, contrast @ covariance @ contrast.T)
    rows = LONG[(LONG["method"] == "Ours") | (LONG["seed"] == 0)]
    found = stats.compare("y", "score", data=rows, model="method", **KEYS).pair("Ours", "Base")
    expected = scipy_stats.t.interval(0.95, df, (contrast @ aucs).mean(), error)
    assert [found.low, found.high] == pytest.approx(expected)


@pytest.mark.parametrize("design", [{}, {"cluster": "site"}, {"sample_weight": "weight"}])
@pytest.mark.parametrize("n", [40, 160])
def test_copies_of_one_run_give_its_interval_and_its_test(design, n):
    one = LONG[(LONG["seed"] == 0) & (LONG["id"] < n)]
    one = one.assign(site=one["id"] // 2, weight=one["id"] % 3 + 1, half=one["id"] % 2)
    copies = pd.concat(one.assign(seed=seed) for seed in range(5))

    def limits(rows, **keys):
        own, keys = rows[rows["method"] == "Ours"], keys | design
        roc = stats.roc("y", "score", data=own, **keys)
        found = [roc.auc_interval(), roc.auc_interval("delong"), roc.partial_auc_interval((0, 0.3))]
        found.append(stats.precision_recall("y", "score", data=own, **keys).interval())
        found += stats.compare("y", "score", data=rows, model="method", **keys).pairs
        found += stats.compare("y", "score", data=own, by="half", **keys).pairs
        return [(each.low, each.high) for each in found]

    np.testing.assert_allclose(limits(copies, **KEYS), limits(one, case="id"), rtol=1e-9)


def test_the_bootstrap_covariance_agrees_with_delongs():
    roc = stats.roc("y", "score", data=OURS, **KEYS)
    assert roc.auc_interval("bootstrap").low == pytest.approx(
        roc.auc_interval("delong").low, abs=0.004
    )
    tests = [
        stats.compare("y", "score", m, data=LONG, model="method", **KEYS)
        for m in ("bootstrap", "delong")
    ]
    assert tests[0].pairs[0].low == pytest.approx(tests[1].pairs[0].low, abs=0.006)


def test_without_ids_there_is_a_mean_and_no_interval():
    roc = stats.roc("y", "score", data=OURS, run="seed")
    assert (roc.n, roc.auc) == (
        160,
        pytest.approx(np.mean([roc_auc_score(Y, s) for s in MATRICES["Ours"]])),
    )
    assert np.isnan(roc.auc_interval().low)
    assert "no IDs" in roc.auc_interval().note


def test_other_results_hold_each_run():
    found = stats.precision_recall("y", "score", data=OURS, **KEYS)
    each = [average_precision_score(Y, scores) for scores in MATRICES["Ours"]]
    assert [found.average_precision, found.average_precision_sd] == pytest.approx(
        [np.mean(each), np.std(each, ddof=1)]
    )
    briers = ((MATRICES["Ours"] - Y) ** 2).mean(axis=1)
    assert stats.calibration("y", "score", data=OURS, **KEYS).brier == pytest.approx(briers.mean())
    with pytest.raises(InputError, match="no interval"):
        stats.det("y", "score", data=OURS, **KEYS).interval()


@pytest.mark.parametrize(
    "ask", [lambda r: r.best(), lambda r: r.thresholds, lambda r: r.band(), lambda r: r.tp]
)
def test_a_mean_has_no_thresholds(ask):
    with pytest.raises(InputError, match="each of its `runs`"):
        ask(stats.roc("y", "score", data=OURS, **KEYS))
