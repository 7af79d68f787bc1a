"""One column of a file as it was written, and errors that point at a cell of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from rocplots.inputs import Array, InputError, short_repr

#: R writes a missing value as NA, and the text NA in quotes. An invisible mark keeps them apart.
TEXT_NA = "NA\N{WORD JOINER}"


@dataclass(frozen=True)
class Cells:
    """A column before interpretation: each row's code into its `spellings`.

    Rows that a library has already read as `numbers` have code 0, whose spelling is an example
    of their form. `rows` are numbered as in a spreadsheet, and `separator` is a text file's.
    Of a file that is not loaded there is one entry for each spelling, with its `sizes` in rows.
    """

    name: str
    codes: Array
    spellings: list[str]
    rows: Sequence[int]
    separator: str | None = None
    numbers: Array | None = None
    value_labels: Mapping[str, str] = field(default_factory=dict)
    sizes: Array | None = None
    #: In a format that also stores numbers, the spellings that it stored as text.
    stored_as_text: frozenset[str] = frozenset()

    def labelled(self) -> Cells:
        """The column as SPSS or Stata shows it, with labels in place of the values they name."""
        if not self.value_labels:
            return self
        return replace(self, spellings=[self.value_labels.get(s) or s for s in self.spellings])

    @cached_property
    def counts(self) -> Array:
        """How many rows have each spelling."""
        if self.sizes is not None:
            return self.sizes
        size = len(self.spellings)
        if size < 8:  # comparing is faster than widening each code, as bincount does
            return np.array([np.count_nonzero(self.codes == code) for code in range(size)])
        return np.bincount(self.codes, minlength=size)

    def refuse(self, spellings: Array, problem: str) -> None:
        """Raise an error about the first cell that has one of these spellings, given by code."""
        if self.counts[spellings].any():
            self.refuse_rows(np.isin(self.codes, spellings), problem)

    def refuse_rows(self, faulty: Array, problem: str) -> None:
        """Raise an error about the first faulty row, if there is one."""
        if not faulty.any():
            return
        first, others = int(faulty.argmax()), int(faulty.sum()) - 1
        value = self.spellings[self.codes[first]].replace(TEXT_NA, "NA")
        if self.numbers is not None and self.codes[first] == 0:
            value = number_text(self.numbers[first]).replace(".", "," if "," in value else ".")
        if self.sizes is None:
            where = f"row {self.rows[first]}" + f" (and {others:,} more)" * bool(others)
        else:
            where = f"in {(count := int(self.sizes[faulty].sum())):,} row{'s' * (count > 1)}"
        raise InputError(
            f"Column {short_repr(self.name)}, {where}: "
            f"{short_repr(value) if value else 'the empty cell'} {problem}"
        )


def encode(texts: Sequence[str], numeric: bool = False) -> tuple[Array, list[str]]:
    """A code for each text, and the distinct texts without the spaces around them."""
    if numeric:  # most differ, so that finding the equal ones would cost more than it saves
        return np.arange(len(texts)), list(map(str.strip, texts))
    code_of = {text: code for code, text in enumerate(dict.fromkeys(texts))}
    codes = np.fromiter(map(code_of.__getitem__, texts), np.int32, len(texts))
    return codes, list(map(str.strip, code_of))


def typed_cells(name: str, codes: Array, spellings: list[str]) -> Cells:
    """Cells of a format that has no header row, and its own way to mark missing values."""
    return Cells(name, codes, list(map(as_text, spellings)), range(1, len(codes) + 1))


def as_text(spelling: str) -> str:
    return TEXT_NA if spelling == "NA" else spelling


def number_cells(name: str, numbers: Array) -> Cells:
    """Cells that such a format stores as numbers."""
    codes = np.zeros(len(numbers), np.int8)
    return Cells(name, codes, ["1"], range(1, len(codes) + 1), numbers=numbers)


def number_text(number: float) -> str:
    return "" if number != number else str(number).removesuffix(".0")
