"""Turn the rows under a header into columns."""

import re
from array import array
from collections import deque
from collections.abc import Iterable, Sequence

from rocplots.cli.reading.cells import Cells, encode
from rocplots.cli.reading.header import Header
from rocplots.cli.reading.source import Source
from rocplots.inputs import InputError, short_repr

#: How many rows at either end of a table show what its rows are like.
SAMPLE_ROWS = 500
_FOOTER_ROWS = 6  # enough for a total, mean, SD, median, minimum and maximum
_SUMMARY = re.compile(r"((grand |sub)?totals?|sum|mean|average|summe|gesamt|合計|合计):?", re.I)

Row = list[str]


def is_blank(row: Row) -> bool:
    return not "".join(row).strip()


def gather(
    rows: Iterable[tuple[int, Row]], header: Header, source: Source, separator: str | None = None
) -> dict[str, Cells]:
    """Collect the wanted columns from numbered rows that are as wide as the header."""
    columns = header.columns()
    texts: dict[int, list[str]] = {position: [] for position in columns.values()}
    numbers, last_rows = array("q"), deque[Row](maxlen=SAMPLE_ROWS)
    pairs = tuple(texts.items())
    for number, row in rows:
        numbers.append(number)
        last_rows.append(row)
        for position, column in pairs:
            column.append(row[position])
    if not numbers:
        raise InputError(f"There are no rows under the header (row {header.row}).")
    refuse_summary(last_rows, numbers[-1], header)
    return {
        name: Cells(header.names[i], *encode(texts[i], name in source.numeric), numbers, separator)
        for name, i in columns.items()
    }


def refuse_summary(last_rows: Sequence[Row], number: int, header: Header) -> None:
    """A totals row can be all valid numbers, and would then count as one more case.

    `number` is that of the last row.
    """
    rows = list(last_rows)
    for offset, row in enumerate(reversed(rows[-_FOOTER_ROWS:])):
        index, word = next(
            ((i, cell.strip()) for i, cell in enumerate(row) if cell.strip()), (0, "")
        )
        is_unique = sum(word in map(str.strip, other[index : index + 1]) for other in rows) == 1
        if _SUMMARY.fullmatch(word) and is_unique:
            location = f"above row {number}" if offset else f"row {number}"
            raise InputError(
                f"Column {short_repr(header.names[index])}, {location}: {short_repr(word)} marks "
                "a summary, not a case. Delete the summary rows."
            )
