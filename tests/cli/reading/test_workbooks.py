"""Workbooks give what their sheets show, or a message that names the cell."""

import datetime
import io

import openpyxl
import pandas as pd
import pytest
import xlsxwriter
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import CoveredTableCell, Table, TableCell, TableRow
from odf.text import P

from rocplots.inputs.errors import InputError
from tests.cli.study import FRAME, LABELS, SCORES, assert_clean, listed


def workbook(merged=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
    book.save(content := io.BytesIO())
    return content.getvalue()


def opendocument(*rows):
    """Each cell is its text, that and its attributes, or None if it is covered."""
    book, table = OpenDocumentSpreadsheet(), Table(name="Data")
    for cells in rows:
        table.addElement(row := TableRow())
        for cell in cells:
            text, attributes = cell if isinstance(cell, tuple) else (cell, {})
            row.addElement(
                element := (CoveredTableCell if cell is None else TableCell)(**attributes)
            )
            if text:
                element.setAttribute("valuetype", "string")
                element.addElement(P(text=text))
    book.spreadsheet.addElement(table)
    book.save(content := io.BytesIO())
    return content.getvalue()


ROWS = [["outcome", "score"], *map(list, zip(LABELS, SCORES, strict=True))]


@pytest.mark.parametrize("decimal", [None, ".", ","])
def test_a_workbook_is_searched_for_the_table(read, decimal):
    offset = [["Title"], [], *([None, *row] for row in ROWS)]
    assert_clean(read(workbook(Notes=[["About"]], Empty=[], Data=offset), decimal=decimal))


def test_two_fitting_sheets_need_a_choice(read):
    content = workbook(Old=ROWS[:3], New=ROWS)
    assert_clean(read(content, sheet="new"))
    with pytest.raises(InputError, match=r"'Old', 'New'.*--sheet"):
        read(content)
    with pytest.raises(InputError, match=r"no sheet 'Newer'. The sheets are 'New', 'Old'"):
        read(content, sheet="Newer")


@pytest.mark.parametrize("cell", ["#DIV/0!", datetime.date(2020, 3, 1)])
def test_workbook_errors_and_dates_are_not_missing_values(read, cell):
    with pytest.raises(InputError, match=f"'score', row 8: '{cell}' is not a number"):
        read(workbook(Data=[[], *ROWS, ["Guéri", cell]]), omit=True).numbers("score")


@pytest.mark.parametrize("engine", ["openpyxl", "xlsxwriter", "odf"])
def test_the_merged_groups_that_pandas_writes(read, engine):
    sites = ["North", "South", "South", "East", "East"]
    frame = FRAME.set_index([pd.Index(sites, name="site"), pd.Index(range(5), name="id")])
    frame.to_excel(content := io.BytesIO(), engine=engine)
    reader = read(content.getvalue(), ["outcome", "score", "site"])
    assert_clean(reader)
    assert listed(reader.labels("site")) == sites


def test_merged_cells_in_opendocument(read):
    gap = ("", {"numbercolumnsrepeated": 2})
    rows = [[gap, ("a", {"numberrowsspanned": 2}), "1"], [gap, None, "2"], [gap, "b", "3"]]
    reader = read(opendocument([gap, "outcome", "score"], *rows))
    assert listed(reader.labels("outcome")) == ["a", "a", "b"]


def test_merged_titles_and_headers(read):
    rows = [["score of the study"], ["outcome", "Markers"], [None, "score", "other"], *ROWS[1:]]
    assert_clean(read(workbook(["A1:C1", "A2:A3", "B2:C2"], Data=rows)))
    assert_clean(read(workbook(["A1:A2", "B1:C2"], Data=[ROWS[0], [], *ROWS[1:]])))


def test_a_case_merged_over_two_rows_is_not_counted_twice(read):
    merged = ["A2:A3", "B2:B3"]
    assert_clean(read(workbook(merged, Data=[*ROWS[:2], [], *ROWS[2:]])))
    with pytest.raises(InputError, match="'outcome', row 3: 'Guéri' is merged with the row above"):
        read(workbook(merged, Data=[*ROWS[:2], [None, None, "second drug"], *ROWS[2:]]))


def with_formula(value):
    with xlsxwriter.Workbook(content := io.BytesIO()) as book:
        book.add_worksheet("Notes").write_number("A1", 1)
        (chart := book.add_chart({"type": "line"})).add_series({"values": "=Notes!A1:A1"})
        book.add_chartsheet().set_chart(chart)
        sheet = book.add_worksheet()
        for number, row in enumerate(ROWS):
            sheet.write_row(number, 26, row)
        sheet.write_formula("AB4", "=4/5", value=value)
    return content.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        workbook(Notes=[], Data=[*ROWS[:3], ["Décédé", "=4/5"], *ROWS[4:]]),
        with_formula(0),  # which XlsxWriter stores unless it is told the result
        opendocument(ROWS[0], ["a", "1"], ["a", "2"], ["b", ("", {"formula": "of:=4/5"})]),
    ],
    ids=["openpyxl", "xlsxwriter", "odf"],
)
def test_a_formula_that_was_never_calculated(read, content):
    with pytest.raises(InputError, match="'score', row 4: the formula has no stored value"):
        read(content, omit=True)


def test_other_formulas_are_no_obstacle(read):
    assert_clean(read(with_formula(0.8)))
    assert_clean(read(workbook(Data=[[*row, "=1+1"] for row in ROWS])))
