"""Planned sizes, against pROC's and against simulations of the planned study."""

import numpy as np
import pytest
from scipy.stats import multivariate_normal, norm
from statsmodels.stats.proportion import proportion_confint

import rocplots as rp
from rocplots import stats
from rocplots.stats.planning.aims import placement_covariances


@pytest.mark.parametrize(
    ("keywords", "in_proc"),
    [
        ({"auc": 0.7, "power": 0.9}, (40.21, 40.21)),
        ({"auc": 0.7, "power": 0.9, "sides": 1}, (32.65, 32.65)),
        ({"auc": 0.73, "power": 0.95, "ratio": 1.7}, (29.67, 50.44)),
    ],
)
def test_one_auc_has_procs_size(keywords, in_proc):
    plan = stats.sample_size(**keywords)
    assert [plan.n_pos, plan.n_neg] == np.ceil(in_proc).tolist()
    assert f"{plan.n_pos} cases with the condition and {plan.n_neg} without" in str(plan)


def test_one_auc_has_procs_power():
    assert stats.power(n_pos=41, n_neg=72, auc=0.73).power == pytest.approx(0.98975, abs=5e-5)


@pytest.mark.parametrize(
    ("a", "b", "rho"), [(0.5, 0.5, 1), (0.8, 0.9, 0.6), (0.5, 0.3, -0.4), (0.4, 0.7, 0.2)]
)
def test_the_covariance_is_a_bivariate_normal_chance(a, b, rho):
    both = multivariate_normal(cov=[[1, rho / 2], [rho / 2, 1]]).cdf(norm.ppf([a, b]))
    assert placement_covariances(a, b, rho, 1)[0] == pytest.approx(both - a * b, abs=1e-5)


def paired_study(rng, n_pos, n_neg, aucs=(0.75, 0.87), correlation=0.5):
    ill = np.arange(n_pos + n_neg) < n_pos
    noise = rng.multivariate_normal([0, 0], [[1, correlation], [correlation, 1]], len(ill)).T
    return ill, dict(zip("ab", noise + np.sqrt(2) * np.outer(norm.ppf(aucs), ill), strict=True))


def test_two_aucs_get_their_power_in_either_order():
    aim = {"correlation": 0.5, "power": 0.8, "ratio": 2}
    plan, turned = (stats.sample_size(auc=aucs, **aim) for aucs in ((0.75, 0.87), (0.87, 0.75)))
    assert str(plan) == str(turned)
    rng = np.random.default_rng(0)
    found = [stats.compare(*paired_study(rng, plan.n_pos, plan.n_neg)).p_value for _ in range(500)]
    assert np.mean(np.less(found, 0.05)) == pytest.approx(0.8, abs=0.05)


def test_a_large_pilot_gives_the_size_that_its_population_does():
    pilot = stats.compare(*paired_study(np.random.default_rng(0), 20_000, 40_000))
    expected = stats.sample_size(auc=(0.75, 0.87), correlation=0.5, power=0.9, ratio=2)
    found = stats.sample_size(pilot=pilot, auc=(0.75, 0.87), power=0.9)
    assert (found.n_pos, found.n_neg) == pytest.approx((expected.n_pos, expected.n_neg), rel=0.04)


def test_an_aucs_interval_has_its_planned_width():
    plan, rng = stats.sample_size(auc=0.87, width=0.12, prevalence=0.25), np.random.default_rng(0)
    studies = (paired_study(rng, plan.n_pos, plan.n_neg) for _ in range(200))
    found = [stats.roc(ill, scores["b"]).auc_interval() for ill, scores in studies]
    assert plan.n_neg == 3 * plan.n_pos
    assert np.mean([each.high - each.low for each in found]) == pytest.approx(0.12, rel=0.04)


def test_a_rate_needs_just_the_cases_that_narrow_wilsons_interval():
    plan = stats.sample_size(sensitivity=0.9, specificity=0.8, width=0.1, ratio=4)
    enough, too_few = (
        np.ptp(proportion_confint(0.9 * n, n, method="wilson"))
        for n in (plan.n_pos, plan.n_pos - 1)
    )
    assert plan.width == pytest.approx(enough)
    assert enough <= 0.1 < too_few


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"auc": 0.7}, "Give power="),
        ({"auc": 0.5, "power": 0.9}, "nothing to find"),
        ({"auc": 70, "power": 0.9}, "auc"),
        ({"auc": 0.7, "power": 90}, "power"),
        ({"auc": (0.7, 0.8), "power": 0.9}, "need the correlation"),
        ({"auc": 0.7, "power": 0.9, "alpha": 0.95}, "not a confidence level"),
        ({"sensitivity": 0.9, "power": 0.9}, "planned by width="),
        ({"auc": 0.7, "power": 0.9, "ratio": 2, "prevalence": 0.1}, "Give one"),
        ({"auc": 0.5000001, "power": 0.9}, "over a billion"),
    ],
)
def test_an_unclear_aim_is_refused(keywords, message):
    with pytest.raises(rp.InputError, match=message):
        stats.sample_size(**keywords)


@pytest.mark.parametrize(("auc", "spread", "ratio"), [(0.9, 1, 1), (0.75, 2, 3)])
def test_a_small_study_gets_the_power_of_the_default_test(auc, spread, ratio):
    plan = stats.sample_size(auc=auc, spread=spread, ratio=ratio, power=0.8)
    rng, ill = np.random.default_rng(0), np.arange(plan.n) < plan.n_pos
    shift = norm.ppf(auc) * np.hypot(1, spread)
    scores = rng.normal(shift * ill, np.where(ill, spread, 1), (600, plan.n))
    rejected = [stats.roc(ill, each).auc_interval().low > 0.5 for each in scores]
    assert 0.75 < np.mean(rejected) < 0.92


def test_one_rate_needs_only_its_own_class():
    plan = stats.sample_size(specificity=0.9, width=0.1)
    assert (plan.n_pos, plan.n_neg) == (0, stats.sample_size(sensitivity=0.9, width=0.1).n_pos)
