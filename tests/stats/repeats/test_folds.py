"""Every kind of splitter against scikit-learn's own scores, and the corrected t test."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats as scipy_stats
from scipy.special import expit, logit
from sklearn import model_selection as selection
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.naive_bayes import GaussianNB

import rocplots as rp
from rocplots import stats
from tests.examples import many_classes, three_models

Y, risks = three_models(150)
X = np.column_stack(list(risks.values())[1:])
MODELS = {"a": LogisticRegression(), "b": GaussianNB()}
SPLITTERS = [
    selection.StratifiedKFold(5),
    selection.RepeatedStratifiedKFold(n_splits=4, n_repeats=3, random_state=0),
    selection.StratifiedShuffleSplit(7, test_size=0.3, random_state=0),
    selection.TimeSeriesSplit(4),
]


def get_corrected_error(values, cv):
    """Return Nadeau and Bengio's standard error, with each tested case counted once."""
    splits = list(cv.split(X, Y))
    n_train, n_test = np.mean([[len(rows) for rows in split] for split in splits], axis=0)
    distinct_count = len({row for _, test_rows in splits for row in test_rows})
    return np.sqrt((n_test / distinct_count + n_test / n_train) * values.var(ddof=1))


def scored(model, cv, scoring="roc_auc", x=X, y=Y):
    return selection.cross_val_score(model, x, y, cv=cv, scoring=scoring)


@pytest.mark.parametrize("cv", SPLITTERS)
def test_a_splitter_and_its_cross_validate_give_scikit_learns_scores(cv):
    result = selection.cross_validate(
        MODELS["a"], X, Y, cv=cv, return_estimator=True, return_indices=True
    )
    tested = np.unique(np.concatenate(result["indices"]["test"]))
    for roc in (stats.cv_roc(Y, MODELS["a"], X=X, cv=cv), stats.cv_roc(Y, result, X=X)):
        assert [fold.auc for fold in roc.folds.values()] == pytest.approx(scored(MODELS["a"], cv))
        assert (roc.n, roc.n_pos) == (len(tested), Y[tested].sum())
        assert np.trapezoid(roc.tpr, roc.fpr) == pytest.approx(roc.auc)
        aucs = scored(MODELS["a"], cv)
        logit_error = get_corrected_error(aucs, cv) / (aucs.mean() * (1 - aucs.mean()))
        expected = expit(
            scipy_stats.t.interval(0.95, len(aucs) - 1, logit(aucs.mean()), logit_error)
        )
        assert [roc.auc_interval().low, roc.auc_interval().high] == pytest.approx(expected)
    found = stats.precision_recall(Y, MODELS["a"], X=X, cv=cv).average_precision
    assert found == pytest.approx(scored(MODELS["a"], cv, "average_precision").mean())


@pytest.mark.parametrize("cv", SPLITTERS)
def test_models_get_nadeau_and_bengios_test(cv):
    gaps = scored(MODELS["a"], cv) - scored(MODELS["b"], cv)
    error = get_corrected_error(gaps, cv)
    pair = stats.compare(Y, MODELS, X=X, cv=cv).pair("a", "b")
    assert pair.p_value == pytest.approx(
        2 * scipy_stats.t.sf(abs(gaps.mean()) / error, len(gaps) - 1)
    )
    assert [pair.low, pair.high] == pytest.approx(
        scipy_stats.t.interval(0.95, len(gaps) - 1, gaps.mean(), error)
    )


