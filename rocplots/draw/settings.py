"""Applying matplotlib settings for a while, without leaks between threads."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, cast

import matplotlib as mpl

# rcParams is global, so the package draws in one thread at a time. A user's code never runs under
# this lock, so it can wait for other threads that draw.
_LOCK = threading.RLock()
# Through the plain dictionary, values are not validated again and no backend is chosen.
_RC = cast(dict[str, Any], mpl.rcParams)
# For each open block of `in_force`, oldest first: its thread, and the settings that it displaced.
_BLOCKS: dict[object, tuple[int, dict[str, Any]]] = {}


def current_settings() -> dict[str, Any]:
    """The settings, less those of any blocks that other threads opened after this one's own."""
    with _LOCK:
        settings, blocks = dict(dict.items(_RC)), list(_BLOCKS.values())
        own = [at for at, (thread, _) in enumerate(blocks) if thread == threading.get_ident()]
        return settings | blocks[own[-1] + 1][1] if own and own[-1] + 1 < len(blocks) else settings


def apply(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Set values that are already validated, and return those that they displace."""
    with _LOCK:
        before = {key: dict.__getitem__(_RC, key) for key in settings}
        dict.update(_RC, settings)
        return before


@contextmanager
def applied(settings: Mapping[str, Any]) -> Iterator[None]:
    """Like `rc_context`, for the package's own drawing, and cheap enough to nest freely."""
    with _LOCK:
        before = apply(settings)
        try:
            yield
        finally:
            apply(before)


@contextmanager
def in_force(settings: Mapping[str, Any]) -> Iterator[None]:
    """Like `rc_context`, for a user's code. The blocks of several threads may end in any order."""
    with _LOCK:
        _BLOCKS[block := object()] = threading.get_ident(), apply(settings)
    try:
        yield
    finally:
        with _LOCK:
            later = list(_BLOCKS)[list(_BLOCKS).index(block) + 1 :]
            before = _BLOCKS.pop(block)[1]
            if later:
                _BLOCKS[later[0]][1].update(before)
            else:
                apply(before)


def hairline() -> float:
    """The finest line: that of the style's minor ticks, or the half point that printers ask for."""
    return float(max(min(mpl.rcParams["xtick.minor.width"], mpl.rcParams["lines.linewidth"]), 0.5))
