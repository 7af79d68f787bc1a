"""Curves of many classes under their averages: shared by the ROC and precision-recall figures."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import Any, NamedTuple

from rocplots import draw, references, stats
from rocplots.figures import _base as base
from rocplots.figures._base.bundles import bundle_row, fade
from rocplots.figures._base.legends import fields_of, size_note
from rocplots.figures._base.repeats import count_of, member_records, repeat_counts
from rocplots.figures._base.study import members, points_of
from rocplots.inputs import (
    Array,
    InputError,
    Rows,
    as_list,
    mention,
    one_of,
    read_multiclass,
)
from rocplots.publish import captions
from rocplots.publish.prose import naming
from rocplots.publish.prose.cases import design_methods
from rocplots.publish.prose.estimates import Measure
from rocplots.publish.prose.naming import series
from rocplots.publish.prose.statements import Statement, Topic
from rocplots.publish.tables.records import Record

_MOST_NAMED = 10
_ONE_TABLE_UP_TO = 5
_AVERAGES = {
    "micro": ("Micro average", (3, 1.2), "X", 0.58),
    "macro": ("Macro average", (), "P", 1.0),
    "weighted": ("Weighted average", (1, 1), "h", 0.8),
    "one_vs_one": ("One-vs-one average", (4.5, 1, 1, 1), "d", 0.7),
}
_MEANINGS = {
    "micro": "The micro average pools all classes' scores.",
    "macro": "The macro average is the vertical mean of the class curves.",
    "weighted": "The weighted average weights each class curve by its share of cases.",
    "one_vs_one": "The one-vs-one average is Hand and Till's, over all pairs of classes.",
}


def read_classes(
    page: base.Page, y_true: Any, y_score: Any, classes: Any, kind: Any, ci: base.IntervalOptions
) -> dict[str, Any]:
    """The curves of each multiclass model, from their rows or as results of `kind`."""
    if y_score is None:
        return page.results(y_true, kind, ci, classes=classes)
    samples = read_multiclass(y_true, y_score, classes, page)
    return {name: stats.MulticlassROC(sample) for name, sample in samples.items()}


def read_averages(average: Any, allowed: Sequence[str]) -> list[str]:
    several = [] if average is None or average is False else as_list(average)
    several = ["micro", "macro"] if base.is_auto(average) else several
    return list(dict.fromkeys(one_of("average", name, allowed) for name in several))


class ClassView(NamedTuple):
    """What a figure draws of each class and average, and the members that give its number."""

    panel: str
    subject: str
    measure: Measure  # whose column is the member that has the estimate
    interval: str
    points: Callable[[Any], tuple[Array, Array]]
    axes: Callable[[], base.PanelData]


class ClassCurves:
    """Up to ten classes are all named. More become a faint bundle, with the `worst` named."""

    def __init__(
        self,
        result: Any,
        view: ClassView,
        averages: Sequence[str],
        worst: int,
        page: base.Page,
        ci: base.IntervalOptions,
    ) -> None:
        if not isinstance(worst, int) or not 0 <= worst <= _MOST_NAMED:
            raise InputError(
                f"{mention('worst')} must be a whole number from 0 to {_MOST_NAMED}, not {worst!r}."
            )
        self.sample, self._view, self._say, self._ci = result.sample, view, page.say, ci
        self._measure = measure = view.measure
        self.classes: dict[str, Any] = {
            f"class {label}" if str(label) in _AVERAGES else str(label): each
            for label, each in result.per_class.items()
        }
        self._absent = [
            str(label) for label in result.sample.classes if label not in result.per_class
        ]
        rocs = vars(result).get("roc", result).per_class.values()
        self._rocs = dict(zip(self.classes, rocs, strict=True))
        self._is_multilabel = isinstance(result, stats.MultilabelROC)
        self._noun = "labels" if self._is_multilabel else "classes"
        self.over = count_of(rocs)[1]
        self.averages = list(averages)
        self.results = self.classes | {name: getattr(result, name) for name in averages}
        self._estimates = {n: getattr(each, measure.column) for n, each in self.results.items()}
        self.named = list(self.classes)
        if len(self.classes) > _MOST_NAMED:
            self.named = sorted(self.named, key=self._estimates.__getitem__)[:worst]
            wanted = [] if page.highlight is None else map(str, as_list(page.highlight))
            self.named += [n for n in wanted if n in self.classes and n not in self.named]
        self._intervals: dict[str, stats.Interval] = {}

    def intervals(self, names: Iterable[str]) -> dict[str, stats.Interval]:
        for name in [name for name in names if name not in self._intervals]:
            read = attrgetter(self._measure.column)
            self._intervals[name] = self._ci.of(self.results[name], read, self._view.interval)
            for each in members(self._rocs[name]) if name in self._rocs else []:
                each.ranking.released()
        return {name: self._intervals[name] for name in names}

    def title(self, name: str, say: draw.Wording) -> str:
        if name in self.averages:
            return say(_AVERAGES[name][0])
        is_number = name.lstrip("-").replace(".", "", 1).isdigit()
        return (
            say("Label {name}" if self._is_multilabel else "Class {name}", name=name)
            if is_number
            else name
        )

    def note(self) -> list[str]:
        classes = self._say(
            f"{{count}} {self._noun}", count=self._say.numbers.count(len(self.classes))
        )
        return size_note(self.sample, self.sample.n_dropped, self._say, classes)

    def positives(self, name: str) -> list[str]:
        """How many cases have a label, among those where it is known."""
        if not (self._is_multilabel and self._say.habits.show_n and (roc := self._rocs.get(name))):
            return []
        count = self._say.numbers.count
        return [self._say("{n_pos} of {n} positive", n_pos=count(roc.n_pos), n=count(roc.n))]

    @property
    def is_clear(self) -> bool:
        """Whether there are few enough curves for each to have a band."""
        return len(self.classes) <= _MOST_NAMED

    def add_to(self, panel: base.PanelData) -> None:
        """Put all the curves in one panel, with their legend."""
        say, label = self._say, self._measure.heading
        curves = base.model_curves(
            {n: points_of(r, self._view.points) for n, r in self.results.items()}
        )
        for name, curve in curves.items():
            curve.pen = draw.Pen(name, 0.8)
            if name in self.averages:
                _, dashes, marker, strength = _AVERAGES[name]
                curve.pen = draw.Pen(None, 1.5, dashes, marker, strength)
                curve.zorder += 0.1 * (name != "macro")  # dashes show a solid line under them
            elif name not in self.named:
                fade(curve)
            curve.label = self.title(name, say) if curve.role == "lead" else None
        panel.layers += curves.values()
        listed = [*self.averages, *self.named]
        intervals = self.intervals(listed)
        table = base.estimate_table(label, intervals, say, curves)
        panel.legends = [table]
        for row, name in zip(table.rows, listed, strict=True):
            row.name = self.title(name, say)
            row.values = fields_of(intervals[name], self._measure.column)
        if bundle := [curve for curve in curves.values() if curve.role == "bundle"]:
            estimates = [self._estimates[name] for name in self.classes]
            count = len(estimates)
            table.add_guides([bundle_row(bundle[0], self._noun, count, estimates, say, "area")])
        elif len(self.named) > _ONE_TABLE_UP_TO and self.averages and not say.habits.label:
            # Under a heading of their own, classes need only their labels and run in columns.
            table.rows, rows = table.rows[: len(self.averages)], table.rows[len(self.averages) :]
            rows = [replace(row, name=name) for row, name in zip(rows, self.named, strict=True)]
            panel.legends.append(
                draw.Table(
                    rows, table.header, title=say("Label" if self._is_multilabel else "Class")
                )
            )
        panel.legends[-1].notes += self.note()

    def subject(self) -> str:
        what = "ROC curves" if self._is_multilabel else self._view.subject
        return f"{what} of {self._say.numbers.count(len(self.classes))} {self._noun}."

    def cases(self) -> str:
        sample, count = self.sample, self._say.numbers.count
        sizes = [roc.n_pos for roc in self._rocs.values()]
        each = " to ".join(dict.fromkeys(count(pick(sizes)) for pick in (min, max)))
        per = "positive per label" if self._is_multilabel else "per class"
        size = naming.size(sample, sample.n_cases, self._say)
        return f"{size}, with {each} {per}"

    def count_missing_labels(self) -> int:
        """The cases that a label lacks, summed over the labels."""
        if not self._is_multilabel:
            return 0
        return sum(self.sample.n_cases - roc.n for roc in self._rocs.values())

    def design(self, samples: Mapping[str, Rows], missing_label_count: int) -> list[str]:
        """For the caption. The arguments are those of all models and groups."""
        sample = self.sample
        sentences = captions.design(samples, self._say)
        if missing_label_count:
            sentences.append(
                "A missing value drops its case for that label alone "
                f"({self._say.numbers.count(missing_label_count)} in all)."
            )
        if sample.direction == "lower":
            sentences.append("Lower values indicate a class.")
        if self._absent:
            lack = "only one outcome:" if self._is_multilabel else "no cases: class"
            sentences.append(f"Left out for having {lack} {series(self._absent)}.")
        return sentences

    def statements(self, samples: Mapping[str, Rows], missing_label_count: int) -> list[Statement]:
        """For the Methods. The arguments are as in `design`."""
        opening = (
            "Each label was evaluated by itself."
            if self._is_multilabel
            else "Each class was evaluated against all the others."
        )
        meanings = [text for text in self.meanings() if not text.startswith("Faint")]
        cited = (references.HAND_TILL,) * ("one_vs_one" in self.averages)
        meanings = [
            text.replace("Till's", f"Till's ({references.HAND_TILL.year})") for text in meanings
        ]
        found = design_methods(samples, self._say)
        if missing_label_count:
            found[0] = Statement(
                Topic.MISSING, "A missing value excluded its case from that label alone."
            )
        return [
            Statement(Topic.CASES, opening),
            *found,
            *(Statement(Topic.DISCRIMINATION, text, cited) for text in meanings),
        ]

    def meanings(self) -> list[str]:
        """What the averages and the faint lines are."""
        sentences = [_MEANINGS[name] for name in self.averages]
        if self._is_multilabel:
            sentences = [
                s.replace("classes'", "labels'").replace("class curves", "labels' curves")
                for s in sentences
            ]
        elif "micro" in self.averages and not self.sample.rows_sum_to_one:
            sentences.append(
                "The rows of scores do not sum to 1, so the micro average assumes that their "
                "columns share one scale."
            )
        if (n_named := len(self.named)) < len(self.classes):
            lowest = sorted(self.classes, key=self._estimates.__getitem__)[:n_named] == self.named
            named = f"; the {n_named} lowest are named" * (lowest and n_named > 0)
            sentences.append(f"Faint lines are all {self._noun}{named}.")
        return sentences

    def _estimates_by_name(self) -> dict[str, dict[str, Any]]:
        found = self.intervals(self.results)
        return {name: base.columns(self._measure.column, each) for name, each in found.items()}

    def records(self, model: str | None) -> list[Record]:
        """The summary. Among several, the rows are named for their `model` too."""
        records = []
        for name, estimate in self._estimates_by_name().items():
            sizes = {k: getattr(self._rocs.get(name), k, math.nan) for k in ("n_pos", "n_neg")}
            values = {"name": name, **sizes, **repeat_counts(self.results[name]), **estimate}
            printed = {"class" if model else "name": self.title(name, self._say)}
            kind = self._say("Label" if self._is_multilabel else "Class")
            records.append(Record(values, printed, headings=dict.fromkeys(printed, kind)))
        return _of_model(records, model)

    def member_records(self, model: str | None) -> list[Record]:
        return _of_model(member_records(self.results, self._estimates_by_name()), model)


def _of_model(records: list[Record], model: str | None) -> list[Record]:
    if model is None:
        return records
    labels = (record.values["name"] for record in records)
    return [
        r.changed({"class": label}, name=f"{model}, {label}")
        for r, label in zip(records, labels, strict=True)
    ]
