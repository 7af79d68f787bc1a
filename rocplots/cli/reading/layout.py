"""How a text file is laid out: its separator, and which name stands over which cells."""

import csv
import io
import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
lazy from _csv import Reader

from rocplots.cli.reading.header import HEADER_ROWS, MAX_HEADER_ROWS, Header, by_number, find_header
from rocplots.cli.reading.numbers import is_number
from rocplots.cli.reading.rows import SAMPLE_ROWS, Row, is_blank
from rocplots.cli.reading.source import MAX_BYTES, Source

# The first that fits is taken. Commas and spaces come last, since cells hold them too.
_SEPARATORS = "\t;|, "


@dataclass(frozen=True)
class Layout:
    """A separator, the header that it gives, and the first filled rows under that."""

    separator: str
    header: Header
    sample: list[Row]

    @property
    def fit(self) -> tuple[int, bool]:
        """Orders candidates: by the names found, and by whether the rows line up with them."""
        width = len(self.header.names)
        fitting = sum(len(row) - width in (0, 1) for row in self.sample)
        aligned = width > 1 and 2 * fitting >= len(self.sample)
        # Spaces also split the words of a title.
        return self.header.fit[0] if aligned or self.separator != " " else -1, aligned

    @cached_property
    def _wanted(self) -> dict[int, set[str]]:
        """What each wanted column holds in the sample, or may hold for no value."""
        return {
            i: {"", "NA", *(row[i].strip() for row in self.sample if len(row) > i)}
            for i in self.header.columns().values()
        }

    @cached_property
    def anchor(self) -> int | None:
        """The column of numbers with only notes to its right, if no wanted one is among those."""
        for position in reversed(range(max(self._wanted), len(self.header.names))):
            if any(is_number(row[position]) for row in self.sample if len(row) > position):
                return position
        return None

    def swallows_rows(self, row: Row) -> bool:
        """Two stray quotes make one cell of all between them. Its lines then look like cases."""
        lines = [line.split(self.separator) for line in self.separator.join(row).split("\n")]
        if len(lines) > 2 and all(len(cells) == len(self.header.names) for cells in lines):
            return True
        last = max(self._wanted)
        long_enough = [cells for cells in lines if len(cells) > last]
        return len(long_enough) > 1 and sum(map(self._is_case, long_enough)) > 1

    def _is_case(self, cells: Row) -> bool:
        values = {i: cells[i].strip() for i in self._wanted}
        fits = (value in self._wanted[i] or is_number(value) for i, value in values.items())
        return any(values.values()) and all(fits)


def parse(content: bytes, separator: str, strict: bool = False) -> Reader:
    csv.field_size_limit(MAX_BYTES - 1)
    lines = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8")
    trimmed = (line.rstrip(" \n") + "\n" for line in lines)
    return csv.reader(trimmed, delimiter=separator, skipinitialspace=True, strict=strict)


def find_layout(content: bytes, source: Source) -> Layout:
    # Columns given by number match any row, so only the rows below reveal a long note.
    best = _choose_layout(content, source, MAX_HEADER_ROWS if by_number(source) else HEADER_ROWS)
    if not (best.header.complete or by_number(source)):
        best = _choose_layout(content, source, MAX_HEADER_ROWS)
    rows = list(islice(parse(content, best.separator), best.header.row + SAMPLE_ROWS))
    best = replace(best, sample=_filled(rows[best.header.row :]))
    if _has_row_names(best, quoted=content.startswith(b'"')):
        found = {name: [i + 1 for i in places] for name, places in best.header.found.items()}
        return replace(
            best, header=replace(best.header, names=["", *best.header.names], found=found)
        )
    return best


def _choose_layout(content: bytes, source: Source, max_header_row: int) -> Layout:
    candidates, in_comments = [], []
    for separator in [each for each in _SEPARATORS if each.encode() in content] or ",":
        rows = list(islice(parse(content, separator), max_header_row + 2))
        candidates.append(_layout(rows, separator, source))
        if any(row[0].startswith("#") for row in rows if row):
            in_comments.append(_layout(_uncommented(rows, separator), separator, source))
    best = max(candidates + in_comments, key=lambda candidate: candidate.fit)
    if not best.header.complete and not by_number(source):
        return max(candidates, key=lambda candidate: (candidate.fit, candidate.header.fit))
    return best


def _layout(rows: list[Row], separator: str, source: Source) -> Layout:
    header = find_header(rows, source)
    return Layout(separator, header, _filled(rows[header.row :]))


def _filled(rows: list[Row]) -> list[Row]:
    return [row for row in rows if not is_blank(row)]


def _uncommented(rows: list[Row], separator: str) -> list[Row]:
    """NumPy puts ``#`` before the header, which may be typed with another separator."""
    width = max(map(len, rows[-2:]))

    def names(row: Row) -> Row:
        row = [row[0].lstrip("# "), *row[1:]]
        fits = len(row) == width and separator != " "
        return row if fits else re.split(r"[,;\s]+", " ".join(row).strip())

    return [names(row) if row and row[0].startswith("#") else row for row in rows]


def _has_row_names(layout: Layout, quoted: bool) -> bool:
    """R starts each row with a distinct name, which has no cell in the header."""
    rows, width = layout.sample, len(layout.header.names)
    # Unquoted decimal commas also make each row longer than its header.
    if (layout.separator == "," and not quoted) or any(len(row) != width + 1 for row in rows):
        return False
    names = {row[0] for row in rows}
    measured = any(re.fullmatch(r"-?0[.,]\d+", name) for name in names)
    return len(names) == len(rows) and not measured and any(row[-1].strip() for row in rows)
