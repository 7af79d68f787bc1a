"""Validation of the values of ``sample_weight=`` and ``counts=``."""

import numpy as np

from rocplots.inputs.arrays import Array
from rocplots.inputs.columns.conversion import Column
from rocplots.inputs.columns.scores import as_numbers
from rocplots.inputs.errors import InputError, mention, setting
from rocplots.inputs.limits import MAX_CASES, check_limit


def read_amounts(column: Column) -> Array:
    """Return validated weights or counts, with 1 in place of any missing value."""
    values = as_numbers(column).values.astype(np.float64, copy=False)
    if column.missing is not None:
        values = np.where(column.missing, 1.0, values)
    if values.min() < 0 or values.max() == np.inf:
        invalid = values.min() if values.min() < 0 else values.max()
        raise InputError(f"{column.argument} must be finite and not negative, but has {invalid:g}.")
    if column.argument != mention("counts"):
        return values
    fractional = values != np.floor(values)
    if fractional.any():
        raise InputError(
            f"{mention('counts')} must be whole numbers, but has {values[fractional.argmax()]:g}. "
            f"For sampling weights, use {setting('sample_weight')}."
        )
    total = np.minimum(values, 2.0 * MAX_CASES).sum()
    check_limit(
        int(total), MAX_CASES, "or more cases", f"Check the column given as {setting('counts')}."
    )
    return values.astype(np.int64)
