"""Lining up the per-row arguments: lengths, indexes, missing values, weights and clusters."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain, zip_longest
from typing import Any, NamedTuple
from uuid import uuid4

import numpy as np

from rocplots.inputs.amounts import read_amounts
from rocplots.inputs.arguments import DataArguments
from rocplots.inputs.arrays import Array, take
from rocplots.inputs.columns.conversion import Column, check_indexes, read_column
from rocplots.inputs.columns.labels import refuse_twins
from rocplots.inputs.errors import InputError, mention, setting
from rocplots.inputs.exclusions import count_excluded_cases, count_excluded_rows
from rocplots.inputs.keys import CurveKey
from rocplots.inputs.long_frames import check_unique, match_cases
from rocplots.inputs.options import check_jobs, listing
from rocplots.inputs.parts import Part, read_keys, split_rows
from rocplots.inputs.rows import ROW_OPTIONS, Origin, Rows, timed_error

#: What the text calls the column of each option, if the column has no name.
_OPTION_DESCRIPTIONS = frozendict(
    sample_weight="the sampling weight",
    counts="the count",
    cluster="the cluster",
    case="the ID",
    folds="the fold",
    time="the follow-up time",
    by="the group",
    col="the panel",
    row="the panel",
    model="the model",
    run="the run",
    reader="the reader",
)


class Aligned(NamedTuple):
    """The rows that are kept, their parts, and their ``counts=``."""

    keep: Array | slice
    parts: list[Part]
    counts: Array | None


def align(
    columns: Sequence[Column],
    options: DataArguments,
    extra: Mapping[str, Any] | None = None,
    score_names: Sequence[str] = (),
) -> Aligned:
    """Check that `columns`, of which the first has the labels, and the options are in step.

    Rows that have a weight or count of zero stand for no case, and are left out. `score_names`
    has the model of each further column, for the counts of missing values.
    """
    check_jobs(options.n_jobs)
    if "time" not in (extra or {}) and (options.time is not None or options.horizon is not None):
        raise timed_error("This")
    given = {name: getattr(options, name) for name in (*ROW_OPTIONS, "folds")} | dict(extra or {})
    side = {n: read_column(n, each, options.data) for n, each in given.items() if each is not None}
    keys = read_keys(options)
    everything = [*columns, *side.values(), *(column for each in keys.values() for column in each)]
    _check_lengths(everything)
    check_indexes(everything)
    missing = _missing_rows(everything, options.nan_policy)
    unused = [] if missing is None else [missing]
    amounts = {
        name: read_amounts(side[name]) for name in ("sample_weight", "counts") if name in side
    }
    unused += [values == 0 for values in amounts.values() if not values.all()]
    keep = np.flatnonzero(~np.logical_or.reduce(unused)) if unused else slice(None)
    if not isinstance(keep, slice) and not len(keep):
        raise InputError("No rows are left: each has a missing value, or a weight or count of 0.")
    for column in keys.get("model", []) if missing is not None else []:
        named = [set(each.decoded().tolist()) for each in (column.present(), column.take(keep))]
        if lost_models := sorted(named[0] - named[1], key=str):
            raise InputError(
                f"Every row of the model {listing(lost_models)} has a missing value. Fill those "
                "in, "
                "as with any seed for a model of one run, or remove the model."
            )
    clusters = _clusters(side["cluster"].take(keep)) if "cluster" in side else (None, None)
    rows = Rows(
        origin=Origin(uuid4().hex),
        sample_weight=take(amounts.get("sample_weight"), keep),
        counts=take(amounts.get("counts"), keep),
        cluster=clusters[0],
        cluster_id=clusters[1],
        case=_case_ids(side, keep) if "case" in side else None,
        extra={name: side[name].take(keep).decoded() for name in side if name not in ROW_OPTIONS},
        n_jobs=options.n_jobs,
    )
    found = split_rows({part: [c.take(keep) for c in each] for part, each in keys.items()})
    is_long = bool({"model", "run", "reader"} & keys.keys())  # these repeat the same cases
    excluded_rows = np.empty(0, dtype=np.intp) if missing is None else np.flatnonzero(missing)
    is_matched = "case" in side and is_long
    if is_matched:
        of_cases = [columns[0], *(side[n] for n in ("sample_weight", "cluster") if n in side)]
        omit = options.nan_policy == "omit"
        found, lost = match_cases(
            found, side["case"].take(keep), [c.take(keep) for c in of_cases], omit
        )
        excluded_rows = np.append(excluded_rows, lost if isinstance(keep, slice) else keep[lost])
    elif "case" in side:
        for key, at in found.items():
            check_unique(side["case"].take(keep).take(at), key)
    if len(excluded_rows):
        score_names = ["the score"] if "model" in keys else score_names
        names = _get_variable_names(columns, everything[len(columns) :], score_names)
        missing_masks: dict[str, Array] = {}
        for name, column in zip(names, everything, strict=True):
            if column.missing is not None:
                missing_masks[name] = missing_masks.get(name, False) | column.missing
        excluded = _split_excluded_rows(keys, excluded_rows)
        if is_matched:
            case = side["case"]
            exclusions = count_excluded_cases(
                found, case.values[keep], excluded, case, missing_masks, names[1]
            )
        else:
            counts = amounts.get("counts", np.ones(len(columns[0].values), dtype=np.int8))
            exclusions = count_excluded_rows(found, counts[keep], excluded, counts, missing_masks)
        rows = replace(rows, exclusions=exclusions)
    parts = [Part.of(key, indices, rows, is_long) for key, indices in found.items()]
    return Aligned(keep, parts, rows.counts)


def _get_variable_names(
    columns: Sequence[Column], option_columns: Sequence[Column], score_names: Sequence[str]
) -> list[str]:
    """Return what the text calls the labels, each column of scores and each of `option_columns`."""
    outcome, *scores = columns
    names = [outcome.name or "the outcome"]
    for column, model in zip_longest(scores, score_names):
        names.append(model or column.name or "the score")
    descriptions = {mention(option): text for option, text in _OPTION_DESCRIPTIONS.items()}
    return names + [
        column.name or descriptions.get(column.argument, "another variable")
        for column in option_columns
    ]


def _split_excluded_rows(
    keys: Mapping[str, Sequence[Column]], rows: Array
) -> dict[CurveKey | None, Array | slice]:
    """Return `rows` by key, and under None those that have a missing value in a key column."""
    is_unassigned = np.zeros(len(rows), dtype=bool)
    for column in chain.from_iterable(keys.values()):
        if column.missing is not None:
            is_unassigned |= column.missing[rows]
    by_key: dict[CurveKey | None, Array | slice] = {}
    if len(assigned := rows[~is_unassigned]):
        key_columns = {
            key_field: [column.take(assigned) for column in columns]
            for key_field, columns in keys.items()
        }
        by_key |= {key: assigned[index] for key, index in split_rows(key_columns).items()}
    if is_unassigned.any():
        by_key[None] = rows[is_unassigned]
    return by_key


def _case_ids(side: Mapping[str, Column], keep: Array | slice) -> Array:
    if "counts" in side:
        raise InputError(
            f"{setting('case')} names one case for each row, so it cannot go with "
            f"{setting('counts')}. Leave one out."
        )
    refuse_twins(side["case"], side["case"].categories or ())
    return side["case"].take(keep).decoded()


def _clusters(column: Column) -> tuple[Array, Array | None]:
    """Return each row's code, and the ID of each code unless it is that code."""
    values = column.values
    refuse_twins(column, column.categories or ())
    # Small whole numbers, which include the codes of categories, serve as they are.
    if values.dtype.kind in "iu" and values.min() >= 0 and values.max() <= len(values):
        codes, distinct = values, np.arange(values.max() + 1) if column.categories else None
    else:
        distinct, codes = np.unique(values, return_inverse=True)
    ids = None if distinct is None else replace(column, values=distinct).decoded()
    return codes.astype(np.intp, copy=False), ids


def _check_lengths(columns: Sequence[Column]) -> None:
    first = columns[0]
    for column in columns[1:]:
        if len(column.values) != len(first.values):
            transposed = column.values.shape[1:] == (len(first.values),)
            remedy = " Transpose it or, for several models, pass a dict." if transposed else ""
            raise InputError(
                f"{first.argument} has {len(first.values):,} rows, but {column.argument} has "
                f"{len(column.values):,}. Each needs one value per row.{remedy}"
            )


def _missing_rows(columns: Sequence[Column], policy: str) -> Array | None:
    gaps = {column.argument: column.missing for column in columns if column.missing is not None}
    if not gaps:
        return None
    is_incomplete: Array = np.logical_or.reduce(list(gaps.values()))
    if policy == "raise":
        argument, missing = next(iter(gaps.items()))
        count = int(missing.sum())
        hint = f"Fill them in, or pass {setting('nan_policy', 'omit')} to drop those rows."
        if is_incomplete.all():
            hint = "No row is complete, so check the columns that were passed."
        raise InputError(
            f"{argument} has {count:,} missing {'value' if count == 1 else 'values'} (the first at "
            f"position {missing.argmax():,}). {hint}"
        )
    return is_incomplete
