"""Matching the columns of a score matrix to classes, and noticing a wrong order."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
lazy from scipy.optimize import linear_sum_assignment

from rocplots.inputs.arrays import Array, plain, rows_by_code
from rocplots.inputs.columns.class_names import are_unnamed, classes_named
from rocplots.inputs.columns.conversion import Column
from rocplots.inputs.columns.labels import in_display_order, positions_of
from rocplots.inputs.columns.scores import Scores, is_numeral
from rocplots.inputs.errors import InputError, mention, setting
from rocplots.inputs.limits import MAX_CLASSES, check_limit
from rocplots.inputs.options import listing, short_repr

#: How much another order must raise the mean AUC of the classes that it moves.
_PLAIN_GAIN = 0.2
#: The chance, at most, that scores with no information are refused.
_FALSE_ALARM = 1e-4
#: A plain mix-up shows in a part of the data, so no more cells than this are ranked.
_CELLS = 2_000_000
#: By how many standard errors, under chance, one usual order must beat another.
_PLAIN_LEAD = 3.5


def read_classes(classes: Any) -> list[Any] | None:
    """Return ``classes=`` as a list of distinct labels."""
    if classes is None:
        return None
    if isinstance(classes, str | set | Mapping) or not np.iterable(classes):
        raise InputError(
            f"{mention('classes')} must be a list of the label of each column of "
            f"{mention('y_score')}, in order."
        )
    labels = [plain(label) for label in classes]
    if (
        not labels
        or not all(np.isscalar(label) or not np.iterable(label) for label in labels)
        or len(set(labels)) < len(labels)
    ):
        raise InputError(
            f"{mention('classes')} must name each class once, but is {listing(labels)}."
        )
    return labels


def column_classes(
    scores: Scores, labels: Sequence[Any], given: list[Any] | None, by_position: bool
) -> tuple[list[Any], bool]:
    """Return the class of each column, and whether their order had to be assumed.

    `by_position` says that the labels are only the positions of a one-hot matrix's columns.
    """
    argument, shape = scores.column.argument, scores.column.values.shape
    width = shape[1] if len(shape) == 2 else 1
    check_limit(width, MAX_CLASSES, "classes", f"Check that {argument} has one row per case.")
    headers = scores.headers or []
    if scores.from_estimator and given not in (None, headers):
        raise InputError(
            f"{argument} has its own classes_, {listing(headers)}. Leave out {setting('classes')}."
        )
    has_names = scores.from_estimator or not are_unnamed(headers)
    if scores.from_estimator or not has_names:
        is_matched = positions_of(labels, headers) is not None
        named = headers if is_matched or (scores.from_estimator and not by_position) else None
    else:
        named = classes_named(headers, labels)
    if given is None and named is None and has_names and not by_position and width == len(labels):
        raise InputError(
            f"The columns of {argument}, {listing(headers)}, are not named for the labels "
            f"{listing(labels)}. Give the label of each column with {setting('classes')}."
        )
    if given and named and has_names and positions_of(labels, given) != positions_of(labels, named):
        raise InputError(
            f"The columns of {argument} are named {listing(named)}, but classes is "
            f"{listing(given)}. Leave out {setting('classes')}, or put the columns in its order."
        )
    ordered = list(given or named or labels)
    if len(ordered) != width:
        source = mention("classes" if given or named else "y_true")
        raise InputError(
            f"{argument} has {width:,} column{'s' * (width > 1)}, but {source} has "
            f"{len(ordered):,} labels ({listing(ordered)}). Pass one column of scores per class, "
            f"and name the columns in order with {setting('classes')}."
        )
    positions = positions_of(labels, ordered)
    if positions is None:
        unknown = [label for label in labels if positions_of([label], ordered) is None]
        raise InputError(
            f"{mention('y_true')} has {listing(unknown or labels)}, but the columns of {argument} "
            f"are for {listing(ordered)}. Use the same labels for both."
        )
    for label, position in zip(labels, positions, strict=True):
        ordered[position] = label
    return ordered, given is None and not has_names


def usual_orders(truth: Column, labels: Sequence[Any]) -> list[list[Any]]:
    """Return the orders in which a model's columns could well be: sorted, counted, or graded."""

    def by_number(label: Any) -> list[tuple[int, Any]]:
        if is_numeral(label):
            return [(0, float(label))]
        return [(0, int(p)) if p.isdecimal() else (1, p) for p in re.split(r"(\d+)", label) if p]

    orders = [list(labels), [labels[code] for code in in_display_order(truth, list(labels))]]
    if all(isinstance(label, str) for label in labels):
        orders.append(sorted(labels, key=by_number))
    return orders


