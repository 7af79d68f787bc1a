"""What figures and their text report about a combination, where it was fitted."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from sklearn.linear_model import LogisticRegression

import rocplots as rp
from tests.examples import words_on

RNG = np.random.default_rng(0)
Y = RNG.random(240) < 0.4
PATIENTS = pd.DataFrame({name: RNG.normal(size=240) + 0.8 * Y for name in "ab"})
PATIENTS = PATIENTS.assign(y=Y, cohort=np.repeat(["Training", "Validation"], 120))
MODELS = {"Small": ["a"], "Large": ["a", "b"]}
OPTIONS = {"data": PATIENTS, "combine": MODELS, "train": "Training", "n_boot": 200}


def test_report_gives_the_corrected_slope_and_no_value_fixed_by_the_fit():
    plot = rp.plot_report("y", None, row="cohort", **OPTIONS)
    table = plot.table().set_index(["row", "model"])
    fit = rp.stats.combine("y", ["a", "b"], data=PATIENTS[:120], n_boot=200)
    assert table["slope"]["Training", "Large"] == pytest.approx(fit.corrected_slope)
    assert table.loc["Training", ["slope_low", "intercept", "oe_ratio"]].isna().all(axis=None)
    assert table.loc["Validation", ["slope_low", "intercept", "oe_ratio"]].notna().all(axis=None)
    assert "AUC and calibration slope of a regression were corrected" in plot.methods()
    for text in (plot.caption(), plot.results(), plot.table_text("results"), plot.table_text()):
        assert "slope is corrected for optimism" in " ".join(text.split())


@pytest.mark.parametrize("figure", ["decision_curve", "calibration", "gains"])
def test_figure_without_auc_has_no_auc_sentence(figure):
    plot = getattr(rp, f"plot_{figure}")("y", None, data=PATIENTS, combine=MODELS)
    assert "AUC" not in plot.caption() + plot.methods() + plot.results()
    assert "apparent" in plot.methods()


def test_partial_auc_of_nested_models_has_no_p_value_where_fitted():
    plot = rp.plot_roc("y", None, col="cohort", partial_fpr=(0, 0.5), **OPTIONS)
    p_values = plot.table("comparisons").set_index("col")["p_value"]
    assert p_values.isna().to_dict() == {"Training": True, "Validation": False}
    assert "likelihood-ratio p" not in plot.results() + words_on(plot)


@pytest.mark.parametrize(
    ("name", "scale", "increment", "phrase"),
    [
        ("x", 1e-9, 1e-9, "per 10⁻⁹ units of x"),
        ("x (copies/mL)", 1e8, 1e8, "per 10⁸ copies/mL of x"),
        ("x (pg/mL)", 2e3, 1e3, "per 1,000 pg/mL of x"),
        ("Age, years", 10, 1, "per year of Age"),
        ("EF (%)", 10, 1, "per percentage point of EF"),
    ],
)
def test_odds_ratio_is_for_a_stated_increment(name, scale, increment, phrase):
    plot = rp.plot_roc(Y, {name: PATIENTS["a"] * scale}, combine=[name], n_boot=50)
    fit = sm.Logit(Y, sm.add_constant(PATIENTS["a"])).fit(disp=False)
    expected = np.exp(fit.params["a"] * increment / scale)
    row = plot.table("coefficients").iloc[1]
    assert [row["odds_ratio"], row["increment"]] == pytest.approx(
        [expected, increment], rel=1e-6, abs=0
    )
    assert f"odds ratio was {expected:.2f} (" in plot.results()
    assert phrase in plot.results()
    assert ("Increment" in plot.table_text("coefficients")) == (increment != 1)


def test_lower_limit_of_a_small_odds_ratio_does_not_round_to_zero():
    scores = {"x": PATIENTS["a"] / -8}
    plot = rp.plot_roc(Y, scores, combine=["x"], direction="lower", n_boot=50)
    lower_limit = plot.table("coefficients")["odds_ratio_low"][1]
    assert 1e-4 < lower_limit < 1e-3
    assert f"CI {lower_limit:.4f}–" in plot.results()


def test_near_separation_warns_and_prints_a_power_of_ten():
    scores = np.linspace(-2, 2, 400)
    y = scores > 0
    y[[199, 200]] = True, False
    with pytest.warns(rp.RocplotsWarning, match="nearly separated"):
        plot = rp.plot_roc(y, {"x": scores}, combine=["x"], n_boot=50)
    for text in (plot.results(), plot.table_text("coefficients")):
        assert "nearly separated" in text
        mantissa = f"{plot.table('coefficients')['odds_ratio'][1]:.1e}"[:3]
        assert f"{mantissa} × 10" in text


def test_advice_on_folds_works():
    with pytest.raises(rp.InputError, match="pass a LogisticRegression with cv="):
        rp.plot_roc("y", None, data=PATIENTS, folds=np.arange(240) % 3, combine=["a", "b"])
    plot = rp.plot_roc("y", LogisticRegression(), data=PATIENTS, X=["a", "b"], cv=3)
    assert len(plot.table("folds")) == 3


def test_advice_on_figures_without_combine_works():
    with pytest.raises(rp.InputError, match=r"stats\.combine, and pass its predictions"):
        rp.plot_confusion("y", "a", data=PATIENTS, combine=["a", "b"])
    risks = rp.stats.combine("y", ["a", "b"], data=PATIENTS).predict(PATIENTS)
    assert rp.plot_confusion(Y, risks).table()["tp"][0] == (risks[Y] >= 0.5).sum()
