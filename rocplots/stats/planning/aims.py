"""What a planned study is for, and what it would achieve with so many cases."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
lazy from scipy.special import betainc, betaincinv, expit, logit, ndtr, ndtri, owens_t

from rocplots import references
from rocplots.stats.discrimination.area import Area
from rocplots.stats.inference.proportions import wilson
from rocplots.stats.inference.student import critical_value
from rocplots.stats.inference.variance import score_limits
from rocplots.stats.methods import Method

_SPARE = 2  # cases in each class of a thin study, whose variance is itself erratic
_LEEWAY = 0.02  # of power, by which the default test may fall short of the published formula


def _both_under(a: float, b: float, correlation: float) -> float:
    """Return the chance that two standard normals are under `a` and `b`, by Owen's T function."""
    a, b, rest = a or 1e-12, b or 1e-12, math.sqrt(1 - correlation**2)
    wedges = sum(owens_t(x, (y - correlation * x) / (x * rest)) for x, y in ((a, b), (b, a)))
    return float((ndtr(a) + ndtr(b)) / 2 - wedges - (a * b < 0) / 2)


def placement_covariances(a: float, b: float, correlation: float, spread: float) -> np.ndarray:
    """Return those of a positive's and a negative's two placement values, for binormal scores."""
    shares = spread**2 / (1 + spread**2), 1 / (1 + spread**2)
    ends = float(ndtri(a)), float(ndtri(b))
    return np.array([_both_under(*ends, correlation * share) - a * b for share in shares])


def binormal(spread: float) -> str:
    """Return the assumption in words."""
    ratio = f"a standard deviation {spread:g} times as large with the condition"
    return f"if the scores are binormal with {'equal variances' if spread == 1 else ratio}"


def _sampling(auc: float, sizes: np.ndarray, spread: float) -> tuple[float, float]:
    """Return the shapes of a beta distribution with the empirical AUC's mean and variance."""
    parts, most = placement_covariances(auc, auc, 1, spread), auc * (1 - auc)
    variance = (most + parts @ (sizes[::-1] - 1)) / sizes.prod()
    return auc * (most / variance - 1), (1 - auc) * (most / variance - 1)


def _limits(auc: float, sizes: np.ndarray, spread: float, level: float) -> tuple[float, float]:
    """Return the default interval of a typical study in which that AUC is found."""
    auc = min(max(auc, 1e-6), 1 - 1e-6)
    parts = placement_covariances(auc, auc, 1, spread)
    # DeLong's estimate also takes up the noise of each placement value, which is of few cases.
    parts = np.maximum(parts + (auc * (1 - auc) - parts.sum()) / sizes[::-1], 1e-18) / sizes
    df = parts.sum() ** 2 / (parts**2 / (sizes - 1)).sum()
    reach = critical_value(level, df) * math.sqrt(parts.sum()) / (auc * (1 - auc))
    low, high = expit(logit(auc) - reach), expit(logit(auc) + reach)
    if sizes.min() * min(auc, 1 - auc) < Area.thin:
        wider = score_limits(auc, (sizes[0], sizes[1]), level)
        low, high = min(low, wider[0]), max(high, wider[1])
    return float(low), float(high)


def _obuchowski(auc: float, n_pos: float, n_neg: float) -> float:
    """Return the variance of a fitted binormal area, which is above that of an empirical one."""
    shift = 2 * float(ndtri(auc)) ** 2
    return 0.0099 * math.exp(-shift / 2) * ((5 * shift + 8) / n_pos + (shift + 8) / n_neg)


@dataclass(frozen=True)
class Aim:
    """`achieved` is a power or, unless `is_test`, the width of an interval."""

    alpha: float
    sides: int
    is_test: ClassVar[bool] = True

    @property
    def z(self) -> float:
        return -float(ndtri(self.alpha / self.sides))

    @property
    def test(self) -> str:
        return f"a {('one', 'two')[self.sides - 1]}-sided test at the {100 * self.alpha:g}% level"

    def achieved(self, n_pos: float, n_neg: float) -> float:
        raise NotImplementedError

    def describe(self, achieved: str, n_pos: int, n_neg: int) -> tuple[str, Method]:
        """Return what the cases give, as the end of a sentence, and the source of that."""
        raise NotImplementedError


