"""The averages of multiclass AUCs, with influence functions and resampling over whole rows."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from rocplots.inputs import Array, MulticlassSample, rows_by_code
from rocplots.stats._core.cells import Cells, row_moves
from rocplots.stats._core.ranking import Ranking
from rocplots.stats._core.sorted_scores import running_total
from rocplots.stats._core.steps import Steps
from rocplots.stats._core.strata import Stratum, count_units
from rocplots.stats.discrimination.average import AverageArea
from rocplots.stats.discrimination.averaging import Rises, vertical_average


class Classes:
    """The classes of a sample that have rows, and those rows."""

    def __init__(self, sample: MulticlassSample) -> None:
        self.sample = sample
        members = rows_by_code(sample.codes)
        # In order of first appearance, which paired models share however their columns are ordered.
        self.rows = sorted((rows for rows in members if len(rows)), key=lambda rows: rows[0])
        self.codes = [int(sample.codes[rows[0]]) for rows in self.rows]
        self.groups = [Stratum.of(sample, rows) for rows in self.rows]
        self.totals = np.array([group.total for group in self.groups])

    def balance(self, mass: Array) -> Array:
        """Rescale masses of rows, along the last axis, so that each class sums to 1."""
        balanced = np.empty(mass.shape)
        for rows in self.rows:
            part = mass[..., rows]
            balanced[..., rows] = part / np.maximum(part.sum(axis=-1, keepdims=True), 1e-300)
        return balanced


class MulticlassArea(AverageArea):
    """An average whose rows are resampled within their classes."""

    def __init__(self, classes: Classes, class_weights: Array) -> None:
        self.classes, self.sample = classes, classes.sample
        self.class_weights = class_weights / class_weights.sum()

    @abstractmethod
    def influence(self) -> Array:
        """Return how a unit of mass added to each row moves the area."""

    @abstractmethod
    def of_rows(self, mass: Array) -> Array:
        """Return the area for resampled masses of all rows."""

    @property
    def groups(self) -> Sequence[Stratum]:
        return self.classes.groups

    @property
    def group_rows(self) -> Sequence[Array]:
        return self.classes.rows

    def class_sizes(self, group_sizes: Array) -> tuple[float, float]:
        # With two classes, an average is the one AUC of half the rows against the other half.
        half = min(0.5 / (self.class_weights**2 / group_sizes).sum(), count_units(self.groups))
        return half, half

    @property
    def fewest_units(self) -> float:
        # A few classes of one case among many others hide little of the variance.
        units = sorted(group.n_units for group in self.groups)
        return units[len(units) // 4]

    def row_errors(self) -> Sequence[Array]:
        influence = self.influence()
        parts = zip(self.classes.rows, self.groups, strict=True)
        moves = [(group, influence[rows] * group.total) for rows, group in parts]
        # The sizes of the classes vary too, and most averages depend on them.
        return [group.errors(values, shift=group.mean(values)) for group, values in moves]

    def replicate(self, *masses: Array) -> Array:
        mass = np.empty((len(masses[0]), len(self.classes.sample.codes)))
        for rows, part in zip(self.classes.rows, masses, strict=True):
            mass[:, rows] = part
        return self.of_rows(mass)


class MeanArea(MulticlassArea):
    """The mean of the one-vs-rest AUCs: plain, or weighted by the sizes of the classes."""

    def __init__(self, classes: Classes, rankings: Sequence[Ranking], by_size: bool) -> None:
        super().__init__(classes, classes.totals if by_size else np.ones(len(rankings)))
        self.rankings, self._by_size = rankings, by_size
        self._cells = list(
            map(partial(Cells.of_class, classes.sample), classes.codes, rankings, strict=False)
        )
        aucs = [ranking.auc for ranking in rankings]
        self.value = float(np.average(aucs, weights=classes.totals if by_size else None))

    def curve(self) -> tuple[Array, Array]:
        steps = (cells.steps for cells in self._cells)
        return vertical_average(map(Rises.of, steps, self.class_weights, strict=False))

    def influence(self) -> Array:
        influence = row_moves(self._cells, self.class_weights, _moves)
        if self._by_size:
            total = self.classes.totals.sum()
            for rows, ranking in zip(self.classes.rows, self.rankings, strict=True):
                influence[rows] += (ranking.auc - self.value) / total
        return influence

    def of_rows(self, mass: Array) -> Array:
        by_row = np.ascontiguousarray(mass.T)
        aucs = np.array([_resampled_auc(cells, by_row) for cells in self._cells])
        sizes = np.array([by_row[rows].sum(axis=0) for rows in self.classes.rows])
        # Drawing clusters can leave a class out, and the mean is then over the others.
        weights = sizes if self._by_size else sizes > 0
        mean: Array = np.where(sizes > 0, aucs * weights, 0).sum(axis=0) / weights.sum(axis=0)
        return mean


class PairwiseArea(MeanArea):
    """Hand and Till's M: the mean AUC over all ordered pairs of classes.

    For one class, the mean over its rivals is a single AUC in which each rival has equal weight.
    So the cost follows the size of the score matrix, and not the number of pairs.
    """

    def __init__(self, classes: Classes) -> None:
        sample = classes.sample
        mass = np.ones(len(sample.codes)) if sample.weight is None else sample.weight
        self._balanced = classes.balance(mass)
        rows = replace(sample, sample_weight=self._balanced, counts=None, cluster=None)
        rankings = [Ranking(rows.one_vs_rest(code)).released() for code in classes.codes]
        super().__init__(classes, rankings, by_size=False)

    def influence(self) -> Array:
        influence = super().influence()
        for rows, group in zip(self.classes.rows, self.groups, strict=True):
            influence[rows] = (influence[rows] - group.mean(influence[rows])) / group.total
        return influence

    def of_rows(self, mass: Array) -> Array:
        return super().of_rows(self.classes.balance(mass))

    def pair_aucs(self) -> Array:
        """Return the AUC of each pair of columns: the mean of either class against the other."""
        sample, width = self.classes.sample, len(self.classes.sample.classes)
        one_way = np.zeros((width, width))
        for code, cells in zip(self.classes.codes, self._cells, strict=True):
            beaten = _share_ahead(cells.steps)[cells.finder().find(sample.scores[:, code])]
            one_way[code] = np.bincount(sample.codes, beaten * self._balanced, width)
        return np.minimum((one_way + one_way.T) / 2, 1)


class MicroArea(MulticlassArea):
    """The AUC of all cells of the score matrix: those of the true class against the others."""

    def __init__(self, classes: Classes) -> None:
        super().__init__(classes, classes.totals)
        self._cells = Cells.pooled(classes.sample)
        self.value = self._cells.steps.auc

    @cached_property
    def rankings(self) -> Sequence[Ranking]:  # type: ignore[override]
        return [Ranking(self.classes.sample.flattened())]

    def curve(self) -> tuple[Array, Array]:
        return vertical_average([Rises.of(self._cells.steps, 1)])

    def influence(self) -> Array:
        return row_moves([self._cells], np.ones(1), _moves)

    def of_rows(self, mass: Array) -> Array:
        return _resampled_auc(self._cells, np.ascontiguousarray(mass.T))


def _share_ahead(steps: Steps) -> Array:
    """Return the share of the positives ahead of each slot, with ties counting half."""
    return running_total(np.repeat(steps.rise / (2 * steps.pos), 2))


def _moves(steps: Steps) -> tuple[Array, Array]:
    beaten, auc = 1 - (steps.before + steps.through) / (2 * steps.neg), steps.auc
    return (beaten - auc) / steps.pos, (_share_ahead(steps) - auc) / steps.neg


def _resampled_auc(cells: Cells, mass: Array) -> Array:
    rise, before, through, neg = cells.resampled(mass)
    lost = np.einsum("ij,ij->j", rise, before + through) / 2
    return np.asarray(np.maximum(1 - lost / (rise.sum(axis=0) * neg), 0))
