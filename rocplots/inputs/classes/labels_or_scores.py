"""Whether each model of a confusion matrix gives predicted labels, or scores."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from rocplots.inputs.arguments import DataArguments
from rocplots.inputs.classes.multiclass import width_of
from rocplots.inputs.columns.conversion import Column, read_column
from rocplots.inputs.columns.estimators import (
    fitted_classes,
    is_estimator,
    predicted_labels,
    read_features,
)
from rocplots.inputs.columns.frames import named_columns
from rocplots.inputs.columns.labels import factorize, positions_of
from rocplots.inputs.columns.scores import DEFAULT_NAME, Scores, holds_both_classes, model_argument
from rocplots.inputs.errors import InputError, mention, setting
from rocplots.inputs.options import listing

#: Whole numbers with up to this many values could be grades, or the labels of further classes.
_FEW_VALUES = 10
#: So many first rows are enough to show that a column holds measurements.
_PROBE = 10_000


@dataclass(frozen=True)
class LabelFinder:
    """What a call says about its models: the true `labels`, ``classes=`` and whether it has a mark.

    A classifier gives its own predictions, and a column of labels is taken as such, unless a
    cut-off or a direction asks for scores.
    """

    labels: list[Any]
    classes: list[Any] | None
    has_mark: bool
    options: DataArguments

    def models(self, y_score: Any) -> dict[Any, Any] | None:
        """Return the models by name, with predicted labels as `Scores`; or None if none has any."""
        named = named_columns("y_score", y_score, self.options.data)
        if named is None:
            name = y_score if isinstance(y_score, str) else getattr(y_score, "name", DEFAULT_NAME)
            found = self._labels_of(mention("y_score"), name, y_score)
            return {found.column.name or DEFAULT_NAME: found} if found else None
        is_table = not isinstance(y_score, Mapping)
        # Columns that are named for the classes hold their scores, even if those are all 0 or 1.
        if len(self.labels) > 2 and positions_of(self.labels, list(named)):
            return None
        if is_table and holds_both_classes(named, self.labels):
            return None
        each = {n: self._labels_of(model_argument(n), n, value) for n, value in named.items()}
        if not any(each.values()) or (len(self.labels) > 2 and _are_one_hot(list(each.values()))):
            return None
        return {name: each[name] or value for name, value in named.items()}

    def _labels_of(self, argument: str, name: Any, value: Any) -> Scores | None:
        ways = self.options.direction
        is_lower = str(ways.get(name) if isinstance(ways, Mapping) else ways) == "lower"
        if is_estimator(value):
            if self.has_mark or is_lower or not hasattr(value, "predict"):
                return None
            classes = fitted_classes(argument, value)
            column = predicted_labels(argument, value, read_features(value, self.options))
            return Scores(column, classes, from_estimator=True, are_labels=True)
        if width_of(value, self.options) > 1 or not self.labels:
            return None
        column = read_column(argument, value, self.options.data, matrix=True)
        present = column.present()
        if present.values.ndim > 1 or not len(present.values):
            return None
        first = factorize(present.take(slice(_PROBE)))[1]
        has_fractions = any(isinstance(each, float) and each % 1 for each in first)
        if has_fractions and not positions_of(first, self.classes or self.labels):
            return None
        values = factorize(present)[1]
        is_text = not column.ordered and any(isinstance(each, str) for each in values)
        if not is_text and (is_lower or not self._are_labels(column, values)):
            return None
        if self.has_mark:
            raise InputError(f"{argument} holds predicted labels, so leave out {setting('mark')}.")
        return Scores(column, values, are_labels=True)

    def _are_labels(self, column: Column, values: list[Any]) -> bool:
        """Tell whether numbers or grades are labels. Those that could be either are refused."""
        labels = self.labels
        if positions_of(values, self.classes or labels):
            # Two labels serve as scores too, where the higher one is the positive class.
            return not self.has_mark or self.options.pos_label not in (None, labels[-1])
        are_whole = all(isinstance(value, int | float) and value % 1 == 0 for value in values)
        if self.has_mark or not (column.ordered or are_whole):
            return False
        if self.classes or len(labels) == 1:
            return True
        if len(labels) > 2:
            return len(values) <= len(labels) or any(positions_of([v], labels) for v in values)
        are_codes = len(values) == 2 and not (column.ordered or isinstance(values[0], bool))
        if are_codes and self.options.pos_label == labels[0]:
            raise InputError(
                f"{column.argument} has the values {listing(values)}, which could stand for "
                f"{listing(labels)} in turn, or be scores. Use the same labels for both or, if "
                f"{values[1]} means positive, pass {setting('mark', values[1])}."
            )
        if len(values) <= _FEW_VALUES and positions_of(labels, values):
            raise InputError(
                f"{column.argument} has the values {listing(values, _FEW_VALUES)}, which could be "
                "scores or predicted labels. For scores, pass a cut-off such as "
                f"{setting('mark', 'youden')}. For labels, list them all as {setting('classes')}."
            )
        return False


def _are_one_hot(columns: list[Scores | None]) -> bool:
    """Tell whether these are a column for each class, with a single 1 in each row."""
    values = [c.column.values for c in columns if c and set(c.headers or ()) <= {0, 1}]
    return len(values) == len(columns) > 2 and bool((np.sum(values, axis=0) == 1).all())
