"""Sentences and legend cells that must agree with what was computed and drawn."""

import itertools
import re

import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text
from scipy.special import expit, logit
from sklearn.metrics import roc_auc_score, roc_curve

import rocplots as rp


def simulate_cohort(prevalence, row_count=600, seed=0):
    rng = np.random.default_rng(seed)
    y = np.arange(row_count) < round(prevalence * row_count)
    u, v = rng.normal(size=(2, row_count)) + [[1.0], [0.8]] * y
    clinical = logit(prevalence) + u - 0.5
    columns = {"Clinical": expit(clinical), "Extended": expit(clinical + 0.8 * v - 0.32)}
    return pd.DataFrame({"y": y, "u": u, "v": v, "fold": np.arange(row_count) % 5, **columns})


def get_drawn_text(plot):
    plot.figure.draw_without_rendering()
    texts = (text for ax in plot.axes.values() for text in ax.findobj(Text))
    return " ".join(" ".join(text.get_text().split()) for text in texts)


def parse_number(text):
    return float(text.replace("−", "-"))


def compute_net_benefit(y, risk, threshold):
    treated = risk >= threshold
    return np.mean(treated & y) - np.mean(treated & ~y) * threshold / (1 - threshold)


@pytest.mark.parametrize("key", ["by", "col"])
@pytest.mark.parametrize(
    ("prevalences", "expected"),
    [((0.08, 0.36, 0.79), [0.1, 0.4, 0.8]), ((0.02, 0.5), [0.02, 0.5])],
)
def test_net_benefit_is_quoted_near_each_cohorts_prevalence(key, prevalences, expected):
    cohorts = [simulate_cohort(p).assign(site=f"S{i}") for i, p in enumerate(prevalences)]
    plot = rp.plot_decision_curve("y", "Clinical", data=pd.concat(cohorts), **{key: "site"})
    quoted = re.findall(r"probability of ([\d.]+), net benefit was (\S+)", plot.results())
    assert [float(threshold) for threshold, _ in quoted] == expected
    table = plot.table()
    for cohort, threshold, (_, benefit) in zip(cohorts, expected, quoted, strict=True):
        value = compute_net_benefit(cohort.y, cohort.Clinical, threshold)
        assert parse_number(benefit) == pytest.approx(value, abs=5.1e-4)
        rows = table[table.name.str.contains(cohort.site[0])]
        assert np.isclose(rows.threshold, threshold).sum() == 1
    assert "nearest the prevalence in each site" in plot.methods()


def test_treat_all_is_averaged_over_runs_with_different_cases():
    runs = [simulate_cohort(p, seed=i).assign(run=i) for i, p in enumerate((0.2, 0.4))]
    plot = rp.plot_decision_curve("y", "Clinical", data=pd.concat(runs), run="run")
    table = plot.table()
    odds = table.threshold / (1 - table.threshold)
    assert np.allclose(table.treat_all, 0.3 - 0.7 * odds)
    assert "threshold probability of 0.3," in plot.results()


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"combine": {"Both": ["Clinical", "v"]}}, ("Both", "Clinical")),
        ({"compare": "Clinical"}, ("Extended", "Clinical")),
        ({"compare": ("Extended", "Clinical")}, ("Extended", "Clinical")),
        ({"compare": True}, ("Clinical", "Extended")),
    ],
)
def test_report_subtracts_auc_and_net_benefit_in_one_direction(options, expected):
    scores = ["Clinical"] if "combine" in options else ["Clinical", "Extended"]
    data = simulate_cohort(0.3, 200)
    plot = rp.plot_report("y", scores, data=data, panels=["roc", "decision"], n_boot=100, **options)
    for kind in ("comparisons", "benefit_comparisons"):
        assert set(zip(plot.table(kind).a, plot.table(kind).b, strict=True)) == {expected}
    assert re.findall(r"(\w+) minus (\w+)", plot.results()) == [expected] * 2


def test_report_without_comparisons_has_no_difference_in_its_text():
    plot = rp.plot_report("y", ["Clinical", "Extended"], data=simulate_cohort(0.3), compare=None)
    assert "ifference" not in plot.methods() + plot.results()


