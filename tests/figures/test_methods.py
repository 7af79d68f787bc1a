"""What legends, footnotes and captions say of the methods behind their numbers."""

import pickle
import re

import numpy as np
import pytest

import rocplots as rp
from rocplots import references
from rocplots.draw import Wording
from rocplots.publish.prose.method_words import in_words
from tests.examples import words_on

generator = np.random.default_rng(0)
y = np.arange(240) % 3 == 0
risks = {
    name: 1 / (1 + np.exp(1 - shift * y - generator.normal(size=240)))
    for name, shift in {"a": 1.5, "b": 1.0, "c": 0.7, "d": 0.5}.items()
}
two, three = ({name: risks[name] for name in names} for names in ("ab", "abc"))
cohort = np.repeat(["x", "y", "z"], 80)


def text_of(plot, kind="summary"):
    return " ".join(plot.table_text(kind).split())


def test_an_interval_stands_beside_its_own_p_and_holms_has_a_column():
    plot, numbers = rp.plot_roc(y, three, compare="c"), rp.NumberFormat()
    table = plot.table("comparisons")
    assert list(zip(table.a, table.b, strict=True)) == [("a", "c"), ("b", "c")]
    assert "ΔAUC (95% CI) p Holm p" in words_on(plot)
    for row in table.itertuples():
        printed = f"{row.high:.2f}", *map(numbers.p_value, (row.p_value, row.p_adjusted))
        assert "{}) {} {}".format(*printed) in words_on(plot)
    assert "Holm p: by Holm's method (Holm 1979)" in text_of(plot, "comparisons")


@pytest.mark.parametrize("function", [rp.plot_roc, rp.plot_auc_forest, rp.plot_report])
def test_adjustment_can_be_left_out(function):
    plot = function(y, three, adjust=None)
    assert "Holm" not in words_on(plot) + plot.caption() + text_of(plot, "comparisons")
    assert "not adjusted" in plot.methods()


def test_models_in_cohorts_are_compared_within_each():
    plot = rp.plot_roc(y, two, by=cohort, mark=None)
    assert plot.table("comparisons").paired.tolist() == [True] * 3
    assert all(f"a − b, {name}" in words_on(plot) for name in "xyz")
    assert "are equal" not in words_on(plot) + plot.results()
    many = rp.plot_auc_forest(y, risks, by=cohort)
    assert re.findall(r"all 4 AUCs are equal gave p = (\S+)\.", many.results()) == [
        "0.008",
        "0.060",
        "0.002",
    ]
    assert "with the ANOVA-type statistic" in many.methods()


def test_a_difference_without_a_test_says_why():
    plot = rp.plot_roc([0, 0, 0, 1, 1, 1], {"a": range(6), "b": [1, 0, 2, 3, 5, 4]})
    assert "ΔAUC" not in words_on(plot)
    for text in (plot.results(), text_of(plot, "comparisons")):
        assert "the difference has no variance" in text


def test_a_partial_area_has_its_method_named():
    plot = rp.plot_roc(y, risks["a"], partial_fpr=(0, 0.2))
    method = plot.stats["Model"].partial_auc_interval((0, 0.2)).method
    words = "DeLong's method on the logit scale, for a partial area, with a t quantile"
    assert f"for the partial AUC by {words} ({method.citation})" in plot.methods()
    assert f"Partial AUC: intervals by {words} ({method.citation})" in text_of(plot)
    assert "The partial AUC is over FPR 0–0.2." in text_of(plot)
    assert references.DODD_PEPE in method.references


def test_each_method_of_a_cutoff_is_in_its_footnotes():
    plot = rp.plot_roc(y, risks["a"], mark=0.22, prevalence=0.05)
    for text in (text_of(plot, "cutoffs"), plot.table("cutoffs").method[0]):
        mover = "intervals by the method of variance estimates recovery on Wilson's limits"
        assert "Sensitivity and specificity: intervals by Wilson's method (Wilson 1927)" in text
        assert f"PPV and NPV: {mover}, from the likelihood ratios by Bayes' theorem" in text
        assert f"LR+ and LR−: {mover} (Wilson 1927; Donner and Zou 2012)" in text
    assert "was specified" in plot.caption()
    assert "apparent" not in plot.caption() + text_of(plot) + text_of(plot, "cutoffs")


