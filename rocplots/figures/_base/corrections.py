"""Calibration statistics of a combination on the rows that it was fitted to."""

import math
from collections.abc import Mapping

from rocplots.figures._base.study import Intervals, Study
from rocplots.figures._base.writing.combinations import apparent_fit
from rocplots.stats import Interval

_SLOPE_NOTE = "where the model was fitted, the slope is corrected for optimism"
#: The score equations of a logistic regression fix these, so they are not findings.
_FIXED_BY_FIT = {
    "intercept": "it is 0 by construction where the model was fitted",
    "oe_ratio": "it is 1 by construction where the model was fitted",
}


def correct_calibration(study: Study, estimates: Mapping[str, Intervals]) -> dict[str, Intervals]:
    """Replace those `estimates`, by measure and then by curve, that are true by construction."""
    corrected = {measure: dict(intervals) for measure, intervals in estimates.items()}
    for name, roc in study.rocs.items():
        if fit := apparent_fit(roc):
            level = study.ci.level
            corrected["slope"][name] = Interval.without_limits(
                fit.corrected_slope, level, _SLOPE_NOTE
            )
            for measure, note in _FIXED_BY_FIT.items():
                corrected[measure][name] = Interval.without_limits(math.nan, level, note)
    return dict(corrected)
