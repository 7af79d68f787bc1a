"""Reading binary input."""

import pickle
import subprocess
import sys
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

import rocplots as rp
from rocplots.inputs import InputError, require_probabilities
from rocplots.inputs.design import Design, cohorts
from rocplots.inputs.subgroups import count_dropped
from tests.reading import read_study

Y = [0, 0, 0, 1, 1, 1]
S = np.array([0.1, 0.3, 0.6, 0.4, 0.7, 0.9])
WORDS = ["well"] * 3 + ["ill"] * 3
TABLE = {"outcome": Y, "crp": S, "esr": [1, 5, 2, 3, 4, 6], "site": list("baabab")}
CONTAINERS = [
    list,
    tuple,
    np.array,
    lambda values: np.array(values)[:, None],
    lambda values: np.array(values, dtype=object),
    np.ma.array,
    pd.Series,
    pd.Index,
    pd.array,
    pd.DataFrame,
    lambda values: pd.Series(values, dtype=object),
    lambda values: pd.Series(values).convert_dtypes(dtype_backend="pyarrow"),
    pd.Categorical,
    pl.Series,
    pa.array,
]


def only(*arguments, **options):
    (sample,) = read_study(*arguments, **options).values()
    return sample


@pytest.mark.parametrize("convert", CONTAINERS)
def test_any_container(convert):
    for labels, pos_label in ((Y, None), (WORDS, "ill"), ([bool(y) for y in Y], None)):
        sample = only(convert(labels), convert(S.tolist()), pos_label=pos_label)
        assert (sample.positive.tolist(), sample.score.tolist()) == (Y, S.tolist())


@pytest.mark.parametrize(
    "labels", [[-1, -1, -1, 1, 1, 1], np.array(Y, float), np.array(Y, np.uint8)]
)
def test_labels_that_need_no_pos_label(labels):
    assert only(labels, S).labels == (labels[0], 1)


@pytest.mark.parametrize("convert", [dict, pd.DataFrame, pl.DataFrame, pa.table])
def test_columns_by_name(convert):
    study = read_study("outcome", ["esr", "crp"], data=convert(TABLE), direction={"esr": "lower"})
    assert {name: s.direction for name, s in study.items()} == {
        "esr": "lower",
        "crp": "higher",
    }
    assert Design(study).are_paired(0, 1)
    assert only("outcome", "crp", data=convert(TABLE)).name == "crp"


def test_names():
    frame = pd.DataFrame(TABLE)
    assert list(read_study(Y, S)) == ["Model"]
    assert list(read_study(Y, frame.crp)) == ["crp"]
    assert list(read_study(Y, frame[["crp", "esr"]])) == ["crp", "esr"]
    assert list(read_study(Y, frame.columns[1:3], data=frame)) == ["crp", "esr"]
    assert list(read_study(0, [1, 2], data=frame.set_axis(range(4), axis=1))) == ["1", "2"]
    assert list(read_study(Y, {"CRP": "crp"}, data=frame)) == ["CRP"]
    assert list(read_study(Y, "crp", data=frame, by="site")) == ["a", "b"]
    both = read_study(Y, ["crp", "esr"], data=frame, by="site")
    assert list(both) == ["crp, a", "crp, b", "esr, a", "esr, b"]
    assert (both["esr, a"].score.tolist(), both["esr, a"].key[:2]) == ([5, 2, 4], ("esr", "a"))
    assert cohorts(both) == {"a": ["crp, a", "esr, a"], "b": ["crp, b", "esr, b"]}


def test_groups_follow_their_categories():
    site = pd.Categorical(TABLE["site"], ["z", "b", "a"], ordered=True)
    assert list(read_study(Y, S, by=site)) == ["b", "a"]


def test_cohorts_as_mappings():
    study = read_study(
        {"train": Y, "test": [0, 1, 1]},
        {"test": [1, 2, np.nan], "train": S},
        cluster={"train": [0, 0, 1, 1, 2, 2], "test": [0, 1, 1]},
        nan_policy="omit",
    )
    train, test = study.values()
    assert (train.name, test.key.group, count_dropped(study)) == ("train", "test", 1)
    assert not Design(study).are_paired(0, 1)


