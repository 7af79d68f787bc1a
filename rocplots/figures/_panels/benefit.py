"""The tables of net benefit and of its differences, and what the text says of them."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from statistics import fmean
from typing import Any

import numpy as np

from rocplots import references, stats
from rocplots.figures import _base as base
from rocplots.figures._base.legends import row_name
from rocplots.figures._base.writing.differences import pair_name
from rocplots.inputs import DEFAULT_NAME, Array, InputError, setting
from rocplots.inputs.design import UnknownPairingError
from rocplots.inputs.keys import differing_in
from rocplots.inputs.pairs import choose_sample_pairs
from rocplots.publish.prose import naming
from rocplots.publish.prose.estimates import in_sentence
from rocplots.publish.prose.follow_up import has_competing
from rocplots.publish.prose.method_words import methods_in_words
from rocplots.publish.prose.naming import clauses
from rocplots.publish.prose.statements import Statement, Topic
from rocplots.publish.tables.records import Record

_MOST_IN_TEXT = 12


class BenefitText:
    """By default models are compared within each cohort, if IDs say which cases they share.

    With `follows_aucs`, `compare` is a report's option for its AUCs. It then sets the direction of
    the pairs of models, and a pair that net benefit cannot compare is no error.
    """

    def __init__(
        self,
        study: base.Study,
        results: Mapping[str, Any],
        compare: Any = "auto",
        paired: bool | None = None,
        follows_aucs: bool = False,
    ) -> None:
        self._study, self._results, self._paired, names = study, results, paired, list(results)
        self._is_off = compare is None or compare is False
        is_default = self._is_off or compare is True or base.is_auto(compare)
        self._is_asked = not (is_default or follows_aucs)
        if self._is_asked and study.is_repeated:
            raise InputError(f"Net benefit is compared in one run. Leave out {setting('compare')}.")
        pairs = choose_sample_pairs(study.samples, "auto" if is_default else compare)
        if not self._is_asked:
            model_pairs = set(differing_in("model", study.keys))
            pairs = [pair for pair in pairs if (min(pair), max(pair)) in model_pairs]
        self.pairs = [] if study.is_repeated else [(names[a], names[b]) for a, b in pairs]

    @cached_property
    def _tabled(self) -> dict[str, stats.DecisionCurve]:
        """Each curve, or its first run, at the tabulated thresholds of its cohort's first curve."""
        curves: dict[str, stats.DecisionCurve] = {}
        for names in self._study.cohorts.values():
            result = self._results[names[0]]
            thresholds = base.members(result)[0].thresholds[_select_tabulated(result)]
            curves |= {name: self._compute_curve(name, thresholds) for name in names}
        return curves

    def _compute_curve(self, name: str, thresholds: Array) -> stats.DecisionCurve:
        curve = base.members(self._results[name])[0]
        prevalence = curve.prevalence if curve.prevalence_is_stated else None
        return stats.DecisionCurve(curve.roc, thresholds, prevalence)

    @cached_property
    def _differences(self) -> dict[tuple[str, str], stats.BenefitDifference]:
        differences = {}
        for a, b in self.pairs:
            first, second = self._tabled[a], self._tabled[b]
            if not np.array_equal(first.thresholds, second.thresholds):
                second = self._compute_curve(b, first.thresholds)
            differences[a, b] = first.difference(second, self._study.ci.level, self._paired)
        return differences

    def has_differences(self) -> bool:
        """Whether the text has differences: a few, or those that were asked for."""
        try:
            return bool(
                self.pairs
                and not self._is_off
                and (self._is_asked or len(self.pairs) <= _MOST_IN_TEXT)
                and self._differences
            )
        except UnknownPairingError:
            if self._is_asked:
                raise
            return False

    def difference_records(self) -> list[Record]:
        say, records = self._study.say, []
        label = say("Difference in {name}", name=say("net benefit"))
        heading = say("{name} ({level} CI)", name=label, level=say.level(self._study.ci.level))
        for (a, b), found in self._differences.items():
            values = {"a": a, "b": b, "threshold": found.thresholds, "paired": found.paired}
            values |= {key: getattr(found, key) for key in ("difference", "low", "high")}
            records.append(
                Record(
                    values | {"difference_method": found.method},
                    unprinted=["a", "b", "paired"],
                    notes=[say(_NO_INTERVAL)] * bool(np.isnan(found.low).any()),
                    section=pair_name(self._study.keys[a], self._study.keys[b], (a, b), say),
                    headings={"difference": heading, "threshold": say("Threshold probability")},
                    is_of_risks=True,
                )
            )
        return records

    def _select_quoted(self, name: str) -> tuple[int, float]:
        """Return the index and value of the tabulated threshold nearest a curve's prevalence."""
        thresholds = self._tabled[name].thresholds
        index = int(np.abs(thresholds - _compute_prevalence(self._results[name])).argmin())
        return index, float(thresholds[index])

    def methods(self) -> list[Statement]:
        say, first, vickers = self._study.say, next(iter(self._tabled.values())), references.VICKERS
        stated = f" at a prevalence of {say.numbers.percent(first.prevalence)}"
        overall = "overall risk" if say.habits.is_timed else "prevalence"
        if len(set(map(naming.cohort_of, self._study.keys.values()))) > 1:
            overall += "" if first.prevalence_is_stated else f" in each {naming.kind_of_group(say)}"
        is_quoted = len(self._study.keys) <= _MOST_IN_TEXT
        quoted = f"; the text gives it at the tabulated threshold nearest the {overall}"
        texts: list[Any] = [
            (
                "Clinical utility was measured by net "
                f"benefit{stated * first.prevalence_is_stated}, "
                f"against treating all and treating none ({vickers.label})"
                f"{quoted if is_quoted else ''}.",
                (vickers,),
            )
        ]
        if say.habits.is_timed:
            estimator = (
                "Aalen-Johansen" if has_competing(self._study.rocs.values()) else "Kaplan-Meier"
            )
            text = f"It took the {estimator} risk of those at or over the threshold"
            texts.append((f"{text} ({references.VICKERS_2008.label}).", (references.VICKERS_2008,)))
        if not self._study.is_repeated:
            words, works = methods_in_words({"": first.band(**self._study.ci.sampling).method}, say)
            texts.append((f"Its confidence intervals were computed by {words}.", works))
        if self.has_differences():
            used = {f"{a} − {b}": found.method for (a, b), found in self._differences.items()}
            words, works = methods_in_words(used, say)
            texts.append((f"Those of differences in net benefit were computed by {words}.", works))
        return [Statement(Topic.UTILITY, *each) for each in texts]

    def results(self) -> list[Statement]:
        say, keys = self._study.say, self._study.keys
        has_paragraphs, level = naming.has_paragraphs(keys.values()), self._study.ci.level
        if len(keys) > _MOST_IN_TEXT:
            return []
        cohorts = list(self._study.cohorts.values())
        quoted = {name: self._select_quoted(names[0]) for names in cohorts for name in names}
        found = {name: self._interval(name, *quoted[name]) for name in keys}
        places, statements = say.column_places(found.values(), "difference"), []
        for names in cohorts:
            key = keys[names[0]]
            at, risk = quoted[names[0]]
            threshold = say.level(risk) if say.habits.percent else say.numbers.given(risk)
            values = [
                in_sentence(found[n], "difference", places, say)
                + f" for {naming.model(keys[n])}" * (keys[n].model != DEFAULT_NAME)
                for n in names
            ]
            result = self._results[names[0]]
            thresholds = base.members(result)[0].thresholds
            treat_all = average_treat_all(result)[thresholds.searchsorted(risk)]
            everyone = say.numbers.estimate(float(treat_all), places, "plain")
            where = naming.where(key, say, has_paragraphs)
            text = (
                f"At a threshold probability of {threshold}, net benefit{where} was "
                f"{clauses(values)}, against {everyone} for treating all."
            )
            pairs = {
                f" for {naming.model(keys[a])} minus {naming.model(keys[b])}": stats.Interval(
                    each.difference[at], each.low[at], each.high[at], level, each.method
                )
                for (a, b), each in (self._differences if self.has_differences() else {}).items()
                if a in names and b in names
            }
            own = say.column_places(pairs.values(), "difference", places)
            gaps = [in_sentence(each, "difference", own, say) + n for n, each in pairs.items()]
            text += f" The difference was {clauses(gaps)}." if gaps else ""
            cohort = naming.cohort_of(key) * has_paragraphs
            statements.append(Statement(Topic.UTILITY, text, cohort=cohort))
        return statements

    def _interval(self, name: str, at: int, risk: float) -> stats.Interval:
        curve, ci = self._tabled[name], self._study.ci
        if len(runs := base.members(self._results[name])) > 1:
            values = [np.interp(risk, run.thresholds, run.net_benefit) for run in runs]
            mean = stats.Interval.without_limits(float(np.mean(values)), ci.level)
            return replace(mean, sd=float(np.std(values, ddof=1)))
        band = curve.band(**ci.sampling)
        return stats.Interval(
            curve.net_benefit[at], band.low[at], band.high[at], ci.level, band.method
        )


