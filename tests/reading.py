"""The input layer's readers, called with keywords as the public functions are."""

from rocplots import inputs
from rocplots.inputs import DataArguments


def read_study(y_true, y_score, extra=None, **options):
    return inputs.read_study(y_true, y_score, DataArguments(**options), extra)


def read_multiclass(y_true, y_score, classes=None, **options):
    samples = inputs.read_multiclass(y_true, y_score, classes, DataArguments(**options))
    return inputs.only_sample(samples)


def is_multiclass(y_true, y_score, classes=None, **options):
    return inputs.is_multiclass(y_true, y_score, classes, DataArguments(**options))
