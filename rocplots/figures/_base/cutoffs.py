"""The summary table, and the table and sentences of the marked cut-offs."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import fields
from functools import partial
from typing import Any

import numpy as np

from rocplots.draw import Wording
from rocplots.figures._base.data import FigureData
from rocplots.figures._base.legends import follow_up_counts
from rocplots.figures._base.marks import Mark, Marks, shown
from rocplots.figures._base.repeats import repeat_counts
from rocplots.figures._base.study import IntervalOptions
from rocplots.figures._base.writing.combinations import apparent_fit
from rocplots.publish import captions
from rocplots.publish.prose.follow_up import has_competing
from rocplots.publish.prose.naming import series
from rocplots.publish.tables.model import method_notes
from rocplots.publish.tables.records import Record
from rocplots.stats import ROC, OperatingPoint, Rule
from rocplots.stats.results import IntervalMethod
from rocplots.stats.thresholds.confusion import called_positive
from rocplots.stats.thresholds.metrics import PREVALENCE_METRICS
from rocplots.stats.thresholds.rules import CONSTRAINTS

_APPARENT = "Rates at a cut-off chosen on the same data are apparent, and tend to be optimistic."
_OUT_OF_BAG = "Out of bag: on the cases left out when the cut-off is chosen again in each resample."
_NO_INTERVAL = "The cut-off has no interval, since {reason}."
_WEIGHTED = "Rates use sampling weights, and counts are of cases."
_CENSORED = "Rates are weighted for censoring, and counts leave out those censored by the horizon."
_MEANS = "A mark is found in each run, and its rates and counts are their means."
_STATED_PREVALENCE = (
    "PPV, NPV, F1, accuracy and MCC are at the stated prevalence; other values are as observed."
)
_BETWEEN = "Between: the cases that one of the two cut-offs calls positive, and the other negative."
_TRAINED = (
    "Cut-offs were chosen in {name}, whose rates are apparent, and applied unchanged elsewhere."
)
_FITTED = (
    "A combination's AUC is apparent where it was fitted, and its interval ignores that fit. The "
    "corrected AUC allows for optimism, by the bootstrap (Harrell et al. 1996)."
)
_CORRECTED_CALIBRATION = (
    "Where a combination was fitted, its calibration slope is corrected for optimism, and its "
    "calibration-in-the-large and O:E ratio, which are 0 and 1 by construction, are omitted."
)
_TRAINING_SUBGROUP = "A combination's performance is apparent in subgroups of its training rows."
_AT_PREVALENCE = [
    field.name for field in fields(OperatingPoint) if field.name in PREVALENCE_METRICS
]
_MINOR = "tp fp tn fn fpr tpr f1 accuracy mcc lr_pos lr_neg youden".split()  # noqa: SIM905


def summary_records(
    rocs: Mapping[str, ROC],
    estimates: Mapping[str, Mapping[str, Any]],
    marks: Marks,
    say: Wording,
    prevalence: float | None = None,
) -> list[Record]:
    """A row for each curve and mark."""
    records = []
    follow_up_details = [
        "n_neg",
        "n_censored",
        *["n_competing"] * (not has_competing(rocs.values())),
    ]
    for name, roc in rocs.items():
        base = {
            "name": name,
            "n_pos": roc.n_pos,
            "n_neg": roc.n_neg,
            **follow_up_counts(roc),
            **repeat_counts(roc),
            **estimates[name],
            **({"auc_error_bound": roc.auc_error_bound} if roc.sample.tally else {}),
        }
        base |= (
            {"auc_corrected": fit.corrected_auc}
            if (fit := apparent_fit(roc)) and "auc" in base
            else {}
        )
        fitted = [say(_FITTED)] if "auc_corrected" in base else []
        if fit and "slope" in base:
            fitted.append(say(_CORRECTED_CALIBRATION))
        if roc.sample.is_apparent and not fit:
            fitted.append(say(_TRAINING_SUBGROUP))
        printed = {k: _cut_at(roc, v, say) for k, v in base.items() if k.endswith("_threshold")}
        between = cases_between(marks.get(name, []))
        unsaid = ["auc_error_bound", *follow_up_details * roc.sample.is_timed]
        for mark in shown(marks.get(name, [])):
            values = base | _origin(mark) | mark.point.as_dict()
            values |= {k: mark.metric(k, prevalence=prevalence) for k in _AT_PREVALENCE}
            values |= {"ppv_npv_prevalence": prevalence} if prevalence else {}
            minor = [
                key
                for key in _MINOR
                if key not in base and all(m.rule.name != key for m in marks[name])
            ]
            values |= between
            minor += [*unsaid, "chosen_in", "side", *["rule"] * (len(marks[name]) == 1)]
            notes = fitted + mark_notes(mark, say) + [say(_BETWEEN)] * bool(between)
            notes += [say(_STATED_PREVALENCE)] if prevalence else []
            cut = {"threshold": mark.cut(say) or say("by run"), "rule": mark.criterion(say)}
            records.append(Record(_with_level(values, mark), printed | cut, minor, notes))
        if not shown(marks.get(name, [])):
            records.append(
                Record(
                    base | ({"threshold": math.nan} if marks.get(name) else {}),
                    printed,
                    unsaid,
                    notes=fitted,
                )
            )
    return records


def get_label_columns(mark: Mark) -> dict[str, str]:
    """The table columns of a mark's label and of the side that it names, if it has either."""
    label = {"label": mark.title} if mark.title else {}
    return label | ({"side": mark.labelled_side} if mark.title or mark.side else {})


