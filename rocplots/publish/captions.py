"""Sentences that many captions share. They describe the picture, and leave its numbers to it."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence

from rocplots.draw import Wording
from rocplots.draw.text.numbers import MAX_DECIMALS
from rocplots.inputs import DEFAULT_NAME, CurveKey, Rows, cohorts, in_order
from rocplots.publish.prose import follow_up, naming
from rocplots.publish.prose.cases import binning
from rocplots.publish.prose.estimates import UNATTAINABLE_NOTE, Estimates, describe_missing
from rocplots.publish.prose.exclusions import summarize_exclusions
from rocplots.publish.prose.naming import MOST_LISTED, series, whose
from rocplots.stats import ROC, AUCOverTime, Band, Method, Rule, ThresholdBand
from rocplots.stats.thresholds.rules import ClassifierThreshold, DefaultThreshold

_MOST_FOLLOWED = 4  # cohorts whose events the caption gives
_TEMPLATE_LIMITS = re.compile(r"\([^()]*[{_]low[:}]")
_CRITERIA = {
    "youden": "maximise Youden's J",
    "closest": "lie closest to the top left corner",
    "f1": "maximise F1",
    "mcc": "maximise the Matthews correlation",
    "accuracy": "maximise accuracy",
    "custom": "maximise a custom criterion",
}
_CONSTRAINTS = {
    "specificity": "sensitivity at a specificity of at least",
    "sensitivity": "specificity at a sensitivity of at least",
    "tpr": "specificity at a true positive rate of at least",
    "fpr": "sensitivity at a false positive rate of at most",
}


def subject(what: str, keys: Iterable[CurveKey], say: Wording, whats: str | None = None) -> str:
    """The opening of a caption, such as "ROC curves of a and b for sepsis, by cohort"."""
    keys = list(keys)
    opening = what if len(keys) == 1 else whats or what + "s"
    if in_order(keys, "model") != [DEFAULT_NAME]:
        opening += f" of {naming.models(keys)}"
    opening += f" for {say.habits.outcome}" if say.habits.outcome else ""
    if horizons := sorted({key.horizon for key in keys if key.horizon}):
        opening += f" at {naming.times(horizons)}"
    column = say.habits.columns.get("group", "group")
    groups = [group for group in in_order(keys, "group") if group is not None]
    if len(groups) == 1:
        return f"{opening}, in {naming.group(groups[0], say.habits.columns.get('group'))}."
    return f"{opening}, by {column}." if groups else f"{opening}."


def cases(rocs: Mapping[str, ROC], say: Wording) -> list[str]:
    """Whose data these are, unless the figure says so for each cohort; and how to read them."""
    samples = {name: roc.sample for name, roc in rocs.items()}
    firsts = {group: rocs[names[0]] for group, names in cohorts(samples).items()}
    sentences = []
    if timed := follow_up.by_cohort(rocs.values()):
        sentences = follow_up.sizes(timed, say) if len(timed) <= _MOST_FOLLOWED else []
    elif len(firsts) == 1:
        [roc] = firsts.values()
        size = naming.size(roc.sample, roc.n, say)
        sentences = [f"Of {size}, {say.numbers.count(roc.n_pos)} {naming.had_outcome(say)}."]
    elif not say.habits.show_n and len(firsts) <= MOST_LISTED:
        sizes = (f"{group}, n = {say.numbers.count(roc.n)}" for group, roc in firsts.items())
        sentences = [f"Sizes: {'; '.join(sizes)}."]
    if any(len({run.origin for run in sample.runs.values()}) > 1 for sample in samples.values()):
        sentences.append("Counts are means over the runs.")
    positives = {name: naming.positive_class(sample) for name, sample in samples.items()}
    if any(positives.values()) and not say.habits.outcome:
        own = [f"“{sample.labels[1]}” for {name}" for name, sample in samples.items()]
        shared = set(positives.values())
        kind = "event" if timed else "positive class"
        # A numeric code means nothing without its column, as for an event coded 0 in CNSR.
        is_code = not any(isinstance(sample.labels[1], str) for sample in samples.values())
        column = naming.outcome_column(say) if is_code and len(shared) == 1 else ""
        source = f" in the column “{column}”" if column else ""
        sentences.append(f"The {kind} is {series(shared if len(shared) == 1 else own)}{source}.")
    elif (column := naming.outcome_column(say)) and not say.habits.outcome:
        sentences.append(f"The outcome is “{column}”.")
    if lower := [name for name, roc in rocs.items() if roc.direction == "lower"]:
        keys = [samples[name].key for name in lower]
        models = in_order(keys, "model")
        is_by_model = all((name in lower) == (s.key.model in models) for name, s in samples.items())
        which = f" of {naming.models(keys)}" if is_by_model else f" in {series(lower)}"
        which = "" if models == [DEFAULT_NAME] and is_by_model else which
        sentences.append(
            f"Lower values{which} indicate {say.habits.outcome or 'the positive class'}."
        )
    return sentences + design(samples, say)


def design(samples: Mapping[str, Rows], say: Wording) -> list[str]:
    """What was done to the rows."""
    weighted = [name for name in samples if samples[name].weighted]
    some = "" if len(weighted) == len(samples) else whose(weighted or [DEFAULT_NAME])
    sentences = [f"Rates{some} use sampling weights, and counts are of cases."] * bool(weighted)
    sentences += summarize_exclusions(samples, say)
    return sentences + binning(samples.values())


def values(found: Estimates, say: Wording) -> str:
    """The numbers of one measure, or their range if they are many, for the alternative text."""
    label, kind = naming.capitalised(found.noun), found.measure.kind
    if len(found.intervals) > MOST_LISTED:
        known = [interval.estimate for interval in found.intervals.values()]
        low, high = say.column([min(known), max(known)], kind)
        return f"{label} ranges from {low} to {high}."
    printed = zip(found.intervals, say.english.column(found.intervals.values(), kind), strict=True)
    named = (f"{name} " * (len(found.intervals) > 1) + text for name, text in printed)
    return f"{label}: {'; '.join(named)}."


def describe_uncertainty(
    shown: Sequence[Estimates], say: Wording, drawn: str, interval_clause: str = ""
) -> list[str]:
    """Explain the limits, SDs and flags that are in `drawn`, the text on the figure.

    The layout of a small panel omits some of them, and those are not described.
    """
    nouns, sentences = dict[str, list[str]](), list[str]()
    for estimates in shown:
        if estimates.has_sd:
            if "± " in drawn or ("±" in drawn and "±" in (say.habits.label or "")):
                sentences.append(f"± gives the standard deviation of the {estimates.over}.")
        elif _has_drawn_limits(estimates, say, drawn):
            methods = (i.method for i in estimates.intervals.values() if not math.isnan(i.low))
            nouns.setdefault(_names(methods), []).append(estimates.measure.noun)
    if nouns:
        level = say.level(next(iter(shown[0].intervals.values())).level)
        used = (
            f"{series(dict.fromkeys(own))}: " * (len(nouns) > 1) + how for how, own in nouns.items()
        )
        sentences.append(
            f"Parentheses give {level} confidence intervals ({'; '.join(used)}){interval_clause}."
        )
    sentences += describe_missing(shown, may_omit_nouns=True)
    if any(estimates.attainable for estimates in shown):
        sentences.append(UNATTAINABLE_NOTE)
    return list(dict.fromkeys(sentences))


def _has_drawn_limits(estimates: Estimates, say: Wording, drawn: str) -> bool:
    """Whether `drawn` has the limits of any of `estimates` in parentheses, at any precision."""
    intervals = [i for i in estimates.intervals.values() if not math.isnan(i.low)]
    if template := say.habits.label:  # which has its own number format
        return bool(intervals and _TEMPLATE_LIMITS.search(template) and "(" in drawn)
    return any(
        f"({say.parts(i.estimate, i.low, i.high, estimates.measure.kind, decimals)[1]})" in drawn
        for i in intervals
        for decimals in range(1, MAX_DECIMALS + 1)
    )


def _names(methods: Iterable[Method]) -> str:
    return " or ".join(dict.fromkeys(method.name for method in methods))


def bands(found: Mapping[str, Band | ThresholdBand | AUCOverTime], say: Wording) -> str:
    first, used = next(iter(found.values())), _names(each.method for each in found.values())
    kind = getattr(first, "kind", "pointwise")
    return f"Shading shows {say.level(first.level)} {kind} confidence bands ({used})."


def cutoff_rule(rule: Rule, say: Wording, train: str = "") -> str:
    """How a cut-off came about, as a clause."""
    given, params = say.numbers.given, rule.params
    if isinstance(rule, ClassifierThreshold):
        return "set by the classifier"
    if not rule.chosen_on_data:
        return "the default" if isinstance(rule, DefaultThreshold) else "specified"
    if rule.name in _CONSTRAINTS:
        aim = f"give the highest {_CONSTRAINTS[rule.name]} {given(rule.value)}"
    elif rule.name == "fbeta":
        aim = f"maximise F-beta (beta = {given(params.get('beta', 1))})"
    elif rule.name == "cost":
        at = f", at prevalence {given(params['prevalence'])}" if params.get("prevalence") else ""
        ratio = given(params.get("cost", 1))
        aim = f"minimise cost (false negatives to false positives as {ratio} to 1{at})"
    else:
        aim = _CRITERIA[rule.name]
    if rule.name != "cost" and params.get("prevalence"):
        aim += f" at a prevalence of {given(params['prevalence'])}"
    return (
        f"chosen in {train} to {aim}, and applied unchanged elsewhere"
        if train
        else f"chosen on these data to {aim}"
    )
