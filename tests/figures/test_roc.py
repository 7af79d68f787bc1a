import re

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.lines import Line2D
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import GaussianNB

import rocplots as rp
from tests.examples import S, Y, area_under, three_models, words_on

y, risks = three_models()


def shaded_area(plot):
    x, height = plot.ax.patches[0].get_xy().T
    return abs(np.trapezoid(height, x))


def test_three_models_on_the_fair_data():
    survey = sm.datasets.fair.load_pandas().data
    X, labels = survey.drop(columns="affairs"), survey["affairs"] > 0
    train, test, known, truth = train_test_split(
        X, labels, test_size=0.3, stratify=labels, random_state=1
    )
    models = {
        "logistic": LogisticRegression(max_iter=1000).fit(train, known),
        "forest": RandomForestClassifier(300, min_samples_leaf=20, random_state=1).fit(
            train, known
        ),
        "Bayes": GaussianNB().fit(train, known),
    }
    pairs = [("forest", "Bayes"), ("forest", "logistic")]
    plot = rp.plot_roc(truth, models, X=test, ci="bootstrap", n_boot=1000, compare=pairs)
    table, differences = plot.table(), plot.table("comparisons").set_index(["a", "b"]).loc[pairs]
    exact = [[0.757, 0.392, 0.281], [0.764, 0.394, 0.350], [0.738, 0.356, 0.327]]
    np.testing.assert_allclose(table[["auc", "youden", "threshold"]], exact, atol=0.0011)
    limits = [[0.734, 0.780], [0.741, 0.786], [0.716, 0.761]]
    np.testing.assert_allclose(table[["auc_low", "auc_high"]], limits, atol=0.003)
    paired = [[0.026, 0.013, 0.039], [0.007, -0.005, 0.019]]
    np.testing.assert_allclose(differences[["difference", "low", "high"]], paired, atol=0.003)
    assert "n = 1,910; prevalence 32.3%" in words_on(plot)
    assert "with percentile limits and 1,000 resamples" in plot.methods()


def test_vertices_come_in_order():
    line = rp.plot_roc(Y, S, drop_intermediate=True).curves["Model"]
    np.testing.assert_allclose(line.get_xydata() * 3, [(0, 0), (0, 2), (1, 2), (1, 3), (3, 3)])


def test_an_ordinal_score_is_a_polyline():
    line = rp.plot_roc([1, 0, 1, 0, 0, 1], [0.5, 0.2, 0.8, 0.5, 0.5, 0.5]).curves["Model"]
    assert line.get_drawstyle() == "default"
    np.testing.assert_allclose(line.get_xydata() * 3, [(0, 0), (0, 1), (2, 3), (3, 3)])


@pytest.mark.filterwarnings("ignore::rocplots.RocplotsWarning")
@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.integers(0, 10**6), st.sampled_from([1, 3, 12]), st.sampled_from(["higher", "lower"]))
def test_the_picture_is_the_number(seed, decimals, direction):
    rng, sign = np.random.default_rng(seed), 1 if direction == "higher" else -1
    labels = np.arange(200) % 3 == 0
    scores = sign * (rng.normal(size=200) + labels).round(decimals)
    plot = rp.plot_roc(labels, scores, direction=direction)
    row, text = plot.table().iloc[0], words_on(plot)
    plt.close()
    assert area_under(plot.curves["Model"]) == pytest.approx(roc_auc_score(labels, sign * scores))
    assert f"{row.auc:.2f} ({row.auc_low:.2f}–{row.auc_high:.2f})" in text
    printed = float(re.search(f"{'≥' if sign > 0 else '≤'} (\\S+)", text)[1].replace("−", "-"))
    called = sign * scores >= sign * printed
    assert ((called & labels).sum(), (called & ~labels).sum()) == (row.tp, row.fp)


def test_a_reversed_score_is_drawn_under_the_diagonal():
    with pytest.warns(rp.RocplotsWarning, match="direction") as caught:
        plot = rp.plot_roc(Y, 1 - S)
    assert [warning.filename for warning in caught] == [__file__]
    assert area_under(plot.curves["Model"]) == pytest.approx(1 / 9)


def test_constant_scores_get_no_marker():
    with pytest.warns(rp.RocplotsWarning):
        plot = rp.plot_roc(Y, [0.3] * 6)
    assert "≥" not in words_on(plot)
    assert "none is marked" in plot.caption()


