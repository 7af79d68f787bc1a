"""One Parquet file, or a directory of them, as one SQL table.

A file that is loaded and one that is counted in DuckDB are both read through `scan_parquet`.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from rocplots.cli.reading.database import Connection, array, literal, sql_path
from rocplots.cli.reading.directory import list_parquet_files, parse_partitions
from rocplots.cli.reading.header import header_of
from rocplots.cli.reading.source import Source
from rocplots.inputs import InputError, short_repr

_INTEGER_TYPES = ("tinyint", "smallint", "integer", "bigint")
_FLOAT_TYPES = ("float", "double")
_NUMBER_TYPES = (*_FLOAT_TYPES, "decimal", *_INTEGER_TYPES, *(f"u{t}" for t in _INTEGER_TYPES))
_NESTED_TYPES = ("list", "array", "struct", "map")
#: As in `format_group_name`, a timestamp at midnight is a date.
_MIDNIGHT = r"^(\d{4}-\d\d-\d\d)[ T]00:00:00(\.0+)?(Z|\+00)?$"


class ParquetFile(NamedTuple):
    """A file, and the values of the partition columns in its path."""

    path: Path
    partitions: Mapping[str, str] = frozendict()


class ParquetColumn(NamedTuple):
    """A column's name, and the SQL for its text and, if all files store numbers, for those."""

    name: str
    text: str
    number: str | None
    is_float32: bool


class ParquetTable(NamedTuple):
    """The SQL for the rows, the column for each requested name, and the files in row order."""

    sql: str
    columns: dict[str, ParquetColumn]
    paths: list[Path]


class _Expression(NamedTuple):
    sql: str
    type_id: str


@dataclass(frozen=True)
class _FileGroup:
    """Files that have one schema, so that their columns can be selected by index."""

    files: list[ParquetFile]
    names: list[str]
    type_ids: list[str]

    @property
    def sql(self) -> str:
        aliases = ", ".join(f"c{index}" for index in range(len(self.names)))
        return f"{_format_scan(self.files)} AS file({aliases})"

    def select_column(self, name: str) -> _Expression | None:
        """Return the stored column, or else the partition of that name, if there is one."""
        if name in self.names:
            index = self.names.index(name)
            sql, type_id = f"c{index}", self.type_ids[index]
            if type_id in _FLOAT_TYPES:
                # DuckDB 2.0 folds isnan() to false from a file's statistics, which omit NaN.
                sql = f"if(isfinite({sql}) OR isinf({sql}), {sql}, NULL)"
            return _Expression(sql, type_id)
        if not any(name in file.partitions for file in self.files):
            return None
        values = (_strip_midnight(literal(file.partitions.get(name, ""))) for file in self.files)
        return _Expression(f"[{', '.join(values)}][file_index::BIGINT + 1]", "varchar")


def find_parquet_files(path: Path) -> list[ParquetFile]:
    """Return the file at `path`, or those in the directory at `path`."""
    if not path.is_dir():
        return [ParquetFile(path)]
    return [ParquetFile(file, parse_partitions(file, path)) for file in list_parquet_files(path)]


def scan_parquet(
    database: Connection, files: Sequence[ParquetFile], source: Source
) -> ParquetTable:
    """Return the table of `files`, whose columns are matched by their exact names."""
    groups = _group_by_schema(database, files)
    names: list[str] = []
    for group in groups:
        # A name that a file has twice stays twice, so that the header reports it.
        names += [name for name in group.names if name not in names]
    names += dict.fromkeys(key for file in files for key in file.partitions if key not in names)
    header, columns = header_of(names, source.wanted), {}
    selections: list[list[str]] = [[] for _ in groups]
    for alias, (requested, index) in enumerate(header.columns().items()):
        expressions = [group.select_column(names[index]) for group in groups]
        type_ids = {expression.type_id for expression in expressions if expression}
        if nested := type_ids.intersection(_NESTED_TYPES):
            raise InputError(
                f"Column {short_repr(names[index])} holds {min(nested)}s, not numbers or text."
            )
        is_number, is_float32 = type_ids.issubset(_NUMBER_TYPES), type_ids == {"float"}
        for selection, expression in zip(selections, expressions, strict=True):
            selection.append(f"{_format_text(expression)} AS text{alias}")
            if is_number:
                selection.append(f"{_format_number(expression, is_float32)} AS number{alias}")
        number = f"number{alias}" if is_number else None
        columns[requested] = ParquetColumn(header.names[index], f"text{alias}", number, is_float32)
    queries = (
        f"SELECT {', '.join(selection)} FROM {group.sql}"
        for selection, group in zip(selections, groups, strict=True)
    )
    paths = [file.path for group in groups for file in group.files]
    return ParquetTable(f"({' UNION ALL '.join(queries)})", columns, paths)


def count_file_rows(database: Connection, paths: Sequence[Path]) -> list[int]:
    """Return the number of rows in each file, from its metadata."""
    query = f"SELECT num_rows FROM parquet_file_metadata([{', '.join(map(sql_path, paths))}])"
    return list(array(database, query).tolist())


def _format_scan(files: Sequence[ParquetFile]) -> str:
    # DuckDB's own partitioning would also parse the directories above the one that was named.
    paths = ", ".join(sql_path(file.path) for file in files)
    return f"read_parquet([{paths}], hive_partitioning = false)"


def _group_by_schema(database: Connection, files: Sequence[ParquetFile]) -> list[_FileGroup]:
    paths = ", ".join(sql_path(file.path) for file in files)
    nodes_by_path = defaultdict[Path, list[Any]](list)
    query = (
        f"SELECT file_name, name, num_children, duckdb_type FROM parquet_schema([{paths}]) "
        "WHERE column_id > 0 ORDER BY column_id"
    )
    for file_name, *node in database.sql(query).fetchall():
        nodes_by_path[Path(file_name)].append(tuple(node))
    files_by_schema = defaultdict[tuple[Any, ...], list[ParquetFile]](list)
    for file in files:
        files_by_schema[tuple(nodes_by_path[file.path.resolve()])].append(file)
    return [
        _FileGroup(
            members,
            _get_top_level_names(nodes),
            [dtype.id for dtype in database.sql(f"FROM {_format_scan(members[:1])}").types],
        )
        for nodes, members in files_by_schema.items()
    ]


def _get_top_level_names(nodes: Sequence[Any]) -> list[str]:
    """Read the names from the schema, since a scan would turn x and X into x and X_1."""
    names, descendant_count = [], 0
    for name, child_count, _ in nodes:
        if not descendant_count:
            names.append(name)
        descendant_count = max(descendant_count - 1, 0) + (child_count or 0)
    return names


def _format_text(expression: _Expression | None) -> str:
    """Return the SQL for a column's text, which is empty for a missing value."""
    if expression is None:
        return "''"
    text = f"{expression.sql}::VARCHAR"
    if expression.type_id.startswith("timestamp"):
        text = _strip_midnight(text)
    return f"coalesce({text}, '')"


def _strip_midnight(text: str) -> str:
    return rf"regexp_replace({text}, '{_MIDNIGHT}', '\1')"


def _format_number(expression: _Expression | None, is_float32: bool) -> str:
    if expression is None:
        return "NULL"
    # Through its decimal text, a float32 0.1 equals the float64 0.1 of another file.
    if expression.type_id == "decimal" or (expression.type_id == "float" and not is_float32):
        return f"{expression.sql}::VARCHAR::DOUBLE"
    return expression.sql
