"""The companion statistics against scikit-learn, SciPy and brute force."""

import dataclasses
import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import ks_2samp
from sklearn import metrics
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from rocplots import stats
from rocplots.inputs import InputError
from rocplots.stats.curves.average_precision import Precisions
from rocplots.stats.curves.det import _crossing

pytestmark = pytest.mark.filterwarnings("ignore::rocplots.inputs.errors.RocplotsWarning")
quick = settings(derandomize=True, deadline=None, max_examples=60)
REFERENCE = Path(__file__).parents[2] / "reference" / "dcurves.json"


@st.composite
def studies(draw):
    """Labels, tied risks, the keywords that weight them, and each row's resulting weight."""
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    n, steps = draw(st.integers(2, 60)), draw(st.sampled_from([1, 4, 20, 10**6]))
    y = np.append([0, 1], rng.integers(0, 2, n - 2))
    score = np.rint((rng.random(n) + y * draw(st.sampled_from([0, 0.5, 1]))) / 2 * steps) / steps
    choices = {"sample_weight": rng.uniform(0.2, 3, n), "counts": rng.integers(1, 5, n)}
    options = {name: values for name, values in choices.items() if draw(st.booleans())}
    weight = np.prod([np.ones(n), *options.values()], axis=0)
    if draw(st.booleans()):
        options["cluster"] = rng.integers(0, 12, n)
    return y, score, options, weight


def risks(n=300, seed=0):
    rng = np.random.default_rng(seed)
    risk = rng.beta(2, 3, n)
    return rng.random(n) < risk, risk


def three_classes(n=90):
    rng = np.random.default_rng(1)
    y = rng.integers(0, 3, n)
    return y, np.round(rng.normal(size=(n, 3)) + np.eye(3)[y], 1), rng.uniform(0.5, 2, n)


def area(outline):
    x, y = outline
    assert (np.diff(x) >= 0).all()
    return np.trapezoid(y, x)


@quick
@given(studies())
def test_precision_recall_is_scikit_learns(study):
    y, score, options, weight = study
    curve = stats.precision_recall(y, score, **options)
    precision, recall, thresholds = metrics.precision_recall_curve(y, score, sample_weight=weight)
    assert_allclose(curve.precision, precision[-2::-1])
    assert_allclose(curve.recall, recall[-2::-1])
    assert_array_equal(curve.thresholds, thresholds[::-1])
    expected = metrics.average_precision_score(y, score, sample_weight=weight)
    assert_allclose([curve.average_precision, area(curve.outline)], expected)


