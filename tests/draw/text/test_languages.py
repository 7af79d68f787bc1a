import re
import shutil
import subprocess

import numpy as np
import pypdfium2
import pytest
from matplotlib.font_manager import fontManager
from PIL import Image

import rocplots as rp
from rocplots.draw.text import fonts
from tests.draw.layout.studies import FIGURES
from tests.examples import many_classes, many_labels, three_models, words_on
from tests.pdf_reader import find_text_bounds, read_font_types, read_pages

y, risks = three_models(120)


def any_figure(name, **options):
    if name == "multiclass_roc":
        return rp.plot_multiclass_roc(*many_classes(12, 2, 120), **options)
    if name == "multilabel_roc":
        return rp.plot_multilabel_roc(*many_labels(12, 120), **options)
    extra = {"cv_roc": {"folds": np.arange(120) % 3}, "roc": {"band": True, "margin": 0.1}}
    scores = dict(zip("123", risks.values(), strict=True))
    return getattr(rp, f"plot_{name}")(y, scores, **extra.get(name, {}), **options)


@pytest.mark.parametrize("name", FIGURES)
def test_every_built_in_word_can_be_replaced(name):
    phrases = any_figure(name).words
    words = {phrase: " ".join(["§", *re.findall(r"\{\w+\}", phrase)]) for phrase in phrases}
    plot = any_figure(name, words=words, number_format=rp.NumberFormat(decimal=","))
    for letter in getattr(plot.figure, "letters", {}).values():
        letter.set_visible(False)
    assert re.findall(r"[A-Za-z]+|\d\.\d", words_on(plot)) == []


def test_a_misspelt_phrase_warns_and_a_wrong_slot_is_an_error():
    with pytest.warns(rp.RocplotsWarning, match="Did you mean 'prevalence"):
        rp.plot_roc(y, risks, words={"prevalance {share}": "x"})
    with pytest.raises(rp.InputError, match="part"):
        rp.plot_roc(y, risks, words={"prevalence {share}": "{part}"})


@pytest.mark.parametrize("text", ["_base", "a$_$b", "95%", "<b>", r"$\oops{", "{0} {name}"])
def test_users_text_prints_as_typed(text, tmp_path):
    scores = {text: risks["Forest"], "other": risks["Logistic"]}
    for figure in (rp.plot_roc, rp.plot_hist_roc, rp.plot_auc_forest):
        plot = figure(y, scores, title=f"Title {text}")
        page = read_pages(plot.save(tmp_path / "a.pdf"))[0].text
        assert f"Title {text}" in page
        assert page.count(text) >= 2
        assert text in plot.caption()


@pytest.mark.skipif(not shutil.which("gs"), reason="needs Ghostscript")
@pytest.mark.parametrize("title", ["受信者動作特性のグラフ", "受试者工作特征曲线"])
def test_cjk_text_is_visible_in_two_pdf_readers(title, tmp_path, caplog):
    if fonts._fallbacks(title)[1]:
        pytest.skip("no CJK font is installed")
    plot = rp.plot_roc(y, {"模型": risks["Forest"]}, title=title)
    path = plot.save(tmp_path / "a.pdf")
    assert plot.check() == []
    assert "findfont" not in caplog.text
    assert "Type3" not in read_font_types(path)
    subprocess.run(
        [
            "gs",
            "-q",
            "-sDEVICE=pnggray",
            "-r288",
            "-dTextAlphaBits=4",
            "-o",
            tmp_path / "a.png",
            path,
        ],
        check=True,
    )
    with Image.open(tmp_path / "a.png") as rendering:
        ghostscript = np.asarray(rendering)
    with pypdfium2.PdfDocument(path) as document:
        pdfium = np.asarray(document[0].render(scale=4).to_pil().convert("L"))
    for text in (title, "模型"):
        left, top, right, bottom = (round(4 * edge) for edge in find_text_bounds(path, text))
        shares = [(image[top:bottom, left:right] < 128).mean() for image in (ghostscript, pdfium)]
        assert min(shares) > 0.1
        assert shares[0] == pytest.approx(shares[1], rel=0.35)


def test_without_a_font_one_warning_says_what_to_install(monkeypatch, tmp_path, recwarn):
    monkeypatch.setattr(
        fontManager, "ttflist", [f for f in fontManager.ttflist if "mpl-data" in f.fname]
    )
    monkeypatch.setattr(fonts, "_register_new_fonts", lambda: False)
    plot = rp.plot_roc(y, {"模型": risks["Forest"]}, title="受信者")
    plot.save(tmp_path / "a.png", dpi=50)
    ours = [w for w in recwarn if w.category is rp.RocplotsWarning]
    assert len(ours) == 1
    assert "install Noto Sans CJK" in str(ours[0].message)
    if fonts.font_file("Last Resort High-Efficiency"):  # older matplotlib adds its own warnings
        assert len(recwarn) == 1
    assert "glyphs" in {finding.kind for finding in plot.check()}
