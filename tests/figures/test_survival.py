"""What the figures, tables and text say of a censored outcome, and what they refuse."""

import pickle

import numpy as np
import pytest

import rocplots as rp
from tests.draw.layout.studies import FIGURES, TIMED
from tests.examples import follow_up, words_on

STUDY = follow_up()
AT = {"data": STUDY, "time": "years", "horizon": 5}
HORIZONS = {**AT, "horizon": [1, 3, 5]}
EVENTS = [int(((STUDY["years"] <= t) & (STUDY["died"] == 1)).sum()) for t in (1, 3, 5)]
AT_RISK = [int((STUDY["years"] > t).sum()) for t in (1, 3, 5)]
TAKE_TIME = [name.removeprefix("timed_") for name in TIMED]


def test_the_legend_caption_and_table_count_each_horizon():
    plot = rp.plot_roc("died", "Marker", **HORIZONS)
    assert list(plot.curves) == ["1 year", "3 years", "5 years"]
    assert {"Events", "risk", *map(str, EVENTS + AT_RISK)} <= set(words_on(plot).split())
    sentence = "by 1 year, {0} had had the event and {3} remained at risk; by 3 years, {1} and {4};"
    assert sentence.format(*EVENTS, *AT_RISK) in plot.caption()
    assert "cut-off" not in plot.results()
    table = plot.table()[["horizon", "n_pos", "n_at_risk"]]
    assert table.T.to_numpy().tolist() == [[1, 3, 5], EVENTS, AT_RISK]


@pytest.mark.parametrize("figure", TAKE_TIME)
@pytest.mark.parametrize("status", ["died", "cause"])
def test_each_figure_tells_its_horizon_and_writes_its_paper(figure, status, tmp_path):
    plot = getattr(rp, f"plot_{figure}")(status, ["Risk", "Simple"], pos_label=1, **AT)
    assert figure == "auc_over_time" or f"{AT_RISK[-1]} at risk at 5 years" in words_on(plot)
    assert f"by 5 years, {EVENTS[-1]} had had the event" in plot.results()
    assert ("competing event" in plot.methods()) == (status == "cause")
    assert "prevalence" not in plot.caption() + plot.methods() + plot.results()
    assert set(plot.table()["horizon"]) == {5}
    assert plot.save_manuscript(tmp_path / "paper.docx").stat().st_size
    assert pickle.loads(pickle.dumps(plot)).results() == plot.results()


@pytest.mark.parametrize("figure", [name for name in FIGURES if name not in TAKE_TIME])
def test_other_figures_refuse(figure):
    folds = {"folds": "cohort"} if figure == "cv_roc" else {}
    with pytest.raises(rp.InputError, match="censored outcome"):
        getattr(rp, f"plot_{figure}")("died", "Risk", **AT, **folds)
    with pytest.raises(rp.InputError):
        getattr(rp, f"plot_{figure}")(rp.stats.roc("died", "Risk", **AT))


@pytest.mark.parametrize(
    ("figure", "keywords"),
    [
        ("roc", {"band": True}),
        ("roc", {"smooth": True}),
        ("roc", {"metrics": ["ap"]}),
        ("roc", {"metrics": [{"fpr": 0.1}]}),
        ("roc", {"combine": {"Both": ["Risk", "Marker"]}}),
        ("decision_curve", {"prevalence": 0.1}),
        ("report", {"panels": ["roc", "distribution"]}),
    ],
)
def test_options_with_no_method_are_refused(figure, keywords):
    with pytest.raises(rp.InputError, match="no method for a censored outcome"):
        getattr(rp, f"plot_{figure}")("died", "Risk", **AT, **keywords)


def test_a_risk_is_for_one_horizon():
    with pytest.raises(rp.InputError, match="takes risks at one horizon"):
        rp.plot_calibration("died", "Risk", **HORIZONS)
    own = AT | {"horizon": {"Simple": 3, "Risk": 5}}
    table = rp.plot_calibration("died", ["Simple", "Risk"], **own).table()
    assert table["n_at_risk"].tolist() == AT_RISK[1:]


