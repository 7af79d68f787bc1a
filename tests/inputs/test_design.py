"""Whether two curves are paired follows from their IDs."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

import rocplots as rp
from rocplots import InputError, stats
from rocplots.inputs.keys import CurveKey, Horizon, choose_pairs
from tests.examples import many_classes, three_models, words_on

y, risks = three_models()
a, b = risks["Forest"], risks["Logistic"]
ids = np.array([f"P{row:03}" for row in range(300)])
patients = np.array([f"H{row // 3}" for row in range(300)])
shuffled = np.random.default_rng(1).permutation(300)
METHODS = pytest.mark.parametrize("method", ["auto", "delong", "bootstrap"])


def numbers(comparison):
    pair = comparison.pairs[0]
    return pytest.approx([pair.paired, pair.difference, pair.low, pair.high, pair.p_value])


def listed(comparison):
    return numbers(comparison).expected


@METHODS
def test_case_ids_pair_results_in_any_order(method):
    first, second = (
        stats.roc(y, a, case=ids),
        stats.roc(y[shuffled], b[shuffled], case=ids[shuffled]),
    )
    apart = stats.compare({"a": first, "b": second}, method=method)
    assert listed(apart) == numbers(stats.compare(y, {"a": a, "b": b}, method))
    assert apart.paired


def test_the_same_labels_without_ids_must_be_declared():
    rocs = {"a": stats.roc(y, a), "b": stats.roc(y, b)}
    with pytest.raises(InputError, match="paired=True"):
        stats.Comparison(rocs)
    assert listed(stats.Comparison(rocs, paired=True)) == numbers(
        stats.compare(y, {"a": a, "b": b})
    )
    cohorts = stats.compare({"a": y, "b": y}, {"a": a, "b": b})
    assert listed(stats.Comparison(rocs, paired=False)) == numbers(cohorts)
    assert not cohorts.paired


def test_other_labels_without_ids_are_other_cases():
    rocs = {"a": stats.roc(y[:150], a[:150]), "b": stats.roc(y[150:], b[150:])}
    assert not stats.Comparison(rocs).paired
    with pytest.raises(InputError, match="cannot be paired"):
        stats.Comparison(rocs, paired=True)


@pytest.mark.parametrize("plot", [rp.plot_roc, rp.plot_auc_forest, rp.plot_report])
def test_a_figure_draws_undeclared_results_without_a_test(plot):
    rocs = {"a": stats.roc(y, a), "b": stats.roc(y, b)}
    untested = plot(rocs)
    assert "difference" not in words_on(untested) + untested.caption()
    for ask in (lambda: untested.table("comparisons"), lambda: plot(rocs, compare="all")):
        with pytest.raises(InputError, match="paired="):
            ask()
    assert "Paired difference" in words_on(plot(rocs, paired=True))


@METHODS
def test_unrelated_patients_are_not_taken_for_the_same(method):
    others = np.char.replace(patients, "H", "K")
    apart = {"a": stats.roc(y, a, cluster=patients), "b": stats.roc(y, b, cluster=others)}
    together = stats.compare(
        np.r_[y, y],
        np.r_[a, b],
        method,
        by=np.repeat(["a", "b"], 300),
        cluster=np.r_[patients, others],
    )
    assert listed(stats.Comparison(apart, method)) == numbers(together)
    assert not together.paired


@pytest.mark.parametrize("rows", [slice(None), shuffled])
def test_cluster_ids_pair_results_however_they_were_coded(rows):
    second = stats.roc(y[rows], b[rows], cluster=pd.Categorical(patients[rows]))
    apart = stats.Comparison({"a": stats.roc(y, a, cluster=patients), "b": second}, "delong")
    assert listed(apart) == numbers(stats.compare(y, {"a": a, "b": b}, "delong", cluster=patients))


def test_cases_in_common_give_the_covariance_of_their_placements():
    rows = np.arange(0, 220), np.arange(80, 300)
    errors = np.zeros((2, 300))
    for own, scores, at in zip(errors, (a, b), rows, strict=True):
        pos, neg = at[y[at]], at[~y[at]]
        wins = scores[pos][:, None] > scores[neg]
        for side, places in ((pos, wins.mean(axis=1)), (neg, wins.mean(axis=0))):
            own[side] = (places - wins.mean()) / np.sqrt(len(side) * (len(side) - 1))
    rocs = {
        n: stats.roc(y[at], s[at], case=ids[at])
        for n, s, at in zip("ab", (a, b), rows, strict=True)
    }
    comparison = stats.Comparison(rocs, "delong")
    pair = comparison.pairs[0]
    assert pair.paired
    error = (pair.high - pair.low) / 2 / norm.ppf(0.975)
    assert error == pytest.approx(np.linalg.norm(errors[0] - errors[1]), rel=0.005)
    assert error < 0.95 * np.linalg.norm(errors)
    assert comparison.intervals["a"] == rocs["a"].auc_interval("delong")


@pytest.mark.parametrize("unit", ["case", "cluster"])
def test_groups_of_the_same_patients_are_paired_and_called_so(unit):
    options = {"by": np.repeat(["a", "b"], 300), unit: np.r_[ids, ids[shuffled]]}
    plot = rp.plot_roc(np.r_[y, y[shuffled]], np.r_[a, b[shuffled]], **options)
    assert "AUCs of the same observations were compared" in plot.methods()
    assert "Unpaired" not in plot.caption() + words_on(plot)
    expected = stats.compare(y, {"a": a, "b": b}).p_value
    assert plot.table("comparisons").p_value[0] == pytest.approx(
        expected, rel=0.5 if unit == "cluster" else 1e-9
    )


def test_a_group_that_shares_no_patient_is_unpaired_with_the_others():
    cluster = np.r_[patients, patients, np.char.replace(patients, "H", "K")]
    result = stats.compare(
        np.tile(y, 3), np.r_[a, b, b], by=np.repeat(list("abc"), 300), cluster=cluster
    )
    assert [pair.paired for pair in result.pairs] == [True, False, False]


@pytest.mark.parametrize(
    ("labels", "options", "message"),
    [(y[shuffled], {}, "different classes"), (y, {"cluster": patients}, "different clusters")],
)
def test_ids_that_contradict_each_other_are_refused(labels, options, message):
    second = stats.roc(labels, labels + a, case=ids, **options)
    with pytest.raises(InputError, match=message):
        stats.Comparison({"a": stats.roc(y, a, case=ids), "b": second})


def test_results_of_one_call_stay_paired_when_they_travel_apart():
    plot = rp.plot_roc(y, {"a": a, "b": b})
    copies = {name: pickle.loads(pickle.dumps(roc)) for name, roc in plot.stats.items()}
    assert listed(stats.Comparison(copies)) == numbers(stats.compare(y, {"a": a, "b": b}))


def test_multiclass_results_pair_by_case_and_classes_by_row():
    labels, scores = many_classes(3, 1.5, 300)
    noisy = scores + np.random.default_rng(0).normal(0, 0.3, scores.shape)
    first = stats.multiclass_roc(labels, scores, case=ids)
    second = stats.multiclass_roc(labels[shuffled], noisy[shuffled], case=ids[shuffled])
    together = stats.compare(labels, {"a": scores, "b": noisy})
    assert listed(stats.compare({"a": first, "b": second})) == numbers(together)
    assert stats.compare(dict(stats.multiclass_roc(labels, scores).per_class)).paired


def test_pairs_differ_in_one_part_of_their_keys():
    times = [Horizon.of(time, "", "year", is_named=True) for time in (1, 5)]
    keys = [CurveKey(model, col=col, horizon=t) for model in "ab" for col in "xy" for t in times]
    curves = {key.name(2): key for key in keys}
    assert next(iter(curves)) == "a, x, 1 year"
    assert choose_pairs(curves, "all") == [(0, 4), (1, 5), (2, 6), (3, 7)]
    assert (
        choose_pairs(curves, ("y", "x"))
        == choose_pairs(curves, "x")
        == [(2, 0), (3, 1), (6, 4), (7, 5)]
    )
