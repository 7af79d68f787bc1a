"""Confidence limits for the height of an ROC curve, at one FPR or at all of them."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
lazy from scipy.special import betainc

from rocplots import references
from rocplots.inputs import (
    Array,
    InputError,
    check_level,
    check_resampling,
    mention,
    one_of,
    read_rates,
    setting,
)
from rocplots.stats._core.ranking import RATE_TOLERANCE, Ranking
from rocplots.stats._core.sorted_scores import running_total
from rocplots.stats._core.strata import count_units
from rocplots.stats.inference.bootstrap import Seed, bootstrap_method, percentile_limits
from rocplots.stats.inference.proportions import wilson_limit
from rocplots.stats.inference.student import critical_value
from rocplots.stats.methods import Method
from rocplots.stats.results import Band, Interval
from rocplots.stats.thresholds.metrics import Counts
from rocplots.stats.thresholds.sweep import ThresholdSweep

#: Huang's limit is used alone from these counts of negatives and positives beyond the threshold.
_MIN_NEGATIVES_BEYOND = 30
_MIN_POSITIVES_BEYOND = 5
_BAD_GRID = f"{mention('fpr')} must be a list of false positive rates, each from 0 to 1."
_WIDENED = "widened by PropImp where few cases lie beyond the threshold"
_UNBOUNDED = "extended to 0 or 1 where no order statistic bounds the threshold"


def confidence_band(
    ranking: Ranking, kind: str, fpr: Any, method: str, level: float, n_boot: int, rng: Seed
) -> Band:
    """Return a band for the curve of `ranking`. See `ROC.band`."""
    one_of("kind", kind, ("pointwise", "simultaneous"))
    one_of("method", method, ("auto", "bootstrap"))
    check_level(level)
    check_resampling(n_boot, rng)
    grid = (
        default_grid(ranking.neg.row_cases.n_cases) if fpr is None else read_rates(fpr, _BAD_GRID)
    )
    if method == "bootstrap":
        if kind == "simultaneous":
            raise InputError(
                f"The bootstrap band is pointwise. Use {setting('method', 'auto')} for this kind."
            )
        low, high = percentile_limits(_resample_heights(ranking, grid, n_boot, rng), level)
        return Band(grid, low, high, kind, level, bootstrap_method(ranking.sample, n_boot))
    band = _score_band(ranking, grid, level, n_boot, rng)
    return band if kind == "pointwise" else _fixed_width_band(ranking, band, n_boot, rng)


def sensitivity_interval(
    ranking: Ranking, fpr: float, method: str, level: float, n_boot: int, rng: Seed
) -> Interval:
    """Return the height of the curve at `fpr`, with the limits of the pointwise band."""
    band = confidence_band(ranking, "pointwise", [fpr], method, level, n_boot, rng)
    estimate = float(ranking.tpr_at(band.fpr)[0])
    return Interval(estimate, float(band.low[0]), float(band.high[0]), level, band.method)


def default_grid(n_neg: int) -> Array:
    """Return FPRs that are evenly spread on a linear axis and, below 0.1, on a logarithmic one."""
    decades = max(math.ceil(math.log10(n_neg)) + 1, 3)
    small = np.logspace(-decades, -1, 40 * (decades - 1), endpoint=False)
    return np.concatenate([[0], small, np.arange(40, 401) / 400])


def _heights(ranking: Ranking, fpr: Array) -> Array:
    return ranking.tpr_at(fpr.ravel()).reshape(fpr.shape)


def _resample_heights(ranking: Ranking, grid: Array, n_boot: int, rng: Seed) -> Array:
    def heights(pos_mass: Array, neg_mass: Array) -> Array:
        totals = zip(running_total(pos_mass), running_total(neg_mass), strict=True)
        return np.array([ranking.condensed.tpr_at(grid, pair) for pair in totals])

    return ranking.condensed.resample(heights, n_boot, rng)


def _score_band(ranking: Ranking, grid: Array, level: float, n_boot: int, rng: Seed) -> Band:
    """Return Huang's limits: Wilson's, at the sample size that has the bootstrap's variance."""
    groups, height = (ranking.pos.row_cases, ranking.neg.row_cases), ranking.tpr_at(grid)
    method, df = Method("Huang score", (references.HUANG,)), math.inf
    if ranking.sample.is_simple:
        sizes = _exact_sizes(ranking, grid)
    else:
        heights, df = _resample_heights(ranking, grid, n_boot, rng), max(count_units(groups) - 1, 1)
        mean, variance = np.nanmean(heights, axis=0), np.nanvar(heights, axis=0)
        sizes = np.full(len(grid), groups[0].effective_size)
        np.divide(mean * (1 - mean) - variance, variance, out=sizes, where=variance > 1e-20)
        sizes = np.clip(sizes + 1, 1e-3, groups[0].effective_cases)
        resampled = bootstrap_method(ranking.sample, n_boot)
        extension = f"extended by rocplots to the {resampled.name}"
        method = method.adding(extension, *resampled.references, df=df, **resampled.options)
    z = critical_value(level, df)
    low, high = wilson_limit(height, sizes, -z), wilson_limit(height, sizes, z)
    low, method = _widen_limit(ranking, grid, low, -z, level, method)
    high, method = _widen_limit(ranking, grid, high, z, level, method)
    return Band(grid, np.where(grid == 1, 1, low), high, "pointwise", level, method)


