"""Splitting a table's rows by group, panel, model and run, and gathering the samples again."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from rocplots.inputs.arguments import DataArguments
from rocplots.inputs.arrays import Array, rows_by_code
from rocplots.inputs.columns.conversion import Column, read_column
from rocplots.inputs.columns.frames import column_names, named_columns
from rocplots.inputs.columns.labels import factorize, in_display_order
from rocplots.inputs.errors import InputError, mention, setting
from rocplots.inputs.folds import with_checked_folds
from rocplots.inputs.group_names import format_group_name, format_group_names
from rocplots.inputs.keys import CurveKey, in_order
from rocplots.inputs.limits import MAX_CURVES, MAX_PARTS, check_limit
from rocplots.inputs.options import as_list, listing
from rocplots.inputs.rows import Rows

#: Each part of a key with its argument, in the order in which curves are sorted.
KEY_OPTIONS = {
    "row": "row",
    "col": "col",
    "model": "model",
    "group": "by",
    "reader": "reader",
    "run": "run",
}
_SHORTEST_BLOCK = 10  # rows, on average


class Part(NamedTuple):
    """The rows behind one curve of each column of scores, and their `Rows.row_fields`."""

    key: CurveKey  # whose model is empty unless the frame is long
    rows: Array | slice
    fields: dict[str, Any]

    @classmethod
    def of(cls, key: CurveKey, rows: Array | slice, table: Rows, is_long: bool) -> Part:
        """Return some rows of a table. Only IDs can say that those of two models are the same."""
        fields = table.row_fields(rows, *key.subset)
        if is_long and table.case is None:
            fields["origin"] = fields["origin"]._replace(layer=(key.model, key.run))
        return cls(key, rows, fields)

    def key_of(self, model: str) -> CurveKey:
        """Return the key under the name of a column of scores, unless the rows name a model."""
        return self.key._replace(model=self.key.model or model)

    @property
    def subject(self) -> str:
        """What a message calls these rows."""
        name = ", ".join(str(part) for part in self.key if part)
        return f"Group {name!r}" if name else mention("y_true")


def read_factors(options: DataArguments) -> dict[str, Any] | None:
    """Return the columns of ``by=`` by name, if it is a list of names, a dict or a data frame."""
    names = column_names(options.data) or []
    if isinstance(options.by, list | tuple) and len(options.by) > len(names):  # one value per row
        return None
    named = named_columns("by", options.by, options.data)
    return named and {str(name): column for name, column in named.items()}


def read_keys(options: DataArguments) -> dict[str, list[Column]]:
    """Return the columns that make each part of the key."""
    given = {
        part: [value]
        for part, name in KEY_OPTIONS.items()
        if (value := getattr(options, name, None)) is not None
        and (name not in ("col", "row") or options.panels_by(name) == name)
    }
    given |= {"group": list(factors.values())} if (factors := read_factors(options)) else {}
    return {
        part: [read_column(KEY_OPTIONS[part], value, options.data) for value in values]
        for part, values in given.items()
    }


def split_rows(keys: Mapping[str, Sequence[Column]]) -> dict[CurveKey, Array | slice]:
    """Return the rows that have each combination of the keys' values."""
    codes: Array | None = None
    found: list[dict[str, str]] = [{}]
    for part, column in ((part, column) for part, columns in keys.items() for column in columns):
        own, names = _ranked(column, follows_rows=part != "group")
        codes = own if codes is None else codes * len(names) + own
        occurs = np.bincount(codes) > 0
        check_limit(int(occurs.sum()), MAX_PARTS, "sets of rows", "Split them by fewer columns.")
        codes, before, found = (np.cumsum(occurs) - 1)[codes], found, []
        for first, second in zip(*np.divmod(np.flatnonzero(occurs), len(names)), strict=True):
            crossed = [before[first][part]] if part in before[first] else []
            found.append(before[first] | {part: ", ".join([*crossed, names[second]])})
    if codes is None:
        return {CurveKey(""): slice(None)}
    named = [CurveKey("")._replace(**parts) for parts in found]  # type: ignore[arg-type]
    if len(set(named)) < len(named):
        raise InputError(f"Two groups of {setting('by')} would have the same name. Rename them.")
    return dict(zip(named, rows_by_code(codes), strict=True))


