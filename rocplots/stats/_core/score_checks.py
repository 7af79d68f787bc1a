"""Warnings about scores that can be ranked, but look like a mistake."""

import math
import re
from collections.abc import Sequence

import numpy as np

from rocplots.inputs import setting, warn
from rocplots.stats._core.ranking import Ranking
from rocplots.stats._core.sorted_scores import flip

#: The customary codes for a missing value, such as -9, 99, -999.9, 9998 and 888.
_MISSING_CODE = re.compile(r"-9|-?(9+[789]|7{2,}|8{2,})(\.9+)?")


def warn_if_reversed(name: str, rankings: Sequence[Ranking], are_classes: bool = False) -> None:
    """Warn once for a model, whose `rankings` are its one curve, its classes or its folds."""
    auc = float(np.mean([ranking.auc for ranking in rankings]))
    if auc < 0.5 and auc < 0.5 - min(0.25, max(0.02, 3 * _error_under_chance(rankings))):
        opposite = "lower" if rankings[0].sample.direction == "higher" else "higher"
        advice = (
            f"If {opposite} scores indicate the positive class, pass "
            f"{setting('direction', opposite)}; otherwise check {setting('pos_label')} and the "
            "labels"
        )
        if rankings[0].sample.key.horizon:
            advice += ". A predicted survival becomes a risk as 1 minus itself"
        if are_classes:
            advice = "Check that each column of scores is for the class that it is taken for"
        warn(f"The AUC of {name!r} is {auc:.3f}, under 0.5. {advice}.")


def warn_if_missing_code(name: str, rankings: Sequence[Ranking]) -> None:
    """Warn if the lowest or highest score looks like a code such as -999, far from all others."""
    extremes = set()
    for ranking in rankings:
        # The keys are sorted and distinct, so their ends hold the extreme scores.
        ends = [end for s in (ranking.pos, ranking.neg) for end in (s.keys[:5], s.keys[-5:])]
        extremes.update(flip(np.concatenate(ends), ranking.sample.direction).tolist())
    codes = [value for value in sorted(extremes) if _MISSING_CODE.fullmatch(f"{value:.7g}")]
    others = [value for value in extremes if value not in codes and math.isfinite(value)]
    if len(others) < 2:
        return
    low, high = min(others), max(others)
    if codes := [code for code in codes if max(low - code, code - high) > high - low]:
        values = " and ".join(f"{code:.7g}" for code in codes)
        warn(
            f"{name!r} has scores of {values}, while all others lie from {low:.4g} to {high:.4g}. "
            "If that is a code for a missing value, replace it with NaN (or use --missing on the "
            f"command line), and pass {setting('nan_policy', 'omit')}."
        )


def warn_if_suspect(name: str, rankings: Sequence[Ranking], are_classes: bool = False) -> None:
    """Warn as `warn_if_reversed` and `warn_if_missing_code` do, and of only one or two values."""
    warn_if_reversed(name, rankings, are_classes)
    # The other classes have released their sorted negatives, and a code fills whole rows.
    warn_if_missing_code(name, rankings[:1] if are_classes else rankings)
    n_values = 0
    for ranking in rankings:
        if n_values < 3:
            first = np.concatenate([ranking.pos.keys[:3], ranking.neg.keys[:3]])
            n_values = max(n_values, len(set(first.tolist())))
    if n_values == 1:
        warn(f"All scores of {name!r} are equal, so its curve is the diagonal.")
    elif n_values == 2:
        warn(
            f"The scores of {name!r} have only two values, so its curve has one corner. "
            "If they are predicted labels, pass probabilities or decision values instead."
        )


def _error_under_chance(rankings: Sequence[Ranking]) -> float:
    sizes = [(r.pos.row_cases.effective_size, r.neg.row_cases.effective_size) for r in rankings]
    return math.sqrt(sum((m + n + 1) / (12 * m * n) for m, n in sizes)) / len(sizes)
