"""Curves and operating points, against scikit-learn and brute force."""

import copy
import math
import pickle
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from rocplots import stats
from rocplots.inputs import InputError
from rocplots.inputs.sorting import sorting_order
from rocplots.stats import Rule

pytestmark = pytest.mark.filterwarnings("ignore::rocplots.inputs.RocplotsWarning")
seeded = settings(derandomize=True, deadline=None, max_examples=60, database=None)
Y, S = [0, 0, 0, 1, 1, 1], [0.1, 0.3, 0.6, 0.4, 0.7, 0.9]


@st.composite
def samples(draw):
    """Labels of both classes, scores with ties, and a whole-number weight for each row."""
    score = st.one_of(st.integers(-3, 3).map(float), st.floats(-1e6, 1e6))
    rest = draw(st.lists(st.booleans(), max_size=25))
    size = {"min_size": len(rest) + 2, "max_size": len(rest) + 2}
    columns = (
        [True, False, *rest],
        draw(st.lists(score, **size)),
        draw(st.lists(st.integers(1, 9), **size)),
    )
    return tuple(map(np.array, columns))


def tables(y, s, w):
    """Yield every threshold from the strictest, with its tp, fp, fn and tn."""
    for threshold in sorted(set(s), reverse=True):
        called = s >= threshold
        cells = (y & called, ~y & called, y & ~called, ~y & ~called)
        yield threshold, *(int(w[cell].sum()) for cell in cells)


@seeded
@given(samples(), st.sampled_from([None, "sample_weight", "counts"]), st.booleans())
def test_curve_matches_scikit_learn(sample, weighting, lower):
    y, s, w = sample
    sign, options = (-1 if lower else 1), ({weighting: w} if weighting else {})
    curve = stats.roc(y, sign * s, direction="lower" if lower else "higher", **options)
    w = w if weighting else None
    expected = metrics.roc_curve(y, s, sample_weight=w, drop_intermediate=False)
    np.testing.assert_allclose(
        [curve.fpr, curve.tpr, sign * curve.thresholds], expected, atol=1e-12
    )
    assert curve.auc == pytest.approx(metrics.roc_auc_score(y, s, sample_weight=w), abs=1e-12)
    assert curve.prevalence == pytest.approx(np.average(y, weights=w))
    assert curve.n == (w.sum() if weighting == "counts" else len(y))


@seeded
@given(samples())
def test_auc_counts_pairs(sample):
    y, s, _ = sample
    pairs = s[y][:, None] - s[~y]
    assert stats.roc(y, s).auc == ((pairs > 0).sum() + (pairs == 0).sum() / 2) / pairs.size


@seeded
@given(samples())
def test_dropping_vertices_changes_no_statistic(sample):
    y, s, w = sample
    full, thin = (stats.roc(y, s, counts=w, drop_intermediate=drop) for drop in (False, True))
    assert np.trapezoid(thin.tpr, thin.fpr) == pytest.approx(full.auc)
    assert repr(thin.best("f1")) == repr(full.best("f1"))
    assert len(thin.metric("mcc")) == len(thin.thresholds) == len(thin.tp)


MERITS = {
    Rule("youden"): lambda tp, fp, fn, tn: Fraction(tp, tp + fn) + Fraction(tn, tn + fp),
    Rule("closest"): lambda tp, fp, fn, tn: (
        -(Fraction(fn, tp + fn) ** 2) - Fraction(fp, tn + fp) ** 2
    ),
    Rule("f1"): lambda tp, fp, fn, tn: Fraction(2 * tp, 2 * tp + fp + fn),
    Rule("fbeta", beta=0.5): lambda tp, fp, fn, tn: Fraction(5 * tp, 5 * tp + 4 * fp + fn),
    Rule("accuracy"): lambda tp, fp, fn, tn: tp + tn,
    Rule("cost", cost=3): lambda tp, fp, fn, tn: -3 * fn - fp,
    Rule("cost", cost=5, prevalence=0.1): lambda tp, fp, fn, tn: (
        -5 * Fraction(fn, tp + fn) - 9 * Fraction(fp, tn + fp)
    ),
    Rule("mcc"): lambda tp, fp, fn, tn: Fraction(
        (tp * tn - fp * fn) * abs(tp * tn - fp * fn), (tp + fp) * (tn + fn) or 1
    ),
    Rule(lambda p: p.tp - 2 * p.fp): lambda tp, fp, fn, tn: tp - 2 * fp,
    Rule(lambda p: min(p.tp, p.tn)): lambda tp, fp, fn, tn: min(tp, tn),
}


