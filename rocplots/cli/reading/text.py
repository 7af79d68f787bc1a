"""Read delimited text, without losing a row or shifting a cell."""

import csv
import re
from collections import deque
from collections.abc import Iterator

from rocplots.cli.names import tidy
from rocplots.cli.reading.cells import TEXT_NA, Cells
from rocplots.cli.reading.encoding import ENCODING_ADVICE
from rocplots.cli.reading.header import MAX_HEADER_ROWS
from rocplots.cli.reading.layout import Layout, find_layout, parse
from rocplots.cli.reading.numbers import is_number
from rocplots.cli.reading.rows import Row, gather, is_blank
from rocplots.cli.reading.source import Source
from rocplots.inputs import InputError, listing
lazy from rocplots.cli.reading.bulk import read_regular_text

#: Below this many bytes, a file is read before DuckDB would have started.
BULK_BYTES = 2_000_000
# DuckDB takes longer to set up more columns than Python takes to read them.
_BULK_COLUMNS = 2_000


def read_text(content: bytes, source: Source) -> dict[str, Cells]:
    if b'"' in content:
        content = content.replace(b'"NA"', f'"{TEXT_NA}"'.encode())
        content = _without_backslashes(content, source)
    layout = find_layout(content, source)
    plain = all(name.isascii() and name.isprintable() for name in layout.header.names)
    hint = "" if plain else f" Is the file's text garbled? {ENCODING_ADVICE}"
    if not any(layout.header.found.values()) and content.count(b"\n") > MAX_HEADER_ROWS:
        hint += f" The header must be within the first {MAX_HEADER_ROWS:,} rows."
    layout.header.columns(hint)
    if layout.separator != " " and b'"' in content:  # padding after a quote is not an error
        content = re.sub(rb'" +(?=[%s])' % layout.separator.encode(), b'"', content)
    is_bulk = len(content) >= BULK_BYTES and len(layout.header.names) <= _BULK_COLUMNS
    if is_bulk and (columns := read_regular_text(content, layout, source)):
        return columns
    return gather(_checked_rows(content, layout), layout.header, source, layout.separator)


def _without_backslashes(content: bytes, source: Source) -> bytes:
    """R's write.table puts one before a quote in a cell. A valid file's backslashes are text."""
    if b'\\"' not in content:
        return content
    doubled = content.replace(b'\\"', b'""')
    separator = find_layout(doubled, source).separator
    try:
        deque(parse(content, separator, strict=True), maxlen=0)
    except csv.Error:
        return doubled
    return doubled if separator == " " else content  # between spaces, a cut cell looks valid


def _checked_rows(content: bytes, layout: Layout) -> Iterator[tuple[int, Row]]:
    """Each filled row under the header, as wide as the header, with its number."""
    header, separator = layout.header, layout.separator
    width = len(header.names)
    # Some programs end every row but the header with a separator.
    widest = max(width, min(map(len, layout.sample), default=0))
    anchor = layout.anchor
    lines = parse(content, separator, strict=True)  # a quote left open would swallow rows
    number = lines_read = 0
    try:
        for number, row in enumerate(lines, start=1):
            lines_read += 1
            if (taken := lines.line_num - lines_read) and layout.swallows_rows(row):
                raise InputError(
                    f"Row {number} has a quotation mark that takes the next {taken:,} "
                    f'row{"s" * (taken > 1)} into one cell. Delete the mark, or write it as """".'
                )
            lines_read += taken
            if number <= header.row or is_blank(row):
                continue
            if len(row) != width:
                _check_length(row, number, width, widest, anchor)
                row = row[:width] + [""] * (width - len(row))
            yield number, row
    except csv.Error as error:
        raise InputError(
            f"Row {number + 1} has a quotation mark that does not close its cell ({error})."
        ) from None


def _check_length(row: Row, number: int, width: int, widest: int, anchor: int | None) -> None:
    if len(row) > width:
        sound = len(row) <= widest and is_blank(row[width:])
        advice = "A cell that holds the separator needs quotation marks."
    else:
        # Excel leaves out empty notes. Had an earlier cell been lost, this number would have moved.
        sound = anchor is not None and len(row) > anchor and is_number(row[anchor])
        advice = "Which is missing? An empty cell needs its separator too."
    if not sound:
        raise InputError(
            f"Row {number} has {len(row)} cell{'s' * (len(row) > 1)} but the header has {width}: "
            f"{listing(map(tidy, row))}. {advice}"
        )
