"""Estimates, differences and p-values. Each must be in a table, in the row of the curve named.

Those that the oracle has an estimator for must also equal its value.
"""

import math
import re
from statistics import fmean, stdev
from typing import Any

import numpy as np

from tests.claims.context import Context, register_rule, require_number, require_true
from tests.claims.oracle import ESTIMATORS, compute_net_benefit
from tests.claims.parsing import ESTIMATE, NUMBER, Address, parse_address, parse_number

#: The table columns that may hold each measure.
_COLUMNS = {
    "partial AUC": ["partial_auc"],
    "AUC": ["auc"],
    "average precision": ["ap", "average_precision"],
    "Gini coefficient": ["gini"],
    "Kolmogorov-Smirnov distance": ["ks"],
    "true positive rate at a false positive rate": ["tpr_at_fpr_0.1"],
    "false positive rate at a true positive rate": ["fpr_at_tpr_0.9"],
    "equal error rate": ["eer"],
    "gain": ["gain"],
    "accuracy": ["accuracy"],
    "calibration slope": ["slope"],
    "calibration-in-the-large": ["intercept"],
    "O:E ratio": ["oe_ratio"],
    "integrated calibration index": ["ici"],
    "Brier score": ["brier"],
}
_MEASURE = "|".join(_COLUMNS)
#: An estimate, its parenthesis, and the phrase up to the next estimate.
ITEM = re.compile(rf"({ESTIMATE})(?: \(([^()]*)\))?((?:(?!{ESTIMATE}).)*)")
_P_VALUE = rf"p (?:= )?({NUMBER})"


def check_notes(notes: str, row: dict[str, Any], column: str) -> None:
    """Check all the numbers in a parenthesis such as "SD 0.02; 95% CI 0.71–0.80; p = 0.3"."""
    prefix = "" if column == "difference" else f"{column}_"
    patterns = {
        rf"SD ({NUMBER})": [f"{column}_sd"],
        rf"\d+% CI ({NUMBER})(?:–| to )({NUMBER})": [f"{prefix}low", f"{prefix}high"],
        rf"(?:likelihood-ratio )?{_P_VALUE}": ["p_value"],
        rf"adjusted {_P_VALUE}": ["p_adjusted"],
        r"no test, since \D*fewer than 10 \D*": [],
        rf"non-inferiority {_P_VALUE}": ["p_non_inferiority"],
    }
    for note in filter(re.compile(r"\d").search, notes.split("; ")):
        matches = [(m, keys) for p, keys in patterns.items() if (m := re.fullmatch(p, note))]
        require_true(matches, f"no rule verifies {note!r}")
        [(match, keys)] = matches
        for text, key in zip(match.groups(), keys, strict=True):
            require_number(text, row.get(key, math.nan), f"the table's {key}")


def _select_column(context: Context, measure: str) -> str:
    columns = context.tables["summary"][0]
    return next((c for c in _COLUMNS[measure] if c in columns), _COLUMNS[measure][0])


def _check_estimate(context: Context, column: str, curve: Address, text: str, notes: str) -> None:
    notes, _, reader_range = notes.partition("; range of readers, ")
    for row in context.find_rows(curve, column):
        require_number(text, row[column], f"the table's {column}")
        check_notes(notes, row, column)
    if column not in ESTIMATORS:
        return
    values = context.oracle.estimate_replicates(column, curve)
    require_number(text, fmean(values), f"the {column} of the rows")
    if sd := re.match(rf"SD ({NUMBER})", notes):
        require_number(sd[1], stdev(values), "the SD of the rows")
    for bound, value in zip(re.findall(NUMBER, reader_range), (min, max), strict=False):
        require_number(bound.strip(), value(values), "the range of the readers")


