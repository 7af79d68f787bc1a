"""One-vs-rest ROC curves under their averages."""

from collections.abc import Mapping
from functools import partial
from typing import Any, Unpack

from rocplots import stats
from rocplots.figures import _base as base
from rocplots.figures._panels.class_figure import ClassFigure
from rocplots.figures._panels.classes import ClassView, read_averages, read_classes
from rocplots.figures._panels.roc import SpreadChoice, roc_axes
from rocplots.figures._panels.zoom import ZoomChoice, add_zoom
from rocplots.inputs import InputError, setting
from rocplots.publish.prose.estimates import auc_measure
from rocplots.stats.discrimination.curve import drawn_points
from rocplots.stats.inference.bootstrap import Seed
from rocplots.stats.inference.comparison import Adjustment


@base.takes(base.Page)
def plot_multiclass_roc(
    y_true: Any,
    y_score: Any = None,
    *,
    classes: Any = None,
    average: Any = ("micro", "macro"),
    compare: Any = "auto",
    adjust: Adjustment = "holm",
    band: SpreadChoice = "auto",
    ci: base.AreaChoice = "auto",
    level: float = 0.95,
    n_boot: int = 2000,
    rng: Seed = 0,
    zoom: ZoomChoice = "auto",
    facet: bool = False,
    worst: int = 3,
    **options: Unpack[base.Options],
) -> base.Plot:
    """Draw each class against the rest in a thin line, under bold averages.

    Parameters
    ----------
    y_true : array-like or column name
        Labels, a one-hot matrix or, with no `y_score`, a `rocplots.stats.MulticlassROC`.
    y_score : matrix, data frame, column names, classifier, or a mapping of name to these
        One column of any real scores for each class. Several models get a panel for each class.
    classes : sequence, optional
        The label of each column. By default the label that it is named for or, if the columns
        have no names, the labels in sorted order.
    average : {"micro", "macro", "weighted", "one_vs_one"}, a list of these, or None
        The area under each drawn average is its printed AUC.
    compare, adjust
        As in `plot_roc`, among several models. The caption has the difference in the macro average,
        and ``table("comparisons")`` that in each class.
    band : {"auto", "sd"} or None
        Shade the standard deviation of any runs or folds, as by default.
    ci, level, n_boot, rng
        As in `plot_roc`.
    zoom : "auto", bool or (fpr, tpr)
        As in `plot_roc`. ``"auto"`` enlarges the corner when all curves crowd it.
    facet : bool
        Give each class a small panel of its own, named by its label.
    worst : int
        With more than ten classes, how many of those with the lowest AUC to name.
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
    Hand and Till 2001, Mach Learn 45:171–186.

    Examples
    --------
    >>> scores = [[6, 3, 1], [2, 5, 3], [3, 4, 3], [1, 7, 2], [4, 2, 4], [5, 2.5, 2.5]]
    >>> plot_multiclass_roc([0, 0, 1, 1, 2, 2], scores).stats["macro"].auc
    0.75
    """
    page, how = base.Page(**options), base.IntervalOptions(ci, level, n_boot, rng)
    shown = {"average": average, "band": band, "zoom": zoom, "facet": facet, "worst": worst}
    results = read_classes(page, y_true, y_score, classes, stats.MulticlassROC, how)
    return base.build(
        page, class_rocs_figure(page, results, how, compare=compare, adjust=adjust, **shown)
    )


def class_rocs_figure(
    page: base.Page,
    results: Mapping[str, Any],
    ci: base.IntervalOptions,
    *,
    band: Any,
    compare: Any,
    adjust: Adjustment,
    average: Any = "auto",
    zoom: Any = "auto",
    facet: bool = False,
    worst: int = 3,
) -> base.FigureData:
    """The ROC curves of multiclass or of multilabel models."""
    axes = partial(roc_axes, page.say, [])
    measure = ClassView(
        "roc",
        "One-vs-rest ROC curves",
        auc_measure(page.say),
        "auc_interval",
        drawn_points,
        axes,
    )
    averages = read_averages(average, next(iter(results.values())).averages)
    models = ClassFigure(results, measure, averages, worst, band, page, ci)
    figure = models.figure(facet)
    figure.caption.append("The grey diagonal is chance.")
    models.compare(figure, compare, adjust)
    if not figure.places:
        add_zoom(figure, zoom)
    elif zoom not in ("auto", False, None):
        raise InputError(
            f"{setting('zoom')} is for one panel, and not for {setting('facet')}, several models "
            "or a "
            "grid. Choose one."
        )
    return figure
