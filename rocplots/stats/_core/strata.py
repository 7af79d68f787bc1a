"""A set of rows as the sampling design sees them, and the variance of a mean over them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rocplots.inputs import Array, Rows
from rocplots.inputs.arrays import take


@dataclass(frozen=True, eq=False)
class Stratum:
    """Rows that are resampled together, such as those of one class.

    Attributes
    ----------
    n_rows : int
    counts, sample_weight, cluster : ndarray or None
        One value per row, as in `rocplots.inputs.Rows`.
    """

    n_rows: int
    counts: Array | None = None
    sample_weight: Array | None = None
    cluster: Array | None = None

    @classmethod
    def of(cls, sample: Rows, rows: Array) -> Stratum:
        """Return the rows of `sample` at the positions `rows`."""
        columns = (sample.counts, sample.sample_weight, sample.cluster)
        return cls(len(rows), *(take(column, rows) for column in columns))

    @cached_property
    def n_cases(self) -> int:
        """The number of cases that the rows stand for."""
        return self.n_rows if self.counts is None else int(self.counts.sum())

    @cached_property
    def mass(self) -> Array:
        """Each row's count times its weight."""
        mass: Array = np.broadcast_to(1.0, self.n_rows)
        for factor in (self.counts, self.sample_weight):
            mass = mass if factor is None else mass * factor
        return mass

    @cached_property
    def total(self) -> float:
        """The sum of `mass`."""
        return float(self.n_cases if self.sample_weight is None else self.mass.sum())

    @cached_property
    def n_units(self) -> int:
        """The number of independent units: clusters if there are any, or else cases."""
        if self.cluster is None:
            return self.n_cases
        return int(np.count_nonzero(np.bincount(self.cluster)))

    @cached_property
    def effective_size(self) -> float:
        """Kish's effective number of independent units."""
        if self.cluster is not None:
            return self.total**2 / sum_of_squares(np.bincount(self.cluster, self.mass))
        return self.effective_cases

    @cached_property
    def effective_cases(self) -> float:
        """Kish's effective number of cases, whatever their clusters."""
        if self.sample_weight is None:
            return self.total
        return self.total**2 / dot(self.mass, self.sample_weight)

    def mean(self, values: Array) -> float:
        """Return the weighted mean of one value per row."""
        return dot(values, self.mass) / self.total

    def errors(self, values: Array, shift: float = 0.0) -> Array:
        """Return what each row, or each cluster, adds to the error of ``mean(values)``.

        Their sum of squares is the variance of that mean, and the product of two such arrays
        is a covariance. If the size of this group is itself random, `shift` is how far its mean
        lies from that of all groups.
        """
        errors: Array = values - self.mean(values)
        errors *= math.sqrt(_correction(self.n_units)) / self.total
        if shift:
            errors += shift / self.total
        if self.cluster is not None:
            return np.bincount(self.cluster, errors * self.mass)
        if self.sample_weight is not None:
            errors *= self.sample_weight
        if self.counts is not None:
            errors *= np.sqrt(self.counts)
        return errors

    def out_of_bag(self, resampled: Array) -> Array:
        """Return the mass of each row that a resample left out.

        Where a row stands for several cases, this is the expected mass given the resample.
        """
        left_out: Array = (resampled == 0) * self.mass
        if self.counts is not None and self.cluster is None:
            rows = np.flatnonzero(self.counts > 1)
            counts, mass = self.counts[rows], self.mass[rows]
            draws = resampled[:, rows] * (counts / mass)
            left_out[:, rows] = mass * np.exp(draws * np.log1p(-1 / counts))
        return left_out


def dot(first: Array, second: Array) -> float:
    """Return a dot product. BLAS would be slower here, and its sum depends on its threads."""
    return float(np.einsum("i,i->", first, second, dtype=np.float64))


def sum_of_squares(values: Array) -> float:
    """Return the sum of the squares of `values`."""
    return dot(values, values)


def count_units(groups: Sequence[Stratum]) -> int:
    """Return the number of independent units in all groups, which may share clusters."""
    clusters = [group.cluster for group in groups if group.cluster is not None]
    if not clusters:
        return sum(group.n_cases for group in groups)
    return int(np.count_nonzero(np.bincount(np.concatenate(clusters))))


def join_errors(groups: Sequence[Stratum], errors: Sequence[Array]) -> list[Array]:
    """Return the errors of several groups as independent parts.

    Groups are independent unless they share clusters. Then, as in Obuchowski's variance, the
    errors within a cluster add up, and each group's own squares keep its own degrees of freedom.
    """
    if groups[0].cluster is None:
        return list(errors)
    joined, excesses = np.zeros(max(map(len, errors))), []
    overall = _correction(count_units(groups))
    for group, part in zip(groups, errors, strict=True):
        shared = overall / _correction(group.n_units)
        joined[: len(part)] += part * math.sqrt(shared)
        excesses.append(part * math.sqrt(max(1 - shared, 0)))
    return [joined, *excesses]


def _correction(n_units: int) -> float:
    """Return Bessel's correction to a variance."""
    return n_units / max(n_units - 1, 1)
