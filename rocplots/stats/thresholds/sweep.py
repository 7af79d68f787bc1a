"""The 2 x 2 table at every threshold of a ranking, and the operating points among them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from rocplots.inputs import Array, plain
from rocplots.stats._core.ranking import Ranking
from rocplots.stats._core.sorted_scores import running_total
from rocplots.stats._core.strata import Stratum
from rocplots.stats.inference.bootstrap import Seed, resample
from rocplots.stats.thresholds.metrics import Counts, OperatingPoint
from rocplots.stats.thresholds.rules import CRITERIA, AppliedThreshold, Rule, threshold_value
from rocplots.stats.thresholds.selection import choose, choose_exactly


class ThresholdSweep:
    """A threshold moved through all the distinct scores, from the strictest on."""

    def __init__(self, ranking: Ranking) -> None:
        self.ranking = ranking
        self._whole = not ranking.sample.weighted

    @cached_property
    def thresholds(self) -> Array:
        """An infinity that nobody passes, and then each distinct score."""
        return self.ranking.thresholds()

    @cached_property
    def ranks_passed(self) -> tuple[Array, Array]:
        """How many positive and negative ranks pass each threshold."""
        pos, neg = map(np.concatenate, zip(*self.ranking.ranks_passed(), strict=True))
        return pos, neg

    def _tables_at(self, *passed: Array) -> Counts:
        pos, neg = self.ranking.pos, self.ranking.neg
        tp, fp = (
            side.mass_before(ranks).astype(np.int64 if self._whole else np.float64, copy=False)
            for side, ranks in zip((pos, neg), passed, strict=True)
        )
        return Counts(tp, fp, pos.total, neg.total)

    @cached_property
    def tables(self) -> Counts:
        """The counts at each threshold: whole numbers, unless there are sampling weights."""
        return self._tables_at(*self.ranks_passed)

    def metric(self, name: str, **params: Any) -> Array:
        """Return a metric at each threshold, without holding all the tables at once."""
        values, start = np.empty(self.ranking.n_thresholds), 0
        for passed in self.ranking.ranks_passed():
            part = self._tables_at(*passed).metric(name, **params)
            values[start : (start := start + len(part))] = part
        return values

    def corners(self) -> Array:
        """Return the positions of the ends of the curve, and of the vertices where it turns."""
        rise, run = (np.diff(ranks).astype(float) for ranks in (self.tables.tp, self.tables.fp))
        turns = rise[1:] * run[:-1] != rise[:-1] * run[1:]
        return np.flatnonzero(np.concatenate([[True], turns, [True]]))

    def _chosen(self, rule: Rule) -> tuple[int, int]:
        """Return the ranks of each class that pass the threshold that `rule` picks."""
        if rule.function or rule.name == "mcc":
            passed = self.ranks_passed
        else:
            # By any other, a threshold that only adds negatives loses to the one before it.
            before, through = self.ranking.pos_places
            first = int(before[0] > 0 and rule.name in CRITERIA)
            passed = np.arange(len(through) + 1), np.append(first, through)
        tables = self._tables_at(*passed)
        tables = replace(tables, threshold=self.thresholds) if rule.function else tables
        at = choose_exactly(rule, tables) if self._whole else int(choose(rule, tables))
        return int(passed[0][at]), int(passed[1][at])

    def threshold_of(self, *passed: int) -> Any:
        """Return the threshold that so many positive and negative ranks pass."""
        strictest = math.inf if self.ranking.sample.direction == "higher" else -math.inf
        sides = self.ranking.pos, self.ranking.neg
        last = [side.score(n - 1) for side, n in zip(sides, passed, strict=True) if n]
        return (min if strictest > 0 else max)(last, default=strictest)

    def locate(self, rule: Rule) -> tuple[OperatingPoint, tuple[int, int]]:
        """Return the operating point that `rule` picks, and the ranks of each class that pass."""
        pos, neg = self.ranking.pos, self.ranking.neg
        if rule.chosen_on_data:
            passed = self._chosen(rule)
            threshold = self.threshold_of(*passed)
        else:
            levels = None if isinstance(rule, AppliedThreshold) else self.ranking.sample.levels
            threshold = threshold_value(rule.value, levels)
            passed = pos.ranks_passing(threshold), neg.ranks_passing(threshold)
            if (tally := self.ranking.sample.tally) and tally.splits(
                threshold, self.ranking.sample.direction
            ):
                threshold = self.threshold_of(*passed)
        tp, fp = float(pos.mass_before(passed[0])), float(neg.mass_before(passed[1]))
        table = Counts(tp, fp, pos.total, neg.total, plain(threshold))
        called = int(pos.cases_before(passed[0])), int(neg.cases_before(passed[1]))
        cases = Counts(*called, pos.row_cases.n_cases, neg.row_cases.n_cases)
        return OperatingPoint.of(table, cases, self._gap(*passed)), passed

    def _gap(self, pos_ranks: int, neg_ranks: int) -> float:
        """Return the nearest score that does not pass."""
        sign = 1 if self.ranking.sample.direction == "higher" else -1
        waiting = [
            sign * side.score(rank)
            for side, rank in ((self.ranking.pos, pos_ranks), (self.ranking.neg, neg_ranks))
            if rank < len(side.keys)
        ]
        gap: float = max(waiting, default=-math.inf)
        if waiting and (tally := self.ranking.sample.tally):  # the far end of that bin
            gap = sign * (tally.high if sign > 0 else tally.low)[tally.bins_of(sign * gap)].item()
        kind = self.ranking.pos.keys.dtype
        if kind in (np.float16, np.float32) and abs(gap) < np.finfo(kind).max:
            # Numbers up to half a step beyond a short float round to it, so they are no gap.
            gap = (gap + float(np.nextafter(kind.type(gap), kind.type(np.inf)))) / 2
        return sign * gap

    def resample(
        self, statistic: Callable[[Counts], Array], n_boot: int, rng: Seed, at: Array | None = None
    ) -> Array:
        """Return replicates of a statistic of the resampled tables at every threshold.

        `at` narrows those to some rising positions, from the first to the last.
        """
        kept = slice(None) if at is None else at
        passed, thresholds = [ranks[kept] for ranks in self.ranks_passed], self.thresholds[kept]

        def of_ranks(*masses: Array) -> Array:
            return statistic(tables_of(masses, passed, thresholds))

        if at is None or not self.ranking.sample.is_simple:
            return self.ranking.resample(of_ranks, n_boot, rng)
        # The cases between two of these thresholds are interchangeable, and are drawn as one row.
        groups = []
        for index, side in enumerate((self.ranking.pos, self.ranking.neg)):
            ends, passed[index] = np.unique(passed[index], return_inverse=True)
            groups.append(Stratum(len(ends) - 1, np.diff(side.cases_before(ends))))
        return resample(groups, of_ranks, n_boot, rng, self.ranking.sample.n_jobs)


def tables_of(masses: Sequence[Array], passed: Sequence[Array], thresholds: Array) -> Counts:
    """Return tables from each class's resampled ranks, and the ranks that pass each threshold."""
    pos, neg = (running_total(mass, mass.dtype) for mass in masses)
    ranks = pos.take(passed[0], axis=1), neg.take(passed[1], axis=1), pos[:, -1:], neg[:, -1:]
    tp, fp, n_pos, n_neg = (values.astype(np.float64, copy=False) for values in ranks)
    return Counts(tp, fp, n_pos, n_neg, thresholds)
