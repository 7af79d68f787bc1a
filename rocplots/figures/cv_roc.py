"""ROC curves over the folds of a cross-validation."""

from typing import Any, Unpack

from rocplots import stats
from rocplots.figures import _base as base
from rocplots.figures._panels.classes import read_classes
from rocplots.figures._panels.metrics import add_compared_metric, read_metrics
from rocplots.figures._panels.overlays import add_overlays, describe_overlays, read_overlays
from rocplots.figures._panels.roc import Scale, SpreadChoice, add_members, roc_panel, set_scales
from rocplots.figures.multiclass_roc import class_rocs_figure
from rocplots.inputs import InputError, is_multiclass, require_folds, setting
from rocplots.stats.inference.bootstrap import Seed
from rocplots.stats.inference.comparison import Adjustment
from rocplots.stats.results import named_results


@base.takes(base.Page)
def plot_cv_roc(
    y_true: Any,
    y_score: Any = None,
    *,
    band: SpreadChoice = "auto",
    show_folds: bool | None = None,
    mark: Any = "auto",
    metrics: Any = None,
    overlay: Any = None,
    compare: Any = "auto",
    margin: float | None = None,
    adjust: Adjustment = "holm",
    paired: bool | None = None,
    xscale: Scale = "linear",
    yscale: Scale = "linear",
    classes: Any = None,
    ci: base.AreaChoice = "auto",
    level: float = 0.95,
    n_boot: int = 2000,
    rng: Seed = 0,
    **options: Unpack[base.Options],
) -> base.Plot:
    """Draw each fold's ROC curve faintly, under their mean and a band of their spread.

    Parameters
    ----------
    y_true : array-like, column name, or results of `rocplots.stats.cv_roc`
        Labels of more than two classes give the figure of `plot_multiclass_roc`.
    y_score : out-of-fold scores, classifiers, or results of scikit-learn's ``cross_validate``
        Scores go with `folds`, and with `run` and `case` if the cross-validation was repeated.
        Copies of a classifier are fitted on `X`, by default in five stratified folds.
    band : {"auto", "sd"} or None
        Shade one standard deviation of the folds either side of the mean. That is their
        spread, and not a confidence band.
    show_folds : bool, optional
        Whether to draw each fold. By default, only for a single curve of up to 25 folds.
    mark : as in `plot_roc`
        Found on the pooled out-of-fold scores of each pass. By default there is none.
    compare, margin, adjust, paired
        As in `plot_roc`. The test is Nadeau and Bengio's corrected t test.
    classes : sequence, optional
        As in `plot_multiclass_roc`.
    metrics, overlay, xscale, yscale, ci, level, n_boot, rng
        As in `plot_roc`.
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
    LeDell et al. 2015, Electron J Stat 9:1583–1607. Nadeau and Bengio 2003, Mach Learn 52:239–281.

    Examples
    --------
    >>> y, scores = [0, 0, 1, 1] * 2, [0.1, 0.6, 0.4, 0.9, 0.2, 0.3, 0.7, 0.8]
    >>> plot_cv_roc(y, scores, folds=[1] * 4 + [2] * 4).stats["Model"].auc
    0.875
    """
    page, how = base.Page(**options), base.IntervalOptions(ci, level, n_boot, rng)
    if page.combine is not None:
        raise InputError(
            f"plot_cv_roc does not refit {setting('combine')} in each fold. Pass a classifier such "
            f"as LogisticRegression(), with the markers as {setting('X')}."
        )
    if y_score is None:
        named_results(y_true, stats.CrossValidatedROC)
    else:
        require_folds(y_score, page)
    if y_score is not None and is_multiclass(y_true, y_score, classes, page):
        binary = {"mark": not base.is_auto(mark) and mark, "metrics": metrics, "overlay": overlay}
        binary |= {
            "margin": margin,
            "show_folds": show_folds,
            "xscale": xscale == "log",
            "yscale": yscale == "log",
        }
        for name in [name for name, value in binary.items() if value]:
            raise InputError(f"{setting(name)} is for binary labels. Leave it out.")
        results = read_classes(page, y_true, y_score, classes, stats.MulticlassROC, how)
        figure = class_rocs_figure(page, results, how, band=band, compare=compare, adjust=adjust)
        return base.build(page, figure)
    study = page.study(y_true, y_score, how, band=band, paired=paired)
    asked = read_metrics(metrics, study)
    names = [metric.name for metric in asked]
    differences = base.Differences(study, compare, None, margin, adjust, paired, metrics=names)
    asked = add_compared_metric(asked, differences)
    marks = base.find_marks(mark, study.rocs, train=study.train)
    overlays, n_folds = (
        read_overlays(overlay, study),
        max(len(base.members(r)) for r in study.rocs.values()),
    )

    def view(part: base.Study) -> base.FigureData:
        panel = roc_panel(part, part.own(marks), {}, asked)
        if len(part.rocs) == 1 and n_folds <= 25 if show_folds is None else show_folds:
            add_members(panel, part)
        add_overlays(panel, overlays, part)
        set_scales(panel, part, xscale, yscale)
        figure = base.one_view("roc", panel, part)
        panel.legends += differences.legends(panel.curves, part)
        return figure

    figure = base.in_panels(page, study, view)
    differences.add_to(figure)
    describe_overlays(figure, overlays)
    return base.build(page, figure)
