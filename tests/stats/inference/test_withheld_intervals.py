"""Defaults that give no interval, the text that says why, and the options that still give one."""

import math
import re

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import rocplots as rp
from rocplots import stats

GENERATOR = np.random.default_rng(0)
LABELS = np.arange(160) < 60
SCORES = {name: GENERATOR.normal(size=160) + shift * LABELS for name, shift in [("A", 1), ("B", 2)]}
FOLDS = np.arange(160) % 5


@pytest.mark.parametrize(
    ("given_range", "withheld_range", "class_name"),
    [
        ({"fpr": (0, 0.1)}, {"fpr": (0, 0.099)}, "negatives"),
        ({"fpr": (0.2, 0.3)}, {"fpr": (0.2, 0.29)}, "negatives"),
        ({"tpr": (5 / 6, 1)}, {"tpr": (0.85, 1)}, "positives"),
    ],
)
def test_partial_auc_needs_ten_cases_in_range(given_range, withheld_range, class_name):
    curve = stats.roc(LABELS, SCORES["A"])
    interval = curve.partial_auc_interval(**given_range)
    assert interval.low < interval.estimate < interval.high
    withheld = curve.partial_auc_interval(**withheld_range)
    assert withheld.estimate == curve.partial_auc(**withheld_range)
    assert np.isnan([withheld.low, withheld.high]).all()
    assert withheld.note.endswith(f"fewer than 10 {class_name}")
    pair = stats.compare(LABELS, SCORES, **withheld_range).pairs[0]
    assert math.isnan(pair.p_value)
    assert pair.note == withheld.note


@pytest.mark.parametrize("method", ["delong", "bootstrap"])
def test_explicit_method_still_gives_a_partial_auc_its_interval(method):
    interval = stats.roc(LABELS, SCORES["B"]).partial_auc_interval((0, 0.05), method=method)
    assert interval.low < interval.estimate < interval.high
    assert 0 < stats.compare(LABELS, SCORES, method, fpr=(0, 0.05)).p_value < 1


def test_cases_in_range_follow_the_design():
    def get_note(fpr, **options):
        return stats.roc(LABELS, SCORES["A"], **options).partial_auc_interval((0, fpr)).note

    assert not get_note(0.05, counts=np.full(160, 2))
    assert "effectively fewer" in get_note(0.05, sample_weight=np.full(160, 2.0))
    assert get_note(0.4, folds=FOLDS).endswith("fewer than 10 negatives per fold")
    assert not get_note(0.5, folds=FOLDS)
    assert get_note(0.05, time=np.where(LABELS, 1, 9), horizon=5).endswith("10 negatives")
    run, case = np.divmod(np.arange(320), 160)
    runs = stats.roc(np.tile(LABELS, 2), np.concatenate([*SCORES.values()]), run=run, case=case)
    assert runs.partial_auc_interval((0, 0.05)).note.endswith("fewer than 10 negatives")


def test_leave_one_out_has_an_interval_only_on_request():
    curve = stats.cv_roc(LABELS, SCORES["A"], folds=np.arange(160))
    interval = curve.auc_interval()
    assert interval.estimate == pytest.approx(roc_auc_score(LABELS, SCORES["A"]))
    assert math.isnan(interval.low)
    assert "leave-one-out" in interval.note
    expected = stats.roc(LABELS, SCORES["A"]).auc_interval("delong")
    assert curve.auc_interval("delong").low == pytest.approx(expected.low)


@pytest.mark.parametrize("rule", ["youden", {"specificity": 0.9}])
def test_chosen_threshold_has_no_default_interval_but_keeps_its_other_results(rule):
    curve = stats.roc(LABELS, SCORES["A"])
    default, resampled = (curve.cutoff(rule, n_boot=200, method=m) for m in ("auto", "bootstrap"))
    assert math.isnan(default.as_dict()["threshold_low"])
    assert default.intervals["threshold"].note
    assert default.out_of_bag == resampled.out_of_bag
    assert default.intervals["sensitivity"] == resampled.intervals["sensitivity"]
    with pytest.raises(rp.InputError, match=r"method.*'bootstrap'"):
        curve.cutoff(rule, method="delong")


@pytest.mark.parametrize(
    ("function", "options", "reason"),
    [
        (rp.plot_roc, {"partial_fpr": (0, 0.05)}, "fewer than 10 negatives"),
        (rp.plot_roc, {"partial_fpr": (0, 0.2), "by": FOLDS == 0}, "fewer than 10 negatives"),
        (rp.plot_cv_roc, {"folds": np.arange(160), "mark": "youden"}, "no folds to estimate"),
    ],
)
def test_text_and_tables_explain_a_withheld_interval(function, options, reason, tmp_path):
    plot = function(LABELS, SCORES, n_boot=50, **options)
    tables = {}
    for name in ("summary", "results", "cutoffs", "comparisons"):
        plot.save_table(tmp_path / f"{name}.md", name)
        tables[name] = (tmp_path / f"{name}.md").read_text("utf-8")
    assert reason in plot.results()
    assert reason in tables["results"]
    assert "no interval" in tables["cutoffs"]
    text = " ".join([plot.caption(), plot.methods(), plot.results(), *tables.values()])
    assert not re.search(r"\bnan\b|\(\s*\)|\(–|– to|\bnone\b", text, re.IGNORECASE)


@pytest.mark.parametrize(("positive_count", "is_withheld"), [(9, True), (10, False)])
def test_unpaired_tests_need_ten_cases_in_each_class(positive_count, is_withheld):
    group = np.where(np.arange(160) % 2, "b", "c")
    group[:positive_count] = group[-30:] = "a"
    comparison = stats.compare(LABELS, SCORES["A"], by=group)
    expected = "a class has fewer than 10 cases" if is_withheld else ""
    assert comparison.pair("a", "b").note == comparison.joint_tests[0].note == expected
    assert math.isnan(comparison.p_value) == is_withheld
    assert 0 < comparison.pair("b", "c").p_value < 1
    assert 0 < stats.compare(LABELS, SCORES["A"], "delong", by=group).p_value < 1
