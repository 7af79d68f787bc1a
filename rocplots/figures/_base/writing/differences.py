"""The table of the differences between AUCs, and what the text says of them."""

import math
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from rocplots.draw import Wording
from rocplots.figures._base.study import Study
from rocplots.inputs import CurveKey
from rocplots.publish.prose import naming
from rocplots.publish.prose.method_words import methods_in_words
from rocplots.publish.prose.naming import capitalised
from rocplots.publish.prose.statements import Statement, Topic
from rocplots.publish.tables.records import Record
from rocplots.references import HOLM
from rocplots.stats import Comparison, JointTest, Pair

_MOST_IN_TEXT = 12


def pair_name(a: CurveKey, b: CurveKey, names: tuple[str, str], say: Wording) -> str:
    """Two models of one group name that group once."""
    is_within = a.subset and a.subset == b.subset
    sides = (a.model, b.model) if is_within else names
    name = _minus(*(naming.split_unit(side)[0] for side in sides))
    return say("{name}, {group}", name=name, group=", ".join(a.subset)) if is_within else name


def _minus(a: str, b: str) -> str:
    is_reversed = any(unicodedata.bidirectional(sign) in ("R", "AL") for sign in a + b)
    return f"\u200e{a}\u200e − {b}" if is_reversed else f"{a} − {b}"  # or the sides change places


def tested(pairs: Sequence[Pair]) -> list[Pair]:
    return [pair for pair in pairs if not pair.note]


def differences(pairs: Sequence[Pair], say: Wording) -> list[str]:
    return say.column([(pair.difference, pair.low, pair.high) for pair in pairs], "difference")


def is_smallest_holm(test: JointTest) -> bool:
    """Whether the p-value is the smallest adjusted one of the pairs, as over runs or folds."""
    return HOLM in test.method.references


def _is_nested(pair: Pair) -> bool:
    return not pair.note and math.isnan(pair.low)


