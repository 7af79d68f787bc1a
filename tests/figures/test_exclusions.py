"""The text counts excluded cases correctly, and a subgroup with one class stops no other."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from matplotlib.text import Text
from sklearn.metrics import roc_auc_score

import rocplots as rp

MARKERS = ["crp", "pct"]
OMIT = {"nan_policy": "omit", "subjects": "patients"}


@pytest.fixture
def patients():
    rng = np.random.default_rng(0)
    is_ill = rng.random(400) < 0.3
    return pd.DataFrame(
        {
            "id": range(400),
            "ill": is_ill,
            "cohort": np.repeat(["Development", "Validation"], 200),
            "site": np.tile(list("ABCA"), 100),
            "crp": rng.normal(1.0 * is_ill),
            "pct": rng.normal(1.5 * is_ill),
        }
    )


@pytest.fixture
def incomplete(patients):
    patients.loc[200:255, "crp"] = np.nan
    patients.loc[3, "pct"] = np.nan
    return patients


def melt_markers(table):
    return table.melt(["id", "ill", "cohort"], MARKERS, "marker", "value")


def repeat_runs(table):
    return pd.concat([table.assign(seed=seed) for seed in range(3)], ignore_index=True)


@pytest.mark.parametrize("layout", ["wide", "lazy", "counts", "long", "long with absent rows"])
def test_results_name_the_cohort_and_the_variable(incomplete, layout):
    options = {"y_score": MARKERS, "data": incomplete}
    if layout == "lazy":
        options["data"] = pl.from_pandas(incomplete).lazy()
    elif layout == "counts":
        incomplete["n"] = 1
        incomplete.loc[200, "n"] = 56
        options |= {"data": incomplete.drop(range(201, 256)), "counts": "n"}
    elif layout != "wide":
        long = melt_markers(incomplete)
        long = long if layout == "long" else long.dropna()
        options = {"y_score": "value", "data": long, "model": "marker", "case": "id"}
    plot = rp.plot_roc("ill", col="cohort", **options, **OMIT)
    assert (
        "Of 400 patients, we excluded 57 with a missing value: 1 in the Development cohort (pct) "
        "and 56 in the Validation cohort (crp)."
    ) in plot.results()
    assert "Missing values excluded 57 patients." in plot.caption()


def test_a_case_with_two_missing_variables_is_excluded_once(incomplete):
    incomplete.loc[200:209, "pct"] = np.nan
    results = rp.plot_roc("ill", MARKERS, data=incomplete, **OMIT).results()
    assert "we excluded 57 with a missing value (56 for crp, 11 for pct)." in results


@pytest.mark.parametrize(("case", "scope"), [(None, " for each run"), ("id", "")])
def test_runs_do_not_multiply_the_cases(incomplete, case, scope):
    plot = rp.plot_roc("ill", "crp", data=repeat_runs(incomplete), run="seed", case=case, **OMIT)
    assert f"Of 400 patients{scope}, we excluded 56 with a missing value for crp." in plot.results()
    assert f"Missing values excluded 56 patients{scope}." in plot.caption()


def test_unmatched_models_are_counted_separately(incomplete):
    plot = rp.plot_roc("ill", "value", data=melt_markers(incomplete), model="marker", **OMIT)
    assert ": 56 of 400 for crp and 1 of 400 for pct." in plot.results()
    assert "Missing values excluded 56 patients for crp and 1 for pct." in plot.caption()


def test_panels_of_the_same_cases_have_no_total(incomplete):
    plot = rp.plot_roc("ill", "crp", data=repeat_runs(incomplete), col="seed", case="id", **OMIT)
    assert plot.results().count("56 of 400") == 3
    assert "1,200" not in plot.results()


def test_one_group_does_not_report_the_exclusions_of_another(incomplete):
    curves = rp.plot_roc("ill", MARKERS, data=incomplete, by="cohort", **OMIT).stats
    results = rp.plot_roc(curves["crp, Development"], subjects="patients").results()
    assert "Of 200 patients, we excluded 1 with a missing value for pct" in results


def test_cases_without_a_group_are_counted(patients):
    patients.loc[10:14, "site"] = None
    results = rp.plot_roc("ill", "crp", data=patients, by="site", **OMIT).results()
    assert "Of 400 patients, we excluded 5 with a missing value for site" in results


@pytest.mark.parametrize("is_lazy", [False, True])
@pytest.mark.parametrize("label", [False, True])
def test_a_forest_keeps_a_site_with_one_class_in_the_overall_row(patients, label, is_lazy):
    patients.loc[patients["site"] == "B", "ill"] = label
    data = pl.from_pandas(patients).lazy() if is_lazy else patients
    plot = rp.plot_auc_forest("ill", "crp", data=data, by=["site"], subjects="patients")
    table = plot.table().set_index("group")
    assert table.index.tolist() == ["Overall", "A", "B", "C"]
    assert table.loc["Overall", "auc"] == pytest.approx(
        roc_auc_score(patients["ill"], patients["crp"])
    )
    assert np.isnan(table.loc["B", "auc"])
    assert table.loc["B", "n_pos"] == 100 * label
    assert "Not estimable" in plot.table_text()
    assert "Not estimable" in [text.get_text() for text in plot.figure.findobj(Text)]
    expected = f"site B, where {100 * label} of 100 patients had the outcome."
    assert plot.caption().count(expected) == plot.results().count(expected) == 1
    assert "left out of that section" not in plot.caption()


def test_order_can_name_a_site_with_one_class(patients):
    patients.loc[patients["site"] == "B", "ill"] = False
    plot = rp.plot_auc_forest("ill", "crp", data=patients, by="site", order=["B", "C"])
    assert plot.table()["group"].tolist() == ["B", "C", "A"]


@pytest.mark.parametrize("keyword", ["by", "col"])
@pytest.mark.parametrize("figure", [rp.plot_roc, rp.plot_pr, rp.plot_hist_roc, rp.plot_confusion])
def test_every_figure_names_a_site_with_one_class(patients, figure, keyword):
    patients.loc[patients["site"] == "B", "ill"] = False
    plot = figure("ill", "crp", data=patients, **{keyword: "site"})
    assert "No estimates are given for site B, where 0 of 100" in plot.caption()
    assert "No estimates are given for site B, where 0 of 100" in plot.results()


@pytest.mark.parametrize("column", ["id", "ill"])
def test_groups_that_nearly_all_have_one_class_are_an_error(patients, column):
    groups = patients["id"] // 2 if column == "id" else patients["ill"]
    with pytest.raises(rp.InputError, match="has only the class"):
        rp.plot_roc("ill", "crp", data=patients, by=groups)


def test_a_site_without_events_by_a_horizon_is_not_estimable_at_that_horizon(patients):
    patients["years"] = np.linspace(0.1, 8, 400)[np.random.default_rng(1).permutation(400)]
    patients.loc[(patients["site"] == "B") & (patients["years"] <= 2), "ill"] = False
    options = {"data": patients, "time": "years", "by": "site"}
    plot = rp.plot_auc_forest("ill", "crp", horizon=[2, 5], **options)
    table = plot.table()
    assert table.loc[table["auc"].isna(), ["group", "horizon"]].to_numpy().tolist() == [["B", 2]]
    assert "site B, where 0 of 100 observations had the event by 2 years." in plot.caption()
    with pytest.raises(rp.InputError, match="past the horizon 50"):
        rp.plot_auc_forest("ill", "crp", horizon=[5, 50], **options)