@dataclass(frozen=True)
class OneArea(Aim):
    """Obuchowski's formula, which promises too much of a small study, so our test has a say."""

    auc: float
    null: float
    spread: float

    def _published(self, n_pos: float, n_neg: float) -> float:
        under_null, error = (math.sqrt(_obuchowski(a, n_pos, n_neg)) for a in (self.null, self.auc))
        return float(ndtr((abs(self.auc - self.null) - self.z * under_null) / error))

    def _of_default(self, n_pos: float, n_neg: float) -> float:
        auc, null = (self.auc, self.null) if self.auc > self.null else (1 - self.auc, 1 - self.null)
        sizes, level = np.array([n_pos, n_neg], float), 1 - 2 * self.alpha / self.sides
        if sizes.min() * (1 - auc) < Area.thin:
            sizes = np.maximum(sizes - _SPARE, 2)
        low, high = null, 1.0
        for _ in range(30):  # to the least AUC whose interval clears the null
            middle = (low + high) / 2
            clears = _limits(middle, sizes, self.spread, level)[0] > null
            low, high = (low, middle) if clears else (middle, high)
        return 1 - float(betainc(*_sampling(auc, sizes, self.spread), high))

    def achieved(self, n_pos: float, n_neg: float) -> float:
        published, own = self._published(n_pos, n_neg), self._of_default(n_pos, n_neg)
        return min(published, own + _LEEWAY * (own > 0))

    def describe(self, achieved: str, n_pos: int, n_neg: int) -> tuple[str, Method]:
        aim = (
            f"{achieved} power to distinguish an AUC of {self.auc:g} from {self.null:g}, in "
            f"{self.test}"
        )
        if self.achieved(n_pos, n_neg) < self._published(n_pos, n_neg):
            text = f"about {aim} (DeLong et al. 1988, on the logit scale), {binormal(self.spread)}"
            return text, Method("logit DeLong", (references.DELONG,))
        return (
            f"{aim}, by the binormal variance of Obuchowski et al. (2004)",
            Method("binormal variance", (references.OBUCHOWSKI_2004,)),
        )


@dataclass(frozen=True)
class TwoAreas(Aim):
    aucs: tuple[float, float]
    variances: tuple[
        float, float
    ]  # of the difference in one positive's and one negative's placement
    basis: str

    def achieved(self, n_pos: float, n_neg: float) -> float:
        error = math.sqrt(self.variances[0] / n_pos + self.variances[1] / n_neg)
        return float(ndtr(abs(self.aucs[0] - self.aucs[1]) / error - self.z))

    def describe(self, achieved: str, n_pos: int, n_neg: int) -> tuple[str, Method]:
        low, high = sorted(self.aucs)
        return (
            f"{achieved} power to distinguish AUCs of {low:.3g} and {high:.3g} in the same cases, "
            f"in {self.test} (DeLong et al. 1988), {self.basis}",
            Method("DeLong", (references.DELONG,)),
        )


@dataclass(frozen=True)
class AreaWidth(Aim):
    auc: float
    spread: float
    is_test = False

    def achieved(self, n_pos: float, n_neg: float) -> float:
        sizes = np.array([n_pos, n_neg], float)
        found = betaincinv(*_sampling(self.auc, sizes, self.spread), (np.arange(25) + 0.5) / 25)
        return float(
            np.diff([_limits(a, sizes, self.spread, 1 - self.alpha) for a in found]).mean()
        )

    def describe(self, achieved: str, n_pos: int, n_neg: int) -> tuple[str, Method]:
        return (
            f"a {100 * (1 - self.alpha):g}% confidence interval with an expected width of "
            f"{achieved} around an AUC of {self.auc:g} (DeLong et al. 1988, on the logit scale), "
            f"{binormal(self.spread)}",
            Method("logit DeLong", (references.DELONG,)),
        )


@dataclass(frozen=True)
class RateWidth(Aim):
    sensitivity: float | None
    specificity: float | None
    is_test = False

    def achieved(self, n_pos: float, n_neg: float) -> float:
        rates = (self.sensitivity, n_pos), (self.specificity, n_neg)
        limits = (wilson(rate, n, 1 - self.alpha) for rate, n in rates if rate is not None)
        return max(float(each.high - each.low) for each in limits)

    def describe(self, achieved: str, n_pos: int, n_neg: int) -> tuple[str, Method]:
        rates = {"sensitivity": self.sensitivity, "specificity": self.specificity}
        named = [f"a {name} of {rate:g}" for name, rate in rates.items() if rate is not None]
        return (
            f"a {100 * (1 - self.alpha):g}% confidence interval (Wilson 1927) with an expected "
            f"width of {'at most ' * (len(named) > 1)}{achieved} around {' or '.join(named)}",
            Method("Wilson", (references.WILSON,)),
        )
