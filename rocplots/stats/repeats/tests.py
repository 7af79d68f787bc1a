"""Differences between areas that are means over runs or over folds."""

from collections.abc import Sequence
from functools import cached_property
from itertools import combinations, product
from typing import cast

import numpy as np

from rocplots import references
from rocplots.inputs import Array
from rocplots.stats.discrimination.area import Area
from rocplots.stats.inference.area_tests import AreaTests
from rocplots.stats.inference.covariance import covariance_of
from rocplots.stats.inference.differences import WaldDifference, difference_variance, holm
from rocplots.stats.methods import Method
from rocplots.stats.repeats.areas import (
    RepeatedArea,
    RunsArea,
    hillis,
    off_diagonal_mean,
    over_runs,
)
from rocplots.stats.repeats.corrected_variance import add_overlap_detail, compute_corrected_variance


class _ByPairs(AreaTests):
    """Tests whose joint test is that of the pairs."""

    def joint(self, members: Sequence[int]) -> tuple[float, Method]:
        tests = [self.difference(*pair) for pair in combinations(members, 2)]
        p_value, method = (
            float(holm(np.array([test.p_value() for test, _ in tests])).min()),
            tests[0][1],
        )
        return p_value, method.adding("smallest Holm p of the pairs", references.HOLM) if tests[
            1:
        ] else method


class RunTests(_ByPairs):
    """Obuchowski and Rockette's test. Runs of the same name are taken as paired."""

    def _runs(self, at: int) -> dict[str, Area]:
        area = self.areas[at]
        return (
            dict(sorted(zip(area.names, area.parts, strict=True)))
            if isinstance(area, RunsArea)
            else {"": area}
        )

    @cached_property
    def _shared(self) -> Array:
        """The covariance that the areas have from their cases, without that within one run."""
        shared = np.zeros((len(self.areas), len(self.areas)))
        rng = self.resampling and np.random.default_rng(self.resampling[1])
        for members in self.design.dependent_sets():
            runs = {at: self._runs(at) for at in members if not self.areas[at].why_no_variance}
            if not (owners := np.array([at for at in runs for _ in runs[at]])).size:
                continue
            areas = [area for own in runs.values() for area in own.values()]
            row_sets = [self.design.row_sets[at] for at in owners]
            covariance = covariance_of(
                areas, row_sets, self.resampling and (self.resampling[0], rng)
            )
            for a, b in product(runs, repeat=2):
                block = covariance[np.ix_(owners == a, owners == b)]
                are_alike = len(runs[a]) > 1 and list(runs[a]) == list(runs[b])
                shared[a, b] = off_diagonal_mean(block) if are_alike else block.mean()
        return shared

    def _variance(self, a: int, b: int) -> tuple[float, float]:
        first, second = self._runs(a), self._runs(b)
        sets = [np.array([area.value for area in runs.values()]) for runs in (first, second)]
        sets = [sets[0] - sets[1]] if list(first) == list(second) else sets
        between = [(len(v), float((v - v[0]).var(ddof=1)) / len(v)) for v in sets if len(v) > 1]
        return hillis(between, difference_variance(self._shared, a, b))

    def _varies(self, a: int, b: int) -> bool:
        return self._variance(a, b)[0] > 0

    def _variance_method(self, members: Sequence[int]) -> Method:
        method = super()._variance_method(sorted(members, key=lambda at: -len(self._runs(at))))
        return over_runs(method) if self.method == "bootstrap" else method

    def _wald(self, a: int, b: int) -> tuple[WaldDifference, Method]:
        (variance, df), method = self._variance(a, b), self._variance_method((a, b))
        if self._needs_correction((a, b)):
            df = min(df, self.variance.degrees_of_freedom((a, b)))
        gap = self.areas[a].value - self.areas[b].value
        return WaldDifference(gap, variance, df), method.adding("t test", df=df)


class FoldTests(_ByPairs):
    """Nadeau and Bengio's t test, which allows for the training sets that the folds share."""

    def _folds(self, at: int) -> list[Area]:
        return cast(RepeatedArea, self.areas[at]).leaves

    def _in_step(self, a: int, b: int) -> list[tuple[Area, Area]]:
        """Return the folds of two models in pairs, or none unless they are of the same cases."""
        if self.design.row_sets[a] != self.design.row_sets[b]:
            return []
        ours, theirs = (
            sorted(
                self._folds(at),
                key=lambda f: (f.sample.extra["row"].tobytes(), str(f.sample.key.run)),
            )
            for at in (a, b)
        )
        rows = ([fold.sample.extra["row"].tobytes() for fold in folds] for folds in (ours, theirs))
        return list(zip(ours, theirs, strict=True)) if next(rows) == next(rows) else []

    def why_none(self, members: Sequence[int]) -> str:
        if not all(self.areas[at].sample.has_folds for at in members):
            return "only some of the curves are cross-validated"
        if any(len(self._folds(at)) == 1 for at in members):
            return "a leave-one-out has no folds to compare over"
        if reason := self._get_withholding_reason(members):
            return reason
        for a, b in combinations(members, 2):
            if self.design.are_paired(a, b) and not self._in_step(a, b):
                return "the curves share cases, but not their folds"
            test = self.difference(a, b)[0]
            if not test.variance and (test.estimate or not self.variance.rank_alike(a, b)):
                return "the difference is the same in every fold"
        return ""

    def difference(self, a: int, b: int) -> tuple[WaldDifference, Method]:
        if pairs := self._in_step(a, b):
            sets = [([x.value - y.value for x, y in pairs], [x.sample for x, _ in pairs])]
        else:
            folds = map(self._folds, (a, b))
            sets = [([f.value for f in own], [f.sample for f in own]) for own in folds]
        variances = [
            (len(values), compute_corrected_variance(values, rows)) for values, rows in sets
        ]
        variance, df = hillis(variances, 0)
        method = Method("corrected resampled t test", (references.NADEAU_BENGIO,))
        method = method.adding(
            "paired by fold" if pairs else "with Welch's degrees of freedom", df=df
        )
        for _, rows in sets:
            method = add_overlap_detail(method, rows)
        return WaldDifference(self.areas[a].value - self.areas[b].value, variance, df), method
