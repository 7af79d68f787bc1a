"""Precision-recall curves."""

from dataclasses import replace
from functools import partial
from operator import attrgetter
from typing import Any, Unpack

import numpy as np

from rocplots import draw, stats
from rocplots.figures import _base as base
from rocplots.figures._panels.class_figure import ClassFigure
from rocplots.figures._panels.classes import ClassView, read_averages, read_classes
from rocplots.figures._panels.metrics import Metric
from rocplots.figures._panels.roc import SpreadChoice
from rocplots.inputs import InputError, is_multiclass, setting
from rocplots.stats.inference.bootstrap import Seed
from rocplots.stats.results import is_result, named_results

_ISO_F1 = (0.2, 0.4, 0.6, 0.8)
_STEPS = "The area under each step line is its average precision (AP)."


@base.takes(base.Page)
def plot_pr(
    y_true: Any,
    y_score: Any = None,
    *,
    mark: Any = "auto",
    iso_f1: bool = False,
    classes: Any = None,
    average: Any = "auto",
    worst: int = 3,
    band: SpreadChoice = "auto",
    ci: base.IntervalChoice = "auto",
    level: float = 0.95,
    n_boot: int = 2000,
    rng: Seed = 0,
    **options: Unpack[base.Options],
) -> base.Plot:
    """Draw precision against recall, as steps whose area is the average precision.

    Parameters
    ----------
    y_true, y_score, level, n_boot, rng
        As in `plot_roc` or, for multiclass labels, `plot_multiclass_roc`. Results may also be of
        `rocplots.stats.PrecisionRecall`.
    mark : as in `plot_roc`
        For binary labels. By default, the best F1.
    iso_f1 : bool
        Add lines of equal F1.
    classes, average, worst
        For multiclass labels, as in `plot_multiclass_roc`. The averages are micro and macro.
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

    References
    ----------
    Yuan et al. 2015, Front Public Health 3:57.

    Examples
    --------
    >>> plot = plot_pr([0, 0, 0, 1, 1, 1], [0.1, 0.3, 0.6, 0.4, 0.7, 0.9])
    >>> round(plot.stats["Model"].average_precision, 3)
    0.917
    """
    page, how = base.Page(**options), base.IntervalOptions(ci, level, n_boot, rng)
    kinds = stats.MulticlassROC | stats.MulticlassPrecisionRecall
    if page.combine is not None:
        is_binary = True
    elif y_score is None:
        given = named_results(y_true, stats.ROC | stats.PrecisionRecall | kinds).values()
        is_binary = not any(is_result(result, kinds) for result in given)
    else:
        is_binary = not is_multiclass(y_true, y_score, classes, page)
    if is_binary:
        if not base.is_auto(average):
            raise InputError(f"{setting('average')} is for multiclass labels. Leave it out.")
        study = page.study(y_true, y_score, how, stats.PrecisionRecall, band=band)
        marks = base.find_marks(mark, study.rocs, None, page.usual_mark("f1", study), study.train)

        def view(part: base.Study) -> base.FigureData:
            return base.one_view("pr", pr_panel(part, part.own(marks), iso_f1), part)

        return base.build(page, base.in_panels(page, study, view))

    if not base.is_auto(mark) and mark is not None:
        raise InputError(f"{setting('mark')} is for binary labels. Leave it out.")
    results = {
        name: stats.MulticlassPrecisionRecall(each)
        if isinstance(each, stats.MulticlassROC)
        else each
        for name, each in read_classes(page, y_true, y_score, classes, kinds, how).items()
    }
    axes = partial(_axes, iso_f1, page.say)
    measure = ClassView(
        "pr",
        "One-vs-rest precision-recall curves",
        replace(Metric("ap").measure(page.say), column="average_precision"),
        "interval",
        attrgetter("outline"),
        axes,
    )
    averages = read_averages(average, ("micro", "macro"))
    figure = ClassFigure(results, measure, averages, worst, band, page, how).figure(facet=False)
    figure.caption += [_STEPS, *axes().sentences]
    return base.build(page, figure)


def pr_panel(study: base.Study, marks: base.Marks, iso_f1: bool = False) -> base.PanelData:
    results, say = study.results(stats.PrecisionRecall), study.say
    areas = study.intervals(results, "average_precision", "interval")
    panel, curves = (
        _axes(iso_f1, say),
        base.model_curves(study.points(results, attrgetter("outline"))),
    )
    panel.layers += curves.values()
    table = base.estimate_table(say("AP"), areas, say, curves)
    for (name, curve), row in zip(curves.items(), table.rows, strict=True):
        for mark in base.shown(marks[name]):
            if np.isnan(mark.point.ppv):
                panel.sentences.append(
                    f"A cut-off of {name} calls no case positive, and has no marker."
                )
            else:
                panel.layers.append(mark.marker(mark.point.tpr, mark.point.ppv, curve, row, say))
    for cohort, name in study.baselines(study.rocs).items():
        is_shared = cohort is None
        pen = draw.Pen(None if is_shared else name)
        panel.layers.append(draw.guide([0, 1], [study.rocs[name].prevalence] * 2, pen))
        label = say("Chance") if is_shared else say("Chance, {name}", name=cohort)
        panel.guides.append(draw.Row(label, swatch=panel.layers[-1:]))
    measure = replace(Metric("ap").measure(say), column="average_precision")
    return replace(
        panel,
        legends=[table],
        subject="Precision-recall curve",
        findings=[study.estimates(measure, areas)],
        sentences=[_STEPS, "Chance is level, at the prevalence.", *panel.sentences],
        description="Precision against recall.",
        stats=results,
        estimates={name: base.columns("average_precision", area) for name, area in areas.items()},
        marks=marks,
    )


def _axes(iso_f1: bool, say: draw.Wording) -> base.PanelData:
    x = draw.AxisData.of_rate(say("Recall (sensitivity)"), "recall")
    y = draw.AxisData.of_rate(say("Precision (PPV)"), "precision")
    panel = base.PanelData(x, y, [], corners=("lower left", "upper right", "lower right"))
    for f1 in _ISO_F1 if iso_f1 else ():
        recall = np.geomspace(least := f1 / (2 - f1), 1, 100)
        panel.layers.append(
            draw.guide(recall, f1 * recall / (2 * recall - f1), draw.Pen(dashes=(1.5, 2)))
        )
        panel.layers.append(
            draw.EdgeText(
                least,
                [say("{name} = {value}", name=say("F1"), value=say.rate(f1, 1))],
                is_quiet=True,
            )
        )
        panel.sentences = ["Dotted lines join points of equal F1."]
    return panel
