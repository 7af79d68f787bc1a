"""Reader studies under a model like Roe and Metz's, and planned studies as they turn out."""

from functools import cache

import numpy as np
from scipy.special import ndtr, ndtri

from benchmarks.coverage.populations import SHAPES
from benchmarks.coverage.trials import DEFAULT, holds, known_population, rejects, settings
from rocplots import stats


def reader_studies():
    def trial(generator, n_readers, sizes, shift, skill, shared):
        ill = np.arange(sum(sizes)) < sizes[0]

        def normal(*shape):
            return generator.normal(size=shape)

        skills = shift + np.sqrt(skill / 2) * (normal(1, n_readers, 1) + normal(2, n_readers, 1))
        cases = np.sqrt(shared / 2) * (normal(1, 1, len(ill)) + normal(2, 1, len(ill)))
        scores = skills * ill + cases + np.sqrt(1 - shared) * normal(2, n_readers, len(ill))
        reads = {m: dict(enumerate(own)) for m, own in zip("ab", scores, strict=True)}
        # An algorithm that is as good as the readers are on average.
        auc, sensitivity = ndtr(shift / np.sqrt(2 + skill)), ndtr(shift / 2 / np.sqrt(1 + skill))
        reads["AI"] = (
            np.sqrt(2) * ndtri(auc) * ill + cases[0, 0] + np.sqrt(1 - shared) * normal(len(ill))
        )
        keywords = {"standalone": "AI", "cutoff": {"a": shift / 2, "b": shift / 2}}
        study = stats.reader_study(ill, reads, **keywords)
        fixed = stats.reader_study(ill, reads, fixed_readers=True, **keywords)
        symmetric = stats.reader_study(ill, reads, ci="delong", **keywords)
        intervals = {DEFAULT: study.interval, "MRMCaov": symmetric.interval}
        tests = {
            "AUC": ("b", "auc"),
            "sensitivity": ("b", "sensitivity"),
            "an algorithm": ("AI", "auc"),
        }
        return {
            f"Readers' mean {name}": {
                method: holds(interval("a", name.lower()), truth)
                for method, interval in intervals.items()
            }
            for name, truth in (("AUC", auc), ("sensitivity", sensitivity))
        } | {
            f"Test of {name}": {
                DEFAULT: rejects(study.pair("a", *test).p_value),
                "fixed readers": rejects(fixed.pair("a", *test).p_value),
            }
            for name, test in tests.items()
        }

    axes = {"n_readers": (3, 5, 10), "sizes": ((25, 25), (50, 100)), "shift": (0.75, 1.5, 2.5)}
    yield from settings(trial, every=5, **axes, skill=(0.02, 0.1), shared=(0.2, 0.6))


def yes_or_no_tests():
    def trial(generator, n, rate, gap, correlation):
        ill = np.arange(2 * n) < n
        noise = generator.multivariate_normal([0, 0], [[1, correlation], [correlation, 1]], 2 * n).T
        said = {
            name: (own < ndtri(p)) == ill
            for name, own, p in zip("ab", noise, (rate, rate - gap), strict=True)
        }
        return {
            "Difference of two tests": {
                DEFAULT: holds(stats.mcnemar(ill, said).pair("a", "b"), gap)
            }
        }

    yield from settings(trial, n=(20, 100), rate=(0.7, 0.95), gap=(0, 0.1), correlation=(0.2, 0.8))


def plans():
    """The share of studies that reject, at a planned 80%; and the width over the planned one."""
    size, spreads = (
        cache(stats.sample_size),
        {"normal": 1, "wide positives": 3, "wide negatives": 1 / 3},
    )

    def trial(generator, shape, auc, ratio):
        def draw(plan, *aucs):
            ill = np.arange(plan.n) < plan.n_pos
            noise = generator.multivariate_normal([0, 0], [[1, 0.5], [0.5, 1]], plan.n).T
            own = zip("ab", aucs, noise, strict=False)
            return ill, {name: known_population(shape, a).scores(ill, z) for name, a, z in own}

        found, where = {}, ", binormal" if shape in spreads else ", skewed or ordinal"
        aim = {"ratio": ratio, "spread": spreads.get(shape)}
        for name, null in (("chance", 0.5), ("0.1 less", round(auc - 0.1, 2))):
            limits = stats.roc(
                *draw(size(auc=auc, null=null, power=0.8, **aim), auc)
            ).auc_interval()
            found[f"One AUC against {name}"] = limits.low > null, np.nan, np.nan
        pair = auc, round(auc - 0.08, 2)
        plan = size(auc=pair, correlation=0.5, power=0.8, **aim)
        found["Two AUCs"] = stats.compare(*draw(plan, *pair)).p_value < 0.05, np.nan, np.nan
        limits = stats.roc(*draw(size(auc=auc, width=0.1, **aim), auc)).auc_interval()
        found["Width of an AUC"] = (limits.high - limits.low) / 0.1, np.nan, np.nan
        n = size(sensitivity=auc, width=0.1 * ratio).n_pos
        said = np.r_[generator.random(n) < auc, False, False]
        limits = stats.roc(np.arange(n + 2) < n, said).cutoff(1).intervals["sensitivity"]
        rate = (limits.high - limits.low) / 0.1 / ratio, np.nan, np.nan
        rows = {row + where: outcome for row, outcome in found.items()} | {"Width of a rate": rate}
        return {row: {DEFAULT: outcome} for row, outcome in rows.items()}

    yield from settings(trial, shape=SHAPES, auc=(0.7, 0.8, 0.9), ratio=(1, 3))


DRAWS = {reader_studies: 1000, yes_or_no_tests: 1000, plans: 1000}
