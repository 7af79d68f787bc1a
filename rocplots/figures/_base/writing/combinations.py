"""The caption, Methods and Results sentences on markers that were combined."""

from collections.abc import Collection
from importlib.metadata import version

from rocplots import references
from rocplots.draw import Wording
from rocplots.figures._base.study import Study
from rocplots.figures._base.writing.coefficients import (
    NEAR_SEPARATION_NOTE,
    describe_odds_ratio,
    get_coefficient_records,
)
from rocplots.inputs import CurveKey
from rocplots.inputs.markers import COMBINED
from rocplots.publish.prose import naming
from rocplots.publish.prose.method_words import methods_in_words
from rocplots.publish.prose.naming import clauses, series
from rocplots.publish.prose.statements import Statement, Topic
from rocplots.publish.tables.records import Record
from rocplots.stats import ROC, Combination

#: The measures that have an optimism-corrected estimate, by table column.
_CORRECTED_MEASURES = {"auc": "AUC", "slope": "calibration slope"}


def apparent_fit(roc: ROC) -> Combination | None:
    """The regression that was fitted to exactly this curve's cases, and not to a superset."""
    fit: Combination | None = roc.sample.combination
    return fit if fit and fit.is_fitted_to(roc.sample) else None


def combinations_in(study: Study) -> dict[str, Combination]:
    """Each fit, by the name of the curve that it was fitted to, or else of a subgroup of that."""

    def get_priority(name: str) -> tuple[bool, bool]:
        return not apparent_fit(study.rocs[name]), not study.samples[name].is_apparent

    names: dict[int, str] = {}
    for name in sorted(study.rocs, key=get_priority):
        if fit := study.samples[name].combination:
            names.setdefault(id(fit), name)
    return {name: study.samples[name].combination for name in study.rocs if name in names.values()}


def describe_fitted_rows(study: Study, name: str) -> str:
    """The rows that the curve `name`'s regression was fitted to, such as "the Training cohort"."""
    sample = study.samples[name]
    is_pooled = sample.is_apparent and not apparent_fit(study.rocs[name])
    cohort = naming.place(sample.combination.roc.sample.key, study.say)
    return f"{cohort} as a whole" if is_pooled else cohort


def _list_markers(fit: Combination) -> str:
    return naming.models(map(CurveKey, fit.markers))


def _describe_fit_location(study: Study, without_groups: str) -> str:
    fits = combinations_in(study)
    if not next(iter(fits.values())).roc.sample.key.subset:
        return without_groups
    first, *others = dict.fromkeys(describe_fitted_rows(study, name) for name in fits)
    return f"in each {naming.kind_of_group(study.say)}" if others else f"in {first}"


def _has_apparent_curve(study: Study) -> bool:
    return any(sample.is_apparent for sample in study.samples.values())


def _has_validation_curve(study: Study) -> bool:
    return any(s.combination and not s.is_apparent for s in study.samples.values())


def caption(study: Study) -> list[str]:
    if not (fits := combinations_in(study)):
        return []
    markers = {study.keys[name].model: _list_markers(fit) for name, fit in fits.items()}
    models = clauses(f"{name} is a logistic regression on {text}" for name, text in markers.items())
    if not _has_apparent_curve(study):
        return [f"{models}, fitted to other data."]
    conjunction = "where" if _has_validation_curve(study) else "so"
    location = _describe_fit_location(study, "to these data")
    verb = "fitted" if len(markers) == 1 else "each fitted"
    return [f"{models}, {verb} {location}, {conjunction} its performance is apparent."]


def methods(study: Study, measures: Collection[str]) -> list[Statement]:
    """`measures` has the table column of each estimate that the figure reports."""
    if not (fits := combinations_in(study)):
        return []
    formatter, first = study.say, next(iter(fits.values()))
    models = dict.fromkeys(
        _list_markers(fit) + ("" if fit.name == COMBINED else f" (“{fit.name}”)")
        for fit in fits.values()
    )
    verb = "combined" if all(len(fit.markers) > 1 for fit in fits.values()) else "modelled"
    text = f"We {verb} {clauses(models)} by logistic regression, with each marker as a linear term"
    if graded := [CurveKey(name) for fit in fits.values() for name in fit.graded]:
        text += f" and the grades of {naming.models(graded)} as consecutive numbers"
    text += f". The {'regression was' if len(models) == 1 else 'regressions were'} fitted "
    text += _describe_fit_location(study, "to the whole sample")
    if _has_validation_curve(study):
        text += ", and the coefficients were applied unchanged elsewhere"
    test, test_references = methods_in_words(
        {"": next(iter(first.tests.values())).method}, formatter
    )
    interval, interval_references = methods_in_words({"": first.intercept.method}, formatter)
    return [
        Statement(Topic.MODEL, f"{text}."),
        Statement(
            Topic.MODEL,
            f"The added value of each marker was tested by {test}, and confidence intervals of "
            f"odds ratios were computed by {interval}.",
            test_references + interval_references,
        ),
        *([_describe_optimism_method(study, measures)] if _has_apparent_curve(study) else []),
        Statement(
            Topic.SOFTWARE,
            f"Regressions were fitted with statsmodels {version('statsmodels')} "
            f"({references.SEABOLD_PERKTOLD.label}).",
            (references.SEABOLD_PERKTOLD,),
        ),
    ]