def _origin(mark: Mark) -> dict[str, Any]:
    training = {"chosen_in": mark.chosen_in} if mark.chosen_in else {}
    return get_label_columns(mark) | {"rule": mark.rule.name} | training


def describe_training_rows(mark: Mark, cohort: str) -> str:
    """The rows that a mark was chosen on under ``train=``, whose cohort is called `cohort`."""
    if not mark.chosen_in:
        return ""
    rows = f"{cohort} as a whole" if mark.is_pooled else cohort
    return f"{rows} at each horizon" if mark.roc.sample.key.when else rows


def choose_determiner(rule_index: int, rule_count: int, is_identified: bool) -> str:
    """The word before the cut-offs of one rule. "The" needs a label or model to identify them."""
    if rule_count == 1 or is_identified:
        return "The"
    return "Other" if rule_index else "Some"


def mark_notes(mark: Mark, say: Wording) -> list[str]:
    notes = [say(_WEIGHTED)] * mark.roc.sample.weighted + [say(_MEANS)] * bool(mark.runs)
    notes += [say(_CENSORED)] * mark.roc.sample.is_timed + mark.describe_side(say)
    if mark.chosen_in:
        return [say(_TRAINED, name=mark.chosen_in), *notes]
    return [say(_APPARENT)] * mark.rule.chosen_on_data + notes


def cases_between(marks: Sequence[Mark]) -> dict[str, float]:
    """The cases between a rule-out and a rule-in mark: two that are named, or bound each rate."""
    bounds = {
        mark.rule.name in ("sensitivity", "tpr") for mark in marks if mark.rule.name in CONSTRAINTS
    }
    if len(shown(marks)) != 2 or not (all(mark.title for mark in marks) or len(bounds) == 2):
        return {}
    first, second = marks
    if (sample := first.roc.sample).is_timed:  # whose tables lack the censored cases
        between = np.not_equal(*(called_positive(sample, mark.point) for mark in marks))
        n_between = between.sum() if sample.counts is None else sample.counts[between].sum()
        share = float(np.average(between, weights=sample.weight))
        return {"n_between": int(n_between), "share_between": share}
    count = first.point.tp + first.point.fp - second.point.tp - second.point.fp
    share = first.metric("positive_rate") - second.metric("positive_rate")
    return {"n_between": abs(count), "share_between": abs(share)}


def _cut_at(roc: ROC, threshold: float, say: Wording) -> str:
    """An observed threshold, printed as a chosen cut-off is."""
    levels = roc.sample.levels
    point = roc.at(levels[int(threshold)] if levels and math.isfinite(threshold) else threshold)
    return Mark(roc, Rule("youden"), point).cut(say)


