"""Read a large table by leaving its rows in DuckDB, under the rules of any other file."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

import duckdb
import numpy as np

from rocplots.cli.reading.cells import Cells, as_text
from rocplots.cli.reading.database import Connection, array, connected, literal
from rocplots.cli.reading.large import Field, open_table
from rocplots.cli.reading.reader import MAX_LABELS, Reader
from rocplots.cli.reading.source import Source
from rocplots.inputs import InputError, short_repr
from rocplots.inputs.arguments import counted_in_engine
from rocplots.inputs.columns.conversion import Column

_MAX_COMBINATIONS = 200_000


@dataclass(frozen=True, eq=False, kw_only=True)
class _Pending(Column):
    """A column whose values are those of its spellings, and the `sql` for those of its rows."""

    sql: str


@contextmanager
def engine_reader(source: Source, *options: Any) -> Iterator[EngineReader]:
    try:
        with connected() as (database, _):
            yield EngineReader(database, source, *options)
    except duckdb.Error as error:
        raise InputError(f"Cannot read the file: {' '.join(str(error).splitlines()[:3])}") from None


class EngineReader(Reader):
    """One scan finds each spelling that is not a plain number, and `Reader` interprets those."""

    def __init__(self, database: Connection, source: Source, *options: Any) -> None:
        self._database, self._table = database, open_table(database, source)
        super().__init__(source, *options)

    def _read(self, source: Source) -> dict[str, Cells]:
        fields, separator = self._table.fields, self._table.separator
        # An ID or a measurement would fill the memory with spellings, as the first rows show.
        head = f"(FROM {self._table.sql} LIMIT {2 * _MAX_COMBINATIONS})"
        self._numeric = {
            column
            for column, field in fields.items()
            if column in source.numeric or self._count_distinct(field, head) > MAX_LABELS
        }
        self._count_spellings(head)
        row_counts, cells = self._count_spellings(self._table.sql), {}
        self._spellings = {column: list(counts) for column, counts in row_counts.items()}
        for column, counts in row_counts.items():
            example = self._choose_example(fields[column])
            texts = [example if text is None else text.strip() for text in counts]
            texts = texts if separator else list(map(as_text, texts))
            codes, sizes = np.arange(len(texts)), np.array(list(counts.values()))
            cells[column] = Cells(fields[column].name, codes, texts, (), separator, sizes=sizes)
        return cells

    def _count_distinct(self, field: Field, rows: str) -> int:
        return int(array(self._database, f"SELECT count(DISTINCT {field.text}) FROM {rows}")[0])

    def _choose_example(self, field: Field) -> str:
        """Return a spelling that stands for all plain numbers, and is not a missing code."""
        codes = self._parse_missing_codes(is_float32=False).values()
        examples = (f"{integer}{field.decimal_mark}5" for integer in count(1))
        return next(text for text in examples if float(text.replace(",", ".")) not in codes)

    def _select_spelling(self, column: str) -> str:
        """Return the SQL for a cell's spelling, which is NULL for a plain number."""
        field = self._table.fields[column]
        if column not in self._numeric:
            return field.text
        cases = " ".join(
            f"WHEN {field.number} = '{code}'::DOUBLE THEN {literal(marker)}"
            for marker, code in self._parse_missing_codes(field.is_float32).items()
        )
        return f"CASE {cases} WHEN NOT isnan({field.number}) THEN NULL ELSE {field.text} END"

    def _count_spellings(self, rows: str) -> dict[str, Counter[str | None]]:
        """Count the rows that have each spelling, by column. None stands for all plain numbers."""
        fields = self._table.fields
        combinations = self._database.sql(
            f"SELECT count(*), {self._table.is_multiline}, "
            f"{', '.join(map(self._select_spelling, fields))} FROM {rows} "
            f"GROUP BY ALL ORDER BY ALL LIMIT {_MAX_COMBINATIONS}"
        ).fetchall()
        row_counts = {column: Counter[str | None]() for column in fields}
        for row_count, is_multiline, *spellings in combinations:
            if is_multiline:
                raise InputError(
                    "A quotation mark takes several lines into one cell, which may hide rows. "
                    "Delete the mark, or save the file as Parquet."
                )
            for counts, spelling in zip(row_counts.values(), spellings, strict=True):
                counts[spelling] += row_count
        largest = max(row_counts, key=lambda column: len(row_counts[column]))
        if len(combinations) == _MAX_COMBINATIONS or len(row_counts[largest]) > MAX_LABELS:
            raise _create_cardinality_error(fields[largest])
        return row_counts

    def count_values(self, column: str) -> int:
        return MAX_LABELS if None in self._spellings[column] else super().count_values(column)

    def numbers(self, column: str) -> Column:
        field, values = self._table.fields[column], super().numbers(column).values.astype(float)
        literals = [None if np.isnan(value) else f"'{value}'::DOUBLE" for value in values]
        sql = self._map_spellings(column, literals)
        if column in self._numeric:
            pairs = zip(self._spellings[column], literals, strict=True)
            has_formatted_numbers = any(text is not None and value for text, value in pairs)
            sql = f"coalesce({field.number}, {sql})" if has_formatted_numbers else field.number
            for code in self._parse_missing_codes(field.is_float32).values():
                sql = f"nullif({sql}, '{code}'::DOUBLE)"
        return _Pending(values, name=field.name, sql=sql)

    def labels(self, column: str, *arguments: Any, **options: Any) -> Column:
        self._check_has_spellings(column)
        return self._encode_categories(column, super().labels(column, *arguments, **options))

    def identifiers(self, column: str) -> Column:
        self._check_has_spellings(column)
        return self._encode_categories(column, super().identifiers(column))

    def scores(self, column: str, order: Sequence[str] = ()) -> Column:
        if None in self._spellings[column]:
            return self.numbers(column)
        scores = super().scores(column, order)
        return scores if isinstance(scores, _Pending) else self._encode_categories(column, scores)

    def _check_has_spellings(self, column: str) -> None:
        if None in self._spellings[column]:
            raise _create_cardinality_error(self._table.fields[column])

    def _encode_categories(self, column: str, categories: Column) -> Column:
        codes = [None if code < 0 else str(code) for code in categories.values.tolist()]
        sql = self._map_spellings(column, codes)
        return _Pending(**vars(replace(categories, name=self.name(column))), sql=sql)

    def _map_spellings(self, column: str, values: Sequence[str | None]) -> str:
        pairs = zip(self._spellings[column], values, strict=True)
        cases = " ".join(
            f"WHEN {literal(text)} THEN {sql}" for text, sql in pairs if sql and text is not None
        )
        return f"CASE {self._table.fields[column].text} {cases} END" if cases else "NULL::INT"

    def finish(self, keywords: dict[str, Any]) -> dict[str, Any]:
        """Have DuckDB count the rows, and put the counted columns in place of the pending ones."""
        pending: dict[str, _Pending] = {}

        def assign_name(column: _Pending) -> str:
            name = str(column.name)
            while pending.setdefault(name, column).sql != column.sql:
                name += " "
            return name

        arguments = _replace_pending(keywords, assign_name)
        selected = ", ".join(
            f"{column.sql} AS {_quote_identifier(name)}" for name, column in pending.items()
        )
        rows = self._database.sql(f"SELECT {selected} FROM {self._table.sql}")
        counted = counted_in_engine(arguments | {"data": rows})

        def get_counted(column: _Pending) -> Column:
            values: Column = counted["data"][assign_name(column)]
            return replace(
                values, categories=column.categories, ordered=column.ordered, name=column.name
            )

        keywords = _replace_pending(keywords | {"counts": None}, get_counted)
        return {**keywords, "counts": counted["counts"]}


def _create_cardinality_error(field: Field) -> InputError:
    return InputError(
        f"Column {short_repr(field.name)} has too many different values for a file that is counted "
        f"without being loaded. Labels, groups and IDs may have {MAX_LABELS:,}: coarsen them, or "
        "leave their option out. Numbers must be plain, as in 0.25."
    )


def _quote_identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _replace_pending(value: Any, convert: Callable[[_Pending], Any]) -> Any:
    if isinstance(value, Mapping):
        return {key: _replace_pending(item, convert) for key, item in value.items()}
    return convert(value) if isinstance(value, _Pending) else value
