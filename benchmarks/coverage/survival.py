"""Censored outcomes: exponential times, with 20 to 60% censored before the horizon of 1."""

from functools import cache
from types import SimpleNamespace

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtri

from benchmarks.coverage.trials import DEFAULT, covers, holds, rejects, settings
from rocplots import stats

MARKER = ndtri((np.arange(20_000) + 0.5) / 20_000)
CUTOFF = 0.3


def risk_of(marker, effect, base, competing):
    hazard = base * np.exp(effect * marker)
    return hazard / (hazard + competing) * -np.expm1(-hazard - competing)


@cache
def truth(effect, base, competing, censored):
    """The population's values, and the rate of censoring that loses that share of it."""
    risk, ending = (
        risk_of(MARKER, effect, base, competing),
        base * np.exp(effect * MARKER) + competing,
    )
    rate = brentq(lambda c: np.mean(c / (c + ending) * -np.expm1(-c - ending)) - censored, 1e-6, 50)
    controls, called = 1 - risk, MARKER >= CUTOFF
    threshold = round(risk.mean(), 2)
    return SimpleNamespace(
        rate=rate,
        auc=risk @ (controls.cumsum() - controls / 2) / risk.sum() / controls.sum(),
        sensitivity=risk[called].sum() / risk.sum(),
        specificity=controls[~called].sum() / controls.sum(),
        ppv=risk[called].mean(),
        npv=controls[~called].mean(),
        brier=np.mean(risk * controls),
        threshold=threshold,
        net_benefit=np.mean((risk >= threshold) * (risk - controls * threshold / (1 - threshold))),
    )


def draw(generator, n, effect, base, competing, censored):
    true, marker = truth(effect, base, competing, censored), generator.normal(size=n)
    rates = np.array(
        [np.full(n, true.rate), base * np.exp(effect * marker), np.full(n, competing + 1e-12)]
    )
    times = generator.exponential(1 / rates)
    return (
        true,
        marker,
        times.argmin(axis=0),
        {"time": times.min(axis=0), "horizon": 1, "pos_label": 1},
    )


AXES = {"n": (200, 1000), "effect": (0.5, 1.3), "base": (0.15, 0.5), "competing": (0, 0.2)}
AXES |= {"censored": (0.2, 0.4, 0.6)}


def time_dependent_auc():
    def trial(generator, **setting):
        true, marker, status, at = draw(generator, **setting)
        roc = stats.roc(status, marker, **at)
        noisy = {name: marker + generator.normal(size=len(marker)) for name in "ab"}
        tests = (
            stats.compare(status, noisy, method, **at).p_value for method in ("auto", "delong")
        )
        intervals = (holds(roc.auc_interval(method), true.auc) for method in ("auto", "delong"))
        rates = roc.cutoff(CUTOFF).intervals
        return {
            "AUC": dict(zip((DEFAULT, "Score"), intervals, strict=True)),
            "Paired test": dict(zip((DEFAULT, "Score"), map(rejects, tests), strict=True)),
        } | {
            name: {DEFAULT: holds(rates[name], getattr(true, name))}
            for name in ("sensitivity", "specificity", "ppv", "npv")
        }

    yield from settings(trial, every=2, **AXES)


def risks_at_a_horizon():
    def trial(generator, **setting):
        true, marker, status, at = draw(generator, **setting)
        risk = risk_of(marker, *(setting[name] for name in ("effect", "base", "competing")))
        fit = stats.calibration(status, risk, bins=5, **at)
        band = stats.decision_curve(status, risk, thresholds=[true.threshold], **at).band()
        low, high = (np.interp(risk, fit.risk, limit) for limit in (fit.low, fit.high))
        inside, bins = (low <= risk) & (risk <= high), fit.bins
        groups = (bins.low <= bins.risk) & (bins.risk <= bins.high)
        found = {
            "O:E": holds(fit.oe_ratio_interval, 1),
            "Brier score": holds(fit.brier_interval, true.brier),
            "Calibration band": (inside.mean(), np.mean(high - low), np.nan),
            "Risk in a fifth": (groups.mean(), np.mean(bins.high - bins.low), np.nan),
            "Net benefit": covers(band.low[0], band.high[0], true.net_benefit),
            "Calibration slope": holds(fit.slope_interval, 1),
        }
        return {row: {DEFAULT: outcome} for row, outcome in found.items()}

    yield from settings(trial, every=2, **AXES)


DRAWS = {time_dependent_auc: 1000, risks_at_a_horizon: 1000}
