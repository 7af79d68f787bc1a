"""A lazy frame gives what its rows give in memory: exactly, or within the bound that it states."""

import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import roc_auc_score

import rocplots as rp
from rocplots import InputError, stats
from rocplots.inputs import limits
from rocplots.inputs.tally import Tally


def study(n=600, seed=0):
    rng = np.random.default_rng(seed)
    ill, shared = rng.random(n) < 0.3, rng.normal(size=n)
    risks = {
        name: 1 / (1 + np.exp(1.4 - shift * ill - shared - rng.normal(size=n)))
        for name, shift in (("a", 1.5), ("b", 1.4), ("c", 1.0))
    }
    others = {"site": rng.choice(["north", "south"], n), "w": rng.choice([1.0, 2.5], n)}
    others |= {"k": rng.integers(0, 4, n), "fold": rng.integers(0, 3, n)}
    return pd.DataFrame({"y": ill.astype(int), **risks, **others})


def assert_same(ours, theirs, rtol=1e-9):
    pd.testing.assert_frame_equal(ours, theirs, rtol=rtol, check_dtype=False)


@pytest.mark.parametrize(
    ("function", "options"),
    [
        ("roc", {}),
        ("roc", {"by": "site", "sample_weight": "w", "direction": "higher"}),
        ("roc", {"col": "site", "counts": "k", "order": ["north", "south"]}),
        ("roc", {"combine": {"Both": ["a", "c"]}, "n_boot": 20, "ci": None, "mark": None}),
        ("roc", {"time": "w", "horizon": 2}),
        ("cv_roc", {"folds": "fold"}),
        ("auc_forest", {"by": ["site", "fold"]}),
        *((name, {}) for name in ("pr", "det", "gains", "calibration", "decision_curve")),
        *((name, {}) for name in ("hist_roc", "confusion", "threshold_metrics")),
    ],
)
def test_a_small_table_gives_the_same_figure(lazy, function, options):
    table, draw = study().round(2), getattr(rp, f"plot_{function}")
    ours, theirs = (draw("y", ["a", "b"], data=each, **options) for each in (lazy(table), table))
    # Resamples of counted rows are other draws.
    drawn = ["auc_corrected"] * ("combine" in options)
    assert_same(ours.table().drop(columns=drawn), theirs.table().drop(columns=drawn), 1e-7)
    assert ours.caption() == theirs.caption()


def test_classes_and_predicted_labels_are_counted_too(lazy):
    table = study().assign(kind=lambda t: np.array(list("abc"))[t.fold], guess="a")
    table.loc[table.a < 0.5, "guess"] = "b"
    ours, theirs = (
        stats.multiclass_roc("kind", list("abc"), data=each) for each in (lazy(table), table)
    )
    assert ours.macro.auc_interval().low == pytest.approx(theirs.macro.auc_interval().low)
    matrices = [stats.confusion("kind", "guess", data=each).counts for each in (lazy(table), table)]
    assert_allclose(*matrices)


def test_many_rows_of_few_values_stay_exact_and_paired(lazy, binned):
    table = study(30_000).round(1)
    ours, theirs = (
        stats.compare("y", ["a", "b"], data=each, fpr=(0, 0.2)) for each in (lazy(table), table)
    )
    assert_same(ours.table(), theirs.table())
    assert ours.curves["a"].auc_error_bound == 0
    assert len(ours.curves["a"].sample.score) < 250


SHAPES = {
    "risks": lambda z, rng: 1 / (1 + np.exp(-z)),
    "near 0 and 1": lambda z, rng: 1 / (1 + np.exp(-8 * z)),
    "single precision": lambda z, rng: z.astype(np.float32),
    "far from 0": lambda z, rng: 1e9 + z,
    "sentinels": lambda z, rng: np.where(abs(z) > 3, 1e12 * np.sign(z), z),
    "infinities": lambda z, rng: np.where(abs(z) > 3, np.inf * np.sign(z), z),
    "an imputed value": lambda z, rng: np.where(rng.random(len(z)) < 0.3, 0.123, z),
    "clumps": lambda z, rng: z / 1e6 + rng.integers(0, 4, len(z)),
    "long integers": lambda z, rng: (z * 1e12).astype(np.int64) + 2**60,
}


