"""Differences between AUCs, joint tests and non-inferiority."""

import copy
import math

import numpy as np
import pytest
from scipy.stats import chi2, ttest_ind
from statsmodels.stats.multitest import multipletests

from rocplots import stats
from rocplots.inputs import InputError

METHODS = ["auto", "delong", "bootstrap"]


def models(n=120, shifts=(1.5, 1.1, 0.8), seed=0):
    generator, y = np.random.default_rng(seed), np.arange(n) % 3 == 0
    shared = generator.normal(size=n)
    noisy = [np.round(shift * y + 0.7 * (shared + generator.normal(size=n)), 2) for shift in shifts]
    return y, dict(zip("abcdef", noisy, strict=False))


def numbers(result):
    return [
        *result.table()[["difference", "low", "high", "p_value"]].to_numpy().ravel(),
        result.p_value,
    ]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("n", [30, 120])
@pytest.mark.parametrize("paired", [True, False])
def test_the_interval_touches_zero_at_the_level_of_the_p_value(method, n, paired):
    y, scores = models(n, shifts=(2.0, 1.0))
    labels = y if paired else dict.fromkeys(scores, y)
    pair = stats.compare(labels, scores, method).pair("a", "b")
    assert (pair.paired, pair.difference > 0) == (paired, True)
    at_p = stats.compare(labels, scores, method, level=1 - pair.p_value).pair("a", "b")
    assert at_p.low == pytest.approx(0, abs=1e-7)


def test_pairs_keep_input_order_and_reverse():
    y, scores = models()
    result = stats.compare(y, scores)
    forward, backward = result.pair("a", "c"), result.pair("c", "a")
    assert [(pair.a, pair.b) for pair in result.pairs] == [("a", "b"), ("a", "c"), ("b", "c")]
    assert forward.difference == stats.roc(y, scores["a"]).auc - stats.roc(y, scores["c"]).auc
    assert (backward.a, backward.low, backward.p_value) == ("c", -forward.high, forward.p_value)
    swapped = stats.compare(y, {"c": scores["c"], "a": scores["a"]}).pairs[0]
    assert (swapped.low, swapped.p_value) == pytest.approx(
        (backward.low, backward.p_value), rel=1e-6
    )


def test_adjustment_is_holms():
    table = stats.compare(*models(shifts=(1.5, 1.4, 1.1, 0.8, 0.9))).table()
    np.testing.assert_allclose(table.p_adjusted, multipletests(table.p_value, method="holm")[1])


def test_joint_test_is_delongs_chi_square():
    y, scores = models()
    tables = np.array([(np.sign(s[y][:, None] - s[~y]) + 1) / 2 for s in scores.values()])
    covariance = np.cov(tables.mean(2)) / y.sum() + np.cov(tables.mean(1)) / (~y).sum()
    contrasts = np.array([[1, -1, 0], [1, 0, -1]])
    gaps = contrasts @ tables.mean((1, 2))
    statistic = gaps @ np.linalg.solve(contrasts @ covariance @ contrasts.T, gaps)
    result = stats.compare(y, scores, "delong")
    assert result.p_value == pytest.approx(chi2.sf(statistic, 2), rel=1e-9)
    assert str(result.joint_method) == "DeLong, chi-square"


@pytest.mark.parametrize("method", METHODS)
def test_a_repeated_model_does_not_change_the_joint_test(method):
    y, scores = models()
    repeated = stats.compare(y, {**scores, "again": np.exp(scores["a"])}, method)
    assert repeated.p_value == pytest.approx(stats.compare(y, scores, method).p_value, rel=1e-6)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.filterwarnings("ignore:The AUC of")
def test_more_models_than_the_covariance_has_rank(method):
    y, scores = models(6, shifts=(1,) * 6)
    assert 0 <= stats.compare(y, scores, method).p_value <= 1


@pytest.mark.parametrize(("n", "is_delong"), [(90, True), (87, False)])
def test_a_pair_gets_delongs_test_from_30_per_class(n, is_delong):
    default, delong = (stats.compare(*models(n), method) for method in ("auto", "delong"))
    p_values = [[pair.p_value for pair in result.pairs] for result in (default, delong)]
    assert (p_values[0] == p_values[1]) == is_delong
    assert str(default.method) == ("DeLong" if is_delong else "DeLong, t test")


