"""Intervals of the statistics that go beside an ROC curve.

The true values come from a population whose scores lie at even quantiles, so they carry no
sampling error of their own. The sizes of the classes are random, as in a cohort.
"""

from functools import cache

import numpy as np
from scipy.special import expit, logit, ndtr, ndtri

from benchmarks.coverage.populations import SHAPES, labels
from benchmarks.coverage.trials import (
    DEFAULT,
    SIZES,
    Z,
    covers,
    holds,
    populations,
    settings,
    wald,
)
from rocplots import stats

QUANTILES = ndtri((np.arange(100_000) + 0.5) / 100_000)
ACTED_ON = 0.2


@cache
def true_curve(population, sizes):
    positive = labels(len(QUANTILES), len(QUANTILES))
    scores = population.scores(positive, np.tile(QUANTILES, 2))
    curve = stats.roc(positive, scores, counts=np.where(positive, *sizes))
    gains, precision = stats.Gains(curve), stats.PrecisionRecall(curve).average_precision
    return precision, gains.gain_at(ACTED_ON), gains.ks, stats.DET(curve).eer


def draw_cohort(generator, population, sizes):
    positive = generator.random(sum(sizes)) < sizes[0] / sum(sizes)
    return stats.roc(positive, population.scores(positive, generator.normal(size=len(positive))))


def rankings():
    def trial(generator, population, sizes):
        precision, gain, ks, _ = true_curve(population, sizes)
        curve = draw_cohort(generator, population, sizes)
        ap, gains = stats.PrecisionRecall(curve).interval(), stats.Gains(curve)
        reach = np.array([-Z, Z]) / np.sqrt(curve.n_pos * ap.estimate * (1 - ap.estimate))
        caught, point = gains.gain_interval(ACTED_ON), curve.at(gains.ks_threshold)
        rates = np.array([point.tpr, point.fpr])
        return {
            "Average precision": {
                DEFAULT: holds(ap, precision),
                "Boyd's logit": covers(*expit(logit(ap.estimate) + reach), precision),
            },
            "Gain at 20%": {
                DEFAULT: holds(caught, gain),
                "binomial": wald(p := caught.estimate, p * (1 - p) / curve.n_pos, gain),
            },
            "KS": {
                DEFAULT: holds(gains.ks_interval(), ks),
                "Wald": wald(
                    gains.ks, (rates * (1 - rates)) @ [1 / curve.n_pos, 1 / curve.n_neg], ks
                ),
            },
        }

    return settings(trial, every=2, population=populations(), sizes=SIZES)


def equal_error_rate():
    def trial(generator, population, sizes):
        curve, truth = draw_cohort(generator, population, sizes), true_curve(population, sizes)[3]
        found = stats.DET(curve).eer_interval()
        variance = found.estimate * (1 - found.estimate) * (1 / curve.n_pos + 1 / curve.n_neg) / 4
        plain = wald(found.estimate, variance, truth)
        return {"Equal error rate": {DEFAULT: holds(found, truth), "Wald": plain}}

    return settings(trial, every=4, population=populations(SHAPES), sizes=SIZES)


@cache
def true_calibration(centre, spread, slope, bend):
    """Normal log odds, of which the true ones are a line, or a line with a wave in it."""

    def truth(risk):
        return expit(centre + slope * (logit(risk) - centre) + bend * np.sin(logit(risk)))

    risk = expit(centre + spread * QUANTILES)
    events = np.rint(truth(risk) * 10**6)
    rows, counts = (labels(len(risk), len(risk)), np.tile(risk, 2)), np.r_[events, 10**6 - events]
    at = expit(centre)
    benefit = stats.decision_curve(*rows, thresholds=[at], counts=counts)
    return truth, stats.calibration(*rows, counts=counts), benefit.net_benefit[0]


