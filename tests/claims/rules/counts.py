"""Numbers of cases, events, clusters and exclusions. All are recomputed from the rows."""

import re

import pandas as pd

from tests.claims.context import Context, register_rule, require_number, require_true
from tests.claims.crossings import LEVELS
from tests.claims.parsing import COUNT, NUMBER, Address, parse_address

_SUBJECTS = "(?:observations?|cases?)"
_SIZE = rf"(?P<n>{COUNT}) {_SUBJECTS}(?: in (?P<clusters>{COUNT}) clusters)?"


def _get_subject(match: re.Match[str]) -> str:
    """Return the text before a match, which names the cohort in "The X included ..."."""
    return match.string[: match.start()].partition(" included ")[0]


def _check_size(context: Context, address: Address, match: re.Match[str]) -> None:
    require_number(match["n"], context.oracle.count_cases(address), "the number of cases")
    if match["clusters"]:
        clusters = context.oracle.average_over_runs(address, lambda rows: rows.cluster.nunique())
        require_number(match["clusters"], clusters, "the number of clusters")


@register_rule(
    rf"{_SIZE}, (?:of (?:which|whom) )?(?P<positives>{COUNT}) (?:\((?P<share>{NUMBER})\) )?"
    rf"had the outcome(?:; the weighted prevalence was (?P<weighted>{NUMBER}))?"
)
def check_cohort_size(context: Context, match: re.Match[str]) -> None:
    for address in context.resolve_cases(_get_subject(match)):
        _check_size(context, address, match)
        positives = context.oracle.count_cases(address, "y == 1")
        require_number(match["positives"], positives, "the number of positives")
        if share := match["share"] or match["weighted"]:
            require_number(share, context.oracle.compute_prevalence(address), "the prevalence")


@register_rule(r"(?<=that had the outcome were ).*")
def check_subgroup_sizes(context: Context, match: re.Match[str]) -> None:
    for positives, total, location in re.findall(rf"({COUNT}) of ({COUNT})(\D+)", match[0]):
        for address in context.resolve_cases(location):
            require_number(total, context.oracle.count_cases(address), "the number of cases")
            require_number(positives, context.oracle.count_cases(address, "y == 1"), "positives")


@register_rule(rf"{_SIZE}, with (?:(?P<min>{COUNT}) to )?(?P<max>{COUNT}) (?:positive )?per \w+")
def check_class_sizes(context: Context, match: re.Match[str]) -> None:
    for address in context.resolve_cases(_get_subject(match)):
        _check_size(context, address, match)
        classes = [address | {"label": label} for label in LEVELS["label"]]
        sizes = [context.oracle.count_cases(curve, "y == 1") for curve in classes]
        require_number(match["min"] or match["max"], min(sizes), "the smallest class")
        require_number(match["max"], max(sizes), "the largest class")


@register_rule(rf"{_SIZE}(?P<location>[^;\d]*)(?P<events>; by \d years, .*)")
def check_follow_up_counts(context: Context, match: re.Match[str]) -> None:
    context.last_cohort = _get_subject(match) + match["location"]
    for address in context.resolve_cases(context.last_cohort):
        _check_size(context, address, match)
        for horizon, phrase in re.findall(r"by (\d) years, ([^;]*)", match["events"]):
            counts = re.findall(COUNT, phrase)
            queries = [f"y == {status} and years <= {horizon}" for status in range(1, len(counts))]
            for text, query in zip(counts, [*queries, f"years > {horizon}"], strict=True):
                require_number(text, context.oracle.count_cases(address, query), query)


def _resolve_follow_up(context: Context, horizon: int) -> list[Address]:
    return context.resolve_cases(context.last_cohort, f"{horizon} years")


@register_rule(rf"median follow-up \(reverse Kaplan-Meier\) was ({NUMBER}) years")
def check_median_follow_up(context: Context, match: re.Match[str]) -> None:
    for address in _resolve_follow_up(context, context.horizons[0]):
        require_number(match[1], context.oracle.compute_median_follow_up(address), "the median")


@register_rule(r"(?:Kaplan-Meier risk|cumulative incidence) of the event was .*")
def check_risks(context: Context, match: re.Match[str]) -> None:
    for share, horizon in re.findall(rf"({NUMBER}) at (\d) years", match[0]):
        for address in _resolve_follow_up(context, horizon):
            require_number(share, context.oracle.compute_prevalence(address), "the risk")


@register_rule(r"(?<=^No estimates are given for )(.*)")
def check_inestimable_subgroups(context: Context, match: re.Match[str]) -> None:
    pattern = rf"(\D*?), where (?:({COUNT}) of ({COUNT})|no) {_SUBJECTS} had the"
    require_true(subgroups := re.findall(pattern, match[1]), "no rule verifies the reason")
    for location, positives, total in subgroups:
        for address in context.resolve_cases(location):
            positive_count = context.oracle.count_cases(address, "y == 1")
            require_number(positives or "0", positive_count, "the number of positives")
            if total:
                require_number(total, context.oracle.count_cases(address), "the number of cases")


