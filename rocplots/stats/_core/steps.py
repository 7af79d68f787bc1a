"""A curve as the steps that it takes at the positives, which is all that its areas depend on."""

from dataclasses import dataclass

import numpy as np

from rocplots.inputs import Array, read_only
from rocplots.stats._core.sorted_scores import running_total
from rocplots.stats._core.strata import dot


def as_rates(before: Array, through: Array, total: float) -> tuple[Array, Array]:
    """Return both masses as shares of a total. Without ties, they stay one object."""
    start = before / total
    return start, start if through is before else through / total


@dataclass(frozen=True, eq=False)
class Steps:
    """Its size follows the distinct scores of the positives, however many negatives there are.

    Attributes
    ----------
    rise : ndarray
        The mass of each positive rank.
    before, through : ndarray
        The mass of the negatives ahead of each, without and with those that tie. Where none do,
        the two are the same object.
    pos, neg : float
        The mass of each class.
    """

    rise: Array
    before: Array
    through: Array
    pos: float
    neg: float

    @property
    def auc(self) -> float:
        """The share of pairs of a positive and a negative that are in order, ties counting half."""
        lost = dot(self.rise, self.before)
        if self.through is not self.before:
            lost = (lost + dot(self.rise, self.through)) / 2
        pairs = self.pos * self.neg
        return 0.0 if self.before[0] == self.neg else max((pairs - lost) / pairs, 0.0)

    def fpr_spans(self) -> tuple[Array, Array]:
        """Return the FPR at which the curve starts and ends each rise."""
        return as_rates(self.before, self.through, self.neg)

    def climbs(self) -> tuple[Array, Array, Array]:
        """Return where each climb starts and ends, and the TPR before it and after the last.

        Rises with no negative between them are one climb.
        """
        firsts = np.flatnonzero(np.append(True, self.through[1:] > self.before[:-1]))
        tpr = running_total(np.add.reduceat(self.rise, firsts))
        return self.before[firsts] / self.neg, self.through[firsts] / self.neg, tpr / tpr[-1]

    def corners(self) -> tuple[Array, Array]:
        """Return the FPR and TPR of the ends of the curve, and of each climb."""
        *spans, tpr = self.climbs()
        return read_only(np.r_[0, np.column_stack(spans).ravel(), 1]), read_only(np.repeat(tpr, 2))