@register_rule(
    rf"^The (?:mean )?(?P<average>m[ai]cro-average )?(?P<measure>{_MEASURE})\b"
    rf"(?P<subject>[^;:]*?) (?P<verb>was|ranged from) (?P<items>{ESTIMATE}.*)"
)
def check_estimates(context: Context, match: re.Match[str]) -> None:
    column, subject = _select_column(context, match["measure"]), match["average"] or ""
    subject += match["subject"]
    items = ITEM.findall(match["items"])
    for text, notes, phrase in items:
        _check_estimate(context, column, context.resolve_curve(subject, phrase), text, notes)
    context.last_estimates = column, subject
    if match["verb"] == "ranged from":
        named = context.resolve_curve(subject).items()
        curves = [curve for curve in context.curves if named <= curve.items()]
        values = [context.find_rows(curve, column)[0][column] for curve in curves]
        require_number(items[0][0], min(values), "the minimum")
        require_number(items[1][0], max(values), "the maximum")


@register_rule(r"(?<=the best value at a cut-off was ).*")
def check_attainable_rates(context: Context, match: re.Match[str]) -> None:
    column, subject = context.last_estimates
    for text, _, phrase in ITEM.findall(match[0]):
        _check_estimate(
            context, f"attainable_{column}", context.resolve_curve(subject, phrase), text, ""
        )


@register_rule(r"^It has no interval([^:]*): (?:[^\d]*fewer than 10 \w+)?")
def check_absent_intervals(context: Context, match: re.Match[str]) -> None:
    column, subject = context.last_estimates
    for phrase in match[1].split(" or "):
        named = context.resolve_curve(subject, phrase).items()
        for curve in [curve for curve in context.curves if named <= curve.items()]:
            for row in context.find_rows(curve, column):
                require_true(math.isnan(row[f"{column}_low"]), f"{dict(curve)} has an interval")


def _resolve_pair(context: Context, phrase: str, shared: str = "") -> tuple[Address, Address]:
    """A location or horizon that follows "a minus b" applies to both, unless a has its own."""
    first, _, second = phrase.partition(" minus ")
    b = context.resolve_curve(shared, second)
    return b | parse_address(first), b


@register_rule(
    r"^The differences?(?: in (?P<average>m[ai]cro-average )?"
    rf"(?P<measure>{_MEASURE}))?(?:,| were:) (?P<items>.* minus .*)"
)
def check_differences(context: Context, match: re.Match[str]) -> None:
    column = _COLUMNS[match["measure"] or "AUC"][0]
    pattern = rf"((?:(?!{ESTIMATE}).)*), (?:was )?({ESTIMATE}) \(([^()]*)\)"
    for phrase, text, notes in re.findall(pattern, match["items"]):
        a, b = _resolve_pair(context, phrase, match["average"] or "")
        [row] = context.find_pairs(a, b, has_threshold=False)
        require_number(text, row["difference"], "the table's difference")
        check_notes(notes, row, "difference")
        difference = context.oracle.estimate_mean(column, a) - context.oracle.estimate_mean(
            column, b
        )
        require_number(text, difference, f"the difference in {column} of the rows")


def _find_family(context: Context, location: str, curve_count: str) -> list[dict[str, Any]]:
    """Return the pairs in `location`, which must connect `curve_count` curves."""
    named = context.resolve_curve(location).items()
    rows = [
        row
        for row in context.tables["comparisons"]
        if named <= context.get_address(row, "a").items()
    ]
    require_number(curve_count, len({row[end] for row in rows for end in "ab"}), "the count")
    return rows


@register_rule(
    rf"^(?:The test that|Among the (?P<pairs>\d+) pairwise comparisons of) all (?P<curves>\d+) "
    rf"(?P<location>.*?)(?: are equal gave|, the smallest Holm-adjusted value was) {_P_VALUE}"
)
def check_joint_test(context: Context, match: re.Match[str]) -> None:
    rows = _find_family(context, match["location"], match["curves"])
    for row in rows:
        require_number(match[4], row["p_joint"], "the table's p_joint")
    is_repeated = bool({"run", "folds"} & context.options.keys())
    require_true(
        bool(match["pairs"]) == is_repeated, "only runs and folds have the smallest Holm p"
    )
    if is_repeated:
        require_number(match["pairs"], len(rows), "the number of pairs")
        smallest = min(1, len(rows) * min(row["p_value"] for row in rows))
        require_number(match[4], smallest, "the smallest Holm p")


