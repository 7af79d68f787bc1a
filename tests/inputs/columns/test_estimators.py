"""Estimators as input: those that work, and the true cause for those that cannot."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse
from scipy.special import expit, logit
from scipy.stats import t
from sklearn.compose import make_column_transformer
from sklearn.ensemble import IsolationForest, RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, LeaveOneGroupOut, cross_val_score
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC

from rocplots import InputError, stats

pytestmark = pytest.mark.filterwarnings("ignore:The scores of")
generator = np.random.default_rng(0)
y, kinds = np.arange(120) % 2, np.arange(120) % 3
X = generator.normal(size=(120, 3)) + 0.7 * y[:, None] + 2 * np.eye(3)[kinds]
TABLE = {"y": y, "age": X[:, 0], "text": np.where(X[:, 1] > 1, "high fever", "no fever").tolist()}


def test_a_frozen_estimator():
    frozen = pytest.importorskip("sklearn.frozen")
    model = LogisticRegression().fit(X, y)
    curve = stats.roc(y, frozen.FrozenEstimator(model), X=X)
    assert curve.name == "LogisticRegression"
    assert curve.auc == pytest.approx(roc_auc_score(y, model.decision_function(X)))


@pytest.mark.parametrize("convert", [dict, pd.DataFrame, pl.DataFrame, pa.table])
@pytest.mark.parametrize(
    ("first", "column", "is_table"),
    [
        (TfidfVectorizer(), "text", False),
        (OneHotEncoder(), "text", True),
        (StandardScaler(), "age", True),
    ],
)
@pytest.mark.filterwarnings("ignore:X .* feature names")
def test_one_named_column_is_given_as_the_pipeline_takes_it(convert, first, column, is_table):
    features = np.array(TABLE[column], dtype=object)
    features = features[:, None] if is_table else features
    model, options = (
        make_pipeline(first, LogisticRegression()),
        {"X": column, "data": convert(TABLE)},
    )
    expected = cross_val_score(model, features, y, scoring="roc_auc").mean()
    assert stats.cv_roc("y", model, **options).auc == pytest.approx(expected)
    expected = roc_auc_score(y, model.fit(features, y).decision_function(features))
    assert stats.roc("y", model, **options).auc == pytest.approx(expected)


def test_a_table_of_one_text_column_gives_its_documents():
    model, frame = make_pipeline(TfidfVectorizer(), LogisticRegression()), pd.DataFrame(TABLE)
    expected = cross_val_score(model, frame.text, y, scoring="roc_auc").mean()
    for features in (["text"], frame[["text"]]):
        assert stats.cv_roc("y", model, X=features, data=frame).auc == pytest.approx(expected)


def test_a_text_column_that_the_pipeline_picks_by_name():
    model = make_pipeline(
        make_column_transformer((TfidfVectorizer(), "text")), LogisticRegression()
    )
    frame = pd.DataFrame(TABLE)
    expected = cross_val_score(model, frame, y, scoring="roc_auc").mean()
    assert stats.cv_roc("y", model, X="text", data=frame).auc == pytest.approx(expected)


@pytest.mark.parametrize(
    "convert",
    [
        sparse.coo_array,
        sparse.coo_matrix,
        sparse.dok_array,
        lambda values: pa.table(dict(zip("abc", values.T, strict=True))),
        pl.DataFrame,
        np.ndarray.tolist,
    ],
)
def test_any_features_are_cross_validated(convert):
    expected = cross_val_score(LogisticRegression(), X, y, scoring="roc_auc").mean()
    assert stats.cv_roc(y, LogisticRegression(), X=convert(X)).auc == pytest.approx(expected)


def test_leaving_out_one_cluster_at_a_time_has_an_interval_over_the_folds():
    site, cv = np.repeat(list("DCFBAE"), 20), LeaveOneGroupOut()
    aucs = cross_val_score(LogisticRegression(), X, y, groups=site, cv=cv, scoring="roc_auc")
    result = stats.cv_roc(y, LogisticRegression(), X=X, cv=cv, cluster=site)
    assert {name: roc.auc for name, roc in result.folds.items()} == pytest.approx(
        dict(zip("ABCDEF", aucs, strict=True))
    )
    mean, found = aucs.mean(), result.auc_interval()
    standard_error = np.sqrt(1 / 6 + 20 / 100) * aucs.std(ddof=1)
    expected = expit(t.interval(0.95, 5, logit(mean), standard_error / mean / (1 - mean)))
    assert (found.low, found.high) == pytest.approx(expected)
    assert aucs.min() < result.auc_interval("bootstrap").low < mean


PAIRWISE = SVC(decision_function_shape="ovo")


@pytest.mark.parametrize(
    "model",
    [PAIRWISE, make_pipeline(StandardScaler(), PAIRWISE), GridSearchCV(PAIRWISE, {"C": [1]})],
)
@pytest.mark.parametrize("truth", [kinds, np.arange(120) % 4])
def test_scores_for_pairs_of_classes_are_refused(model, truth):
    with pytest.raises(InputError, match=r'scores pairs of classes.*"ovr"'):
        stats.multiclass_roc(truth, model.fit(X, truth), X=X)


@pytest.mark.parametrize(
    "model", [SVC(), OneVsRestClassifier(PAIRWISE), OneVsOneClassifier(PAIRWISE)]
)
def test_scores_for_each_class_are_taken(model):
    expected = roc_auc_score(np.eye(3)[kinds], model.fit(X, kinds).decision_function(X))
    assert stats.multiclass_roc(kinds, model, X=X).macro.auc == pytest.approx(expected)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (IsolationForest(n_estimators=5).fit(X), r"higher for normal cases.*-model.score_samples"),
        (LinearRegression().fit(X, y), r"no classes_.*model.predict"),
        (RandomForestClassifier(5).fit(X, np.column_stack([y, y])), "several outputs"),
        (make_pipeline(StandardScaler(), SVC()), "not fitted"),
        (LogisticRegression().fit(X[:, :2], y), "cannot score X"),
        (LogisticRegression, "the class itself"),
    ],
)
def test_an_estimator_that_cannot_be_used_says_why(model, message):
    with pytest.raises(InputError, match=message):
        stats.roc(y, model, X=X)