def test_the_small_sample_test_is_welchs_on_the_placements():
    y, scores = models(40)
    a, b = ((np.sign(scores[name][y][:, None] - scores[name][~y]) + 1) / 2 for name in "ab")
    for_pos, for_neg = (a - b).mean(1), (a - b).mean(0)
    expected = ttest_ind(for_pos, for_neg - for_neg.mean(), equal_var=False)
    pair = stats.compare(y, scores).pair("a", "b")
    assert (pair.low, pair.high) == pytest.approx(tuple(expected.confidence_interval()))
    assert (pair.p_value, pair.method.options["df"]) == pytest.approx(
        (expected.pvalue, expected.df)
    )


def test_areas_near_one_differ_on_a_large_sample():
    generator, y = np.random.default_rng(0), np.arange(110_000) < 10_000
    scores = {shift: generator.normal(size=len(y)) + shift * y for shift in (6, 5)}
    assert stats.compare(y, scores).p_value == stats.compare(y, scores, "delong").p_value < 1e-9


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("partial", [{}, {"tpr": (0.6, 1)}])
def test_models_that_rank_alike_differ_by_exactly_zero(method, partial):
    y, scores = models(90)
    pair = stats.compare(
        y, {"s": scores["a"], "exp": np.exp(scores["a"])}, method, **partial
    ).pairs[0]
    assert (pair.difference, pair.low, pair.high, pair.p_value, pair.note) == (0, 0, 0, 1, "")


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("other", [[1, 0, 2, 3, 5, 4], [7] * 6])
@pytest.mark.parametrize("paired", [True, False])
@pytest.mark.filterwarnings("ignore:All scores")
def test_other_differences_with_no_variance_get_no_test(method, other, paired):
    y = [0, 0, 0, 1, 1, 1]
    scores = {"a": np.arange(6), "b": other}
    result = stats.compare(y if paired else dict.fromkeys(scores, y), scores, method)
    (pair,), (joint,) = result.pairs, result.joint_tests
    assert np.isnan([pair.low, pair.high, pair.p_value, result.p_value]).all()
    assert "no variance" in pair.note == joint.note
    assert not result.non_inferiority("a", "b", 0.1).non_inferior


def test_unpaired_non_inferiority_agrees_with_the_lower_limit():
    y, scores = models()
    result = stats.compare(dict.fromkeys(scores, y), scores)
    edge = -result.pair("b", "a").low
    assert result.non_inferiority("b", "a", edge).p_value == pytest.approx(0.025, abs=1e-9)


@pytest.mark.parametrize("rng", [np.random.default_rng(0), None])
def test_a_bootstrap_is_settled_when_the_call_returns(rng):
    result = stats.compare(*models(), "bootstrap", n_boot=50, rng=rng)
    unread = copy.deepcopy(result)
    if rng:
        rng.random()
    assert numbers(result) == numbers(unread)
    assert result.intervals == unread.intervals


def in_cohorts(**options):
    y, scores = models(240, shifts=(1.5, 1.1))
    return stats.compare(y, scores, by=np.repeat(list("xyz"), 80), **options)


@pytest.mark.parametrize(
    ("compare", "expected"),
    [
        ("all", "ax-bx ay-by az-bz"),
        ("a", "bx-ax by-ay bz-az"),
        ("y", "ax-ay az-ay bx-by bz-by"),
        ("b, z", "az-bz"),
        (("b", "a"), "bx-ax by-ay bz-az"),
        (("x", "z"), "ax-az bx-bz"),
        ([("a, x", "b, y"), ("a, x", "b, y")], "ax-by"),
    ],
)
def test_only_the_pairs_asked_for_are_tested_and_adjusted_for(compare, expected):
    table = in_cohorts(compare=compare).table()
    assert " ".join(table.a + "-" + table.b).replace(", ", "") == expected
    np.testing.assert_allclose(table.p_adjusted, multipletests(table.p_value, method="holm")[1])
    plain = in_cohorts(compare=compare, adjust=None).table()
    assert plain.p_adjusted.tolist() == table.p_value.tolist()


def test_each_cohort_has_its_own_joint_test():
    result = in_cohorts()
    assert result.families == (("a, x", "b, x"), ("a, y", "b, y"), ("a, z", "b, z"))
    assert [test.p_value for test in result.joint_tests] == [pair.p_value for pair in result.pairs]
    assert result.p_value == min(pair.p_adjusted for pair in result.pairs)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("partial", [{}, {"fpr": (0, 0.4), "standardize": True}])
