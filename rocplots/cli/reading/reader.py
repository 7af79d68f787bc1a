"""Clean columns from a file: numbers, labels and identifiers."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from rocplots.cli.names import label_key, positions, tidy
from rocplots.cli.reading.cells import TEXT_NA, Cells
from rocplots.cli.reading.formats import read_cells
from rocplots.cli.reading.numbers import (
    MISSING_ADVICE,
    is_number,
    read_numbers,
    resolve_label_numbers,
)
from rocplots.cli.reading.source import Source
from rocplots.inputs import Array, InputError, listing, short_repr
from rocplots.inputs.columns.conversion import Column

MAX_LABELS = 10_000
# How spreadsheets, databases, pandas, SAS and Stata write that there is no value.
_NO_VALUE = re.compile(r"(?i)n/a|#n/a|#[a-z/0]+[!?]|null|\\N|<na>|\.")
_ROMAN = " 0 I II III IV V VI VII VIII "
_IS_MISSING = "is a missing value. Fill it, or leave such rows out: --nan-policy omit."


class Reader:
    """The wanted columns of a file, each read as what its option needs.

    Missing cells (empty, NaN, NA or one of `markers`) are an error unless `omit` is set. Then
    they are passed on as missing, so that the figure can say how many rows it left out.
    """

    def __init__(
        self,
        source: Source,
        markers: Sequence[str] = (),
        omit: bool = False,
        keep_na: bool = False,
    ) -> None:
        self._decimal = source.decimal
        self._markers = markers
        self._omit = omit
        self._keep_na = keep_na
        self._cells = self._read(source)
        if not all(len(cells.codes) for cells in self._cells.values()):
            raise InputError("The file has no rows.")

    def _read(self, source: Source) -> dict[str, Cells]:
        return read_cells(source)

    def name(self, column: str) -> str:
        """The file's own spelling of a column name."""
        return self._cells[column].name

    def count_values(self, column: str) -> int:
        """How many different values a column has."""
        cells = self._cells[column]
        return len(set(cells.spellings) if cells.numbers is None else np.unique(cells.numbers))

    def list_text_values(self, column: str) -> list[str]:
        """Return the distinct values of a column that are neither numbers nor missing."""
        cells = self._cells[column].labelled()
        used_codes = np.flatnonzero(cells.counts * ~self._missing(cells))
        values = (tidy(cells.spellings[code]) for code in used_codes)
        return [value for value in dict.fromkeys(values) if not is_number(value)]

    def numbers(self, column: str) -> Column:
        cells = self._cells[column]
        if cells.value_labels and not _ranked_by_code(cells):
            cells = cells.labelled()
        missing = self._missing(cells)
        missing[0] &= cells.numbers is None  # there, the first spelling is only an example
        numbers = read_numbers(cells, missing, self._decimal)
        for code in self._parse_missing_codes(numbers.dtype == np.float32).values():
            numbers = np.where(numbers == code, np.nan, numbers)
        if not self._omit:
            cells.refuse_rows(np.isnan(numbers), _IS_MISSING)
        return Column(numbers)

    def scores(self, column: str, order: Sequence[str] = ()) -> Column:
        """Numbers, or ordered categories if the column holds any of the grades in `order`."""
        cells = self._cells[column].labelled()
        rank = {label_key(grade): i for i, grade in enumerate(order)}
        if len(rank) < len(order):
            raise InputError(f"--order names a grade twice: {listing(order)}.")
        if not order:
            return self.numbers(column)
        used = np.flatnonzero(cells.counts * ~self._missing(cells))[:MAX_LABELS]
        keys = {label_key(cells.spellings[code]) for code in used}
        # A numeric score beside a graded one may share a value or two with the grades.
        if 2 * len(keys & rank.keys()) < min(len(keys), len(rank)) or not keys & rank.keys():
            return self.numbers(column)
        codes, names = self._categories(cells, label_key)
        ranks = np.array([rank.get(label_key(name), -2) for name in names] + [-1])[codes]
        cells.refuse(np.flatnonzero(ranks == -2), f"is not in --order ({listing(order)}).")
        return _column(cells, ranks, [tidy(grade) for grade in order], ordered=True)

    def labels(self, column: str, binary: bool = False, classes: Sequence[str] = ()) -> Column:
        """Sorted categories, in which spellings that differ only by case or spacing are one.

        `classes` that differ only so are kept apart. Whole numbers become integers, and
        TRUE and FALSE booleans.
        """
        cells = resolve_label_numbers(self._cells[column].labelled(), self._decimal)
        if (distinct := np.count_nonzero(cells.counts)) > MAX_LABELS:
            raise InputError(
                f"Column {short_repr(cells.name)} has {distinct:,} different "
                "values, too many for labels. Is it an identifier or a score?"
            )
        case_matters = len(set(map(label_key, classes))) < len(classes)
        codes, names = self._categories(cells, tidy if case_matters else label_key)
        spellings = {tidy(cells.spellings[code]) for code in np.flatnonzero(codes >= 0)}
        if len(names) == 1 and len(spellings) > 1 and not binary and not is_number(names[0]):
            raise InputError(
                f"Column {short_repr(cells.name)} has only the labels "
                f"{listing(sorted(spellings))}, which differ only by case. Rename them if they are "
                "different labels, or else spell them alike."
            )
        if binary and len(names) > 2:
            sizes = np.bincount(codes + 1, cells.counts)[1:]
            commonest = np.argsort(-sizes, kind="stable")[:2]
            cells.refuse(
                np.flatnonzero((codes >= 0) & ~np.isin(codes, commonest)),
                f"is a third label beside {listing(names[i] for i in commonest)}. "
                f"This figure needs two. {MISSING_ADVICE}",
            )
        values = _typed(names)
        place = {value: i for i, value in enumerate(sorted(values))}
        return _column(cells, np.array([*map(place.get, values), -1])[codes], list(place))

    def identifiers(self, column: str) -> Column:
        """Categories taken as spelled: patients ``aB`` and ``Ab`` are two people."""
        cells = self._cells[column]
        return _column(cells, *self._categories(cells, str))

    def finish(self, keywords: dict[str, Any]) -> dict[str, Any]:
        """A function's keywords, once all of its columns have been asked for."""
        return keywords

    def _parse_missing_codes(self, is_float32: bool) -> dict[str, float]:
        """Return the value of each numeric marker, as a column of that precision stores it."""
        codes = {}
        for marker in self._markers:
            with suppress(ValueError, FloatingPointError), np.errstate(over="raise"):
                code = float(marker.replace(",", "."))
                codes[marker] = float(np.float32(code)) if is_float32 else code
        return codes

    def _missing(self, cells: Cells) -> Array:
        """Which spellings stand for no value."""
        words = {"", "nan", *(marker.strip().lower() for marker in self._markers)}
        if "na" in words:
            words.add(TEXT_NA.lower())
        bare_na = None if self._keep_na else "NA"
        return np.array([text == bare_na or text.lower() in words for text in cells.spellings])

    def _categories(self, cells: Cells, key: Callable[[str], str]) -> tuple[Array, list[str]]:
        """A code for each spelling (−1 if missing), and the commonest spelling of each category."""
        absent = (self._missing(cells) | (cells.counts == 0)).tolist()
        markers = set(map(key, self._markers))
        codes = np.full(len(absent), -1)
        known: dict[str, int] = {}
        names: list[str] = []
        for i in np.argsort(-cells.counts, kind="stable").tolist():
            text = cells.spellings[i]
            if absent[i] or (category := key(text)) in markers:
                continue
            if _NO_VALUE.fullmatch(text):
                cells.refuse(np.array([i]), f"is not a label. {MISSING_ADVICE}")
            codes[i] = known.setdefault(category, len(known))
            if len(names) < len(known):
                names.append(text if key is str else tidy(text))
        if not self._omit:
            missing = np.flatnonzero((codes < 0) & (cells.counts > 0))
            is_na = any(cells.spellings[code] == "NA" for code in missing)
            cells.refuse(missing, _IS_MISSING + " If NA is a name, pass --keep-na." * is_na)
        return codes, names


