"""Wilson's limits for a proportion under any sampling design, and for functions of several."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from rocplots import references
from rocplots.inputs import Array, Rows
from rocplots.stats._core.strata import Stratum, sum_of_squares
from rocplots.stats.inference.student import critical_value
from rocplots.stats.methods import Method


class Rate(NamedTuple):
    """Proportions with their confidence limits."""

    estimate: Array
    low: Array
    high: Array


def wilson_limit(share: Any, size: Any, z: Any) -> Any:
    """Return Wilson's score limit: the upper one if `z` is above 0, and NaN for a NaN share."""
    size = np.where(size > 0, size, np.nan)
    pull = z**2 / size
    reach = z * np.sqrt((share * (1 - share) + pull / 4) / size)
    limit = np.clip((share + pull / 2 + reach) / (1 + pull), 0, 1)
    # Rounding must not leave the limit of 0 or 1 just short of it.
    return np.where(share == (z > 0), share, limit)


def wilson(share: Any, size: Any, level: float) -> Rate:
    """Return a proportion with both of Wilson's limits."""
    z = critical_value(level)
    return Rate(share, wilson_limit(share, size, -z), wilson_limit(share, size, z))


def wilson_method(sample: Rows, name: str = "Wilson", *sources: references.Reference) -> Method:
    """Return the record of a method that is built on Wilson's limits for the rates of `sample`."""
    method = Method(name, (references.WILSON, *sources))
    if sample.is_simple:
        return method
    return method.adding("on the effective sample size", references.DEAN_PAGANO)


def effective_size(cases: Stratum, hit: Array, level: float) -> float:
    """Return the size of a simple sample that would estimate the share of `hit` as precisely."""
    if cases.sample_weight is None and cases.cluster is None:
        return cases.total
    variance = 0.0 if hit.all() or not hit.any() else sum_of_squares(cases.errors(hit))
    if variance < 1e-28:
        return cases.effective_size
    # Wilson's limits at this size take a t quantile, since the variance is itself estimated.
    doubt = (critical_value(level) / critical_value(level, cases.n_units - 1)) ** 2
    share = cases.mean(hit)
    # A few misses give a variance that is too low by chance, so the size has a ceiling.
    return doubt * min(share * (1 - share) / variance, cases.effective_cases)


def difference_limits(a: Rate, b: Rate) -> tuple[Array, Array]:
    """Return Newcombe's square-and-add limits for the difference of independent proportions."""
    difference = a.estimate - b.estimate
    lower_margin = np.hypot(a.estimate - a.low, b.high - b.estimate)
    upper_margin = np.hypot(a.high - a.estimate, b.estimate - b.low)
    return difference - lower_margin, difference + upper_margin


def ratio_limits(a: Rate, b: Rate) -> tuple[Array, Array]:
    """Return Donner and Zou's limits for the ratio of independent proportions. One may be 0."""

    def lower(top: Rate, bottom: Rate) -> Array:
        # Solves for r: (top - r bottom)^2 = (top - top.low)^2 + r^2 (bottom.high - bottom)^2.
        constant = top.low * (2 * top.estimate - top.low)
        square = bottom.high * (2 * bottom.estimate - bottom.high)
        product = top.estimate * bottom.estimate
        root = np.sqrt(np.maximum(product**2 - constant * square, 0))
        return np.asarray(np.where(constant > 0, constant / (product + root), 0))

    with np.errstate(divide="ignore", invalid="ignore"):
        return lower(a, b), 1 / lower(b, a)


def propagated_limits(
    function: Callable[..., Array], shares: Sequence[Any], sizes: Sequence[float], level: float
) -> tuple[Array, Array]:
    """Return Newcombe's PropImp limits for a function of three independent proportions.

    They are its extremes as the proportions move to Wilson limits whose normal deviates have
    squares that sum to that of the critical value.
    """
    up, around = np.linspace(0, np.pi, 25)[:, None], np.linspace(0, 2 * np.pi, 49)[:-1]
    sphere = np.sin(up) * np.cos(around), np.sin(up) * np.sin(around), np.cos(up) + 0 * around
    moved = (
        wilson_limit(share, size, critical_value(level) * axis.reshape(-1, 1))
        for share, size, axis in zip(shares, sizes, sphere, strict=True)
    )
    values = np.vstack([function(*shares), function(*moved)])
    return np.fmin.reduce(values), np.fmax.reduce(values)
