"""Means over runs, comparisons under cross-validation, and multilabel averages."""

from functools import partial

import numpy as np
from scipy.special import ndtr, ndtri, stdtrit
from scipy.stats import ttest_rel
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.model_selection import (
    RepeatedStratifiedKFold,
    StratifiedKFold,
    StratifiedShuffleSplit,
)

from benchmarks.coverage.populations import labels
from benchmarks.coverage.trials import DEFAULT, covers, holds, rejects, settings
from rocplots import stats


def runs():
    """Each run has its own skill, `wobble` about the model's, and shares noise with the others."""

    def scores(generator, positive, auc, n_runs, wobble, shared):
        shift = ndtri(auc) * np.sqrt(2 + wobble**2)  # so that the mean AUC over all runs is `auc`
        noise = 0.6 * (shared + generator.normal(size=len(positive)))
        noise = noise + np.sqrt(0.28) * generator.normal(size=(n_runs, len(positive)))
        return noise + generator.normal(shift, wobble, (n_runs, 1)) * positive

    def trial(generator, auc, sizes, n_runs, wobble):
        positive, shared = labels(*sizes), generator.normal(size=sum(sizes))
        aucs = {"a": auc, "same": auc, "worse": auc - 0.05}
        drawn = {n: scores(generator, positive, a, n_runs, wobble, shared) for n, a in aucs.items()}
        run, case = np.divmod(np.arange(n_runs * len(positive)), len(positive))
        found = stats.compare(
            np.tile(positive, n_runs), {n: s.ravel() for n, s in drawn.items()}, run=run, case=case
        )
        each = {
            name: [stats.roc(positive, own).auc for own in rows] for name, rows in drawn.items()
        }
        mean, reach = (
            np.mean(each["a"]),
            stdtrit(n_runs - 1, 0.975) * np.std(each["a"], ddof=1) / n_runs**0.5,
        )
        return {
            "Mean AUC of runs": {
                DEFAULT: holds(found.intervals["a"], auc),
                "t over runs": covers(mean - reach, mean + reach, auc),
            },
            "Test over runs": {
                DEFAULT: _size_and_power(*(found.pair("a", b).p_value for b in ("same", "worse"))),
                "t over runs": _size_and_power(
                    *(ttest_rel(each["a"], each[b]).pvalue for b in ("same", "worse"))
                ),
            },
        }

    sizes = ((30, 30), (100, 100), (30, 300), (500, 500))
    yield from settings(
        trial, 5, auc=(0.65, 0.8, 0.9), sizes=sizes, n_runs=(3, 5, 10), wobble=(0.03, 0.15)
    )


def _size_and_power(null_p, other_p):
    return rejects(null_p)[0], np.nan, rejects(other_p, False)[2]


def cv_tests():
    """Discriminants on sets of features, refitted in each fold. Two sets are equally good."""

    def out_of_fold(features, positive, folds):
        scores = np.empty(len(positive))
        for fold in range(folds.max() + 1):
            train = folds != fold
            weights = features[train & positive].mean(0) - features[train & ~positive].mean(0)
            scores[~train] = features[~train] @ weights
        return scores

    def trial(generator, auc, size, n_folds, n_repeats):
        positive, n = labels(size, size), 2 * size
        aucs = {"a": auc, "same": auc, "better": auc + 0.1}
        features = {
            name: generator.normal(size=(n, 5)) + ndtri(each) * np.sqrt(2 / 5) * positive[:, None]
            for name, each in aucs.items()
        }
        folds = [
            np.r_[generator.permutation(size), generator.permutation(size)] % n_folds
            for _ in range(n_repeats)
        ]
        scores = {
            name: [out_of_fold(x, positive, own) for own in folds] for name, x in features.items()
        }
        run, case = np.divmod(np.arange(n_repeats * n), n)
        tests = {
            DEFAULT: stats.compare(
                np.tile(positive, n_repeats),
                {name: np.concatenate(each) for name, each in scores.items()},
                folds=np.concatenate(folds),
                run=run,
                case=case,
                compare="a",
            ),
            "DeLong": stats.compare(
                positive, {name: each[0] for name, each in scores.items()}, compare="a"
            ),
        }
        return {
            "Test over folds": {
                name: _size_and_power(*(p.p_value for p in t.pairs)) for name, t in tests.items()
            }
        }

    yield from settings(
        trial, 3, auc=(0.5, 0.65, 0.8), size=(50, 200), n_folds=(5, 10), n_repeats=(1, 3)
    )


