"""Finding the cut-off that a rule picks, among the tables at all thresholds."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from rocplots.inputs import Array, InputError
from rocplots.stats._core.ranking import RATE_TOLERANCE
from rocplots.stats.thresholds.metrics import METRICS, Counts
from rocplots.stats.thresholds.rules import CONSTRAINTS, CRITERIA, Rule

#: Merits that differ by less than this share may differ through rounding alone.
_ROUNDING = 1e-12


def choose(rule: Rule, tables: Counts) -> Array:
    """Return the position of the chosen threshold along the last axis. The strictest wins a tie."""
    if rule.name in CONSTRAINTS:
        return _meet_constraint(rule, tables)
    chosen: Array = _near_best(rule, tables).argmax(axis=-1)
    return chosen


def choose_exactly(rule: Rule, tables: Counts) -> int:
    """Like `choose` for one curve of whole counts, with near-ties settled without rounding."""
    if rule.name not in CRITERIA:
        return int(choose(rule, tables))
    rivals = np.flatnonzero(_near_best(rule, tables))
    tp, fp = (cells[rivals].astype(np.int64).astype(object) for cells in (tables.tp, tables.fp))
    # Through its text, 0.1 becomes the tenth that was meant.
    params = {name: Fraction(str(value)) for name, value in rule.params.items() if value}
    top, bottom = METRICS[rule.name](Counts(tp, fp, int(tables.pos), int(tables.neg)), **params)
    top, bottom = CRITERIA[rule.name] * top, bottom + 0 * top
    while (better := top * bottom[0] > top[0] * bottom).any():
        rivals, top, bottom = rivals[better], top[better], bottom[better]
    return int(rivals[0])


def merit_of(rule: Rule, tables: Counts) -> Array:
    """Return a criterion for each table, such that more is better, or NaN if it is no cut-off."""
    if rule.function is None:
        merit = tables.metric(rule.name, **rule.params)
        merit *= CRITERIA[rule.name]
    else:
        merit = _custom_merit(rule.function, tables)
    # A threshold that nobody passes is not a cut-off.
    merit[(tables.tp == 0) & (tables.fp == 0)] = np.nan
    return merit


def _near_best(rule: Rule, tables: Counts) -> Array:
    merit = merit_of(rule, tables)
    best = np.fmax.reduce(merit, axis=-1, keepdims=True)
    if merit.ndim == 1 and np.isnan(best):
        raise InputError("The criterion is NaN at every threshold. It must return a number.")
    slack = _ROUNDING * np.abs(np.where(np.isfinite(best), best, 0))
    near: Array = merit >= best - slack
    return near


def _custom_merit(function: Callable[[Any], Any], tables: Counts) -> Array:
    def at_one(*cells: Any) -> Any:
        return function(Counts(*map(np.float64, cells)))

    with np.errstate(divide="ignore", invalid="ignore"):
        try:
            merit = np.array(function(tables), dtype=np.float64)
            if merit.shape == tables.tp.shape:
                return merit
        except TypeError, ValueError:
            # It was written for single numbers, with `if` or `min`.
            pass
        cells = (tables.tp, tables.fp, tables.pos, tables.neg, tables.threshold)
        try:
            return np.asarray(np.vectorize(at_one, otypes=[float])(*cells))
        except (TypeError, ValueError) as error:
            raise InputError(
                "A criterion takes one operating point and returns a number to maximise, as in "
                f"lambda point: point.sensitivity + 2 * point.specificity. This one failed: {error}"
            ) from error


def _meet_constraint(rule: Rule, tables: Counts) -> Array:
    """Return the point that meets the bound and that no other such point beats."""
    tp, fp = tables.tp, tables.fp
    if rule.name in ("specificity", "fpr"):
        share = rule.value if rule.name == "fpr" else 1 - rule.value
        most_fp = (share + RATE_TOLERANCE) * tables.neg
    else:
        enough = tp >= (rule.value - RATE_TOLERANCE) * tables.pos
        most_fp = np.take_along_axis(fp, enough.argmax(axis=-1, keepdims=True), axis=-1)
    last = np.count_nonzero(fp <= most_fp, axis=-1, keepdims=True) - 1
    chosen: Array = (tp >= np.take_along_axis(tp, last, axis=-1)).argmax(axis=-1)
    return chosen