@pytest.mark.parametrize(
    ("labels", "scores", "pos_label"),
    [
        (Y, np.column_stack([1 - S, S]), None),
        (Y, np.column_stack([S, 1 - S]), 0),
        (WORDS, np.column_stack([S, 1 - S]), "ill"),
        (pd.Categorical(WORDS, ["well", "ill"]), np.column_stack([S, 1 - S]), "ill"),
        (WORDS, pd.DataFrame({"well": 1 - S, "ill": S}), "ill"),
        (WORDS, pd.DataFrame(np.column_stack([S, 1 - S])), "ill"),
        (WORDS, pd.DataFrame({"probWell": 1 - S, "probIll": S}), "ill"),
        (WORDS, {"model": pd.DataFrame({"p_well": 1 - S, "p_ill": S})}, "ill"),
        (WORDS, pd.DataFrame({"well": -S, "ill": S}), "ill"),
        (Y, pd.DataFrame({"p1": S, "p0": 1 - S}), None),
        (Y, pl.DataFrame(np.column_stack([1 - S, S])), None),
        (Y, pl.DataFrame({"1": S, "0": 1 - S}), None),
    ],
)
def test_two_probability_columns_give_that_of_pos_label(labels, scores, pos_label):
    assert only(labels, scores, pos_label=pos_label).score.tolist() == S.tolist()


def test_two_columns_that_are_not_one_models_probabilities_are_two_models():
    assert list(read_study(Y, pd.DataFrame({"model_0": S, "model_1": S}))) == [
        "model_0",
        "model_1",
    ]
    assert list(read_study(Y, {0: S, 1: S})) == ["0", "1"]


def test_fitted_classifiers():
    features = S[:, None]
    pipeline = make_pipeline(StandardScaler(), LogisticRegression()).fit(features, WORDS)
    sample = only(WORDS, pipeline, X=features, pos_label="ill")
    assert sample.name == "LogisticRegression"
    np.testing.assert_array_equal(sample.score, pipeline.predict_proba(features)[:, 0])
    machine = LinearSVC().fit(features, WORDS)
    study = read_study(WORDS, {"svm": machine, "raw": S}, X=features, pos_label="ill")
    np.testing.assert_array_equal(study["svm"].score, -machine.decision_function(features))
    with pytest.raises(InputError, match="fitted on the classes 'ill', 'well'"):
        read_study(Y, pipeline, X=features)


def test_ordered_categories():
    names, levels = ["low", "low", "mid", "mid", "high", "high"], ("low", "mid", "high")
    for grades in (
        pd.Categorical(names, levels, ordered=True),
        pl.Series(names, dtype=pl.Enum(levels)),
    ):
        sample = only(Y, grades)
        assert (sample.levels, sample.score.tolist()) == (levels, [0, 0, 1, 1, 2, 2])
    numbers = only(Y, pd.Categorical([1, 1, 5, 5, 9, 9], ordered=True))
    assert (numbers.levels, numbers.score.tolist()) == (None, [1, 1, 5, 5, 9, 9])


def test_precision_is_kept():
    assert only(Y, S.astype(np.float32)).score.dtype == np.float32
    assert only(Y, [Decimal(str(score)) for score in S]).score.tolist() == S.tolist()
    large = [2**60 + step for step in range(5)]
    for scores in ([*large, None], pd.array([*large, None]), pl.Series([*large, None])):
        assert only(Y, scores, nan_policy="omit").score.tolist() == large


@pytest.mark.parametrize(
    "scores",
    [
        [1, 2, 3, np.nan, 5, 6],
        [1, 2, 3, None, 5, 6],
        [1, 2, 3, pd.NA, 5, 6],
        [1, 2, 3, pd.NaT, 5, 6],
        np.ma.masked_equal([1, 2, 3, 4, 5, 6], 4),
        pd.array([1, 2, 3, None, 5, 6], dtype="Float64"),
        pd.Categorical([1, 2, 3, None, 5, 6], ordered=True),
        pl.Series([1, 2, 3, None, 5, 6]),
        pl.Series([1, 2, 3, np.nan, 5, 6], dtype=pl.Float32),
        pa.array([1, 2, 3, None, 5, 6]),
    ],
)
def test_missing_scores(scores):
    with pytest.raises(InputError, match=r"y_score has 1 missing value .*position 3"):
        read_study(Y, scores)
    study = read_study(Y, {"a": scores, "b": S}, nan_policy="omit", extra={"x": list("uvwxyz")})
    assert (count_dropped(study), study["a"].score.tolist()) == (1, [1, 2, 3, 5, 6])
    assert "".join(study["b"].extra["x"]) == "uvwyz"


@pytest.mark.parametrize("gap", [None, np.nan, pd.NA])
@pytest.mark.parametrize("convert", [list, pd.Series, pd.Categorical])
def test_missing_labels(gap, convert):
    labels = convert([gap, *WORDS[1:]])
    with pytest.raises(InputError, match="y_true has 1 missing"):
        read_study(labels, S, pos_label="ill")
    assert only(labels, S, pos_label="ill", nan_policy="omit").positive.tolist() == Y[1:]


