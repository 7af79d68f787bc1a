"""Harrell's bootstrap estimate of how much a regression's AUC and slope are overestimated."""

import numpy as np
lazy from scipy.special import expit

from rocplots import references
from rocplots.inputs import Array
from rocplots.inputs.sorting import sorting_order
from rocplots.stats._core.strata import Stratum
from rocplots.stats.combination.regression import MAX_NEWTON_STEPS, Regression, newton
from rocplots.stats.inference.bootstrap import Seed, bootstrap_method, resample
from rocplots.stats.methods import Method

#: Optimism shrinks as 1 / n, so many rows need few resamples.
_MOST_ROWS_DRAWN = 5_000_000
_FEWEST_RESAMPLES = 40


def optimism(fit: Regression, n_boot: int, rng: Seed) -> tuple[float, Method]:
    """Return the mean of a refit's AUC on its resample, less that on the original cases."""
    # In the order of the fit, a refit moves each row only a little, and so within the cache.
    rows, by_risk = fit.markers.rows, sorting_order(fit.terms @ fit.weights)
    terms, outcome = np.asfortranarray(fit.terms[by_risk]), rows.positive[by_risk]
    cases = Stratum.of(rows, by_risk)
    n_boot = _limit_resamples(n_boot, len(terms))

    def statistic(masses: Array) -> Array:
        scores = np.zeros(masses.shape)
        for weights, term in zip(
            newton(terms, outcome, masses, fit.weights).T, terms.T, strict=True
        ):
            scores += weights[:, None] * term
        order = sorting_order(scores[0])[None] if len(scores) == 1 else scores.argsort(axis=1)
        flat, positive = order + len(terms) * np.arange(len(order))[:, None], outcome.take(order)
        is_new = np.diff(scores.take(flat), axis=1, prepend=-np.inf, append=np.inf) > 0
        original = cases.mass.take(order) if rows.weight is not None else np.ones(1, np.int32)
        return _aucs(is_new, positive, masses.take(flat)) - _aucs(is_new, positive, original)

    gaps = resample([cases], statistic, n_boot, rng, rows.n_jobs)
    method = bootstrap_method(rows, n_boot, "optimism", stratified=False)
    method = method.adding("optimism", references.HARRELL_LEE_MARK)
    return float(np.nanmean(gaps)) if np.isfinite(gaps).any() else np.nan, method


def estimate_corrected_slope(fit: Regression, n_boot: int, rng: Seed) -> float:
    """Return the mean calibration slope, on the original cases, of the refits on resamples.

    A refit's slope on its own resample is 1, so this mean equals 1 minus the optimism.
    """
    # Sorting as `optimism` does gives both estimates the same resamples.
    rows, by_risk = fit.markers.rows, sorting_order(fit.terms @ fit.weights)
    terms, outcome = np.asfortranarray(fit.terms[by_risk]), rows.positive[by_risk]
    cases = Stratum.of(rows, by_risk)
    apparent_log_odds = terms @ fit.weights
    start = np.array([apparent_log_odds.mean(), apparent_log_odds.std()])

    def compute_slopes(masses: Array) -> Array:
        log_odds = newton(terms, outcome, masses, fit.weights) @ terms.T
        scale = log_odds.std(axis=1)
        is_valid = (masses @ outcome > 0) & (masses @ ~outcome > 0) & (scale > 0)
        scale[~is_valid] = 1
        standardized = (log_odds - log_odds.mean(axis=1, keepdims=True)) / scale[:, None]
        slopes = _fit_slopes(standardized, outcome, np.asarray(cases.mass), start)
        return np.asarray(np.where(is_valid, slopes / scale, np.nan))

    n_boot = _limit_resamples(n_boot, len(terms))
    slopes = resample([cases], compute_slopes, n_boot, rng, rows.n_jobs)
    return float(np.nanmean(slopes)) if np.isfinite(slopes).any() else np.nan


def _limit_resamples(n_boot: int, row_count: int) -> int:
    return min(n_boot, max(_MOST_ROWS_DRAWN // row_count, _FEWEST_RESAMPLES))


def _fit_slopes(predictors: Array, outcome: Array, weights: Array, start: Array) -> Array:
    """Return the slope of a logistic regression of `outcome` on each row of `predictors`."""
    design = np.stack([np.ones_like(predictors), predictors], axis=1)
    coefficients = np.tile(start, (len(predictors), 1))
    for _ in range(2 * MAX_NEWTON_STEPS):
        risks = expit(coefficients[:, :1] + coefficients[:, 1:] * predictors)
        information = (design * (weights * risks * (1 - risks))[:, None]) @ design.mT
        gradient = design @ (weights * (outcome - risks))[..., None]
        step = np.linalg.solve(information + 1e-9 * np.eye(2), gradient)[..., 0]
        step_size = np.abs(step).max(axis=1, keepdims=True)
        coefficients += step / np.maximum(step_size, 1)  # a long step may overshoot
        if step_size.max() < 1e-5:
            break
    return coefficients[:, 1]


def _aucs(is_new: Array, positive: Array, masses: Array) -> Array:
    """Return the AUC of each line of sorted cases. `is_new` marks the edges between tied runs."""
    pos, neg = masses * positive, masses * ~positive
    below = through = up_to = np.cumsum(neg, axis=1)
    if not is_new.all():
        below = np.maximum.accumulate((up_to - neg) * is_new[:, :-1], axis=1)
        ends = np.where(is_new[:, 1:], up_to, up_to[:, -1:])
        through = np.minimum.accumulate(ends[:, ::-1], axis=1)[:, ::-1]
    pairs = np.einsum("ij,ij->i", pos, below + through, dtype=float) / 2
    return np.asarray(pairs / (pos.sum(axis=1, dtype=float) * up_to[:, -1]))
