import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.colors import to_rgba

import rocplots as rp
from rocplots.stats.scores.histograms import class_histograms
from rocplots.stats.scores.scale import score_scale
from tests.examples import OVERLAPPING, SEPARABLE, TEN_EACH, Y, area_under, three_models, words_on
from tests.reading import read_study


def bars(plot):
    return [patch.get_data() for patch in plot.axes["hist"].patches]


def test_overlapping_scores_show_the_cutoff_in_both_panels():
    plot = rp.plot_hist_roc(TEN_EACH, OVERLAPPING)
    assert plot.table().loc[0, ["auc", "youden", "threshold"]].tolist() == pytest.approx(
        [0.84, 0.6, 0.45]
    )
    assert words_on(plot).count("≥ 0.45") == 2
    assert plot.ax is plot.axes["roc"]
    assert plot.curves["Model"].get_marker() == "o"


def test_separable_and_inseparable_scores():
    line = rp.plot_hist_roc(TEN_EACH, SEPARABLE).curves["Model"]
    assert (area_under(line), len(line.get_xdata())) == (1, 18)
    assert (
        len(
            rp.plot_hist_roc(TEN_EACH, SEPARABLE, drop_intermediate=True)
            .curves["Model"]
            .get_xdata()
        )
        <= 10
    )
    assert area_under(rp.plot_hist_roc([0, 1] * 10, SEPARABLE).curves["Model"]) == pytest.approx(
        0.555
    )


def test_constant_scores_draw():
    with pytest.warns(rp.RocplotsWarning):
        assert [bar.values.sum() for bar in bars(rp.plot_hist_roc(Y, [0.3] * 6))] == [3, 3]


def test_given_bins_match_numpy_and_stack():
    edges = np.linspace(0, 1, 6)
    negative, positive = bars(rp.plot_hist_roc(TEN_EACH, OVERLAPPING, bins=edges, stacked=True))
    np.testing.assert_equal(negative.values, np.histogram(OVERLAPPING[:10], edges)[0])
    np.testing.assert_equal(positive.values, np.histogram(OVERLAPPING, edges)[0])
    with pytest.raises(rp.InputError, match="leaves out 2 scores"):
        rp.plot_hist_roc(TEN_EACH, OVERLAPPING, bins=[0.2, 0.5, 1])


def test_a_rare_class_stays_visible():
    rng = np.random.default_rng(0)
    labels = np.arange(20_000) < 200
    for bar in bars(rp.plot_hist_roc(labels, rng.normal(labels))):
        assert bar.values @ np.diff(bar.edges) == pytest.approx(1)


def test_a_long_tail_gets_a_log_axis_that_says_so():
    labels, risks = three_models(2000)
    plot = rp.plot_hist_roc(labels, {"CRP": (risks["Forest"] / (1 - risks["Forest"])) ** 2})
    assert plot.axes["hist"].get_xscale() == "log"
    assert plot.axes["hist"].get_xlabel() == "CRP, log scale"


def test_each_model_has_a_row_in_its_own_colour():
    plot = rp.plot_hist_roc(*three_models())
    for name, line in plot.curves.items():
        assert line.axes is plot.axes[f"roc: {name}"]
        edge = plot.axes[f"hist: {name}"].patches[1].get_edgecolor()
        assert edge == pytest.approx(to_rgba(line.get_color()))


@pytest.mark.filterwarnings("ignore::rocplots.RocplotsWarning")
@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.integers(0, 10**6),
    st.sampled_from([0, 1, 2, 9]),
    st.sampled_from(["higher", "lower"]),
    st.booleans(),
    st.booleans(),
)
def test_no_bar_straddles_the_cutoff_and_no_case_is_lost(
    seed, decimals, direction, skewed, counted
):
    rng, labels = np.random.default_rng(seed), np.arange(90) % 3 == 0
    latent = rng.normal(labels * (1 if direction == "higher" else -1))
    scores = (np.exp(3 * latent) if skewed else latent).round(decimals)
    counts = rng.integers(1, 5, 90) if counted else None
    sample = read_study(labels, scores, direction=direction, counts=counts)["Model"]
    point = rp.stats.ROC(sample).best()
    found = class_histograms(sample, score_scale(sample), threshold=point.threshold)
    assert (found.positive.sum(), found.negative.sum()) == (
        point.tp + point.fn,
        point.fp + point.tn,
    )
    order = slice(None, None, -1 if direction == "higher" else 1)
    assert (point.tp, point.fp) in zip(
        found.positive[order].cumsum(), found.negative[order].cumsum(), strict=True
    )


@pytest.mark.parametrize("kind", ["density", "strip", "violin"])
def test_seaborn_views_honour_counts(kind):
    counts = np.arange(20) % 4 + 1
    source = rp.plot_hist_roc(TEN_EACH, OVERLAPPING, counts=counts, kind=kind).table("source")
    drawn = source.loc[source["class"] == "Positive", "score"]
    np.testing.assert_equal(drawn.to_numpy(), np.repeat(OVERLAPPING[10:], counts[10:]))


def test_bars_stay_off_impossible_values():
    labels, risks = three_models()
    assert bars(rp.plot_hist_roc(labels, 70 * risks["Forest"]))[0].edges[0] == 0
    assert bars(rp.plot_hist_roc(labels, risks["Forest"]))[0].edges[[0, -1]].tolist() == [0, 1]


@pytest.mark.parametrize(
    ("direction", "mark", "x"), [("higher", 3, 2.5), ("higher", 3.2, 3.5), ("lower", -3, -2.5)]
)
def test_the_cutoff_runs_between_the_bars_of_whole_scores(direction, mark, x):
    scores = np.sign(mark) * np.array([1, 2, 3, 3, 4, 5] * 5)
    plot = rp.plot_hist_roc(Y * 5, scores, direction=direction, mark=mark)
    assert plot.axes["hist"].lines[-1].get_xdata() == pytest.approx([x])
