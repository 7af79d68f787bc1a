"""A statistic from 0 to 1, its variance, and the confidence limits that follow from them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
lazy from scipy.special import expit, logit

from rocplots import references
from rocplots.inputs import Array
from rocplots.stats._core.strata import Stratum, count_units, join_errors, sum_of_squares
from rocplots.stats.inference.proportions import wilson, wilson_limit
from rocplots.stats.inference.student import critical_value
from rocplots.stats.methods import Method

#: A variance under this is the rounding error of 0.
_NO_VARIANCE = 1e-28

Limits = tuple[float, float, Method]


@dataclass(frozen=True)
class Estimate:
    """A statistic, its variance, and the degrees of freedom of that variance."""

    value: float
    variance: float
    df: float

    @classmethod
    def of(cls, value: float, groups: Sequence[Stratum], errors: Sequence[Array]) -> Estimate:
        """Return `value` with the variance that the errors of each group amount to."""
        parts = [sum_of_squares(part) for part in errors]
        clustered = groups[0].cluster is not None
        variance = sum(map(sum_of_squares, join_errors(groups, errors)) if clustered else parts)
        varies = 0 < value < 1 and variance > _NO_VARIANCE
        return cls(value, variance if varies else 0.0, degrees_of_freedom(groups, parts))

    @property
    def logit_error(self) -> float:
        """The standard error of the log odds of `value`."""
        return math.sqrt(self.variance) / (self.value * (1 - self.value))

    def moved(self, deviates: Array) -> Array:
        """Return the values that lie so many standard errors away on the logit scale."""
        return np.asarray(expit(logit(self.value) + deviates * self.logit_error))

    def logit_limits(self, level: float, method: Method) -> Limits:
        """Return the t interval on the logit scale, with its quantile added to `method`."""
        low, high = self.moved(critical_value(level, self.df) * np.array([-1, 1])).tolist()
        return low, high, method.adding("t quantile", df=self.df)


def degrees_of_freedom(groups: Sequence[Stratum], parts: Sequence[float]) -> float:
    """Return Satterthwaite's, for a variance to which each group adds its part."""
    dfs = [max(group.n_units - 1, 1) for group in groups]
    wobble = sum(part**2 / df for part, df in zip(parts, dfs, strict=True))
    # Groups that share clusters do not each add their own.
    return min(sum(parts) ** 2 / wobble if wobble else min(dfs), max(count_units(groups) - 1, 1))


def score_limits(area: float, sizes: tuple[float, float], level: float) -> Array:
    """Return Newcombe's score limits for an area, whose variance comes from a model.

    The model is Hanley and McNeil's, in which one class is more spread out than the other.
    Taking that to be the smaller class is the cautious choice.
    """
    (few, many), z = sorted(sizes), critical_value(level) * np.array([-1, 1])
    limits = np.full(2, area)
    # The variance is that of a proportion from a sample whose size changes slowly with the
    # limit, so repeating Wilson's formula converges in a few steps.
    for _ in range(12):
        far = np.maximum(limits, 1 - limits)
        inflation = 1 + (many - 1) * far / (1 + far) + (few - 1) * (1 - far) / (2 - far)
        limits = wilson_limit(area, few * many / inflation, z)
    return limits


def delta_limits(
    value: float,
    groups: Sequence[Stratum],
    moves: Sequence[Array],
    level: float,
    size: float,
    source: references.Reference,
) -> Limits:
    """Return logit limits from how a unit of mass added to each row of `groups` moves `value`.

    The sizes of the groups count as random. A value with no variance, as at 0 or 1, gets the
    limits of a proportion of the `size` cases that it is a mean over.
    """
    errors = []
    for group, values in zip(groups, moves, strict=True):
        errors.append(group.errors(values, shift=group.mean(values)))
        errors[-1] *= group.total
    if (spread := Estimate.of(value, groups, errors)).variance:
        return spread.logit_limits(level, Method("logit delta method", (source, references.BINDER)))
    _, low, high = map(float, wilson(value, size, level))
    return low, high, Method("Wilson", (references.WILSON,))
