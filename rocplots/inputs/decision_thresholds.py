"""The decision threshold of a classifier that has one, on the scale of its scores."""

from typing import Any

import numpy as np

from rocplots.inputs.arrays import Array


def find_decision_thresholds(estimator: Any, features: Any, scores: Array) -> tuple[float, ...]:
    """Return, for each column of `scores`, the threshold that reproduces ``predict(features)``.

    The result is empty unless `estimator` is, or wraps, a scikit-learn ``FixedThresholdClassifier``
    or ``TunedThresholdClassifierCV``.
    """
    threshold = _get_nominal_threshold(estimator)
    if threshold is None or scores.shape[1:] != (2,):
        return ()
    predictions = np.asarray(estimator.predict(features))
    is_probability = hasattr(estimator, "predict_proba")
    if threshold == "auto":
        threshold = 0.5 if is_probability else 0.0
    # The nominal threshold applies to one class's scores, and its complement to the other's.
    complement = 1 - threshold if is_probability else -threshold
    thresholds = []
    for label, column in zip(estimator.classes_, scores.T, strict=True):
        is_predicted = predictions == label
        # The last candidate covers ties at the threshold, and another `response_method`.
        candidates = (threshold, complement, column[is_predicted].min(initial=np.inf))
        matches = [value for value in candidates if np.array_equal(column >= value, is_predicted)]
        if not matches:
            return ()
        thresholds.append(float(matches[0]))
    return tuple(thresholds)


def _get_nominal_threshold(estimator: Any) -> Any:
    class_names = {base.__name__ for base in type(estimator).__mro__}
    if "FixedThresholdClassifier" in class_names:
        return estimator.threshold
    if "TunedThresholdClassifierCV" in class_names:
        return estimator.best_threshold_
    if "FrozenEstimator" in class_names:
        return _get_nominal_threshold(estimator.estimator)
    if "Pipeline" in class_names:
        return _get_nominal_threshold(estimator.steps[-1][1])
    if hasattr(estimator, "best_estimator_"):
        return _get_nominal_threshold(estimator.best_estimator_)
    return None
