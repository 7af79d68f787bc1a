"""What all samples hold: whose rows they are, with their weights, IDs and runs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from rocplots.inputs.arrays import Array, own_rows, read_only, take
from rocplots.inputs.columns.scores import DEFAULT_NAME
from rocplots.inputs.errors import InputError, setting
from rocplots.inputs.exclusions import ExclusionCount
from rocplots.inputs.keys import CurveKey

ROW_OPTIONS = ("sample_weight", "counts", "cluster", "case")


class Origin(NamedTuple):
    """Names a set of rows: the call that read them, the table, and the part of that table.

    In a long frame without IDs, `layer` has the model and the run, whose cases are not matched.
    """

    study: str
    cohort: str | None = None
    part: tuple[str, ...] = ()
    layer: tuple[str | None, ...] = ()

    def is_apart_from(self, other: Origin) -> bool:
        """Tell whether only IDs or the author could say if two sets of rows are the same."""
        return self.study != other.study or (self[:3] == other[:3] and self.layer != other.layer)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Rows:
    """What all samples share: whose rows they are, how much each counts, and with which others.

    Attributes
    ----------
    name : str
        What a figure prints for `key`.
    sample_weight : ndarray or None
        Sampling weights, scaled so that the mean over all cases is 1.
    weight_scale : float
        The factor that restores `sample_weight` to the scale of the input.
    counts : ndarray or None
        The number of cases that each row stands for.
    cluster, cluster_id : ndarray or None
        Each row's cluster as a code and, unless the codes are the user's own, each code's ID.
    case : ndarray or None
        Each row's own ID.
    extra : mapping
        Further per-row columns, by argument name.
    runs : mapping
        If there are several, the sample of each by name. The other fields are then the first's.
    exclusions : tuple of ExclusionCount
        The cases that ``nan_policy="omit"`` left out of each subgroup of the whole table.
    inestimable : tuple of Sample
        The subgroups of the whole table that have only one class, and therefore no curve.
    group_order : tuple of str
        If there are such subgroups, the names of all groups in their default order.
    """

    name: str = DEFAULT_NAME
    key: CurveKey = CurveKey(DEFAULT_NAME)  # noqa: RUF009
    origin: Origin
    sample_weight: Array | None = None
    weight_scale: float = 1.0
    counts: Array | None = None
    cluster: Array | None = None
    cluster_id: Array | None = None
    case: Array | None = None
    extra: Mapping[str, Array]
    runs: Mapping[str, Any] = field(default_factory=frozendict)
    exclusions: tuple[ExclusionCount, ...] = ()
    inestimable: tuple[Any, ...] = ()
    group_order: tuple[str, ...] = ()
    n_jobs: int | None = None

    #: The fields that a kind of sample adds for each row, of which the first is the true class.
    columns: ClassVar[tuple[str, ...]] = ()

    @property
    def truth(self) -> Array:
        """The true class of each row, in a form that other samples of this kind share."""
        return np.asarray(getattr(self, self.columns[0]))

    @property
    def true_labels(self) -> Array:
        """Each row's class, as the user named it."""
        return self.truth

    @property
    def scored_labels(self) -> Sequence[Any]:
        """The class of each column of scores."""
        return ()

    @property
    def is_timed(self) -> bool:
        """Whether the outcome is a time to an event, which may be censored."""
        return "status" in self.extra

    @property
    def has_folds(self) -> bool:
        """Whether the scores are from a cross-validation."""
        return "folds" in self.extra

    @property
    def is_repeated(self) -> bool:
        """Whether its curve is a mean over runs or folds."""
        return bool(self.runs) or self.has_folds

    @property
    def cluster_ids(self) -> Array | None:
        """Each row's cluster, as the user named it."""
        return self.cluster if self.cluster_id is None else self.cluster_id[self.cluster]

    @property
    def weighted(self) -> bool:
        """Whether sampling weights were given."""
        return self.sample_weight is not None

    @property
    def is_simple(self) -> bool:
        """Whether the cases are independent and count equally: no sampling weights or clusters."""
        return self.sample_weight is None and self.cluster is None

    @property
    def unit(self) -> str:
        """What a message calls the independent unit."""
        return "case" if self.cluster is None else "cluster"

    @cached_property
    def weight(self) -> Array | None:
        """Each row's multiplicity, from sampling weights and counts, or None if all are 1."""
        if self.sample_weight is None or self.counts is None:
            return self.counts if self.sample_weight is None else self.sample_weight
        return read_only(self.sample_weight * self.counts)

    @property
    def n_cases(self) -> int:
        """The number of cases that the rows stand for."""
        return len(self.truth) if self.counts is None else int(self.counts.sum())

    @property
    def n_dropped(self) -> int:
        """The number of cases of this subgroup that had a missing value."""
        return sum(count.excluded_count for count in self.exclusions if self.is_counted_in(count))

    def is_counted_in(self, exclusion: ExclusionCount) -> bool:
        """Tell whether these rows are of the subgroup, model and run that `exclusion` counts."""
        if (key := exclusion.key) is None:
            return False
        is_same_layer = self.origin.layer in ((), (key.model, key.run))
        return is_same_layer and self.origin.part[: len(key.subset)] == key.subset

    @cached_property
    def n_clusters(self) -> int | None:
        """The number of clusters, or None if rows are independent."""
        return None if self.cluster is None else int(np.count_nonzero(np.bincount(self.cluster)))

    def has_labels_of(self, other: Rows) -> bool:
        """Tell whether two samples have the same labels in order, and as many cases."""
        is_alike = type(self) is type(other) and np.array_equal(self.truth, other.truth)
        return is_alike and self.n_cases == other.n_cases

    def is_like(self, other: Rows) -> bool:
        """Tell whether two samples also have the same weights, and rows in the same clusters."""
        pairs = [(self.sample_weight, other.sample_weight), (self.counts, other.counts)]
        pairs += [(self.extra.get(name), other.extra.get(name)) for name in ("time", "status")]
        if not self.has_labels_of(other) or self.n_clusters != other.n_clusters:
            return False
        if self.cluster is not None and other.cluster is not None:
            both = np.unique([self.cluster, other.cluster], axis=1)
            if both.shape[1] != self.n_clusters:
                return False
        return all(
            a is b if a is None or b is None else np.allclose(a, b, rtol=1e-12, atol=0)
            for a, b in pairs
        )

    def row_fields(self, rows: Array | slice = slice(None), *part: str) -> dict[str, Any]:
        """Return the fields of this class for some rows, as keywords for a new sample."""
        own = {each.name: getattr(self, each.name) for each in fields(Rows)}
        own |= {name: take(own[name], rows) for name in ROW_OPTIONS}
        if (weights := own["sample_weight"]) is not None and len(weights):
            # Dividing by the largest first keeps huge and tiny weights from overflowing.
            max_weight = float(weights.max())
            weights = weights / max_weight
            mean_weight = float(np.average(weights, weights=own["counts"]))
            own["sample_weight"] = read_only(weights / mean_weight)
            own["weight_scale"] *= max_weight * mean_weight
        extra = {name: own_rows(values, rows) for name, values in self.extra.items()}
        origin = self.origin._replace(part=(*self.origin.part, *part))
        return own | {"extra": frozendict(extra), "origin": origin}

    def keyed(self, key: CurveKey, n_models: int = 1) -> Self:
        """Return the same rows under a key, and the name that it has among so many models."""
        inestimable = tuple(
            sample.keyed(sample.key._replace(factor=key.factor)) for sample in self.inestimable
        )
        return replace(self, key=key, name=key.name(n_models), inestimable=inestimable)

    def subset(self, rows: Array, *part: str) -> Self:
        """Return some rows as a new sample. `part` names them, unless they are all the rows."""
        columns: dict[str, Any] = {
            name: read_only(getattr(self, name)[rows]) for name in self.columns
        }
        columns["runs"] = frozendict({n: run.subset(rows, *part) for n, run in self.runs.items()})
        return replace(self, **self.row_fields(rows, *part) | columns)

    def clustered(self, cluster: Array, cluster_id: Array | None) -> Self:
        """Return the same rows under another coding of their clusters."""
        runs = {name: run.clustered(cluster, cluster_id) for name, run in self.runs.items()}
        return replace(self, cluster=cluster, cluster_id=cluster_id, runs=frozendict(runs))

    def of_class(self, label: str) -> Self:
        """Return the same rows as the curve of one class, which keeps only the name of its run."""
        return replace(self, key=CurveKey(label, run=self.key.run), name=label)

    def check_single(self, what: str) -> None:
        """Refuse runs and folds, for something that belongs to one set of scores."""
        if self.runs and not self.has_folds:
            raise InputError(
                f"{what} is of one set of scores, but {self.name!r} has {len(self.runs)} runs. "
                "Pass "
                f"one run, or give the runs as {setting('col')} in place of {setting('run')}."
            )
        if self.has_folds:
            raise InputError(
                f"{what} is of one set of scores, and not a mean over folds. Pass the out-of-fold "
                f"scores of one pass, without {setting('folds')}."
            )

    def check_untimed(self, what: str) -> None:
        """Refuse a censored outcome, for something that has no sound method for one."""
        if self.is_timed:
            raise timed_error(what)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.name!r}, rows={len(self.truth):,})"


def timed_error(what: str) -> InputError:
    """Return the error for a censored outcome where there is no method for one."""
    return InputError(
        f"{what} has no method for a censored outcome. {setting('time')} serves ROC curves with "
        "their AUCs and cut-offs, calibration, and net benefit."
    )