@seeded
@given(samples())
def test_best_is_the_strictest_exact_optimum(sample):
    y, s, w = sample
    curves = stats.roc(y, s, counts=w), stats.roc(y, s, sample_weight=w / 7)
    for rule, merit in MERITS.items():
        expected = max(tables(y, s, w), key=lambda table, merit=merit: merit(*table[1:]))
        point = curves[0].point(rule)
        assert (point.threshold, point.tp, point.fp, point.fn, point.tn) == expected
        if rule.function is None:
            assert curves[1].point(rule).threshold == expected[0]


def test_near_ties_among_billions_are_settled_exactly():
    # J at the second threshold is higher by 1 / (n (n + 1)), far below rounding error.
    n = 10**10
    curve = stats.roc([1, 0, 1, 0, 1], [3, 2, 2, 1, 0], counts=[n // 2, 1, 1, n, n // 2 - 1])
    assert curve.best().threshold == 2


@seeded
@given(samples(), st.sampled_from([0, 0.2, 0.5, 0.7, 0.9, 1]))
def test_a_constraint_gives_the_best_point_that_meets_it(sample, bound):
    y, s, w = sample
    curve, least = stats.roc(y, s, counts=w), Fraction(str(bound))
    options = [(math.inf, 0, 0, int(w[y].sum()), int(w[~y].sum())), *tables(y, s, w)]
    specific = [(tp, tn, t) for t, tp, fp, _, tn in options if Fraction(tn, tn + fp) >= least]
    sensitive = [(tn, tp, t) for t, tp, _, fn, tn in options if Fraction(tp, tp + fn) >= least]
    assert curve.at(specificity=bound).threshold == max(specific)[2]
    assert curve.point({"fpr": 1 - bound}).threshold == max(specific)[2]
    assert curve.at(sensitivity=bound).threshold == max(sensitive)[2]
    assert curve.at(tpr=bound).threshold == max(sensitive)[2]
    assert curve.at(fpr=1 - bound).threshold == max(specific)[2]


@seeded
@given(samples(), st.floats(-4, 4))
def test_a_point_has_the_metrics_of_its_predictions(sample, threshold):
    y, s, w = sample
    point, called = stats.roc(y, s, sample_weight=w).at(threshold), s >= threshold
    for name, oracle in {
        "sensitivity": metrics.recall_score,
        "f1": metrics.f1_score,
        "mcc": metrics.matthews_corrcoef,
        "accuracy": metrics.accuracy_score,
        "balanced_accuracy": metrics.balanced_accuracy_score,
    }.items():
        assert point.metric(name) == pytest.approx(oracle(y, called, sample_weight=w), abs=1e-9)
    assert point.threshold_gap == max(s[~called], default=-math.inf)


def test_predictive_values_and_ratios():
    point = stats.roc(Y, S, counts=[5, 3, 2, 1, 2, 1]).at(0.5)
    assert (point.ppv, point.npv, point.lr_pos, point.lr_neg) == (3 / 5, 8 / 9, 3.75, 0.3125)
    assert point.metric("ppv", prevalence=0.1) == pytest.approx(0.075 / (0.075 + 0.18))
    assert point.metric("npv", prevalence=0.1) == pytest.approx(0.72 / (0.72 + 0.025))
    assert math.isnan(stats.roc(Y, S).at(2).ppv)


@seeded
@given(samples(), st.floats(0, 0.6), st.floats(0.01, 0.4))
def test_partial_auc_integrates_the_curve(sample, low, width):
    y, s, w = sample
    curve, grid = stats.roc(y, s, sample_weight=w), low + width * (np.arange(20_000) + 0.5) / 20_000
    by_fpr = np.interp(grid, curve.fpr, curve.tpr).mean() * width
    by_tpr = (1 - np.interp(grid, curve.tpr, curve.fpr)).mean() * width
    span = (low, low + width)
    found = curve.partial_auc(fpr=span), curve.partial_auc(tpr=span)
    assert found == pytest.approx((by_fpr, by_tpr), abs=2e-5)


@pytest.mark.parametrize(
    "keys",
    [
        np.array([0.0, -0.0, np.inf, -np.inf, 5e-324, -5e-324, 1, -1, 0.0]),
        -1 - np.arange(999) * 7 % 999 * 2.0**-52,
        2**62 + np.arange(999) * 7 % 999,
        np.random.default_rng(0).integers(-128, 128, 999, dtype=np.int8),
        np.random.default_rng(0).normal(size=1024).astype(np.float32),
        np.array([3], dtype=np.uint64),
    ],
)
def test_sorting_order(keys):
    order = sorting_order(keys)
    assert sorted(order) == list(range(len(keys)))
    np.testing.assert_array_equal(keys[order], np.sort(keys))


def test_large_samples_on_threads_match_scikit_learn():
    generator, y = np.random.default_rng(0), np.arange(400_000) % 2
    scores, weights = (
        (generator.normal(size=len(y)) + y).astype(np.float32),
        generator.random(len(y)),
    )
    for w in (None, weights):
        expected = metrics.roc_auc_score(y, scores, sample_weight=w)
        assert stats.roc(y, scores, sample_weight=w).auc == pytest.approx(expected, abs=1e-11)


def test_infinite_scores_rank_as_extremes():
    curve = stats.roc(Y, [-np.inf, 0, np.inf, 1, np.inf, np.inf])
    assert curve.auc == 7 / 9
    assert (curve.at(np.inf).tp, curve.at(np.inf).fp, curve.at(-np.inf).tn) == (2, 1, 0)


@pytest.mark.parametrize("start", [2**53, 2**63, -(2**63)])
@pytest.mark.parametrize("convert", [list, np.array, pd.Series])
def test_large_integers_are_not_rounded_into_ties(start, convert):
    curve = stats.roc(Y, convert([start + step for step in (0, 1, 3, 2, 4, 5)]))
    assert (curve.auc, curve.best().threshold, curve.best().threshold_gap) == (
        8 / 9,
        start + 4,
        start + 3,
    )
    assert curve.at(start + 3).fp == 1
    assert curve.thresholds[1] == start + 5


@pytest.mark.parametrize("kind", [np.float16, np.float32])
@pytest.mark.parametrize(("direction", "sign"), [("higher", 1), ("lower", -1)])
def test_short_floats_stay_on_their_side_of_a_typed_threshold(kind, direction, sign):
    curve = stats.roc(Y, sign * np.array(S, dtype=kind), direction=direction)
    assert [curve.at(sign * typed).tp for typed in (0.4, 0.7, 0.9)] == [3, 2, 1]
    point = curve.at(sign * 0.9)
    assert curve.at(math.nextafter(point.threshold_gap, sign * math.inf)).tp == point.tp


def test_thresholds_of_ordered_categories():
    grades = pd.Categorical.from_codes([0, 0, 1, 1, 2, 2], ["low", "mid", "high"], ordered=True)
    curve = stats.roc(Y, grades)
    assert (curve.point("mid").tp, curve.point("mid").fp, curve.at("high").tp) == (3, 1, 2)
    with pytest.raises(InputError, match="'low', 'mid', 'high'"):
        curve.point("medium")
    for names in ([10, 20, 30], ["10", "20", "30"]):
        assert stats.roc(Y, grades.rename_categories(names)).at(30).tp == 2


@pytest.mark.parametrize(
    ("mark", "rule"),
    [
        ("youden", Rule("youden")),
        (np.float64(0.5), Rule("threshold", value=0.5)),
        ({"specificity": 0.9}, Rule("specificity", value=0.9)),
        ({"criterion": "cost", "prevalence": 0.1, "cost": 5}, Rule("cost", cost=5, prevalence=0.1)),
        (Rule("f1"), Rule("f1")),
        (max, Rule(max)),
    ],
)
def test_marks_become_rules(mark, rule):
    assert Rule.parse(mark) == rule
    assert rule.chosen_on_data == (rule.name != "threshold")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda curve: curve.best("yuden"), "'youden'"),
        (lambda curve: curve.point("yuden"), "'youden'"),
        (lambda curve: curve.best("f1", beta=2), "no option beta"),
        (lambda curve: curve.best("fbeta", beta=-1), "above 0"),
        (lambda curve: curve.best("cost", prevalence=10), "pass 0.1"),
        (lambda curve: curve.best(lambda tpr, fpr: tpr - fpr), "one operating point"),
        (lambda curve: curve.best(lambda point: np.nan), "NaN at every"),
        (lambda curve: curve.point("specificity"), "needs its bound"),
        (lambda curve: curve.point({"specificity": 0.9, "fpr": 0.1}), "does not describe"),
        (lambda curve: curve.point(True), "does not describe"),
        (lambda curve: curve.at(np.nan), "must be a number"),
        (lambda curve: curve.at(), "exactly one"),
        (lambda curve: curve.at(0.5, sensitivity=0.9), "exactly one"),
        (lambda curve: curve.sensitivity_at(90), "pass 0.9"),
        (lambda curve: curve.metric("kappa"), "'mcc'"),
        (lambda curve: curve.partial_auc(), "one range"),
        (lambda curve: curve.partial_auc(fpr=0.2), "a pair"),
        (lambda curve: curve.partial_auc(tpr=(1, 0.8)), "low < high"),
        (lambda curve: curve.auc_interval("wald"), "'delong'"),
        (lambda curve: curve.auc_interval(level=95), "pass 0.95"),
        (lambda curve: curve.auc_interval(n_boot=0), "at least 2"),
        (lambda curve: curve.auc_interval(n_boot=10**9), "limit"),
        (lambda curve: curve.auc_interval(rng=-1), "rng must"),
        (lambda curve: curve.band("joint"), "'simultaneous'"),
        (lambda curve: curve.band(fpr=[0.1, 2]), "from 0 to 1"),
        (lambda curve: curve.band("simultaneous", method="bootstrap"), "pointwise"),
        (lambda curve: curve.smooth(), "too little overlap"),
        (lambda curve: curve.cutoff(prevalence=0), "between 0 and 1"),
    ],
)
def test_bad_options_are_named(call, message):
    with pytest.raises(InputError, match=message):
        call(stats.roc(Y, S))


