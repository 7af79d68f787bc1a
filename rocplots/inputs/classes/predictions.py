"""Input for a confusion matrix: predicted labels, a classifier's decisions, or scores."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rocplots.inputs.arguments import DataArguments
from rocplots.inputs.arrays import Array, read_only
from rocplots.inputs.classes.labels_or_scores import LabelFinder
from rocplots.inputs.classes.multiclass import (
    TrueClasses,
    align_classes,
    class_matrix,
    is_multiclass,
    read_class_models,
    read_truth,
    width_of,
)
from rocplots.inputs.classes.order import read_classes
from rocplots.inputs.columns.labels import factorize, in_display_order, positions_of, sorted_labels
from rocplots.inputs.columns.scores import Scores
from rocplots.inputs.errors import InputError, mention, setting, warn
from rocplots.inputs.follow_up import is_timed
from rocplots.inputs.limits import MAX_CLASSES
from rocplots.inputs.options import listing
from rocplots.inputs.parts import gather
from rocplots.inputs.rows import Rows, timed_error
from rocplots.inputs.study import Sample, read_study


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Predictions(Rows):
    """One model's predicted classes. See `Rows` for weights, counts and clusters.

    Attributes
    ----------
    classes : tuple
    codes, predicted : ndarray of int
        Each row's true and predicted class, as positions in `classes`.
    top_score : {"highest", "lowest"} or None
        Which score picked the class, if the classes were not given.
    """

    classes: tuple[Any, ...]
    codes: Array
    predicted: Array
    top_score: str | None

    columns = ("codes", "predicted")


def read_predictions(
    y_true: Any, y_score: Any, classes: Any, has_mark: bool, options: DataArguments
) -> Mapping[str, Sample | Predictions]:
    """Return `Sample`s if there is a positive and a negative class, and else `Predictions`."""
    if is_timed(y_true, options):
        raise timed_error("A confusion matrix")
    samples = _read(y_true, y_score, classes, has_mark, options)
    for sample in samples.values():
        sample.check_single("A confusion matrix")
    return samples


def _read(
    y_true: Any, y_score: Any, classes: Any, has_mark: bool, options: DataArguments
) -> Mapping[str, Sample | Predictions]:
    if options.cv is not None or options.folds is not None:
        raise InputError(
            "A confusion matrix is of one set of predictions. Pass those of cross_val_predict, "
            f"without {setting('folds')} or {setting('cv')}."
        )
    if isinstance(y_true, Mapping):
        return read_study(y_true, _by_cohort(y_true, y_score, has_mark, options), options)
    given, (labels, is_one_hot) = read_classes(classes), _true_labels(y_true, options)
    models = LabelFinder(labels, given, has_mark, options).models(y_score)
    if models is None:
        is_binary = not (is_one_hot or is_multiclass(y_true, y_score, classes, options))
    elif any(not isinstance(m, Scores) and width_of(m, options) == 1 for m in models.values()):
        is_binary = True
    else:
        has_positive = options.pos_label is not None or labels in ([0, 1], [-1, 1])
        predicted = [each.headers or [] for each in models.values() if isinstance(each, Scores)]
        has_two = len(labels) == 2 and all(positions_of(each, labels) for each in predicted)
        is_binary = has_two and has_positive and not (given or is_one_hot)
    if is_binary:
        return read_study(y_true, models or y_score, options)
    if has_mark:
        raise InputError(f"{setting('mark')} is for the scores of binary labels. Leave it out.")
    return _read_classes(y_true, read_class_models(models or y_score, options), given, options)


def _true_labels(y_true: Any, options: DataArguments) -> tuple[list[Any], bool]:
    """Return the labels, and whether they are the columns of a one-hot matrix."""
    column, headers = read_truth(y_true, options)
    if (truth := column.present()).values.ndim == 2:
        return headers or list(range(truth.values.shape[1])), True
    return factorize(truth, limit=MAX_CLASSES)[1] if len(truth.values) else [], False


def _by_cohort(
    y_true: Mapping[Any, Any], y_score: Any, has_mark: bool, options: DataArguments
) -> Any:
    features = options.X
    for value in (y_score, y_true if features is None else features):
        if not (isinstance(value, Mapping) and set(value) == set(y_true)):
            return y_score  # for `read_study` to refuse
    models = {}
    for key, value in y_score.items():
        own = replace(options, X=features and features[key])
        finder = LabelFinder(_true_labels(y_true[key], own)[0], None, has_mark, own)
        models[key] = finder.models(value) or value
    return models


def _read_classes(
    y_true: Any, models: Mapping[str, Scores], given: list[Any] | None, options: DataArguments
) -> Mapping[str, Predictions]:
    true = align_classes(y_true, models, given, options)
    found = []
    for model, scores in models.items():
        top_score = None
        if scores.are_labels:
            classes, truth, predicted = _match_labels(scores, true, given)
        else:
            classes, truth, matrix = class_matrix(scores, true, given, options)
            top_score = "lowest" if options.direction == "lower" else "highest"
            predicted = matrix.argmin(axis=1) if top_score == "lowest" else matrix.argmax(axis=1)
        pos_label = options.pos_label
        if pos_label is not None and (
            len(classes) > 2 or np.ndim(pos_label) or pos_label not in classes
        ):
            raise InputError(
                f"{setting('pos_label')} must be one of two classes, but these are "
                f"{listing(classes)}. Leave it out."
            )
        for part in true.aligned.parts:
            sample = Predictions(
                classes=tuple(classes),
                codes=read_only(truth[part.rows]),
                predicted=read_only(predicted[part.rows]),
                top_score=top_score,
                **part.fields,
            )
            found.append(sample.keyed(part.key_of(model)))
    return gather(found, options)


def _match_labels(
    scores: Scores, true: TrueClasses, given: list[Any] | None
) -> tuple[list[Any], Array, Array]:
    """Return all the classes, and each row's true and predicted one as positions among them."""
    column = scores.column.take(true.aligned.keep)
    codes, values = factorize(column, limit=MAX_CLASSES)
    known = (scores.headers or []) if scores.from_estimator else values
    further = [value for value in known if not positions_of([value], true.labels)]
    are_alike = {isinstance(each, str) for each in further} <= {isinstance(true.labels[0], str)}
    if given is None and (not are_alike or (len(further) == len(known) and len(true.labels) > 1)):
        raise InputError(
            f"{column.argument} predicts {listing(known)}, but {mention('y_true')} has "
            f"{listing(true.labels)}. Use the same labels for both."
        )
    never = [label for label in true.labels if not positions_of([label], known)]
    if given is None and further and never:
        warn(
            f"{column.argument} predicts {listing(further)}, which {mention('y_true')} lacks, and "
            f"never {listing(never)}. Check that both code the classes alike."
        )
    classes = given or sorted_labels([*true.labels, *further])
    if given is None and not further and true.column.values.ndim == 1:
        classes = [true.labels[code] for code in in_display_order(true.column, true.labels)]
    places = [positions_of(each, classes) for each in (true.labels, values)]
    if places[0] is None or places[1] is None:
        absent = [v for v in (*true.labels, *values) if not positions_of([v], classes)]
        raise InputError(
            f"{mention('classes')} lacks {listing(dict.fromkeys(absent))}. List every label."
        )
    return classes, np.array(places[0])[true.codes], np.array(places[1])[codes]
