"""A study as figures see it: its curves, and how to give their intervals."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from operator import attrgetter
from typing import Any, Self, cast

from rocplots.draw import Wording
from rocplots.inputs import CurveKey, Sample, check_level, check_resampling, cohorts, count_dropped
from rocplots.publish import captions
from rocplots.publish.prose.estimates import Estimates, Measure, auc_measure
from rocplots.stats import ROC, Interval, Repeats
from rocplots.stats.discrimination.area import AreaMethod
from rocplots.stats.inference.bootstrap import fixed_seed
from rocplots.stats.repeats.repeats import derived
from rocplots.stats.results import IntervalMethod, is_result, rekeyed

IntervalChoice = IntervalMethod | bool | None
AreaChoice = AreaMethod | bool | None
Intervals = Mapping[str, Interval]

#: The methods that also give the interval of a mean over runs or folds.
_OF_AREAS = ("auc_interval", "partial_auc_interval", "interval")


@dataclass
class IntervalOptions:
    """``ci=``, ``level=``, ``n_boot=`` and ``rng=``, checked."""

    method: Any = "auto"
    level: Any = 0.95
    n_boot: int = 2000
    rng: Any = 0

    def __post_init__(self) -> None:
        if isinstance(self.method, bool):
            self.method = "auto" if self.method else None
        self.is_level_named = self.level is not None
        self.level = check_level(self.level) if self.is_level_named else 0.95
        check_resampling(self.n_boot, self.rng)
        # Some tables are resampled only when asked for, and must not depend on when that is.
        self.rng = fixed_seed(self.rng)

    @property
    def sampling(self) -> dict[str, Any]:
        return {"level": self.level, "n_boot": self.n_boot, "rng": self.rng}

    def interval(self, estimate: float, compute: Callable[..., Interval], **more: Any) -> Interval:
        """The interval from `compute`, or one without limits if none was asked for."""
        if self.method is None:
            return Interval.without_limits(estimate, self.level)
        return compute(method=self.method, **self.sampling, **more)

    def of(self, result: Any, read: Callable[[Any], float], method: str, **more: Any) -> Interval:
        """A number of a result, with the limits from its `method`; or its mean over runs."""
        if not (repeats := repeats_of(result)):
            return self.interval(read(result), getattr(result, method), **more)
        limits = Interval.without_limits(repeats.summary(read).estimate, self.level)
        if method in _OF_AREAS and hasattr(repeats.first, "area"):
            limits = self.interval(limits.estimate, getattr(result, method), **more)
        return repeats.summary(read, limits)

    def aucs(self, curves: Mapping[str, Any]) -> dict[str, Interval]:
        return {n: self.of(each, attrgetter("auc"), "auc_interval") for n, each in curves.items()}


def repeats_of(result: Any) -> Repeats | None:
    """The runs or folds that a result is the mean of."""
    return cast(Repeats | None, getattr(result, "repeats", None))


def members(result: Any) -> list[Any]:
    """The result of each run or fold, or else the result itself."""
    return list(repeats.members.values()) if (repeats := repeats_of(result)) else [result]


def points_of(result: Any, read: Callable[[Any], Any]) -> Any:
    """The x and y of a result's curve, or the `Spread` of those of its runs or folds."""
    return repeats.spread(read) if (repeats := repeats_of(result)) else read(result)


