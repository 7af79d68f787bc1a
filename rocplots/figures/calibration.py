"""Calibration: observed against predicted risk."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from operator import attrgetter
from typing import Any, Literal, Unpack

import numpy as np

from rocplots import draw, stats
from rocplots.figures import _base as base
from rocplots.figures._base.bundles import MOST_NAMED
from rocplots.figures._base.corrections import correct_calibration
from rocplots.figures._base.legends import add_estimates
from rocplots.figures._base.study import Intervals
from rocplots.figures._panels.scores import class_rows, mirrored
from rocplots.inputs import as_list, one_of
from rocplots.publish.prose import naming
from rocplots.publish.prose.estimates import Measure
from rocplots.publish.prose.follow_up import has_competing
from rocplots.publish.prose.method_words import methods_in_words
from rocplots.publish.prose.naming import series
from rocplots.publish.prose.statements import Statement, Topic
from rocplots.publish.tables.records import Record
from rocplots.stats.scores.scale import ScoreScale, risk_reach
from rocplots.stats.survival.calibration import calibration_of

Statistic = Literal["slope", "intercept", "oe_ratio", "ici", "brier"]
# fmt: off
_MEASURES = {
    "slope": Measure(
        "slope", "Slope", "calibration slope", "The calibration slope was that of a logistic "
        "regression of the outcome on the log odds of the predicted risk.", "plain", 1.0),
    "intercept": Measure(
        "intercept", "CITL", "calibration-in-the-large", "Calibration-in-the-large was its "
        "intercept with the slope held at 1.", "plain", 0.0),
    "oe_ratio": Measure(
        "oe_ratio", "O:E", "O:E ratio", "The O:E ratio was the observed number of outcomes over "
        "the sum of the predicted risks.", "plain", 1.0),
    "ici": Measure(
        "ici", "ICI", "integrated calibration index", "The integrated calibration index was the "
        "mean distance of the smooth curve from the diagonal.", "area", "low"),
    "brier": Measure(
        "brier", "Brier", "Brier score", "The Brier score was the mean squared error of the "
        "risks.", "area", "low"),
}
# fmt: on
_MOST_STRIPS = 0.45  # of the axis, for all the distributions together
_DESCRIPTION = (
    "Observed proportion against predicted risk, with a diagonal for perfect calibration."
)
_BARS = "Bars show the risks of positives (above) and negatives (below), scaled within class."


@base.takes(base.Page)
def plot_calibration(
    y_true: Any,
    y_score: Any = None,
    *,
    bins: int | Literal["auto"] | None = "auto",
    band: Literal["auto", "pointwise"] | bool | None = "auto",
    distribution: bool = True,
    metrics: Statistic | Sequence[Statistic] | None = None,
    ci: Literal["auto"] | bool | None = "auto",
    level: float | None = None,
    **options: Unpack[base.Options],
) -> base.Plot:
    """Draw observed against predicted risk, with statistics of calibration and the Brier score.

    Parameters
    ----------
    y_true, y_score, level
        As in `plot_roc`. The scores must be probabilities of the positive class. Results may also
        be of `rocplots.stats.Calibration`.
    bins : int, "auto" or None
        The most groups to show as points with intervals. By default ten. They are split at
        quantiles of risk, and tied risks stay together.
    band : {"auto", "pointwise"}, bool or None
        Shade the smooth curve's pointwise confidence band, as by default.
    distribution : bool
        Show the predicted risks of each class under the curve. A censored outcome has no classes.
    metrics : list, optional
        The columns of the legend, of ``"slope"``, ``"intercept"``, ``"oe_ratio"``, ``"ici"`` and
        ``"brier"``. By default the first two and the last. The tables have them all. A censored
        outcome has the O:E ratio in place of the intercept.
    ci : "auto" or None
        Whether to print their intervals.
    data, pos_label, direction, nan_policy, sample_weight, counts, cluster, case, by, model, run, \
    col, row, order, folds, cv, X, time, horizon, censored, auc_error, n_jobs, col_wrap, train, \
    combine, outcome, subjects, title, style, width, palette, ax, words, number_format, legend, \
    label, show_n, percent, xlabel, ylabel, linestyle, linewidth, highlight, fontsize, math
        As in `plot_roc`.

    Returns
    -------
    Plot

    References
    ----------
    Cox 1958, Biometrika 45:562–565. Harrell 2015, Regression Modeling Strategies. 2nd ed.

    Examples
    --------
    >>> plot = plot_calibration([0, 0, 0, 1, 1, 1], [0.1, 0.3, 0.6, 0.4, 0.7, 0.9])
    >>> round(plot.stats["Model"].brier, 3)
    0.153
    """
    page, how = base.Page(**options), base.IntervalOptions(ci, level)
    study = page.study(
        y_true, y_score, how, stats.Calibration, "A calibration plot", band=band, takes_time=True
    )
    floor = page.earlier.get_ylim()[0] if page.earlier else None
    asked = () if metrics is None else as_list(metrics) or [None]
    shown = list(dict.fromkeys(one_of("metrics", each, _measures(study)) for each in asked))

    def view(part: base.Study) -> base.FigureData:
        return base.one_view(
            "calibration",
            calibration_panel(part, bins, bool(band), distribution, floor, shown),
            part,
        )

    return base.build(page, base.in_panels(page, study, view))


def calibration_panel(
    study: base.Study,
    bins: Any = "auto",
    band: bool = True,
    distribution: bool = False,
    floor: float | None = None,
    shown: Sequence[str] = (),
) -> base.PanelData:
    say, level, most = study.say, study.ci.level, 10 if bins is None or base.is_auto(bins) else bins
    reuse = most is not bins and all(
        getattr(r, "level", level) == level for r in study.given.values()
    )
    everywhere = study.whole.results(
        stats.Calibration, partial(calibration_of, bins=most, level=level), reuse
    )
    results = study.own(everywhere)
    if study.is_repeated:  # bins, bands and distributions are each of one run
        bins, band, distribution = None, False, False
    distribution = distribution and len(results) <= MOST_NAMED
    measures, is_timed = _measures(study), say.habits.is_timed
    shown = shown or ("slope", "oe_ratio" if is_timed else "intercept", "brier")
    found = correct_calibration(study, {k: _intervals(results, k, study.ci) for k in measures})
    top, first = (
        _axis_end([one for each in everywhere.values() for one in base.members(each)]),
        base.members(next(iter(results.values())))[0],
    )
    ideal, limits = (
        draw.guide([0, 1], [0, 1], is_chance=True),
        (draw.UNIT[0] * top, draw.UNIT[1] * top),
    )
    curves = base.model_curves(study.points(results, attrgetter("risk", "observed")))
    # Where a model was fitted, a measure that holds by construction has no estimate.
    legend_keys = [
        key
        for key in shown
        if key == shown[0]
        or not all(np.isnan(interval.estimate) for interval in found[key].values())
    ]
    table, layers, source = (
        _table({key: found[key] for key in legend_keys}, curves, say),
        list[draw.Layer]([ideal, *curves.values()]),
        [],
    )
    x = draw.AxisData.of_rate(say("Predicted risk"), "risk", limits)
    if is_timed and not any(key.when for key in study.whole.keys.values()):
        x.label = say("Predicted risk at {horizon}", horizon=first.sample.horizon)
    y = draw.AxisData.of_rate(
        say("Observed risk" if is_timed else "Observed proportion"),
        "observed",
        limits,
        ticks=draw.RoomyLocator(lowest=0),
    )
    sentences, methods = (
        list[str](),
        [_method("Calibration curves were smoothed", {"": first.method}, say)],
    )
    guides = [draw.Row(say("Perfect calibration"), swatch=[ideal])]
    if varied := [name for name, curve in curves.items() if len(curve.x) and np.ptp(curve.x) > 0]:
        sentences.append(f"Curves are smoothed by a {first.method.name}.")
    if constant := [name for name in results if name not in varied]:
        whose = f" of {series(constant)}" * (len(results) > 1)
        sentences.append(f"The risks{whose} are all equal, so there is no curve.")
    sentences.append("The grey diagonal is perfect calibration.")
    if (highest := max(curve.x.max(initial=0) for curve in curves.values())) > top:
        sentences.append(f"A few risks, up to {say.rate(highest, 2)}, lie beyond the axes.")
    if band and varied:
        opacity = 0.16 / len(results) ** 0.4  # many bands overlap along the diagonal
        for name, result in results.items():
            layers.append(draw.band(result.risk, result.low, result.high, curves[name], opacity))
            curves[name].result, curves[name].columns = result, {"low": "low", "high": "high"}
        guides.append(base.band_row(layers[-len(results) :], level, say))
        sentences.append(f"Shading shows {say.level(level)} pointwise confidence bands.")
        band_methods = {name: result.band_method for name, result in results.items()}
        methods.append(_method("Their pointwise confidence bands were computed", band_methods, say))
    if bins is not None:
        for (name, result), row in zip(results.items(), table.rows, strict=True):
            values = {key: each for key, each in vars(result.bins).items() if key != "method"}
            source.append(Record({"name": f"{name}, bins", **values}))
            own = result.bins
            layers.append(draw.ErrorBars(own.risk, own.observed, own.low, own.high, draw.Pen(name)))
            row.swatch = [curves[name], layers[-1]]
        sizes = _format_bin_sizes(results.values(), say)
        sentences.append(f"Points are groups of {sizes}, with {say.level(level)} intervals.")
        kind = "risks" if is_timed else "proportions"
        opening = (
            "Groups were formed at quantiles of predicted risk, with tied risks kept together, "
            f"and their observed {kind} had intervals"
        )
        methods.append(_method(opening, {n: r.bins.method for n, r in results.items()}, say))
    if distribution and not is_timed:  # a strip for each model, under the zero of the y axis
        depth = top * min(0.12 if len(results) == 1 else 0.08, _MOST_STRIPS / len(results))
        ceiling, scale = min(-0.03 * top, floor or 0), ScoreScale("linear", 0, top)
        for sample in study.samples.values():
            bars, record = mirrored(sample, scale, 60, (ceiling - 0.88 * depth, ceiling))
            layers, source, ceiling = [*layers, bars], [*source, record], ceiling - depth
        y.limits = ceiling - 0.01 * top, limits[1]
        guides += class_rows(layers[-len(results) :], sample, say)
        sentences.append(_BARS)
    return base.PanelData(
        x,
        y,
        layers,
        [table],
        corners=("upper left", "lower right"),
        guides=guides,
        subject="Calibration curve",
        sentences=sentences,
        findings=[
            study.estimates(
                replace(each, heading=say(each.heading), topic=Topic.CALIBRATION),
                found[key],
                key in shown[:2],
            )
            for key, each in measures.items()
        ],
        methods=[*methods],
        description=_DESCRIPTION,
        stats=results,
        estimates={name: _columns(found, name) for name in results},
        source=source,
    )


def _measures(study: base.Study) -> dict[str, Measure]:
    if not study.say.habits.is_timed:
        return _MEASURES
    risk = "Aalen-Johansen" if has_competing(study.rocs.values()) else "Kaplan-Meier"
    if any(sample.competing for sample in study.samples.values()):
        model = (
            "a logistic regression of the event by the horizon, weighted for censoring, on the "
            "log odds"
        )
    else:
        model = "a Cox model, up to the horizon, on the complementary log-log"
    definitions = {
        "slope": f"The calibration slope was that of {model} of the predicted risk.",
        "oe_ratio": f"The O:E ratio was the {risk} risk over the mean predicted risk.",
        "ici": _MEASURES["ici"].definition,
        "brier": "The Brier score was the mean squared error of the risks, weighted for censoring.",
    }
    return {key: replace(_MEASURES[key], definition=text) for key, text in definitions.items()}


def _intervals(
    results: dict[str, stats.Calibration], key: str, ci: base.IntervalOptions
) -> Intervals:
    intervals = {
        name: ci.of(each, attrgetter(key), "")
        if isinstance(each, stats.Repeats)
        else getattr(each, f"{key}_interval")
        for name, each in results.items()
    }
    return {
        n: i if ci.method or i.over else i.without_limits(i.estimate, i.level, i.note)
        for n, i in intervals.items()
    }


def _columns(found: dict[str, Intervals], name: str) -> dict[str, Any]:
    return {k: v for key in found for k, v in base.columns(key, found[key][name]).items()}


def _axis_end(results: list[stats.Calibration]) -> float:
    """Both axes stop short of 1 if all risks are low."""
    reach = max(risk_reach(result.sample) for result in results)
    observed = (np.r_[r.observed[r.risk <= reach], r.bins.observed].max() for r in results)
    top = max(reach, 1.05 * float(max(observed)))
    return 1.0 if top > 0.6 else top


def _table(
    found: dict[str, Intervals], curves: dict[str, draw.Curve], say: draw.Wording
) -> draw.Table:
    """Only the first two columns have room for intervals."""
    first, *others = (_MEASURES[key] for key in found)
    table = base.estimate_table(
        say(first.heading), found[first.column], say, curves, kind=first.kind
    )
    for each in others[:1]:
        add_estimates(table, say(each.heading), found[each.column], say, each.kind)
    for each in others[1:]:
        values = [interval.estimate for interval in found[each.column].values()]
        table.add_column(
            say(each.heading), say.column(values, each.kind, 3 if each.kind == "area" else 2)
        )
    return table


def _format_bin_sizes(results: Iterable[stats.Calibration], say: draw.Wording) -> str:
    """Such as "50 patients" or "8 to 104 patients"."""
    sizes = np.concatenate([result.bins.n for result in results])
    largest = naming.count(float(sizes.max()), say)
    return f"{say.numbers.count(sizes.min())} to {largest}" if np.ptp(sizes) else largest


def _method(opening: str, methods: Mapping[str, stats.Method], say: draw.Wording) -> Statement:
    words, works = methods_in_words(methods, say)
    return Statement(Topic.CALIBRATION, f"{opening} by {words}.", works)
