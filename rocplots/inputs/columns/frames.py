"""Finding columns in dicts, and in the data frames of any library that narwhals serves."""

from collections.abc import Hashable, Mapping
from difflib import get_close_matches
from os import PathLike
from typing import Any

import numpy as np
lazy import narwhals as nw

from rocplots.inputs.errors import InputError, mention, setting
from rocplots.inputs.options import listing, short_repr

#: These need no data frame library, which is slow to import.
_PLAIN = (np.ndarray, Mapping, list, tuple, str, int, type(None))


def wrapped(value: Any) -> Any:
    """Return a frame or a series as narwhals' own, and None for anything else.

    pandas objects are left as they are, since their index and repeated names matter here.
    """
    if isinstance(value, _PLAIN) or row_index(value) is not None:
        return None
    if (arrow := nw.dependencies.get_pyarrow()) and isinstance(value, arrow.RecordBatch):
        value = arrow.table(value)
    found = nw.from_native(value, pass_through=True, allow_series=True)
    if isinstance(found, nw.LazyFrame):
        raise InputError(f"Pass a lazy frame as {setting('data')}, and name its columns.")
    if isinstance(found, nw.Series):
        return found.alias("values")  # Polars would parse a name such as ^p$ as a pattern
    return found if isinstance(found, nw.DataFrame) else None


def is_lazy(value: Any) -> bool:
    """Tell whether a frame's rows are still in their engine."""
    if isinstance(value, _PLAIN) or row_index(value) is not None:
        return False
    return isinstance(nw.from_native(value, pass_through=True), nw.LazyFrame)


def row_index(value: Any) -> Any:
    """Return the index of a pandas Series or DataFrame, or None."""
    return value.index if hasattr(type(value), "iloc") else None


def column_names(table: Any) -> list[Any] | None:
    """Return the column names of a data frame or dict, or None for anything else."""
    if isinstance(table, Mapping) and not hasattr(table, "tocsr"):  # a DOK matrix is a dict
        return list(table)
    if isinstance(table, np.ndarray):
        return list(table.dtype.names) if table.dtype.names else None
    frame = table if row_index(table) is not None else wrapped(table)
    # The type is asked, since a pandas Series offers its index labels as attributes.
    return list(frame.columns) if hasattr(type(frame), "columns") else None


def is_column_name(value: Any) -> bool:
    """Tell whether `value` can only be meant as the name of a column."""
    return isinstance(value, str | int | np.integer)


def is_name_list(value: Any, data: Any) -> bool:
    """Tell whether `value` is a list of column names of `data`, and not a column itself."""
    is_index = hasattr(type(value), "get_loc")
    if data is None or not (is_index or isinstance(value, list | tuple)) or not len(value):
        return False
    if all(isinstance(item, str) for item in value):
        return True
    names = column_names(data) or []
    return (
        len(value) <= len(names)
        and len(value) != len(data[names[0]])
        and all(is_column_name(item) and item in names for item in value)
    )


def look_up(argument: str, name: Hashable, data: Any) -> Any:
    """Return the column of `data` that `argument` names."""
    argument = mention(argument)
    if data is None:
        raise InputError(
            f"{argument} is the single value {short_repr(name)}. Pass one value per row, or pass "
            f"{setting('data')} if this is the name of a column."
        )
    names = column_names(data)
    if names is None:
        raise InputError(
            f"{mention('data')} must be a data frame or a dict, not a {type(data).__name__}."
            + " For a file, pass pandas.read_csv(path), or duckdb.read_parquet(path) if it is huge."
            * isinstance(data, str | PathLike)
        )
    find_column_index(argument, name, names)
    return data[name]


def find_column_index(argument: str, name: Hashable, names: list[Any]) -> int:
    """Return the index of the one column that is called exactly `name`."""
    if names.count(name) > 1:
        raise InputError(
            f"{mention('data')} has {names.count(name)} columns named {name!r}. Rename them."
        )
    if name not in names:
        raise InputError(
            f"{mention(argument)}: data has no column {name!r}. {_suggest(name, names)}"
        )
    return names.index(name)


def _suggest(name: Hashable, names: list[Any]) -> str:
    keys = [str(column).strip().casefold() for column in names]
    nearest_keys = get_close_matches(str(name).strip().casefold(), dict.fromkeys(keys))
    pairs = list(zip(keys, names, strict=True))
    if nearest := [column for match in nearest_keys for key, column in pairs if key == match]:
        return f"The nearest names are {listing(nearest)}."
    return f"Its columns are {listing(names)}."


def named_columns(argument: str, value: Any, data: Any) -> dict[Any, Any] | None:
    """Return a data frame, a dict or a list of column names as a dict of its columns."""
    argument, is_list = mention(argument), is_name_list(value, data)
    names = list(value) if is_list else column_names(value)
    if names is None:
        return None
    if not names:
        raise InputError(f"{argument} is empty. Pass at least one column of scores.")
    if len({str(name) for name in names}) < len(names):
        repeated = next(name for name in map(str, names) if [*map(str, names)].count(name) > 1)
        raise InputError(f"{argument} has the name {repeated!r} twice. Give each its own name.")
    return {name: look_up(argument, name, data) if is_list else value[name] for name in names}
