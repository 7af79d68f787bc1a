"""Metrics against the threshold."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any, Literal, Unpack

import numpy as np

from rocplots import draw, stats
from rocplots.figures import _base as base
from rocplots.figures._base.legends import shared_cases
from rocplots.figures._panels.scores import ScaleChoice, scale_with, score_axis, score_label
from rocplots.inputs import DEFAULT_NAME, Sample, as_list
from rocplots.publish import captions
from rocplots.publish.prose.estimates import band_methods
from rocplots.publish.prose.naming import series
from rocplots.publish.prose.statements import Topic
from rocplots.publish.tables.columns import RATES, heading
from rocplots.stats.inference.bootstrap import Seed
from rocplots.stats.scores.scale import ScoreScale
from rocplots.stats.thresholds.metric_curves import DEFAULT_METRICS

_HEADROOM = 0.14


@base.takes(base.Page)
def plot_threshold_metrics(
    y_true: Any,
    y_score: Any = None,
    *,
    metrics: str | Sequence[str] = DEFAULT_METRICS,
    mark: Any = "auto",
    band: Literal["auto", "pointwise"] | bool | None = "auto",
    scale: ScaleChoice = "auto",
    level: float = 0.95,
    n_boot: int = 2000,
    rng: Seed = 0,
    **options: Unpack[base.Options],
) -> base.Plot:
    """Draw how metrics change with the threshold, with a panel for each model.

    The panel is ``"metrics"``, and the curves are named by metric. With several models they are
    ``"metrics: name"`` and ``"name: metric"``.

    Parameters
    ----------
    y_true, y_score, level, n_boot, rng
        As in `plot_roc`. Results may also be of `rocplots.stats.ThresholdMetrics`.
    metrics : str or list
        Any that `rocplots.stats.ROC.metric` knows.
    mark : as in `plot_roc`
        By default, the optimum of the first drawn metric that has one, or else of Youden's J.
    band : {"auto", "pointwise"}, bool or None
        Shade pointwise confidence bands. By default there are none.
    scale : {"auto", "linear", "log"}
        The threshold axis, as in `plot_hist_roc`.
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
    >>> y, scores = [0, 0, 0, 1, 1, 1], [0.1, 0.3, 0.6, 0.4, 0.7, 0.9]
    >>> plot_threshold_metrics(y, scores, metrics=["ppv", "f1"]).table()["threshold"].tolist()
    [0.4]
    """
    page, how = base.Page(**options), base.IntervalOptions("auto", level, n_boot, rng)
    study = page.study(y_true, y_score, how, stats.ThresholdMetrics, single="A plot by threshold")
    given = [list(r.values) for r in study.given.values() if isinstance(r, stats.ThresholdMetrics)]
    if given and metrics is DEFAULT_METRICS:
        metrics = list(dict.fromkeys(chain(*given)))
    optima = (key for key in as_list(metrics) if key in ("f1", "youden", "mcc", "accuracy"))
    usual = page.usual_mark(next(optima, "youden"))
    marks = base.find_marks(mark, study.rocs, None, usual, study.train)
    results = {name: stats.ThresholdMetrics(roc, metrics) for name, roc in study.rocs.items()}
    has_band = band not in ("auto", False, None)
    view = partial(_figure, results=results, marks=marks, has_band=has_band, scale=scale)
    return base.build(page, base.in_panels(page, study, view))


def _figure(
    study: base.Study,
    results: Mapping[str, stats.ThresholdMetrics],
    marks: base.Marks,
    has_band: bool,
    scale: str,
) -> base.FigureData:
    results, marks, say, how, panels = study.own(results), study.own(marks), study.say, study.ci, {}
    keys = list(next(iter(results.values())).values)
    for name, panel_name in study.panel_names("metrics").items():
        bands = {key: results[name].band(key, **how.sampling) for key in keys if has_band}
        prefix = f"{name}: " if len(results) > 1 else ""
        own = base.shown(marks[name])
        axis = scale_with(own, study.peers(name), scale)
        panel = _metrics_panel(results[name], study.samples[name], own, bands, prefix, axis, say)
        if len(study.cohorts) > 1 or study.parent:
            panel.legends.append(draw.Table(notes=base.cases_note(study.rocs[name], 0, say)))
        panels[panel_name] = panel
    notes = shared_cases(study) if len(study.cohorts) == 1 else []
    rows = [draw.Row(heading(k, say), swatch=[panel.curves[prefix + k]], values={}) for k in keys]
    areas = [layer for layer in panel.layers if isinstance(layer, draw.Area)]
    rows += [base.band_row(areas, how.level, say)] if has_band else []
    subject, *cases = study.opening("Metrics by threshold", "Metrics by threshold")
    english = {key: heading(key, draw.Wording()) for key in keys}
    opening = [subject, f"Lines show {series(english.values())}."]
    shading = [captions.bands({english[k]: b for k, b in bands.items()}, say)] if has_band else []
    marked = [f"Marked: {m.label(say)}." for each in marks.values() for m in base.shown(each)]
    figure = base.figure_of(
        study,
        panels,
        series=keys,
        stats=results,
        caption=[*opening, *cases, *shading],
        methods=band_methods(
            {english[key]: each for key, each in bands.items()}, Topic.ACCURACY, say
        ),
        alt_text=[*opening, *marked],
        tables={"summary": [partial(base.auc_summary, study, marks)]},
        legends=[draw.Table(rows, notes=notes)],
        panel_ems=24,
    )
    base.add_cutoffs(figure, marks)
    return figure


def _metrics_panel(
    result: stats.ThresholdMetrics,
    sample: Sample,
    marks: list[base.Mark],
    bands: Mapping[str, stats.ThresholdBand],
    prefix: str,
    scale: ScoreScale,
    say: draw.Wording,
) -> base.PanelData:
    curves = {}
    for key, values in result.values.items():
        # A metric is undefined or infinite only in a run at either end.
        known = np.isfinite(values)
        run = slice(first := int(known.argmax()), first + int(known.sum()))
        # A value holds from its threshold to the next more lenient one, which lets in a case.
        points = result.thresholds[run], values[run]
        curves[key] = draw.Curve(*points, draw.Pen(key), name=prefix + key, label=key, stepped=True)
    is_named = sample.name != DEFAULT_NAME
    label = (
        say("Threshold of {name}", name=score_label(sample, say)) if is_named else say("Threshold")
    )
    x = replace(score_axis(sample, scale, label, say), column="threshold")
    low = min(0.0, *(curve.y.min(initial=0) for curve in curves.values()))
    high = max(1.0, *(curve.y.max(initial=0) for curve in curves.values()))
    span, headroom = high - low, _HEADROOM if marks else 0.02
    label = heading(next(iter(curves)), say) if len(curves) == 1 else say("Metric")
    y = draw.AxisData(label, "value", (low - 0.02 * span, high + headroom * span))
    y.is_rate = set(curves) <= set(RATES)
    y.ticks, top = draw.RoomyLocator(highest=high), (1.02 + headroom / 2) / (1.02 + headroom)
    lines = [mark.line(mark.label(say), top=top) for mark in marks]
    rows = [
        draw.Row("", swatch=[line], marks=[m.columns(say)])
        for m, line in zip(marks, lines, strict=True)
    ]
    layers = [*curves.values(), *lines]
    for key, band in bands.items():
        limits = band.low.repeat(2)[:-1], band.high.repeat(2)[:-1]
        layers.append(draw.band(band.thresholds.repeat(2)[1:], *limits, curves[key]))
    return base.PanelData(x, y, layers, [draw.Table(rows)] * bool(rows), corners=(), aspect=0.75)
