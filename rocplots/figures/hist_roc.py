"""The score distribution of each class, beside the ROC curve."""

from dataclasses import replace
from functools import partial
from typing import Any, Literal, Unpack

from rocplots.figures import _base as base
from rocplots.figures._base.legends import complete
from rocplots.figures._panels.overlays import add_overlays, describe_overlays, read_overlays
from rocplots.figures._panels.roc import BandChoice, read_bands, roc_panel
from rocplots.figures._panels.scores import ScaleChoice, scale_with, score_panel
from rocplots.inputs import InputError, setting
from rocplots.publish import captions
from rocplots.stats.inference.bootstrap import Seed

_FEW_VERTICES = 41
_SUBJECT = "Scores by true class, and the ROC curve"


@base.takes(base.Page)
def plot_hist_roc(
    y_true: Any,
    y_score: Any = None,
    *,
    kind: Literal["hist", "density", "strip", "violin"] = "hist",
    bins: Any = "auto",
    stacked: bool = False,
    density: bool | None = None,
    scale: ScaleChoice = "auto",
    mark: Any = "auto",
    overlay: Any = None,
    ci: base.AreaChoice = "auto",
    level: float = 0.95,
    n_boot: int = 2000,
    rng: Seed = 0,
    band: BandChoice = "auto",
    vertices: bool | None = None,
    drop_intermediate: bool = False,
    **options: Unpack[base.Options],
) -> base.Plot:
    """Draw each class's scores beside the ROC curve that they make, with a row per model.

    The panels are ``"hist"`` and ``"roc"``; with several models, ``"hist: name"`` and
    ``"roc: name"``.

    Parameters
    ----------
    y_true, y_score, mark, overlay, ci, level, n_boot, rng, band, drop_intermediate
        As in `plot_roc`. A marked cut-off shows in both panels.
    kind : {"hist", "density", "strip", "violin"}
    bins : "auto", a number, or edges
        Shared by the two classes.
    stacked : bool
        Stack the bars, in place of overlaying them.
    density : bool, optional
        Scale each class to the same area. By default, only if one has under 10% of the cases.
    scale : {"auto", "linear", "log"}
        The score axis. ``"auto"`` is linear unless a long tail would hide the bulk.
    vertices : bool, optional
        Show the vertices of the curve. By default, only if there are few.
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
    >>> plot = plot_hist_roc([0, 0, 0, 1, 1, 1], [0.1, 0.3, 0.6, 0.4, 0.7, 0.9])
    >>> list(plot.axes)
    ['hist', 'roc']
    """
    if kind != "hist" and (not base.is_auto(bins) or stacked or density is not None):
        raise InputError(
            f"{setting('bins')}, {setting('stacked')} and {setting('density')} are for "
            f"{setting('kind', 'hist')}. Leave them out."
        )
    page, how = base.Page(**options), base.IntervalOptions(ci, level, n_boot, rng)
    study = page.study(y_true, y_score, how, single="A distribution of scores")
    study = study.without_intermediate() if drop_intermediate else study
    marks = base.find_marks(mark, study.rocs, None, page.usual_mark("youden"), study.train)
    bars, overlays = (
        {"bins": bins, "stacked": stacked, "density": density},
        read_overlays(overlay, study),
    )

    def view(part: base.Study) -> base.FigureData:
        own, bands, say = part.own(marks), read_bands(band, part), part.say
        panels, source, sentences = {}, list[Any](), list[str]()
        for name, roc in part.rocs.items():
            axis = scale_with(base.shown(own[name]), part.peers(name), scale)
            left = score_panel(roc, base.shown(own[name]), say, kind, axis, **bars)
            alone = replace(part, rocs={name: roc})
            right = roc_panel(alone, own, bands)
            right.curves[name].dotted = (
                len(roc.fpr) <= _FEW_VERTICES if vertices is None else vertices
            )
            add_overlays(right, overlays, alone)
            complete(right.legends[0], alone, [right], right.guides)
            source, sentences = [*source, *left.source], [*sentences, *left.sentences]
            panels[part.panel_names("hist")[name]] = replace(left, source=(), shares_names=False)
            panels[part.panel_names("roc")[name]] = right
        opening = part.opening(_SUBJECT, _SUBJECT + "s")
        figure = base.figure_of(
            part,
            panels,
            caption=[*opening, *dict.fromkeys(sentences), *right.sentences],
            alt_text=[opening[0], captions.values(part.auc_estimates, say)],
            findings=[part.auc_estimates],
            tables={"summary": [partial(base.auc_summary, part, own)], "source": source},
            main=list(panels)[1],
            width="double",
            most_across=2,
            width_ratios=(1.35, 1),
        )
        base.add_cutoffs(figure, own)
        return figure

    figure = base.in_panels(page, study, view)
    describe_overlays(figure, overlays)
    return base.build(page, figure)