@register_rule(rf"left out of that section alone: ({COUNT}) for sex")
def check_section_exclusions(context: Context, match: re.Match[str]) -> None:
    for rows in _split_case_sets(context, ""):
        missing = rows[rows.sex.isna() & ~rows.is_excluded]
        require_number(match[1], _count_distinct(missing), "the number without a group")


@register_rule(r"competing event \(status 2(?:\.0)?\)")
def check_competing_status(context: Context, match: re.Match[str]) -> None:
    require_true((context.crossing.rows.y == 2).any(), "there is no competing event")


@register_rule("were excluded for missing values")
def check_completeness(context: Context, match: re.Match[str]) -> None:
    require_true(not context.oracle.all_rows.is_missing.any(), "some values are missing")


def _split_case_sets(context: Context, phrase: str) -> list[pd.DataFrame]:
    """Return the rows that `phrase` names, apart for each model or run that has its own cases."""
    rows = context.oracle.filter_rows(parse_address(phrase))
    layers = {"model_without_case": "model", "run_without_case": "run"}
    columns = [column for keyword, column in layers.items() if keyword in context.keywords]
    if re.search("rows? in no known group", phrase):  # each row of the table counts
        rows = rows[rows.sex.isna()]
        return [rows.assign(case=rows.groupby(["case", *columns]).ngroup())]
    if "no known group" in phrase:
        rows = rows[rows.sex.isna()]
    elif columns and "sections" not in context.keywords:
        rows = rows[rows.sex.notna()]
    if run := re.search(r"run (\d)", phrase):
        rows = rows[rows.run == int(run[1])]
    require_true(len(rows), f"no rows are {phrase}")
    return [case_set for _, case_set in rows.groupby(columns)] if columns else [rows]


def _count_distinct(rows: pd.DataFrame) -> int:
    return rows.drop_duplicates("case")["count"].sum()


def _check_exclusion(
    context: Context, phrase: str, excluded: str, total: str | None, variables: str
) -> None:
    """`variables` is such as "Alpha", or "3 for Alpha, 2 for y"."""
    for rows in _split_case_sets(context, phrase):
        # A multilabel figure keeps a case that lacks only some labels.
        is_multilabel = context.crossing.figure == "multilabel_roc"
        is_excluded = rows.sex.isna() if is_multilabel else rows.is_excluded
        require_number(excluded, _count_distinct(rows[is_excluded]), "the number excluded")
        if total:
            require_number(total, _count_distinct(rows), "the number before exclusions")
        counts = re.findall(rf"({COUNT}) for (?:the )?(\w+)", variables)
        if variables and not counts:
            counts = [(excluded, variables.removeprefix("the "))]
        for count, variable in counts:
            is_score = rows.score.isna() & ((rows.model == variable) | (variable == "score"))
            missing = rows[rows[variable].isna() if variable in ("y", "sex") else is_score]
            require_number(count, _count_distinct(missing), f"the number that lack {variable}")


_EXCLUSION = re.compile(rf"({COUNT})(?: of ({COUNT}))?((?:[^\d(]|(?<=run )\d)*)(?:\(([^)]*)\))?")


@register_rule(r"(?<=^Missing values excluded )\d.*")
def check_exclusion_totals(context: Context, match: re.Match[str]) -> None:
    for excluded, _, phrase, _ in _EXCLUSION.findall(match[0]):
        _check_exclusion(context, phrase, excluded, None, "")


@register_rule(rf"^Missing values excluded up to ({COUNT}) {_SUBJECTS} from each curve")
def check_largest_exclusion(context: Context, match: re.Match[str]) -> None:
    counts = [_count_distinct(rows[rows.is_excluded]) for rows in _split_case_sets(context, "")]
    require_number(match[1], max(counts), "the largest number excluded")


@register_rule(
    rf"^(?:Of (?P<total>{COUNT}) {_SUBJECTS}(?P<scope>[^,]*), we|We) excluded "
    rf"(?:(?P<excluded>{COUNT}) ?)?{_SUBJECTS}? ?with a missing (?:value|read)"
    r"(?: for (?:the )?(?P<variable>\w+))?(?: \((?P<variables>[^)]*)\))?(?P<location>, .*?)?"
    r"(?:(?::|; the largest number was) (?P<items>.*))?\.$"
)
def check_exclusions(context: Context, match: re.Match[str]) -> None:
    scope, variable = match["scope"] or "", match["variable"] or ""
    if match["excluded"]:
        variables = match["variables"] or variable
        _check_exclusion(context, scope, match["excluded"], match["total"], variables)
    if match["location"]:
        _check_exclusion(context, scope + match["location"], match["excluded"], None, "")
    for excluded, total, phrase, variables in _EXCLUSION.findall(match["items"] or ""):
        _check_exclusion(context, scope + phrase, excluded, total, variables or variable)


@register_rule(rf"drops its case for that label alone \(({COUNT}) in all\)")
def check_missing_labels(context: Context, match: re.Match[str]) -> None:
    rows = context.oracle.all_rows
    excluded = rows[rows.is_excluded & rows.sex.notna()].drop_duplicates(["case", "label"])
    require_number(match[1], excluded["count"].sum(), "the number of excluded labels")
