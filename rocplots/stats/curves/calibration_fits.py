"""The smooth calibration curve and its ICI, the calibration slope and calibration-in-the-large."""

import math

import numpy as np
lazy from scipy.special import chdtrc, expit, logit

from rocplots import references
from rocplots.inputs import Array, Sample
from rocplots.stats._core.strata import Stratum
from rocplots.stats.curves.logistic import Model, Outcomes, wald_margins
from rocplots.stats.inference.student import critical_value
from rocplots.stats.methods import Method
from rocplots.stats.results import Interval

_CURVE_POINTS = 200
#: The spline gains a knot each time the smaller class reaches one of these sizes.
_KNOT_STEPS = (0, 0, 15, 75, 200, 400, 800, 1500, 3000, 6000, 12_000, 25_000, 50_000, 100_000)


def smooth_calibration(
    sample: Sample, risk: Array, cases: Stratum, level: float
) -> tuple[list[Array], Method, Interval]:
    """Return a grid of risks with the observed share and its limits, their method, and the ICI."""
    prevalence = cases.mean(sample.positive)
    rarer = min(prevalence, 1 - prevalence)
    # Risks that no axis tells from 0 or 1 would otherwise take up most of the log-odds scale.
    edge = min(1e-3, max(rarer / 100, 1e-15))

    def scale(risks: Array) -> Array:
        return np.asarray(logit(np.clip(risks, edge, 1 - edge)))

    rows = Outcomes(scale(risk), sample.positive, cases.mass)
    pools = rows.pooled()
    n_knots = int(np.searchsorted(_KNOT_STEPS, rarer * cases.effective_cases + 1e-9))
    knots = _knots(pools, n_knots)
    model = Model(lambda x: natural_spline(x, knots), firth=True)
    fit = model.fit(pools)
    steps = np.linspace(0, 1, _CURVE_POINTS)
    low, high = risk.min(), risk.max()
    by_log_odds = expit(pools.x[0] + (pools.x[-1] - pools.x[0]) * steps[1:-1:2])
    inner = np.clip(np.append(low + (high - low) * steps[1:-1], by_log_odds), low, high)
    grid = np.union1d(inner, [low, high])
    at = model.terms(scale(grid))
    covariance = model.covariance(fit, cases, None if sample.is_simple else rows)
    margins = wald_margins(covariance, at, level, None if sample.is_simple else cases)
    method = Method("restricted cubic spline", (references.HARRELL,))
    method = method.adding(
        "logistic with Firth's penalty", references.FIRTH, knots=(*knots.tolist(),)
    )
    curve = [grid, *(expit(fit[0] @ at + side * margins) for side in (0, -1, 1))]
    risks = Outcomes(rows.x, risk, cases.mass).pooled()
    # The spline holds the diagonal, as the coefficients that equal the knots.
    terms = model.terms(risks.x)
    observed = expit(fit[0] @ terms)
    pulls = terms * observed * (1 - observed)
    ici = ici_interval(risks, observed, pulls, fit[0] - knots, covariance, cases, level)
    return curve, method, ici


def ici_interval(
    risks: Outcomes,
    observed: Array,
    pulls: Array,
    miss: Array,
    covariance: Array,
    cases: Stratum,
    level: float,
) -> Interval:
    """Return the mean distance of the curve from the diagonal, over pools of close risks.

    `pulls` are how each coefficient moves the curve, and `miss` their gap to the diagonal's.
    """
    shares, gaps = risks.mass / risks.mass.sum(), observed - risks.share
    ici = float(shares @ np.abs(gaps))
    if cases.n_units < 2:
        return Interval.without_limits(ici, level, "there is only one cluster")
    pull = pulls @ (shares * np.sign(gaps))
    variance = pull @ covariance @ pull + shares @ (np.abs(gaps) - ici) ** 2 / cases.effective_cases
    reach = critical_value(level, max(cases.n_units - len(miss), 1)) * math.sqrt(variance)
    # Noise alone moves a curve off the diagonal, so an ICI is above 0 even for perfect risks.
    is_off = chdtrc(len(miss), miss @ np.linalg.pinv(covariance, hermitian=True) @ miss) < 1 - level
    method = Method("delta method", (references.AUSTIN_STEYERBERG,)).adding(
        "the package's own, from 0 unless perfect calibration is rejected"
    )
    return Interval(ici, float(max(ici - reach, 0) * is_off), min(ici + reach, 1.0), level, method)


