"""Where unsorted scores stand among the ranks of one class."""

import numpy as np

from rocplots.inputs import Array
from rocplots.inputs.sorting import sorting_order
from rocplots.stats._core.sorted_scores import flip

_FEWEST_BITS, _MOST_BITS = 10, 21
_SCORES_PER_PART = 2**20


class SlotFinder:
    """Slot ``2 * i`` lies just ahead of rank i, and slot ``2 * i + 1`` ties with it.

    A search for unsorted scores keeps guessing its branches wrong. So they are first looked up by
    their leading bits, and only those that share these with a rank are searched for.
    """

    def __init__(self, keys: Array, direction: str, n_scores: int) -> None:
        self._keys, self._direction = keys, direction
        self._bits = min(max((n_scores // 2).bit_length(), _FEWEST_BITS), _MOST_BITS)
        half = 1 << (self._bits - 1)
        sizes = np.bincount(self._leading_bits(keys), minlength=2 * half)
        # The bits of negative floats follow those of the positive ones, and run backwards.
        rising = np.concatenate([sizes[: half - 1 : -1], sizes[:half]])
        slots = np.where(rising, -1, 2 * rising.cumsum())
        self._table = np.concatenate([slots[half:], slots[half - 1 :: -1]])
        if sizes[0] or sizes[half]:  # the two zeros are equal
            self._table[[0, half]] = -1

    def _leading_bits(self, keys: Array) -> Array:
        with np.errstate(over="ignore"):
            return keys.astype(np.float32, copy=False).view(np.uint32) >> (32 - self._bits)

    def find(self, scores: Array) -> Array:
        """Return the slot of each score."""
        if len(scores) > _SCORES_PER_PART:  # which then stay in the processor's cache
            starts = range(0, len(scores), _SCORES_PER_PART)
            return np.concatenate([self.find(scores[at : at + _SCORES_PER_PART]) for at in starts])
        keys = flip(scores.copy(), self._direction)
        slots = self._table.take(self._leading_bits(keys), mode="wrap")
        near = np.flatnonzero(slots < 0)
        near = near.take(sorting_order(keys.take(near)))
        keys = keys.take(near)
        before = self._keys.searchsorted(keys)
        slots[near] = 2 * before + (self._keys.take(before, mode="clip") == keys)
        return slots
