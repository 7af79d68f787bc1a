"""Files are read back by programs that had no part in writing them."""

import io
import os
import shutil
import subprocess
import sys
import xml.etree.ElementTree as ET

import matplotlib.pyplot as plt
import numpy as np
import pytest
import tifffile
from matplotlib.backends.backend_pdf import PdfPages
from PIL import Image

import rocplots as rp
from rocplots.publish.rules import STYLES
from tests.examples import three_models
from tests.pdf_reader import read_font_types, read_pages

y, risks = three_models()
SUFFIXES = ["pdf", "svg", "eps", "png", "tiff"]


@pytest.fixture
def plot():
    return rp.plot_roc(y, risks, style="nature", band=True)


@pytest.mark.parametrize("width", ["single", "double"])
@pytest.mark.parametrize("style", [name for name, rules in STYLES.items() if rules.single])
def test_pdf_has_the_exact_width_and_editable_text(style, width, tmp_path):
    path = rp.plot_roc(y, risks["Forest"], style=style, width=width).save(tmp_path / "a.pdf")
    page = read_pages(path)[0]
    assert page.width_mm == pytest.approx(getattr(STYLES[style], width), abs=0.01)
    assert page.has_only_truetype_fonts
    assert read_font_types(path) == {"Type0"}
    assert "False positive rate (" in page.text


def test_svg(plot, tmp_path):
    root = ET.parse(plot.save(tmp_path / "a.svg")).getroot()
    assert float(root.get("width").removesuffix("pt")) / 72 * 25.4 == pytest.approx(89, abs=0.01)
    assert "Age alone" in [text.text for text in root.findall(".//{*}text")]


@pytest.mark.parametrize(("style", "dpi", "width"), [("plos", 600, 132), ("elsevier", 1000, 90)])
def test_tiff_is_rgb_with_lzw_at_the_journals_dpi(style, dpi, width, tmp_path):
    path = rp.plot_roc(y, risks, style=style).save(tmp_path / "a.tif")
    with tifffile.TiffFile(path) as file:
        page = file.pages[0]
        assert (page.compression.name, page.photometric.name, page.samplesperpixel) == (
            "LZW",
            "RGB",
            3,
        )
        assert page.resolution == (dpi, dpi)
        assert page.imagewidth == pytest.approx(width / 25.4 * dpi, abs=1)
    assert path.stat().st_size < 2e6


def test_png(plot, tmp_path):
    with Image.open(plot.save(tmp_path / "a.png", dpi=254)) as image:
        assert image.width == pytest.approx(890, abs=1)
        assert image.info["dpi"] == pytest.approx((254, 254))
        assert image.mode == "RGB"


@pytest.mark.skipif(not shutil.which("gs"), reason="needs Ghostscript")
def test_bands_survive_eps(tmp_path, caplog):
    plot = rp.plot_roc(y, risks["Forest"], band=True)
    before = plot.save(tmp_path / "before.png", dpi=100).read_bytes()
    eps = plot.save(tmp_path / "a.eps")
    command = ["gs", "-q", "-dEPSCrop", "-sDEVICE=png16m", "-r100", "-o", tmp_path / "eps.png", eps]
    subprocess.run(command, check=True)
    tint = 255 - 0.16 * (255 - np.array([0x15, 0x60, 0xA8]))
    areas = []
    for name in ("before.png", "eps.png"):
        with Image.open(tmp_path / name) as image:
            assert image.width == pytest.approx(89 / 0.254, abs=1)
            areas.append((np.abs(np.asarray(image) - tint).max(axis=2) < 3).sum())
    assert areas[1] == pytest.approx(areas[0], rel=0.15)
    assert b"/FontType 42" in eps.read_bytes()
    assert "transparency" not in caplog.text
    assert plot.save(tmp_path / "after.png", dpi=100).read_bytes() == before


def test_the_same_call_gives_the_same_bytes(tmp_path):
    script = f"""
import sys, rocplots as rp
y, s = [0, 0, 0, 1, 1, 1], {{"a": [1, 3, 6, 4, 7, 9], "b": [2, 1, 5, 3, 9, 4]}}
for suffix in {SUFFIXES}:
    plot = rp.plot_roc(y, s, band=True, ci="bootstrap", n_boot=50)
    plot.save(f"{{sys.argv[1]}}.{{suffix}}", dpi=90)
"""
    for run, epoch in (("1", "1000"), ("2", "2000000000")):
        changed = {"PYTHONHASHSEED": run, "SOURCE_DATE_EPOCH": epoch, "MPLBACKEND": "agg"}
        subprocess.run(
            [sys.executable, "-c", script, tmp_path / run], check=True, env=os.environ | changed
        )
    for suffix in SUFFIXES:
        assert (tmp_path / f"1.{suffix}").read_bytes() == (tmp_path / f"2.{suffix}").read_bytes()


