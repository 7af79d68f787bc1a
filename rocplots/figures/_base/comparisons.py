"""Differences between AUCs: which pairs to print, and how."""

import functools
import math
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from rocplots.draw import Curve, Row, Table
from rocplots.figures._base.data import FigureData
from rocplots.figures._base.marks import is_auto
from rocplots.figures._base.study import Study
from rocplots.figures._base.writing.differences import (
    DifferenceText,
    differences,
    pair_name,
    tested,
)
from rocplots.inputs import CurveKey, InputError, check_fraction, setting
from rocplots.inputs.design import UnknownPairingError
from rocplots.inputs.keys import differing_in
from rocplots.publish.prose.statements import Statement
from rocplots.publish.tables.formats import MOST_PAGED_ROWS
from rocplots.publish.tables.records import Record
from rocplots.stats import Comparison, JointTest, Pair
from rocplots.stats.discrimination.area import AreaMethod
from rocplots.stats.inference.comparison import Adjustment

_ALL_PAIRS_UP_TO = 3  # curves of one group
_MOST_LINES = 6


class Differences:
    """``compare=``, ``test=``, ``margin=``, ``adjust=`` and ``paired=``, applied to a study.

    Among the curves of many classes, only the differences of one `label` are printed. `metrics`
    names the estimates that the figure shows. A difference is printed only in one of those, so a
    request for differences may set `needs_auc_column`.
    """

    def __init__(
        self,
        study: Study,
        compare: Any,
        test: AreaMethod | None,
        margin: float | None,
        adjust: Adjustment,
        paired: bool | None,
        partial: Mapping[str, Any] | None = None,
        label: str | None = None,
        metrics: Sequence[str] = ("auc",),
    ) -> None:
        rocs, ci = study.rocs, study.ci
        self._rocs, self._ci, self._say, self._partial = rocs, ci, study.say, partial or {}
        self._margin = None if margin is None else check_fraction("margin", margin, ends=False)
        self._method = test or ci.method or "auto"
        self._pairs: Sequence[Pair] = ()
        self._tested_jointly: Collection[str] = ()
        self._comparison: Comparison | None = None
        self._refusal, self._is_deferred = "", False
        is_off, is_default = (
            compare is None or compare is False,
            compare is True or is_auto(compare),
        )
        is_named, is_wanted = not (is_off or is_default), test is not None or margin is not None
        self._is_told = not is_off and bool(ci.method or is_named or is_wanted)
        self._is_asked = is_named or is_wanted or compare is True
        # `margin` is on the scale of the AUC.
        comparable = ("auc", "gini") if margin is None else ("auc",)
        metric = "auc" if partial else next((name for name in metrics if name in comparable), None)
        self._is_gini = metric == "gini"
        self.needs_auc_column = metric is None and self._is_asked and not is_off
        if metric is None and not self.needs_auc_column:
            is_default = self._is_told = False
        is_alone = len({key.horizon for key in study.keys.values()}) == len(rocs)
        if is_alone and not (is_named or is_wanted):  # one curve, or one at each horizon
            return
        asked: dict[str, Any] = {
            "compare": compare if is_named else "all",
            "adjust": adjust,
            "paired": paired,
        }
        if test is not None and any(sample.has_folds for sample in study.samples.values()):
            raise InputError(
                f"Folds are compared by a corrected t test. Leave out {setting('test')}."
            )
        self._study, self._make = (
            study,
            functools.partial(
                Comparison, rocs, self._method, **ci.sampling, **self._partial, **asked
            ),
        )
        is_across = not (differing_in("model", study.keys) or differing_in("group", study.keys))
        if is_across and study.panel_parts and not self._is_asked:
            self._is_deferred = True  # nobody asked whether the panels differ
            return
        try:
            comparison = self._make()
        except UnknownPairingError as error:
            if is_named or is_wanted:
                raise
            self._refusal = error.marked
            return
        if any(len({study.keys[n].factor for n in family}) > 1 for family in comparison.families):
            raise InputError(
                f"The groups of two factors share cases. Give {setting('compare')} those of one."
            )
        self._comparison = comparison
        listed = {name for name, key in study.keys.items() if key.label == label}
        if not (sizes := [len(family) for family in comparison.families if family[0] in listed]):
            return
        are_few = (
            max(sizes) <= _ALL_PAIRS_UP_TO and sum(n * (n - 1) / 2 for n in sizes) <= _MOST_LINES
        )
        if is_named or (is_default and are_few and (ci.method or is_wanted)):
            self._pairs = [pair for pair in comparison.pairs if pair.a in listed]
            if len(self._pairs) <= _MOST_LINES:
                study.singled_out.update(name for p in self._pairs for name in (p.a, p.b))
            elif isinstance(compare, str):
                study.singled_out.add(compare)
        elif margin is not None:
            raise InputError(
                f"{setting('margin')} needs a pair to test. Name it with {setting('compare')}."
            )
        elif is_default and (ci.method or is_wanted) and len(sizes) <= _MOST_LINES:
            self._tested_jointly = listed

    @property
    def _joint_tests(self) -> list[JointTest]:
        """Only the text has them, and their cost grows with the square of the curves."""
        tests = self._comparison.joint_tests if self._comparison and self._tested_jointly else ()
        return [test for test in tests if test.names[0] in self._tested_jointly]

    def legends(self, curves: Mapping[str, Curve], part: Study) -> list[Table]:
        """The table of the differences that are printed in one panel, if there are any."""
        short = {part.long_names.get(name, name): name for name in part.rocs}
        own = [pair for pair in self._pairs if pair.a in short and pair.b in short]
        curves = {long: curves[name] for long, name in short.items() if name in curves}
        faint = {name for name, curve in curves.items() if curve.role == "bundle"}
        own = [pair for pair in own if not {pair.a, pair.b} & faint]
        keys = dict(zip(short, part.keys.values(), strict=True))
        return [] if part.panel_parts and not part.parent else self._table(own, curves, keys, short)

    def _table(
        self,
        listed: Sequence[Pair],
        curves: Mapping[str, Curve],
        keys: Mapping[str, CurveKey],
        short: Mapping[str, str],
    ) -> list[Table]:
        if not (pairs := tested(listed)):
            return []
        say, label = self._say, self._say(self._text.symbol)
        listed = self._text.scale_pairs(listed)
        if any(not math.isnan(pair.low) for pair in pairs):
            label = say("{name} ({level} CI)", name=label, level=say.level(self._ci.level))
        header = [label, say("p")]
        header += [say("Holm p")] if self._text.n_adjusted else []
        table = Table([], header, say(_TITLES[frozenset(pair.paired for pair in pairs)]))
        for pair, difference in zip(listed, differences(listed, say), strict=True):
            cells = [difference, *map(say.numbers.p_value, (pair.p_value, pair.p_adjusted))]
            needs = [curves[name] for name in (pair.a, pair.b) if name in curves]
            table.rows.append(
                Row(
                    pair_name(keys[pair.a], keys[pair.b], (short[pair.a], short[pair.b]), say),
                    cells[: len(header)],
                    needs=needs,
                )
            )
            if self._margin and not pair.note:
                name = say(
                    "Non-inferiority, margin {margin}", margin=say.numbers.given(self._margin)
                )
                table.add_guides(
                    [
                        Row(
                            name,
                            ["", say.numbers.p_value(self._text.non_inferiority(pair))],
                            needs=needs,
                        )
                    ]
                )
        table.is_extra = not self._is_asked
        return [table]

    @functools.cached_property
    def _text(self) -> DifferenceText:
        if self._refusal:
            raise InputError(self._refusal)
        comparison = self._comparison or self._make()
        return DifferenceText(self._study, comparison, self._partial, self._margin, self._is_gini)

    def records(self) -> list[Record]:
        return self._text.records(self._joint_tests)

    def _needs_table(self) -> bool:
        """The text gives one pair in full."""
        return 1 < len(self._text.records()) <= MOST_PAGED_ROWS

    def _methods(self) -> list[Statement]:
        return self._text.methods(self._joint_tests)

    def _results(self) -> list[Statement]:
        return self._text.results(self._pairs, self._joint_tests)

    def add_to(self, figure: FigureData, is_drawn: bool = True) -> None:
        """Offer the table of the pairs and the text on them, and explain those that are printed."""
        if self._refusal or self._comparison or self._is_deferred:
            figure.tables["comparisons"] = [self.records]
            measure = "Gini coefficient" if self._is_gini else "AUC"
            measure = "partial AUC" if self._partial else measure
            figure.titles["comparisons"] = f"Differences in {measure}"
        if self._refusal and len({s.origin.study for s in self._study.samples.values()}) == 1:
            figure.caption.append(
                "The models are not compared, since no IDs say which cases they share."
            )
        if not self._comparison:
            return
        keys, parts = self._study.keys, self._study.panel_parts
        across = [
            p
            for p in self._pairs
            if any(getattr(keys[p.a], k) != getattr(keys[p.b], k) for k in parts)
        ]
        figure.legends += self._table(across * is_drawn, {}, keys, {name: name for name in keys})
        if self._is_told:
            figure.further_tables["comparisons"] = self._needs_table
            figure.methods.append(self._methods)
            figure.results.append(self._results)
        if self._pairs and is_drawn:
            figure.glossary |= self._text.glossary(self._pairs)


_TITLES = {
    frozenset([True]): "Paired difference",
    frozenset([False]): "Unpaired difference",
    frozenset([True, False]): "Difference",
}
