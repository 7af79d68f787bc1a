"""Check a plot's caption, Methods and Results against its tables and the rows of its crossing.

Each rule in `tests/claims/rules` matches one kind of claim and verifies it. A digit that no rule
has verified is a failure, so a new sentence with a number needs a rule.
"""

import re
from collections.abc import Mapping
from typing import Any

import rocplots as rp
from tests.claims.context import RULES, Context, FalseClaimError, read_tables
from tests.claims.crossings import Crossing
from tests.claims.parsing import parse_address, split_sentences
from tests.claims.rules import counts, estimates, fitting, settings  # noqa: F401 (registers rules)


def read_texts(plot: rp.Plot) -> dict[str, str]:
    return {"caption": plot.caption(), "methods": plot.methods(), "results": plot.results()}


def find_false_claims(crossing: Crossing, plot: rp.Plot) -> list[str]:
    """Return a message for each sentence that is false or cannot be verified."""
    return check_texts(crossing, read_tables(plot), read_texts(plot))


def check_texts(crossing: Crossing, tables: dict[str, Any], texts: Mapping[str, str]) -> list[str]:
    context = Context(crossing, tables, texts["methods"])
    failures = [f"methods: nothing says {what}" for what in list_omissions(context, texts)]
    for section, text in texts.items():
        for paragraph in text.split("\n\n"):
            enter_paragraph(context, paragraph)
            failures += [
                f"{section}: {failure}\n    {sentence}"
                for sentence in split_sentences(paragraph)
                for failure in check_sentence(context, sentence)
            ]
    return failures


def enter_paragraph(context: Context, paragraph: str) -> None:
    """A paragraph or caption that introduces exactly one cohort is about that cohort."""
    sentences = split_sentences(paragraph)
    subjects = [s.partition(" included ")[0] for s in sentences if " included " in s]
    subjects += re.findall(r", in (the group with .*)", sentences[0])
    addresses = [parse_address(subject).items() for subject in subjects]
    cohorts = {frozendict((k, v) for k, v in items if k != "model") for items in addresses}
    context.paragraph = cohorts.pop() if len(cohorts) == 1 else frozendict()


def check_sentence(context: Context, sentence: str) -> list[str]:
    failures, unverified = [], list(sentence)
    for pattern, check in RULES:
        for match in pattern.finditer(sentence):
            unverified[match.start() : match.end()] = " " * len(match[0])
            try:
                check(context, match)
            except FalseClaimError as error:
                failures.append(str(error))
    if numbers := re.findall(r"\d[\d.]*", "".join(unverified)):
        failures.append(f"no rule verifies {', '.join(numbers)}")
    return failures


def list_omissions(context: Context, texts: Mapping[str, str]) -> list[str]:
    """Return what the design requires the Methods to state, and they do not."""
    is_chosen = any(
        row.get("rule", "threshold") != "threshold" for row in context.tables.get("cutoffs", ())
    )
    requirements = {
        "where the combination was fitted": ("combine" in context.keywords, "was fitted"),
        "where the cut-offs were chosen": (is_chosen, " chosen "),
        "that sampling weights were used": ("sample_weight" in context.keywords, "weights"),
        "that the cases are clustered": ("cluster" in context.keywords, "cluster"),
        "that cases were excluded": (context.oracle.all_rows.is_excluded.any(), "exclude|left out"),
    }
    return [
        what
        for what, (is_required, pattern) in requirements.items()
        if is_required and not re.search(pattern, texts["methods"])
    ]
