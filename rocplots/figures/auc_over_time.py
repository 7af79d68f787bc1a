"""The AUC for an event by each time, over the numbers at risk."""

from collections.abc import Mapping, Sequence
from functools import partial
from operator import attrgetter
from typing import Any, Literal, Unpack

import numpy as np

from rocplots import draw, stats
from rocplots.draw.axes.ticks import StepLocator
from rocplots.figures import _base as base
from rocplots.figures._base.legends import omitted, row_name
from rocplots.inputs import DEFAULT_NAME, Array, CurveKey, InputError, Sample, as_list, setting
from rocplots.inputs.follow_up import count_at_risk
from rocplots.inputs.keys import Horizon
from rocplots.publish import captions
from rocplots.publish.prose import follow_up, naming
from rocplots.stats.discrimination.area import AreaMethod
from rocplots.stats.inference.bootstrap import Seed
from rocplots.stats.inference.comparison import Adjustment
from rocplots.stats.results import rekeyed
from rocplots.stats.survival.over_time import compute_horizon_rocs, over_time, with_default_horizons

_MOST_STEPS = 10


@base.takes(base.Page)
def plot_auc_over_time(
    y_true: Any,
    y_score: Any = None,
    *,
    band: Literal["auto", "pointwise"] | bool | None = "auto",
    ci: base.AreaChoice = "auto",
    level: float | None = None,
    n_boot: int = 2000,
    rng: Seed = 0,
    compare: Any = "auto",
    test: AreaMethod | None = None,
    adjust: Adjustment = "holm",
    paired: bool | None = None,
    **options: Unpack[base.Options],
) -> base.Plot:
    """Draw the AUC for an event by each time, with its band and the numbers at risk.

    The curves run from the tenth event to the last `horizon`. The tables and the text are of the
    horizons, which by default are round times at which ten are still at risk.

    Parameters
    ----------
    y_true, y_score, ci, level, n_boot, rng, compare, test, adjust, paired
        As in `plot_roc`. Models are compared at each horizon, in the tables and the text. Or
        pass only results of `rocplots.stats.auc_over_time` or `rocplots.stats.roc`.
    band : {"auto", "pointwise"}, bool or None
        Shade pointwise confidence bands, as by default.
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
    Blanche et al. 2013, Stat Med 32:5381–5397.

    Examples
    --------
    >>> died, years = [1, 1, 0, 1, 0, 1, 0, 0], [1, 2, 3, 4, 5, 6, 7, 8]
    >>> plot = plot_auc_over_time(died, [9, 5, 3, 7, 6, 2, 4, 1], time=years, horizon=[2, 5])
    >>> plot.table()["n_at_risk"].tolist()
    [6, 3]
    """
    page, how = base.Page(**options), base.IntervalOptions(ci, level, n_boot, rng)
    if y_score is None and page.time is None:
        y_true = _expand_results(y_true, how)
    else:
        with_default_horizons(y_true, page)
    if band not in ("auto", "pointwise", True, False, None):
        raise InputError(f"The AUC over time has a pointwise band. Leave out {setting('band')}.")
    study = page.study(y_true, y_score, how, takes_time=True, paired=paired)
    if not all(sample.is_timed for sample in study.samples.values()):
        raise InputError(
            f"The AUC over time needs follow-up times. Compute the results with {setting('time')}."
        )
    if "horizon" in study.panel_parts:
        raise InputError("The horizons lie along the x axis, so they cannot make panels.")
    differences, say = base.Differences(study, compare, test, None, adjust, paired), page.say
    has_band, known = bool(band and how.method), dict[str, stats.AUCOverTime]()
    horizons = sorted({key.horizon for key in study.keys.values() if key.horizon})

    def view(part: base.Study) -> base.FigureData:
        results, keys = dict[str, stats.AUCOverTime](), dict[str, CurveKey]()
        for name, own in _series(part).items():
            if (long := part.long_names.get(own[0], own[0])) not in known:
                times = [time for each in own if (time := part.keys[each].horizon)]
                known[long] = over_time(study.samples[long], times, how.method, **how.sampling)
            results[name], keys[name] = known[long], part.keys[own[0]].untimed
        panel = _panel(part, results, _time_axis(page, horizons), has_band)
        return base.figure_of(
            part,
            {"auc": panel},
            series=list(results),
            looks=keys,
            stats=results,
            findings=[part.auc_estimates],
            printed=[],
            caption=[""],
            alt_text=[],
        )

    figure = base.in_panels(page, study, view)
    subject = captions.subject(
        "Time-dependent area under the ROC curve (AUC)",
        {key.untimed: None for key in study.keys.values()},
        say,
        "Time-dependent areas under the ROC curve (AUC)",
    )
    figure.caption = [subject, *figure.caption[1:], *captions.cases(study.rocs, say)]
    figure.caption.append("At each time, the AUC is for the event by then.")
    figure.caption += [captions.bands(known, say)] if has_band else []
    figure.caption.append("The grey line is chance.")
    figure.alt_text = [subject, "AUC against time.", captions.values(study.auc_estimates, say)]
    figure.tables["summary"] = [partial(base.auc_summary, study, {})]
    differences.add_to(figure, is_drawn=False)
    return base.build(page, figure)