def fit_mean_difference(features, positive):
    return features[positive].mean(axis=0) - features[~positive].mean(axis=0)


def fit_best_feature(features, positive):
    """Return weights that keep one feature, so that the folds' models often differ."""
    weights = fit_mean_difference(features, positive)
    return weights * (np.arange(len(weights)) == np.abs(weights).argmax())


class LinearRule(ClassifierMixin, BaseEstimator):
    """A classifier whose weights come from `fit_weights`."""

    def __init__(self, fit_weights):
        self.fit_weights = fit_weights

    def fit(self, features, positive):
        self.classes_ = np.array([False, True])
        self.weights_ = self.fit_weights(features, positive)
        return self

    def decision_function(self, features):
        return features @ self.weights_


def cv_means():
    """The truth is the fitted models' mean AUC, which follows from their weights."""
    splitters = {
        "5 folds": partial(StratifiedKFold, 5, shuffle=True),
        "10 folds": partial(StratifiedKFold, 10, shuffle=True),
        "5 folds × 3": partial(RepeatedStratifiedKFold, n_splits=5, n_repeats=3),
        "10 folds × 3": partial(RepeatedStratifiedKFold, n_splits=10, n_repeats=3),
        "10 shuffled splits": partial(StratifiedShuffleSplit, 10, test_size=0.15),
    }

    def trial(generator, splitter, auc, sizes, learner):
        positive, shifts = labels(*sizes), np.sqrt(2) * ndtri(auc) * np.array([0.8, 0.6, *[0] * 6])
        features = generator.normal(size=(len(positive), 8)) + shifts * positive[:, None]
        cv = splitters[splitter](random_state=int(generator.integers(2**31)))
        splits = list(cv.split(features, positive))
        fit_weights = {"mean difference": fit_mean_difference, "best feature": fit_best_feature}
        model = LinearRule(fit_weights[learner])
        weights = np.array(
            [model.fit_weights(features[rows], positive[rows]) for rows, _ in splits]
        )
        truth = ndtr(weights @ shifts / np.linalg.norm(weights, axis=1) / np.sqrt(2)).mean()
        curve = stats.cv_roc(positive, model, X=features, cv=splits)
        outcomes = {
            DEFAULT: holds(curve.auc_interval(), truth),
            '`"delong"`': holds(curve.auc_interval("delong"), truth),
        }
        return {f"Mean AUC of {splitter}": outcomes}

    yield from settings(
        trial,
        every=5,
        splitter=splitters,
        auc=(0.5, 0.6, 0.7, 0.85),
        sizes=((40, 40), (150, 150), (50, 500), (400, 60)),
        learner=("mean difference", "best feature"),
    )


def multilabel():
    def trial(generator, n, prevalence, shift):
        marks = generator.normal(size=(n, 1)) + generator.normal(size=(n, 5)) > -(2**0.5) * ndtri(
            prevalence
        )
        scores = (
            shift * marks
            + 0.7 * generator.normal(size=(n, 1))
            + 0.51**0.5 * generator.normal(size=(n, 5))
        )
        found = stats.multilabel_roc(
            np.where(generator.random((n, 5)) < 0.1, np.nan, marks), scores, nan_policy="omit"
        )
        truth = ndtr(shift / 2**0.5)
        return {
            f"Multilabel {name} AUC": {DEFAULT: holds(found.average(name).auc_interval(), truth)}
            for name in found.averages
        }

    yield from settings(trial, n=(150, 1000), prevalence=(0.1, 0.3), shift=(0.5, 1.8))


DRAWS = {runs: 1000, cv_tests: 500, cv_means: 500, multilabel: 1000}
