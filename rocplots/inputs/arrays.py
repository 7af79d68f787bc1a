"""The array type, and small helpers that keep results plain and immutable."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]

#: Whole numbers up to this size are exact in double precision.
EXACT_INTEGERS = 2**53


def read_only(values: Array) -> Array:
    """Return a view that cannot be written to, leaving the flags of `values` alone."""
    view = values.view()
    view.flags.writeable = False
    return view


def own_rows(values: Array, rows: Array | slice) -> Array:
    """Return a read-only copy of some rows, which later changes by the user cannot reach."""
    return read_only(values[rows].copy(order="K") if isinstance(rows, slice) else values[rows])


def own_columns(matrix: Array, rows: Array | slice) -> Array:
    """Return `own_rows` of a matrix, in which each column is contiguous."""
    chosen = matrix[rows]
    copy = np.empty(chosen.shape, chosen.dtype, order="F")
    # A few rows at a time stay in the processor's cache while they are turned.
    step = max(2**16 // chosen.shape[1], 64)
    for start in range(0, len(chosen), step):
        copy[start : start + step] = chosen[start : start + step]
    return read_only(copy)


def take(values: Array | None, rows: Array | slice) -> Array | None:
    """Return some rows of an optional column, read-only."""
    return None if values is None else own_rows(values, rows)


def plain(value: Any) -> Any:
    """Return a NumPy scalar as the Python value that prints without its type."""
    return value.item() if isinstance(value, np.generic) and value.dtype.kind not in "mM" else value


def rows_by_code(codes: Array) -> list[Array]:
    """Return the positions of code 0, of code 1 and so on, for codes under 2**15."""
    # A stable sort of 16-bit numbers is a radix sort, so this is linear in the rows.
    order = np.argsort(codes.astype(np.int16), kind="stable")
    return np.split(order, np.cumsum(np.bincount(codes))[:-1])
