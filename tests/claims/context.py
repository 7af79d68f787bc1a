"""What a claim is checked against: the plot's tables, and the rows of its crossing."""

import contextlib
import math
import re
from collections.abc import Callable
from typing import Any, get_args

import rocplots as rp
from rocplots.figures._base.plot import TableKind
from tests.claims.crossings import Crossing
from tests.claims.oracle import Oracle, Scope
from tests.claims.parsing import Address, get_row_address, is_rounded_from, parse_address

type Rule = tuple[re.Pattern[str], Callable[[Context, re.Match[str]], None]]

#: Every rule that a module has registered, in order.
RULES: list[Rule] = []
SUBSETS = ("cohort", "site", "sex")
FIT_LOCATION = re.compile(r"fitted ((?:to|in) (?:these data|the [^,.]+|each \w+))")


class FalseClaimError(AssertionError):
    pass


def register_rule(pattern: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Register a function that verifies every claim and number in a match of `pattern`."""

    def append_rule(function: Callable[..., None]) -> Callable[..., None]:
        RULES.append((re.compile(pattern), function))
        return function

    return append_rule


def require_true(condition: Any, message: str) -> None:
    if not condition:
        raise FalseClaimError(message)


def require_number(text: str, value: float, source: str) -> None:
    require_true(is_rounded_from(text, value), f"the text has {text}, but {source} is {value:.6g}")


def parse_scope(phrase: str) -> Scope:
    """Return the rows that a phrase such as "in each site" names, as a function of the curve."""
    if match := re.search(r"in each (cohort|site)", phrase):
        kept = {match[1]}
    elif re.search("in each group|at each horizon|on these data", phrase):
        kept = set(SUBSETS)
    else:
        kept = set()
    kept |= {"model", "horizon"}
    named = parse_address(phrase)
    return lambda curve: frozendict({k: v for k, v in curve.items() if k in kept}) | named


def read_tables(plot: rp.Plot) -> dict[str, list[dict[str, Any]]]:
    tables = {}
    for kind in get_args(TableKind):
        with contextlib.suppress(rp.InputError):  # the figure has no such table
            tables[kind] = plot.table(kind).to_dict("records")
    return tables


class Context:
    """The data of one plot, and what the sentences read so far have established.

    `paragraph` has the cohort of the current paragraph. The `last_` attributes hold what a sentence
    such as "It has no interval" or "The difference was ..." refers back to.
    """

    def __init__(
        self, crossing: Crossing, tables: dict[str, list[dict[str, Any]]], methods: str
    ) -> None:
        self.crossing, self.options, self.tables = crossing, crossing.options, tables
        self.keywords = crossing.keywords
        # The oracle fits the combination where the Methods say that it was fitted.
        location = FIT_LOCATION.search(methods)
        self.fit_scope = location and parse_scope(location[1])
        self.oracle = Oracle(crossing, self.fit_scope)
        self.paragraph: Address = frozendict()
        self.last_cohort = ""
        self.last_curve: Address = frozendict()
        self.last_rates = None
        self.last_estimates = "auc", ""  # the table column, and the sentence's subject
        self.last_threshold = math.nan, ""  # of net benefit, and the sentence's location
        self.models = [*crossing.rows.model.unique(), *self.options.get("combine", ())]
        horizon = self.options.get("horizon", [])
        self.horizons = horizon if isinstance(horizon, list) else [horizon]
        # A name leaves out a study's only model and only horizon.
        self._defaults = frozendict(
            {
                k: v[0]
                for k, v in (("model", self.models), ("horizon", self.horizons))
                if len(v) == 1
            }
        )
        self._rows_by_address: dict[tuple[str, Address], list[dict[str, Any]]] = {}
        for kind in ("summary", "accuracy", "cutoffs", "coefficients"):
            for row in tables.get(kind, ()):
                self._rows_by_address.setdefault((kind, self.get_address(row)), []).append(row)
        self.curves = [address for kind, address in self._rows_by_address if kind == "summary"]

    def get_address(self, row: dict[str, Any], name_column: str = "name") -> Address:
        return self._defaults | get_row_address(row, name_column)

    def resolve_curve(self, *phrases: str) -> Address:
        """Return the curve that `phrases` name within the current paragraph."""
        return self._defaults | self.paragraph | parse_address(" ".join(phrases))

    def resolve_cases(self, *phrases: str) -> list[Address]:
        """Return a curve for each model, if `phrases` name none. A count must hold for all."""
        address = self.resolve_curve(*phrases)
        if "model" in address:
            return [address]
        return [address | {"model": model} for model in self.crossing.rows.model.unique()]

    def find_rows(self, address: Address, column: str, *kinds: str) -> list[dict[str, Any]]:
        """Return the rows of a curve that have a value in `column`. There must be at least one."""
        rows = [
            row
            for kind in kinds or ("summary", "accuracy")
            for row in self._rows_by_address.get((kind, address), ())
            if not math.isnan(row.get(column, math.nan))
        ]
        require_true(rows, f"no table has {column} for {dict(address)}")
        return rows

    def find_pairs(self, a: Address, b: Address, has_threshold: bool) -> list[dict[str, Any]]:
        """Return the rows of a - b in the tables of differences in net benefit, or in the AUC."""
        rows = [
            row
            for kind in ("comparisons", "benefit_comparisons")
            for row in self.tables.get(kind, ())
            if ("threshold" in row) == has_threshold
            and (self.get_address(row, "a"), self.get_address(row, "b")) == (a, b)
        ]
        require_true(rows, f"no table has the difference {dict(a)} - {dict(b)}")
        return rows
