"""Writing a table in the format that its file's name ends in."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from rocplots.inputs import check_limit
from rocplots.publish.files import target_of, write_whole
from rocplots.publish.tables.excel import workbook
from rocplots.publish.tables.latex import latex
from rocplots.publish.tables.model import PrintedTable
from rocplots.publish.tables.records import Record, as_frame, csv
from rocplots.publish.tables.text import markdown
from rocplots.publish.tables.web import html
lazy from rocplots.publish.tables.word import Document

FORMATS = (".csv", ".xlsx", ".docx", ".html", ".md", ".tex")
MOST_PAGED_ROWS = 2000
_MOST_SHEET_ROWS = 1_048_575


def save_table(
    records: Sequence[Record],
    printed: Callable[[], PrintedTable],
    path: str | os.PathLike[str],
    text_width: float,
) -> Path:
    """`text_width` is the most for LaTeX, in millimetres."""
    target, suffix = target_of(path, FORMATS)
    if suffix == ".csv":
        content = csv(as_frame(records))
    elif suffix == ".xlsx":
        check_limit(len(frame := as_frame(records)), _MOST_SHEET_ROWS, "rows", "Save it as .csv.")
        content = workbook(printed() if len(frame) <= MOST_PAGED_ROWS else None, frame)
    elif suffix == ".docx":
        check_limit(len(as_frame(records)), MOST_PAGED_ROWS, "rows", "Save it as .xlsx or .csv.")
        document = Document((table := printed()).say)
        document.table(table)
        content = document.as_bytes()
    elif suffix == ".tex":
        content = latex(printed(), text_width).encode()
    else:
        content = (html if suffix == ".html" else markdown)(printed()).encode()
    write_whole(target, content)
    return target
