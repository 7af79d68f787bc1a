"""``--overlay``: published points as they are typed, and published curves from files."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from rocplots.cli.reading.reader import Reader
from rocplots.cli.reading.source import Source
from rocplots.cli.values import settings, value
from rocplots.inputs import InputError, short_repr
from rocplots.stats.published import Curve, Point

_POINT = re.compile(r"(.+?)=((?:(?:sensitivity|specificity|tp|fp|fn|tn)=[^,=]+,? *)+)")
_RATES = ["fpr", "tpr"]


def read_overlays(texts: Sequence[str]) -> dict[str, Curve | Point]:
    return settings("--overlay", map(_overlay, texts))


def list_overlay_paths(texts: Sequence[str]) -> list[Path]:
    return [_parse_file_overlay(text)[1] for text in texts if not _POINT.fullmatch(text)]


def _overlay(text: str) -> tuple[str, Curve | Point]:
    if point := _POINT.fullmatch(text):
        parts = (part.strip().partition("=") for part in point[2].split(",") if part.strip())
        return point[1], Point(**settings("--overlay", ((key, value(n)) for key, _, n in parts)))
    name, path = _parse_file_overlay(text)
    try:
        reader = Reader(Source(path, _RATES, set(_RATES)))
        fpr, tpr = (reader.numbers(column).values for column in _RATES)
    except InputError as error:
        raise InputError(
            f"--overlay file {str(path)!r} must be one table with the columns fpr and tpr, and a "
            "number in each cell. Correct the file, since the reading options apply only to the "
            f"main input. Cause: {error.marked}"
        ) from None
    return name, Curve(fpr, tpr)


def _parse_file_overlay(text: str) -> tuple[str, Path]:
    name, _, filename = text.partition("=")
    path = Path(os.path.expanduser(filename))  # noqa: PTH111 (Path raises for an unknown user)
    if not name or not filename or ("=" in filename and not path.exists()):
        raise InputError(
            "--overlay takes NAME=FILE, NAME=sensitivity=0.8,specificity=0.9 or "
            f"NAME=tp=8,fp=1,fn=2,tn=9, not {short_repr(text)}."
        )
    return name, path
