"""Decision curves: the net benefit of acting on a risk model."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Unpack, cast

import numpy as np

from rocplots import references
from rocplots.inputs import (
    Array,
    DataArguments,
    DataOptions,
    InputError,
    Sample,
    check_fraction,
    check_level,
    check_limit,
    mention,
    only_sample,
    read_only,
    read_rates,
    read_study,
    require_probabilities,
    setting,
    takes,
)
from rocplots.inputs.design import Design, UnknownPairingError
from rocplots.inputs.rows import timed_error
from rocplots.stats._core.parallel import map_in_threads
from rocplots.stats._core.strata import Stratum, dot, join_errors, sum_of_squares
from rocplots.stats.curves.derived import DerivedCurve
from rocplots.stats.discrimination.curve import ROC
from rocplots.stats.inference.bootstrap import Seed
from rocplots.stats.inference.counted_apart import COUNTED_APART, are_counted_apart
from rocplots.stats.inference.student import critical_value
from rocplots.stats.methods import Method
from rocplots.stats.repeats.mean_curve import curve_of
from rocplots.stats.repeats.repeats import derived
from rocplots.stats.results import Result
from rocplots.stats.survival.net_benefit import Treated
from rocplots.stats.thresholds.intervals import ThresholdBand, ThresholdTables
from rocplots.stats.thresholds.metrics import Counts

MAX_THRESHOLDS = 10_000
#: With fewer reclassified cases in either class, the variance of a difference is often too low.
_MIN_DISCORDANT = 5
_MANY_ROWS = 50_000
_MOST_DECADES = 9


@dataclass(frozen=True, eq=False, repr=False)
class BenefitDifference(Result):
    """The net benefit of one model minus that of another, with pointwise confidence limits.

    Attributes
    ----------
    thresholds, difference, low, high : ndarray
        The limits are NaN where the two treat the very same cases.
    level : float
    paired : bool
    method : Method
    """

    thresholds: Array
    difference: Array
    low: Array
    high: Array
    level: float
    paired: bool
    method: Method


class DecisionCurve(DerivedCurve):
    """Net benefit against the risk at which one would act. See `decision_curve`.

    Attributes
    ----------
    thresholds : ndarray
        Rising risks. A case is treated when its risk is at least the threshold.
    net_benefit, treat_all : ndarray
        True positives per case, less false positives at the odds of the threshold: of following
        the model, and of treating everyone. Treating nobody has a net benefit of 0.
    prevalence, prevalence_is_stated : float, bool
        The one given, or else that of the sample.
    roc : ROC
    """

    takes_time = True

    def __init__(self, roc: ROC, thresholds: Any = None, prevalence: float | None = None) -> None:
        super().__init__(roc)
        require_probabilities([roc.sample], "A decision curve")
        if prevalence is not None:
            prevalence = check_fraction("prevalence", prevalence, ends=False)
        self.prevalence, self.prevalence_is_stated = prevalence or roc.prevalence, bool(prevalence)
        # At a horizon each threshold takes a pass over the rows, and many make a smooth curve.
        step = 5 if roc.sample.is_timed and len(roc.sample.score) > _MANY_ROWS else 1
        self._grid = (
            _default_grid(self.prevalence)[::step] if thresholds is None else _read(thresholds)
        )
        if roc.sample.is_timed:
            self._at_horizon()
            return
        pos, neg = (
            # Everyone passes a threshold of 0, even a risk that rounding left under it.
            np.array([side.ranks_passing(risk or -1) for risk in self._grid.tolist()])
            for side in self._sides
        )
        self._tables = ThresholdTables(roc.ranking, pos, neg)
        tables = self._tables.counts
        self.net_benefit = read_only(self._benefit(tables))
        self.treat_all = read_only(self._benefit(Counts(*[tables.pos, tables.neg] * 2)))

    def _at_horizon(self) -> None:
        if self.prevalence_is_stated:
            raise timed_error(f"Net benefit at a stated {setting('prevalence')}")
        benefits = self._by_threshold(lambda risk: Treated(self.sample, risk).net_benefit)
        self.net_benefit, odds = read_only(np.array(benefits)), self._grid / (1 - self._grid)
        self.treat_all = read_only(self.prevalence - (1 - self.prevalence) * odds)

    def _by_threshold(self, compute: Callable[[float], float]) -> list[float]:
        rows = self.sample
        return list(map_in_threads(compute, self._grid.tolist(), rows.n_jobs, len(rows.score)))

    @property
    def thresholds(self) -> Array:
        """The risks at which the net benefit is given."""
        return read_only(self._grid)

    def _benefit(self, tables: Counts) -> Array:
        observed = tables.pos / (tables.pos + tables.neg)
        prevalence = self.prevalence if self.prevalence_is_stated else observed
        odds = self._grid / (1 - self._grid)
        return np.asarray(tables.tpr * prevalence - tables.fpr * (1 - prevalence) * odds)

    def band(self, level: float = 0.95, n_boot: int = 2000, rng: Seed = 0) -> ThresholdBand:
        """Return pointwise confidence limits. A given prevalence is taken as known.

        `n_boot` and `rng` matter only under sampling weights or clusters.

        Parameters
        ----------
        level, n_boot, rng
            As in `ROC.auc_interval`.

        Returns
        -------
        ThresholdBand

        References
        ----------
        Newcombe 2011, Commun Stat Theory Methods 40:3154–3180.
        """
        if self.sample.is_timed:
            df = max((self.sample.n_clusters or self.sample.n_cases) - 1, 1)
            variances = self._by_threshold(lambda t: sum_of_squares(*_errors(self.sample, t, None)))
            reach = critical_value(check_level(level), df) * np.sqrt(variances)
            method = Method("influence function").adding("t quantile", df=df)
            ends = self.net_benefit - reach, self.net_benefit + reach
            return ThresholdBand(self._grid, *ends, level, method)
        low, high, method = self._tables.limits(self._benefit, level, n_boot, rng)
        return ThresholdBand(self._grid, low, high, level, method)

    def difference(
        self, other: DecisionCurve, level: float = 0.95, paired: bool | None = None
    ) -> BenefitDifference:
        """Return this curve minus another, which has the same thresholds and any same prevalence.

        Parameters
        ----------
        other : DecisionCurve
        level, paired
            As in `compare`.

        Returns
        -------
        BenefitDifference

        References
        ----------
        Marsh et al. 2020, Biometrics 76:843–852. Agresti and Min 2005, Stat Med 24:729–740.
        """
        stated = self.prevalence if self.prevalence_is_stated else None
        if not isinstance(other, DecisionCurve) or not np.array_equal(self._grid, other.thresholds):
            raise InputError(f"Both must be decision curves with the same {setting('thresholds')}.")
        if stated != (other.prevalence if other.prevalence_is_stated else None):
            raise InputError(f"Both curves must have the same {setting('prevalence')}.")
        names = self.roc.name, other.roc.name + " " * (self.roc.name == other.roc.name)
        design = Design(dict(zip(names, (self.roc.sample, other.roc.sample), strict=True)), paired)
        if self.sample.horizon != other.sample.horizon:
            raise InputError(f"Both curves must be at the same {setting('horizon')}.")
        design.check([(0, 1)])
        is_paired, samples = design.are_paired(0, 1), cast(list[Sample], design.samples)
        if is_paired and are_counted_apart([self, other]):
            raise UnknownPairingError(
                f"Net benefit is compared case by case, but {COUNTED_APART}. Round the risks, as "
                "to two decimals, so that they can be counted together."
            )
        variances = np.array(
            [_variance(samples, is_paired, t, stated) for t in self._grid.tolist()]
        )
        df = min(sample.n_clusters or sample.n_cases for sample in samples) - 1
        variances[(variances <= 1e-28) | (df <= 0)] = np.nan
        method = Method("delta method", (references.MARSH,)).adding("t quantile", df=df)
        if design.row_sets[0] == design.row_sets[1] and not self.sample.is_timed:
            is_sparse = _count_discordant(samples, self._grid).min(axis=0) < _MIN_DISCORDANT
            if (is_sparse := is_sparse & ~np.isnan(variances)).any():
                variances[is_sparse] += self._compute_pseudocount_variance()[is_sparse]
                detail = "half a case added to sparse discordant cells"
                method = method.adding(detail, references.AGRESTI_MIN)
        reach = critical_value(check_level(level), max(df, 1)) * np.sqrt(variances)
        gap = self.net_benefit - other.net_benefit
        return BenefitDifference(
            self._grid, gap, gap - reach, gap + reach, level, is_paired, method
        )

    def _compute_pseudocount_variance(self) -> Array:
        """Return what half a case in each of the four discordant cells adds to a variance."""
        n_pos, n_neg = (side.row_cases.effective_cases for side in self._sides)
        odds = self._grid / (1 - self._grid)
        variance: Array = (self.prevalence / n_pos) ** 2 + (
            (1 - self.prevalence) * odds / n_neg
        ) ** 2
        return variance

    def __repr__(self) -> str:
        return self._describe("prevalence")


def _count_discordant(samples: list[Sample], thresholds: Array) -> Array:
    """Return the cases that only one of two models treats, by class and threshold."""
    sample = samples[0]
    # A case is discordant at the thresholds between its two risks.
    starts, stops = np.sort([thresholds.searchsorted(s.score, "right") for s in samples], axis=0)
    counts = np.ones(len(starts)) if sample.counts is None else sample.counts
    changes = [
        np.bincount(starts, weights, len(thresholds) + 1)
        - np.bincount(stops, weights, len(thresholds) + 1)
        for weights in (counts * sample.positive, counts * ~sample.positive)
    ]
    return np.cumsum(changes, axis=1)[:, :-1]


def _variance(samples: list[Sample], is_paired: bool, risk: float, stated: float | None) -> float:
    """Return that of a difference in net benefit at one threshold."""
    ours, theirs = (_errors(sample, risk, stated) for sample in samples)
    variance = sum(map(sum_of_squares, [*ours, *theirs]))
    for one, other in zip(ours, theirs, strict=True) if is_paired else ():
        shared = min(len(one), len(other))  # clusters past the last of either add nothing
        variance -= 2 * dot(one[:shared], other[:shared])
    return max(variance, 0.0)


def _errors(sample: Sample, risk: float, stated: float | None) -> list[Array]:
    """Return what each case or cluster adds to the error of a net benefit."""
    if sample.is_timed:
        return [Treated(sample, risk).errors()]
    treated = sample.score >= (risk or -1)
    gains = treated * np.where(sample.positive, 1.0, -risk / (1 - risk))
    if stated is None:
        return [
            Stratum(len(gains), sample.counts, sample.sample_weight, sample.cluster).errors(gains)
        ]
    rows = np.flatnonzero(sample.positive), np.flatnonzero(~sample.positive)
    groups, shares = [Stratum.of(sample, each) for each in rows], (stated, 1 - stated)
    parts = [share * g.errors(gains[at]) for share, g, at in zip(shares, groups, rows, strict=True)]
    return join_errors(groups, parts)


def _default_grid(prevalence: float) -> Array:
    """Return steps of half a percent, and finer ones near the risks of a rare outcome."""
    decades = min(max(math.floor(math.log10(0.2) - math.log10(prevalence)), 0), _MOST_DECADES)
    return np.unique([np.arange(200) / (200 * 10.0**decade) for decade in range(decades + 1)])


def _read(thresholds: Any) -> Array:
    complaint = f"{mention('thresholds')} must be a list of risks, each at least 0 and under 1."
    grid = np.unique(read_rates(thresholds, complaint, with_one=False))
    check_limit(len(grid), MAX_THRESHOLDS, "thresholds", "A few hundred draw a smooth curve.")
    return grid


@takes(DataArguments)
def decision_curve(
    y_true: Any,
    y_score: Any,
    *,
    thresholds: Any = None,
    prevalence: float | None = None,
    **options: Unpack[DataOptions],
) -> DecisionCurve:
    """Return the net benefit of treating the cases whose risk reaches each threshold.

    Parameters
    ----------
    y_true, y_score, data, pos_label, direction, nan_policy, sample_weight, counts, cluster, case, \
    by, model, run, col, row, order, folds, cv, X, time, horizon, censored, auc_error, n_jobs
        As in `roc`. The scores must be probabilities of the positive class.
    thresholds : array-like, optional
        Risks from 0 to under 1. The default is steps of 0.005, and finer for a rare outcome.
    prevalence : float, optional
        The prevalence in the population, where that of the sample was set by design.

    Returns
    -------
    DecisionCurve
        With runs or folds, the `Repeats` of these.

    References
    ----------
    Vickers and Elkin 2006, Med Decis Making 26:565–574.

    Examples
    --------
    >>> curve = decision_curve([0, 0, 1, 1], [0.1, 0.6, 0.4, 0.9], thresholds=[0.2, 0.5])
    >>> curve.net_benefit, curve.treat_all
    (array([0.4375, 0.    ]), array([0.375, 0.   ]))
    """
    make = partial(DecisionCurve, thresholds=thresholds, prevalence=prevalence)
    sample = only_sample(read_study(y_true, y_score, DataArguments(**options)))
    return cast(DecisionCurve, derived(curve_of(sample), make))
