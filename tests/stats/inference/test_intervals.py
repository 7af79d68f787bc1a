"""Intervals for areas, rates and cut-offs, under every sampling design."""

import math

import numpy as np
import pytest
from scipy import stats as scipy_stats
from scipy.optimize import brentq
from scipy.special import expit, logit, ndtr, ndtri
from scipy.stats import kstwobign
from statsmodels.stats.proportion import proportion_confint

from rocplots import stats

pytestmark = pytest.mark.filterwarnings("ignore::rocplots.inputs.RocplotsWarning")
Z = ndtri(0.975)


def binormal(n_pos, n_neg, auc=0.8, seed=0, decimals=12):
    y = np.arange(n_pos + n_neg) < n_pos
    noise = np.random.default_rng(seed).normal(size=len(y))
    return y, np.round(noise + y * math.sqrt(2) * ndtri(auc), decimals)


def limits(interval):
    return interval.low, interval.high


def standard_error(interval):
    return (interval.high - interval.low) / (2 * Z)


def wins(y, s):
    pairs = s[y][:, None] - s[~y]
    return (pairs > 0) + (pairs == 0) / 2


def fixed_results(curve):
    """Every result that draws no random numbers."""
    found = [limits(curve.auc_interval(method)) for method in ("auto", "delong")]
    found += [limits(curve.partial_auc_interval(**{axis: (0.1, 0.6)})) for axis in ("fpr", "tpr")]
    if curve.sample.is_simple:
        found += [limits(curve.sensitivity_interval(0.8)), limits(curve.specificity_interval(0.8))]
    found += [list(curve.cutoff(0.5).as_dict().values())]
    found += [list(curve.best("mcc").as_dict().values()), [curve.smooth().auc, curve.prevalence]]
    return np.concatenate(found)


def test_default_interval_is_a_t_interval_on_the_logit_scale():
    y, s = binormal(40, 90, decimals=1)
    table = wins(y, s)
    parts = np.array([table.mean(1).var(ddof=1) / 40, table.mean(0).var(ddof=1) / 90])
    df, auc = parts.sum() ** 2 / (parts**2 / [39, 89]).sum(), table.mean()
    reach = scipy_stats.t.ppf(0.975, df) * math.sqrt(parts.sum()) / (auc * (1 - auc))
    interval = stats.roc(y, s).auc_interval()
    assert str(interval.method) == "logit DeLong, t quantile"
    assert interval.method.options == {"df": pytest.approx(df)}
    assert limits(interval) == pytest.approx(
        expit(logit(auc) + np.array([-reach, reach])), abs=1e-9
    )


@pytest.mark.parametrize(("few", "many"), [(10, 10), (5, 200)])
def test_score_limit_solves_its_equation(few, many):
    def excess(a):
        bracket = 1 + (few - 1) * (1 - a) / (2 - a) + (many - 1) * a / (1 + a)
        return 1 - a - Z * math.sqrt(a * (1 - a) * bracket / (few * many))

    y = np.arange(few + many) >= many
    low = stats.roc(y, np.arange(len(y))).auc_interval().low
    assert low == pytest.approx(brentq(excess, 0.5, 1 - 1e-9), abs=1e-7)


def test_default_interval_becomes_delong_on_large_samples():
    curve = stats.roc(*binormal(50_000, 50_000))
    assert limits(curve.auc_interval()) == pytest.approx(
        limits(curve.auc_interval("delong")), abs=3e-5
    )


def test_default_interval_covers_where_delong_does_not():
    curves = [stats.roc(*binormal(15, 15, 0.97, seed)) for seed in range(400)]
    coverage = {
        method: np.mean(
            [(i := curve.auc_interval(method)).low <= 0.97 <= i.high for curve in curves]
        )
        for method in ("auto", "delong")
    }
    assert coverage["delong"] < 0.85 < 0.93 < coverage["auto"]


