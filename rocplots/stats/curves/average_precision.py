"""Precision at each positive case: its mean, its step line, and how each case moves it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from rocplots import references
from rocplots.inputs import Array, read_only
from rocplots.stats._core.ranking import Ranking
from rocplots.stats._core.sorted_scores import running_total
from rocplots.stats._core.steps import Steps
from rocplots.stats._core.strata import dot
from rocplots.stats.discrimination.curve_area import CurveArea
from rocplots.stats.inference.proportions import wilson
from rocplots.stats.inference.variance import Limits
from rocplots.stats.methods import Method


class Precisions:
    """The precision at each score that a positive has. No other score adds to the area."""

    def __init__(self, steps: Steps) -> None:
        self.steps = steps
        # Summing the shortfall keeps a perfect ranking at exactly 1.
        self.mean = 1 - dot(steps.rise, 1 - self.values()) / steps.pos

    def values(self) -> Array:
        """Return the precision after each step."""
        caught = running_total(self.steps.rise)[1:]
        return np.asarray(caught / (caught + self.steps.through))

    @property
    def recall(self) -> Array:
        """The recall before each step, and then 1."""
        caught = running_total(self.steps.rise)
        return np.asarray(caught / caught[-1])

    @cached_property
    def outline(self) -> tuple[Array, Array]:
        """The step line, which between steps falls as far as the precision does."""
        steps = self.steps
        x = np.repeat(self.recall, 3)[1:-1]
        y = np.full(len(x), steps.pos / (steps.pos + steps.neg))
        y[:-1].reshape(-1, 3)[:] = self.values()[:, None]
        caught = running_total(steps.rise)[:-1]
        waiting = caught + steps.before
        np.divide(caught, waiting, out=y[:-1:3], where=waiting > 0)
        return read_only(x), read_only(y)

    def moves(self) -> tuple[Array, Array]:
        """Return how a unit of mass moves the mean, if it is added to each positive rank.

        And if it is added to the negatives, behind 0, 1, 2 and more positive ranks.
        """
        steps, values = self.steps, self.values()
        pull = steps.rise / (running_total(steps.rise)[1:] + steps.through)

        def from_here_on(terms: Array) -> Array:
            return running_total(terms[::-1])[::-1]

        raised = values - self.mean + from_here_on(pull * (1 - values))[:-1]
        return raised / steps.pos, -from_here_on(pull * values) / steps.pos

    def rank_moves(self, ranking: Ranking) -> tuple[Array, Array]:
        """Return `moves` for each positive and negative rank of the curve's ranking."""
        raised, lowered = self.moves()
        sizes = np.diff(ranking.pos_places[1], prepend=0, append=len(ranking.neg.keys))
        return raised, np.repeat(lowered, sizes)


def mean_precision(rise: Array, through: Array) -> Array:
    """Return the mean for each resample, which is a row of both, as in `Steps`."""
    tp = running_total(rise)[:, 1:]
    called = tp + through
    precision = np.divide(tp, called, out=np.zeros_like(called), where=called > 0)
    # As one expression, this takes mypy minutes to resolve against NumPy's overloads.
    totals: Array = np.einsum("ij,ij->i", rise, precision)
    means: Array = totals / tp[:, -1]
    return means.clip(max=1)


def resampled_precision(ranking: Ranking, pos_mass: Array, neg_mass: Array) -> Array:
    """Return the mean for each row of resampled rank masses."""
    return mean_precision(pos_mass, running_total(neg_mass).take(ranking.pos_places[1], axis=1))


class PrecisionArea(CurveArea):
    """The average precision as an area, for its mean over runs or folds."""

    thin = 0

    def __init__(self, ranking: Ranking) -> None:
        self._precisions = Precisions(ranking.steps)
        super().__init__(ranking)

    def _measure(self) -> float:
        return self._precisions.mean

    def row_errors(self) -> Sequence[Array]:
        errors = []
        for side, moves in zip(self._sides, self._precisions.rank_moves(self.ranking), strict=True):
            cases = side.row_cases
            values = side.to_rows(moves) * cases.total
            errors.append(cases.errors(values, shift=cases.mean(values)))
        return errors

    def own_errors(self) -> Sequence[Array]:
        return self.row_errors()

    def of_ranks(self, ranking: Ranking, pos_mass: Array, neg_mass: Array) -> Array:
        return resampled_precision(ranking, pos_mass, neg_mass)

    @property
    def variance_method(self) -> Method:
        return Method("delta method", (references.YUAN, references.BINDER))

    @property
    def logit_method(self) -> Method:
        return replace(self.variance_method, name="logit delta method")

    def limits_without_variance(
        self, value: float, sizes: tuple[float, float], level: float
    ) -> Limits:
        _, low, high = map(float, wilson(value, sizes[0], level))
        return low, high, Method("Wilson", (references.WILSON,))
