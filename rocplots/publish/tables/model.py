"""A table as a journal prints it. Every format is written from this."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import NamedTuple

from rocplots.draw import Wording
from rocplots.publish.prose.abbreviations import GLOSSARY, defined, uses
from rocplots.publish.prose.method_words import methods_in_words
from rocplots.publish.prose.naming import series
from rocplots.publish.tables.columns import cells, heading, limit_keys
from rocplots.publish.tables.records import Record, as_frame, holds_arrays
from rocplots.stats import Method

_WIDEST = 110  # characters; a wider table is turned on its side if that helps
_NUMBERED = ("threshold", "category")


class Column(NamedTuple):
    heading: str
    cells: Sequence[str]
    is_label: bool  # of names, and not of numbers
    spanner: str = ""  # a heading over it and its neighbours
    bold: frozenset[int] = frozenset()


@dataclass(frozen=True)
class PrintedTable:
    title: str
    columns: Sequence[Column]
    sections: Sequence[str]  # each row's
    notes: Sequence[str]
    say: Wording

    def rows(self) -> list[str | int]:
        """The body from the top: the heading of each section, and the positions of its rows."""
        found: list[str | int] = []
        for section in dict.fromkeys(self.sections):
            found += [section] * bool(section)
            found += [at for at, own in enumerate(self.sections) if own == section]
        return found

    def spanners(self) -> list[tuple[str, int, int]]:
        """Each spanner, with its first column and the one after its last."""
        found: list[tuple[str, int, int]] = []
        for at, column in enumerate(self.columns):
            if found and found[-1][::2] == (column.spanner, at):
                found[-1] = column.spanner, found[-1][1], at + 1
            elif column.spanner:
                found.append((column.spanner, at, at + 1))
        return found


def set_for_print(
    records: Sequence[Record], title: str, say: Wording, level: float
) -> PrintedTable:
    """Each estimate and its interval go in one cell, and their methods in the footnotes."""
    notes = [*dict.fromkeys(note for r in records for note in r.notes), *method_notes(records, say)]
    records = [row for record in records for row in _one_by_one(record)]
    keys = dict.fromkeys(k for r in records for k in r.values if k not in r.unprinted)
    limits = {key: limit_keys(key) for key in keys if limit_keys(key)[0] in keys}
    own = {key: text for record in records for key, text in record.headings.items()}
    panels = {key: text for record in records for key, text in record.panels.items()}
    columns, headings = [], []
    for key in [key for key in keys if not any(key in pair for pair in limits.values())]:
        name = own.get(key) or heading(key, say)
        lows = (record.values.get(limits[key][0], math.nan) for record in records)
        if key in limits and key not in own and not all(map(math.isnan, lows)):
            name = say("{name} ({level} CI)", name=name, level=say.level(level))
        is_label = key not in _NUMBERED and not any(_is_number(r.values.get(key)) for r in records)
        bold = frozenset(at for at, record in enumerate(records) if key in record.bold)
        texts = cells(records, key, limits.get(key), say)
        columns.append(Column(name, texts, is_label, panels.get(key, ""), bold))
        headings += [] if is_label else [name]
    if (
        len({column.heading for column in columns if column.spanner}) == 1
    ):  # one measure, many panels
        columns = [
            c._replace(heading=c.spanner, spanner=c.heading) if c.spanner else c for c in columns
        ]
    terms = {term: say(full) for term, full in GLOSSARY.items() if uses("\n".join(headings), term)}
    table = PrintedTable(
        title, columns, [r.section for r in records], [*notes, *defined(terms)], say
    )
    is_free = not (own or any(table.sections)) and len(records) < len(columns)
    if is_free and _length(table) > max(_WIDEST, _length(turned := _turned(table))):
        return turned
    return table


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _one_by_one(record: Record) -> list[Record]:
    if not holds_arrays(record):
        return [record]
    return [record.changed(**row) for row in as_frame([record]).to_dict("records")]


def _length(table: PrintedTable) -> int:
    return sum(max(map(len, [column.heading, *column.cells])) for column in table.columns)


def _turned(table: PrintedTable) -> PrintedTable:
    first, *others = table.columns
    columns = [Column(first.heading, [column.heading for column in others], True)]
    for at, name in enumerate(first.cells):
        columns.append(Column(name, [column.cells[at] for column in others], False))
    return replace(table, columns=columns, sections=[""] * len(others))


def method_notes(records: Sequence[Record], say: Wording) -> list[str]:
    """A note for each method, with its sources and the columns that it served."""
    used: dict[str, dict[str, Method]] = defaultdict(dict)
    for record in records:
        name = record.values.get("name") or "{a} − {b}".format_map(defaultdict(str, record.values))
        for key, method in record.methods.items():
            used[key][record.values.get("model", name) if record.panels else name] = method
    served: dict[str, list[str]] = defaultdict(list)
    own = {key: text for record in records for key, text in record.headings.items()}
    for key, methods in used.items():
        label = own[key].partition(" [")[0].partition(" (")[0] if key in own else heading(key, say)
        is_tested = key == "difference" and "p_value" in records[0].values
        what = "" if key.startswith("p_") else "intervals and tests " if is_tested else "intervals "
        served[f"{what}by {methods_in_words(methods, say)[0]}"].append(label)
    for labels in served.values():
        labels[1:] = [n.lower() if n.istitle() and n.endswith("ity") else n for n in labels[1:]]
    return [f"{series(dict.fromkeys(labels))}: {how}." for how, labels in served.items()]
