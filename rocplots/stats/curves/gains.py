"""Cumulative gains, lift and the Kolmogorov-Smirnov statistic."""

import math
from functools import cached_property
from typing import Any, Unpack, cast

import numpy as np
lazy from scipy.special import kolmogi

from rocplots.inputs import (
    Array,
    DataArguments,
    DataOptions,
    check_fraction,
    read_only,
    takes,
)
from rocplots.references import JIANG_ZHAO, SHAN, SMIRNOV
from rocplots.stats.curves.derived import DerivedCurve
from rocplots.stats.discrimination.roc import roc
from rocplots.stats.inference.bootstrap import Seed
from rocplots.stats.inference.variance import Limits
from rocplots.stats.repeats.repeats import derived
from rocplots.stats.results import Interval, IntervalMethod
from rocplots.stats.thresholds.intervals import ThresholdTables
from rocplots.stats.thresholds.metrics import Counts


class Gains(DerivedCurve):
    """What is caught by acting on the most suspect cases first. See `gains`.

    Attributes
    ----------
    fraction, gain, lift, fpr, thresholds : ndarray
        One entry per vertex of the ROC curve: the share of all cases called positive, the share
        of the positives among them, the ratio of the two, and the share of the negatives.
    ks, ks_fraction, ks_threshold : float
        The widest gap between `gain` and `fpr`, in either direction, and where it first occurs.
    roc : ROC
    """

    @cached_property
    def fraction(self) -> Array:
        """The share of cases called positive at each threshold."""
        return self._metric("positive_rate")

    @cached_property
    def gain(self) -> Array:
        """The share of the positives caught at each threshold."""
        return self._metric("tpr")

    @cached_property
    def fpr(self) -> Array:
        """The share of the negatives called positive at each threshold."""
        return self._metric("fpr")

    @cached_property
    def lift(self) -> Array:
        """Gain over fraction. At a fraction of 0 this is its limit, the next value."""
        lift = self.gain[1:] / self.fraction[1:]
        return read_only(np.append(lift[0], lift))

    def gain_at(self, fraction: float) -> float:
        """Read the gain off the curve. Tied cases are taken in proportion.

        Parameters
        ----------
        fraction : float

        Returns
        -------
        float
        """
        ends = self._around(check_fraction("fraction", fraction))
        return float(np.interp(fraction, self.fraction[ends], self.gain[ends]))

    def _around(self, fraction: float) -> list[int]:
        """Return the two vertices that `fraction` lies between."""
        past = min(int(self.fraction.searchsorted(fraction, "right")), len(self.fraction) - 1)
        return [past - 1, past]

    def lift_at(self, fraction: float) -> float:
        """Return how many times more positives `fraction` holds than a random pick does.

        Parameters
        ----------
        fraction : float

        Returns
        -------
        float
        """
        gain = self.gain_at(fraction)
        return gain / fraction if fraction else float(self.lift[0])

    def gain_interval(
        self,
        fraction: float,
        method: IntervalMethod = "auto",
        level: float = 0.95,
        n_boot: int = 2000,
        rng: Seed = 0,
    ) -> Interval:
        """Return `gain_at` with limits, by the methods of `PrecisionRecall.interval`.

        Dividing them by `fraction` gives the limits of the lift.

        Parameters
        ----------
        fraction : float
        method, level, n_boot, rng
            As in `PrecisionRecall.interval`.

        Returns
        -------
        Interval

        References
        ----------
        Jiang and Zhao 2015, J Am Stat Assoc 110:1717–1725.
        """
        gain = self.gain_at(check_fraction("fraction", fraction, ends=False))

        def statistic(tables: Counts) -> Array:
            curves = zip(tables.positive_rate, tables.tpr, strict=True)
            return np.array([np.interp(fraction, *curve) for curve in curves])

        return self._interval(
            (method, level, n_boot, rng),
            gain,
            lambda: self._delta_limits(gain, self._gain_moves(fraction), level, JIANG_ZHAO),
            lambda: self.roc.resample(statistic, n_boot, rng),
        )

    def _gain_moves(self, fraction: float) -> tuple[Array, Array]:
        """A case added among those called pushes out one at the margin, positive or not."""
        size = sum(side.row_cases.effective_size for side in self._sides)
        reach = 2 * math.sqrt(fraction * (1 - fraction) / size)
        start, end = max(fraction - reach, 0), min(fraction + reach, 1)
        marginal = self.roc.prevalence * (self.gain_at(end) - self.gain_at(start)) / (end - start)
        ends, total = self._around(fraction), self._sides[0].total
        passed = zip(*map(self.roc.ranking.ranks_passed_at, ends), strict=True)
        moves = []
        for side, ranks, is_positive in zip(self._sides, passed, (1, 0), strict=True):
            # The ranks that are called, the one that may be called in part, and the others.
            whole, part = divmod(float(np.interp(fraction, self.fraction[ends], ranks)), 1)
            called = np.array([1, part, 0])
            move = is_positive * (called - self.gain_at(fraction)) - marginal * (called - fraction)
            sizes = np.diff([0, int(whole), min(int(whole) + 1, len(side.keys)), len(side.keys)])
            moves.append(np.repeat(move / total, sizes))
        return moves[0], moves[1]

    @cached_property
    def _widest(self) -> int:
        gaps = np.abs(self._sweep.metric("youden")[1:])
        return 1 + int(np.argmax(gaps >= gaps.max() - 1e-15))

    @property
    def ks(self) -> float:
        """The Kolmogorov-Smirnov distance between the scores of the two classes."""
        return abs(float(self.gain[self._widest] - self.fpr[self._widest]))

    @property
    def ks_fraction(self) -> float:
        """The share of cases called positive at `ks_threshold`."""
        return float(self.fraction[self._widest])

    @property
    def ks_threshold(self) -> float:
        """The strictest threshold at which the distance is `ks`."""
        return self._threshold_at(self._widest)

    def ks_interval(
        self,
        method: IntervalMethod = "auto",
        level: float = 0.95,
        n_boot: int = 2000,
        rng: Seed = 0,
    ) -> Interval:
        """Return `ks` with its confidence limits.

        ``"auto"`` is Shan's interval: that of Youden's J at `ks_threshold`. Where `ks` is under
        twice the critical value of the KS test, the lower limit is `ks` minus that value.
        ``"bootstrap"`` is the stratified percentile interval, which lies too high.

        Parameters
        ----------
        method, level, n_boot, rng
            As in `PrecisionRecall.interval`.

        Returns
        -------
        Interval

        References
        ----------
        Shan 2015, PLoS One 10:e0127272. Smirnov 1948, Ann Math Stat 19:279–281.
        """
        return self._interval(
            (method, level, n_boot, rng),
            self.ks,
            lambda: self._ks_limits(level, n_boot, rng),
            lambda: self.roc.resample(lambda t: np.abs(t.youden).max(axis=1), n_boot, rng),
        )

    def _ks_limits(self, level: float, n_boot: int, rng: Seed) -> Limits:
        passed = np.array(self.roc.ranking.ranks_passed_at(self._widest))[:, None]
        table = ThresholdTables(self.roc.ranking, *passed)
        *ends, method = table.metric_limits("youden", level, n_boot, rng)
        low, high = np.sort(np.ravel(ends) * (1 if table.counts.youden >= 0 else -1)).tolist()
        method = method.adding("at the widest gap", SHAN)
        # A maximum is biased upward, most of all where the true gap may be no wider than the noise.
        variance = sum(1 / side.row_cases.effective_cases for side in self._sides)
        critical_distance = float(kolmogi(1 - level)) * math.sqrt(variance)
        smirnov_limit = max(self.ks - critical_distance, 0.0)
        if smirnov_limit < min(critical_distance, low):
            return smirnov_limit, high, method.adding("Smirnov's lower limit", SMIRNOV)
        return max(low, 0.0), high, method

    def __repr__(self) -> str:
        return self._describe("ks", "ks_fraction")


@takes(DataArguments)
def gains(y_true: Any, y_score: Any, **options: Unpack[DataOptions]) -> Gains:
    """Return the cumulative gains and lift of one model, with its Kolmogorov-Smirnov statistic.

    Parameters
    ----------
    y_true, y_score, data, pos_label, direction, nan_policy, sample_weight, counts, cluster, case, \
    by, model, run, col, row, order, folds, cv, X, time, horizon, censored, auc_error, n_jobs
        As in `roc`.

    Returns
    -------
    Gains
        With runs or folds, the `Repeats` of these.

    Examples
    --------
    >>> curve = gains([0, 0, 0, 1], [0.1, 0.3, 0.6, 0.4])
    >>> curve.gain_at(0.5), curve.lift_at(0.5), curve.ks_threshold
    (1.0, 2.0, 0.4)
    """
    return cast(Gains, derived(roc(y_true, y_score, **options), Gains))
