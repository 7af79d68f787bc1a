"""The area under one ROC curve, whole or partial, with its influence function."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from rocplots import references
from rocplots.inputs import Array, InputError, check_flags, check_range, mention
from rocplots.stats._core.ranking import RATE_TOLERANCE, Ranking
from rocplots.stats._core.sorted_scores import running_total
from rocplots.stats._core.strata import Stratum, dot
from rocplots.stats.discrimination.area import Area
from rocplots.stats.inference.bootstrap import Seed
from rocplots.stats.methods import Method

#: With fewer cases in its range, a partial AUC is biased upward and its variance is too low.
MIN_CASES_IN_RANGE = 10


class CurveArea(Area):
    """The AUC of a ranking. Its influence function is DeLong's placement values."""

    def __init__(self, ranking: Ranking) -> None:
        self.ranking, self.sample, self.rankings = ranking, ranking.sample, [ranking]
        self._sides = (ranking.pos, ranking.neg)
        self.value = self._measure()

    def _measure(self) -> float:
        return self.ranking.auc

    def placements(self) -> tuple[Array, Array]:
        """Return the share of the other class that each positive and each negative rank beats."""
        return 1 - _middle(*self.ranking.steps.fpr_spans()), _middle(*self.ranking.tpr_spans())

    def of_ranks(self, ranking: Ranking, pos_mass: Array, neg_mass: Array) -> Array:
        """Return `value` for resampled masses of the ranks of `ranking`."""
        return ranking.resampled_auc(pos_mass, neg_mass)

    @property
    def groups(self) -> Sequence[Stratum]:
        return [side.row_cases for side in self._sides]

    def class_sizes(self, group_sizes: Array) -> tuple[float, float]:
        return group_sizes[0], group_sizes[1]

    def row_errors(self) -> Sequence[Array]:
        pairs = zip(self._sides, self.placements(), strict=True)
        return [side.row_cases.errors(side.to_rows(values)) for side, values in pairs]

    def own_errors(self) -> Sequence[Array]:
        pairs = zip(self._sides, self.placements(), strict=True)
        return [side.cases.errors(side.to_cases(values)) for side, values in pairs]

    def replicate(self, *masses: Array) -> Array:
        pos, neg = self._sides
        return self.of_ranks(self.ranking, pos.from_rows(masses[0]), neg.from_rows(masses[1]))

    def own_replicates(self, n_boot: int, rng: Seed) -> Array:
        ranking = self.ranking.condensed
        return ranking.resample(partial(self.of_ranks, ranking), n_boot, rng)


class PartialArea(CurveArea):
    """The area over a range of FPR or of TPR. Its `value` is the part of that strip it fills."""

    thin = 0

    def __init__(self, ranking: Ranking, fpr: Any, tpr: Any, standardize: bool) -> None:
        check_flags(standardize=standardize)
        if (fpr is None) == (tpr is None):
            raise InputError("Give a partial AUC one range: fpr=(low, high) or tpr=(low, high).")
        if tpr is None:
            self._low, self._high = check_range("fpr", fpr)
        else:
            low, high = check_range("tpr", tpr)
            self._low, self._high, ranking = 1 - high, 1 - low, ranking.mirrored
        self._width = self._high - self._low
        if not self._width:
            raise InputError(f"{mention('tpr')} {tpr!r} is too narrow to have an area. Widen it.")
        super().__init__(ranking)
        case_count = (self._width + RATE_TOLERANCE) * ranking.neg.row_cases.effective_cases
        if case_count < MIN_CASES_IN_RANGE:
            class_name = "negatives" if tpr is None else "positives"
            qualifier = "effectively " if self.sample.weighted else ""
            self.withholding_reason = (
                f"the range of the partial AUC holds {qualifier}fewer than {MIN_CASES_IN_RANGE} "
                f"{class_name}"
            )
        # McClish's standardisation maps chance to 0.5 and a full strip to 1.
        chance = (self._low + self._high) / 2
        self.scale = 0.5 / (1 - chance) if standardize else self._width
        self.offset = 1 - self.scale if standardize else 0.0

    def _filled(self, start: Array, end: Array) -> Array:
        """Return the part of the strip that lies right of each rise of the curve."""
        filled_width: Array = self._high - _mean_clipped(start, end, self._low, self._high)
        return filled_width / self._width

    def _measure(self) -> float:
        pos = self.ranking.pos
        missed = dot(pos.mass, 1 - self._filled(*self.ranking.steps.fpr_spans())) / pos.total
        return min(max(1 - missed, 0.0), 1.0)

    @cached_property
    def _tpr_range(self) -> Array:
        return self.ranking.tpr_at(np.array([self._low, self._high]))

    def placements(self) -> tuple[Array, Array]:
        height = _mean_clipped(*self.ranking.tpr_spans(), *self._tpr_range)
        return self._filled(*self.ranking.steps.fpr_spans()), height / self._width

    def of_ranks(self, ranking: Ranking, pos_mass: Array, neg_mass: Array) -> Array:
        passed = running_total(neg_mass)
        passed = passed / passed[:, -1:]
        before, through = ranking.pos_places
        start = passed.take(before, axis=1)
        filled = self._filled(start, start if through is before else passed.take(through, axis=1))
        share: Array = np.einsum("ij,ij->i", pos_mass, filled) / pos_mass.sum(axis=1, dtype=float)
        return share

    @property
    def variance_method(self) -> Method:
        return super().variance_method.adding("for a partial area", references.DODD_PEPE)

    def class_sizes(self, group_sizes: Array) -> tuple[float, float]:
        # The share is the AUC of the positives against those negatives that fall in the strip.
        return group_sizes[0], group_sizes[1] * self._width


def _middle(start: Array, end: Array) -> Array:
    return start if start is end else (start + end) / 2


def _mean_clipped(start: Array, end: Array, low: float, high: float) -> Array:
    """Return the mean of ``clip(x, low, high)`` as x runs evenly from `start` to `end`."""
    first = np.clip(start, low, high)
    if end is start:
        return first
    last = np.clip(end, low, high)
    # The clipped value exceeds `first` along a ramp, and then on a plateau at `last`.
    excess = (last - first) * ((last - first) / 2 + np.maximum(end - high, 0))
    mean: Array = first + excess / np.where(end > start, end - start, 1)
    return mean
