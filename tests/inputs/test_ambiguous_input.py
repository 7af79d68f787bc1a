"""Input whose meaning must not be inferred wrongly: reads, missing codes and label names."""

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score

import rocplots as rp
from rocplots import stats
from tests.examples import many_labels, reads, reads_by_column

READS = reads()
LONG = {"reader": "reader", "case": "case", "model": "modality"}


@pytest.mark.parametrize(("offset", "grades"), [(0, (2, 4)), (-1, (0, 1))])
def test_two_grades_of_a_shared_scale_are_ratings(offset, grades):
    is_aided = READS["modality"] == "Aided"
    rating = (READS["rating"] + offset).mask(is_aided, np.where(READS["yes"], *grades[::-1]))
    data = READS.assign(rating=rating)
    study = stats.reader_study("ill", "rating", data=data, cutoff=5 + offset, **LONG)
    aucs = {
        modality: np.mean([roc_auc_score(r["ill"], r["rating"]) for _, r in rows.groupby("reader")])
        for modality, rows in data.groupby("modality")
    }
    expected = aucs["Aided"] - aucs["Unaided"]
    assert study.pair("Aided", "Unaided", "auc").difference == pytest.approx(expected)
    assert study.interval("Aided", "sensitivity").estimate == 0


@pytest.mark.parametrize(("no", "yes"), [("No", "Yes"), ("negative", "POSITIVE"), ("N", "Y")])
def test_yes_no_text_is_read(no, yes):
    data = READS.assign(text=np.where(READS["yes"], yes, no))
    expected = stats.reader_study("ill", "yes", data=data, **LONG).table()
    for text in ("text", np.where(READS["yes"], yes, no)):
        study = stats.reader_study("ill", text, data=data, **LONG)
        pd.testing.assert_frame_equal(study.table(), expected)


def test_yes_no_text_in_columns_with_missing_reads():
    data = reads_by_column(2, "yes")
    data["R1"] = data["R1"].astype(float).mask(data.index == 0)
    text = data.assign(
        **{name: data[name].astype(float).map({0: "No", 1: "Yes"}) for name in ("R1", "R2")}
    )
    tables = [
        stats.mcnemar("ill", ["R1", "R2"], data=rows, nan_policy="omit").table()
        for rows in (data, text)
    ]
    pd.testing.assert_frame_equal(*tables)


def test_negative_word_as_pos_label_needs_a_direction():
    data = READS.assign(
        benign=np.where(READS["ill"], "No", "Yes"), text=np.where(READS["yes"], "No", "Yes")
    )
    options = {"data": data, "pos_label": "No", **LONG}
    with pytest.raises(rp.InputError, match='direction="lower"'):
        stats.reader_study("benign", "text", **options)
    study = stats.reader_study("benign", "text", direction="lower", **options)
    assert study.pairs() == stats.reader_study("ill", "yes", data=data, **LONG).pairs()


@pytest.mark.parametrize("nan_policy", ["raise", "omit"])
@pytest.mark.parametrize("form", ["absent rows", "missing ratings", "wide"])
def test_split_plot_design_is_named(form, nan_policy):
    is_read = READS["reader"].isin(["R1", "R2"]) == (READS["case"] % 2 == 0)
    data, scores, options = READS[is_read], "rating", LONG
    if form == "missing ratings":
        data = READS.assign(rating=READS["rating"].where(is_read))
    elif form == "wide":
        data = data.pivot_table("rating", ["case", "ill"], "reader").reset_index()
        scores, options = ["R1", "R2", "R3", "R4"], {}
    with pytest.raises(rp.InputError, match=r"Split-plot.*not supported") as error:
        stats.reader_study("ill", scores, data=data, nan_policy=nan_policy, **options)
    assert "nan_policy" not in error.value.arguments


def test_omit_is_advised_only_where_it_works():
    data = READS.query("reader == 'R1'")
    options = {"case": "case", "model": "modality"}
    with pytest.raises(rp.InputError, match='nan_policy="omit"'):
        stats.compare("ill", "rating", data=data[1:], **options)
    assert stats.compare("ill", "rating", data=data[1:], nan_policy="omit", **options).pairs
    disjoint = data.assign(case=np.arange(len(data)))
    with pytest.raises(rp.InputError, match="Fewer than half") as error:
        stats.compare("ill", "rating", data=disjoint, **options)
    assert "nan_policy" not in error.value.arguments


