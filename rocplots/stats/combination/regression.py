"""A logistic regression of the outcome on some markers, and the test of leaving some out."""

import math
import warnings
from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import compress

import numpy as np
lazy from scipy.optimize import linprog
lazy from scipy.special import chdtrc, expit, fdtrc
lazy from statsmodels.genmod.families import Binomial
lazy from statsmodels.genmod.generalized_linear_model import GLM

from rocplots import references
from rocplots.inputs import Array, InputError, listing, warn
from rocplots.inputs.markers import Markers
from rocplots.stats._core.strata import Stratum
from rocplots.stats.curves.calibration_fits import wald_method
from rocplots.stats.curves.logistic import sandwich, wald_margins
from rocplots.stats.methods import Method
from rocplots.stats.results import AddedValue, Interval

#: Log odds that fitted risks seldom reach, unless they are on their way to 0 or 1.
_SUSPECT = 12.0
_CASES_PER_MARKER = 4
MAX_NEWTON_STEPS = 15
#: An odds ratio for one unit is legible if the larger absolute limit of its log is in this range.
_LEGIBLE_LOG_ODDS = (1e-3, math.log(1e4))


class Regression:
    """The fit by maximum likelihood. It works on standardised markers, whatever their units."""

    def __init__(self, markers: Markers) -> None:
        self.markers, self.names, rows = markers, list(markers.samples), markers.rows
        self.cases = Stratum(len(rows.positive), rows.counts, rows.sample_weight, rows.cluster)
        values = markers.matrix
        self._centre, self._scale = values.mean(axis=0), values.std(axis=0)
        for name in [
            n for n, span in zip(self.names, np.ptp(values, axis=0), strict=True) if not span
        ]:
            raise InputError(f"{name!r} has one value{markers.place}, so it cannot be combined.")
        self.terms = self._terms(values)
        if np.linalg.eigvalsh(self.terms.T @ self.terms)[0] < 1e-10 * len(values):
            raise InputError(
                f"One of {listing(self.names)} is a linear function of the others{markers.place}. "
                "Leave it out."
            )
        self.weights, self._deviance = self._fit(self.terms)
        has_extreme_risks = bool(np.abs(self.terms @ self.weights).max() > _SUSPECT)
        if has_extreme_risks and self._separates():
            pos, neg = values[rows.positive], values[~rows.positive]
            are_alone = (pos.min(axis=0) >= neg.max(axis=0)) | (neg.min(axis=0) >= pos.max(axis=0))
            cause = (
                listing(compress(self.names, are_alone))
                or f"a weighted sum of {listing(self.names)}"
            )
            raise InputError(
                f"The classes are separated{markers.place} by {cause}, so a logistic regression "
                "has "
                "no finite coefficients. Combine fewer markers, or fit a penalised model and pass "
                "its scores."
            )
        fewest = min(np.count_nonzero(side) for side in (rows.positive, ~rows.positive))
        self.is_nearly_separated = has_extreme_risks and self._is_nearly_separated()
        if self.is_nearly_separated:
            warn(
                f"The classes are nearly separated{markers.place} by {listing(self.names)}, so "
                "the coefficients and their intervals are unreliable. Combine fewer markers, or "
                "fit a penalised model and pass its scores."
            )
        elif (
            rows.counts is None
            and len(self.names) > 1
            and fewest < _CASES_PER_MARKER * len(self.names)
        ):
            warn(
                f"{len(self.names)} markers are fitted to {fewest} cases of the smaller "
                f"class{markers.place}, so the coefficients are unreliable. Combine fewer."
            )

    def _terms(self, values: Array) -> Array:
        return np.vstack([np.ones(len(values)), ((values - self._centre) / self._scale).T]).T

    def _fit(self, terms: Array) -> tuple[Array, float]:
        outcome, mass = self.markers.rows.positive.astype(float), np.array(self.cases.mass)
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore")  # of separation, which gets an error of its own
            # Each step of statsmodels' takes ten times as long, so it is left only the last.
            start = newton(terms, outcome, mass[None], np.zeros(terms.shape[1]))[0]
            model = GLM(outcome, terms, Binomial(), freq_weights=mass)
            fit = model.fit(start, tol=1e-10, rtol=1e-13, scale=1.0)
            return np.asarray(fit.params), float(fit.deviance)

    def _separates(self) -> bool:
        """Tell whether some direction puts no case on the wrong side, and some on the right one."""
        signed = self.terms * np.where(self.markers.rows.positive, 1, -1)[:, None]
        # The worst fitted cases are the ones that could stand in the way, so they are tried first.
        for rows in (signed[np.argsort(signed @ self.weights)[:2000]], signed):
            best = linprog(-signed.mean(axis=0), -rows, np.zeros(len(rows)), bounds=(-1, 1))
            if best.fun > -1e-7:
                return False
        return True

    def _is_nearly_separated(self) -> bool:
        """Tell whether a threshold on the fitted risk misclassifies only a few cases.

        Those cases alone keep the coefficients finite, so they are the effective sample size.
        """
        rows, order = self.markers.rows, np.argsort(self.terms @ self.weights)
        counts = 1 if rows.counts is None else rows.counts[order]
        positives = np.cumsum(rows.positive[order] * counts)
        negatives = np.cumsum(~rows.positive[order] * counts)
        error_count = (positives + negatives[-1] - negatives).min()
        # With a very small class, even a useless model has few errors.
        max_error_count = min(positives[-1], negatives[-1]) / _CASES_PER_MARKER
        return bool(error_count < min(_CASES_PER_MARKER * len(self.names), max_error_count))

    def choose_increments(self, coefficients: Sequence[Interval]) -> dict[str, float]:
        """Return for each marker 1 or, if that is not legible, a power of ten near its spread."""
        increments = dict.fromkeys(self.names, 1.0)
        for name, coefficient in zip(self.names, coefficients, strict=True):
            sample = self.markers.samples[name]
            magnitude = max(abs(coefficient.low), abs(coefficient.high))
            if sample.levels or _LEGIBLE_LOG_ODDS[0] <= magnitude <= _LEGIBLE_LOG_ODDS[1]:
                continue
            values = sample.score.astype(np.float64)
            quartiles = np.quantile(
                values, [0.25, 0.75], weights=sample.counts, method="inverted_cdf"
            )
            exponent = math.floor(math.log10(np.ptp(quartiles) or np.ptp(values)))
            # An increment must move the odds ratio towards the legible range.
            if (exponent > 0) == (magnitude < _LEGIBLE_LOG_ODDS[0]):
                increments[name] = float(f"1e{exponent}")
        return increments

    def risks(self, values: Array) -> Array:
        """Return the predicted probability for each row of the markers' values."""
        # Row by row, so that equal markers get exactly equal risks.
        return np.asarray(expit((self._terms(values) * self.weights).sum(axis=1)))

    @cached_property
    def _covariance(self) -> Array:
        risks, rows = expit(self.terms @ self.weights), self.markers.rows
        information: Array = self.terms.T * (self.cases.mass * risks * (1 - risks)) @ self.terms
        if rows.is_simple:
            return np.linalg.pinv(information, hermitian=True)
        return sandwich(information, self.terms.T * (rows.positive - risks), self.cases)

    def coefficients(self, level: float) -> list[Interval]:
        """Return the intercept and each marker's coefficient, in the markers' own units."""
        to_units = np.diag(np.r_[1, 1 / self._scale])
        to_units[1:, 0] = -self._centre / self._scale
        is_robust = not self.markers.rows.is_simple
        margins = wald_margins(self._covariance, to_units, level, self.cases if is_robust else None)
        return [
            Interval(value, value - margin, value + margin, level, wald_method(is_robust))
            for value, margin in zip(
                (self.weights @ to_units).tolist(), margins.tolist(), strict=True
            )
        ]

    def added_value(self, added: Collection[str]) -> AddedValue:
        """Return the test that some markers add nothing to the others."""
        is_added, df = np.array([False, *(name in added for name in self.names)]), len(added)
        if self.markers.rows.is_simple:
            statistic = max(self._fit(self.terms[:, ~is_added])[1] - self._deviance, 0.0)
            method = Method("likelihood ratio", (references.DEMLER,))
            return AddedValue(tuple(added), statistic, df, float(chdtrc(df, statistic)), method)
        # Weights and clusters leave no true likelihood.
        own, rest = self.weights[is_added], self.cases.n_units - len(self.weights)
        statistic = float(own @ np.linalg.pinv(self._covariance[np.ix_(is_added, is_added)]) @ own)
        p_value = float(fdtrc(df, rest, statistic / df)) if rest > 0 else math.nan
        method = Method("robust Wald", (references.BINDER,)).adding("F test", df=rest)
        return AddedValue(tuple(added), statistic, df, p_value, method)


def newton(terms: Array, outcome: Array, masses: Array, start: Array) -> Array:
    """Return the coefficients for each line of masses, by Newton's steps for all of them at once.

    One that separates the classes keeps the direction that it has reached by the last step.
    """
    weights, ridge = np.tile(start, (len(masses), 1)), 1e-9 * np.eye(terms.shape[1])
    moving = np.arange(len(masses))
    for _ in range(MAX_NEWTON_STEPS):
        risks, mass = expit(weights[moving] @ terms.T), masses[moving]
        spread = mass * risks * (1 - risks)
        information = np.stack([spread * term @ terms for term in terms.T], axis=1) + ridge
        step = np.linalg.solve(information, (mass * (outcome - risks) @ terms)[..., None])[..., 0]
        size = np.abs(step).max(axis=1)
        weights[moving] += step / np.maximum(size / 2, 1)[:, None]  # a long step may overshoot
        if not len(moving := moving[size > 1e-5]):
            break
    return weights
