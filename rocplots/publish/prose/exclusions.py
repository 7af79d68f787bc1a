"""Sentences on the cases that were excluded, and on the subgroups that have no estimate."""

from collections.abc import Mapping, Sequence

from rocplots.draw import Wording
from rocplots.inputs import CurveKey, Rows, Sample
from rocplots.inputs.exclusions import ExclusionCount, sum_by_variable
from rocplots.inputs.subgroups import CaseSet, find_case_sets, find_inestimable
from rocplots.publish.prose import naming
from rocplots.publish.prose.naming import MOST_LISTED, series

#: Rows with a missing key are counted over all models and runs, so they are not cases.
_UNASSIGNED_SCOPE = " in no known group"


def summarize_exclusions(samples: Mapping[str, Rows], formatter: Wording) -> list[str]:
    """Return the caption's sentences: the number excluded, and the subgroups with no estimate."""
    totals = {
        scope: sum(exclusion.excluded_count for exclusion in exclusions)
        for scope, exclusions in _label_case_sets(samples, formatter).items()
    }
    sentences = []
    if excluded := {scope: total for scope, total in totals.items() if total}:
        if len(excluded) > MOST_LISTED:
            amounts = [f"up to {naming.count(max(excluded.values()), formatter)} from each curve"]
        else:
            amounts = [
                _format_total(total, scope, formatter, has_noun=index == 0)
                for index, (scope, total) in enumerate(excluded.items())
            ]
        sentences.append(f"Missing values excluded {series(amounts)}.")
    return sentences + describe_inestimable(samples, formatter)


def describe_exclusions(samples: Mapping[str, Rows], formatter: Wording) -> list[str]:
    """Return the sentences of the Results, which name the subgroups and the variables."""
    by_scope = _label_case_sets(samples, formatter)
    affected = [
        (scope, exclusion)
        for scope, exclusions in by_scope.items()
        for exclusion in exclusions
        if exclusion.excluded_count
    ]
    if not affected:
        return []
    count = formatter.numbers.count
    by_variable = sum_by_variable([exclusion for _, exclusion in affected])
    has_one_variable = len(by_variable) == 1
    reason = "with a missing value"
    if has_one_variable:
        reason += f" for {_format_variable_name(next(iter(by_variable)))}"

    def format_item(scope: str, exclusion: ExclusionCount) -> str:
        amount = count(exclusion.excluded_count)
        if len(by_scope) > 1 and exclusion.key:
            amount += f" of {count(exclusion.included_count + exclusion.excluded_count)}"
        variables = "" if has_one_variable else _format_variables(exclusion.by_variable, formatter)
        if scope == _UNASSIGNED_SCOPE:
            return (
                _format_total(exclusion.excluded_count, scope, formatter, has_noun=True) + variables
            )
        location = _format_subgroup(exclusion.key, formatter)
        return f"{amount}{scope if len(by_scope) > 1 else ''}{location}{variables}"

    largest = max(affected, key=lambda item: item[1].excluded_count)
    if len(by_scope) > 1:
        sentence = f"We excluded {formatter.habits.subjects} {reason}"
    else:
        [(scope, exclusions)] = by_scope.items()
        excluded_count = sum(exclusion.excluded_count for exclusion in exclusions)
        total = excluded_count + sum(exclusion.included_count for exclusion in exclusions)
        population = naming.count(total, formatter) + scope
        sentence = f"Of {population}, we excluded {count(excluded_count)} {reason}"
        if len(affected) == 1 or len(affected) > MOST_LISTED:
            sentence += "" if has_one_variable else _format_variables(by_variable, formatter)
        if len(affected) == 1:
            location = _format_subgroup(largest[1].key, formatter)
            quantifier = ", all" if excluded_count > 1 else ","
            return [f"{sentence}{quantifier}{location}." if location else f"{sentence}."]
    if len(affected) > MOST_LISTED:
        return [f"{sentence}; the largest number was {format_item(*largest)}."]
    return [f"{sentence}: {series(format_item(*item) for item in affected)}."]


