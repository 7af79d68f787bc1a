"""Multiclass averages, against scikit-learn and the jackknife."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from rocplots import stats
from rocplots.inputs import InputError, RocplotsWarning

AVERAGES = ["micro", "macro", "weighted", "one_vs_one"]


def model(n=90, k=3, seed=0, decimals=1):
    generator = np.random.default_rng(seed)
    shares = np.linspace(1, 2, k) / (1.5 * k)
    codes = np.append(np.tile(np.arange(k), 2), generator.choice(k, n - 2 * k, p=shares))
    noise = generator.normal(size=(n, k)) + np.diag(np.linspace(0.6, 1.6, k))[codes]
    return codes, np.round(noise, decimals)


def limits(interval):
    return interval.low, interval.high


@settings(derandomize=True, deadline=None, max_examples=25, database=None)
@given(st.integers(0, 999), st.integers(3, 6), st.sampled_from([0, 1, 9]), st.booleans())
def test_averages_match_scikit_learn_and_their_curves(seed, k, decimals, weighted):
    codes, scores = model(60, k, seed, decimals)
    weights = np.random.default_rng(seed).random(60) + 0.1 if weighted else None
    result = stats.multiclass_roc(codes, scores, range(k), sample_weight=weights)
    for name in AVERAGES:
        average = result.average(name)
        assert np.trapezoid(average.tpr, average.fpr) == pytest.approx(average.auc, abs=1e-12)
        assert (np.diff([average.fpr, average.tpr]) >= 0).all()
        assert [*average.fpr[[0, -1]], *average.tpr[[0, -1]]] == [0, 1, 0, 1]
        if name != "one_vs_one":
            expected = roc_auc_score(np.eye(k)[codes], scores, average=name, sample_weight=weights)
            assert average.auc == pytest.approx(expected, abs=1e-12)


def test_macro_curve_is_the_vertical_mean():
    result, grid = stats.multiclass_roc(*model()), np.linspace(0.0013, 0.9987, 97)
    mean = np.mean([np.interp(grid, c.fpr, c.tpr) for c in result.per_class.values()], axis=0)
    np.testing.assert_allclose(np.interp(grid, result.macro.fpr, result.macro.tpr), mean)


def test_one_vs_one_is_hand_and_tills():
    codes, scores = model(k=4, decimals=9)
    risks = np.exp(scores) / np.exp(scores).sum(axis=1, keepdims=True)
    result, rows = stats.multiclass_roc(codes, risks).one_vs_one, np.isin(codes, [1, 3])
    assert result.auc == pytest.approx(roc_auc_score(codes, risks, multi_class="ovo"))
    assert np.mean(list(result.pairs.values())) == pytest.approx(result.auc)
    both_ways = [roc_auc_score(codes[rows] == code, risks[rows, code]) for code in (1, 3)]
    assert result.pairs[1, 3] == pytest.approx(np.mean(both_ways))


@pytest.mark.parametrize("name", AVERAGES)
def test_variance_is_that_of_leaving_out_rows(name):
    codes, scores = model(150)

    def without(row):
        return stats.multiclass_roc(np.delete(codes, row), np.delete(scores, row, 0), range(3))

    jackknife = np.std([without(row).average(name).auc for row in range(150)]) * np.sqrt(149)
    average = stats.multiclass_roc(codes, scores).average(name)
    for method, tolerance in (("delong", 0.02), ("bootstrap", 0.1)):
        low, high = limits(average.auc_interval(method))
        assert (high - low) / (2 * 1.96) == pytest.approx(jackknife, rel=tolerance)


@pytest.mark.parametrize("name", AVERAGES)
def test_counts_equal_repeated_rows(name):
    (codes, scores), counts = model(), np.arange(90) % 3 + 1
    found = stats.multiclass_roc(codes, scores, counts=counts).average(name)
    expected = stats.multiclass_roc(np.repeat(codes, counts), np.repeat(scores, counts, 0))
    assert limits(found.auc_interval()) == pytest.approx(
        limits(expected.average(name).auc_interval())
    )


@pytest.mark.parametrize("name", AVERAGES)
@pytest.mark.parametrize("method", ["delong", "bootstrap"])
def test_repeating_rows_within_clusters_adds_no_information(name, method):
    codes, scores = model(150)
    cluster = np.repeat(np.arange(150), 2)
    found = stats.multiclass_roc(codes[cluster], scores[cluster], cluster=cluster).average(name)
    expected = stats.multiclass_roc(codes, scores).average(name).auc_interval(method)
    assert limits(found.auc_interval(method)) == pytest.approx(limits(expected), abs=0.008)


def test_lower_scores():
    codes, scores = model()
    flipped = stats.multiclass_roc(codes, -scores, direction="lower").micro.auc_interval()
    assert flipped == stats.multiclass_roc(codes, scores).micro.auc_interval()


def test_one_warning_for_all_classes():
    codes, scores = model()
    with pytest.warns(RocplotsWarning, match="two values") as caught:
        stats.multiclass_roc(codes, np.eye(3)[scores.argmax(axis=1)])
    assert len(caught) == 1


@pytest.mark.parametrize("name", AVERAGES)
def test_comparing_two_models_is_paired(name):
    codes, scores = model(300)
    worse = scores + 0.5 * np.random.default_rng(1).normal(size=scores.shape)
    pairs = [
        stats.compare(codes, {"a": scores, "b": worse}, method, average=name, n_boot=500).pairs[0]
        for method in ("auto", "bootstrap")
    ]
    aucs = [stats.multiclass_roc(codes, matrix).average(name).auc for matrix in (scores, worse)]
    assert (pairs[0].paired, pairs[0].difference) == (True, aucs[0] - aucs[1])
    assert limits(pairs[0]) == pytest.approx(limits(pairs[1]), abs=0.003)


def test_partial_areas_are_refused():
    codes, scores = model()
    with pytest.raises(InputError, match="binary"):
        stats.compare(codes, {"a": scores, "b": scores}, fpr=(0, 0.1))


def test_a_thousand_classes():
    codes = np.arange(2000) % 1000
    scores = np.random.default_rng(0).normal(size=(2000, 1000)) + 2 * np.eye(1000)[codes]
    interval = stats.multiclass_roc(codes, scores).macro.auc_interval()
    assert interval.low < 0.92135 < interval.high < interval.low + 0.02
