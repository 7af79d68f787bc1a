"""With train=, thresholds and regressions come from all training rows and are then frozen."""

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.api as sm
from sklearn.metrics import roc_auc_score, roc_curve

import rocplots as rp
from rocplots.cli import main
from rocplots.inputs import limits

MARKERS = ["a", "b"]
DESIGN = {"by": "age", "col": "cohort", "train": "Training"}
MARK = {"specificity": 0.9}


def make_patients(seed=0, row_count=400):
    rng = np.random.default_rng(seed)
    y, is_old = rng.random(row_count) < 0.4, rng.random(row_count) < 0.5
    a = rng.normal(size=row_count) + 1.2 * y + is_old
    event_time, censoring_time = rng.exponential(8 * np.exp(-a)), rng.exponential(8, row_count)
    return pd.DataFrame(
        {
            "y": y,
            "a": a,
            "b": rng.normal(size=row_count) + y * is_old,
            "cohort": np.repeat(["Training", "Validation"], row_count // 2),
            "age": np.where(is_old, "old", "young"),
            "sex": rng.choice(["F", "M"], row_count),
            "weight": rng.uniform(1, 2, row_count) * np.where(is_old, 9, 1),
            "id": np.arange(row_count),
            "time": np.minimum(event_time, censoring_time),
            "event": event_time < censoring_time,
        }
    )


PATIENTS = make_patients()
TRAINING = PATIENTS[PATIENTS["cohort"] == "Training"]


def find_threshold(rows, score="a", weight=None):
    """The strictest threshold with the highest sensitivity at a specificity of at least 0.9."""
    fpr, tpr, thresholds = roc_curve(rows["y"], rows[score], sample_weight=rows.get(weight))
    return thresholds[np.argmax(tpr[fpr <= 0.1 + 1e-12])]


def predict_risks(rows=PATIENTS, training=TRAINING, weight=None):
    terms, weights = sm.add_constant(training[MARKERS]), training.get(weight)
    fit = sm.GLM(training["y"], terms, sm.families.Binomial(), var_weights=weights).fit()
    return rows.assign(risk=fit.predict(sm.add_constant(rows[MARKERS])))


@pytest.mark.parametrize(
    "figure",
    ["roc", "pr", "hist_roc", "confusion", "report", "threshold_metrics", "threshold_scatter"],
)
def test_all_subgroups_share_the_threshold_of_the_pooled_training_rows(figure):
    plot = getattr(rp, f"plot_{figure}")("y", "a", data=PATIENTS, mark=MARK, n_boot=50, **DESIGN)
    table, expected = plot.table("cutoffs"), find_threshold(TRAINING)
    assert table["threshold"].tolist() == [expected] * 4
    true_positives = PATIENTS[PATIENTS["y"] & (PATIENTS["a"] >= expected)]
    counts = true_positives.groupby(["cohort", "age"]).size().to_dict()
    assert table.set_index(["col", "group"])["tp"].to_dict() == counts
    assert "chosen in the Training cohort as a whole" in plot.methods()


@pytest.mark.parametrize(
    "design", [{"by": "cohort", "col": "age"}, {"by": "sex", "col": "age", "row": "cohort"}]
)
@pytest.mark.parametrize("weight", [None, "weight"])
def test_pooling_keeps_relative_weights_in_any_layout(design, weight):
    options = {"sample_weight": weight, "train": "Training", "mark": MARK, **design}
    table = rp.plot_roc("y", "a", data=PATIENTS, **options).table()
    assert set(table["threshold"]) == {find_threshold(TRAINING, weight=weight)}


def test_each_run_has_one_threshold():
    runs = pd.concat([PATIENTS.assign(run="x"), PATIENTS.assign(run="z", a=PATIENTS["b"])])
    plot = rp.plot_roc("y", "a", data=runs, run="run", case="id", mark=MARK, **DESIGN)
    thresholds = plot.table("cutoffs").groupby("run")["threshold"].agg(set).to_dict()
    assert thresholds == {"x": {find_threshold(TRAINING)}, "z": {find_threshold(TRAINING, "b")}}


def test_folds_share_the_threshold_of_all_training_rows():
    plot = rp.plot_cv_roc("y", "a", data=PATIENTS, folds=PATIENTS["id"] % 3, mark=MARK, **DESIGN)
    assert set(plot.table()["threshold"]) == {find_threshold(TRAINING)}


def test_censored_outcome_has_one_threshold_for_each_horizon():
    options = {"time": "time", "horizon": [1, 2], "sample_weight": "weight"}
    plot = rp.plot_roc("event", "a", data=PATIENTS, **options, **DESIGN)
    unsplit = rp.stats.roc("event", "a", data=TRAINING, **options)
    expected = {horizon: {roc.best().threshold} for horizon, roc in unsplit.items()}
    assert plot.table().groupby("horizon")["threshold"].agg(set).to_dict() == expected
    assert "as a whole at each horizon" in plot.methods()


@pytest.mark.parametrize("to_lazy", [lambda rows: pl.from_pandas(rows).lazy(), duckdb.from_df])
def test_lazy_frame_gives_the_same_fit_and_threshold(to_lazy):
    options = {"combine": MARKERS, "mark": MARK, "n_boot": 50, **DESIGN}
    table = rp.plot_roc("y", "a", data=to_lazy(PATIENTS), **options).table()
    thresholds = table.groupby("model")["threshold"].unique()
    assert thresholds["a"] == [find_threshold(TRAINING)]
    expected = find_threshold(predict_risks(TRAINING), "risk")
    assert thresholds["Combined"] == pytest.approx([expected], abs=1e-6)


def test_binned_lazy_frame_has_one_threshold(monkeypatch):
    monkeypatch.setattr(limits, "MAX_EXACT", 1000)
    patients = make_patients(row_count=4000)
    options = {"mark": MARK, "auc_error": 1e-2, **DESIGN}
    table = rp.plot_roc("y", "a", data=pl.from_pandas(patients).lazy(), **options).table()
    [threshold] = set(table["threshold"])
    negatives = patients.query("cohort == 'Training' and not y")
    assert 0.9 <= (negatives["a"] < threshold).mean() < 0.92


@pytest.mark.parametrize("weight", [None, "weight"])
def test_combination_is_fitted_once(weight):
    options = {"combine": MARKERS, "sample_weight": weight, "n_boot": 50, **DESIGN}
    plot = rp.plot_roc("y", None, data=PATIENTS, **options)
    expected = {
        key: roc_auc_score(rows["y"], rows["risk"], sample_weight=rows.get(weight))
        for key, rows in predict_risks(weight=weight).groupby(["cohort", "age"])
    }
    assert plot.table().set_index(["col", "group"])["auc"].to_dict() == pytest.approx(expected)
    assert plot.table("coefficients")["term"].tolist() == ["Intercept", *MARKERS]
    assert "fitted in the Training cohort as a whole" in plot.methods()
    training_text, validation_text = plot.table_text("accuracy").split("old, Validation")
    assert training_text.count("* [") == 2
    assert "* [" not in validation_text


def test_stats_combine_pools_the_training_subgroups():
    fit = rp.stats.combine("y", MARKERS, data=PATIENTS, **DESIGN)
    assert fit.predict(PATIENTS) == pytest.approx(predict_risks()["risk"].to_numpy(), abs=1e-6)
    apparent = {name for name, roc in fit.rocs.items() if roc.sample.is_apparent}
    assert apparent == {"Training", "old, Training", "young, Training"}


def test_nested_models_have_no_test_in_a_training_subgroup():
    comparison = rp.stats.compare("y", "a", data=PATIENTS, combine=MARKERS, **DESIGN)
    is_tested = {pair.a: not np.isnan(pair.p_value) for pair in comparison.pairs}
    assert is_tested == {name: "Validation" in name for name in is_tested}
    assert len(is_tested) == 4


@pytest.mark.parametrize("by", ["age", ["age", "sex"]])
def test_forest_applies_one_fit_to_every_row(by):
    options = DESIGN | {"by": by, "combine": MARKERS, "n_boot": 50}
    plot = rp.plot_auc_forest("y", "a", data=PATIENTS, **options)
    table = plot.table().query("model == 'Combined'").set_index(["col", "group"])
    for factor in np.atleast_1d(by):
        for key, rows in predict_risks().groupby(["cohort", factor]):
            assert table["auc"][key] == pytest.approx(roc_auc_score(rows["y"], rows["risk"]))
    assert len(plot.table("coefficients")) == 3
    assert "fitted in the Training cohort" in plot.caption()


def test_forest_sections_share_the_overall_fit_without_train():
    plot = rp.plot_auc_forest("y", "a", data=PATIENTS, by=["age"], combine=MARKERS, n_boot=50)
    table = plot.table().query("model == 'Combined'").set_index("group")
    for age, rows in predict_risks(training=PATIENTS).groupby("age"):
        assert table["auc"][age] == pytest.approx(roc_auc_score(rows["y"], rows["risk"]))
    assert "fitted to the whole sample" in plot.methods()


def test_one_class_subgroup_counts_among_the_training_rows():
    is_control = ~PATIENTS["y"] & (PATIENTS["a"] > 1) & (PATIENTS["cohort"] == "Training")
    patients = PATIENTS.assign(age=PATIENTS["age"].mask(is_control, "controls"))
    options = {"combine": MARKERS, "mark": MARK, "order": ["controls"], "n_boot": 50, **DESIGN}
    table = rp.plot_roc("y", "a", data=patients, **options).table()
    thresholds = table.groupby("model")["threshold"].unique()
    assert thresholds["a"] == [find_threshold(TRAINING)]
    expected = find_threshold(predict_risks(TRAINING), "risk")
    assert thresholds["Combined"] == pytest.approx([expected], abs=1e-6)
    runs = pd.concat([patients.assign(run=1), patients.assign(run=2, a=patients["b"])])
    table = rp.plot_roc("y", "a", data=runs, run="run", mark=MARK, **DESIGN).table("cutoffs")
    assert set(table["threshold"]) == {find_threshold(TRAINING, score) for score in MARKERS}


def test_command_line_pools_the_training_rows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    PATIENTS.to_csv("patients.csv")
    command = (
        "roc patients.csv --true y --score a --by age --col cohort --train Training "
        "--mark specificity=0.9 --table table.csv"
    )
    with pytest.raises(SystemExit, match="0"):
        main(command.split())
    thresholds = pd.read_csv("table.csv")["threshold"].tolist()
    assert thresholds == pytest.approx([find_threshold(TRAINING)] * 4)


REUSED_IDS = {"data": PATIENTS, "case": PATIENTS["id"] % 395, "by": "cohort", "train": "Training"}


@pytest.mark.parametrize(
    "function",
    [rp.plot_roc, rp.plot_report, rp.plot_auc_forest, rp.plot_decision_curve, rp.stats.compare],
)
def test_paired_false_allows_ids_shared_with_the_training_cohort(function):
    options = REUSED_IDS | {"combine": MARKERS, "n_boot": 50}
    with pytest.raises(rp.InputError, match=r"shares 5 of its case IDs.*pass paired=False"):
        function("y", None, **options)
    assert len(function("y", None, paired=False, **options).table())


@pytest.mark.parametrize("function", [rp.plot_pr, rp.plot_confusion, rp.stats.combine])
def test_functions_without_paired_ask_for_different_ids(function):
    with pytest.raises(rp.InputError, match=r"give them different IDs\.$"):
        function("y", "a", **REUSED_IDS)
    assert len(function("y", "a", **REUSED_IDS | {"case": "id"}).table()) == 2


TWO_RUNS = pd.concat([PATIENTS.assign(run=1), PATIENTS.assign(run=2)])
REVERSED = PATIENTS.assign(a=PATIENTS["a"] * np.repeat([-1, 1], 200))
LONG_FRAME = pd.concat([PATIENTS.assign(name="x"), PATIENTS[200:].assign(name="z")])


@pytest.mark.parametrize(
    ("invalid", "message", "correction"),
    [
        ({"by": "age"}, "the column that contains 'Training' as col=", {"col": "cohort"}),
        ({"by": ["cohort", "age"]}, "Pass one of 'Training, old'", {"train": "Training, old"}),
        ({"by": ["cohort", "age"]}, "as col=", {"col": "cohort"}),
        ({"by": ["age", "cohort"], "combine": MARKERS}, "as col=", {"col": "cohort"}),
        (
            {"by": "cohort", "data": PATIENTS.query("y or cohort == 'Validation'")},
            "Name a cohort that has both",
            {"train": "Validation"},
        ),
        ({"by": "cohort", "mark": 0.5}, "a criterion", {"mark": "youden"}),
        ({"by": "cohort", "mark": 0.5}, "Leave it out", {"train": None}),
        (
            {"by": "cohort", "mark": {"Training": "f1", "Validation": 0.5}},
            "Key it by model name",
            {"mark": {"a": "f1"}},
        ),
        (
            {"by": "cohort", "direction": {"Training": "lower"}, "data": REVERSED},
            "Use the same for both",
            {"direction": "higher", "data": PATIENTS},
        ),
        (
            {"by": "cohort", "run": "run", "data": TWO_RUNS[:600]},
            "keep only the values of run",
            {"data": TWO_RUNS[:400]},
        ),
        (
            {"by": "cohort", "model": "name", "data": LONG_FRAME},
            "remove the model",
            {"data": LONG_FRAME.query("name == 'x'")},
        ),
    ],
)
def test_following_the_error_message_works(invalid, message, correction):
    options = {"data": PATIENTS, "train": "Training", "n_boot": 50} | invalid
    with pytest.raises(rp.InputError, match=message):
        rp.plot_roc("y", "a", **options)
    assert rp.plot_roc("y", "a", **options | correction).table()["threshold"].notna().all()
