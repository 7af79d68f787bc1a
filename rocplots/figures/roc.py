"""ROC curves of one or many models."""

from typing import Any, Literal, Unpack

import numpy as np

from rocplots import draw, references
from rocplots.figures import _base as base
from rocplots.figures._base.legends import add_estimates
from rocplots.figures._panels.metrics import add_compared_metric, read_metrics
from rocplots.figures._panels.overlays import add_overlays, describe_overlays, read_overlays
from rocplots.figures._panels.roc import BandChoice, read_bands, roc_panel, set_scales
from rocplots.figures._panels.zoom import ZoomChoice, add_zoom
from rocplots.inputs import InputError, check_range, setting
from rocplots.inputs.rows import timed_error
from rocplots.publish.prose.estimates import Measure
from rocplots.publish.prose.statements import Statement, Topic
from rocplots.publish.tables.columns import heading
from rocplots.stats.discrimination.area import AreaMethod
from rocplots.stats.inference.bootstrap import Seed
from rocplots.stats.inference.comparison import Adjustment


@base.takes(base.Page)
def plot_roc(
    y_true: Any,
    y_score: Any = None,
    *,
    ci: base.AreaChoice = "auto",
    level: float = 0.95,
    n_boot: int = 2000,
    rng: Seed = 0,
    mark: Any = "auto",
    prevalence: float | None = None,
    metrics: Any = None,
    overlay: Any = None,
    compare: Any = "auto",
    test: AreaMethod | None = None,
    margin: float | None = None,
    adjust: Adjustment = "holm",
    paired: bool | None = None,
    band: BandChoice | Literal["sd"] = "auto",
    smooth: Literal["binormal"] | bool | None = None,
    partial_fpr: tuple[float, float] | None = None,
    partial_tpr: tuple[float, float] | None = None,
    standardize: bool = False,
    xscale: Literal["linear", "log"] = "linear",
    yscale: Literal["linear", "log"] = "linear",
    zoom: ZoomChoice = None,
    drop_intermediate: bool = False,
    **options: Unpack[base.Options],
) -> base.Plot:
    """Draw ROC curves, with a table of AUCs, a marked cut-off and the differences between them.

    Parameters
    ----------
    y_true : array-like, column name, or results
        The true labels. Or, with no `y_score`, a `rocplots.stats.ROC` or a mapping of name to one.
    y_score : array-like, column name, fitted classifier, or several of these
        The scores. For several models, a mapping, a data frame or a list of column names.
    ci : {"auto", "delong", "bootstrap"} or None
        The method of the intervals. ``"delong"`` gives pROC's.
    level, n_boot, rng
        The confidence level, and the number and seed of any resamples.
    mark : criterion, threshold, constraint, a list of these, or None
        Such as ``"youden"``, ``0.5`` or ``{"specificity": 0.9}``; see `rocplots.stats.Rule`.
        A mapping from models' names gives each its own. A dict may also have a ``"label"``, and
        the ``"side"`` that the label names, ``"above"`` or ``"below"``.
        An `OperatingPoint` gives its threshold. By default Youden's, or none for runs, for panels,
        for several horizons and in the styles of machine learning; a ``FixedThresholdClassifier``
        or ``TunedThresholdClassifierCV`` is marked at its own threshold.
    prevalence : float, optional
        That at which PPV, NPV, F1, MCC and accuracy are computed and optimised, if not the
        sample's.
    metrics : list, optional
        The columns of the legend and the summary, in place of the AUC alone: ``"auc"``, ``"ap"``,
        ``"gini"``, ``"ks"``, ``{"fpr": 0.001}`` for the TPR there, ``{"tpr": 0.95}`` for the FPR.
        Differences are in the first of ``"auc"`` and ``"gini"``. With neither, none is printed
        unless `compare`, `test` or `margin` asks for it, which adds the AUC's column.
    overlay : mapping, optional
        Name to a published `Curve` or `Point`. In a grid, a panel's name may map to its own.
    compare : "auto", "all", a name, a pair of names, a list of pairs, or None
        Which differences to print. By default all for up to three curves, and else a joint test;
        models in groups are compared within each. One name gives each other curve minus that one.
    test : {"auto", "delong", "bootstrap"}, optional
        The method of the comparison, if not that of `ci`.
    margin : float, optional
        Also test that the first of each pair falls short of the second by less than this.
    adjust : "holm" or None
        Whether several pairs also get p-values that are adjusted for their number.
    paired : bool, optional
        Whether the curves are of the same cases, where no IDs say so. See `rocplots.stats.compare`.
    band : {"auto", "pointwise", "simultaneous", "sd"}, bool or None
        The band to shade. True is pointwise. By default only runs and folds have one, of their SD.
    smooth : "binormal" or True, optional
        Draw a fitted curve over the empirical one.
    partial_fpr, partial_tpr : (low, high), optional
        Shade, print and compare the partial AUC over this range.
    standardize : bool
        Give the partial AUC on McClish's scale, where chance is 0.5.
    xscale, yscale : {"linear", "log"}
        The scales of the FPR and the TPR.
    zoom : True or (fpr, tpr), optional
        Enlarge the top left corner, out to this FPR and down to this TPR.
    drop_intermediate : bool
        Leave out vertices that lie on a straight line.
    data : data frame, lazy frame or dict, optional
        Where column names are looked up. The engine of a lazy frame counts its rows.
    pos_label : label, optional
        The positive class. It may be left out for {0, 1}, {-1, 1} and booleans.
    direction : {"higher", "lower"} or mapping
        Which scores indicate the positive class, for all models or by model name.
    nan_policy : {"raise", "omit"}
        Whether a missing value is an error, or drops its row for all models.
    sample_weight, counts : array-like or column name, optional
        Sampling weights, of which only the ratios matter; and how many cases each row stands for.
    cluster, case : array-like or column name, optional
        The ID of the rows that are not independent, such as one patient's; and each row's own ID.
        Curves that share IDs are compared paired.
    by : array-like, column name, or a list of names, optional
        Splits the rows into groups, each with its own curve. Several columns are crossed.
    model : array-like or column name, optional
        Each row's model, in a long frame. `case` then pairs the models.
    run : array-like or column name, optional
        Each row's seed or repeat. The curve is their mean, and with `case` its interval allows for
        both runs and cases.
    col, row : array-like or column name, optional
        Split the rows into the columns and rows of a grid of panels. ``"model"``, ``"group"`` and
        ``"horizon"`` also serve.
    order : list, optional
        Names of models, groups and panels, in the order in which to show them.
    folds : array-like or column name, optional
        For out-of-fold scores, the fold in which each row was held out.
    cv : int or scikit-learn splitter, optional
        For a classifier, whose copies are then fitted on `X` for each split.
    X : array, data frame or column names, optional
        The features, when `y_score` is a scikit-learn classifier.
    time : array-like or column name, optional
        Follow-up times, for a censored outcome. `y_true` is then the status: `pos_label` is the
        event, and any value besides that and `censored` a competing event.
    horizon : time, list or mapping, optional
        The times to judge at. A mapping names them, or gives each model its own.
    censored : "auto", label, list of labels or None
        The statuses that mean censored, or None if nobody is. By default 0, or 1 if the event is 0.
    auc_error : float
        The most that an AUC may move, where a lazy frame's engine has to count its scores in bins.
    n_jobs : int, optional
        The most threads. By default one for each core, up to 8, and one in a worker of joblib.
    col_wrap : int, optional
        How many panels of `col` stand side by side. By default up to four.
    train : name, optional
        The group or panel on whose rows, pooled over any subgroups, cut-offs are chosen and
        combinations fitted. All curves take them unchanged.
    combine : mapping, optional
        A name to the markers that a logistic regression is to join, as in
        ``{"Both": ["crp", "pct"]}``. They are models or columns of `data`.
    outcome, subjects : str, optional
        What the text calls the positive class and the rows, as in "sepsis" and "patients".
    title : str, optional
        Printed as typed, and wrapped to fit.
    style : str or list, optional
        A style such as ``"nature"``, or several such as ``["talk", "dark"]``, which may include
        ``.mplstyle`` files and dictionaries. By default, the house style fills in each setting
        that you have not changed.
    width : "single", "double" or millimetres, optional
    palette : list, mapping or str, optional
        Colours in order, colours for some or all names, or the name of a seaborn palette.
    ax : axes, or a sequence of axes for a figure of several panels, optional
        Draw on your own axes, which keep their look.
    words : mapping, optional
        Replacements for built-in phrases. `Plot.words` lists those of a figure.
    number_format : NumberFormat, optional
    legend : str or False, optional
        A location of matplotlib's, which is obeyed; ``"below"`` or ``"right"``; or False for none.
    label : str, optional
        A template for each entry, such as ``"{name}: AUC = {auc:.2f} ({low:.2f}–{high:.2f})"``.
        Its fields are `name`, the first column's `estimate`, and the figure's other numbers.
        `low` and `high` are the limits of the number before them.
    show_n : bool, optional
        Whether to print the line with n. In the styles of machine learning, True adds prevalence.
    percent : bool, optional
        Give rates and their axes in percent, in printed tables and the caption too.
    xlabel, ylabel : str, optional
    linestyle, linewidth : optional
        As in matplotlib, for all curves or as a mapping from the names of curves, models or groups.
    highlight : name or list of names, optional
        Drawn bold and on top, with the others muted.
    fontsize : float, optional
        That of the axis labels, in points. Other type keeps its proportion.
    math : bool
        Whether ``$...$`` in names and titles is mathematics.

    Returns
    -------
    Plot

    References
    ----------
    DeLong et al. 1988, Biometrics 44:837–845.

    Examples
    --------
    >>> plot = plot_roc([0, 0, 0, 1, 1, 1], [0.1, 0.3, 0.6, 0.4, 0.7, 0.9])
    >>> plot.table()[["auc", "threshold"]].round(3)
         auc  threshold
    0  0.889        0.7
    """
    page = base.Page(**options)
    study = page.study(
        y_true,
        y_score,
        base.IntervalOptions(ci, level, n_boot, rng),
        band=band,
        single="A binormal fit" * bool(smooth),
        takes_time=True,
        paired=paired,
    )
    if smooth and page.say.habits.is_timed:
        raise timed_error("A binormal fit")
    study = study.without_intermediate() if drop_intermediate else study
    strip = _read_strip(partial_fpr, partial_tpr, standardize)
    asked = read_metrics(metrics, study)
    names = [metric.name for metric in asked]
    differences = base.Differences(study, compare, test, margin, adjust, paired, strip, None, names)
    asked = add_compared_metric(asked, differences)
    marks = base.find_marks(
        mark, study.rocs, prevalence, page.usual_mark("youden", study), study.train
    )
    overlays = read_overlays(overlay, study)

    def view(part: base.Study) -> base.FigureData:
        panel = roc_panel(part, part.own(marks), read_bands(band, part), asked)
        if strip:
            _add_partial_areas(panel, part, strip)
        if smooth:
            _add_binormal_fits(panel, part)
        add_overlays(panel, overlays, part)
        set_scales(panel, part, xscale, yscale)
        figure = base.one_view("roc", panel, part, prevalence)
        panel.legends += differences.legends(panel.curves, part)
        add_zoom(figure, zoom, part.panel_parts)
        return figure

    figure = base.in_panels(page, study, view)
    if (
        base.is_auto(mark)
        and page.usual_mark("youden")
        and not (study.is_repeated or page.say.habits.is_timed or any(marks.values()))
    ):
        figure.unmarked = "youden"
    differences.add_to(figure)
    describe_overlays(figure, overlays)
    return base.build(page, figure)


