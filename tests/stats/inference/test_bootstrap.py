"""The resampling engine."""

import io
import sys
import tracemalloc

import numpy as np
import pytest
from scipy.stats import binom

from rocplots import stats
from rocplots.stats._core.strata import Stratum
from rocplots.stats.inference import bootstrap as engine
from tests.reading import read_multiclass


def masses(*groups, n_boot=4000, rng=0, n_jobs=None):
    return engine.resample(
        groups, lambda *parts: np.hstack(parts).astype(float), n_boot, rng, n_jobs
    )


@pytest.mark.parametrize("n", [1, 2, 9, 12, 40, 700])
def test_draws_are_multinomial(n):
    drawn = masses(Stratum(n))
    assert (drawn.sum(axis=1) == n).all()
    shares = np.bincount(drawn.astype(int).ravel(), minlength=5)[:5] / drawn.size
    np.testing.assert_allclose(shares, binom.pmf(range(5), n, 1 / n), atol=2 / drawn.size**0.5)
    assert np.abs(drawn.mean(axis=0) - 1).max() < 0.07


@pytest.mark.parametrize("scale", [1, 10**8])
def test_rows_with_counts_are_drawn_as_their_cases(scale):
    counts = np.array([1, 2, 5, 12]) * scale
    drawn = masses(Stratum(4, counts))
    assert (drawn.sum(axis=1) == counts.sum()).all()
    np.testing.assert_allclose(drawn.mean(axis=0), counts, rtol=0.05)
    np.testing.assert_allclose(drawn.var(axis=0), counts * (1 - counts / counts.sum()), rtol=0.1)


def test_clusters_are_drawn_whole():
    drawn = masses(Stratum(3, cluster=np.array([7, 2, 7])), Stratum(2, cluster=np.array([2, 4])))
    np.testing.assert_array_equal(drawn[:, [0, 1]], drawn[:, [2, 3]])
    assert (drawn[:, [0, 1, 4]].sum(axis=1) == 3).all()


def test_rows_come_back_in_their_own_order():
    y, weights = np.arange(30) % 3, np.arange(1, 31) / 15.5
    sample = read_multiclass(y, np.eye(3)[y], sample_weight=weights)
    drawn = engine.resample_rows(sample, lambda mass: mass / weights, 200, 0)
    np.testing.assert_allclose(drawn, np.rint(drawn), atol=1e-9)
    assert np.allclose(drawn[:, y == 0].sum(axis=1), 10)


def test_results_depend_on_the_seed_and_not_on_the_threads():
    expected = masses(Stratum(3000), n_boot=200)
    for threads in (1, 5):
        np.testing.assert_array_equal(masses(Stratum(3000), n_boot=200, n_jobs=threads), expected)
    assert len(np.unique(expected, axis=0)) == 200
    assert not np.array_equal(masses(Stratum(3000), n_boot=200, rng=1), expected)
    np.testing.assert_array_equal(masses(Stratum(3000), n_boot=200, rng=np.int64(0)), expected)
    first, second = (masses(Stratum(9), rng=np.random.default_rng(5)) for _ in range(2))
    np.testing.assert_array_equal(first, second)


def test_memory_does_not_grow_with_the_resamples():
    y = np.arange(50_000) % 2
    curve = stats.roc(y, np.random.default_rng(0).normal(size=len(y)) + y)
    tracemalloc.start()
    curve.auc_interval("bootstrap", n_boot=1000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1000 * len(y) * 8 / 10


def test_resampled_tables_give_the_same_auc():
    y = np.arange(80) % 2
    curve = stats.roc(y, np.round(np.random.default_rng(0).normal(size=80) + y, 1))
    areas = curve.resample(lambda tables: np.trapezoid(tables.tpr, tables.fpr), 4000)
    interval = curve.auc_interval("bootstrap", n_boot=4000)
    assert engine.percentile_limits(areas, 0.95) == pytest.approx(
        (interval.low, interval.high), abs=0.01
    )


def test_percentile_limits_skip_nan_and_keep_infinity():
    values = np.random.default_rng(0).normal(size=(101, 3))
    values[:30, 1], values[:20, 2] = np.nan, np.inf
    low, high = engine.percentile_limits(values, 0.9)
    np.testing.assert_allclose(
        [low[:2], high[:2]], np.nanquantile(values[:, :2], [0.05, 0.95], axis=0)
    )
    assert high[2] == np.inf


@pytest.mark.parametrize(
    ("terminal", "delay", "shown"), [(True, -1, True), (False, -1, False), (True, 1e9, False)]
)
def test_progress_shows_only_late_and_on_a_terminal(monkeypatch, terminal, delay, shown):
    stream = io.StringIO()
    stream.isatty = lambda: terminal
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setattr(engine, "_SECONDS_BEFORE_PROGRESS", delay)
    masses(Stratum(5))
    assert ("Resampling" in stream.getvalue()) == shown
