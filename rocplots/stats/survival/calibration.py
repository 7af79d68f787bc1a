"""Calibration at a horizon, and the function that gives the calibration of any outcome."""

import math
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, NamedTuple, Unpack, cast

import numpy as np
lazy from scipy.special import expit

from rocplots import references
from rocplots.inputs import (
    Array,
    DataArguments,
    DataOptions,
    Sample,
    only_sample,
    read_only,
    read_study,
    takes,
)
from rocplots.stats._core.strata import Stratum
from rocplots.stats.curves.calibration import Calibration
from rocplots.stats.curves.calibration_fits import ici_interval, natural_spline, wald_method
from rocplots.stats.curves.logistic import Outcomes, wald_margins
from rocplots.stats.discrimination.curve import ROC
from rocplots.stats.inference.proportions import wilson
from rocplots.stats.inference.variance import Estimate
from rocplots.stats.methods import Method
from rocplots.stats.repeats.repeats import repeated
from rocplots.stats.results import Interval
from rocplots.stats.survival.censoring import Censoring
from rocplots.stats.survival.cox import Hazards, RegressionFit
from rocplots.stats.survival.weighted_logistic import fit_weighted_logistic

_EDGE = 1e-9  # risks nearer than this to 0 or 1 have no finite linear predictor
_KNOTS = (0.1, 0.5, 0.9)
_FEWEST_FOR_SPLINE = 15  # events
_CURVE_POINTS = 200


class _Link(NamedTuple):
    """A regression's link function, its inverse with that one's derivative, and its citation."""

    to_predictor: Callable[[Array], Array]
    to_risk: Callable[[Array], Array]
    derivative: Callable[[Array], Array]
    description: str
    reference: references.Reference


_COMPLEMENTARY_LOG_LOG = _Link(
    lambda risk: np.log(-np.log1p(-risk)),
    lambda x: -np.expm1(-np.exp(np.minimum(x, 50))),
    lambda x: np.exp(x - np.exp(np.minimum(x, 50))),
    "in a Cox model on the complementary log-log of the risk",
    references.AUSTIN_HARRELL,
)
_LOGIT = _Link(
    lambda risk: np.log(risk) - np.log1p(-risk),
    lambda x: expit(x),  # a direct reference would import SciPy with this module
    lambda x: expit(x) * expit(-x),
    "in a logistic regression on the log odds of the risk, weighted for censoring",
    references.BLANCHE_HOLT,
)


