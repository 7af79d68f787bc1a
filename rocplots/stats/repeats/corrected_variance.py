"""Nadeau and Bengio's variance of a mean over folds, whose training sets overlap."""

from collections.abc import Sequence

import numpy as np

from rocplots.inputs import Rows
from rocplots.stats.methods import Method


def compute_corrected_variance(values: Sequence[float], folds: Sequence[Rows]) -> float:
    """Return ``(1 / k + n_test / n_train) * var(values)``, for one value per fold.

    `k` is the number of disjoint folds that the tested rows would fill, so further repeats on the
    same cases do not shrink the variance. For one pass it is the number of folds.
    """
    disjoint_fold_count = len(folds) / _get_tests_per_row(folds)
    test_count = sum(fold.n_cases for fold in folds)
    train_count = sum(fold.extra["n_train"][0] for fold in folds)
    variance = float(np.var(values, ddof=1))
    if variance <= 1e-28:
        return 0.0
    return float((1 / disjoint_fold_count + test_count / train_count) * variance)


def add_overlap_detail(method: Method, folds: Sequence[Rows]) -> Method:
    """Add to `method` that `k` was capped, if the test sets of `folds` overlap."""
    return method.adding("each case counted once") if _get_tests_per_row(folds) > 1 else method


def _get_tests_per_row(folds: Sequence[Rows]) -> float:
    """Return the mean number of folds that test a row, over the rows that any fold tests."""
    rows = np.concatenate([fold.extra["row"] for fold in folds])
    return len(rows) / int(np.count_nonzero(np.bincount(rows)))
