"""The weights that make up for censoring by a horizon, and the error of estimating them."""

from functools import cached_property

import numpy as np

from rocplots.inputs import Array, Sample
from rocplots.inputs.follow_up import CENSORED, EVENT, find_at_risk
from rocplots.stats._core.sorted_scores import running_total
from rocplots.stats._core.strata import Stratum, sum_of_squares
from rocplots.stats.inference.student import critical_value


class Censoring:
    """G, the reverse Kaplan-Meier curve of some rows. Events leave before tied censorings.

    Attributes
    ----------
    steps : ndarray
        Each row's place among the times up to the horizon. Those still at risk share the last.
    is_case, is_lost, is_at_risk : ndarray of bool
        Whether each row had the event by the horizon, was censored by then, or is at risk then:
        see `find_at_risk`.
    weights : ndarray
        1 / G just before a row's own event of any kind, 1 / G at the horizon for one at risk, and
        0 for one that is lost.
    """

    def __init__(self, sample: Sample, horizon: float, rows: Array | None = None) -> None:
        at = slice(None) if rows is None else rows
        time, step, status = (sample.extra[name][at] for name in ("time", "step", "status"))
        design = sample.counts, sample.sample_weight, sample.cluster
        self.cases = Stratum(len(time), *design) if rows is None else Stratum.of(sample, rows)
        self.is_at_risk = find_at_risk(time, status, self.cases.counts, horizon)
        self._last = int(step.max(where=~self.is_at_risk, initial=-1)) + 1
        self.steps = np.where(self.is_at_risk, self._last, step)
        self.is_lost = (status == CENSORED) & ~self.is_at_risk
        self.is_case = (status == EVENT) & ~self.is_at_risk
        self._mass = None if sample.weight is None else self.cases.mass
        self._later, self._hazard, self.uncensored = self._life_table(self._mass)
        self.weights = ~self.is_lost / self.uncensored[self.steps]

    def by_step(self, values: Array | None) -> Array:
        """Return the sum of some values at each time, or else the number of rows there."""
        return np.bincount(self.steps, values, self._last + 1).astype(np.float64, copy=False)

    def _life_table(self, mass: Array | None) -> tuple[Array, Array, Array]:
        """Return by time: the mass followed longer, the hazard of censoring, and G just before."""
        lost = self.by_step(self.is_lost if mass is None else self.is_lost * mass)
        later = sum_after(self.by_step(mass))
        hazard = np.divide(lost, later + lost, out=np.zeros(len(lost)), where=lost > 0)
        # G reaches 0 only where nobody is left to be weighted by it.
        return later, hazard, np.maximum(np.cumprod(np.append(1, 1 - hazard[:-1])), 1e-300)

    def reweighted(self, mass: Array) -> Array:
        """Return resampled masses, times the weights that they give."""
        return np.asarray(mass * ~self.is_lost / self._life_table(mass)[2][self.steps])

    def errors(self, values: Array) -> Array:
        """Return `Stratum.errors` of the mean of ``weights * values``, with G's own error."""
        return self.cases.errors(self.imputed(values))

    def imputed(self, values: Array) -> Array:
        """Return each row's part in that mean: their mean is the same, and they are independent."""
        weighted = self.weights * values
        beyond = sum_after(self.by_step(weighted if self._mass is None else weighted * self._mass))
        # A censored row stands for the mean of those that are followed longer.
        mean = np.divide(beyond, self._later, out=np.zeros(len(beyond)), where=self._later > 0)
        drift = running_total(mean * self._hazard)
        weighted += self.is_lost * (mean * (1 - self._hazard))[self.steps] - drift[self.steps]
        return np.asarray(weighted)

    @cached_property
    def risk(self) -> float:
        """The Kaplan-Meier risk of the event by the horizon or, with others, the Aalen-Johansen."""
        return min(self.cases.mean(self.weights * self.is_case), 1.0)

    @property
    def reaches_horizon(self) -> bool:
        """Whether the risk is known by then, as it is not if the last to leave was censored."""
        return bool(self._hazard.max(initial=0) < 1)

    def effective_size(self, share: float, errors: Array, cases: float, level: float) -> float:
        """Return the size of a simple sample with that variance, but at most that of `cases`."""
        if (variance := sum_of_squares(errors)) < 1e-20 or not 1e-12 < share < 1 - 1e-12:
            return cases
        df = max(self.cases.n_units - 1, 1)
        doubt = (
            1.0 if self.cases.cluster is None else critical_value(level) / critical_value(level, df)
        )
        return doubt**2 * min(share * (1 - share) / variance, cases)


def sum_after(values: Array) -> Array:
    """Return the sum of all the values after each, along the last axis."""
    return running_total(values[..., ::-1])[..., -2::-1]
