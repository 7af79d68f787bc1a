"""Numbers as printed: never rounded into a claim that the data do not make."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from typing import Literal

from rocplots.draw.text.conventions import HOUSE, JOURNALS, Conventions
from rocplots.inputs import InputError, mention, one_of

MINUS = "−"
ABSENT = "–"
MAX_DECIMALS = 8
Kind = Literal["area", "rate", "difference", "plain", "percent"]
_NOISE = 1e-15  # of floating-point sums


@dataclass(frozen=True)
class NumberFormat:
    """How a figure, its caption and its printed tables write numbers.

    Parameters
    ----------
    digits
        Decimal places of an AUC and other estimates. By default three, and on a figure two for a
        column whose intervals are all wide.
    decimal, thousands
        The separators. By default a point, or the journal's own mark; and a comma, or a space
        beside a decimal comma.
    leading_zero
        ``False`` writes ``.84`` for ``0.84``.
    journal
        ``"jama"``, ``"radiology"``, ``"lancet"`` or ``"nejm"``, whose rules for p-values, intervals
        and decimals then apply. By default, those of the figure's style.

    Examples
    --------
    >>> NumberFormat(digits=2, decimal=",").estimate(0.8412)
    '0,84'
    """

    digits: int | None = None
    decimal: str | None = None
    thousands: str | None = None
    leading_zero: bool = True
    journal: str | None = None

    def __post_init__(self) -> None:
        if self.digits is not None and not (
            isinstance(self.digits, int) and 1 <= self.digits <= MAX_DECIMALS
        ):
            raise InputError(
                f"{mention('digits')} must be a whole number from 1 to {MAX_DECIMALS}, not "
                f"{self.digits!r}."
            )
        one_of("journal", self.journal, (*JOURNALS, None))
        are_text = all(isinstance(mark, str | None) for mark in (self.decimal, self.thousands))
        if not are_text or self.decimal == "" or self._point == self.thousands:
            raise InputError(f"{mention('decimal')} and thousands must be two different marks.")

    @property
    def conventions(self) -> Conventions:
        """The rules of `journal`."""
        return JOURNALS.get(self.journal or "", HOUSE)

    @property
    def _point(self) -> str:
        return self.decimal or self.conventions.decimal

    @property
    def places(self) -> int:
        """The decimal places where nothing calls for others."""
        return self.digits or self.conventions.places

    def localise(self, plain: str) -> str:
        """Rewrite one number from Python's notation into this format.

        Parameters
        ----------
        plain : str

        Returns
        -------
        str
        """
        if not self.leading_zero and plain.lstrip("-").startswith("0."):
            plain = plain.replace("0.", ".", 1)
        thousands = self.thousands
        if thousands is None:
            thousands = "\N{NO-BREAK SPACE}" if self.decimal == "," else ","
        marks = {".": self._point, ",": thousands, "-": MINUS}
        return "".join(marks.get(character, character) for character in plain)

    def count(self, value: float) -> str:
        """A number of cases. Weighted totals keep one decimal.

        Parameters
        ----------
        value : float

        Returns
        -------
        str
        """
        return self.localise(f"{value:,.0f}" if float(value).is_integer() else f"{value:,.1f}")

    def estimate(self, value: float, places: int | None = None, kind: Kind = "area") -> str:
        """An estimate. Unless it is plain, only 0 prints as 0.000, and only 1 as 1.000.

        Parameters
        ----------
        value : float
        places : int, optional
            By default `places`, and more where those would round it to 0 or 1, or would hide
            the first digit of a rate's complement.
        kind : {"area", "rate", "difference", "plain", "percent"}
            A percentage is of 100 times `value`, with two places fewer, and has no sign.

        Returns
        -------
        str
        """
        if not math.isfinite(value):
            return _not_finite(value)
        value, bound = 0.0 if abs(value) <= _NOISE else value, ""
        if places is None:
            most = self.places + (0 if kind == "plain" else 2 if abs(value) < 0.5 else 1)
            places = next(
                (p for p in range(self.places, most) if not poses_as_limit(value, p)), most
            )
            if kind in ("rate", "percent") and self.digits is None:
                places = max(places, count_rate_decimals([value]))
        places = max(places, 2) if kind == "percent" else places
        if kind != "plain" and poses_as_limit(value, places):
            nearest = 1 - 10.0**-places if value > 0.5 else math.copysign(10.0**-places, value)
            value, bound = nearest, "<" if value < nearest else ">"
        value, places = (100 * value, places - 2) if kind == "percent" else (value, places)
        return bound + self.localise(f"{round(_past_half(value), places) + 0.0:.{places}f}")

    def percent(self, share: float, n: float | None = None) -> str:
        """A share of cases, with the digits that keep a rare class above 0%.

        Parameters
        ----------
        share : float
        n : float, optional
            How many cases it is a share of, for a journal that gives whole percentages of few.

        Returns
        -------
        str
        """
        rarer = 100 * min(share, 1 - share)
        places = 1 if rarer >= 1 or rarer <= 0 else 1 - math.floor(math.log10(rarer))
        is_whole = abs(100 * share - round(100 * share)) < 1e-9
        is_whole |= n is not None and rarer >= 1 and n < (self.conventions.tenths_from or 0)
        return self.localise(f"{_past_half(100 * share):.{0 if is_whole else places}f}") + "%"

    def given(self, value: float) -> str:
        """A number that the user chose, such as a level or a margin.

        Parameters
        ----------
        value : float

        Returns
        -------
        str
        """
        return self.localise(f"{value:.10g}") if math.isfinite(value) else _not_finite(value)

    def p_value(self, value: float) -> str:
        """A p-value, led by ``<`` or ``>`` at the ends of its range.

        Parameters
        ----------
        value : float

        Returns
        -------
        str
        """
        if math.isnan(value):
            return ABSENT
        rules = self.conventions

        def written(number: float, places: int) -> str:
            plain = f"{number:.{places}f}"
            return self.localise(plain if rules.has_p_zero else plain.removeprefix("0"))

        if value < rules.least_p:
            return (
                f"<{rules.p_spaces[0]}{written(rules.least_p, round(-math.log10(rules.least_p)))}"
            )
        if value >= 0.995 and (value < 1 or not rules.has_p_zero):
            return f">{rules.p_spaces[0]}{written(0.99, 2)}"
        if rules.third_place_under is None:
            places = min(max(1 - math.floor(math.log10(float(f"{value:.2g}"))), 2), 4)
        else:
            places = 3 if value < rules.third_place_under else 2
        # A reader compares p with 0.05, so rounding must not carry it onto that line.
        while round(value, places) == 0.05 != value and places < MAX_DECIMALS:
            places += 1
        return written(value, places)

    def cutoff(self, threshold: float, gap: float) -> str:
        """The number of the fewest digits that splits the cases exactly as `threshold` does.

        Parameters
        ----------
        threshold, gap : float
            The second is the nearest score on the negative side, which the result stays short of.

        Returns
        -------
        str
        """
        if math.isinf(threshold):
            return _not_finite(threshold)
        exact = Decimal(str(threshold)).normalize()
        downward = gap < threshold
        rounding = ROUND_FLOOR if downward else ROUND_CEILING
        first = min(exact.adjusted(), 0)
        if exact.adjusted() >= 9:
            first = exact.adjusted()
        printed = exact
        for exponent in range(first, int(exact.as_tuple().exponent), -1):
            rounded = exact.quantize(Decimal(1).scaleb(exponent), rounding)
            applied = rounded if isinstance(threshold, int) else float(rounded)
            if applied > gap if downward else applied < gap:
                printed = rounded
                break
        plain = -5 < printed.adjusted() < 9 or len(printed.as_tuple().digits) > printed.adjusted()
        tiny = printed.adjusted() <= -5
        return self.localise(f"{printed:f}" if plain and not tiny else f"{printed:e}")


def _past_half(value: float) -> float:
    """So that 62.5 rounds to 63, as a reader would round it, and not to the even 62."""
    return value * (1 + 1e-14)


def count_leading_decimals(values: Iterable[float]) -> int:
    """Return the decimals that show the first significant digit of every value.

    Values that are not positive, or that need more than `MAX_DECIMALS` decimals, are ignored.
    """
    # Rounding removes floating-point error, as in 1 - 0.9999 = 0.00009999999999998899.
    rounded = (round(value, 12) for value in values if 0 < value < 1)
    return max(
        (-math.floor(math.log10(value)) for value in rounded if value >= 10.0**-MAX_DECIMALS),
        default=0,
    )


def count_rate_decimals(rates: Iterable[float]) -> int:
    """Return the decimals that show the first significant digit of each rate and its complement."""
    return count_leading_decimals(min(rate, 1 - rate) for rate in rates)


def poses_as_limit(value: float, places: int) -> bool:
    rounded = round(value, places)
    return rounded in (0, 1) and abs(value - rounded) > _NOISE and value < 1


def _not_finite(value: float) -> str:
    if math.isnan(value):
        return ABSENT
    return "∞" if value > 0 else MINUS + "∞"
