"""Combined markers, against R's glm, sandwich and rms (see make_combination_values.R)."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import t as student
from sklearn.metrics import roc_auc_score

import rocplots as rp
from rocplots import stats
from tests.examples import words_on

FOLDER = Path(__file__).parents[1] / "reference"
DATA, MARKERS = pd.read_csv(FOLDER / "study.csv"), ["a", "b", "c"]
IN_R = pd.read_csv(FOLDER / "combination_values.csv").groupby("name")["value"].apply(list)


def fitted(data=DATA, markers=MARKERS, **options):
    return stats.combine("y", markers, data=data, **options)


def test_coefficients_and_likelihood_ratios():
    fit = fitted()
    table = fit.table()
    assert table["term"].tolist() == ["Intercept", *MARKERS]
    assert table["coefficient"].tolist() == pytest.approx(IN_R["coefficient"], abs=1e-8)
    assert table["coefficient_low"].tolist() == pytest.approx(IN_R["low"], abs=1e-6)
    assert table["odds_ratio_high"][1:].tolist() == pytest.approx(np.exp(IN_R["high"][1:]))
    assert table["p_value"][1:].tolist() == pytest.approx(IN_R["drop_one_p"])
    assert [fit.added_value(["b", "c"]).p_value] == pytest.approx(IN_R["beyond_a_p"])
    assert fit.apparent_auc == pytest.approx(roc_auc_score(DATA["y"], fit.predict(DATA)))


def test_weights_clusters_and_counts():
    weighted = fitted(sample_weight="weight").table()
    assert weighted["coefficient"].tolist() == pytest.approx(IN_R["weighted"], abs=1e-8)
    fit = fitted(cluster="patient")
    reach = (fit.table()["coefficient_high"] - fit.table()["coefficient"]).to_numpy()
    assert reach / student.ppf(0.975, 24 - 4) == pytest.approx(IN_R["cluster_error"], rel=1e-6)
    assert fit.added_value("b").method.name == "robust Wald"
    repeated = fitted(DATA.loc[DATA.index.repeat(DATA["fold"])]).table()
    pd.testing.assert_frame_equal(fitted(counts="fold").table(), repeated)


@pytest.mark.parametrize("first_site", [1, 2])
def test_optimism_is_that_of_rms_validate(first_site):
    rows = DATA[DATA["site"].between(first_site, 2)]
    fit = fitted(rows, [*MARKERS, "kind_1", "kind_2"], n_boot=20_000)
    [expected] = IN_R[f"optimism_from_site_{first_site}"]
    assert fit.optimism == pytest.approx(expected, abs=0.0015)  # three errors of their difference
    assert [fit.corrected_slope] == pytest.approx(IN_R[f"slope_from_site_{first_site}"], abs=0.01)
    assert fit.corrected_auc == fit.apparent_auc - fit.optimism


def test_units_change_only_the_coefficients():
    fit, plain = fitted(DATA.assign(a=DATA["a"] * 1e7 + 3e9)), fitted()
    assert fit.coefficients["a"].estimate * 1e7 == pytest.approx(plain.coefficients["a"].estimate)
    assert fit.optimism == pytest.approx(plain.optimism)


def test_graded_markers_count_as_their_ranks():
    grades = pd.Categorical.from_codes(DATA["kind"] - 1, ["low", "mid", "high"], ordered=True)
    fit = fitted(DATA.assign(kind=grades), ["a", "kind"])
    expected = fitted(markers=["a", "kind"]).predict(DATA)
    assert fit.predict({"a": DATA["a"], "kind": list(grades)}) == pytest.approx(expected)
    assert np.isnan(fit.predict({"a": [None, 1.0], "kind": ["low", "mid"]})).tolist() == [1, 0]


@pytest.mark.parametrize(
    ("column", "message"),
    [
        (DATA["y"] * 2 - DATA["a"], "separated by a weighted sum"),
        ((DATA["y"] * (DATA["kind"] == 1)), "separated by 'x'"),
        (DATA["a"] * 3 + 1, "linear function"),
        (5, "'x' has one value"),
        (DATA["b"].where(DATA.index > 0, np.inf), "infinite"),
    ],
)
def test_what_cannot_be_fitted_says_why(column, message):
    with pytest.raises(rp.InputError, match=message):
        fitted(DATA.assign(x=column), ["a", "x"])


def test_an_extreme_marker_is_no_separation():
    far = DATA["a"].where(DATA.index != DATA["y"].idxmax(), 500)
    assert np.isfinite(fitted(DATA.assign(a=far)).coefficients["a"].high)


def test_a_figure_calls_its_auc_apparent_and_tests_nested_models_by_likelihood():
    plot, fit = rp.plot_roc("y", "a", data=DATA, combine={"All": MARKERS}), fitted()
    assert list(plot.curves) == ["a", "All"]
    assert f"All, corrected {fit.corrected_auc:.2f}" in words_on(plot)
    assert all("apparent" in text for text in (words_on(plot), plot.caption(), plot.results()))
    assert plot.table()["auc_corrected"][1] == fit.corrected_auc
    [pair] = plot.table("comparisons").itertuples()
    assert (pair.a, pair.b, np.isnan(pair.low)) == ("All", "a", True)
    assert [pair.p_value] == pytest.approx(IN_R["beyond_a_p"])
    assert pickle.loads(pickle.dumps(plot)).table("coefficients").equals(plot.table("coefficients"))


def test_other_cohorts_take_the_training_fit_and_delongs_test():
    options = {"data": DATA, "by": "site", "train": 3, "combine": {"All": MARKERS}}
    plot, rows = rp.plot_roc("y", "a", **options), DATA[DATA["site"] == 2]
    risks = fitted(DATA[DATA["site"] == 3]).predict(rows)
    assert plot.stats["All, 2"].auc == pytest.approx(roc_auc_score(rows["y"], risks))
    assert plot.table()["auc_corrected"].notna().tolist() == [False] * 5 + [True]
    expected = stats.compare(rows["y"], {"All": risks, "a": rows["a"]}).pairs[0]
    found = stats.compare("y", "a", **options).pair("All, 2", "a, 2")
    assert (found.low, found.p_value) == pytest.approx((expected.low, expected.p_value))


def test_a_long_frame_gives_the_same_fit():
    long = DATA.reset_index().melt(["index", "y"], MARKERS).sample(frac=1, random_state=0)
    plot = rp.plot_roc("y", "value", data=long, model="variable", case="index", combine=MARKERS)
    assert plot.table("coefficients")["coefficient"].tolist() == pytest.approx(IN_R["coefficient"])
    with pytest.raises(rp.InputError, match="case="):
        rp.plot_roc("y", "value", data=long, model="variable", combine=MARKERS)


@pytest.mark.parametrize("function", [rp.plot_calibration, rp.plot_report, rp.plot_pr])
def test_a_combination_can_stand_alone(function):
    plot = function("y", data=DATA, combine=MARKERS)
    assert plot.table()["name"].tolist() == ["Combined"]
    assert "apparent" in plot.caption()


@pytest.mark.parametrize(
    ("function", "options", "message"),
    [
        (rp.plot_roc, {"combine": {"a": MARKERS}}, "names a score"),
        (rp.plot_roc, {"combine": ["a", "d"]}, "no column 'd'"),
        (rp.plot_roc, {"combine": ["a", "a"]}, "different markers"),
        (rp.plot_roc, {"combine": MARKERS, "folds": "fold"}, "not runs or folds"),
        (rp.plot_confusion, {"combine": MARKERS}, "does not take combine="),
    ],
)
def test_misuse(function, options, message):
    with pytest.raises(rp.InputError, match=message):
        function("y", "a", data=DATA, **options)


def test_too_few_cases_warn():
    with pytest.warns(rp.RocplotsWarning, match="unreliable"):
        fitted(DATA[:22], ["b", "c", "kind_1"])