def _describe_optimism_method(study: Study, measures: Collection[str]) -> Statement:
    nouns = [noun for column, noun in _CORRECTED_MEASURES.items() if column in measures]
    if not nouns:
        text = "Performance on the data used for fitting is apparent, and may be optimistic."
        return Statement(Topic.OPTIMISM, text)
    used_methods = {name: fit.optimism_method for name, fit in combinations_in(study).items()}
    method, works = methods_in_words(used_methods, study.say)
    text = (
        f"Because performance on the data used for fitting is only apparent, the {series(nouns)} "
        f"of a regression {'were' if nouns[1:] else 'was'} corrected for optimism by {method}."
    )
    return Statement(Topic.OPTIMISM, text, works)


def results(study: Study, measures: Collection[str]) -> list[Statement]:
    """`measures` has the table column of each estimate that the figure reports."""
    formatter, statements = study.say, list[Statement]()
    has_paragraphs = naming.has_paragraphs(study.keys.values())
    for name, fit in list(combinations_in(study).items())[: naming.MOST_LISTED]:
        key = study.keys[name]
        is_in_paragraph = has_paragraphs and bool(apparent_fit(study.rocs[name]))
        cohort = key.subset if is_in_paragraph else ()
        location = "" if is_in_paragraph else f" in {describe_fitted_rows(study, name)}"
        model = naming.model(key) if fit.name == COMBINED else f"the regression “{fit.name}”"
        ratios = clauses(describe_odds_ratio(fit, marker, formatter) for marker in fit.markers)
        if study.samples[name].is_apparent:
            statements += [
                Statement(topic, text, cohort=cohort)
                for topic, text in _describe_corrections(study, name, location, measures)
            ]
        measure = "adjusted odds ratio" if len(fit.markers) > 1 else "odds ratio"
        text = f"In {model}{location and f', fitted{location}'}, the {measure} was "
        text += f"{ratios}. {NEAR_SEPARATION_NOTE}" if fit.is_nearly_separated else f"{ratios}."
        statements.append(Statement(Topic.OPTIMISM, text, cohort=cohort))
    return statements


def _describe_corrections(
    study: Study, name: str, location: str, measures: Collection[str]
) -> list[tuple[Topic, str]]:
    fit: Combination = study.samples[name].combination
    subject = naming.model(study.keys[name]) + location
    is_drawn = bool(apparent_fit(study.rocs[name]))
    sentences = []
    if "auc" in measures:
        apparent, corrected = format_aucs(study, fit)
        opening = (
            f"The AUC of {subject} is apparent"
            if is_drawn
            else f"The apparent AUC of {subject} was {apparent}"
        )
        sentences.append(
            (Topic.OPTIMISM, f"{opening}; corrected for optimism, it was {corrected}.")
        )
    if "slope" in measures and not is_drawn:  # a drawn curve has the slope among its estimates
        slope = _format_slope(fit, study.say)
        text = f"Corrected for optimism, the calibration slope of {subject} was {slope}."
        sentences.append((Topic.CALIBRATION, text))
    return sentences


def format_aucs(study: Study, fit: Combination) -> list[str]:
    """The apparent and the corrected AUC of `fit`, with the decimals of the study's AUCs."""
    decimals = study.say.column_places(study.aucs.values(), "area")
    return study.say.column([fit.apparent_auc, fit.corrected_auc], places=decimals)


def _format_slope(fit: Combination, formatter: Wording) -> str:
    return formatter.numbers.estimate(fit.corrected_slope, formatter.numbers.digits or 2, "plain")


def coefficient_records(study: Study) -> list[Record]:
    fits, records = combinations_in(study), []
    for name, fit in fits.items():
        fitted_key = fit.roc.sample.key._replace(model=study.keys[name].model)
        section = fitted_key.model if len(fits) > 1 else ""
        if fitted_key.subset:
            section = f"{fitted_key.model}, fitted in {describe_fitted_rows(study, name)}"
        # A fit to pooled subgroups belongs to none of their curves.
        row_name = name if apparent_fit(study.rocs[name]) else fitted_key.name(n_models=2)
        records += get_coefficient_records(fit, row_name, section, study.say)
    return records
