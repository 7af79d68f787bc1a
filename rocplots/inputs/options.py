"""Checks on the options that functions share."""

import math
from collections.abc import Iterable
from numbers import Integral, Real
from typing import Any

import numpy as np

from rocplots.inputs.arrays import Array
from rocplots.inputs.errors import InputError, example, in_python, mention, setting
from rocplots.inputs.limits import MAX_N_BOOT, check_limit


def listing(values: Iterable[Any], most: int = 8) -> str:
    """Return values as text for a message, cut short if there are many."""
    items = list(values)
    shown = ", ".join(short_repr(item) for item in items[:most])
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def short_repr(value: Any) -> str:
    """Return `repr(value)`, short enough for a one-line message."""
    text = " ".join(repr(value).splitlines())
    return text if len(text) <= 60 else text[:57] + "..."


def one_of[T](argument_name: str, value: T, allowed: Iterable[Any]) -> T:
    """Return `value` if it is among `allowed`, or raise an `InputError` listing the choices."""
    choices = list(allowed)
    if not (value is None or np.isscalar(value)) or value not in choices:
        words = [each for each in choices if not isinstance(each, bool)]
        shown = words if any(words) else choices
        listed = ", ".join(example(None) if each is None else repr(each) for each in shown)
        raise InputError(
            f"{mention(argument_name)} {short_repr(value)} is not a choice. Use one of {listed}."
        )
    return value


def as_list(value: Any) -> list[Any]:
    """Return an option that takes one value or several as a list."""
    return list(value) if np.iterable(value) and not isinstance(value, str) else [value]


def check_flags(**flags: Any) -> None:
    """Refuse a switch that is not a truth value or None. The text "no" would count as true."""
    for name, value in flags.items():
        one_of(name, value, (True, False, None))


def is_number(value: Any) -> bool:
    """Tell whether `value` is a real number, and neither a boolean nor NaN."""
    return isinstance(value, Real) and not isinstance(value, bool) and value == value


def check_fraction(argument_name: str, value: Any, *, ends: bool = True) -> float:
    """Return a number from 0 to 1, or strictly between them if not `ends`."""
    if not is_number(value) or not (0 <= value <= 1 if ends else 0 < value < 1):
        span = "from 0 to 1" if ends else "between 0 and 1"
        percent = is_number(value) and 1 < value < 100
        hint = f" For {float(value):g}%, pass {float(value) / 100:g}." if percent else ""
        raise InputError(
            f"{mention(argument_name)} must be a number {span}, not {short_repr(value)}.{hint}"
        )
    return float(value)


def check_level(level: Any) -> float:
    """Return a confidence level."""
    return check_fraction("level", level, ends=False)


def check_positive(argument_name: str, value: Any) -> float:
    """Return a finite number above 0."""
    if not is_number(value) or not 0 < value < math.inf:
        raise InputError(
            f"{mention(argument_name)} must be a number above 0, not {short_repr(value)}."
        )
    return float(value)


def check_range(argument_name: str, value: Any) -> tuple[float, float]:
    """Return a range of rates as ``(low, high)``."""
    pair = list(value) if isinstance(value, tuple | list | np.ndarray) and np.ndim(value) else []
    if len(pair) != 2 or not all(map(is_number, pair)) or not 0 <= pair[0] < pair[1] <= 1:
        raise InputError(
            f"{mention(argument_name)} must be a pair (low, high) with 0 <= low < high <= 1, "
            f"such as (0, 0.2), not {short_repr(value)}."
        )
    return float(pair[0]), float(pair[1])


def read_rates(values: Any, complaint: str, *, with_one: bool = True) -> Array:
    """Return a list of numbers from 0 to 1, or to under 1 if not `with_one`."""
    try:
        rates = np.array(values, dtype=np.float64, ndmin=1)
    except TypeError, ValueError:
        rates = np.empty(0)
    are_inside = (rates >= 0) & (rates <= 1 if with_one else rates < 1)
    if rates.ndim > 1 or not rates.size or not are_inside.all():
        raise InputError(complaint)
    return rates


def check_resampling(n_boot: Any, rng: Any) -> None:
    """Refuse a number of resamples or a seed that cannot be used."""
    if not isinstance(n_boot, Integral) or int(n_boot) < 2:
        raise InputError(
            f"{mention('n_boot')} must be a whole number of at least 2, such as 2000, not "
            f"{short_repr(n_boot)}."
        )
    check_limit(int(n_boot), MAX_N_BOOT, "resamples", f"{setting('n_boot', 10_000)} is ample.")
    is_seed = isinstance(rng, Integral) and int(rng) >= 0
    if not (is_seed or rng is None or isinstance(rng, np.random.Generator)):
        others = in_python(", a numpy.random.Generator, or None for fresh draws")
        raise InputError(
            f"{mention('rng')} must be a whole number from 0 up{others}, not {short_repr(rng)}."
        )


def check_jobs(n_jobs: Any) -> None:
    """Refuse a number of threads that joblib would."""
    if n_jobs is not None and not (is_number(n_jobs) and isinstance(n_jobs, Integral) and n_jobs):
        raise InputError(
            f"{mention('n_jobs')} must be a number of threads, or -1 for one on each core, not "
            f"{short_repr(n_jobs)}."
        )
