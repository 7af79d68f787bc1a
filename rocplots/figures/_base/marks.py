"""Marked cut-offs, and the label of each."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Decimal
from typing import Any

import numpy as np

from rocplots.draw import Curve, Marker, Pen, Row, ThresholdLine, Wording
from rocplots.inputs import Sample
from rocplots.publish.tables.columns import RATES, heading
from rocplots.stats import ROC, OperatingPoint, Rule
from rocplots.stats.thresholds.rules import CONSTRAINTS, ClassifierThreshold, DefaultThreshold

_CRITERIA = {
    "youden": "J",
    "f1": "F1",
    "fbeta": "F{beta}",
    "mcc": "MCC",
    "accuracy": "Accuracy",
    "cost": "Cost",
}
_RULES = {"closest": "Closest to the corner", "cost": "Least cost", "custom": "Own criterion"}
_RULE_OUT_LABELS = ("rule out", "rule-out")
_SIDE_NOTES = {
    "above": "{label} is a negative result: values at or above its cut-off count as positive.",
    "below": "{label} is a negative result: values at or below its cut-off count as positive.",
}
_OPPOSITE = str.maketrans("≥≤", "<>")
_TYPED_DIGITS = 4  # a specified threshold of no more prints as it was typed


@dataclass(frozen=True)
class Mark:
    roc: ROC
    rule: Rule
    point: OperatingPoint
    title: str = ""  # the author's name for it
    side: str | None = None  # "above" or "below", if the mark states which side `title` names
    chosen_in: str = ""  # under ``train=``, where its threshold comes from
    is_applied: bool = False  # whether the rows that it was chosen on differ from those of `roc`
    is_pooled: bool = False  # whether those rows span several subgroups or panels
    runs: Mapping[str, Mark] | None = None  # if it is their mean

    @property
    def is_shown(self) -> bool:
        """A best J that is not above 0 is no cut-off at all."""
        return self.rule.name != "youden" or self.is_applied or self.point.youden > 0

    def metric(self, name: str, **params: Any) -> float:
        return self.point.metric(name, **params)

    @property
    def vertex(self) -> int:
        """The position of this point among the curve's vertices."""
        by_tpr = int(self.roc.tpr.searchsorted(self.point.tpr))
        by_fpr = int(self.roc.fpr.searchsorted(self.point.fpr))
        return min(max(by_tpr, by_fpr), len(self.roc.tpr) - 1)

    def number(self, threshold: float, say: Wording, gap: float | None = None) -> str:
        levels = self.roc.sample.levels
        if levels is not None and 0 <= threshold < len(levels):
            rounded = math.floor if self.roc.direction == "lower" else math.ceil
            return levels[min(rounded(threshold), len(levels) - 1)]
        if gap is None:
            return say.numbers.given(float(f"{threshold:.{say.numbers.places}g}"))
        if not self.rule.chosen_on_data:
            threshold = self._shortened(threshold)
            gap = math.nextafter(threshold, -math.inf)
        return say.numbers.cutoff(threshold, gap)

    @property
    def place(self) -> float:
        """Where its line is drawn: at the number printed, which splits the cases the same way."""
        threshold = self.point.threshold
        if self.roc.sample.levels is not None or math.isinf(threshold):
            return float(threshold)
        return float(self.number(threshold, Wording(), self.point.threshold_gap).replace("−", "-"))

    def _shortened(self, threshold: float) -> float:
        """The number of the fewest digits that splits the cases as a specified one does."""
        exact = Decimal(str(threshold)).normalize()
        if not exact.is_finite() or len(exact.as_tuple().digits) <= _TYPED_DIGITS:
            return threshold
        for exponent in range(min(exact.adjusted(), 0), int(exact.as_tuple().exponent), -1):
            for rounding in (ROUND_HALF_EVEN, ROUND_FLOOR, ROUND_CEILING):
                point = self.roc.at(float(exact.quantize(Decimal(1).scaleb(exponent), rounding)))
                if (point.tp, point.fp) == (self.point.tp, self.point.fp):
                    return point.threshold
        return threshold

    @property
    def positive_side(self) -> str:
        """The side of the threshold, "above" or "below", whose cases are predicted positive."""
        is_below = (self.roc.direction == "lower") != _counts_down(self.roc.sample)
        return "below" if is_below else "above"

    @property
    def labelled_side(self) -> str:
        """The side that `title` names: `side`, or else the positive one except for "Rule out"."""
        if self.side is None and self.title.casefold() in _RULE_OUT_LABELS:
            return "above" if self.positive_side == "below" else "below"
        return self.side or self.positive_side

    def cut(self, say: Wording) -> str:
        """The inequality of the labelled side, such as "< 103", for figures, tables and text."""
        inequality = self.format_positive_side(say)
        is_positive_side = self.labelled_side == self.positive_side
        return inequality if is_positive_side else inequality.translate(_OPPOSITE)

    def format_positive_side(self, say: Wording) -> str:
        """The inequality that the cases predicted positive satisfy."""
        if self.roc.sample.is_predicted:
            return say("as predicted")
        if math.isinf(self.point.threshold) and self.point.tp + self.point.fp == 0:
            return say("no case positive")
        sign = "≤" if self.positive_side == "below" else "≥"
        return f"{sign} {self.number(self.point.threshold, say, self.point.threshold_gap)}"

    def describe_side(self, say: Wording) -> list[str]:
        """A sentence on what the rates count as positive, if the other side is the one printed."""
        if self.labelled_side == self.positive_side or self.roc.sample.is_predicted:
            return []
        template = _SIDE_NOTES[self.positive_side]
        label = f"“{self.title}”" if self.title else say("The side printed")
        return [say(template, label=label)]

    def criterion(self, say: Wording) -> str:
        """How it came about, for a cell of a table."""
        if self.roc.sample.is_predicted:
            return say("Prediction")
        if isinstance(self.rule, ClassifierThreshold):
            return say("Classifier")
        if not self.rule.chosen_on_data:
            return say("Default" if isinstance(self.rule, DefaultThreshold) else "Specified")
        if self.rule.name in CONSTRAINTS:
            sign = "≤" if self.rule.name == "fpr" else "≥"
            return f"{heading(self.rule.name, say)} {sign} {say.numbers.given(self.rule.value)}"
        return (
            say(_RULES[self.rule.name])
            if self.rule.name in _RULES
            else heading(self.rule.name, say)
        )

    def _judged_by(self, rule: Rule | None) -> Rule:
        """On other cases, a cut-off may miss its bound, so both rates show."""
        return Rule("threshold", 0) if self.chosen_in else rule or self.rule

    def metrics(self, say: Wording, rule: Rule | None = None) -> dict[str, str]:
        """How well the cut-off does, by its own criterion or that of `rule`, under short names."""
        rule, point = self._judged_by(rule), self.point
        places = say.numbers.digits or 2

        def brief(value: float, key: str) -> str:
            return say.column([value], "rate" if key in RATES else "plain", places)[0]

        if rule.name in _CRITERIA:
            name = say(_CRITERIA[rule.name], beta=say.numbers.given(rule.params.get("beta", 1)))
            return {name: brief(self.metric(rule.name, **rule.params), rule.name)}
        if rule.name == "fpr":  # at a low FPR, the third digit is the finding
            return {say("TPR"): say.rate(point.tpr)}
        if say.habits.is_machine_learning:
            return {say("TPR"): say.rate(point.tpr), say("FPR"): say.rate(point.fpr)}
        return {say("Se"): brief(point.tpr, "tpr"), say("Sp"): brief(point.specificity, "tpr")}

    def findings(self, say: Wording, rule: Rule | None = None) -> list[str]:
        """`metrics` as running text."""
        phrase = "{name} = {value}" if self._judged_by(rule).name in _CRITERIA else "{name} {value}"
        return [
            say(phrase, name=name, value=value) for name, value in self.metrics(say, rule).items()
        ]

    def named_cut(self, say: Wording) -> str:
        return f"{self.title} {self.cut(say)}".strip()

    def columns(self, say: Wording) -> dict[str, str]:
        """What the legend says where the label finds no room. There J would say too little."""
        rule = Rule("threshold", 0) if self.rule.name == "youden" else None
        cut = self.named_cut(say)
        columns = ({say("Cut-off"): cut} if cut else {}) | self.metrics(say, rule)
        if self._judged_by(None).name == "fpr":
            bound = say.numbers.given(self.rule.value * (100 if say.habits.percent else 1))
            heading = say("TPR at FPR {fpr}", fpr=bound + "%" * bool(say.habits.percent))
            columns[heading] = columns.pop(say("TPR"))
        return columns

    def label(self, say: Wording) -> str:
        cut, findings = self.named_cut(say), ", ".join(self.findings(say))
        return say("{cutoff} ({metric})", cutoff=cut, metric=findings) if cut else findings

    def marker(self, x: float, y: float, curve: Curve, row: Row, say: Wording) -> Marker:
        """The labelled point. The legend's `row` gets its columns, to fall back on."""
        marker = Marker(x, y, Pen(curve.pen.series), curve, self.label(say))
        row.swatch = row.swatch if row.marks else [*row.swatch, marker]
        row.marks = [*row.marks, self.columns(say)]
        return marker

    def line(self, label: str, **look: Any) -> ThresholdLine:
        """Solid for an optimum, and dashed for a given threshold."""
        return ThresholdLine(self.place, label, not self.rule.chosen_on_data, **look)


