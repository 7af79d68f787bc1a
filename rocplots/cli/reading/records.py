"""Read Parquet files and JSON records."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path
from typing import cast

import duckdb
import numpy as np

from rocplots.cli.reading.cells import Cells, number_cells, typed_cells
from rocplots.cli.reading.database import (
    Connection,
    TextColumn,
    array,
    connected,
    fetch,
    literal,
    sql_path,
    write_temporary,
)
from rocplots.cli.reading.header import header_of
from rocplots.cli.reading.parquet import (
    ParquetFile,
    ParquetTable,
    count_file_rows,
    find_parquet_files,
    scan_parquet,
)
from rocplots.cli.reading.rows import SAMPLE_ROWS
from rocplots.cli.reading.source import Source
from rocplots.inputs import InputError


@dataclass(frozen=True)
class _FileRows:
    """What an error calls each row of a directory. `starts` has each file's first row index."""

    names: Sequence[str]
    starts: Sequence[int]

    def __getitem__(self, index: int) -> str:
        file_index = bisect_right(self.starts, index) - 1
        return f"{index - self.starts[file_index] + 1} of {self.names[file_index]!r}"


def read_parquet(content: bytes, source: Source) -> dict[str, Cells]:
    with _connect_for("Parquet") as (database, temporary_directory):
        file = ParquetFile(write_temporary(content, temporary_directory))
        return _load_columns(database, scan_parquet(database, [file], source), source)


def read_parquet_directory(source: Source) -> dict[str, Cells]:
    source.refuse_sheet()
    with _connect_for("Parquet") as (database, _):
        table = scan_parquet(database, find_parquet_files(source.path), source)
        names = [path.relative_to(source.path).as_posix() for path in table.paths]
        starts = list(accumulate(count_file_rows(database, table.paths), initial=0))
        rows = cast(Sequence[int], _FileRows(names, starts))
        columns = _load_columns(database, table, source)
        return {requested: replace(cells, rows=rows) for requested, cells in columns.items()}


def _load_columns(database: Connection, table: ParquetTable, source: Source) -> dict[str, Cells]:
    columns = {}
    for requested, column in table.columns.items():
        is_numeric = requested in source.numeric
        if is_numeric and column.number:
            numbers = array(database, f"SELECT {column.number} FROM {table.sql}")
            if np.ma.is_masked(numbers):
                numbers = np.where(np.ma.getmaskarray(numbers), np.nan, numbers)
            columns[requested] = number_cells(column.name, np.asarray(numbers))
        else:
            columns[requested] = _text_cells(
                database, table.sql, column.text, column.name, is_numeric
            )
    return columns


def parquet_rows(*paths: Path) -> int:
    """How many rows some Parquet files say that they have."""
    with _connect_for("Parquet") as (database, _):
        return sum(count_file_rows(database, paths))


def read_json(content: bytes, source: Source) -> dict[str, Cells]:
    form = "array" if re.match(rb"\s*\[", content) else "unstructured"
    if form == "array" and not content.rstrip().endswith(b"]"):  # DuckDB would not mind
        raise InputError("Cannot open the file as JSON: its list has no end. Is it cut short?")
    with _connect_for("JSON") as (database, temporary_directory):
        path = sql_path(write_temporary(content, temporary_directory))
        database.execute(
            f"CREATE TABLE records AS SELECT json FROM read_json_objects({path}, "
            f"format = '{form}', hive_partitioning = false)"
        )
        if len(array(database, "SELECT 1 FROM records LIMIT 2")) < 2:
            raise InputError(
                "The JSON is not a list of records, one for each case. "
                "In pandas, save it with to_json(orient='records')."
            )
        keys = array(database, "SELECT DISTINCT unnest(json_keys(json)) FROM records ORDER BY 1")
        header = header_of(keys.tolist(), source.wanted)
        columns = {}
        for wanted, i in header.columns().items():
            pointer = literal("/" + keys[i].replace("~", "~0").replace("/", "~1"))
            table = f"(SELECT json_extract_string(json, {pointer}) AS cell FROM records)"
            is_numeric = wanted in source.numeric
            columns[wanted] = _text_cells(database, table, "cell", header.names[i], is_numeric)
        return columns


@contextmanager
def _connect_for(form: str) -> Iterator[tuple[Connection, Path]]:
    try:
        with connected() as connection:
            yield connection
    except duckdb.Error as error:
        reason = re.sub(r""" ?(in )?([Ff]ile )?["'][^"']*rocplots-[^"']*["']""", "", str(error))
        raise InputError(f"Cannot open the file as {form}: {reason.splitlines()[0]}") from None


def _text_cells(database: Connection, table: str, column: str, name: str, numeric: bool) -> Cells:
    table = f"(SELECT coalesce({column}::VARCHAR, '') AS text FROM {table})"
    sample = array(database, f"FROM {table} LIMIT {SAMPLE_ROWS}").tolist()
    text = TextColumn.like("text", sample, numeric)
    [(codes, spellings, numbers)] = fetch(database, table, [text])
    return replace(typed_cells(name, codes, spellings), numbers=numbers)
