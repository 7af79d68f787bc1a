"""Every built-in phrase passes through here, so that a user can replace it."""

import copy
import difflib
import math
import re
import statistics
import string
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from rocplots.draw.text.numbers import (
    ABSENT,
    Kind,
    NumberFormat,
    count_leading_decimals,
    count_rate_decimals,
    poses_as_limit,
)
from rocplots.inputs import InputError, listing, mention, warn
from rocplots.stats import Interval

_MOST_PLACES = 5
_WIDE = 0.04  # an interval this wide does not support a third decimal
_FEW = 8
_MACHINE_LEARNING = {
    "False positive rate (1 − specificity)": "False positive rate (FPR)",
    "True positive rate (sensitivity)": "True positive rate (TPR)",
    "1 − specificity": "FPR",
    "Sensitivity": "TPR",
    "Recall (sensitivity)": "Recall",
    "Precision (PPV)": "Precision",
}
_P = re.compile(r"\bp\b")
_SLOT = re.compile(r"\{(\w+)\}")


@dataclass(frozen=True)
class Habits:
    """What the author, or else the field of the style, wants said."""

    percent: bool | None = None
    show_n: bool = True
    show_prevalence: bool = True
    math: bool = False  # whether $...$ is mathematics
    label: str | None = None  # the template of a legend's entries
    is_machine_learning: bool = False
    is_timed: bool = False  # whether the outcome is an event by a horizon
    subjects: str = "observations"  # what the rows are
    outcome: str | None = None  # what the positive ones have
    #: The names of the author's columns: of the "outcome", and of each part of the key.
    columns: Mapping[str, str] = field(default_factory=dict)