def test_weights_counts_and_clusters():
    sample = only(
        Y, S, sample_weight=[2, 2, 4, 0, 2, 2], counts=[1, 3, 1, 1, 0, 1], cluster=list("aabbcc")
    )
    assert (sample.score.tolist(), sample.n_clusters, sample.weighted) == (
        [0.1, 0.3, 0.6, 0.9],
        3,
        True,
    )
    np.testing.assert_allclose(sample.weight, np.array([2, 6, 4, 2]) * 6 / 14)
    assert only(Y, [np.nan, *S[1:]], counts=[7] * 6, nan_policy="omit").n_dropped == 7


def test_indexes_are_matched_by_position_unless_ambiguous():
    assert only(pd.Series(Y), pd.Series(S, index=range(3, 9))).score.tolist() == S.tolist()
    with pytest.raises(InputError, match="index of y_score"):
        read_study(pd.Series(Y), pd.Series(S)[::-1])
    with pytest.raises(InputError, match="index of sample_weight"):
        read_study(Y, pd.Series(S), sample_weight=pd.Series(S)[::-1])


def test_rows_that_were_dropped_apart_are_out_of_step():
    frame = pd.DataFrame({"y": [np.nan, *Y], "s": [*S[:3], np.nan, *S[3:]]})
    truth, score = frame.y.dropna(), frame.s.dropna()
    with pytest.raises(InputError, match="index of y_score differs from that of y_true"):
        read_study(truth, score)
    with pytest.raises(InputError, match="index of cluster differs"):
        read_study(truth, S, cluster=score)
    with pytest.raises(InputError, match=r"index of y_score\['model'\]\[1\] differs"):
        read_study(Y, {"model": {0: 1 - score, 1: truth}})


@pytest.mark.parametrize(
    ("labels", "scores", "options", "message"),
    [
        (WORDS, S, {}, "'ill' and 'well'.*pos_label="),
        ([1, 1, 1, 2, 2, 2], S, {}, "1 and 2"),
        (WORDS, S, {"pos_label": "Ill"}, "'ill', 'well'"),
        ([0, 0, 0, 1, 1, 2], S, {}, r"0 \(3\), 1 \(2\), 2 \(1\)"),
        ([0, 0, 0, 1, 1, "1"], S, {}, "has both 1 and '1'"),
        ([1, 1, 1], S[:3], {}, "only the class 1"),
        (Y, S, {"by": list("aabbbb")}, "Group 'a' has only the class 0"),
        (np.arange(10**6), np.arange(10**6), {}, "as an ID"),
        (np.arange(10**6) % 2, np.arange(10**6), {"by": np.arange(10**6)}, "by has more than"),
        (Y, {str(name): S for name in range(501)}, {}, "501 curves"),
        (Y, S[:5], {}, "6 rows, but y_score has 5"),
        (Y, [S, S], {}, "pass a dict"),
        (Y, np.column_stack([S, S]), {}, "do not sum to 1"),
        (Y, pd.DataFrame(np.column_stack([S, S])), {}, "two models or the two classes"),
        (Y, pd.DataFrame({"0": S, "1": S}), {}, "two models or the two classes"),
        (Y, {"m": pd.DataFrame({"yes": S, "no": 1 - S})}, {}, "not named for the labels"),
        (Y, S, {"by": [1, "1", 2, 2, 1, "1"]}, "by has both 1 and '1'"),
        (Y, S, {"cluster": [1.0, "1", 2, 2, 3, 3]}, "cluster has both 1.0 and '1'"),
        (Y, np.ones((6, 3)), {}, "3 columns"),
        (Y, np.ones((6, 2, 2)), {}, "shape"),
        (Y, [[1], [2, 3], 4, 5, 6, 7], {}, "cannot be read"),
        ([], [], {}, "empty"),
        (Y, {}, {}, "empty"),
        (Y, None, {}, "It is None"),
        (Y, set(S), {}, "a set"),
        (Y, ["0.1", "0.2", "<0.01", "1", "2", "3"], {}, "'<0.01'"),
        (Y, pd.Categorical(WORDS), {}, "ordered categorical"),
        (Y, S * 1j, {}, "real numbers"),
        (Y, np.arange(6).astype("datetime64[D]"), {}, "real numbers"),
        (Y, [2**80 + step for step in range(6)], {}, "ranks"),
        (Y, [np.nan] * 6, {"nan_policy": "omit"}, "No rows are left"),
        ([None] * 6, S, {}, "6 missing values.*No row is complete"),
        (Y, "crp", {}, "data="),
        ("outcome", "CRP ", {"data": TABLE}, "nearest names are 'crp'"),
        ("outcome", ["crp", "crp"], {"data": TABLE}, "twice"),
        (pl.LazyFrame(TABLE), "crp", {}, "Pass a lazy frame as data="),
        ("outcome", "crp", {"data": [1, 2]}, "data frame or a dict"),
        (Y, S, {"case": [1, 2, 3, 3, 4, 5]}, "case has the ID 3 on 2 rows"),
        (Y, S, {"case": range(6), "counts": [2] * 6}, "cannot go with counts="),
        (Y, S, {"n_jobs": 0}, "n_jobs must be"),
        (Y, S, {"direction": "<"}, "'higher', 'lower'"),
        (Y, {"a": S}, {"direction": {"b": "lower"}}, "direction names 'b'"),
        (Y, S, {"sample_weight": -S}, "not negative"),
        (Y, S, {"sample_weight": S * np.inf}, "finite"),
        (Y, S, {"sample_weight": [1, 1, 1, 0, 0, 0]}, "only the class 0"),
        (Y, S, {"counts": S}, "whole numbers"),
        (Y, S, {"counts": [1e300] * 6}, "limit"),
        (Y, S, {"cluster": [1, 2, None, 3, 4, 5]}, "cluster has 1 missing"),
        (Y, S, {"X": S}, "only used"),
        (Y, LogisticRegression(), {}, "X="),
        (Y, LogisticRegression(), {"X": S[:, None]}, "not fitted"),
        (Y, LinearRegression().fit(S[:, None], Y), {"X": S[:, None]}, "not a fitted classifier"),
        ({"a": Y}, {"b": S}, {}, "same keys"),
        ({"a": Y}, {"a": S}, {"counts": Y}, "counts must be one with the same keys"),
        ({"a": Y}, {"a": S[:3]}, {}, "In 'a'"),
    ],
)
def test_bad_input_is_named(labels, scores, options, message):
    with pytest.raises(InputError, match=message):
        read_study(labels, scores, **options)