def _read_strip(fpr: Any, tpr: Any, standardize: bool) -> dict[str, Any]:
    """The keywords of a partial AUC, or none."""
    for name, span in (("partial_fpr", fpr), ("partial_tpr", tpr)):
        if span is not None:
            check_range(name, span)
    if fpr is None and tpr is None and standardize:
        raise InputError(
            f"{setting('standardize')} is for a partial AUC. Add {setting('partial_fpr')} or "
            f"{setting('partial_tpr')}."
        )
    return (
        {} if fpr is None and tpr is None else {"fpr": fpr, "tpr": tpr, "standardize": standardize}
    )


def _add_partial_areas(panel: base.PanelData, study: base.Study, strip: dict[str, Any]) -> None:
    """Shade what each partial AUC measures, and add its column and its sentences."""
    say, on_fpr, is_standard = study.say, strip["fpr"] is not None, bool(strip["standardize"])
    low, high = strip["fpr" if on_fpr else "tpr"]

    def span(say: draw.Wording) -> str:
        unit = 100 if say.habits.percent else 1
        ends = {
            "low": say.numbers.given(unit * low),
            "high": say.numbers.given(unit * high) + "%" * (unit > 1),
        }
        return say("FPR {low}–{high}" if on_fpr else "TPR {low}–{high}", **ends)

    areas, key = (
        study.intervals(study.rocs, "partial_auc", "partial_auc_interval", **strip),
        "partial_auc_mcclish" if is_standard else "partial_auc",
    )
    # Several tints would muddy each other, or pass for a band, so then only the range is shaded.
    is_alone = len(study.rocs) == 1 and not (panel.guides or study.is_repeated)
    panel.layers += [] if is_alone else [draw.Strip(low, high, on_fpr)]
    for name, roc in study.rocs.items():
        panel.estimates[name] |= base.columns(key, areas[name])
        if not is_alone:
            continue
        along, across = (roc.fpr, roc.tpr) if on_fpr else (roc.tpr, roc.fpr)
        inside = slice(along.searchsorted(low), along.searchsorted(high, "right"))
        ends, floor = np.interp([low, high], along, across), 0 if on_fpr else 1
        if along[inside.start] == low:
            ends[0] = across[inside.start]
        x = np.r_[low, low, along[inside], high, high]
        y = np.r_[floor, ends[0], across[inside], ends[1], floor]
        panel.layers.append(draw.Area(*((x, y) if on_fpr else (y, x)), panel.curves[name]))
    add_estimates(panel.legends[0], say("pAUC"), areas, say)
    phrase = "Standardised pAUC: {strip}" if is_standard else "pAUC: {strip}"
    panel.guides.append(draw.Row(say(phrase, strip=span(say)), swatch=panel.layers[-1:]))
    noun, over = "standardised " * is_standard + "partial AUC", span(say.english)
    rate = f"{'false' if on_fpr else 'true'} positive rates of {over[4:]}"
    scale = f", and standardised ({references.MCCLISH.label})" * is_standard
    measure = Measure(
        key,
        heading(key, say),
        noun,
        f"The partial AUC was taken over {rate}{scale}.",
        references=(references.MCCLISH,) * is_standard,
        footnote=f"The partial AUC is over {over}{scale}.",
        legend_heading=say("pAUC"),
    )
    panel.findings.append(study.estimates(measure, areas))
    panel.sentences.insert(-1, f"The {noun} is over the shaded range.")


def _add_binormal_fits(panel: base.PanelData, study: base.Study) -> None:
    say, places = study.say, study.say.places_for(study.aucs.values())
    for name, empirical in panel.curves.items():
        fit, label = study.rocs[name].smooth(), say("{name}, binormal", name=name)
        empirical.pen = draw.Pen(name, 0.6)
        curve = draw.Curve(fit.fpr, fit.tpr, draw.Pen(name, 1.25), name=label, label=label)
        panel.layers.append(curve)
        panel.guides.append(draw.Row(label, say.column([fit.auc], places=places), [curve]))
        panel.estimates[name]["binormal_auc"] = fit.auc
    panel.sentences.insert(-1, "Bold curves are binormal fits to the thin empirical ones.")
    text = "Binormal curves were fitted by least squares on probit axes."
    panel.methods.append(Statement(Topic.DISCRIMINATION, text))
