"""From a call on a lazy frame to the same call on the counts of its rows."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import narwhals as nw
import numpy as np

from rocplots.inputs import limits
from rocplots.inputs.arrays import Array
from rocplots.inputs.columns.conversion import Column
from rocplots.inputs.columns.labels import factorize
from rocplots.inputs.columns.scores import holds_both_classes
from rocplots.inputs.engines.binning import Binned, first_pass, refined
from rocplots.inputs.engines.pairing import (
    align_models,
    check_scans_agree,
    compute_correlations,
    sum_over_rows,
)
from rocplots.inputs.engines.request import COLLECT
from rocplots.inputs.engines.source import HAS_COUNT, Counts, Source, cell_codes, column_of
from rocplots.inputs.errors import InputError, mention
from rocplots.inputs.options import listing

#: Rows per combination of values among the first rows, from which an exact count is tried.
_MIN_REPEATS = 4
_MAX_CELLS_PER_KEY = 1000


def counted(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Return the ``data=`` and ``counts=`` that stand for the lazy frame among `arguments`."""
    source, max_exact = Source(arguments), limits.MAX_EXACT
    head = source.count(source.rows.head(max_exact + 1), source.columns, max_exact + 1)
    assert head is not None
    if head["n" if source.request.counts is None else "rows"].sum() <= max_exact:
        return _convert_exact_counts(source, head)
    is_repetitive, models = _MIN_REPEATS * len(head) <= max_exact, []
    if not (obstacle := _find_binning_obstacle(source, head, head.drop_nulls(source.columns))):
        max_cells = _MAX_CELLS_PER_KEY * max(len(source.request.curves), 1)
        if cell_codes(head, source.keys).max() >= max_cells:
            raise source.create_cardinality_error()
        models = [first_pass(source, score, head) for score in source.scores]
        # The first rows may lack a class.
        obstacle = _find_binning_obstacle(source, head, models[0].included_counts)
    if obstacle:
        if is_repetitive and (counts := _count_exactly(source)) is not None:
            return _convert_exact_counts(source, counts)
        raise InputError(
            f"There are too many different rows to count them all, and {obstacle} cannot use bins "
            f"of scores. Take a sample of up to {max_exact:,} rows, or round the values until at "
            f"most {max_exact // _MIN_REPEATS:,} different rows remain.{COLLECT}"
        )
    # A sorted table repeats itself at first, and the bins then show what is still to come.
    are_few = is_repetitive and all(
        len(model.tally.low) <= 2 * head[score].n_unique()
        for model, score in zip(models, source.scores, strict=True)
    )
    are_exact = all(model.tally.is_exact for model in models)
    are_few |= are_exact and math.prod(len(model.counts) for model in models) <= max_exact
    is_done = are_exact and len(models) == 1
    if are_few and not is_done and (counts := _count_exactly(source)) is not None:
        return _convert_exact_counts(source, counts)
    return _convert_binned_counts(source, list(map(refined, models, source.scores, strict=True)))


def _count_exactly(source: Source) -> Counts | None:
    return source.count(source.rows, source.columns, limits.MAX_EXACT)


def _find_binning_obstacle(source: Source, head: Counts, included: Counts) -> str:
    """Return what needs the unbinned scores, or an empty string. `included` shows the classes."""
    request = source.request
    if request.unbinned:
        return request.unbinned
    labels: list[Any] = []
    if len(included := included.filter(nw.col("n") > 0)):
        column = column_of(included, source.alias[request.labels[0]])
        labels = factorize(replace(column, argument=mention("y_true")), limits.MAX_CLASSES)[1]
    if len(labels) > 2:
        return f"a study of the {len(labels)} classes {listing(labels)}"
    for name, alias in zip(request.scores, source.scores, strict=True):
        if alias in source.keys:
            return f"the column {name!r}, which is both a score and a label or group,"
        if not (source.types[alias].is_numeric() or source.types[alias] == nw.Boolean):
            return f"the column {name!r}, of type {source.types[alias]},"
    scores = {name: head[source.alias[name]].to_native() for name in request.scores}
    if not request.has_model_names and holds_both_classes(scores, labels):
        return "a column for each class, where the positive class's alone would do,"
    return ""


