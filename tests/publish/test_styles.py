import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pytest
import seaborn as sns
from colorspacious import cspace_convert, deltaE
from matplotlib.colors import to_hex, to_rgb

import rocplots as rp
from rocplots.draw.artists.vision import distance
from rocplots.draw.settings import current_settings
from rocplots.publish.styles import STYLES, resolve, style_sheet
from tests.examples import S, Y, three_models

VISIONS = [None, "protanomaly", "deuteranomaly", "tritanomaly"]


def seen(colour, vision):
    if vision is None:
        return np.array(to_rgb(colour))
    space = {"name": "sRGB1+CVD", "cvd_type": vision, "severity": 100}
    return cspace_convert(to_rgb(colour), space, "sRGB1").clip(0, 1)


def palette(style):
    return resolve(style).settings["axes.prop_cycle"].by_key()["color"]


@pytest.mark.parametrize("style", STYLES)
def test_curves_have_three_to_one_contrast(style):
    ground = resolve(style).settings["axes.facecolor"]
    for colour in palette(style):
        darker, lighter = sorted(
            cspace_convert(to_rgb(c), "sRGB1", "XYZ1")[1] for c in (colour, ground)
        )
        assert (lighter + 0.05) / (darker + 0.05) >= 3


@pytest.mark.parametrize("vision", VISIONS)
@pytest.mark.parametrize("style", ["paper", "dark"])
def test_palettes_stay_distinct_with_colour_blindness(style, vision):
    colours = [seen(colour, vision) for colour in palette(style)]
    assert min(deltaE(one, other) for one, other in combinations(colours, 2)) > 10
    assert min(deltaE(one, other) for one, other in combinations(colours[:3], 2)) > 15


@pytest.mark.parametrize(("style", "n_dashes"), [("paper", 1), ("greyscale", 10)])
def test_ten_curves_are_dashed_only_without_colour(style, n_dashes):
    plot = rp.plot_roc(*three_models(shifts=np.linspace(0.5, 2, 10)), style=style)
    markers = [marker.get_marker() for marker in plot.ax.lines if marker.get_linestyle() == "None"]
    dashes = [str(line._unscaled_dash_pattern) for line in plot.curves.values()]
    assert len(set(markers)) == 10
    assert len(set(dashes)) == n_dashes


@pytest.mark.parametrize(
    ("ours", "theirs"),
    list(zip(["protanopia", "deuteranopia", "tritanopia"], VISIONS[1:], strict=True)),
)
def test_the_proofs_colour_model_agrees_with_a_library(ours, theirs):
    for one, other in combinations(["#d62728", "#2ca02c", "#1f77b4", "#ff7f0e"], 2):
        expected = deltaE(seen(one, theirs), seen(other, theirs), uniform_space="CIELab")
        assert distance(one, other, ours) == pytest.approx(expected, abs=0.3)


@pytest.mark.parametrize("style", STYLES)
def test_ordinary_plots_meet_their_styles_rules(style):
    with rp.style_context(style):
        figure, ax = plt.subplots()
        for slope in (1, 2, 3):
            ax.plot([0, 1], [0, slope], label=f"Dose {slope}")
        ax.set(xlabel="Time (h)", ylabel="Level")
        ax.legend()
    assert [finding for finding in rp.check(figure, style) if finding.kind != "font"] == []


@pytest.mark.parametrize("style", STYLES)
def test_a_copied_sheet_stands_alone(style, tmp_path):
    (tmp_path / "copy.mplstyle").write_text(style_sheet(style))
    plt.style.use(["default", tmp_path / "copy.mplstyle"])
    copied = current_settings()
    rp.use_style(style)
    assert current_settings() == copied


