"""DuckDB, kept to the files named.

It would take a user's file name for a pattern or a URL, so it gets only an absolute path with its
wildcards escaped. Columns are named by position, and text reaches a query only through `literal`.
"""

import glob
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

import duckdb
import numpy as np

from rocplots.cli.reading.cells import encode
from rocplots.cli.reading.numbers import is_number, proven_mark
from rocplots.inputs import Array, InputError, short_repr

Connection = duckdb.DuckDBPyConnection
_COMMON_SPELLINGS = 20


@contextmanager
def connected() -> Iterator[tuple[Connection, Path]]:
    """A connection, and the private folder in which it may spill."""
    with TemporaryDirectory(prefix="rocplots-") as folder:
        settings: dict[str, str | bool | int | float | list[str]] = {
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "python_enable_replacements": False,
            "temp_directory": str(Path(folder, "spill")),
        }
        with duckdb.connect(config=settings) as database:
            database.execute("SET enable_progress_bar = false")
            database.execute("SET TimeZone = 'UTC'")  # so that no name depends on the machine
            yield database, Path(folder)


@contextmanager
def opened(content: bytes | memoryview | Path) -> Iterator[tuple[Connection, str]]:
    """A connection, and the SQL for the path of a file that is or holds `content`."""
    with connected() as (database, directory):
        path = content if isinstance(content, Path) else write_temporary(content, directory)
        yield database, sql_path(path)


def write_temporary(content: bytes | memoryview, directory: Path) -> Path:
    """Write `content` to a file in the private directory of a connection."""
    path = directory / "table"
    path.write_bytes(content)
    return path


def can_open(path: Path) -> bool:
    """DuckDB splits a path at either slash, and a name that is not text cannot be passed to it."""
    return not re.search(r"[\\\ud800-\udfff]", path.resolve().as_posix())


def sql_path(path: Path) -> str:
    """SQL for the path of one file."""
    if not can_open(path):
        raise InputError(
            f"DuckDB cannot open {short_repr(path.name)}, since its path has a backslash or bytes "
            "that are not text. Rename the file or the directory that has them."
        )
    return literal(glob.escape(str(path.resolve())))


def literal(text: str) -> str:
    """SQL for any text. As hexadecimal digits, none of it can be taken for syntax."""
    return f"decode(unhex('{text.encode().hex()}'))"


def text_table(
    path: str,
    separator: str,
    width: int,
    named: int,
    skip: int,
    anchor: int | None = None,
    *,
    null_text: str = "\n",
) -> str:
    """SQL for the rows of a text file, which ends in a WHERE clause.

    A row may end early if it has a number in the column `anchor`. A cell is NULL if it is
    `null_text` without quotation marks.
    """
    types = ", ".join(f"c{i}: 'VARCHAR'" for i in range(width))
    rules = ["true", *(f"c{i} = ''" for i in range(named, width))]
    if anchor is not None:
        is_plain = rf"regexp_full_match(c{anchor}, '-?\d+([.,]\d+)?([eE][-+]?\d+)?')"
        rules.append(f"if(c{width - 1} NOTNULL OR {is_plain}, true, error('a short row'))")
    # The null string is never empty, or DuckDB would let a row end in extra empty cells.
    return f"""read_csv(
        {path}, columns = {{{types}}}, delim = {literal(separator)}, quote = '"', escape = '"',
        nullstr = {literal(null_text)}, allow_quoted_nulls = false, header = false,
        auto_detect = false, strict_mode = true,
        skip = {skip}, compression = 'none', hive_partitioning = false,
        null_padding = {anchor is not None}
    ) WHERE {" AND ".join(rules)}"""


@dataclass(frozen=True)
class TextColumn:
    """The SQL for a column of text, and what it is likely to hold.

    Millions of Python strings are slow to make. So the `common` spellings are fetched as codes
    and, given a decimal `mark`, the plain numbers as doubles. An empty mark means whole numbers.
    """

    sql: str
    common: Sequence[str]
    mark: str | None = None

    @classmethod
    def like(cls, sql: str, sample: list[str], numeric: bool, decimal: str | None = None) -> Self:
        common = [text for text, _ in Counter(sample).most_common()]
        if not numeric:
            return cls(sql, common)
        return cls(
            sql, [text for text in common if not is_number(text)], proven_mark(common, decimal)
        )

    @property
    def known(self) -> list[str]:
        example = [] if self.mark is None else [f"0{self.mark}5"]
        return [*example, *dict.fromkeys(["", "NA", *self.common[:_COMMON_SPELLINGS]])]

    @property
    def number(self) -> str:
        # DuckDB would read 1_0 as 10, and +-1 as -1.
        foreign = ["_", "+-"] if self.mark == "." else ["_", "+-", "."]
        odd = " OR ".join(f"contains({self.sql}, '{sign}')" for sign in foreign)
        text = f"replace({self.sql}, ',', '.')" if self.mark == "," else self.sql
        return f"if({odd}, NULL, try_cast({text} AS DOUBLE))"

    def code(self, number: str) -> str:
        """SQL for the place among the `known` spellings, or -1 for a cell to fetch as text."""
        cases = [] if self.mark is None else [f"WHEN NOT isnan({number}) THEN 0"]
        for code, text in list(enumerate(self.known))[len(cases) :]:
            cases.append(f"WHEN {self.sql} = {literal(text)} THEN {code}")
        return f"(CASE {' '.join(cases)} ELSE -1 END)::TINYINT"


def fetch(
    database: Connection, table: str, columns: Sequence[TextColumn]
) -> list[tuple[Array, list[str], Array | None]]:
    """The codes, spellings and numbers of `Cells` for each column of `table`."""
    numbers = {f"n{i}": each.number for i, each in enumerate(columns) if each.mark is not None}
    parsed = ", ".join(["*", *(f"{sql} AS {name}" for name, sql in numbers.items())])
    table = f"(SELECT {parsed} FROM {table})"
    codes = [column.code(f"n{i}") for i, column in enumerate(columns)]
    selected = ", ".join([*(f"{sql} AS code{i}" for i, sql in enumerate(codes)), *numbers])
    found = database.sql(f"SELECT {selected} FROM {table}").fetchnumpy()
    results = []
    for i, column in enumerate(columns):
        rows, spellings = np.asarray(found[f"code{i}"]), [text.strip() for text in column.known]
        if (is_rare := rows < 0).any():
            texts = array(database, f"SELECT {column.sql} FROM {table} WHERE {codes[i]} < 0")
            rare_codes, rare = encode(texts.tolist())
            rows = rows.astype(np.int32)
            rows[is_rare] = rare_codes + len(spellings)
            spellings += rare
        values = None if column.mark is None else np.asarray(found[f"n{i}"])
        results.append((rows, spellings, values))
    return results


def array(database: Connection, query: str) -> Array:
    """The one column that `query` selects, masked where it is NULL."""
    values: Array = database.sql(query).fetchnumpy().popitem()[1]
    return values