@pytest.mark.parametrize("design", ["plain", "sample_weight", "cluster"])
def test_counts_equal_repeated_rows(design):
    (y, s), generator = binormal(30, 40, decimals=1), np.random.default_rng(1)
    counts, column = generator.integers(0, 5, len(y)), generator.integers(1, 15, len(y))
    options = {} if design == "plain" else {design: column}
    repeated = {name: np.repeat(values, counts) for name, values in options.items()}
    np.testing.assert_allclose(
        fixed_results(stats.roc(y, s, counts=counts, **options)),
        fixed_results(stats.roc(np.repeat(y, counts), np.repeat(s, counts), **repeated)),
        atol=1e-10,
    )


@pytest.mark.parametrize("scale", [1e-200, 3, 1e200])
def test_rescaling_weights_changes_nothing(scale):
    (y, s), weights = binormal(30, 40), np.random.default_rng(1).lognormal(size=70)
    expected = fixed_results(stats.roc(y, s, sample_weight=weights))
    found = fixed_results(stats.roc(y, s, sample_weight=weights * scale))
    np.testing.assert_allclose(found, expected, atol=1e-10)


def test_equal_weights_and_clusters_of_one_give_delong():
    y, s = binormal(30, 40, decimals=1)
    expected = limits(stats.roc(y, s).auc_interval("delong"))
    for options in ({"sample_weight": np.full(70, 3.0)}, {"cluster": np.arange(70)}):
        assert limits(stats.roc(y, s, **options).auc_interval("delong")) == pytest.approx(expected)


def test_duplicating_rows_within_clusters_adds_no_information():
    y, s = binormal(30, 40)
    tripled = stats.roc(np.repeat(y, 3), np.repeat(s, 3), cluster=np.repeat(np.arange(70), 3))
    assert limits(tripled.auc_interval()) == pytest.approx(limits(stats.roc(y, s).auc_interval()))
    assert limits(tripled.auc_interval("delong")) == pytest.approx(
        limits(stats.roc(y, s).auc_interval("delong"))
    )


def test_cluster_variance_is_obuchowskis():
    y, s = binormal(40, 50, auc=0.7, decimals=1)
    cluster, table = np.random.default_rng(2).integers(0, 25, 90), wins(y, s)
    sums = [
        np.array([(placements[cluster[rows] == c] - table.mean()).sum() for c in set(cluster)])
        for placements, rows in ((table.mean(1), y), (table.mean(0), ~y))
    ]
    with_pos, with_neg, total = (len(set(part)) for part in (cluster[y], cluster[~y], cluster))
    variance = (
        with_pos / (with_pos - 1) * (sums[0] ** 2).sum() / 40**2
        + with_neg / (with_neg - 1) * (sums[1] ** 2).sum() / 50**2
        + 2 * total / (total - 1) * (sums[0] * sums[1]).sum() / (40 * 50)
    )
    interval = stats.roc(y, s, cluster=cluster).auc_interval("delong")
    assert interval.method.name == "Obuchowski"
    assert standard_error(interval) == pytest.approx(math.sqrt(variance), rel=1e-9)


@pytest.mark.parametrize("design", [None, "sample_weight", "counts", "cluster"])
@pytest.mark.parametrize("span", [{}, {"fpr": (0.1, 0.5)}, {"tpr": (0.6, 1)}])
def test_influence_function_agrees_with_the_bootstrap(design, span):
    y, s = binormal(600, 900, decimals=1)
    column = np.random.default_rng(3).integers(1, 200 if design == "cluster" else 5, len(y))
    area = stats.roc(y, s, **({design: column} if design else {})).area(**span)
    formula, resampled = (
        area.interval(method, 0.95, 1500, 0) for method in ("delong", "bootstrap")
    )
    assert standard_error(formula) == pytest.approx(standard_error(resampled), rel=0.08)


