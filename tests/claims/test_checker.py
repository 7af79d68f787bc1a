"""The checker rejects planted errors."""

import functools
import re

import pytest

from tests.claims.checker import check_sentence, check_texts, enter_paragraph, read_texts
from tests.claims.context import Context, read_tables
from tests.claims.crossings import build_crossing
from tests.claims.parsing import split_sentences

TRAINED = ("roc", ("by", "col", "combine", "train"), 1)
UNTRAINED = ("roc", ("col", "combine", "missing"), 2)
REPORT = ("report", ("models", "row", "time"), 3)


@functools.cache
def draw_crossing(specification):
    crossing = build_crossing(*specification)
    plot = crossing.draw_plot()
    return crossing, read_tables(plot), read_texts(plot)


@pytest.mark.parametrize(
    ("specification", "section", "pattern", "replacement", "expected"),
    [
        (TRAINED, "methods", r"chosen in the Training", "chosen in the Validation", "not optimal"),
        (TRAINED, "methods", r"chosen in .*? to max", "chosen in each group to max", "not optimal"),
        (TRAINED, "methods", r"maximise Youden's index", "maximise F1", "not optimal"),
        (TRAINED, "methods", r"fitted in the Training", "fitted in the Validation", "coefficients"),
        (TRAINED, "caption", r"fitted in the Training", "fitted in the Validation", "other rows"),
        (TRAINED, "methods", r"The cut-offs were chosen .*?\. ", "", "where the cut-offs"),
        (TRAINED, "results", r"Joint minus Alpha", "Alpha minus Joint", "no table has"),
        (TRAINED, "results", r"≥", "<", "no table has this cut-off"),
        (
            UNTRAINED,
            "methods",
            r"chosen in each cohort",
            "chosen in Training",
            "has the thresholds",
        ),
        (UNTRAINED, "methods", r"fitted in each cohort", "fitted to the whole sample", "fits"),
        (
            UNTRAINED,
            "methods",
            r"$",
            " No observations were excluded for missing values.",
            "are missing",
        ),
        (
            UNTRAINED,
            "results",
            r"for Alpha and (.*?) for Joint",
            r"for Joint and \1 for Alpha",
            "auc",
        ),
        (UNTRAINED, "results", r"The Training cohort", "The Validation cohort", "number of cases"),
        (UNTRAINED, "caption", r"$", " There were 17 sites.", "no rule verifies 17"),
        (REPORT, "results", r"The calibration slope was", "The O:E ratio was", "oe_ratio"),
    ],
)
def test_planted_error_is_found(specification, section, pattern, replacement, expected):
    crossing, tables, texts = draw_crossing(specification)
    planted, count = re.subn(pattern, replacement, texts[section], count=1)
    assert count == 1
    failures = check_texts(crossing, tables, texts | {section: planted})
    assert any(expected in failure for failure in failures), failures


def list_mutations(sentence):
    """Yield the sentence with each number in turn changed by 2 in its last digit.

    Bounds such as "p < 0.001" are skipped, since a looser one is still true.
    """
    for match in re.finditer(r"(?<![\w<>.,])(?<![<>] )\d[\d,.]*(?<=\d)", sentence):
        if not re.fullmatch(r"(19|20)\d\d", match[0]):  # the year of a citation
            digit = str((int(match[0][-1]) + 2) % 10)
            yield sentence[: match.end() - 1] + digit + sentence[match.end() :]


@pytest.mark.parametrize("specification", [UNTRAINED, REPORT])
def test_every_changed_number_is_found(specification):
    crossing, tables, texts = draw_crossing(specification)
    context, mutation_count, undetected = Context(crossing, tables, texts["methods"]), 0, []
    for paragraph in "\n\n".join(texts.values()).split("\n\n"):
        enter_paragraph(context, paragraph)
        for sentence in split_sentences(paragraph):
            mutations = list(list_mutations(sentence))
            mutation_count += len(mutations)
            undetected += [text for text in mutations if not check_sentence(context, text)]
            assert not check_sentence(context, sentence)
    assert mutation_count > 100
    assert not undetected