@pytest.mark.parametrize("is_sorted", [False, True])
@pytest.mark.parametrize("shape", SHAPES)
def test_the_bound_holds_and_is_under_the_tolerance(lazy, binned, shape, is_sorted):
    rng = np.random.default_rng(1)
    y = rng.random(60_000) < 0.2
    table = pd.DataFrame({"y": y, "s": SHAPES[shape](rng.normal(size=len(y)) + y, rng)})
    table = table.sort_values("s") if is_sorted else table
    curve = stats.roc("y", "s", data=lazy(table), auc_error=2e-4)
    exact = roc_auc_score(table.y, table.s.rank())
    assert abs(curve.auc - exact) <= curve.auc_error_bound < 2e-4
    assert len(curve.thresholds) < 50_000
    assert (curve.n, curve.n_pos) == (len(y), y.sum())


def test_the_bound_is_reached_where_each_bin_hides_its_order():
    y, scores = np.array([0, 1, 0, 0, 1, 1, 0], bool), np.array([1, 2, 3, 4, 5, 7, 7])
    tally = Tally(np.array([1, 3, 7]), np.array([2, 5, 7]))
    bins = tally.bins_of(scores)
    error = roc_auc_score(y, scores) - roc_auc_score(y, bins)
    assert tally.error_bound(bins, y, None) == pytest.approx(error)


@pytest.mark.parametrize("direction", ["higher", "lower"])
def test_cut_offs_and_tails_are_those_of_the_rows(lazy, binned, direction):
    table, sign = study(80_000), 1 if direction == "higher" else -1
    table["a"] *= sign
    options = {"direction": direction, "mark": ["youden", sign * 0.37], "xscale": "log"}
    plot = rp.plot_roc("y", "a", data=lazy(table), auc_error=1e-3, **options)
    rows = stats.roc("y", "a", data=table, direction=direction)
    printed = re.findall(r"[≥≤] (\S+)", plot.table_text().replace("−", "-"))
    for point, threshold in zip(plot.table().itertuples(), printed, strict=True):
        assert (point.tp, point.fp) == (rows.at(float(threshold)).tp, rows.at(float(threshold)).fp)
    for fpr in (1e-4, 1e-3, 1e-2):
        assert plot.stats["a"].at(fpr=fpr).tpr == pytest.approx(rows.at(fpr=fpr).tpr, rel=0.03)


def test_the_caption_and_the_methods_state_the_bound(lazy, binned):
    plot = rp.plot_roc("y", "a", data=lazy(study(50_000)), by="site")
    stated = float(re.search(r"moves no AUC by more than (0\.\d+)\.", plot.caption())[1])
    assert 0 < plot.table().auc_error_bound.max() <= stated <= 1e-5
    assert "counted in narrow bins" in plot.methods()
    assert "bound" not in plot.table_text()


@pytest.mark.parametrize(
    "options", [{}, {"by": "site", "counts": "k"}, {"direction": {"c": "lower"}, "pos_label": 1}]
)
def test_binned_models_get_the_paired_test(lazy, binned, options):
    table = study(40_000)
    table["b"] = table.a + 0.01 * table.b  # so alike that a rough covariance would show
    table["c"] *= -1 if "direction" in options else 1
    ours, theirs = (
        stats.compare("y", list("abc"), data=each, **options).table()
        for each in (lazy(table), table)
    )
    assert_allclose(ours.difference, theirs.difference, atol=2e-5)
    assert_allclose(ours.high - ours.low, theirs.high - theirs.low, rtol=1e-3)
    assert ours.paired.all()


def test_a_few_positives_among_many_rows_keep_their_degrees_of_freedom(lazy, binned):
    table = study(20_000).query("y == 0 or index < 40")
    ours, theirs = (
        stats.compare("y", ["a", "c"], data=each).pairs[0] for each in (lazy(table), table)
    )
    assert ours.method.options["df"] == pytest.approx(theirs.method.options["df"], rel=1e-3)
    assert ours.p_value == pytest.approx(theirs.p_value, rel=1e-3)


@pytest.mark.parametrize(
    "options", [{"method": "bootstrap"}, {"fpr": (0, 0.2)}, {"sample_weight": "w"}]
)
def test_no_other_test_is_made_of_rows_that_are_not_pairs(lazy, binned, options):
    pair = stats.compare("y", ["a", "b"], data=lazy(study(9000)), **options).pairs[0]
    assert np.isnan([pair.p_value, pair.low]).all()
    assert "counted apart" in pair.note


def test_net_benefit_is_drawn_but_not_compared(lazy, binned):
    plot = rp.plot_decision_curve("y", ["a", "b"], data=lazy(study(9000)))
    assert "difference" not in plot.results()
    with pytest.raises(InputError, match="counted apart"):
        plot.table("comparisons")