def test_a_billion_cases():
    y, s = binormal(50, 50, decimals=1)
    curve = stats.roc(y, s, counts=np.full(100, 10**7))
    resampled = curve.auc_interval("bootstrap")
    assert curve.n == 10**9
    assert standard_error(resampled) == pytest.approx(
        standard_error(curve.auc_interval()), rel=0.08
    )
    assert curve.cutoff(n_boot=50).intervals["sensitivity"].low > curve.best().sensitivity - 0.2


def test_one_cluster_has_no_interval():
    y, s = binormal(10, 10)
    curve = stats.roc(y, s, cluster=np.where(y, 0, np.arange(20)))
    assert curve.auc_interval().note == "a class has only one cluster"


@pytest.mark.parametrize("sizes", [(1, 1), (3, 3), (20, 600), (3000, 2000)])
@pytest.mark.parametrize("decimals", [0, 12])
def test_bands_are_nested_and_hold_the_curve(sizes, decimals):
    curve = stats.roc(*binormal(*sizes, decimals=decimals))
    inner, outer = curve.band(), curve.band("simultaneous")
    height = np.array([curve.sensitivity_at(1 - fpr) for fpr in inner.fpr])
    layers = np.array(
        [0 * height, outer.low, inner.low, height, inner.high, outer.high, 1 + 0 * height]
    )
    assert (np.diff(layers, axis=0) >= -1e-9).all()
    assert inner.fpr[1] <= 1 / curve.n_neg


def test_pointwise_band_has_the_asymptotic_width():
    shift, fpr = math.sqrt(2) * ndtri(0.8), np.array([0.1, 0.3, 0.6])
    band = stats.roc(*binormal(200_000, 100_000)).band(fpr=fpr)
    tpr, slope = ndtr(shift + ndtri(fpr)), np.exp(-shift * ndtri(fpr) - shift**2 / 2)
    error = np.sqrt(tpr * (1 - tpr) / 200_000 + slope**2 * fpr * (1 - fpr) / 100_000)
    np.testing.assert_allclose(band.high - band.low, 2 * Z * error, rtol=0.08)


def test_simultaneous_band_covers_the_whole_curve():
    covered = []
    for seed in range(100):
        band = stats.roc(*binormal(60, 60, seed=seed)).band(
            "simultaneous", n_boot=300, fpr=np.arange(101) / 100
        )
        truth = ndtr(math.sqrt(2) * ndtri(0.8) + ndtri(band.fpr))
        covered.append(((band.low <= truth) & (truth <= band.high)).all())
    assert 0.91 <= np.mean(covered) <= 0.99


def test_a_fixed_cutoff_has_wilson_limits():
    cutoff = stats.roc(*binormal(40, 60)).cutoff(0.5, level=0.9)
    p, row = cutoff.point, cutoff.as_dict()
    cells = {
        "sensitivity": (p.tp, p.fn),
        "specificity": (p.tn, p.fp),
        "ppv": (p.tp, p.fp),
        "npv": (p.tn, p.fn),
    }
    for name, (hits, misses) in cells.items():
        expected = proportion_confint(hits, hits + misses, alpha=0.1, method="wilson")
        assert (row[f"{name}_low"], row[f"{name}_high"]) == pytest.approx(expected)
    assert str(cutoff.method) == "Wilson"
    assert math.isnan(row["threshold_low"])
    assert not cutoff.out_of_bag


def test_likelihood_ratio_limits_approach_the_log_method():
    cutoff = stats.roc(*binormal(4000, 6000)).cutoff(0.5, prevalence=0.1)
    p = cutoff.point
    reach = Z * math.sqrt(1 / p.tp - 1 / 4000 + 1 / p.fp - 1 / 6000)
    expected = p.lr_pos * np.exp([-reach, reach])
    assert limits(cutoff.intervals["lr_pos"]) == pytest.approx(expected, rel=1e-3)
    assert limits(cutoff.intervals["ppv"]) == pytest.approx(expected / (expected + 9), rel=1e-3)
    assert cutoff.intervals["ppv"].estimate == pytest.approx(p.lr_pos / (p.lr_pos + 9))