def test_one_positive_states_why_it_has_no_interval():
    plot = rp.plot_roc([0, 0, 0, 1], [0.1, 0.3, 0.6, 0.4])
    assert "0.667" in words_on(plot)
    assert "CI" not in words_on(plot)
    assert "No interval" in plot.caption()


def test_which_pairs_are_printed():
    assert words_on(rp.plot_roc(y, risks)).count(" − Age alone") == 2
    assert "ΔAUC" not in words_on(rp.plot_roc(y, risks, compare=None))
    four = risks | {"Fourth": risks["Forest"] + risks["Logistic"]}
    joint = rp.plot_roc(y, four)
    assert "all 4 AUCs are equal gave p < 0.001" in joint.results()
    assert "ΔAUC" not in words_on(joint)
    assert len(joint.table("comparisons")) == 6
    picked = rp.plot_roc(y, four, compare=("Fourth", "Forest"))
    pair = rp.stats.compare(y, four).pair("Fourth", "Forest")
    assert f"Fourth − Forest {pair.difference:.3f}".replace("-", "−") in words_on(picked)
    assert "Holm" not in words_on(picked) + picked.caption() + picked.table_text("comparisons")
    assert picked.table("comparisons").p_adjusted.tolist() == [pair.p_value]
    with pytest.raises(rp.InputError, match="Fifth"):
        rp.plot_roc(y, four, compare=("Fourth", "Fifth"))


def test_the_comparison_follows_ci_unless_test_is_given():
    for options, method in [
        ({"ci": "delong"}, "delong"),
        ({"ci": None, "test": "bootstrap"}, "bootstrap"),
    ]:
        table = rp.plot_roc(y, risks, n_boot=100, **options).table("comparisons")
        pd.testing.assert_frame_equal(
            table, rp.stats.compare(y, risks, method=method, n_boot=100).table()
        )


def test_groups_are_compared_unpaired_and_show_their_own_sizes():
    plot = rp.plot_roc(y, risks["Forest"], by=np.where(np.arange(300) < 100, "A", "B"))
    assert "Unpaired difference" in words_on(plot)
    assert "Prevalence" in words_on(plot)
    assert (plot.table().n_pos + plot.table().n_neg).tolist() == [100, 200]


def test_non_inferiority():
    two = {name: risks[name] for name in ("Logistic", "Forest")}
    plot = rp.plot_roc(y, two, margin=0.15)
    expected = rp.stats.compare(y, two).non_inferiority("Logistic", "Forest", 0.15).p_value
    assert plot.table("comparisons").p_non_inferiority[0] == expected
    assert f"Non-inferiority, margin 0.15 {expected:.3f}" in words_on(plot)
    assert re.search(f"Logistic minus Forest.*non-inferiority p = {expected:.3f}", plot.results())


@pytest.mark.parametrize(("standardize", "text"), [(False, "0.389"), (True, "0.852")])
def test_a_partial_auc_is_labelled_as_what_it_is(standardize, text):
    plot = rp.plot_roc(Y, S, partial_fpr=(0, 0.5), standardize=standardize)
    assert text in words_on(plot)
    assert ("Standardised pAUC" in words_on(plot)) == standardize
    assert ("standardised (McClish 1989)" in plot.methods()) == standardize


@pytest.mark.parametrize("axis", ["fpr", "tpr"])
@pytest.mark.parametrize("span", [(0, 1 / 3), (1 / 3, 1), (0.1, 0.5), (0.7, 0.9), (2 / 3, 1)])
@pytest.mark.parametrize("scores", [S, S.round(0) + (S > 0.2)])
def test_the_shading_is_the_partial_auc(axis, span, scores):
    plot = rp.plot_roc(Y, scores, **{f"partial_{axis}": span})
    assert shaded_area(plot) == pytest.approx(plot.table().partial_auc[0])


def test_bands_and_smoothing_draw_what_stats_gives():
    plot = rp.plot_roc(y, risks["Forest"], band="simultaneous", smooth=True)
    roc = plot.stats["Model"]
    band = roc.band("simultaneous")
    assert shaded_area(plot) == pytest.approx(
        np.trapezoid(band.high - band.low, band.fpr), abs=1e-3
    )
    assert area_under(plot.curves["Model, binormal"]) == pytest.approx(roc.smooth().auc, abs=2e-4)
    assert "simultaneous" in plot.caption()


