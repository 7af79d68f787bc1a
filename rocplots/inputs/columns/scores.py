"""Reading `y_score`: columns of numbers or ordered categories, for one model or several."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from rocplots.inputs.arguments import DataArguments
from rocplots.inputs.arrays import Array, plain
from rocplots.inputs.columns.class_names import are_unnamed, classes_named
from rocplots.inputs.columns.conversion import Column, check_indexes, read_column
from rocplots.inputs.columns.estimators import (
    fitted_classes,
    is_estimator,
    predicted_scores,
    read_features,
)
from rocplots.inputs.columns.frames import named_columns
from rocplots.inputs.columns.labels import as_text, factorize, positions_of
from rocplots.inputs.decision_thresholds import find_decision_thresholds
from rocplots.inputs.errors import InputError, mention, setting
from rocplots.inputs.options import is_number, listing, short_repr

DEFAULT_NAME = "Model"


@dataclass(frozen=True, eq=False)
class Scores:
    """One model's scores: a column, or a matrix whose columns may have `headers`.

    If they `are_labels`, the column holds predicted labels, and `headers` lists those possible.
    """

    column: Column
    headers: list[Any] | None = None
    from_estimator: bool = False
    are_labels: bool = False
    decision_thresholds: tuple[float, ...] = ()  # of a classifier that has one, for each header

    def get_decision_threshold(self, label: Any) -> float | None:
        """Return the classifier's own threshold on the scores of the class `label`, if any."""
        indices = self.decision_thresholds and positions_of([label], self.headers or [])
        return self.decision_thresholds[indices[0]] if indices else None


def model_argument(name: Any) -> str:
    """Return what a message calls one of several models."""
    return mention("y_score", plain(name))


def estimator_scores(argument: str, estimator: Any, features: Any) -> Scores:
    """Return a fitted classifier's scores, under its `classes_`."""
    column = predicted_scores(argument, estimator, features)
    classes = fitted_classes(argument, estimator)
    thresholds = find_decision_thresholds(estimator, features, column.values)
    return Scores(column, classes, from_estimator=True, decision_thresholds=thresholds)


def read_scores(argument: str, value: Any, options: DataArguments) -> Scores:
    """Read the scores of one model."""
    if isinstance(value, Scores):
        return value
    argument = mention(argument)
    if is_estimator(value):
        return estimator_scores(argument, value, read_features(value, options))
    data = options.data
    named = named_columns(argument, value, data)
    if named is None:
        column = options.decode_scores(read_column(argument, value, data, matrix=True))
        return Scores(as_numbers(column, ordinal=True))
    columns = [read_column(f"{argument}[{name!r}]", item, data) for name, item in named.items()]
    if len(columns) == 1:
        column = as_numbers(options.decode_scores(columns[0]), ordinal=True)
        return Scores(replace(column, name=str(next(iter(named)))))
    if len({len(column.values) for column in columns}) > 1:
        raise InputError(f"The columns of {argument} differ in length. Pass one value per row.")
    if any(column.tally for column in columns):
        raise InputError(
            f"The columns of {argument} are one model's, and have too many different rows for "
            "their engine to count together. Round them, take a sample, or plot one class's column."
        )
    check_indexes(columns)
    gaps = [column.missing for column in columns if column.missing is not None]
    matrix = Column(
        np.array([as_numbers(column).values for column in columns]).T,
        np.logical_or.reduce(gaps) if gaps else None,
        argument=argument,
        index=next((column.index for column in columns if column.index is not None), None),
    )
    return Scores(matrix, list(map(plain, named)))


def read_models(y_score: Any, labels: list[Any], options: DataArguments) -> dict[str, Scores]:
    """Read the scores of one or several binary models, by name."""
    named = named_columns("y_score", y_score, options.data)
    is_frame = named is not None and not isinstance(y_score, Mapping)
    if named is None or (is_frame and holds_both_classes(named, labels)):
        scores = read_scores("y_score", y_score, options)
        models = {scores.column.name or DEFAULT_NAME: scores}
    else:
        models = {
            str(name): read_scores(model_argument(name), value, options)
            for name, value in named.items()
        }
    check_features_used(list(models.values()), options)
    return models


def check_features_used(models: list[Scores], options: DataArguments) -> None:
    """Refuse `X` when no classifier is there to score it."""
    if options.X is not None and not any(scores.from_estimator for scores in models):
        raise InputError(
            f"{setting('X')} is only used when {mention('y_score')} is a fitted classifier. Leave "
            "it out."
        )


