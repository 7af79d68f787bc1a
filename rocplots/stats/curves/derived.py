"""What the other views of an ROC curve have in common."""

from collections.abc import Callable
from functools import cached_property

from rocplots.inputs import Array, Rows, check_level, check_resampling, one_of, read_only
from rocplots.inputs.arrays import EXACT_INTEGERS
from rocplots.references import Reference
from rocplots.stats.discrimination.curve import ROC
from rocplots.stats.inference.bootstrap import Seed, bootstrap_method, percentile_limits
from rocplots.stats.inference.variance import Limits, delta_limits
from rocplots.stats.results import Immutable, Interval
from rocplots.stats.thresholds.sweep import ThresholdSweep


class DerivedCurve(Immutable):
    """A result read from the 2 x 2 tables at all thresholds, whatever `drop_intermediate`."""

    takes_time = False  # whether it has a method for a censored outcome

    def __init__(self, roc: ROC) -> None:
        if not self.takes_time:
            roc.sample.check_untimed(f"A {type(self).__name__} curve")
        self.roc, self.name, self.sample = roc, roc.name, roc.sample
        self._sweep, self._sides = ThresholdSweep(roc.ranking), (roc.ranking.pos, roc.ranking.neg)

    @cached_property
    def thresholds(self) -> Array:
        """An infinity that nobody passes, and then each distinct score from the strictest on."""
        return read_only(self._sweep.thresholds)

    def _threshold_at(self, position: int) -> float:
        threshold = self._sweep.threshold_of(*self.roc.ranking.ranks_passed_at(position))
        return threshold if abs(threshold) > EXACT_INTEGERS else float(threshold)

    def _metric(self, name: str) -> Array:
        return read_only(self._sweep.metric(name))

    def _interval(
        self,
        options: tuple[str, float, int, Seed],
        estimate: float,
        limits: Callable[[], Limits],
        replicates: Callable[[], Array],
    ) -> Interval:
        fewest = min(side.row_cases.n_units for side in self._sides)
        return interval_by(options, estimate, limits, replicates, self.roc.sample, fewest)

    def _delta_limits(
        self, value: float, rank_moves: tuple[Array, Array], level: float, source: Reference
    ) -> Limits:
        """Return limits for a mean over the positives, from how each rank moves it."""
        groups = [side.cases for side in self._sides]
        moves = [t.to_cases(part) for t, part in zip(self._sides, rank_moves, strict=True)]
        return delta_limits(value, groups, moves, level, groups[0].effective_size, source)

    def _describe(self, *attributes: str) -> str:
        shown = "".join(f", {name}={getattr(self, name):.4g}" for name in attributes)
        return f"{type(self).__name__}({self.name!r}{shown})"


def interval_by(
    options: tuple[str, float, int, Seed],
    estimate: float,
    limits: Callable[[], Limits],
    replicates: Callable[[], Array],
    sample: Rows,
    fewest_units: float,
) -> Interval:
    """Return `limits` for the method ``"auto"``, or those of `replicates` for ``"bootstrap"``."""
    method, level, n_boot, rng = options
    one_of("method", method, ("auto", "bootstrap"))
    check_level(level)
    check_resampling(n_boot, rng)
    if fewest_units < 2:
        return Interval.without_limits(estimate, level, f"a class has only one {sample.unit}")
    if method == "auto":
        low, high, used = limits()
        return Interval(estimate, min(low, estimate), max(high, estimate), level, used)
    low, high = map(float, percentile_limits(replicates(), level))
    return Interval(estimate, low, high, level, bootstrap_method(sample, n_boot))
