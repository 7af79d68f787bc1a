"""What a confusion matrix makes of predicted labels, classifiers and scores."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, confusion_matrix
from sklearn.model_selection import FixedThresholdClassifier, TunedThresholdClassifierCV
from sklearn.svm import SVC

import rocplots as rp
from rocplots import stats
from tests.examples import words_on

generator = np.random.default_rng(0)
y = (generator.random(200) < 0.3).astype(int)
X = generator.normal(size=(200, 2)) + y[:, None]
guess = (X.sum(axis=1) > 1).astype(int)
kinds = np.arange(200) % 3
WORDS = np.array(["well", "ill", "gone"])


def assert_is_the_matrix_of(result, truth, predicted):
    # A figure's labels are the names that it prints.
    label_of = {"Negative": 0, "Positive": 1, "0": 0, "1": 1}
    labels = [label_of.get(label, label) for label in result.labels]
    expected = confusion_matrix(truth, predicted, labels=labels)
    assert result.counts.tolist() == expected.tolist()
    assert result.counts.sum() == len(truth)


@pytest.mark.parametrize(
    ("truth", "predicted", "options", "labels"),
    [
        (y, guess, {}, (0, 1)),
        (y, guess, {"pos_label": 0}, (1, 0)),
        (y, guess, {"pos_label": 0, "direction": "lower"}, (1, 0)),
        (y, guess, {"mark": 0.5}, (0, 1)),
        (y + 1, guess + 1, {"pos_label": 1}, (2, 1)),
        (y + 1, guess + 1, {}, (1, 2)),
        (2 * y - 1, 2 * guess - 1, {"pos_label": -1}, (1, -1)),
        (y > 0, guess > 0, {"pos_label": False}, (True, False)),
        (y, 0 * guess, {"pos_label": 0}, (1, 0)),
        (WORDS[y], WORDS[guess], {}, ("ill", "well")),
        (WORDS[y], WORDS[guess], {"pos_label": "ill"}, ("well", "ill")),
        (WORDS[y], WORDS[kinds], {}, ("gone", "ill", "well")),
        (y, kinds, {"classes": [2, 1, 0]}, (2, 1, 0)),
        ([0, 1, 2], [0, 1, 1], {}, (0, 1, 2)),
        ([0, 1, 2, 2], [0, 1, 2, 5], {}, (0, 1, 2, 5)),
        (pd.Categorical(WORDS[kinds], WORDS, ordered=True), WORDS[guess], {}, tuple(WORDS)),
        ([1, 1, 1], [1, 0, 1], {}, (0, 1)),
        ([1, 1, 1], [1, 0, 1], {"pos_label": 1}, (0, 1)),
        (["a", "a"], ["a", "a"], {}, ("a",)),
    ],
)
@pytest.mark.filterwarnings("ignore:A single label")
def test_predicted_labels_give_scikit_learns_matrix(truth, predicted, options, labels):
    result = stats.confusion(truth, predicted, **options)
    assert result.labels == labels
    assert_is_the_matrix_of(result, truth, predicted)
    plot = rp.plot_confusion(truth, predicted, **options)
    assert plot.table().accuracy.item() == pytest.approx(accuracy_score(truth, predicted))
    assert ("≥" in words_on(plot) + plot.caption()) == ("mark" in options)


@pytest.mark.parametrize(
    "model",
    [
        FixedThresholdClassifier(LogisticRegression(), threshold=0.1),
        TunedThresholdClassifierCV(LogisticRegression()),
        SVC(),
    ],
)
@pytest.mark.parametrize("truth", [y, WORDS[y]])
def test_a_classifier_gives_its_own_decisions(model, truth):
    model.fit(X[:100], truth[:100])
    for options in ({}, {"pos_label": truth[0]}):
        result = stats.confusion(truth[100:], model, X=X[100:], **options)
        assert_is_the_matrix_of(result, truth[100:], model.predict(X[100:]))


def test_a_mark_applies_to_a_classifiers_scores():
    model = LogisticRegression().fit(X, y)
    result = stats.confusion(y, model, 0.2, X=X)
    assert_is_the_matrix_of(result, y, model.predict_proba(X)[:, 1] >= 0.2)


def test_each_model_is_read_for_what_it_is():
    model, risk = SVC().fit(X, y), 1 / (1 + np.exp(-X[:, 0]))
    found = rp.plot_confusion(y, {"svm": model, "labels": guess, "risk": risk}, X=X).stats
    for name, predicted in {"svm": model.predict(X), "labels": guess, "risk": risk >= 0.5}.items():
        assert_is_the_matrix_of(found[name], y, predicted)


def test_columns_of_labels_are_models_and_not_classes():
    frame = pd.DataFrame({name: np.roll(kinds, at) for at, name in enumerate("abc")})
    found = rp.plot_confusion(kinds, frame).stats
    assert [result.accuracy for result in found.values()] == [1, 0, 0.01]
    both = rp.plot_confusion(kinds, {"labels": kinds, "scores": np.eye(3)[kinds]})
    assert both.table().accuracy.tolist() == [1, 1]
    assert "For scores, each case is assigned" in both.caption()


@pytest.mark.parametrize("convert", [np.asarray, pd.DataFrame])
@pytest.mark.parametrize("truth", [y, kinds])
def test_one_hot_tables(convert, truth):
    one_hot = np.eye(truth.max() + 1, dtype=int)
    predicted = np.where(guess, truth, 0)
    for pair in ((one_hot[truth], one_hot[predicted]), (one_hot[truth], predicted)):
        assert_is_the_matrix_of(stats.confusion(*map(convert, pair)), truth, predicted)
    assert_is_the_matrix_of(stats.confusion(truth, convert(one_hot[predicted])), truth, predicted)


@pytest.mark.parametrize(("truth", "options"), [(y, {"pos_label": 0}), (kinds, {})])
def test_groups_and_missing_predictions(truth, options):
    site, predicted = np.arange(200) // 100, np.where(np.arange(200) == 3, np.nan, guess)
    found = rp.plot_confusion(truth, predicted, by=site, nan_policy="omit", **options).stats
    assert_is_the_matrix_of(found["0"], np.delete(truth[:100], 3), np.delete(guess[:100], 3))
    assert_is_the_matrix_of(found["1"], truth[100:], guess[100:])


def test_cohorts():
    model = SVC().fit(X, y)
    truth, features = ({"a": each[:100], "b": each[100:]} for each in (y, X))
    found = rp.plot_confusion(truth, dict.fromkeys(truth, model), X=features, pos_label=0).stats
    assert_is_the_matrix_of(found["b"], y[100:], model.predict(X[100:]))
    assert rp.plot_confusion(truth, truth, pos_label=0).table().accuracy.tolist() == [1, 1]


def test_whole_numbers_are_scores_where_they_cannot_be_labels():
    assert stats.confusion(y, 2 + kinds + 3 * y).point.threshold == 5
    assert stats.confusion(y, kinds + 3 * y, "youden").point.threshold == 3
    assert_is_the_matrix_of(
        stats.confusion(WORDS[y], guess > 0, pos_label="ill"), WORDS[y], WORDS[guess]
    )


@pytest.mark.parametrize(
    ("truth", "predicted", "options", "message"),
    [
        (y, kinds, {}, "scores or predicted labels.*mark=.*classes="),
        (y, guess, {"pos_label": 0, "mark": 0.5}, "leave out mark="),
        (WORDS[y], WORDS[guess], {"pos_label": "ill", "mark": "f1"}, "leave out mark="),
        (y, WORDS[guess], {}, "predicts 'ill', 'well', but y_true has 0, 1"),
        (WORDS[y], np.char.upper(WORDS[guess]), {}, "Use the same labels"),
        (kinds, kinds, {"classes": [0, 1]}, "classes lacks 2"),
        (kinds, kinds, {"pos_label": 1}, "one of two classes"),
        (WORDS[y], guess, {"pos_label": "ill"}, "could stand for 'ill', 'well'.*mark=1"),
        (y + 1, guess, {"pos_label": 1}, "could stand for 1, 2"),
        (WORDS[kinds], kinds, {}, "predicts 0, 1, 2, but y_true has 'gone'"),
        (y, guess, {"classes": ["no", "yes"]}, "classes lacks 0, 1"),
        (kinds, X[:, 0], {}, "must have two labels"),
    ],
)
def test_what_could_mean_two_things_is_refused(truth, predicted, options, message):
    with pytest.raises(rp.InputError, match=message):
        stats.confusion(truth, predicted, **options)


def test_likely_slips_get_a_warning():
    with pytest.warns(rp.RocplotsWarning, match="predicts 0, which y_true lacks, and never 3"):
        stats.confusion(kinds + 1, kinds)
    with pytest.warns(rp.RocplotsWarning, match="under 0.5.*pos_label="):
        stats.confusion(y, 1 / (1 + np.exp(-X[:, 0])), pos_label=0)


def test_only_a_cutoff_that_was_named_is_called_specified():
    risk = 1 / (1 + np.exp(-X[:, 0]))
    assert "(≥ 0.5) was the default" in rp.plot_confusion(y, risk).methods()
    assert "(≥ 0.5) was specified" in rp.plot_confusion(y, risk, mark=0.5).methods()
    assert rp.plot_confusion(y, guess).table().threshold.isna().all()