def holds_both_classes(named: dict[Any, Any], labels: list[Any]) -> bool:
    """Tell whether two columns are one model's scores for the two classes, and not two models."""
    names = list(named)
    if len(names) != 2 or len(labels) != 2:
        return False
    are_the_labels = positions_of(labels, names) is not None
    if are_the_labels and not all(is_numeral(as_text(name)) for name in names):
        return True
    if not (are_unnamed(names) or classes_named(names, labels)):
        return False
    pair = [read_column(model_argument(name), item) for name, item in named.items()]
    if all(column.categories is None and column.values.dtype.kind in "biuf" for column in pair):
        values = np.column_stack([column.values for column in pair])
        if rows_sum_to_one(values[~np.isnan(values).any(axis=1)]):
            return True
    if are_the_labels:
        raise InputError(
            f"The columns {listing(names)} of {mention('y_score')} could be two models or the two "
            "classes, and their rows do not sum to 1. Pass the positive class's column, or name "
            "the models."
        )
    return False


def as_numbers(column: Column, *, ordinal: bool = False) -> Column:
    """Check that a column holds real numbers or, if `ordinal`, ordered categories."""
    kind = column.values.dtype.kind
    if column.categories is None and kind in "biuf":
        return replace(column, values=column.values.view(np.uint8)) if kind == "b" else column
    if column.ordered and ordinal:
        return column
    present = column.present()
    found = list(dict.fromkeys(map(plain, present.take(slice(100_000)).decoded())))
    if all(isinstance(item, Real | Decimal) for item in found) and kind not in "mM":
        numbers = read_column(column.argument, column.decoded())
        if numbers.categories is None:
            return as_numbers(replace(column, values=numbers.values, categories=None))
        raise InputError(
            f"{column.argument} has numbers that 64 bits cannot tell apart. Pass their ranks."
        )
    text = [item for item in found if isinstance(item, str) and not is_numeral(item)]
    others = [item for item in found if not isinstance(item, Real)]
    remedy = ", or to an ordered categorical if they are grades" if ordinal else ""
    raise InputError(
        f"{column.argument} must hold real numbers, but has "
        f"{short_repr((text or others or found)[0])}. Convert its values to numbers{remedy}."
    )


def is_numeral(text: str) -> bool:
    """Tell whether text is a number."""
    try:
        float(text)
    except ValueError:
        return False
    return True


def rows_sum_to_one(matrix: Array) -> bool:
    """Tell whether each row sums to 1, allowing for probabilities rounded to two decimals."""
    with np.errstate(invalid="ignore", over="ignore"):
        totals = matrix.sum(axis=1, dtype=np.float64)
    return bool((np.abs(totals - 1) <= min(0.0051 * matrix.shape[1], 0.05)).all())


def positive_column(scores: Scores, values: Array, labels: list[Any], place: int) -> Array:
    """Return the column of `values` that scores the positive class, ``labels[place]``."""
    argument, headers = scores.column.argument, scores.headers or []
    if scores.are_labels:
        codes, predicted = factorize(replace(scores.column, values=values))
        if positions := positions_of(predicted, labels):
            return np.asarray(np.equal(positions, place)[codes], dtype=np.uint8)
        raise InputError(
            f"{argument} predicts {listing(predicted)}, but {mention('y_true')} has "
            f"{listing(labels)}. Use the same labels for both."
        )
    if values.ndim == 1:
        return values
    positions = positions_of(labels, headers) if len(headers) == 2 else None
    if positions is not None:
        return values[:, positions[place]]
    if scores.from_estimator:
        raise InputError(
            f"{argument} was fitted on the classes {listing(headers)}, but {mention('y_true')} has "
            f"{listing(labels)}. Use the same labels for both."
        )
    if len(headers) == 2 and not are_unnamed(headers):
        if classes := classes_named(headers, labels):
            return values[:, classes.index(labels[place])]
        raise InputError(
            f"The columns of {argument}, {listing(headers)}, are not named for the labels "
            f"{listing(labels)}. Pass the positive class's column alone."
        )
    if values.shape[1] == 2 and rows_sum_to_one(values):
        return values[:, place]
    fault = "two columns whose rows do not sum to 1"
    raise InputError(
        f"{argument} has {fault if values.shape[1] == 2 else f'{values.shape[1]:,} columns'}. "
        "Pass the positive class's column alone or, for several models, a dict of name to scores."
    )


def decode_levels(
    score: Array, categories: tuple[Any, ...] | None
) -> tuple[Array, tuple[str, ...] | None]:
    """Return the scores and the names of their levels. Rising numbers are their own scores."""
    if categories is None:
        return score, None
    if all(map(is_number, categories)) and list(categories) == sorted(categories):
        return as_numbers(read_column("y_score", categories)).values[score], None
    return score, tuple(map(str, categories))
