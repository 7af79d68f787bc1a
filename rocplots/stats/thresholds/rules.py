"""The ways to pick a cut-off: a criterion, a constraint or a fixed threshold."""

import pickle
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

lazy import cloudpickle

from rocplots.inputs import (
    InputError,
    check_fraction,
    is_number,
    listing,
    one_of,
    plain,
    short_repr,
)
from rocplots.inputs.errors import example
from rocplots.stats.thresholds.metrics import PREVALENCE_METRICS, OperatingPoint, check_params

#: Each criterion, with 1 if more is better and -1 if less is.
CRITERIA = {"youden": 1, "closest": -1, "f1": 1, "fbeta": 1, "mcc": 1, "accuracy": 1, "cost": -1}
CONSTRAINTS = ("specificity", "sensitivity", "fpr", "tpr")


@dataclass(frozen=True, init=False, repr=False)
class Rule:
    """How a cut-off is picked.

    Parameters
    ----------
    name : str or callable
        A criterion: ``"youden"``, ``"closest"``, ``"f1"``, ``"fbeta"``, ``"mcc"``,
        ``"accuracy"``, ``"cost"``, or a function to maximise (see `ROC.best`). A constraint:
        ``"specificity"``, ``"sensitivity"`` or ``"tpr"`` of at least `value`, or ``"fpr"`` of at
        most `value`. Or ``"threshold"``, fixed at `value`.
    value : float or str, optional
        The bound of a constraint, or the threshold, which may be a category name.
    **params
        ``beta=`` for ``"fbeta"``; ``cost=`` for ``"cost"``; ``prevalence=`` for those two,
        ``"f1"``, ``"mcc"`` and ``"accuracy"``.

    Attributes
    ----------
    name : str
        ``"custom"`` for a function, which is then kept as `function`.
    value, params, chosen_on_data

    Examples
    --------
    >>> Rule.parse({"criterion": "fbeta", "beta": 2})
    Rule('fbeta', beta=2)
    >>> Rule.parse(0.5).chosen_on_data
    False
    """

    name: str
    value: Any
    function: Callable[[Any], Any] | None
    _params: tuple[tuple[str, Any], ...]

    def __init__(self, name: str | Callable[[Any], Any], value: Any = None, **params: Any) -> None:
        function, value = name if callable(name) else None, plain(value)
        if function is None:
            one_of("criterion", name, (*CRITERIA, *CONSTRAINTS, "threshold"))
        name = "custom" if callable(name) else name
        if name in CRITERIA:
            check_params(name, params)
        elif params:
            raise InputError(f"The rule {name!r} takes no {listing(params)}. Leave that out.")
        _check_value(name, value)
        ordered = tuple((param, plain(params[param])) for param in sorted(params))
        # The class is frozen, so its fields are set through the instance dictionary.
        vars(self).update(name=name, value=value, function=function, _params=ordered)

    @property
    def params(self) -> dict[str, Any]:
        """The parameters of the criterion."""
        return dict(self._params)

    @property
    def chosen_on_data(self) -> bool:
        """Whether the threshold depends on the data, which flatters its metrics."""
        return self.name != "threshold"

    def with_prevalence(self, prevalence: float | None) -> Rule:
        """Return this rule with its criterion evaluated at `prevalence`, if it depends on that.

        Parameters
        ----------
        prevalence : float or None
            A prevalence among the rule's own parameters takes precedence.

        Returns
        -------
        Rule
        """
        if prevalence is None or self.name not in PREVALENCE_METRICS:
            return self
        return Rule(self.name, **({"prevalence": prevalence} | self.params))

    @classmethod
    def parse(cls, mark: Any) -> Rule:
        """Return the rule for one ``mark=``.

        Parameters
        ----------
        mark : str, float, callable, dict, OperatingPoint or Rule
            A criterion, a threshold or a category's name, a point whose threshold to apply, or a
            dict such as
            ``{"specificity": 0.9}`` or ``{"criterion": "fbeta", "beta": 2}``.

        Returns
        -------
        Rule
        """
        if isinstance(mark, Rule):
            return mark
        if isinstance(mark, OperatingPoint):
            return AppliedThreshold("threshold", mark.threshold)
        if callable(mark) or (isinstance(mark, str) and mark in (*CRITERIA, *CONSTRAINTS)):
            return cls(mark)
        if isinstance(mark, str) or is_number(mark):
            return cls("threshold", mark)
        if isinstance(mark, Mapping) and "criterion" in mark:
            params = {str(key): value for key, value in mark.items() if key != "criterion"}
            return cls(mark["criterion"], **params)
        if (
            isinstance(mark, Mapping)
            and len(mark) == 1
            and set(mark) <= {*CONSTRAINTS, "threshold"}
        ):
            return cls(*next(iter(mark.items())))
        bound, optimum = example({"specificity": 0.9}), example({"criterion": "fbeta", "beta": 2})
        raise InputError(
            f"{short_repr(mark)} does not describe a cut-off. Pass a threshold, one of "
            f"{listing(CRITERIA)}, or a rule such as {bound} or {optimum}."
        )

    def __reduce__(self) -> tuple[Any, ...]:
        if self.function is None:
            return partial(type(self), self.name, self.value, **self.params), ()
        # A criterion is often a lambda, which pickle rejects.
        return _custom_rule, (cloudpickle.dumps(self.function),)

    def __repr__(self) -> str:
        given = self._params if self.value is None else (("value", self.value),)
        options = "".join(f", {name}={value!r}" for name, value in given)
        return f"Rule({self.function or self.name!r}{options})"


def _custom_rule(function: bytes) -> Rule:
    return Rule(pickle.loads(function))


def _check_value(name: str, value: Any) -> None:
    if name in CONSTRAINTS:
        if value is None:
            raise InputError(f"A constraint needs its bound, as in {example({name: 0.9})}.")
        check_fraction(name, value)
    elif name == "threshold":
        if not (is_number(value) or isinstance(value, str)):
            raise InputError(f"A threshold must be a number, not {short_repr(value)}.")
    elif value is not None:
        raise InputError(
            f"The criterion {name!r} takes no value. Name any parameter, as in beta=2 or cost=5."
        )


class DefaultThreshold(Rule):
    """The cut-off for risks where none is named. A caption tells it from a specified 0.5."""


class ClassifierThreshold(Rule):
    """The decision threshold that a classifier applies in its own ``predict``."""


class AppliedThreshold(Rule):
    """The threshold of another curve's point. For ordered categories it is a code, not a name."""


DEFAULT_THRESHOLD = DefaultThreshold("threshold", 0.5)


def threshold_value(value: float | str, levels: tuple[str, ...] | None) -> float:
    """Return a threshold in the units of the score, which are codes if it has `levels`."""
    if levels is None:
        if isinstance(value, str):
            raise InputError(
                f"{value!r} is not a criterion. Use one of {listing(CRITERIA)}, or a number."
            )
        return value
    # A number means the category of that name, where categories are named by numbers.
    if isinstance(value, str) or any(level.isdecimal() for level in levels):
        name = value if isinstance(value, str) else f"{value:.15g}"
        if name not in levels:
            raise InputError(
                f"{value!r} is neither a category of the score ({listing(levels)}) "
                f"nor a criterion ({listing(CRITERIA)})."
            )
        return levels.index(name)
    return value
