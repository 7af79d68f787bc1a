"""ROC curves that are the vertical mean of runs or of folds."""

from collections.abc import Mapping
from functools import cached_property, partial
from typing import Never

import numpy as np

from rocplots.inputs import Array, InputError, Sample, pooled
from rocplots.stats._core.score_checks import warn_if_suspect
from rocplots.stats.discrimination.area import Area, AreaMethod
from rocplots.stats.discrimination.average import Average
from rocplots.stats.discrimination.curve import ROC, Range, drawn_points
from rocplots.stats.inference.bootstrap import Seed
from rocplots.stats.repeats.areas import mean_area
from rocplots.stats.repeats.repeats import Repeats, repeated
from rocplots.stats.repeats.spread import Spread
from rocplots.stats.results import Immutable, Interval
from rocplots.stats.survival.curve import HorizonROC


class MeanCurve(Immutable):
    """What the mean of any ROC curves has. `MeanROC` lists it."""

    def __init__(self, name: str, repeats: Repeats) -> None:
        self.name, self.repeats, self.sample = name, repeats, repeats.sample
        summary = repeats.summary(lambda member: member.auc)
        self.auc, self.auc_sd = summary.estimate, summary.sd

    @cached_property
    def spread(self) -> Spread:
        """The mean curve with its standard deviation."""
        return self.repeats.spread(drawn_points)

    @property
    def fpr(self) -> Array:
        """The FPR of each vertex. It repeats where the curve steps up."""
        return self.spread.x

    @property
    def tpr(self) -> Array:
        """The mean TPR at each vertex."""
        return self.spread.y

    @property
    def low(self) -> Array:
        """The mean curve minus one standard deviation."""
        return self.spread.low

    @property
    def high(self) -> Array:
        """The mean curve plus one standard deviation."""
        return self.spread.high

    def area(
        self, fpr: Range | None = None, tpr: Range | None = None, standardize: bool = False
    ) -> Area:
        """Return the mean of `ROC.area`."""
        if fpr is None and tpr is None and not standardize:
            return self.repeats.whole_area
        members = self.repeats.members.items()
        return mean_area(self.sample, {n: each.area(fpr, tpr, standardize) for n, each in members})

    def auc_interval(
        self, method: AreaMethod = "auto", level: float = 0.95, n_boot: int = 2000, rng: Seed = 0
    ) -> Interval:
        """Return the mean AUC with the limits of `Repeats.interval`."""
        return self.repeats.interval(method, level, n_boot, rng)

    def __repr__(self) -> str:
        count = f"{self.repeats.over}={len(self.repeats.members)}"
        return (
            f"{type(self).__name__}({self.name!r}, {count}, auc={self.auc:.4g}, "
            f"auc_sd={self.auc_sd:.3g})"
        )


class MeanAverage(MeanCurve, Average):
    """The mean over runs or folds of an average over classes."""


class MeanROC(MeanCurve, ROC):  # type: ignore[misc]
    """The mean ROC curve of several runs, which `roc` returns under ``run=``.

    It has the areas of `ROC` with their intervals, and `sensitivity_at` and `specificity_at`.
    Whatever needs a threshold belongs to each of its `runs`.

    Parameters
    ----------
    sample : rocplots.inputs.Sample
    repeats : Repeats, optional
        The curves of its runs or folds, if they are at hand.
    check : bool
        As in `ROC`.

    Attributes
    ----------
    runs : mapping
        Name to the `ROC` of each run. Under cross-validation, that of its pooled folds.
    repeats : Repeats
    fpr, tpr : ndarray
        The exact vertical mean. The area under it is `auc`.
    low, high : ndarray
        `tpr` minus and plus one standard deviation, within [0, 1]. This is the spread of the
        curves, and not a confidence band.
    auc, auc_sd : float
        The mean and the standard deviation of the AUCs.
    n_pos, n_neg, n : int
        Each case counts once. If the runs have cases of their own, these are rounded means.
    """

    def __init__(
        self, sample: Sample, repeats: Repeats | None = None, *, check: bool = True
    ) -> None:
        super().__init__(sample.name, repeats or repeated(sample, partial(ROC, check=False)))
        sizes = np.mean([_sizes(run) for run in sample.runs.values() or [sample]], axis=0).tolist()
        self.n_pos, self.n_neg, self.prevalence = (
            round(sizes[0]),
            round(sizes[0] + sizes[1]) - round(sizes[0]),  # so that n is the rounded mean too
            round(sizes[2], 14),
        )
        self.n, self.direction = self.n_pos + self.n_neg, sample.direction
        rankings = [member.ranking for member in self.repeats.members.values()]
        self.has_ties = any(ranking.has_ties for ranking in rankings)
        if check:
            warn_if_suspect(self.name, rankings)

    @cached_property
    def runs(self) -> Mapping[str, ROC]:
        """The curve of each run."""
        if not self.sample.has_folds:
            return self.repeats.members
        runs = self.sample.runs or {"1": self.sample}
        return frozendict({n: ROC(pooled(run), check=False) for n, run in runs.items()})

    @property
    def ranking(self) -> Never:  # type: ignore[override]
        """A mean curve has none."""
        raise InputError(
            f"{self.name!r} is the mean of {len(self.repeats.members)} {self.repeats.over}, which "
            "has no thresholds or confidence band. Ask this of each of its `runs`."
        )

    _sweep = ranking

    def sensitivity_at(self, specificity: float) -> float:
        """Return the mean of `ROC.sensitivity_at`, which lies on the mean curve.

        Parameters
        ----------
        specificity : float

        Returns
        -------
        float
        """
        return self.repeats.summary(lambda roc: roc.sensitivity_at(specificity)).estimate

    def specificity_at(self, sensitivity: float) -> float:
        """Return the mean of `ROC.specificity_at`.

        Parameters
        ----------
        sensitivity : float

        Returns
        -------
        float
        """
        return self.repeats.summary(lambda roc: roc.specificity_at(sensitivity)).estimate


class CrossValidatedROC(MeanROC):
    """The mean ROC curve of cross-validation folds, which `cv_roc` returns. See `MeanROC`.

    Attributes
    ----------
    folds : mapping
        Name to the `ROC` of each fold. A leave-one-out has one, of all its scores.
    pooled : ROC
        All out-of-fold scores of one pass as one curve, which assumes that the folds share a scale.
    """

    @property
    def folds(self) -> Mapping[str, ROC]:
        """The curve of each fold."""
        return self.repeats.members

    @property
    def pooled(self) -> ROC:
        """The curve of all out-of-fold scores together."""
        if len(self.runs) > 1:
            raise InputError(
                f"{self.name!r} tests each case several times. `runs` has each pass, pooled."
            )
        return next(iter(self.runs.values()))


def _sizes(sample: Sample) -> tuple[float, float, float]:
    n_pos = sample.positive.sum() if sample.counts is None else sample.counts[sample.positive].sum()
    return n_pos, sample.n_cases - n_pos, np.average(sample.positive, weights=sample.weight)


def curve_of(sample: Sample, repeats: Repeats | None = None, *, check: bool = True) -> ROC:
    """Return the curve of a sample, which is a mean if that has runs or folds."""
    if not sample.is_repeated:
        return (HorizonROC if sample.is_timed else ROC)(sample, check=check)
    return (CrossValidatedROC if sample.has_folds else MeanROC)(sample, repeats, check=check)
