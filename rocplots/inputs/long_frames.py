"""Matching the rows of a long frame by case, so that its models and runs are as in a wide one."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from rocplots.inputs.arrays import Array
from rocplots.inputs.columns.conversion import Column
from rocplots.inputs.columns.labels import factorize
from rocplots.inputs.errors import InputError, mention, setting
from rocplots.inputs.keys import CurveKey
from rocplots.inputs.options import short_repr

Split = dict[CurveKey, Array | slice]


def check_unique(case: Column, key: CurveKey) -> None:
    """Refuse a case that has several rows in one curve."""
    distinct, times = np.unique(case.values, return_counts=True)
    if times.max() > 1:
        repeated = replace(case, values=distinct).decoded().item(int(times.argmax()))
        remedy = (
            "If those are of several models, runs or data sets, name that column as "
            f"{setting('model')}, {setting('run')} or {setting('col')}. If they are one patient's "
            f"several observations, use {setting('cluster')}."
        )
        if key.reader:
            remedy = (
                f"Delete any duplicate, or name the column of modalities as {setting('model')}."
            )
        raise InputError(
            f"{mention('case')} has the ID {short_repr(repeated)} on {times.max():,} rows of "
            f"{_whose(key)}. {remedy}"
        )


def match_cases(
    split: Split, case: Column, of_cases: Sequence[Column], omit: bool
) -> tuple[Split, Array]:
    """Return each curve's rows in the order of their cases, and the rows that were left out.

    Within a group and panel, all models and runs need the same cases, which must agree in
    `of_cases`. Under `omit`, a case that one of them lacks is left out of all.
    """
    codes = case.values if case.categories is None else factorize(case)[0]
    cells: dict[tuple[str, ...], dict[CurveKey, Array]] = {}
    for key, rows in split.items():
        rows = np.asarray(rows)[np.argsort(codes[rows], kind="stable")]
        if (codes[rows[1:]] == codes[rows[:-1]]).any():
            check_unique(case.take(rows), key)
        cells.setdefault(key.subset, {})[key] = rows
    matched, lost = dict(split), [np.empty(0, dtype=np.intp)]
    for curves in cells.values():
        first = codes[next(iter(curves.values()))]
        if not all(np.array_equal(codes[rows], first) for rows in curves.values()):
            every = np.concatenate([*curves.values()])
            distinct, times = np.unique(codes[every], return_counts=True)
            complete = distinct[times == len(curves)]
            lost.append(every[~np.isin(codes[every], complete)])
            can_omit = 2 * len(complete) >= len(distinct)
            if not (omit and can_omit):
                count = len(distinct) - len(complete)
                raise _absence(curves, case, codes, int(lost[-1][0]), count, can_omit)
            curves.update({k: rows[np.isin(codes[rows], complete)] for k, rows in curves.items()})
        for column in of_cases:
            _check_agreement(curves, case, column)
        matched |= curves
    return matched, np.concatenate(lost)


def _absence(
    curves: Mapping[CurveKey, Array],
    case: Column,
    codes: Array,
    row: int,
    count: int,
    can_omit: bool,
) -> InputError:
    lacking = next(key for key, rows in curves.items() if codes[row] not in codes[rows])
    if 2 * len(curves[lacking]) < max(map(len, curves.values())):
        return InputError(
            f"The case {_id(case, row)} has no row for {_whose(lacking)}, which has only "
            f"{len(curves[lacking]):,} in all. Check the spelling of that name, and the IDs."
        )
    others = f", and {count - 1:,} more lack a row too" if count > 1 else ""
    splits = f" If each run has a test set of its own, leave out {setting('case')}."
    hint = (
        f"Add the rows, or pass {setting('nan_policy', 'omit')} to use only complete cases."
        if can_omit
        else "Fewer than half of the cases are complete, so check the IDs, or add the rows."
    )
    return InputError(
        f"The case {_id(case, row)} has no row for {_whose(lacking)}{others}. {hint}"
        + splits * bool(lacking.run)
    )


def _check_agreement(curves: Mapping[CurveKey, Array], case: Column, column: Column) -> None:
    (first, ours), *others = curves.items()
    for key, rows in others:
        if len(odd := np.nonzero(column.values[rows] != column.values[ours])[0]):
            raise InputError(
                f"The case {_id(case, rows[odd[0]])} has one value of {column.argument} for "
                f"{_whose(first)}, and another for {_whose(key)}. Check {mention('case')}."
            )


def _id(case: Column, row: int) -> str:
    return short_repr(case.take(np.array([row])).decoded().item(0))


def _whose(key: CurveKey) -> str:
    parts = [f"the model {short_repr(key.model)}"] * bool(key.model)
    parts += [f"the reader {short_repr(key.reader)}"] * bool(key.reader)
    parts += [f"run {key.run}"] * bool(key.run) + [f"in {short_repr(p)}" for p in key.subset]
    return ", ".join(parts if key.model or key.run or key.reader else ["one curve", *parts])