def find_label(typed: str, labels: Sequence[Any], option: str) -> Any:
    """The label of the file that the user means by `typed`."""
    found = positions(typed, [str(label) for label in labels])
    if len(found) != 1:
        advice = "" if typed.isascii() else " If those are garbled, pass --encoding."
        raise InputError(
            f"{option} {short_repr(typed)} is not one of the labels: {listing(labels)}.{advice}"
        )
    return labels[found[0]]


def _ranked_by_code(cells: Cells) -> bool:
    """Whether a column's codes are its numbers. Those made by encoding text are not."""
    codes, labels = list(filter(None, cells.spellings)), cells.value_labels
    if not all(code in labels and is_number(code) for code in codes):
        return True
    grades = [labels[code] for code in sorted(codes, key=float)]
    if all(map(is_number, grades)):
        return False
    numerals = " ".join(grade.split()[-1] for grade in grades)
    if f" {numerals} " in _ROMAN:  # these follow the alphabet by chance
        return True
    if len(grades) > 2 and grades in (sorted(grades), sorted(grades, key=str.casefold)):
        raise InputError(
            f"The codes of column {short_repr(cells.name)} follow the alphabet, which may not be "
            f"their rank: {listing(grades)}. List the grades, lowest first, with --order."
        )
    return True


def _column(cells: Cells, codes: Array, categories: list[Any], ordered: bool = False) -> Column:
    """The rows of `cells`, from a code for each spelling."""
    rows = codes.astype(np.min_scalar_type(-len(categories) - 1))[cells.codes]
    return Column(rows, rows < 0, tuple(categories), ordered)


def _typed(names: list[str]) -> list[Any]:
    if all(name.lower() in ("true", "false") for name in names):
        return [name.lower() == "true" for name in names]
    keys = list(map(label_key, names))
    try:
        numbers = list(map(int, keys))
    except ValueError:
        return names
    return numbers if list(map(str, numbers)) == keys else names  # 007 is not 7
