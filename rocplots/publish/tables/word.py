"""A Word document of paragraphs, tables and pictures, in plain manuscript type."""

import io
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

import docx
from docx.enum.section import WD_ORIENT
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

from rocplots.draw import Wording
from rocplots.publish.tables.fitting import GAP, INDENT, TIMES, SetTable, fitted
from rocplots.publish.tables.model import PrintedTable
from rocplots.publish.tables.runs import runs_of

_FONT = "Times New Roman"
_POINTS_PER_MM = 72 / 25.4
# In millimetres.
_A4 = (210.0, 297.0)
_MARGIN = 20.0
_LEAST_MARGIN = 10.0
_MAX_PAGE_SIDE = 558.0  # Word's limit is 22 inches, or 558.8 mm
_COMPATIBILITY_MODE = "15"  # Word 2013 and later
#: The page and the size of type that a table tries in turn.
_SETTINGS = ((_A4, 9), (_A4, 8), (_A4[::-1], 9), (_A4[::-1], 8))
#: Each style's size, whether it is bold, and its space before and after, in points.
_STYLES = {
    "Normal": (11, False, 0, 8),
    "Heading 1": (12, True, 12, 6),
    "Caption": (10, False, 14, 4),
    "Table Text": (9, False, 1.5, 1.5),
    "Table Note": (8, False, 4, 10),
    "Bibliography": (10, False, 0, 3),
}


class Document:
    def __init__(self, say: Wording) -> None:
        self._file, self._say = docx.Document(), say
        self._page: tuple[float, float, float] | None = None
        styles: Any = self._file.styles
        for name, (size, is_bold, before, after) in _STYLES.items():
            style = (
                styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
            )
            style.element.get_or_add_rPr().clear()  # the theme's font and colour would come first
            style.font.name, style.font.size, style.font.bold = _FONT, Pt(size), is_bold
            style.font.color.rgb, spacing = RGBColor(0, 0, 0), style.paragraph_format
            spacing.space_before, spacing.space_after = Pt(before), Pt(after)
            spacing.line_spacing = 1.25 if name == "Normal" else 1.0
        hanging = styles["Bibliography"].paragraph_format
        hanging.left_indent, hanging.first_line_indent = Mm(6), Mm(-6)
        _reset_metadata(self._file)
        self.turn_to(*_A4)
        [footer] = self._file.sections[0].footer.paragraphs
        footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
        _element(footer._p, "fldSimple", instr="PAGE")  # noqa: SLF001

    def turn_to(self, width: float, height: float, margin: float = _MARGIN) -> None:
        """Go on, in a new section if this page is of another shape."""
        if self._page == (width, height, margin):
            return
        is_blank = not (self._file.paragraphs or self._file.tables)
        section = self._file.sections[0] if is_blank else self._file.add_section()
        section.orientation = WD_ORIENT.LANDSCAPE if width > height else WD_ORIENT.PORTRAIT
        section.page_width, section.page_height = Mm(width), Mm(height)
        section.left_margin = section.right_margin = Mm(margin)
        section.top_margin = section.bottom_margin = Mm(_MARGIN)
        self._page = width, height, margin

    def heading(self, text: str) -> None:
        self.turn_to(*_A4)
        self.paragraph(text, "Heading 1")

    def paragraph(self, text: str, style: str = "Normal", lead: str = "") -> Any:
        """`lead` goes before it, in bold."""
        paragraph = self._file.add_paragraph(style=style)
        self._write(paragraph, lead and lead + " ", bold=True)
        self._write(paragraph, text)
        return paragraph

    def _write(self, paragraph: Any, text: str, size: float | None = None, **look: bool) -> None:
        for piece, is_italic in runs_of(text, self._say):
            run = paragraph.add_run(piece)
            run.bold, run.italic = look.get("bold") or None, look.get("italic") or is_italic or None
            run.font.size = Pt(size) if size else None

    def picture(self, png: bytes, size: Sequence[float], alt_text: str) -> None:
        """At its true `size` in millimetres, or scaled down to fit Word's largest page."""
        padding = (2 * _LEAST_MARGIN, 2.5 * _MARGIN)
        scale = min(1, *((_MAX_PAGE_SIDE - padding[axis]) / size[axis] for axis in (0, 1)))
        size = [length * scale for length in size]
        width, height = _A4 if size[0] <= _A4[0] - 2 * _LEAST_MARGIN else _A4[::-1]
        width, height = max(width, size[0] + padding[0]), max(height, size[1] + padding[1])
        self.turn_to(width, height, min(_MARGIN, (width - size[0]) / 2 - 0.5))
        paragraph = self._file.add_paragraph(style="Table Text")
        paragraph.paragraph_format.keep_with_next = True
        paragraph.paragraph_format.space_before = Pt(14)
        paragraph.add_run().add_picture(io.BytesIO(png), Mm(size[0]), Mm(size[1]))
        [properties] = paragraph.runs[0].element.xpath(".//wp:docPr")
        properties.set("descr", "".join(piece for piece, _ in runs_of(alt_text, self._say)))

    def table(self, table: PrintedTable, label: str = "") -> None:
        """Upright if it fits, or else on its side, and in parts only if it must."""
        for page, size in _SETTINGS:
            room = (page[0] - 2 * _MARGIN) * _POINTS_PER_MM / size
            if len(parts := fitted(table, TIMES, room - GAP, 1)) == 1 and parts[0].width <= room:
                break
        self.turn_to(*page)
        for at, part in enumerate(parts):
            title = self.paragraph(table.title + " (continued)" * bool(at), "Caption", label)
            title.paragraph_format.keep_with_next = True
            self._grid(part, size, room)
            self.paragraph(
                " ".join(part.table.notes), "Table Note"
            ).paragraph_format.keep_together = True

    def _grid(self, part: SetTable, size: float, room: float) -> None:
        table, count = part.table, len(part.columns)
        # A narrow table is widened, so that its rules do not stop far short of its footnote.
        stretch = room / (part.width + GAP)
        widths = [Pt((column.width + GAP) * stretch * size) for column in part.columns]
        grid: Any = self._file.add_table(0, count)
        grid.autofit = False
        for column, width in zip(grid.columns, widths, strict=True):
            column.width = width
        margins = _element(grid._tbl.tblPr, "tblCellMar", before="tblLook")  # noqa: SLF001
        for side in ("left", "right"):
            _element(margins, side, w=round(20 * GAP * size / 2), type="dxa")
        rows = table.rows()

        def add_row(is_heading: bool = False, top: int = 0, bottom: int = 0) -> list[Any]:
            row = grid.add_row()
            for flag in ["cantSplit", *["tblHeader"] * is_heading]:
                _element(row._tr.get_or_add_trPr(), flag)  # noqa: SLF001
            for cell in (cells := list(row.cells)):
                _rule(cell, top, bottom)
                cell.paragraphs[0].style = self._file.styles["Table Text"]
                # A table of a page or less stays in one piece, with its footnote.
                cell.paragraphs[0].paragraph_format.keep_with_next = is_heading or len(rows) <= 24
                if is_heading:
                    cell.vertical_alignment = WD_CELL_VERTICAL_ALIGNMENT.BOTTOM
            return cells

        if spanners := table.spanners():
            cells = add_row(True, top=8)
            for text, first, end in spanners:
                _rule(merged := cells[first].merge(cells[end - 1]), 8, 4)
                self._write(merged.paragraphs[0], text, size, bold=True)
        for cell, column in zip(add_row(True, 0 if spanners else 8, 4), part.columns, strict=True):
            self._write_lines(cell.paragraphs[0], column.heading, size, True, is_heading=True)
        for row in rows:
            cells = add_row(bottom=8 * (row == rows[-1]))
            if isinstance(row, str):
                self._write(cells[0].merge(cells[-1]).paragraphs[0], row, size, italic=True)
                continue
            for at, (cell, own, lines) in enumerate(
                zip(cells, table.columns, part.columns, strict=True)
            ):
                indent = INDENT if not at and table.sections[row] else TIMES.width(lines.leads[row])
                [paragraph] = cell.paragraphs
                paragraph.paragraph_format.left_indent = Pt(indent * size) if indent else None
                texts = [own.cells[row]] if own.is_label else lines.cells[row]
                self._write_lines(paragraph, texts, size, row in own.bold)

    def _write_lines(
        self,
        paragraph: Any,
        lines: Sequence[str],
        size: float,
        bold: bool,
        is_heading: bool = False,
    ) -> None:
        """Only a bracket starts a new line. Word wraps the rest by itself."""
        for place, line in enumerate(lines):
            if is_new := place and line[:1] in "([":
                paragraph.add_run().add_break()
            self._write(
                paragraph,
                " " * bool(place and not is_new) + line,
                size,
                bold=bold and (is_heading or not place),
            )

    def as_bytes(self) -> bytes:
        self._file.save(file := io.BytesIO())
        return file.getvalue()


