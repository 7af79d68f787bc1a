"""Where models were fitted and thresholds chosen, recomputed from the rows that the text names."""

import math
import re
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import rocplots as rp
from tests.claims.context import (
    FIT_LOCATION,
    Context,
    parse_scope,
    register_rule,
    require_number,
    require_true,
)
from tests.claims.crossings import COMBINATION, MARKERS
from tests.claims.oracle import compute_rates
from tests.claims.parsing import COUNT, ESTIMATE, NUMBER, Address, parse_number
from tests.claims.rules.estimates import check_notes

_TITLE = r"(?:“(?P<title>[^”]+)” )?"
_CUT = rf"(?:predicted probability )?(?P<sign>[≥≤<>]) (?P<cut>{NUMBER})"


class Mark(NamedTuple):
    curve: Address
    run: int
    threshold: float  # on the scale of the oracle's scores


def _list_combined_curves(context: Context) -> list[Address]:
    return [curve for curve in context.curves if curve["model"] == COMBINATION]


def _get_fit_scope(context: Context) -> Any:
    require_true(context.fit_scope, "the Methods do not say where the combination was fitted")
    return context.fit_scope


@register_rule(FIT_LOCATION.pattern)
def check_fit_location(context: Context, match: re.Match[str]) -> None:
    """A regression on the rows named must have the coefficients that the table has."""
    scope, fits = parse_scope(match[1]), {}
    for curve in _list_combined_curves(context):
        require_true(scope(curve) == _get_fit_scope(context)(curve), "the Methods name other rows")
        fits[scope(curve)] = context.oracle.fit_combination(curve)[0]
    rows = [row for row in context.tables["coefficients"] if row["term"] == MARKERS[1]]
    require_true(len(rows) == len(fits), f"the table has {len(rows)} fits, and not {len(fits)}")
    expected = sorted(coefficients[1] for coefficients in fits.values())
    actual = sorted(row["coefficient"] for row in rows)
    require_true(np.allclose(actual, expected, atol=1e-5), "those rows give other coefficients")


def _find_fit_rows(context: Context, curve: Address) -> list[dict[str, Any]]:
    scope = _get_fit_scope(context)
    rows = context.tables["coefficients"]
    return [
        row
        for row in rows
        if scope(context.get_address(row) | {"model": COMBINATION}) == scope(curve)
    ]


@register_rule(r"^In the regression (.*?), the adjusted odds ratio was (.*)")
def check_odds_ratios(context: Context, match: re.Match[str]) -> None:
    curve = context.resolve_curve(match[1])
    coefficients = dict(zip(MARKERS, context.oracle.fit_combination(curve)[0], strict=True))
    pattern = rf"({ESTIMATE}) \(([^()]*)\) per (?:({NUMBER}) units|unit) of (\w+)"
    items = re.findall(pattern, match[2])
    require_true([item[-1] for item in items] == list(MARKERS), f"the markers are {MARKERS}")
    for text, notes, increment, marker in items:
        odds_ratio = math.exp(coefficients[marker] * parse_number(increment or "1"))
        require_number(text, odds_ratio, "the odds ratio of the rows")
        [row] = [row for row in _find_fit_rows(context, curve) if row["term"] == marker]
        check_notes(notes, row, "odds_ratio")


@register_rule(rf"^The AUC of (.*?) is apparent; corrected for optimism, it was ({ESTIMATE})")
def check_corrected_auc(context: Context, match: re.Match[str]) -> None:
    curve = context.resolve_curve(match[1])
    require_true(_get_fit_scope(context)(curve) == curve, "the model was fitted to other rows")
    for row in context.find_rows(curve, "auc_corrected"):
        require_number(match[2], row["auc_corrected"], "the table's auc_corrected")


def _refit_with_package(context: Context, address: Address) -> rp.stats.Combination:
    """Only the package can repeat its own resamples, so it is run on the rows that are named."""
    rows = context.oracle.select_rows(address | {"model": MARKERS[0]})
    scores = (
        -rows.score if context.oracle.is_reversed(address | {"model": MARKERS[0]}) else rows.score
    )
    keywords = ("n_boot", "sample_weight", "counts", "cluster")
    options = {key: value for key, value in context.options.items() if key in keywords}
    return rp.stats.combine("y", list(MARKERS), data=rows.assign(**{MARKERS[0]: scores}), **options)


@register_rule(
    rf"^The apparent AUC of (.*?) was ({ESTIMATE}); corrected for optimism, it was ({ESTIMATE})"
)
def check_pooled_auc(context: Context, match: re.Match[str]) -> None:
    address = context.resolve_curve(match[1])
    require_true(_get_fit_scope(context)(address) == address, "the model was fitted to other rows")
    require_number(match[2], context.oracle.estimate_mean("auc", address), "the AUC of the rows")
    require_number(match[3], _refit_with_package(context, address).corrected_auc, "the refit's")


