"""The joint variation of several areas, by DeLong's formula or by one shared bootstrap."""

from collections.abc import Sequence
from functools import cached_property
from itertools import combinations, combinations_with_replacement

import numpy as np

from rocplots.inputs import Array
from rocplots.inputs.design import Design
from rocplots.stats._core.strata import Stratum, count_units, dot, sum_of_squares
from rocplots.stats.discrimination.area import Area
from rocplots.stats.inference.bootstrap import Seed, resample
from rocplots.stats.inference.counted_apart import are_counted_apart, covariances_by_class
from rocplots.stats.inference.differences import difference_variance
from rocplots.stats.inference.variance import degrees_of_freedom


class JointVariance:
    """How areas, taken by position, vary together. `resampling` is a bootstrap's size and seed."""

    def __init__(
        self, areas: Sequence[Area], design: Design, resampling: tuple[int, int] | None
    ) -> None:
        self._areas, self._design, self._resampling = areas, design, resampling

    def are_independent(self, members: Sequence[int]) -> bool:
        """Tell whether no two of these areas share cases or clusters."""
        return not any(self._design.are_paired(*pair) for pair in combinations(members, 2))

    def _share_rows(self, members: Sequence[int]) -> bool:
        return len({self._design.row_sets[at] for at in members}) == 1

    def tie(self, a: int, b: int) -> bool:
        """Tell whether two areas are equal, and would stay so in any resample."""
        is_equal = self._areas[a].value == self._areas[b].value
        return is_equal and not difference_variance(self.covariance, a, b)

    def rank_alike(self, a: int, b: int) -> bool:
        """Tell whether two models put the same rows in the same order."""
        rankings = zip(self._areas[a].rankings, self._areas[b].rankings, strict=False)
        is_alike = len(self._areas[a].rankings) == len(self._areas[b].rankings)
        return is_alike and self._share_rows((a, b)) and all(x.matches(y) for x, y in rankings)

    @cached_property
    def covariance(self) -> Array:
        """The covariance matrix of the areas' values, with 0 for an area that has none."""
        covariance = np.zeros((len(self._areas), len(self._areas)))
        # Independent sets need different draws, which one generator gives them in turn.
        rng = self._resampling and np.random.default_rng(self._resampling[1])
        for members in self._design.dependent_sets():
            if usable := [at for at in members if not self._areas[at].why_no_variance]:
                areas = [self._areas[at] for at in usable]
                row_sets = [self._design.row_sets[at] for at in usable]
                covariance[np.ix_(usable, usable)] = covariance_of(
                    areas, row_sets, self._resampling and (self._resampling[0], rng)
                )
        return covariance

    @cached_property
    def _row_errors(self) -> list[Sequence[Array]]:
        return [area.row_errors() for area in self._areas]

    def degrees_of_freedom(self, members: Sequence[int]) -> float:
        """Return Satterthwaite's, for the variance of the differences among dependent areas."""
        if not self._share_rows(members):
            return min(self._areas[at].estimate.df for at in members)
        areas = [self._areas[at] for at in members]
        if are_counted_apart(areas) and (by_class := covariances_by_class(areas)):
            parts = [each.trace() - each.sum() / len(each) for each in by_class]
            return degrees_of_freedom(areas[0].groups, parts)
        by_group = map(np.array, zip(*(self._row_errors[at] for at in members), strict=True))
        parts = [sum_of_squares((errors - errors.mean(axis=0)).ravel()) for errors in by_group]
        return degrees_of_freedom(areas[0].groups, parts)

    def split_covariance(self, members: Sequence[int]) -> list[tuple[Array, int]]:
        """Return each stratum's part of the covariance of `members`, with its unit count.

        The samples must have no clusters.
        """
        row_sets = np.array([self._design.row_sets[index] for index in members])
        parts = []
        for row_set in np.unique(row_sets):
            indices = np.flatnonzero(row_sets == row_set)
            for block, count in _split_by_stratum(
                [self._areas[members[i]] for i in indices.tolist()]
            ):
                part = np.zeros((len(members), len(members)))
                part[np.ix_(indices, indices)] = block
                parts.append((part, count))
        return parts

    def welch_degrees_of_freedom(self, a: int, b: int) -> float:
        """Return those of pROC's unpaired test, which counts all the cases behind each curve."""
        own = self.covariance[[a, b], [a, b]]
        units = np.array([count_units(self._areas[at].groups) for at in (a, b)])
        return float(own.sum() ** 2 / (own**2 / (units - 1)).sum())


def covariance_of(
    areas: Sequence[Area], row_sets: Sequence[int], resampling: tuple[int, Seed] | None
) -> Array:
    """Return the covariance matrix of dependent areas. Those on the same rows share a row set."""
    if are_counted_apart(areas):
        by_class = None if resampling else covariances_by_class(areas)
        return np.sum(by_class, axis=0) if by_class else np.full((len(areas),) * 2, np.nan)
    return np.atleast_2d(_bootstrap(areas, row_sets, *resampling) if resampling else _delong(areas))


def _split_by_stratum(areas: Sequence[Area]) -> list[tuple[Array, int]]:
    """Return each stratum's covariance matrix and unit count, for areas on the same rows."""
    if are_counted_apart(areas) and (by_class := covariances_by_class(areas)):
        return list(zip(by_class, (group.n_units for group in areas[0].groups), strict=True))
    parts = []
    for stratum in zip(*(area.get_stratum_errors() for area in areas), strict=True):
        errors = np.array([area_errors for area_errors, _ in stratum])
        parts.append((errors @ errors.T, stratum[0][1]))
    return parts


def _delong(areas: Sequence[Area]) -> Array:
    if len(areas) == 1:
        return np.array(areas[0].estimate.variance)
    covariance = np.empty((len(areas), len(areas)))
    errors = [area.independent_errors() for area in areas]
    for a, b in combinations_with_replacement(range(len(areas)), 2):
        # Clusters past the end of the shorter array are absent from that area's rows.
        covariance[a, b] = covariance[b, a] = sum(
            dot(first[: len(second)], second[: len(first)])
            for first, second in zip(errors[a], errors[b], strict=True)
        )
    return covariance


def _bootstrap(areas: Sequence[Area], row_sets: Sequence[int], n_boot: int, rng: Seed) -> Array:
    groups: list[Stratum] = []
    span_of: dict[int, slice] = {}
    for area, rows in zip(areas, row_sets, strict=True):
        if rows not in span_of:
            span_of[rows] = slice(len(groups), len(groups) + len(area.groups))
            groups += area.groups

    def statistic(*masses: Array) -> Array:
        parts = zip(areas, row_sets, strict=True)
        return np.column_stack([area.replicate(*masses[span_of[rows]]) for area, rows in parts])

    if len(areas) == 1:
        replicates = areas[0].own_replicates(n_boot, rng)[:, None]
    else:
        replicates = resample(groups, statistic, n_boot, rng, areas[0].sample.n_jobs)
    return np.cov(replicates[~np.isnan(replicates).any(axis=1)], rowvar=False)