def _ranked(column: Column, follows_rows: bool) -> tuple[Array, list[str]]:
    """Return each row's place among the names, and those in the order in which to show them."""
    codes, labels = factorize(column, limit=MAX_CURVES)
    is_listed = column.ordered or (follows_rows and column.is_categorical)
    order = in_display_order(replace(column, ordered=is_listed), labels)
    if follows_rows and not is_listed and all(isinstance(label, str) for label in labels):
        # Rows that were put together block by block show the author's order. Shuffled ones do not.
        starts = np.flatnonzero(np.append(True, codes[1:] != codes[:-1]))
        if len(starts) <= max(len(labels), len(codes) / _SHORTEST_BLOCK):
            order = list(dict.fromkeys(codes[starts].tolist()))
    names = format_group_names(labels, column.values.dtype)
    return np.argsort(order)[codes], [names[code] or " " for code in order]


def check_one_column(models: Mapping[str, Any], options: DataArguments) -> None:
    """Refuse several models in `y_score`, where the rows name their models."""
    if options.model is not None and len(models) > 1:
        raise InputError(
            f"{setting('model')} names each row's model, so {mention('y_score')} must be the "
            "scores "
            f"of that model, and not {listing(models)}. Leave out one or the other."
        )


def gather[AnyRows: Rows](samples: Sequence[AnyRows], options: DataArguments) -> dict[str, AnyRows]:
    """Return keyed samples by name and in order, with the runs of a curve as one sample."""
    by_curve: dict[CurveKey, list[AnyRows]] = {}
    for sample in map(with_checked_folds, samples):
        by_curve.setdefault(sample.key._replace(run=None), []).append(sample)
    check_limit(len(by_curve), MAX_CURVES, "curves", "Pass fewer models or groups.")
    n_models = len({key.model for key in by_curve})
    # order= may name a subgroup that is not estimable.
    skipped_keys = [sample.key._replace(run=None) for sample in samples[0].inestimable]
    has_runs = any(len(runs) > 1 for runs in by_curve.values())
    curves = [
        with_runs(by_curve[key], has_runs).keyed(key, n_models)
        for key in arranged([*by_curve, *skipped_keys], options)
        if key in by_curve
    ]
    return by_name(curves)


def with_runs[AnyRows: Rows](runs: Sequence[AnyRows], among_several: bool = False) -> AnyRows:
    """Return the first of some runs, holding them all if it or another curve has several."""
    if len(runs) == 1 and (runs[0].has_folds or not among_several):
        return runs[0]
    return replace(runs[0], runs=frozendict({str(run.key.run): run for run in runs}))


def arranged(keys: Any, options: DataArguments) -> list[CurveKey]:
    """Return keys with the names that ``order=`` lists first, in that order."""
    order = [] if options.order is None else list(map(format_group_name, as_list(options.order)))
    parts = {part: in_order(keys, part) for part in list(KEY_OPTIONS)[:-1]}
    known = dict.fromkeys(name for names in parts.values() for name in names if name is not None)
    if unknown := [name for name in order if name not in known]:
        raise InputError(
            f"{mention('order')} has {listing(unknown)}, but the models, groups and panels are "
            f"{listing(known, 20)}."
        )
    return sorted(keys, key=lambda key: [(order + parts[p]).index(getattr(key, p)) for p in parts])


def by_name[AnyRows: Rows](samples: Sequence[AnyRows]) -> dict[str, AnyRows]:
    """Return samples by their names, which must differ."""
    named = {sample.name: sample for sample in samples}
    if len(named) < len(samples):
        raise InputError(
            f"Two curves would have the same name, among {listing(named)}. "
            "Give each model and group a name of its own."
        )
    return named
