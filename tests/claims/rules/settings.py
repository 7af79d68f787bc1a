"""Numbers and statements that repeat the options of the call, and constants of definitions."""

import itertools
import math
import re
from importlib.metadata import version

import numpy as np

import rocplots as rp
from tests.claims.context import SUBSETS, Context, register_rule, require_number, require_true
from tests.claims.crossings import FOLD_COUNT, LEVELS, RUN_COUNT
from tests.claims.parsing import COUNT, NUMBER, parse_number

_CITATION = r"\b(?:[A-Z][\w'’-]+|al\.) (?:19|20)\d\d[ab]?(?=[;)])"
_DEFINITIONS = (
    r"\bF1\b",
    r"specificity − 1\b",
    r"twice the AUC, minus 1\b",
    r"slope held at 1\b",
    r"lower limit set to 0\b",
    r"starting from 0\b",
    r"extended to 0 or 1\b",
    r"±1 standard deviation",
    r"Youden's J above 0\b",
)


@register_rule("|".join([_CITATION, *_DEFINITIONS]))
def accept_constant(context: Context, match: re.Match[str]) -> None:
    """These numbers do not depend on the data or the options."""


def _get_level(context: Context) -> float:
    return context.options.get("level", 0.95)


def _count_runs(context: Context) -> int:
    return RUN_COUNT if "run" in context.options else 1


def _count_folds(context: Context) -> int:
    return FOLD_COUNT if "folds" in context.options else 0


def _count_tested_pairs(context: Context) -> int:
    return sum(not math.isnan(row["p_value"]) for row in context.tables["comparisons"])


def _count_subgroups(context: Context) -> int:
    return len({tuple(curve.get(column) for column in SUBSETS) for curve in context.curves})


#: A pattern that captures one number, and the function that gives its expected value.
_SETTINGS = {
    rf"({NUMBER})(?<=%) (?:CI\b|confidence|pointwise|intervals)": _get_level,
    rf"\(CIs\) are at the ({NUMBER}) level": _get_level,
    rf"one-sided at the ({NUMBER}) level": lambda context: (1 - _get_level(context)) / 2,
    rf"({COUNT}) resamples": lambda context: context.options.get("n_boot", 2000),
    rf"margin of ({NUMBER})": lambda context: context.options["margin"],
    rf"at a prevalence of ({NUMBER})": lambda context: context.options["prevalence"],
    rf"for a prevalence of ({NUMBER})": lambda context: context.options["prevalence"],
    rf"(?:in the top|among the) ({NUMBER})(?<=%)": lambda _: 0.2,
    rf"(?:mean of|means over|are the) ({COUNT}) runs": _count_runs,
    rf"(?:mean of|are the) ({COUNT}) folds": lambda c: _count_folds(c) * _count_runs(c),
    rf"({COUNT})-fold": _count_folds,
    rf"(?:from|repeated) ({COUNT}) (?:repeats|times)": _count_runs,
    rf"({COUNT}) readers": lambda _: len(LEVELS["reader"]),
    rf"of ({COUNT}) (?:classes|labels)": lambda _: len(LEVELS["label"]),
    rf"adjusted for (?:the )?({COUNT}) (?:pairwise )?comparisons": _count_tested_pairs,
    rf"(?:outcome|event) in ({COUNT}) groups": _count_subgroups,
}


def _register_setting(pattern: str) -> None:
    @register_rule(pattern)
    def check_setting(context: Context, match: re.Match[str]) -> None:
        expected = _SETTINGS[pattern](context)
        require_true(
            math.isclose(parse_number(match[1]), expected), f"{match[1]} should be {expected}"
        )


for setting_pattern in _SETTINGS:
    _register_setting(setting_pattern)


@register_rule(r"(rocplots|statsmodels) (\d[\d.]*\d)")
def check_version(context: Context, match: re.Match[str]) -> None:
    expected = rp.__version__ if match[1] == "rocplots" else version(match[1])
    require_true(match[2] == expected, f"the version is {expected}")


@register_rule(r"\b(\d+)(?: and (\d+))? years?\b(?<!\.\d years)")
def check_horizons(context: Context, match: re.Match[str]) -> None:
    horizons = [int(years) for years in match.groups() if years]
    require_true(set(horizons) <= set(context.horizons), f"the horizons are {context.horizons}")


@register_rule(rf"rates of ({NUMBER})–({NUMBER})")
def check_partial_range(context: Context, match: re.Match[str]) -> None:
    for text, bound in zip(match.groups(), context.options["partial_fpr"], strict=True):
        require_true(parse_number(text) == bound, f"partial_fpr has {bound}")


@register_rule(rf"rate at a (true|false) positive rate of ({NUMBER})")
def check_fixed_rate(context: Context, match: re.Match[str]) -> None:
    metric = {f"{match[1][0]}pr": parse_number(match[2])}
    require_true(metric in context.options["metrics"], f"metrics has no {metric}")


@register_rule(rf"for ({COUNT}) curves")
def check_curve_count(context: Context, match: re.Match[str]) -> None:
    """Tables do not give each curve's method, so this can only be bounded."""
    maximum = max(len(context.curves), len(context.tables.get("comparisons", ())))
    require_true(1 < parse_number(match[1]) <= maximum, f"there are only {maximum} curves or pairs")


@register_rule(rf"Points are groups of (?:({COUNT}) to )?({COUNT}) observations")
def check_bin_sizes(context: Context, match: re.Match[str]) -> None:
    sizes = [row["n"] for row in context.tables["source"] if "bins" in str(row["name"])]
    require_number(match[1] or match[2], min(sizes), "the smallest bin")
    require_number(match[2], max(sizes), "the largest bin")


@register_rule("[Ee]stimates used sampling weights|Rates use sampling weights")
def check_weights(context: Context, match: re.Match[str]) -> None:
    require_true("sample_weight" in context.options, "there are no sampling weights")


@register_rule("scores do not sum to 1")
def check_score_sums(context: Context, match: re.Match[str]) -> None:
    sums = context.crossing.rows.groupby(["case", "model", "run"], dropna=False).score.sum()
    require_true(not np.allclose(sums, 1), "they do")


@register_rule(r"of (the same observations|independent groups) were compared")
def check_pairing(context: Context, match: re.Match[str]) -> None:
    is_paired = match[1] != "independent groups"
    rows = context.tables["comparisons"]
    require_true(any(row["paired"] == is_paired for row in rows), f"no pair has paired={is_paired}")


@register_rule("allowed for the clustering")
def check_clustering(context: Context, match: re.Match[str]) -> None:
    require_true("cluster" in context.options, "there are no clusters")


@register_rule(r"Lower values of (.+) indicated?")
def check_direction(context: Context, match: re.Match[str]) -> None:
    require_true([match[1]] == list(context.options.get("direction", ())), "higher values do")


@register_rule(r"\(CIs\) are at the")
def check_intervals_exist(context: Context, match: re.Match[str]) -> None:
    rows = itertools.chain.from_iterable(context.tables.values())
    limits = (value for row in rows for key, value in row.items() if key.endswith("low"))
    require_true(any(not math.isnan(limit) for limit in limits), "no table has an interval")
