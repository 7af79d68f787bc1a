"""Classifiers as input: their features, their scores and their predictions."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
lazy from sklearn.base import is_classifier

from rocplots.inputs.arguments import DataArguments
from rocplots.inputs.arrays import Array, plain
from rocplots.inputs.columns.conversion import Column, read_column
from rocplots.inputs.columns.frames import (
    column_names,
    is_name_list,
    look_up,
    row_index,
    wrapped,
)
from rocplots.inputs.errors import InputError, mention, setting
from rocplots.inputs.options import as_list

_METHODS = ("predict_proba", "decision_function", "predict")


def is_estimator(value: Any) -> bool:
    """Tell whether `value` is a scikit-learn estimator, or acts like one."""
    if isinstance(value, type) and hasattr(value, "fit"):
        raise InputError(
            f"{mention('y_score')} is the class itself. Pass a model, such as {value.__name__}()."
        )
    # A wrapper may only pass these methods on, and a Series offers its index labels as attributes.
    owner = value if hasattr(type(value), "fit") else type(value)
    return column_names(value) is None and any(hasattr(owner, name) for name in _METHODS)


def estimator_name(estimator: Any) -> str:
    """Return the class name of an estimator, or of a pipeline's last step."""
    if type(estimator).__name__ == "FrozenEstimator":
        return estimator_name(estimator.estimator)
    steps = getattr(estimator, "steps", None)
    return type(steps[-1][1] if steps else estimator).__name__


def _parts(value: Any, depth: int = 8) -> Iterator[Any]:
    """Yield an estimator and all those inside it."""
    is_part = hasattr(type(value), "get_params")
    if is_part:
        yield value
    if depth and (is_part or isinstance(value, list | tuple)):
        for inner in vars(value).values() if is_part else value:
            yield from _parts(inner, depth - 1)


def read_features(estimator: Any, options: DataArguments) -> Any:
    """Return `X` as `estimator` takes it, with column names looked up in `data`."""
    features: Any = options.X
    data: Any = options.data
    if features is None:
        raise InputError(
            f"{mention('y_score')} is a classifier, so pass the features that it scores as "
            f"{setting('X')}."
        )
    if isinstance(features, str) or is_name_list(features, data):
        names = as_list(features)
        columns = [look_up("X", name, data) for name in names]
        features = _table(names, columns, data)
    else:
        names = column_names(features) or []
        columns = [features[names[0]]] if len(names) == 1 else []
    if len(columns) == 1 and isinstance(np.asarray(columns[0])[0], str):
        features = features if _takes_a_table(estimator) else columns[0]
    table = wrapped(features)
    return (
        table.to_pandas() if table is not None and table.implementation.is_pyarrow() else features
    )


def _table(names: list[Any], columns: list[Any], data: Any) -> Any:
    if isinstance(data, Mapping | np.ndarray):
        return np.column_stack(columns)
    return data[names] if (table := wrapped(data)) is None else table.select(names).to_native()


def _takes_a_table(estimator: Any) -> bool:
    """Tell an estimator of categories or named columns from one of plain documents."""
    return hasattr(estimator, "n_features_in_") or any(
        hasattr(part, "transformers") or hasattr(part, "categories") for part in _parts(estimator)
    )


def take_rows(features: Any, rows: Array) -> Any:
    """Return some rows of features."""
    if isinstance(features, list | tuple):
        return [features[row] for row in rows]
    if hasattr(features, "tocsr"):
        return features.tocsr()[rows]
    return features.iloc[rows] if row_index(features) is not None else features[rows]


def fitted_classes(argument: str, estimator: Any) -> list[Any]:
    """Return the `classes_` of a classifier, or raise an `InputError` that says why it has none."""
    name = f"{argument} ({estimator_name(estimator)})"
    if hasattr(estimator, "classes_"):
        if any(np.ndim(label) for label in estimator.classes_):
            raise InputError(f"{name} predicts several outputs. Pass the scores of one.")
        return [plain(label) for label in estimator.classes_]
    if hasattr(estimator, "score_samples") and hasattr(estimator, "fit_predict"):
        raise InputError(
            f"{name} has no classes, and its scores are higher for normal cases. For outliers as "
            "the positive class, pass -model.score_samples(X)."
        )
    has_tags = hasattr(estimator, "__sklearn_tags__") or hasattr(estimator, "_estimator_type")
    if has_tags and is_classifier(estimator):
        raise InputError(f"{name} is not fitted. Fit it first.")
    raise InputError(
        f"{name} has no classes_, so it is not a fitted classifier. Pass its scores, such as "
        "model.predict(X)."
    )


def _apply(argument: str, estimator: Any, method: str, features: Any) -> Column:
    try:
        values = getattr(estimator, method)(features)
    except (ValueError, TypeError, AttributeError, KeyError, IndexError) as error:
        raise InputError(f"{argument} cannot score X: {' '.join(str(error).split())}") from error
    column = read_column(argument, values, matrix=method != "predict")
    return replace(column, index=row_index(features), name=estimator_name(estimator))


def predicted_labels(argument: str, estimator: Any, features: Any) -> Column:
    """Return a fitted classifier's own decisions."""
    return _apply(argument, estimator, "predict", features)


def predicted_scores(argument: str, estimator: Any, features: Any) -> Column:
    """Return a fitted classifier's scores, with one column for each of its `classes_`."""
    classes, name = fitted_classes(argument, estimator), f"{argument} ({estimator_name(estimator)})"
    method = next((method for method in _METHODS[:2] if hasattr(estimator, method)), None)
    if method is None:
        raise InputError(f"{name} has neither predict_proba nor decision_function, so no scores.")
    column = _apply(argument, estimator, method, features)
    if column.values.ndim == 1 and len(classes) == 2:
        # One column is for the second class.
        other = 1 - column.values if method == "predict_proba" else -column.values
        return replace(column, values=np.column_stack([other, column.values]))
    if method == "decision_function" and _scores_pairs(estimator, features, column.values):
        raise InputError(
            f"{name} scores pairs of classes, and not classes. Set its decision_function_shape to "
            '"ovr".'
        )
    if column.values.shape[1:] != (len(classes),):
        raise InputError(f"{name} does not give one score for each of its classes_. Pass scores.")
    return column


def predicted_label_scores(argument: str, estimator: Any, features: Any) -> Any:
    """Return a fitted multilabel classifier's scores, in whichever shape it gives them."""
    try:
        return getattr(estimator, _METHODS[not hasattr(estimator, _METHODS[0])])(features)
    except (ValueError, TypeError, AttributeError, KeyError, IndexError) as error:
        raise InputError(f"{argument} cannot score X: {' '.join(str(error).split())}") from error


def _scores_pairs(estimator: Any, features: Any, scores: Array) -> bool:
    """Three classes make three pairs, so the shape of the scores does not tell."""
    if all(getattr(part, "decision_function_shape", "") != "ovo" for part in _parts(estimator)):
        return False
    # A one-vs-rest wrapper around such a model still predicts the class of its top column.
    return scores.shape[1:] != (len(estimator.classes_),) or not np.array_equal(
        estimator.classes_[scores.argmax(axis=1)], estimator.predict(features)
    )
