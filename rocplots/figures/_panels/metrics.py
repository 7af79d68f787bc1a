"""``metrics=``: the numbers that an ROC legend and its table give for each curve."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any, NamedTuple

from rocplots import draw, stats
from rocplots.draw.text.numbers import Kind
from rocplots.figures import _base as base
from rocplots.figures._base.study import Intervals
from rocplots.inputs import InputError, as_list, check_fraction, mention, setting, short_repr, warn
from rocplots.inputs.errors import example
from rocplots.inputs.rows import timed_error
from rocplots.publish.prose.estimates import Estimates, Measure, auc_measure

_LABELS = {"auc": "AUC", "ap": "AP", "gini": "Gini", "ks": "KS"}
#: What the text calls each, and how it defines it.
_WORDS = {
    "ap": (
        "average precision",
        "Average precision was the area under the precision-recall curve, without interpolation.",
    ),
    "gini": ("Gini coefficient", "The Gini coefficient was twice the AUC, minus 1."),
    "ks": (
        "Kolmogorov-Smirnov distance",
        "The Kolmogorov-Smirnov (KS) distance was the widest gap between the true and false "
        "positive rates.",
    ),
}


class Metric(NamedTuple):
    name: str  # one of `_LABELS`, or the rate that is fixed
    at: float | None = None

    @property
    def column(self) -> str:
        other = "tpr" if self.name == "fpr" else "fpr"
        return self.name if self.at is None else f"{other}_at_{self.name}_{self.at:g}"

    @property
    def kind(self) -> Kind:
        return "rate" if self.at is not None or self.name == "ks" else "area"

    def label(self, say: draw.Wording) -> str:
        if self.at is None:
            return say(_LABELS[self.name])
        bound = say.level(self.at) if say.habits.percent else say.numbers.given(self.at)
        return (
            say("TPR at FPR {fpr}", fpr=bound)
            if self.name == "fpr"
            else say("FPR at TPR {tpr}", tpr=bound)
        )

    def measure(self, say: draw.Wording) -> Measure:
        if self.name == "auc":
            return auc_measure(say)
        if self.at is None:
            return Measure(self.column, self.label(say), *_WORDS[self.name], self.kind)
        read, fixed = ("true", "false")[:: 1 if self.name == "fpr" else -1]
        bound = say.level(self.at) if say.habits.percent else say.numbers.given(self.at)
        noun = f"{read} positive rate at a {fixed} positive rate of {bound}"
        definition = f"The {noun} was read off the curve, with interpolation across tied scores."
        best: Any = "high" if self.name == "fpr" else "low"
        return Measure(self.column, self.label(say), noun, definition, "rate", best)

    def intervals(self, study: base.Study) -> Intervals:
        if self.name in ("auc", "gini"):
            return {
                n: auc.scaled(2, -1) if self.name == "gini" else auc
                for n, auc in study.aucs.items()
            }
        if study.ci.method == "delong":  # which is for AUCs alone
            study = replace(study, ci=replace(study.ci, method="auto"))
        if self.name == "ap":
            return study.intervals(
                study.results(stats.PrecisionRecall), "average_precision", "interval"
            )
        if self.at is None:
            return study.intervals(study.results(stats.Gains), "ks", "ks_interval")
        if self.name == "fpr":
            return study.intervals(
                study.rocs, "sensitivity_at", "sensitivity_interval", specificity=1 - self.at
            )
        found = study.intervals(
            study.rocs, "specificity_at", "specificity_interval", sensitivity=self.at
        )
        return {name: each.scaled(-1, 1) for name, each in found.items()}

    def estimate(self, study: base.Study) -> Estimates:
        """Return each curve's interval, and the attainable value where that is another number."""
        estimates = study.estimates(self.measure(study.say), self.intervals(study))
        if self.at is None:
            return estimates
        # The whole study sets the decimals, so that a panel flags what the text flags.
        printed = study.estimates(estimates.measure, self.intervals(study.whole)).as_printed
        decimals = study.say.column_places(printed.values(), self.kind)
        attainable = {name: self._compute_attainable(roc) for name, roc in study.rocs.items()}
        return replace(
            estimates,
            attainable={
                name: value
                for name, value in attainable.items()
                if not math.isclose(value, estimate := estimates.intervals[name].estimate)
                and round(value, decimals) != round(estimate, decimals)
            },
        )

    def _compute_attainable(self, roc: stats.ROC) -> float:
        """Return the best rate of a threshold within the bound, averaged over any runs or folds."""
        points = [member.point({self.name: self.at}) for member in base.members(roc)]
        return fmean(point.tpr if self.name == "fpr" else point.fpr for point in points)


def add_compared_metric(metrics: Sequence[Metric], differences: base.Differences) -> list[Metric]:
    """Return `metrics`, with the AUC appended if its differences were requested."""
    required = [Metric("auc")] if differences.needs_auc_column else []
    return [*metrics, *required]


def read_metrics(metrics: Any, study: base.Study) -> list[Metric]:
    found = []
    for each in (
        [metrics]
        if isinstance(metrics, Mapping)
        else as_list("auc" if metrics is None else metrics)
    ):
        if isinstance(each, str) and each in _LABELS:
            found.append(Metric(each))
        elif isinstance(each, Mapping) and each and set(each) <= {"fpr", "tpr"}:
            found += [
                Metric(k, check_fraction(k, at, ends=False))
                for k in each
                for at in as_list(each[k])
            ]
        else:
            raise InputError(
                f"{mention('metrics')} takes 'auc', 'ap', 'gini', 'ks', "
                f"{example({'fpr': 0.001})} and "
                f"{example({'tpr': 0.95})}, not {short_repr(each)}."
            )
    if not found:
        raise InputError(f"{mention('metrics')} is empty. Name at least one, such as 'auc'.")
    if study.say.habits.is_timed and any(each.name not in ("auc", "gini") for each in found):
        raise timed_error(f"Beyond the AUC and Gini's coefficient, {setting('metrics')}")
    fewest = min(study.rocs.values(), key=lambda roc: roc.n_neg)
    for metric in found:
        if metric.name == "fpr" and metric.at and metric.at * fewest.n_neg < 1:
            warn(
                f"{fewest.n_neg:,} negatives cannot resolve an FPR of {metric.at:g}, so the TPR "
                f"of {fewest.name!r} there is that at 0."
            )
    return list(dict.fromkeys(found))
