"""Precision-recall curves and average precision."""

from functools import cached_property, partial
from typing import Any, Unpack, cast

from rocplots.inputs import (
    Array,
    DataArguments,
    DataOptions,
    read_only,
    takes,
)
from rocplots.references import YUAN
from rocplots.stats.curves.average_precision import PrecisionArea, Precisions, resampled_precision
from rocplots.stats.curves.derived import DerivedCurve
from rocplots.stats.discrimination.area import Area
from rocplots.stats.discrimination.curve import ROC
from rocplots.stats.discrimination.roc import roc
from rocplots.stats.inference.bootstrap import Seed
from rocplots.stats.repeats.repeats import derived
from rocplots.stats.results import Interval, IntervalMethod


class PrecisionRecall(DerivedCurve):
    """A precision-recall curve. `precision_recall` makes one from raw input.

    Attributes
    ----------
    recall, precision, thresholds : ndarray
        One entry per distinct score, from the strictest on.
    average_precision : float
        The mean precision over the positives, with no interpolation, as in scikit-learn.
    prevalence : float
        The precision of a score with no information.
    roc : ROC
    """

    def __init__(self, roc: ROC) -> None:
        super().__init__(roc)
        self._precisions = Precisions(roc.ranking.steps)
        self.average_precision, self.prevalence = self._precisions.mean, roc.prevalence

    @cached_property
    def thresholds(self) -> Array:
        """Each distinct score."""
        return read_only(self._sweep.thresholds[1:])

    @cached_property
    def recall(self) -> Array:
        """The sensitivity at each threshold."""
        return self._metric("recall")[1:]

    @cached_property
    def precision(self) -> Array:
        """The positive predictive value at each threshold."""
        return self._metric("precision")[1:]

    @property
    def outline(self) -> tuple[Array, Array]:
        """The x and y of a step line whose area is `average_precision`."""
        return self._precisions.outline

    def area(self) -> Area:
        """Return the average precision as the object that means over runs and folds work on.

        Returns
        -------
        Area
        """
        return PrecisionArea(self.roc.ranking)

    def interval(
        self,
        method: IntervalMethod = "auto",
        level: float = 0.95,
        n_boot: int = 2000,
        rng: Seed = 0,
    ) -> Interval:
        """Return the average precision with its confidence limits.

        Parameters
        ----------
        method : {"auto", "bootstrap"}
            ``"auto"`` is a logit interval on the delta-method variance, which includes the
            uncertainty of the prevalence. ``"bootstrap"`` is the stratified percentile interval,
            which is too narrow on small samples.
        level : float
        n_boot, rng
            The number of resamples and their seed, for the bootstrap.

        Returns
        -------
        Interval

        References
        ----------
        Yuan et al. 2015, Front Public Health 3:57.
        """
        precisions, ranking = self._precisions, self.roc.ranking
        return self._interval(
            (method, level, n_boot, rng),
            precisions.mean,
            lambda: self._delta_limits(
                precisions.mean, precisions.rank_moves(ranking), level, YUAN
            ),
            lambda: ranking.resample(partial(resampled_precision, ranking), n_boot, rng),
        )

    def __repr__(self) -> str:
        return self._describe("average_precision", "prevalence")


@takes(DataArguments)
def precision_recall(y_true: Any, y_score: Any, **options: Unpack[DataOptions]) -> PrecisionRecall:
    """Return the precision-recall curve of one model, with its average precision.

    Parameters
    ----------
    y_true, y_score, data, pos_label, direction, nan_policy, sample_weight, counts, cluster, case, \
    by, model, run, col, row, order, folds, cv, X, time, horizon, censored, auc_error, n_jobs
        As in `roc`.

    Returns
    -------
    PrecisionRecall
        With runs or folds, the `Repeats` of these.

    Examples
    --------
    >>> precision_recall([0, 0, 0, 1, 1, 1], [0.1, 0.3, 0.6, 0.4, 0.7, 0.9])
    PrecisionRecall('Model', average_precision=0.9167, prevalence=0.5)
    """
    return cast(PrecisionRecall, derived(roc(y_true, y_score, **options), PrecisionRecall))
