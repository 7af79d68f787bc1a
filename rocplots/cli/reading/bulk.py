"""Read a large text file in parallel, if each of its rows is empty, or full but for its notes.

DuckDB does not number its rows, and passes over some faults in silence. So its result is used
only where it must equal that of reading row by row, which mends or names whatever is irregular.
"""

import csv
import re
from array import array
from collections.abc import Iterator, Sequence
from itertools import islice

import duckdb
import numpy as np

from rocplots.cli.reading.cells import Cells
from rocplots.cli.reading.database import TextColumn, fetch, opened, text_table
from rocplots.cli.reading.layout import Layout, parse
from rocplots.cli.reading.rows import SAMPLE_ROWS, Row, refuse_summary
from rocplots.cli.reading.source import Source
from rocplots.inputs import Array

_CACHED_BYTES = 2**20


def read_regular_text(content: bytes, layout: Layout, source: Source) -> dict[str, Cells] | None:
    """The wanted columns, or None if the file is not regular."""
    header, separator = layout.header, layout.separator
    start, end = _body(content, layout)
    last_rows = _last_rows(content, start, end, separator)
    sample = layout.sample + last_rows
    widths, named = set(map(len, sample)), len(header.names)
    padded = separator == " " and any(gap in content for gap in (b"  ", b" \n", b" \r", b"\n "))
    starts_blank = content.startswith(b"\r", start)
    anchor = layout.anchor if min(widths, default=named) < named else None
    if anchor is not None and min(widths) > anchor:  # rows that leave out their empty notes
        widths = {named} if max(widths) <= named else widths
    if len(widths) != 1 or (width := widths.pop()) < named or padded or starts_blank:
        return None
    positions = header.columns()
    columns = [
        TextColumn.like(f"c{i}", [row[i] for row in sample], name in source.numeric, source.decimal)
        for name, i in positions.items()
    ]
    body = memoryview(content)[start:end]
    # A file that needed no mending, and has only its header above the rows, need not be copied.
    file = source.file_of(content) if start == content.find(b"\n") + 1 else None
    try:
        with opened(file or body) as (database, path):
            table = text_table(path, separator, width, named, int(file is not None), anchor)
            fetched = fetch(database, table, columns)
    except duckdb.Error, OSError:  # also if there is no room for the copy
        return None
    if (rows := _row_numbers(body, len(fetched[0][0]), layout)) is None:
        return None
    cells = {
        name: Cells(header.names[i], codes, spellings, rows, separator, numbers)
        for (name, i), (codes, spellings, numbers) in zip(positions.items(), fetched, strict=True)
    }
    if _may_differ(list(cells.values()), body, separator):
        return None
    refuse_summary(last_rows, rows[-1], header)
    return cells


def _body(content: bytes, layout: Layout) -> tuple[int, int]:
    """Where the rows under the header start and end."""
    lines = parse(content, layout.separator)
    for _ in islice(lines, layout.header.row):
        pass
    line_ends = islice(re.finditer(rb"\r\n?|\n", content), lines.line_num)
    tail = content[-_CACHED_BYTES:]
    blank_end = len(tail) - len(tail.rstrip(b"\r\n"))
    return max((found.end() for found in line_ends), default=0), len(content) - blank_end


def _last_rows(content: bytes, start: int, end: int, separator: str) -> list[Row]:
    first = line_start = end
    quotes = 0
    for _ in range(SAMPLE_ROWS):
        line_end, line_start = (
            line_start,
            max(content.rfind(b"\n", start, line_start), start - 1, 0),
        )
        quotes += content.count(b'"', line_start, line_end)
        if quotes % 2 == 0 or first == end:  # or else this line starts within a cell
            first = line_start
    return [row for row in parse(content[first:end], separator) if row]


def _parts(body: memoryview) -> Iterator[tuple[int, Array]]:
    codes = np.frombuffer(body, np.uint8)
    return ((i, codes[i : i + _CACHED_BYTES]) for i in range(0, len(codes), _CACHED_BYTES))


def _row_numbers(body: memoryview, n_rows: int, layout: Layout) -> Sequence[int] | None:
    """The number in the file of each row read, if empty lines and notes explain all other lines."""
    first = layout.header.row + 1
    if 1 + sum(np.count_nonzero(part == ord("\n")) for _, part in _parts(body)) == n_rows:
        return range(first, first + n_rows)
    quotes, line_ends = (
        np.concatenate([i + np.flatnonzero(part == ord(sign)) for i, part in _parts(body)])
        for sign in '"\n'
    )
    is_quoted = np.searchsorted(quotes, line_ends) % 2 == 1
    bounds = np.concatenate([[0], line_ends[~is_quoted] + 1, [len(body) + 1]])
    is_filled = np.diff(bounds) > 1 + (np.frombuffer(body, np.uint8)[bounds[:-1]] == ord("\r"))
    with_notes = np.unique(np.searchsorted(bounds, line_ends[is_quoted], "right"))
    spans = zip(bounds[with_notes - 1].tolist(), bounds[with_notes].tolist(), strict=True)
    rows = parse(b"".join(body[a:z] for a, z in spans), layout.separator, strict=True)
    try:
        sound = [not layout.swallows_rows(row) for row in rows]
    except csv.Error:
        return None
    if np.count_nonzero(is_filled) != n_rows or len(sound) != len(with_notes) or not all(sound):
        return None
    return array("q", (first + np.flatnonzero(is_filled)).astype(np.int64).tobytes())


def _may_differ(columns: list[Cells], body: memoryview, separator: str) -> bool:
    """Whether a cell has a quote or a line end, or a row of empty cells was taken for a case."""
    if any(re.search('["\n]', "".join(cells.spellings)) for cells in columns):
        return True
    if not all(cells.counts[[not text for text in cells.spellings]].any() for cells in columns):
        return False
    return bool(re.search(rb'(?m)^[\s"\x80-\xff%s]*$' % re.escape(separator.encode()), body))
