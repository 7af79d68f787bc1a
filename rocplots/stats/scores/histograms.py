"""The distribution of scores in each class, on shared bins."""

import math
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from rocplots.inputs import Array, InputError, Sample, check_limit, mention
from rocplots.stats.results import Result
from rocplots.stats.scores.scale import ScoreScale, class_quantiles

_MOST_BINS = 10_000
_SLIVER = 0.3  # of a bin; a narrower one joins its neighbour
_PROBES = 5_000
_ROUND_STEPS = np.array([1, 2, 2.5, 5, 10])


@dataclass(frozen=True, eq=False, repr=False)
class Histograms(Result):
    """The cases of each class in each bin.

    Attributes
    ----------
    edges : ndarray
    negative, positive : ndarray
        Counts, weighted if the sample is. Infinite scores are in the end bins.
    is_discrete : bool
        Whether each bin holds one value.
    """

    edges: Array
    negative: Array
    positive: Array
    is_discrete: bool


def class_histograms(
    sample: Sample, scale: ScoreScale, bins: Any = "auto", threshold: float | None = None
) -> Histograms:
    """Count each class on bins that are equally wide on `scale`.

    Automatic bins put an edge at `threshold`, so that no bar lies on both sides of it, and are a
    whole number of steps wide where scores are rounded, so that bars do not alternate.
    """
    is_discrete = False
    if isinstance(bins, str) and bins == "auto":
        edges, is_discrete = _automatic_edges(sample, scale, threshold)
    else:
        edges = _given_edges(bins, sample, scale)
    # A score on an edge belongs with those that the same threshold calls positive.
    is_lower = sample.direction == "lower"
    totals: list[Array] = []
    for side in (~sample.positive, sample.positive):
        scores = sample.score[side]
        if sample.weight is None:
            below = np.searchsorted(np.sort(scores), edges[1:-1], "right" if is_lower else "left")
            totals.append(np.diff(below, prepend=0, append=len(scores)))
        else:
            places = np.searchsorted(edges[1:-1], scores, "left" if is_lower else "right")
            totals.append(np.bincount(places, sample.weight[side], len(edges) - 1))
    return Histograms(edges, totals[0], totals[1], is_discrete)


def class_scores(sample: Sample, most: int) -> tuple[Array, Array]:
    """Return the scores of the negatives and of the positives, for views that take no weights.

    A class that is weighted, or has more than `most` cases, gives evenly spaced quantiles.
    """
    found = []
    for side in (~sample.positive, sample.positive):
        rows = np.flatnonzero(side)
        size = min(len(rows) if sample.counts is None else int(sample.counts[rows].sum()), most)
        found.append(class_quantiles(sample, rows, (np.arange(size) + 0.5) / size))
    return found[0], found[1]


