"""One picture for each figure and main option, in the font that matplotlib ships."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import seaborn as sns

import rocplots as rp
from tests import examples

DEJAVU = {"font.family": "DejaVu Sans"}
DPI, TOLERANCE = 110, 0.1

y, risks = examples.three_models()
one, two = risks["Forest"], dict(list(risks.items())[:2])
sites = np.array(["Leeds", "Oslo", "Turin", "Graz"])[np.arange(300) % 4]
grades = pd.cut(
    one, [0, 0.1, 0.3, 0.6, 0.85, 1], labels=["none", "low", "mid", "high", "very high"]
)
rare = examples.three_models(20_000, 0.01, (3.0, 2.2))
strong = examples.three_models(1500, shifts=(3.4, 2.8))
coinciding = np.vstack([0.85 * np.eye(3) + 0.05, 0.7 * np.eye(3) + 0.1])

patients = examples.cohorts()
followed = {"data": examples.follow_up(), "time": "years"}
zones = [{"sensitivity": 0.95, "label": "Rule out"}, {"specificity": 0.95, "label": "Rule in"}]
runs = {"model": "method", "case": "id", "run": "seed"}
runs["data"] = examples.seeds(shifts=(0.8, 1.9, 1.3), datasets=("Digits", "Objects", "Scenes"))
published = {
    "Smith 2020": rp.Curve([0, 0.1, 0.3, 0.6, 1], [0, 0.4, 0.7, 0.9, 1]),
    "Clinicians": rp.Point(tp=50, fn=35, fp=20, tn=120),
}


def on_plain_axes():
    with plt.style.context("default"):
        _, ax = plt.subplots(layout="constrained")
    return rp.plot_roc(y, risks, ax=ax, title="On plain axes")


def composed():
    figure, (left, right) = rp.subplots(1, 2, style=["nature", DEJAVU])
    left.hist([one[~y], one[y]], label=["Well", "Ill"])
    left.set(xlabel="Risk", ylabel="Patients", title="Own panel")
    left.legend()
    rp.plot_roc(y, one, ax=right)
    return figure


def ordinary_plot():
    with rp.style_context(DEJAVU):
        figure, ax = plt.subplots()
        sns.ecdfplot(x=one, hue=np.where(y, "Ill", "Well"), ax=ax)
        ax.set(xlabel="Risk")
        sns.move_legend(ax, "center")
    return figure


PICTURES = {
    "roc_one": lambda: rp.plot_roc(y, one),
    "roc_three": lambda: rp.plot_roc(y, risks),
    "roc_double": lambda: rp.plot_roc(y, risks, width="double", ci="bootstrap", n_boot=200),
    "roc_seven": lambda: rp.plot_roc(*examples.three_models(shifts=np.linspace(2.2, 0.4, 7))),
    "roc_groups": lambda: rp.plot_roc(y, one, by=sites, compare=("Oslo", "Graz")),
    "roc_pointwise": lambda: rp.plot_roc(y, two, band="pointwise", margin=0.05),
    "roc_simultaneous": lambda: rp.plot_roc(
        y, one, band="simultaneous", cluster=np.arange(300) // 3
    ),
    "roc_partial_fpr": lambda: rp.plot_roc(y, two, partial_fpr=(0, 0.2), mark=None),
    "roc_partial_tpr": lambda: rp.plot_roc(y, one, partial_tpr=(0.8, 1), standardize=True),
    "roc_ordinal_smooth": lambda: rp.plot_roc(y, {"Reader": grades}, smooth=True),
    "roc_log": lambda: rp.plot_roc(*rare, xscale="log", mark={"fpr": 0.001}),
    "roc_zoom": lambda: rp.plot_roc(*strong, zoom=True),
    "roc_lower": lambda: rp.plot_roc(
        y, -one, direction="lower", mark=[-0.2, {"specificity": 0.95}]
    ),
    "roc_talk_dark": lambda: rp.plot_roc(y, two, style=["talk", "dark", DEJAVU]),
    "roc_greyscale": lambda: rp.plot_roc(y, risks, style=["greyscale", DEJAVU]),
    "roc_plain_axes": on_plain_axes,
    "hist_small": lambda: rp.plot_hist_roc(examples.TEN_EACH, examples.OVERLAPPING, stacked=True),
    "hist_overlaid": lambda: rp.plot_hist_roc(y, one),
    "hist_rare_skewed": lambda: rp.plot_hist_roc(rare[0], rare[1]["Logistic"] * 900),
    "hist_ordinal_single": lambda: rp.plot_hist_roc(y, grades, width="single"),
    "hist_three": lambda: rp.plot_hist_roc(y, risks),
    "hist_density": lambda: rp.plot_hist_roc(y, one, kind="density"),
    "hist_strip": lambda: rp.plot_hist_roc(y, one, kind="strip"),
    "hist_violin": lambda: rp.plot_hist_roc(y, one, kind="violin"),
    "scatter": lambda: rp.plot_threshold_scatter(*examples.noisy_feature()),
    "scatter_truth": lambda: rp.plot_threshold_scatter(*examples.noisy_feature(), truth=True),
    "scatter_dense": lambda: rp.plot_threshold_scatter(*examples.three_models(60_000, shifts=[2])),
    "multiclass_three": lambda: rp.plot_multiclass_roc(*examples.many_classes(3, 1.6)),
    "multiclass_ten": lambda: rp.plot_multiclass_roc(*examples.many_classes(10, 4)),
    "multiclass_hundred": lambda: rp.plot_multiclass_roc(*examples.many_classes(100, 2, 4000)),
    "bundle": lambda: rp.plot_roc(*examples.many_models(60), highlight="Model 40"),
    "multiclass_facet": lambda: rp.plot_multiclass_roc(*examples.many_classes(6, 2), facet=True),
    "multiclass_averages": lambda: rp.plot_multiclass_roc(
        *examples.many_classes(4, 1.6, 90), average=["weighted", "one_vs_one"]
    ),
    "multiclass_coinciding": lambda: rp.plot_multiclass_roc([0, 1, 2] * 2, coinciding),
    "cv": lambda: rp.plot_cv_roc(y, one, folds=np.arange(300) % 5),
    "pr": lambda: rp.plot_pr(y, two),
    "pr_iso_f1": lambda: rp.plot_pr(y, one, iso_f1=True),
    "pr_multiclass": lambda: rp.plot_pr(*examples.many_classes(3, 2)),
    "det": lambda: rp.plot_det(*strong),
    "threshold_metrics": lambda: rp.plot_threshold_metrics(y, one, band=True),
    "calibration_one": lambda: rp.plot_calibration(y, one),
    "calibration_two": lambda: rp.plot_calibration(y, {"Forest": one, "Too high": one**0.5}),
    "decision_one": lambda: rp.plot_decision_curve(y, one),
    "decision_prevalence": lambda: rp.plot_decision_curve(y, risks, prevalence=0.2),
    "confusion": lambda: rp.plot_confusion(y, two, mark="youden"),
    "confusion_multiclass": lambda: rp.plot_confusion(*examples.many_classes(6, 2)),
    "confusion_large": lambda: rp.plot_confusion(*examples.many_classes(30, 2.5)),
    "gains": lambda: rp.plot_gains(y, risks),
    "gains_lift": lambda: rp.plot_gains(y, risks, kind="lift"),
    "gains_ks": lambda: rp.plot_gains(y, one, kind="ks"),
    "forest_models": lambda: rp.plot_auc_forest(y, risks),
    "forest_groups": lambda: rp.plot_auc_forest(y, one, by=sites),
    "report": lambda: rp.plot_report(y, risks),
    "report_panels": lambda: rp.plot_report(y, one, panels=["roc", "pr", "det"]),
    "grid": lambda: rp.plot_roc("y", list(risks), data=patients, col="cohort", row="sex"),
    "grid_wrapped": lambda: rp.plot_pr(
        "y",
        "Forest",
        data=examples.cohorts([f"Site {n}" for n in "12345"]),
        col="cohort",
        col_wrap=3,
    ),
    "combined": lambda: rp.plot_roc(
        "y", ["Logistic", "Age alone"], data=patients, combine=["Logistic", "Age alone"], mark=None
    ),
    "grid_report": lambda: rp.plot_report("y", list(two), data=patients, row="cohort"),
    "grid_trained": lambda: rp.plot_roc(
        "y", "Forest", data=patients, col="cohort", train="Development", mark=zones
    ),
    "grid_hist": lambda: rp.plot_hist_roc("y", "Forest", data=patients, row="sex"),
    "models_by_groups": lambda: rp.plot_roc("y", list(two), data=patients, by="sex", mark=None),
    "runs": lambda: rp.plot_roc("y", "score", **runs, col="dataset", highlight="Ours"),
    "runs_report": lambda: rp.plot_report("y", "score", **runs | {"data": examples.seeds()}),
    "cv_models": lambda: rp.plot_cv_roc(y, two, folds=np.arange(300) % 5, mark="youden"),
    "cv_multiclass": lambda: rp.plot_cv_roc(
        *examples.many_classes(3, 1.5), folds=np.arange(600) // 3 % 4
    ),
    "forest_sections": lambda: rp.plot_auc_forest(
        "y", list(two), data=patients, by={"Sex": "sex", "Cohort": "cohort"}
    ),
    "multilabel": lambda: rp.plot_multilabel_roc(*examples.many_labels(4)),
    "multilabel_models": lambda: rp.plot_multilabel_roc(
        examples.many_labels(4)[0],
        {
            "Weak": examples.many_labels(4, shift=0.9)[1],
            "Strong": examples.many_labels(4, shift=1.8)[1],
        },
    ),
    "overlay": lambda: rp.plot_roc(y, one, metrics=["auc", "ap"], overlay=published, mark=None),
    "horizons": lambda: rp.plot_roc("died", "Marker", **followed, horizon=[1, 3, 5]),
    "horizons_grid": lambda: rp.plot_roc(
        "died", ["Risk", "Simple"], **followed, horizon=[1, 3, 5], col="horizon"
    ),
    "horizon_report": lambda: rp.plot_report(
        "cause", ["Risk", "Simple"], **followed, horizon=5, pos_label=1, row="cohort"
    ),
    "horizons_forest": lambda: rp.plot_auc_forest(
        "died", ["Risk", "Simple"], **followed, horizon=[1, 3, 5]
    ),
    "auc_over_time": lambda: rp.plot_auc_over_time("died", "Risk", **followed, by="cohort"),
    "readers": lambda: rp.plot_readers(
        "ill", "rating", data=examples.reads(), reader="reader", case="case", model="modality"
    ),
    "readers_as_points": lambda: rp.plot_readers(
        "ill",
        ["R1", "R2", "R3", "R4", "R5", "AI"],
        data=examples.reads_by_column(column="yes"),
        standalone="AI",
        cutoff=0.8,
    ),
    "subplots": composed,
    "ordinary_plot": ordinary_plot,
}


@pytest.mark.mpl_image_compare(
    baseline_dir="baseline",
    style=["default", DEJAVU],
    tolerance=TOLERANCE,
    savefig_kwargs={"dpi": DPI},
    deterministic=True,
)
@pytest.mark.parametrize("name", PICTURES)
def test_picture(name):
    return PICTURES[name]().figure