class HorizonCalibration(Calibration):
    """Observed against predicted risk of an event by a horizon. See `Calibration`.

    `bins` and `prevalence` are Kaplan-Meier risks, and the curve and the slope are of a Cox model
    on the complementary log-log of the risk. With competing events they are Aalen-Johansen risks,
    and of a logistic regression on its log odds. That regression and the Brier score are weighted
    for censoring. There is no `intercept`: use `oe_ratio`.
    """

    def _fit(self, sample: Sample) -> None:
        self._horizon = float(sample.horizon or math.nan)
        self._censoring = own = Censoring(sample, self._horizon)
        self._competes = bool(sample.competing)
        self._x, self.prevalence = self._to_predictor(self._risks), own.risk
        self.brier = self._cases.mean(own.weights * self._squared_errors())
        self._smooth(sample)

    @property
    def _link(self) -> _Link:
        """Not stored, since its lambdas cannot be pickled."""
        return _LOGIT if self._competes else _COMPLEMENTARY_LOG_LOG

    def _to_predictor(self, risks: Array) -> Array:
        return self._link.to_predictor(np.clip(risks, _EDGE, 1 - _EDGE))

    def _fit_regression(self, compute_terms: Callable[[Array], Array]) -> RegressionFit | None:
        """Fit the outcome on terms of the linear predictor, of which the first is constant."""
        if self._competes:
            return fit_weighted_logistic(self._censoring, self._x, compute_terms)
        return Hazards(self._censoring, compute_terms(self._x)[1:]).fit()

    def _smooth(self, sample: Sample) -> None:
        x, cases, level, link = self._x, self._cases, self.level, self._link
        how: Any = (
            {} if sample.weight is None else {"weights": sample.weight, "method": "inverted_cdf"}
        )
        is_many = Stratum.of(sample, np.flatnonzero(sample.positive)).n_cases >= _FEWEST_FOR_SPLINE
        # Where a spline has no finite fit, a line may have one; a constant always has.
        choices = [np.unique(np.quantile(x, _KNOTS, **how))] * is_many
        for knots in [*(k for k in choices if len(k) == 3), np.unique([x.min(), x.max()]), x[:1]]:
            terms = partial(_compute_spline_terms, knots=knots)
            if fit := self._fit_regression(terms):
                break
        assert fit is not None
        grid = np.unique(np.linspace(self._risks.min(), self._risks.max(), _CURVE_POINTS))
        at = terms(self._to_predictor(grid))
        margins = wald_margins(fit.covariance, at, level, cases if fit.is_robust else None)
        curve = (link.to_risk(fit.coefficients @ at + side * margins) for side in (0, -1, 1))
        self.risk, self.observed, self.low, self.high = map(read_only, (grid, *curve))
        self.method = Method("restricted cubic spline").adding(
            link.description, link.reference, knots=(*knots.tolist(),)
        )
        self.band_method = wald_method(fit.is_robust)
        pools = Outcomes(x, self._risks, cases.mass).pooled()
        at, ideal = terms(pools.x), np.r_[knots[0], knots[1:] - knots[0]]
        predictors = fit.coefficients @ at
        pulls, miss = at * link.derivative(predictors), fit.coefficients - ideal
        self.ici_interval = ici_interval(
            pools, link.to_risk(predictors), pulls, miss, fit.covariance, cases, level
        )
        self.ici = self.ici_interval.estimate

    def _bin(self, rows: Array) -> tuple[float, float, float, float, int]:
        own = Censoring(self.sample, self._horizon, rows)
        known = Stratum.of(self.sample, rows[~own.is_lost])
        most = (
            own.cases.effective_cases if 0 < own.risk < 1 else known.n_rows and known.effective_size
        )
        size = own.effective_size(own.risk, own.errors(own.is_case), most, self.level)
        _, low, high = map(float, wilson(own.risk, size, self.level))
        return own.cases.mean(self._risks[rows]), own.risk, low, high, own.cases.n_cases

    def _bins_method(self) -> Method:
        estimator = "Aalen-Johansen" if self._competes else "Kaplan-Meier"
        method = Method("Wilson", (references.WILSON,))
        return method.adding(f"on the effective sample size of each {estimator} risk")

    def _observed_errors(self) -> Array:
        return self._censoring.errors(self._censoring.is_case)

    @cached_property
    def brier_interval(self) -> Interval:
        """The Brier score with its confidence limits."""
        found = Estimate.of(
            self.brier, [self._cases], [self._censoring.errors(self._squared_errors())]
        )
        if not found.variance:
            return Interval.without_limits(self.brier, self.level, "it has no variance")
        method = Method("logit influence function", (references.GERDS_SCHUMACHER,))
        low, high, method = found.logit_limits(self.level, method)
        return Interval(self.brier, low, high, self.level, method)

    @cached_property
    def slope_interval(self) -> Interval:
        """The calibration slope with its confidence limits."""
        centre = self._x.mean()
        if not (fit := self._fit_regression(lambda x: np.array([np.ones_like(x), x - centre]))):
            note = "the risks are all equal, or separate the events"
            return Interval.without_limits(math.nan, self.level, note)
        slope, cases = float(fit.coefficients[1]), self._cases if fit.is_robust else None
        reach = float(wald_margins(fit.covariance, np.eye(2), self.level, cases)[1])
        method = wald_method(fit.is_robust, self._link.reference)
        return Interval(slope, slope - reach, slope + reach, self.level, method)

    @cached_property
    def intercept_interval(self) -> Interval:
        """NaN, since `oe_ratio` takes its place."""
        return Interval.without_limits(math.nan, self.level, "the outcome is censored")


def _compute_spline_terms(x: Array, knots: Array) -> Array:
    return np.vstack([np.ones(len(x)), natural_spline(x, knots)[1:]])


def calibration_of(sample: Sample | ROC, bins: int, level: float) -> Calibration:
    """Return the calibration of some rows, by the kind of their outcome."""
    rows = sample.sample if isinstance(sample, ROC) else sample
    return (HorizonCalibration if rows.is_timed else Calibration)(rows, bins, level)


@takes(DataArguments)
def calibration(
    y_true: Any,
    y_score: Any,
    *,
    bins: int = 10,
    level: float = 0.95,
    **options: Unpack[DataOptions],
) -> Calibration:
    """Return the calibration curve of one model, with its slope, O:E ratio and other statistics.

    Parameters
    ----------
    y_true, y_score, data, pos_label, direction, nan_policy, sample_weight, counts, cluster, case, \
    by, model, run, col, row, order, folds, cv, X, time, horizon, censored, auc_error, n_jobs
        As in `roc`. The scores must be probabilities of the positive class.
    bins : int
        The most groups for the binned points.
    level : float
        The confidence level of all limits.

    Returns
    -------
    Calibration
        With runs or folds, the `Repeats` of these. With `time`, a `HorizonCalibration`.

    References
    ----------
    Cox 1958, Biometrika 45:562–565. Harrell 2015, Regression Modeling Strategies. 2nd ed.
    Firth 1993, Biometrika 80:27–38. Bradley et al. 2008, Weather Forecast 23:992–1006.
    Wilson 1927, J Am Stat Assoc 22:209–212. Austin and Steyerberg 2019, Stat Med 38:4051–4065.

    Examples
    --------
    >>> fit = calibration([0, 0, 0, 1, 1, 1], [0.1, 0.3, 0.6, 0.4, 0.7, 0.9])
    >>> round(fit.brier, 3)
    0.153
    """
    sample = only_sample(read_study(y_true, y_score, DataArguments(**options)))
    return cast(Calibration, repeated(sample, partial(calibration_of, bins=bins, level=level)))