def test_difference_is_in_gini_when_the_legend_has_no_auc():
    data, models = simulate_cohort(0.3), ["Clinical", "Extended"]
    plot = rp.plot_roc("y", models, data=data, metrics=["gini", "ks"])
    ginis = [2 * roc_auc_score(data.y, data[model]) - 1 for model in models]
    [pair] = plot.table("comparisons").itertuples()
    [auc_pair] = rp.stats.compare(data.y, data[models]).pairs
    assert pair.difference == pytest.approx(ginis[0] - ginis[1])
    assert (pair.low, pair.high, pair.p_value) == pytest.approx(
        (2 * auc_pair.low, 2 * auc_pair.high, auc_pair.p_value)
    )
    number = f"{pair.difference:.2f}".replace("-", "−")
    assert "ΔGini" in get_drawn_text(plot)
    assert number in get_drawn_text(plot)
    assert f"in Gini coefficient, Clinical minus Extended, was {number}" in plot.results()
    assert "ΔAUC" not in get_drawn_text(plot) + plot.caption()


@pytest.mark.parametrize(
    ("options", "has_difference"),
    [
        ({"metrics": ["ks"]}, False),
        ({"metrics": ["ks"], "compare": "Clinical"}, True),
        ({"metrics": ["gini"], "margin": 0.05}, True),
        ({"metrics": ["ks", "auc"]}, True),
    ],
)
def test_auc_difference_is_printed_only_beside_aucs(options, has_difference):
    plot = rp.plot_roc("y", ["Clinical", "Extended"], data=simulate_cohort(0.3), **options)
    assert ("ΔAUC" in get_drawn_text(plot)) == has_difference
    assert ("difference in AUC" in plot.results()) == has_difference
    assert ("auc" in plot.table()) == has_difference
    assert len(plot.table("comparisons")) == 1


@pytest.mark.parametrize("options", [{}, {"col": "half"}, {"label": "{name} {estimate:.2f}"}])
@pytest.mark.parametrize("metric", [{"fpr": 0.05}, {"tpr": 0.95}])
def test_rate_interpolated_across_ties_is_flagged(metric, options):
    data = simulate_cohort(0.5).assign(half=lambda d: d.fold < 2, tied=lambda d: d.u.clip(0.2, 0.8))
    plot = rp.plot_roc("y", ["tied", "v"], data=data, metrics=[metric], mark=None, **options)
    drawn = get_drawn_text(plot)
    panel_count = len(plot.axes)
    assert drawn.count("† Not attainable") == panel_count
    assert drawn.count("†") == 2 * panel_count  # the cell of "tied" and the note
    for text in (plot.caption(), plot.results(), plot.table_text("results")):
        assert "not attainable" in text.lower()
    fpr, tpr, _ = roc_curve(data.y, data.tied, drop_intermediate=False)
    expected = tpr[fpr <= 0.05].max() if "fpr" in metric else fpr[tpr >= 0.95].min()
    assert plot.table().filter(like="attainable_").iloc[0, 0] == expected


def test_rate_of_untied_scores_is_not_flagged():
    plot = rp.plot_roc("y", "u", data=simulate_cohort(0.3), metrics=[{"fpr": 0.013, "tpr": 0.91}])
    assert "attainable" not in get_drawn_text(plot) + plot.caption() + plot.results()


@pytest.mark.parametrize("key", ["run", "folds"])
def test_joint_p_value_over_replicates_is_called_the_smallest_holm_p(key):
    models = ["u", "v", "Clinical", "Extended"]
    replicates = [simulate_cohort(0.3, 100, seed).assign(replicate=seed) for seed in range(4)]
    data = pd.concat(replicates).assign(Clinical=lambda d: d.u + d.v / 4)
    case = data.index.to_numpy() if key == "run" else None
    plot = rp.plot_roc("y", models, data=data, case=case, **{key: "replicate"})
    table = plot.table("comparisons")
    expected = min(1, table.p_value.min() * len(list(itertools.combinations(models, 2))))
    assert np.allclose(table.p_joint, expected)
    assert "Among the 6 pairwise comparisons of all 4 AUCs, the smallest Holm" in plot.results()
    assert rp.NumberFormat().p_value(expected) in plot.results()
    assert "are equal" not in plot.results()


