"""Which test a difference between areas gets, and why some get none."""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from rocplots import references
from rocplots.inputs import Array
from rocplots.inputs.design import Design
from rocplots.stats.discrimination.area import Area
from rocplots.stats.inference.bootstrap import bootstrap_method
from rocplots.stats.inference.counted_apart import find_untestable_reason
from rocplots.stats.inference.covariance import JointVariance
from rocplots.stats.inference.differences import (
    LogitDifference,
    WaldDifference,
    anova_type_p,
    chi_square_p,
    compute_krishnamoorthy_yu_test,
    difference_variance,
    welch_p,
)
from rocplots.stats.methods import Method

Difference = WaldDifference | LogitDifference

#: From this many cases in each class, a pair of AUCs takes DeLong's z test as it is.
_ENOUGH_PER_CLASS = 30
#: With fewer cases or clusters in a class, the unpaired default rejects up to 19% of true nulls.
_MIN_UNPAIRED_UNITS = 10


class AreaTests:
    """Tests of areas, taken by position, that vary only with their cases."""

    def __init__(
        self, areas: Sequence[Area], design: Design, method: str, resampling: tuple[int, int]
    ) -> None:
        self.areas, self.design, self.method = areas, design, method
        self.resampling = resampling if method == "bootstrap" else None
        self.variance = JointVariance(areas, design, self.resampling)

    def why_none(self, members: Sequence[int]) -> str:
        """Return why these areas cannot be compared, or an empty string."""
        areas = [self.areas[at] for at in members]
        if reason := next((area.why_no_variance for area in areas if area.why_no_variance), ""):
            return reason
        if reason := self._get_withholding_reason(members):
            return reason
        if self._is_logit(members):
            if not all(area.estimate.variance for area in areas):
                return "an area has no variance, as at 0 or 1"
            smallest = min(areas, key=lambda area: area.fewest_units)
            if smallest.fewest_units < _MIN_UNPAIRED_UNITS:
                return f"a class has fewer than {_MIN_UNPAIRED_UNITS} {smallest.sample.unit}s"
            return ""
        covariance = self.variance.covariance[np.ix_(members, members)]
        if reason := find_untestable_reason(areas, covariance):
            return reason
        pairs = list(combinations(members, 2))
        if any(self._varies(*pair) for pair in pairs):
            return ""
        are_repeats = all(self.variance.rank_alike(*pair) for pair in pairs)
        return "" if are_repeats else "the difference has no variance in these cases"

    def difference(self, a: int, b: int) -> tuple[Difference, Method]:
        """Return the test of a - b."""
        if not self._is_logit((a, b)):
            return self._wald(a, b)
        logits = LogitDifference(self.areas[a].estimate, self.areas[b].estimate)
        method = self._variance_method((a, b)).adding(
            "Welch's t test", references.WELCH_1947, df=logits.df
        )
        return logits, method.adding("PropImp limits", references.NEWCOMBE_2011)

    def joint(self, members: Sequence[int]) -> tuple[float, Method]:
        """Return the p-value for the hypothesis that these areas are equal."""
        # An area that cannot be told from another adds nothing.
        kept = [b for b in members if not any(self.variance.tie(a, b) for a in members if a < b)]
        if len(kept) < 3:
            test, method = self.difference(*(kept if len(kept) == 2 else members[:2]))
            return test.p_value(), method
        method = self._variance_method(kept)
        if self._is_logit(kept):
            p_value = welch_p([self.areas[at].estimate for at in kept])
            return p_value, method.adding("Welch's ANOVA", references.WELCH_1951)
        areas: Array = np.array([self.areas[at].value for at in kept])
        covariance = self.variance.covariance[np.ix_(kept, kept)]
        if self.method != "auto":
            return chi_square_p(areas, covariance), method.adding("chi-square")
        # With more curves than cases in a class, that class's covariance is singular.
        unit_count = min(self.areas[index].fewest_units for index in kept)
        if not self._needs_correction(kept) and len(kept) <= unit_count:
            p_value, df = compute_krishnamoorthy_yu_test(
                areas, self.variance.split_covariance(kept)
            )
            detail = "Krishnamoorthy-Yu F test"
            return p_value, method.adding(detail, references.KRISHNAMOORTHY_YU, df=df)
        is_simple = self.areas[kept[0]].sample.is_simple
        df = math.inf if is_simple else self.variance.degrees_of_freedom(kept)
        method = method.adding("ANOVA-type statistic", references.BRUNNER_MUNZEL_PURI, df=df)
        return anova_type_p(areas, covariance, df), method

    def _get_withholding_reason(self, members: Sequence[int]) -> str:
        reasons = (self.areas[index].withholding_reason for index in members)
        return next(filter(None, reasons), "") if self.method == "auto" else ""

    def _varies(self, a: int, b: int) -> bool:
        return bool(difference_variance(self.variance.covariance, a, b))

    def _is_logit(self, members: Sequence[int]) -> bool:
        return self.method == "auto" and self.variance.are_independent(members)

    def _needs_correction(self, members: Sequence[int]) -> bool:
        return self.method == "auto" and any(
            not area.sample.is_simple or area.fewest_units < _ENOUGH_PER_CLASS
            for area in (self.areas[at] for at in members)
        )

    def _variance_method(self, members: Sequence[int]) -> Method:
        area = self.areas[members[0]]
        if self.resampling:
            return bootstrap_method(area.sample, self.resampling[0], "standard error")
        return area.logit_method if self._is_logit(members) else area.variance_method

    def _wald(self, a: int, b: int) -> tuple[WaldDifference, Method]:
        variance, df = difference_variance(self.variance.covariance, a, b), math.inf
        method = self._variance_method((a, b))
        if self._needs_correction((a, b)):
            df = self.variance.degrees_of_freedom((a, b))
            method = method.adding("t test", references.BRUNNER_MUNZEL, df=df)
        elif self.method == "delong" and self.variance.are_independent((a, b)):
            df = self.variance.welch_degrees_of_freedom(a, b)
            method = method.adding("Welch's t test", references.WELCH_1947, df=df)
        return WaldDifference(self.areas[a].value - self.areas[b].value, variance, df), method