def test_the_dotted_name_needs_no_import_and_importing_changes_nothing():
    script = """
import matplotlib as mpl, matplotlib.pyplot as plt
mpl.use("agg")
before = dict(mpl.rcParams)
import rocplots as rp
rp.plot_roc([0, 0, 1, 1], [1, 3, 2, 4], style="dark").figure.canvas.draw()
assert dict(mpl.rcParams) == before
"""
    dotted = """
import matplotlib.pyplot as plt
plt.style.use("rocplots.styles.paper")
print(plt.rcParams["font.size"])
"""
    subprocess.run([sys.executable, "-c", script], check=True)
    assert subprocess.check_output([sys.executable, "-c", dotted], text=True).strip() == "8.0"


def test_the_users_settings_come_first_unless_a_style_is_named():
    sns.set_theme(palette="Set1", font="DejaVu Serif")
    theirs, named = rp.plot_roc(Y, S), rp.plot_roc(Y, S, style="paper")
    assert to_hex(theirs.ax.get_facecolor()) == "#eaeaf2"
    assert theirs.curves["Model"].get_color() == "#e41a1c"
    assert theirs.ax.xaxis.label.get_fontfamily() == ["DejaVu Serif"]
    assert theirs.figure.settings["pdf.fonttype"] == 42
    assert theirs.check() == []
    assert to_hex(named.ax.get_facecolor()) == "#ffffff"
    assert named.ax.xaxis.label.get_fontsize() == 8


def test_a_style_in_use_brings_its_rules():
    rp.use_style("elsevier")
    plot = rp.plot_roc(Y, S, width="double")
    assert plot.figure.get_figwidth() * 25.4 == pytest.approx(190)
    assert plot.figure.style_name == "elsevier"


def test_a_users_axes_keep_their_look():
    with plt.style.context("ggplot"):
        _, ax = plt.subplots()
    before = ax.get_facecolor(), ax.spines["top"].get_visible(), ax.xaxis.label.get_fontsize()
    rp.plot_roc(Y, S, ax=ax)
    assert (
        ax.get_facecolor(),
        ax.spines["top"].get_visible(),
        ax.xaxis.label.get_fontsize(),
    ) == before


def test_what_is_added_later_takes_the_style():
    plot = rp.plot_roc(Y, S, style="nature")
    assert plot.ax.set_title("Later").get_fontsize() == 7
    assert plot.ax.text(0.1, 0.9, "Note").get_fontfamily() == plot.ax.xaxis.label.get_fontfamily()


def test_threads_do_not_leak_styles():
    def size(style):
        with rp.style_context(style):
            return rp.plot_roc(Y, S).ax.xaxis.label.get_fontsize()

    before = current_settings()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(size, ["nature", "talk"] * 4)) == [7, 18] * 4
    assert current_settings() == before


def test_a_thread_can_plot_while_another_waits_for_it_in_a_style():
    def sizes():
        inherited = rp.plot_roc(Y, S).ax.xaxis.label.get_fontsize()
        with rp.style_context("talk"):
            found.extend([inherited, rp.plot_roc(Y, S).ax.xaxis.label.get_fontsize()])

    found, worker = [], threading.Thread(target=sizes, daemon=True)
    with rp.style_context("nature"):
        worker.start()
        worker.join(60)
        assert (found, mpl.rcParams["font.size"]) == ([7, 18], 7)


def test_blocks_of_two_threads_may_end_in_any_order():
    before, first, second = current_settings(), rp.style_context("nature"), rp.style_context("talk")
    first.__enter__()
    with ThreadPoolExecutor(1) as other:
        other.submit(second.__enter__).result()
        assert rp.plot_roc(Y, S).ax.xaxis.label.get_fontsize() == 7
        first.__exit__(None, None, None)
        assert mpl.rcParams["font.size"] == 18
        other.submit(second.__exit__, None, None, None).result()
    assert current_settings() == before


@pytest.mark.parametrize(
    ("style", "letters"), [("nature", "a b"), ("cell", "A B"), ("ieee", "(a) (b)")]
)
def test_panel_letters(style, letters):
    figure, _ = rp.subplots(1, 2, style=style)
    assert [text.get_text() for text in figure.texts] == letters.split()