def _with_level(values: dict[str, Any], mark: Mark) -> dict[str, Any]:
    """An ordered categorical's threshold is a code, so its name goes beside it."""
    if mark.roc.sample.is_predicted:
        return values | {"rule": "predicted", "threshold": math.nan}
    if mark.roc.sample.levels is None or math.isnan(mark.point.threshold):
        return values
    return values | {"category": mark.number(mark.point.threshold, Wording())}


def add_cutoffs(figure: FigureData, marks: Marks, prevalence: float | None = None) -> None:
    """Offer the table of cut-offs, and say in the caption how each came about."""
    say, figure.marks, figure.prevalence = figure.say, marks, prevalence
    flat = [mark for each in marks.values() for mark in shown(each)]
    if hidden := {m.roc.name: None for each in marks.values() for m in each if not m.is_shown}:
        whose = f" of {series(hidden)}" if len(marks) > 1 else ""
        figure.caption.append(f"No cut-off{whose} has Youden's J above 0, so none is marked.")
    figure.is_trained = any(mark.rule.chosen_on_data for each in marks.values() for mark in each)
    if not flat:
        return
    figure.tables["cutoffs"] = [
        partial(
            _cutoff_record,
            {"name": name} | ({"run": run} if run else {}),
            own,
            figure.ci,
            say,
            prevalence,
        )
        for name in marks
        for mark in shown(marks[name])
        for run, own in (mark.runs or {"": mark}).items()
    ]
    by_rule: dict[tuple[str, str], list[Mark]] = {}
    for mark in [mark for mark in flat if not mark.roc.sample.is_predicted]:
        rule = captions.cutoff_rule(mark.rule, say, describe_training_rows(mark, mark.chosen_in))
        by_rule.setdefault((mark.title, rule), []).append(mark)
    for index, ((title, rule), alike) in enumerate(by_rule.items()):
        cuts = {mark.cut(say) for mark in alike}
        subject = f"“{title}” cut-off" if title else "cut-off"
        if len(by_rule) > 1 and not title and len(cuts) == 1 and all(cuts):
            opening = f"The {subject} {cuts.pop()} was"
        elif len(alike) == 1 or (len(cuts) == 1 and all(cuts)):
            opening = f"The {subject} was"
        else:
            opening = f"{choose_determiner(index, len(by_rule), bool(title))} {subject}s were"
        figure.caption.append(f"{opening} {rule}.")
    figure.caption += dict.fromkeys(text for m in flat for text in m.describe_side(say.english))
    if chosen := next((mark for mark in flat if mark.rule.chosen_on_data), None):
        where = f"in {chosen.chosen_in}" if chosen.chosen_in else "at a chosen cut-off"
        figure.caption.append(f"Rates {where} are apparent.")
    figure.caption += [_MEANS] * any(mark.runs for mark in flat)
    if figure.study and any(sample.has_folds for sample in figure.study.samples.values()):
        figure.caption.append(
            "Marks are of the pooled out-of-fold scores, so they may lie off the mean curve."
        )


def _cutoff_record(
    first: dict[str, str], mark: Mark, ci: IntervalOptions, say: Wording, prevalence: float | None
) -> Record:
    rule = Rule.parse(mark.point) if mark.is_applied else mark.rule
    method: IntervalMethod = "bootstrap" if ci.method == "bootstrap" else "auto"
    cutoff = mark.roc.cutoff(rule, prevalence, method=method, **ci.sampling)
    values: dict[str, Any] = first | _origin(mark) | cutoff.as_dict()
    values |= {f"{key}_method": interval.method for key, interval in cutoff.intervals.items()}
    values |= {"prevalence": cutoff.prevalence}
    printed, notes = mark.cut(say), mark_notes(mark, say)
    if rule.chosen_on_data:
        threshold = cutoff.intervals["threshold"]
        if threshold.note:
            notes.append(say(_NO_INTERVAL, reason=say(threshold.note)))
        else:
            low, high = (mark.number(limit, say) for limit in (threshold.low, threshold.high))
            printed += f" ({say('{low} to {high}', low=low, high=high)})"
        notes.append(say(_OUT_OF_BAG))
    record = Record(
        _with_level(values, mark),
        {"threshold": printed, "rule": mark.criterion(say)},
        ["method", "chosen_in", "side"],
        notes,
    )
    record.values["method"] = " ".join(method_notes([record], Wording()))
    return record
