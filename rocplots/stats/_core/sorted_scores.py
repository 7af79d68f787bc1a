"""One class's scores, sorted from the most to the least suspect, with ties merged."""

from bisect import bisect_left
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from rocplots.inputs import Array, Sample
from rocplots.inputs.sorting import sorting_order
from rocplots.stats._core.parallel import map_in_threads
from rocplots.stats._core.strata import Stratum

_KEYS_PER_SEARCH = 2**16


def flip(values: Array, direction: str) -> Array:
    """Turn scores into keys that sort the most suspect first, or keys back, in place.

    The type is kept, so no precision is lost. ``~`` reverses integers without overflow.
    """
    if direction == "higher":
        (np.negative if values.dtype.kind == "f" else np.invert)(values, out=values)
    return values


def running_total(masses: Array, dtype: DTypeLike = np.float64) -> Array:
    """Return cumulative sums along the last axis, starting with a zero."""
    # Whole numbers are summed as they are, which is ten times as quick as summing floats.
    totals = np.empty((*masses.shape[:-1], masses.shape[-1] + 1), dtype=masses.dtype)
    totals[..., 0] = 0
    np.cumsum(masses, axis=-1, dtype=masses.dtype, out=totals[..., 1:])
    return totals.astype(dtype, copy=False)


class SortedScores:
    """The distinct scores of one class, called its ranks, and the mass of cases at each.

    Sorting values is several times quicker than sorting rows, so the order of the rows is found
    only when weights, clusters or a paired test need it.
    """

    def __init__(self, sample: Sample, positive: bool) -> None:
        self._sample, self._positive = sample, positive
        self._sorted: tuple[Array, Array | None] | None = self._sort()

    def _sort(self) -> tuple[Array, Array | None]:
        keys = self._row_keys()
        self._n_rows = len(keys)
        keys.sort()
        is_bound = np.ones(len(keys) + 1, dtype=bool)
        np.not_equal(keys[1:], keys[:-1], out=is_bound[1:-1])
        return (keys, None) if is_bound.all() else (keys[is_bound[:-1]], np.flatnonzero(is_bound))

    @property
    def keys(self) -> Array:
        """The distinct scores, as `flip` gives them."""
        self._sorted = found = self._sorted or self._sort()
        return found[0]

    @property
    def _bounds(self) -> Array | None:
        """Where each rank starts among the sorted rows, and the last one ends, if any rows tie."""
        self._sorted = found = self._sorted or self._sort()
        return found[1]

    def release(self) -> None:
        """Free every array. They are made again if they are asked for."""
        self._sorted = None
        for name in ("_order", "row_cases", "cases", "mass", "cumulative"):
            vars(self).pop(name, None)

    def rows(self) -> Array:
        """Return the positions of this class in the sample."""
        return np.flatnonzero(self._sample.positive if self._positive else ~self._sample.positive)

    def _row_keys(self) -> Array:
        return flip(self._sample.score.take(self.rows()), self._sample.direction)

    @cached_property
    def _order(self) -> Array:
        return sorting_order(self._row_keys())

    @cached_property
    def row_cases(self) -> Stratum:
        """The rows of this class, in the order of the sample. Paired models share these."""
        plain = self._sample.weight is None and self._sample.cluster is None
        return Stratum(self._n_rows) if plain else Stratum.of(self._sample, self.rows())

    def from_rows(self, masses: Array) -> Array:
        """Sum masses of rows, along the last axis, into masses of ranks."""
        ordered = masses.take(self._order, axis=-1)
        if self._bounds is None:
            return ordered
        return np.add.reduceat(ordered, self._bounds[:-1], axis=-1, dtype=ordered.dtype)

    def to_rows(self, values: Array) -> Array:
        """Give each row the value of its rank."""
        spread = np.empty(self._n_rows, dtype=values.dtype)
        repeats = None if self._bounds is None else np.diff(self._bounds)
        spread[self._order] = values if repeats is None else np.repeat(values, repeats)
        return spread

    @cached_property
    def cases(self) -> Stratum:
        """The fewest units that describe this class alone: ranks if possible, or else rows."""
        # Cases with equal scores are interchangeable unless weights or clusters tell them apart.
        if not self._sample.is_simple:
            return self.row_cases
        one_each = self.total == len(self.keys)
        return Stratum(len(self.keys), None if one_each else self.mass.astype(np.int64))

    def from_cases(self, masses: Array) -> Array:
        """Turn masses of `cases` into masses of ranks."""
        return masses if self._sample.is_simple else self.from_rows(masses)

    def to_cases(self, values: Array) -> Array:
        """Give each of `cases` the value of its rank."""
        return values if self._sample.is_simple else self.to_rows(values)

    @cached_property
    def mass(self) -> Array:
        """The mass of each rank."""
        if self._sample.weight is not None:
            return self.from_rows(self.row_cases.mass)
        if self._bounds is None:
            return np.broadcast_to(1.0, self._n_rows)
        return np.diff(self._bounds).astype(np.float64)

    @cached_property
    def cumulative(self) -> Array:
        """The mass before each rank, and then the total."""
        return running_total(self.mass)

    def mass_before(self, ranks: Any) -> Any:
        """Return ``cumulative[ranks]``. Without weights, that is a place among the sorted rows."""
        if self._sample.weight is not None:
            return self.cumulative[ranks]
        return ranks if self._bounds is None else self._bounds[ranks]

    def masses_before(self, before: Array, through: Array) -> tuple[Array, Array]:
        """Return `mass_before` for the two results of `locate`, as one object if they are."""
        ahead = self.mass_before(before)
        return ahead, ahead if through is before else self.mass_before(through)

    def cases_before(self, ranks: Any) -> Any:
        """Like `mass_before`, but in numbers of cases, whatever their sampling weights."""
        if (counts := self.row_cases.counts) is None:
            return ranks if self._bounds is None else self._bounds[ranks]
        return running_total(self.from_rows(counts), np.int64)[ranks]

    @cached_property
    def total(self) -> float:
        """The mass of the whole class."""
        return float(self.mass_before(len(self.keys)))

    def score(self, rank: int) -> Any:
        """Return the score of a rank as a Python number."""
        return flip(self.keys[[rank]], self._sample.direction)[0].item()

    def ranks_passing(self, threshold: float) -> int:
        """Return how many ranks are positive at `threshold`."""
        if self.keys.dtype in (np.float16, np.float32):
            # As in NumPy's own comparison, a single-precision 0.7 passes a threshold of 0.7.
            with np.errstate(over="ignore"):
                threshold = self.keys.dtype.type(threshold).item()
        sign = 1 if self._sample.direction == "higher" else -1
        return bisect_left(
            range(len(self.keys)), True, key=lambda rank: sign * self.score(rank) < sign * threshold
        )

    def locate(self, keys: Array) -> tuple[Array, Array]:
        """Return how many ranks lie before each of `keys`, and how many up to and including it.

        Where nothing ties, the two results are the same object.
        """
        pieces = [keys[at : at + _KEYS_PER_SEARCH] for at in range(0, len(keys), _KEYS_PER_SEARCH)]
        found = map_in_threads(self.keys.searchsorted, pieces, self._sample.n_jobs, len(keys))
        before = np.concatenate(list(found))
        tied = self.keys.take(before, mode="clip") == keys
        return before, before + tied if tied.any() else before
