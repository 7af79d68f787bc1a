"""Decision curves: the net benefit of acting on a model."""

import functools
from functools import partial
from operator import attrgetter
from typing import Any, Literal, Unpack

import numpy as np

from rocplots import draw, stats
from rocplots.figures import _base as base
from rocplots.figures._base.legends import row_name
from rocplots.figures._panels.benefit import BenefitText, average_treat_all, benefit_record
from rocplots.inputs import InputError, mention, setting
from rocplots.publish import captions
from rocplots.stats.inference.bootstrap import Seed
from rocplots.stats.repeats.repeats import derived
from rocplots.stats.results import is_result
from rocplots.stats.scores.scale import risk_reach

_BELOW_ZERO = 0.15  # of the greatest possible benefit
_DESCRIPTION = "Net benefit against threshold probability, beside treating all and treating none."
_DEFINITION = (
    "Net benefit is the share of true positives, less that of false positives weighted by the odds "
    "of the threshold."
)
_REFERENCES = (
    "Reference lines show treating all and treating none. Large negative values lie below the axis."
)


@base.takes(base.Page)
def plot_decision_curve(
    y_true: Any,
    y_score: Any = None,
    *,
    thresholds: Any = None,
    prevalence: float | None = None,
    band: Literal["auto", "pointwise"] | bool | None = "auto",
    compare: Any = "auto",
    paired: bool | None = None,
    level: float = 0.95,
    n_boot: int = 2000,
    rng: Seed = 0,
    **options: Unpack[base.Options],
) -> base.Plot:
    """Draw net benefit against the risk at which one would act, beside treating all and none.

    ``table()`` gives the net benefit at a few round thresholds, and ``table("source")`` at all.
    The text gives it at the tabulated threshold nearest each cohort's prevalence.
    ``table("comparisons")`` gives the differences between models.

    Parameters
    ----------
    y_true, y_score, compare, paired, level, n_boot, rng
        As in `plot_roc`. The scores must be probabilities of the positive class. Results may also
        be of `rocplots.stats.DecisionCurve`.
    thresholds : array-like, optional
        The risks at which to compute net benefit. By default, a fine grid over the risks in use.
    prevalence : float, optional
        That of the population, for case-control data.
    band : {"auto", "pointwise"}, bool or None
        Shade pointwise confidence bands. By default, for a single curve.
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
    Vickers and Elkin 2006, Med Decis Making 26:565–574.

    Examples
    --------
    >>> y, risk = [0, 0, 0, 1, 1, 1], [0.1, 0.3, 0.6, 0.4, 0.7, 0.9]
    >>> plot_decision_curve(y, risk, thresholds=[0.2, 0.5]).table()["net_benefit"].round(3).tolist()
    [0.417, 0.167]
    """
    page, how = base.Page(**options), base.IntervalOptions("auto", level, n_boot, rng)
    study = page.study(
        y_true,
        y_score,
        how,
        stats.DecisionCurve,
        "A decision curve",
        band=band,
        takes_time=True,
        paired=paired,
    )

    def view(part: base.Study) -> base.FigureData:
        panel = decision_panel(part, thresholds, prevalence, band, is_added=bool(page.earlier))
        figure = base.one_view("decision", panel, part)
        figure.tables = {
            "summary": [partial(benefit_record, *each, part, True) for each in panel.stats.items()]
        }
        return figure

    figure = base.in_panels(page, study, view)
    add_benefit_text(figure, BenefitText(study, figure.stats, compare, paired), "comparisons")
    return base.build(page, figure)


def add_benefit_text(figure: base.FigureData, text: BenefitText, table: str) -> None:
    figure.methods.append(text.methods)
    figure.results.append(text.results)
    if text.pairs:
        figure.tables[table] = [text.difference_records]
        figure.titles[table] = "Differences in net benefit"
        figure.further_tables[table] = text.has_differences