def test_plain_savefig_and_pdf_pages(plot, tmp_path):
    plot.figure.savefig(tmp_path / "plain.pdf")
    assert read_font_types(tmp_path / "plain.pdf") == {"Type0"}
    other, ax = plt.subplots()
    ax.set_title("Another page")
    with PdfPages(tmp_path / "book.pdf") as book:
        book.savefig(plot.figure)
        book.savefig(other)
    first, second = read_pages(tmp_path / "book.pdf")
    assert first.width_mm == pytest.approx(89)
    assert "Age alone" in " ".join(first.text.split())
    assert "Another page" in " ".join(second.text.split())


def test_any_figure_is_saved_at_its_size_whatever_the_settings(tmp_path):
    plt.rcParams.update({"savefig.bbox": "tight", "pdf.fonttype": 3})
    figure, _ = plt.subplots(figsize=(4, 3))
    path = rp.save(figure, tmp_path / "a.pdf")
    assert read_pages(path)[0].size == (288, 216)
    assert read_font_types(path) == {"Type0"}


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_failed_save_leaves_the_old_file_whole(suffix, tmp_path):
    path = tmp_path / f"a.{suffix}"
    path.write_bytes(b"the accepted figure")
    figure, ax = plt.subplots()
    ax.set_title(r"$\nonsense$")
    with pytest.raises(ValueError, match="nonsense"):
        rp.save(figure, path)
    assert path.read_bytes() == b"the accepted figure"
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(("method", "name"), [("save", "a.pdf"), ("save_table", "a.csv")])
def test_a_read_only_file_is_not_replaced(plot, method, name, tmp_path):
    path = tmp_path / name
    path.write_bytes(b"accepted")
    path.chmod(0o444)
    with pytest.raises(PermissionError, match="read-only") as refusal:
        getattr(plot, method)(path)
    assert refusal.value.filename == str(path)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (b"accepted", [path])


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.docx", {}, r"\.pdf"),
        ("nowhere/a.pdf", {}, "does not exist"),
        ("a.png", {"dpi": 1e5}, "pixels"),
        ("a.png", {"dpi": 0}, "dpi"),
        ("a.png", {"dpi": 5}, "dpi must be at least 10"),
    ],
)
def test_bad_targets(plot, name, options, message, tmp_path):
    with pytest.raises(rp.InputError, match=message):
        plot.save(tmp_path / name, **options)


def test_a_buffer_gets_what_a_file_gets(plot, tmp_path):
    for kind in ("png", "pdf", "jpg"):
        assert plot.save(buffer := io.BytesIO(), format=kind, dpi=100) is None
        assert buffer.getvalue() == plot.save(tmp_path / f"a.{kind}", dpi=100).read_bytes()
    assert Image.open(buffer).format == "JPEG"
    with pytest.raises(rp.InputError, match="'wb'"):
        plot.save(io.StringIO())


def test_a_transparent_ground(plot, tmp_path):
    alpha = np.asarray(Image.open(plot.save(tmp_path / "a.png", transparent=True, dpi=100)))[..., 3]
    assert (np.median(alpha), alpha.max()) == (0, 255)
    with pytest.raises(rp.InputError, match="JPG has no transparency"):
        plot.save(tmp_path / "a.jpg", transparent=True)


def test_several_figures_make_one_pdf_with_truetype_text(tmp_path):
    figures = [rp.plot_roc(y, risks), rp.plot_pr(y, risks, width=120), plt.subplots()[0]]
    pages = read_pages(rp.save(figures, tmp_path / "all.pdf"))
    assert [round(page.width_mm) for page in pages] == [89, 120, 163]
    assert all(page.has_only_truetype_fonts for page in pages)
    with pytest.raises(rp.InputError, match="Only PDF has pages"):
        rp.save(figures, tmp_path / "all.png")


def test_a_loop_that_saves_keeps_few_figures_open_and_closes_no_unsaved_one():
    plt.rcParams["figure.max_open_warning"] = 4
    unsaved = rp.plot_roc(y, risks["Forest"])
    for _ in range(8):
        rp.plot_roc(y, risks["Forest"]).save(io.BytesIO(), dpi=30)
    assert len(plt.get_fignums()) <= 4
    assert plt.fignum_exists(unsaved.figure.number)
