"""Cumulative gains, lift, and the Kolmogorov-Smirnov view."""

from dataclasses import replace
from operator import attrgetter
from typing import Any, Literal, Unpack

import numpy as np

from rocplots import draw, stats
from rocplots.draw.text.numbers import Kind
from rocplots.figures import _base as base
from rocplots.figures._panels.metrics import Metric
from rocplots.figures._panels.roc import SpreadChoice
from rocplots.figures._panels.scores import class_names
from rocplots.inputs import Array, check_fraction
from rocplots.publish.prose.estimates import Measure
from rocplots.stats.inference.bootstrap import Seed

_ACROSS = "Share of cases selected"
_DOTS = (1.0, 1.6)
_LIFT_GRID = np.linspace(0, 1, 501)[1:]


@base.takes(base.Page)
def plot_gains(
    y_true: Any,
    y_score: Any = None,
    *,
    kind: Literal["gains", "lift", "ks"] = "gains",
    fraction: float = 0.2,
    band: SpreadChoice = "auto",
    ci: base.IntervalChoice = "auto",
    level: float = 0.95,
    n_boot: int = 2000,
    rng: Seed = 0,
    **options: Unpack[base.Options],
) -> base.Plot:
    """Draw what is caught by acting on the most suspect cases first.

    Parameters
    ----------
    y_true, y_score, level, n_boot, rng
        As in `plot_roc`. Results may also be of `rocplots.stats.Gains`.
    kind : {"gains", "lift", "ks"}
        The share of positives caught; that share over the share selected; or the shares of
        both classes, with the widest gap between them.
    fraction : float
        The share of cases at which the gain or lift is marked and printed.
    band : {"auto", "sd"} or None
        Shade the standard deviation of any runs or folds, as by default.
    ci : {"auto", "bootstrap"} or None
    data, pos_label, direction, nan_policy, sample_weight, counts, cluster, case, by, model, run, \
    col, row, order, folds, cv, X, time, horizon, censored, auc_error, n_jobs, col_wrap, train, \
    combine, outcome, subjects, title, style, width, palette, ax, words, number_format, legend, \
    label, show_n, percent, xlabel, ylabel, linestyle, linewidth, highlight, fontsize, math
        As in `plot_roc`.

    Returns
    -------
    Plot

    Examples
    --------
    >>> plot = plot_gains([0, 0, 0, 1], [0.1, 0.3, 0.6, 0.4], kind="lift", fraction=0.5)
    >>> plot.table()["lift"].tolist()
    [2.0]
    """
    check_fraction("fraction", fraction, ends=False)
    page, how = base.Page(**options), base.IntervalOptions(ci, level, n_boot, rng)
    study = page.study(y_true, y_score, how, stats.Gains, band=band)

    def view(part: base.Study) -> base.FigureData:
        panel = ks_panel(part) if kind == "ks" else gains_panel(part, kind == "lift", fraction)
        return base.one_view("gains", panel, part)

    return base.build(page, base.in_panels(page, study, view))


