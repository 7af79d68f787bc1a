"""Logistic regression of the event by a horizon, weighted for censoring (Blanche 2023).

With competing events, correct risks need not have proportional subdistribution hazards, so a
Fine-Gray model can show them as miscalibrated. This model assumes nothing before the horizon.
"""

from collections.abc import Callable

import numpy as np
lazy from scipy.special import expit

from rocplots.inputs import Array
from rocplots.stats.curves.logistic import Model, Outcomes, sandwich
from rocplots.stats.survival.censoring import Censoring
from rocplots.stats.survival.cox import RegressionFit


def fit_weighted_logistic(
    censoring: Censoring, x: Array, compute_terms: Callable[[Array], Array]
) -> RegressionFit | None:
    """Return the fit on ``compute_terms(x)``, or None if it is not finite or not unique.

    The covariance is the sandwich, with the error of estimating the censoring weights.
    """
    cases = censoring.cases
    outcomes = Outcomes(x, censoring.is_case, censoring.weights * cases.mass)
    coefficients, information = Model(compute_terms).fit(outcomes)
    if np.linalg.eigvalsh(information)[0] < 1e-9 * cases.total / cases.n_rows:
        return None
    terms = compute_terms(x)
    residuals = censoring.is_case - expit(coefficients @ terms)
    scores = np.array([censoring.imputed(term * residuals) for term in terms])
    return RegressionFit(coefficients, sandwich(information, scores, cases), is_robust=True)
