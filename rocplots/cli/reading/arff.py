"""Read Weka's ARFF format. SciPy's reader supports neither string attributes nor non-ASCII text."""

import csv
import io
import re
from collections.abc import Iterator

from rocplots.cli.reading.cells import Cells, as_text
from rocplots.cli.reading.header import header_of
from rocplots.cli.reading.rows import Row, gather
from rocplots.cli.reading.source import Source
from rocplots.inputs import InputError

ARFF_SIGNATURE = re.compile(rb"(?:\s*+%[^\r\n]*+)*+\s*+@relation\s", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""@attribute\s+(?:(['"])(.*?)(?<!\\)\1|([^\s{]+))""", re.IGNORECASE)


def read_arff(content: bytes, source: Source) -> dict[str, Cells]:
    text = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8")
    lines = enumerate(map(str.strip, text), start=1)
    names: list[str] = []
    for line_number, line in lines:
        if line.lower().startswith("@data"):
            header = header_of(names, source.wanted, line_number)
            return gather(_parse_rows(lines, len(names)), header, source, ",")
        if match := _ATTRIBUTE.match(line):
            names.append(match[3] or re.sub(r"\\(.)", r"\1", match[2]))
    raise InputError("The ARFF file has no @data line. Is it truncated?")


def _parse_rows(lines: Iterator[tuple[int, str]], column_count: int) -> Iterator[tuple[int, Row]]:
    for line_number, line in lines:
        if not line or line.startswith("%"):
            continue
        if line.startswith("{"):
            raise InputError(
                f"Row {line_number} is in sparse ARFF format, which is not supported. "
                "Save the data as CSV."
            )
        quote = match[0] if (match := re.search("['\"]", line)) else "'"
        [row] = csv.reader([line], quotechar=quote, escapechar="\\", skipinitialspace=True)
        if len(row) != column_count:
            raise InputError(
                f"Row {line_number} has {len(row)} comma-separated values, but the ARFF header "
                f"declares {column_count} attributes. Correct the row, or save the data as CSV."
            )
        yield line_number, ["" if cell.strip() == "?" else as_text(cell) for cell in row]
