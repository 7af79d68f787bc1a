"""Two-sided quantiles and tails of Student's t, which is the normal at infinite `df`."""

import math

lazy from scipy.special import ndtr, ndtri, stdtr, stdtrit


def critical_value(level: float, df: float = math.inf) -> float:
    """Return the deviate that encloses the share `level`, such as 1.96 for 0.95."""
    tail = (1 - level) / 2
    return -float(ndtri(tail) if math.isinf(df) else stdtrit(df, tail))


def two_sided_p(deviate: float, df: float = math.inf) -> float:
    """Return the chance of a deviate further from 0 than this one."""
    return 2 * float(ndtr(-abs(deviate)) if math.isinf(df) else stdtr(df, -abs(deviate)))
