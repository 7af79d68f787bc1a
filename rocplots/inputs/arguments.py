"""The keywords that describe the data, and the signatures that show them."""

import functools
import importlib
import inspect
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import (
    Any,
    ClassVar,
    Literal,
    TypeAliasType,
    TypedDict,
    Union,
    cast,
    get_args,
    get_origin,
)

import numpy as np

from rocplots.inputs.columns.conversion import Column
from rocplots.inputs.columns.frames import column_names, is_lazy
from rocplots.inputs.errors import InputError, mention, setting
from rocplots.inputs.options import one_of
lazy from rocplots.inputs.engines.counting import counted

Direction = Literal["higher", "lower"]


class DataOptions(TypedDict, total=False):
    """The fields of `DataArguments`, as the type of ``**options``."""

    data: Any
    pos_label: Any
    direction: Direction | Mapping[Any, Direction]
    nan_policy: Literal["raise", "omit"]
    sample_weight: Any
    counts: Any
    cluster: Any
    case: Any
    by: Any
    model: Any
    run: Any
    col: Any
    row: Any
    order: Any
    folds: Any
    cv: Any
    X: Any
    time: Any
    horizon: Any
    censored: Any
    auc_error: float
    n_jobs: int | None


@dataclass(kw_only=True, eq=False)
class DataArguments:
    """What every function takes beside `y_true` and `y_score`. `rocplots.stats.roc` has each."""

    data: Any = None
    pos_label: Any = None
    direction: Direction | Mapping[Any, Direction] = "higher"
    nan_policy: Literal["raise", "omit"] = "raise"
    sample_weight: Any = None
    counts: Any = None
    cluster: Any = None
    case: Any = None
    by: Any = None
    model: Any = None
    run: Any = None
    col: Any = None
    row: Any = None
    order: Any = None
    folds: Any = None
    cv: Any = None
    X: Any = None
    time: Any = None
    horizon: Any = None
    censored: Any = "auto"
    auc_error: float = 1e-5
    n_jobs: int | None = None

    #: Whether a subgroup with one class is set aside as not estimable, in place of an error.
    skips_one_class_subgroups: ClassVar[bool] = False
    #: What to say of a keyword that users know from elsewhere.
    hints: ClassVar[Mapping[str, str]] = {
        "groups": "Pass cluster= for rows that belong together, or by= for subgroups.",
        "hue": "Pass model= for the models of a long frame, or by= for subgroups.",
        **dict.fromkeys(("times", "horizons"), "Pass horizon= for the times to judge at."),
        "max_fpr": "Pass partial_fpr=(0, max_fpr) to plot_roc, or use ROC.partial_auc.",
        "seed": "Pass run= for the column of seeds, or rng= for that of the resamples.",
        **dict.fromkeys(("col_order", "row_order", "hue_order"), "Pass order=."),
    }

    @staticmethod
    def run_call(function: Callable[..., Any], arguments: Any, keywords: dict[str, Any]) -> Any:
        """Call a function that takes these keywords."""
        return function(*arguments, **keywords)

    def decode_scores(self, column: Column) -> Column:
        """Return a column of scores unchanged. A subclass may give its text a meaning."""
        return column

    def panels_by(self, side: str) -> str | None:
        """Return the part of the key that ``col=`` or ``row=`` makes panels of."""
        value = getattr(self, side)
        if not isinstance(value, str):
            return None if value is None else side
        for part, own in (("model", self.model), ("group", self.by), ("horizon", None)):
            is_same = isinstance(own, str) and own == value
            if is_same or (value == part and part not in (column_names(self.data) or ())):
                return part
        return side


def check_no_rows(given: DataArguments, **more: Any) -> None:
    """Refuse keywords that describe rows, where results stand in for those."""
    defaults = vars(DataArguments())
    unused = ["order", *(side for side in ("col", "row") if given.panels_by(side) != side)]
    for name, value in ({n: getattr(given, n) for n in defaults if n not in unused} | more).items():
        if value is not (default := defaults.get(name)) and not (
            default is not None and np.ndim(value) == 0 and value == default
        ):
            raise InputError(
                f"{setting(name)} goes with labels and {mention('y_score')}. Results keep what "
                "they were computed with, so pass it there."
            )


def counted_in_engine(given: Mapping[str, Any]) -> dict[str, Any]:
    """Return the ``data=`` and ``counts=`` that stand for the lazy frame among some arguments."""
    return counted({"auc_error": DataArguments.auc_error, **given})


def takes[Function: Callable[..., Any]](
    shared: type[DataArguments],
) -> Callable[[Function], Function]:
    """Show the fields of `shared` in place of a function's ``**options``, and check each call.

    Any other keyword is refused, as is a value that a `Literal` or `bool` parameter does not list.
    A lazy frame gives way to the counts of its rows.
    """

    def decorate(function: Function) -> Function:
        written = inspect.signature(function)
        own = [each for each in written.parameters.values() if each.kind != each.VAR_KEYWORD]
        fields = inspect.signature(shared).parameters.values()
        signature = written.replace(parameters=[*own, *fields])
        known = signature.parameters

        def checked(*arguments: Any, **keywords: Any) -> Any:
            for name, value in [*zip(known, arguments, strict=False), *keywords.items()]:
                if name not in known:
                    hint = shared.hints.get(name) or _suggest_option(function, name, known)
                    raise InputError(f"{function.__name__} has no option {name}=. {hint}")
                if choices := _choices(known[name].annotation):
                    one_of(name, value, choices)
            if is_lazy(keywords.get("data")):
                keywords |= counted_in_engine(dict(zip(known, arguments, strict=False)) | keywords)
            return function(*arguments, **keywords)

        @functools.wraps(function)
        def called(*arguments: Any, **keywords: Any) -> Any:
            return shared.run_call(checked, arguments, keywords)

        vars(called)["__signature__"] = signature
        return cast(Function, called)

    return decorate


def _suggest_option(function: Callable[..., Any], name: str, parameters: Collection[str]) -> str:
    """Return a hint for an unknown keyword: the functions that accept it, and any close match."""
    # Resolved by name, and only for this error, since those modules import this one.
    is_figure = function.__name__.startswith("plot_")
    module = importlib.import_module("rocplots" if is_figure else "rocplots.stats")
    accepting = [
        public_name if is_figure else f"stats.{public_name}"
        for public_name in module.__all__
        if public_name.startswith("plot_") == is_figure
        and inspect.isfunction(candidate := getattr(module, public_name))
        and name in inspect.signature(candidate).parameters
    ]
    # A keyword of other functions is seldom a misspelling, so it needs a closer match.
    matches = get_close_matches(name, parameters, n=1, cutoff=0.85 if accepting else 0.6)
    hints = [f"Did you mean {match}=?" for match in matches]
    if accepting:
        hints.append(f"{name}= is an option of {', '.join(accepting)}.")
    return " ".join(hints) or "Check its spelling."


@functools.cache
def _choices(annotation: Any) -> tuple[Any, ...]:
    """Return all the values of a type, or none if they cannot be listed."""
    if isinstance(annotation, TypeAliasType):  # get_args does not see through `type X = ...`
        return _choices(annotation.__value__)
    if annotation in (bool, bool | None):
        return True, False, None
    if annotation is type(None):
        return (None,)
    if get_origin(annotation) is Literal:
        return get_args(annotation)
    parts = [_choices(part) for part in get_args(annotation) if get_origin(annotation) is Union]
    return tuple(dict.fromkeys(sum(parts, ()))) if all(parts) else ()
