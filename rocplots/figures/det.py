"""Detection error trade-off curves."""

from operator import attrgetter
from typing import Any, Unpack

import numpy as np

from rocplots import draw, stats
from rocplots.figures import _base as base
from rocplots.figures._panels.overlays import (
    Overlays,
    add_overlays,
    describe_overlays,
    read_overlays,
)
from rocplots.figures._panels.roc import SpreadChoice
from rocplots.publish.prose.estimates import Measure
from rocplots.stats.inference.bootstrap import Seed

_DEFINITION = "The equal error rate was that at which false positive and false negative rates met."


@base.takes(base.Page)
def plot_det(
    y_true: Any,
    y_score: Any = None,
    *,
    band: SpreadChoice = "auto",
    overlay: Any = None,
    ci: base.IntervalChoice = "auto",
    level: float = 0.95,
    n_boot: int = 2000,
    rng: Seed = 0,
    **options: Unpack[base.Options],
) -> base.Plot:
    """Draw misses against false alarms on normal-deviate axes, and mark the equal error rate.

    Parameters
    ----------
    y_true, y_score, overlay, level, n_boot, rng
        As in `plot_roc`. Results may also be of `rocplots.stats.DET`.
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
    >>> round(plot_det([0, 0, 0, 1, 1, 1], [0.1, 0.3, 0.6, 0.4, 0.7, 0.9]).stats["Model"].eer, 3)
    0.333
    """
    page, how = base.Page(**options), base.IntervalOptions(ci, level, n_boot, rng)
    study = page.study(y_true, y_score, how, stats.DET, band=band)
    overlays = read_overlays(overlay, study)
    figure = base.in_panels(
        page, study, lambda part: base.one_view("det", det_panel(part, overlays), part)
    )
    describe_overlays(figure, overlays)
    return base.build(page, figure)


def det_panel(study: base.Study, overlays: Overlays) -> base.PanelData:
    results, in_percent = study.results(stats.DET), study.say.habits.percent is not False
    say = study.say.in_percent if in_percent else study.say
    eers = study.intervals(results, "eer", "eer_interval")
    curves = base.model_curves(study.points(results, attrgetter("fpr", "fnr")))
    markers, estimates = {}, {}
    for name, result in results.items():
        markers[name] = draw.Marker(result.eer, result.eer, draw.Pen(name), curves[name])
        estimates[name] = base.columns("eer", eers[name])
        if isinstance(result, stats.DET):
            curves[name].result, curves[name].columns = result, {"threshold": "thresholds"}
            estimates[name] |= {"eer_threshold": result.eer_threshold}
    table = base.estimate_table(say("EER"), eers, say, curves, markers, kind="rate")
    is_off = any(result.eer in (0, 1) for result in results.values())
    limits, unit = (
        _limits([one for each in results.values() for one in base.members(each)]),
        " (%)" * in_percent,
    )
    panel = base.PanelData(
        draw.AxisData.of_rate(
            say("False positive rate" + unit), "fpr", limits, scale="probit", in_percent=in_percent
        ),
        draw.AxisData.of_rate(
            say("False negative rate" + unit), "fnr", limits, scale="probit", in_percent=in_percent
        ),
        [draw.guide([0, 1], [1, 0], is_chance=True), *curves.values(), *markers.values()],
        [table],
        corners=("lower left", "upper right"),
        subject="Detection error trade-off curve",
        sentences=[
            "Both axes are on the normal-deviate scale.",
            "Markers show the EER, and the grey line is chance.",
            *["Error rates of 0 and 100% lie off the axes."] * is_off,
        ],
        findings=[
            study.estimates(
                Measure(
                    "eer",
                    say("EER"),
                    "equal error rate",
                    _DEFINITION,
                    "percent" if in_percent else "rate",
                    "low",
                ),
                eers,
            )
        ],
        description="False negative rate against false positive rate.",
        stats=results,
        estimates=estimates,
    )
    add_overlays(panel, overlays, study)
    return panel


def _limits(results: list[stats.DET]) -> tuple[float, float]:
    """The same on both axes, and as far as there are points with both kinds of error."""
    low, high = 0.03, 0.65
    for result in results:
        fpr, fnr = result.fpr, result.fnr
        first = max(np.count_nonzero(fpr == 0), np.count_nonzero(fnr == 1))
        last = min(np.count_nonzero(fpr < 1), np.count_nonzero(fnr > 0)) - 1
        ends = [first, last] if first <= last else []
        rates = np.r_[fpr[ends], fnr[ends], [result.eer] * (0 < result.eer < 1)]
        low = min(low, 0.7 * rates.min(initial=1))
        high = max(high, 1 - 0.7 * (1 - rates.max(initial=0)))
    return low, high