def wald_method(sandwich: bool, *sources: references.Reference) -> Method:
    """Return the record of limits from a logistic model's own variance, or from the sandwich."""
    return (
        Method("robust Wald", (*sources, references.BINDER), ("t quantile",))
        if sandwich
        else Method("Wald", sources)
    )


def _knots(pools: Outcomes, count: int) -> Array:
    """Return distinct log odds at evenly spaced quantiles, or all of them if they are few."""
    if len(pools.x) <= count:
        return pools.x
    # A pile of equal risks, as at 0, must not draw all the knots to itself.
    mass = np.minimum(pools.mass, pools.mass.sum() / count)
    shares, margin = np.cumsum(mass) / mass.sum(), 0.25 / count
    knots = np.unique(
        pools.x[np.searchsorted(shares, np.linspace(margin, 1 - margin, count) - 1e-9)]
    )
    return knots if len(knots) > 1 else pools.x[[0, -1]]


def natural_spline(x: Array, knots: Array) -> Array:
    """Return cubics that are linear outside the knots, each 1 at its knot and 0 at the rest."""

    if len(knots) == 1:
        return np.ones((1, len(x)))

    def powers(at: Array) -> Array:
        def cube(knot: float) -> Array:
            excess = np.maximum(at - knot, 0)
            return np.asarray(excess * excess * excess)

        last = cube(knots[-1])
        bends = [(cube(knot) - last) / (knots[-1] - knot) for knot in knots[:-1]]
        terms = [np.ones_like(at), at - knots[0], *(bend - bends[-1] for bend in bends[:-1])]
        return np.array(terms[: len(knots)])

    return np.asarray(np.linalg.inv(powers(knots)) @ powers(x))


def recalibration(sample: Sample, risk: Array, level: float, slope: bool) -> Interval:
    """Return the slope of the outcome on the log odds, or the intercept at a slope of 1."""
    # A risk of 0 or 1 that came true adds nothing to the likelihood.
    is_inside = (risk > 0) & (risk < 1)
    cases = Stratum.of(sample, np.flatnonzero(is_inside))
    inside = slice(None) if is_inside.all() else is_inside
    rows = Outcomes(logit(risk[inside]), sample.positive[inside], cases.mass)
    if (risk == ~sample.positive).any():
        note = "a risk of exactly 0 or 1 was wrong"
    else:
        note = _why_none(rows, slope)
    if note:
        return Interval.without_limits(math.nan, level, note)
    centre = rows.x.mean()
    model = Model(lambda x: np.array([np.ones_like(x), x - centre][: 1 + slope]), offset=not slope)
    fit = model.fit(rows, start=_start(model, rows, slope))
    if np.linalg.eigvalsh(fit[1])[0] < 1e-9 * cases.total / cases.n_rows:
        note = "the risks are too extreme, or too alike, to determine it"
        return Interval.without_limits(math.nan, level, note)
    estimate = float(fit[0][-1])
    if cases.n_units < 2:
        return Interval.without_limits(estimate, level, "there is only one cluster")
    # Holding the slope at 1 is a model that is often false, and then understates its own error.
    sandwich = not (slope and sample.is_simple)
    covariance = model.covariance(fit, cases, rows if sandwich else None)
    margins = wald_margins(covariance, np.eye(1 + slope), level, cases if sandwich else None)
    low, high = estimate - float(margins[-1]), estimate + float(margins[-1])
    return Interval(estimate, low, high, level, wald_method(sandwich, references.COX))


def _start(model: Model, rows: Outcomes, slope: bool) -> Array | None:
    """Return the fit to pooled rows, which leaves a step or two to take on all of them."""
    pools = rows.pooled()
    mixed = np.count_nonzero((pools.share > 0) & (pools.share < 1))
    return model.fit(pools)[0] if mixed > slope else None


def _why_none(rows: Outcomes, slope: bool) -> str:
    pos, neg = rows.x.compress(rows.share), rows.x.compress(~rows.share)
    if not len(pos) or not len(neg):
        return "all risks of a class are exactly 0 or 1"
    if slope and np.ptp(rows.x) < 1e-9:
        return "all risks are equal"
    if slope and (pos.min() >= neg.max() or neg.min() >= pos.max()):
        return "the risks separate the classes"
    return ""
