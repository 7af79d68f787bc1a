"""Figures stay right in other hands: backends, windows, notebooks, and edits of matplotlib's."""

import io
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.colors import to_hex

import rocplots as rp
from tests.draw.layout.inspection import faults
from tests.examples import three_models, words_on
from tests.pdf_reader import read_pages

y, risks = three_models()
two = {name: risks[name] for name in ("Forest", "Logistic")}
STUDY = "import rocplots as rp; plot = rp.plot_roc([0, 0, 0, 1, 1, 1], [1, 3, 6, 4, 7, 9])"


@pytest.mark.parametrize("dpi", [72, 100, 300])
def test_two_models_on_plain_axes(dpi):
    plot = rp.plot_roc(y, two, ax=plt.subplots(dpi=dpi)[1])
    assert faults(plot, "paper") == []
    assert not [finding for finding in plot.check() if finding.kind in ("overlap", "clipping")]


def test_legends_leave_a_default_grid_its_axes():
    for ax in (axes := plt.subplots(2, 2)[1]).flat:
        plot = rp.plot_roc(y, two, ax=ax)
    assert faults(plot, "paper") == []
    assert all(
        ax.bbox.height > 0.72 * ax.get_subplotspec().get_position(ax.figure).height * 480
        for ax in axes.flat
    )


def test_check_reports_a_panel_that_its_text_has_crowded_out():
    plot = rp.plot_pr(y, risks, ax=plt.subplots(2, 2)[1][0, 0])
    assert "Enlarge the figure" in " ".join(plot.check())


def test_no_style_is_guessed_from_a_figure_size():
    mpl.rcParams["figure.figsize"] = (3.5, 2.7)
    plot = rp.plot_roc(y, two)
    assert (
        plot.ax.xaxis.label.get_fontsize()
        == rp.plot_roc(y, two, style="paper").ax.xaxis.label.get_fontsize()
    )
    assert "Times" not in " ".join(plot.check())


def test_edits_of_matplotlibs_are_obeyed_or_refused():
    plot = rp.plot_roc(y, two, ax=rp.subplots(1, 3)[1][0], mark=None)
    plot.curves["Forest"].set_label("Woods")
    legend = plot.ax.get_legend()
    legend.set_loc("upper left")
    assert "Woods" in words_on(plot)
    assert legend.get_window_extent().y1 > plot.ax.bbox.y0 + 0.8 * plot.ax.bbox.height
    pictures = []
    for is_on in (False, True):
        legend.set_frame_on(is_on)
        plot.save(buffer := io.BytesIO(), dpi=100)
        pictures.append(buffer.getvalue())
    assert pictures[0] != pictures[1]
    with pytest.raises(rp.InputError, match="set_layout_engine"):
        plot.figure.subplots_adjust(left=0.3)


def test_a_difference_goes_with_its_curve_and_folds_follow_their_mean():
    plot = rp.plot_roc(y, risks)
    plot.curves["Logistic"].remove()
    assert "Logistic" not in words_on(plot)
    assert "Forest − Age alone" in words_on(plot)
    folds = rp.plot_cv_roc(y, risks["Forest"], folds=np.arange(300) % 3)
    folds.curves["Model"].set_color("#ff00ff")
    folds.figure.canvas.draw()
    assert [to_hex(line.get_color()) for line in folds.ax.lines].count("#ff00ff") >= 4


def test_twins_and_insets_take_the_style():
    ax = rp.subplots(style="nature")[1]
    ax.plot([1, 2])
    for added in (ax.twinx(), ax.inset_axes((0.1, 0.5, 0.3, 0.3))):
        assert added.plot([2, 1])[0].get_linewidth() == ax.lines[0].get_linewidth()
        assert added.set_ylabel("y").get_fontsize() == ax.yaxis.label.get_fontsize()


def test_svg_names_a_generic_font_or_draws_outlines(tmp_path):
    plot, path = rp.plot_roc(y, two, title="bell\x07"), tmp_path / "a.svg"
    texts = list(ElementTree.parse(plot.save(path)).iter("{http://www.w3.org/2000/svg}text"))
    assert {"sans-serif" in text.get("style") for text in texts} == {True}
    assert b"<text" not in plot.save(path, outlines=True).read_bytes()
    asked = rp.plot_roc(y, two, style=["paper", {"svg.fonttype": "path"}])
    assert b"<text" not in asked.save(path).read_bytes()


def run(code, *before):
    done = subprocess.run([*before, sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_backend_changes_no_file(tmp_path):
    pytest.importorskip("cairocffi")
    for backend in ("agg", "cairo"):
        saves = [f"plot.save({str(tmp_path / f'{backend}.{kind}')!r})" for kind in ("png", "pdf")]
        run("; ".join([f"import matplotlib; matplotlib.use({backend!r})", STUDY, *saves]))
    for kind in ("png", "pdf"):
        assert len({path.read_bytes() for path in tmp_path.glob(f"*.{kind}")}) == 1


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_pgf_with_pdflatex(tmp_path):
    mpl.rcParams["pgf.texsystem"] = "pdflatex"
    rp.plot_roc(y, two).figure.savefig(tmp_path / "a.pdf", backend="pgf")
    assert "≥" in read_pages(tmp_path / "a.pdf")[0].text


@pytest.mark.skipif(not shutil.which("xvfb-run"), reason="needs a display")
def test_a_window_does_not_change_the_printed_size(tmp_path):
    pytest.importorskip("tkinter")
    show = "plt.show(block=False); plt.pause(0.3); plot.figure.canvas.manager.resize(900, 700)"
    save = f"plt.pause(0.3); plot.save({str(tmp_path / 'a.pdf')!r})"
    start = "import matplotlib.pyplot as plt; plt.switch_backend('tkagg')"
    run("; ".join([start, STUDY, show, save]), "xvfb-run", "-a")
    assert read_pages(tmp_path / "a.pdf")[0].width_mm == pytest.approx(89, abs=0.01)
