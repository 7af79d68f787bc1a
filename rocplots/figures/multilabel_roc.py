"""The ROC curve of each label of a multilabel model, under their averages."""

from typing import Any, Unpack

from rocplots import stats
from rocplots.figures import _base as base
from rocplots.figures._panels.roc import SpreadChoice
from rocplots.figures._panels.zoom import ZoomChoice
from rocplots.figures.multiclass_roc import class_rocs_figure
from rocplots.inputs import read_multilabel
from rocplots.stats.inference.bootstrap import Seed
from rocplots.stats.inference.comparison import Adjustment


@base.takes(base.Page)
def plot_multilabel_roc(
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
    """Draw the curve of each label that a case may have, or a panel per label for several models.

    Parameters
    ----------
    y_true : matrix, data frame, column names, or results of `rocplots.stats.multilabel_roc`
        A column for each label, with 1 where a case has it. Under ``nan_policy="omit"``, a missing
        label or score leaves its case out for that label alone.
    y_score : matrix, data frame, column names, fitted classifier, or a mapping of name to these
        A column of scores for each label. Named columns are matched to the labels by name.
    classes : sequence, optional
        The label of each column.
    average : {"micro", "macro"}, a list of these, or None
    compare, adjust, band, ci, level, n_boot, rng, zoom, facet, worst
        As in `plot_multiclass_roc`.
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
    >>> labels = [[1, 0], [1, 1], [0, 1], [0, 0]]
    >>> plot_multilabel_roc(labels, [[9, 2], [4, 8], [5, 7], [1, 3]]).stats["macro"].auc
    0.875
    """
    page, how = base.Page(**options), base.IntervalOptions(ci, level, n_boot, rng)
    if y_score is None:
        results = page.results(y_true, stats.MultilabelROC, how, classes=classes)
    else:
        samples = read_multilabel(y_true, y_score, classes, page)
        results = {name: stats.MultilabelROC(sample) for name, sample in samples.items()}
    shown = {"average": average, "band": band, "zoom": zoom, "facet": facet, "worst": worst}
    return base.build(
        page, class_rocs_figure(page, results, how, compare=compare, adjust=adjust, **shown)
    )
