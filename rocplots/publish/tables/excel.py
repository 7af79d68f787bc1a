"""A workbook: one sheet as printed, and one with the numbers in full. Text is never a formula."""

import io
import math
import re
from numbers import Real
from typing import Any

lazy import pandas as pd
lazy from xlsxwriter import Workbook

from rocplots.publish.tables.fitting import TIMES, wrapped
from rocplots.publish.tables.model import PrintedTable

_NUMBER = re.compile(r"−?(0|[1-9]\d{0,2}(,\d{3})*)(?:\.(\d+))?")
_CHARACTERS_PER_EM = 1.9
_LINE = 13.5  # points


def workbook(table: PrintedTable | None, frame: pd.DataFrame) -> bytes:
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        if table:
            _add_printed(book, table)
        sheet = book.add_worksheet("Data")
        sheet.set_column(0, frame.shape[1] - 1, 16)
        sheet.freeze_panes(1, 0)
        for row, values in enumerate([frame.columns, *frame.itertuples(index=False)]):
            for at, value in enumerate(values):
                _write_value(sheet, row, at, value)
    return file.getvalue()


def _write_value(sheet: Any, row: int, column: int, value: Any) -> None:
    if isinstance(value, bool):
        sheet.write_boolean(row, column, value)
    elif isinstance(value, Real) and math.isfinite(value):
        sheet.write_number(row, column, value)
    elif value is not None and value == value:  # which NaN is not
        sheet.write_string(row, column, str(value))


def _add_printed(book: Any, table: PrintedTable) -> None:
    sheet, last = book.add_worksheet("Table"), len(table.columns) - 1
    has_points = table.say.numbers.localise("1,000.5") == "1,000.5"

    def put(row: int, first: int, text: str, end: int | None = None, **look: Any) -> None:
        look = {"font_name": "Times New Roman", "font_size": 10, "valign": "top"} | look
        if look.get("align") == "right" and has_points and (found := _NUMBER.fullmatch(text)):
            places = "." + "0" * len(found[3]) if found[3] else ""
            number = float(text.replace("−", "-").replace(",", ""))
            sheet.write_number(
                row, first, number, book.add_format(look | {"num_format": f"#,##0{places}"})
            )
            return
        if end is not None and end > first:
            sheet.merge_range(row, first, row, end, "", book.add_format(look))
        sheet.write_string(row, first, text, book.add_format(look))

    widths = [max(map(TIMES.width, [c.heading, *c.cells])) * 1.1 + 2 for c in table.columns]
    put(0, 0, table.title, bold=True)
    top = 1 + bool(table.spanners())
    aligns = ["left" if column.is_label else "right" for column in table.columns]
    for at, column in enumerate(table.columns):
        sheet.set_column(at, at, widths[at] * _CHARACTERS_PER_EM)
        put(1, at, "", top=1)
        put(top, at, column.heading, bold=True, align=aligns[at], top=int(top == 1), bottom=1)
    for text, first, end in table.spanners():
        put(1, first, text, end - 1, bold=True, align="center", top=1, bottom=1)
    for line, row in enumerate(table.rows(), start=top + 1):
        if isinstance(row, str):
            put(line, 0, row, italic=True)
            continue
        for at, column in enumerate(table.columns):
            indent = int(not at and bool(table.sections[row]))
            put(
                line,
                at,
                column.cells[row],
                align=aligns[at],
                bold=row in column.bold,
                indent=indent,
            )
    foot, notes = top + 1 + len(table.rows()), " ".join(table.notes)
    put(foot, 0, notes, last, top=1, text_wrap=True, font_size=9)
    sheet.set_row(foot, _LINE * len(wrapped(notes, sum(widths), TIMES.width)))
    sheet.hide_gridlines(2)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
