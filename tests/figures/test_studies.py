"""Panels, runs, a training cohort, subgroups, further metrics and overlays."""

import pickle

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import seaborn as sns
from scipy.stats import ks_2samp
from sklearn.metrics import average_precision_score, roc_auc_score, roc_curve
from statsmodels.stats.proportion import proportion_confint

import rocplots as rp
from tests.draw.layout.inspection import faults
from tests.draw.layout.studies import FIGURES, TWO_PANELS
from tests.examples import cohorts, many_classes, seeds, words_on

DATA, MODELS = cohorts(), ["Forest", "Logistic", "Age alone"]
PARTS = dict(list(DATA.groupby("cohort", sort=False)))
RUNS = {"data": seeds(), "model": "method", "case": "id", "run": "seed"}
BINARY = [name for name in FIGURES if not name.startswith("multi")]


def draw(figure, scores="Forest", data=DATA, **options):
    options |= {"folds": data["id"] // 2 % 3} if figure == "cv_roc" else {}
    return getattr(rp, f"plot_{figure}")("y", scores, data=data, **options)


@pytest.mark.parametrize("figure", BINARY)
def test_each_panel_has_the_numbers_of_its_own_rows(figure):
    options = {"mark": "youden"} if figure in ("roc", "pr") else {}
    options |= {"thresholds": [0.2, 0.4]} if figure == "decision_curve" else {}
    options |= {"panels": ["roc", "pr"]} if figure == "report" else {}
    plot = draw(figure, row="cohort", **options)
    table, alone = plot.table(), draw(figure, data=PARTS["External"], **options).table()
    own = table[table["row"] == "External"].reset_index(drop=True)
    pd.testing.assert_frame_equal(own.drop(columns=["name", "row"]), alone.drop(columns="name"))
    assert plot.table("source")["name"].str.contains("External").any()
    assert all(name in words_on(plot) and name in plot.caption() for name in PARTS)
    assert words_on(pickle.loads(pickle.dumps(plot))) == words_on(plot)


@pytest.mark.parametrize("side", [3, 4])
@pytest.mark.parametrize("style", ["paper", "nature", ["paper", {"font.family": "DejaVu Sans"}]])
def test_a_square_grid_fits_a_page_and_is_mostly_data(side, style):
    rows = cohorts(range(side**2), 150)
    plot = rp.plot_roc(
        "y",
        MODELS,
        data=rows,
        col=rows["cohort"] % side,
        row=rows["cohort"] // side,
        width=183,
        style=style,
    )
    sizes = np.array([ax.get_position().size for ax in plot.axes.values()])
    assert plot.figure.get_figheight() * 25.4 <= 210
    assert sizes.prod(axis=1).sum() >= 0.5
    assert np.ptp(sizes, axis=0).max() < 1e-6
    assert words_on(plot).count("Logistic") == 1
    assert faults(plot, "paper" if style != "nature" else style) == []


def test_panels_share_their_axes_their_looks_and_their_decimals():
    plot = draw("roc", MODELS, col="cohort", row="sex", palette={"Logistic": "red"})
    assert list(plot.axes)[:2] == ["Development, F", "Validation, F"]
    assert [letter.get_text() for letter in plot.figure.letters.values()] == list("ABCDEF")
    assert [bool(ax.get_xlabel()) for ax in plot.axes.values()] == [False] * 3 + [True] * 3
    assert {c.get_color() for name, c in plot.curves.items() if "Logistic" in name} == {"#ff0000"}
    assert list(plot.table())[:4] == ["name", "model", "col", "row"]
    assert len(plot.table("comparisons")) == 18
    plot.ax.set_xlim(0, 0.5)
    assert plot.axes["External, M"].get_xlim() == (0, 0.5)
    assert faults(plot, "paper") == []


def test_a_cell_may_be_empty_and_lack_a_model():
    long = DATA.melt(["y", "id", "cohort", "sex"], MODELS[:2], "method", "score")
    long = long.query("not (cohort == 'Development' and (sex == 'F' or method == 'Forest'))")
    plot = draw(
        "roc", "score", long, model="method", case="id", col="cohort", row="sex", order=list(PARTS)
    )
    assert (
        plot.axes["Development, M"].get_position().x0 < plot.axes["Validation, F"].get_position().x0
    )
    assert (
        plot.curves["Logistic, Development, M"].get_color()
        == plot.curves["Logistic, External, F"].get_color()
    )


def test_models_and_the_cohorts_of_a_dict_make_panels():
    assert list(draw("roc", MODELS, col="model").axes) == MODELS
    labels, scores = (
        {name: rows[column] for name, rows in PARTS.items()} for column in ("y", "Forest")
    )
    assert list(rp.plot_roc(labels, scores, col="group").axes) == list(PARTS)
    classes, matrix = many_classes(3, 1.5, 300)
    plot = rp.plot_multiclass_roc(classes, matrix, col=np.repeat(["a", "b"], 150))
    assert (
        plot.stats["b, macro"].auc == rp.stats.multiclass_roc(classes[150:], matrix[150:]).macro.auc
    )


def test_models_by_groups_take_colour_and_dashes():
    curves = draw("roc", MODELS[:2], by="sex").curves
    assert (
        curves["Forest, F"].get_color()
        == curves["Forest, M"].get_color()
        != curves["Logistic, F"].get_color()
    )
    assert [line.get_linestyle() for line in curves.values()] == ["-", "--", "-", "--"]


def test_under_seaborn_the_numbers_and_labels_stay():
    grid = sns.FacetGrid(DATA, col="cohort", height=3.5).map_dataframe(rp.plot_roc, "y", "Forest")
    said = words_on(grid.figure)
    assert all(f"{roc_auc_score(rows['y'], rows['Forest']):.2f}" in said for rows in PARTS.values())
    assert "specificity" in grid.axes[0, 0].get_xlabel()
    assert plt.get_fignums() == [grid.figure.number]


@pytest.mark.parametrize("figure", BINARY)
def test_runs_give_a_mean_or_a_clear_refusal(figure):
    if figure in TWO_PANELS:
        with pytest.raises(rp.InputError, match="has 4 runs"):
            draw(figure, "score", **RUNS)
    else:
        plot = draw(figure, "score", **RUNS)
        assert "Of 160 observations" in plot.caption()
        assert any(column.endswith("_sd") for column in plot.table())
        assert "nan" not in words_on(plot) + plot.caption() + plot.table_text()


def test_the_legend_of_runs_and_their_marks():
    plot = draw("roc", "score", **RUNS, mark={"fpr": 0.1})
    runs = [rows for _, rows in RUNS["data"].query("method == 'Ours'").groupby("seed")]
    aucs = [roc_auc_score(rows["y"], rows["score"]) for rows in runs]
    found = [
        max(t for f, t, _ in zip(*roc_curve(r["y"], r["score"]), strict=True) if f <= 0.1)
        for r in runs
    ]
    assert f"{np.mean(aucs):.2f} ± {np.std(aucs, ddof=1):.2f}" in words_on(plot)
    assert plot.table("runs")["auc"][4:].tolist() == pytest.approx(aucs)
    assert plot.table()["sensitivity"][1] == pytest.approx(np.mean(found))
    assert plot.table("cutoffs")["sensitivity"][4:].tolist() == pytest.approx(found)


@pytest.mark.parametrize(
    "figure",
    ["roc", "hist_roc", "confusion", "report", "threshold_metrics", "pr", "threshold_scatter"],
)
def test_other_cohorts_take_the_training_cut_off(figure):
    plot = draw(figure, row="cohort", train="Validation", mark="youden")
    fpr, tpr, thresholds = roc_curve(PARTS["Validation"]["y"], PARTS["Validation"]["Forest"])
    threshold, table = thresholds[np.argmax(tpr - fpr)], plot.table("cutoffs")
    assert table["threshold"].tolist() == [threshold] * 3
    assert table["tp"].tolist() == [
        (rows["y"] & (rows["Forest"] >= threshold)).sum() for rows in PARTS.values()
    ]
    assert table["sensitivity_oob"].isna().tolist() == [True, False, True]
    assert "chosen in Validation to maximise Youden's J, and applied unchanged" in plot.caption()


def test_the_printed_cut_off_splits_every_cohort_as_the_exact_one_does():
    plot = draw("roc", by="cohort", train="Development")
    [printed] = {float(text.split(")")[0]) for text in plot.results().split("≥ ")[1:]}
    assert ((DATA["Forest"] >= printed) == (DATA["Forest"] >= plot.table()["threshold"][0])).all()


def test_the_share_between_rule_out_and_rule_in():
    marks = [{"sensitivity": 0.95, "label": "Rule out"}, {"specificity": 0.95, "label": "Rule in"}]
    plot = draw("roc", col="cohort", train="Development", mark=marks)
    table, scores = plot.table(), PARTS["External"]["Forest"]
    assert table["share_between"][4] == pytest.approx(
        scores.between(*table["threshold"][:2], "left").mean()
    )
    assert "Rule out <" in words_on(plot)
    assert "Rule in ≥" in words_on(plot)


def test_a_point_of_another_curve_is_a_mark_for_grades_too():
    grades = pd.cut(DATA["Forest"], [0, 0.2, 0.5, 0.8, 1], labels=["1", "2", "3", "4"])
    point = rp.stats.roc(DATA["y"], grades).at("3")
    assert rp.plot_roc(DATA["y"], grades, mark=point).table()["tp"][0] == point.tp


def test_a_forest_has_an_overall_row_and_a_test_for_each_factor():
    rows = DATA.assign(sex=DATA["sex"].mask(DATA["id"] < 20))
    plot = draw("auc_forest", MODELS[:2], rows, by=["sex", "cohort"], nan_policy="omit")
    table = plot.table().set_index("name")
    assert (table["n_pos"] + table["n_neg"])[["Forest, Overall", "Forest, sex: F"]].tolist() == [
        720,
        350,
    ]
    expected = rp.stats.compare("y", "Logistic", data=DATA, by="cohort").p_value
    assert table["p_value"]["Logistic, cohort: External"] == expected
    assert f"{expected:.2f}" in words_on(plot)
    assert "20 for sex" in plot.caption()
    heights = {name: line.get_ydata()[0] for name, line in plot.curves.items()}
    assert heights["Forest, sex: F"] < heights["Logistic, sex: F"] < heights["Forest, sex: M"]


def test_a_baseline_of_one_run_stands_among_the_others():
    rows = seeds(datasets="ABC").query("method == 'Ours' or seed == 0")
    options = RUNS | {"data": rows, "col": "dataset", "style": "neurips"}
    plot = draw("roc", "score", **options, metrics=["auc", {"fpr": 0.1}])
    assert plot.table()["runs"].tolist() == [1, 4] * 3
    assert "mean of 1–4 runs" in plot.caption()
    assert [words_on(plot).count(text) for text in ("n = 160", "TPR at FPR 0.1")] == [3, 3]


def test_a_model_has_one_scale_in_all_panels():
    rows = DATA.assign(
        marker=np.exp(DATA["Forest"] * np.where(DATA["cohort"] == "Development", 14, 1))
    )
    plot = draw("hist_roc", "marker", rows, row="cohort")
    assert len({ax.get_xscale() for name, ax in plot.axes.items() if "hist" in name}) == 1


def test_a_pair_of_multiclass_models_has_one_holm_p():
    labels, scores = many_classes(3, 1.2, 300)
    models = {
        f"m{at}": scores + at * np.cos(np.arange(900) * (at + 1)).reshape(-1, 3) / 2
        for at in range(3)
    }
    plot = rp.plot_multiclass_roc(labels, models)
    p_value = plot.table("comparisons").set_index(["a", "b"])["p_adjusted"][
        "m0, macro", "m1, macro"
    ]
    assert f"adjusted p = {rp.NumberFormat().p_value(p_value)})" in plot.results()
    assert "the 15 pairwise comparisons" in plot.methods()


def test_metrics():
    y, score = DATA["y"], DATA["Forest"]
    plot = draw("roc", metrics=["gini", "ap", "ks", {"fpr": 0.05}, {"tpr": 0.9}], mark=None)
    (fpr, tpr, _), row = roc_curve(y, score), plot.table().iloc[0]
    expected = [
        2 * roc_auc_score(y, score) - 1,
        average_precision_score(y, score),
        ks_2samp(score[y], score[~y])[0],
    ]
    expected += [tpr[fpr <= 0.05].max(), fpr[tpr >= 0.9].min()]
    assert row[["gini", "ap", "ks", "tpr_at_fpr_0.05", "fpr_at_tpr_0.9"]].tolist() == pytest.approx(
        expected
    )
    assert row["fpr_at_tpr_0.9_low"] == pytest.approx(
        1 - rp.stats.roc(y, score).specificity_interval(0.9).high
    )
    assert "TPR at FPR 0.05" in words_on(plot)


def test_overlays_have_their_rows_and_are_called_given():
    published = {
        "Smith": rp.Curve([1, 0, 0.5], [1, 0, 0.75]),
        "Doctors": rp.Point(tp=8, fn=2, fp=3, tn=17),
    }
    plot = draw("roc", overlay=published)
    table = plot.table().set_index("name")
    assert table["auc"]["Smith"] == 0.625
    assert table.loc["Doctors", ["specificity_low", "specificity_high"]].tolist() == pytest.approx(
        proportion_confint(17, 20, method="wilson")
    )
    assert "Given, and not computed from these data: Smith" in plot.caption()
    assert all(name in words_on(plot) for name in published)
    grid = draw("det", col="cohort", overlay={"External": published})
    assert [name for name in grid.curves if "Smith" in name] == ["Smith, External"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: draw("roc", col="cohort", row="sex", col_wrap=2), "cannot go with row="),
        (lambda: draw("roc", col_wrap=2), "Add that"),
        (lambda: draw("roc", col="cohort", zoom=True), "for one panel"),
        (lambda: draw("roc", col="cohort", order=["Extrenal"]), "'Extrenal'"),
        (lambda: draw("roc", col="cohort", train="Training"), "'Development', 'Validation'"),
        (lambda: draw("calibration", col="cohort", train="Development"), "chooses none"),
        (lambda: draw("calibration", folds="sex"), "without folds="),
        (lambda: draw("roc", MODELS, model="sex"), "names each row's model"),
        (lambda: draw("roc", "score", **RUNS, band=True), "no confidence band"),
        (lambda: draw("roc", metrics=["f1"]), "'gini'"),
        (lambda: draw("roc", overlay={"a": (0.8, 0.9)}), "rocplots.Point"),
        (
            lambda: draw(
                "auc_forest", by=["sex", "cohort"], compare=("sex: F", "cohort: External")
            ),
            "share cases",
        ),
        (lambda: rp.Point(sensitivity=80, specificity=90), "sensitivity"),
        (lambda: rp.Point(sensitivity=0.8, tp=3), "or else tp"),
        (lambda: rp.Curve([1, 0.8, 0], [0, 0.7, 1]), "1 − specificity"),
    ],
)
def test_what_has_no_meaning_is_refused(call, message):
    with pytest.raises(rp.InputError, match=message):
        call()
    assert plt.get_fignums() == []


def test_a_cutoff_for_all_panels_is_said_once():
    plot = rp.plot_report(
        "y", ["Forest", "Logistic"], data=cohorts(), row="cohort", train="Development"
    )
    printed = plot.table_text().split("≥ ")[1].split()[0]
    assert words_on(plot).count(f"Forest, cut-off ≥ {printed}") == 1
