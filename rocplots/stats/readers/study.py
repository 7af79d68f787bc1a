"""A reader study: each modality's mean over its readers, and the differences between them."""

import math
from dataclasses import replace
from functools import cached_property
from itertools import combinations
from typing import Any, Literal, Unpack, get_args

import numpy as np
lazy import pandas as pd

from rocplots import references
from rocplots.inputs import (
    DataArguments,
    DataOptions,
    InputError,
    check_fraction,
    check_level,
    listing,
    mention,
    one_of,
    setting,
    takes,
)
from rocplots.inputs.reads import Reads, read_reads
from rocplots.stats._core.score_checks import warn_if_missing_code, warn_if_reversed
from rocplots.stats.discrimination.curve import ROC
from rocplots.stats.inference.comparison import Adjustment
from rocplots.stats.inference.differences import WaldDifference, holm, non_inferiority
from rocplots.stats.inference.proportions import wilson
from rocplots.stats.inference.student import critical_value
from rocplots.stats.inference.variance import Estimate
from rocplots.stats.methods import NO_METHOD, Method
from rocplots.stats.readers import jackknife, variance
from rocplots.stats.readers.discordance import ScoreDifference
from rocplots.stats.readers.jackknife import Estimates
from rocplots.stats.readers.scales import RatingScales
from rocplots.stats.results import Immutable, Interval, JointTest, NonInferiority, Pair
from rocplots.stats.thresholds.confusion import called_positive

Metric = Literal["auc", "sensitivity", "specificity"]
MeanInterval = Literal["auto", "delong"]
_NO_VARIANCE = 1e-24


