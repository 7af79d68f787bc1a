"""Net benefit at a horizon, from the risk among those who would be treated."""

import numpy as np

from rocplots.inputs import Array, Sample
from rocplots.stats._core.strata import Stratum
from rocplots.stats.survival.censoring import Censoring


class Treated:
    """The cases whose risk reaches a threshold, with their own Kaplan-Meier curve.

    As in dcurves, they have no net benefit if that curve ends before the horizon.
    """

    def __init__(self, sample: Sample, threshold: float) -> None:
        self._everyone = Stratum(
            len(sample.score), sample.counts, sample.sample_weight, sample.cluster
        )
        self._rows, self._odds = (
            np.flatnonzero(sample.score >= (threshold or -1)),
            threshold / (1 - threshold),
        )
        self._own = (
            Censoring(sample, float(sample.horizon or 0), self._rows) if len(self._rows) else None
        )
        self.share = self._own.cases.total / self._everyone.total if self._own else 0.0
        self.risk = self._own.risk if self._own else 0.0
        if self._own and not self._own.reaches_horizon:
            self.risk = np.nan
        self.net_benefit = self.share * (self.risk - (1 - self.risk) * self._odds)

    def errors(self) -> Array:
        """Return what each case or cluster adds to the error of the net benefit."""
        values = np.zeros(self._everyone.n_rows)
        if self._own:
            values[self._rows] = (
                self._own.imputed(self._own.is_case) * (1 + self._odds) - self._odds
            )
        errors = self._everyone.errors(values)
        return np.full_like(errors, np.nan) if np.isnan(self.risk) else errors
