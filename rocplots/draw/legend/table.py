"""What a legend holds: rows of a swatch, a name and numbers, under a header."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from enum import IntEnum
from typing import Any


class Brevity(IntEnum):
    """What a legend gives up, step by step, where it has too little room."""

    WHOLE = 0
    NO_EXTRAS = 1  # tables that nobody asked for
    TWO_COLUMNS = 2
    ONE_COLUMN = 3
    NO_NAMES = 4  # which go to a legend for all panels, if the figure can have one
    NO_INTERVALS = 5


def without_interval(text: str) -> str:
    return text.partition(" (")[0].partition(" ± ")[0]


@dataclass
class Row:
    """`swatch` lists what the row stands for: layers, and once they are drawn, their artists."""

    name: str
    cells: Sequence[str] = ()
    swatch: Sequence[Any] = ()
    _: KW_ONLY
    #: Each marked point's text by heading, for where its label finds no room by its marker.
    marks: Sequence[Mapping[str, str]] = ()
    values: Mapping[str, Any] | None = None  # for the author's template, if this is an entry
    needs: Sequence[Any] = ()  # curves besides its swatch, without which the row goes
    is_keyed: bool = False  # whether a shared legend may take its name, though it is no entry


@dataclass
class Table:
    rows: list[Row] = field(default_factory=list)
    header: Sequence[str] = ()  # one per cell
    title: str = ""  # over the names
    notes: list[str] = field(default_factory=list)  # such as the line with n
    is_extra: bool = False
    is_templated: bool = False  # its names hold numbers, so they stay with their panel
    keeps_columns: bool = False  # the author chose them, so their intervals go first

    def add_guides(self, rows: Sequence[Row]) -> None:
        """Add rows that have fewer numbers than the others, or none."""
        for row in rows:
            blanks = [""] * (len(self.header) - len(row.cells))
            self.rows.append(replace(row, cells=[*row.cells, *blanks]))

    def add_column(self, header: str, cells: Sequence[str]) -> None:
        self.header = [*self.header, header]
        for row, text in zip(self.rows, cells, strict=True):
            row.cells = [*row.cells, text]

    def strings(self) -> list[str]:
        table = self.as_printed(Brevity.WHOLE, with_marks=True)
        cells = [text for row in table.rows for text in (row.name, *row.cells)]
        return [table.title, *table.header, *cells, *table.notes]

    def as_printed(self, brevity: Brevity, with_marks: bool, with_names: bool = True) -> Table:
        """The table with any marks as columns, and less what `brevity` gives up."""
        marks = [mark for row in self.rows for mark in row.marks if with_marks]
        headings, rows = list(dict.fromkeys(key for mark in marks for key in mark)), []
        for row in [row for row in self.rows if row.name or any(row.cells) or with_marks]:
            for index, mark in enumerate(row.marks if headings and row.marks else [{}]):
                own = row if index == 0 else Row("", [""] * len(row.cells), row.swatch[-1:])
                rows.append(replace(own, cells=[*own.cells, *(mark.get(h, "") for h in headings)]))
        most = {Brevity.WHOLE: None, Brevity.NO_EXTRAS: None, Brevity.TWO_COLUMNS: 2}.get(
            brevity, 1
        )
        # A table without swatches is of differences, which mean nothing without their p-values.
        most = most if any(row.swatch for row in rows) else None
        cut = without_interval if brevity >= Brevity.NO_INTERVALS else str
        if self.keeps_columns and Brevity.TWO_COLUMNS <= brevity < Brevity.NO_INTERVALS:
            most, cut = len(self.header), without_interval
        rows = [replace(row, cells=list(map(cut, row.cells[:most]))) for row in rows]
        rows = [row for row in rows if row.name or any(row.cells)]
        if not (with_names or self.is_templated):
            rows = [replace(r, name="") if r.swatch else r for r in rows if any(r.cells)]
        notes = [note.partition("; ")[0] if most == 1 else note for note in self.notes]
        header = list(map(cut, [*self.header, *headings][:most]))
        return replace(self, rows=rows, header=header, notes=notes)
