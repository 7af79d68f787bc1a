"""The difference between two proportions of the same cases."""

import math
from dataclasses import dataclass

lazy from scipy.optimize import brentq

from rocplots.stats.inference.student import critical_value, two_sided_p


@dataclass(frozen=True)
class ScoreDifference:
    """Tango's score test and interval. Against no difference, that test is McNemar's."""

    only_a: int
    only_b: int
    n: int

    @property
    def estimate(self) -> float:
        return (self.only_a - self.only_b) / self.n

    def _deviate(self, null: float) -> float:
        a, b, n = self.only_a, self.only_b, self.n
        # The likeliest share of cases that only b gets right, if the difference is `null`.
        half = (a + b - (2 * n - a + b) * null) / (4 * n)
        share = half + math.sqrt(max(half**2 + b * null * (1 - null) / (2 * n), 0))
        variance = n * (2 * share + null * (1 - null))
        return (a - b - n * null) / math.sqrt(max(variance, 1e-300))

    def p_value(self, null: float = 0.0) -> float:
        return two_sided_p(self._deviate(null))

    def limits(self, level: float) -> tuple[float, float]:
        z = critical_value(level)
        low, high = (
            end
            if self.estimate == end
            else brentq(lambda null, end=end: self._deviate(null) + end * z, end, self.estimate)
            for end in (-1.0, 1.0)
        )
        return low, high