def test_cutoffs_with_empty_cells():
    curve = stats.roc([0] * 10 + [1] * 10, np.arange(20))
    perfect = curve.cutoff(10).as_dict()
    assert 1 < perfect["lr_pos_low"] < perfect["lr_pos"] == perfect["lr_pos_high"] == math.inf
    assert 0 == perfect["lr_neg_low"] == perfect["lr_neg"] < perfect["lr_neg_high"] < 1
    assert curve.cutoff(99).intervals["ppv"].note == "all cases are on one side of the cut-off"
    assert curve.cutoff("youden").intervals["sensitivity"].low < 0.8


@pytest.mark.parametrize("rule", ["youden", "f1", {"specificity": 0.8}, lambda p: p.tpr - p.fpr])
@pytest.mark.parametrize("design", [None, "sample_weight", "counts", "cluster"])
def test_a_chosen_cutoff_has_limits_around_every_estimate(rule, design):
    y, s = binormal(40, 60, decimals=2)
    options = {design: np.arange(100) % 17 + 1} if design else {}
    cutoff = stats.roc(y, s, **options).cutoff(rule, n_boot=200, method="bootstrap")
    assert len(cutoff.intervals) == 7
    assert all(i.low <= i.estimate <= i.high and i.low < i.high for i in cutoff.intervals.values())
    assert cutoff.as_dict()["sensitivity_oob"] == pytest.approx(cutoff.point.sensitivity, abs=0.15)


def test_out_of_bag_estimates_remove_the_optimism():
    cutoffs = [stats.roc(*binormal(30, 30, 0.5, seed)).cutoff(n_boot=100) for seed in range(60)]
    apparent = np.mean([cutoff.point.youden for cutoff in cutoffs])
    honest = np.mean(
        [c.out_of_bag["sensitivity"] + c.out_of_bag["specificity"] - 1 for c in cutoffs]
    )
    assert abs(honest) < 0.04 < 0.1 < apparent


def test_one_degree_of_freedom_gives_its_exact_t_quantile():
    y, s = binormal(400, 400)
    curve = stats.roc(y, s, cluster=np.arange(800) % 2)
    found, auc = curve.auc_interval(), curve.auc
    error = standard_error(curve.auc_interval("delong")) / (auc * (1 - auc))
    assert found.method.options["df"] == 1
    assert (logit(found.high) - logit(auc)) / error == pytest.approx(12.7062, abs=1e-4)


def test_clusters_that_mean_nothing_cost_only_degrees_of_freedom():
    y, s = binormal(500, 500, auc=0.92)
    plain = stats.roc(y, s).auc_interval()
    clustered = stats.roc(y, s, cluster=np.arange(1000) % 20).auc_interval()
    assert clustered.method.options["df"] == 19
    assert limits(clustered) == pytest.approx(limits(plain), abs=0.006)


def test_a_chosen_cutoff_has_the_limits_of_its_table():
    y, s = np.repeat([1, 1, 0, 0], [26, 15, 14, 58]), np.repeat([2, 1, 2, 1], [26, 15, 14, 58])
    chosen, matrix = stats.roc(y, s).cutoff("youden"), stats.confusion(y, s, "youden")
    found = limits(chosen.intervals["sensitivity"])
    assert found == pytest.approx((0.481, 0.764), abs=5e-4)
    assert found == (matrix.rate_low[1, 1], matrix.rate_high[1, 1])


def test_ks_of_a_weak_model_has_the_lower_limit_of_the_ks_test():
    y, s = binormal(40, 60, decimals=1)
    gains, sweep = stats.gains(y, s), stats.threshold_metrics(y, s)
    critical_distance = kstwobign.ppf(0.95) * np.sqrt(1 / 40 + 1 / 60)
    upper_limit = sweep.band("youden").high[sweep.thresholds.tolist().index(gains.ks_threshold)]
    expected = gains.ks - critical_distance, upper_limit
    assert limits(gains.ks_interval()) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("design", [None, "sample_weight", "counts", "cluster"])
