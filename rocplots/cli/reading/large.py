"""Files and directories that are too large to load, as tables in DuckDB."""

import re
from dataclasses import dataclass
from pathlib import Path

from rocplots.cli.reading.cells import TEXT_NA
from rocplots.cli.reading.database import (
    Connection,
    TextColumn,
    array,
    literal,
    sql_path,
    text_table,
)
from rocplots.cli.reading.layout import Layout, find_layout, parse
from rocplots.cli.reading.numbers import proven_mark
from rocplots.cli.reading.parquet import find_parquet_files, scan_parquet
from rocplots.cli.reading.rows import SAMPLE_ROWS, is_blank, refuse_summary
from rocplots.cli.reading.source import Source
from rocplots.inputs import InputError

_SAMPLE_BYTES = 2**20


@dataclass(frozen=True)
class Field:
    """A column's name, and the SQL for its text and for its value if that is a plain number."""

    name: str
    text: str
    number: str
    decimal_mark: str = ""  # of the text that `number` parses
    is_float32: bool = False


@dataclass(frozen=True)
class LargeTable:
    """`is_multiline` is the SQL for a row that has a line break in a cell."""

    sql: str
    fields: dict[str, Field]
    separator: str | None = None
    is_multiline: str = "false"


def open_table(database: Connection, source: Source) -> LargeTable:
    """Return the table in a file or directory, with a field for each requested name."""
    source.refuse_sheet()
    if not source.is_directory:
        with source.path.open("rb") as file:
            head = file.read(_SAMPLE_BYTES)
        if not head.startswith(b"PAR1"):
            return _open_text(head, source)
    table, fields = scan_parquet(database, find_parquet_files(source.path), source), {}
    for requested, (name, text, number, is_float32) in table.columns.items():
        if number:
            fields[requested] = Field(name, text, number, is_float32=is_float32)
        else:
            sample = array(database, f"SELECT {text} FROM {table.sql} LIMIT {SAMPLE_ROWS}")
            fields[requested] = _create_text_field(name, text, sample.tolist(), source, None)
    return LargeTable(table.sql, fields)


def _create_text_field(
    name: str, text: str, sample: list[str], source: Source, separator: str | None
) -> Field:
    # As in `read_numbers`, a point is a decimal mark unless the separator allows another reading.
    default_mark = "." if separator in (",", None) and source.decimal != "," else ""
    mark = proven_mark(sample, source.decimal) or default_mark
    return Field(name, text, TextColumn(text, [], mark).number, mark)


def _open_text(head: bytes, source: Source) -> LargeTable:
    head = head[: head.rfind(b"\n") + 1]
    is_utf8 = source.encoding is None or re.fullmatch("(?i)utf.?8(.sig)?|ascii", source.encoding)
    if not (head and is_utf8) or b"\0" in head or head.decode(errors="replace").encode() != head:
        raise InputError(
            "The file is too large to load. Save it as Parquet, or as uncompressed CSV in UTF-8."
        )
    layout = find_layout(head.removeprefix("\ufeff".encode()), source)
    header, separator, fields = layout.header, layout.separator, {}
    for requested, index in header.columns().items():
        sample = [row[index] for row in layout.sample if len(row) > index]
        # As in a loaded file, NA is a missing value and "NA" in quotation marks is text.
        text = f"if(c{index} = 'NA', {literal(TEXT_NA)}, coalesce(c{index}, 'NA'))"
        fields[requested] = _create_text_field(header.names[index], text, sample, source, separator)
    _check_last_row(source.path, layout)
    width = len(header.names)
    table = text_table(sql_path(source.path), separator, width, width, header.row, null_text="NA")
    cells = [f"c{index}" for index in range(width)]
    is_filled = " OR ".join(f"trim({cell}) IS DISTINCT FROM ''" for cell in cells)
    is_multiline = " OR ".join(f"contains({cell}, chr(10))" for cell in cells)
    return LargeTable(f"(FROM {table} AND ({is_filled}))", fields, separator, is_multiline)


def _check_last_row(path: Path, layout: Layout) -> None:
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - _SAMPLE_BYTES, 0))
        tail = file.read().partition(b"\n")[2].decode(errors="replace").encode()
    width = len(layout.header.names)
    rows = [row for row in parse(tail, layout.separator) if len(row) == width and not is_blank(row)]
    try:
        if rows:
            refuse_summary(rows[-SAMPLE_ROWS:], 0, layout.header)
    except InputError:  # whose row number is not known here
        raise InputError("The last row is a summary, not a case. Delete that row.") from None
