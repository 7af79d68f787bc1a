"""Sentences on subgroups, stated prevalences and small areas agree with the figure."""

import numpy as np
import pandas as pd
import pytest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import rocplots as rp

COMBINATION = {"Both": ["crp", "pct"]}


@pytest.fixture
def patients():
    rng = np.random.default_rng(0)
    is_ill = rng.random(600) < 0.4
    return pd.DataFrame(
        {
            "id": range(600),
            "ill": is_ill,
            "cohort": np.repeat(["Training", "Validation"], 300),
            "site": np.tile(list("ABC"), 200),
            "crp": rng.normal(1.0 * is_ill),
            "pct": rng.normal(1.2 * is_ill),
        }
    )


def test_subgroups_of_a_combination_are_subtracted_like_those_of_a_marker(patients):
    marker = rp.plot_roc("ill", "crp", data=patients, by="site").table("comparisons")
    combined = rp.plot_roc("ill", combine=COMBINATION, data=patients, by="site")
    assert combined.table("comparisons")[["a", "b"]].equals(marker[["a", "b"]])


def test_three_subgroups_of_a_fitted_model_have_a_test(patients):
    options = {"data": patients, "by": ["site"], "col": "cohort", "train": "Training"}
    plot = rp.plot_auc_forest("ill", combine=COMBINATION, **options)
    assert plot.table().dropna(subset="factor")["p_value"].notna().all()
    assert "No test" not in plot.caption()


def test_an_absent_test_names_its_panel(patients):
    patients.loc[(patients["site"] == "A") & patients["id"].between(6, 299), "ill"] = False
    patients.loc[[0, 3], "ill"] = True
    plot = rp.plot_auc_forest("ill", ["crp", "pct"], data=patients, by=["site"], col="cohort")
    assert plot.caption().count("No test is given") == 2
    assert "No test is given for site with crp in Training" in plot.caption()


def test_a_section_over_runs_reports_the_smallest_holm_p(patients):
    rng = np.random.default_rng(1)
    runs = pd.concat(
        patients.assign(seed=seed, crp=patients["crp"] + rng.normal(0, 0.3, 600))
        for seed in range(3)
    )
    plot = rp.plot_auc_forest("ill", "crp", data=runs, by=["site"], run="seed", case="id")
    assert "smallest Holm-adjusted" in plot.caption()
    assert "smallest Holm-adjusted" in plot.results()


def test_a_panel_column_cannot_be_a_section(patients):
    with pytest.raises(rp.InputError, match="'cohort' is both col="):
        rp.plot_auc_forest("ill", "crp", data=patients, by=["site", "cohort"], col="cohort")


def test_methods_do_not_deny_features_that_a_pipeline_imputes(patients):
    patients.loc[:20, "crp"] = np.nan
    pipeline = make_pipeline(SimpleImputer(), LogisticRegression())
    methods = rp.plot_cv_roc("ill", pipeline, X=["crp", "pct"], data=patients).methods()
    assert "No observations were excluded for missing values." in methods
    assert "no missing" not in methods


def test_results_give_predictive_values_at_a_stated_prevalence(patients):
    plot = rp.plot_roc("ill", "crp", data=patients, mark=0.5, prevalence=0.1)
    rates = (patients["crp"] >= 0.5).groupby(patients["ill"]).mean()
    expected = 0.1 * rates[True] / (0.1 * rates[True] + 0.9 * rates[False])
    assert f"the positive predictive value was {expected:.0%}" in plot.results()


def test_a_small_partial_auc_keeps_two_digits_in_a_style_with_two_decimals(patients):
    plot = rp.plot_roc("ill", "crp", data=patients, partial_fpr=(0, 0.1), style="jama")
    assert f"was {plot.table()['partial_auc'][0]:.3f} (" in plot.results()
