"""Comparing the AUCs of several models or groups."""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal, cast

import numpy as np
lazy import pandas as pd

from rocplots import references
from rocplots.inputs import (
    CurveKey,
    InputError,
    MultilabelSample,
    check_fraction,
    listing,
    mention,
    one_of,
    setting,
)
from rocplots.inputs.design import Design
from rocplots.inputs.keys import between, connected
from rocplots.inputs.pairs import choose_sample_pairs
from rocplots.stats.combination.nesting import explain_missing_nested_test
from rocplots.stats.discrimination.area import AreaMethod, check_inference
from rocplots.stats.discrimination.average import Average
from rocplots.stats.discrimination.curve import ROC, Range
from rocplots.stats.discrimination.multiclass import AverageName, MulticlassROC
from rocplots.stats.discrimination.multilabel import MultilabelROC
from rocplots.stats.inference.area_tests import AreaTests
from rocplots.stats.inference.bootstrap import Seed, fixed_seed
from rocplots.stats.inference.differences import (
    holm,
    non_inferiority,
)
from rocplots.stats.methods import NO_METHOD, Method
from rocplots.stats.repeats.mean_curve import curve_of
from rocplots.stats.repeats.tests import FoldTests, RunTests
from rocplots.stats.results import (
    AddedValue,
    Immutable,
    Interval,
    JointTest,
    NonInferiority,
    Pair,
    named_results,
)

Adjustment = Literal["holm"] | None