def test_non_inferiority_agrees_with_the_lower_limit(method, partial):
    result = stats.compare(*models(), method, **partial)
    edge = -result.pair("b", "a").low
    assert result.non_inferiority("b", "a", edge).p_value == pytest.approx(0.025, abs=1e-6)
    assert result.non_inferiority("b", "a", edge * 1.01).non_inferior
    assert not result.non_inferiority("b", "a", edge * 0.99).non_inferior
    assert result.non_inferiority("b", "a", 0.001).p_value > 0.5


@pytest.mark.parametrize("method", ["auto", "delong"])
@pytest.mark.parametrize("grouped", [False, True])
def test_counts_equal_repeated_rows(method, grouped):
    (y, scores), counts = models(), np.arange(120) % 4 + 1
    by = np.arange(120) // 60 if grouped else None
    repeated = {name: np.repeat(values, counts) for name, values in scores.items()}
    expected = stats.compare(
        np.repeat(y, counts), repeated, method, by=np.repeat(by, counts) if grouped else None
    )
    found = stats.compare(y, scores, method, counts=counts, by=by)
    assert numbers(found) == pytest.approx(numbers(expected), rel=1e-6)


def test_pairing_is_decided_for_each_pair():
    y, scores = models(shifts=(1.5, 1.1))
    by = np.where(np.arange(120) < 60, "x", "y")
    result = stats.compare(y, scores, by=by)
    alone = stats.compare(y[:60], {name: values[:60] for name, values in scores.items()})
    assert result.paired
    assert not result.pair("a, x", "a, y").paired
    assert result.pair("a, x", "b, x").p_value == pytest.approx(alone.p_value)


@pytest.mark.parametrize("method", ["delong", "bootstrap"])
def test_groups_that_share_clusters_are_not_independent(method):
    # Two readings of each patient, given as groups, amount to a paired comparison.
    y, scores = models(300, shifts=(1.5, 1.1))
    stacked = stats.compare(
        np.tile(y, 2),
        np.concatenate(list(scores.values())),
        method,
        by=np.repeat(["a", "b"], 300),
        cluster=np.tile(np.arange(300), 2),
    ).pairs[0]
    paired = stats.compare(y, scores, "delong").pairs[0]
    assert stacked.paired
    assert stacked.high - stacked.low == pytest.approx(paired.high - paired.low, rel=0.05)


def test_groups_that_share_clusters_take_their_degrees_of_freedom_from_them():
    y, scores = models(300)
    pair = stats.compare(
        y, scores["a"], by=np.arange(300) < 150, cluster=np.arange(300) % 10
    ).pairs[0]
    assert pair.method.options["df"] == 9


@pytest.mark.parametrize("method", METHODS)
def test_a_group_with_one_positive_leaves_the_other_pairs_intact(method):
    y, scores = models()
    labels = {"a": y, "b": y, "lone": [0, 0, 1]}
    result = stats.compare(labels, {"a": scores["a"], "b": scores["b"], "lone": [1, 2, 3]}, method)
    assert math.isnan(result.pair("a", "lone").p_value)
    assert math.isnan(result.p_value)
    assert 0 < result.pair("a", "b").p_adjusted == result.pair("a", "b").p_value
    assert result.intervals["lone"].note


@pytest.mark.parametrize("method", METHODS)
def test_intervals_are_those_of_each_curve(method):
    y, scores = models()
    found = stats.compare(y, scores, method).intervals["b"]
    alone = stats.roc(y, scores["b"]).auc_interval(method)
    assert found == alone


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda y, s: stats.compare(y, s["a"]), "at least two curves"),
        (lambda y, s: stats.compare(y, s, average="macro"), "for multiclass"),
        (lambda y, s: stats.compare(y, s, standardize=True), "one range"),
        (lambda y, s: stats.compare(y, s).pair("a", "z"), "'a', 'b', 'c'"),
        (lambda y, s: stats.compare(y, s).non_inferiority("a", "b", -0.1), "margin"),
        (lambda y, s: stats.compare(y, s, compare="z"), "names no curve"),
        (lambda y, s: stats.compare(y, s, compare=("a", "a")), "two different"),
        (lambda y, s: stats.compare(y, s, compare=["a", "b", "c"]), "a pair of names"),
        (lambda y, s: stats.compare(y, s, adjust="bonferroni"), "adjust"),
        (lambda y, s: stats.roc(y, s), "stats.compare"),
    ],
)
def test_bad_requests_are_named(call, message):
    with pytest.raises(InputError, match=message):
        call(*models())
