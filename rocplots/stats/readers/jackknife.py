"""Each reader's estimate, and how it moves as each case is left out."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rocplots.inputs import Array
from rocplots.stats.discrimination.curve import ROC
from rocplots.stats.discrimination.curve_area import CurveArea


class Estimates(NamedTuple):
    """The covariance of two readers is the sum over the cases of the products of their errors."""

    values: Array  # by reader
    errors: Array  # by reader and case
    hits: Array | None = None  # for a rate, by reader and each case that it is of


def of_aucs(rocs: Sequence[ROC]) -> Estimates:
    """Leaving out a case moves the AUC by its placement value's gap, over the rest of its class."""
    errors = np.zeros((len(rocs), rocs[0].n))
    for own, roc in zip(errors, rocs, strict=True):
        sides = roc.ranking.pos, roc.ranking.neg
        for side, placed in zip(sides, CurveArea(roc.ranking).placements(), strict=True):
            own[side.rows()] = (side.to_rows(placed) - roc.auc) / (side.total - 1)
    return Estimates(np.array([roc.auc for roc in rocs]), _scaled(errors))


def of_rates(correct: Array, among: Array) -> Estimates:
    """Return the share of some cases that each reader got right."""
    hits, errors = correct[:, among], np.zeros(correct.shape)
    rates = hits.mean(axis=1)
    errors[:, among] = (hits - rates[:, None]) / (hits.shape[1] - 1)
    return Estimates(rates, _scaled(errors), hits)


def _scaled(errors: Array) -> Array:
    return np.asarray(errors * np.sqrt(1 - 1 / errors.shape[1]))