def test_horizons_make_panels_or_dashes():
    grid = rp.plot_roc("died", ["Risk", "Marker"], col="horizon", **HORIZONS)
    assert [ax.get_title() for ax in grid.axes.values()] == ["1 year", "3 years", "5 years"]
    lines = rp.plot_roc("died", ["Risk", "Marker"], **HORIZONS).curves
    assert lines["Risk, 1 year"].get_color() == lines["Risk, 5 years"].get_color()
    assert lines["Risk, 1 year"].get_linestyle() != lines["Risk, 5 years"].get_linestyle()


def test_each_horizon_has_its_own_trained_cutoff():
    table = rp.plot_roc("died", "Marker", col="cohort", train="Development", **HORIZONS).table()
    alone = HORIZONS | {"data": STUDY[STUDY["cohort"] == "Development"]}
    chosen = [roc.best().threshold for roc in rp.stats.roc("died", "Marker", **alone).values()]
    assert table["threshold"].tolist() == chosen * 2


def test_weighted_rates_are_not_printed_as_ratios():
    plot = rp.plot_roc("died", "Marker", **AT)
    assert "/" not in plot.results() + plot.table_text("accuracy")


def test_the_cases_between_two_cutoffs_include_the_censored():
    zones = [{"threshold": -0.5, "label": "Low"}, {"threshold": 0.5, "label": "High"}]
    table = rp.plot_roc("died", "Marker", mark=zones, **AT).table()
    assert table["n_between"][0] == STUDY["Marker"].between(-0.5, 0.5, "left").sum()


def test_the_numbers_at_risk_stand_under_the_ticks():
    plot = rp.plot_auc_over_time("died", "Marker", by="cohort", **HORIZONS)
    plot.figure.canvas.draw()
    found = [
        (text.xy[0], int(text.get_text())) for text in plot.ax.texts if text.get_text().isdigit()
    ]
    cohorts = [own["years"] for _, own in STUDY.groupby("cohort")]
    assert found == [(t, (years > t).sum()) for years in cohorts for t in plot.ax.get_xticks()]
    assert not rp.plot_auc_over_time("died", "Marker", show_n=False, **AT).ax.texts


def test_the_line_over_time_is_that_of_stats():
    plot = rp.plot_auc_over_time("died", "Marker", data=STUDY, time="years")
    result = rp.stats.auc_over_time("died", "Marker", data=STUDY, time="years")
    source = plot.table("source")[["time", "auc", "low"]].T
    np.testing.assert_allclose(source, [result.times, result.auc, result.low])


def test_long_follow_up_in_days_is_told_in_years():
    plot = rp.plot_auc_over_time(
        "died", "Marker", data=STUDY.assign(days=STUDY["years"] * 365.25), time="days"
    )
    in_years = rp.plot_auc_over_time("died", "Marker", data=STUDY, time="years")
    assert words_on(plot) == words_on(in_years)


def test_a_narrow_forest_keeps_its_tests():
    sex = np.arange(len(STUDY)) % 2
    plot = rp.plot_auc_forest(
        "died", "Risk", by={"Sex": sex, "Old": STUDY["Simple"] > 0.4}, col="cohort", **AT
    )
    assert words_on(plot).split().count("p") == 2


def test_the_methods_name_the_competing_event():
    status = STUDY["cause"].map({0: "alive", 1: "dead", 2: "transplant"})
    plot = rp.plot_roc(status, "Risk", pos_label="dead", censored="alive", **AT)
    assert "a competing event (“transplant”)" in plot.methods()


def test_curves_that_stop_early_do_not_pass_for_one():
    plot = rp.plot_decision_curve("died", ["Risk", "Simple"], **AT)
    assert all(np.isnan(result.net_benefit).any() for result in plot.stats.values())
    assert "coincide" not in plot.caption()


def test_many_rows_have_fewer_thresholds():
    plot = rp.plot_decision_curve("died", "Risk", **AT | {"data": follow_up(60_000)})
    assert np.diff(plot.stats["Risk"].thresholds) == pytest.approx(0.025)
