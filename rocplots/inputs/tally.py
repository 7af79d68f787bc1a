"""What is known of scores that an engine counted in bins, or apart from the other models."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from rocplots.inputs.arrays import Array

#: The further column of a sample that has its share of `Tally.cells`.
CELL = "cell"


@dataclass(frozen=True, eq=False)
class Tally:
    """One model's bins. Each is scored by its least suspect end, so that is a true threshold.

    Attributes
    ----------
    low, high : ndarray
        The least and the greatest score in each bin, rising.
    model : int or None
        Its place among several models, whose rows then match in label and group but not by case.
    cells : ndarray or None
        For each row of that table, the code of its label, group and panel.
    correlations : ndarray of shape (cells, models, models), or None
        Those of the models' DeLong placement values, which the engine took over the true rows.
    """

    low: Array
    high: Array
    model: int | None = None
    cells: Array | None = None
    correlations: Array | None = None

    @property
    def is_exact(self) -> bool:
        """Whether no bin holds two different scores."""
        return bool((self.low == self.high).all())

    def bins_of(self, scores: Any) -> Any:
        """Return the bin of each score."""
        return self.low.searchsorted(scores, "right") - 1

    def splits(self, threshold: float, direction: str) -> bool:
        """Tell whether a threshold has scores of one bin on both of its sides."""
        passes = np.greater_equal if direction == "higher" else np.less_equal
        return bool((passes(self.low, threshold) != passes(self.high, threshold)).any())

    def error_bound(self, bins: Array, positive: Array, mass: Array | None) -> float:
        """Return how far the AUC of these rows can lie from that of their unbinned scores.

        Binning keeps the order of a positive and a negative in different bins. In one bin they
        count a half in place of 0 or 1, unless it holds only one score.
        """
        pos, neg = (
            np.bincount(bins[side], None if mass is None else mass[side], len(self.low)) * 1.0
            for side in (positive, ~positive)
        )
        pairs = pos.sum() * neg.sum()
        return float((pos * neg)[self.low < self.high].sum() / (2 * pairs)) if pairs else 0.0
