"""Any array-like object as a `Column`: plain NumPy values, with the missing ones marked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np
lazy import narwhals as nw

from rocplots.inputs.arrays import EXACT_INTEGERS, Array, plain
from rocplots.inputs.columns.frames import (
    column_names,
    is_column_name,
    is_name_list,
    look_up,
    row_index,
    wrapped,
)
from rocplots.inputs.errors import InputError, mention, setting
from rocplots.inputs.limits import MAX_ROWS, check_limit
from rocplots.inputs.tally import Tally


@dataclass(frozen=True, eq=False)
class Column:
    """One value per row, or one row of a matrix per row.

    Text and categories are held as integer codes into `categories`.
    """

    values: Array
    missing: Array | None = None
    categories: tuple[Any, ...] | None = None
    ordered: bool = False
    argument: str = ""
    name: str | None = None
    index: Any = None
    is_categorical: bool = False  # whether the user listed the categories
    tally: Tally | None = None  # of scores that an engine counted

    def take(self, rows: Array | slice) -> Column:
        """Return some rows, which must not be missing ones."""
        return replace(self, values=self.values[rows], missing=None, index=None)

    @property
    def present_rows(self) -> Array | slice:
        """An index of the rows that are not missing."""
        return slice(None) if self.missing is None else ~self.missing

    def present(self) -> Column:
        """Return the rows that are not missing."""
        return self if self.missing is None else self.take(~self.missing)

    def decoded(self) -> Array:
        """Return the values as the user wrote them, with categories in place of codes."""
        if self.categories is None:
            return self.values
        categories: Array = np.fromiter(self.categories, object, len(self.categories))
        return categories[self.values]


def read_column(argument: str, value: Any, data: Any = None, *, matrix: bool = False) -> Column:
    """Convert an array-like object or a column name. Two dimensions need ``matrix=True``."""
    argument, name = mention(argument), getattr(value, "name", None)
    if hasattr(getattr(value, "sample", None), "origin"):
        raise InputError(f"{argument} is a result. Pass all results as one list or dict, alone.")
    if is_name_list(value, data) and set(value) <= set(column_names(data) or ()) and len(value) < 3:
        raise InputError(f"{argument} takes one column, not {list(value)}. Join them into one.")
    if is_column_name(value):
        name, value = value, look_up(argument, value, data)
    try:
        column = _convert(value)
    except (ValueError, TypeError, RuntimeError) as error:
        raise InputError(
            f"{argument} cannot be read as an array ({error}). Pass one value per row."
        ) from error
    values, missing = column.values, column.missing
    if values.ndim == 0:
        raise InputError(
            f"{argument} must hold one value per row, as a list, an array or a column name. "
            f"It is {'None' if value is None else 'a ' + type(value).__name__}."
        )
    if not values.size:
        raise InputError(f"{argument} is empty. Pass at least one row of each class.")
    if values.shape[1:] == (1,):
        values = values[:, 0]
    if values.ndim > (2 if matrix else 1):
        raise InputError(f"{argument} has shape {values.shape}. Pass one value per row.")
    check_limit(
        len(values), MAX_ROWS, "rows", f"Aggregate equal rows and pass {setting('counts')}."
    )
    if missing is not None:
        missing = np.asarray(missing.reshape(len(values), -1).any(1)) if missing.any() else None
    return replace(
        column,
        values=values,
        missing=missing,
        argument=argument,
        name=str(name) if is_column_name(name) and name != "" else None,
        index=row_index(value),
    )


def check_indexes(columns: Sequence[Column]) -> None:
    """Refuse pandas objects whose indexes say that their rows are not in step."""
    seen: list[Column] = []
    for column in columns:
        if column.index is None or any(column.index.equals(other.index) for other in seen):
            continue
        for other in seen:
            if column.index.isin(other.index).all() and other.index.isin(column.index).all():
                fault = f"has the same labels as that of {other.argument}, in another order"
            elif not (_counts_rows(column.index) or _counts_rows(other.index)):
                fault = f"differs from that of {other.argument}, so their rows may be other cases"
            else:
                continue
            raise InputError(
                f"The index of {column.argument} {fault}. To match rows by label, join them in "
                "one data frame first; to match them by position, pass .to_numpy()."
            )
        seen.append(column)


def _counts_rows(index: Any) -> bool:
    """An index of 0 to n - 1 is what pandas gives to rows that have no labels."""
    return index.dtype.kind in "iu" and np.array_equal(index, np.arange(len(index)))


def _convert(value: Any) -> Column:
    if isinstance(value, Column):
        is_marked = value.categories is not None or value.missing is not None
        return value if is_marked else replace(_from_array(value.values), tally=value.tally)
    if hasattr(type(value), "null_count") and hasattr(type(value), "type"):
        value = value.to_pandas(integer_object_nulls=True)  # narwhals has no plain Arrow array
    if hasattr(type(value), "factorize"):
        return _from_pandas(getattr(value, "array", value))
    if hasattr(series := wrapped(value), "dtype"):
        return _from_series(series)
    if isinstance(value, np.ma.MaskedArray):
        column = _from_array(np.asarray(value.data))
        masked = np.ma.getmaskarray(value)
        return replace(
            column, missing=masked if column.missing is None else masked | column.missing
        )
    if hasattr(type(value), "toarray"):
        value = value.toarray()
    if hasattr(type(value), "detach"):
        value = value.detach().cpu()
        value = value.float() if "bfloat" in str(value.dtype) else value
    if isinstance(value, list | tuple):
        return _from_list(value)
    return _from_array(np.asarray(value))


def _from_list(items: list[Any] | tuple[Any, ...]) -> Column:
    # NumPy would turn a NaN among text into "nan", and round large integers among floats.
    if items and isinstance(items[0], str):
        return _from_objects(np.array(items, dtype=object))
    values = np.asarray(items)
    rounded = values.dtype == np.float64 and (np.abs(values) >= EXACT_INTEGERS).any()
    if values.dtype.kind in "US" or rounded:
        values = np.array(items, dtype=object)
    return _from_array(values)


def _from_array(values: Array) -> Column:
    if values.dtype.kind in "OT" and values.ndim:
        return _from_objects(values.astype(object, copy=False))
    if values.dtype.kind == "V" and np.can_cast(values.dtype, np.float32):
        values = values.astype(np.float32)  # bfloat16 and the other short floats
    if not values.dtype.isnative:
        values = values.astype(values.dtype.newbyteorder("="))
    return Column(values, np.isnan(values) if values.dtype.kind in "fmM" else None)


def _from_pandas(array: Any) -> Column:
    if hasattr(array, "categories"):
        codes = np.asarray(array.codes)
        names = tuple(array.categories.tolist())
        return Column(codes, codes < 0, names, bool(array.ordered), is_categorical=True)
    if type(array).__name__ == "NumpyExtensionArray":
        return _from_array(np.asarray(array))
    number_type = getattr(array.dtype, "numpy_dtype", None)
    if number_type is None or number_type.kind in "OU":
        codes, categories = array.factorize()
        distinct = _from_array(np.asarray(categories, dtype=object))
        if not len(categories):
            return Column(codes, codes < 0)
        return Column(distinct.values[codes], codes < 0, distinct.categories)
    if number_type.kind not in "biuf":
        return _from_array(np.asarray(array))
    if number_type.kind == "f":
        return _from_array(array.to_numpy(dtype=number_type, na_value=np.nan))
    filled = array.to_numpy(dtype=number_type, na_value=number_type.type(0))
    return Column(filled, np.asarray(array.isna()))


def _from_series(series: Any) -> Column:
    missing, kind = series.is_null().to_numpy(), series.dtype
    if kind in (nw.String, nw.Categorical, nw.Enum):
        text = series.cast(nw.String)
        names = (
            kind.categories if kind == nw.Enum else text.unique(maintain_order=True).drop_nulls()
        )
        codes = text.replace_strict(
            list(names), range(len(names)), default=0, return_dtype=nw.Int64
        )
        return Column(codes.to_numpy(), missing, tuple(names), kind == nw.Enum)
    if kind == nw.Datetime and kind.time_zone:  # NumPy has no time zones
        return _from_objects(np.array(series.to_list(), dtype=object))
    if kind in (nw.Int128, nw.UInt128):
        return _from_objects(np.array(series.to_list(), dtype=object))
    if kind.is_integer() or kind == nw.Boolean:
        return Column(series.fill_null(0 if kind.is_integer() else False).to_numpy(), missing)
    return _from_list(series.to_list()) if kind == nw.List else _from_array(series.to_numpy())


def _is_missing(item: Any) -> bool:
    return item is None or type(item).__name__ in ("NAType", "MaskedConstant") or item != item


def _from_objects(values: Array) -> Column:
    items = values.ravel().tolist()
    if set(map(type, items)) <= {float, type(None)}:
        return _from_array(values.astype(np.float64))
    code_of = {item: code for code, item in enumerate(dict.fromkeys(items))}
    codes = np.fromiter(map(code_of.__getitem__, items), np.intp, len(items)).reshape(values.shape)
    absent = [_is_missing(item) for item in code_of]
    missing = np.array(absent, dtype=bool)[codes]
    distinct = [False if gone else plain(item) for item, gone in zip(code_of, absent, strict=True)]
    numbers = _as_numbers(distinct)
    if numbers is None:
        return Column(codes, missing, tuple(map(plain, code_of)))
    return Column(numbers[codes], missing)


def _as_numbers(distinct: list[Any]) -> Array | None:
    """Return distinct objects as an array of numbers, if that keeps them distinct."""
    kinds = set(map(type, distinct))
    if not all(issubclass(kind, Real | Decimal) for kind in kinds):
        return None
    if kinds == {bool}:
        return np.array(distinct, dtype=bool)
    if kinds and all(issubclass(kind, Integral) for kind in kinds):
        for integer_type in (np.int64, np.uint64):
            bounds = np.iinfo(integer_type)
            if bounds.min <= min(distinct) and max(distinct) <= bounds.max:
                return np.array(distinct, dtype=integer_type)
    try:
        numbers = np.array(distinct, dtype=np.float64)
    except OverflowError:
        return None
    return numbers if len(np.unique(numbers)) == len(set(distinct)) else None
