"""The coefficients and odds ratios of a combination, formatted for text and for their table."""

import math
from dataclasses import replace

from rocplots.draw import Wording
from rocplots.draw.text.numbers import MAX_DECIMALS
from rocplots.publish.prose import naming
from rocplots.publish.tables.records import Record
from rocplots.stats import Combination, Interval

NEAR_SEPARATION_NOTE = (
    "The classes were nearly separated, so the odds ratios and their intervals are unreliable."
)
_COEFFICIENT_NOTE = (
    "Coefficients are log odds ratios for one unit or grade of a marker, adjusted for the others. "
    "Each p value tests whether its marker adds to them."
)
_INCREMENT_NOTE = "Each odds ratio is for the increment beside it, in its marker's units."
_MAX_PLAIN_EXPONENT = 4  # of a number that is printed without a power of ten
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_SINGULAR_UNITS = {
    **{f"{unit}s": unit for unit in ("year", "month", "week", "day", "hour", "point", "unit")},
    "%": "percentage point",
}


def describe_odds_ratio(fit: Combination, marker: str, formatter: Wording) -> str:
    """Such as "1.04 (95% CI 1.02–1.06; p < 0.001) per year of Age"."""
    number, limits = _format_odds_ratio(fit, marker, formatter)
    details = [formatter.labelled(limits, fit.level)] if limits else []
    details.append(formatter.p(fit.tests[marker].p_value))
    label, unit = naming.split_unit(marker)
    unit = "grade" if marker in fit.graded else unit or "units"
    if fit.increments[marker] == 1:
        increment = _SINGULAR_UNITS.get(unit, unit)
    else:
        plural_unit = "percentage points" if unit == "%" else unit
        increment = f"{_format_increment(fit.increments[marker], formatter)} {plural_unit}"
    return f"{number} ({'; '.join(details)}) per {increment} of {label}"


def get_coefficient_records(
    fit: Combination, name: str, section: str, formatter: Wording
) -> list[Record]:
    """A row for the intercept and for each marker."""
    has_increments = any(increment != 1 for increment in fit.increments.values())
    unprinted = ["name"] if has_increments else ["name", "increment"]
    notes = [formatter(_COEFFICIENT_NOTE)]
    if has_increments:
        notes.append(formatter(_INCREMENT_NOTE))
    if fit.is_nearly_separated:
        notes.append(formatter(NEAR_SEPARATION_NOTE))
    records = []
    for index, term in enumerate(fit.terms):
        marker = term["term"]
        values = {"name": name, **term, "coefficient_method": fit.intercept.method}
        if index == 0:
            printed = {
                "term": formatter(marker),
                "coefficient": _format_coefficient(fit.intercept, formatter),
            }
        else:
            increment = fit.increments[marker]
            number, limits = _format_odds_ratio(fit, marker, formatter)
            values["p_value_method"] = fit.tests[marker].method
            printed = {
                "term": marker,
                "coefficient": _format_coefficient(fit.coefficients[marker], formatter, increment),
                "odds_ratio": f"{number} ({limits})" if limits else number,
                "increment": _format_increment(increment, formatter),
            }
        records.append(Record(values, printed, unprinted, notes, section, {"name": ""}))
    return records


def _format_coefficient(coefficient: Interval, formatter: Wording, increment: float = 1) -> str:
    """It has two extra decimals, so that a reader can apply the model."""
    scaled = replace(
        coefficient,
        estimate=coefficient.estimate * increment,
        low=coefficient.low * increment,
        high=coefficient.high * increment,
    )
    [text] = formatter.column([scaled], "plain", _count_decimals(scaled) + 2)
    return text if increment == 1 else f"{text} × {_format_power(-round(math.log10(increment)))}"


def _format_odds_ratio(fit: Combination, marker: str, formatter: Wording) -> tuple[str, str]:
    """The odds ratio for the marker's increment, and its limits."""
    ratio, coefficient = fit.scaled_odds_ratios[marker], fit.coefficients[marker]
    # These come from the coefficient, since its exponential can overflow.
    exponents = [
        value * fit.increments[marker] / math.log(10)
        for value in (coefficient.estimate, coefficient.low, coefficient.high)
    ]
    if not any(abs(exponent) > _MAX_PLAIN_EXPONENT for exponent in exponents):
        # The lower limit must not round to 0.
        decimals = max(_count_decimals(ratio), -math.floor(min(exponents)))
        return formatter.parts(ratio.estimate, ratio.low, ratio.high, "plain", decimals)
    number, low, high = (_format_scientific(exponent, formatter) for exponent in exponents)
    return number, formatter("{low} to {high}", low=low, high=high)


def _count_decimals(interval: Interval) -> int:
    """Enough to show the interval's half-width, whatever the units."""
    half_width = min(interval.high - interval.estimate, interval.estimate - interval.low)
    if not 0 < half_width < math.inf:
        return 2
    return min(max(-math.floor(math.log10(half_width)), 2), MAX_DECIMALS)


def _format_scientific(log10_value: float, formatter: Wording) -> str:
    """Format ``10 ** log10_value`` with two significant digits."""
    if abs(log10_value) <= _MAX_PLAIN_EXPONENT:
        return formatter.numbers.given(float(f"{10**log10_value:.2g}"))
    mantissa, _, carry = f"{10 ** (log10_value % 1):.1e}".partition("e")
    power = _format_power(math.floor(log10_value) + int(carry))
    return f"{formatter.numbers.localise(mantissa)} × {power}"


def _format_increment(increment: float, formatter: Wording) -> str:
    exponent = round(math.log10(increment))
    if abs(exponent) >= _MAX_PLAIN_EXPONENT:
        return _format_power(exponent)
    return (
        formatter.numbers.count(increment) if exponent >= 0 else formatter.numbers.given(increment)
    )


def _format_power(exponent: int) -> str:
    return "10" + str(exponent).translate(_SUPERSCRIPTS)