@register_rule(r"^For (\w+), the (?:test of equal AUCs gave|smallest Holm.*? was) (p .*)")
def check_section_tests(context: Context, match: re.Match[str]) -> None:
    for text, factor, phrase in re.findall(rf"{_P_VALUE} for (\w+)([^=<>]*)", match[2]):
        named = context.resolve_curve(match[1], phrase).items()
        rows = [
            row
            for row in context.tables["summary"]
            if row["factor"] == factor and named <= context.get_address(row).items()
        ]
        require_true(rows, f"no table has a test for {factor}")
        for row in rows:
            require_number(text, row["p_value"], "the table's p_value")


@register_rule(r"^The test that all (\d+) (.*) are equal is not given")
def check_absent_joint_test(context: Context, match: re.Match[str]) -> None:
    for row in _find_family(context, match[2], match[1]):
        require_true(math.isnan(row["p_joint"]), "the table has a p_joint")


def _find_benefit_rows(context: Context, curve: Address) -> list[dict[str, Any]]:
    """A report has net benefit only in its source table."""
    kind = "source" if context.crossing.figure == "report" else "summary"
    return [
        row
        for row in context.tables[kind]
        if not math.isnan(row.get("net_benefit", math.nan)) and context.get_address(row) == curve
    ]


def _select_threshold(rows: list[dict[str, Any]], threshold: float) -> dict[str, Any]:
    matching = [row for row in rows if math.isclose(row["threshold"], threshold)]
    require_true(matching, f"no table has the threshold {threshold}")
    return matching[0]


@register_rule(
    rf"^At a threshold probability of ({NUMBER}), net benefit(.*?) was (.*), against ({ESTIMATE})"
)
def check_net_benefit(context: Context, match: re.Match[str]) -> None:
    threshold, oracle = parse_number(match[1]), context.oracle
    stated = context.options.get("prevalence")
    context.last_threshold = threshold, match[2]
    for text, notes, phrase in ITEM.findall(match[3]):
        curve = context.resolve_curve(match[2], phrase)
        rows = _find_benefit_rows(context, curve)
        row = _select_threshold(rows, threshold)
        require_number(text, row["net_benefit"], "the table's net_benefit")
        check_notes(notes, row, "net_benefit")
        prevalence = stated or oracle.compute_prevalence(curve)
        treat_all = prevalence - (1 - prevalence) * threshold / (1 - threshold)
        require_number(match[4], treat_all, "the net benefit of treating all")
        if "horizon" not in curve:
            value = oracle.average_over_runs(
                curve, lambda r: compute_net_benefit(r, threshold, stated)
            )
            require_number(text, value, "the net benefit of the rows")
        # The tabulated thresholds are at most 0.1 apart.
        max_threshold = max(row["threshold"] for row in rows)
        distance = abs(threshold - np.clip(prevalence, 0, max_threshold))
        require_true(distance <= 0.05 + 1e-9, f"the prevalence is {prevalence:.3f}")


@register_rule(r"^The difference was (.* minus .*)")
def check_benefit_differences(context: Context, match: re.Match[str]) -> None:
    threshold, location = context.last_threshold
    for text, notes, phrase in ITEM.findall(match[1]):
        a, b = _resolve_pair(context, phrase, location)
        row = _select_threshold(context.find_pairs(a, b, has_threshold=True), threshold)
        require_number(text, row["difference"], "the table's difference")
        check_notes(notes, row, "difference")
        first, second = (
            _select_threshold(_find_benefit_rows(context, curve), threshold) for curve in (a, b)
        )
        require_number(text, first["net_benefit"] - second["net_benefit"], "a - b")
        if context.crossing.figure == "report":  # the AUCs are subtracted in the same direction
            context.find_pairs(a, b, has_threshold=False)
