"""Figures take results in place of rows, and both can be sent to another process."""

import pickle
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pandas as pd
import pytest

import rocplots as rp
from rocplots import stats
from tests.draw.layout.studies import FIGURES
from tests.examples import many_classes, many_labels, three_models, words_on

y, risks = three_models(120)
classes = many_classes(3, 1.5, 120)
ids, folds = np.arange(120), np.arange(120) % 3
OWN_RESULTS = {
    "pr": stats.precision_recall,
    "det": stats.det,
    "gains": stats.gains,
    "calibration": stats.calibration,
    "decision_curve": stats.decision_curve,
    "threshold_metrics": stats.threshold_metrics,
    "confusion": stats.confusion,
}
FROM_ROCS = [name for name in FIGURES if not name.startswith(("multi", "cv"))]


def from_rows(name, **options):
    options |= {"folds": folds} if name == "cv_roc" else {}
    rows = {"multiclass_roc": classes, "multilabel_roc": many_labels(3, 120)}.get(name, (y, risks))
    return getattr(rp, f"plot_{name}")(*rows, **options)


def assert_same(plot, expected, tmp_path):
    assert (plot.caption(), plot.alt_text()) == (expected.caption(), expected.alt_text())
    for kind in ("summary", "source"):
        pd.testing.assert_frame_equal(plot.table(kind), expected.table(kind))
    files = [
        each.save(tmp_path / f"{id(each)}.svg").read_text("utf-8") for each in (plot, expected)
    ]
    assert files[0] == files[1]


@pytest.mark.parametrize(
    ("name", "compute"), [*((n, stats.roc) for n in FROM_ROCS), *OWN_RESULTS.items()]
)
def test_results_give_the_figure_that_their_rows_give(name, compute, tmp_path):
    results = {model: compute(y, risk, case=ids) for model, risk in risks.items()}
    assert_same(getattr(rp, f"plot_{name}")(results), from_rows(name), tmp_path)


def test_results_of_folds_and_of_classes(tmp_path):
    results = {model: stats.cv_roc(y, risk, folds=folds) for model, risk in risks.items()}
    assert_same(rp.plot_cv_roc(results, paired=True), from_rows("cv_roc"), tmp_path)
    for plot, compute in [
        (rp.plot_multiclass_roc, stats.multiclass_roc),
        (rp.plot_pr, stats.multiclass_roc),
        (rp.plot_pr, stats.multiclass_precision_recall),
        (rp.plot_confusion, stats.confusion),
    ]:
        assert_same(plot(compute(*classes)), plot(*classes), tmp_path)


def test_a_figures_own_results_keep_their_groups(tmp_path):
    plot = rp.plot_roc(y, risks, by=folds // 2)
    assert_same(rp.plot_roc(plot.stats), plot, tmp_path)


def test_results_keep_their_own_settings():
    risk = risks["Forest"]
    assert "90% CI" in words_on(rp.plot_calibration(stats.calibration(y, risk, level=0.9)))
    assert "Predicted at ≥ 0.3" in words_on(rp.plot_confusion(stats.confusion(y, risk, 0.3)))
    assert list(rp.plot_threshold_metrics(stats.threshold_metrics(y, risk, "ppv")).curves) == [
        "ppv"
    ]
    plot = rp.plot_decision_curve(
        stats.decision_curve(y, risk, thresholds=[0.1, 0.2], prevalence=0.05)
    )
    assert plot.table().threshold.tolist() == [0.1, 0.2]
    assert "prevalence of 5%" in plot.caption()


def test_results_of_different_cohorts_each_have_their_cases_and_baselines():
    risk = np.r_[risks["Forest"][:-1], np.nan]
    early, late = stats.roc(y[:50], risk[:50]), stats.roc(y[50:], risk[50:], nan_policy="omit")
    plot = rp.plot_pr({"Early": early, "Late": late})
    assert "Early included 50" in plot.results()
    assert "Late included 69" in plot.results()
    assert all(text in words_on(plot) for text in ("Chance, Early", "Chance, Late"))
    assert "excluded 1 observation for Late" in plot.caption()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda roc: rp.plot_roc(y), "y_score"),
        (lambda roc: rp.plot_roc({"a": roc, "b": risks["Forest"]}), "ndarray"),
        (lambda roc: rp.plot_roc([roc, roc]), "share a name"),
        (lambda roc: rp.plot_roc(roc, by=folds), "by= goes with labels"),
        (lambda roc: rp.plot_roc(roc, direction="lower"), "direction= goes with labels"),
        (lambda roc: rp.plot_cv_roc(roc), "CrossValidatedROC"),
    ],
)
def test_what_does_not_go_with_results_is_refused(call, message):
    with pytest.raises(rp.InputError, match=message):
        call(stats.roc(y, risks["Forest"]))


@pytest.mark.parametrize("name", FIGURES)
def test_a_plot_and_its_results_can_be_pickled(name, tmp_path):
    plot = from_rows(name)
    twin = pickle.loads(pickle.dumps(plot))
    assert_same(twin, plot, tmp_path)
    assert repr(twin.stats) == repr(plot.stats)
    assert all(line.figure is twin.figure for line in twin.curves.values())


def test_every_other_result_can_be_pickled():
    roc, comparison = stats.roc(y, risks["Forest"]), stats.compare(y, risks)
    results = [roc.band(), roc.smooth(), roc.cutoff(n_boot=20), roc.best(), roc.auc_interval()]
    results += [comparison, comparison.pairs, comparison.joint_tests, comparison.intervals]
    results += [
        stats.multiclass_precision_recall(*classes),
        stats.multiclass_roc(*classes).one_vs_one,
    ]
    assert repr(pickle.loads(pickle.dumps(results))) == repr(results)


def test_a_process_pool_returns_a_plot_with_the_tables_that_it_has_not_made_yet(tmp_path):
    options = {
        "mark": stats.Rule(lambda point: point.tpr - 2 * point.fpr),
        "zoom": True,
        "n_boot": 50,
    }
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        plot = pool.submit(rp.plot_roc, y, risks, **options).result()
    expected = rp.plot_roc(y, risks, **options)
    assert_same(plot, expected, tmp_path)
    for kind in ("cutoffs", "comparisons"):
        assert plot.table_text(kind) == expected.table_text(kind)


def test_the_source_table_does_not_follow_the_artists():
    plot, expected = from_rows("roc"), from_rows("roc").table("source")
    plot.curves["Forest"].set_data([0, 1], [0, 1])
    plot.curves["Logistic"].remove()
    pd.testing.assert_frame_equal(plot.table("source"), expected)


def test_three_results_of_which_one_lacks_some_cases():
    results = {model: stats.roc(y, risk, case=ids) for model, risk in risks.items()}
    del results["Forest"]
    results["Part"] = stats.roc(y[:80], risks["Forest"][:80], case=ids[:80])
    plot = rp.plot_roc(results)
    assert len(plot.curves) == 3
    assert "Part included 80" in plot.results()


def test_a_plot_survives_a_second_pickling(tmp_path):
    plot = from_rows("roc")
    assert_same(pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(plot)))), plot, tmp_path)


@pytest.mark.parametrize("name", ["calibration", "confusion"])
def test_a_result_keeps_its_own_level(name):
    result = OWN_RESULTS[name](y, risks["Forest"], level=0.9)
    assert "90% CI" in words_on(getattr(rp, f"plot_{name}")(result))
