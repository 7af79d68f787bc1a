"""The name of a group or panel, which must not depend on the library that held its value."""

from datetime import datetime, time, timedelta
from typing import Any

import numpy as np
lazy import pandas as pd


def format_group_name(value: Any) -> str:
    """Format one value of a grouping column.

    A timestamp at midnight is formatted as a date, since pandas has no separate date type. A whole
    float is formatted as an integer, since pandas stores integers with missing values as floats.
    """
    if isinstance(value, datetime | np.datetime64):
        timestamp = pd.Timestamp(value)
        return str(timestamp.date() if timestamp.time() == time.min else timestamp)
    if isinstance(value, timedelta | np.timedelta64):
        return str(pd.Timedelta(value)).removesuffix(" 00:00:00")
    return str(value).removesuffix(".0") if isinstance(value, float | np.floating) else str(value)


def format_group_names(values: list[Any], dtype: np.dtype[Any]) -> list[str]:
    """Format the distinct values of a column of `dtype`, with no more digits than it stores."""
    return [
        format_group_name(dtype.type(value) if dtype.kind == "f" else value) for value in values
    ]
