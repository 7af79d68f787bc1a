"""DeLong's covariance of models that an engine counted one at a time."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np

from rocplots.inputs import Array
from rocplots.inputs.tally import CELL
from rocplots.stats._core.strata import sum_of_squares
from rocplots.stats.discrimination.area import Area
from rocplots.stats.discrimination.curve_area import CurveArea
from rocplots.stats.inference.differences import difference_variance

COUNTED_APART = "the models were counted apart in their engine"


def are_counted_apart(results: Sequence[Any]) -> bool:
    """Tell whether some areas or curves are of several models whose rows are not the true pairs."""
    tallies = [getattr(result.sample, "tally", None) for result in results]
    return len({tally.model for tally in tallies if tally}) > 1


def find_untestable_reason(areas: Sequence[Area], covariance: Array) -> str:
    """Return why models that were counted apart cannot be compared, or an empty string."""
    if not are_counted_apart(areas):
        return ""
    if np.isnan(covariance).any():
        if _spans_several_cells(areas[0]):
            return f"{COUNTED_APART}, in finer groups than these; group by one column at a time"
        return f"{COUNTED_APART}, which allows only DeLong's test of whole, unweighted AUCs"
    samples: list[Any] = [area.sample for area in areas]
    for a, b in combinations(range(len(areas)), 2):
        # Two models that rank the cases alike differ by their bins, which a test must not detect.
        bound = samples[a].auc_error_bound + samples[b].auc_error_bound
        standard_error = np.sqrt(difference_variance(covariance, a, b))
        if 0 < max(abs(areas[a].value - areas[b].value), standard_error) <= bound:
            return (
                "the difference and its standard error are within the error bound of the bins, as "
                "for models that rank the cases alike"
            )
    return ""


def covariances_by_class(areas: Sequence[Area]) -> list[Array] | None:
    """Return what each class adds to the covariance, if the engine took the sums for that."""
    samples: list[Any] = [area.sample for area in areas]
    is_whole = all(
        type(area) is CurveArea and area.sample.origin == samples[0].origin for area in areas
    )
    if not is_whole or (correlations := samples[0].tally.correlations) is None:
        return None
    if _spans_several_cells(areas[0]):
        return None
    cells = _find_cells(areas[0])
    models = [sample.tally.model for sample in samples]
    signs = np.array([1 if sample.direction == "higher" else -1 for sample in samples])
    spreads = np.sqrt([list(map(sum_of_squares, area.own_errors())) for area in areas]).T * signs
    return [
        correlations[cell[0]][np.ix_(models, models)] * np.outer(spread, spread)
        for cell, spread in zip(cells, spreads, strict=True)
    ]


def _find_cells(area: Area) -> list[Array]:
    """Return, for each class, the engine's cells that its rows come from."""
    return [np.unique(area.sample.extra[CELL][rows]) for rows in area.group_rows]


def _spans_several_cells(area: Area) -> bool:
    """Tell whether an area pools groups, within each of which the engine took its sums."""
    tally = getattr(area.sample, "tally", None)
    if type(area) is not CurveArea or tally is None or tally.correlations is None:
        return False
    return max(map(len, _find_cells(area))) > 1
