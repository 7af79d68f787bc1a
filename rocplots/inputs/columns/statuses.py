"""Resolve the event and censoring labels of a status column, and reject ambiguous codings."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from rocplots.inputs.arrays import plain
from rocplots.inputs.columns.conversion import Column
from rocplots.inputs.errors import InputError, example, mention, setting
from rocplots.inputs.options import as_list, listing, short_repr

#: Column names under which 1 can mean "no event", as in CDISC's CNSR and TCGA's censorship.
_CENSORING_COLUMN = re.compile(r"cnsr|(?<![a-z])cens(?![a-z])|censor")
#: The same under ``time=``. As a binary outcome, survival can be the positive class.
_SURVIVAL_COLUMN = re.compile(r"(?<![a-z])(alive|living|survived|survivor)|event free")
#: Statuses that describe the end of observation, and not an event.
_CENSORING_STATUS = re.compile(
    r"censor|(?<![a-z])(alive|living|lost|ltfu|withdr[ae]w|drop(ped)? ?out|no event|event free)"
    r"|^(unknown|missing|not reported|n ?a|)$"
)
_MIN_MISSPELLED_LENGTH = 4  # shorter words are codes, such as DOD and DOC


def is_default_censoring(censored: Any) -> bool:
    """Tell whether ``censored=`` is ``"auto"``."""
    return isinstance(censored, str) and censored == "auto"


def resolve_event(column: Column, labels: list[Any], pos_label: Any) -> Any:
    """Return the status that is the event."""
    if pos_label is None and not set(labels) <= {0, 1}:
        raise InputError(
            f"{mention('y_true')} has the statuses {listing(labels)}. Say which is the event with "
            f"{setting('pos_label')}, and which is censoring with {setting('censored')}."
        )
    if pos_label is None and _is_named_for_censoring(column):
        raise _make_coding_error(column)
    event = 1 if pos_label is None else pos_label
    if np.ndim(event) or event not in labels:
        raise InputError(
            f"No row has the event, {short_repr(plain(event))}: {mention('y_true')} has "
            f"{listing(labels)}. Pass one of those as {setting('pos_label')}."
        )
    return labels[labels.index(event)]


def check_not_censoring_indicator(column: Column, pos_label: Any) -> None:
    """Raise an `InputError` if binary labels are named for censoring and `pos_label` is None."""
    if pos_label is None and _CENSORING_COLUMN.search(_normalize_name(column)):
        raise _make_coding_error(column)


def resolve_censored(labels: list[Any], event: Any, censored: Any) -> list[Any]:
    """Return the statuses that mean censored."""
    other_labels = [label for label in labels if label != event]
    if is_default_censoring(censored):
        if event == 0 and not set(labels) <= {0, 1}:
            raise InputError(
                f"The event is 0, and {mention('y_true')} also has {listing(other_labels)}. List "
                f"those that mean censored, as in {setting('censored', other_labels)}."
            )
        censored = 1 if event == 0 else 0
    codes = [] if censored is None else [plain(code) for code in as_list(censored)]
    if any(np.ndim(code) or code == event for code in codes):
        raise InputError(
            f"{mention('censored')} must be one or more statuses other than the event, "
            f"{short_repr(event)}; got {short_repr(censored)}."
        )
    absent_codes = [code for code in codes if code not in labels]
    unlisted = [label for label in other_labels if label not in codes]
    if absent_codes and unlisted:
        corrected = [code for code in codes if code in labels] or unlisted[0]
        raise InputError(
            f"No row has the status {listing(absent_codes)}, which means censored: "
            f"{mention('y_true')} has {listing(labels)}. Pass the right one, as in "
            f"{setting('censored', corrected)}, or {example(None)} if nobody at all is censored."
        )
    return codes


def check_competing_label(
    label: Any, labels: Sequence[Any], censored: list[Any], column: Column, event: Any
) -> None:
    """Raise an `InputError` if a name contradicts reading `label` as a competing event."""
    prefix = f"The status {short_repr(label)} would be a competing event, but"
    suffix = (
        f"If it means censored, pass {setting('censored', [*censored, label])}. If it is a "
        "competing event,"
    )
    if event == 0 and _is_named_for_censoring(column):
        raise InputError(
            f"{prefix} its column is named {short_repr(column.name)}. {suffix} rename the column."
        )
    if not isinstance(label, str):
        return
    for other in labels:
        if isinstance(other, str) and other != label and _is_misspelling(label, other):
            raise InputError(
                f"{prefix} it resembles {short_repr(other)}. Correct its spelling in "
                f"{mention('y_true')} or, if it is another event, give it a distinct name."
            )
    if _CENSORING_STATUS.search(" ".join(_split_words(label))):
        raise InputError(f"{prefix} its name suggests none. {suffix} rename it.")


def _is_named_for_censoring(column: Column) -> bool:
    name = _normalize_name(column)
    return bool(_CENSORING_COLUMN.search(name) or _SURVIVAL_COLUMN.search(name))


def _normalize_name(column: Column) -> str:
    return " ".join(_split_words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column.name or "")))


def _make_coding_error(column: Column) -> InputError:
    return InputError(
        f"{mention('y_true')} is the column {short_repr(column.name)}, whose name suggests "
        f"that 1 means no event. Pass {setting('pos_label', 0)} if 0 is the event, or "
        f"{setting('pos_label', 1)} if 1 is."
    )


def _split_words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+|[+<>]", text.casefold())


def _is_misspelling(first: str, second: str) -> bool:
    """Tell whether two labels differ only in case, in punctuation, or by one edit in one word."""
    first_words, second_words = _split_words(first), _split_words(second)
    if "".join(first_words) == "".join(second_words):
        return True
    if len(first_words) != len(second_words):
        return False
    pairs = [(a, b) for a, b in zip(first_words, second_words, strict=True) if a != b]
    if len(pairs) > 1:
        return False
    shorter, longer = sorted(pairs[0], key=len)
    if len(longer) < _MIN_MISSPELLED_LENGTH or not longer.isalpha():
        return False
    if len(shorter) < len(longer):
        return any(longer[:i] + longer[i + 1 :] == shorter for i in range(len(longer)))
    indexes = [i for i in range(len(longer)) if shorter[i] != longer[i]]
    is_transposed = indexes[1:] == [indexes[0] + 1] and sorted(shorter) == sorted(longer)
    return len(indexes) == 1 or is_transposed
