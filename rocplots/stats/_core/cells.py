"""The cells of a score matrix that make one curve: a class's own column, or all the columns."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
lazy from scipy.sparse import csc_array

from rocplots.inputs import Array, MulticlassSample, Sample
from rocplots.stats._core.parallel import map_in_threads
from rocplots.stats._core.ranking import Ranking
from rocplots.stats._core.slots import SlotFinder
from rocplots.stats._core.sorted_scores import SortedScores
from rocplots.stats._core.steps import Steps

_CELLS_PER_BLOCK = 2**20

#: From a curve's steps, how a unit of mass moves a statistic in each positive rank and each slot.
Moves = Callable[[Steps], tuple[Array, Array]]


class Cells:
    """The cells in a row's own class are the positives. No negative is kept in sorted order.

    A cell's place is its `SlotFinder` slot or, for a positive, its rank after all the slots.
    """

    def __init__(
        self, sample: MulticlassSample, columns: Sequence[int], keys: Array, steps: Steps
    ) -> None:
        self.sample, self.columns, self._keys, self.steps = sample, columns, keys, steps
        self._n_slots = 2 * len(keys) + 1

    @classmethod
    def of_class(cls, sample: MulticlassSample, code: int, ranking: Ranking) -> Self:
        """Return one column, whose `ranking` is known."""
        return cls(sample, [code], ranking.pos.keys, ranking.steps)

    @classmethod
    def pooled(cls, sample: MulticlassSample) -> Self:
        """Return all the columns, whose negatives are counted a few columns at a time."""
        n_rows, width = sample.scores.shape
        own = Sample(
            origin=sample.origin,
            positive=np.ones(n_rows, dtype=bool),
            score=sample.scores[np.arange(n_rows), sample.codes],
            direction=sample.direction,
            sample_weight=sample.weight,
            extra={},
        )
        pos, across = SortedScores(own, True), max(_CELLS_PER_BLOCK // n_rows, 1)

        def count(first: int) -> Array:
            neg = SortedScores(sample.flattened(slice(first, first + across)), False)
            return np.concatenate([*neg.masses_before(*neg.locate(pos.keys)), [neg.total]])

        counts = np.zeros(2 * len(pos.keys) + 1)
        for part in map_in_threads(count, range(0, width, across), sample.n_jobs, n_rows * width):
            counts += part
        before, through = counts[:-1].reshape(2, -1)
        steps = Steps(pos.mass, before, through, pos.total, float(counts[-1]))
        return cls(sample, range(width), pos.keys, steps)

    def finder(self) -> SlotFinder:
        """Return what finds the slots of these cells."""
        n_cells = len(self.sample.codes) * len(self.columns)
        return SlotFinder(self._keys, self.sample.direction, n_cells)

    def places(self, finder: SlotFinder, column: int) -> Array:
        """Return the place of each cell of a column."""
        places = finder.find(self.sample.scores[:, column])
        own = np.flatnonzero(self.sample.codes == column)
        places[own] = self._n_slots + places[own] // 2
        return places

    @cached_property
    def _rows_in_places(self) -> Any:
        finder, n_rows = self.finder(), len(self.sample.codes)
        places = np.column_stack([self.places(finder, column) for column in self.columns]).ravel()
        starts = np.arange(n_rows + 1) * len(self.columns)
        shape = self._n_slots + len(self._keys), n_rows
        return csc_array((np.ones(len(places)), places, starts), shape)

    def resampled(self, mass: Array) -> tuple[Array, Array, Array, Array]:
        """Return `rise`, `before`, `through` and `neg` of the steps, for resampled rows.

        Each has a column for each resample, as `mass` has.
        """
        in_places = self._rows_in_places @ mass
        passed = in_places[: self._n_slots].cumsum(axis=0)
        return in_places[self._n_slots :], passed[:-1:2], passed[1::2], passed[-1]


def row_moves(curves: Sequence[Cells], weights: Array, moves: Moves) -> Array:
    """Return how a unit of mass added to each row moves the weighted sum of a statistic."""
    sample = curves[0].sample

    def prepared(at: int) -> tuple[SlotFinder, Array]:
        of_ranks, of_slots = moves(curves[at].steps)
        return curves[at].finder(), np.concatenate([of_slots, of_ranks]) * weights[at]

    shared = prepared(0) if len(curves) == 1 else None

    def total(block: Sequence[tuple[int, int]]) -> Array:
        sums = np.zeros(len(sample.codes))
        for at, column in block:
            finder, values = shared or prepared(at)
            sums += values.take(curves[at].places(finder, column), mode="wrap")
        return sums

    columns = [(at, column) for at, cells in enumerate(curves) for column in cells.columns]
    across = max(_CELLS_PER_BLOCK // len(sample.codes), 1)
    blocks = [columns[first : first + across] for first in range(0, len(columns), across)]
    return np.asarray(sum(map_in_threads(total, blocks, sample.n_jobs, sample.scores.size)))
