"""Multiclass input, checked: labels, and one column of scores for each class."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from rocplots.inputs.alignment import Aligned, align
from rocplots.inputs.arguments import DataArguments
from rocplots.inputs.arrays import Array, own_columns, read_only
from rocplots.inputs.classes.order import (
    check_class_order,
    check_rival_order,
    column_classes,
    read_classes,
    usual_orders,
)
from rocplots.inputs.columns.class_names import are_unnamed, classes_named
from rocplots.inputs.columns.conversion import Column, read_column
from rocplots.inputs.columns.estimators import is_estimator
from rocplots.inputs.columns.frames import column_names, is_column_name, is_name_list, named_columns
from rocplots.inputs.columns.labels import as_text, factorize, one_class_error, positions_of
from rocplots.inputs.columns.scores import (
    DEFAULT_NAME,
    Scores,
    check_features_used,
    model_argument,
    read_scores,
    rows_sum_to_one,
)
from rocplots.inputs.errors import InputError, mention, setting
from rocplots.inputs.fitting import models_to_fold, score_folds
from rocplots.inputs.folds import tested_rows
from rocplots.inputs.limits import MAX_CLASSES, MAX_CURVES, check_limit
from rocplots.inputs.options import one_of
from rocplots.inputs.parts import check_one_column, gather
from rocplots.inputs.rows import Rows
from rocplots.inputs.study import DIRECTIONS, Sample


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class MulticlassSample(Rows):
    """The rows behind one multiclass model. See `Rows` for weights, counts and clusters.

    Attributes
    ----------
    classes : tuple
        The label of each column of `scores`. A class may have no rows.
    codes : ndarray of int
        Each row's true class, as a position in `classes`.
    scores : ndarray of shape (rows, classes)
    """

    classes: tuple[Any, ...]
    codes: Array
    scores: Array
    direction: str = "higher"

    columns = ("codes", "scores")

    @cached_property
    def truth(self) -> Array:
        """Each row's true class as text, since two models may order their columns differently."""
        return np.asarray(np.array([as_text(label) for label in self.classes])[self.codes])

    @property
    def true_labels(self) -> Array:
        """Each row's class, as the user named it."""
        return np.asarray(np.array(self.classes)[self.codes])

    @property
    def scored_labels(self) -> Sequence[Any]:
        """The class of each column."""
        return self.classes

    @cached_property
    def rows_sum_to_one(self) -> bool:
        """Whether each row of scores sums to 1, as probabilities do."""
        return all(
            rows_sum_to_one(run.scores[tested_rows(run)] if run.has_folds else run.scores)
            for run in self.runs.values() or [self]
        )

    def one_vs_rest(self, code: int) -> Sample:
        """Return the binary sample of ``classes[code]`` against all other classes."""
        shared = {field.name: getattr(self, field.name) for field in fields(Rows)}
        shared["runs"] = frozendict(
            {name: run.one_vs_rest(code) for name, run in self.runs.items()}
        )
        positive, score = read_only(self.codes == code), self.scores[:, code]
        sample = Sample(positive=positive, score=score, direction=self.direction, **shared)
        return sample.of_class(str(self.classes[code]))

    def flattened(self, columns: slice = slice(None)) -> Sample:
        """Return the entries of some columns, one after another, as a sample without clusters."""
        codes = np.arange(len(self.classes))[columns]
        return Sample(
            origin=self.origin,
            positive=(codes[:, None] == self.codes).ravel(),
            score=self.scores[:, columns].ravel("F"),
            direction=self.direction,
            sample_weight=None if self.weight is None else np.tile(self.weight, len(codes)),
            extra={},
            n_jobs=self.n_jobs,
        )


def read_multiclass(
    y_true: Any,
    y_score: Any,
    classes: Any,
    options: DataArguments,
    extra: Mapping[str, Any] | None = None,
) -> dict[str, MulticlassSample]:
    """Return the sample of each multiclass model, group and panel by name."""
    if options.pos_label is not None:
        raise InputError(f"{setting('pos_label')} applies to binary labels only. Leave it out.")
    if to_fold := models_to_fold(y_score, options):
        labels = _labels_of(y_true, options)

        def read(rows: Array, given: DataArguments, more: Any) -> dict[str, MulticlassSample]:
            blank = dict.fromkeys(to_fold, np.zeros((len(rows), len(labels))))
            return read_multiclass(y_true, blank, labels, given, more)

        return score_folds(read, to_fold, options)
    models, given = read_class_models(y_score, options), read_classes(classes)
    true, samples = align_classes(y_true, models, given, options, extra), []
    for part in true.aligned.parts:
        if ((own := true.codes[part.rows]) == own[0]).all():
            raise one_class_error(true.labels[own[0]], part.subject)
    for name, scores in models.items():
        ordered, codes, matrix = class_matrix(scores, true, given, options)
        samples += [
            MulticlassSample(
                **part.fields,
                classes=tuple(ordered),
                codes=read_only(codes[part.rows]),
                scores=own_columns(matrix, part.rows),
                direction=str(options.direction),
            ).keyed(part.key_of(name))
            for part in true.aligned.parts
        ]
    return gather(samples, options)


def _labels_of(y_true: Any, options: DataArguments) -> list[Any]:
    return factorize(read_column("y_true", y_true, options.data).present(), limit=MAX_CLASSES)[1]


