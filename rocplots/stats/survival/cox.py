"""Cox's model of follow-up to a horizon. That of statsmodels loops over the times in Python."""

from typing import NamedTuple

import numpy as np

from rocplots.inputs import Array
from rocplots.stats._core.sorted_scores import running_total
from rocplots.stats._core.strata import dot
from rocplots.stats.survival.censoring import Censoring, sum_after

_MOST_TIED = 1000  # terms of Efron's correction at one time
_MOST_STEPS = 40


class RegressionFit(NamedTuple):
    """The linear predictor of the risk at the horizon where all terms are 0, then their slopes."""

    coefficients: Array
    covariance: Array
    is_robust: bool


class Hazards:
    """Proportional hazards for an outcome without competing events, with Efron's ties."""

    def __init__(self, censoring: Censoring, terms: Array) -> None:
        self._censoring, self._mass = censoring, censoring.cases.mass
        self._centre = np.array([censoring.cases.mean(term) for term in terms])
        self._terms = terms - self._centre[:, None]
        cases, counts = censoring.is_case, censoring.cases.counts
        tied = censoring.by_step(cases if counts is None else cases * counts)
        self._events = censoring.by_step(cases * self._mass)
        # Efron's correction takes a growing share of the tied events out of their own risk set.
        n_terms = np.minimum(tied, _MOST_TIED).astype(np.intp)
        self._at = np.repeat(np.arange(len(tied)), n_terms)
        self._gone = (np.arange(len(self._at)) - running_total(n_terms)[self._at]) / n_terms[
            self._at
        ]
        self._each = self._events[self._at] / n_terms[self._at]

    def _risk_sets(self, values: Array) -> Array:
        """Return the sum of some values over the risk set of each event."""
        own = self._censoring
        leaving = own.by_step(values)
        sums = leaving + sum_after(leaving)
        return np.asarray(sums[self._at] - self._gone * own.by_step(values * own.is_case)[self._at])

    def _exposure(self, jumps: Array) -> Array:
        """Return for each row the sum of some jumps, over the risk sets that it is in."""
        own, size = self._censoring, len(self._events)
        by_step = np.bincount(self._at, jumps, size)
        total = np.cumsum(by_step)[own.steps]
        total -= own.is_case * np.bincount(self._at, jumps * self._gone, size)[own.steps]
        return np.asarray(total)

    def fit(self) -> RegressionFit | None:
        """Return the fit, or None if it has no finite slopes."""
        terms, mass, is_case = self._terms, self._mass, self._censoring.is_case
        slopes, reach = np.zeros(len(terms)), np.abs(terms).max(axis=1, initial=0)
        for _ in range(_MOST_STEPS):
            ratios = np.exp(np.einsum("i,ij->j", slopes, terms))
            sizes = self._risk_sets(mass * ratios)
            means = np.array([self._risk_sets(mass * ratios * t) / sizes for t in terms])
            means = means.reshape(len(terms), len(sizes))
            jumps = self._each / sizes
            expected = ratios * self._exposure(jumps)
            information = (terms * (mass * expected)) @ terms.T - (means * self._each) @ means.T
            if len(terms) and np.linalg.eigvalsh(information)[0] < 1e-9 * self._events.sum():
                return None
            step = np.linalg.solve(information, terms @ (mass * (is_case - expected)))
            if (size := np.abs(step) @ reach) < 1e-8:
                break
            slopes += step * min(1, 10 / size)
            if np.abs(slopes) @ reach > 200:
                return None
        else:
            return None
        hazard, inverse = jumps.sum(), np.linalg.inv(information)
        # From the log hazard at fixed slopes and central terms, to that where the terms are 0.
        to_origin = np.eye(1 + len(terms))
        to_origin[0, 1:] = -(means @ jumps / hazard + self._centre)
        cases = self._censoring.cases
        is_robust = cases.cluster is not None or cases.sample_weight is not None
        if is_robust:
            lines = self._influence(ratios, sizes, means, jumps)
            errors = [
                cases.errors(line * cases.total)
                for line in (lines[0] / hazard, *inverse @ lines[1:])
            ]
            covariance = np.array([[dot(one, other) for other in errors] for one in errors])
        else:
            covariance = np.zeros_like(to_origin)
            covariance[0, 0], covariance[1:, 1:] = (jumps / sizes).sum() / hazard**2, inverse
        found = np.r_[np.log(hazard) - slopes @ self._centre, slopes]
        return RegressionFit(found, to_origin @ covariance @ to_origin.T, is_robust)

    def _influence(self, ratios: Array, sizes: Array, means: Array, jumps: Array) -> Array:
        """Return how each row moves the cumulative hazard, and then each slope's score."""
        own = self._censoring

        def at_own_event(values: Array) -> Array:
            totals = np.bincount(self._at, values * self._each, len(self._events))
            return np.asarray(own.is_case * (totals / np.maximum(self._events, 1e-300))[own.steps])

        lines = [at_own_event(1 / sizes) - ratios * self._exposure(jumps / sizes)]
        residuals = own.is_case - ratios * self._exposure(jumps)
        for term, mean in zip(self._terms, means, strict=True):
            lines.append(
                term * residuals - at_own_event(mean) + ratios * self._exposure(jumps * mean)
            )
        return np.array(lines)
