"""The accuracy at each cut-off: a paper's Table 2, and the sentences that go with it."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from rocplots.draw.text.numbers import Kind
from rocplots.figures._base.cutoffs import (
    cases_between,
    choose_determiner,
    describe_training_rows,
    get_label_columns,
)
from rocplots.figures._base.data import FigureData, columns
from rocplots.figures._base.marking import find_marks
from rocplots.figures._base.marks import Mark, shown
from rocplots.figures._base.study import Study
from rocplots.figures._base.writing.combinations import (
    apparent_fit,
    combinations_in,
    describe_fitted_rows,
    format_aucs,
)
from rocplots.inputs import DEFAULT_NAME
from rocplots.publish import captions
from rocplots.publish.prose import naming
from rocplots.publish.prose.method_words import methods_in_words
from rocplots.publish.prose.naming import capitalised, series
from rocplots.publish.prose.statements import Statement, Topic
from rocplots.publish.tables.columns import heading
from rocplots.publish.tables.records import Record
from rocplots.references import Reference
from rocplots.stats import HorizonROC, Interval, Rule
from rocplots.stats.methods import NO_METHOD
from rocplots.stats.thresholds.cutoffs import CUTOFF_METRICS

#: The cell that each rate counts, and the other one in its denominator.
_CELLS = {
    "sensitivity": ("tp", "fn"),
    "specificity": ("tn", "fp"),
    "ppv": ("tp", "fp"),
    "npv": ("tn", "fn"),
}
_MOST_IN_TEXT = 16


class Point(NamedTuple):
    name: str
    mark: Mark
    intervals: Mapping[str, Interval]


def _counts(mark: Mark, rate: str) -> list[float]:
    return [getattr(mark.point, cell) for cell in _CELLS[rate]]


def _is_counted(mark: Mark) -> bool:
    """Whether its rates are ratios of its counts."""
    return not (mark.runs or mark.roc.sample.weighted or mark.roc.sample.is_timed)


class Accuracy:
    """A figure's cut-offs, with the limits that their thresholds would have if specified."""

    def __init__(self, figure: FigureData, study: Study) -> None:
        self._study, self._say, self._prevalence = study, figure.say, figure.prevalence
        self._marks = figure.marks
        if figure.unmarked:
            self._marks = find_marks("auto", study.rocs, default=figure.unmarked)
        self.points = [
            Point(name, mark, self._intervals(mark))
            for name, own in self._marks.items()
            for mark in shown(own)
        ]
        rates = [point.intervals[key] for point in self.points for key in _CELLS]
        widths = [each.high - each.low for each in rates if each.high > each.low]
        numbers = self._say.numbers
        self._places = self._say.places_for([(0.5, 0.0, float(np.median(widths or [1])))])
        if numbers.conventions.tenths_from is not None and numbers.digits is None:
            sizes = [sum(_counts(point.mark, key)) for point in self.points for key in _CELLS]
            self._places = 3 if min(sizes, default=0) >= numbers.conventions.tenths_from else 2

    def _intervals(self, mark: Mark) -> Mapping[str, Interval]:
        ci = self._study.ci
        if ci.method and not mark.runs:
            return mark.roc.cutoff(
                Rule.parse(mark.point), self._prevalence, **ci.sampling
            ).intervals
        at = {key: {"prevalence": self._prevalence} for key in ("ppv", "npv")}
        return {
            key: Interval.without_limits(mark.metric(key, **at.get(key, {})), ci.level)
            for key in CUTOFF_METRICS
        }

    def _places_of(self, key: str, places: int) -> int:
        return self._say.telling_places([point.intervals[key] for point in self.points], places)

    def _rate(self, point: Point, key: str, unit: str = "") -> tuple[str, str]:
        """Such as "75% (82/109)", and its limits. A rate that is no ratio of counts has none."""
        say, each, mark = self._say.in_percent, point.intervals[key], point.mark
        hits, misses = _counts(mark, key)
        rates = (other.intervals[key].estimate for other in self.points)
        decimals = say.widen_for_rates(rates, self._places_of(key, self._places))
        number, limits = say.parts(each.estimate, each.low, each.high, "rate", decimals, unit)
        is_stated = self._prevalence and key in ("ppv", "npv")
        if not _is_counted(mark) or is_stated or not hits + misses:
            return number, limits
        counts = {"hits": say.numbers.count(hits), "n": say.numbers.count(hits + misses)}
        return say("{percent} ({hits}/{n})", percent=number, **counts), limits

    def _cut(self, point: Point) -> str:
        """With the unit that the score's name gives."""
        unit = naming.split_unit(self._study.keys[point.name].model)[1]
        return naming.with_unit(point.mark.cut(self._say), unit)

    def records(self) -> list[Record]:
        say, study = self._say, self._study
        has_aucs = not any(sample.is_predicted for sample in study.samples.values())
        places = say.column_places(study.aucs.values(), "area") if has_aucs else 0
        records, notes = [], self._notes()
        for label, names in study.cohorts.items():
            section = self._section(label, names[0]) * (len(study.cohorts) > 1)
            for name in names:
                roc, model = study.rocs[name], study.keys[name].model
                own = [point for point in self.points if point.name == name]
                values: dict[str, Any] = {"name": name, "n_pos": roc.n_pos, "n_neg": roc.n_neg}
                first = {"name": naming.split_unit(model)[0] if own else model}
                first = {"name": say(model)} if model == DEFAULT_NAME else first
                if has_aucs:
                    values |= columns("auc", study.aucs[name])
                    first["auc"] = self._bracketed(study.aucs[name], "area", places)
                if fit := apparent_fit(roc):
                    values["auc_corrected"] = fit.corrected_auc
                if roc.sample.is_apparent:
                    number, _, rest = first["auc"].partition(" ")
                    first["auc"] = f"{number}* {rest}".strip()
                for at, point in enumerate(own or [None]):
                    printed = dict.fromkeys(first, "") if at else first
                    records.append(self._record(values, printed, point, notes, section))
        return records

    def _record(
        self,
        values: dict[str, Any],
        printed: dict[str, str],
        point: Point | None,
        notes: list[str],
        section: str,
    ) -> Record:
        say, printed = self._say, dict(printed)
        unprinted = ["n_pos", "n_neg", "auc_sd", "auc_corrected", "label", "side"]
        unprinted += ["tp", "fp", "tn", "fn"]
        if point:
            mark = point.mark
            values = values | get_label_columns(mark)
            values |= {
                key: getattr(mark.point, key) for key in ("threshold", "tp", "fp", "tn", "fn")
            }
            for key in CUTOFF_METRICS:
                values |= columns(key, point.intervals[key])
                if key in _CELLS:
                    number, limits = self._rate(point, key)
                    printed[key] = number + f" [{limits}]" * bool(limits)
                else:
                    printed[key] = self._bracketed(
                        point.intervals[key], "plain", self._places_of(key, 2)
                    )
            cut = self._cut(point) or say("by run")
            printed["threshold"] = f"{cut} ({mark.title})" if mark.title else cut
            if say.numbers.conventions.most_columns < 9:
                printed["name"] = f"{printed['name']} {printed['threshold']}".strip()
                unprinted.append("threshold")
        limited = [key for key in ("auc", *CUTOFF_METRICS) if key in values]
        level = say.level(self._study.ci.level)
        headings = {
            key: heading(key, say)
            if math.isnan(values[f"{key}_low"])
            else say("{name} [{level} CI]", name=heading(key, say), level=level)
            for key in limited
            if not (math.isnan(values[f"{key}_low"]) and self._study.ci.method and key != "auc")
        }
        headings["name"] = say("Model" if say.habits.is_machine_learning else "Test")
        return Record(values, printed, unprinted, notes, section=section, headings=headings)

    def _bracketed(self, each: Interval, kind: Kind, places: int) -> str:
        number, limits = self._say.parts(each.estimate, each.low, each.high, kind, places)
        return f"{number} [{limits}]" if limits else self._say.column([each], kind, places)[0]

    def _section(self, label: str | None, name: str) -> str:
        say, roc = self._say, self._study.rocs[name]
        key = roc.sample.key
        title = naming.section(key, say) or label
        sizes = f"{say.numbers.count(roc.n_pos)} of {naming.count(roc.n, say)}"
        left = (
            f"; {say.numbers.count(roc.n_at_risk)} at risk" if isinstance(roc, HorizonROC) else ""
        )
        return f"{title} ({sizes} {naming.had_outcome(say)}{left})"

    def _notes(self) -> list[str]:
        say, study = self._say, self._study
        notes = [each.text for each in self._choices()]
        if self.points:
            is_counted = all(_is_counted(point.mark) for point in self.points)
            is_worded = "{percent} ({hits}/{n})" in say.numbers.conventions.phrases
            notes[:0] = [say("Parentheses give the counts behind each percentage.")] * (
                is_counted and not is_worded
            )
            notes.append(self._predictive_values())
        if corrected := [
            self._describe_corrected_auc(name)
            for name in combinations_in(study)
            if study.samples[name].is_apparent
        ]:
            notes.append(
                "* Apparent AUC of a logistic regression on data to which it was fitted; "
                f"corrected for optimism, it was {series(corrected)}."
            )
        if any(study.samples[point.name].combination for point in self.points):
            notes.append("The cut-off of a combination is a predicted probability.")
        return notes

    def _describe_corrected_auc(self, name: str) -> str:
        study = self._study
        apparent, corrected = format_aucs(study, study.samples[name].combination)
        text = f"{corrected} for {naming.model(study.keys[name])}"
        if len(study.cohorts) > 1:
            text += f" in {describe_fitted_rows(study, name)}"
        return text if apparent_fit(study.rocs[name]) else f"{text} (apparent {apparent})"

    def _predictive_values(self) -> str:
        if self._prevalence:
            share = self._say.numbers.percent(self._prevalence)
            return f"Predictive values are for a prevalence of {share}, by Bayes' theorem."
        if self._say.habits.is_timed:
            return "Sensitivity, specificity and predictive values are weighted for censoring."
        kind = "weighted" if any(p.mark.roc.sample.weighted for p in self.points) else "observed"
        return f"Predictive values are for the {kind} prevalence."

    def _separately(self) -> str:
        keys, each = self._study.keys.values(), f"in each {naming.kind_of_group(self._say)}"
        if not any(key.when for key in keys):
            return each
        return f"{each} " * (len(set(map(naming.cohort_of, keys))) > 1) + "at each horizon"

    def _choices(self) -> list[Statement]:
        """How each cut-off came about, and what that means for its rates."""
        say, keys, by_rule = self._say, self._study.keys, dict[tuple[str, str], list[Point]]()
        for point in [each for each in self.points if not each.mark.roc.sample.is_predicted]:
            train = point.mark.chosen_in and naming.training_place(
                point.mark.chosen_in, keys.values(), say
            )
            rule = captions.cutoff_rule(
                point.mark.rule, say, describe_training_rows(point.mark, train)
            )
            rule = rule.replace("Youden's J", "Youden's index (sensitivity + specificity − 1)")
            if len(self._study.cohorts) > 1:
                rule = rule.replace("on these data", self._separately())
            by_rule.setdefault((point.mark.title, rule), []).append(point)
        texts = []
        for index, ((title, rule), alike) in enumerate(by_rule.items()):
            own = dict.fromkeys(keys[point.name].model for point in alike)
            is_some = len(own) < len({key.model for key in keys.values()})
            cuts = dict.fromkeys(map(self._cut, alike))
            kind = f"“{title}” " * bool(title) + "cut-off" + "s" * (len(cuts) > 1)
            kind += f" for {naming.models(keys[point.name] for point in alike)}" * is_some
            if len(cuts) == 1 and (len(by_rule) > 1 or not alike[0].mark.rule.chosen_on_data):
                kind += f" ({next(iter(cuts))})"
            is_identified = bool(title) or is_some or len(cuts) == 1
            determiner = choose_determiner(index, len(by_rule), is_identified)
            texts.append(f"{determiner} {kind} {'were' if len(cuts) > 1 else 'was'} {rule}.")
        texts += dict.fromkeys(text for p in self.points for text in p.mark.describe_side(say))
        if chosen := next((p.mark for p in self.points if p.mark.rule.chosen_on_data), None):
            where = chosen.chosen_in and naming.training_place(chosen.chosen_in, keys.values(), say)
            texts.append(
                f"Accuracy {f'in {where}' if where else 'at a cut-off chosen on the same data'} is "
                f"{'therefore ' * bool(where)}apparent, and may be optimistic."
            )
        texts += ["A cut-off was found in each run, and its rates were averaged."] * any(
            point.mark.runs for point in self.points
        )
        return [Statement(Topic.CUTOFF, text) for text in texts]

    def methods(self) -> list[Statement]:
        if not self.points:
            return []
        text = (
            "At each cut-off we computed sensitivity, specificity, predictive values and "
            "likelihood ratios."
        )
        statements = [*self._choices(), Statement(Topic.ACCURACY, text)]
        statements.append(Statement(Topic.ACCURACY, self._predictive_values()))
        stated = {"predictive values": "ppv"} if self._prevalence else {}
        parts, cited = [], list[Reference]()
        for noun, key in {
            "proportions": "sensitivity",
            **stated,
            "likelihood ratios": "lr_pos",
        }.items():
            used = {p.name: m for p in self.points if (m := p.intervals[key].method) != NO_METHOD}
            if used:
                words, works = methods_in_words(used, self._say)
                parts.append(f"for {noun} by {words}")
                cited += works
        if parts:
            text = f"Confidence intervals were computed {naming.clauses(parts)}."
            statements.append(Statement(Topic.ACCURACY, text, tuple(cited)))
        return statements

    def results(self) -> list[Statement]:
        say, keys, statements = self._say, self._study.keys, list[Statement]()
        has_paragraphs = naming.has_paragraphs(keys.values())
        stated_notes: set[str] = set()
        for point in self.points if len(self.points) <= _MOST_IN_TEXT else ():
            key, mark = keys[point.name], point.mark
            where = naming.where(key, say, has_paragraphs)
            whose = f" for {naming.model(key)}" * (key.model != DEFAULT_NAME) + where
            cut = self._cut(point)
            cut = (
                f"predicted probability {cut}"
                if self._study.samples[point.name].combination
                else cut
            )
            opening = "At the " + f"“{mark.title}” " * bool(mark.title) + f"cut-off{whose}"
            opening += f" ({cut})" * bool(cut)
            if mark.roc.sample.is_predicted:
                opening = capitalised(whose.strip() or "for the predicted classes")
            rates = (self._in_sentence(point, name) for name in ("sensitivity", "specificity"))
            text = "{}, sensitivity was {} and specificity {}.".format(opening, *rates)
            if self._prevalence and not any(
                math.isnan(point.intervals[name].estimate) for name in ("ppv", "npv")
            ):
                ppv, npv = (self._in_sentence(point, name) for name in ("ppv", "npv"))
                text += (
                    f" At the stated prevalence, the positive predictive value was {ppv} and the "
                    f"negative predictive value {npv}."
                )
            own = self._marks[point.name]
            if mark is own[-1] and (between := cases_between(own)):
                share = say.numbers.percent(between["share_between"], mark.roc.n)
                n = naming.count(between["n_between"], say)
                text += f" Between the two cut-offs lay {n} ({share})."
            cohort = naming.cohort_of(key) * has_paragraphs
            side_notes = [note for note in mark.describe_side(say) if note not in stated_notes]
            stated_notes.update(side_notes)
            statements += [
                Statement(Topic.ACCURACY, sentence, cohort=cohort)
                for sentence in (*side_notes, text)
            ]
        return statements

    def _in_sentence(self, point: Point, key: str) -> str:
        number, limits = self._rate(point, key, "%")
        if not limits:
            return number
        limits = self._say.labelled(limits, self._study.ci.level)
        return f"{number[:-1]}; {limits})" if number.endswith(")") else f"{number} ({limits})"