def check_rival_order(
    argument: str, codes: Array, scores: Array, classes: list[Any], rival: list[Any], direction: str
) -> None:
    """Raise an `InputError` unless the order `classes` fits plainly better than `rival` does."""
    if len(rival) != len(classes) or rival == classes:
        return
    other = np.array(positions_of(classes, rival))[codes]
    rows = np.flatnonzero(other != codes)
    own, theirs = scores[rows, codes[rows]], scores[rows, other[rows]]
    lead = np.count_nonzero(own > theirs) - np.count_nonzero(own < theirs)
    if lead * (1 if direction == "higher" else -1) < _PLAIN_LEAD * math.sqrt(max(len(rows), 1)):
        differ = next(at for at, label in enumerate(classes) if label != rival[at])
        raise InputError(
            f"Column {differ + 1} of {argument} could be for {short_repr(classes[differ])} or for "
            f"{short_repr(rival[differ])}, by how the labels are sorted. Give the label of each "
            f"column with {setting('classes')}."
        )


def check_class_order(
    argument: str, codes: Array, scores: Array, classes: Sequence[Any], direction: str
) -> None:
    """Raise an `InputError` if another matching of columns to classes fits far better."""
    n_classes = len(classes)
    per_class = min(200, _CELLS // n_classes**2)
    if not per_class:
        return
    members = [rows[:per_class] for rows in rows_by_code(codes)]
    sizes = np.array([len(rows) for rows in members])
    if len(sizes) < n_classes or not sizes.all():
        return
    total = int(sizes.sum())
    excess = _auc_above_chance(scores[np.concatenate(members)], sizes)
    excess *= 1 if direction == "higher" else -1
    own = np.diag(excess)
    if (excess.max(axis=1) - own).max() < _PLAIN_GAIN:
        return

    best = linear_sum_assignment(excess, maximize=True)[1]
    gains = excess[np.arange(n_classes), best] - own
    moved = np.flatnonzero(gains >= _PLAIN_GAIN)
    if len(moved) < 2:
        return
    # Under chance an AUC has this variance; columns that sum to 1 triple it in a difference.
    variance = (total + 1) / (12 * sizes[moved] * (total - sizes[moved]))
    z = (gains[moved] / np.sqrt(3 * variance)).sum() / math.sqrt(len(moved))
    log_orders = math.lgamma(n_classes + 1) - math.lgamma(n_classes - len(moved) + 1)
    if z**2 / 2 > log_orders - math.log(_FALSE_ALARM):
        raise InputError(
            f"The columns of {argument} were taken to be for {listing(classes)}, in sorted order, "
            f"but they fit {listing(classes[code] for code in np.argsort(best))} far better. "
            f"Give the label of each column with {setting('classes')}."
        )


def _auc_above_chance(scores: Array, sizes: Array) -> Array:
    """Return AUC - 0.5 for each class (row) by each column, from rows grouped by class."""
    total, starts = len(scores), np.cumsum(sizes) - sizes
    excess = np.empty((len(sizes), scores.shape[1]))
    for position, column in enumerate(scores.T):
        _, cell, ties = np.unique(column, return_inverse=True, return_counts=True)
        centred_ranks = (np.cumsum(ties) - ties / 2 - total / 2)[cell]
        excess[:, position] = np.add.reduceat(centred_ranks, starts) / (sizes * (total - sizes))
    return excess
