"""Large inputs take little memory, and the short cuts that see to that change no number."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import metrics

import rocplots as rp
from rocplots import InputError, stats
from rocplots.stats._core import cells, ranking
from rocplots.stats._core.slots import SlotFinder
from rocplots.stats.repeats import spread
from tests.examples import many_classes, many_models


def peak_memory(work):
    work()  # imports and caches
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@settings(derandomize=True, deadline=None)
@given(st.data(), st.sampled_from(["f2", "f4", "f8", "i8", "u1"]))
def test_slots_are_those_of_a_plain_search(data, kind):
    values = arrays.arrays(kind, st.integers(1, 30), elements={"allow_nan": False})
    keys, others = np.unique(data.draw(values)), data.draw(values)
    scores = np.concatenate([others, keys, -keys])
    expected = keys.searchsorted(scores, "left") + keys.searchsorted(scores, "right")
    assert_array_equal(SlotFinder(keys, "lower", len(scores)).find(scores), expected)


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_averages_over_several_blocks_of_columns(monkeypatch, n_jobs):
    y, scores = many_classes(40, 2, 4000)
    scores, weights = scores.round(3), np.random.default_rng(0).lognormal(size=len(y))
    whole = stats.multiclass_roc(y, scores, sample_weight=weights).micro.auc_interval()
    monkeypatch.setattr(cells, "_CELLS_PER_BLOCK", 3 * len(y))
    found = stats.multiclass_roc(y, scores, sample_weight=weights, n_jobs=n_jobs).micro
    expected = metrics.roc_auc_score(np.eye(40)[y], scores, average="micro", sample_weight=weights)
    assert_allclose([found.auc, np.trapezoid(found.tpr, found.fpr)], expected)
    assert found.auc_interval().low == pytest.approx(whole.low)


def test_long_curves_are_the_same_in_parts(monkeypatch):
    y, risks = many_models(1, 3000)
    score, folds = risks["Model 1"].round(3), np.arange(3000) % 2
    monkeypatch.setattr(ranking, "_THRESHOLDS_PER_PART", 7)
    monkeypatch.setattr(spread, "_POINTS_PER_PART", 7)
    curve, mean = stats.roc(y, score), stats.roc(y, score, folds=folds)
    assert_allclose(
        [curve.fpr, curve.tpr], metrics.roc_curve(y, score, drop_intermediate=False)[:2]
    )
    each = [metrics.roc_curve(y[folds == fold], score[folds == fold])[:2] for fold in (0, 1)]
    grid = np.random.default_rng(0).random(500)
    expected = np.mean([np.interp(grid, *points) for points in each], axis=0)
    assert_allclose(np.interp(grid, mean.fpr, mean.tpr), expected)


@pytest.mark.parametrize("draw", [rp.plot_multiclass_roc, rp.plot_pr])
def test_many_classes_take_a_few_times_their_scores(monkeypatch, draw):
    monkeypatch.setattr(cells, "_CELLS_PER_BLOCK", 2**16)
    y, scores = many_classes(300, 2, 45_000)
    scores = scores.astype(np.float32)
    assert peak_memory(lambda: draw(y, scores, n_jobs=1).table()) < 4 * scores.nbytes


def test_a_bootstrap_of_many_classes_never_repeats_each_cell():
    result = stats.multiclass_roc(*many_classes(100, 2, 2000), n_jobs=1)
    assert peak_memory(lambda: result.micro.auc_interval("bootstrap", n_boot=250)) < 100e6


def test_more_resamples_than_can_be_kept_are_refused():
    y, risks = many_models(1, 300)
    with pytest.raises(InputError, match=r"1,000,000 resamples are more than the limit.*n_boot"):
        stats.roc(y, risks["Model 1"]).band(n_boot=10**6, method="bootstrap")
