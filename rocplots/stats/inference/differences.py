"""The interval and the test for a difference of areas, and the test that several are equal."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
lazy from scipy.optimize import brentq
lazy from scipy.special import chdtrc, fdtrc, logit

from rocplots.inputs import Array
from rocplots.stats.inference.student import critical_value, two_sided_p
from rocplots.stats.inference.variance import Estimate
from rocplots.stats.results import NonInferiority, Pair

#: A variance this small, relative to the variances that it is a difference of, is rounding.
_NEGLIGIBLE = 1e-11
_FARTHEST_DEVIATE = 1e4


@dataclass(frozen=True)
class WaldDifference:
    """The estimate of a - b, plus or minus a multiple of its standard error."""

    estimate: float
    variance: float
    df: float = math.inf

    def limits(self, level: float) -> tuple[float, float]:
        """Return the confidence limits. They exclude a value just when its p is under 1 - level."""
        reach = critical_value(level, self.df) * math.sqrt(self.variance)
        return max(self.estimate - reach, -1.0), min(self.estimate + reach, 1.0)

    def p_value(self, null: float = 0.0) -> float:
        """Return the two-sided p-value for the hypothesis that the difference is `null`."""
        if self.variance == 0:
            return float(self.estimate == null)
        return two_sided_p((self.estimate - null) / math.sqrt(self.variance), self.df)


@dataclass(frozen=True)
class LogitDifference:
    """Welch's t test on the logits of independent areas, and the limits of a - b that agree."""

    a: Estimate
    b: Estimate

    @property
    def df(self) -> float:
        """Welch's degrees of freedom."""
        for_a, for_b = self.a.logit_error**2, self.b.logit_error**2
        return (for_a + for_b) ** 2 / (for_a**2 / self.a.df + for_b**2 / self.b.df)

    def _extremes(self, deviate: float) -> tuple[float, float]:
        """Return those of a - b as the two logits share out `deviate`, as in Newcombe's PropImp."""
        # The first angle is that at which the areas would meet, so that p agrees to the last digit.
        meeting = math.atan2(-self.b.logit_error, self.a.logit_error)
        angles = meeting + np.linspace(0, 2 * np.pi, 721)
        gaps = self.a.moved(deviate * np.cos(angles)) - self.b.moved(deviate * np.sin(angles))
        return float(gaps.min()), float(gaps.max())

    def limits(self, level: float) -> tuple[float, float]:
        """Return the confidence limits."""
        return self._extremes(critical_value(level, self.df))

    def p_value(self, null: float = 0.0) -> float:
        """Return the two-sided p-value: that of the level at which a limit reaches `null`."""
        if null == 0:
            gap = logit(self.a.value) - logit(self.b.value)
            return two_sided_p(gap / math.hypot(self.a.logit_error, self.b.logit_error), self.df)

        def shortfall(deviate: float) -> float:
            low, high = self._extremes(deviate)
            return max(low - null, null - high)

        if shortfall(_FARTHEST_DEVIATE) > 0:
            return 0.0
        return two_sided_p(brentq(shortfall, 0, _FARTHEST_DEVIATE), self.df)


def non_inferiority(pair: Pair, margin: float, p_at_margin: float) -> NonInferiority:
    """Return the one-sided test, from the two-sided p-value of a difference of -`margin`."""
    p_value = p_at_margin / 2 if pair.difference > -margin else 1 - p_at_margin / 2
    outcome = pair.difference, pair.low, p_value, pair.low > -margin
    return NonInferiority(pair.a, pair.b, margin, *outcome, pair.method)


def difference_variance(covariance: Array, a: int, b: int) -> float:
    """Return the variance of a - b, as exactly 0 if it is only rounding error."""
    both = covariance[a, a] + covariance[b, b]
    variance = both - 2 * covariance[a, b]
    return float(variance) if variance > max(_NEGLIGIBLE * both, 1e-28) else 0.0


def _centred(covariance: Array) -> Array:
    """Return the covariance of the deviations of some areas from their mean."""
    centring = np.eye(len(covariance)) - 1 / len(covariance)
    return np.asarray(centring @ covariance @ centring)


def _get_whitened_contrasts(covariance: Array) -> Array:
    """Return uncorrelated contrasts of unit variance, one row for each that varies."""
    variances, axes = np.linalg.eigh(_centred(covariance))
    varies = variances > _NEGLIGIBLE * np.trace(covariance)
    return np.asarray((axes[:, varies] / np.sqrt(variances[varies])).T)


def chi_square_p(areas: Array, covariance: Array) -> float:
    """Return the p-value of DeLong's joint test, on the rank of the covariance."""
    contrasts = _get_whitened_contrasts(covariance)
    return float(chdtrc(len(contrasts), ((contrasts @ (areas - areas.mean())) ** 2).sum()))


def compute_krishnamoorthy_yu_test(
    areas: Array, stratum_covariances: Sequence[tuple[Array, int]]
) -> tuple[float, float]:
    """Return the p-value of DeLong's statistic as Hotelling's T², and its degrees of freedom.

    `stratum_covariances` has each stratum's part of the covariance, with its unit count.
    """
    contrasts = _get_whitened_contrasts(np.sum([part for part, _ in stratum_covariances], axis=0))
    rank = len(contrasts)
    statistic = ((contrasts @ (areas - areas.mean())) ** 2).sum()
    shares = [(contrasts @ part @ contrasts.T, count) for part, count in stratum_covariances]
    df = (rank + rank**2) / sum(
        ((share**2).sum() + share.trace() ** 2) / (count - 1) for share, count in shares
    )
    denominator_df = df - rank + 1
    return float(fdtrc(rank, denominator_df, statistic * denominator_df / (rank * df))), float(df)


def anova_type_p(areas: Array, covariance: Array, df: float) -> float:
    """Return the p-value of Brunner's ANOVA-type statistic, which inverts no covariance."""
    centred = _centred(covariance)
    statistic = ((areas - areas.mean()) ** 2).sum() / centred.trace()
    rank = centred.trace() ** 2 / (centred**2).sum()
    if math.isinf(df):
        return float(chdtrc(rank, rank * statistic))
    return float(fdtrc(rank, rank * df, statistic))


def welch_p(estimates: Sequence[Estimate]) -> float:
    """Return the p-value of Welch's analysis of variance on the logits of independent areas."""
    logits, errors, dfs = np.array([(logit(s.value), s.logit_error, s.df) for s in estimates]).T
    k, weights = len(estimates), errors**-2
    between = weights @ (logits - np.average(logits, weights=weights)) ** 2 / (k - 1)
    doubt = ((1 - weights / weights.sum()) ** 2 / dfs).sum() / (k**2 - 1)
    return float(fdtrc(k - 1, 1 / (3 * doubt), between / (1 + 2 * (k - 2) * doubt)))


def holm(p_values: Array) -> Array:
    """Return Holm's adjusted p-values. A NaN stays NaN, and does not count as a test."""
    order = np.argsort(p_values)
    remaining = np.count_nonzero(~np.isnan(p_values)) - np.arange(len(order))
    adjusted = np.empty(len(order))
    adjusted[order] = np.minimum(np.maximum.accumulate(p_values[order] * remaining), 1)
    return adjusted