@pytest.mark.parametrize(
    ("labels", "scores", "options", "arguments"),
    [
        (WORDS, S, {}, ("y_true", "pos_label")),
        (Y, {"a": [np.nan, *S[1:]]}, {}, ("y_score", "nan_policy")),
        ({"a": Y}, {"a": S}, {"counts": {"a": S}}, ("counts", "sample_weight")),
        (Y, S, {"direction": "\ufdd0"}, ("direction",)),
    ],
)
def test_an_error_carries_the_names_of_its_arguments(labels, scores, options, arguments):
    with pytest.raises(InputError) as caught:
        read_study(labels, scores, **options)
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        assert (error.argument, error.arguments) == (arguments[0], arguments)
        assert all(name in str(error) for name in arguments)
        assert str(error).isascii()


def test_probabilities():
    assert require_probabilities(read_study(Y, S).values(), "plot_calibration") is None
    for study in (read_study(Y, 2 * S), read_study(Y, S, direction="lower")):
        with pytest.raises(InputError, match="plot_calibration needs probabilities"):
            require_probabilities(study.values(), "plot_calibration")


@pytest.mark.parametrize("ends", [(0.0, 1 + 2e-16), (-1e-17, 1.0), np.float32([0, 1.0000001])])
def test_risks_may_pass_their_ends_by_rounding_error(ends):
    exact, rounded = (np.array([low, *S[1:5], high], type(ends[0])) for low, high in ((0, 1), ends))
    expected, found = (rp.plot_report(Y, risks) for risks in (exact, rounded))
    assert list(found.axes) == list(expected.axes)
    assert found.table().equals(expected.table())
    assert found.stats["decision: Model"].net_benefit[0] == 0.5
    assert found.axes["distribution"].get_xlim() == expected.axes["distribution"].get_xlim()
    assert rp.stats.confusion(Y, rounded).point.threshold == 0.5
    with pytest.raises(InputError, match=r"from 0.1 to 1.00001"):
        rp.stats.calibration(Y, [*S[:5], 1.00001])


def test_long_and_short_numbers():
    if hasattr(pl, "Int128"):
        assert only(Y, pl.Series(range(6), dtype=pl.Int128)).score.tolist() == list(range(6))
    short = np.arange(6).astype(pytest.importorskip("ml_dtypes").bfloat16)
    assert only(Y, short).score.tolist() == list(range(6))


def test_the_default_path_imports_nothing_slow():
    script = (
        "import sys; from rocplots import stats;"
        f"stats.roc({Y}, {S.tolist()}).best();"
        f"result = stats.compare({Y}, dict(a={S.tolist()}, b={TABLE['esr']}, c=range(6)));"
        "result.pairs, result.intervals, result.p_value;"
        "slow = {'pandas', 'polars', 'seaborn', 'sklearn', 'statsmodels'};"
        "slow |= {'scipy.optimize', 'scipy.stats'};"
        "print(*slow & set(sys.modules))"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert run.stdout.split() == []