_NO_INTERVAL = "There is no interval where the two models treat the very same cases."


def benefit_record(name: str, result: Any, study: base.Study, only_round: bool) -> Record:
    ci, say = study.ci, study.say
    first, runs = base.members(result)[0], [each.net_benefit for each in base.members(result)]
    rows = _select_tabulated(result) if only_round else slice(None)
    columns, method = {"threshold": first.thresholds, "net_benefit": np.mean(runs, axis=0)}, {}
    if len(runs) > 1:
        columns |= {"net_benefit_sd": np.std(runs, axis=0, ddof=1)}
    else:
        band = first.band(**ci.sampling)
        columns |= {"net_benefit_low": band.low, "net_benefit_high": band.high}
        method = {"net_benefit_method": band.method}
    roc = study.rocs[name]
    sizes = {"n_pos": roc.n_pos, "n_neg": roc.n_neg}
    columns["treat_all"] = average_treat_all(result)
    values = {key: column[rows] for key, column in columns.items()}
    return Record(
        {"name": name, **sizes, **values, **method},
        unprinted=["name", *sizes],
        section=say("{name} (n = {n})", name=row_name(name, say), n=say.numbers.count(roc.n)),
        headings={"name": "", "threshold": say("Threshold probability")},
        is_of_risks=True,
    )


