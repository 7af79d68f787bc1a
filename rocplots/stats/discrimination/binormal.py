"""The binormal ROC curve."""

import math
from dataclasses import dataclass

import numpy as np
lazy from scipy.special import ndtr, ndtri

from rocplots.inputs import Array, InputError, one_of
from rocplots.stats._core.strata import dot
from rocplots.stats.results import Result
from rocplots.stats.thresholds.metrics import Counts


@dataclass(frozen=True, eq=False, repr=False)
class SmoothROC(Result):
    """The curve ``probit(tpr) = a + b * probit(fpr)``.

    Attributes
    ----------
    fpr, tpr : ndarray
        Points on the curve, close enough together for linear and logarithmic axes.
    auc, a, b : float
    method : str
    """

    fpr: Array
    tpr: Array
    auc: float
    a: float
    b: float
    method: str = "binormal"


def smooth_curve(tables: Counts, method: str) -> SmoothROC:
    """Fit a line through the vertices on probit axes, by least squares as pROC does."""
    one_of("method", method, ("binormal",))
    inner = (tables.tp > 0) & (tables.fn > 0) & (tables.fp > 0) & (tables.tn > 0)
    x, y = ndtri(tables.fp[inner] / tables.neg), ndtri(tables.tp[inner] / tables.pos)
    if len(x) < 2 or x[0] == x[-1] or y[0] == y[-1]:
        raise InputError(
            "A binormal curve needs vertices inside the unit square that differ in both rates, "
            "and these scores have too few values or too little overlap. Leave out smoothing."
        )
    # pROC regresses the specificity on the sensitivity, and not the reverse.
    centred = y - y.mean()
    b = dot(centred, centred) / dot(centred, x)
    a = float(y.mean() - b * x.mean())
    steps = np.linspace(-6, 6, 601)
    deviates = np.unique(np.concatenate([[-np.inf, np.inf], steps, (steps - a) / b]))
    return SmoothROC(
        ndtr(deviates), ndtr(a + b * deviates), float(ndtr(a / math.hypot(1, b))), a, b
    )