def test_a_number_has_one_interval(design):
    y, s = binormal(40, 60, decimals=1)
    s = s + 1.5 * y  # the KS of a weak model has another lower limit than J at a fixed threshold
    options = {design: np.arange(100) % 17 + 1} if design else {}
    sweep, gains = stats.threshold_metrics(y, s, **options), stats.gains(y, s, **options)
    cutoff, matrix = sweep.roc.cutoff(n_boot=20), stats.confusion(y, s, "youden", **options)
    at = sweep.thresholds.tolist().index(cutoff.point.threshold)
    found = {name: cutoff.intervals[name] for name in cutoff.out_of_bag}
    found |= {"accuracy": matrix.accuracy_interval(), "youden": gains.ks_interval()}
    for name, interval in found.items():
        band = sweep.band(name)
        assert (band.low[at], band.high[at]) == pytest.approx(limits(interval), abs=1e-12)
    for row, name in enumerate(["specificity", "sensitivity"]):
        in_matrix = matrix.rate_low[row, row], matrix.rate_high[row, row]
        assert in_matrix == pytest.approx(limits(found[name]), abs=1e-12)


@pytest.mark.parametrize("counts", [None, [2, 1, 1, 1, 3, 1]])
def test_weights_move_the_rates_and_not_the_counts(counts):
    y, s, weights = [0, 0, 0, 1, 1, 1], [1, 3, 6, 4, 7, 9], np.array([1, 1, 4, 5, 1, 2])
    curve = stats.roc(y, s, sample_weight=weights, counts=counts)
    plain, point = stats.roc(y, s, counts=counts), curve.at(6)
    assert (point.tp, point.fp, point.tn, point.fn) == ((4, 1, 3, 1) if counts else (2, 1, 2, 1))
    assert (curve.tp.tolist(), curve.fp.tolist()) == (plain.tp.tolist(), plain.fp.tolist())
    assert point.sensitivity == point.metric("recall") == pytest.approx(5 / 10 if counts else 3 / 8)
    assert curve.tpr[3] == curve.metric("sensitivity")[3] == point.sensitivity
    matrix = stats.confusion(y, s, 6, sample_weight=weights, counts=counts)
    assert matrix.counts.tolist() == [[point.tn, point.fp], [point.fn, point.tp]]
    assert matrix.rates[1, 1] == pytest.approx(point.sensitivity)


def test_separated_classes_keep_a_band_with_width():
    band = stats.roc(np.arange(40) >= 20, np.arange(40)).band("simultaneous", fpr=[0.5])
    assert band.low[0] == pytest.approx(proportion_confint(20, 20, method="wilson")[0])


def test_resampled_clusters_never_count_for_more_than_their_cases():
    # All clusters are the same, but for one case, so that resamples hardly differ.
    y, s = np.tile([0, 0, 0, 1, 1], 10), np.tile([1.0, 2, 3, 0, 4], 10)
    s[3] = 5
    found = stats.roc(y, s, cluster=np.arange(50) // 5).sensitivity_interval(0.5)
    alpha = 2 * ndtr(scipy_stats.t.ppf(0.025, 9))
    assert limits(found) == pytest.approx(proportion_confint(11, 20, alpha, "wilson"))


def test_pooling_cases_does_not_change_the_simultaneous_band():
    y, s = binormal(3000, 9000)
    pooled, by_row = (
        stats.roc(y, s, **options).band("simultaneous", n_boot=1000, fpr=[0.5])
        for options in ({}, {"sample_weight": np.ones(len(y))})
    )
    assert pooled.high - pooled.low == pytest.approx(by_row.high - by_row.low, rel=0.06)


def test_ks_starts_from_zero_unless_its_test_rejects():
    y, s = binormal(50, 50, auc=0.6, seed=3)
    curve = stats.gains(y, s)
    band = stats.threshold_metrics(y, s).band("youden")
    assert scipy_stats.ks_2samp(s[y], s[~y]).pvalue > 0.05
    assert curve.ks_interval().low == 0 < band.low.max()