def average_treat_all(result: Any) -> Array:
    """Return the net benefit of treating all, averaged over runs, whose cases may differ."""
    return np.asarray(np.mean([run.treat_all for run in base.members(result)], axis=0))


def _compute_prevalence(result: Any) -> float:
    return fmean(run.prevalence for run in base.members(result))


def _select_tabulated(result: Any) -> Array:
    """Return the indices of the round thresholds, with one more for a rare outcome."""
    thresholds, prevalence = base.members(result)[0].thresholds, _compute_prevalence(result)
    indices = _round_ones(thresholds)
    if prevalence >= thresholds[indices[0]] / 2:
        return indices
    # The nearest multiple of the step is 0, so add the prevalence to one significant digit.
    positive = np.flatnonzero(thresholds > 0)
    nearest = positive[np.abs(thresholds[positive] - float(f"{prevalence:.1g}")).argmin()]
    return np.union1d(indices, [nearest])


def _round_ones(thresholds: Array) -> Array:
    """The positions of at most about ten thresholds, round ones if there are such."""
    if len(thresholds) <= 12:
        return np.arange(len(thresholds))
    for step in (0.0001, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1):
        on_step = np.isclose(thresholds / step, (thresholds / step).round(), rtol=0, atol=1e-6)
        if 3 <= (on_step & (thresholds > 0)).sum() <= 12:
            return np.flatnonzero(on_step & (thresholds > 0))
    return np.linspace(0, len(thresholds) - 1, 10).astype(int)
