"""The small results that several statistics return, and what all results have in common."""

import copy
import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, get_args

import numpy as np

from rocplots.inputs import (
    Array,
    CurveKey,
    InputError,
    as_list,
    check_limit,
    listing,
    mention,
    read_only,
)
from rocplots.inputs.limits import MAX_CURVES
from rocplots.stats.methods import NO_METHOD, Method

IntervalMethod = Literal["auto", "bootstrap"]
BandKind = Literal["pointwise", "simultaneous"]


class Immutable:
    """A result whose attributes are set once, when it is built or first asked for them."""

    def __setattr__(self, name: str, value: object) -> None:
        if name in vars(self) or hasattr(type(self), name):
            raise AttributeError(f"A {type(self).__name__} cannot be changed.")
        super().__setattr__(name, value)

    def __delattr__(self, name: str) -> None:
        raise AttributeError(f"A {type(self).__name__} cannot be changed.")


def named_results(given: Any, kind: Any) -> dict[str, Any]:
    """Return one result, a list of them or a mapping, each under the name that it is shown by.

    Results under their own names keep their keys. Any others become models of those names.
    """
    results = list(given.values()) if isinstance(given, Mapping) else as_list(given)
    odds = [each for each in results if not is_result(each, kind)]
    if odds or not results:
        odd = next(iter(odds), given)
        raise InputError(
            f"Without {mention('y_score')}, this takes results of the type "
            f"{' or '.join(each.__name__ for each in get_args(kind) or [kind])}, and not "
            f"{type(odd).__name__}. Pass those from rocplots.stats, or labels and scores."
        )
    own = [result.sample.name for result in results]
    names = list(map(str, given)) if isinstance(given, Mapping) else own
    if len(set(names)) < len(names):
        raise InputError(
            f"Results share a name, among {listing(names)}. Pass a dict that names each."
        )
    check_limit(len(names), MAX_CURVES, "curves", "Pass fewer.")
    if names != own:
        results = [rekeyed(each, _own_key(each, n)) for each, n in zip(results, names, strict=True)]
    return dict(zip(names, results, strict=True))


def _own_key(result: Any, name: str) -> CurveKey:
    """Return the key of a model of that name, which keeps any horizon but does not print it."""
    time = getattr(result.sample, "horizon", None)
    return CurveKey(name, horizon=time and time.unnamed)


def is_result(given: Any, kind: Any) -> bool:
    """Tell whether something is a result of some kind, or holds one for each run or fold."""
    members = vars(given).get("members") if isinstance(given, Immutable) else None
    return isinstance(next(iter(members.values())) if members else given, kind)


def rekeyed(result: Any, key: CurveKey, n_models: int = 1) -> Any:
    """Return a result under another key, with all that it has computed so far."""
    twin, sample = copy.copy(result), result.sample.keyed(key, n_models)
    vars(twin)["sample"] = sample
    if getattr(result, "name", None) == result.sample.name:
        vars(twin)["name"] = sample.name
    if vars(result).get("roc"):
        vars(twin)["roc"] = rekeyed(result.roc, key, n_models)
    return twin


