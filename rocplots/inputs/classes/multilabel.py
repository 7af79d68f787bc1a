"""Multilabel input, checked: a column of labels and a column of scores for each finding."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rocplots.inputs.alignment import align
from rocplots.inputs.arguments import DataArguments
from rocplots.inputs.arrays import Array, own_rows, plain, read_only
from rocplots.inputs.classes.multiclass import width_of
from rocplots.inputs.classes.order import read_classes
from rocplots.inputs.columns.class_names import are_unnamed, classes_named
from rocplots.inputs.columns.conversion import Column, check_indexes, read_column
from rocplots.inputs.columns.estimators import is_estimator, predicted_label_scores, read_features
from rocplots.inputs.columns.frames import named_columns
from rocplots.inputs.columns.labels import factorize, positions_of, sorted_labels
from rocplots.inputs.columns.scores import DEFAULT_NAME, as_numbers, model_argument, rows_sum_to_one
from rocplots.inputs.errors import InputError, mention, setting
from rocplots.inputs.limits import MAX_CLASSES, check_limit
from rocplots.inputs.options import listing, one_of
from rocplots.inputs.parts import check_one_column, gather
from rocplots.inputs.rows import Rows, timed_error
from rocplots.inputs.study import DIRECTIONS, Sample

_UNKNOWN = -1


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class MultilabelSample(Rows):
    """The rows behind one multilabel model. See `Rows` for weights, counts and clusters.

    Attributes
    ----------
    classes : tuple
        The name of each column.
    marks : ndarray of shape (rows, classes)
        1 where a case has the label, 0 where it has not, and -1 where either matrix has no value.
    scores : ndarray of the same shape
    """

    classes: tuple[Any, ...]
    marks: Array
    scores: Array
    direction: str = "higher"

    columns = ("marks", "scores")

    def known_rows(self, code: int) -> Array:
        """Return the rows that have a value for ``classes[code]``."""
        return np.flatnonzero(self.marks[:, code] != _UNKNOWN)

    def one_vs_rest(self, code: int) -> Sample:
        """Return the binary sample of one label, on the rows where it is known."""
        rows, name = self.known_rows(code), str(self.classes[code])
        runs = frozendict({each: run.one_vs_rest(code) for each, run in self.runs.items()})
        fields: dict[str, Any] = self.row_fields(rows, name) | {"runs": runs}
        return Sample(
            **fields,
            positive=read_only(self.marks[rows, code] == 1),
            score=read_only(self.scores[rows, code]),
            direction=self.direction,
        ).of_class(name)

    def flattened(self) -> tuple[Sample, Array]:
        """Return all known cells as one binary sample without clusters, and the row of each."""
        known = (self.marks != _UNKNOWN).ravel()
        at = slice(None) if known.all() else known
        rows = np.repeat(np.arange(len(self.marks)), self.marks.shape[1])[at]
        cells = Sample(
            origin=self.origin,
            positive=self.marks.ravel()[at] == 1,
            score=self.scores.ravel()[at],
            direction=self.direction,
            sample_weight=None if self.weight is None else self.weight[rows],
            extra={},
            n_jobs=self.n_jobs,
        )
        return cells, rows


def is_multilabel(y_true: Any, options: DataArguments) -> bool:
    """Tell whether the labels are a matrix that is not one-hot."""
    if isinstance(y_true, Mapping) or width_of(y_true, options) < 2:
        return False
    marks = _read_marks(y_true, options)[0].values
    return bool((marks == _UNKNOWN).any() or (marks.sum(axis=1) != 1).any())


def read_multilabel(
    y_true: Any, y_score: Any, classes: Any, options: DataArguments
) -> dict[str, MultilabelSample]:
    """Return the sample of each multilabel model, group and panel by name."""
    if options.time is not None:
        raise timed_error("A multilabel curve")
    if options.cv is not None:
        raise InputError(f"For multilabel data, pass out-of-fold scores with {setting('folds')}.")
    (truth, headers), given = _read_marks(y_true, options), read_classes(classes)
    renames = given if headers and given and not positions_of(headers, given) else None
    names = renames or headers or given or list(range(truth.values.shape[1]))
    if len(given or names) != truth.values.shape[1]:
        raise InputError(
            f"{mention('y_true')} has {truth.values.shape[1]} columns, but {mention('classes')} "
            "has "
            f"{len(given or names)} labels. Give one for each column."
        )
    are_models = isinstance(y_score, Mapping) and any(
        is_estimator(each) or width_of(each, options) > 1 for each in y_score.values()
    )
    named = named_columns("y_score", y_score, None) if are_models else None
    models, gaps = {}, {truth.argument: truth.values == _UNKNOWN}
    for name, value in (named or {DEFAULT_NAME: y_score}).items():
        argument = model_argument(name) if named else mention("y_score")
        value = _extract_label_scores(argument, value, y_true, options)
        column, unknown = _read_scores(
            argument, value, headers, headers if renames else given, len(names), options
        )
        models[str(name)], gaps[argument] = column, unknown
    check_one_column(models, options)
    aligned = align([truth, *models.values()], options)
    for argument, unknown in gaps.items() if options.nan_policy == "raise" else ():
        if unknown.any():
            row, column_at = np.argwhere(unknown)[0]
            raise InputError(
                f"{argument} has {unknown.sum():,} missing value{'s' * int(unknown.sum() > 1)} "
                "(the "
                f"first at position {row:,}, for {names[column_at]!r}). Fill them in, or pass "
                f"{setting('nan_policy', 'omit')} to leave each out for its own label alone."
            )
    unknown, by_subset = np.logical_or.reduce(list(gaps.values()))[aligned.keep], dict[Any, Array]()
    for part in aligned.parts:  # in a long frame too, all models lose the same cells
        origin = part.fields["origin"]
        by_subset[origin] = by_subset.get(origin, False) | unknown[part.rows]
    direction, marks = (
        str(one_of("direction", options.direction, DIRECTIONS)),
        truth.values[aligned.keep],
    )
    samples = [
        MultilabelSample(
            **part.fields,
            classes=tuple(names),
            marks=read_only(np.where(by_subset[part.fields["origin"]], _UNKNOWN, marks[part.rows])),
            scores=own_rows(column.values[aligned.keep], part.rows),
            direction=direction,
        ).keyed(part.key_of(name))
        for name, column in models.items()
        for part in aligned.parts
    ]
    return gather(samples, options)


def _read_columns(argument: str, value: Any, data: Any) -> tuple[list[Column], list[Any] | None]:
    """Return the columns of a table or a matrix, and their names if they have any."""
    if (named := named_columns(argument, value, data)) is None:
        matrix = read_column(argument, value, data, matrix=True).values
        if matrix.ndim < 2:
            raise InputError(f"{argument} must have a column for each label, but has only one.")
        check_limit(matrix.shape[1], MAX_CLASSES, "labels", f"Transpose {argument}.")
        cells = value.toarray() if hasattr(value, "toarray") else value
        cells = np.asanyarray(cells) if isinstance(cells, list | tuple | np.ndarray) else matrix
        named = dict(enumerate(cells.T))
    columns = [read_column(f"{argument}[{name!r}]", each, data) for name, each in named.items()]
    if len({len(column.values) for column in columns}) > 1:
        raise InputError(f"The columns of {argument} differ in length. Pass one value per row.")
    check_indexes(columns)
    return columns, None if are_unnamed(list(named)) else list(map(plain, named))


def _joined(argument: str, values: list[Array], columns: list[Column]) -> Column:
    index = next((column.index for column in columns if column.index is not None), None)
    return Column(np.array(values).T, argument=argument, index=index)


def _gaps(column: Column) -> Array:
    return np.zeros(len(column.values), dtype=bool) if column.missing is None else column.missing


def _read_marks(y_true: Any, options: DataArguments) -> tuple[Column, list[Any] | None]:
    columns, headers = _read_columns(mention("y_true"), y_true, options.data)
    positive, marks = 1 if options.pos_label is None else options.pos_label, []
    for column in columns:
        marks.append(np.full(len(column.values), _UNKNOWN, dtype=np.int8))
        if _gaps(column).all():
            continue
        codes, labels = factorize(column.present(), limit=100)
        others = [label for label in labels if label != positive]
        # Among labels of 0 and 1, a -1 means "uncertain".
        if len(others) > 1 or (options.pos_label is None and others not in ([], [0], [-1])):
            raise InputError(
                f"{column.argument} has {listing(labels)}, but each label is 1 or 0, or else "
                f"{setting('pos_label')} and one other value. Recode any uncertain ones as missing."
            )
        marks[-1][~_gaps(column)] = np.array([label == positive for label in labels])[codes]
        if others == [-1] and any(0 in each.present().values for each in columns):
            raise InputError(
                f"{mention('y_true')} has both 0 and -1. Recode uncertain labels as missing."
            )
    return _joined(mention("y_true"), marks, columns), headers


def _extract_label_scores(argument: str, value: Any, y_true: Any, options: DataArguments) -> Any:
    """Score a classifier, and reduce a multi-output ``predict_proba`` to a column per label."""
    output_classes = None
    if is_estimator(value):
        output_classes = getattr(value, "classes_", None)
        value = predicted_label_scores(argument, value, read_features(value, options))
    is_list = isinstance(value, list | tuple) and len(value) > 0
    if not (is_list and all(np.shape(output)[1:] in ((1,), (2,)) for output in value)):
        return value
    outputs = list(map(np.asarray, value))
    if output_classes is None and not all(rows_sum_to_one(o) for o in outputs if o.shape[1] == 1):
        return value
    positive = 1 if options.pos_label is None else options.pos_label
    if output_classes is None:
        output_classes = _infer_output_classes(argument, outputs, y_true, options)
    columns = []
    for output, classes in zip(outputs, output_classes, strict=True):
        if indexes := positions_of([positive], list(map(plain, classes))):
            columns.append(output[:, indexes[0]])
        elif output.shape[1] == 1:
            columns.append(np.zeros(len(output)))  # it was fitted on negatives alone
        else:
            raise InputError(
                f"{argument} was fitted on the classes {listing(map(plain, classes))}, but the "
                f"positive label is {positive!r}. Use the same labels for both."
            )
    return np.column_stack(columns)


def _infer_output_classes(
    argument: str, outputs: list[Array], y_true: Any, options: DataArguments
) -> list[list[Any]]:
    """Return the sorted labels that the columns of each output of ``predict_proba`` are for."""
    positive = 1 if options.pos_label is None else options.pos_label
    labels, counts = {positive}, []
    for column in _read_columns(mention("y_true"), y_true, options.data)[0]:
        values = column.present().decoded()
        labels.update(map(plain, set(values.tolist())))
        counts.append((np.count_nonzero(values == positive), len(values)))
    negative = next(iter(labels - {positive}), 0)
    for index, (output, (positive_count, row_count)) in enumerate(
        zip(outputs, counts, strict=False)
    ):
        if output.shape[1] == 1 and 2 * positive_count >= row_count:
            raise InputError(
                f"{argument}[{index}] has one column, which could be for either class. Pass the "
                f"classifier itself, with {setting('X')}."
            )
    classes = sorted_labels([negative, positive])
    return [classes if output.shape[1] == 2 else [negative] for output in outputs]


def _read_scores(
    argument: str,
    value: Any,
    labels: list[Any] | None,
    given: list[Any] | None,
    width: int,
    options: DataArguments,
) -> tuple[Column, Array]:
    """Return one model's scores in the order of the labels, and which are missing."""
    columns, headers = _read_columns(argument, value, options.data)
    if len(columns) != width:
        raise InputError(
            f"{mention('y_true')} has {width} labels, but {argument} has {len(columns)} columns. "
            "Pass one for each."
        )
    own = given if labels else None
    if headers and (known := labels or given):
        own = classes_named(headers, known) or own or (None if given else headers)
    if own:
        if (places := positions_of(labels or given or [], own)) is None:
            raise InputError(
                f"The columns of {argument}, {listing(own)}, are not named for the labels "
                f"{listing(labels or ())}. Rename them, or give the label of each as "
                f"{setting('classes')}."
            )
        columns = [columns[at] for at in places]
    columns = [replace(as_numbers(column), index=column.index) for column in columns]
    gaps = np.array([_gaps(column) for column in columns]).T
    return _joined(argument, [column.values for column in columns], columns), gaps
