"""The detection error trade-off and the equal error rate."""

from bisect import bisect_left
from functools import cached_property
from typing import Any, Unpack, cast

import numpy as np

from rocplots.inputs import (
    Array,
    DataArguments,
    DataOptions,
    takes,
)
from rocplots.stats.curves.derived import DerivedCurve
from rocplots.stats.discrimination.roc import roc
from rocplots.stats.inference.bootstrap import Seed
from rocplots.stats.inference.proportions import wilson_limit
from rocplots.stats.inference.student import critical_value
from rocplots.stats.inference.variance import Limits
from rocplots.stats.repeats.repeats import derived
from rocplots.stats.results import Interval, IntervalMethod


class DET(DerivedCurve):
    """Misses against false alarms. `det` makes one from raw input.

    Attributes
    ----------
    fpr, fnr, thresholds : ndarray
        One entry per vertex of the ROC curve.
    eer : float
        The rate at which the line through the vertices has ``fpr == fnr``.
    eer_threshold : float
        The observed score whose two error rates are closest. The strictest wins a tie.
    roc : ROC
    """

    @cached_property
    def fpr(self) -> Array:
        """The share of negatives called positive at each threshold."""
        return self._metric("fpr")

    @cached_property
    def fnr(self) -> Array:
        """The share of positives missed at each threshold."""
        return self._metric("fnr")

    @cached_property
    def _around(self) -> slice:
        """The two vertices between which the rates meet."""
        past = bisect_left(range(len(self.fpr)), True, key=lambda at: self.fpr[at] >= self.fnr[at])
        return slice(past - 1, past + 1)

    @cached_property
    def eer(self) -> float:
        """The equal error rate."""
        return _crossing(self.fpr[self._around], self.fnr[self._around])

    @cached_property
    def eer_threshold(self) -> float:
        """The threshold that comes closest to the equal error rate."""
        short, past = np.abs(self.fpr[self._around] - self.fnr[self._around])
        return self._threshold_at(max(self._around.start + int(short > past + 1e-15), 1))

    def eer_interval(
        self,
        method: IntervalMethod = "auto",
        level: float = 0.95,
        n_boot: int = 2000,
        rng: Seed = 0,
    ) -> Interval:
        """Return the equal error rate with its confidence limits.

        ``"auto"`` gives the rates at which the edges of the pointwise `ROC.band` have equal
        errors. ``"bootstrap"`` is the stratified percentile interval.

        Parameters
        ----------
        method, level, n_boot, rng
            As in `PrecisionRecall.interval`.

        Returns
        -------
        Interval

        References
        ----------
        Huang et al. 2023, Stat Sin 33:193–214.
        """

        def limits() -> Limits:
            # The limits lie well within those of a proportion of the smaller class.
            size = min(side.row_cases.effective_size for side in self._sides)
            rates = wilson_limit(self.eer, size, np.linspace(-3, 3, 121) * critical_value(level))
            band = self.roc.band("pointwise", level, n_boot, rng, rates)
            method = band.method.adding("inverted at equal errors")
            return _crossing(rates, 1 - band.high), _crossing(rates, 1 - band.low), method

        def replicates() -> Array:
            return self.roc.resample(
                lambda tables: np.array(list(map(_crossing, tables.fpr, tables.fnr, strict=False))),
                n_boot,
                rng,
            )

        return self._interval((method, level, n_boot, rng), self.eer, limits, replicates)

    def __repr__(self) -> str:
        return self._describe("eer")


def _crossing(fpr: Array, fnr: Array) -> float:
    """Return where a rising `fpr` meets a falling `fnr`, or NaN if a class is empty."""
    # The edge of a band can dip, and the first crossing is then the one that counts.
    excess = np.maximum.accumulate(fpr - fnr)
    return float("nan") if np.isnan(excess[0]) else float(np.interp(0, excess, fpr))


@takes(DataArguments)
def det(y_true: Any, y_score: Any, **options: Unpack[DataOptions]) -> DET:
    """Return the detection error trade-off of one model, with its equal error rate.

    Parameters
    ----------
    y_true, y_score, data, pos_label, direction, nan_policy, sample_weight, counts, cluster, case, \
    by, model, run, col, row, order, folds, cv, X, time, horizon, censored, auc_error, n_jobs
        As in `roc`.

    Returns
    -------
    DET
        With runs or folds, the `Repeats` of these.

    Examples
    --------
    >>> errors = det([0, 0, 0, 1, 1, 1], [0.1, 0.3, 0.6, 0.4, 0.7, 0.9])
    >>> errors, errors.eer_threshold
    (DET('Model', eer=0.3333), 0.6)
    """
    return cast(DET, derived(roc(y_true, y_score, **options), DET))
