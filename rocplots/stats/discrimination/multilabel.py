"""The ROC curve of each label of a multilabel model, and their averages."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Unpack

import numpy as np

from rocplots.inputs import (
    Array,
    DataArguments,
    DataOptions,
    InputError,
    MultilabelSample,
    only_sample,
    read_multilabel,
    takes,
)
from rocplots.stats._core.ranking import Ranking
from rocplots.stats._core.strata import Stratum
from rocplots.stats.discrimination.average import AverageArea
from rocplots.stats.discrimination.averaging import Rises, vertical_average
from rocplots.stats.discrimination.curve_area import CurveArea
from rocplots.stats.discrimination.multiclass import ClassROCs


class LabelsArea(AverageArea):
    """The mean AUC of some rankings, each of whose cells is from a row. Rows are the units."""

    lone_group = "the study"

    def __init__(self, sample: MultilabelSample, parts: Sequence[tuple[Ranking, Array]]) -> None:
        self.sample, self.rankings = sample, [ranking for ranking, _ in parts]
        self._parts = [(CurveArea(ranking), rows) for ranking, rows in parts]
        self.value = float(np.mean([ranking.auc for ranking in self.rankings]))
        self._cases = Stratum.of(sample, np.arange(len(sample.marks)))

    def curve(self) -> tuple[Array, Array]:
        return vertical_average(Rises.of(r.steps, 1 / len(self.rankings)) for r in self.rankings)

    @property
    def groups(self) -> Sequence[Stratum]:
        return [self._cases]

    @property
    def group_rows(self) -> Sequence[Array]:
        return [np.arange(self._cases.n_rows)]

    def class_sizes(self, group_sizes: Array) -> tuple[float, float]:
        return group_sizes[0] / 2, group_sizes[0] / 2

    def row_errors(self) -> Sequence[Array]:
        influence = np.zeros(self._cases.n_rows)
        for area, rows in self._parts:
            sides = area.ranking.pos, area.ranking.neg
            for side, placements in zip(sides, area.placements(), strict=True):
                cases, values = side.row_cases, side.to_rows(placements)
                # A rare label has few positives, whose own mean hides some of their variance.
                bessel = np.sqrt(cases.n_units / max(cases.n_units - 1, 1))
                values -= cases.mean(values)
                values *= bessel / cases.total
                own = rows.take(side.rows())
                # A label's own weights are rescaled, so a cell's mass is not always its row's.
                if self.sample.weight is not None:
                    values *= cases.mass / self._cases.mass[own]
                np.add.at(influence, own, values)
        return [self._cases.errors(influence * self._cases.total / len(self._parts))]

    def replicate(self, *masses: Array) -> Array:
        aucs = np.array(
            [
                area.replicate(*(masses[0][:, rows[at]] for at in area.group_rows))
                for area, rows in self._parts
            ]
        )
        # A resample can lack a rare label, and the mean is then over the others.
        return np.asarray(np.nansum(aucs, axis=0) / (~np.isnan(aucs)).sum(axis=0))


class MultilabelROC(ClassROCs):
    """The ROC curves of a multilabel model. `multilabel_roc` makes one from raw input.

    Attributes
    ----------
    per_class : mapping
        Label to its `ROC`, on the cases where it is known, for each that has both outcomes.
    classes : tuple
        The keys of `per_class`.
    micro, macro : Average
        All known cells pooled, which needs the columns on one scale; and the vertical mean of the
        labels' curves. Their intervals take whole cases as the units.
    sample : rocplots.inputs.MultilabelSample
    """

    sample: MultilabelSample
    averages = ("micro", "macro")

    @cached_property
    def _codes(self) -> list[int]:  # type: ignore[override]
        marks = self.sample.marks
        if not (
            codes := np.flatnonzero((marks == 1).any(axis=0) & (marks == 0).any(axis=0)).tolist()
        ):
            raise InputError("No label has both positive and negative cases, so there is no curve.")
        return list(codes)

    def _area(self, name: str) -> AverageArea:
        if name == "micro":
            cells, rows = self.sample.flattened()
            return LabelsArea(self.sample, [(Ranking(cells), rows)])
        rows_of = map(self.sample.known_rows, self._codes)
        return LabelsArea(self.sample, list(zip(self._rankings, rows_of, strict=True)))


@takes(DataArguments)
def multilabel_roc(
    y_true: Any, y_score: Any, classes: Any = None, **options: Unpack[DataOptions]
) -> MultilabelROC:
    """Return the curve of each label of a multilabel model, and their averages.

    Parameters
    ----------
    y_true : matrix, data frame or column names
        A column for each label, with 1 where a case has it. Under ``nan_policy="omit"``, a missing
        label or score leaves its case out for that label alone.
    y_score : matrix, data frame, column names or fitted classifier
        A column of scores for each label. Named columns are matched to the labels by name.
    classes : sequence, optional
        The label of each column.
    data, pos_label, direction, nan_policy, sample_weight, counts, cluster, case, by, model, run, \
    col, row, order, folds, cv, X, time, horizon, censored, auc_error, n_jobs
        As in `roc`.

    Returns
    -------
    MultilabelROC

    Examples
    --------
    >>> labels = [[1, 0], [1, 1], [0, 1], [0, 0]]
    >>> multilabel_roc(labels, [[9, 2], [4, 8], [5, 7], [1, 3]]).macro
    Average('macro', auc=0.875)
    """
    samples = read_multilabel(y_true, y_score, classes, DataArguments(**options))
    return MultilabelROC(only_sample(samples, "Pass one at a time, or use rocplots.stats.compare."))
