"""Fitting a table to a width: by breaking its headings and cells, and then into several parts."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from rocplots.publish.tables.model import Column, PrintedTable

GAP = 0.9  # ems between columns
INDENT = 0.8  # of the rows of a section
_BOLD = 1.12
_WIDEST_LABELS = (18.0, 11.0, 8.0)  # ems, as the cells take more lines
_NARROWEST_HEADING = (12.0, 5.5, 4.0)
_LEADING_NUMBER = re.compile(r"[<>≥≤]? ?−?\d[\d,\N{NO-BREAK SPACE}]*?(?=[.·%/ ]|,\d{1,2}(?!\d)|$)")


class Typeface(NamedTuple):
    """About how wide its characters are, in ems, rounded up."""

    thin: float
    narrow: float
    plain: float
    sign: float
    capital: float
    wide: float

    def width(self, text: str) -> float:
        return sum(map(self._character, text))

    def _character(self, character: str) -> float:
        if unicodedata.east_asian_width(character) in "WF" or character in "%mMW∞@&":
            return self.wide
        if character in " .,:;'·\N{NO-BREAK SPACE}":
            return self.thin
        if character in "()[]-ijlftrI":
            return self.narrow
        return (
            self.capital
            if character.isupper()
            else self.sign
            if character in "≥≤<>=±−+×w"
            else self.plain
        )


TIMES = Typeface(0.26, 0.34, 0.51, 0.62, 0.7, 0.92)
COMPUTER_MODERN = Typeface(0.36, 0.42, 0.56, 0.83, 0.8, 0.98)


class SetColumn(NamedTuple):
    """A column as lines of text. Each cell has a `lead`: text as wide as its indent."""

    heading: list[str]
    cells: list[list[str]]
    leads: list[str]
    width: float


@dataclass(frozen=True)
class SetTable:
    table: PrintedTable
    columns: Sequence[SetColumn]

    @property
    def width(self) -> float:
        return sum(column.width + GAP for column in self.columns) - GAP


def leads(column: Column) -> list[str]:
    """What is to stand unseen before each cell, so that the first numbers end in line."""
    heads = [found[0] if (found := _LEADING_NUMBER.match(cell)) else None for cell in column.cells]
    longest = "" if column.is_label else max(filter(None, heads), key=len, default="")
    return ["" if head is None else _missing(head, longest) for head in heads]


def _missing(head: str, longest: str) -> str:
    is_cutoff = head[0] in "≥≤"  # whose signs stay in line
    return "" if is_cutoff else longest[: len(longest) - len(head)]


def set_table(table: PrintedTable, face: Typeface, n_breaks: int) -> SetTable:
    """With up to so many breaks in a cell of numbers, each before a bracket."""
    columns = []
    for at, column in enumerate(table.columns):
        if column.is_label:
            lines = [wrapped(cell, _WIDEST_LABELS[n_breaks], face.width) for cell in column.cells]
        else:
            lines = [_broken(cell, n_breaks) for cell in column.cells]
        width = max(
            (
                face.width(lead + line) * (_BOLD if row in column.bold else 1)
                for row, (lead, own) in enumerate(zip(leads(column), lines, strict=True))
                for line in own
            ),
            default=0,
        )
        width += INDENT * (not at and any(table.sections))
        room = max(width, _NARROWEST_HEADING[n_breaks])
        parts = _broken(column.heading, min(n_breaks, 1))
        heading = [line for part in parts for line in wrapped(part, room, face.width)]
        width = max([width, *(_BOLD * face.width(line) for line in heading)])
        columns.append(SetColumn(heading, lines, leads(column), width))
    for text, first, end in table.spanners():
        spare = _BOLD * face.width(text) - SetTable(table, columns[first:end]).width
        columns[first] = columns[first]._replace(width=columns[first].width + max(spare, 0))
    return SetTable(table, columns)


def _broken(cell: str, n_breaks: int) -> list[str]:
    parts = re.split(r" (?=[(\[])", cell)
    kept = max(len(parts) - n_breaks, 1)
    return [" ".join(parts[:kept]), *parts[kept:]]


def wrapped(text: str, width: float, measure: Callable[[str], float]) -> list[str]:
    """Lines of whole words, which keep a short bracket together."""
    lines: list[str] = []
    for word in re.findall(r"\$[^$]+\$\S*|[(\[][^()\[\]]{1,12}[)\]]\S*|(?:[≥≤] )?\S+", text):
        if lines and measure(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines or [""]


def fitted(
    table: PrintedTable, face: Typeface, width: float, most_breaks: int = 2
) -> list[SetTable]:
    """The table within `width` ems: whole if it can be, or else in parts that repeat its labels."""
    most_columns = table.say.numbers.conventions.most_columns
    n_labels = next((at for at, c in enumerate(table.columns) if not c.is_label), 1) or 1
    for n_parts in range(1, max(len(table.columns) - n_labels, 1) + 1):
        parts = list(_parts(table, n_labels, n_parts))
        for n_breaks in range(most_breaks + 1) if len(parts[0].columns) <= most_columns else ():
            found = [set_table(part, face, n_breaks) for part in parts]
            if all(part.width <= width for part in found):
                return found
    return [set_table(part, face, most_breaks) for part in parts]


def _parts(table: PrintedTable, n_labels: int, n_parts: int) -> Iterator[PrintedTable]:
    labels, rest = table.columns[:n_labels], table.columns[n_labels:]
    size = max(math.ceil(len(rest) / n_parts), 1)
    for first in range(0, max(len(rest), 1), size):
        notes = table.notes if first + size >= len(rest) else ()
        yield replace(table, columns=[*labels, *rest[first : first + size]], notes=notes)
