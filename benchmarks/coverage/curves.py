"""Intervals for one curve: its area, its height and its cut-offs."""

from functools import partial

import numpy as np
from scipy.special import betainc, betaincinv, expit, kolmogi, logit, ndtr, ndtri

from benchmarks.coverage.populations import find_specificity, partial_auc
from benchmarks.coverage.trials import (
    AUCS,
    DEFAULT,
    SIZES,
    SMALL_SIZES,
    Z,
    covers,
    draw_curve,
    holds,
    populations,
    settings,
)
from rocplots import stats


def area_outcomes(interval_by, truth):
    plain = interval_by(method="delong")
    return {DEFAULT: holds(interval_by(method="auto"), truth), "Wald": holds(plain, truth)}


def auc_outcomes(curve, truth):
    area = curve.area().estimate
    reach = Z * area.logit_error if area.variance else 0
    logit_limits = expit(logit(area.value) + np.array([-reach, reach]))
    return area_outcomes(curve.auc_interval, truth) | {"logit": covers(*logit_limits, truth)}


def evaluate_partial_auc(row, curve, population, max_fpr):
    """Return the outcomes of one row, or none if the default withholds its interval."""
    area = curve.area(fpr=(0, max_fpr))
    if area.withholding_reason:
        return {}
    get_interval = partial(area.interval, level=0.95, n_boot=2, rng=0)
    return {row: area_outcomes(get_interval, partial_auc(population, max_fpr))}


def auc():
    def trial(generator, population, sizes):
        curve = draw_curve(generator, population, sizes)
        found = {"AUC": auc_outcomes(curve, population.auc)}
        for most in (0.1, 0.2):
            found |= evaluate_partial_auc(f"Partial AUC, FPR 0 to {most}", curve, population, most)
        return found

    return settings(trial, every=2, population=populations(), sizes=SIZES)


def thin_auc():
    def trial(generator, population, sizes):
        curve = draw_curve(generator, population, sizes)
        return {"AUC, thin data": auc_outcomes(curve, population.auc)}

    chosen = populations(aucs=(0.75, 0.95, 0.99))
    return settings(trial, every=2, population=chosen, sizes=SMALL_SIZES)


def zhou_qin(curve, fpr):
    """Return the BTII limits, from the exact bootstrap."""
    m, n = curve.n_pos, curve.n_neg
    rank, edges = np.floor(fpr[:, None] * n + 1e-9) + 1, np.arange(n + 1) / n
    if (key := (n, *fpr)) not in _CHANCES:
        _CHANCES[key] = np.diff(betainc(rank, n - rank + 1, edges))
    chances, heights = _CHANCES[key], curve.ranking.tpr_at(edges[1:] - 0.5 / n)
    mean = chances @ heights
    variance = chances @ (heights**2 + heights * (1 - heights) / m) - mean**2
    reach = Z * m * np.sqrt(np.maximum(variance, 0)) * np.array([[-1], [1]])
    return np.clip((m * mean + Z**2 / 2 + reach) / (m + Z**2), 0, 1)


_CHANCES = {}


def pointwise():
    grid = np.array([0.02, 0.05, 0.1, 0.2, 0.5])

    def trial(generator, population, sizes):
        curve = draw_curve(generator, population, sizes)
        band, truth, plain = curve.band(fpr=grid), population.tpr(grid), zhou_qin(curve, grid)
        return {
            f"Sensitivity at FPR {fpr:g}": {
                DEFAULT: covers(band.low[at], band.high[at], truth[at]),
                "Zhou and Qin": covers(*plain[:, at], truth[at]),
            }
            for at, fpr in enumerate(grid)
        }

    return settings(trial, every=2, population=populations(), sizes=SIZES)


def sparse_ranges():
    """AUCs and class sizes that played no part in choosing the rules for sparse ranges."""

    def trial(generator, population, sizes):
        curve, outcomes = draw_curve(generator, population, sizes), {}
        for count in (10, 25):
            row = f"Partial AUC, {count} negatives in range"
            outcomes |= evaluate_partial_auc(row, curve, population, count / sizes[1])
        counts = np.array([3, 7, 18, 35])
        band = curve.band(fpr=counts / sizes[1])
        for count, *limits in zip(
            counts, band.low, band.high, population.tpr(band.fpr), strict=True
        ):
            outcomes[f"Sensitivity at {count} false positives"] = {DEFAULT: covers(*limits)}
        interval = curve.specificity_interval(0.9)
        outcomes["Specificity at 90% sensitivity"] = {
            DEFAULT: holds(interval, find_specificity(population, 0.9))
        }
        return outcomes

    sizes = ((45, 70), (150, 60), (600, 250), (60, 400))
    return settings(trial, population=populations(aucs=(0.68, 0.85)), sizes=sizes)


