"""Obuchowski and Rockette's variances, for readers who are random or fixed."""

import math
from collections.abc import Sequence

import numpy as np
lazy from scipy.special import chdtrc, fdtrc

from rocplots.stats._core.strata import sum_of_squares
from rocplots.stats.readers.jackknife import Estimates
from rocplots.stats.repeats.areas import hillis


def _components(values: np.ndarray, errors: np.ndarray) -> tuple[float, float, float]:
    """Return the readers' variance, the variance over cases of one, and the covariance of two."""
    r = len(values)
    own, of_sum = sum_of_squares(errors.ravel()) / r, sum_of_squares(errors.sum(axis=0))
    if r == 1:
        return 0.0, own, 0.0
    return float((values - values[0]).var(ddof=1)), own, (of_sum / r - own) / (r - 1)


def _combined(
    r: int, df: int, between: float, own: float, shared: float, is_fixed: bool
) -> tuple[float, float]:
    if is_fixed or r == 1:
        return (own + (r - 1) * max(shared, 0.0)) / r, math.inf
    return hillis([(df + 1, between / r)], shared)


def of_mean(readers: Estimates, is_fixed: bool) -> tuple[float, float]:
    """Return the variance of one modality's mean, and its degrees of freedom."""
    r = len(readers.values)
    return _combined(r, r - 1, *_components(readers.values, readers.errors), is_fixed)


def of_difference(modalities: Sequence[Estimates], is_fixed: bool) -> tuple[float, float]:
    """Return the same for the difference of any two. An algorithm stands beside each reader.

    Over all pairs, the parts of a difference average 2 MS(T:R), 2 (Var − Cov1) and 2 (Cov2 − Cov3).
    """
    r, t = max(len(each.values) for each in modalities), len(modalities)
    parts = [
        _components(a.values - b.values, a.errors - b.errors)
        for at, a in enumerate(modalities)
        for b in modalities[:at]
    ]
    between, own, shared = np.mean(parts, axis=0).tolist()
    return _combined(r, (t - 1) * (r - 1), between, own, shared, is_fixed)


def equality_p(modalities: Sequence[Estimates], variance: float, df: float) -> float:
    """Return the p-value of the F test that all have one mean, given `of_difference`."""
    k = len(modalities) - 1
    statistic = 2 * np.var([each.values.mean() for each in modalities], ddof=1) / variance
    return float(chdtrc(k, k * statistic) if math.isinf(df) else fdtrc(k, df, statistic))
