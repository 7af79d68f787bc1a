"""Status codes, time units and censoring tied with the horizon."""

from datetime import timedelta

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import brier_score_loss, roc_auc_score

import rocplots as rp
from rocplots import stats
from tests.examples import follow_up, words_on

STUDY = follow_up(200)
OPTIONS = {"time": STUDY["years"], "horizon": 5}
EXPECTED_AUC = stats.roc(STUDY["died"], STUDY["Marker"], **OPTIONS).auc


def compute_auc(status, **options):
    return stats.roc(status, STUDY["Marker"], **OPTIONS | options).auc


def make_mortality_study(late_count=0):
    """Return 28-day mortality, in which `late_count` survivors are last seen on day 29."""
    rng = np.random.default_rng(0)
    risk = rng.uniform(0.02, 0.7, 240)
    died = rng.random(240) < risk
    days = np.where(died, rng.integers(1, 29, 240), 28)
    days[np.flatnonzero(~died)[:late_count]] = 29
    return pd.DataFrame({"died": died, "risk": risk, "days": days, "site": np.arange(240) % 2})


@pytest.mark.parametrize("name", ["CNSR", "censorship", "OS_cens", "isCensored", "alive"])
def test_censoring_column_name_requires_pos_label(name):
    status = (1 - STUDY["died"]).rename(name)
    with pytest.raises(rp.InputError, match=f"'{name}'.*pos_label=0.*pos_label=1"):
        compute_auc(status)
    assert compute_auc(status, pos_label=0) == EXPECTED_AUC
    assert compute_auc(status == 1, pos_label=False) == EXPECTED_AUC
    assert compute_auc(STUDY["died"].rename(name), pos_label=1) == EXPECTED_AUC


@pytest.mark.parametrize("name", ["survival_status", "license_revoked", "event"])
def test_other_column_names_need_no_pos_label(name):
    assert compute_auc(STUDY["died"].rename(name)) == EXPECTED_AUC


def test_structured_array_defines_its_event():
    records = np.rec.fromarrays([STUDY["died"] == 1, STUDY["years"]], names=["cens", "time"])
    assert stats.roc(records, STUDY["Marker"], horizon=5).auc == EXPECTED_AUC


def test_several_censoring_codes():
    status = ((1 - STUDY["died"]) * (1 + STUDY.index % 2)).rename("CNSR")
    for options in ({}, {"censored": 1}):
        with pytest.raises(rp.InputError, match=r"censored=\[1, 2\]"):
            compute_auc(status, pos_label=0, **options)
    assert compute_auc(status, pos_label=0, censored=[1, 2]) == EXPECTED_AUC
    with pytest.raises(rp.InputError, match="No row has the status 3"):
        compute_auc(status, pos_label=0, censored=[1, 3])
    with pytest.raises(rp.InputError, match="other than the event"):
        compute_auc(status, pos_label=0, censored=[0, 1, 2])


@pytest.mark.parametrize("label", ["dead", "Daed", "Dead ", "Ded", "Deaad", "Alvie"])
def test_misspelled_status_is_rejected(label):
    status = STUDY["died"].map({0: "Alive", 1: "Dead"}).mask(STUDY.index == 0, label)
    with pytest.raises(rp.InputError, match=f"'{label}' would be a competing event.*resembles"):
        compute_auc(status, pos_label="Dead", censored="Alive")


@pytest.mark.parametrize("label", ["Lost to follow-up", "Withdrew consent", "Unknown"])
def test_censoring_status_is_not_a_competing_event(label):
    status = STUDY["died"].map({0: "Alive", 1: "Dead"})
    status = status.mask((status == "Alive") & (STUDY.index < 50), label)
    with pytest.raises(rp.InputError, match=rf'censored=\["Alive", "{label}"\]'):
        compute_auc(status, pos_label="Dead", censored="Alive")
    assert compute_auc(status, pos_label="Dead", censored=["Alive", label]) == EXPECTED_AUC


@pytest.mark.parametrize(
    ("event", "competing"), [("Cause 1", "Cause 2"), ("CV death", "Non-CV death"), ("DOD", "DOC")]
)
def test_similar_names_of_distinct_events_are_accepted(event, competing):
    status = STUDY["cause"].map({0: "Alive", 1: event, 2: competing})
    expected = compute_auc(STUDY["cause"], pos_label=1)
    assert compute_auc(status, pos_label=event, censored="Alive") == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("5-year follow-up (months)", "5 months"),
        ("days_to_death", "5 days"),
        ("time (year)", "5 years"),
        ("OS at 10 years", "time 5"),
        ("five-year follow-up", "time 5"),
        ("day28_time", "time 5"),
        ("days or months", "time 5"),
    ],
)
def test_time_unit_comes_from_unambiguous_names(name, expected):
    roc = stats.roc(STUDY["died"], STUDY["Marker"], time=STUDY["years"].rename(name), horizon=5)
    assert str(roc.sample.horizon) == expected


