"""Reading multiclass input."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression

import rocplots as rp
from rocplots.inputs import InputError
from tests.reading import is_multiclass, read_multiclass

CODES = np.arange(90) % 3
NAMES = np.array(["cat", "dog", "eel"])
LABELS, ONE_HOT = NAMES[CODES], np.eye(3, dtype=int)[CODES]
SCORES = np.random.default_rng(0).normal(size=(90, 3)) + 2 * ONE_HOT
FRAME = pd.DataFrame(SCORES, columns=NAMES)


@pytest.mark.parametrize(
    ("labels", "scores", "options"),
    [
        (LABELS, SCORES, {}),
        (LABELS, SCORES.tolist(), {}),
        (pd.Categorical(LABELS, NAMES[::-1]), SCORES, {}),
        (LABELS, SCORES[:, ::-1], {"classes": NAMES[::-1]}),
        (LABELS, FRAME[["eel", "cat", "dog"]], {}),
        (LABELS, FRAME.add_prefix("p_"), {}),
        (
            LABELS,
            FRAME[["eel", "cat", "dog"]].set_axis(["probEel", "probCat", "probDog"], axis=1),
            {},
        ),
        (LABELS, FRAME[["eel", "cat", "dog"]].add_prefix("prob").add_suffix("2"), {}),
        (LABELS, FRAME.set_axis(list("xyz"), axis=1), {"classes": NAMES}),
        (
            pd.get_dummies(LABELS, prefix="y")[["y_eel", "y_cat", "y_dog"]],
            SCORES,
            {"classes": NAMES},
        ),
        (LABELS, dict(FRAME[["eel", "cat", "dog"]]), {}),
        ("y", ["eel", "cat", "dog"], {"data": FRAME.assign(y=LABELS)}),
        (ONE_HOT, SCORES, {"classes": NAMES}),
        (sparse.csr_array(ONE_HOT), SCORES, {"classes": NAMES}),
        (pd.get_dummies(LABELS), FRAME[["eel", "cat", "dog"]], {}),
    ],
)
def test_columns_are_matched_to_classes(labels, scores, options):
    sample = read_multiclass(labels, scores, **options)
    assert is_multiclass(labels, scores, **options)
    assert [sample.classes[code] for code in sample.codes] == LABELS.tolist()
    np.testing.assert_array_equal(sample.scores[:, sample.classes.index("dog")], SCORES[:, 1])
    assert not sample.rows_sum_to_one


def test_a_fitted_classifier():
    model = LogisticRegression().fit(SCORES, LABELS)
    sample = read_multiclass(LABELS, model, X=SCORES)
    assert is_multiclass(LABELS, model, X=SCORES)
    assert (sample.classes, sample.rows_sum_to_one) == (tuple(NAMES), True)


def test_binary_input_is_not_multiclass():
    binary = CODES == 0
    for scores in (SCORES[:, 0], SCORES[:, :2], FRAME, {"a": SCORES[:, 0]}):
        assert not is_multiclass(binary, scores)
    assert not is_multiclass(CODES, SCORES[:, 0])
    assert is_multiclass(CODES, {"a": SCORES, "b": SCORES})


def test_columns_in_the_wrong_order_are_noticed():
    with pytest.raises(InputError, match=r"fit 'dog', 'eel', 'cat' far better.*classes="):
        read_multiclass(LABELS, SCORES[:, [1, 2, 0]])
    with pytest.raises(InputError, match="far better"):
        read_multiclass(LABELS, SCORES[:, [0, 2, 1]])
    assert read_multiclass(LABELS, SCORES[:, [1, 2, 0]], classes=NAMES).classes == tuple(NAMES)


@pytest.mark.parametrize(("n", "k"), [(6, 3), (30, 3), (40, 20), (600, 5)])
def test_scores_with_no_information_are_accepted(n, k):
    for seed in range(50):
        scores = np.random.default_rng(seed).dirichlet(np.ones(k), n)
        assert read_multiclass(np.arange(n) % k, scores).classes == tuple(range(k))


def test_one_hot_labels_and_scores_are_matched_by_their_names():
    truth, scores = (
        pd.get_dummies(LABELS, prefix="y"),
        FRAME[["eel", "cat", "dog"]].add_prefix("p_"),
    )
    sample = read_multiclass(truth, scores)
    assert sample.classes == ("y_eel", "y_cat", "y_dog")
    np.testing.assert_array_equal(sample.scores[np.arange(90), sample.codes], SCORES[ONE_HOT > 0])


@pytest.mark.parametrize("k", [11, 40, 1500])
@pytest.mark.parametrize("spelling", ["{}", "class {}"])
def test_numbers_as_text_are_not_sorted_into_the_wrong_order(k, spelling):
    codes = np.arange(max(300, 2 * k)) % k
    labels = np.array([spelling.format(code) for code in range(k)])
    scores = np.random.default_rng(0).random((len(codes), k), np.float32) + np.eye(k)[codes] / 2
    with pytest.raises(InputError, match="classes="):
        read_multiclass(labels[codes], scores)
    # In scikit-learn's order, which is that of the text, the scores show that it is the right one.
    sample = read_multiclass(labels[codes], scores[:, np.argsort(labels)])
    assert list(sample.classes) == sorted(labels)


def test_grades_are_not_sorted_into_the_wrong_order():
    grades = pd.Categorical.from_codes([0, 0, 1, 1, 2, 2], ["low", "mid", "high"], ordered=True)
    with pytest.raises(InputError, match="could be for 'high' or for 'low'"):
        read_multiclass(grades, np.eye(3)[grades.codes])


@pytest.mark.parametrize("function", [rp.plot_pr, rp.plot_confusion, rp.stats.compare])
@pytest.mark.parametrize("convert", [dict, pd.DataFrame])
def test_a_stray_label_does_not_turn_models_into_classes(function, convert):
    labels = np.append(CODES[1:] == 0, 9)
    with pytest.raises(InputError, match=r"must have two labels.* 9 \(1\)"):
        function(labels, convert(dict(zip("abc", SCORES.T, strict=True))))


def test_a_missing_cell_drops_its_row():
    scores = SCORES.copy()
    scores[4, 1:] = np.nan
    sample = read_multiclass(LABELS, scores, nan_policy="omit")
    assert (sample.n_dropped, len(sample.codes), len(sample.scores)) == (1, 89, 89)


@pytest.mark.parametrize(
    ("labels", "scores", "options", "message"),
    [
        (LABELS, SCORES[:, :2], {}, "2 columns, but y_true has 3"),
        (LABELS, SCORES[:, 0], {}, "1 column, but"),
        (LABELS, SCORES.T, {}, "Transpose"),
        (LABELS, SCORES, {"classes": ["cat", "dog"]}, "classes has 2"),
        (LABELS, SCORES, {"classes": ["cat", "dog", "fox"]}, "y_true has 'eel'"),
        (LABELS, SCORES, {"classes": ["cat", "cat", "dog"]}, "each class once"),
        (LABELS, FRAME, {"classes": NAMES[::-1]}, "are named 'cat', 'dog', 'eel'"),
        (LABELS, FRAME.set_axis(list("xyz"), axis=1), {}, "not named for the labels.*classes="),
        (LABELS, {1: SCORES, "1": SCORES}, {}, "the name '1' twice"),
        (LABELS, SCORES, {"classes": "cde"}, "must be a list"),
        (LABELS, SCORES, {"pos_label": "cat"}, "binary labels only"),
        (LABELS, SCORES, {"by": CODES}, "has only the class"),
        (LABELS, {"a": SCORES, "b": SCORES}, {}, "takes one model"),
        (np.ones((90, 3)), SCORES, {}, "not one-hot"),
        (np.zeros(90), SCORES, {}, "only the class 0"),
    ],
)
def test_bad_input_is_named(labels, scores, options, message):
    with pytest.raises(InputError, match=message):
        read_multiclass(labels, scores, **options)