def _reset_metadata(document: Any) -> None:
    """Replace the author, dates, thumbnail and compatibility mode of python-docx's template."""
    properties = document.core_properties
    properties.author = properties.comments = properties.last_modified_by = ""
    properties.created = properties.modified = datetime.now(UTC)
    relationships = document.part.package.rels
    for key in [k for k, v in relationships.items() if v.reltype == RELATIONSHIP_TYPE.THUMBNAIL]:
        del relationships[key]
    [mode] = document.settings.element.xpath(".//w:compatSetting[@w:name='compatibilityMode']")
    mode.set(qn("w:val"), _COMPATIBILITY_MODE)


def _element(parent: Any, tag: str, before: str = "", **attributes: Any) -> Any:
    """Add a part of Word's XML that python-docx has no call for."""
    element = OxmlElement(f"w:{tag}", {qn(f"w:{name}"): str(v) for name, v in attributes.items()})
    successor = parent.find(qn(f"w:{before}")) if before else None  # Word insists on their order
    parent.insert(len(parent) if successor is None else parent.index(successor), element)
    return element


def _rule(cell: Any, top: int, bottom: int) -> None:
    """Give a cell rules of these weights, in eighths of a point."""
    properties = cell._tc.get_or_add_tcPr()  # noqa: SLF001
    properties.remove_all("w:tcBorders")
    if top or bottom:
        borders = _element(properties, "tcBorders", before="vAlign")
        for side, weight in (("top", top), ("bottom", bottom)):
            if weight:
                _element(borders, side, val="single", sz=weight, color="000000")