def read_class_models(y_score: Any, options: DataArguments) -> dict[str, Scores]:
    """Read one multiclass model, or a mapping of several, by name."""
    if _holds_models(y_score, options):
        check_limit(len(y_score), MAX_CURVES, "models", "Pass fewer.")
        named = named_columns("y_score", y_score, None) or {}
        models = {
            str(n): read_scores(model_argument(n), each, options) for n, each in named.items()
        }
    else:
        scores = read_scores("y_score", y_score, options)
        models = {scores.column.name or DEFAULT_NAME: scores}
    check_features_used(list(models.values()), options)
    check_one_column(models, options)
    return models


class TrueClasses(NamedTuple):
    """The true class of each row that is kept, as a code into `labels`."""

    aligned: Aligned
    column: Column
    codes: Array
    labels: list[Any]
    #: Whether the labels are only the positions of a one-hot matrix's columns.
    by_position: bool


def align_classes(
    y_true: Any,
    models: Mapping[str, Scores],
    given: list[Any] | None,
    options: DataArguments,
    extra: Mapping[str, Any] | None = None,
) -> TrueClasses:
    """Read labels or a one-hot matrix, in step with the rows of `models`."""
    truth, headers = read_truth(y_true, options)
    aligned = align([truth, *(scores.column for scores in models.values())], options, extra)
    kept = truth.take(aligned.keep)
    if kept.values.ndim == 1:
        return TrueClasses(aligned, kept, *factorize(kept, limit=MAX_CLASSES), False)
    labels = (headers and given and classes_named(headers, given)) or headers or given
    return TrueClasses(aligned, kept, *_from_one_hot(kept.values, labels), labels is None)


def class_matrix(
    scores: Scores, true: TrueClasses, given: list[Any] | None, options: DataArguments
) -> tuple[list[Any], Array, Array]:
    """Return the class of each column of scores, each row's true column, and the scores."""
    direction = str(one_of("direction", options.direction, DIRECTIONS))
    argument, matrix = scores.column.argument, scores.column.values[true.aligned.keep]
    ordered, is_assumed = column_classes(scores, true.labels, given, true.by_position)
    codes = np.array(positions_of(true.labels, ordered))[true.codes]
    if is_assumed and not true.by_position:
        check_class_order(argument, codes, matrix, ordered, direction)
        for rival in usual_orders(true.column, true.labels) if true.column.values.ndim == 1 else ():
            check_rival_order(argument, codes, matrix, ordered, rival, direction)
    return ordered, codes, matrix


def is_multiclass(y_true: Any, y_score: Any, classes: Any, options: DataArguments) -> bool:
    """Tell whether the input is for `read_multiclass`, and not for `read_study`.

    It is if `classes` is given, or if there are more than two labels and at least as many
    columns of scores. Columns with names must be named for those labels, or they are models.
    """
    if classes is not None or isinstance(y_true, Mapping):
        return classes is not None
    if models_to_fold(y_score, options):
        return len(_labels_of(y_true, options)) > 2
    are_models = _holds_models(y_score, options)
    width = max(width_of(each, options) for each in (y_score.values() if are_models else [y_score]))
    if width < 3:
        return False
    truth = read_truth(y_true, options)[0].present()
    if truth.values.ndim == 2 or not len(truth.values):
        return truth.values.ndim == 2
    labels, names = factorize(truth, limit=MAX_CLASSES)[1], _names(y_score, options)
    if not 2 < len(labels) <= width:
        return False
    if are_models or names is None or (are_unnamed(names) and not isinstance(y_score, Mapping)):
        return True
    return classes_named(names, labels) is not None


def _names(value: Any, options: DataArguments) -> list[Any] | None:
    return list(value) if is_name_list(value, options.data) else column_names(value)


def width_of(value: Any, options: DataArguments) -> int:
    """Return how many columns of scores `value` has, without converting it."""
    if is_estimator(value):
        return len(getattr(value, "classes_", ()))
    if (names := _names(value, options)) is not None:
        return len(names)
    if isinstance(value, list | tuple):
        return len(value[0]) if value and isinstance(value[0], list | tuple | np.ndarray) else 1
    shape: Sequence[int] = () if is_column_name(value) else getattr(value, "shape", ())
    return int(shape[1]) if len(shape) == 2 else 1


def _holds_models(y_score: Any, options: DataArguments) -> bool:
    """Tell a mapping of models from a mapping of class to column."""
    return isinstance(y_score, Mapping) and any(
        isinstance(value, Scores) or is_estimator(value) or width_of(value, options) > 1
        for value in y_score.values()
    )


def read_truth(y_true: Any, options: DataArguments) -> tuple[Column, list[Any] | None]:
    """Return the labels, or a one-hot matrix with the names of its columns if it has any."""
    names = column_names(y_true)
    if names is not None and len(names) > 1:
        table = read_scores("y_true", y_true, options)
        return table.column, None if are_unnamed(names) else names
    return read_column("y_true", y_true, options.data, matrix=True), None


def _from_one_hot(matrix: Array, labels: list[Any] | None) -> tuple[Array, list[Any]]:
    ones = matrix == 1
    if not ((ones | (matrix == 0)).all() and (ones.sum(axis=1) == 1).all()):
        raise InputError(
            f"{mention('y_true')} is a matrix, but not one-hot: each row needs a single 1 among "
            "zeros. Pass one label per row or, for multilabel data, use plot_multilabel_roc."
        )
    if labels is not None and len(labels) != matrix.shape[1]:
        raise InputError(
            f"{mention('y_true')} has {matrix.shape[1]} columns, but classes has {len(labels)} "
            "labels. Give one for each column."
        )
    return ones.argmax(axis=1), labels or list(range(matrix.shape[1]))
