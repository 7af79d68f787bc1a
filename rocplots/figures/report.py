"""One page of discrimination, calibration and clinical utility."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal, Unpack, get_args

from rocplots.figures import _base as base
from rocplots.figures._base.views import member_tables
from rocplots.figures._panels.benefit import BenefitText
from rocplots.figures._panels.overlays import (
    Overlays,
    add_overlays,
    describe_overlays,
    read_overlays,
)
from rocplots.figures._panels.roc import roc_panel
from rocplots.figures._panels.scores import distributions_panel
from rocplots.figures.calibration import calibration_panel
from rocplots.figures.decision_curve import add_benefit_text, decision_panel
from rocplots.figures.det import det_panel
from rocplots.figures.gains import gains_panel, ks_panel
from rocplots.figures.pr import pr_panel
from rocplots.inputs import InputError, as_list, mention, one_of, require_probabilities, setting
from rocplots.inputs.rows import timed_error
from rocplots.stats.discrimination.area import AreaMethod
from rocplots.stats.inference.bootstrap import Seed
from rocplots.stats.inference.comparison import Adjustment

PanelName = Literal[
    "distribution", "roc", "calibration", "decision", "pr", "det", "gains", "lift", "ks"
]
_ALIASES = {"hist": "distribution", "scores": "distribution", "decision_curve": "decision"}
_NEED_RISKS = ("calibration", "decision")


@base.takes(base.Page)
def plot_report(
    y_true: Any,
    y_score: Any = None,
    *,
    panels: Sequence[PanelName] | None = None,
    mark: Any = None,
    prevalence: float | None = None,
    thresholds: Any = None,
    overlay: Any = None,
    compare: Any = "auto",
    test: AreaMethod | None = None,
    adjust: Adjustment = "holm",
    paired: bool | None = None,
    ci: base.AreaChoice = "auto",
    level: float = 0.95,
    n_boot: int = 2000,
    rng: Seed = 0,
    **options: Unpack[base.Options],
) -> base.Plot:
    """Draw lettered panels with one legend: what a reviewer asks of a prediction model.

    `Plot.curves` and `Plot.stats` hold the ROC curves by model, and the rest as
    ``"panel: model"``.

    Parameters
    ----------
    y_true, y_score, mark, overlay, compare, test, adjust, paired, ci, level, n_boot, rng
        As in `plot_roc`. Panels without the method of `ci` use their own default.
    panels : list, optional
        Any of ``"distribution"``, ``"roc"``, ``"calibration"``, ``"decision"``, ``"pr"``,
        ``"det"``, ``"gains"``, ``"lift"`` and ``"ks"``. By default the first four, or the first
        two if the scores are not probabilities. With ``row=``, which gives each cohort a row, with
        runs or with `time`, probabilities get ``"roc"``, ``"calibration"`` and ``"decision"``.
    prevalence : float, optional
        That of the population, for the decision curve and the tables' predictive values.
    thresholds : array-like, optional
        As in `plot_decision_curve`.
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
    >>> list(plot_report([0, 0, 0, 1, 1, 1], [0.1, 0.3, 0.6, 0.4, 0.7, 0.9]).axes)
    ['distribution', 'roc', 'calibration', 'decision']
    """
    page = base.Page(**options)
    study = page.study(
        y_true,
        y_score,
        base.IntervalOptions(ci, level, n_boot, rng),
        takes_time=True,
        paired=paired,
    )
    chosen, overlays = _read_panels(panels, study, mark, thresholds), read_overlays(overlay, study)
    if overlays and not {"roc", "det"} & set(chosen):
        raise InputError(
            f'{setting("overlay")} shows on the panels "roc" and "det". Add one, or leave it out.'
        )
    differences = base.Differences(study, compare, test, None, adjust, paired)
    marks = base.find_marks(
        "auto" if mark is None else mark, study.rocs, prevalence, None, study.train
    )

    def view(part: base.Study) -> base.FigureData:
        roc = roc_panel(part, part.own(marks), {})
        add_overlays(roc, overlays, part)
        views = _views(chosen, roc, part, thresholds, prevalence, overlays)
        figure = base.several_views(views, part, page, main="roc")
        if not part.panel_parts:
            figure.legends += differences.legends(roc.curves if "roc" in views else {}, part)
        estimates = {name: dict(columns) for name, columns in roc.estimates.items()}
        for name, columns in (each for view in views.values() for each in view.estimates.items()):
            estimates[name] |= columns
        summary = partial(
            base.summary_records, part.rocs, estimates, roc.marks, page.say, prevalence
        )
        figure.tables |= {"summary": [summary], **member_tables(part.rocs, estimates)}
        return figure

    figure = base.in_panels(page, study, view)
    differences.add_to(figure)
    if "decision" in chosen:
        benefits = {name: figure.stats[f"decision: {name}"] for name in study.rocs}
        benefit_text = BenefitText(study, benefits, compare, paired, follows_aucs=True)
        add_benefit_text(figure, benefit_text, "benefit_comparisons")
    base.add_cutoffs(figure, marks, prevalence)
    describe_overlays(figure, overlays)
    return base.build(page, figure)


def _are_risks(study: base.Study) -> bool:
    return all(sample.is_risk and sample.direction == "higher" for sample in study.samples.values())


def _read_panels(panels: Any, study: base.Study, mark: Any, thresholds: Any) -> list[str]:
    is_folded = any(sample.has_folds for sample in study.samples.values())
    more = _NEED_RISKS if _are_risks(study) and not is_folded else ()
    usual = ["distribution", "roc", *more]
    if study.is_repeated or (more and study.panel_parts):
        usual = ["roc", *(more or ["pr"])]
    if is_timed := study.say.habits.is_timed:  # a risk is for one horizon
        is_once = len({key.untimed for key in study.keys.values()}) == len(study.keys)
        usual = ["roc", *(more if is_once else ())]
    names = [
        _ALIASES.get(str(name), name) for name in (usual if panels is None else as_list(panels))
    ]
    chosen = list(dict.fromkeys(one_of("panels", name, get_args(PanelName)) for name in names))
    if not chosen:
        raise InputError(f'{mention("panels")} is empty. Name at least one, such as ["roc", "pr"].')
    if is_timed and (odd := [name for name in chosen if name not in ("roc", *_NEED_RISKS)]):
        raise timed_error(f"The panel {odd[0]!r}")
    for sample in study.samples.values():
        if "distribution" in chosen:
            sample.check_single("A distribution of scores")
        elif is_folded and set(chosen) & set(_NEED_RISKS):
            sample.check_single("A calibration or decision curve")
    if set(chosen) & set(_NEED_RISKS):
        require_probabilities(study.samples.values(), "A calibration or decision curve")
    if mark is not None and not base.is_auto(mark) and not {"roc", "pr"} & set(chosen):
        raise InputError(
            f'{setting("mark")} shows on the panels "roc" and "pr". Add one, or leave it out.'
        )
    if thresholds is not None and "decision" not in chosen:
        raise InputError(
            f'{setting("thresholds")} is for the panel "decision". Add it, or leave that out.'
        )
    return chosen


def _views(
    chosen: list[str],
    roc: base.PanelData,
    study: base.Study,
    thresholds: Any,
    prevalence: float | None,
    overlays: Overlays,
) -> dict[str, base.PanelData]:
    if study.ci.method == "delong":  # which is for AUCs alone
        study = replace(study, ci=replace(study.ci, method="auto"))
    makers: dict[str, Callable[[base.Study], base.PanelData]] = {
        "distribution": distributions_panel,
        "roc": lambda _: roc,
        "calibration": calibration_panel,
        "decision": partial(decision_panel, thresholds=thresholds, prevalence=prevalence),
        "pr": partial(pr_panel, marks=roc.marks),
        "det": partial(det_panel, overlays=overlays),
        "gains": gains_panel,
        "lift": partial(gains_panel, lift=True),
        "ks": ks_panel,
    }
    models, views = (
        list(dict.fromkeys(sample.key.model for sample in study.samples.values())),
        dict[str, base.PanelData](),
    )
    for name in chosen:
        if name == "distribution" and len(models) > 1 and not _are_risks(study):
            # Models on scales of their own cannot share an axis.
            views |= {f"{name}: {model}": distributions_panel(study, model) for model in models}
        else:
            views[name] = makers[name](study)
    return views