def _convert_exact_counts(source: Source, counts: Counts) -> dict[str, Any]:
    source.check_missing(counts)
    # An engine returns its groups in any order, and resamples follow that of the rows.
    counts = counts.sort(*source.columns)
    columns = {alias: column_of(counts, alias) for alias in source.columns}
    return _build_arguments(source, columns, counts["n"].to_numpy())


def _convert_binned_counts(source: Source, models: Sequence[Binned]) -> dict[str, Any]:
    if len(models) > 1:
        return _convert_separate_counts(source, models)
    [model], [score] = models, source.scores
    [rows], cases = align_models(models, [cell_codes(model.counts, source.keys)])
    columns = {alias: _take_rows(column_of(model.counts, alias), rows) for alias in source.keys}
    bins, tally = model.bins[rows], model.tally
    columns[score] = Column(tally.low[bins], bins < 0, tally=None if tally.is_exact else tally)
    return _build_arguments(source, columns, cases)


def _convert_separate_counts(source: Source, models: Sequence[Binned]) -> dict[str, Any]:
    """Join the models' bins into one table, followed by the rows that lack a score."""
    sums = sum_over_rows(models)
    has_gaps = (models[0].bins < 0).any()
    gaps = [source.count_missing_patterns().filter(source.lacks_score)] if has_gaps else []
    tables = [*(model.counts for model in models), sums, *gaps]
    keys = nw.concat([table.select(source.keys) for table in tables])
    all_cells, table_ends = cell_codes(keys, source.keys), np.cumsum(list(map(len, tables)))
    *model_cells, sum_cells, _ = np.split(all_cells, table_ends[: len(models) + 1])
    check_scans_agree(models, model_cells, sums, sum_cells)
    correlations = None
    if not source.request.others:
        correlations = np.full((all_cells.max() + 1, len(models), len(models)), np.nan)
        correlations[sum_cells] = compute_correlations(sums, len(models))

    rows, cases = align_models(models, model_cells)
    is_scored = models[0].bins[rows[0]] >= 0
    gap_rows = np.arange(table_ends[len(models)], len(keys))
    key_rows = np.append(rows[0][is_scored], gap_rows)
    cases = np.concatenate([cases[is_scored], *(table["n"].to_numpy() for table in gaps)])
    columns = {alias: _take_rows(column_of(keys, alias), key_rows) for alias in source.keys}
    for index, (score, model) in enumerate(zip(source.scores, models, strict=True)):
        # The other scores of an excluded row are never used, so they are put in bin 0.
        gap_bins = [np.where(table[score].is_null().to_numpy(), -1, 0) for table in gaps]
        bins = np.concatenate([model.bins[rows[index][is_scored]], *gap_bins])
        tally = replace(
            model.tally, model=index, cells=all_cells[key_rows], correlations=correlations
        )
        columns[score] = Column(tally.low[bins], bins < 0, tally=tally)
    return _build_arguments(source, columns, cases)


def _build_arguments(source: Source, columns: dict[str, Column], cases: Array) -> dict[str, Any]:
    """Return ``data=`` and ``counts=`` from `columns`, which are keyed by alias."""
    counts = Column(cases, name=source.request.counts)
    if HAS_COUNT in columns and (is_missing := columns[HAS_COUNT].missing) is not None:
        # Each row that lacks its count is one excluded case, so these rows cannot stay merged.
        repeats = np.where(is_missing, cases, 1).astype(np.intp)
        hint = f"Fill in {mention('counts')}, or filter those rows out."
        missing_count = int(repeats[is_missing].sum())
        limits.check_limit(missing_count, limits.MAX_COUNTS, "missing counts", hint)
        rows = np.repeat(np.arange(len(cases)), repeats)
        columns = {alias: _take_rows(column, rows) for alias, column in columns.items()}
        counts = _take_rows(replace(counts, missing=is_missing), rows)
    return {
        "data": {name: columns[alias] for name, alias in source.alias.items()},
        "counts": counts,
    }


def _take_rows(column: Column, rows: Array) -> Column:
    """Return some rows, which unlike those of `Column.take` may be missing."""
    missing, tally = None if column.missing is None else column.missing[rows], column.tally
    if tally is not None and tally.cells is not None:
        tally = replace(tally, cells=tally.cells[rows])
    return replace(column.take(rows), missing=missing, tally=tally)
