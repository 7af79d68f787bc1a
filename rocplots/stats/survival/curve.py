"""The cumulative/dynamic ROC curve at a horizon, with the influence function of its areas."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from rocplots import references
from rocplots.inputs import Array, Sample
from rocplots.inputs.arrays import take
from rocplots.inputs.follow_up import COMPETING
from rocplots.stats._core.strata import Stratum, dot, sum_of_squares
from rocplots.stats.discrimination.area import Area
from rocplots.stats.discrimination.curve import ROC
from rocplots.stats.discrimination.curve_area import CurveArea
from rocplots.stats.inference.variance import Estimate, degrees_of_freedom
from rocplots.stats.methods import Method
from rocplots.stats.survival.censoring import Censoring
from rocplots.stats.thresholds.intervals import ThresholdTables


class HorizonROC(ROC):
    """The ROC curve for an event by a horizon, which `roc` returns under ``time=``. See `ROC`.

    Its rates are weighted for censoring, and its counts are of the cases whose status is known.

    Parameters
    ----------
    sample : rocplots.inputs.Sample
    drop_intermediate, check : bool
        As in `ROC`.

    Attributes
    ----------
    horizon : float
    n : int
        All cases, censored or not.
    n_pos, n_neg : int
        Those with the event by the horizon; and those at risk then, or with a competing event.
    n_at_risk, n_competing, n_censored : int
        Those followed past the horizon, and those with a competing event or censored by then.
    ends_at_horizon : bool
        Whether more are censored exactly at the horizon than are followed past it. They then
        count as at risk, and not as censored.
    prevalence : float
        The risk of the event by the horizon: Kaplan-Meier's, or Aalen-Johansen's.
    """

    def __init__(
        self, sample: Sample, drop_intermediate: bool = False, *, check: bool = True
    ) -> None:
        assert sample.horizon is not None
        self.horizon = float(sample.horizon)
        self._censoring = censoring = Censoring(sample, self.horizon)
        self._known = np.flatnonzero(~censoring.is_lost)
        weights = censoring.weights * (1 if sample.sample_weight is None else sample.sample_weight)
        known = {n: take(getattr(sample, n), self._known) for n in ("score", "counts", "cluster")}
        known |= {"positive": censoring.is_case[self._known], "sample_weight": weights[self._known]}
        rows = replace(sample, **known, case=None, extra=frozendict(), horizon=None)  # type: ignore[arg-type]
        super().__init__(rows, drop_intermediate, check=check)
        vars(self).update(sample=sample, n=sample.n_cases)
        self.ends_at_horizon = bool(
            (sample.extra["time"][censoring.is_at_risk] == self.horizon).any()
        )
        is_competing = (sample.extra["status"] == COMPETING) & ~censoring.is_at_risk
        counts = is_competing if sample.counts is None else sample.counts[is_competing]
        self.n_competing = int(counts.sum())
        self.n_at_risk, self.n_censored = (
            self.n_neg - self.n_competing,
            self.n - self.n_pos - self.n_neg,
        )

    @cached_property
    def median_follow_up(self) -> float:
        """The time by which the reverse Kaplan-Meier curve falls to a half, or else NaN."""
        whole = Censoring(self.sample, math.inf)
        times = self.sample.extra["time"][whole.uncensored[whole.steps + 1] <= 0.5 + 1e-12]
        return float(times.min()) if len(times) else math.nan

    def _with_errors(self, area: CurveArea) -> Area:
        return HorizonArea(area, self.sample, self._censoring, self._known)

    def _threshold_tables(self, pos_ranks: Array, neg_ranks: Array) -> ThresholdTables:
        return _HorizonTables(self, self._censoring, self._known, pos_ranks, neg_ranks)

    def __repr__(self) -> str:
        return (
            f"HorizonROC({self.name!r}, horizon={self.horizon:g}, auc={self.auc:.4g}, "
            f"n_pos={self.n_pos}, n_at_risk={self.n_at_risk})"
        )


class HorizonArea(Area):
    """An area of the weighted rows, whose error includes that of their weights."""

    def __init__(
        self, weighted: CurveArea, sample: Sample, censoring: Censoring, known: Array
    ) -> None:
        self._weighted, self._censoring, self.sample = weighted, censoring, sample
        self.value, self.rankings, self.thin = weighted.value, weighted.rankings, weighted.thin
        self.offset, self.scale = weighted.offset, weighted.scale
        self.withholding_reason = weighted.withholding_reason
        self._sides = weighted.ranking.pos, weighted.ranking.neg
        self._rows = [known[side.rows()] for side in self._sides]

    @property
    def groups(self) -> Sequence[Stratum]:
        return [self._censoring.cases]

    @property
    def fewest_units(self) -> float:
        return self._weighted.fewest_units

    def class_sizes(self, group_sizes: Array) -> tuple[float, float]:
        share = group_sizes[0] / self._censoring.cases.effective_cases
        sizes = np.array([group.effective_cases for group in self._weighted.groups])
        return self._weighted.class_sizes(share * sizes)

    @property
    def variance_method(self) -> Method:
        method = Method("influence function", (references.BLANCHE,))
        return (
            method
            if self.sample.is_simple
            else method.adding("by linearisation", references.BINDER)
        )

    @cached_property
    def _errors(self) -> Array:
        cases, values = self._censoring.cases, np.zeros(len(self._censoring.weights))
        for side, rows, placed in zip(
            self._sides, self._rows, self._weighted.placements(), strict=True
        ):
            centred = placed - dot(placed, side.mass) / side.total
            values[rows] = side.to_rows(centred * (cases.total / side.total))
        return self._censoring.errors(values)

    def row_errors(self) -> Sequence[Array]:
        return [self._errors]

    def get_stratum_errors(self) -> list[tuple[Array, int]]:
        # As in `estimate`, few events limit the degrees of freedom however large the cohort is.
        is_event = np.zeros(len(self._errors), dtype=bool)
        is_event[self._rows[0]] = True
        event_count, control_count = (group.n_units for group in self._weighted.groups)
        return [(self._errors[is_event], event_count), (self._errors[~is_event], control_count)]

    @cached_property
    def estimate(self) -> Estimate:
        found = Estimate.of(self.value, self.groups, self.row_errors())
        if self.sample.cluster is not None:
            return found
        first = sum_of_squares(self._errors[self._rows[0]])
        parts = first, max(found.variance - first, 0.0)
        return replace(found, df=degrees_of_freedom(self._weighted.groups, parts))

    def replicate(self, *masses: Array) -> Array:
        weighted = np.array([self._censoring.reweighted(mass) for mass in masses[0]])
        return self._weighted.replicate(*(weighted[:, rows] for rows in self._rows))


class _HorizonTables(ThresholdTables):
    """Wilson's limits, at the sample size that has the influence function's variance."""

    def __init__(self, roc: ROC, censoring: Censoring, known: Array, *ranks: Array) -> None:
        super().__init__(roc.ranking, *ranks)
        self._censoring, self._known = censoring, known

    def _effective_size(self, rows: Array, hit: Array, level: float) -> float:
        cases, censoring = Stratum.of(self._sample, rows), self._censoring
        share, values = cases.mean(hit), np.zeros(len(censoring.weights))
        part = cases.total / censoring.cases.total
        values[self._known[rows]] = (hit - share) / part
        # The censored tell something too, unless there is no variance to show how much.
        most = (
            part * censoring.cases.effective_cases
            if hit.any() and not hit.all()
            else cases.effective_cases
        )
        return censoring.effective_size(share, censoring.errors(values), most, level)

    def _method(self, *named: Any) -> Method:
        return super()._method(*named).adding("from the influence function", references.BLANCHE)

    def resampling_method(self, n_boot: int) -> Method:
        return super().resampling_method(n_boot).adding("holding the censoring weights fixed")