def gains_panel(study: base.Study, lift: bool = False, fraction: float = 0.2) -> base.PanelData:
    results, say, key = study.results(stats.Gains), study.say, "lift" if lift else "gain"
    gains = study.intervals(results, "gain_at", "gain_interval", fraction=fraction)
    lifts = {name: gain.scaled(1 / fraction) for name, gain in gains.items()}
    marked, share = lifts if lift else gains, say.numbers.percent(fraction)
    points = study.points(results, _lift_points if lift else attrgetter("fraction", "gain"))
    curves = base.model_curves(points)
    markers = {n: draw.Marker(fraction, marked[n].estimate, draw.Pen(n), curves[n]) for n in curves}
    y = draw.AxisData(say("Lift" if lift else "Share of positives found"), key, is_rate=not lift)
    kind: Kind = "plain" if lift else "rate"
    guides = {say("Chance"): draw.guide([0, 1], [int(lift), 1])}
    if lift:
        top = max(curve.y.max() for curve in curves.values())
        y.limits = draw.UNIT[0] * top, draw.UNIT[1] * top
    elif len(prevalences := {roc.prevalence for roc in study.rocs.values()}) == 1:
        perfect = draw.guide([0, *prevalences, 1], [0, 1, 1], draw.Pen(dashes=(4, 2.5)))
        guides[say("Perfect ranking")] = perfect
    label = say("Lift at {share}" if lift else "Gain at {share}", share=share)
    definition = (
        f"The {key} was the share of all positives that lay among the {share} of "
        f"{say.habits.subjects} with the most suspect scores{', over that share' * lift}."
    )
    panel = base.PanelData(
        draw.AxisData.of_rate(say(_ACROSS), "fraction"),
        y,
        [*guides.values(), *curves.values(), *markers.values()],
        [base.estimate_table(label, marked, say, curves, markers, kind=kind)],
        guides=[draw.Row(name, swatch=[guide]) for name, guide in guides.items()],
        subject="Lift curve" if lift else "Cumulative gains curve",
        sentences=["Cases are selected from the most suspect down, and tied ones in proportion."],
        findings=[
            study.estimates(
                Measure(key, label, f"{key} in the top {share}", definition, kind), marked
            )
        ],
        description=f"{'Lift' if lift else 'Positives found'} against the share of cases selected.",
        stats=results,
    )
    for name in results:
        both = base.columns("gain", gains[name]) | base.columns("lift", lifts[name])
        panel.estimates[name] = {"fraction": fraction} | both
    return replace(panel, corners=("upper right", "lower left", "lower right")) if lift else panel


def ks_panel(study: base.Study) -> base.PanelData:
    for sample in study.samples.values():
        sample.check_single("A Kolmogorov-Smirnov plot")
    results, say = study.results(stats.Gains), study.say
    distances = study.intervals(results, "ks", "ks_interval")
    curves = base.model_curves({name: (r.fraction, r.gain) for name, r in results.items()})
    layers, markers, estimates = list[draw.Layer](curves.values()), {}, {}
    for name, result in results.items():
        x, thin = result.ks_fraction, draw.Pen(name)
        ends = [float(np.interp(x, result.fraction, share)) for share in (result.fpr, result.gain)]
        own: dict[str, Any] = {"name": f"{name}, negatives", "follows": curves[name]}
        layers.append(draw.Curve(result.fraction, result.fpr, replace(thin, dashes=_DOTS), **own))
        layers.append(draw.Curve([x, x], ends, draw.Pen(name, 0.6, ()), follows=curves[name]))
        layers += [draw.Marker(x, y, draw.Pen(name), curves[name]) for y in ends]
        markers[name], where = layers[-1], {"ks_fraction": x, "ks_threshold": result.ks_threshold}
        estimates[name] = base.columns("ks", distances[name]) | where
    table = base.estimate_table(say("KS"), distances, say, curves, markers, kind="rate")
    negative, positive = class_names(next(iter(study.samples.values())), say)
    only = next(iter(results)) if len(results) == 1 else None
    keys = {
        n: draw.LineKey(draw.Pen(only, dashes=d)) for n, d in ((positive, ()), (negative, _DOTS))
    }
    return base.PanelData(
        draw.AxisData.of_rate(say(_ACROSS), "fraction"),
        draw.AxisData.of_rate(say("Share of each class selected"), "share"),
        [*layers, *keys.values()],
        [table],
        guides=[draw.Row(name, swatch=[key]) for name, key in keys.items()],
        subject="Kolmogorov-Smirnov (KS) plot",
        findings=[study.estimates(Metric("ks").measure(say), distances)],
        sentences=[
            "Dotted lines are negatives and the others positives; markers show their widest gap.",
        ],
        description="The share of each class selected, against the share of all cases selected.",
        stats=results,
        estimates=estimates,
    )


def _lift_points(gains: stats.Gains) -> tuple[Array, Array]:
    """Between distant vertices, as with tied scores, lift runs along a curve."""
    places = gains.fraction.searchsorted(_LIFT_GRID)
    lifts = np.interp(_LIFT_GRID, gains.fraction, gains.gain) / _LIFT_GRID
    return np.insert(gains.fraction, places, _LIFT_GRID), np.insert(gains.lift, places, lifts)
