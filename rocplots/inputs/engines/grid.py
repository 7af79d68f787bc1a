"""A rule that gives each score its bin, which any engine can apply without sorting."""

import operator
from dataclasses import dataclass, replace
from functools import reduce
from typing import Self

import narwhals as nw
import numpy as np
lazy import pandas as pd

from rocplots.inputs.arrays import Array

_TINY, _HUGE = 1e-300, 1e300
_FEWEST_STEPS = 1024.0
_MOST_KNOTS = 6  # that a plan adds, since each costs the engine a logarithm for every row
_CROWDED = 0.002  # the share of all pairs of cases that one trial bin may hold


@dataclass(frozen=True)
class Grid:
    """A bin is one part in `steps` of the distance to a knot wide, so bins shrink toward each.

    With a knot at either end of the scores, this is an even grid on their logit, and the tails are
    as fine as a log axis needs. No bin straddles one of the `edges`.
    """

    knots: tuple[float, ...]
    edges: tuple[float, ...]
    steps: float = _FEWEST_STEPS

    def bins(self, score: nw.Expr) -> nw.Expr:
        """Return a number that is the same within a bin, and rises from each to the next."""
        score = score.cast(nw.Float64)

        def side(of: float) -> nw.Expr:
            return (score > of).cast(nw.Float64) + (score >= of).cast(nw.Float64) - 1

        logs = (
            side(k) * (((score - k).abs() + _TINY).log() - np.log(_TINY).item()) for k in self.knots
        )
        whole: nw.Expr = (reduce(operator.add, logs) * self.steps).floor().cast(nw.Float64)
        # Spark's floor is an integer, which an infinity would overflow.
        whole = nw.when(score.abs() < _HUGE).then(whole).otherwise(score)
        return sum(map(side, self.edges), whole)

    def suited_to(self, scores: Array, shares: Array, aim: float) -> Self:
        """Return a grid on which a class like these rising scores errs by about `aim` at most."""
        frame, grid = (
            nw.from_native(pd.DataFrame({"x": scores})),
            replace(self, edges=(), steps=_FEWEST_STEPS),
        )
        for _ in range(_MOST_KNOTS):
            bins = frame.select(grid.bins(nw.col("x")))["x"].to_numpy()
            starts = np.flatnonzero(np.append(True, bins[1:] != bins[:-1]))
            pairs = np.add.reduceat(shares, starts) ** 2 - np.add.reduceat(shares**2, starts)
            if pairs.max() < _CROWDED:
                break
            first, last = np.append(starts, len(scores))[pairs.argmax() + np.arange(2)]
            passed = shares[first:last].cumsum()
            middle = float(scores[first + passed.searchsorted(passed[-1] / 2)])
            grid = replace(grid, knots=(*grid.knots, middle))
        steps = _FEWEST_STEPS * max(float(pairs.sum()) / (2 * aim), 1)
        return replace(grid, edges=self.edges, steps=steps)
