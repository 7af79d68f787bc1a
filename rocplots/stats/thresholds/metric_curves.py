"""Metrics as functions of the threshold."""

from collections.abc import Iterable, Mapping
from functools import cached_property, partial
from typing import Any, Unpack, cast

import numpy as np

from rocplots.inputs import (
    Array,
    DataArguments,
    DataOptions,
    InputError,
    as_list,
    listing,
    mention,
    one_of,
    read_only,
    takes,
)
from rocplots.stats.curves.derived import DerivedCurve
from rocplots.stats.discrimination.curve import ROC
from rocplots.stats.discrimination.roc import roc
from rocplots.stats.inference.bootstrap import Seed
from rocplots.stats.repeats.repeats import derived
from rocplots.stats.thresholds.intervals import ThresholdBand, ThresholdTables
from rocplots.stats.thresholds.metrics import METRICS

DEFAULT_METRICS = ("sensitivity", "specificity", "f1")
_BAND_THRESHOLDS = 400


class ThresholdMetrics(DerivedCurve):
    """Metrics at every threshold. `threshold_metrics` makes one from raw input.

    Attributes
    ----------
    thresholds : ndarray
        Each distinct finite score, from the strictest on.
    values : mapping
        The name of each metric to its value at each threshold, with NaN where it is undefined.
    roc : ROC
    """

    def __init__(self, roc: ROC, metrics: str | Iterable[str] = DEFAULT_METRICS) -> None:
        super().__init__(roc)
        names = [one_of("metrics", name, METRICS) for name in as_list(metrics)]
        if not names:
            raise InputError(
                f"{mention('metrics')} is empty. Name at least one of {listing(METRICS, 40)}."
            )
        finite = np.isfinite(self._sweep.thresholds.astype(float, copy=False))
        if not finite.any():
            raise InputError(f"All scores of {self.name!r} are infinite, so it has no threshold.")
        first = int(finite.argmax())
        self._finite = slice(first, first + int(finite.sum()))
        self.values: Mapping[str, Array] = frozendict(
            {str(name): self._metric(str(name))[self._finite] for name in names}
        )

    @cached_property
    def thresholds(self) -> Array:
        """Each distinct finite score."""
        return read_only(self._sweep.thresholds[self._finite])

    def band(
        self, metric: str, level: float = 0.95, n_boot: int = 2000, rng: Seed = 0
    ) -> ThresholdBand:
        """Return pointwise confidence limits for a metric, at up to 400 of the thresholds.

        `n_boot` and `rng` matter only under sampling weights or clusters.

        Parameters
        ----------
        metric : str
        level, n_boot, rng
            As in `ROC.auc_interval`.

        Returns
        -------
        ThresholdBand

        References
        ----------
        Wilson 1927, J Am Stat Assoc 22:209–212.
        Newcombe 2011, Commun Stat Theory Methods 40:3154–3180.
        """
        one_of("metric", metric, METRICS)
        shown = self._spread_positions()
        pos, neg = (ranks[self._finite][shown] for ranks in self._sweep.ranks_passed)
        tables = ThresholdTables(self.roc.ranking, pos, neg)
        low, high, method = tables.metric_limits(metric, level, n_boot, rng)
        return ThresholdBand(self.thresholds[shown], low, high, level, method)

    def _spread_positions(self) -> Array:
        """Pick thresholds evenly by rank, and evenly along the axis for where they are sparse."""
        count = len(self.thresholds)
        if count <= _BAND_THRESHOLDS:
            return np.arange(count)
        steps = np.linspace(0, 1, _BAND_THRESHOLDS // 2)
        rising = self.thresholds.astype(float) * (-1 if self.roc.direction == "higher" else 1)
        by_value = np.searchsorted(rising, rising[0] * (1 - steps) + rising[-1] * steps)
        return np.union1d(np.rint(steps * (count - 1)).astype(int), np.minimum(by_value, count - 1))

    def __repr__(self) -> str:
        return f"ThresholdMetrics({self.name!r}, metrics=[{listing(self.values)}])"


@takes(DataArguments)
def threshold_metrics(
    y_true: Any,
    y_score: Any,
    metrics: str | Iterable[str] = DEFAULT_METRICS,
    **options: Unpack[DataOptions],
) -> ThresholdMetrics:
    """Return metrics of one model at every threshold.

    Parameters
    ----------
    y_true, y_score, data, pos_label, direction, nan_policy, sample_weight, counts, cluster, case, \
    by, model, run, col, row, order, folds, cv, X, time, horizon, censored, auc_error, n_jobs
        As in `roc`.
    metrics : str or sequence of str
        Any names that `ROC.metric` takes.

    Returns
    -------
    ThresholdMetrics
        With runs or folds, the `Repeats` of these.

    Examples
    --------
    >>> sweep = threshold_metrics([0, 1, 0, 1], [1, 2, 3, 4], "accuracy")
    >>> sweep.thresholds, sweep.values["accuracy"]
    (array([4., 3., 2., 1.]), array([0.75, 0.5 , 0.75, 0.5 ]))
    """
    make = partial(ThresholdMetrics, metrics=metrics)
    return cast(ThresholdMetrics, derived(roc(y_true, y_score, **options), make))
