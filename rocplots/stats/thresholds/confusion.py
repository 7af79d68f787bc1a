"""Confusion matrices, with limits for their rates."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Unpack

import numpy as np

from rocplots.inputs import (
    Array,
    DataArguments,
    DataOptions,
    Predictions,
    Sample,
    check_level,
    check_limit,
    listing,
    only_sample,
    read_only,
    read_predictions,
    rows_by_code,
    takes,
)
from rocplots.stats._core.score_checks import warn_if_reversed
from rocplots.stats._core.strata import Stratum
from rocplots.stats.discrimination.curve import ROC
from rocplots.stats.inference.proportions import Rate, effective_size, wilson, wilson_method
from rocplots.stats.results import Immutable, Interval
from rocplots.stats.thresholds.metrics import OperatingPoint
from rocplots.stats.thresholds.rules import DEFAULT_THRESHOLD, Rule

MAX_MATRIX_CLASSES = 2000


class Confusion(Immutable):
    """True classes, in rows, against predicted ones. `confusion` makes one from raw input.

    Attributes
    ----------
    labels : tuple
    counts : ndarray
        Numbers of cases, whatever their sampling weights.
    rates, rate_low, rate_high : ndarray
        Each cell's weighted share of its row, with Wilson's limits. NaN for a class with no cases.
    accuracy : float
    roc, rule, point : ROC, Rule and OperatingPoint, or None
        The curve and the cut-off of a binary matrix. If chosen on the data, its rates are apparent.
    level : float
    method : Method
    """

    def __init__(
        self,
        sample: Sample | Predictions,
        labels: Sequence[Any],
        predicted: Array,
        level: float = 0.95,
        cutoff: tuple[ROC | None, Rule | None, OperatingPoint | None] = (None, None, None),
    ) -> None:
        width = len(labels)
        check_limit(width, MAX_MATRIX_CLASSES, "classes", "Merge some for a confusion matrix.")
        self.sample, self.labels, self.level = sample, tuple(labels), check_level(level)
        self.roc, self.rule, self.point = cutoff
        self._truth, self._predicted = sample.truth, predicted
        cells = self._truth.astype(np.intp) * width + predicted
        masses = counts = np.bincount(cells, sample.counts, width**2).reshape(width, -1)
        if sample.weighted:
            masses = np.bincount(cells, sample.weight, width**2).reshape(width, -1)
        self.counts = read_only(counts.astype(np.int64))
        with np.errstate(invalid="ignore"):
            self.rates = read_only(masses / masses.sum(axis=1, keepdims=True))
        self.accuracy = min(float(masses.trace() / masses.sum()), 1.0)
        self.method = wilson_method(sample)

    @classmethod
    def at_cutoff(
        cls, roc: ROC, rule: Any = None, labels: Sequence[Any] | None = None, level: float = 0.95
    ) -> Confusion:
        """Return the matrix of a curve at a threshold or criterion.

        Parameters
        ----------
        roc : ROC
        rule, level
            As `mark` and `level` in `confusion`.
        labels : (negative, positive), optional

        Returns
        -------
        Confusion
        """
        roc.sample.check_untimed("A confusion matrix")
        default = DEFAULT_THRESHOLD if roc.sample.is_risk else "youden"
        sample, rule = roc.sample, Rule.parse(default if rule is None else rule)
        if not sample.is_predicted:
            warn_if_reversed(roc.name, [roc.ranking])
        point = roc.point(rule)
        labels = sample.labels if labels is None else labels
        return cls(sample, labels, called_positive(sample, point), level, (roc, rule, point))

    @cached_property
    def _limits(self) -> Rate:
        if self.sample.is_simple:
            return wilson(self.rates, self.counts.sum(axis=1, keepdims=True), self.level)
        sizes = np.ones(self.counts.shape)
        for code, rows in enumerate(rows_by_code(self._truth)):
            if len(rows):
                cases, predicted = Stratum.of(self.sample, rows), self._predicted[rows]
                sizes[code] = cases.effective_size
                for other in np.flatnonzero(self.counts[code]):
                    sizes[code, other] = effective_size(cases, predicted == other, self.level)
        return wilson(self.rates, sizes, self.level)

    @property
    def rate_low(self) -> Array:
        """The lower limit of each rate."""
        return read_only(self._limits.low)

    @property
    def rate_high(self) -> Array:
        """The upper limit of each rate."""
        return read_only(self._limits.high)

    def accuracy_interval(self, level: float | None = None) -> Interval:
        """Return the accuracy with Wilson's limits, by default at the level of the matrix.

        Parameters
        ----------
        level : float, optional

        Returns
        -------
        Interval

        References
        ----------
        Wilson 1927, J Am Stat Assoc 22:209–212.
        """
        level = self.level if level is None else check_level(level)
        right = self._truth == self._predicted
        size = effective_size(Stratum.of(self.sample, np.arange(len(right))), right, level)
        _, low, high = map(float, wilson(self.accuracy, size, level))
        return Interval(self.accuracy, low, high, level, self.method)

    def __repr__(self) -> str:
        return f"Confusion(labels=[{listing(self.labels)}], accuracy={self.accuracy:.4g})"


def called_positive(sample: Sample, point: OperatingPoint) -> Array:
    """Return which rows a cut-off calls positive."""
    passes = np.greater_equal if sample.direction == "higher" else np.less_equal
    with np.errstate(over="ignore"):
        # An infinite threshold can also mean that nobody is positive.
        return np.asarray(passes(sample.score, point.threshold) & (point.tp + point.fp > 0))


@takes(DataArguments)
def confusion(
    y_true: Any,
    y_score: Any,
    mark: Any = None,
    *,
    classes: Any = None,
    level: float = 0.95,
    **options: Unpack[DataOptions],
) -> Confusion:
    """Return the confusion matrix of predicted labels, of a classifier, or of scores.

    Parameters
    ----------
    y_score : predicted labels, a fitted classifier, or scores
        A classifier gives the labels of its own ``predict``, unless there is a `mark`. Multiclass
        scores give each row's top class.
    mark : float, str, dict or callable, optional
        For binary scores, a threshold or anything else that `Rule.parse` takes. The default is
        0.5 for scores in [0, 1], and otherwise Youden's cut-off.
    classes : sequence, optional
        The label of each column of scores or, for predicted labels, all the labels in order.
    level : float
        The confidence level of the limits of the rates.
    y_true, data, pos_label, direction, nan_policy, sample_weight, counts, cluster, case, by, \
    model, run, col, row, order, folds, cv, X, time, horizon, censored, auc_error, n_jobs
        As in `roc`.

    Returns
    -------
    Confusion

    References
    ----------
    Wilson 1927, J Am Stat Assoc 22:209–212.

    Examples
    --------
    >>> confusion([0, 0, 0, 1, 1, 1], [0.1, 0.3, 0.6, 0.4, 0.7, 0.9], 0.4).counts
    array([[2, 1],
           [0, 3]])
    """
    given = DataArguments(**options)
    sample = only_sample(read_predictions(y_true, y_score, classes, mark is not None, given))
    if isinstance(sample, Predictions):
        return Confusion(sample, sample.classes, sample.predicted, level)
    # Scores of two values are a sound input here, so they draw no warning.
    return Confusion.at_cutoff(ROC(sample, check=False), mark, level=level)