def _widen_limit(
    ranking: Ranking, fpr: Array, limit: Array, z: float, level: float, method: Method
) -> tuple[Array, Method]:
    """Widen one side's `limit` where resamples understate how far out the threshold could lie.

    A negative `z` is the lower side, whose tail is the cases above the threshold.
    """
    n_pos, n_neg = (side.row_cases.effective_cases for side in (ranking.pos, ranking.neg))
    limit = limit.copy()
    tpr = ranking.tpr_at(fpr)
    tail_tpr, tail_fpr = (tpr, fpr) if z < 0 else (1 - tpr, 1 - fpr)
    # The count of negatives beyond the true threshold is binomial, and here may well be 0.
    is_unbounded = ((1 - tail_fpr) ** n_neg > (1 - level) / 2) & (fpr < 1)
    is_sparse = ((tail_fpr + RATE_TOLERANCE) * n_neg < _MIN_NEGATIVES_BEYOND) | (
        (tail_tpr + RATE_TOLERANCE) * n_pos < _MIN_POSITIVES_BEYOND
    )
    indices = np.flatnonzero(is_sparse & ~is_unbounded & (fpr < 1))
    if len(indices):
        propagated = _propagated_limit(ranking, fpr[indices], (n_pos, n_neg), z)
        if (is_wider := z * (propagated - limit[indices]) > RATE_TOLERANCE).any():
            limit[indices[is_wider]] = propagated[is_wider]
            method = method.adding(_WIDENED, references.NEWCOMBE_2011)
    bound = float(z > 0)
    if (limit[is_unbounded] != bound).any():
        limit[is_unbounded] = bound
        method = method.adding(_UNBOUNDED, references.WILKS)
    return limit, method


def _propagated_limit(ranking: Ranking, fpr: Array, sizes: tuple[float, float], z: float) -> Array:
    """Return the furthest height that Wilson limits reach, as the two rates share out `z`."""
    angles = np.linspace(0, np.pi / 2, 91)[:, None]
    observed = fpr + z * np.cos(angles) * np.sqrt(fpr * (1 - fpr) / sizes[1])
    heights = _heights(ranking, observed.clip(0, 1 - 1e-12))
    limits = wilson_limit(heights, sizes[0], z * np.sin(angles))
    return np.asarray(limits.max(axis=0) if z > 0 else limits.min(axis=0))


def _exact_sizes(ranking: Ranking, grid: Array) -> Array:
    """Return the sample sizes from the exact bootstrap, which needs no draws.

    A resample's threshold is a negative whose rank follows a beta distribution, and given that,
    the true positives are binomial. Where the rank has a wide range, neighbours are pooled.
    """
    n = ranking.neg.total
    rank = np.minimum(np.floor((grid + RATE_TOLERANCE) * n) + 1, n)[:, None]
    reach = 6 * np.sqrt(rank * (1 - rank / n)) + 8
    edges = np.clip(np.rint(rank + reach * np.linspace(-1, 1, 101)), 0, n) / n
    chances = np.diff(betainc(rank, n - rank + 1, edges), axis=1)
    chances /= chances.sum(axis=1, keepdims=True)
    heights = _heights(ranking, np.minimum((edges[:, 1:] + edges[:, :-1]) / 2, 1 - 0.5 / n))
    mean = (chances * heights).sum(axis=1, keepdims=True)
    of_threshold = (chances * (heights - mean) ** 2).sum(axis=1)
    binomial = (chances * heights * (1 - heights)).sum(axis=1) / ranking.pos.total
    # Where all resamples have the same height, the ratio would be one of rounding errors.
    n_pos = ranking.pos.total
    varies = binomial * n_pos**2 > 1e-6
    kept = np.divide(binomial, binomial + of_threshold, out=np.ones(len(grid)), where=varies)
    return np.asarray(n_pos * kept)


def _fixed_width_band(ranking: Ranking, pointwise: Band, n_boot: int, rng: Seed) -> Band:
    """Return Campbell's band: the curve, slid each way by as much as resampled curves stray."""
    sweep, grid = ThresholdSweep(ranking), pointwise.fpr
    slope = math.sqrt(ranking.neg.row_cases.effective_cases / ranking.pos.row_cases.effective_cases)
    fpr, tpr = sweep.tables.fpr, sweep.tables.tpr
    # Each line of that falling slope crosses a curve once, at an FPR that resampling moves.
    along, lines = tpr + slope * fpr, np.linspace(0, 1 + slope, 1001)
    crossings = np.interp(lines, along, fpr)

    def distances(tables: Counts) -> Array:
        curves = zip(tables.fpr, tables.tpr, strict=True)
        moved = np.array([np.interp(lines, y + slope * x, x) for x, y in curves])
        return np.asarray(np.abs(moved - crossings).max(axis=1))

    after = np.minimum(along.searchsorted(lines), len(along) - 1)
    kept = np.unique(np.r_[0, after, np.maximum(after - 1, 0), len(along) - 1])
    reach = np.nanquantile(sweep.resample(distances, n_boot, rng, kept), pointwise.level)
    low = np.interp(grid, fpr + reach, tpr - slope * reach, left=0)
    high = np.interp(grid, fpr - reach, tpr + slope * reach, right=1)
    resampled = bootstrap_method(ranking.sample, n_boot)
    method = Method("Campbell fixed-width", (references.CAMPBELL,))
    method = method.adding(resampled.name, *resampled.references, **resampled.options)
    # Classes that barely overlap resample to the same curve, which would leave no width at all.
    method = method.adding("no narrower than the pointwise band", *pointwise.method.references)
    low, high = np.clip(low, 0, pointwise.low), np.clip(high, pointwise.high, 1)
    low = np.where(grid == 1, 1, low)
    return replace(pointwise, low=low, high=high, kind="simultaneous", method=method)