@register_rule(rf"^Corrected for optimism, the calibration slope of (.*?) was ({ESTIMATE})")
def check_pooled_slope(context: Context, match: re.Match[str]) -> None:
    fit = _refit_with_package(context, context.resolve_curve(match[1]))
    require_number(match[2], fit.corrected_slope, "the refit's slope")


@register_rule(r"\b[01] by construction")
def check_fixed_by_fit(context: Context, match: re.Match[str]) -> None:
    scope = _get_fit_scope(context)
    for curve in [curve for curve in _list_combined_curves(context) if scope(curve) == curve]:
        rows = context.oracle.select_rows(curve)
        require_true(math.isclose(rows.w @ rows.score, rows.w @ rows.y), "the O:E ratio is not 1")


def _list_marks(context: Context, title: str | None, is_chosen: bool | None = None) -> list[Mark]:
    """Return the marks with this `title`, and if `is_chosen` is given, only those of that kind."""
    marks = []
    for row in context.tables.get("cutoffs") or context.tables["accuracy"]:
        if row.get("label") == title and is_chosen in (None, row.get("rule") != "threshold"):
            curve = context.get_address(row)
            sign = -1 if context.oracle.is_reversed(curve) else 1
            marks.append(Mark(curve, int(row.get("run", 0)), sign * row["threshold"]))
    return [mark for mark in marks if not math.isnan(mark.threshold)]


def _evaluate_criterion(aim: str, rows: pd.DataFrame, thresholds: Any) -> np.ndarray:
    """Return the value that `aim` maximises, which is -inf where its constraint is not met."""
    rates = dict(zip(("sensitivity", "specificity"), compute_rates(rows, thresholds), strict=True))
    if match := re.match(rf"give the highest (\w+) at a (\w+) of at least ({NUMBER})", aim):
        return np.where(rates[match[2]] >= parse_number(match[3]) - 1e-9, rates[match[1]], -np.inf)
    if aim.startswith("maximise Youden"):
        return rates["sensitivity"] + rates["specificity"]
    require_true(aim.startswith("maximise F1"), f"no rule verifies the criterion {aim!r}")
    stated = re.search(rf"prevalence of ({NUMBER})", aim)
    prevalence = parse_number(stated[1]) if stated else np.average(rows.is_case, weights=rows.w)
    true_positives = prevalence * rates["sensitivity"]
    false_positives = (1 - prevalence) * (1 - rates["specificity"])
    return 2 * true_positives / (prevalence + true_positives + false_positives)


def _select_run(context: Context, address: Address, run: int) -> pd.DataFrame:
    rows = context.oracle.select_rows(address)
    return rows[rows.run == run]


def _classify_rows(context: Context, curve: Address, match: re.Match[str]) -> pd.Series:
    """Return which rows the printed cut-off calls positive. "Rule out" names the negative side."""
    rows = context.oracle.select_rows(curve)
    scores = -rows.score if context.oracle.is_reversed(curve) else rows.score
    cut = parse_number(match["cut"])
    sides = {"≥": scores >= cut, "≤": scores <= cut, "<": scores < cut, ">": scores > cut}
    return sides[match["sign"]] ^ (match["title"] == "Rule out")


def _is_printed_cut(context: Context, mark: Mark, match: re.Match[str]) -> bool:
    """Whether the printed cut-off splits the curve's rows as the table's threshold does."""
    rows = context.oracle.select_rows(mark.curve)
    is_equal = _classify_rows(context, mark.curve, match) == (rows.score >= mark.threshold - 1e-9)
    return is_equal[rows.w > 0].all()  # a case censored before the horizon is in neither class


@register_rule(
    rf"^The (?:other )?{_TITLE}cut-offs? (?:\(?{_CUT}\)? )?(?:was|were) chosen (?P<location>.*?) "
    rf"to (?P<aim>(?:maximise (?:F1|\D+)|give \D+{NUMBER})(?: at a prevalence of {NUMBER})?)"
)
def check_chosen_thresholds(context: Context, match: re.Match[str]) -> None:
    """Each curve's threshold must be optimal on the rows named, and shared by all that use them."""
    scope, by_scope = parse_scope(match["location"]), {}
    marks = _list_marks(context, match["title"], is_chosen=True)
    for curve, run, threshold in marks:
        by_scope.setdefault((scope(curve), run), set()).add(threshold)
    require_true(by_scope, "no table has these thresholds")
    for (address, run), thresholds in by_scope.items():
        require_true(
            len(thresholds) == 1, f"{dict(address)} has the thresholds {sorted(thresholds)}"
        )
        rows = _select_run(context, address, run)
        best = _evaluate_criterion(match["aim"], rows, [*rows.score.unique(), np.inf]).max()
        [actual] = _evaluate_criterion(match["aim"], rows, [*thresholds])
        require_true(math.isclose(actual, best), f"{thresholds} is not optimal in {dict(address)}")
    if bound := re.search(rf"at a (\w+) of at least ({NUMBER})", match["aim"]):
        option = context.options["mark"]
        bounds = [rule.get(bound[1]) for rule in (option if isinstance(option, list) else [option])]
        require_true(parse_number(bound[2]) in bounds, f"mark is {option}")
    for mark in marks if match["cut"] else ():
        require_true(_is_printed_cut(context, mark, match), f"the threshold is {mark.threshold}")