def draw_risks(generator, cohort, spread, truth, design=None):
    (n, centre), noise, options = cohort, generator.normal(size=(2, cohort[0])), {}
    if design == "weights":
        options = {"sample_weight": generator.lognormal(0, 0.7, n)}
    if design == "clusters":
        options = {"cluster": np.arange(n) // 5}
        noise = (noise + generator.normal(size=(2, n // 5))[:, options["cluster"]]) / np.sqrt(2)
    risk = expit(centre + spread * noise[0])
    return ndtr(noise[1]) < truth(risk), risk, options


COHORTS = ((60, 0), (200, 0), (900, -3.4), (2000, -1), (500, -2))


def net_benefit():
    def trial(generator, cohort, spread, slope, design):
        truth, _, benefit = true_calibration(cohort[1], spread, slope, 0)
        positive, risk, options = draw_risks(generator, cohort, spread, truth, design)
        at = expit(cohort[1])
        band = stats.decision_curve(positive, risk, thresholds=[at], **options).band(n_boot=1000)
        found = {DEFAULT: covers(band.low[0], band.high[0], benefit)}
        if design:
            return {f"Net benefit, {design}": found}
        worth = (risk >= at) * np.where(positive, 1, -at / (1 - at))
        plain = wald(worth.mean(), worth.var() / len(worth), benefit, (-np.inf, 1))
        return {"Net benefit": found | {"Wald": plain}}

    yield from settings(trial, cohort=COHORTS, spread=(1, 2), slope=[0.8], design=[None])
    designs = ("clusters", "weights")
    yield from settings(trial, cohort=COHORTS[1::3], spread=[1], slope=[0.8], design=designs)


def benefit_difference():
    """The second model sees the first's log odds through noise."""

    def trial(generator, cohort, spread, noise, offset):
        at, log_odds = expit(cohort[1] + offset), spread * QUANTILES
        worth = (expit(cohort[1] + log_odds) - at) / (1 - at)
        truth = np.mean(worth * ((log_odds >= offset) - ndtr((log_odds - offset) / noise)))
        positive, risk, _ = draw_risks(generator, cohort, spread, lambda risk: risk)
        risks = risk, expit(logit(risk) + noise * generator.normal(size=len(risk)))
        first, second = (stats.decision_curve(positive, r, thresholds=[at]) for r in risks)
        found = first.difference(second, paired=True)
        return {"Difference in net benefit": {DEFAULT: covers(found.low[0], found.high[0], truth)}}

    yield from settings(trial, cohort=COHORTS, spread=(1, 2), noise=(0.5, 1.5), offset=(0, 1))


def calibration():
    def trial(generator, cohort, spread, slope, bend, design):
        truth, true, _ = true_calibration(cohort[1], spread, slope, bend)
        positive, risk, options = draw_risks(generator, cohort, spread, truth, design)
        fit, where = stats.calibration(positive, risk, **options), f", {design}" * bool(design)
        low, high = (np.interp(risk, fit.risk, limit) for limit in (fit.low, fit.high))
        every = expit(cohort[1] + spread * QUANTILES)
        inside = (low <= truth(risk)) & (truth(risk) <= high)
        found = {
            "Brier score": {DEFAULT: holds(fit.brier_interval, true.brier)},
            "Calibration slope": {DEFAULT: holds(fit.slope_interval, true.slope)},
            "Calibration-in-the-large": {DEFAULT: holds(fit.intercept_interval, true.intercept)},
            "O:E": {DEFAULT: holds(fit.oe_ratio_interval, true.oe_ratio)},
            "ICI": {DEFAULT: holds(fit.ici_interval, np.abs(truth(every) - every).mean())},
            "Calibration band": {DEFAULT: (inside.mean(), np.mean(high - low), np.nan)},
        }
        if not design:
            squares, moved = (risk - positive) ** 2, expit(logit(risk) + fit.intercept)
            found["Brier score"]["Wald"] = wald(fit.brier, squares.var() / len(risk), true.brier)
            found["Calibration-in-the-large"]["Wald"] = wald(
                fit.intercept, 1 / (moved @ (1 - moved)), true.intercept, (-np.inf, np.inf)
            )
        return {row + where: methods for row, methods in found.items()}

    shapes = {"spread": (1, 2), "slope": (0.6, 1), "bend": (0, 0.4)}
    yield from settings(trial, every=3, cohort=COHORTS, **shapes, design=[None])
    shapes = {"spread": [1.5], "slope": [0.8], "bend": [0]}
    yield from settings(trial, cohort=COHORTS[1::3], **shapes, design=("clusters", "weights"))


DRAWS = {
    rankings: 2000,
    equal_error_rate: 1000,
    net_benefit: 2000,
    benefit_difference: 2000,
    calibration: 1000,
}
