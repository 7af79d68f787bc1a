"""Differences between AUCs, and everything under clusters or sampling weights."""

import numpy as np

from benchmarks.coverage.curves import area_outcomes
from benchmarks.coverage.populations import correlated_noise, labels
from benchmarks.coverage.trials import (
    AUCS,
    DEFAULT,
    SIZES,
    SMALL_SIZES,
    draw_curve,
    holds,
    known_population,
    populations,
    rejects,
    settings,
)
from rocplots import stats
from rocplots.inputs import DataArguments, read_study

METHODS = {DEFAULT: "auto", "pROC": "delong"}
# The better curve is on either side, so that a test gains nothing by being lopsided.
AUC_PAIRS = ((0.6, 0.6), (0.75, 0.6), (0.75, 0.75), (0.8, 0.9), (0.9, 0.9))
SHAPE_PAIRS = (("normal", "normal"), ("normal", "wide positives"), ("skewed", "ordinal"))


def paired_curves(positive, shapes, aucs, noise, **options):
    models = enumerate(zip(shapes, aucs, noise, strict=True))
    scores = {at: known_population(*key).scores(positive, own) for at, (*key, own) in models}
    study = read_study(positive, scores, DataArguments(**options))
    return {name: stats.ROC(sample) for name, sample in study.items()}


def pair_outcomes(kind, rocs, aucs, where="", methods=METHODS, paired=None):
    pairs = {
        name: stats.Comparison(rocs, method, paired=paired).pairs[0]
        for name, method in methods.items()
    }
    gap = aucs[0] - aucs[1]
    return {
        f"{kind} difference{where}": {name: holds(pair, gap) for name, pair in pairs.items()},
        f"{kind} test{where}": {name: rejects(p.p_value, not gap) for name, p in pairs.items()},
    }


def joint_outcomes(row, rocs, aucs, paired=None):
    tests = {
        name: stats.Comparison(rocs, method, paired=paired).p_value
        for name, method in METHODS.items()
    }
    return {row: {name: rejects(p, len(set(aucs)) == 1) for name, p in tests.items()}}


def under_30(*sizes):
    return ", under 30" * bool(np.min(sizes) < 30)


def paired():
    def trial(generator, shapes, aucs, sizes, correlation):
        positive = labels(*sizes)
        noise = correlated_noise(generator, 2, len(positive), correlation)
        rocs = paired_curves(positive, shapes, aucs, noise)
        return pair_outcomes("Paired", rocs, aucs, under_30(sizes))

    for sizes in (SIZES, SMALL_SIZES):
        axes = {"shapes": SHAPE_PAIRS, "aucs": AUC_PAIRS, "sizes": sizes, "correlation": (0.3, 0.8)}
        yield from settings(trial, every=7, **axes)


def unpaired():
    def trial(generator, shape, aucs, groups):
        sides = enumerate(zip(aucs, groups, strict=True))
        rocs = {at: draw_curve(generator, known_population(shape, a), n) for at, (a, n) in sides}
        return pair_outcomes("Unpaired", rocs, aucs, under_30(*groups), paired=False)

    shapes = ("normal", "wide positives", "ordinal")
    ordinary = [[(30, 30)] * 2, [(30, 30), (300, 300)], [(30, 900), (200, 200)]]
    yield from settings(trial, every=2, shape=shapes, aucs=AUC_PAIRS, groups=ordinary)
    small = [[(10, 10)] * 2, [(15, 15), (200, 200)], [(10, 300), (50, 50)]]
    yield from settings(trial, every=4, shape=shapes, aucs=AUC_PAIRS, groups=small)


def joint():
    def of_models(generator, count, aucs, sizes):
        aucs, positive = [aucs[0]] + [aucs[1]] * (count - 1), labels(*sizes)
        noise = correlated_noise(generator, count, len(positive), 0.5)
        rocs = paired_curves(positive, ["normal"] * count, aucs, noise)
        return joint_outcomes(f"Joint paired test{under_30(sizes)}", rocs, aucs)

    def of_groups(generator, aucs, groups):
        aucs = [aucs[0]] + [aucs[1]] * (len(groups) - 1)
        sides = enumerate(zip(aucs, groups, strict=True))
        rocs = {at: draw_curve(generator, known_population("normal", a), n) for at, (a, n) in sides}
        return joint_outcomes("Joint unpaired test", rocs, aucs, paired=False)

    sizes = ((30, 30), (100, 100), (30, 900), (10, 10), (20, 200))
    yield from settings(of_models, every=3, count=(3, 6), aucs=AUC_PAIRS, sizes=sizes)
    groups = ([(30, 30), (100, 100), (300, 300)], [(30, 150)] * 5)
    yield from settings(of_groups, aucs=AUC_PAIRS, groups=groups)


