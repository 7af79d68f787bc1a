"""One-vs-rest curves of a multiclass model, and their averages."""

from collections.abc import Mapping
from functools import cached_property, partial
from itertools import combinations
from typing import Any, Literal, Unpack, cast, get_args

from rocplots.inputs import (
    DataArguments,
    DataOptions,
    InputError,
    MulticlassSample,
    listing,
    mention,
    one_of,
    only_sample,
    read_multiclass,
    takes,
    warn,
)
from rocplots.stats._core.parallel import map_in_threads
from rocplots.stats._core.score_checks import warn_if_suspect
from rocplots.stats.discrimination.average import Average, AverageArea
from rocplots.stats.discrimination.curve import ROC
from rocplots.stats.discrimination.multiclass_area import (
    Classes,
    MeanArea,
    MicroArea,
    PairwiseArea,
)
from rocplots.stats.repeats.mean_curve import MeanAverage, MeanROC, curve_of
from rocplots.stats.repeats.repeats import repeated
from rocplots.stats.results import Immutable

AverageName = Literal["micro", "macro", "weighted", "one_vs_one"]


class OneVsOne(Average):
    """Hand and Till's average over pairs of classes, which does not depend on their sizes.

    The curve is the vertical mean of each class against the others, weighted equally.
    """

    _area: PairwiseArea

    @cached_property
    def pairs(self) -> Mapping[tuple[Any, Any], float]:
        """The AUC of each pair of labels, in column order."""
        classes, aucs = self._area.classes, self._area.pair_aucs().tolist()
        labels, pairs = classes.sample.classes, combinations(sorted(classes.codes), 2)
        return frozendict({(labels[a], labels[b]): aucs[a][b] for a, b in pairs})


class ClassROCs(Immutable):
    """A curve for each class or label of one model. With runs or folds, each is a mean."""

    averages: tuple[str, ...]
    _codes: list[int]  # the columns that have a curve

    def __init__(self, sample: Any, *, check: bool = True) -> None:
        self.sample, self.name, self._averages = sample, sample.name, dict[str, Average]()
        make = partial(type(self), check=False)
        self._repeats = repeated(sample, make) if sample.is_repeated else None
        size = 0 if self._repeats else sample.scores.size
        curves = map_in_threads(self._curve, self._codes, sample.n_jobs, size)
        rocs = dict(zip(self._codes, curves, strict=True))
        self._rankings = [
            each.ranking
            for roc in rocs.values()
            for each in (roc.repeats.members.values() if isinstance(roc, MeanROC) else [roc])
        ]
        self.per_class: Mapping[Any, ROC] = frozendict(
            {sample.classes[code]: rocs[code] for code in sorted(rocs)}
        )
        self.classes = tuple(self.per_class)
        if check and (absent := [each for each in sample.classes if each not in self.per_class]):
            lack = (
                "no case of class"
                if isinstance(sample, MulticlassSample)
                else "only one outcome for"
            )
            warn(
                f"{mention('y_true')} has {lack} {listing(absent)}. The curves, and "
                f"their macro and weighted averages, are of the other {len(rocs)} classes."
            )
        if check:
            warn_if_suspect(sample.name, self._rankings, are_classes=True)

    def _curve(self, code: int) -> ROC:
        label, sample = self.sample.classes[code], self.sample.one_vs_rest(code)
        if self._repeats is None:
            curve = ROC(sample, check=False)
            curve.ranking.released()
            return curve
        for name, member in self._repeats.members.items():
            if label not in member.per_class:
                raise InputError(
                    f"{self._repeats.over[:-1].capitalize()} {name!r} has only one outcome for "
                    f"{label!r}, so it has no curve to average. Leave out that label."
                )
        return curve_of(
            sample, self._repeats.map(lambda m: m.per_class[label], sample), check=False
        )

    def _area(self, name: str) -> AverageArea:
        raise NotImplementedError

    @property
    def micro(self) -> Average:
        """All cells of the score matrix pooled. The columns must be on one scale."""
        return self.average("micro")

    @property
    def macro(self) -> Average:
        """The vertical mean of the curves in `per_class`."""
        return self.average("macro")

    def average(self, name: AverageName) -> Average:
        """Return one of the averages by name.

        Parameters
        ----------
        name : {"micro", "macro", "weighted", "one_vs_one"}

        Returns
        -------
        Average
        """
        if one_of("average", name, self.averages) not in self._averages:
            kind = OneVsOne if name == "one_vs_one" else Average
            self._averages[name] = (
                kind(name, self._area(name))
                if self._repeats is None
                else MeanAverage(name, self._repeats.map(lambda member: member.average(name)))
            )
        return self._averages[name]

    def __repr__(self) -> str:
        return (
            f"{type(self).__name__}(classes=[{listing(self.classes)}], "
            f"macro_auc={self.macro.auc:.4g})"
        )


class MulticlassROC(ClassROCs):
    """The ROC curves of a multiclass model. `multiclass_roc` makes one from raw input.

    Attributes
    ----------
    per_class : mapping
        Label to the `ROC` of that class against the rest, for each class that has cases.
    classes : tuple
        The keys of `per_class`.
    micro, macro, weighted, one_vs_one : Average
        Each is computed when it is first asked for, as by ``average(name)``.
    sample : rocplots.inputs.MulticlassSample
    """

    sample: MulticlassSample
    averages = get_args(AverageName)

    @cached_property
    def _classes(self) -> Classes:
        return Classes(self.sample)

    @cached_property
    def _codes(self) -> list[int]:  # type: ignore[override]
        return self._classes.codes

    def _area(self, name: str) -> AverageArea:
        if name in ("macro", "weighted"):
            return MeanArea(self._classes, self._rankings, by_size=name == "weighted")
        return MicroArea(self._classes) if name == "micro" else PairwiseArea(self._classes)

    @property
    def weighted(self) -> Average:
        """The vertical mean of the one-vs-rest curves, weighted by the size of each class."""
        return self.average("weighted")

    @property
    def one_vs_one(self) -> OneVsOne:
        """Hand and Till's average over pairs of classes."""
        return cast(OneVsOne, self.average("one_vs_one"))


@takes(DataArguments)
def multiclass_roc(
    y_true: Any, y_score: Any, classes: Any = None, **options: Unpack[DataOptions]
) -> MulticlassROC:
    """Return the one-vs-rest curves of a multiclass model, and their averages.

    Parameters
    ----------
    y_true : array-like or column name
        Labels, or a one-hot matrix.
    y_score : matrix, data frame, column names or fitted classifier
        One column of real scores for each class.
    classes : sequence, optional
        The label of each column. By default the label that it is named for or, if the columns
        have no names, the labels in sorted order.
    data, pos_label, direction, nan_policy, sample_weight, counts, cluster, case, by, model, run, \
    col, row, order, folds, cv, X, time, horizon, censored, auc_error, n_jobs
        As in `roc`.

    Returns
    -------
    MulticlassROC

    References
    ----------
    Hand and Till 2001, Mach Learn 45:171–186.

    Examples
    --------
    >>> scores = [[6, 3, 1], [2, 5, 3], [3, 4, 3], [1, 7, 2], [4, 2, 4], [5, 2.5, 2.5]]
    >>> multiclass_roc([0, 0, 1, 1, 2, 2], scores).macro
    Average('macro', auc=0.75)
    """
    samples = read_multiclass(y_true, y_score, classes, DataArguments(**options))
    return MulticlassROC(only_sample(samples, "Pass one at a time, or use rocplots.stats.compare."))