class MeanMark(Mark):
    """The mean of one mark in each run. Unless it was specified, each has its own threshold."""

    @classmethod
    def of(cls, roc: ROC, runs: Mapping[str, Mark]) -> MeanMark:
        first, points = next(iter(runs.values())), [mark.point for mark in runs.values()]
        means = {
            key: float(np.mean([getattr(p, key) for p in points])) for key in points[0].as_dict()
        }
        means["threshold"] = math.nan if first.rule.chosen_on_data else first.point.threshold
        point = replace(first.point, **means)  # type: ignore[arg-type]
        attributes: dict[str, Any] = vars(first) | {"roc": roc, "point": point, "runs": runs}
        return cls(**attributes)

    def metric(self, name: str, **params: Any) -> float:
        return float(np.mean([run.metric(name, **params) for run in (self.runs or {}).values()]))

    def format_positive_side(self, say: Wording) -> str:
        cuts = [run.format_positive_side(say) for run in (self.runs or {}).values()]
        return "" if self.rule.chosen_on_data else max(cuts, key=len)


def _counts_down(sample: Sample) -> bool:
    """Whether the categories are falling numbers, so that a later one is a smaller number."""
    try:
        return bool(sample.levels) and bool((np.diff(np.array(sample.levels, float)) < 0).all())
    except ValueError:
        return False


Marks = Mapping[str, Sequence[Mark]]


def is_auto(option: Any) -> bool:
    return isinstance(option, str) and option == "auto"


def shown(marks: Sequence[Mark]) -> list[Mark]:
    return [mark for mark in marks if mark.is_shown]