class ReaderStudy(Immutable):
    """What `reader_study` and `mcnemar` return. A name is that of a modality or of an algorithm.

    Attributes
    ----------
    rocs : mapping
        For each name, the `ROC` of each reader. An algorithm is its own only reader.
    modalities, standalone, readers : tuple of str
        A study of one modality calls it ``"Readers"``.
    metrics : tuple of str
        Those that the readers have: ``"auc"`` for ratings, and ``"sensitivity"`` and
        ``"specificity"`` for yes/no reads or at a cut-off. The first is the default.
    thresholds : mapping
        For each name that has rates, the least score that is called positive.
    n_pos, n_neg : int
    level : float
    fixed_readers : bool
    adjust : "holm" or None
    ci : "auto" or "delong"
    """

    def __init__(
        self,
        reads: Reads,
        cutoff: Any,
        fixed_readers: bool,
        level: float,
        adjust: Adjustment,
        ci: MeanInterval = "auto",
    ) -> None:
        self.ci = ci
        arms = reads.modalities | {name: {name: each} for name, each in reads.standalone.items()}
        self.rocs = frozendict(
            {
                name: frozendict({n: ROC(each, check=False) for n, each in own.items()})
                for name, own in arms.items()
            }
        )
        self.modalities, self.standalone = tuple(reads.modalities), tuple(reads.standalone)
        self.readers = tuple(next(iter(reads.modalities.values()), ()))
        self.level, self.fixed_readers, self.adjust = check_level(level), fixed_readers, adjust
        first = next(iter(next(iter(self.rocs.values())).values()))
        self.sample, self.n_pos, self.n_neg = first.sample, first.n_pos, first.n_neg
        if min(self.n_pos, self.n_neg) < 2:
            raise InputError("A reader study needs two or more positive and negative cases.")
        if len(self.readers) == 1 and not fixed_readers:
            raise InputError(
                f"One reader shows nothing of how readers vary. Name the column of readers in "
                f"{setting('reader')}, or pass {setting('fixed_readers')} for this one alone."
            )
        scales = RatingScales(self.rocs, self.modalities)
        yes = scales.positive_reads
        self.thresholds = frozendict(scales.resolve_cutoffs(cutoff))
        self._estimates = {name: self._estimate(name, yes[name] is None) for name in self.rocs}
        self.metrics: tuple[Any, ...] = tuple(
            dict.fromkeys(m for n in self.modalities or self.standalone for m in self._estimates[n])
        )
        for roc in (roc for own in self.rocs.values() for roc in own.values()):
            warn_if_reversed(roc.name, [roc.ranking])
            warn_if_missing_code(roc.name, [roc.ranking])

    def _estimate(self, name: str, is_rated: bool) -> dict[str, Estimates]:
        rocs, positive = list(self.rocs[name].values()), self.sample.positive
        found = {"auc": jackknife.of_aucs(rocs)} if is_rated else {}
        if name in self.thresholds:
            called = [called_positive(roc.sample, roc.at(self.thresholds[name])) for roc in rocs]
            correct = np.array(called) == positive
            found["sensitivity"] = jackknife.of_rates(correct, positive)
            found["specificity"] = jackknife.of_rates(correct, ~positive)
        return found

    def has(self, name: str, metric: Metric) -> bool:
        """Tell whether a modality or an algorithm has a metric.

        Parameters
        ----------
        name, metric : str

        Returns
        -------
        bool
        """
        return metric in self._estimates[self._name(name)]

    def _name(self, name: Any) -> str:
        if str(name) not in self.rocs:
            raise InputError(f"{name!r} is not among {listing(self.rocs)}.")
        return str(name)

    def _of(self, name: Any, metric: str | None) -> Estimates:
        own = self._estimates[self._name(name)]
        metric = one_of("metric", metric or self.metrics[0], get_args(Metric))
        if metric == "auc" and metric not in own:
            raise InputError(f"{name!r} says only yes or no, and so has no AUC.")
        if metric not in own:
            raise InputError(f"{name!r} has a {metric} only at a cut-off. Add {setting('cutoff')}.")
        return own[metric]

    def _method(self, df: float) -> Method:
        kind = "fixed readers" if self.fixed_readers else "random readers and cases"
        sources = references.OBUCHOWSKI_ROCKETTE, references.HILLIS
        method = Method("Obuchowski-Rockette", sources, (f"for {kind}", "jackknife covariance"))
        return (
            method if math.isinf(df) else method.adding("with Hillis's degrees of freedom", df=df)
        )

    def interval(self, name: Any, metric: Metric | None = None) -> Interval:
        """Return a modality's mean over its readers, or an algorithm's own estimate.

        Parameters
        ----------
        name : str
        metric : str, optional

        Returns
        -------
        Interval
            `each` has every reader's estimate.

        References
        ----------
        Obuchowski and Rockette 1995, Commun Stat Simul Comput 24:285–308.
        """
        own, rocs = self._of(name, metric), self.rocs[str(name)]
        mean = float(own.values.mean())
        each = frozendict(zip(rocs, own.values.tolist(), strict=True))
        if len(rocs) == 1 and own.hits is None:
            return replace(next(iter(rocs.values())).auc_interval(self.ci, self.level), each=each)
        if len(rocs) == 1 and own.hits is not None:
            _, low, high = map(float, wilson(mean, own.hits.shape[1], self.level))
            return Interval(
                mean, low, high, self.level, Method("Wilson", (references.WILSON,)), each=each
            )
        found = WaldDifference(mean, *variance.of_mean(own, self.fixed_readers))
        if found.variance < _NO_VARIANCE:
            return replace(
                Interval.without_limits(mean, self.level, "it has no variance"), each=each
            )
        method = self._method(found.df)
        if self.ci == "delong":
            low, high = found.limits(self.level)
            return Interval(mean, max(low, 0.0), high, self.level, method, each=each)
        deviates = critical_value(self.level, found.df) * np.array([-1, 1])
        low, high = Estimate(mean, found.variance, found.df).moved(deviates).tolist()
        method = replace(method, name=f"logit {method.name}")
        return Interval(mean, low, high, self.level, method, each=each)

    def _difference(
        self, a: str, b: str, metric: str | None
    ) -> tuple[WaldDifference | ScoreDifference, Method]:
        ours, theirs = self._of(a, metric), self._of(b, metric)
        if a == b:
            raise InputError(f"Name two different ones among {listing(self.rocs)}.")
        are_single = len(ours.values) == len(theirs.values) == 1
        if are_single and ours.hits is not None and theirs.hits is not None:
            only = (
                int((x & ~y).sum()) for x, y in ((ours.hits, theirs.hits), (theirs.hits, ours.hits))
            )
            discordant = next(only), next(only)
            method = Method("McNemar", (references.MCNEMAR,))
            method = method.adding("Tango's limits", references.TANGO, discordant=discordant)
            return ScoreDifference(*discordant, ours.hits.size), method
        if {a, b} <= set(self.modalities):
            error = self._pooled_errors[metric or self.metrics[0]]
        else:
            error = variance.of_difference([ours, theirs], self.fixed_readers)
        found = WaldDifference(float(ours.values.mean() - theirs.values.mean()), *error)
        if are_single:
            return found, Method("jackknife").adding("standard error")
        return found, self._method(found.df)

    @cached_property
    def _pooled_errors(self) -> dict[str, tuple[float, float]]:
        """As in an analysis of variance, all modalities share one error term for each metric."""
        by_metric = {metric: self._modalities(metric) for metric in get_args(Metric)}
        return {
            metric: variance.of_difference(own, self.fixed_readers)
            for metric, own in by_metric.items()
            if len(own) > 1
        }

    def _modalities(self, metric: str | None) -> list[Estimates]:
        own = (self._estimates[name].get(metric or self.metrics[0]) for name in self.modalities)
        return [each for each in own if each is not None]

    def _pair(self, a: str, b: str, test: WaldDifference | ScoreDifference, method: Method) -> Pair:
        if isinstance(test, WaldDifference) and test.variance < _NO_VARIANCE:
            absent = math.nan, math.nan, math.nan, math.nan
            return Pair(
                a, b, test.estimate, *absent, True, NO_METHOD, "the difference has no variance"
            )
        p_value = test.p_value()
        return Pair(a, b, test.estimate, *test.limits(self.level), p_value, p_value, True, method)

    def pairs(self, metric: Metric | None = None) -> tuple[Pair, ...]:
        """Return all the differences in one metric, each as the later minus the earlier.

        Parameters
        ----------
        metric : str, optional

        Returns
        -------
        tuple of Pair
        """
        names = [name for name in self.rocs if (metric or self.metrics[0]) in self._estimates[name]]
        pairs = [
            self._pair(b, a, *self._difference(b, a, metric)) for a, b in combinations(names, 2)
        ]
        p_values = np.array([pair.p_value for pair in pairs])
        adjusted = holm(p_values) if self.adjust else p_values
        return tuple(
            replace(each, p_adjusted=float(p)) for each, p in zip(pairs, adjusted, strict=True)
        )

    def pair(self, a: Any, b: Any, metric: Metric | None = None) -> Pair:
        """Return a - b. Its method's options have the degrees of freedom, as ``"df"``.

        Parameters
        ----------
        a, b : str
        metric : str, optional

        Returns
        -------
        Pair
        """
        found = self._pair(str(a), str(b), *self._difference(str(a), str(b), metric))
        [listed] = (each for each in self.pairs(metric) if {each.a, each.b} == {found.a, found.b})
        return replace(found, p_adjusted=listed.p_adjusted)

    def joint_test(self, metric: Metric | None = None) -> JointTest:
        """Return the F test that all the modalities have the same mean.

        Parameters
        ----------
        metric : str, optional

        Returns
        -------
        JointTest
        """
        if len(own := self._modalities(metric)) < 2:
            raise InputError("A joint test needs two or more modalities with that metric.")
        error, df = self._pooled_errors[metric or self.metrics[0]]
        if error < _NO_VARIANCE:
            return JointTest(
                self.modalities, math.nan, NO_METHOD, "the differences have no variance"
            )
        return JointTest(self.modalities, variance.equality_p(own, error, df), self._method(df))

    def non_inferiority(
        self, a: Any, b: Any, margin: float, metric: Metric | None = None
    ) -> NonInferiority:
        """Test whether `a` falls short of `b` by less than `margin`, as `Comparison` does.

        Parameters
        ----------
        a, b : str
        margin : float
        metric : str, optional

        Returns
        -------
        NonInferiority
        """
        margin = check_fraction("margin", margin, ends=False)
        test, method = self._difference(str(a), str(b), metric)
        pair = self._pair(str(a), str(b), test, method)
        return non_inferiority(pair, margin, math.nan if pair.note else test.p_value(-margin))

    def table(self) -> pd.DataFrame:
        """Return one row for each metric and pair.

        Returns
        -------
        pandas.DataFrame
        """
        return pd.DataFrame(
            {"metric": metric}
            | vars(pair)
            | {"method": str(pair.method), "df": pair.method.options.get("df")}
            for metric in self.metrics
            for pair in self.pairs(metric)
        )

    def __repr__(self) -> str:
        sizes = f"readers={len(self.readers)}, n_pos={self.n_pos}, n_neg={self.n_neg}"
        return f"ReaderStudy({listing(self.rocs)}, {sizes})"