@pytest.mark.parametrize("most", [2000, 10**6])
def test_missing_values_are_counted_by_case(lazy, monkeypatch, most):
    monkeypatch.setattr(limits, "MAX_EXACT", most)
    table = study(9000)
    table.loc[100:136, "a"], table.loc[8000:8010, "b"], table.loc[130:140, "site"] = (
        None,
        None,
        None,
    )
    with pytest.raises(InputError, match="'a' has 37 missing values"):
        stats.roc("y", "a", data=lazy(table))
    ours, theirs = (
        rp.plot_roc("y", ["a", "b"], data=each, by="site", nan_policy="omit", mark=None)
        for each in (lazy(table), table)
    )
    assert "excluded 52 observations" in ours.caption()
    assert_same(ours.table()[["n_pos", "auc"]], theirs.table()[["n_pos", "auc"]], 2e-5)
    assert_allclose(ours.table("comparisons").low, theirs.table("comparisons").low, atol=2e-5)


def test_names_are_taken_as_they_are(lazy, binned):
    table = study(9000).rename(columns={"a": "risk (v1.2)", "y": "n", "site": "bin"})
    plot = rp.plot_roc("n", {"New": "risk (v1.2)"}, data=lazy(table), col="bin")
    assert plot.table().col.tolist() == ["north", "south"]


@pytest.mark.parametrize(
    ("scores", "options", "reason"),
    [
        ("a", {"case": "k"}, "IDs are lost"),
        ("a", {"time": "w", "horizon": 1}, "a censored outcome cannot use bins"),
        (["a", "b"], {"combine": ["a", "b"]}, "combining markers cannot use bins"),
        ("a", {"sample_weight": "b"}, "only a few values each"),
        ("a", {"counts": "b"}, "whole numbers"),
        ("a", {"by": np.zeros(9000)}, "must name its columns"),
        ("aa", {}, "no column 'aa'. The nearest names are 'a'"),
        (["p_0", "p_1"], {}, "positive class's alone"),
        ("a", {"auc_error": 0}, "auc_error must be a number"),
    ],
)
def test_what_cannot_be_counted_is_refused(lazy, binned, scores, options, reason):
    table = study(9000).assign(p_1=lambda t: t.a, p_0=lambda t: 1 - t.a)
    with pytest.raises(InputError, match=reason):
        rp.plot_roc("y", scores, data=lazy(table), **options)


def test_the_same_rows_in_any_order_give_the_same_resamples(lazy, binned):
    tables = study(9000), study(9000).sample(frac=1, random_state=0)
    for rows in (1500, 9000):
        found = [
            stats.roc("y", "a", data=lazy(table[table.index < rows].round(2)), sample_weight="w")
            for table in tables
        ]
        assert found[0].auc_interval("bootstrap", n_boot=50) == found[1].auc_interval(
            "bootstrap", n_boot=50
        )


def test_a_threshold_within_a_bin_is_reported_as_the_edge_that_was_used(lazy, binned):
    table = study(80_000)
    curve, rows = (stats.roc("y", "a", data=d, auc_error=1e-3) for d in (lazy(table), table))
    points = [curve.at(threshold) for threshold in (0.1, 0.2, 0.3, 0.4)]
    assert [point.threshold for point in points] != [0.1, 0.2, 0.3, 0.4]
    assert all(point.fp == rows.at(point.threshold).fp for point in points)


def test_one_mark_does_not_move_another(lazy, binned):
    rows, marks = lazy(study(80_000)), ["youden", {"fpr": 0.01}, 0.9]
    alone, among = (rp.plot_roc("y", "a", data=rows, mark=m).table() for m in (marks[0], marks))
    assert alone.threshold[0] == among.threshold[0]


def test_swapped_arguments_are_named(lazy):
    with pytest.raises(InputError, match="order of the arguments"):
        rp.plot_roc("a", "y", data=lazy(study(1_100_000)[["a", "y"]]))


def test_columns_of_classes_are_never_counted_apart(lazy, binned):
    table = study(9000).assign(kind=lambda t: np.array(list("abc"))[t.fold]).sort_values("kind")
    with pytest.raises(InputError, match="3 classes 'a', 'b', 'c' cannot use bins"):
        rp.plot_confusion("kind", list("abc"), data=lazy(table))
    with pytest.raises(InputError, match="to count together"):
        rp.plot_multiclass_roc("y", ["a", "b"], data=lazy(table))


def test_a_table_that_starts_with_one_class_is_binned(lazy, binned):
    table = study(20_000).sort_values("y")
    curve = stats.roc("y", "a", data=lazy(table))
    assert abs(curve.auc - roc_auc_score(table.y, table.a)) <= curve.auc_error_bound < 1e-5
