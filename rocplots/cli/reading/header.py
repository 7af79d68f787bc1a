"""Find the header of a table: the first row that names every column asked for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rocplots.cli.names import locate, nearest, tidy
from rocplots.cli.reading.numbers import is_number
from rocplots.cli.reading.source import Source
from rocplots.inputs import InputError, listing, short_repr

#: How many rows are searched for the header at first, and at most.
HEADER_ROWS = 100
MAX_HEADER_ROWS = 1000


@dataclass(frozen=True)
class Header:
    """A row that may be the header, and where it holds each name asked for.

    Without a header, `row` is the one above the data. `doubt` is a reason not to use it.
    """

    row: int
    names: list[str]
    found: dict[str, list[int]]
    doubt: str = ""

    @property
    def complete(self) -> bool:
        return all(self.found.values())

    @property
    def fit(self) -> tuple[int, int]:
        """Orders candidates, so that an error describes the likeliest one."""
        return sum(map(bool, self.found.values())), sum(map(bool, self.names))

    def columns(self, advice: str = "") -> dict[str, int]:
        """The position of each name asked for, or an error."""
        if not any(self.names):
            raise InputError("The file is empty.")
        if self.doubt:
            raise InputError(self.doubt)
        for wanted, found in self.found.items():
            if not found:
                raise InputError(
                    f"There is no column {short_repr(wanted)}. "
                    f"The nearest names are {nearest(wanted, self.names)}.{advice}"
                )
            if len(found) > 1:
                raise InputError(
                    f"Row {self.row} names columns {found[0] + 1} and {found[1] + 1} both "
                    f"{short_repr(wanted)}. Rename one of them."
                )
        return {wanted: found[0] for wanted, found in self.found.items()}


def header_of(row: Sequence[str], wanted: Sequence[str], number: int = 1) -> Header:
    names = [tidy(cell) for cell in row]
    return Header(number, names, locate(wanted, names))


def by_number(source: Source) -> bool:
    """Whether the columns asked for are positions, or may be."""
    if source.header is None:
        return all(re.fullmatch(r"[0-9]{1,3}", name) for name in source.wanted)
    return not source.header


def find_header(rows: Sequence[Sequence[str]], source: Source) -> Header:
    """The first of `rows` with every wanted name, or else the one that comes closest."""
    best = header_of([], source.wanted, 0)
    width = min([len(row) for row in rows if any(row)][-2:], default=0)
    for number, row in enumerate(rows, start=1):
        header = header_of(row, source.wanted, number)
        if by_number(source):
            if not _is_note(header.names, width):
                return _above(header, source)
        elif header.complete:
            return header
        best = max(best, header, key=lambda candidate: candidate.fit)
    return best


def _is_note(cells: Sequence[str], table_width: int) -> bool:
    """Whether a row is blank, a comment, or text with at most half of the table's cells."""
    if not any(cells) or cells[0].partition(" ")[0] == "#":
        return True
    return 2 * len(cells) <= table_width and not any(map(is_number, cells))


def _above(first: Header, source: Source) -> Header:
    """Numbered columns for a table that starts with the row `first`."""
    counting = [str(position) for position in range(len(first.names))]
    if source.header is None and first.names == counting and "0" in source.wanted:
        return first  # as pandas names unnamed columns
    numbers = [str(position + 1) for position in range(len(first.names))]
    found = locate(source.wanted, numbers)
    cells = [first.names[positions[0]] for positions in found.values() if positions]
    may_be_names = first.complete or first.names == counting or not any(map(is_number, cells))
    doubt = ""
    if absent := [name for name in found if not found[name]]:
        doubt = (
            f"There is no column {short_repr(absent[0])}: they are numbered from 1 to "
            f"{len(numbers)} in row {first.row} ({listing(first.names)}). If that row is a note, "
            "delete it. To give columns by their names, pass --header."
        )
    elif source.header is None and may_be_names:
        doubt = (
            f"Row {first.row} could be a header or a case: {listing(first.names)}. "
            "Pass --header and the names of the columns, or --no-header and their numbers."
        )
    return Header(first.row - 1, [f"Column {number}" for number in numbers], found, doubt)
