"""What calamine does not report: formulas without a value, and OpenDocument's merged cells."""

import io
import re
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

#: A row and a column, counted from 0.
Place = tuple[int, int]
#: The first and the last place of a merged cell.
Span = tuple[Place, Place]

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"


def opendocument_spans(content: bytes, sheet: str) -> list[Span]:
    spans = []
    for (row, column), cell in _opendocument_cells(content, sheet, b"-spanned"):
        down, across = _number(cell, "rows-spanned"), _number(cell, "columns-spanned")
        if down * across > 1:
            spans.append(((row, column), (row + down - 1, column + across - 1)))
    return spans


def uncalculated_formulas(content: bytes, sheet: str) -> Iterator[Place]:
    """The formulas that a program wrote, and no spreadsheet has calculated since."""
    for place, cell in _opendocument_cells(content, sheet, b":formula="):
        if cell.get(f"{_TABLE}formula") and not cell.get(f"{_OFFICE}value-type") and not len(cell):
            yield place
    book = _part(content, "xl/workbook.xml")
    xml = book and _part(content, _excel_sheet_path(content, book, sheet))
    if not re.search(rb"<(\w+:)?f[ >/]", xml):
        return
    cells = ElementTree.fromstring(xml).iterfind(".//{*}c[@r]")
    values = {cell: cell.findtext("{*}v") for cell in cells if cell.find("{*}f") is not None}
    # Some programs store 0 for every formula, and ask the spreadsheet to calculate on opening.
    all_zero = set(values.values()) == {"0"} and re.search(rb'fullCalcOnLoad="(1|true)"', book)
    for cell, value in values.items():
        if all_zero or value is None or (not value and cell.get("t") != "str"):
            yield _place(cell.attrib["r"])


def _part(content: bytes, name: str) -> bytes:
    """A file within the workbook. One of another format has none, which gives no bytes."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return archive.read(name)
    except zipfile.BadZipFile, KeyError:
        return b""


def _excel_sheet_path(content: bytes, book: bytes, sheet: str) -> str:
    entries = ElementTree.fromstring(book).iterfind(".//{*}sheet")
    entry = next(entry for entry in entries if entry.get("name") == sheet)
    link = next(value for key, value in entry.items() if key.endswith("}id"))
    links = ElementTree.fromstring(_part(content, "xl/_rels/workbook.xml.rels"))
    target = next(each.attrib["Target"] for each in links if each.get("Id") == link)
    return "xl/" + target.removeprefix("/").removeprefix("xl/")


def _place(reference: str) -> Place:
    letters = reference.rstrip("0123456789")
    column = sum((ord(letter) - ord("A") + 1) * 26**i for i, letter in enumerate(letters[::-1]))
    return int(reference[len(letters) :]) - 1, column - 1


def _opendocument_cells(content: bytes, sheet: str, sign: bytes) -> Iterator[tuple[Place, Element]]:
    """The cells of a sheet, unless the workbook lacks the `sign` of what is looked for."""
    xml = _part(content, "content.xml")
    if sign not in xml:
        return
    tables = ElementTree.fromstring(xml).iter(f"{_TABLE}table")
    table = next(table for table in tables if table.get(f"{_TABLE}name") == sheet)
    row = 0
    for cells in table.iter(f"{_TABLE}table-row"):
        column = 0
        for cell in cells:
            yield (row, column), cell
            column += _number(cell, "columns-repeated")
        row += _number(cells, "rows-repeated")


def _number(element: Element, of: str) -> int:
    return max(int(element.get(f"{_TABLE}number-{of}", 1)), 1)