@dataclass(frozen=True)
class Study:
    """The ROC curve of each model and group by name, and any results that were `given`.

    The part in one panel has shorter names, and reuses what its `parent` has computed.
    """

    rocs: Mapping[str, ROC]
    say: Wording
    ci: IntervalOptions
    given: Mapping[str, Any] = field(default_factory=dict)
    train: str | None = None
    shows_spread: bool = True
    parent: Study | None = None
    long_names: Mapping[str, str] = field(default_factory=dict)  # in the parent
    panel_parts: tuple[str, ...] = ()  # of the key
    singled_out: set[str] = field(default_factory=set)  # named even among very many curves
    _known: dict[Hashable, Any] = field(default_factory=dict)

    @property
    def whole(self) -> Study:
        return self.parent or self

    def part(self, keys: Mapping[str, CurveKey], n_models: int) -> Study:
        """Some of the curves, under the keys that they have within their panel."""
        rocs = {name: rekeyed(self.rocs[name], key, n_models) for name, key in keys.items()}
        long_names = {roc.name: name for name, roc in rocs.items()}
        own = {short: rocs[name] for short, name in long_names.items()}
        return replace(self, rocs=own, parent=self, long_names=long_names)

    def peers(self, name: str) -> list[Sample]:
        """The samples of a curve's model in all panels, which are to share a scale."""
        if not self.parent:
            return [self.samples[name]]
        model = self.parent.keys[self.long_names[name]].model
        return [sample for sample in self.parent.samples.values() if sample.key.model == model]

    def own[Result](self, of_whole: Mapping[str, Result]) -> dict[str, Result]:
        """This part's share of what the whole study has by curve."""
        pairs = ((name, self.long_names.get(name, name)) for name in self.rocs)
        return {name: of_whole[long] for name, long in pairs if long in of_whole}

    def shared[Result](self, what: Hashable, compute: Callable[[], Result]) -> Result:
        """Something that the whole study works out, and all its parts then follow."""
        if what not in self._known:
            self._known[what] = compute()
        return cast(Result, self._known[what])

    def once[Result](self, what: Hashable, compute: Callable[[str], Result]) -> dict[str, Result]:
        """Something for each curve, which is computed for the whole study or for a part of it."""
        return {
            name: self.shared((what, self.long_names.get(name, name)), partial(compute, name))
            for name in self.rocs
        }

    def results[Result](
        self, kind: type[Result], make: Callable[[ROC], Result] | None = None, reuse: bool = True
    ) -> dict[str, Result]:
        """A result for each curve: the one given, or else that of `make`, by default `kind`.

        That of a curve with runs or folds is their `Repeats`.
        """
        given = {n: r for n, r in self.own(self.given).items() if reuse and is_result(r, kind)}
        return self.once(
            kind.__name__, lambda n: given.get(n) or derived(self.rocs[n], make or kind)
        )

    def intervals(
        self, results: Mapping[str, Any], estimate: str, method: str, **more: Any
    ) -> dict[str, Interval]:
        """The member `estimate` of each result, with the limits from its `method`."""
        read = partial(_read, estimate, more)
        what = estimate, repr(more)
        return self.once(what, lambda name: self.ci.of(results[name], read, method, **more))

    @property
    def aucs(self) -> dict[str, Interval]:
        return self.intervals(self.rocs, "auc", "auc_interval")

    def estimates(self, measure: Measure, intervals: Intervals, is_shown: bool = True) -> Estimates:
        return Estimates(measure, intervals, self.keys, is_shown)

    @property
    def auc_estimates(self) -> Estimates:
        return self.estimates(auc_measure(self.say), self.aucs)

    def points(self, results: Mapping[str, Any], read: Callable[[Any], Any]) -> dict[str, Any]:
        """What `model_curves` takes: the x and y that `read` gives, or their mean over runs."""
        return {name: points_of(result, read) for name, result in results.items()}

    def without_intermediate(self) -> Self:
        """The same, with no vertices that lie on a straight line."""
        plain = {n: roc for n, roc in self.rocs.items() if not roc.sample.is_repeated}
        thinned = {n: type(roc)(roc.sample, True, check=False) for n, roc in plain.items()}
        return replace(self, rocs={**self.rocs, **thinned})

    @cached_property
    def samples(self) -> dict[str, Sample]:
        return {name: roc.sample for name, roc in self.rocs.items()}

    @property
    def keys(self) -> dict[str, CurveKey]:
        return {name: sample.key for name, sample in self.samples.items()}

    @property
    def is_repeated(self) -> bool:
        """Whether any curve of the whole study is a mean over runs or folds."""
        return any(sample.is_repeated for sample in self.whole.samples.values())

    @cached_property
    def cohorts(self) -> dict[str | None, list[str]]:
        """The curves on each set of rows."""
        return cohorts(self.samples)

    @cached_property
    def n_dropped(self) -> int:
        """Of the whole table, so that a panel does not say it."""
        return 0 if self.parent else count_dropped(self.samples)

    def baselines(self, results: Mapping[str, Any]) -> dict[str | None, str]:
        """A curve's name for each cohort, or for None alone if all share one prevalence."""
        if len({result.prevalence for result in results.values()}) == 1:
            return {None: list(results)[-1]}
        return {cohort: names[-1] for cohort, names in self.cohorts.items()}

    def panel_names(self, kind: str) -> dict[str, str]:
        """The name of each curve's own panel."""
        return {name: f"{kind}: {name}" if len(self.rocs) > 1 else kind for name in self.rocs}

    def opening(self, what: str, whats: str | None = None) -> list[str]:
        """The first sentences of a caption: what is shown, and of which cases."""
        subject = captions.subject(what, self.keys.values(), self.say, whats)
        return [subject, *captions.cases(self.rocs, self.say)]


def _read(member: str, arguments: Mapping[str, Any], result: Any) -> float:
    value = getattr(result, member)
    return float(value(**arguments) if callable(value) else value)