def test_cohorts_with_different_time_units_are_rejected():
    status, score = (dict.fromkeys("AB", STUDY[name]) for name in ("died", "Marker"))
    time = {"A": STUDY["years"], "B": (12 * STUDY["years"]).rename("months")}
    with pytest.raises(rp.InputError, match="different units: 'months', 'years'"):
        stats.roc(status, score, time=time, horizon=5)


@pytest.mark.parametrize("convert", [pd.Series, np.asarray, list, pl.from_pandas])
@pytest.mark.parametrize("horizon", [5, timedelta(5), [np.timedelta64(120, "h")]])
def test_timedeltas_are_days(convert, horizon):
    time = convert(pd.to_timedelta(STUDY["years"], "D"))
    roc = stats.roc(STUDY["died"], STUDY["Marker"], time=time, horizon=horizon)
    assert (roc.auc, str(roc.sample.horizon)) == (pytest.approx(EXPECTED_AUC), "5 days")


def test_timedelta_horizon_needs_times_in_days():
    with pytest.raises(rp.InputError, match="horizon is a timedelta"):
        compute_auc(STUDY["died"], horizon=timedelta(5))


@pytest.mark.parametrize("late_count", [0, 2])
def test_survivors_censored_at_the_horizon_are_controls(late_count):
    data = make_mortality_study(late_count)
    died, risk = data["died"], data["risk"]
    options = {"data": data, "time": "days", "horizon": 28}
    roc = stats.roc("died", "risk", **options)
    assert roc.auc == pytest.approx(roc_auc_score(died, risk))
    assert (roc.n_at_risk, roc.n_censored) == ((~died).sum(), 0)
    binary_interval = stats.roc(died, risk).auc_interval()
    assert roc.auc_interval().low == pytest.approx(binary_interval.low, abs=1e-3)
    assert stats.auc_over_time("died", "risk", **options).auc[-1] == roc.auc

    calibration = stats.calibration("died", "risk", **options)
    assert calibration.brier == pytest.approx(brier_score_loss(died, risk))
    assert_allclose(calibration.bins.observed, stats.calibration(died, risk).bins.observed)

    thresholds = np.array([0.1, 0.3, 0.6])
    expected = [((risk >= p) * (died - ~died * p / (1 - p))).mean() for p in thresholds]
    curve = stats.decision_curve("died", "risk", thresholds=thresholds, **options)
    assert_allclose(curve.net_benefit, expected)


def test_counts_decide_whether_follow_up_ends_at_the_horizon():
    data = make_mortality_study(100)
    counts = np.where(data["days"] == 28, 3, 1)
    options = {"time": "days", "horizon": 28}
    expanded = data.loc[data.index.repeat(counts)]
    roc = stats.roc("died", "risk", data=data, counts=counts, **options)
    assert roc.auc == pytest.approx(roc_auc_score(expanded["died"], expanded["risk"]))
    assert not stats.roc("died", "risk", data=data, **options).ends_at_horizon


def test_text_counts_survivors_at_the_horizon():
    data = make_mortality_study(2)
    plot = rp.plot_auc_over_time("died", "risk", data=data, time="days", horizon=[14, 28])
    survivor_count = str((~data["died"]).sum())
    assert "last seen event-free at exactly 28 days were counted as at risk." in plot.methods()
    assert survivor_count in plot.results()
    assert survivor_count in words_on(plot).split()


def test_plot_auc_over_time_accepts_results():
    options = {"data": STUDY, "time": "years", "horizon": [2, 5], "level": 0.9}
    results = {
        name: stats.auc_over_time("died", name, "delong", **options) for name in ("Marker", "Risk")
    }
    for result, scores in ((results["Risk"], "Risk"), (results, list(results))):
        plot = rp.plot_auc_over_time(result, compare=None)
        expected = rp.plot_auc_over_time("died", scores, ci="delong", compare=None, **options)
        for table in ("summary", "source"):
            pd.testing.assert_frame_equal(plot.table(table), expected.table(table))
    assert_allclose(plot.stats["Risk"].low, results["Risk"].low)
    with pytest.raises(rp.InputError, match="Compute the results with time="):
        rp.plot_auc_over_time(stats.roc(STUDY["died"], STUDY["Risk"]))


def test_horizons_must_name_all_models_or_none():
    models, options = ["Risk", "Simple"], {"data": STUDY, "time": "years"}
    with pytest.raises(rp.InputError, match="name exactly 'Risk', 'Simple'"):
        stats.compare("died", models, horizon={"Risk": 5, "Simpel": 3}, **options)
    assert stats.compare("died", models, horizon={"Risk": 5, "Simple": 5}, **options).pairs


def test_float_status_prints_as_an_integer():
    plot = rp.plot_roc(STUDY["cause"].astype(float), STUDY["Marker"], pos_label=1, **OPTIONS)
    assert "a competing event (status 2)" in plot.methods()
