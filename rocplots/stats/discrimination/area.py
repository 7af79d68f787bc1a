"""What every kind of area under a curve has in common, and its confidence interval."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Literal, get_args

import numpy as np

from rocplots import references
from rocplots.inputs import Array, Rows, check_level, check_resampling, one_of
from rocplots.stats._core.ranking import Ranking
from rocplots.stats._core.strata import Stratum, join_errors
from rocplots.stats.inference.bootstrap import Seed, bootstrap_method, percentile_limits, resample
from rocplots.stats.inference.student import critical_value
from rocplots.stats.inference.variance import Estimate, Limits, score_limits
from rocplots.stats.methods import Method
from rocplots.stats.results import Interval

AreaMethod = Literal["auto", "delong", "bootstrap"]


class Area(ABC):
    """An AUC, a partial AUC or an average of AUCs.

    Intervals and comparisons work on `value`, which runs from 0 to 1, and `report` turns that
    into the number that the user asked for.
    """

    sample: Rows
    value: float
    #: The curves that the area is read from.
    rankings: Sequence[Ranking]
    offset = 0.0
    scale = 1.0
    #: What a note calls one of `groups`.
    lone_group = "a class"
    #: With fewer cases than this on the wrong side, the estimated variance is not trusted alone.
    thin = 5
    #: Why ``method="auto"`` gives no interval although a variance exists, or an empty string.
    withholding_reason = ""

    @property
    @abstractmethod
    def groups(self) -> Sequence[Stratum]:
        """The strata, in an order that all areas of this kind on the same rows share."""

    @property
    def group_rows(self) -> Sequence[Array]:
        """The positions in `sample` of each of `groups`."""
        return [side.rows() for ranking in self.rankings for side in (ranking.pos, ranking.neg)]

    @abstractmethod
    def class_sizes(self, group_sizes: Array) -> tuple[float, float]:
        """Return the numbers of positives and negatives that groups of these sizes amount to."""

    @abstractmethod
    def row_errors(self) -> Sequence[Array]:
        """Return `Stratum.errors` of the area's influence function, for each of `groups`."""

    @abstractmethod
    def replicate(self, *masses: Array) -> Array:
        """Return `value` for resampled masses of `groups`."""

    def own_errors(self) -> Sequence[Array]:
        """Like `row_errors`, but in any order, which can save sorting the rows."""
        return self.row_errors()

    def get_stratum_errors(self) -> list[tuple[Array, int]]:
        """Return the errors and the unit count of each independent part of the variance."""
        pairs = zip(self.row_errors(), self.groups, strict=True)
        return [(errors, group.n_units) for errors, group in pairs]

    def own_replicates(self, n_boot: int, rng: Seed) -> Array:
        """Return bootstrap replicates of `value` that need not pair with another area's."""
        return resample(self.groups, self.replicate, n_boot, rng, self.sample.n_jobs)

    def report(self, value: float) -> float:
        """Return `value` on the scale that was asked for."""
        return float(self.offset + self.scale * value)

    @property
    def fewest_units(self) -> float:
        """The number of cases or clusters in the thinnest group."""
        return min(group.n_units for group in self.groups)

    @cached_property
    def why_no_variance(self) -> str:
        """Why no variance can be estimated, or an empty string."""
        return "" if self.fewest_units > 1 else f"{self.lone_group} has only one {self.sample.unit}"

    @property
    def variance_method(self) -> Method:
        """The estimate of the variance."""
        if self.sample.cluster is not None:
            return Method("Obuchowski", (references.OBUCHOWSKI,))
        if self.sample.weighted:
            return Method("weighted DeLong", (references.DELONG, references.BINDER))
        return Method("DeLong", (references.DELONG,))

    @property
    def logit_method(self) -> Method:
        """That variance, carried to the logit scale."""
        variance = self.variance_method
        sources = (*variance.references, references.POHAR_PERME)
        return replace(variance, name=f"logit {variance.name}", references=sources)

    def independent_errors(self) -> list[Array]:
        """Return errors whose products with those of a paired area sum to their covariance."""
        return join_errors(self.groups, self.row_errors())

    @cached_property
    def estimate(self) -> Estimate:
        """The variance of `value`, with its degrees of freedom."""
        return Estimate.of(self.value, self.groups, self.own_errors())

    def interval(self, method: str, level: float, n_boot: int, rng: Seed) -> Interval:
        """Return the confidence interval by an `AreaMethod`."""
        check_inference(method, level, n_boot, rng)
        estimate = self.report(self.value)
        if self.why_no_variance:
            return Interval.without_limits(estimate, level, self.why_no_variance)
        if method == "auto":
            if self.withholding_reason:
                return Interval.without_limits(estimate, level, self.withholding_reason)
            low, high, used = self._default_limits(level)
        else:
            low, high, used = self._plain_limits(method, level, n_boot, rng)
        return Interval(estimate, self.report(low), self.report(high), level, used)

    def _plain_limits(self, method: str, level: float, n_boot: int, rng: Seed) -> Limits:
        if method == "delong":
            reach = critical_value(level) * math.sqrt(self.estimate.variance)
            return max(self.value - reach, 0), min(self.value + reach, 1), self.variance_method
        low, high = map(float, percentile_limits(self.own_replicates(n_boot, rng), level))
        return low, high, bootstrap_method(self.sample, n_boot)

    def limits_without_variance(
        self, value: float, sizes: tuple[float, float], level: float
    ) -> Limits:
        """Return limits for an area of this kind from the sizes of its classes alone."""
        low, high = score_limits(value, sizes, level)
        return low, high, Method("Newcombe score", (references.NEWCOMBE_2006,))

    def _get_default_estimate(self) -> tuple[Estimate, Method]:
        """Return the variance estimate that ``method="auto"`` uses, and its record."""
        return self.estimate, self.logit_method

    def _default_limits(self, level: float) -> Limits:
        estimate, method = self._get_default_estimate()
        if not estimate.variance:
            # Nothing shows how alike the rows of a cluster are, so each counts as one case.
            sizes = self.class_sizes(np.array([group.effective_size for group in self.groups]))
            return self.limits_without_variance(self.value, sizes, level)
        low, high, method = estimate.logit_limits(level, method)
        sizes = self.class_sizes(np.array([group.effective_cases for group in self.groups]))
        if min(sizes) * min(self.value, 1 - self.value) < self.thin:
            least, most = score_limits(self.value, sizes, level)
            if least < low or most > high:
                widened = "widened to Newcombe's score limit"
                method = method.adding(widened, references.NEWCOMBE_2006)
                return min(low, least), max(high, most), method
        return low, high, method


def check_inference(method: str, level: float, n_boot: int, rng: Seed) -> None:
    """Check the options that intervals and comparisons of areas share."""
    one_of("method", method, get_args(AreaMethod))
    check_level(level)
    check_resampling(n_boot, rng)
