"""Calibration: whether predicted risks match the share of cases that turn out positive."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rocplots.inputs import (
    Array,
    InputError,
    Sample,
    check_level,
    is_number,
    mention,
    read_only,
    require_probabilities,
    rows_by_code,
    short_repr,
)
from rocplots.references import BINDER, BRADLEY
from rocplots.stats._core.strata import Stratum, sum_of_squares
from rocplots.stats.curves.calibration_fits import recalibration, smooth_calibration, wald_method
from rocplots.stats.discrimination.curve import ROC
from rocplots.stats.inference.proportions import effective_size, wilson, wilson_method
from rocplots.stats.inference.student import critical_value
from rocplots.stats.inference.variance import delta_limits
from rocplots.stats.methods import Method
from rocplots.stats.results import Immutable, Interval, Result

MAX_BINS = 1000
_FEWEST_PER_BIN = 10


@dataclass(frozen=True, eq=False, repr=False)
class RiskBins(Result):
    """Groups of about equal size, by rising risk. Equal risks are never split.

    Attributes
    ----------
    risk, observed : ndarray
        The mean predicted risk, and the share of positives.
    low, high : ndarray
        Wilson's limits for `observed`.
    n : ndarray
        The number of cases.
    method : Method
    """

    risk: Array
    observed: Array
    low: Array
    high: Array
    n: Array
    method: Method


class Calibration(Immutable):
    """Observed against predicted risk. `calibration` makes one from raw input.

    Attributes
    ----------
    risk, observed, low, high : ndarray
        The smooth curve over the range of the predicted risks, with pointwise limits.
    method, band_method : Method
        The smoother, with its knots, and the method of its limits.
    bins : RiskBins
    brier : float
        The mean squared difference between outcome and risk.
    slope : float
        The slope of the outcome on the log odds: under 1 where risks are too extreme.
    intercept : float
        Calibration-in-the-large, the intercept at a slope of 1: under 0 where risks are too high.
    oe_ratio : float
        The observed number of positives over the expected: under 1 where risks are too high.
    ici : float
        The integrated calibration index: the mean distance of the smooth curve from the diagonal.
    brier_interval, slope_interval, intercept_interval, oe_ratio_interval, ici_interval : Interval
        Where a number cannot be estimated it is NaN, and the interval's `note` says why.
    prevalence, level : float
    sample : rocplots.inputs.Sample
    """

    def __init__(self, sample: Sample | ROC, bins: int = 10, level: float = 0.95) -> None:
        sample = sample.sample if isinstance(sample, ROC) else sample
        sample.check_single("A calibration curve")
        require_probabilities([sample], "Calibration")
        if not is_number(bins) or bins not in range(1, MAX_BINS + 1):
            raise InputError(
                f"{mention('bins')} must be a whole number from 1 to {MAX_BINS}, not "
                f"{short_repr(bins)}."
            )
        self.sample, self.name, self.level = sample, sample.name, check_level(level)
        self._most_bins, self._risks = int(bins), sample.score.astype(np.float64).clip(0, 1)
        self._cases = Stratum(len(self._risks), sample.counts, sample.sample_weight, sample.cluster)
        self._fit(sample)

    def _fit(self, sample: Sample) -> None:
        sample.check_untimed("This class")
        self.prevalence = self._cases.mean(sample.positive)
        smoothed = smooth_calibration(sample, self._risks, self._cases, self.level)
        curve, self.method, self.ici_interval = smoothed
        self.ici = self.ici_interval.estimate
        self.band_method = wald_method(sandwich=not sample.is_simple)
        self.risk, self.observed, self.low, self.high = map(read_only, curve)
        self.brier = self._cases.mean(self._squared_errors())

    def _squared_errors(self) -> Array:
        return np.asarray(np.square(self._risks - self.sample.positive))

    @cached_property
    def bins(self) -> RiskBins:
        """The binned points. There are fewer than asked for where they would be tiny."""
        count = max(min(self._most_bins, self._cases.n_cases // _FEWEST_PER_BIN), 1)
        # Just short of each quantile, so that rounding cannot move an edge by a case.
        shares = np.arange(1, count + 1) / count - 1e-12
        weights = self.sample.weight
        values = np.sort(self._risks) if weights is None else self._risks
        edges = np.quantile(values, shares, method="inverted_cdf", weights=weights)[:-1]
        groups = rows_by_code(np.digitize(self._risks, np.unique(edges), right=True))
        risk, observed, low, high, n = map(np.array, zip(*map(self._bin, groups), strict=True))
        return RiskBins(risk, observed, low, high, n, self._bins_method())

    def _bins_method(self) -> Method:
        return wilson_method(self.sample)

    def _bin(self, rows: Array) -> tuple[float, float, float, float, int]:
        cases, positive = Stratum.of(self.sample, rows), self.sample.positive[rows]
        observed = 1.0 if positive.all() else min(cases.mean(positive), 1.0)
        size = effective_size(cases, positive, self.level)
        _, low, high = map(float, wilson(observed, size, self.level))
        return cases.mean(self._risks[rows]), observed, low, high, cases.n_cases

    @cached_property
    def brier_interval(self) -> Interval:
        """The Brier score with its confidence limits."""
        cases, brier = self._cases, min(self.brier, 1.0)
        if cases.n_units < 2:
            return Interval.without_limits(brier, self.level, "there is only one cluster")
        moves = [(self._squared_errors() - brier) / cases.total]
        found = delta_limits(brier, [cases], moves, self.level, cases.effective_size, BRADLEY)
        return Interval(brier, *found[:2], self.level, found[2])

    @cached_property
    def slope_interval(self) -> Interval:
        """The calibration slope with its confidence limits."""
        return recalibration(self.sample, self._risks, self.level, slope=True)

    @cached_property
    def intercept_interval(self) -> Interval:
        """Calibration-in-the-large with its confidence limits."""
        return recalibration(self.sample, self._risks, self.level, slope=False)

    @cached_property
    def oe_ratio_interval(self) -> Interval:
        """The ratio of observed to expected positives, with its confidence limits."""
        cases, expected = self._cases, self._cases.mean(self._risks)
        if not expected:
            return Interval.without_limits(math.nan, self.level, "all risks are 0")
        ratio = self.prevalence / expected
        if cases.n_units < 2:
            return Interval.without_limits(ratio, self.level, "there is only one cluster")
        errors = self._observed_errors() / self.prevalence - cases.errors(self._risks) / expected
        reach = critical_value(self.level, cases.n_units - 1) * math.sqrt(sum_of_squares(errors))
        method = Method("log delta method", (BINDER,)).adding("t quantile", df=cases.n_units - 1)
        return Interval(ratio, ratio / math.exp(reach), ratio * math.exp(reach), self.level, method)

    def _observed_errors(self) -> Array:
        return self._cases.errors(self.sample.positive)

    @property
    def oe_ratio(self) -> float:
        """The ratio of observed to expected positives. The ideal is 1."""
        return self.oe_ratio_interval.estimate

    @property
    def slope(self) -> float:
        """The calibration slope. The ideal is 1."""
        return self.slope_interval.estimate

    @property
    def intercept(self) -> float:
        """Calibration-in-the-large. The ideal is 0."""
        return self.intercept_interval.estimate

    def __repr__(self) -> str:
        return (
            f"{type(self).__name__}({self.name!r}, brier={self.brier:.4g}, slope={self.slope:.4g}, "
            f"oe_ratio={self.oe_ratio:.4g})"
        )
