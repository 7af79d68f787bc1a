"""Cross-validated curves, from out-of-fold scores and from classifiers."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_score
from sklearn.svm import LinearSVC

from rocplots import stats
from rocplots.inputs import InputError
from tests.reading import read_study

GENERATOR = np.random.default_rng(0)
Y = GENERATOR.random(150) < 0.4
X = GENERATOR.normal(size=(150, 2)) + Y[:, None] * [1.0, 0.5]
SCORES, FOLDS = np.round(X[:, 0], 1), np.arange(150) % 5


def test_mean_curve_and_spread():
    result, grid = stats.cv_roc(Y, SCORES, folds=FOLDS), np.linspace(0.0013, 0.9987, 97)
    folds = [stats.roc(Y[fold == FOLDS], SCORES[fold == FOLDS]) for fold in range(5)]
    aucs = [fold.auc for fold in folds]
    assert [fold.auc for fold in result.folds.values()] == aucs
    assert (result.auc, result.auc_sd) == pytest.approx((np.mean(aucs), np.std(aucs, ddof=1)))
    assert np.trapezoid(result.tpr, result.fpr) == pytest.approx(result.auc)
    mean = np.mean([np.interp(grid, fold.fpr, fold.tpr) for fold in folds], axis=0)
    np.testing.assert_allclose(np.interp(grid, result.fpr, result.tpr), mean)
    assert result.pooled.auc == stats.roc(Y, SCORES).auc


def test_band_is_one_standard_deviation_of_the_folds():
    result, grid = stats.cv_roc(Y, X[:, 0], folds=FOLDS), np.linspace(0.0013, 0.9987, 97)
    heights = np.array([np.interp(grid, fold.fpr, fold.tpr) for fold in result.folds.values()])
    for sign, edge in ((-1, result.low), (1, result.high)):
        expected = np.clip(heights.mean(0) + sign * heights.std(0, ddof=1), 0, 1)
        np.testing.assert_allclose(np.interp(grid, result.fpr, edge), expected, atol=1e-9)


def test_variance_averages_those_of_the_folds():
    result = stats.cv_roc(Y, X[:, 1], folds=FOLDS)
    reaches = [fold.auc - fold.auc_interval("delong").low for fold in result.folds.values()]
    reach = np.hypot.reduce(reaches) / 5
    assert result.auc_interval("delong").low == pytest.approx(result.auc - reach)
    assert result.auc_interval("bootstrap").low == pytest.approx(result.auc - reach, abs=0.01)


@pytest.mark.parametrize("estimator", [LogisticRegression(), LinearSVC()])
@pytest.mark.parametrize("cv", [None, 3, KFold(4, shuffle=True, random_state=0)])
def test_a_classifier_is_fitted_as_scikit_learn_does(estimator, cv):
    frame = pd.DataFrame(X, columns=["u", "v"]).assign(y=np.where(Y, "ill", "well"))
    result = stats.cv_roc("y", estimator, data=frame, X=["u", "v"], cv=cv, pos_label="ill")
    expected = cross_val_score(estimator, X, Y, cv=cv, scoring="roc_auc")
    assert [fold.auc for fold in result.folds.values()] == pytest.approx(expected)
    assert not hasattr(estimator, "classes_")


def test_rows_with_missing_labels_are_left_out_of_the_fits():
    labels = np.where(np.arange(150) < 10, np.nan, Y)
    result = stats.cv_roc(labels, LogisticRegression(), X=X, nan_policy="omit")
    assert result.auc == stats.cv_roc(Y[10:], LogisticRegression(), X=X[10:]).auc


def test_clusters_stay_within_one_fold_and_models_share_folds():
    cluster, models = np.arange(150) // 5, {"a": LogisticRegression(), "b": LinearSVC()}
    folds = stats.cv_roc(Y, models["a"], X=X, cluster=cluster).sample.extra["folds"]
    assert (folds.reshape(30, 5) == folds[::5, None]).all()
    first, second = read_study(Y, models, X=X, cv=KFold(shuffle=True)).values()
    np.testing.assert_array_equal(first.extra["folds"], second.extra["folds"])


@pytest.mark.parametrize(
    ("scores", "options", "message"),
    [
        (SCORES, {}, "folds="),
        (SCORES, {"folds": FOLDS, "cv": 3}, "not both"),
        (SCORES, {"folds": np.zeros(150)}, "at least two"),
        (SCORES, {"folds": np.where(Y, "b", "a")}, "Fold 'a' has only the class False"),
        (SCORES, {"folds": FOLDS, "cluster": np.arange(150) // 5}, "several folds"),
        (LogisticRegression(), {}, "X="),
        (LogisticRegression(), {"X": X[:100]}, "100"),
        (LogisticRegression(), {"X": X, "cv": [(np.arange(150), np.arange(50))] * 2}, "trains on"),
        (LogisticRegression(), {"X": X, "cv": [(np.arange(90), np.arange(90, 150))]}, "one split"),
        ({"fit_time": [], "score_time": []}, {"X": X}, "return_estimator=True"),
        (LogisticRegression(), {"X": X, "cv": 1}, "cv cannot split"),
        (LogisticRegression(), {"X": X, "counts": np.ones(150)}, "one row per case"),
    ],
)
def test_bad_requests_are_named(scores, options, message):
    with pytest.raises(InputError, match=message):
        stats.cv_roc(Y, scores, **options)
