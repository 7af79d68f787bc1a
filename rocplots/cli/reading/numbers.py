"""Read a column as numbers, whichever decimal mark it uses, or say why that is not possible."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from rocplots.cli.reading.cells import Cells
from rocplots.inputs import Array

_OTHER_MARK = {".": ",", ",": "."}
_SPACERS = " '’\u00a0\u202f\u2009"
# Full-width forms and the true minus. Unicode's own normal form would also turn 10² into 102.
_TO_ASCII = {0xFEE0 + code: code for code in range(0x21, 0x7F)} | {ord("−"): ord("-")}
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_NUMBER = {
    mark: re.compile(
        rf"(?i)[-+]?(((\d+|[1-9]\d{{0,2}}([{group}{_SPACERS}]\d{{3}})+)([{mark}]\d*)?|[{mark}]\d+)"
        r"(e[-+]?\d+)?|inf(inity)?)"
    )
    for mark, group in _OTHER_MARK.items()
}
_ONE_GROUP = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_AMBIGUOUS = (
    "could be in thousands or have decimals. Name the decimal mark: --decimal . or --decimal ,"
)
MISSING_ADVICE = "Correct it, or leave such rows out with --missing VALUE --nan-policy omit."


def is_number(text: str) -> bool:
    if text.replace(".", "", 1).isdecimal():  # most are, and the patterns are slow
        return True
    text = text.translate(_TO_ASCII).strip().rstrip("%" + _SPACERS)
    return any(pattern.fullmatch(text) for pattern in _NUMBER.values())


def proven_mark(texts: Sequence[str], decimal: str | None) -> str:
    """The decimal mark that one of `texts` shows beyond doubt, or else an empty string."""
    for mark in decimal or _OTHER_MARK:
        pattern = re.compile(rf"-?\d+[{mark}]\d+([eE][-+]?\d+)?")
        if any(pattern.fullmatch(t) and (decimal or not _ONE_GROUP.fullmatch(t)) for t in texts):
            return mark
    return ""


def read_numbers(cells: Cells, missing: Array, decimal: str | None) -> Array:
    """The nearest double to each cell, and NaN where its spelling is `missing`."""
    present = np.flatnonzero(~missing & (cells.counts > 0))
    values = np.full(len(missing), np.nan)
    values[present] = _parse(cells, present, decimal)
    if cells.numbers is None:
        return np.asarray(np.take(values, cells.codes))
    if cells.counts[0] == len(cells.codes):
        return cells.numbers
    return np.where(cells.codes == 0, cells.numbers, values[cells.codes])


def resolve_label_numbers(cells: Cells, decimal: str | None) -> Cells:
    """Remove the thousands separator from labels such as 1,000, which would otherwise equal 1."""
    texts = [text if is_number(text) else "" for text in cells.spellings]
    if not any(_ONE_GROUP.fullmatch(text) and text.endswith("000") for text in texts):
        return cells
    if decimal is None:
        is_ambiguous = _find_ambiguous_points(cells, texts) | _doubtful(texts, ",")
        cells.refuse(np.flatnonzero(is_ambiguous), _AMBIGUOUS)
        return cells
    spellings = [
        text.replace(_OTHER_MARK[decimal], "") if _ONE_GROUP.fullmatch(text) else text
        for text in cells.spellings
    ]
    return replace(cells, spellings=spellings)


def _parse(cells: Cells, present: Array, decimal: str | None) -> Array:
    def refuse(faulty: Array, problem: str) -> None:
        cells.refuse(present[faulty], problem)

    texts = [cells.spellings[code] for code in present.tolist()]
    if not all(map(str.isascii, texts)):
        texts = [text.translate(_TO_ASCII) for text in texts]
    if decimal != "," and (numbers := _plain_numbers(texts)) is not None:
        if decimal is None:
            refuse(_find_ambiguous_points(cells, texts), _AMBIGUOUS)
        return numbers
    if all(text.lower() in ("true", "false") for text in texts):
        return _which(lambda text: text.lower() == "true", texts)

    percent = _which(lambda text: text.endswith("%"), texts)
    texts = [text.rstrip("%" + _SPACERS) for text in texts]
    valid = {mark: _which(pattern.fullmatch, texts) for mark, pattern in _NUMBER.items()}
    refuse(
        _which(_DATE.match, texts),
        "is not a number, but a date. For a follow-up time, subtract the date of entry.",
    )
    refuse(
        ~(valid["."] | valid[","]),
        f"is not a number. {MISSING_ADVICE} If the column is a score of text grades, rank them "
        "with --order.",
    )
    counts = cells.counts[present]
    mostly_percent = counts[percent].sum() > counts[~percent].sum()
    refuse(percent != mostly_percent, "is on another scale: only some have a %.")
    mark = decimal or max(valid, key=lambda candidate: counts[valid[candidate]].sum())
    refuse(~valid[mark], f"does not have {mark!r} as its decimal mark, as the column does.")
    if decimal is None:
        refuse(_doubtful(texts, _OTHER_MARK[mark]), _AMBIGUOUS)
    if mostly_percent:  # moving the exponent is exact, where dividing by 100 is not
        refuse(_which(re.compile("[a-zA-Z]").search, texts), "is not a plain percentage.")
        texts = [text + "e-2" for text in texts]
    plain = str.maketrans(mark, ".", _OTHER_MARK[mark] + _SPACERS)
    return np.array(list(map(float, "\n".join(texts).translate(plain).split())))


def _plain_numbers(texts: Sequence[str]) -> Array | None:
    with suppress(ValueError):
        numbers = np.array(list(map(float, texts)))
        if not np.isnan(numbers).any() and "_" not in "".join(texts):  # Python reads 1_0 as 10
            return numbers
    return None


def _find_ambiguous_points(cells: Cells, texts: Sequence[str]) -> Array:
    """Mask the texts such as 1.570, where the point may be a thousands separator."""
    if cells.separator == ",":  # a locale with decimal commas uses another separator
        return np.zeros(len(texts), bool)
    if cells.separator is None:  # a stored number is no evidence for how the text was written
        texts = [text if text in cells.stored_as_text else "" for text in texts]
    return _doubtful(texts, ".")


def _doubtful(texts: Sequence[str], mark: str) -> Array:
    """The texts that hold `mark`, if all are like 1,234, so that none shows what it means."""
    undecided = all(_ONE_GROUP.fullmatch(text) for text in texts if mark in text)
    return _which(lambda text: undecided and mark in text, texts)


def _which(test: Callable[[str], object], texts: Iterable[str]) -> Array:
    return np.fromiter(map(bool, map(test, texts)), bool)
