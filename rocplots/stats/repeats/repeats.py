"""One kind of result for each run or fold."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np

from rocplots.inputs import Array, InputError, Rows, split_repeats
from rocplots.stats.discrimination.area import Area, AreaMethod
from rocplots.stats.inference.bootstrap import Seed
from rocplots.stats.repeats.areas import mean_area
from rocplots.stats.repeats.spread import Spread, spread_of
from rocplots.stats.results import Immutable, Interval


class Repeats(Immutable):
    """The result of each run or fold, which functions return under ``run=``, ``folds=`` or ``cv=``.

    Any number of those results is an attribute here: ``eer`` is their mean, and ``eer_sd`` their
    standard deviation.

    Attributes
    ----------
    members : mapping
        Name to each result. Fold 2 of run 1 is ``"1.2"``.
    over : {"runs", "folds"}
    sample : rocplots.inputs.Sample
    """

    def __init__(self, sample: Rows, members: Mapping[str, Any]) -> None:
        self.sample, self.name = sample, sample.name
        self.members: Mapping[str, Any] = frozendict(members)
        self.over = "folds" if sample.has_folds else "runs"

    @property
    def repeats(self) -> Repeats:
        """Itself, as mean curves have theirs."""
        return self

    @property
    def first(self) -> Any:
        """The result of the first run or fold."""
        return next(iter(self.members.values()))

    def map(self, make: Callable[[Any], Any], sample: Rows | None = None) -> Repeats:
        """Return another result of each member.

        Parameters
        ----------
        make : callable
            Such as ``stats.DET``, for members that are ROC curves.
        sample : optional
            The rows of the new results, if they are others.

        Returns
        -------
        Repeats
        """
        return Repeats(sample or self.sample, {n: make(each) for n, each in self.members.items()})

    def summary(self, read: Callable[[Any], float], limits: Interval | None = None) -> Interval:
        """Return the mean of any number, with its `sd` and its value in `each` member.

        Parameters
        ----------
        read : callable
            Gives the number of one member, as ``lambda roc: roc.sensitivity_at(0.99)`` does.
        limits : Interval, optional
            That of the mean, if it has one.

        Returns
        -------
        Interval
        """
        each = {name: float(read(member)) for name, member in self.members.items()}
        values = np.array(list(each.values()))
        gaps = values - values[0]  # so that copies give their own value, and no spread
        sd = float(gaps.std(ddof=1)) if len(each) > 1 else math.nan
        limits = limits or Interval.without_limits(float(values[0] + gaps.mean()), math.nan)
        return replace(limits, sd=sd, over=self.over, each=frozendict(each))

    def spread(self, points: Callable[[Any], tuple[Array, Array]]) -> Spread:
        """Return the vertical mean of the members' curves, with their standard deviation.

        Parameters
        ----------
        points : callable
            Gives the x and y of one member.

        Returns
        -------
        Spread
        """
        return spread_of(map(points, self.members.values()))

    @cached_property
    def whole_area(self) -> Area:
        """The mean AUC or average precision, as the object that intervals and tests work on."""
        return mean_area(self.sample, {name: each.area() for name, each in self.members.items()})

    def interval(
        self, method: AreaMethod = "auto", level: float = 0.95, n_boot: int = 2000, rng: Seed = 0
    ) -> Interval:
        """Return the mean AUC, or the mean average precision, with its limits.

        Over runs, they allow for both the runs and the cases. Over folds they allow for the
        training cases that the folds share, by Nadeau and Bengio's variance; ``"delong"`` is
        LeDell's interval, which does not.

        Parameters
        ----------
        method, level, n_boot, rng
            As in `ROC.auc_interval`.

        Returns
        -------
        Interval

        References
        ----------
        Obuchowski and Rockette 1995, Commun Stat Simul Comput 24:285–308.
        Hillis 2014, Stat Med 33:330–360. LeDell et al. 2015, Electron J Stat 9:1583–1607.
        Nadeau and Bengio 2003, Mach Learn 52:239–281.
        """
        if not hasattr(self.first, "area"):
            raise InputError(
                f"A {type(self.first).__name__} has a mean and an SD over {self.over}, but no "
                "interval."
            )
        limits = self.whole_area.interval(method, level, n_boot, rng)
        return self.summary(lambda member: member.area().value, limits)

    def __getattr__(self, name: str) -> float:
        own = name.removesuffix("_sd")
        if "members" not in vars(self) or not isinstance(getattr(self.first, own, None), Real):
            raise AttributeError(f"{name!r} is no number of each run or fold. See `members`.")
        found = self.summary(lambda member: getattr(member, own))
        return found.estimate if own == name else found.sd

    def __repr__(self) -> str:
        return (
            f"Repeats({self.name!r}, {self.over}={len(self.members)}, "
            f"of={type(self.first).__name__})"
        )


def repeated(sample: Rows, make: Callable[[Any], Any]) -> Any:
    """Return `make` of a sample or, if it has runs or folds, the `Repeats` of each."""
    if not sample.is_repeated:
        return make(sample)
    return Repeats(sample, {name: make(part) for name, part in split_repeats(sample).items()})


def derived(curve: Any, make: Callable[[Any], Any]) -> Any:
    """Return `make` of a curve or, if that is a mean, the `Repeats` of each of its members."""
    return curve.repeats.map(make, curve.sample) if curve.sample.is_repeated else make(curve)
