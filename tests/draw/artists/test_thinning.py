import matplotlib.pyplot as plt
import numpy as np
import pytest
from scipy.spatial import KDTree

import rocplots as rp
from rocplots.draw.artists.thinning import thin
from tests.examples import area_under, three_models

y, risks = three_models(200_000, 0.1, shifts=[1.5])


def farthest_from_line(ax, line, x, y):
    """Points from the data to the drawn line, measured against a fine sampling of it."""
    to_points = 72 / ax.figure.dpi
    drawn = ax.transData.transform(line.get_xydata()) * to_points
    drawn = drawn[drawn[:, 0] > -1000]
    along = np.r_[0, np.hypot(*np.diff(drawn, axis=0).T).cumsum()]
    stops = np.arange(0, along[-1], 0.004)
    samples = np.column_stack([np.interp(stops, along, column) for column in drawn.T])
    data = ax.transData.transform(np.column_stack([x, y]))
    return KDTree(samples).query(data[inside(ax, data)] * to_points)[0].max()


def inside(ax, points):
    return ((points >= ax.bbox.min) & (points <= ax.bbox.max)).all(axis=1)


@pytest.mark.parametrize(
    "view", [{}, {"xscale": "log", "xlim": (1e-5, 1)}, {"xlim": (0.1, 0.12), "ylim": (0.5, 0.7)}]
)
def test_a_thinned_curve_stays_on_the_data_in_any_view(view):
    plot = rp.plot_roc(y, risks)
    plot.ax.set(**view)
    plot.figure.draw_without_rendering()
    roc, line = plot.stats["Forest"], plot.curves["Forest"]
    assert len(line.get_xdata()) < 5000
    assert farthest_from_line(plot.ax, line, roc.fpr, roc.tpr) < 0.05


def test_a_sawtooth_is_thinned_as_faithfully():
    plot = rp.plot_pr(y, risks)
    line = plot.curves["Forest"]
    assert farthest_from_line(plot.ax, line, *plot.stats["Forest"].outline) < 0.05


def test_the_marked_point_stays_a_vertex_and_the_area_holds():
    plot = rp.plot_roc(y, risks)
    point, line = plot.stats["Forest"].best(), plot.curves["Forest"]
    assert [point.fpr, point.tpr] in line.get_xydata().tolist()
    assert area_under(line) == pytest.approx(plot.stats["Forest"].auc, abs=2e-5)


@pytest.mark.parametrize("afterwards", [False, True])
def test_the_chance_line_is_the_identity_on_a_log_axis(afterwards):
    plot = rp.plot_roc(y[:3000], risks["Forest"][:3000], xscale="linear" if afterwards else "log")
    plot.ax.set(xscale="log", xlim=(1e-3, 1))
    plot.figure.draw_without_rendering()
    chance = next(line for line in plot.ax.lines if line.get_gid() == "chance")
    rates = np.geomspace(1e-3, 0.999, 500)
    assert farthest_from_line(plot.ax, chance, rates, rates) < 0.05


@pytest.mark.parametrize(
    ("figure", "options", "limit"),
    [
        (rp.plot_roc, {"band": "pointwise", "partial_fpr": (0, 0.5)}, 300e3),
        (rp.plot_cv_roc, {"folds": np.arange(len(y)) % 5}, 300e3),
        (rp.plot_threshold_metrics, {}, 300e3),
        (rp.plot_threshold_scatter, {}, 1e6),
    ],
)
@pytest.mark.parametrize("suffix", ["svg", "pdf", "eps"])
def test_vector_files_stay_small(figure, options, limit, suffix, tmp_path):
    assert figure(y, risks, **options).save(tmp_path / f"a.{suffix}").stat().st_size < limit


@pytest.mark.parametrize("scale", ["linear", "log"])
def test_skipping_runs_of_a_monotone_line_keeps_the_same_vertices(scale):
    rises = np.random.default_rng(0).random(300_000) < np.linspace(0.9, 0.1, 300_000)
    points = np.column_stack([np.cumsum(~rises), np.cumsum(rises)]) / 10**7 + 0.01
    _, ax = plt.subplots(subplot_kw={"xscale": scale, "xlim": (0.001, 1), "ylim": (0, 1)})
    whole, skipping = (thin(points.__getitem__, len(points), ax, skips) for skips in (False, True))
    assert len(whole) > 2
    np.testing.assert_array_equal(skipping, whole)
