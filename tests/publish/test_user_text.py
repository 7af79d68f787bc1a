"""A user's names stay text in every output format, and Word files are valid."""

import csv
import io
import zipfile
from datetime import UTC, datetime, timedelta
from xml.etree import ElementTree

import docx
import numpy as np
import openpyxl
import pytest
from markdown_it import MarkdownIt
from PIL import Image

import rocplots as rp
from rocplots.draw import Wording
from rocplots.publish.tables.model import Column, PrintedTable
from rocplots.publish.tables.text import escape_paragraph, markdown, plain_text
from rocplots.publish.tables.word import Document

pytestmark = pytest.mark.filterwarnings("ignore:.*([Gg]lyph|font|pdflatex)")

LABELS = np.arange(80) % 2
SCORES = np.random.default_rng(0).normal(size=(2, 80)) + LABELS
CONTROLS = "\x00\x1b\x85\x9b\ufffe\uffff"
MARKDOWN = ["# head", "- item", "+ item", "1. item", "12) item", "---", "> quote", "```", "<hr>"]


def build_table(name):
    columns = [Column(name, [name], True), Column("AUC", ["0.5"], False, bold=frozenset({0}))]
    return PrintedTable("Title", columns, [name], [name], Wording())


def test_panel_name_is_not_a_formula_in_a_header(tmp_path):
    plot = rp.plot_roc(LABELS, SCORES[0], col=np.repeat(["=1+1", "@A1"], 40), mark=None)
    with plot.save_table(tmp_path / "t.csv", "results").open() as file:
        header = next(csv.reader(file))
    expected = [f"'{name}" if name[0] in "=@" else name for name in plot.table("results")]
    assert header == expected
    assert any(name.startswith("'=1+1") for name in header)
    book = openpyxl.load_workbook(plot.save_table(tmp_path / "t.xlsx", "results"))
    assert "f" not in {cell.data_type for sheet in book for row in sheet for cell in row}


@pytest.mark.parametrize("name", [*MARKDOWN, "    code", "a\n# b", "0.5 mg", "*a* "])
def test_markdown_renders_a_name_as_text(name):
    parser, expected = MarkdownIt().enable("table"), name.replace("\n", " ").strip()
    tokens = parser.parse(markdown(build_table(name)))
    texts = ["".join(child.content for child in t.children) for t in tokens if t.children]
    assert texts.count(expected) == 4  # the heading, section, cell and note
    blocks = {token.tag for token in tokens}
    assert blocks == {"table", "thead", "tbody", "tr", "th", "td", "p", ""}
    assert [token.tag for token in parser.parse(escape_paragraph(name))] == ["p", "", "p"]


def test_plain_text_keeps_the_word_bold_in_a_name():
    assert plain_text(build_table("Bold fMRI")).count("Bold fMRI") == 4


def test_outputs_have_no_control_characters(tmp_path, capsys):
    name = f"a{CONTROLS}b"
    plot = rp.plot_roc(LABELS, {name: SCORES[0], "B": SCORES[1]}, outcome=name, mark=None)
    rp.echo(name)
    texts = [plot.table_text(), capsys.readouterr().out]
    for suffix in ("md", "html", "tex"):
        texts.append(plot.save_table(tmp_path / f"t.{suffix}").read_text("utf-8"))
    texts.append("".join(ElementTree.parse(plot.save(tmp_path / "f.svg")).getroot().itertext()))
    for text in texts:
        assert not set(CONTROLS) & set(text)
        assert "a b" in " ".join(text.split())
    for suffix in ("docx", "xlsx"):
        with zipfile.ZipFile(plot.save_table(tmp_path / f"t.{suffix}")) as archive:
            members = [member for member in archive.namelist() if member.endswith(".xml")]
            assert all(ElementTree.fromstring(archive.read(member)).tag for member in members)


@pytest.mark.parametrize("size", [(89, 80), (560, 300), (2000, 500), (200, 900)])
def test_word_page_holds_the_picture_within_22_inches(size):
    Image.new("RGB", (4, 4)).save(png := io.BytesIO(), "PNG")
    document = Document(Wording())
    document.picture(png.getvalue(), size, "Alt text")
    saved = docx.Document(io.BytesIO(document.as_bytes()))
    [section], [picture] = saved.sections, saved.inline_shapes
    assert max(section.page_width.twips, section.page_height.twips) <= 31_680
    assert picture.width <= section.page_width - section.left_margin - section.right_margin
    assert picture.height <= section.page_height - section.top_margin - section.bottom_margin
    assert picture.width / picture.height == pytest.approx(size[0] / size[1], rel=1e-4)
    assert (picture.width.mm == pytest.approx(size[0])) == (max(size) < 500)


def test_word_metadata_is_not_that_of_the_template():
    content = io.BytesIO(Document(Wording()).as_bytes())
    saved = docx.Document(content)
    query = ".//w:compatSetting[@w:name='compatibilityMode']/@w:val"
    assert saved.settings.element.xpath(query) == ["15"]
    for date in (saved.core_properties.created, saved.core_properties.modified):
        assert abs(datetime.now(UTC) - date) < timedelta(hours=1)
    assert not any("thumbnail" in name for name in zipfile.ZipFile(content).namelist())
