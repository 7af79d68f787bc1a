"""Confidence limits for the metrics of the 2 x 2 table, at any number of thresholds.

ThresholdTables of cut-offs and bands both take theirs from here, so a number has one interval.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from rocplots import references
from rocplots.inputs import Array, check_level, check_resampling
from rocplots.stats._core.ranking import Ranking
from rocplots.stats._core.sorted_scores import running_total
from rocplots.stats._core.strata import Stratum
from rocplots.stats.inference.bootstrap import Seed, bootstrap_method, percentile_limits, resample
from rocplots.stats.inference.proportions import (
    Rate,
    difference_limits,
    effective_size,
    propagated_limits,
    ratio_limits,
    wilson,
    wilson_method,
)
from rocplots.stats.methods import Method
from rocplots.stats.results import Result
from rocplots.stats.thresholds.metrics import Counts

Statistic = Callable[[Counts], Array]
TableLimits = tuple[Array, Array, Method]

#: A row's cell is the one at twice its true class plus its predicted class.
_CELLS = ("tn", "fp", "fn", "tp")
#: The metrics that are proportions: the cells that count, and the others in the denominator.
_PROPORTIONS = {
    **dict.fromkeys(("sensitivity", "tpr", "recall"), ("tp", "fn")),
    **dict.fromkeys(("ppv", "precision"), ("tp", "fp")),
    "specificity": ("tn", "fp"),
    "npv": ("tn", "fn"),
    "fpr": ("fp", "tn"),
    "fnr": ("fn", "tp"),
    "accuracy": ("tp tn", "fp fn"),
    "cost": ("fp fn", "tp tn"),
    "positive_rate": ("tp fp", "tn fn"),
}
_RATIOS = {"lr_pos": ("tpr", "fpr"), "lr_neg": ("fnr", "specificity")}


@dataclass(frozen=True, eq=False, repr=False)
class ThresholdBand(Result):
    """Confidence limits that hold at each threshold alone.

    Attributes
    ----------
    thresholds, low, high : ndarray
        The limits are NaN where the statistic is undefined.
    level : float
    method : Method
    """

    thresholds: Array
    low: Array
    high: Array
    level: float
    method: Method


class ThresholdTables:
    """The tables in which these numbers of the positive and negative ranks of a ranking pass."""

    def __init__(self, ranking: Ranking, pos_ranks: Array, neg_ranks: Array) -> None:
        self._sample, self._sides = ranking.sample, (ranking.pos, ranking.neg)
        self._passed, (pos, neg) = (pos_ranks, neg_ranks), self._sides
        tp, fp = pos.mass_before(pos_ranks), neg.mass_before(neg_ranks)
        self.counts = Counts(tp, fp, pos.total, neg.total)

    def rate(self, name: str, level: float) -> Rate:
        """Return a proportion with Wilson's limits."""
        hits, misses = (cells.split() for cells in _PROPORTIONS[name])
        if self._sample.is_simple:
            sizes = sum(getattr(self.counts, cell) for cell in hits + misses)
        else:
            is_hit, counts = np.isin(_CELLS, hits), np.isin(_CELLS, hits + misses)
            sizes = np.zeros(len(self._passed[0]))
            for at, (pos, neg) in enumerate(zip(*self._passed, strict=True)):
                called = self._rank_of_row < np.where(self._sample.positive, pos, neg)
                cell = 2 * self._sample.positive + called
                if len(rows := np.flatnonzero(counts[cell])):
                    sizes[at] = self._effective_size(rows, is_hit[cell[rows]], level)
        return wilson(np.clip(self.counts.metric(name), 0, 1), sizes, level)

    def _effective_size(self, rows: Array, hit: Array, level: float) -> float:
        return effective_size(Stratum.of(self._sample, rows), hit, level)

    def _method(self, *named: Any) -> Method:
        return wilson_method(self._sample, *named)

    def resampling_method(self, n_boot: int) -> Method:
        """Return the record of choosing a threshold again in resamples."""
        return bootstrap_method(self._sample, n_boot)

    @cached_property
    def _rank_of_row(self) -> Array:
        ranks = np.empty(len(self._sample.score), dtype=np.intp)
        for side in self._sides:
            ranks[side.rows()] = side.to_rows(np.arange(len(side.keys)))
        return ranks

    def metric_limits(self, name: str, level: float, n_boot: int, rng: Seed) -> TableLimits:
        """Return the limits of a metric of `Counts`, and their method."""
        check_level(level)
        check_resampling(n_boot, rng)
        if name in _PROPORTIONS:
            return *self.rate(name, level)[1:], self._method()
        if name in _RATIOS:
            limits = ratio_limits(*(self.rate(part, level) for part in _RATIOS[name]))
            low, high = np.where(np.isnan(self.counts.metric(name)), np.nan, limits)
            return low, high, self._method("MOVER-Wilson", references.DONNER_ZOU)
        if name not in ("youden", "balanced_accuracy"):
            return self.limits(lambda tables: tables.metric(name), level, n_boot, rng)
        low, high = difference_limits(self.rate("tpr", level), self.rate("fpr", level))
        method = self._method("Wilson square-and-add", references.NEWCOMBE_1998)
        return (low, high, method) if name == "youden" else ((low + 1) / 2, (high + 1) / 2, method)

    def limits(self, statistic: Statistic, level: float, n_boot: int, rng: Seed) -> TableLimits:
        """Return the limits of any statistic that ignores the scale of the tables."""
        check_level(level)
        check_resampling(n_boot, rng)
        if not self._sample.is_simple:
            # Weights and clusters tie the three rates together, which only resampling sees.
            low, high = percentile_limits(self._replicates(statistic, n_boot, rng), level)
            return low, high, bootstrap_method(self._sample, n_boot, stratified=False)

        def of_rates(tpr: Array, fpr: Array, prevalence: Array) -> Array:
            rest = 1 - prevalence
            return statistic(Counts(tpr * prevalence, fpr * rest, prevalence, rest))

        tables, n = self.counts, self.counts.pos + self.counts.neg
        rates, sizes = (tables.tpr, tables.fpr, tables.pos / n), (tables.pos, tables.neg, n)
        method = self._method("PropImp-Wilson", references.NEWCOMBE_2011)
        return *propagated_limits(of_rates, rates, sizes, level), method

    def _replicates(self, statistic: Statistic, n_boot: int, rng: Seed) -> Array:
        """Resample all rows as one group, so that the prevalence varies too."""
        order = np.lexsort((self._rank_of_row, ~self._sample.positive))
        ranks, n_pos = self._rank_of_row[order], np.count_nonzero(self._sample.positive)
        ends = list(
            map(np.searchsorted, (ranks[:n_pos], ranks[n_pos:]), self._passed, strict=False)
        )

        def of_masses(mass: Array) -> Array:
            tp, fp = running_total(mass[:, :n_pos]), running_total(mass[:, n_pos:])
            return statistic(Counts(tp[:, ends[0]], fp[:, ends[1]], tp[:, -1:], fp[:, -1:]))

        everyone = Stratum.of(self._sample, order)
        return resample([everyone], of_masses, n_boot, rng, self._sample.n_jobs)
