"""Confidence limits for a cut-off and its metrics, whether it was specified or chosen."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import get_args

import numpy as np

from rocplots.inputs import Array, check_fraction, one_of, plain
from rocplots.stats.inference.bootstrap import Seed, percentile_limits, resample
from rocplots.stats.methods import Method
from rocplots.stats.results import Interval, IntervalMethod
from rocplots.stats.thresholds.intervals import TableLimits, ThresholdTables
from rocplots.stats.thresholds.metrics import Counts, OperatingPoint
from rocplots.stats.thresholds.rules import Rule
from rocplots.stats.thresholds.selection import choose
from rocplots.stats.thresholds.sweep import ThresholdSweep, tables_of

CUTOFF_METRICS = ("sensitivity", "specificity", "ppv", "npv", "lr_pos", "lr_neg")
#: A resample of independent rows all but surely holds one of this many strictest scores.
_NEVER_ALL_ABSENT = 50
_THRESHOLD_NOTE = "resampling understates the uncertainty of a threshold chosen on the data"


@dataclass(frozen=True, eq=False, repr=False)
class Cutoff:
    """An operating point with confidence limits.

    Attributes
    ----------
    rule : Rule
    point : OperatingPoint
    intervals : mapping
        The `Interval` of sensitivity, specificity, ppv, npv, lr_pos and lr_neg at this threshold.
        If it was chosen on the data these are apparent values, and there is an entry for
        ``"threshold"``, which has limits only under ``method="bootstrap"``.
    out_of_bag : mapping
        For a cut-off chosen on the data, the same six metrics on the cases that each resample
        left out. These are free of the optimism of choosing and judging on the same cases.
    prevalence : float
        The prevalence at which PPV and NPV hold.
    level : float
    method : Method
        That of the sensitivity and specificity. Each interval has its own.
    """

    rule: Rule
    point: OperatingPoint
    intervals: Mapping[str, Interval]
    out_of_bag: Mapping[str, float]
    prevalence: float
    level: float
    method: Method

    def as_dict(self) -> dict[str, float]:
        """Return one flat row. The threshold's limits are NaN unless they were bootstrapped.

        Returns
        -------
        dict
        """
        chosen = self.intervals.get("threshold")
        row = {
            "threshold": self.point.threshold,
            "threshold_low": chosen.low if chosen else math.nan,
            "threshold_high": chosen.high if chosen else math.nan,
        }
        row |= {cell: getattr(self.point, cell) for cell in ("tp", "fp", "tn", "fn")}
        for name in CUTOFF_METRICS:
            found = self.intervals[name]
            row |= {name: found.estimate, f"{name}_low": found.low, f"{name}_high": found.high}
        return row | {f"{name}_oob": value for name, value in self.out_of_bag.items()}

    def __repr__(self) -> str:
        return f"Cutoff({self.rule!r}, {self.point!r})"


def evaluate_cutoff(
    sweep: ThresholdSweep,
    rule: Rule,
    tables_at: Callable[..., ThresholdTables],
    prevalence: float | None,
    level: float,
    n_boot: int,
    rng: Seed,
    threshold_method: IntervalMethod,
) -> Cutoff:
    """Return the cut-off that `rule` picks, with limits. See `ROC.cutoff`."""
    one_of("method", threshold_method, get_args(IntervalMethod))
    point, passed = sweep.locate(rule)
    table = tables_at(*np.array(passed)[:, None])
    limits = {name: table.metric_limits(name, level, n_boot, rng) for name in CUTOFF_METRICS}
    if prevalence is not None:
        prevalence = check_fraction("prevalence", prevalence, ends=False)
        limits |= _predictive_limits(limits, prevalence)
    intervals = {
        name: Interval.without_limits(estimate, level, "all cases are on one side of the cut-off")
        if math.isnan(estimate)
        else Interval(estimate, limits[name][0].item(), limits[name][1].item(), level, method)
        for name, estimate in _metrics(point.table, prevalence).items()
        for method in limits[name][2:]
    }
    prevalence = prevalence or point.table.pos / (point.table.pos + point.table.neg)
    out_of_bag = {}
    if rule.chosen_on_data:
        positions, left_out = _choose_again(sweep, rule, n_boot, rng)
        if threshold_method == "bootstrap":
            strict, lenient = percentile_limits(positions, level)
            bounds = sweep.thresholds[[math.floor(strict), math.ceil(lenient)]]
            low, high = sorted(map(plain, bounds))
            method = table.resampling_method(n_boot)
            intervals["threshold"] = Interval(point.threshold, low, high, level, method)
        else:
            intervals["threshold"] = Interval.without_limits(
                point.threshold, level, _THRESHOLD_NOTE
            )
        out_of_bag = _metrics(left_out, prevalence)
    frozen = frozendict(intervals), frozendict(out_of_bag)
    return Cutoff(rule, point, *frozen, prevalence, level, intervals["sensitivity"].method)


def _metrics(table: Counts, prevalence: float | None) -> dict[str, float]:
    params = {name: {"prevalence": prevalence} for name in ("ppv", "npv")}
    return {name: float(table.metric(name, **params.get(name, {}))) for name in CUTOFF_METRICS}


def _predictive_limits(limits: dict[str, TableLimits], prevalence: float) -> dict[str, TableLimits]:
    """At a stated prevalence, each predictive value is a function of one likelihood ratio."""
    odds = prevalence / (1 - prevalence)
    (pos_low, pos_high, method), (neg_low, neg_high, _) = limits["lr_pos"], limits["lr_neg"]
    method = method.adding("from the likelihood ratios by Bayes' theorem")
    return {
        "ppv": (1 - 1 / (1 + odds * pos_low), 1 - 1 / (1 + odds * pos_high), method),
        "npv": (1 / (1 + odds * neg_high), 1 / (1 + odds * neg_low), method),
    }


def _choose_again(
    sweep: ThresholdSweep, rule: Rule, n_boot: int, rng: Seed
) -> tuple[Array, Counts]:
    """Return the position of each resample's threshold, and the table of the cases left out.

    Those are pooled, since one resample may leave out very few.
    """
    # A threshold that only adds negatives loses to the one before it, unless nobody in the
    # resample passes that one, or the criterion is the user's own.
    can_win = np.diff(sweep.ranks_passed[0], prepend=0) > 0
    can_win[: None if rule.function else _NEVER_ALL_ABSENT] = True
    sides, candidates = (sweep.ranking.pos, sweep.ranking.neg), np.flatnonzero(can_win)
    passed = [ranks[candidates] for ranks in sweep.ranks_passed]
    thresholds = sweep.thresholds[candidates]

    def statistic(*masses: Array) -> Array:
        ranks = [side.from_cases(mass) for side, mass in zip(sides, masses, strict=True)]
        tables = tables_of(ranks, passed, thresholds)
        chosen = choose(rule, tables)
        (tp, pos), (fp, neg) = (
            _split_sums(side.from_cases(side.cases.out_of_bag(mass)), places[chosen])
            for side, mass, places in zip(sides, masses, passed, strict=True)
        )
        return np.column_stack([tables.pos * tables.neg, candidates[chosen], tp, fp, pos, neg])

    groups = [side.cases for side in sides]
    replicates = resample(groups, statistic, n_boot, rng, sweep.ranking.sample.n_jobs)
    # Drawing clusters can leave a resample without one of the classes.
    _, positions, *left_out = replicates[replicates[:, 0] > 0].T
    return positions, Counts(*np.sum(left_out, axis=1))


def _split_sums(masses: Array, ends: Array) -> tuple[Array, Array]:
    """Return the sum of each line up to its own end, and its whole sum."""
    before = np.array([line[:end].sum() for line, end in zip(masses, ends, strict=True)])
    return before, masses.sum(axis=1)