@dataclass(frozen=True, repr=False)
class Interval:
    """An estimate with its confidence limits.

    Attributes
    ----------
    estimate, low, high, level : float
    method : Method
    note : str
        Why the limits are NaN, where no honest interval exists. Otherwise empty.
    sd, over, each
        For a mean, the standard deviation over the ``"runs"`` or ``"folds"``, and each one's value.
    """

    estimate: float
    low: float
    high: float
    level: float
    method: Method
    note: str = ""
    sd: float = field(default=math.nan, compare=False)
    over: str = ""
    each: Mapping[str, float] | None = field(default=None, compare=False)

    @classmethod
    def without_limits(cls, estimate: float, level: float, note: str = "") -> Interval:
        """Return an estimate that has no interval.

        Parameters
        ----------
        estimate, level : float
        note : str

        Returns
        -------
        Interval
        """
        return cls(estimate, math.nan, math.nan, level, NO_METHOD, note)

    def scaled(self, factor: float, shift: float = 0.0) -> Interval:
        """Return the interval of ``factor * x + shift``.

        Parameters
        ----------
        factor, shift : float

        Returns
        -------
        Interval
        """
        ends = [factor * end + shift for end in (self.low, self.high)][:: 1 if factor > 0 else -1]
        each = self.each and frozendict({n: factor * v + shift for n, v in self.each.items()})
        moved = {"low": ends[0], "high": ends[1], "sd": abs(factor) * self.sd}
        return replace(self, estimate=factor * self.estimate + shift, each=each, **moved)  # type: ignore[arg-type]

    def __repr__(self) -> str:
        limits = f"low={self.low:.4g}, high={self.high:.4g}"
        if math.isnan(self.low):
            limits = f"note={self.note!r}"
        return (
            f"Interval(estimate={self.estimate:.4g}, {limits}, level={self.level:g}, "
            f"method={str(self.method)!r})"
        )


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """A record that prints briefly, and whose arrays are read-only."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if isinstance(value, np.ndarray):
                vars(self)[name] = read_only(value)

    def __repr__(self) -> str:
        def show(value: object) -> str:
            if isinstance(value, np.ndarray):
                return f"<{value.size:,} values>"
            value = str(value) if isinstance(value, Method) else value
            return f"{value:.4g}" if isinstance(value, float) else repr(value)

        shown = (f"{each.name}={show(getattr(self, each.name))}" for each in fields(self))
        return f"{type(self).__name__}({', '.join(shown)})"


@dataclass(frozen=True, eq=False, repr=False)
class Band(Result):
    """Confidence limits for the TPR over a grid of FPRs.

    Attributes
    ----------
    fpr, low, high : ndarray
    kind : {"pointwise", "simultaneous"}
        Whether `level` holds at each FPR alone, or for the whole curve at once.
    level : float
    method : Method
    """

    fpr: Array
    low: Array
    high: Array
    kind: str
    level: float
    method: Method


@dataclass(frozen=True, repr=False)
class Pair(Result):
    """The difference between the AUCs of two curves.

    Attributes
    ----------
    a, b : str
    difference, low, high : float
        The AUC of `a` minus that of `b`, with unadjusted confidence limits. Nested models that
        were fitted to these cases have a likelihood-ratio test, and no limits.
    p_value, p_adjusted : float
        Two-sided: the one that agrees with the limits, and the same adjusted over the pairs
        that were asked for.
    paired : bool
        Whether the two curves are on the same rows or clusters.
    method : Method
    note : str
        Why the limits and p-values are NaN, where there is no honest test. Otherwise empty.
    """

    a: str
    b: str
    difference: float
    low: float
    high: float
    p_value: float
    p_adjusted: float
    paired: bool
    method: Method
    note: str = ""

    def reversed(self) -> Pair:
        """Return b - a.

        Returns
        -------
        Pair
        """
        # Subtracting from 0 avoids a negative zero.
        difference, low, high = 0 - self.difference, 0 - self.high, 0 - self.low
        return replace(self, a=self.b, b=self.a, difference=difference, low=low, high=high)


@dataclass(frozen=True, repr=False)
class JointTest(Result):
    """The test that the curves in `names` have equal AUCs. The rest is as in `Pair`."""

    names: tuple[str, ...]
    p_value: float
    method: Method
    note: str = ""


@dataclass(frozen=True, repr=False)
class NonInferiority(Result):
    """The test that the AUC of `a` falls short of that of `b` by less than `margin`.

    Attributes
    ----------
    a, b : str
    margin, difference, low : float
        `difference` is a - b, and `low` its lower confidence limit.
    p_value : float
        One-sided.
    non_inferior : bool
        Whether `low` is above ``-margin``.
    method : Method
    """

    a: str
    b: str
    margin: float
    difference: float
    low: float
    p_value: float
    non_inferior: bool
    method: Method


@dataclass(frozen=True, repr=False)
class AddedValue(Result):
    """The test that some markers add nothing to the others of a logistic regression.

    Attributes
    ----------
    markers : tuple of str
    statistic : float
        The chi-square.
    df : int
    p_value : float
    method : Method
    """

    markers: tuple[str, ...]
    statistic: float
    df: int
    p_value: float
    method: Method
