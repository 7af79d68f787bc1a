"""The design of a comparison: which samples are of the same cases, going by their IDs."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from rocplots.inputs.arrays import Array
from rocplots.inputs.columns.conversion import read_column
from rocplots.inputs.columns.labels import factorize
from rocplots.inputs.errors import InputError, setting, warn
from rocplots.inputs.keys import Positions, connected
from rocplots.inputs.options import one_of, short_repr
from rocplots.inputs.rows import Rows


class UnknownPairingError(InputError):
    """Two samples have the same labels, and nothing says whether they are of the same cases."""


class Design:
    """How samples, taken by position, depend on each other. `paired` overrules their IDs.

    Only samples of one of the `families` are related, since two data sets may number their cases
    alike.

    Attributes
    ----------
    samples : list
        Those with the same cases have them in one order. Those that share only some have one
        coding of their clusters, or of their cases as clusters.
    row_sets : list of int
        Equal for samples on the very same rows.
    """

    def __init__(
        self,
        named: Mapping[str, Rows],
        paired: bool | None = None,
        families: Sequence[Sequence[int]] | None = None,
    ) -> None:
        self._names, self._paired = list(named), one_of("paired", paired, (True, False, None))
        self.samples, count = list(named.values()), len(named)
        self.row_sets, self._shared = list(range(count)), np.eye(count, dtype=bool)
        for family in [] if paired is False else families or [range(count)]:
            self._relate(list(family))

    def _relate(self, family: list[int]) -> None:
        for at in family:
            earlier = (self.row_sets[other] for other in family)
            self.row_sets[at] = next(a for a in earlier if a == at or self._align(a, at))
        firsts, sets = np.unique([self.row_sets[at] for at in family], return_inverse=True)
        links, units = self._links(firsts.tolist())
        self._shared[np.ix_(family, family)] = links[np.ix_(sets, sets)]
        codes = [self.samples[first].cluster for first in firsts]
        for at, own in zip(family, sets.tolist(), strict=True):
            if links[own].sum() > 1 and units[own] is not codes[own]:
                self.samples[at] = self.samples[at].clustered(units[own], None)

    def are_paired(self, a: int, b: int) -> bool:
        """Tell whether two samples share any cases or clusters."""
        return bool(self._shared[a, b])

    def dependent_sets(self) -> list[list[int]]:
        """Return the sets of samples that share nothing with another set."""
        return connected(np.argwhere(np.triu(self._shared, 1)).tolist(), len(self.samples))

    def check(self, pairs: Sequence[Positions]) -> None:
        """Refuse any pair that is not what `paired` says, or that could be either."""
        for a, b in [pair for pair in pairs if not self.are_paired(*pair)]:
            first, second, both = self.samples[a], self.samples[b], self._both(a, b)
            if self._paired:
                remedy = f"Give each the IDs of its rows as {setting('case')}."
                remedy = "They have no ID in common." if _have_ids(first, second) else remedy
                raise InputError(
                    f"{both} cannot be paired row by row, as their labels, weights or clusters "
                    f"differ. {remedy}"
                )
            is_known = not first.origin.is_apart_from(second.origin) or _have_ids(first, second)
            if self._paired is None and not is_known and first.origin.study == second.origin.study:
                raise UnknownPairingError(
                    f"{both} cannot be compared, since nothing says which of their rows are of the "
                    f"same case. Give the column of IDs as {setting('case')}."
                )
            if self._paired is None and not is_known and _could_be_reordered(first, second):
                warn(
                    f"{both} are compared unpaired, since they have no IDs of one kind. If they "
                    f"are of the same cases, give both {setting('case')}, and else paired=False."
                )
            if self._paired is None and not is_known and first.has_labels_of(second):
                raise UnknownPairingError(
                    f"{both} were computed separately, with the same labels and no IDs in common. "
                    "If they are of the same cases in the same order, pass paired=True, and else "
                    f"paired=False. Or compute each with {setting('case')}."
                )

    def _both(self, a: int, b: int) -> str:
        return f"{short_repr(self._names[a])} and {short_repr(self._names[b])}"

    def _align(self, a: int, b: int) -> bool:
        """Put sample `b` in the order of `a`, if the two are on the same rows."""
        first, second = self.samples[a], self.samples[b]
        if first.origin == second.origin:
            return first.has_labels_of(second)
        if len(first.truth) != len(second.truth):
            return False
        is_same = False
        if first.case is not None and second.case is not None:
            ours, theirs = _coded("case", [first.case, second.case])
            order = np.argsort(theirs)[np.argsort(np.argsort(ours))]
            if (is_same := np.array_equal(ours, theirs[order])) and (ours != theirs).any():
                second = second.subset(order)
        elif _have_ids(first, second) and first.origin.study != second.origin.study:
            is_same = np.array_equal(*_coded("cluster", [first.cluster_ids, second.cluster_ids]))
        if not ((is_same or self._paired) and first.is_like(second)):
            return False
        if first.cluster is not None and first.cluster is not second.cluster:
            second = second.clustered(first.cluster, first.cluster_id)
        self.samples[b] = second
        return True

    def _links(self, positions: list[int]) -> tuple[Array, list[Any]]:
        """Return which of these samples share some units, and the unit of each one's rows."""
        samples = [self.samples[at] for at in positions]
        # Two classes of one model are on the same rows, under other labels.
        links = np.array([[a.origin == b.origin for b in samples] for a in samples])
        if len(samples) == 1:
            return links, [None]
        cases, clusters = _coded("case", [s.case for s in samples]), [s.cluster for s in samples]
        if len({sample.origin[:2] for sample in samples}) > 1:
            clusters = _coded("cluster", [sample.cluster_ids for sample in samples])
        by_case, origins = _overlaps(cases), [sample.origin for sample in samples]
        for a, b in np.argwhere(np.triu(by_case & ~links)).tolist():
            self._check_cases(positions[a], positions[b], cases[a], cases[b])
        # Each cohort of a dict has clusters of its own.
        may_meet = [[a.study != b.study or a.cohort == b.cohort for b in origins] for a in origins]
        units = [
            cluster if cluster is not None else np.arange(len(s.truth)) if case is None else case
            for s, cluster, case in zip(samples, clusters, cases, strict=True)
        ]
        return links | by_case | (_overlaps(clusters) & may_meet), units

    def _check_cases(self, a: int, b: int, *codes: Array) -> None:
        first, second = self.samples[a], self.samples[b]
        _, ours, theirs = np.intersect1d(codes[0], codes[1], return_indices=True)
        if len(odd := ours[first.truth[ours] != second.truth[theirs]]) and first.case is not None:
            raise InputError(
                f"{self._both(a, b)} give the case {short_repr(first.case.item(odd[0]))} different "
                "classes. If they number different cases alike, pass paired=False."
            )
        clusters = [s.cluster_ids for s in (first, second) if s.cluster_ids is not None]
        if len(clusters) == 1 or (clusters and (clusters[0][ours] != clusters[1][theirs]).any()):
            raise InputError(
                f"{self._both(a, b)} share cases, but put them in different clusters. Give both "
                f"the same {setting('cluster')}."
            )