class Wording:
    """Turns phrases and numbers into the text of one figure.

    A phrase is keyed by its English text, with ``{slots}`` for values.
    """

    def __init__(
        self,
        words: Mapping[str, str] | None = None,
        numbers: NumberFormat | None = None,
        habits: Habits | None = None,
    ) -> None:
        if not isinstance(numbers, NumberFormat | None):
            raise InputError(
                f"{mention('number_format')} must be a NumberFormat, such as NumberFormat(2)."
            )
        if not isinstance(words, Mapping | None):
            raise InputError(
                f"{mention('words')} must map built-in phrases to yours; see Plot.words."
            )
        self.numbers = numbers or NumberFormat()
        self.words, self.habits = dict(words or {}), habits or Habits()
        self.spoken: dict[str, str] = {}
        #: In a grid, the decimals of each column by its heading, so that all panels have the same.
        self.grid_places: dict[str, int] | None = None
        for phrase, replacement in self.words.items():
            if not isinstance(phrase, str) or not isinstance(replacement, str):
                raise InputError(
                    f"{mention('words')} must map text to text, not {phrase!r}: {replacement!r}."
                )
            if unknown := set(_SLOT.findall(replacement)) - set(_SLOT.findall(phrase)):
                raise InputError(
                    f"{mention('words')}: {replacement!r} uses {{{min(unknown)}}}, which "
                    f"{phrase!r} lacks."
                )

    def __call__(self, phrase: str, /, **values: object) -> str:
        usual = _MACHINE_LEARNING.get(phrase, phrase) if self.habits.is_machine_learning else phrase
        rules = self.numbers.conventions
        usual = _P.sub(rules.p_letter, rules.phrases.get(phrase, usual))
        template = self.spoken[phrase] = self.words.get(phrase, usual)
        return _SLOT.sub(lambda slot: str(values.get(slot[1], slot[0])), template)

    @property
    def english(self) -> Wording:
        """The same without the author's words, for a caption."""
        return Wording(None, self.numbers, self.habits)

    @property
    def in_percent(self) -> Wording:
        twin = copy.copy(self)
        twin.habits = replace(self.habits, percent=True)
        return twin

    def rate(self, value: float, places: int | None = None) -> str:
        """A sensitivity or the like, which is in percent if that was asked for."""
        return self.with_limits(value, math.nan, math.nan, "rate", places)

    def with_limits(
        self, estimate: float, low: float, high: float, kind: Kind, places: int | None = None
    ) -> str:
        """An estimate, followed by its interval if it has one."""
        number, limits = self.parts(estimate, low, high, kind, places)
        return f"{number} ({limits})" if limits else number

    def parts(
        self,
        estimate: float,
        low: float,
        high: float,
        kind: Kind,
        places: int | None = None,
        unit: str = "",
    ) -> tuple[str, str]:
        """An estimate, and its limits or nothing. Limits in percent take `unit`."""
        kind = "percent" if kind == "rate" and self.habits.percent else kind
        number, *ends = (
            self.numbers.estimate(each, places, kind) for each in (estimate, low, high)
        )
        number += "%" * (kind == "percent" and math.isfinite(estimate))
        if math.isnan(low) or math.isnan(high):
            return number, ""
        ends = [end + unit * (kind == "percent") for end in ends]
        # A dash would read as a minus beside a signed number.
        is_signed = kind == "difference" or any(end[0] in "<>−" for end in ends)
        return number, self(
            "{low} to {high}" if is_signed else "{low}–{high}", low=ends[0], high=ends[1]
        )

    def labelled(self, limits: str, level: float) -> str:
        """Limits as a sentence gives them, such as ``95% CI 0.78–0.89``."""
        return self("{level} CI {limits}", level=self.level(level), limits=limits)

    def places_for(self, estimates: Iterable[Any]) -> int:
        estimates = list(estimates)
        widths = [high - low for _, low, high in map(_triple, estimates) if high > low]
        widths += [4 * sd for sd in map(_bare_sd, estimates) if sd > 0]
        # Of many, the narrowest would give all the others a place that they do not support.
        typical = statistics.median(widths) if len(widths) > _FEW else min(widths, default=0)
        places = 2 if typical >= _WIDE else self.numbers.places
        return self.numbers.digits or max(places, count_leading_decimals(map(_bare_sd, estimates)))

    def widen_for_rates(self, rates: Iterable[float], places: int) -> int:
        """Return `places`, or more if a rate near 0 or 1 needs them and `digits` is not set."""
        return places if self.numbers.digits else max(places, count_rate_decimals(rates))

    def format_sds(self, sds: Iterable[float], kind: Kind, places: int) -> list[str]:
        """Format standard deviations of a `kind` of estimate, so that none is rounded to 0."""
        sds = list(sds)
        if self.numbers.digits is None:
            places = max(places, count_leading_decimals(sds))
        # "area" prints a value that would round to 0 as "<0.01".
        sd_kind: Kind = kind if kind in ("rate", "percent") else "area"
        return [
            self.with_limits(sd, math.nan, math.nan, sd_kind if sd < 0.5 else kind, places)
            for sd in sds
        ]

    def telling_places(self, estimates: Iterable[Any], places: int) -> int:
        """`places`, or more where most limits would print alike, as those of millions of cases."""
        widths = [high - low for _, low, high in map(_triple, estimates) if high > low]
        if not widths or self.numbers.digits:
            return places
        needed = math.ceil(-math.log10(min(statistics.median_high(widths), 1)))
        return max(places, min(needed, _MOST_PLACES))

    def column_places(self, estimates: Iterable[Any], kind: Kind, places: int | None = None) -> int:
        """The decimals of a column: `places`, or as many as its precision supports."""
        estimates = list(estimates)
        places = self.telling_places(estimates, places or self.places_for(estimates))
        if kind in ("rate", "percent"):
            places = self.widen_for_rates((_triple(row)[0] for row in estimates), places)
        if kind == "area" and self.numbers.digits is None:
            # A small area, such as a partial AUC, keeps two significant digits.
            areas = [row[0] for row in map(_triple, estimates) if row[0] > 0]
            places = max(places, count_leading_decimals([max(areas, default=1)]) + 1)
        values = [v for row in map(_triple, estimates) for v in row if math.isfinite(v)]
        # Another place is better than "<" and ">", if it does without them.
        extra = {"plain": 0, "difference": 2}.get(kind, 1) * (self.numbers.digits is None)
        clear = (
            p
            for p in range(places, places + extra + 1)
            if not any(poses_as_limit(v, p) for v in values)
        )
        return next(clear, places)

    def column(
        self, estimates: Iterable[Any], kind: Kind = "area", places: int | None = None
    ) -> list[str]:
        """Intervals, triples or bare numbers, all to as many places as their precision supports."""
        rows = list(map(_triple, estimates := list(estimates)))
        places = self.column_places(estimates, kind, places)
        texts = [self.with_limits(*row, kind, places) for row in rows]
        for at, sd in enumerate(map(_bare_sd, estimates)):
            if not math.isnan(sd):
                [spread] = self.format_sds([sd], kind, places)
                texts[at] = f"{texts[at].removesuffix('%')} ± {spread}"
        return texts

    def entry(self, name: str, values: Mapping[str, Any]) -> str:
        """A legend's entry from the author's template."""
        known, parts, subject = {**values, "name": name}, [], "estimate"
        try:
            for text, key, spec, _ in string.Formatter().parse(self.habits.label or ""):
                # Limits are those of the number before them, never of another statistic.
                is_limit = key in ("low", "high") and subject != "estimate"
                value = "" if key is None else known[f"{subject}_{key}" if is_limit else key]
                if key and isinstance(value, float) and not key.endswith(("low", "high")):
                    subject = key
                is_text = isinstance(value, str)
                shown = format(value, spec or ("" if is_text or isinstance(value, int) else ".3g"))
                parts += [
                    text,
                    shown if is_text else self.numbers.localise(shown).replace("nan", ABSENT),
                ]
        except (KeyError, ValueError) as error:
            cause = f"it has no {{{error.args[0]}}}" if isinstance(error, KeyError) else error
            raise InputError(
                f"{mention('label')} cannot be filled in for this figure: {cause}. Its fields "
                f"here are {listing(known, 30)}. For a brace itself, type two."
            ) from None
        return "".join(parts)

    def p(self, value: float) -> str:
        """A p-value with its letter and relation, such as ``p < 0.001``."""
        number, gap = self.numbers.p_value(value), self.numbers.conventions.p_spaces[1]
        sign, digits = (number[0], number[1:].strip()) if number[0] in "<>" else ("=", number)
        return self("p {value}" if gap else "p{value}", value=sign + gap + digits)

    def level(self, level: float) -> str:
        return self.numbers.given(100 * level) + "%"

    def warn_of_misspellings(self) -> None:
        """One dictionary may serve many figures, so only a near miss is worth a warning."""
        untouched = [phrase for phrase in self.spoken if phrase not in self.words]
        for phrase in [phrase for phrase in self.words if phrase not in self.spoken]:
            near = difflib.get_close_matches(phrase, untouched, n=1, cutoff=0.88)
            if near := near or [whole for whole in untouched if whole.startswith(phrase + " (")]:
                warn(
                    f"{mention('words')}: this figure has no phrase {phrase!r}. Did you mean "
                    f"{near[0]!r}?"
                )


def _bare_sd(estimate: Any) -> float:
    """The standard deviation of a mean that has no limits, which prints in their place."""
    return estimate.sd if isinstance(estimate, Interval) and math.isnan(estimate.low) else math.nan


def _triple(estimate: Any) -> tuple[float, float, float]:
    if isinstance(estimate, Interval):
        return estimate.estimate, estimate.low, estimate.high
    return estimate if isinstance(estimate, tuple) else (estimate, math.nan, math.nan)
