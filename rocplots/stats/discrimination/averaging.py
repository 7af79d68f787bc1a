"""The exact vertical average of ROC curves."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from rocplots.inputs import Array, read_only
from rocplots.stats._core.steps import Steps


@dataclass(frozen=True, eq=False)
class Rises:
    """A curve as the places where it climbs: by `height`, between the FPRs `start` and `end`."""

    start: Array
    end: Array
    height: Array

    @classmethod
    def of(cls, steps: Steps, weight: float) -> Rises:
        """Return the rises of a curve that has the share `weight` in an average."""
        start, end, tpr = steps.climbs()
        return cls(start, end, np.diff(tpr) * weight)


def vertical_average(curves: Iterable[Rises]) -> tuple[Array, Array]:
    """Return the FPR and TPR of the sum of curves. Its area is the weighted mean of their AUCs.

    A vertical step gives two vertices at one FPR, which interpolating on a grid would lose. The
    cost follows the number of rises, and not the number of curves times the size of the grid.
    """
    parts = [(curve.start, curve.end, curve.height) for curve in curves]
    start, end, height = map(np.concatenate, zip(*parts, strict=True))
    sloping = end > start
    # Asking for the index gets a merge sort, and each curve's rises are in order already.
    every = np.concatenate([start, end[sloping], [0, 1]])
    fpr, _, places = np.unique(every, return_index=True, return_inverse=True)
    begins, ends = places[: len(start)], places[len(start) : -2]
    steps = np.bincount(begins, np.where(sloping, 0, height), len(fpr))
    slopes = height[sloping] / (end - start)[sloping]
    bends = np.bincount(begins[sloping], slopes, len(fpr)) - np.bincount(ends, slopes, len(fpr))
    climbs = np.maximum(np.cumsum(bends)[:-1], 0) * np.diff(fpr)
    # Each FPR has the vertex where the curve arrives and, after any step, the one where it leaves.
    tpr = np.cumsum(np.column_stack([np.append(0, climbs), steps]).ravel())
    kept = np.column_stack([np.ones(len(fpr), dtype=bool), steps > 0]).ravel()
    return read_only(np.repeat(fpr, 2)[kept]), read_only(tpr[kept] / tpr[-1])
