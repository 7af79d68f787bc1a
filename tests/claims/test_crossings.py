"""The text of every figure is true, in seeded crossings of design keywords.

For a longer run, set CROSSING_COUNT and CROSSING_SEED in the environment.
"""

import os

import pytest

from tests.claims.checker import find_false_claims
from tests.claims.crossings import FIGURES, KEYWORDS, build_crossing, select_keywords

SELECTED = select_keywords(
    int(os.environ.get("CROSSING_COUNT", "42")), int(os.environ.get("CROSSING_SEED", "0"))
)
#: Designs whose text has been false before.
REGRESSIONS = [
    ("roc", ("by", "col", "mark", "train"), 1),
    ("auc_forest", ("by", "col", "combine", "train"), 2),
    ("roc", ("missing", "run_without_case"), 3),
    ("roc", ("col", "missing", "model_without_case"), 4),
    ("report", ("combine", "row", "train"), 5),
    ("decision_curve", ("col", "models"), 6),
    ("auc_forest", ("missing", "row", "sections"), 8),
    ("multiclass_roc", ("by", "missing"), 9),
    ("auc_over_time", ("missing", "model_without_case"), 10),
    ("hist_roc", ("by", "mark", "missing", "model_without_case"), 754587),
    ("det", ("missing", "model_without_case", "one_class_subgroup"), 11),
    ("roc", ("four_models", "run"), 7),
]


def format_id(value):
    return "+".join(value) if isinstance(value, tuple) else None


@pytest.mark.parametrize(("figure", "keywords", "seed"), SELECTED + REGRESSIONS, ids=format_id)
def test_text_is_true(figure, keywords, seed):
    crossing = build_crossing(figure, keywords, seed)
    failures = find_false_claims(crossing, crossing.draw_plot())
    assert not failures, "\n".join(failures)


def test_crossings_cover_every_figure_and_keyword():
    assert set(KEYWORDS) == set(FIGURES) == {figure for figure, _, _ in SELECTED}
    used = {keyword for _, keywords, _ in SELECTED + REGRESSIONS for keyword in keywords}
    assert used == set().union(*KEYWORDS.values())
