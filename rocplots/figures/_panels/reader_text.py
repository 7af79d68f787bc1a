"""The tables of a reader study, and what the text says of it."""

from typing import Any

from rocplots import references, stats
from rocplots.draw import Wording
from rocplots.draw.text.numbers import Kind
from rocplots.figures._base.data import columns
from rocplots.figures._base.writing.differences import differences
from rocplots.inputs.reads import READERS
from rocplots.publish.prose import cases, naming
from rocplots.publish.prose.estimates import in_sentence
from rocplots.publish.prose.method_words import methods_in_words
from rocplots.publish.prose.naming import clauses, series
from rocplots.publish.prose.statements import Statement, Topic
from rocplots.publish.tables.columns import heading
from rocplots.publish.tables.records import Record

METRICS: tuple[Any, ...] = ("auc", "sensitivity", "specificity")
_NOUNS = {"auc": "AUC"}


def kind_of(metric: str) -> Kind:
    return "area" if metric == "auc" else "rate"


class ReaderText:
    def __init__(
        self, study: stats.ReaderStudy, say: Wording, compares: bool, margin: float | None
    ) -> None:
        self._study, self._say, self._margin = study, say, margin
        self.first = next(iter(next(iter(study.rocs.values())).values()))
        found = {
            m: {n: study.interval(n, m) for n in study.rocs if study.has(n, m)} for m in METRICS
        }
        self.intervals = {metric: own for metric, own in found.items() if own}
        self.pairs = {m: own for m in self.intervals if compares and (own := study.pairs(m))}
        self.non_inferiority = {
            (metric, pair): study.non_inferiority(pair.a, pair.b, margin, metric).p_value
            for metric, own in self.pairs.items()
            for pair in own
            if margin is not None
        }

    def label(self, name: str) -> str:
        if name.isdigit() and name in self._study.modalities:
            return self._say("Modality {name}", name=name)
        return self._say(READERS) if name == READERS else name

    def _noun(self, name: str) -> str:
        return "the readers" if name == READERS else naming.set_apart(self.label(name))

    def cutoffs(self) -> list[str]:
        """A sentence for each cut-off that splits ratings."""
        study, found = self._study, dict[str, list[str]]()
        for name in [name for name in study.thresholds if study.has(name, "auc")]:
            roc = next(iter(study.rocs[name].values()))
            sign, given = "≥" if roc.direction == "higher" else "≤", study.thresholds[name]
            number = given if isinstance(given, str) else self._say.numbers.given(given)
            found.setdefault(f"{sign} {number}", []).append(self._noun(name))
        return [
            f"For {series(own)}, a score {cut} counted as positive." for cut, own in found.items()
        ]

    def values(self) -> list[str]:
        """The estimates, for the alternative text."""
        return [
            f"{heading(metric, self._say.english)}: "
            + "; ".join(
                map(
                    " ".join,
                    zip(own, self._say.english.column(own.values(), kind_of(metric)), strict=True),
                )
            )
            + "."
            for metric, own in self.intervals.items()
        ]

    def margin(self, metric: str) -> str:
        """In the units of that metric's differences."""
        is_points = metric != "auc" and self._say.habits.percent
        return self._say.numbers.given(round((100 if is_points else 1) * (self._margin or 0), 12))

    def _counts(self, metric: str, rate: float) -> str:
        n, count = (
            self._study.n_pos if metric == "sensitivity" else self._study.n_neg,
            self._say.numbers.count,
        )
        return f"{count(round(rate * n))}/{count(n)}"

    def gaps(self, metric: str) -> list[str]:
        """The differences with their limits. Those of rates follow ``percent=``."""
        pairs, say = self.pairs[metric], self._say
        if metric == "auc" or not say.habits.percent:
            return differences(pairs, say)
        return say.column(
            [(100 * p.difference, 100 * p.low, 100 * p.high) for p in pairs], "plain", 1
        )

    def summary(self) -> list[Record]:
        """Each reader's estimates, and then their mean with its interval."""
        study, say, records = self._study, self._say, []
        for name, rocs in study.rocs.items():
            own = {m: found[name] for m, found in self.intervals.items() if name in found}
            section = self.label(name) if len(study.modalities) > 1 else ""
            section = say("Standalone") if section and name in study.standalone else section
            words: dict[str, Any] = {"unprinted": ["name"], "section": section}
            words |= {} if study.readers else {"headings": {"reader": say("Test")}}
            for reader in rocs if len(rocs) > 1 else ():
                values = {metric: (each.each or {})[reader] for metric, each in own.items()}
                printed = {
                    m: f"{say.column([v], 'rate', say.numbers.places)[0]} [{self._counts(m, v)}]"
                    for m, v in values.items()
                    if m != "auc"
                }
                records.append(Record({"name": name, "reader": reader, **values}, printed, **words))
            values = {
                k: v for metric, each in own.items() for k, v in columns(metric, each).items()
            }
            title = say("Mean") if len(rocs) > 1 else next(iter(rocs))
            notes = self.cutoffs()
            records.append(Record({"name": name, "reader": title, **values}, notes=notes, **words))
        return records

    def comparisons(self) -> list[Record]:
        say, records = self._say, []
        label = say(
            "{name} ({level} CI)", name=say("Difference"), level=say.level(self._study.level)
        )
        for metric, pairs in self.pairs.items():
            for pair, text in zip(pairs, self.gaps(metric), strict=True):
                values = {"metric": metric} | vars(pair) | {"method": str(pair.method)}
                values |= {"df": pair.method.options.get("df"), "difference_method": pair.method}
                notes = [f"No test where {pair.note}."] * bool(pair.note)
                if self._margin:
                    values["p_non_inferiority"] = self.non_inferiority[metric, pair]
                    notes.append(self.margin_text())
                unprinted = ["metric", "b", "paired", "method", "note", "df"]
                unprinted += ["p_adjusted"] * (not self.is_adjusted)
                printed = {"a": f"{self.label(pair.a)} − {self.label(pair.b)}", "difference": text}
                section = heading(metric, say)
                section += ", percentage points" * bool(metric != "auc" and say.habits.percent)
                headings = {"a": say("Comparison"), "difference": label}
                records.append(Record(values, printed, unprinted, notes, section, headings))
        return records

    @property
    def is_adjusted(self) -> bool:
        return bool(self._study.adjust and any(own[1:] for own in self.pairs.values()))

    def has_several_pairs(self) -> bool:
        return sum(map(len, self.pairs.values())) > 1

    def margin_text(self) -> str:
        say, level = self._say, (1 - self._study.level) / 2
        pairs = dict.fromkeys(
            f"of {self._noun(p.a)} to {self._noun(p.b)}" for _, p in self.non_inferiority
        )
        points = say.numbers.given(round(100 * (self._margin or 0), 12))
        margins = dict.fromkeys(
            f"{self.margin(m)} in AUC" if m == "auc" else f"{points} percentage points"
            for m in self.pairs
        )
        return (
            f"Non-inferiority {series(pairs)} was tested at a margin of {' or '.join(margins)}, "
            f"one-sided at the {say.level(level)} level."
        )

    def design(self) -> str:
        study, subjects = self._study, self._say.habits.subjects
        alone = list(map(self._noun, study.standalone))
        if not study.readers:
            return f"All {subjects} had each test ({series(alone)})."
        read = f"Each of {len(study.readers)} readers" if study.readers[1:] else "One reader"
        under = f" in each modality ({series(study.modalities)})" if study.modalities[1:] else ""
        scored = f"; they were also scored by {series(alone)}" if alone else ""
        return f"{read} assessed all {subjects}{under}{scored}."

    def _uses(self) -> list[tuple[str, stats.Method]]:
        """Each kind of interval or test that was made, with its method."""
        found = []
        for metric, own in self.intervals.items():
            for name, each in [item for item in own.items() if not item[1].note]:
                single = "the AUC" if metric == "auc" else "the sensitivity and specificity"
                is_mean = len(self._study.rocs[name]) > 1
                alone = "each test" if self._study.standalone[1:] else self._noun(name)
                whose = "the means" if is_mean else f"{single} of {alone}"
                found.append((f"confidence intervals for {whose}", each.method))
        pairs = (pair for own in self.pairs.values() for pair in own if not pair.note)
        return found + [
            (
                f"{self._say.numbers.conventions.p_letter} values (two-sided) and intervals of "
                "differences",
                p.method,
            )
            for p in pairs
        ]

    def methods(self) -> list[Statement]:
        study, say, texts = self._study, self._say, list[Any]()
        found = [
            Statement(Topic.CASES, self.design()),
            *cases.design_methods({"": study.sample}, say),
        ]
        texts += [(sentence,) for sentence in self.cutoffs()]
        nouns = {"auc": "area under the empirical receiver operating characteristic curve (AUC)"}
        if study.readers[1:]:
            measured = series(nouns.get(metric, metric) for metric in study.metrics)
            texts.append(
                (
                    f"The {measured} of each reader {'were' if study.metrics[1:] else 'was'} "
                    "averaged over the readers.",
                )
            )
        served: dict[str, dict[str, None]] = {}  # by method, what it gave
        cited = list[references.Reference]()
        for what, method in self._uses():
            words, works = methods_in_words({"": method}, say)
            served.setdefault(words, {})[what] = None
            cited += works
        for words, uses in served.items():
            texts.append((f"We computed {series(uses)} by {words}.", tuple(cited)))
        if self.is_adjusted:
            holm, p = references.HOLM, say.numbers.conventions.p_letter
            texts.append(
                (
                    f"Within each measure, {p} values were also adjusted by Holm's method "
                    f"({holm.label}).",
                    (holm,),
                )
            )
        texts += [(self.margin_text(),)] if self._margin else []
        return found + [Statement(Topic.DISCRIMINATION, *each) for each in texts]

    def results(self) -> list[Statement]:
        say, dropped = self._say, self.first.sample.n_dropped
        found = cases.counts({"": self.first}, say)
        if dropped:
            text = f"We excluded {naming.count(dropped, say)} with a missing read."
            found.append(Statement(Topic.MISSING, text))
        for metric, own in self.intervals.items():
            kind, noun, items = kind_of(metric), _NOUNS.get(metric, metric), []
            shown = say if metric == "auc" else say.in_percent
            places = shown.column_places(own.values(), kind)
            for name, each in own.items():
                values = list((each.each or {}).values())
                ends = [
                    in_sentence(each.without_limits(pick(values), 0), kind, places, shown)
                    for pick in (min, max)
                ]
                spread = [f"range of readers, {' to '.join(ends)}"] * (len(values) > 1)
                spread += [] if spread or metric == "auc" else [self._counts(metric, each.estimate)]
                items.append(
                    f"{in_sentence(each, kind, places, shown, *spread)} for {self._noun(name)}"
                )
            is_mean = any(len(self._study.rocs[name]) > 1 for name in own)
            text = f"The {'mean ' * is_mean}{noun} was {clauses(items)}."
            text += "".join(
                f" {self._difference(metric, pair)}" for pair in self.pairs.get(metric, ())
            )
            found.append(Statement(Topic.DISCRIMINATION, text))
        return found

    def _difference(self, metric: str, pair: stats.Pair) -> str:
        say, is_rate = self._say, metric != "auc"
        ends = [(100 if is_rate else 1) * each for each in (pair.difference, pair.low, pair.high)]
        places = (
            1
            if is_rate
            else say.column_places(
                [(p.difference, p.low, p.high) for p in self.pairs[metric]], "difference"
            )
        )
        number, limits = say.parts(ends[0], ends[1], ends[2], "difference", places)
        notes = [f"no test, since {pair.note}"]
        if not pair.note:
            notes = [say.labelled(limits, self._study.level), say.p(pair.p_value)]
            notes += [f"adjusted {say.p(pair.p_adjusted)}"] * self.is_adjusted
            if self._margin:
                notes.append(f"non-inferiority {say.p(self.non_inferiority[metric, pair])}")
        if discordant := pair.method.options.get("discordant"):
            notes.append("discordant pairs, {} and {}".format(*map(say.numbers.count, discordant)))
        name = f"{self._noun(pair.a)} minus {self._noun(pair.b)}"
        number += " percentage points" * is_rate
        return f"The difference, {name}, was {number} ({'; '.join(notes)})."
