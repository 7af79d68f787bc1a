"""The vertical mean of some curves, and their spread about it."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from rocplots.inputs import Array
from rocplots.stats.results import Result

_POINTS_PER_PART = 2**15


@dataclass(frozen=True, eq=False, repr=False)
class Spread(Result):
    """The vertical mean of some curves, exact at every step of each.

    Attributes
    ----------
    x, y : ndarray
    low, high : ndarray
        `y` minus and plus one standard deviation, within the range of the curves. This is their
        spread, and not a confidence band.
    """

    x: Array
    y: Array
    low: Array
    high: Array


def spread_of(curves: Iterable[tuple[Array, Array]]) -> Spread:
    """Return the mean of lines whose x never falls, over the range that they all cover."""
    curves = [(np.asarray(x, float), np.asarray(y, float)) for x, y in curves]
    grid = np.unique(np.concatenate([x for x, _ in curves]))
    grid = grid[(grid >= max(x[0] for x, _ in curves)) & (grid <= min(x[-1] for x, _ in curves))]
    ends = min(y.min() for _, y in curves), max(y.max() for _, y in curves)
    starts = range(0, max(len(grid), 1), _POINTS_PER_PART)
    parts = [_lines(curves, grid[start : start + _POINTS_PER_PART], ends) for start in starts]
    return Spread(*map(np.concatenate, zip(*parts, strict=True)))


def _lines(
    curves: list[tuple[Array, Array]], grid: Array, ends: tuple[float, float]
) -> list[Array]:
    # Sums about the first curve keep the variance exact where the curves agree.
    first = _heights(*curves[0], grid)
    total = squares = np.zeros_like(first)
    for x, y in curves[1:]:
        gaps = _heights(x, y, grid) - first
        total, squares = total + gaps, squares + gaps**2
    count = len(curves)
    mean = first + total / count
    sd = np.sqrt(np.maximum(squares - np.square(total) / count, 0) / max(count - 1, 1)) + 0 * mean
    is_step = (mean[:, 0] != mean[:, 1]) | (sd[:, 0] != sd[:, 1])
    kept = np.column_stack([np.ones(len(grid), dtype=bool), is_step])
    lines = (np.clip(mean + side * sd, *ends)[kept] for side in (0, -1, 1))
    return [np.repeat(grid, 2)[kept.ravel()], *lines]


def _heights(x: Array, y: Array, grid: Array) -> Array:
    """Return where a line arrives at each x of `grid` and, after any step, where it leaves."""
    if len(grid):
        near = slice(max(x.searchsorted(grid[0]) - 1, 0), x.searchsorted(grid[-1], "right") + 1)
        x, y = x[near], y[near]
    arrives, leaves = x.searchsorted(grid, "left"), x.searchsorted(grid, "right") - 1
    between = np.interp(grid, x, y)
    on_vertex = (arrives <= leaves)[:, None]
    return np.where(on_vertex, np.column_stack([y[arrives], y[leaves]]), between[:, None])