@quick
@given(studies())
def test_the_influence_of_a_row_is_the_derivative_by_its_weight(study):
    y, score, _, weight = study
    curve = stats.roc(y, score, sample_weight=weight)
    weight, step = curve.sample.weight, 1e-6 * (np.arange(len(y)) == len(y) // 2)
    up, down = (
        metrics.average_precision_score(y, score, sample_weight=weight + sign * step)
        for sign in (1, -1)
    )
    ranking, moves = curve.ranking, np.empty(len(y))
    by_rank = Precisions(ranking.steps).rank_moves(ranking)
    for side, values in zip((ranking.pos, ranking.neg), by_rank, strict=True):
        moves[side.rows()] = side.to_rows(values)
    assert moves[len(y) // 2] == pytest.approx((up - down) / 2e-6, abs=1e-7)


@pytest.mark.parametrize("average", ["micro", "macro"])
def test_multiclass_average_precision(average):
    y, scores, weight = three_classes()
    result = stats.multiclass_precision_recall(y, scores, sample_weight=weight)
    curve = getattr(result, average)
    expected = metrics.average_precision_score(
        np.eye(3)[y], scores, average=average, sample_weight=weight
    )
    assert_allclose([curve.average_precision, area(curve.outline)], expected)
    assert list(result.per_class) == [0, 1, 2]


@quick
@given(studies())
def test_det_crosses_at_the_equal_error_rate(study):
    y, score, options, weight = study
    errors = stats.det(y, score, **options)
    fpr, tpr, _ = metrics.roc_curve(y, score, sample_weight=weight, drop_intermediate=False)
    assert_allclose([errors.fpr, errors.fnr], [fpr, 1 - tpr], atol=1e-12)
    # On axes turned by 45 degrees the curve is a function, and equal errors lie at 1.
    assert errors.eer == pytest.approx(1 - np.interp(1, fpr + tpr, tpr))
    point = errors.roc.at(errors.eer_threshold)
    assert abs(point.fpr + point.tpr - 1) == pytest.approx(np.abs(fpr + tpr - 1)[1:].min())


@quick
@given(studies())
def test_threshold_metrics_and_confusion_match_thresholding(study):
    y, score, options, weight = study
    sweep = stats.threshold_metrics(y, score, ["f1", "accuracy"], **options)
    middle = len(sweep.thresholds) // 2
    called = score >= sweep.thresholds[middle]
    f1 = metrics.f1_score(y, called, sample_weight=weight)
    assert sweep.values["f1"][middle] == pytest.approx(f1)
    matrix = stats.confusion(y, score, sweep.thresholds[middle], **options)
    expected = metrics.confusion_matrix(y, called, sample_weight=weight)
    assert_allclose(matrix.rates, expected / expected.sum(axis=1, keepdims=True))
    assert matrix.accuracy == pytest.approx(sweep.values["accuracy"][middle])
    point = matrix.point
    assert_array_equal(matrix.counts, [[point.tn, point.fp], [point.fn, point.tp]])


def test_an_edge_that_dips_is_read_at_its_first_crossing():
    rates = np.arange(100) / 100
    edge = rates + np.repeat([0.1, -0.1, 0.1, -0.1], [20, 10, 50, 20])
    assert _crossing(rates, edge) == pytest.approx(0.195)


def test_threshold_bands_are_wilsons_and_newcombes():
    y, risk = risks(80)
    sweep = stats.threshold_metrics(y, risk)
    tp, fp = sweep.roc.tp[1:], sweep.roc.fp[1:]
    band = sweep.band("sensitivity")
    assert_allclose(
        [band.low, band.high], proportion_confint(tp, tp[-1], method="wilson"), atol=1e-9
    )
    band = sweep.band("youden")
    expected = confint_proportions_2indep(tp[30], tp[-1], fp[30], fp[-1], method="newcomb")
    assert_allclose([band.low[30], band.high[30]], expected)


def test_threshold_metrics_skip_infinite_scores_and_thin_their_band():
    y, risk = risks(3000)
    risk[:2] = np.inf, -np.inf
    sweep = stats.threshold_metrics(y, risk, "lr_pos")
    assert_array_equal(sweep.thresholds, np.sort(risk[2:])[::-1])
    band = sweep.band("lr_pos")
    assert 200 <= len(band.thresholds) <= 400
    assert_array_equal(band.thresholds[[0, -1]], sweep.thresholds[[0, -1]])
    values = sweep.values["lr_pos"][np.isin(sweep.thresholds, band.thresholds)]
    assert ((band.low <= values) & (values <= band.high) & np.isfinite(band.low)).all()


@quick
@given(studies())
def test_net_benefit_by_counting(study):
    y, risk, options, weight = study
    curve = stats.decision_curve(y, risk, **options)
    worth = np.where(y[:, None], 1, -curve.thresholds / (1 - curve.thresholds))
    treated = risk[:, None] >= curve.thresholds
    assert_allclose(curve.net_benefit, np.average(worth * treated, 0, weight), atol=1e-10)
    assert_allclose(curve.treat_all, np.average(worth, 0, weight), atol=1e-10)
    band = curve.band(n_boot=20)
    assert (
        (band.low <= curve.net_benefit + 1e-12) & (curve.net_benefit <= band.high + 1e-12)
    ).all()


def test_net_benefit_is_that_of_dcurves():
    reference = json.loads(REFERENCE.read_text())
    for case in reference["cases"]:
        curve = stats.decision_curve(
            "y",
            "risk",
            data=reference["data"],
            thresholds=reference["thresholds"],
            prevalence=case["prevalence"],
        )
        assert_allclose(curve.net_benefit, case["net_benefit"], atol=1e-12)
        assert_allclose(curve.treat_all, case["treat_all"], atol=1e-12)


def test_a_rare_outcome_gets_finer_thresholds():
    curve = stats.decision_curve([0, 0, 1], [0.001, 0.002, 0.003], counts=[5000, 5000, 10])
    assert np.count_nonzero(curve.thresholds < 0.005) >= 100


def test_top_class_confusion():
    y, scores, _ = three_classes()
    matrix = stats.confusion(np.array(list("abc"))[y], scores)
    expected = metrics.confusion_matrix(y, scores.argmax(axis=1))
    assert (matrix.labels, matrix.point) == (("a", "b", "c"), None)
    assert_array_equal(matrix.counts, expected)
    assert_array_equal(stats.confusion(y, -scores, direction="lower").counts, expected)
    limits = proportion_confint(expected, expected.sum(axis=1, keepdims=True), method="wilson")
    assert_allclose([matrix.rate_low, matrix.rate_high], limits)
    interval = matrix.accuracy_interval(0.9)
    limits = proportion_confint(expected.trace(), len(y), 0.1, "wilson")
    assert_allclose([interval.low, interval.high], limits)


def test_confusion_with_an_absent_class_and_with_nobody_positive():
    y, scores, weight = three_classes()
    kept = y != 1
    matrix = stats.confusion(y[kept], scores[kept], classes=[0, 1, 2], sample_weight=weight[kept])
    assert np.isnan(matrix.rate_low).all(axis=1).tolist() == [False, True, False]
    matrix = stats.confusion(["b", "a"], [np.inf, 1], {"specificity": 1}, pos_label="a")
    assert (matrix.labels, matrix.counts.tolist()) == (("b", "a"), [[1, 0], [1, 0]])


@quick
@given(studies(), st.floats(0.01, 1))
def test_gains_by_filling_a_quota(study, fraction):
    y, score, options, weight = study
    curve, quota, caught = stats.gains(y, score, **options), fraction * weight.sum(), 0
    for value in np.unique(score)[::-1]:
        tied = score == value
        taken = min(quota, weight[tied].sum())
        caught += taken * np.average(y[tied], weights=weight[tied])
        quota -= taken
    assert curve.gain_at(fraction) == pytest.approx(caught / (weight @ y), abs=1e-12)
    assert curve.lift_at(fraction) == pytest.approx(curve.gain_at(fraction) / fraction)
    assert curve.lift_at(0) == curve.lift[0] == curve.lift[1]


@quick
@given(studies())
def test_ks_is_scipys(study):
    y, score, *_ = study
    curve = stats.gains(y, score)
    with np.errstate(divide="ignore"):
        expected = ks_2samp(score[y == 1], score[y == 0], method="asymp").statistic
    assert curve.ks == pytest.approx(expected)
    assert abs(curve.roc.at(curve.ks_threshold).youden) == pytest.approx(expected)
    assert curve.ks_fraction == pytest.approx(np.mean(score >= curve.ks_threshold))


INTERVALS = {
    "average precision": lambda y, s, how, **o: stats.precision_recall(y, s, **o).interval(**how),
    "equal error rate": lambda y, s, how, **o: stats.det(y, s, **o).eer_interval(**how),
    "ks": lambda y, s, how, **o: stats.gains(y, s, **o).ks_interval(**how),
    "gain": lambda y, s, how, **o: stats.gains(y, s, **o).gain_interval(0.3, **how),
}


def numbers(interval):
    return dataclasses.astuple(interval)[:3]


@pytest.mark.parametrize("name", INTERVALS)
@quick
@given(studies())
def test_an_interval_holds_its_estimate_or_says_why_not(name, study):
    y, score, options, _ = study
    found = INTERVALS[name](y, score, {"n_boot": 20}, **options)
    if found.note:
        assert np.isnan([found.low, found.high]).all()
    else:
        assert 0 <= found.low <= found.estimate <= found.high <= 1
        assert found.low < found.high


@pytest.mark.parametrize("name", INTERVALS)
def test_counts_are_repeated_rows_and_direction_is_a_mirror(name):
    y, risk = risks(100)
    counts = np.arange(100) % 4 + 1
    expected = numbers(INTERVALS[name](y.repeat(counts), risk.repeat(counts), {}))
    assert_allclose(numbers(INTERVALS[name](y, risk, {}, counts=counts)), expected)
    mirrored = INTERVALS[name](y, -risk, {}, counts=counts, direction="lower")
    assert_allclose(numbers(mirrored), expected)


@pytest.mark.parametrize("name", INTERVALS)
def test_copies_within_a_cluster_add_no_information(name):
    y, risk = risks()
    plain = INTERVALS[name](y, risk, {})
    copied = INTERVALS[name](y.repeat(9), risk.repeat(9), {}, cluster=np.arange(300).repeat(9))
    assert copied.high - copied.low == pytest.approx(plain.high - plain.low, rel=0.2)


@pytest.mark.parametrize("name", INTERVALS)
def test_the_bootstrap_agrees_on_a_large_sample(name):
    y, risk = risks(3000)
    auto, boot = (
        INTERVALS[name](y, risk, {"method": m, "n_boot": 300}) for m in ("auto", "bootstrap")
    )
    assert (boot.method.name, boot.method.options) == ("bootstrap", {"n_boot": 300})
    assert_allclose(numbers(auto), numbers(boot), atol=0.02)


@pytest.mark.parametrize("average", ["micro", "macro"])
def test_multiclass_intervals_treat_rows_as_the_units(average):
    def interval(y, scores, method="auto", **options):
        result = stats.multiclass_precision_recall(y, scores, **options)
        return numbers(getattr(result, average).interval(method, n_boot=300))

    y, scores, _ = three_classes(1500)
    assert_allclose(interval(y, scores), interval(y, scores, "bootstrap"), atol=0.01)
    twice = y.repeat(2), scores.repeat(2, axis=0)
    assert_allclose(interval(*twice), interval(y, scores, counts=np.full(1500, 2)))
    clustered = interval(*twice, cluster=np.arange(3000) // 2)
    assert_allclose(clustered, interval(y, scores))


def test_dropping_vertices_changes_nothing():
    y, risk = risks()
    thin = stats.roc(y, risk, drop_intermediate=True)
    assert_array_equal(
        stats.PrecisionRecall(thin).precision, stats.precision_recall(y, risk).precision
    )
    assert stats.DET(thin).eer_threshold == stats.det(y, risk).eer_threshold


@pytest.mark.parametrize(
    ("function", "array"),
    [
        (stats.precision_recall, "recall"),
        (stats.det, "fnr"),
        (stats.threshold_metrics, "thresholds"),
        (stats.calibration, "observed"),
        (stats.decision_curve, "net_benefit"),
        (stats.confusion, "counts"),
        (stats.gains, "lift"),
    ],
)
def test_results_are_frozen_and_print_briefly(function, array):
    result = function(*risks())
    assert len(repr(result)) < 100
    assert not getattr(result, array).flags.writeable
    with pytest.raises(AttributeError):
        setattr(result, array, None)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda y, s: stats.decision_curve(y, s * 2), "needs probabilities"),
        (lambda y, s: stats.calibration(y, s - 1), "needs probabilities"),
        (lambda y, s: stats.calibration(y, s, direction="lower"), "direction"),
        (lambda y, s: stats.calibration(y, s, bins=2.5), "bins must be"),
        (lambda y, s: stats.decision_curve(y, s, thresholds=[0.5, 1]), "under 1"),
        (lambda y, s: stats.decision_curve(y, s, prevalence=20), "pass 0.2"),
        (lambda y, s: stats.threshold_metrics(y, s, ["f2"]), "not a choice"),
        (lambda y, s: stats.threshold_metrics(y, s, []), "empty"),
        (lambda y, s: stats.threshold_metrics(y, s * np.inf), "infinite"),
        (lambda y, s: stats.precision_recall(y, s).interval("delong"), "not a choice"),
        (lambda y, s: stats.gains(y, s).gain_at(10), "pass 0.1"),
        (lambda y, s: stats.det(y, {"a": s, "b": s}), "takes one model"),
        (lambda y, s: stats.confusion(*three_classes()[:2], 0.5), "binary"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(InputError, match=message):
        call(*risks())