def _automatic_edges(
    sample: Sample, scale: ScoreScale, threshold: float | None
) -> tuple[Array, bool]:
    if sample.levels is not None:
        return np.arange(len(sample.levels) + 1) - 0.5, True
    n = len(sample.score) if sample.counts is None else int(sample.counts.sum())
    share = float(np.average(sample.positive, weights=sample.counts))
    low, high = scale.forward(np.array([scale.low, scale.high]))
    width = (high - low) / np.clip(3.5 * (n * min(share, 1 - share)) ** (1 / 3), 10, 50)
    width = (
        max(min(width, scale.bulk / 5 or width), (high - low) / 50)
        if scale.kind == "linear"
        else width
    )
    if scale.kind == "linear":
        magnitude = 10.0 ** math.floor(math.log10(width))
        width = magnitude * _ROUND_STEPS[np.abs(np.log(_ROUND_STEPS * magnitude / width)).argmin()]
        step, first = _lattice(sample.score)
        if step > 0.6 * width and n >= 2 * (high - low) / step:
            start = first - step * math.floor((first - low) / step + 1e-9)
            return start + step * (np.arange(int((high - start) / step + 1e-9) + 2) - 0.5), True
        width = step * round(width / step) if width > step > 0 else width
    has_anchor = threshold is not None and scale.low <= threshold <= scale.high
    anchor = float(scale.forward(np.array(threshold, dtype=float))) if has_anchor else 0.0
    first_edge = math.floor((low - anchor) / width + 1e-9)
    last_edge = math.ceil((high - anchor) / width - 1e-9)
    is_lower = sample.direction == "lower"
    if has_anchor:  # a threshold at the very end still needs a bin on its positive side
        first_edge, last_edge = min(first_edge, -is_lower), max(last_edge, not is_lower)
    steps = np.arange(first_edge, last_edge + 1)
    edges = scale.inverse(anchor + width * steps)
    if scale.kind == "linear":
        # A rounded score that equals an edge must not fall just short of it.
        edges = edges.round(7 - math.floor(math.log10(width)))
        edges = edges.astype(np.float32).astype(float) if _is_coarse(sample, edges) else edges
    if has_anchor:
        edges[steps == 0] = threshold
    return _within_bounds(edges, scale, threshold if has_anchor else None), False


def _is_coarse(sample: Sample, edges: Array) -> bool:
    """Tell whether the scores are in single precision, and that can tell the edges apart."""
    return sample.score.dtype == np.float32 and bool(np.diff(edges.astype(np.float32)).all())


def _within_bounds(edges: Array, scale: ScoreScale, threshold: float | None) -> Array:
    """Keep bars off negative values if no score is negative, and likewise under 1 for risks."""
    if scale.low < 0:
        return edges
    width = np.diff(edges)
    bounded = edges.clip(0, 1 if scale.high <= 1 else None)
    # A threshold on the bound itself needs the bin beyond it.
    bounded = np.where(np.isin(edges, edges[[0, -1]]) & (bounded == threshold), edges, bounded)
    slivers = np.diff(bounded) < _SLIVER * width
    for end, edge in ((-1, -2), (0, 1)):
        if slivers[end] and bounded[edge] != threshold and len(bounded) > 3:
            bounded = np.delete(bounded, edge)
    return bounded


def _lattice(scores: Array) -> tuple[float, float]:
    """Return the step that all scores are multiples of (or 0), and the smallest score probed."""
    values = np.unique(scores[:: len(scores) // _PROBES + 1]).astype(float)
    values = values[np.isfinite(values)]
    if len(values) < 2:
        return 0.0, 0.0
    step = float(np.diff(values).min())
    steps = (values - values[0]) / step
    return step if np.abs(steps - steps.round()).max() < 1e-3 else 0.0, float(values[0])


def _given_edges(bins: Any, sample: Sample, scale: ScoreScale) -> Array:
    if isinstance(bins, Integral) and int(bins) >= 1:
        check_limit(int(bins), _MOST_BINS, "bins", "Pass fewer.")
        ends = scale.forward(np.array([scale.low, scale.high]))
        return scale.inverse(np.linspace(ends[0], ends[1], int(bins) + 1))
    edges = np.asarray(bins)
    is_numeric = edges.ndim == 1 and len(edges) > 1 and edges.dtype.kind in "iuf"
    if not is_numeric or not np.isfinite(edges).all() or (np.diff(edges) <= 0).any():
        raise InputError(
            f'{mention("bins")} must be "auto", a number of bins, or their edges in rising order.'
        )
    check_limit(len(edges), _MOST_BINS, "bins", "Pass fewer.")
    outside = np.isfinite(sample.score) & ((sample.score < edges[0]) | (sample.score > edges[-1]))
    if outside.any():
        raise InputError(
            f"{mention('bins')} run from {edges[0]:g} to {edges[-1]:g}, which leaves out "
            f"{outside.sum():,} scores of {sample.name!r}. Widen them."
        )
    return edges.astype(float)
