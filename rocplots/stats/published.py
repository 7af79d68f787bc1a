"""Results that were published elsewhere, to draw beside one's own."""

import math
from typing import Any

import numpy as np

from rocplots import references
from rocplots.inputs import (
    InputError,
    check_fraction,
    check_level,
    is_number,
    read_only,
    read_rates,
)
from rocplots.stats.inference.proportions import wilson
from rocplots.stats.methods import Method
from rocplots.stats.results import Immutable, Interval

_SLIP = 0.02  # how far a point read off a printed figure may fall back


class Curve(Immutable):
    """A published ROC curve, for ``overlay=``.

    Parameters
    ----------
    fpr, tpr : array-like
        Its points, in any order. They are joined by straight lines.
    auc : float, optional
        The published AUC. By default the area under the points if they run from an FPR of 0 to
        one of 1, and otherwise NaN.

    Examples
    --------
    >>> Curve([0, 0.5, 1], [0, 0.75, 1]).auc
    0.625
    """

    def __init__(self, fpr: Any, tpr: Any, auc: float | None = None) -> None:
        x, y = (
            read_rates(each, "A Curve's fpr and tpr are lists of rates from 0 to 1.")
            for each in (fpr, tpr)
        )
        if len(x) != len(y) or len(x) < 2:
            raise InputError(
                f"A Curve needs two or more points, but has {len(x)} FPRs and {len(y)} TPRs."
            )
        order = np.lexsort((y, x))
        self.fpr, self.tpr = read_only(x[order]), read_only(y[order])
        if (np.maximum.accumulate(self.tpr) - self.tpr).max() > _SLIP:
            raise InputError("A Curve's TPR falls as its FPR rises. For fpr, pass 1 − specificity.")
        is_whole = self.fpr[0] == 0 and self.fpr[-1] == 1
        area = float(np.trapezoid(self.tpr, self.fpr)) if is_whole else math.nan
        self.auc, self.is_auc_given = (
            area if auc is None else check_fraction("auc", auc),
            auc is not None,
        )

    def __repr__(self) -> str:
        return f"Curve(points={len(self.fpr)}, auc={self.auc:.4g})"


class Point(Immutable):
    """A published operating point, for ``overlay=``.

    Parameters
    ----------
    sensitivity, specificity : float, optional
        From 0 to 1.
    tp, fp, fn, tn : int, optional
        Its 2 x 2 table, in place of the two rates. It then has intervals.

    Examples
    --------
    >>> Point(tp=80, fp=10, fn=20, tn=90).sensitivity
    0.8
    """

    def __init__(
        self,
        *,
        sensitivity: float | None = None,
        specificity: float | None = None,
        tp: int | None = None,
        fp: int | None = None,
        fn: int | None = None,
        tn: int | None = None,
    ) -> None:
        cells = {"tp": tp, "fp": fp, "tn": tn, "fn": fn}
        self.counts = {name: n for name, n in cells.items() if n is not None}
        n_rates = sum(rate is not None for rate in (sensitivity, specificity))
        if (n_rates, len(self.counts)) not in ((2, 0), (0, 4)):
            raise InputError(
                "A Point takes sensitivity and specificity, or else tp, fp, fn and tn."
            )
        if not all(
            is_number(n) and 0 <= n < math.inf and n == int(n) for n in self.counts.values()
        ):
            raise InputError(f"A Point's counts are whole numbers from 0, not {self.counts}.")
        self.counts.update({name: int(n) for name, n in self.counts.items()})
        self.n_pos, self.n_neg = (
            sum(self.counts.get(c, 0) for c in two) for two in (("tp", "fn"), ("tn", "fp"))
        )
        if self.counts:
            if not (self.n_pos and self.n_neg):
                raise InputError("A Point's table needs both positive and negative cases.")
            sensitivity, specificity = (
                self.counts["tp"] / self.n_pos,
                self.counts["tn"] / self.n_neg,
            )
        self.sensitivity = check_fraction("sensitivity", sensitivity)
        self.specificity = check_fraction("specificity", specificity)

    def intervals(self, level: float = 0.95) -> dict[str, Interval]:
        """Return the sensitivity and the specificity, with Wilson's limits if there are counts.

        Parameters
        ----------
        level : float

        Returns
        -------
        dict
        """
        found, method = {}, Method("Wilson", (references.WILSON,))
        for name, size in (("sensitivity", self.n_pos), ("specificity", self.n_neg)):
            rate, low, high = map(float, wilson(getattr(self, name), size, check_level(level)))
            found[name] = (
                Interval(rate, low, high, level, method)
                if size
                else Interval.without_limits(rate, level)
            )
        return found

    def __repr__(self) -> str:
        return f"Point(sensitivity={self.sensitivity:.4g}, specificity={self.specificity:.4g})"