@pytest.mark.parametrize("direction", ["higher", "lower"])
@pytest.mark.parametrize(("code", "dtype"), [(-999, float), (-999.9, "float32"), (9999, int)])
def test_missing_value_code_is_named(code, dtype, direction):
    labels = np.arange(400) % 2
    scores = np.random.default_rng(0).normal(labels * (1 if direction == "higher" else -1))
    is_coded = np.arange(400) < 40
    coded = np.where(is_coded, code, scores).astype(dtype)
    with pytest.warns(rp.RocplotsWarning, match=f"scores of {code},"):
        stats.roc(labels, coded, direction=direction)
    roc = stats.roc(
        labels, np.where(is_coded, np.nan, coded), direction=direction, nan_policy="omit"
    )
    assert roc.n == 360


def test_code_within_the_range_of_scores_is_a_score():
    scores = np.arange(100)
    assert stats.roc(scores >= 50, scores).auc == 1


def test_multilabel_names_match_by_stem():
    labels, scores = many_labels(2, 80)
    y_true = pd.DataFrame(labels, columns=["edema_true", "mass_true"])
    y_score = pd.DataFrame(scores[:, ::-1], columns=["mass_pred", "edema_pred"])
    table = rp.plot_multilabel_roc(y_true, y_score, average=None).table()
    assert table["auc"].tolist() == pytest.approx(roc_auc_score(labels, scores, average=None))


@pytest.mark.parametrize("pos_label", [1, 0])
@pytest.mark.parametrize("is_fitted_model", [True, False])
def test_multilabel_forest_without_positives_of_a_label(is_fitted_model, pos_label):
    features = np.random.default_rng(0).normal(size=(120, 3))
    is_positive = features > 0.6
    labels = np.where(is_positive, pos_label, 1 - pos_label)
    training_labels = labels[:60].copy()
    training_labels[:, 2] = 1 - pos_label
    model = RandomForestClassifier(5, random_state=0).fit(features[:60], training_labels)
    outputs = model.predict_proba(features[60:])
    y_score, options = (model, {"X": features[60:]}) if is_fitted_model else (outputs, {})
    plot = rp.plot_multilabel_roc(
        labels[60:], y_score, pos_label=pos_label, average=None, **options
    )
    expected = [roc_auc_score(is_positive[60:, i], outputs[i][:, pos_label]) for i in (0, 1)]
    assert plot.table()["auc"].tolist() == pytest.approx([*expected, 0.5])


def test_unknown_keyword_names_the_functions_that_accept_it():
    with pytest.raises(rp.InputError, match=r"smooth= is an option of plot_roc\."):
        rp.plot_det([0, 1], [0, 1], smooth=True)
    with pytest.raises(rp.InputError, match=r"metrics= is an option of .*plot_roc"):
        rp.plot_det([0, 1], [0, 1], metrics=["auc"])
    with pytest.raises(rp.InputError, match=r"bins= is an option of stats\.calibration"):
        stats.roc([0, 1], [0, 1], bins=3)


def test_advice_for_unmatched_label_columns_works():
    labels, scores = many_labels(2, 80)
    y_true = pd.DataFrame(labels, columns=["a", "b"])
    y_score = pd.DataFrame(scores[:, ::-1], columns=["x", "y"])
    with pytest.raises(rp.InputError, match="label of each as classes="):
        rp.plot_multilabel_roc(y_true, y_score)
    table = rp.plot_multilabel_roc(y_true, y_score, classes=["b", "a"], average=None).table()
    assert table["auc"].tolist() == pytest.approx(roc_auc_score(labels, scores, average=None))


def test_advice_for_tests_coded_1_and_2_works():
    data = reads_by_column(2, "yes")
    coded = {name: data[name] + 1 for name in ("R1", "R2")}
    with pytest.raises(rp.InputError, match="least positive one as cutoff="):
        stats.mcnemar(data["ill"], coded)
    expected = stats.mcnemar("ill", ["R1", "R2"], data=data).pairs()
    assert stats.mcnemar(data["ill"], coded, cutoff=2).pairs() == expected