class Comparison(Immutable):
    """The differences between the AUCs of several curves. `compare` makes one from raw input.

    Parameters
    ----------
    rocs : mapping
        Name to `ROC`, or to a multiclass average. Two curves are compared paired if they were read
        together from the same rows, or share the IDs of cases or clusters.
    method, level, n_boot, rng, fpr, tpr, standardize, compare, adjust, paired
        As in `compare`.

    Attributes
    ----------
    pairs : tuple of Pair
        Those that were asked for.
    families : tuple of tuple
        The names in each set of curves that the pairs connect, such as the models of a group.
    joint_tests : tuple of JointTest
        One for each family.
    p_value : float
        That of the joint test. Of several, the smallest after Holm's adjustment.
    intervals : mapping
        Name to the `Interval` of each AUC, by the same `method`.
    curves : mapping
        Name to each curve that is compared.
    adjustment : Method or None
    level : float
    """

    def __init__(
        self,
        rocs: Mapping[str, ROC | Average],
        method: AreaMethod = "auto",
        level: float = 0.95,
        n_boot: int = 2000,
        rng: Seed = 0,
        fpr: Range | None = None,
        tpr: Range | None = None,
        standardize: bool = False,
        *,
        compare: Any = "all",
        adjust: Adjustment = "holm",
        paired: bool | None = None,
    ) -> None:
        check_inference(method, level, n_boot, rng)
        if len(rocs) < 2:
            raise InputError(
                f"A comparison needs at least two curves, but got {listing(rocs) or 'none'}. Pass "
                f"several models as {mention('y_score')}, or groups as {setting('by')}."
            )
        is_adjusted = one_of("adjust", adjust, ("holm", None))
        self.level, self._method, self._resampling = level, method, (n_boot, fixed_seed(rng))
        self.adjustment = Method("Holm", (references.HOLM,)) if is_adjusted else None
        named = named_results(rocs, ROC | Average)
        self._curves, self._names = (
            list(named.values()),
            list(rocs if isinstance(rocs, Mapping) else named),
        )
        self.curves = frozendict(zip(self._names, self._curves, strict=True))
        self._keys = {name: curve.sample.key for name, curve in named.items()}
        asked = choose_sample_pairs({name: curve.sample for name, curve in named.items()}, compare)
        self._asked = asked
        for pair in asked:
            self._check_horizons(*pair)
        self._families = [each for each in connected(self._asked, len(rocs)) if len(each) > 1]
        self.families = tuple(tuple(self._names[at] for at in each) for each in self._families)
        self._partial = fpr, tpr, standardize
        self._design = Design(
            {name: curve.sample for name, curve in named.items()}, paired, self._families
        )
        self._design.check(self._asked)
        self._areas = [
            _on_rows(curve, rows).area(*self._partial)
            for curve, rows in zip(self._curves, self._design.samples, strict=True)
        ]
        samples = self._design.samples
        kind = RunTests if any(sample.runs for sample in samples) else AreaTests
        kind = FoldTests if any(sample.has_folds for sample in samples) else kind
        self._tests, self._is_paired = (
            kind(self._areas, self._design, method, self._resampling),
            paired,
        )

    @property
    def paired(self) -> bool:
        """Whether every pair is on the same rows or clusters."""
        return all(self._design.are_paired(*pair) for pair in self._asked)

    @property
    def method(self) -> Method:
        """That of the first pair with a test. Each pair has its own, as their sizes may differ."""
        return next((pair.method for pair in self.pairs if not pair.note), NO_METHOD)

    @cached_property
    def intervals(self) -> Mapping[str, Interval]:
        """Each curve's own interval."""
        areas = (curve.area(*self._partial) for curve in self._curves)
        found = [area.interval(self._method, self.level, *self._resampling) for area in areas]
        return frozendict(zip(self._names, found, strict=True))

    @cached_property
    def pairs(self) -> tuple[Pair, ...]:
        """The pairs that were asked for, with p-values adjusted over them."""
        pairs = [self._unadjusted(a, b) for a, b in self._asked]
        if self.adjustment is None:
            return tuple(pairs)
        adjusted = holm(np.array([pair.p_value for pair in pairs])).tolist()
        return tuple(replace(pair, p_adjusted=p) for pair, p in zip(pairs, adjusted, strict=True))

    def pair(self, a: Any, b: Any) -> Pair:
        """Return the difference a - b. Its p-value is not adjusted unless it is among `pairs`.

        Parameters
        ----------
        a, b : str
            The names of two curves.

        Returns
        -------
        Pair
        """
        first, second = self._positions(a, b)
        if apart := self._apart(first, second):
            return apart.pairs[0]
        if (first, second) in self._asked:
            return self.pairs[self._asked.index((first, second))]
        if (second, first) in self._asked:
            return self.pair(b, a).reversed()
        return self._unadjusted(first, second)

    def table(self) -> pd.DataFrame:
        """Return one row for each pair.

        Returns
        -------
        pandas.DataFrame
        """
        return pd.DataFrame([vars(pair) | {"method": str(pair.method)} for pair in self.pairs])

    @cached_property
    def joint_tests(self) -> tuple[JointTest, ...]:
        """For each family, the test that its AUCs are equal."""
        return tuple(map(self._joint_test, self._families, self.families, strict=False))

    @property
    def joint_method(self) -> Method:
        """That of the first joint test."""
        return self.joint_tests[0].method

    @property
    def p_value(self) -> float:
        """The p-value for the hypothesis that every pair has equal AUCs."""
        return float(holm(np.array([test.p_value for test in self.joint_tests])).min())

    def non_inferiority(self, a: Any, b: Any, margin: float) -> NonInferiority:
        """Test whether the AUC of `a` falls short of that of `b` by less than `margin`.

        The test is one-sided at ``(1 - level) / 2``, so that it succeeds just when the lower
        limit of a - b is above ``-margin``.

        Parameters
        ----------
        a, b : str
        margin : float

        Returns
        -------
        NonInferiority
        """
        margin = check_fraction("margin", margin, ends=False)
        first, second = self._positions(a, b)
        if apart := self._apart(first, second):
            return apart.non_inferiority(a, b, margin)
        if self._added_value(first, second):
            raise InputError(
                f"{a!r} and {b!r} are nested, and fitted to these cases, so their difference has "
                "no interval. Test non-inferiority on other cases."
            )
        pair, p_value = self._unadjusted(first, second), math.nan
        if not pair.note:
            test = self._tests.difference(first, second)[0]
            p_value = test.p_value(-margin / self._areas[0].scale)
        return non_inferiority(pair, margin, p_value)

    def _check_horizons(self, a: int, b: int) -> None:
        if len({getattr(self._curves[at].sample, "horizon", None) for at in (a, b)}) > 1:
            raise InputError(
                f"{self._names[a]!r} and {self._names[b]!r} are at different horizons, and so of "
                "different outcomes. Compare models or groups at one."
            )

    def _positions(self, a: Any, b: Any) -> tuple[int, int]:
        return between({name: CurveKey(name) for name in self._keys}, str(a), str(b))[0]

    def _apart(self, *pair: int) -> Comparison | None:
        """Return a comparison of its own for a pair whose curves this one does not relate."""
        if any(set(pair) <= set(family) for family in self._families):
            self._design.check([(pair[0], pair[1])])
            return None
        two = {self._names[at]: self._curves[at] for at in pair}
        how = self._method, self.level, *self._resampling, *self._partial
        return Comparison(two, *how, paired=self._is_paired)

    def _added_value(self, a: int, b: int) -> AddedValue | None:
        """Return the test of two models if one was fitted to these cases, and holds the other."""
        if self._design.row_sets[a] != self._design.row_sets[b]:
            return None
        samples = [self._curves[at].sample for at in (a, b)]
        for large, small in (samples, samples[::-1]):
            if getattr(large, "is_apparent", False):
                held = small.combination.markers if small.is_apparent else [small.key.model]
                if set(held) < set(markers := large.combination.markers):
                    return cast(
                        AddedValue,
                        large.combination.added_value([m for m in markers if m not in held]),
                    )
        return None

    def _explain_missing_nested_test(self, a: int, b: int) -> str:
        is_partial = any(bounds is not None for bounds in self._partial[:2])
        return explain_missing_nested_test((self._curves[i].sample for i in (a, b)), is_partial)

    def _unadjusted(self, a: int, b: int) -> Pair:
        first, second = self._areas[a], self._areas[b]
        low, high, p_value, method = math.nan, math.nan, math.nan, NO_METHOD
        if nested := self._added_value(a, b):
            if not (note := self._explain_missing_nested_test(a, b)):
                p_value, method = nested.p_value, nested.method
        elif not (note := self._tests.why_none((a, b))):
            test, method = self._tests.difference(a, b)
            (low, high), p_value = test.limits(self.level), test.p_value()
        difference = first.report(first.value) - second.report(second.value)
        numbers = difference, first.scale * low, first.scale * high, p_value, p_value
        is_paired = self._design.are_paired(a, b)
        return Pair(self._names[a], self._names[b], *numbers, is_paired, method, note)

    def _joint_test(self, members: list[int], names: tuple[str, ...]) -> JointTest:
        if any(getattr(self._curves[at].sample, "is_apparent", False) for at in members):
            if len(members) == 2 and (nested := self._added_value(*members)):
                if note := self._explain_missing_nested_test(*members):
                    return JointTest(names, math.nan, NO_METHOD, note)
                return JointTest(names, nested.p_value, nested.method)
            # Models on the same rows may be nested; the subgroups of one model are not.
            if len(members) > 2 and len({self._curves[at].sample.key.model for at in members}) > 1:
                return JointTest(names, math.nan, NO_METHOD, "a model was fitted to these cases")
        if note := self._tests.why_none(members):
            return JointTest(names, math.nan, NO_METHOD, note)
        return JointTest(names, *self._tests.joint(members))

    def __repr__(self) -> str:
        return (
            f"Comparison({listing(self._names)}, paired={self.paired}, p_value={self.p_value:.3g})"
        )


def _on_rows(curve: ROC | Average, rows: Any) -> ROC | Average:
    """Return a curve on its rows as the design has ordered and coded them."""
    if rows is curve.sample:
        return curve
    if isinstance(curve, ROC):
        return curve_of(rows, check=False)
    kind = MultilabelROC if isinstance(rows, MultilabelSample) else MulticlassROC
    return kind(rows, check=False).average(cast(AverageName, curve.name))
