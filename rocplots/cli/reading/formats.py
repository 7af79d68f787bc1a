"""Tell a file's format by its content. Each library is imported only for its own files."""

import re

from rocplots.cli.reading.arff import ARFF_SIGNATURE, read_arff
from rocplots.cli.reading.cells import Cells
from rocplots.cli.reading.encoding import decode_text
from rocplots.cli.reading.source import MAX_BYTES, Source
from rocplots.cli.reading.text import read_text
lazy from rocplots.cli.reading.database import can_open
lazy from rocplots.cli.reading.directory import list_parquet_files
lazy from rocplots.cli.reading.labelled import read_labelled
lazy from rocplots.cli.reading.records import (
    parquet_rows,
    read_json,
    read_parquet,
    read_parquet_directory,
)
lazy from rocplots.cli.reading.workbook import read_workbook

MAX_PARQUET_ROWS = 100_000_000
_TINY_BYTES = 100_000  # too few for so many rows
_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_LABELLED = {
    "SPSS": rb"\$FL[23]",
    "Stata": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01",
    "SAS": rb"\x00{12}\xc2\xea\x81\x60",
    "SAS transport": rb"HEADER RECORD\*{7}LIB",
}
_JSON = rb'\s*(\[\s*)?\{\s*"'


def is_too_large(source: Source) -> bool:
    """Whether the rows of a file or directory are to be counted in DuckDB, and not loaded."""
    if source.is_directory:
        paths = list_parquet_files(source.path)
        size = sum(path.stat().st_size for path in paths)
        return size > MAX_BYTES or parquet_rows(*paths) > MAX_PARQUET_ROWS
    if str(source.path) == "-" or not source.path.is_file():
        return False
    size = source.path.stat().st_size
    if not _TINY_BYTES < size <= MAX_BYTES:
        return size > MAX_BYTES
    with source.path.open("rb") as file:
        if file.read(4) != b"PAR1":
            return False
    return can_open(source.path) and parquet_rows(source.path) > MAX_PARQUET_ROWS


def read_cells(source: Source) -> dict[str, Cells]:
    """The cells under each wanted name."""
    if source.is_directory:
        return read_parquet_directory(source)
    content = source.content()
    if content.startswith(_WORKBOOK):
        return read_workbook(content, source)
    source.refuse_sheet()
    for program, signature in _LABELLED.items():
        if re.match(signature, content):
            return read_labelled(content, source, program)
    if re.match(rb"PAR1\x15", content) or content[:4] == content[-4:] == b"PAR1":
        return read_parquet(content, source)
    text = decode_text(content, source)
    if re.match(_JSON, text.content):
        columns = read_json(text.content, source)
    elif ARFF_SIGNATURE.match(text.content):
        columns = read_arff(text.content, source)
    else:
        columns = read_text(text.content, source)
    text.check_columns(columns.values())
    return columns
