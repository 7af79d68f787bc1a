"""The ROC curve of one model on one set of rows."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Literal

import numpy as np

from rocplots.inputs import (
    Array,
    InputError,
    Sample,
    check_flags,
    check_fraction,
    read_only,
    setting,
)
from rocplots.stats._core.ranking import Ranking
from rocplots.stats._core.score_checks import warn_if_suspect
from rocplots.stats.discrimination.area import Area, AreaMethod
from rocplots.stats.discrimination.bands import confidence_band, sensitivity_interval
from rocplots.stats.discrimination.binormal import SmoothROC, smooth_curve
from rocplots.stats.discrimination.curve_area import CurveArea, PartialArea
from rocplots.stats.inference.bootstrap import Seed
from rocplots.stats.results import Band, BandKind, Immutable, Interval, IntervalMethod
from rocplots.stats.thresholds.cutoffs import Cutoff, evaluate_cutoff
from rocplots.stats.thresholds.intervals import ThresholdTables
from rocplots.stats.thresholds.metrics import Counts, OperatingPoint
from rocplots.stats.thresholds.rules import Rule
from rocplots.stats.thresholds.sweep import ThresholdSweep

Range = tuple[float, float]
_ROWS_OF_A_LONG_CURVE = 1000


class ROC(Immutable):
    """An empirical ROC curve. `roc` makes one from raw input.

    Parameters
    ----------
    sample : rocplots.inputs.Sample
    drop_intermediate : bool
        Whether the arrays leave out vertices that lie on a straight line. No statistic changes.
    check : bool
        Whether to warn about scores that look like a mistake.

    Attributes
    ----------
    fpr, tpr, thresholds, tp, fp : ndarray
        One entry per vertex, from the strictest threshold on. The first threshold is infinite,
        and means that nobody is positive. Sampling weights apply to the rates, and not the counts.
    auc : float
    n_pos, n_neg, n : int
        Numbers of cases, whatever their sampling weights.
    prevalence : float
        The weighted share of positives.
    has_ties : bool
        Whether the curve has a sloping segment, where a positive and a negative share a score.
    name, direction : str
    sample : rocplots.inputs.Sample
    """

    def __init__(
        self, sample: Sample, drop_intermediate: bool = False, *, check: bool = True
    ) -> None:
        check_flags(drop_intermediate=drop_intermediate)
        sample.check_single("This curve")
        sample.check_untimed("This curve")
        self.sample, self.name, self.direction = sample, sample.name, sample.direction
        self.ranking = Ranking(sample)
        self._sweep, self._drop_intermediate = ThresholdSweep(self.ranking), drop_intermediate
        pos, neg = self.ranking.pos, self.ranking.neg
        self.n_pos, self.n_neg = pos.row_cases.n_cases, neg.row_cases.n_cases
        self.n = self.n_pos + self.n_neg
        self.prevalence = pos.total / (pos.total + neg.total)
        self.auc, self.has_ties = self.ranking.auc, self.ranking.has_ties
        if check:
            warn_if_suspect(self.name, [self.ranking])

    @property
    def auc_error_bound(self) -> float:
        """How far `auc` can lie from that of the rows of a lazy frame. It is 0 without bins."""
        return self.sample.auc_error_bound

    @cached_property
    def _vertices(self) -> Array | slice:
        return self._sweep.corners() if self._drop_intermediate else slice(None)

    @cached_property
    def thresholds(self) -> Array:
        """The threshold of each vertex."""
        return read_only(self._sweep.thresholds[self._vertices])

    @cached_property
    def _called(self) -> list[Array]:
        sides = zip((self.ranking.pos, self.ranking.neg), self._sweep.ranks_passed, strict=True)
        return [side.cases_before(ranks[self._vertices]) for side, ranks in sides]

    @cached_property
    def tp(self) -> Array:
        """The number of true positives at each threshold."""
        return read_only(self._called[0])

    @cached_property
    def fp(self) -> Array:
        """The number of false positives at each threshold."""
        return read_only(self._called[1])

    @cached_property
    def tpr(self) -> Array:
        """The sensitivity at each threshold."""
        return read_only(self.metric("tpr"))

    @cached_property
    def fpr(self) -> Array:
        """One minus the specificity at each threshold."""
        return read_only(self.metric("fpr"))

    def metric(self, name: str, **params: Any) -> Array:
        """Return a metric at each of `thresholds`, with NaN where it is undefined.

        Parameters
        ----------
        name : str
            ``"sensitivity"`` (``"tpr"``, ``"recall"``), ``"specificity"``, ``"fpr"``, ``"fnr"``,
            ``"ppv"`` (``"precision"``), ``"npv"``, ``"f1"``, ``"fbeta"``, ``"youden"``,
            ``"accuracy"``, ``"balanced_accuracy"``, ``"mcc"``, ``"lr_pos"``, ``"lr_neg"``,
            ``"positive_rate"``, ``"closest"`` or ``"cost"``.
        **params
            ``beta=`` for F-beta, ``cost=`` for cost, and ``prevalence=`` for cost, PPV, NPV,
            F1, F-beta, MCC, accuracy and the positive rate.

        Returns
        -------
        ndarray
        """
        return self._sweep.metric(name, **params)[self._vertices]

    def point(self, rule: Any) -> OperatingPoint:
        """Return the operating point that a rule picks.

        Parameters
        ----------
        rule : Rule, or anything that `Rule.parse` takes

        Returns
        -------
        OperatingPoint
        """
        return self._sweep.locate(Rule.parse(rule))[0]

    def at(
        self,
        threshold: float | str | None = None,
        *,
        specificity: float | None = None,
        sensitivity: float | None = None,
        fpr: float | None = None,
        tpr: float | None = None,
    ) -> OperatingPoint:
        """Return the point at a threshold, or the best attainable one that meets a constraint.

        Parameters
        ----------
        threshold : float or str, optional
        specificity, sensitivity, fpr, tpr : float, optional
            The least to reach or, for `fpr`, the most. Give exactly one of the five.

        Returns
        -------
        OperatingPoint
        """
        given = {"threshold": threshold, "specificity": specificity, "sensitivity": sensitivity}
        given |= {"fpr": fpr, "tpr": tpr}
        rules = [Rule(name, value) for name, value in given.items() if value is not None]
        if len(rules) != 1:
            raise InputError(
                f"Pass exactly one of threshold, {setting('specificity')}, "
                f"{setting('sensitivity')}, {setting('fpr')} and {setting('tpr')}."
            )
        return self.point(rules[0])

    def best(
        self, criterion: str | Callable[[Any], Any] = "youden", **params: Any
    ) -> OperatingPoint:
        """Return the exact optimum over all cut-offs. Among equally good ones the strictest wins.

        Parameters
        ----------
        criterion : str or callable
            ``"youden"``, ``"closest"`` (to the top left corner), ``"f1"``, ``"fbeta"``,
            ``"mcc"``, ``"accuracy"`` or ``"cost"``. Or a function to maximise, such as
            ``lambda p: p.sensitivity + 2 * p.specificity``; it is first tried on whole arrays.
        **params
            ``beta=`` for F-beta. For cost, ``cost=``, how many false positives one false
            negative is worth. For cost, F1, F-beta, MCC and accuracy, ``prevalence=``, by default
            that of the sample.

        Returns
        -------
        OperatingPoint
        """
        return self.point(Rule(criterion, **params))

    def cutoff(
        self,
        rule: Any = "youden",
        prevalence: float | None = None,
        level: float = 0.95,
        n_boot: int = 2000,
        rng: Seed = 0,
        method: IntervalMethod = "auto",
    ) -> Cutoff:
        """Return a cut-off with confidence limits for its metrics.

        The rates get Wilson's limits at that threshold. One that is chosen on the data is also
        chosen again in each resample, for the out-of-bag estimates. PPV and
        NPV are at `prevalence`, or else at that of the sample.

        Parameters
        ----------
        rule : Rule, or anything that `Rule.parse` takes
        prevalence : float, optional
        level, n_boot, rng
            As in `auc_interval`.
        method : {"auto", "bootstrap"}
            ``"bootstrap"`` gives a chosen threshold its percentile limits. ``"auto"`` gives it
            none, since those often miss the true optimum.

        Returns
        -------
        Cutoff

        References
        ----------
        Wilson 1927, J Am Stat Assoc 22:209–212.
        Donner and Zou 2012, Stat Methods Med Res 21:347–359.
        """
        how = prevalence, level, n_boot, rng, method
        rule = Rule.parse(rule).with_prevalence(prevalence)
        return evaluate_cutoff(self._sweep, rule, self._threshold_tables, *how)

    def _threshold_tables(self, pos_ranks: Array, neg_ranks: Array) -> ThresholdTables:
        return ThresholdTables(self.ranking, pos_ranks, neg_ranks)

    def resample(
        self, statistic: Callable[[Counts], Array], n_boot: int = 2000, rng: Seed = 0
    ) -> Array:
        """Return bootstrap replicates of a statistic of the counts at all thresholds.

        Parameters
        ----------
        statistic : callable
            Takes a `Counts` with a row for each resample of a block, and a column for each
            threshold (whatever `drop_intermediate`). It returns one entry per row.
        n_boot, rng
            As in `auc_interval`.

        Returns
        -------
        ndarray
        """
        self.sample.check_untimed("Resampling the curve")
        return self._sweep.resample(statistic, n_boot, rng)

    @cached_property
    def _whole_area(self) -> Area:
        return self._with_errors(CurveArea(self.ranking))

    def area(
        self, fpr: Range | None = None, tpr: Range | None = None, standardize: bool = False
    ) -> Area:
        """Return the whole or partial area as the object that intervals and tests work on.

        Parameters
        ----------
        fpr, tpr, standardize
            As in `ROC.partial_auc`.

        Returns
        -------
        Area
        """
        check_flags(standardize=standardize)
        if fpr is None and tpr is None and not standardize:
            return self._whole_area
        return self._with_errors(PartialArea(self.ranking, fpr, tpr, standardize))

    def _with_errors(self, area: CurveArea) -> Area:
        """Return an area of the ranked rows, with the errors that this kind of outcome gives it."""
        return area

    def auc_interval(
        self, method: AreaMethod = "auto", level: float = 0.95, n_boot: int = 2000, rng: Seed = 0
    ) -> Interval:
        """Return the AUC with its confidence limits.

        Parameters
        ----------
        method : {"auto", "delong", "bootstrap"}
            ``"auto"`` is DeLong's variance on the logit scale, widened where the data are thin.
            ``"delong"`` is the plain interval of pROC, and ``"bootstrap"`` the stratified
            percentile interval; both are too narrow on small samples.
        level : float
        n_boot, rng
            The number of resamples and their seed, for the bootstrap.

        Returns
        -------
        Interval

        References
        ----------
        DeLong et al. 1988, Biometrics 44:837–845.
        Pohar Perme and Manevski 2019, Stat Methods Med Res 28:3755–3768.
        Newcombe 2006, Stat Med 25:559–573. Obuchowski 1997, Biometrics 53:567–578.
        """
        return self._whole_area.interval(method, level, n_boot, rng)

    def partial_auc(
        self, fpr: Range | None = None, tpr: Range | None = None, standardize: bool = False
    ) -> float:
        """Return the area over a range of FPR or of TPR.

        Parameters
        ----------
        fpr, tpr : (low, high), optional
            The range of one of the two rates.
        standardize : bool
            Whether to give it on McClish's scale, where chance is 0.5.

        Returns
        -------
        float

        References
        ----------
        McClish 1989, Med Decis Making 9:190–195.
        """
        area = self._partial_area(fpr, tpr, standardize)
        return area.report(area.value)

    def _partial_area(self, fpr: Range | None, tpr: Range | None, standardize: bool) -> Area:
        if fpr is None and tpr is None:
            raise InputError("Give a partial AUC one range: fpr=(low, high) or tpr=(low, high).")
        return self.area(fpr, tpr, standardize)

    def partial_auc_interval(
        self,
        fpr: Range | None = None,
        tpr: Range | None = None,
        standardize: bool = False,
        level: float = 0.95,
        n_boot: int = 2000,
        rng: Seed = 0,
        method: AreaMethod = "auto",
    ) -> Interval:
        """Return `partial_auc` with confidence limits, by the methods of `auc_interval`.

        ``"auto"`` gives no limits where a range of FPR holds fewer than 10 negatives, or a range of
        TPR fewer than 10 positives. `Interval.note` then says so.

        Parameters
        ----------
        fpr, tpr, standardize, level, n_boot, rng, method
            As in `partial_auc` and `auc_interval`.

        Returns
        -------
        Interval

        References
        ----------
        Dodd and Pepe 2003, Biometrics 59:614–623.
        """
        return self._partial_area(fpr, tpr, standardize).interval(method, level, n_boot, rng)

    def sensitivity_at(self, specificity: float) -> float:
        """Read the sensitivity off the curve, interpolating along sloping segments.

        Parameters
        ----------
        specificity : float

        Returns
        -------
        float
        """
        fpr = 1 - check_fraction("specificity", specificity)
        return float(self.ranking.tpr_at(np.array([fpr]))[0])

    def specificity_at(self, sensitivity: float) -> float:
        """Read the specificity off the curve, interpolating along sloping segments.

        Parameters
        ----------
        sensitivity : float

        Returns
        -------
        float
        """
        missed = 1 - check_fraction("sensitivity", sensitivity)
        return float(self.ranking.mirrored.tpr_at(np.array([missed]))[0])

    def sensitivity_interval(
        self,
        specificity: float,
        level: float = 0.95,
        n_boot: int = 2000,
        rng: Seed = 0,
        method: IntervalMethod = "auto",
    ) -> Interval:
        """Return `sensitivity_at` with confidence limits: those of the pointwise `band`.

        Parameters
        ----------
        specificity : float
        level, n_boot, rng, method
            As in `band`.

        Returns
        -------
        Interval

        References
        ----------
        Huang et al. 2023, Stat Sin 33:193–214.
        """
        self.sample.check_untimed("An interval at a fixed specificity")
        fpr = 1 - check_fraction("specificity", specificity)
        return sensitivity_interval(self.ranking, fpr, method, level, n_boot, rng)

    def specificity_interval(
        self,
        sensitivity: float,
        level: float = 0.95,
        n_boot: int = 2000,
        rng: Seed = 0,
        method: IntervalMethod = "auto",
    ) -> Interval:
        """Return `specificity_at` with confidence limits, as `sensitivity_interval` does.

        Parameters
        ----------
        sensitivity : float
        level, n_boot, rng, method
            As in `band`.

        Returns
        -------
        Interval

        References
        ----------
        Huang et al. 2023, Stat Sin 33:193–214.
        """
        self.sample.check_untimed("An interval at a fixed sensitivity")
        missed = 1 - check_fraction("sensitivity", sensitivity)
        return sensitivity_interval(self.ranking.mirrored, missed, method, level, n_boot, rng)

    def band(
        self,
        kind: BandKind = "pointwise",
        level: float = 0.95,
        n_boot: int = 2000,
        rng: Seed = 0,
        fpr: Any = None,
        method: IntervalMethod = "auto",
    ) -> Band:
        """Return confidence limits for the curve.

        Parameters
        ----------
        kind : {"pointwise", "simultaneous"}
            Whether `level` holds at each FPR alone, or for the whole curve at once.
        level : float
        n_boot, rng
            The number of resamples and their seed, for the bootstrap.
        fpr : array-like, optional
            Where to give limits. The default grid suits linear and logarithmic axes.
        method : {"auto", "bootstrap"}
            ``"auto"`` is Huang's score interval if pointwise, widened where few cases lie beyond
            the threshold, and else Campbell's fixed-width band. ``"bootstrap"`` gives
            pROC's pointwise percentile limits.

        Returns
        -------
        Band

        References
        ----------
        Huang et al. 2023, Stat Sin 33:193–214. Campbell 1994, Stat Med 13:499–508.
        """
        self.sample.check_untimed("A band around the curve")
        return confidence_band(self.ranking, kind, fpr, method, level, n_boot, rng)

    def smooth(self, method: Literal["binormal"] = "binormal") -> SmoothROC:
        """Return the binormal curve, fitted as pROC fits it.

        Parameters
        ----------
        method : {"binormal"}

        Returns
        -------
        SmoothROC

        References
        ----------
        Robin et al. 2011, BMC Bioinformatics 12:77.
        """
        return smooth_curve(self._sweep.tables, method)

    def __repr__(self) -> str:
        return f"ROC({self.name!r}, auc={self.auc:.4g}, n_pos={self.n_pos}, n_neg={self.n_neg})"


def drawn_points(curve: Any) -> tuple[Array, Array]:
    """Return the FPR and TPR of a curve or an average. Of a long curve, only the corners."""
    is_long = isinstance(curve, ROC) and len(curve.sample.score) >= _ROWS_OF_A_LONG_CURVE
    return curve.ranking.steps.corners() if is_long else (curve.fpr, curve.tpr)
