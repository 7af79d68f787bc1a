"""One measure of every curve, and what the Methods and the Results say of it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

from rocplots.draw import Wording
from rocplots.draw.text.numbers import Kind
from rocplots.inputs import DEFAULT_NAME, CurveKey
from rocplots.publish.prose import naming
from rocplots.publish.prose.method_words import methods_in_words
from rocplots.publish.prose.naming import MOST_LISTED, clauses, series
from rocplots.publish.prose.statements import Statement, Topic
from rocplots.references import BLANCHE, Reference
from rocplots.stats import Band, Interval, ThresholdBand
from rocplots.stats.methods import NO_METHOD

UNATTAINABLE_SYMBOL = "†"
UNATTAINABLE_NOTE = (
    "† Not attainable: no cut-off gives this value, which is interpolated across tied scores."
)


@dataclass(frozen=True)
class Measure:
    column: str  # of a data frame
    heading: str  # of a printed table, in the author's words
    noun: str  # which can follow "the"
    definition: str  # a sentence for the Methods
    kind: Kind = "area"
    best: Literal["high", "low"] | float = "high"  # or the ideal value
    topic: Topic = Topic.DISCRIMINATION
    references: tuple[Reference, ...] = ()  # that the definition cites
    footnote: str = ""  # for a printed table, if its heading does not define it
    legend_heading: str = ""  # if it differs from `heading`


@dataclass(frozen=True)
class Estimates:
    measure: Measure
    intervals: Mapping[str, Interval]
    keys: Mapping[str, CurveKey]
    is_shown: bool = True  # on the figure
    #: For each curve whose estimate no threshold attains, the best value that one does attain.
    attainable: Mapping[str, float] = frozendict()

    @property
    def over(self) -> str:
        """What the estimates are means of: "runs", "folds" or nothing."""
        return next((each.over for each in self.intervals.values() if not math.isnan(each.sd)), "")

    @property
    def has_sd(self) -> bool:
        """Whether a figure or table gives standard deviations in place of limits."""
        are_bare = all(math.isnan(each.low) for each in self.intervals.values())
        return self.over == "runs" or bool(self.over and are_bare)

    @property
    def as_printed(self) -> Mapping[str, Interval]:
        if not self.has_sd:
            return self.intervals
        return {n: replace(each, low=math.nan, high=math.nan) for n, each in self.intervals.items()}

    @property
    def noun(self) -> str:
        return "mean " * bool(self.over) + self.measure.noun


def auc_measure(say: Wording) -> Measure:
    if say.habits.is_timed:
        definition = (
            "Discrimination was measured by the area under the cumulative/dynamic time-dependent "
            "receiver operating characteristic curve (AUC), with inverse probability of censoring "
            f"weights from the reverse Kaplan-Meier estimator ({BLANCHE.label})."
        )
        return Measure("auc", say("AUC"), "AUC", definition, references=(BLANCHE,))
    definition = (
        "Discrimination was measured by the area under the empirical receiver operating "
        "characteristic curve (AUC)."
    )
    return Measure("auc", say("AUC"), "AUC", definition)


def in_sentence(interval: Interval, kind: Kind, places: int, say: Wording, *more: str) -> str:
    """Such as "0.84 (95% CI 0.78–0.89)", with any SD before the limits and `more` after them."""
    number, limits = say.parts(interval.estimate, interval.low, interval.high, kind, places, "%")
    [spread] = say.format_sds([interval.sd], kind, places)
    notes = [f"SD {spread}"] * (not math.isnan(interval.sd))
    notes += [say.labelled(limits, interval.level)] * bool(limits)
    return f"{number} ({'; '.join([*notes, *more])})" if notes or more else number


def methods_of(found: Sequence[Estimates], say: Wording) -> list[Statement]:
    """What each measure is, and then how the intervals of those of one topic were made."""
    statements = []
    for topic, run in groupby(
        sorted(found, key=lambda e: e.measure.topic), lambda e: e.measure.topic
    ):
        nouns, cited, measures = dict[str, list[str]](), list[Reference](), list(run)
        for each in measures:
            statements.append(Statement(topic, each.measure.definition, each.measure.references))
            if used := {n: i.method for n, i in each.intervals.items() if i.method != NO_METHOD}:
                words, works = methods_in_words(used, say)
                nouns.setdefault(words, []).append(f"the {each.noun}")
                cited += works
        text = (
            "were computed " + clauses(f"for {series(v)} by {k}" for k, v in nouns.items())
            if nouns
            else ""
        )
        if len(nouns) == 1:
            [(how, own)] = nouns.items()
            text = f"for {series(own) if len(own) < 3 else 'these'} were computed by {how}"
        statements += (
            [Statement(topic, f"Confidence intervals {text}.", (*cited,))] if nouns else []
        )
        statements += [Statement(topic, text) for text in describe_missing(measures)]
    return statements


def results_of(found: Estimates, say: Wording) -> list[Statement]:
    """A sentence for each cohort or, if those are many, for each model."""
    keys, intervals = found.keys, found.intervals
    places = say.column_places(found.as_printed.values(), found.measure.kind)
    are_classes = len({keys[name].label for name in intervals}) > 1
    is_by_cohort = naming.has_paragraphs(keys.values())
    has_models = len({key.model for key in keys.values()}) > 1
    lines: dict[tuple[tuple[str, ...], str], dict[str, str]] = {}
    for name in intervals:
        key = keys[name]
        whose = f" of {naming.model(key)}" * (
            key.model != DEFAULT_NAME and (has_models or not are_classes)
        )
        where = naming.where(key, say, is_by_cohort)
        if are_classes:
            whose, item = whose + where, f" for {key.label}"
        elif is_by_cohort and not key.when:
            whose, item = ("", f" for {naming.model(key)}") if has_models else (whose, "")
        else:
            item = where
        lines.setdefault((naming.cohort_of(key) if is_by_cohort else (), whose), {})[name] = item
    statements = []
    for (cohort, whose), items in lines.items():
        subject = f"The {found.noun}{whose}"
        known = [name for name in items if not math.isnan(intervals[name].estimate)]
        overall_values = []
        if is_range := len(known) > MOST_LISTED + 4:
            if any(keys[name].factor for name in known):
                overall_values = [
                    in_sentence(intervals[name], found.measure.kind, places, say) + items[name]
                    for name in known
                    if keys[name].factor is None
                ]
            known = [pick(known, key=lambda name: intervals[name].estimate) for pick in (min, max)]
        values = [
            in_sentence(intervals[n], found.measure.kind, places, say) + items[n] for n in known
        ]
        texts = [f"{subject} was {clauses(values)}."] if values else []
        texts = [f"{subject} ranged from {' to '.join(values)}."] if is_range else texts
        if overall_values:
            texts.insert(0, f"{subject} was {clauses(overall_values)}.")
        texts += [
            f"{subject} is not given{item}, since {intervals[name].note}."
            for name, item in items.items()
            if math.isnan(intervals[name].estimate) and intervals[name].note
        ]
        for note, names in _group_by_note(known, found).items():
            scope = "" if names == known else " or".join(items[name] for name in names)
            texts.append(f"It has no interval{scope}: {note}.")
        if flagged := [name for name in known if name in found.attainable]:
            values = [
                say.with_limits(found.attainable[n], math.nan, math.nan, "rate", places) + items[n]
                for n in flagged
            ]
            texts.append(
                "Where it is interpolated across tied scores and so not attainable, the best "
                f"value at a cut-off was {clauses(values)}."
            )
        statements += [Statement(found.measure.topic, text, cohort=cohort) for text in texts]
    return statements


def _group_by_note(names: Sequence[str], estimates: Estimates) -> dict[str, list[str]]:
    """Group those of `names` that have no interval by the reason for that."""
    groups: dict[str, list[str]] = {}
    for name in names:
        if note := estimates.intervals[name].note:
            groups.setdefault(note, []).append(name)
    return groups


def describe_missing(shown: Sequence[Estimates], may_omit_nouns: bool = False) -> list[str]:
    """Give each reason for a missing estimate or interval.

    With `may_omit_nouns`, a reason that holds for all of `shown` does not list the measures.
    """
    nouns: dict[tuple[str, str, str], list[str]] = {}
    for estimates in shown:
        names_by_reason: dict[tuple[str, str], list[str]] = {}
        for name, interval in estimates.intervals.items():
            if interval.note and not estimates.has_sd:
                missing = "estimate" if math.isnan(interval.estimate) else "interval"
                names_by_reason.setdefault((missing, interval.note), []).append(name)
        for (missing, note), names in names_by_reason.items():
            nouns.setdefault((missing, naming.whose(names), note), []).append(
                estimates.measure.noun
            )
    sentences = []
    for (missing, curves, note), measures in nouns.items():
        is_general = may_omit_nouns and missing == "interval" and len(measures) == len(shown)
        scope = "" if is_general else f" of the {series(dict.fromkeys(measures))}"
        sentences.append(f"No {missing}{scope} is given{curves}: {note}.")
    return sentences


def band_methods(
    found: Mapping[str, Band | ThresholdBand], topic: Topic, say: Wording
) -> list[Statement]:
    if not found:
        return []
    words, works = methods_in_words({name: band.method for name, band in found.items()}, say)
    kind = getattr(next(iter(found.values())), "kind", "pointwise").capitalize()
    return [Statement(topic, f"{kind} confidence bands were computed by {words}.", works)]
