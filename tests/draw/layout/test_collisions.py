"""A slice of the random studies, and what users do to a figure afterwards."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

import rocplots as rp
from rocplots.publish.rules import STYLES
from tests.draw.layout.inspection import faults, roc_share
from tests.draw.layout.studies import FIGURES, TIMED, random_grid, random_plot
from tests.examples import three_models, words_on

y, risks = three_models()
LONG = "A title so long that it could never stand on one line of a single printed column " * 2
ONCE_FAULTY = [("auc_forest", 4037), ("pr", 25), ("threshold_scatter", 3035)]
SLICE = [*ONCE_FAULTY, *(("roc", seed) for seed in [*range(26), 1010])] + [
    (figure, 3 * index + turn) for index, figure in enumerate(FIGURES + TIMED) for turn in range(3)
]


@pytest.mark.parametrize(("figure", "seed"), SLICE)
def test_random_study(figure, seed):
    plot, style, host, dpi = random_plot(figure, seed)
    assert faults(plot, style, dpi) == []
    if host == "own":
        assert (roc_share(plot) or 1) >= 0.5


@pytest.mark.parametrize(
    ("figure", "seed"), [*(("roc", n) for n in range(1, 8)), *((f, 0) for f in FIGURES + TIMED)]
)
def test_random_grid(figure, seed):
    plot, style, _, dpi = random_grid(figure, seed)
    assert faults(plot, style, dpi) == []


def test_the_inspection_sees_each_kind_of_fault():
    figure, ax = plt.subplots()
    ax.plot([0, 1], [0.5, 0.5])
    ax.set_ylim(0, 1)
    for x, height, text in [(0.5, 0.49, "on line"), (0.1, 0.8, "one"), (0.11, 0.8, "two")]:
        ax.text(x, height, text)
    figure.text(0.99, 0.5, "outside", size=3)
    assert set(faults(ax, "paper")) == {
        "'one' touches 'two'",
        "'on line' covers ink",
        "'outside' leaves the figure",
        "'outside' is 3.0 pt",
    }


@pytest.mark.parametrize("style", STYLES)
def test_three_markers_are_clean_in_every_style(style):
    plot = rp.plot_roc(y, risks, style=style)
    assert faults(plot, style) == []
    assert [finding for finding in plot.check() if finding.kind != "font"] == []
    assert plot.ax.bbox.width == pytest.approx(plot.ax.bbox.height)


def test_the_roc_panel_takes_most_of_a_column():
    assert roc_share(rp.plot_roc(y, risks, style="nature")) > 0.8


def test_ten_long_names_grow_the_figure_downward():
    names = [f"{index} Gradient boosting on imaging features" for index in range(10)]
    labels, scores = three_models(shifts=np.linspace(0.3, 2, 10))
    few = rp.plot_roc(y, risks["Forest"])
    many = rp.plot_roc(labels, dict(zip(names, scores.values(), strict=True)))
    assert many.figure.get_figwidth() == few.figure.get_figwidth()
    assert many.figure.get_figheight() > few.figure.get_figheight()
    assert faults(many, "paper") == []
    assert words_on(many).count("≥") == 10


@pytest.mark.parametrize(
    "change",
    [
        lambda plot: plot.ax.set_title(LONG),
        lambda plot: plot.figure.suptitle(LONG),
        lambda plot: plot.ax.set_xlabel(LONG),
        lambda plot: plot.figure.set_size_inches(2.6, 2.6),
        lambda plot: plot.figure.set_size_inches(8, 3),
        lambda plot: plot.ax.set(xlim=(0, 0.7), ylim=(0.3, 1)),
        lambda plot: plot.ax.set(xscale="log", xlim=(0.005, 1)),
        lambda plot: plot.ax.plot([0.5, 1], [0.05, 0.15]),
        lambda plot: plot.ax.tick_params(labelsize=14),
        lambda plot: plot.figure.tight_layout(),
        lambda plot: plot.figure.set_layout_engine("constrained"),
    ],
)
def test_layout_follows_later_changes(change):
    plot = rp.plot_roc(y, risks)
    change(plot)
    assert faults(plot, "paper") == []


@pytest.mark.parametrize("layout", [None, "constrained", "tight"])
@pytest.mark.parametrize(
    ("shape", "size"), [((1, 1), (3.5, 3.5)), ((1, 2), (8, 4)), ((2, 2), (8, 8))]
)
def test_on_a_users_axes(layout, shape, size):
    figure, axes = plt.subplots(*shape, figsize=size, layout=layout, squeeze=False)
    for ax in axes.flat:
        plot = rp.plot_roc(y, risks, ax=ax)
        ax.set_title("Added afterwards")
    assert faults(plot, "paper") == []
    assert tuple(figure.get_size_inches()) == size


def test_a_figure_of_mixed_panels_with_a_colour_bar():
    figure, axes = rp.subplots(2, 2, style="cell")
    plot = rp.plot_roc(y, risks, ax=axes[0, 0])
    rp.plot_auc_forest(y, risks, ax=axes[0, 1])
    figure.colorbar(axes[1, 0].imshow(np.eye(4), aspect="auto"), label="Weight")
    axes[1, 1].plot([1, 2, 3])
    axes[1, 1].twinx().set_ylabel("Second axis")
    figure.suptitle("Four panels")
    assert faults(plot, "cell") == []
    assert [letter.get_text() for letter in figure.letters.values()] == list("ABCD")


def test_drawing_and_saving_move_nothing(tmp_path):
    plot = rp.plot_roc(y, risks)
    before = plot.ax.get_position().bounds, tuple(plot.figure.get_size_inches())
    plot.figure.canvas.draw()
    plot.save(tmp_path / "a.pdf")
    plot.figure.savefig(tmp_path / "b.png", bbox_inches="tight", dpi=50)
    plot.figure.canvas.draw()
    assert (plot.ax.get_position().bounds, tuple(plot.figure.get_size_inches())) == before