class DifferenceText:
    def __init__(
        self,
        study: Study,
        comparison: Comparison,
        partial: Mapping[str, Any],
        margin: float | None,
        is_gini: bool = False,
    ) -> None:
        self._study, self._comparison, self._say = study, comparison, study.say
        self._partial, self._margin, self._keys = partial, margin, study.keys
        self._p = study.say.numbers.conventions.p_letter
        scale = partial and ("standardised partial" if partial["standardize"] else "partial")
        self.measure = f"{scale} AUC" if scale else "AUC"
        self.symbol = "ΔpAUC" if partial else "ΔAUC"
        self._is_gini = is_gini
        if is_gini:
            self.measure, self.symbol = "Gini coefficient", "ΔGini"

    def scale_pairs(self, pairs: Sequence[Pair]) -> list[Pair]:
        """Return differences in AUC on the scale of `measure`. Their p-values are unchanged."""
        factor = 2 if self._is_gini else 1
        return [
            replace(p, difference=factor * p.difference, low=factor * p.low, high=factor * p.high)
            for p in pairs
        ]

    @property
    def n_adjusted(self) -> int:
        """How many pairs Holm's p-values allow for, if more than one."""
        count = len(tested(self._comparison.pairs))
        return count if self._comparison.adjustment is not None and count > 1 else 0

    def non_inferiority(self, pair: Pair) -> float:
        return self._comparison.non_inferiority(pair.a, pair.b, self._margin or 0).p_value

    def glossary(self, printed: Sequence[Pair]) -> dict[str, str]:
        used = " or ".join(dict.fromkeys(pair.method.name for pair in tested(printed)))
        return {
            self.symbol: f"difference in {self.measure} ({used})",
            f"Holm {self._p}": f"{self._p} value adjusted for {self.n_adjusted} comparisons",
        }

    def methods(self, joint_tests: Sequence[JointTest]) -> list[Statement]:
        say, pairs, subjects = self._say, tested(self._comparison.pairs), self._say.habits.subjects
        kinds: dict[str, dict[str, Any]] = {}
        for pair in pairs:
            opening = (
                f"{capitalised(self.measure)}s of the same {subjects} were compared"
                if pair.paired
                else f"{capitalised(self.measure)}s of independent groups were compared"
            )
            if _is_nested(pair):
                opening = "Where it was fitted, a regression was instead compared with its parts"
            kinds.setdefault(opening, {})[_minus(pair.a, pair.b)] = pair.method
        if len(kinds) == 1:
            kinds = {opening.replace(" instead", ""): used for opening, used in kinds.items()}
        if joint := {", ".join(t.names): t.method for t in self._told(joint_tests) if not t.note}:
            kinds[f"The equality of all {self.measure}s was tested"] = joint
        statements = []
        for opening in sorted(kinds, key=lambda opening: "instead" in opening):
            words, works = methods_in_words(kinds[opening], say)
            statements.append(Statement(Topic.COMPARISON, f"{opening} by {words}.", works))
        if self.n_adjusted and (holm := self._comparison.adjustment):
            words, works = methods_in_words({"": holm}, say)
            scopes = []
            if len({naming.cohort_of(key) for key in self._keys.values()}) > 1:
                scopes.append(f"{naming.kind_of_group(say)}s")
            if any(key.label for key in self._keys.values()):
                scopes.append("classes and averages")
            is_pooled = scopes and len(self._comparison.families) > 1
            across = f", over all {', '.join(scopes)} together," if is_pooled else ""
            if any(key.when for key in self._keys.values()):
                across = " at all horizons together"
            text = (
                f"Tests were two-sided, and {self._p} values were also adjusted for the "
                f"{self.n_adjusted} pairwise comparisons{across} by {words}; intervals were not."
            )
            statements.append(Statement(Topic.COMPARISON, text, works))
        elif pairs:
            text = "Tests were two-sided, and not adjusted for their number."
            statements.append(
                Statement(Topic.COMPARISON, text if pairs[1:] else "The test was two-sided.")
            )
        if self._margin:
            text = (
                f"Non-inferiority was tested at a margin of {say.numbers.given(self._margin)} in "
                f"{self.measure}, one-sided at the {say.level((1 - self._comparison.level) / 2)} "
                "level."
            )
            statements.append(Statement(Topic.COMPARISON, text))
        return statements

    def results(self, printed: Sequence[Pair], joint_tests: Sequence[JointTest]) -> list[Statement]:
        """The pairs on the figure or, if it has none, what each combination adds."""
        say, samples = self._say, self._study.samples
        joined = [p for p in self._comparison.pairs if getattr(samples[p.a], "combination", None)]
        pairs = self.scale_pairs(printed or joined)
        statements = [self._joint(test) for test in self._told(joint_tests)]
        lines: dict[tuple[str, ...], list[tuple[str, str]]] = {}
        all_pairs = self.scale_pairs(self._comparison.pairs)
        places = say.column_places([(p.difference, p.low, p.high) for p in all_pairs], "difference")
        for pair in pairs if len(pairs) <= _MOST_IN_TEXT else ():
            cohort, name = self._named(pair)
            number, limits = say.parts(pair.difference, pair.low, pair.high, "difference", places)
            notes = [say.labelled(limits, self._comparison.level)] * bool(limits)
            if pair.note:
                notes = [f"no test, since {pair.note}"]
            else:
                notes.append(
                    "likelihood-ratio " * (pair.method.name == "likelihood ratio")
                    + say.p(pair.p_value)
                )
                notes += [f"adjusted {say.p(pair.p_adjusted)}"] * bool(self.n_adjusted)
                notes += (
                    [f"non-inferiority {say.p(self.non_inferiority(pair))}"] if self._margin else []
                )
            lines.setdefault(cohort, []).append((name, f"{number} ({'; '.join(notes)})"))
        label = self._keys[pairs[0].a].label if pairs else None  # an average of classes
        measure = f"{label}-average " * bool(label) + self.measure
        for cohort, own in lines.items():
            listed = "; ".join(map(", ".join, own))
            text = f"The differences in {measure} were: {listed}."
            text = text if own[1:] else "The difference in {}, {}, was {}.".format(measure, *own[0])
            statements.append(Statement(Topic.COMPARISON, text, (), cohort))
        return statements

    def _told(self, joint_tests: Sequence[JointTest]) -> Sequence[JointTest]:
        """With a combination there is none, since it has no joint test where it was fitted."""
        are_fitted = (getattr(each, "is_apparent", False) for each in self._study.samples.values())
        return () if any(are_fitted) else joint_tests

    def _named(self, pair: Pair) -> tuple[tuple[str, ...], str]:
        """The paragraph that a pair belongs in, and its name there."""
        a, b, say = self._keys[pair.a], self._keys[pair.b], self._say
        if naming.cohort_of(a) == naming.cohort_of(b):
            name = f"{naming.model(a)} minus {naming.model(b)}"
            is_known = naming.has_paragraphs(self._keys.values())
            return naming.cohort_of(a) * is_known, name + naming.where(a, say, is_known)
        has_models = len({key.model for key in self._keys.values()}) > 1
        sides = (f"{naming.model(key)} in " * has_models + naming.place(key, say) for key in (a, b))
        return (), " minus ".join(sides) + naming.where(a, say, is_known=True)

    def _joint(self, test: JointTest) -> Statement:
        keys = [self._keys[name] for name in test.names]
        is_within = len(set(map(naming.cohort_of, keys))) == 1
        has_paragraph = is_within and naming.has_paragraphs(self._keys.values())
        which = f"all {len(keys)} {self.measure}s"
        which += naming.where(keys[0], self._say, has_paragraph or not is_within)
        if test.note:
            text = f"The test that {which} are equal is not given, since {test.note}."
        elif is_smallest_holm(test):
            text = (
                f"Among the {math.comb(len(keys), 2)} pairwise comparisons of {which}, the "
                f"smallest Holm-adjusted value was {self._say.p(test.p_value)}."
            )
        else:
            text = f"The test that {which} are equal gave {self._say.p(test.p_value)}."
        return Statement(Topic.COMPARISON, text, (), naming.cohort_of(keys[0]) * has_paragraph)

    def records(self, joint_tests: Sequence[JointTest] = ()) -> list[Record]:
        """Return a row for each pair, with the p-value of any joint test that includes it."""
        say, pairs, records = self._say, self.scale_pairs(self._comparison.pairs), []
        joint_p_values = {n: test.p_value for test in self._told(joint_tests) for n in test.names}
        spans = {k: span for k in ("fpr", "tpr") if (span := self._partial.get(k)) is not None}
        notes = [
            f"The partial AUC is over {rate.upper()} "
            f"{say.numbers.given(low)}–{say.numbers.given(high)}."
            for rate, (low, high) in spans.items()
        ]
        if self._margin:
            phrase = (
                "Non-inferiority p: that the first falls short of the second by less than "
                "{margin}; one-sided and unadjusted."
            )
            notes.append(say(phrase, margin=say.numbers.given(self._margin)))
        is_mixed = len({pair.paired for pair in pairs}) > 1
        kind = "Differences are paired." if pairs[0].paired else "Differences are unpaired."
        notes += [] if is_mixed else [say(kind)]
        level = say.level(self._comparison.level)
        label = say("Difference in {name}", name=say(self.measure))
        if any(not math.isnan(pair.low) for pair in pairs):
            label = say("{name} ({level} CI)", name=label, level=level)
        headings = {"a": say("Comparison"), "difference": label}
        for pair, text in zip(pairs, differences(pairs, say), strict=True):
            a, b = self._keys[pair.a], self._keys[pair.b]
            scale = "McClish" if self._partial.get("standardize") else "raw"
            values = ({"measure": f"{scale} partial AUC"} if self._partial else {}) | vars(pair)
            values = ({"measure": self.measure} if self._is_gini else {}) | values
            values |= {"method": str(pair.method)}
            values |= {"p_joint": joint_p_values[pair.a]} if pair.a in joint_p_values else {}
            values |= {} if _is_nested(pair) else {"difference_method": pair.method}
            values |= {"p_adjusted_method": self._comparison.adjustment} if self.n_adjusted else {}
            values |= {"p_non_inferiority": self.non_inferiority(pair)} if self._margin else {}
            unprinted = ["b", "measure", "method", "note", "p_joint"]
            unprinted += [] if is_mixed else ["paired"]
            unprinted += [] if self.n_adjusted else ["p_adjusted"]
            own = [f"No test where {pair.note}."] * bool(pair.note)
            if _is_nested(pair):
                own = [
                    "† Apparent difference between nested models, which has no interval, and is "
                    f"tested by {methods_in_words({'': pair.method}, say)[0]}."
                ]
            is_within = a.subset == b.subset
            name = _minus(
                *(
                    (naming.split_unit(key.model)[0] for key in (a, b))
                    if is_within
                    else (pair.a, pair.b)
                )
            )
            section = self._section(a) if is_within and a.subset else ""
            printed = {"a": name, "difference": text + "†" * _is_nested(pair)}
            records.append(Record(values, printed, unprinted, notes + own, section, headings))
        return records

    def _section(self, key: CurveKey) -> str:
        place = naming.section(key, self._say)
        label = f"{key.label} average" if key.label in ("micro", "macro", "weighted") else key.label
        label = f"class {label}" if label and label.isdigit() else label
        return capitalised(", ".join(filter(None, [place, label])))
