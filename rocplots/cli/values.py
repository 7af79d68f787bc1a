"""What is typed after a flag, as the value that the library takes."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any

from rocplots.inputs import InputError, listing, short_repr


def value(text: str) -> Any:
    """A number if it is one, None for ``none``, and otherwise the text."""
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    return None if text.lower() == "none" else text


def several(texts: Sequence[str]) -> Any:
    """One `value`, or a list of them if the flag was repeated."""
    return value(texts[0]) if len(texts) == 1 else [value(text) for text in texts]


def marks(texts: Sequence[str]) -> Any:
    """``youden``, ``0.5``, ``specificity=0.9``, ``fbeta,beta=2`` or ``none``."""
    parsed = [_mark(text) for text in texts]
    return parsed[0] if len(parsed) == 1 else parsed


def metrics(texts: Sequence[str]) -> list[Any]:
    """``auc``, or ``fpr=0.001``."""
    return [_mark(text) for text in texts]


def _mark(text: str) -> Any:
    if "=" not in text:
        return value(text)
    parts = (part.rpartition("=") for part in text.split(","))
    if text.count("=") == 1 and ",label=" in text:
        mark, _, label = text.partition(",label=")
        is_threshold = not isinstance(value(mark), str)
        return {"threshold" if is_threshold else "criterion": value(mark), "label": label}
    pairs = ((name.strip(), value(raw_value.strip())) for name, _, raw_value in parts)
    return settings(
        "--mark",
        (
            (name or ("criterion" if isinstance(parsed, str) else "threshold"), parsed)
            for name, parsed in pairs
        ),
    )


def settings(flag: str, pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """Names with their values. A second value for a name is refused, so that none is dropped."""
    chosen: dict[str, Any] = {}
    for name, setting in pairs:
        if chosen.setdefault(name, setting) != setting:
            raise InputError(
                f"{flag} gives {short_repr(name)} two values: {listing([chosen[name], setting])}."
            )
    return chosen


def pair(texts: Sequence[str]) -> Any:
    """Two names, the name of a reference, or one of the words that choose pairs."""
    if len(texts) > 2:
        raise InputError(f"--compare takes a reference, or a pair in turn, not {listing(texts)}.")
    return tuple(texts) if len(texts) == 2 else None if texts[0] == "none" else texts[0]


def grid(ends: tuple[float, float]) -> list[float]:
    """Even steps over a range, rounded so that a risk of 0.3 reaches the step meant to be 0.3."""
    low, high = ends
    return [round(low + (high - low) * step / 200, 12) for step in range(201)]


def phrases(texts: Sequence[str]) -> dict[str, str]:
    """``Old=New``, for each phrase to replace. A phrase may hold `` = `` with its spaces."""
    replaced = []
    for text in texts:
        parts = [part.replace("\0", " = ") for part in text.replace(" = ", "\0").split("=", 1)]
        if len(parts) != 2:
            raise InputError(
                f"--word takes OLD=NEW with no spaces at the =, not {short_repr(text)}."
            )
        replaced.append((parts[0], parts[1]))
    return settings("--word", replaced)


def by_name(typed: list[str], read: Callable[[str], Any] = value) -> Any:
    """One value for all curves, or several as NAME=VALUE."""
    parts = [each.rpartition("=") for each in typed]
    if len(parts) == 1 and not parts[0][0]:
        return read(parts[0][2])
    if not all(name for name, _, _ in parts):
        raise InputError(f"Give one value for all curves, or each as NAME=VALUE, not {typed}.")
    return {name: read(given) for name, _, given in parts}


def horizons(typed: list[str]) -> Any:
    """Times, or each as NAME=TIME."""
    for text in [each for each in typed if isinstance(value(each.rpartition("=")[2]), str)]:
        raise InputError(
            f"--horizon takes one number, and may be repeated, not {short_repr(text)}."
        )
    return by_name(typed) if any("=" in each for each in typed) else several(typed)


def colours(typed: list[str]) -> Any:
    is_list = len(typed) > 1 and not any("=" in each for each in typed)
    return typed if is_list else by_name(typed, str)
