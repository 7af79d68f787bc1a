"""A forest plot of AUCs, by model or by subgroup."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Unpack

from rocplots import draw
from rocplots.figures import _base as base
from rocplots.figures._base.legends import shared_cases
from rocplots.figures._base.views import member_tables
from rocplots.figures._panels.forest import forest_panel
from rocplots.figures._panels.forest_inestimable import (
    add_inestimable,
    make_row_ranker,
    select_inestimable,
)
from rocplots.figures._panels.forest_tests import (
    compare_sections,
    describe_test_methods,
    describe_test_results,
    describe_tests,
    find_test,
)
from rocplots.inputs import InputError, Sample, in_order, setting
from rocplots.inputs.parts import arranged, read_factors
from rocplots.inputs.subgroups import find_inestimable
from rocplots.publish import captions
from rocplots.publish.prose.exclusions import describe_inestimable
from rocplots.publish.prose.naming import series
from rocplots.publish.prose.statements import Statement, Topic
from rocplots.stats.discrimination.area import AreaMethod
from rocplots.stats.inference.bootstrap import Seed
from rocplots.stats.inference.comparison import Adjustment
from rocplots.stats.results import rekeyed


@base.takes(base.Page)
def plot_auc_forest(
    y_true: Any,
    y_score: Any = None,
    *,
    ci: base.AreaChoice = "auto",
    level: float = 0.95,
    n_boot: int = 2000,
    rng: Seed = 0,
    compare: Any = "auto",
    test: AreaMethod | None = None,
    margin: float | None = None,
    adjust: Adjustment = "holm",
    paired: bool | None = None,
    **options: Unpack[base.Options],
) -> base.Plot:
    """Draw each model's or subgroup's AUC with its interval, and test for a difference.

    Parameters
    ----------
    y_true, y_score, ci, level, n_boot, rng, compare, test, margin, adjust, paired
        As in `plot_roc`. Pass ``by=`` for subgroups. A list of columns, or a mapping of headings to
        them, gives an overall row and then a section for each, with its test.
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
    DeLong et al. 1988, Biometrics 44:837–845.

    Examples
    --------
    >>> y, scores = [0, 0, 1, 1] * 2, [0.1, 0.6, 0.4, 0.9, 0.2, 0.3, 0.7, 0.8]
    >>> plot_auc_forest(y, scores, by=list("AAAABBBB")).table()["auc"].tolist()
    [0.75, 1.0]
    """
    page, how = base.Page(**options), base.IntervalOptions(ci, level, n_boot, rng)
    has_results = y_score is None and page.combine is None
    factors = None if has_results or isinstance(y_true, Mapping) else read_factors(page)
    if factors:
        _check_sections_differ_from_panels(page)
    whole = replace(page, by=None, order=None) if factors else page
    overall = whole.study(y_true, y_score, how, takes_time=True, paired=paired)
    page.say.habits = replace(page.say.habits, is_timed=overall.say.habits.is_timed)
    if (
        factors
        and "horizon" not in overall.panel_parts
        and any(k.when for k in overall.keys.values())
    ):
        raise InputError(
            f"Sections take one horizon. Pass one, or add {setting('col', 'horizon')}."
        )
    study = _with_sections(overall, factors, page, y_true, y_score) if factors else overall
    # A section has its test, so its pairs go in the table alone.
    asked = None if factors and base.is_auto(compare) and margin is None else compare
    differences, say = base.Differences(study, asked, test, margin, adjust, paired), page.say
    tests = compare_sections(study, test) if factors and compare is not None else {}

    def view(part: base.Study) -> base.FigureData:
        p_values = {factor: list[float]() for factor in factors or ()}
        for name, found in part.own(tests).items():
            p_values[str(part.keys[name].factor)].append(found.p_value)
        rank_key = make_row_ranker(part, page, list(p_values))
        panel = forest_panel(part, p_values, select_inestimable(part), rank_key)
        notes = draw.Table(notes=[] if factors else shared_cases(part))
        panel.legends += [*differences.legends(panel.curves, part), notes]
        models = in_order(part.keys.values(), "model")
        return base.figure_of(
            part,
            {"forest": panel},
            series=models,
            findings=[part.auc_estimates],
            caption=[""],
            alt_text=[],
            width="double"
            if factors or (say.habits.is_timed and len(part.cohorts) > 1)
            else "single",
        )

    figure = base.in_panels(page, study, view)
    opening = overall.opening("Area under the ROC curve (AUC)", "Areas under the ROC curve (AUC)")
    if factors:
        opening[0] = f"{opening[0][:-1]}, overall and by {series(factors)}."
    figure.caption = [
        opening[0],
        *figure.caption[1:],
        *opening[1:],
        "The grey line is chance.",
    ]
    section_samples = {name: sample for name, sample in study.samples.items() if sample.key.factor}
    figure.caption += describe_inestimable(section_samples, say)
    section_exclusions = _describe_section_exclusions(study)
    figure.caption += section_exclusions + describe_tests(tests, study)
    figure.methods += [Statement(Topic.MISSING, text) for text in section_exclusions]
    figure.methods += describe_test_methods(tests, study)
    figure.results += describe_test_results(tests, study)
    figure.alt_text = ["Forest plot.", opening[0], captions.values(study.auc_estimates, say)]
    estimates = {name: base.columns("auc", auc) for name, auc in study.aucs.items()}
    summary = base.summary_records(study.rocs, estimates, {}, say)
    summary = add_inestimable(summary, figure, study, make_row_ranker(study, page, factors or ()))
    for record in summary:
        record.headings = {"group": say("Group")} if factors else {}
        if found := find_test(record, tests):
            record.values["p_value"] = found.p_value
            record.methods |= {} if found.note else {"p_value": found.method}
    figure.tables = {"summary": summary, "source": summary, **member_tables(study.rocs, estimates)}
    differences.add_to(figure)
    return base.build(page, figure)


def _check_sections_differ_from_panels(options: base.Page) -> None:
    sections = options.by.values() if isinstance(options.by, Mapping) else options.by
    column_names = [column for column in sections if isinstance(column, str)]
    for axis_name in ("col", "row"):
        if isinstance(column := getattr(options, axis_name), str) and column in column_names:
            raise InputError(
                f"{column!r} is both {setting(axis_name)} and a section of {setting('by')}. "
                f"Remove it from {setting('by')}."
            )


def _with_sections(
    overall: base.Study, factors: Mapping[str, Any], page: base.Page, y_true: Any, y_score: Any
) -> base.Study:
    """All the cases, and then each factor's groups, which lose only their own missing rows."""
    keyed = [
        (roc, roc.sample.key._replace(group=page.say("Overall"))) for roc in overall.rocs.values()
    ]
    for factor, column in factors.items():
        try:
            # The overall study has checked the IDs, on a superset of these rows.
            rocs = (
                replace(page, by=column, order=None)
                .study(
                    y_true, y_score, overall.ci, takes_time=True, paired=False, fitted_in=overall
                )
                .rocs.values()
            )
        except InputError as error:
            is_sparse = "horizon" in error.arguments
            hint = (
                "Or merge its groups."
                if is_sparse
                else "If it is a measurement, cut it into bands."
            )
            raise InputError(f"For {factor!r}: {error.marked} {hint}") from None
        keyed += [(roc, roc.sample.key._replace(factor=factor)) for roc in rocs]
    n_models, of_key = len({key.model for _, key in keyed}), {key: roc for roc, key in keyed}
    ordered = sorted(arranged(of_key, page), key=lambda key: [None, *factors].index(key.factor))
    return replace(
        overall,
        say=page.say,
        rocs={key.name(n_models): rekeyed(of_key[key], key, n_models) for key in ordered},
        _known={},
    )


def _describe_section_exclusions(study: base.Study) -> list[str]:
    case_counts = Counter[str | None]()
    samples = [*study.samples.values(), *find_inestimable(study.samples.values())]
    by_subgroup: dict[tuple[str, ...], Sample] = {}
    for sample in samples:
        by_subgroup.setdefault(sample.key.untimed.subset, sample)
    for sample in by_subgroup.values():
        case_counts[sample.key.factor] += sample.n_cases
    lost = {factor: case_counts[None] - count for factor, count in case_counts.items()}
    said = [
        f"{study.say.numbers.count(n)} for {factor}"
        for factor, n in lost.items()
        if factor and n > 0
    ]
    return (
        [f"Cases with no group are left out of that section alone: {series(said)}."] if said else []
    )
