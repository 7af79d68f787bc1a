"""The cases that a study needs for its aim, and what a given number would achieve."""

import math
from bisect import bisect_left
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from rocplots.inputs import InputError, check_fraction, check_positive, is_number, mention, setting
from rocplots.stats.discrimination.curve import ROC
from rocplots.stats.inference.comparison import Comparison
from rocplots.stats.methods import Method
from rocplots.stats.planning import aims
from rocplots.stats.results import Result

_MOST_CASES = 10**9


@dataclass(frozen=True, repr=False)
class Plan(Result):
    """A study's size, and what it achieves. It prints as `sentence`, for a protocol.

    Attributes
    ----------
    n_pos, n_neg, n : int
    power, width : float
        That of the test, or the whole expected width of the interval. The other is NaN.
    method : Method
    sentence : str
    """

    n_pos: int
    n_neg: int
    n: int
    power: float
    width: float
    method: Method
    sentence: str

    def __str__(self) -> str:
        return self.sentence


def sample_size(
    *,
    auc: Any = None,
    null: float | None = None,
    correlation: float | None = None,
    spread: float | None = None,
    pilot: Comparison | None = None,
    sensitivity: float | None = None,
    specificity: float | None = None,
    power: float | None = None,
    width: float | None = None,
    ratio: float | None = None,
    prevalence: float | None = None,
    alpha: float = 0.05,
    sides: Literal[1, 2] = 2,
) -> Plan:
    """Return the fewest cases that give a test its `power`, or an interval its `width`.

    Parameters
    ----------
    auc : float or two floats, optional
        The expected AUC, or those of two scores of the same cases.
    null : float, optional
        The AUC to test one against. By default 0.5.
    correlation : float, optional
        That of two scores within each class, on scales on which they are normal.
    spread : float, optional
        The standard deviation of the positives' scores over that of the negatives', if not 1.
    pilot : Comparison, optional
        Of two scores of the same cases. It gives the variance and, without `auc`, the AUCs.
    sensitivity, specificity : float, optional
        The expected rates, for a `width`.
    power, width : float, optional
        One of the two. The width is from one limit to the other.
    ratio, prevalence : float, optional
        Negatives per positive, or the share of positives. By default 1 to 1, or as in the pilot.
        Without either, one rate is given only the class that it needs.
    alpha : float
        The significance level, or 1 minus the confidence level.
    sides : {2, 1}

    Returns
    -------
    Plan

    References
    ----------
    Obuchowski et al. 2004, Clin Chem 50:1118–1125. DeLong et al. 1988, Biometrics 44:837–845.

    Examples
    --------
    >>> plan = sample_size(auc=0.7, power=0.9)
    >>> plan.n_pos, plan.n_neg
    (41, 41)
    """
    if (power is None) == (width is None):
        raise InputError(
            f"Give {setting('power')} for a test, or {setting('width')} for an interval."
        )
    aim = _read_aim(
        auc,
        null,
        correlation,
        spread,
        pilot,
        (sensitivity, specificity),
        width is None,
        alpha,
        sides,
    )
    goal = check_fraction("power" if aim.is_test else "width", power or width or 0, ends=False)
    if ratio is not None and prevalence is not None:
        raise InputError(f"{setting('ratio')} and {setting('prevalence')} say the same. Give one.")
    is_free = ratio is None and prevalence is None
    if prevalence is not None:
        ratio = 1 / check_fraction("prevalence", prevalence, ends=False) - 1
    elif ratio is None:
        ratio = 1.0 if pilot is None else _pilot(pilot)[2]
    odds = check_positive("ratio", ratio)

    def negatives(n_pos: int) -> int:
        return max(math.ceil(odds * n_pos - 1e-9), 2)

    def is_enough(n_pos: int) -> bool:
        achieved = aim.achieved(n_pos, negatives(n_pos))
        return achieved >= goal if aim.is_test else achieved <= goal

    if (n_pos := bisect_left(range(_MOST_CASES), True, 2, key=is_enough)) == _MOST_CASES:
        raise InputError("That would take over a billion cases. Check the values.")
    if is_free and (sensitivity is None) != (specificity is None):  # one class is all it takes
        return _plan(aim, n_pos * (specificity is None), n_pos * (sensitivity is None))
    return _plan(aim, n_pos, negatives(n_pos))


def power(
    *,
    n_pos: int,
    n_neg: int,
    auc: Any = None,
    null: float | None = None,
    correlation: float | None = None,
    spread: float | None = None,
    pilot: Comparison | None = None,
    sensitivity: float | None = None,
    specificity: float | None = None,
    interval: bool = False,
    alpha: float = 0.05,
    sides: Literal[1, 2] = 2,
) -> Plan:
    """Return the power that some cases give or, for a rate, the width of its interval.

    Parameters
    ----------
    n_pos, n_neg : int
    auc, null, correlation, spread, pilot, sensitivity, specificity, alpha, sides
        As in `sample_size`.
    interval : bool
        Give the width of the AUC's interval, in place of the power.

    Returns
    -------
    Plan

    Examples
    --------
    >>> round(power(n_pos=41, n_neg=72, auc=0.73).power, 4)
    0.9897
    """
    for name, count in (("n_pos", n_pos), ("n_neg", n_neg)):
        if not (is_number(count) and 2 <= count < math.inf and count == int(count)):
            raise InputError(f"{mention(name)} must be a whole number from 2, not {count!r}.")
    rates = sensitivity, specificity
    is_test = not interval and rates == (None, None)
    return _plan(
        _read_aim(auc, null, correlation, spread, pilot, rates, is_test, alpha, sides),
        int(n_pos),
        int(n_neg),
    )