@pytest.mark.parametrize("design", [{}, {"cluster": "site"}])
def test_repeats_of_the_same_folds_count_once(design):
    one = pd.DataFrame({"y": Y, "s": X[:, 0], "id": range(150), "site": np.arange(150) // 2})
    one["fold"] = one["site"] % 5
    copies = pd.concat(one.assign(repeat=at, fold=(one["fold"] + at) % 5) for at in range(3))
    single = stats.cv_roc("y", "s", data=one, folds="fold", **design)
    found = stats.cv_roc("y", "s", data=copies, folds="fold", run="repeat", case="id", **design)
    assert (found.n, len(found.folds)) == (150, 15)
    variances = []
    for curve in (single, found):
        interval, df = curve.auc_interval(), len(curve.folds) - 1
        logit_error = (logit(interval.high) - logit(curve.auc)) / scipy_stats.t.ppf(0.975, df)
        variances.append((logit_error / curve.auc_sd) ** 2)
    assert variances[1] == pytest.approx(variances[0])
    assert "each case counted once" in found.auc_interval().method.details
    assert "each case counted once" not in single.auc_interval().method.details


def test_repeats_have_the_mean_variance_of_their_passes():
    passes = [np.random.default_rng(seed).permutation(150) % 5 for seed in range(3)]
    scores = [X[:, 0], X[:, 1], X.sum(axis=1)]
    each = [
        stats.cv_roc(Y, s, folds=f).auc_interval("delong")
        for s, f in zip(scores, passes, strict=True)
    ]
    run, case = np.divmod(np.arange(450), 150)
    found = stats.cv_roc(
        np.tile(Y, 3), np.concatenate(scores), folds=np.concatenate(passes), run=run, case=case
    ).auc_interval("delong")
    reach = np.sqrt(np.mean([(one.high - one.estimate) ** 2 for one in each]))
    assert found.high - found.estimate == pytest.approx(reach, rel=0.01)


def test_leave_one_out_is_one_pooled_curve():
    cv = selection.LeaveOneOut()
    pooled = selection.cross_val_predict(
        GaussianNB(), X[:60], Y[:60], cv=cv, method="predict_proba"
    )
    for roc in (
        stats.cv_roc(Y[:60], GaussianNB(), X=X[:60], cv=cv),
        stats.cv_roc(Y[:60], GaussianNB(), X=X[:60], folds=np.arange(60)),
        stats.cv_roc(Y[:60], pooled[:, 1], folds=np.arange(60)),
    ):
        assert roc.auc == pytest.approx(roc_auc_score(Y[:60], pooled[:, 1]))
    plot = rp.plot_cv_roc(Y, risks, folds=np.arange(150))
    assert "leave-one-out has no folds to compare" in plot.results()
    assert "SD" not in plot.words


def test_models_on_other_folds_get_no_test():
    results = {
        k: stats.cv_roc(Y, X[:, 0], folds=np.arange(150) % k, case=np.arange(150)) for k in (3, 5)
    }
    assert "not their folds" in stats.compare(results).pairs[0].note


def test_multiclass_folds():
    labels, features = many_classes(3, 1.2, 150)
    expected = scored(GaussianNB(), 4, "roc_auc_ovr", features, labels)
    macro = rp.plot_cv_roc(labels, GaussianNB(), X=features, cv=4).stats["macro"]
    assert [macro.auc, macro.auc_sd] == pytest.approx([expected.mean(), expected.std(ddof=1)])
    with pytest.raises(rp.InputError, match="Fold '0' has no case of the class 2"):
        stats.multiclass_roc(labels, features, folds=(labels == 2) | (np.arange(150) > 70) * 1)


def test_a_mark_is_of_the_pooled_scores():
    plot = rp.plot_cv_roc(Y, X[:, 0], folds=np.arange(150) % 5, mark="youden", xscale="log")
    assert plot.table()["threshold"][0] == stats.roc(Y, X[:, 0]).best().threshold
    assert plot.ax.get_xscale() == "log"


@pytest.mark.parametrize("scoring", [None, "neg_log_loss", ["f1", "recall"]])
def test_rows_in_another_order_than_cross_validates_are_refused(scoring):
    result = selection.cross_validate(
        GaussianNB(), X, Y, scoring=scoring, return_estimator=True, return_indices=True
    )
    assert stats.cv_roc(Y, result, X=X).auc == pytest.approx(scored(GaussianNB(), 5).mean())
    with pytest.raises(rp.InputError, match="in the order"):
        stats.cv_roc(Y[::-1], result, X=X[::-1])


def test_a_caption_says_that_training_sets_grow():
    caption = rp.plot_cv_roc(Y, GaussianNB(), X=X, cv=selection.TimeSeriesSplit(4)).caption()
    assert "Training sets have 30 to 120 cases. Cases that were never tested" in caption
