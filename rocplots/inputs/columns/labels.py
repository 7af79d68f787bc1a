"""Turning labels into codes, and finding the positive class."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rocplots.inputs.arrays import Array, plain
from rocplots.inputs.columns.conversion import Column
from rocplots.inputs.errors import InputError, mention, setting
from rocplots.inputs.options import listing, short_repr

_FEW = 2**16  # whole numbers up to this are counted, and not sorted


def factorize(column: Column, limit: int | None = None) -> tuple[Array, list[Any]]:
    """Return a code for each row, and the distinct labels in the order of `numpy.unique`.

    More than `limit` labels is an error, found early if the first rows already show it.
    """
    if limit is not None:
        _refuse_identifiers(column, len(np.unique(column.values[: 4 * limit])), limit)
    codes, distinct = _distinct(column.values)
    if limit is not None:
        _refuse_identifiers(column, len(distinct), limit)
    if column.categories is None:
        return codes, list(distinct) if distinct.dtype.kind in "mM" else distinct.tolist()
    labels = [column.categories[code] for code in distinct.tolist()]
    refuse_twins(column, labels)
    code_of = {label: code for code, label in enumerate(labels)}
    order = [code_of[label] for label in sorted_labels(labels)]
    return np.argsort(order)[codes], [labels[code] for code in order]


def sorted_labels(labels: Sequence[Any]) -> list[Any]:
    """Return labels in order: by their text if they are of kinds that do not compare."""
    try:
        return sorted(labels)
    except TypeError:
        return sorted(labels, key=str)


def refuse_twins(column: Column, labels: Sequence[Any]) -> None:
    """Refuse labels that print alike, such as 1 and "1". They could be meant as one, or as two."""
    first_of: dict[str, Any] = {}
    for label in labels if len(set(map(type, labels))) > 1 else ():
        if (first := first_of.setdefault(as_text(label), label)) is not label:
            raise InputError(
                f"{column.argument} has both {short_repr(first)} and {short_repr(label)}. "
                "Convert its values to one type."
            )


def _distinct(values: Array) -> tuple[Array, Array]:
    # Most columns of labels have two values, which two comparisons find without a sort.
    differs = values != values[0]
    pair = values[[0, differs.argmax()]]
    if pair[0] != pair[1] and np.array_equal(differs, values == pair[1]):
        return (differs if pair[0] < pair[1] else ~differs).view(np.int8), np.sort(pair)
    if values.dtype.kind in "iu" and values.min() >= 0 and values.max() < _FEW:
        occurs = np.bincount(values := values.astype(np.intp, copy=False)) > 0
        return (occurs.cumsum() - 1).take(values), np.flatnonzero(occurs)
    distinct, codes = np.unique(values, return_inverse=True)
    return codes, distinct


def _refuse_identifiers(column: Column, count: int, limit: int) -> None:
    if count > limit:
        raise InputError(
            f"{column.argument} has more than {limit:,} different values, as an ID or a "
            "measurement would. Pass a column of a few labels, and check the order of the "
            "arguments."
        )


def in_display_order(column: Column, labels: list[Any]) -> list[int]:
    """Return the codes of `labels` in the order of the column's own categories, if it has one."""
    codes = list(range(len(labels)))
    if column.categories is not None and column.ordered:
        codes.sort(key=lambda code: (column.categories or ()).index(labels[code]))
    return codes


def positions_of(labels: Sequence[Any], names: Sequence[Any]) -> list[int] | None:
    """Return where each label stands among `names`, or None if one is absent.

    Column names are often text where labels are numbers, so 1, 1.0 and "1" match.
    """
    exact = {name: position for position, name in enumerate(names)}
    by_text = {as_text(name): position for position, name in enumerate(names)}
    found = [exact.get(label, by_text.get(as_text(label), -1)) for label in labels]
    return None if -1 in found or len(set(found)) < len(found) else found


def as_text(label: Any) -> str:
    """Return a label as text, the same for 1 and 1.0."""
    return str(int(label) if isinstance(label, float) and label.is_integer() else label)


def split_binary(column: Column, pos_label: Any) -> tuple[Array, list[Any], int]:
    """Return which rows are positive, the two labels in order, and the positive one's place."""
    codes, labels = factorize(column, limit=100)
    if len(labels) == 1:
        raise one_class_error(labels[0])
    if len(labels) > 2:
        counts = np.bincount(codes)
        found = [f"{short_repr(label)} ({counts[code]:,})" for code, label in enumerate(labels)]
        more = f" and {len(found) - 10} more" if len(found) > 10 else ""
        raise InputError(
            f"{mention('y_true')} must have two labels, but has {len(labels)}: "
            f"{', '.join(found[:10])}{more}. Recode it to two or, in a multiclass function, name a "
            "column of scores for each."
        )
    if pos_label is None:
        if labels not in ([0, 1], [-1, 1]):
            raise InputError(
                f"{mention('y_true')} has the labels {short_repr(labels[0])} and "
                f"{short_repr(labels[1])}. Say which is the positive class with "
                f"{setting('pos_label')}."
            )
        pos_label = 1
    if np.ndim(pos_label) or pos_label not in labels:
        raise InputError(
            f"{mention('pos_label')} {short_repr(plain(pos_label))} is not in {mention('y_true')}. "
            f"Use one of its labels: {listing(labels)}."
        )
    place = labels.index(pos_label)
    return codes == place, labels, place


def one_class_error(label: Any, where: str = mention("y_true")) -> InputError:
    """Return the error for rows that are all of one class."""
    return InputError(
        f"{where} has only the class {short_repr(label)}. An ROC curve needs cases of both "
        "classes: add some, or leave these rows out."
    )
