"""Read the one sheet of a workbook that has the columns."""

import io
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Any

import python_calamine as calamine

from rocplots.cli.names import nearest, positions
from rocplots.cli.reading.cells import Cells, number_text
from rocplots.cli.reading.header import MAX_HEADER_ROWS, Header, find_header
from rocplots.cli.reading.rows import Row, gather, is_blank
from rocplots.cli.reading.sheet_xml import Span, opendocument_spans, uncalculated_formulas
from rocplots.cli.reading.source import Source
from rocplots.inputs import InputError, listing, short_repr


def read_workbook(content: bytes, source: Source) -> dict[str, Cells]:
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = book.sheet_names
        if source.sheet is not None:
            names = [names[i] for i in positions(source.sheet, names)]
        sheets = {name: _sheet(book, name, content) for name in names}
    except calamine.CalamineError as error:
        raise InputError(f"Cannot open the file as a workbook: {error}.") from None
    if not sheets:
        raise InputError(
            f"There is no sheet {short_repr(source.sheet)}. "
            f"The sheets are {nearest(source.sheet or '', book.sheet_names)}."
        )
    headers = {name: _header(*sheets[name], source) for name in sheets}
    if len(complete := [name for name in sheets if headers[name].complete]) > 1:
        raise InputError(f"Sheets {listing(complete)} all have these columns. Choose with --sheet.")
    name = max(sheets, key=lambda candidate: headers[candidate].fit)
    (sheet, spans), header = sheets[name], headers[name]
    wanted = header.columns().values()
    for row, column in uncalculated_formulas(content, name):
        if row >= header.row and column in wanted:
            raise InputError(
                f"Column {short_repr(header.names[column])}, row {row + 1}: the formula has no "
                "stored value. Open the workbook in a spreadsheet program, recalculate and save it."
            )
    values = _read_values(sheet)
    columns = gather(_cases(_format_rows(values, source), spans, header), header, source)
    for key, index in header.columns().items():
        column_values = (row[index] for row in values[header.row :])
        texts = frozenset(value.strip() for value in column_values if isinstance(value, str))
        columns[key] = replace(columns[key], stored_as_text=texts)
    return columns


def _sheet(
    book: calamine.CalamineWorkbook, name: str, content: bytes
) -> tuple[calamine.CalamineSheet, list[Span]]:
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    except calamine.MergedCellsNotSupported:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        return sheet, opendocument_spans(content, name)
    return sheet, sheet.merged_cell_ranges


def _read_values(sheet: calamine.CalamineSheet, max_rows: int | None = None) -> list[list[Any]]:
    return sheet.to_python(skip_empty_area=False, nrows=max_rows, preserve_errors=True)


def _format_rows(values: list[list[Any]], source: Source) -> list[Row]:
    def shown(cell: object) -> str:
        if isinstance(cell, float):
            return number_text(cell).replace(".", source.decimal or ".")
        return cell.value if isinstance(cell, calamine.CellError) else str(cell)

    return [list(map(shown, row)) for row in values]


def _header(sheet: calamine.CalamineSheet, spans: list[Span], source: Source) -> Header:
    """In a header of two rows, a name that is merged downwards stands in both."""
    rows = _format_rows(_read_values(sheet, MAX_HEADER_ROWS), source)
    _merge(rows, [((top, left), (bottom, left)) for (top, left), (bottom, _) in spans])
    return find_header(rows, source)


def _merge(rows: list[Row], spans: list[Span]) -> set[tuple[int, int]]:
    """Give the empty cells of a span its value. Returns the places that got it from a row above."""
    continued = set()
    # From the bottom up, since pandas writes OpenDocument spans that reach into the next.
    for (top, left), (bottom, right) in sorted(spans, reverse=True):
        down = range(top, min(bottom + 1, len(rows)))
        across = range(left, min(right + 1, len(rows[0]) if rows else 0))
        for row, column in product(down, across):
            if rows[top][left] and not rows[row][column]:
                rows[row][column] = rows[top][left]
                if row > top:
                    continued.add((row, column))
    return continued


def _cases(rows: list[Row], spans: list[Span], header: Header) -> Iterator[tuple[int, Row]]:
    filled = [i for i in range(header.row, len(rows)) if not is_blank(rows[i])]
    continued = _merge(rows, [span for span in spans if span[0][0] >= header.row])
    wanted = list(header.columns().values())
    for i in filled:
        if continued and all((i, column) in continued for column in wanted):
            raise InputError(
                f"Column {short_repr(header.names[wanted[0]])}, row {i + 1}: "
                f"{short_repr(rows[i][wanted[0]])} is merged with the row above, like all the "
                "cells asked for. Is it one case or two? Give each case one row."
            )
        yield i + 1, rows[i]