def test_results_cannot_be_changed():
    scores = np.array(S)
    curve = stats.roc(Y, scores)
    for values in (curve.fpr, curve.tpr, curve.thresholds, curve.tp, curve.band().low):
        with pytest.raises(ValueError, match="read-only"):
            values[0] = 1
    for name in ("auc", "fpr"):
        with pytest.raises(AttributeError):
            setattr(curve, name, 0)
    assert scores.tolist() == S
    assert scores.flags.writeable


def test_a_result_does_not_follow_later_changes_to_the_input():
    scores, weights = np.array(S), np.arange(1.0, 7)
    curve = stats.roc(Y, scores, sample_weight=weights)
    expected = stats.roc(Y, S, sample_weight=weights).specificity_interval(0.5)
    scores[:], weights[:] = 0, 1
    assert curve.specificity_interval(0.5) == expected


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_results_can_be_copied_and_sent_between_processes(duplicate):
    curve = stats.roc(Y, S)
    matrix = np.column_stack([S, S[::-1]])
    results = [
        curve,
        curve.cutoff(n_boot=20),
        stats.compare(Y, {"a": S, "b": [1, 5, 2, 3, 4, 6]}),
        stats.multiclass_roc(Y, matrix, classes=[1, 0]),
        stats.cv_roc(Y, S, folds=[1, 2, 1, 2, 1, 2]),
    ]
    assert [repr(result) for result in results] == [repr(duplicate(result)) for result in results]


def test_binormal_fit_recovers_its_parameters():
    generator, y = np.random.default_rng(0), np.arange(40_000) % 2 == 0
    fit = stats.roc(y, np.where(y, 2, 1) * generator.normal(size=len(y)) + 3 * y).smooth()
    assert (fit.a, fit.b) == pytest.approx((1.5, 0.5), abs=0.03)
    assert np.trapezoid(fit.tpr, fit.fpr) == pytest.approx(fit.auc, abs=1e-4)
