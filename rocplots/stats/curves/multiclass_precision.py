"""One-vs-rest precision-recall curves of a multiclass model, and their averages."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Unpack, cast

import numpy as np

from rocplots.inputs import (
    Array,
    DataArguments,
    DataOptions,
    MulticlassSample,
    listing,
    read_only,
    takes,
)
from rocplots.references import YUAN
from rocplots.stats._core.cells import Cells, row_moves
from rocplots.stats._core.steps import Steps
from rocplots.stats._core.strata import Stratum
from rocplots.stats.curves.average_precision import Precisions, mean_precision
from rocplots.stats.curves.derived import interval_by
from rocplots.stats.curves.precision_recall import PrecisionRecall
from rocplots.stats.discrimination.multiclass import MulticlassROC, multiclass_roc
from rocplots.stats.inference.bootstrap import Seed, resample_rows
from rocplots.stats.inference.variance import Limits, delta_limits
from rocplots.stats.repeats.repeats import derived, repeated
from rocplots.stats.results import Immutable, Interval, IntervalMethod


class AveragePrecision(Immutable):
    """A micro or macro average of precision-recall curves.

    Attributes
    ----------
    name : str
    average_precision : float
    prevalence : float
        The precision of scores with no information.
    outline : tuple of ndarray
        The x and y of a step line whose area is `average_precision`.
    """

    def __init__(self, name: str, curves: Sequence[Cells]) -> None:
        self.name, self._sample, self._curves = name, curves[0].sample, curves
        self._parts = [Precisions(cells.steps) for cells in curves]
        self.average_precision = float(np.mean([part.mean for part in self._parts]))
        shares = [c.steps.pos / (c.steps.pos + c.steps.neg) for c in curves]
        self.prevalence = float(np.mean(shares))

    @cached_property
    def outline(self) -> tuple[Array, Array]:
        """The vertical mean of the step lines, exact at every step of each."""
        if len(self._parts) == 1:
            return self._parts[0].outline
        starts = np.concatenate([part.recall[:-1] for part in self._parts])
        jumps = np.concatenate([np.diff(part.values(), prepend=0) for part in self._parts])
        recall, places = np.unique(starts, return_inverse=True)
        heights = np.clip(np.cumsum(np.bincount(places, jumps)) / len(self._parts), 0, 1)
        return read_only(np.append(np.repeat(recall, 2)[1:], 1)), read_only(np.repeat(heights, 2))

    def interval(
        self,
        method: IntervalMethod = "auto",
        level: float = 0.95,
        n_boot: int = 2000,
        rng: Seed = 0,
    ) -> Interval:
        """Return limits as `PrecisionRecall.interval` does, with whole rows as the units.

        Parameters
        ----------
        method, level, n_boot, rng
            As in `PrecisionRecall.interval`.

        Returns
        -------
        Interval

        References
        ----------
        Yuan et al. 2015, Front Public Health 3:57.
        """
        sample, curves = self._sample, self._curves
        cases = Stratum.of(sample, np.arange(len(sample.codes)))

        def limits() -> Limits:
            moves = row_moves(curves, np.full(len(curves), 1 / len(curves)), _moves)
            return delta_limits(
                self.average_precision, [cases], [moves], level, cases.effective_size, YUAN
            )

        def statistic(mass: Array) -> Array:
            by_row = np.ascontiguousarray(mass.T)
            resampled = (cells.resampled(by_row) for cells in curves)
            means = np.array([mean_precision(r.T, through.T) for r, _, through, _ in resampled])
            # Drawing clusters can leave a class out, and the mean is then over the others.
            return np.asarray(np.nansum(means, axis=0) / (~np.isnan(means)).sum(axis=0))

        return interval_by(
            (method, level, n_boot, rng),
            self.average_precision,
            limits,
            lambda: resample_rows(sample, statistic, n_boot, rng),
            sample,
            cases.n_units,
        )

    def __repr__(self) -> str:
        return f"AveragePrecision({self.name!r}, average_precision={self.average_precision:.4g})"


class MulticlassPrecisionRecall(Immutable):
    """The curves of a multiclass model. `multiclass_precision_recall` makes one from raw input.

    Attributes
    ----------
    per_class : mapping
        Label to the `PrecisionRecall` of that class against the rest, for each that has cases.
    micro, macro : AveragePrecision
    roc : MulticlassROC
    """

    def __init__(self, roc: MulticlassROC) -> None:
        self.roc, self.sample = roc, roc.sample
        self.per_class: Mapping[Any, PrecisionRecall] = frozendict(
            {label: derived(curve, PrecisionRecall) for label, curve in roc.per_class.items()}
        )

    @cached_property
    def micro(self) -> AveragePrecision:
        """All cells of the score matrix pooled. The columns must be on one scale."""
        return cast(AveragePrecision, repeated(self.sample, _micro))

    @cached_property
    def macro(self) -> AveragePrecision:
        """The plain mean over the classes."""
        if self.sample.is_repeated:
            return cast(AveragePrecision, repeated(self.sample, _macro))
        codes = {label: code for code, label in enumerate(self.sample.classes)}
        curves = self.roc.per_class.items()
        return AveragePrecision(
            "macro", [Cells.of_class(self.sample, codes[label], c.ranking) for label, c in curves]
        )

    def __repr__(self) -> str:
        return (
            f"MulticlassPrecisionRecall(classes=[{listing(self.per_class)}], "
            f"macro_average_precision={self.macro.average_precision:.4g})"
        )


def _moves(steps: Steps) -> tuple[Array, Array]:
    raised, lowered = Precisions(steps).moves()
    return raised, np.repeat(lowered, 2)[:-1]


def _micro(sample: MulticlassSample) -> AveragePrecision:
    return AveragePrecision("micro", [Cells.pooled(sample)])


def _macro(sample: MulticlassSample) -> AveragePrecision:
    return MulticlassPrecisionRecall(MulticlassROC(sample, check=False)).macro


@takes(DataArguments)
def multiclass_precision_recall(
    y_true: Any, y_score: Any, classes: Any = None, **options: Unpack[DataOptions]
) -> MulticlassPrecisionRecall:
    """Return the one-vs-rest precision-recall curves of a multiclass model, and their averages.

    Parameters
    ----------
    y_true, y_score, classes, data, pos_label, direction, nan_policy, sample_weight, counts, \
    cluster, case, by, model, run, col, row, order, folds, cv, X, time, horizon, censored, \
    auc_error, n_jobs
        As in `multiclass_roc`.

    Returns
    -------
    MulticlassPrecisionRecall

    Examples
    --------
    >>> scores = [[6, 3, 1], [2, 5, 3], [3, 4, 3], [1, 7, 2], [4, 2, 4], [5, 2.5, 2.5]]
    >>> multiclass_precision_recall([0, 0, 1, 1, 2, 2], scores).macro
    AveragePrecision('macro', average_precision=0.7611)
    """
    return MulticlassPrecisionRecall(multiclass_roc(y_true, y_score, classes, **options))