def describe_inestimable(samples: Mapping[str, Rows], formatter: Wording) -> list[str]:
    """Return a sentence on the subgroups that have only one class, if there are any."""
    subgroups: dict[tuple[str, ...], list[Sample]] = {}
    for sample in find_inestimable(samples.values()):
        subgroups.setdefault(sample.key.subset, []).append(sample)
    if len(subgroups) > MOST_LISTED:
        return [
            f"No estimates are given for {len(subgroups)} {naming.kind_of_group(formatter)}s that "
            "lack one of the two classes."
        ]
    clauses = [
        f"{naming.place(members[0].key, formatter)}, where {_format_cause(members, formatter)}"
        for members in subgroups.values()
    ]
    return [f"No estimates are given for {naming.clauses(clauses)}."] if clauses else []


def _format_total(total: int, scope: str, formatter: Wording, has_noun: bool) -> str:
    if scope == _UNASSIGNED_SCOPE:
        return f"{formatter.numbers.count(total)} {'row' if total == 1 else 'rows'}{scope}"
    return (naming.count(total, formatter) if has_noun else formatter.numbers.count(total)) + scope


def _format_cause(samples: Sequence[Sample], formatter: Wording) -> str:
    """`samples` are the models of one subgroup, whose sizes differ if no IDs match their cases."""
    sample = samples[0]
    horizon = f" by {sample.horizon}" if sample.horizon else ""
    if sample.is_timed and sample.positive.any():
        return f"follow-up ended before {sample.horizon}"
    if len({run.n_cases for model in samples for run in model.runs.values() or [model]}) > 1:
        quantifier = "all" if sample.positive.any() else "no"
        return f"{quantifier} {formatter.habits.subjects} {naming.had_outcome(formatter)}{horizon}"
    return (
        f"{formatter.numbers.count(sample.positive_count)} of "
        f"{naming.count(sample.n_cases, formatter)} {naming.had_outcome(formatter)}{horizon}"
    )


def _label_case_sets(
    samples: Mapping[str, Rows], formatter: Wording
) -> dict[str, Sequence[ExclusionCount]]:
    """Return the exclusions of each set of cases, under a phrase such as " for A in run 1"."""
    case_sets = find_case_sets(samples)
    if len(case_sets) == 1:
        return {"": case_sets[0].exclusions}
    models = {case_set.model for case_set in case_sets} - {""}
    runs = {case_set.run for case_set in case_sets} - {None}
    layers = ["model"] if len(models) > 1 else []
    layers += ["run"] if len(runs) > 1 else []
    if layers and all(
        _drop_layers(case_set) == _drop_layers(case_sets[0]) for case_set in case_sets
    ):
        return {f" for each {series(layers)}": case_sets[0].exclusions}
    by_scope: dict[str, Sequence[ExclusionCount]] = {}
    for case_set in case_sets:
        scope = naming.whose(case_set.names) if case_set.names else ""
        if case_set.model and len(models) > 1:
            scope += f" for {naming.model(CurveKey(case_set.model))}"
        if case_set.run is not None:
            scope += f" in run {case_set.run}"
        if case_set.subgroup:
            scope += _format_subgroup(case_set.subgroup, formatter)
            case_set = case_set._replace(
                exclusions=[count._replace(key=CurveKey("")) for count in case_set.exclusions]
            )
        if layers and not scope and not any(count.key for count in case_set.exclusions):
            scope = _UNASSIGNED_SCOPE
        by_scope[scope] = [*by_scope.get(scope, ()), *case_set.exclusions]
    return by_scope


def _drop_layers(case_set: CaseSet) -> list[ExclusionCount]:
    return [
        exclusion._replace(key=exclusion.key and exclusion.key._replace(model="", run=None))
        for exclusion in case_set.exclusions
    ]


def _format_subgroup(key: CurveKey | None, formatter: Wording) -> str:
    if key is None:
        return _UNASSIGNED_SCOPE
    return f" in {naming.place(key, formatter)}" if key.subset else ""


def _format_variables(by_variable: Mapping[str, int], formatter: Wording) -> str:
    if len(by_variable) > MOST_LISTED:
        return f" (in any of {len(by_variable)} variables)"
    if len(by_variable) == 1:
        return f" ({_format_variable_name(next(iter(by_variable)))})"
    items = (
        f"{formatter.numbers.count(count)} for {_format_variable_name(name)}"
        for name, count in by_variable.items()
    )
    return f" ({', '.join(items)})"


def _format_variable_name(name: str) -> str:
    return naming.model(CurveKey(name))