def test_caption_gives_the_sizes_of_calibration_bins():
    risks = np.repeat([0.1, 0.3, 0.6], [104, 60, 36])
    y = np.random.default_rng(0).random(len(risks)) < risks
    plot = rp.plot_calibration(y, risks, subjects="patients")
    assert "groups of 36 to 104 patients" in plot.caption()
    assert "equal size" not in plot.caption() + plot.methods()
    untied = rp.plot_calibration("y", "Clinical", data=simulate_cohort(0.3))
    assert "groups of 60 observations" in untied.caption()


@pytest.mark.parametrize("options", [{"legend": False}, {"col": "fold", "col_wrap": 5}])
def test_caption_omits_intervals_that_are_not_drawn(options):
    # The parentheses of a title or of a mark's label are not intervals.
    plot = rp.plot_roc("y", ["u", "v"], data=simulate_cohort(0.3), **options)
    plot.ax.set_title("Trial (2024)")
    caption = plot.caption()
    assert "CI" not in get_drawn_text(plot)
    assert "Parentheses" not in caption


def test_caption_follows_a_resized_figure():
    plot = rp.plot_roc("y", ["u", "v"], data=simulate_cohort(0.3), col="fold", col_wrap=3)
    assert "Parentheses give" in plot.caption()
    plot.figure.set_size_inches(3.5, 3)
    assert "Parentheses give" not in plot.caption()
    assert "CI" not in get_drawn_text(plot)


def test_caption_of_readers_omits_intervals_that_are_not_drawn():
    arguments = {"y_true": "y", "y_score": ["u", "v", "Extended"], "data": simulate_cohort(0.3, 90)}
    assert "both readers and cases." in rp.plot_readers(**arguments).caption()
    assert "Parentheses" not in rp.plot_readers(**arguments, legend=False).caption()


def test_caption_omits_standard_deviations_that_are_not_drawn():
    options = {"data": simulate_cohort(0.3), "run": "fold"}
    assert "± gives" in rp.plot_roc("y", "u", **options).caption()
    assert "± gives" not in rp.plot_roc("y", "u", legend=False, **options).caption()


@pytest.mark.parametrize(
    ("false_positives", "percent", "expected"),
    [(7, False, "0.9997"), (14, False, "0.9993"), (7, True, "99.97%"), (140, False, "0.993")],
)
def test_specificity_near_one_keeps_its_complement(false_positives, percent, expected):
    counts = [20_000 - false_positives, false_positives, 20, 80]
    plot = rp.plot_roc([0, 0, 1, 1], [0, 1, 0, 2], counts=counts, mark=1, percent=percent)
    assert f"Sp {expected}" in get_drawn_text(plot)
    assert expected in plot.table_text()


def test_small_standard_deviation_keeps_its_first_digit():
    # Each positive that is moved to the top adds 0.0003 to the AUC of its run.
    runs = pd.DataFrame(
        {"run": run, "y": y, "score": score, "n": count}
        for run in range(3)
        for y, score, count in [(0, 1, 100), (1, 0, 2000 - 3 * run), (1, 2, 8000 + 3 * run)]
    )
    plot = rp.plot_roc("y", "score", data=runs, run="run", counts="n")
    assert "± 0.0003" in get_drawn_text(plot)
    assert "0.8003 (SD 0.0003" in plot.results()
    assert "0.8003 ± 0.0003" in plot.table_text("results")
    assert "0.0003" in plot.table_text()


def test_generated_text_has_no_control_characters():
    data = simulate_cohort(0.3)
    plot = rp.plot_roc(data.y, data.u, outcome="a\x1b\ufffeb")
    for text in (plot.caption(), plot.methods(), plot.results(), plot.alt_text()):
        assert "a b" in " ".join(text.split())


def test_missing_intervals_are_explained_and_have_no_confidence_level():
    data = simulate_cohort(0.3, 100)
    partial = rp.plot_roc("y", ["u", "v"], data=data, partial_fpr=(0, 0.05))
    for text in (partial.caption(), partial.methods(), partial.table_text()):
        assert "No interval of the partial AUC is given" in " ".join(text.split())
    assert "The partial AUC is over FPR 0–0.05." in partial.table_text("results")
    assert "CI" not in partial.table_text("comparisons")
    leave_one_out = rp.plot_cv_roc("y", "u", data=data, folds=np.arange(len(data)))
    assert "95%" not in leave_one_out.methods()