def test_rates_at_a_chosen_cutoff_are_called_apparent():
    plot = rp.plot_roc(y, risks["a"], n_boot=100)
    assert all("apparent" in t for t in (plot.caption(), text_of(plot), text_of(plot, "cutoffs")))
    plot = rp.plot_roc(y, risks["a"], ci="bootstrap", n_boot=100)
    resampling = "the bootstrap, stratified by outcome, with percentile limits and 100 resamples"
    assert f"Cut-off: intervals by {resampling}" in text_of(plot, "cutoffs")


def test_a_correction_is_disclosed_for_the_curves_that_got_it():
    plot = rp.plot_roc(y, {"weak": risks["a"], "strong": risks["a"] + 0.6 * y}, mark=None)
    for text in (plot.methods(), text_of(plot)):
        assert "for strong widened to Newcombe's score limit (Newcombe 2006)" in text


@pytest.mark.parametrize(
    ("function", "method"),
    [
        (rp.plot_pr, lambda result: result.interval().method),
        (rp.plot_det, lambda result: result.eer_interval().method),
        (rp.plot_gains, lambda result: result.gain_interval(0.2).method),
        (rp.plot_calibration, lambda result: result.intercept_interval.method),
        (rp.plot_decision_curve, lambda result: result.band().method),
        (rp.plot_confusion, lambda result: result.method),
    ],
)
@pytest.mark.parametrize("design", [{}, {"cluster": np.arange(240) // 4}])
def test_companions_name_and_cite_their_methods(function, method, design):
    plot = function(y, risks["a"], **design)
    used = method(plot.stats["Model"])
    assert used.name in plot.caption()
    for text in (plot.methods(), text_of(plot)):
        assert f"{in_words(used, Wording())} ({used.citation})" in text
    assert all(str(work) in plot.references() for work in used.references)
    assert pickle.loads(pickle.dumps(used)) == used


def test_a_table_can_be_read_without_the_caption():
    plot = rp.plot_roc(y, two, partial_fpr=(0, 0.2), standardize=True, margin=0.1, n_boot=20)
    assert "Difference in standardised partial AUC" in text_of(plot, "comparisons")
    assert "over FPR 0–0.2" in text_of(plot, "comparisons")
    assert "by less than 0.1; one-sided" in text_of(plot, "comparisons")
    assert "McClish 1989" in text_of(plot)
    weighted = rp.plot_confusion(y, risks["a"], sample_weight=risks["b"])
    assert "Rates use sampling weights" in text_of(weighted, "cutoffs")
    assert "Shares are weighted" in words_on(weighted)


def test_the_text_cites_its_band_and_names_a_positive_class_that_is_not_plain():
    plot = rp.plot_roc(2 - y, risks["a"], pos_label=1, band="pointwise")
    assert "Huang et al. 2023" in plot.methods()
    assert "The positive class is “1”" in plot.caption()


def test_the_intercept_is_called_calibration_in_the_large():
    plot = rp.plot_calibration(y, risks["a"])
    assert "CITL" in words_on(plot)
    for text in (plot.caption(), text_of(plot)):
        assert "calibration-in-the-large" in text.lower()
        assert "intercept" not in text.lower()


def test_a_table_does_not_depend_on_when_it_is_asked_for():
    generators = [np.random.default_rng(1), np.random.default_rng(1)]
    first, second = (rp.plot_roc(y, risks["a"], n_boot=20, rng=each) for each in generators)
    generators[0].random()
    assert first.table("cutoffs").equals(second.table("cutoffs"))


def test_a_reference_prints_in_full_and_by_author():
    assert references.DELONG.label == "DeLong et al. 1988"
    assert references.POHAR_PERME.label == "Pohar Perme and Manevski 2019"
    assert str(references.HOLM) == (
        "Holm S. A simple sequentially rejective multiple test procedure. "
        "Scand J Stat 1979;6:65–70."
    )