def _plan(aim: aims.Aim, n_pos: int, n_neg: int) -> Plan:
    achieved = aim.achieved(n_pos, n_neg)
    # Rounded so as to promise no more than is achieved.
    share = f"{min(math.floor(100 * achieved + 1e-9), 99)}%"
    places = max(3, 1 - math.floor(math.log10(max(achieved, 1e-12))))
    width = f"{math.ceil(achieved * 10**places) / 10**places:g}"
    text, method = aim.describe(share if aim.is_test else width, n_pos, n_neg)
    sentence = (
        f"{n_pos:,} cases with the condition and {n_neg:,} without it ({n_pos + n_neg:,} in all)"
    )
    if not (n_pos and n_neg):
        sentence = f"{n_pos + n_neg:,} cases {'with' if n_pos else 'without'} the condition"
    found = (achieved, math.nan) if aim.is_test else (math.nan, achieved)
    return Plan(
        n_pos, n_neg, n_pos + n_neg, *found, method, f"A sample of {sentence} gives {text}."
    )


def _read_aim(
    auc: Any,
    null: Any,
    correlation: Any,
    spread: Any,
    pilot: Any,
    rates: Any,
    is_test: bool,
    alpha: float,
    sides: int,
) -> aims.Aim:
    if sides not in (1, 2) or (sides == 1 and not is_test):
        raise InputError(f"{mention('sides')} is 2, or 1 for a one-sided test, and not {sides!r}.")
    level = check_fraction("alpha", alpha, ends=False), sides
    if alpha > 0.5:
        raise InputError(f"{mention('alpha')} is such as 0.05, and not a confidence level.")
    areas = (
        []
        if auc is None
        else [check_fraction("auc", a, ends=False) for a in np.ravel(auc).tolist()]
    )
    given = {"auc": auc, "null": null, "correlation": correlation, "pilot": pilot}
    given["spread"], spread = spread, 1.0 if spread is None else check_positive("spread", spread)

    def refuse(aim: str, *names: str) -> None:
        for name in [name for name in names if given[name] is not None]:
            raise InputError(f"{setting(name)} is not for {aim}. Leave it out.")

    if any(rate is not None for rate in rates):
        refuse("a sensitivity or specificity", *given)
        if is_test:
            raise InputError(f"A sensitivity or specificity is planned by {setting('width')}.")
        named = zip(("sensitivity", "specificity"), rates, strict=True)
        return aims.RateWidth(
            *level, *(r if r is None else check_fraction(n, r, ends=False) for n, r in named)
        )
    if len(areas) == 1:
        if pilot is not None:
            raise InputError(f"With a pilot, {mention('auc')} is the two AUCs to tell apart.")
        refuse("one AUC", "correlation")
        if not is_test:
            refuse("an interval", "null")
            return aims.AreaWidth(*level, areas[0], spread)
        null = 0.5 if null is None else check_fraction("null", null, ends=False)
        if null == areas[0]:
            raise InputError(
                f"{mention('auc')} equals {mention('null')}, so there is nothing to find."
            )
        return aims.OneArea(*level, areas[0], null, spread)
    if len(areas) != 2 and (areas or pilot is None):
        raise InputError(
            f"Give one or two values as {setting('auc')}, or else a sensitivity or specificity."
        )
    refuse("two AUCs", "null")
    if not is_test:
        raise InputError(f"Two AUCs are planned by {setting('power')}.")
    if pilot is not None:
        refuse("a pilot, which has its own", "correlation", "spread")
        observed, variances, _ = _pilot(pilot)
        size = next(iter(pilot.curves.values())).n
        areas, basis = areas or list(observed), f"with the variance in a pilot study of {size:,}"
    elif not (is_number(correlation) and -1 < correlation < 1):
        raise InputError(
            f"Two AUCs need the {mention('correlation')} of their scores within a class, above −1 "
            "and under 1. If it is unknown, a low one such as 0.3 is the safer guess."
        )
    else:
        a, b = sorted(areas)
        own = sum(aims.placement_covariances(each, each, 1, spread) for each in (a, b))
        variances = tuple(own - 2 * aims.placement_covariances(a, b, correlation, spread))
        basis = f"{aims.binormal(spread)} and a correlation of {correlation:g}"
    if areas[0] == areas[1]:
        raise InputError("The two AUCs are equal, so there is no difference to find.")
    return aims.TwoAreas(*level, (areas[0], areas[1]), variances, basis)


def _pilot(pilot: Any) -> tuple[tuple[float, float], tuple[float, float], float]:
    """Return its AUCs, the variances of one positive and one negative, and its ratio."""
    if not isinstance(pilot, Comparison):
        raise InputError(f"{mention('pilot')} must be the result of stats.compare.")
    curves = list(pilot.curves.values())
    are_plain = all(
        type(each) is ROC
        and each.sample.is_simple
        and each.sample.counts is None
        and not each.sample.combination
        for each in curves
    )
    is_pair = len(curves) == 2 and are_plain and curves[0].sample.origin == curves[1].sample.origin
    if not is_pair or not math.isclose(
        abs(pilot.pairs[0].difference), abs(curves[0].auc - curves[1].auc)
    ):
        raise InputError(
            "A pilot compares the whole AUCs of two scores in one call, on the same independent "
            "and unweighted cases with a binary outcome."
        )
    a, b = curves
    errors = zip(a.area().row_errors(), b.area().row_errors(), strict=True)
    first, second = (float(((x - y) ** 2).sum()) for x, y in errors)
    if first + second < 1e-24:
        raise InputError("The pilot's difference has no variance, so it cannot size a study.")
    return (a.auc, b.auc), (first * a.n_pos, second * a.n_neg), a.n_neg / a.n_pos
