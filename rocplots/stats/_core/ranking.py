"""How the two classes interleave. Every statistic of a curve is read from this."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from typing import Self

import numpy as np

from rocplots.inputs import Array, Sample
from rocplots.inputs.arrays import EXACT_INTEGERS
from rocplots.stats._core.parallel import map_in_threads
from rocplots.stats._core.sorted_scores import SortedScores, flip, running_total
from rocplots.stats._core.steps import Steps, as_rates
from rocplots.stats.inference.bootstrap import Seed, resample

#: Rates this close count as equal, so that 1 - 0.9 reaches one case in ten.
RATE_TOLERANCE = 1e-13
#: A part stays in the processor's cache, where a whole curve would not.
_THRESHOLDS_PER_PART = 2**15


class Ranking:
    """The positives and the negatives of a sample, each sorted, and their places in each other."""

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self.pos, self.neg = map_in_threads(
            partial(SortedScores, sample), (True, False), sample.n_jobs, len(sample.score)
        )

    @cached_property
    def mirrored(self) -> Ranking:
        """The ranking with the classes swapped: its curve is (1 - TPR, 1 - FPR)."""
        opposite = "lower" if self.sample.direction == "higher" else "higher"
        return Ranking(replace(self.sample, positive=~self.sample.positive, direction=opposite))

    @cached_property
    def pos_places(self) -> tuple[Array, Array]:
        """For each positive rank, the negative ranks before it, and up to and including it."""
        return self.neg.locate(self.pos.keys)

    @property
    def has_ties(self) -> bool:
        """Whether a positive and a negative share a score."""
        before, through = self.pos_places
        return before is not through

    def matches(self, other: Ranking) -> bool:
        """Tell whether another ranking of the same rows has them in the same order and ties."""

        def order(ranking: Ranking) -> list[Array]:
            ranks = (side.to_rows(np.arange(len(side.keys))) for side in (ranking.pos, ranking.neg))
            return [*ranking.pos_places, *ranks]

        return all(map(np.array_equal, order(self), order(other), strict=False))

    def neg_places(self) -> tuple[Array, Array]:
        """For each negative rank, the positive ranks before it, and up to and including it."""

        def count_up_to(places: Array) -> Array:
            return np.cumsum(np.bincount(places, minlength=len(self.neg.keys) + 1)[:-1])

        before, through = self.pos_places
        passed = count_up_to(through)
        return passed, count_up_to(before) if self.has_ties else passed

    @cached_property
    def steps(self) -> Steps:
        """The curve at the positives."""
        ahead = self.neg.masses_before(*self.pos_places)
        return Steps(self.pos.mass, *ahead, self.pos.total, self.neg.total)

    def released(self) -> Self:
        """Keep the steps, and free the sorted negatives. Many classes have no room for theirs."""
        _ = self.steps
        self.neg.release()
        return self

    def tpr_spans(self) -> tuple[Array, Array]:
        """Return the TPR at which the curve starts and ends its run over each negative rank."""
        return as_rates(*self.pos.masses_before(*self.neg_places()), self.pos.total)

    @cached_property
    def auc(self) -> float:
        """The area under the curve."""
        return self.steps.auc

    def resample(self, statistic: Callable[[Array, Array], Array], n_boot: int, rng: Seed) -> Array:
        """Return replicates of a statistic of the resampled masses of each class's ranks."""

        def of_cases(pos_mass: Array, neg_mass: Array) -> Array:
            return statistic(self.pos.from_cases(pos_mass), self.neg.from_cases(neg_mass))

        return resample([self.pos.cases, self.neg.cases], of_cases, n_boot, rng, self.sample.n_jobs)

    def resampled_auc(self, pos_mass: Array, neg_mass: Array) -> Array:
        """Return the AUC for each row of resampled rank masses."""
        before, through = self.pos_places
        passed = running_total(neg_mass, neg_mass.dtype)
        ahead = passed.take(before, axis=1, mode="wrap").astype(np.float64, copy=False)
        if self.has_ties:
            ahead = (ahead + passed.take(through, axis=1, mode="wrap")) / 2
        pairs = pos_mass.sum(axis=1, dtype=pos_mass.dtype) * passed[:, -1].astype(np.float64)
        lost = np.einsum("ij,ij->i", pos_mass.astype(np.float64, copy=False), ahead)
        auc: Array = np.maximum(1 - lost / pairs, 0)
        return auc

    @cached_property
    def condensed(self) -> Ranking:
        """A ranking with the same curve in every resample, and as few ranks as that allows.

        Neighbours of one class, with no case of the other among them, become one rank.
        """
        if not self.sample.is_simple:
            return self
        before, through = self.pos_places
        pos_ends = _run_ends(before + through)
        neg_ends = _run_ends(np.add(*self.neg_places()))
        parts = [(self.pos, pos_ends), (self.neg, neg_ends)]
        counts = [np.diff(side.mass_before(ends), prepend=0) for side, ends in parts]
        return Ranking(
            Sample(
                origin=self.sample.origin,
                n_jobs=self.sample.n_jobs,
                positive=np.repeat([True, False], [len(pos_ends), len(neg_ends)]),
                score=np.concatenate([side.keys[ends - 1] for side, ends in parts]),
                direction="lower",
                counts=np.concatenate(counts).astype(np.int64),
                extra={},
            )
        )

    @cached_property
    def _members(self) -> tuple[Array, Array]:
        """Mark the distinct scores that a positive has, and that a negative has, after a blank."""
        before, through = self.pos_places
        tied = through - before
        places = before + np.arange(1, len(before) + 1)
        if self.has_ties:
            places -= np.cumsum(tied) - tied
        in_pos = np.zeros(1 + len(before) + len(self.neg.keys) - int(tied.sum()), dtype=bool)
        in_pos[places] = True
        in_neg = ~in_pos
        in_neg[0] = False
        in_neg[places[tied > 0]] = True
        return in_pos, in_neg

    def ranks_passed(self) -> Iterator[tuple[Array, Array]]:
        """Yield how many positive and negative ranks pass each threshold, a part at a time."""
        passed = [np.zeros(1, dtype=np.intp)] * 2
        for start in range(0, self.n_thresholds, _THRESHOLDS_PER_PART):
            for side, marks in enumerate(self._members):
                ranks = marks[start : start + _THRESHOLDS_PER_PART].astype(np.intp)
                ranks[0] += passed[side][-1]
                passed[side] = np.cumsum(ranks, out=ranks)
            yield passed[0], passed[1]

    @property
    def n_thresholds(self) -> int:
        """The number of distinct scores, and one that nobody passes."""
        return len(self._members[0])

    def ranks_passed_at(self, position: int) -> tuple[int, int]:
        """Return `ranks_passed` for the one threshold at `position`."""
        in_pos, in_neg = (marks[: position + 1] for marks in self._members)
        return int(np.count_nonzero(in_pos)), int(np.count_nonzero(in_neg))

    def thresholds(self) -> Array:
        """Return an infinity, and then every distinct score from the strictest on."""
        in_pos, in_neg = self._members
        keys = np.zeros(len(in_pos), dtype=self.pos.keys.dtype)
        keys[np.flatnonzero(in_pos)] = self.pos.keys
        keys[np.flatnonzero(in_neg)] = self.neg.keys
        scores = flip(keys, self.sample.direction)
        largest = max(abs(scores[end].item()) for end in (1, -1))
        too_long = scores.dtype.kind != "f" and largest > EXACT_INTEGERS
        thresholds = scores.astype(
            object if too_long else np.result_type(scores, float), copy=False
        )
        thresholds[0] = np.inf if self.sample.direction == "higher" else -np.inf
        return thresholds

    def tpr_at(self, fpr: Array, totals: tuple[Array, Array] | None = None) -> Array:
        """Read the curve at `fpr`, taking the top of any vertical step.

        `totals` are the running totals of the positive and negative ranks in a resample.
        """
        pos, neg = totals or (self.pos.cumulative, self.neg.cumulative)
        rank = np.searchsorted(neg, (fpr + RATE_TOLERANCE) * neg[-1], side="right") - 1
        inside = np.minimum(rank, len(self.neg.keys) - 1)
        before, through = self.pos.locate(self.neg.keys[inside])
        with np.errstate(divide="ignore", invalid="ignore"):
            along = np.clip((fpr * neg[-1] - neg[inside]) / (neg[inside + 1] - neg[inside]), 0, 1)
        height = pos[before] + along * (pos[through] - pos[before])
        tpr: Array = np.where((rank > inside) & (neg[-1] > 0), pos[-1], height) / pos[-1]
        return tpr


def _run_ends(values: Array) -> Array:
    """Return the position just after each run of equal values."""
    return np.flatnonzero(np.append(values[1:] != values[:-1], True)) + 1
