"""Which columns of a lazy frame a call uses, and whether its engine can stand in for the rows."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from rocplots.inputs.columns.frames import find_column_index
from rocplots.inputs.errors import InputError, in_python, mention, setting
from rocplots.inputs.options import check_fraction, is_number

COLLECT = in_python(
    " Or, if the rows fit in memory, collect them first, as with .collect() or .df()."
)

_OF_ROWS = {
    "case": "IDs are lost in counting. For a paired test, give each model a column of its own.",
    "reader": "A reader study needs each case's reads.",
    "X": "A classifier runs in Python. Store its scores in a column.",
    "cv": "A classifier runs in Python. Store its out-of-fold scores in a column.",
}
_OF_CURVES = ("row", "col", "model", "by", "run", "folds")
_OTHERS = ("sample_weight", "cluster", "time", "x")
#: What needs the scores as they are.
_UNBINNED = {
    "time": "a censored outcome",
    "x": "a plot against a feature",
    "combine": "combining markers",
    "classes": "a multiclass study",
}
_USUAL_THRESHOLD = 0.5


@dataclass(frozen=True)
class Request:
    """The columns that a call names, by their part in it."""

    labels: list[str]
    scores: list[str]
    curves: list[str]  # whose values split the rows into curves
    others: list[str]
    weight: str | None
    counts: str | None
    thresholds: list[float]  # that the call specifies, which no bin may straddle
    unbinned: str  # what rules out bins, if anything does
    has_model_names: bool  # so that two score columns cannot be the two classes of one model
    omit: bool
    tolerance: float

    @property
    def keys(self) -> list[str]:
        """Those whose values are always kept apart."""
        return list(dict.fromkeys([*self.curves, *self.labels, *self.others]))


def read_request(given: Mapping[str, Any], names: list[str]) -> Request:
    """Read a call's arguments, for a frame whose columns have these names."""
    for argument, reason in _OF_ROWS.items():
        if given.get(argument) is not None:
            raise InputError(
                f"{setting(argument)} cannot go with rows that stay in their engine. "
                f"{reason}{COLLECT}"
            )

    def columns(*arguments: str) -> list[str]:
        found = []
        for argument in arguments:
            for name in _leaves(given.get(argument)):
                if not isinstance(name, str):
                    raise InputError(
                        f"With a lazy frame, {mention(argument)} must name its columns, and not "
                        f"hold a {type(name).__name__}. Add such values to the frame.{COLLECT}"
                    )
                # These may also name models, or a kind of panel.
                may_be_word = argument == "combine" or (
                    argument in ("col", "row") and name in ("model", "group", "horizon")
                )
                if name in names or not may_be_word:
                    find_column_index(argument, name, names)
                    found.append(name)
        return list(dict.fromkeys(found))

    labels, scores = columns("y_true"), columns("y_score", "combine")
    reasons = [why for argument, why in _UNBINNED.items() if given.get(argument) is not None]
    reasons += ["a study of several labels"] * (len(labels) != 1)
    if not (labels and scores):
        raise InputError(f"Name the columns of {mention('y_true')} and {mention('y_score')}.")
    for argument in ("sample_weight", "counts"):
        if len(column_names := columns(argument)) > 1:
            raise InputError(
                f"{mention(argument)} takes one column, not {column_names}. Join them into one."
            )
    return Request(
        labels=labels,
        scores=scores,
        curves=columns(*_OF_CURVES),
        others=columns(*_OTHERS),
        weight=next(iter(columns("sample_weight")), None),
        counts=next(iter(columns("counts")), None),
        thresholds=[*{_USUAL_THRESHOLD, *_thresholds(given.get("mark"))}],
        unbinned=next(iter(reasons), ""),
        has_model_names=isinstance(given.get("y_score"), Mapping),
        omit=given.get("nan_policy") == "omit",
        tolerance=check_fraction("auc_error", given["auc_error"], ends=False),
    )


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _leaves(item)
    elif value is not None:
        yield value


def _thresholds(mark: Any) -> list[float]:
    """Return every number that a mark holds. One that is no threshold only adds an edge."""
    marks = _leaves(mark.tolist() if hasattr(mark, "tolist") else mark)
    numbers = (getattr(each, "threshold", getattr(each, "value", each)) for each in marks)
    return [float(number) for number in numbers if is_number(number)]