def decision_panel(
    study: base.Study,
    thresholds: Any,
    prevalence: float | None,
    band: Any = "auto",
    is_added: bool = False,
) -> base.PanelData:
    whole = functools.cache(partial(_results, study.whole, thresholds, prevalence))
    computed = study.once("decision", lambda name: whole()[study.long_names.get(name, name)])
    # Runs share their thresholds, so the first run gives them.
    results, say = {name: base.members(each)[0] for name, each in computed.items()}, study.say
    has_bands = (len(results) == 1 if band == "auto" else band) and not study.is_repeated
    bands = {name: each.band(**study.ci.sampling) for name, each in results.items() if has_bands}
    curves = base.model_curves(study.points(computed, attrgetter("thresholds", "net_benefit")))
    rows = [
        draw.Row(row_name(name, say), swatch=[curve], values={}) for name, curve in curves.items()
    ]
    table, sentences = draw.Table(rows), [_DEFINITION]
    if stated := {r.prevalence for r in results.values() if r.prevalence_is_stated}:
        share = say.numbers.percent(stated.pop())
        table.notes.append(say("At a prevalence of {share}", share=share))
        sentences.append(f"It is computed at a prevalence of {share}.")
    if any(np.isnan(result.net_benefit).any() for result in results.values()):
        sentences.append("A curve stops where none of those treated was followed to the horizon.")
    if bands:
        sentences.append(captions.bands(bands, say))

    # The limits, and not the data, hide large negative values.
    tops = [
        max(np.nanmax(r.net_benefit, initial=0), r.treat_all.max(), r.prevalence / 10)
        for r in results.values()
    ]
    best = max(tops + [np.nanmax(each.high, initial=0) for each in bands.values()])
    grid = np.concatenate([result.thresholds for result in results.values()])
    limits = grid.min() - 0.02 * np.ptp(grid), grid.max() + 0.02 * np.ptp(grid)
    guides = {}
    # Treating all depends on the prevalence, so cohorts that differ in it each get a line.
    for cohort, name in study.baselines(results).items():
        cohort = cohort or (name if is_added else None)
        pen = draw.Pen(cohort and name, 0.6, (6, 2.5), ink=None if cohort else 0.6)
        label = say("Treat all") if cohort is None else say("Treat all, {name}", name=cohort)
        treat_all = average_treat_all(computed[name])
        guides[label] = draw.Curve(results[name].thresholds, treat_all, pen, zorder=2)
    guides[say("Treat none")] = draw.Curve(
        [-1, 2], [0, 0], draw.Pen(None, 0.7, (1.2, 1.6)), zorder=2
    )
    shading = [draw.band(b.thresholds, b.low, b.high, curves[name]) for name, b in bands.items()]
    rows = [draw.Row(label, swatch=[line]) for label, line in guides.items()]
    rows += [base.band_row(shading, study.ci.level, say)] if bands else []
    return base.PanelData(
        draw.AxisData.of_rate(say("Threshold probability"), "", limits),
        draw.AxisData(say("Net benefit"), "", (-_BELOW_ZERO * best, 1.05 * best)),
        [*guides.values(), *curves.values(), *shading],
        [table],
        aspect=0.8,
        corners=("upper right", "lower left"),
        guides=rows,
        subject="Decision curve",
        sentences=[*sentences, _REFERENCES],
        description=_DESCRIPTION,
        stats=computed,
        source=[partial(benefit_record, *each, study, False) for each in computed.items()],
    )


def _results(study: base.Study, thresholds: Any, prevalence: float | None) -> dict[str, Any]:
    """Results that were given keep their own thresholds and prevalence, unless others are named."""

    def curve(name: str, grid: Any, share: float | None) -> Any:
        return derived(
            study.rocs[name], partial(stats.DecisionCurve, thresholds=grid, prevalence=share)
        )

    results = {}
    for name in [
        name for name, each in study.given.items() if is_result(each, stats.DecisionCurve)
    ]:
        given = base.members(study.given[name])[0]
        stated = given.prevalence if given.prevalence_is_stated else None
        grid = given.thresholds if thresholds is None else thresholds
        results[name] = curve(name, grid, stated if prevalence is None else prevalence)
    if own := [name for name in study.rocs if name not in results]:
        grid, reach = thresholds, max(map(risk_reach, study.samples.values()))
        if grid is None and (reach < 1 or study.is_repeated):
            rarest = min((study.rocs[name] for name in own), key=lambda roc: roc.prevalence)
            grid = stats.DecisionCurve(base.members(rarest)[0], None, prevalence).thresholds
            grid = grid[
                : max(int(grid.searchsorted(reach)), 5)
            ]  # beyond its risks, it treats nobody
        results = {name: results.get(name) or curve(name, grid, prevalence) for name in study.rocs}
    firsts = [base.members(result)[0] for result in results.values()]
    if min(len(result.thresholds) for result in firsts) < 2:
        raise InputError(f"{mention('thresholds')} must hold at least two risks to make a curve.")
    if len({r.prevalence_is_stated and r.prevalence for r in firsts}) > 1:
        raise InputError(
            f"These results are at different prevalences. Pass one as {setting('prevalence')}."
        )
    return results
