"""Calibration against statsmodels, scikit-learn and known curves."""

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit, logit
from scipy.stats import norm, t
from sklearn.calibration import calibration_curve
from sklearn.metrics import brier_score_loss
from statsmodels.stats.proportion import proportion_confint

from rocplots import stats


def overconfident(n=400):
    rng = np.random.default_rng(0)
    x = rng.normal(-0.5, 1.5, n)
    return (rng.random(n) < expit(0.3 + 0.6 * x)).astype(int), expit(x)


def glms(y, risk, fit=(), **options):
    x, family = logit(risk), sm.families.Binomial()
    slope = sm.GLM(y, sm.add_constant(x), family, **options)
    intercept = sm.GLM(y, np.ones(len(y)), family, offset=x, **options)
    return [model.fit(tol=1e-13, **dict(fit)) for model in (slope, intercept)]


def numbers(interval):
    return interval.estimate, interval.low, interval.high


@pytest.mark.parametrize("n", [30, 400, 20_000])
def test_slope_and_intercept_are_those_of_statsmodels(n):
    y, risk = overconfident(n)
    fit = stats.calibration(y, risk, level=0.9)
    slope, in_the_large = glms(y, risk)[0], glms(y, risk, {"cov_type": "HC0"})[1]
    for found, glm, multiple in (
        (fit.slope_interval, slope, norm.ppf(0.95)),
        (fit.intercept_interval, in_the_large, t.ppf(0.95, n - 1) * np.sqrt(n / (n - 1))),
    ):
        margin = multiple * glm.bse[-1]
        assert found.estimate == pytest.approx(glm.params[-1], abs=1e-8)
        assert_allclose(np.diff([found.low, found.estimate, found.high]), margin, rtol=1e-4)


def test_weights_move_the_estimates_and_their_scale_does_not():
    y, risk = overconfident()
    weight = 1 + 3 * y * risk
    fit, scaled = (stats.calibration(y, risk, sample_weight=weight * k) for k in (1, 1e6))
    expected = [glm.params[-1] for glm in glms(y, risk, var_weights=weight)]
    assert_allclose([fit.slope, fit.intercept], expected)
    assert fit.brier == pytest.approx(brier_score_loss(y, risk, sample_weight=weight))
    assert_allclose(numbers(fit.slope_interval), numbers(scaled.slope_interval))
    assert_allclose(fit.low, scaled.low)


def test_clusters_get_the_sandwich_variance():
    y, risk = overconfident()
    y, risk, cluster = (values.repeat(4) for values in (y, risk, np.arange(400)))
    fit = stats.calibration(y, risk, cluster=cluster)
    robust = glms(y, risk, {"cov_type": "cluster", "cov_kwds": {"groups": cluster}})
    for found, glm in zip((fit.slope_interval, fit.intercept_interval), robust, strict=True):
        assert found.high - found.estimate == pytest.approx(1.96 * glm.bse[-1], rel=0.01)
    assert (fit.bins.high - fit.bins.low > 1.5 * np.ptp(bin_limits(y, risk), axis=0)).all()


def bin_limits(y, risk):
    bins = stats.calibration(y, risk).bins
    return bins.low, bins.high


def test_bins_are_scikit_learns_quantile_bins():
    y, risk = overconfident()
    bins = stats.calibration(y, risk, bins=8).bins
    expected = calibration_curve(y, risk, n_bins=8, strategy="quantile")
    assert_allclose([bins.observed, bins.risk], expected)
    assert bins.n.tolist() == [50] * 8
    assert_allclose(
        [bins.low, bins.high], proportion_confint(expected[0] * 50, 50, method="wilson")
    )
    assert len(stats.calibration(y[:35], risk[:35]).bins.n) == 3


def test_counts_are_repeated_rows():
    y, risk = overconfident()
    counts = np.arange(400) % 5 + 1
    fit = stats.calibration(y, risk, counts=counts)
    repeated = stats.calibration(y.repeat(counts), risk.repeat(counts))
    assert_array_equal(fit.bins.n, repeated.bins.n)
    assert_allclose([fit.low, fit.high], [repeated.low, repeated.high], rtol=1e-6)
    for name in ("brier_interval", "slope_interval", "intercept_interval"):
        assert_allclose(numbers(getattr(fit, name)), numbers(getattr(repeated, name)), rtol=1e-6)


def test_the_smooth_curve_follows_a_bend():
    def truth(risk):
        return risk + 0.12 * np.sin(2 * np.pi * risk)

    rng = np.random.default_rng(0)
    risk = rng.random(100_000)
    fit = stats.calibration(rng.random(len(risk)) < truth(risk), risk)
    assert_allclose(fit.observed, truth(fit.risk), atol=0.015)
    assert (fit.risk[0], fit.risk[-1]) == (risk.min(), risk.max())


def test_two_distinct_risks_give_each_groups_share_with_half_a_case_added():
    fit = stats.calibration([0, 1, 0, 1], [0.2, 0.2, 0.7, 0.7], counts=[18, 2, 5, 15])
    assert_allclose(fit.observed[[0, -1]], [2.5 / 21, 15.5 / 21], rtol=1e-5)


def test_certain_risks_that_came_true_leave_the_slope_alone():
    y, risk = overconfident()
    fit = stats.calibration([0, 1, *y], [0, 1, *risk])
    assert fit.slope == pytest.approx(stats.calibration(y, risk).slope)


@pytest.mark.parametrize(
    ("risk", "note"),
    [
        ([0.1, 0.2, 0.7, 0.9], "separate"),
        ([0.1, 0.5, 0.5, 0.9], "separate"),
        ([0.3, 0.3, 0.3, 0.3], "equal"),
        ([0.1, 0.8, 0.0, 0.9], "was wrong"),
        ([0, 0, 1, 1], "exactly 0 or 1"),
    ],
)
def test_a_slope_that_does_not_exist_says_why(risk, note):
    fit = stats.calibration([0, 0, 1, 1], risk)
    assert np.isnan(fit.slope)
    assert note in fit.slope_interval.note


def test_a_flat_likelihood_gives_no_intercept():
    fit = stats.calibration([0, 0, 1, 1, 1], [0.5, 0.875, 1e-11, 1e-245, 1e-308])
    assert np.isnan(fit.intercept)
    assert "too extreme" in fit.intercept_interval.note


RISKS = st.one_of(st.floats(0, 1), st.sampled_from([0, 1e-300, 0.5, 1 - 1e-16, 1]))


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(RISKS, min_size=1, max_size=20),
    st.lists(RISKS, min_size=1, max_size=20),
    st.sampled_from([1, 30, 10**9]),
    st.booleans(),
)
def test_any_risks_give_a_curve_inside_its_band(negatives, positives, count, clustered):
    y = np.repeat([0, 1], [len(negatives), len(positives)])
    cluster = np.arange(len(y)) // 2 if clustered else None
    fit = stats.calibration(
        y, negatives + positives, counts=np.full(len(y), count), cluster=cluster
    )
    for part in (fit, fit.bins):
        assert (np.diff([part.low * 0, part.low, part.observed, part.high], axis=0) >= 0).all()
        assert (part.high <= 1).all()
    assert fit.bins.n.sum() == count * len(y)
    for interval in (fit.brier_interval, fit.slope_interval, fit.intercept_interval):
        assert interval.note or interval.low <= interval.estimate <= interval.high