@takes(DataArguments)
def reader_study(
    y_true: Any,
    y_score: Any,
    *,
    reader: Any = None,
    standalone: Any = None,
    cutoff: Any = None,
    fixed_readers: bool = False,
    ci: MeanInterval = "auto",
    level: float = 0.95,
    adjust: Adjustment = "holm",
    **options: Unpack[DataOptions],
) -> ReaderStudy:
    """Compare modalities, or an algorithm with readers, allowing for both readers and cases.

    Parameters
    ----------
    y_true : array-like or column name
    y_score : array-like, column name, or several of these
        Ratings, or yes/no reads as 1 and 0 or "Yes" and "No". Without `reader`, a column for each
        reader, or a mapping of each modality to a list of those in the same order of readers.
    reader : array-like or column name, optional
        Each row's reader, in a long frame. `model` then names the modality, and `case` the case.
    standalone : name or list of names, optional
        Readers that are algorithms. Each stands apart from the others' mean.
    cutoff : score or mapping, optional
        The least rating that counts as positive: for all, or by modality or algorithm.
    fixed_readers : bool
        Conclude about these readers alone, and not about others like them.
    ci : {"auto", "delong"}
        The interval of a modality's mean is on the logit scale by default. ``"delong"`` gives the
        symmetric interval of the R package MRMCaov, and DeLong's for an algorithm's AUC.
    level, adjust
        As in `compare`. The adjustment is within each metric.
    data, pos_label, direction, nan_policy, sample_weight, counts, cluster, case, by, model, run, \
    col, row, order, folds, cv, X, time, horizon, censored, auc_error, n_jobs
        As in `roc`. Weights, clusters, groups, runs, folds and times are refused.

    Returns
    -------
    ReaderStudy

    References
    ----------
    Obuchowski and Rockette 1995, Commun Stat Simul Comput 24:285–308.
    Hillis 2014, Stat Med 33:330–360.

    Examples
    --------
    >>> reads = {"Ann": [1, 2, 4, 3, 5, 5], "Bo": [2, 1, 2, 4, 3, 5], "AI": [3, 1, 6, 4, 2, 9]}
    >>> study = reader_study([0, 0, 0, 1, 1, 1], reads, standalone="AI")
    >>> round(study.pair("AI", "Readers").difference, 3)
    -0.278
    """
    reads = read_reads(y_true, y_score, reader, standalone, DataArguments(**options))
    return ReaderStudy(reads, cutoff, fixed_readers, level, adjust, ci)