def cohorts(samples: Mapping[str, Rows]) -> dict[str | None, list[str]]:
    """Return the samples on each set of rows, by its group or else by those samples' names.

    Separate results with the same labels go together, since the same is to be said of them.
    """
    sets: list[tuple[Rows, list[str]]] = []
    for name, sample in samples.items():
        for first, names in sets:
            is_separate = first.origin.is_apart_from(sample.origin)
            if first.origin == sample.origin or (is_separate and _are_alike(first, sample)):
                names.append(name)
                break
        else:
            sets.append((sample, [name]))
    if len({first.key.subset for first, _ in sets}) == len(sets):
        return {", ".join(first.key.subset) or None: names for first, names in sets}
    return {" and ".join(names): names for _, names in sets}


def _are_alike(first: Rows, second: Rows) -> bool:
    if first.n_dropped != second.n_dropped or len(first.truth) != len(second.truth):
        return False
    if first.case is None or second.case is None:
        return first.is_like(second)
    ours, theirs = map(np.argsort, _coded("case", [first.case, second.case]))
    return first.subset(ours).is_like(second.subset(theirs))


def _overlaps(codes: Sequence[Array | None]) -> Array:
    """Return which arrays of codes have one in common."""
    overlaps = np.zeros((len(codes), len(codes)), dtype=bool)
    used = {at: np.flatnonzero(np.bincount(c)) for at, c in enumerate(codes) if c is not None}
    if len(used) > 1 and np.bincount(every := np.concatenate([*used.values()])).max() > 1:
        starts = np.cumsum([0, *map(len, used.values())])[:-1]
        for at, own in used.items():
            overlaps[at, list(used)] = np.logical_or.reduceat(np.isin(every, own), starts)
    return overlaps


def _could_be_reordered(first: Rows, second: Rows) -> bool:
    """Tell whether one sample has IDs, and the other as many of each class in another order."""
    has_ids = any(s.case is not None or s.cluster is not None for s in (first, second))
    is_alike = np.array_equal(np.sort(first.truth), np.sort(second.truth))
    return has_ids and is_alike and not first.has_labels_of(second)


def _have_ids(first: Rows, second: Rows) -> bool:
    """Tell whether both samples have IDs of one kind."""
    return any(
        getattr(first, kind) is not None and getattr(second, kind) is not None
        for kind in ("case", "cluster")
    )


def _coded(argument: str, ids: Sequence[Array | None]) -> list[Any]:
    """Return whole numbers from 0 that are equal just where the IDs are."""
    if not (given := [each for each in ids if each is not None]):
        return list(ids)
    is_mixed = len({each.dtype.kind for each in given}) > 1
    joined = np.concatenate([each.astype(object) for each in given] if is_mixed else given)
    codes = factorize(read_column(argument, joined))[0].astype(np.intp, copy=False)
    parts = iter(np.split(codes, np.cumsum([len(each) for each in given])))
    return [None if each is None else next(parts) for each in ids]
