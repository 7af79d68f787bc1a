"""What addresses a curve, and which pairs of curves ``compare=`` asks for."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, combinations, product
from typing import Any, NamedTuple

import numpy as np

from rocplots.inputs.errors import InputError, mention
from rocplots.inputs.options import listing

Positions = tuple[int, int]


class Horizon(float):
    """A time at which a censored outcome is judged. It prints as its name, such as "5 years"."""

    label: str
    unit: str  # of the times, if that is known
    is_named: bool  # in the names of curves, which a study's only horizon is not

    @classmethod
    def of(cls, time: float, label: str, unit: str, is_named: bool) -> Horizon:
        horizon = cls(time)
        usual = f"{time:.10g} {unit}{'s' * (time != 1)}" if unit else f"time {time:.10g}"
        horizon.label, horizon.unit, horizon.is_named = label or usual, unit, is_named
        return horizon

    @property
    def unnamed(self) -> Horizon:
        return self.of(self, self.label, self.unit, is_named=False)

    def __str__(self) -> str:
        return self.label


class CurveKey(NamedTuple):
    """Where a set of scores stands in a study. A part that the study lacks is None."""

    model: str
    group: str | None = None
    col: str | None = None
    row: str | None = None
    run: str | None = None
    reader: str | None = None
    horizon: Horizon | None = None
    factor: str | None = None  # whose group this is, where each factor has its own groups
    label: str | None = None  # the class, among the curves of several multiclass models

    @property
    def subset(self) -> tuple[str, ...]:
        """The parts that say which cases these are."""
        group = self.group if self.factor is None else f"{self.factor}: {self.group}"
        parts = group, self.col, self.row, self.label, self.when
        return tuple(part for part in parts if part is not None)

    @property
    def when(self) -> str | None:
        """The name of its horizon, if the study has several."""
        return self.horizon.label if self.horizon and self.horizon.is_named else None

    @property
    def untimed(self) -> CurveKey:
        """What it shares with the same scores at other horizons."""
        return self._replace(horizon=None)

    def name(self, n_models: int) -> str:
        """Return the name to print, which leaves out a study's only model if it can."""
        more = (self.run, self.reader)
        others = [*self.subset, *(str(part) for part in more if part is not None)]
        return ", ".join(others if others and n_models == 1 else [self.model, *others])


def in_order(keys: Iterable[CurveKey], part: str) -> list[Any]:
    """Return the values of one part in the order of the keys, though some keys may be absent."""
    chains: dict[CurveKey, list[Any]] = {}
    for key in keys:
        chains.setdefault(key._replace(**{part: None}), []).append(getattr(key, part))  # type: ignore[arg-type]
    order = list(dict.fromkeys(next(iter(chains.values()), ())))
    for values in chains.values():
        for at, value in enumerate(values):
            if value not in order:
                later = (order.index(each) for each in values[at:] if each in order)
                order.insert(next(later, len(order)), value)
    return order


def choose_pairs(curves: Mapping[str, CurveKey], compare: Any) -> list[Positions]:
    """Return the positions of a and b for each difference a - b that ``compare=`` asks for."""
    if isinstance(compare, str) and compare in ("auto", "all"):
        pairs = differing_in("model", curves) or differing_in("group", curves)
        times = [key.horizon for key in curves.values()]
        others = [(a, b) for a, b in combinations(range(len(curves)), 2) if times[a] == times[b]]
        return pairs or others or list(combinations(range(len(curves)), 2))
    if not isinstance(compare, list | tuple):
        return _against(curves, str(compare))
    named = list(compare)
    if len(named) == 2 and not any(isinstance(name, list | tuple) for name in named):
        named = [named]
    if not named or not all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in named):
        raise InputError(
            f"{mention('compare')} must be 'auto', 'all', the name of a reference, a pair of "
            f"names, or a list of pairs, not {compare!r}."
        )
    pairs = [pair for a, b in named for pair in between(curves, str(a), str(b))]
    # A pair that is named twice is one test.
    return list({frozenset(pair): pair for pair in pairs}.values())


def between(curves: Mapping[str, CurveKey], a: str, b: str) -> list[Positions]:
    """Return the pair of two curves, of two models in each group, or of two groups by model."""
    if a != b and a in curves and b in curves:
        return [(list(curves).index(a), list(curves).index(b))]
    for part in CurveKey._fields:
        values, rests = _split(part, curves)
        ends = ([at for at, value in enumerate(values) if value == name] for name in (a, b))
        if a != b and (pairs := [(i, j) for i, j in product(*ends) if rests[i] == rests[j]]):
            return pairs
    raise InputError(f"Name two different curves among {listing(curves)}, not {a!r}, {b!r}.")


def _split(part: str, curves: Mapping[str, CurveKey]) -> tuple[list[Any], list[tuple[Any, ...]]]:
    """Return one part of each key, and the rest of it."""
    at = CurveKey._fields.index(part)
    return [key[at] for key in curves.values()], [k[:at] + k[at + 1 :] for k in curves.values()]


def differing_in(part: str, curves: Mapping[str, CurveKey]) -> list[Positions]:
    """Only curves that are alike in all else answer a question about one part."""
    members: dict[tuple[Any, ...], list[int]] = {}
    for position, rest in enumerate(_split(part, curves)[1]):
        members.setdefault(rest, []).append(position)
    return [pair for positions in members.values() for pair in combinations(positions, 2)]


def _against(curves: Mapping[str, CurveKey], reference: str) -> list[Positions]:
    ways = [(list(curves), choose_pairs(curves, "all"))]
    ways += [(_split(part, curves)[0], differing_in(part, curves)) for part in CurveKey._fields]
    for values, pairs in ways:
        turned = [(j, i) if values[i] == reference else (i, j) for i, j in pairs]
        if found := [(i, j) for i, j in turned if values[j] == reference]:
            return found
    names = listing(dict.fromkeys(filter(None, chain(*(way[0] for way in ways)))), most=12)
    raise InputError(
        f"{mention('compare')} has {reference!r}, which names no curve, model or group of {names}."
    )


def connected(pairs: Sequence[Sequence[int]], n_curves: int) -> list[list[int]]:
    """Return the sets of curves that `pairs` connect, such as the models of each group."""
    family = np.arange(n_curves)
    for a, b in pairs:
        if family[a] != family[b]:
            family[family == family[b]] = family[a]
    return [np.flatnonzero(family == label).tolist() for label in dict.fromkeys(family.tolist())]