@takes(DataArguments)
def mcnemar(
    y_true: Any,
    y_score: Any,
    *,
    cutoff: Any = None,
    level: float = 0.95,
    adjust: Adjustment = "holm",
    **options: Unpack[DataOptions],
) -> ReaderStudy:
    """Compare yes/no tests of the same cases in sensitivity and in specificity.

    Parameters
    ----------
    y_true, y_score
        As in `compare`, with each test's results as 1 and 0.
    cutoff, level, adjust
        As in `reader_study`.
    data, pos_label, direction, nan_policy, sample_weight, counts, cluster, case, by, model, run, \
    col, row, order, folds, cv, X, time, horizon, censored, auc_error, n_jobs
        As in `reader_study`.

    Returns
    -------
    ReaderStudy
        In which each test stands alone.

    References
    ----------
    McNemar 1947, Psychometrika 12:153–157. Tango 1998, Stat Med 17:891–908.

    Examples
    --------
    >>> tests = {"Old": [0, 0, 1, 0, 0, 1], "New": [0, 0, 0, 1, 1, 1]}
    >>> round(mcnemar([0, 0, 0, 1, 1, 1], tests).pair("New", "Old", "sensitivity").p_value, 3)
    0.157
    """
    reads = read_reads(y_true, y_score, None, True, DataArguments(**options))
    study = ReaderStudy(reads, cutoff, False, level, adjust)
    if len(study.standalone) < 2:
        raise InputError(f"McNemar's test compares two tests, but {mention('y_score')} has one.")
    if rated := [name for name in study.standalone if name not in study.thresholds]:
        raise InputError(
            f"{rated[0]!r} has other results than 1 and 0, or yes and no. Give the least positive "
            f"one as {setting('cutoff')}."
        )
    vars(study)["metrics"] = "sensitivity", "specificity"
    return study
