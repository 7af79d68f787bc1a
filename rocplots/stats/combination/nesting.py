"""When the likelihood-ratio test can stand in for a test of two nested models' AUCs."""

from collections.abc import Iterable
from typing import Any


def explain_missing_nested_test(samples: Iterable[Any], is_partial: bool) -> str:
    """Return why two nested models have no test on training rows, or "" if they have one.

    The likelihood ratio tests the whole model on all the rows of its fit, and DeLong's test is
    invalid on any of those rows.
    """
    fitted = next(sample for sample in samples if sample.is_apparent)
    if not fitted.combination.is_fitted_to(fitted):
        return "the models are nested and were fitted to a cohort that includes these cases"
    if is_partial:
        return "the models are nested and were fitted to these cases, and the area is partial"
    return ""
