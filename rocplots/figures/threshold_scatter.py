"""Each case's score against a feature, with the errors that a threshold makes."""

import datetime
from collections.abc import Mapping
from functools import partial
from typing import Any, Unpack

import matplotlib.dates as mdates
import numpy as np

from rocplots import draw, stats
from rocplots.figures import _base as base
from rocplots.figures._panels.scores import (
    ScaleChoice,
    class_names,
    infinite_scores,
    scale_with,
    score_axis,
    score_label,
)
from rocplots.inputs import Array, InputError, Sample, mention, setting
from rocplots.publish.tables.records import Record
from rocplots.stats.inference.bootstrap import Seed
from rocplots.stats.thresholds.confusion import called_positive
from rocplots.stats.thresholds.rules import DEFAULT_THRESHOLD

_OUTCOMES = ("True negative", "False positive", "True positive", "False negative")


@base.takes(base.Page)
def plot_threshold_scatter(
    y_true: Any,
    y_score: Any = None,
    x: Any = None,
    mark: Any = "auto",
    *,
    truth: bool = False,
    scale: ScaleChoice = "auto",
    ci: base.AreaChoice = "auto",
    level: float = 0.95,
    n_boot: int = 2000,
    rng: Seed = 0,
    **options: Unpack[base.Options],
) -> base.Plot:
    """Draw scores against a feature, with thresholds as lines and the errors filled in.

    The panels are ``"scores"`` and, with `truth`, ``"truth"``; with several models,
    ``"scores: name"``.

    Parameters
    ----------
    y_true, y_score, ci, level, n_boot, rng
        As in `plot_roc`. The intervals are in the tables.
    x : array-like or column name, optional
        Numbers or dates. By default, the order of the rows.
    mark : as in `plot_roc`
        By default ``[0.5, "f1"]``, less 0.5 unless the scores lie in [0, 1]. A given threshold
        is dashed, and an optimum solid. Errors are those of the last mark.
    truth : bool
        Add a panel of the true class against `x`.
    scale : {"auto", "linear", "log"}
        The score axis, as in `plot_hist_roc`.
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
    >>> plot = plot_threshold_scatter([0, 0, 0, 1, 1, 1], [0.1, 0.3, 0.6, 0.4, 0.7, 0.9])
    >>> plot.table()[["threshold", "f1"]].round(3)
       threshold     f1
    0        0.5  0.667
    1        0.4  0.857
    """
    page, how = base.Page(**options), base.IntervalOptions(ci, level, n_boot, rng)
    study = page.study(y_true, y_score, how, single="A plot of each case's score", x=x)
    # Keyed by model, since all curves of a model share their cut-offs under ``train=``.
    non_risk_models = {sample.key.model for sample in study.samples.values() if not sample.is_risk}
    usual = {
        key.model: ["f1"] if key.model in non_risk_models else [DEFAULT_THRESHOLD, "f1"]
        for key in study.keys.values()
    }
    marks = base.find_marks(mark, study.rocs, None, usual, study.train)
    view = partial(_figure, marks=marks, x=x, truth=truth, scale=scale)
    return base.build(page, base.in_panels(page, study, view))


def _figure(
    study: base.Study, marks: base.Marks, x: Any, truth: bool, scale: str
) -> base.FigureData:
    say, marks, names = study.say, study.own(marks), study.panel_names("scores")
    x_name = x if isinstance(x, str) else getattr(x, "name", None)
    label, first = (
        say("Row") if x is None else str(x_name or say("x")),
        next(iter(study.samples.values())),
    )
    if truth and len(study.cohorts) > 1 and (study.parent or not study.panel_parts):
        raise InputError(f"{setting('truth')} draws one set of rows. Plot each group on its own.")
    pens = draw.Pen(str(first.labels[0])), draw.Pen(str(first.labels[1]))
    panels = {"truth": _truth_panel(first, pens, say)} if truth else {}
    for name, roc in study.rocs.items():
        panel = panels[names[name]] = _scores_panel(
            roc, base.shown(marks[name]), pens, scale, study
        )
        panel.x.label = label
    subject, *cases = study.opening("Scores", "Scores")
    opening = f"{subject} The horizontal axis is {'row order' if x is None else label}."
    marked = [f"{m.label(say)}." for each in marks.values() for m in base.shown(each)]
    figure = base.figure_of(
        study,
        panels,
        series=[pen.series for pen in pens],
        caption=[
            opening,
            *cases,
            _key_sentence(study.rocs, marks),
            *infinite_scores(study.samples.values(), say),
        ],
        alt_text=[
            opening,
            "Colour shows the true class, and horizontal lines the cut-offs.",
            *marked,
        ],
        tables={"summary": [partial(base.auc_summary, study, marks)]},
        main=next(iter(names.values())),
        most_across=1,
    )
    base.add_cutoffs(figure, marks)
    return figure