def test_marks_and_what_the_caption_says_of_them():
    plot = rp.plot_roc(Y, S, mark=[0.55, "f1", {"specificity": 1}], prevalence=0.1, n_boot=50)
    assert plot.table().threshold.tolist() == [0.55, 0.7, 0.7]  # F1 is best at 0.4 in the sample
    assert plot.table().ppv[0] == pytest.approx(0.1 * 2 / (0.1 * 2 + 0.9 * 1))
    assert plot.table("cutoffs").ppv[0] == pytest.approx(2 / 11)
    for phrase in (
        "(≥ 0.55) was specified",
        "chosen on these data to maximise F1",
        "prevalence of 10%",
    ):
        assert phrase in plot.methods()


def test_each_model_can_have_its_own_mark():
    table = rp.plot_roc(y, risks, mark={"Forest": 0.2, "Logistic": [0.3, 0.4]}).table()
    np.testing.assert_equal(table.threshold.to_numpy(), [0.2, 0.3, 0.4, np.nan])


def test_a_category_is_marked_by_name():
    grades = pd.Categorical(
        ["low", "low", "mid", "mid", "high", "high"], ["low", "mid", "high"], ordered=True
    )
    assert "≥ high" in words_on(rp.plot_roc(Y, grades))


def test_a_zoom_never_hides_a_curve():
    assert rp.plot_roc(y, risks, zoom=(0.2, 0.6)).axes["zoom"].get_xlim()[1] == 0.2
    with pytest.warns(rp.RocplotsWarning):
        plot = rp.plot_roc(y, -risks["Forest"], zoom=True)
    assert plot.axes["zoom"] in plot.figure.axes


def test_restyling_a_curve_reaches_its_marker_and_legend():
    plot = rp.plot_roc(Y, S)
    plot.curves["Model"].set(color="#aa00aa")
    plot.figure.canvas.draw()
    assert "#1560a8" not in {str(line.get_color()) for line in plot.figure.findobj(Line2D)}


def test_a_second_call_joins_the_first_on_the_same_axes():
    first = rp.plot_roc(y, {"Forest": risks["Forest"]})
    second = rp.plot_roc(y, {"Logistic": risks["Logistic"]}, ax=first.ax)
    assert first.curves["Forest"].get_color() != second.curves["Logistic"].get_color()
    assert words_on(first).count("n = 300") == 1
    assert {"Forest", "Logistic"} <= {text.get_text() for text in first.ax.get_legend().get_texts()}


def test_the_legend_can_be_removed_or_replaced_and_the_axes_cleared():
    plot = rp.plot_roc(y, risks)
    plot.ax.get_legend().remove()
    assert "AUC" not in words_on(plot)
    assert [text.get_text() for text in plot.ax.legend().get_texts()] == list(risks)
    plot.ax.clear()
    assert "Forest" not in words_on(rp.plot_roc(Y, S, ax=plot.ax))


def test_a_stated_prevalence_reaches_a_cost():
    roc = rp.stats.roc(y, risks["Forest"])
    plot = rp.plot_roc(y, risks["Forest"], mark={"criterion": "cost", "cost": 5}, prevalence=0.02)
    assert plot.table().threshold[0] == roc.best("cost", cost=5, prevalence=0.02).threshold
    assert plot.table().threshold[0] != roc.best("cost", cost=5).threshold


def test_a_scale_that_counts_down_prints_the_rule_that_was_applied():
    grades = pd.Categorical([5, 4, 3, 3, 2, 1], [5, 4, 3, 2, 1], ordered=True)
    assert "≤ 3 (Se 1.00, Sp 0.67)" in words_on(rp.plot_roc(Y, grades, mark=3))


def test_a_threshold_in_the_wrong_units_warns():
    with pytest.warns(rp.RocplotsWarning, match="outside the scores"):
        rp.plot_roc(Y, S, mark=50)


def test_a_comparison_of_partial_areas_says_so():
    plot = rp.plot_roc(y, risks, partial_fpr=(0, 0.2), margin=0.05)
    assert set(plot.table("comparisons").measure) == {"raw partial AUC"}
    assert "margin of 0.05 in partial AUC" in plot.methods()


@pytest.mark.parametrize("shifts", [(3.5, 3), (2, 1.5), (1, 0.5)])
def test_a_zoom_always_enlarges(shifts):
    plot = rp.plot_roc(*three_models(shifts=shifts), zoom=True)
    plot.figure.draw_without_rendering()
    assert (
        plot.axes["zoom"].transData.get_matrix()[0, 0] > 1.25 * plot.ax.transData.get_matrix()[0, 0]
    )


def test_the_caption_names_the_model_and_its_groups():
    caption = rp.plot_roc(y, {"CRP": risks["Forest"]}, by={"site": np.arange(300) % 2}).caption()
    assert "curves of CRP, by site." in caption
