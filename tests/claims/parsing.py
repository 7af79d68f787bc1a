"""Reading names and numbers out of generated text and table rows."""

import math
import re
from collections.abc import Mapping
from typing import Any

from tests.claims.crossings import LEVELS

#: The model, subgroup, class, reader and horizon that a phrase names, by column.
type Address = frozendict[str, Any]

AVERAGES = ("micro", "macro")
COUNT = r"\d[\d,]*(?<!,)"
NUMBER = r"[<>]? ?−?\d(?:[\d,]*\d)?(?:\.\d+)?%?"
#: An estimate has decimals or a percent sign, which tells it from a horizon or a count.
ESTIMATE = r"[<>]?−?\d[\d,]*(?:\.\d+%?|%)"

_COLUMN_BY_NAME = {name: column for column, names in LEVELS.items() for name in names}
_COLUMN_BY_NAME |= dict.fromkeys(AVERAGES, "label")
_NAME = re.compile(rf"\b(?:{'|'.join(_COLUMN_BY_NAME)})\b")
_HORIZON = re.compile(r"\b(\d) years?\b")
_ADDRESS_COLUMNS = ("name", "model", "group", "col", "row", "class", "reader")


def split_sentences(text: str) -> list[str]:
    return re.split(r"(?<!et al\.)(?<=\.)\s+", text)


def parse_address(phrase: str) -> Address:
    """Return what `phrase` names. If it names two values of a column, the last one counts."""
    address = {_COLUMN_BY_NAME[name]: name for name in _NAME.findall(phrase)}
    if horizons := _HORIZON.findall(phrase):
        address["horizon"] = int(horizons[-1])
    return frozendict(address)


def get_row_address(row: Mapping[str, Any], name_column: str = "name") -> Address:
    """Return the curve of a table row. For a pair, `name_column` is "a" or "b"."""
    columns = _ADDRESS_COLUMNS if name_column == "name" else (name_column,)
    address = parse_address(" ".join(str(row.get(column, "")) for column in columns))
    return address | ({"horizon": int(row["horizon"])} if "horizon" in row else {})


def parse_number(text: str) -> float:
    value = float(text.strip("<> %").replace("−", "-").replace(",", ""))
    return value / 100 if text.endswith("%") else value


def is_rounded_from(text: str, value: float) -> bool:
    """Whether `value` prints as `text`, or lies beyond it if `text` is a bound such as "<0.01"."""
    printed = parse_number(text)
    if text[0] in "<>":
        return value < printed if text[0] == "<" else value > printed
    decimals = len(text.removesuffix("%").partition(".")[2]) + 2 * text.endswith("%")
    return not math.isnan(value) and abs(value - printed) <= 0.5 * 10.0**-decimals + 1e-9