def many_models():
    """Shapes, sizes and model counts that played no part in choosing the joint paired test."""

    def trial(generator, count, shape, auc, sizes, has_near_copy):
        positive = labels(*sizes)
        noise = correlated_noise(generator, count, len(positive), 0.4)
        if has_near_copy:
            noise[0] = 0.9 * noise[1] + np.sqrt(0.19) * generator.normal(size=len(positive))
        p_values = {}
        for first_auc in (auc, auc - 0.08):
            aucs = [first_auc] + [auc] * (count - 1)
            rocs = paired_curves(positive, [shape] * count, aucs, noise)
            for name, method in METHODS.items():
                p_values.setdefault(name, []).append(stats.Comparison(rocs, method).p_value)
        outcomes = {
            name: (null_p < 0.05, np.nan, shifted_p < 0.05)
            for name, (null_p, shifted_p) in p_values.items()
        }
        return {"Joint paired test, 4 to 12 models": outcomes}

    yield from settings(
        trial,
        every=7,
        count=(4, 7, 12),
        shape=("normal", "skewed", "ordinal"),
        auc=(0.7, 0.85),
        sizes=((32, 200), (60, 60), (400, 45)),
        has_near_copy=(False, True),
    )


def draw_clusters(generator, n_clusters, mixed, correlation):
    cluster = np.repeat(np.arange(n_clusters), generator.integers(2, 9, n_clusters))
    positive = generator.random(len(cluster)) < 0.5 if mixed else cluster % 2 == 0
    shared = correlated_noise(generator, 2, n_clusters, 0.5)[:, cluster]
    own = correlated_noise(generator, 2, len(cluster), 0.5)
    noise = np.sqrt(correlation) * shared + np.sqrt(1 - correlation) * own
    return "clusters", positive, noise, {"cluster": cluster}


def draw_weights(generator, sizes, informative):
    positive = labels(*sizes)
    weight = generator.lognormal(0, 0.7, len(positive))
    noise = correlated_noise(generator, 2, len(positive), 0.5)
    if informative:
        # Cases with low scores are sampled a quarter as often, and weighted to make up for it.
        pool = correlated_noise(generator, 2, 4 * len(positive), 0.5)
        kept = (pool[0] > 0) | (generator.random(pool.shape[1]) < 0.25)
        noise = pool[:, kept][:, : len(positive)]
        weight = np.where(noise[0] > 0, 1.0, 4.0)
    return "weights", positive, noise, {"sample_weight": weight}


def design_settings(outcomes, **axes):
    def trial_of(draw):
        def trial(generator, aucs, **setting):
            design, positive, noise, options = draw(generator, **setting)
            rocs = paired_curves(positive, ["normal"] * 2, aucs, noise, **options)
            return outcomes(f", {design}", rocs, aucs)

        return trial

    clusters = {"n_clusters": (20, 60, 200), "mixed": (False, True), "correlation": (0.2, 0.6)}
    yield from settings(trial_of(draw_clusters), every=5, **clusters, **axes)
    weights = {"sizes": SIZES[:3], "informative": (False, True)}
    yield from settings(trial_of(draw_weights), every=3, **weights, **axes)


def designs():
    def outcomes(where, rocs, aucs):
        curve, truth = rocs["0"], known_population("normal", aucs[0])
        sensitivity = curve.cutoff(truth.youden).intervals["sensitivity"]
        return {
            f"AUC{where}": area_outcomes(curve.auc_interval, truth.auc),
            f"Sensitivity at a cut-off{where}": {
                DEFAULT: holds(sensitivity, truth.rates(truth.youden)[0])
            },
        } | pair_outcomes("Paired", rocs, aucs, where, {DEFAULT: "auto", "normal": "delong"})

    return design_settings(outcomes, aucs=[*((auc, auc) for auc in AUCS), (0.9, 0.8)])


def resampled_designs():
    def outcomes(where, rocs, aucs):
        curve, (truth,) = rocs["0"], populations(["normal"], aucs[:1])
        found = {
            name: holds(curve.sensitivity_interval(0.8, n_boot=400, method=method), truth.tpr(0.2))
            for name, method in ((DEFAULT, "auto"), ("percentile", "bootstrap"))
        }
        return {f"Sensitivity at FPR 0.2{where}": found}

    return design_settings(outcomes, aucs=[(0.7, 0.7), (0.9, 0.9)])


DRAWS = {
    paired: 2000,
    unpaired: 2000,
    joint: 2000,
    many_models: 1000,
    designs: 2000,
    resampled_designs: 300,
}
