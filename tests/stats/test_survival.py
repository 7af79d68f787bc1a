"""Censored outcomes, against riskRegression and survival in R, and against plain sums."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import norm

import rocplots as rp
from rocplots import stats

REFERENCE = Path(__file__).parents[1] / "reference"
STUDY = pd.read_csv(REFERENCE / "follow_up.csv")
IN_R = pd.read_csv(REFERENCE / "survival_values.csv").groupby("name")["value"].agg(list)
HORIZONS, Z = [2, 4, 6], norm.ppf(0.975)
AT_FOUR = {"data": STUDY, "time": "years", "horizon": 4}


@pytest.fixture(params=[f"{s} {t}" for s in ("died", "cause") for t in ("years", "whole_years")])
def study(request):
    """The status, the keywords, and what R gives for them."""
    status, time = request.param.split()
    keywords = {"data": STUDY, "time": time, "pos_label": 1}
    return status, keywords, lambda name: IN_R[f"{request.param} {name}"]


def test_areas_and_errors_are_those_of_score(study):
    status, keywords, in_r = study
    found = [
        stats.roc(status, marker, horizon=horizon, **keywords).auc_interval("delong")
        for marker in "ab"
        for horizon in HORIZONS
    ]
    assert_allclose([each.estimate for each in found], in_r("auc"), atol=1e-12)
    errors = np.array([(each.high - each.estimate) / Z for each in found])
    # With ties in both the times and the scores, Score's errors are off by up to 0.1%: see below.
    exact = slice(3 if keywords["time"] == "whole_years" else 6)
    assert_allclose(errors[exact], in_r("auc_se")[exact], atol=5e-6)
    assert_allclose(errors, in_r("auc_se"), rtol=1e-3)


def test_models_are_paired_at_each_horizon(study):
    status, keywords, in_r = study
    pairs = stats.compare(status, ["a", "b"], "delong", horizon=HORIZONS, **keywords).pairs
    assert [pair.paired for pair in pairs] == [True] * 3
    found = norm.isf([pair.p_value / 2 for pair in pairs])
    assert_allclose(found, norm.isf(np.divide(in_r("difference_p"), 2)), rtol=2e-3)


def test_calibration_is_that_of_r(study):
    status, keywords, in_r = study
    fit = stats.calibration(status, "risk", horizon=4, bins=2, **keywords)
    assert_allclose(fit.brier, in_r("brier"))
    assert_allclose(fit.oe_ratio * STUDY["risk"].mean(), in_r("observed"))
    assert_allclose(fit.bins.observed, in_r("observed_by_half"))
    slope, error = in_r("slope")
    assert fit.slope == pytest.approx(slope, abs=1e-6)
    # With competing events, wglm's interval has no t quantile.
    reach = fit.slope_interval.high - fit.slope
    assert reach == pytest.approx(Z * error, rel=1e-6 if status == "died" else 0.02)


def test_net_benefit_takes_the_risk_of_those_treated(study):
    status, keywords, in_r = study
    curve = stats.decision_curve(status, "risk", horizon=4, thresholds=[0.2, 0.4, 0.6], **keywords)
    assert_allclose(curve.net_benefit, in_r("net_benefit"))
    roc = stats.roc(status, "a", horizon=4, **keywords)
    assert roc.median_follow_up == pytest.approx(in_r("median_follow_up")[0])
    assert curve.prevalence == pytest.approx(in_r("observed")[0])


def censoring_weights(time, status, horizon, mass=1.0):
    ends = np.unique(time[status == 0])[:, None]
    lost = (((time == ends) & (status == 0)) * mass).sum(axis=1, keepdims=True)
    kept = 1 - lost / (lost + ((time > ends) * mass).sum(axis=1, keepdims=True))
    remaining = np.where((ends < time) & (ends <= horizon), kept, 1).prod(axis=0)
    return mass * ((time > horizon) | (status > 0)) / remaining


def test_the_error_under_ties_is_that_of_each_rows_true_influence():
    time, status, score = (STUDY[name].to_numpy() for name in ("whole_years", "cause", "b"))
    case, n = (status == 1) & (time <= 6), len(time)
    in_order = (np.sign(score[case, None] - score[~case]) + 1) / 2

    def auc(mass):
        weights = censoring_weights(time, status, 6, mass)
        return (
            weights[case] @ in_order @ weights[~case] / weights[case].sum() / weights[~case].sum()
        )

    influence = [n * (auc(1 + step) - auc(1 - step)) / 2e-4 for step in 1e-4 * np.eye(n)]
    found = stats.roc(status, score, time=time, horizon=6, pos_label=1).auc_interval("delong")
    expected = np.std(influence, ddof=1) / np.sqrt(n)
    assert (found.high - found.estimate) / Z == pytest.approx(expected, abs=1e-8)


def test_a_cutoffs_rates_are_weighted(study):
    status, keywords, _ = study
    time, codes = STUDY[keywords["time"]].to_numpy(), STUDY[status].to_numpy()
    weights, called = censoring_weights(time, codes, 4), STUDY["a"].to_numpy() >= 0.2
    case = (codes == 1) & (time <= 4)
    found = stats.roc(status, "a", horizon=4, **keywords).cutoff(0.2).intervals
    shares = {
        "sensitivity": (called, case),
        "specificity": (~called, ~case),
        "ppv": (case, called),
        "npv": (~case, ~called),
    }
    for name, (hit, among) in shares.items():
        expected = np.average(hit[among], weights=weights[among])
        assert found[name].estimate == pytest.approx(expected)
        assert found[name].low < expected < found[name].high


def test_without_censoring_it_is_the_binary_curve():
    timed = stats.roc(np.ones(len(STUDY), int), "a", **AT_FOUR)
    binary = stats.roc(STUDY["years"] <= 4, STUDY["a"])
    assert_allclose([timed.fpr, timed.tpr], [binary.fpr, binary.tpr], atol=1e-12)
    assert timed.auc_interval().low == pytest.approx(binary.auc_interval().low, abs=1e-3)


def test_counts_are_repeated_rows():
    counts = 1 + np.arange(len(STUDY)) % 3
    keywords = {"time": "whole_years", "horizon": 4, "pos_label": 1}
    found = []
    for rows in (
        {"data": STUDY, "counts": counts},
        {"data": STUDY.loc[STUDY.index.repeat(counts)]},
    ):
        roc, fit = (
            make("cause", "risk", **rows, **keywords) for make in (stats.roc, stats.calibration)
        )
        found.append([roc.auc_interval().low, roc.n_at_risk, fit.slope, fit.brier_interval.high])
    assert_allclose(*found)


def test_censoring_is_estimated_within_each_cohort():
    site = np.arange(len(STUDY)) % 2
    together = rp.plot_roc("died", "a", by=site, **AT_FOUR).stats["1"]
    assert together.auc == stats.roc("died", "a", **AT_FOUR | {"data": STUDY[site == 1]}).auc


def test_records_of_scikit_survival_serve_as_labels():
    records = np.rec.fromarrays([STUDY["died"] == 1, STUDY["years"]], names=["event", "years"])
    assert stats.roc(records, STUDY["a"], horizon=4).auc == pytest.approx(IN_R["died years auc"][1])


def test_the_auc_over_time_passes_through_each_horizon():
    found = stats.auc_over_time("died", "a", data=STUDY, time="years", horizon=HORIZONS)
    at = np.isin(found.times, HORIZONS)
    assert_allclose(found.auc[at], IN_R["died years auc"][:3])
    assert found.n_at_risk[at].tolist() == [(STUDY["years"] > t).sum() for t in HORIZONS]
    assert ((found.low < found.auc) & (found.auc < found.high)).all()


def test_statuses_of_1_and_2_must_be_explained():
    coded = STUDY["died"] + 1
    with pytest.raises(rp.InputError, match="Say which is the event"):
        stats.roc(coded, "a", **AT_FOUR)
    with pytest.raises(rp.InputError, match=r"No row has the status 0.*censored=1, or None"):
        stats.roc(coded, "a", pos_label=2, **AT_FOUR)
    found = stats.roc(coded, "a", pos_label=2, censored=1, **AT_FOUR)
    assert found.auc == pytest.approx(IN_R["died years auc"][1])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"horizon": 40}, "Nobody is followed past"),
        ({"horizon": 1e-7}, "No event comes by"),
        ({"horizon": -1}, "must be times above 0"),
        ({"horizon": "five"}, "must be times above 0"),
        ({"horizon": None}, "needs the times to judge at"),
        ({"time": None}, "needs the follow-up times"),
        ({"time": STUDY["years"] - 1}, "not negative"),
        ({"folds": np.arange(len(STUDY)) % 3}, "no mean over runs or folds"),
    ],
)
def test_bad_follow_up_is_named(change, message):
    with pytest.raises(rp.InputError, match=message):
        stats.roc("died", "a", **AT_FOUR | change)


def test_different_horizons_are_not_compared():
    curves = stats.roc("died", "a", **AT_FOUR | {"horizon": [2, 4]})
    with pytest.raises(rp.InputError, match="different horizons"):
        stats.compare(curves)


def test_no_net_benefit_is_given_where_the_treated_were_all_lost():
    status, years, risk = [1, 0, 1, 0, 0, 0], [1, 2, 3, 6, 7, 8], [0.95, 0.9, 0.6, 0.5, 0.2, 0.1]
    curve = stats.decision_curve(status, risk, time=years, horizon=5, thresholds=[0.3, 0.8, 0.92])
    assert np.isnan([curve.net_benefit, curve.band().low]).tolist() == [[False, True, False]] * 2


def test_a_stray_status_and_a_sparse_horizon_draw_warnings():
    with pytest.warns(rp.RocplotsWarning, match="9, of only 1 of the rows, counts as a competing"):
        stats.roc(STUDY["died"].mask(STUDY.index == 0, 9), "a", pos_label=1, **AT_FOUR)
    with pytest.warns(rp.RocplotsWarning, match="only 1 of 260 are still at risk"):
        stats.roc("died", "a", **AT_FOUR | {"horizon": STUDY["years"].nlargest(2).mean()})
