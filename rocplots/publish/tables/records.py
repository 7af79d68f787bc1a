"""The rows of a table at full precision, as a data frame and as CSV."""

import copy
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

lazy import pandas as pd

from rocplots.inputs import CurveKey
from rocplots.stats import Method
from rocplots.stats.methods import NO_METHOD


@dataclass
class Record:
    """One row: its values, and the print form of those that rounding must not touch.

    A `Method` under ``"<column>_method"`` is no value, but that column's footnote.
    """

    values: dict[str, Any]
    printed: dict[str, str] = field(default_factory=dict)
    unprinted: Sequence[str] = ()  # columns too minor for a printed table
    notes: Sequence[str] = ()  # further footnotes
    section: str = ""  # the heading that it stands under
    headings: Mapping[str, str] = field(default_factory=dict)  # in place of the usual ones
    #: For a column of one panel or class, the name of that.
    panels: Mapping[str, str] = field(default_factory=dict)
    bold: Collection[str] = ()
    is_of_risks: bool = False  # whether its threshold is a probability, for ``percent=``

    def __post_init__(self) -> None:
        found = {key: value for key, value in self.values.items() if isinstance(value, Method)}
        self.values = {
            key: value
            for key, value in self.values.items()
            if key not in found and not key.endswith("_each")
        }
        self.methods = {
            key.removesuffix("_method"): m for key, m in found.items() if m != NO_METHOD
        }

    def changed(self, first: Mapping[str, Any] | None = None, **values: Any) -> Record:
        """The same row with some values replaced, and with `first` after its name."""
        twin, name = (
            copy.copy(self),
            {key: self.values[key] for key in ("name",) if key in self.values},
        )
        twin.values = name | dict(first or {}) | self.values | values
        return twin


def with_keys(records: Sequence[Record], keys: Mapping[str, CurveKey]) -> list[Record]:
    """Give each row a column for each part of the key that is in use."""
    parts = ["model"] * (len({key.model for key in keys.values()}) > 1)
    parts += [
        p for p in ("factor", "group", "col", "row") if any(getattr(k, p) for k in keys.values())
    ]
    are_named = any(key.when for key in keys.values())
    parts += ["horizon"] * are_named
    return [_timed(_keyed(record, keys, parts), keys, are_named) for record in records]


def _timed(record: Record, keys: Mapping[str, CurveKey], is_named: bool) -> Record:
    """A horizon is a number in a data frame, and prints as its name if there are several."""
    key = keys.get(record.values.get("name", record.values.get("a", "")))
    if not (key and key.horizon):
        return record
    timed = record.changed(None if is_named else {"horizon": None}, horizon=float(key.horizon))
    timed.printed = record.printed | {"horizon": str(key.horizon)}
    timed.unprinted = [*record.unprinted, *["horizon"] * (not is_named)]
    return timed


def _keyed(record: Record, keys: Mapping[str, CurveKey], parts: list[str]) -> Record:
    if "a" in record.values:  # a pair, which has what its two curves share
        a, b = (keys.get(record.values[end]) for end in "ab")
        ends = {p: (getattr(a, p, None), getattr(b, p, None)) for p in parts if p != "model"}
        keyed = record.changed(
            {p: one if one == other else None for p, (one, other) in ends.items()}
        )
        keyed.unprinted = [*record.unprinted, *ends]
        return keyed
    if "name" not in record.values:
        return record
    key = keys.get(record.values["name"])
    keyed = record.changed({part: getattr(key, part, None) for part in parts})
    # In print, several such columns stand in for the name, unless the record has its own for it.
    is_split = (
        len(parts) + ("class" in record.values) > 1 or parts[:1] not in ([], ["model"])
    ) and "name" not in record.headings
    keyed.unprinted = [*record.unprinted, *(["name"] if is_split else parts)]
    if is_split and key is None:
        keyed.printed = record.printed | {parts[0]: record.values["name"]}
    return keyed


def as_frame(records: Sequence[Record]) -> pd.DataFrame:
    """A record whose values are arrays stands for as many rows."""
    if any(holds_arrays(record) for record in records):
        frames = [pd.DataFrame(r.values, index=None if holds_arrays(r) else [0]) for r in records]
        return pd.concat(frames, ignore_index=True)
    return pd.DataFrame([record.values for record in records])


def holds_arrays(record: Record) -> bool:
    return any(getattr(value, "ndim", 0) for value in record.values.values())


def csv(frame: pd.DataFrame) -> bytes:
    for column in frame.select_dtypes(exclude=["number", "bool"]):
        frame[column] = frame[column].map(_escape_formula)
    header = list(map(_escape_formula, frame.columns))
    text: str = frame.to_csv(index=False, header=header, lineterminator="\n")
    # Excel needs the byte-order mark. A lone surrogate has no encoding.
    return text.encode("ascii" if text.isascii() else "utf-8-sig", "replace")


def _escape_formula(value: Any) -> Any:
    """Prefix an apostrophe to text that a spreadsheet would evaluate as a formula."""
    is_formula = isinstance(value, str) and re.match(r"\s*[=+@-]", value)
    return "'" + value if is_formula and not re.fullmatch(r"-[\d.]+", value) else value