def band_outcomes(curve, population):
    grid = np.arange(1, 100) / 100
    truth, band = population.tpr(grid), curve.band("simultaneous", n_boot=300, fpr=grid)
    up, across = kolmogi(1 - np.sqrt(0.95)) / np.sqrt([curve.n_pos, curve.n_neg])
    low = np.interp(grid, curve.fpr + across, curve.tpr - up, left=0).clip(0)
    high = np.interp(grid, curve.fpr - across, curve.tpr + up).clip(0, 1)
    return {
        name: (((low - 1e-9 <= truth) & (truth <= high + 1e-9)).all(), np.mean(high - low), np.nan)
        for name, low, high in ((DEFAULT, band.low, band.high), ("Kolmogorov", low, high))
    }


def simultaneous():
    def trial(generator, population, sizes):
        curve = draw_curve(generator, population, sizes)
        row = "Simultaneous band" + ", thin data" * (population.auc > max(AUCS))
        return {row: band_outcomes(curve, population)}

    yield from settings(trial, every=4, population=populations(), sizes=SIZES)
    yield from settings(trial, population=populations(aucs=[0.97]), sizes=[(20, 20)])


def clopper_pearson(hits, misses):
    low = betaincinv(hits, misses + 1, 0.025) if hits else 0
    return low, betaincinv(hits + 1, misses, 0.975) if misses else 1


def cutoff_outcomes(title, cutoff, population):
    point = cutoff.point
    sensitivity, specificity = population.rates(point.threshold)
    rates = {
        "sensitivity": (sensitivity, point.tp, point.fn),
        "specificity": (specificity, point.tn, point.fp),
    }
    return {
        f"{title}, {name}": {
            DEFAULT: holds(cutoff.intervals[name], truth),
            "Clopper-Pearson": covers(*clopper_pearson(hits, misses), truth),
        }
        for name, (truth, hits, misses) in rates.items()
    }


def specified_cutoffs():
    def trial(generator, population, sizes):
        cutoff = draw_curve(generator, population, sizes).cutoff(population.youden)
        point, (sensitivity, specificity) = cutoff.point, population.rates(population.youden)
        # An empty cell makes a limit of the ratio infinite, so widths are left out.
        truth, cells = sensitivity / (1 - specificity), np.array([point.tp, point.fp], dtype=float)
        reach = Z * np.sqrt((1 / cells - 1 / np.array(sizes)).sum()) * np.array([-1, 1])
        ratio = {
            DEFAULT: holds(cutoff.intervals["lr_pos"], truth)[0],
            "log": covers(*point.lr_pos * np.exp(reach), truth)[0],
        }
        found = cutoff_outcomes("Specified cut-off", cutoff, population)
        return found | {
            "Specified cut-off, LR+": {k: (v, np.nan, np.nan) for k, v in ratio.items()}
        }

    return settings(trial, every=4, population=populations(), sizes=SIZES)


def chosen_cutoffs():
    def trial(generator, population, sizes):
        curve = draw_curve(generator, population, sizes)
        cutoff = curve.cutoff("youden", n_boot=300, method="bootstrap")
        held = holds(cutoff.intervals["threshold"], population.youden)[0]
        found = cutoff_outcomes("Youden cut-off", cutoff, population)
        row = 'Youden cut-off, threshold under `ci="bootstrap"`'
        return found | {row: {DEFAULT: (held, np.nan, np.nan)}}

    return settings(trial, every=4, population=populations(), sizes=SIZES)


def multiclass():
    def trial(generator, sizes, auc):
        # Each column has its own separation, so that the averages differ.
        shifts = np.sqrt(2) * ndtri(auc) * np.linspace(0.7, 1.3, len(sizes))
        shares, aucs = np.array(sizes) / sum(sizes), ndtr(shifts / np.sqrt(2))
        codes = generator.choice(len(sizes), sum(sizes), p=shares)
        scores = generator.normal(size=(len(codes), len(sizes))) + np.diag(shifts)[codes]
        result = stats.multiclass_roc(codes, scores, range(len(sizes)))
        thin = ", thin data" * (auc > max(AUCS))
        return {
            f"Multiclass {name}{thin}": area_outcomes(result.average(name).auc_interval, truth)
            for name, truth in (("macro", aucs.mean()), ("micro", shares @ aucs))
        }

    yield from settings(trial, every=2, sizes=((30,) * 3, (30, 90, 900), (30,) * 6), auc=AUCS)
    yield from settings(trial, sizes=[(15,) * 3], auc=(0.95, 0.99))


#: Each study, with its number of trials in each setting.
DRAWS = {
    auc: 2000,
    thin_auc: 1000,
    pointwise: 2000,
    sparse_ranges: 1000,
    simultaneous: 300,
    specified_cutoffs: 2000,
    chosen_cutoffs: 300,
    multiclass: 2000,
}
