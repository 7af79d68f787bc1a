"""Logistic regression on a few terms, for calibration.

statsmodels has no Firth penalty, which keeps a fit finite on separated data, and it takes longer
to import than these fits take on a million rows.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
lazy from scipy.special import expit

from rocplots.inputs import Array
from rocplots.stats._core.strata import Stratum, dot
from rocplots.stats.inference.student import critical_value

_POOLS = 2000
_BLOCK = 1 << 15


@dataclass(frozen=True, eq=False)
class Outcomes:
    """The share of positives, and the mass of cases, at each of some log odds."""

    x: Array
    share: Array
    mass: Array

    def blocks(self) -> list[Outcomes]:
        """Return runs of rows short enough for their temporary arrays to stay in cache."""
        runs = (slice(start, start + _BLOCK) for start in range(0, len(self.x), _BLOCK))
        return [Outcomes(self.x[run], self.share[run], self.mass[run]) for run in runs]

    def pooled(self) -> Outcomes:
        """Merge close log odds, so that the cost of a fit does not grow with the rows."""
        low, span = self.x.min(), np.ptp(self.x)
        pool = ((self.x - low) * (_POOLS / max(span, 1e-6))).astype(np.intp)
        mass = np.bincount(pool, self.mass)
        used = mass > 0
        x, share = (
            np.bincount(pool, self.mass * v)[used] / mass[used] for v in (self.x, self.share)
        )
        return Outcomes(x, share, mass[used])


@dataclass(frozen=True, eq=False)
class Model:
    """Log odds of a positive: ``coefficients @ terms(x)``, plus x itself if `offset`."""

    terms: Callable[[Array], Array]
    offset: bool = False
    firth: bool = False

    def fit(self, data: Outcomes, start: Array | None = None) -> tuple[Array, Array]:
        """Return the coefficients that maximise the likelihood, and their information matrix."""
        size = len(self.terms(data.x[:1]))
        coefficients = np.zeros(size) if start is None else start
        blocks = [(block, self.terms(block.x)) for block in data.blocks()]
        for _ in range(200):
            information, gradient = np.zeros((size, size)), np.zeros(size)
            for block, terms in blocks:
                risk = expit(self._log_odds(block.x, terms, coefficients))
                weighted = terms * (block.mass * risk * (1 - risk))
                information += _products(weighted, terms)
                gradient += np.einsum("ij,j->i", terms, block.mass * (block.share - risk))
            ridge = 1e-12 + 1e-14 * information.trace()  # extreme log odds carry no information
            inverse = np.linalg.inv(information + ridge * np.eye(size))
            if self.firth:  # only ever fitted to pools, which make one block
                gradient += terms @ ((inverse @ terms * weighted).sum(axis=0) * (0.5 - risk))
            step = inverse @ gradient
            reach = max(float(np.abs(np.einsum("i,ij->j", step, t)).max()) for _, t in blocks)
            length = self._step_length(blocks, coefficients, step) if reach > 0.01 else 1
            coefficients = coefficients + length * step
            if reach * length < 1e-6:
                break
        return coefficients, information

    def _log_odds(self, x: Array, terms: Array, coefficients: Array) -> Array:
        return np.asarray(np.einsum("i,ij->j", coefficients, terms) + (x if self.offset else 0))

    def _step_length(
        self, blocks: list[tuple[Outcomes, Array]], start: Array, step: Array
    ) -> float:
        """Halve Newton's step until it improves the fit."""

        def likelihood(coefficients: Array) -> float:
            return sum(of_block(data, terms, coefficients) for data, terms in blocks)

        def of_block(data: Outcomes, terms: Array, coefficients: Array) -> float:
            at = self._log_odds(data.x, terms, coefficients)
            total = float((data.mass * (data.share * at - np.logaddexp(0, at))).sum())
            if not self.firth:
                return total
            spread = data.mass * expit(at) * expit(-at)
            return total + float(np.linalg.slogdet(_products(terms * spread, terms))[1]) / 2

        before, length = likelihood(start), 1.0
        while length > 1e-30 and likelihood(start + length * step) <= before:
            length /= 2
        return length

    def covariance(self, fit: tuple[Array, Array], cases: Stratum, rows: Outcomes | None) -> Array:
        """Return that of the coefficients: the model's own or, given the `rows`, the sandwich."""
        coefficients, information = fit
        if rows is None:
            return np.linalg.pinv(information, hermitian=True)
        terms = np.empty((len(coefficients), len(rows.x)))
        for index, block in enumerate(rows.blocks()):
            own = self.terms(block.x)
            own *= block.share - expit(self._log_odds(block.x, own, coefficients))
            terms[:, index * _BLOCK : (index + 1) * _BLOCK] = own
        return sandwich(information, terms, cases)


def sandwich(information: Array, scores: Array, cases: Stratum) -> Array:
    """Return the robust covariance of some coefficients, from a line of row scores for each."""
    errors, bread = (
        [cases.errors(line) for line in scores],
        np.linalg.pinv(information, hermitian=True),
    )
    products = np.array([[dot(one, other) for other in errors] for one in errors])
    return np.asarray(bread @ products @ bread * cases.total**2)


def wald_margins(covariance: Array, at: Array, level: float, cases: Stratum | None) -> Array:
    """Return the half-width of the interval for each column of ``coefficients @ at``.

    A sandwich covariance, which is of some `cases`, takes a t quantile.
    """
    df = math.inf if cases is None else max(cases.n_units - len(covariance), 1)
    variance = np.maximum((covariance @ at * at).sum(axis=0), 0)
    return np.asarray(critical_value(level, df) * np.sqrt(variance))


def _products(first: Array, second: Array) -> Array:
    """Return ``first @ second.T``, with sums that do not depend on the number of threads."""
    return np.asarray(np.einsum("ik,jk->ij", first, second))