@register_rule(rf"^The {_TITLE}cut-offs? (?:\(?{_CUT}\)? )?(?:was|were) (specified|the default)")
def check_specified_thresholds(context: Context, match: re.Match[str]) -> None:
    expected = context.options.get("mark") if match[4] == "specified" else 0.5
    thresholds = {abs(mark.threshold) for mark in _list_marks(context, None, is_chosen=False)}
    require_true(thresholds == {expected}, f"the thresholds are {thresholds}")
    if match["cut"]:
        require_true(parse_number(match["cut"]) == expected, f"the threshold is {expected}")


@register_rule(r"(?:Rates|Accuracy) in (\D*?) (?:are|is therefore) apparent")
def check_apparent_cohort(context: Context, match: re.Match[str]) -> None:
    require_true(
        context.resolve_curve(match[1]).get("cohort") == context.options.get("train"), "not train="
    )


_RATE = rf"({NUMBER})(?: \((?:({COUNT})/({COUNT}))?(?:; )?([^()]*)\))?"


@register_rule(
    rf"^At the {_TITLE}cut-off(?P<subject>[^(]*?)(?: \({_CUT}\))?, "
    r"(?P<rates>sensitivity was .*)"
)
def check_rates(context: Context, match: re.Match[str]) -> None:
    curve, oracle = context.resolve_curve(match["subject"]), context.oracle
    context.last_curve = curve
    marks = [mark for mark in _list_marks(context, match["title"]) if mark.curve == curve]
    marks = [mark for mark in marks if not match["cut"] or _is_printed_cut(context, mark, match)]
    require_true(marks, "no table has this cut-off")
    rates = np.mean([compute_rates(_select_run(context, c, r), t) for c, r, t in marks], axis=0)
    row = min(
        context.find_rows(curve, "sensitivity", "accuracy"),
        key=lambda row: math.dist((row["sensitivity"], row["specificity"]), rates.ravel()),
    )
    context.last_rates = rates.ravel(), row
    for column, [rate], status in zip(("sensitivity", "specificity"), rates, (1, 0), strict=True):
        text, hits, total, notes = re.search(rf"{column} (?:was )?{_RATE}", match["rates"]).groups(
            ""
        )
        require_number(text, rate, f"the {column} of the rows")
        require_number(text, row[column], f"the table's {column}")
        check_notes(notes, row, column)
        if total:
            case_count = oracle.count_cases(curve, f"y == {status}")
            require_number(total, case_count, "the denominator")
            require_number(hits, rate * case_count, "the numerator")


@register_rule(r"^At the stated prevalence, (.*)")
def check_predictive_values(context: Context, match: re.Match[str]) -> None:
    (sensitivity, specificity), row = context.last_rates
    prevalence = context.options["prevalence"]
    true_positive, true_negative = prevalence * sensitivity, (1 - prevalence) * specificity
    expected = {
        "ppv": true_positive / (true_positive + 1 - prevalence - true_negative),
        "npv": true_negative / (true_negative + prevalence - true_positive),
    }
    items = re.findall(rf"value (?:was )?{_RATE}", match[1])
    for (column, value), (text, _, _, notes) in zip(expected.items(), items, strict=True):
        require_number(text, row[column], f"the table's {column}")
        check_notes(notes, row, column)
        if "run" not in context.options:  # over runs, it is the mean of each run's value
            require_number(text, value, f"the {column} of the rows")


@register_rule(rf"^Between the two cut-offs lay ({COUNT}) observations? \(({NUMBER})\)")
def check_cases_between(context: Context, match: re.Match[str]) -> None:
    curve, counts, shares = context.last_curve, [], []
    rule_out, rule_in = (
        {run: threshold for c, run, threshold in _list_marks(context, title) if c == curve}
        for title in ("Rule out", "Rule in")
    )
    for run in rule_out:
        rows = _select_run(context, curve, run)
        is_between = (rows.score >= rule_out[run] - 1e-9) != (rows.score >= rule_in[run] - 1e-9)
        counts.append(rows["count"] @ is_between)
        shares.append(np.average(is_between, weights=rows.get("case_weight", rows.w)))
    require_number(match[1], np.mean(counts), "the number between")
    require_number(match[2], np.mean(shares), "the share between")