def _expand_results(results: Any, options: base.IntervalOptions) -> Any:
    """Replace `AUCOverTime` results by their ROC curves, and adopt their interval options."""
    named: list[tuple[str | None, Any]]
    if isinstance(results, Mapping):
        named = [(str(name), result) for name, result in results.items()]
    else:
        named = [(None, result) for result in as_list(results)]
    if not named or not all(isinstance(result, stats.AUCOverTime) for _, result in named):
        return results
    stored, *others = (result.interval_options for _, result in named)
    if not options.is_level_named and all(stored["level"] == other["level"] for other in others):
        options.level = stored["level"]
    if options.method == "auto" and all(stored["method"] == other["method"] for other in others):
        options.method, options.n_boot, options.rng = (
            stored[name] for name in ("method", "n_boot", "rng")
        )
    rocs = [roc for name, result in named for roc in compute_horizon_rocs(result, name)]
    model_count = len({roc.sample.key.model for roc in rocs})
    return [rekeyed(roc, roc.sample.key, model_count) for roc in rocs]


def _series(study: base.Study) -> dict[str, list[str]]:
    """The name of each line, with those of its ROC curves at the horizons."""
    n_models, found = len({key.model for key in study.keys.values()}), dict[str, list[str]]()
    for name, key in study.keys.items():
        found.setdefault(key.untimed.name(n_models) or DEFAULT_NAME, []).append(name)
    return found


def _time_axis(page: base.Page, horizons: Sequence[Horizon]) -> draw.AxisData:
    """Its ticks fall on the horizons, if those have names or lie on even steps."""
    say, unit, last = page.say, horizons[0].unit, float(horizons[-1])
    room = last * (0.03 if page.col is None else 0.06)  # or two panels' numbers would meet
    axis = draw.AxisData(say("Time"), "time", (-room, last + room))
    if horizons[1:] and any(str(h) != str(Horizon.of(h, "", unit, True)) for h in horizons):
        unit, numbers = naming.shared_unit(list(map(str, horizons)))
        axis.names = {0: "0", **dict(zip(map(float, horizons), numbers, strict=True))}
    step = float(np.diff([0, *horizons]).min())
    steps = np.array(horizons) / step
    is_even = horizons[1:] and steps[-1] <= _MOST_STEPS and np.allclose(steps, steps.round())
    axis.ticks = StepLocator(step) if is_even else draw.RoomyLocator(lowest=0)
    axis.label = say("Time ({unit})", unit=say(f"{unit}s")) if unit else axis.label
    return axis


def _panel(
    study: base.Study, results: Mapping[str, stats.AUCOverTime], x: draw.AxisData, has_band: bool
) -> base.PanelData:
    say, curves = study.say, base.model_curves(study.points(results, attrgetter("times", "auc")))
    rows = [draw.Row(row_name(name, say), swatch=[c], values={}) for name, c in curves.items()]
    table, layers = draw.Table(rows, notes=omitted(study.n_dropped, say)), list[draw.Layer]()
    for name, result in results.items():
        curves[name].result = result
        curves[name].columns = {key: key for key in ("low", "high", "n_events", "n_at_risk")}
        if has_band:
            opacity = 0.16 / len(results) ** 0.4
            layers.append(draw.band(result.times, result.low, result.high, curves[name], opacity))
    table.add_guides([base.band_row(layers[:], study.ci.level, say)] * has_band)
    lowest = min(np.nanmin([*r.auc, *(r.low if has_band else ()), 0.5]) for r in results.values())
    if say.habits.show_n:
        cohorts = [own[0].sample for own in follow_up.by_cohort(study.rocs.values())]
        counters = {
            ", ".join(naming.cohort_of(each.key)) * bool(cohorts[1:]): partial(_at_risk, each)
            for each in cohorts
        }
        layers.append(draw.NumbersAtRisk(say("Number at risk"), counters))
    return base.PanelData(
        x,
        draw.AxisData(say("AUC"), "auc", (float(lowest) - 0.02, 1.01)),
        [draw.guide(x.limits, [0.5, 0.5]), *curves.values(), *layers],
        [table],
        aspect=0.75,
        corners=("lower left", "lower right", "upper right"),
    )


def _at_risk(sample: Sample, times: Array) -> Array:
    """Count the cases at risk at each time. At 0, that is everyone."""
    return np.array([count_at_risk(sample, t) if t > 0 else sample.n_cases for t in times])