def _x_axis(sample: Sample) -> tuple[draw.AxisData, Array]:
    """The axis, and each row's place on it."""
    values = sample.extra.get("x", np.arange(1.0, len(sample.score) + 1))
    are_dates = isinstance(values[0], datetime.date | np.datetime64)
    try:
        places = np.asarray(mdates.date2num(values) if are_dates else values, dtype=float)
    except TypeError, ValueError:
        raise InputError(
            f"{mention('x')} must hold numbers or dates, not {values[:1].tolist()[0]!r}."
        ) from None
    if not np.isfinite(places).all():
        raise InputError(f"{mention('x')} has infinite values, which have no place on an axis.")
    margin = 0.03 * np.ptp(places) or 0.5
    axis = draw.AxisData("", "", (places.min() - margin, places.max() + margin))
    axis.ticks = "dates" if are_dates else None if "x" in sample.extra else "whole"
    return axis, places


def _scores_panel(
    roc: stats.ROC,
    marks: list[base.Mark],
    pens: tuple[draw.Pen, draw.Pen],
    kind: str,
    study: base.Study,
) -> base.PanelData:
    sample, say, (x, places) = roc.sample, study.say, _x_axis(roc.sample)
    scale = scale_with(marks, study.peers(roc.name), kind)
    wrong = sample.positive != called_positive(sample, marks[-1].point) if marks else False
    heights = np.clip(sample.score, scale.low, scale.high, dtype=float)
    points = draw.Scatter(places, heights, sample.positive, wrong, pens, sample.weight)
    # A given threshold is judged by the criterion beside it, so that the two compare.
    criterion, lines = next((mark.rule for mark in marks if mark.rule.chosen_on_data), None), []
    for mark in marks:
        findings = mark.findings(say, None if mark.rule.chosen_on_data else criterion)
        lines.append(mark.line("\n".join(filter(None, [mark.title, mark.cut(say), *findings]))))
    table = draw.Table(notes=base.cases_note(roc, study.n_dropped, say))
    if marks:
        point = marks[-1].point
        for at, count in enumerate((point.tn, point.fp, point.tp, point.fn)):
            table.rows.append(
                draw.Row(
                    say(_OUTCOMES[at]),
                    [say.numbers.count(count)],
                    [points.part(at)],
                    values={"n": count},
                )
            )
        if len(marks) > 1:
            table.notes.insert(0, say("Outcomes at {cutoff}", cutoff=marks[-1].named_cut(say)))
    else:
        names = enumerate(class_names(sample, say))
        table.rows = [draw.Row(name, swatch=[points.part(2 * at)], values={}) for at, name in names]
    values = {
        "x": sample.extra.get("x", places),
        "score": sample.score,
        "positive": sample.positive,
    }
    values |= {} if sample.weight is None else {"weight": sample.weight}
    y, source = (
        score_axis(sample, scale, score_label(sample, say), say),
        Record({"name": roc.name, **values}),
    )
    return base.PanelData(
        x,
        y,
        [points, *lines],
        [table],
        corners=(),
        aspect=0.85,
        source=[source],
        shares_names=False,
    )


def _truth_panel(
    sample: Sample, pens: tuple[draw.Pen, draw.Pen], say: draw.Wording
) -> base.PanelData:
    x, places = _x_axis(sample)
    y = draw.AxisData("", "", (-0.6, 1.6), names=dict(enumerate(class_names(sample, say))))
    heights = sample.positive + np.random.default_rng(0).uniform(-0.3, 0.3, len(places))
    points = draw.Scatter(places, heights, sample.positive, False, pens, sample.weight)
    return base.PanelData(x, y, [points], aspect=0.22)


def _key_sentence(rocs: Mapping[str, stats.ROC], marks: base.Marks) -> str:
    is_shaded = any(len(roc.sample.score) > draw.MOST_MARKERS for roc in rocs.values())
    key = (
        "Shading gives the density of cases by true class"
        if is_shaded
        else "Each point is a row, marked by its true class"
    )
    if not any(map(base.shown, marks.values())):
        return key + "."
    lines = [mark for each in marks.values() for mark in base.shown(each)]
    which = " at the cut-off named in the legend" if len(lines) > len(marks) else ""
    sentence = f"{key}, with errors{which} {'darker' if is_shaded else 'filled'}."
    if len({mark.rule.chosen_on_data for mark in lines}) == 1:
        return sentence
    return f"{sentence} Dashed lines are given cut-offs, and solid ones were chosen on data."
