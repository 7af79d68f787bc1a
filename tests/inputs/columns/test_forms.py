"""Whatever form the data come in, a call agrees with scikit-learn or raises an `InputError`."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, confusion_matrix, roc_auc_score
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.svm import SVC

from rocplots import InputError, stats

pytestmark = pytest.mark.filterwarnings("ignore::rocplots.RocplotsWarning")

LABEL_SETS = [
    lambda k: list(range(k)),
    lambda k: list(range(1, k + 1)),
    lambda k: [2 * n - 1.0 for n in range(k)],
    lambda k: [str(n) for n in range(k)],
    lambda k: [str(5 * n) for n in range(1, k + 1)],
    lambda k: [f"stage {n}" for n in range(k)],
    lambda k: ["low", "mid", "high", "Nil", *"abcdefgh"][:k],
    lambda k: [False, True] if k == 2 else list(range(k)),
]
CONTAINERS = [
    list,
    np.array,
    lambda values: np.array(values, dtype=object),
    pd.Series,
    pd.Categorical,
    pl.Series,
    pa.array,
]
NAMERS = [
    lambda label: label,
    str,
    "p_{}".format,
    "P({})".format,
    lambda label: f"prob{str(label).capitalize()}",
    "{} score".format,
]
FRAMES = [pd.DataFrame, pl.DataFrame, pa.table]


class Case:
    """A study whose class `n` is the one that is written `labels[n]`."""

    def __init__(self, seed, sizes):
        self.random = np.random.default_rng(seed)
        k = self.pick(sizes)
        self.labels = self.pick(LABEL_SETS)(k)
        self.codes = self.random.permutation(np.arange(25 * k) % k)
        self.features = self.random.normal(size=(25 * k, k)) + 2.5 * np.eye(k)[self.codes]
        odds = np.exp(self.features)
        self.risks = odds / odds.sum(axis=1, keepdims=True)
        self.truth = self.written(self.codes)

    def pick(self, choices):
        return choices[self.random.integers(len(choices))]

    def written(self, codes):
        return self.pick(CONTAINERS)([self.labels[code] for code in codes])

    def fitted(self, model):
        return model.fit(self.features, np.array(self.labels)[self.codes])

    def scores(self):
        """Return one way to give the risks, its keywords, and the scores of each class in it."""
        k, form = len(self.labels), self.pick(["sorted", "counted", "named", "listed", "model"])
        order = self.random.permutation(k)
        if form == "named":
            name, frame = self.pick(NAMERS), self.pick(FRAMES)
            name = name if frame is pd.DataFrame else lambda label, name=name: str(name(label))
            return frame({name(self.labels[n]): self.risks[:, n] for n in order}), {}, self.risks
        if form == "listed" and k > 2:
            return self.risks[:, order], {"classes": [self.labels[n] for n in order]}, self.risks
        if form == "model":
            model = self.fitted(LogisticRegression())
            columns = [model.classes_.tolist().index(label) for label in self.labels]
            return model, {"X": self.features}, model.predict_proba(self.features)[:, columns]
        order = np.arange(k) if form == "counted" and k > 2 else np.argsort(self.labels)
        tables = [np.asarray, np.ndarray.tolist, pd.DataFrame] + [pl.DataFrame] * (k > 2)
        return self.pick(tables)(self.risks[:, order]), {}, self.risks


def binary(seed):
    case = Case(seed, [2])
    (scores, options, risks), positive = case.scores(), case.pick([0, 1])
    options["pos_label"], truth = case.labels[positive], case.codes == positive
    if case.pick([True, False]):
        found = stats.roc(case.truth, scores, **options).auc
        return found, roc_auc_score(truth, risks[:, positive])
    found = stats.precision_recall(case.truth, scores, **options).average_precision
    return found, average_precision_score(truth, risks[:, positive])


def multiclass(seed):
    case = Case(seed, [3, 4, 12])
    scores, options, risks = case.scores()
    found = stats.multiclass_roc(case.truth, scores, **options).per_class
    expected = roc_auc_score(np.eye(len(case.labels))[case.codes], risks, average=None)
    return [found[label].auc for label in case.labels], expected


def confusion(seed):
    case = Case(seed, [2, 2, 3, 12])
    k, form = len(case.labels), case.pick(["labels", "labels", "scores", "model"])
    if form == "labels":
        codes = np.minimum(case.risks.argmax(axis=1), case.pick([0, k, k]))
        given, options = case.written(codes), {}
    elif form == "scores":
        given, options, risks = case.scores()
        codes = risks.argmax(axis=1)
    else:
        fixed = FixedThresholdClassifier(LogisticRegression(), threshold=0.1)
        given, options = (
            case.fitted(case.pick([SVC(), fixed][: 1 + (k == 2)])),
            {"X": case.features},
        )
        codes = [case.labels.index(label) for label in given.predict(case.features).tolist()]
    if k == 2 and case.pick([True, True, False]):
        options["pos_label"] = case.pick(case.labels)
    found = stats.confusion(case.truth, given, **options)
    order = [case.labels.index(label) for label in found.labels]
    return found.counts, confusion_matrix(case.codes, codes, labels=order)


@pytest.mark.parametrize("call", [binary, multiclass, confusion])
def test_every_form_agrees_with_scikit_learn_or_is_refused(call):
    refused = 0
    for seed in range(200):
        try:
            found, expected = call(seed)
        except InputError:
            refused += 1
        else:
            np.testing.assert_allclose(found, expected, atol=1e-12, err_msg=f"seed {seed}")
    # Refusing everything would pass the comparison above.
    assert refused < 30
