"""The columns of a lazy frame that a call uses, and the queries that count their values."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import narwhals as nw
import numpy as np

from rocplots.inputs import limits
from rocplots.inputs.amounts import read_amounts
from rocplots.inputs.arrays import EXACT_INTEGERS, Array
from rocplots.inputs.columns.conversion import Column, read_column
from rocplots.inputs.columns.labels import factorize
from rocplots.inputs.engines.request import COLLECT, read_request
from rocplots.inputs.errors import InputError, mention, setting
from rocplots.inputs.options import listing

Counts = nw.DataFrame[Any]

#: A key column that is null where the value of ``counts=`` is missing, and otherwise 1.
HAS_COUNT = "has_count"


class Source:
    """A call's lazy frame.

    `rows` has the requested columns under their `alias`, with NaN as null, and the number of
    cases in each row as "n".
    """

    def __init__(self, arguments: Mapping[str, Any]) -> None:
        frame = nw.from_native(arguments["data"])
        names = _get_column_names(frame)
        self.request = request = read_request(arguments, names)
        requested = dict.fromkeys([*request.keys, *request.scores])
        self.alias = {name: f"c{index}" for index, name in enumerate(requested)}
        self.keys, self.scores = self.aliases(request.keys), self.aliases(request.scores)
        indices = {alias: names.index(name) for name, alias in self.alias.items()}
        if request.counts is not None:
            indices["n"] = names.index(request.counts)
            self.keys.append(HAS_COUNT)
        frame = _select_by_index(frame, indices, len(names))
        self.types = frame.collect_schema()
        for alias, dtype in self.types.items():
            if dtype.is_nested():
                raise InputError(
                    f"The column {names[indices[alias]]!r} has the nested type {dtype}. Select "
                    "each of its elements as a column of its own, and name those."
                )
        frame = frame.select(
            **{alias: _normalize_column(alias, self.types[alias]) for alias in indices}
        )
        self.rows = frame.with_columns(n=nw.lit(1.0))
        if request.counts is not None:
            if not self.types["n"].is_numeric():
                _validate_amounts("counts", collect(frame.select("n").drop_nulls().head(1)), "n")
            cases = nw.col("n").cast(nw.Float64)
            self.rows = frame.with_columns(
                **{HAS_COUNT: _mark_present("n")}, n=cases.fill_null(1.0)
            )

    @property
    def columns(self) -> list[str]:
        """The aliases of all keys and scores."""
        return list(dict.fromkeys([*self.keys, *self.scores]))

    def aliases(self, names: Sequence[str]) -> list[str]:
        """Return what `rows` calls some columns."""
        return [self.alias[name] for name in names]

    @property
    def lacks_score(self) -> nw.Expr:
        """Whether any score of a row is missing."""
        nulls = (nw.col(score).is_null() for score in self.scores)
        return nw.any_horizontal(*nulls, ignore_nulls=False)

    def mask_score(self, score: str) -> nw.Expr:
        """Return a score, or null where its row is excluded for the missing score of any model."""
        if not self.request.omit or len(self.scores) == 1:
            return nw.col(score)
        return nw.when(~self.lacks_score).then(nw.col(score))

    def count(
        self, rows: nw.LazyFrame[Any], by: Sequence[str], max_groups: int, **aggregates: nw.Expr
    ) -> Counts | None:
        """Count the cases ("n") of each combination of values, or return None for too many."""
        counts, request = self._aggregate_rows(rows, by, max_groups + 1, aggregates), self.request
        if not len(counts):
            raise InputError(f"{mention('data')} has no rows.")
        try:
            if request.counts is not None:
                _validate_amounts("counts", counts, "invalid")
            if request.weight is not None:
                _validate_amounts("sample_weight", counts, self.alias[request.weight])
        except InputError:
            if not request.omit:  # as for rows in memory, missing values are reported first
                self.check_missing(self.count_missing_patterns())
            raise
        return counts if len(counts) <= max_groups else None

    def _aggregate_rows(
        self,
        rows: nw.LazyFrame[Any],
        by: Sequence[str],
        limit: int,
        aggregates: Mapping[str, nw.Expr],
    ) -> Counts:
        cases, sums = nw.col("n"), {"n": nw.len()}
        if self.request.counts is not None:
            is_invalid = cases != cases.clip(0.0, float(EXACT_INTEGERS)).floor()
            rows = rows.with_columns(invalid=nw.when(is_invalid).then(cases))
            sums = {"n": cases.sum(), "rows": nw.len(), "invalid": nw.col("invalid").max()}
        return collect(rows.group_by(*by).agg(**aggregates, **sums).head(limit))

    def count_missing_patterns(self) -> Counts:
        """Count the cases by their keys and by which scores they lack. Other scores become 1."""
        rows = self.rows.with_columns(**{score: _mark_present(score) for score in self.scores})
        counts = self._aggregate_rows(rows, self.columns, limits.MAX_COUNTS + 1, {})
        if len(counts) > limits.MAX_COUNTS:
            raise self.create_cardinality_error()
        return counts

    def has_forbidden_nulls(self, counts: Counts, columns: Sequence[str]) -> bool:
        """Tell whether `columns` have a missing value that ``nan_policy`` does not allow."""
        return not self.request.omit and any(counts[column].null_count() for column in columns)

    def check_missing(self, counts: Counts) -> None:
        """Raise for the first column with missing values, in the order used for rows in memory."""
        request = self.request
        names = [*request.labels, *request.scores, request.weight, request.counts]
        for name in (*names, *request.others, *request.curves):
            alias = None if name is None else self.alias.get(name, HAS_COUNT)
            if alias and self.has_forbidden_nulls(counts, [alias]):
                row_counts = counts["n" if request.counts is None else "rows"]
                count = int(row_counts.filter(counts[alias].is_null()).sum())
                raise InputError(
                    f"The column {name!r} has {count:,} missing value{'s' * (count != 1)}. Fill "
                    f"them in, or pass {setting('nan_policy', 'omit')} to drop those rows."
                )

    def create_cardinality_error(self) -> InputError:
        """Return the error for keys that have too many values, beside the bins of a score."""
        return InputError(
            f"The columns {listing(self.request.keys)} have too many combinations of values, since "
            "each needs bins of scores of its own. Groups, weights and clusters may have only a "
            f"few values each: coarsen them, or leave them out.{COLLECT}"
        )


def _get_column_names(frame: nw.LazyFrame[Any]) -> list[str]:
    """Return the names with any duplicates, which DuckDB and Spark allow and a schema hides."""
    if frame.implementation.is_duckdb() or frame.implementation.is_spark_like():
        return list(frame.to_native().columns)
    return frame.collect_schema().names()


def _select_by_index(
    frame: nw.LazyFrame[Any], indices: Mapping[str, int], column_count: int
) -> nw.LazyFrame[Any]:
    """Select columns without using their names.

    Polars parses ``^p$`` and ``*`` as patterns, DuckDB ignores case, and Spark splits at a dot.
    """
    if frame.implementation.is_duckdb():
        columns = ", ".join(f"#{index + 1} AS {alias}" for alias, index in indices.items())
        projected: nw.LazyFrame[Any] = nw.from_native(frame.to_native().project(columns))
        return projected
    if frame.implementation.is_spark_like():
        frame = nw.from_native(frame.to_native().toDF(*map("c{}".format, range(column_count))))
    return frame.select(**{alias: nw.nth(index) for alias, index in indices.items()})


def _normalize_column(alias: str, dtype: nw.dtypes.DType) -> nw.Expr:
    column = nw.col(alias)
    if not dtype.is_float():
        return column.cast(nw.Float64) if dtype == nw.Decimal else column
    # DuckDB 2.0 folds isnan() to false from a Parquet file's minimum and maximum, which omit NaN.
    return nw.when(column.is_finite() | (column == np.inf) | (column == -np.inf)).then(column)


def _mark_present(alias: str) -> nw.Expr:
    return nw.when(~nw.col(alias).is_null()).then(1.0)


def _validate_amounts(argument: str, counts: Counts, alias: str) -> None:
    if len(values := counts[alias].drop_nulls()):
        read_amounts(read_column(argument, values.to_native()))


def collect(query: nw.LazyFrame[Any]) -> Counts:
    """Run a query: in Polars without holding its input, and elsewhere without needing Arrow."""
    if query.implementation.is_polars():
        # It would keep the rows of a scan that a query makes twice.
        flags = query.implementation.to_native_namespace().QueryOptFlags(comm_subplan_elim=False)
        return query.collect(engine="streaming", optimizations=flags)
    return query.collect(backend="pandas")


def column_of(counts: Counts, name: str) -> Column:
    """Return a column of counted values."""
    return replace(read_column("data", counts[name].to_native()), name=None, index=None)


def cell_codes(counts: Counts, names: Sequence[str]) -> Array:
    """Return a code for each combination of values in some columns. A missing value is one."""
    codes = np.zeros(len(counts), dtype=np.intp)
    for column in (column_of(counts, name) for name in names):
        column_codes, present = np.zeros(len(codes), dtype=np.intp), column.present()
        if len(present.values):
            column_codes[column.present_rows] = factorize(present)[0] + 1
        codes = factorize(Column(codes * (column_codes.max() + 1) + column_codes))[0].astype(
            np.intp
        )
    return codes
