"""All that a paper says of one figure, put together when it is first asked for."""

import math
from dataclasses import replace
from functools import cached_property, partial

from rocplots import __version__
from rocplots.figures._base.data import FigureData, worked_out
from rocplots.figures._base.writing import combinations
from rocplots.figures._base.writing.accuracy import Accuracy
from rocplots.figures._base.writing.scoreboard import scoreboard
from rocplots.inputs import DEFAULT_NAME, InputError, listing
from rocplots.publish import captions
from rocplots.publish.prose import cases, naming
from rocplots.publish.prose.abbreviations import GLOSSARY, defined, uses
from rocplots.publish.prose.estimates import Estimates, describe_missing, methods_of, results_of
from rocplots.publish.prose.statements import Statement, Topic
from rocplots.publish.tables.model import PrintedTable, set_for_print
from rocplots.publish.tables.records import Record, with_keys

_TITLES = {
    "summary": "Performance",
    "results": "Performance",
    "accuracy": "Diagnostic accuracy",
    "cutoffs": "Accuracy at each cut-off",
    "folds": "Performance in each fold",
    "runs": "Performance in each run",
    "source": "Plotted values",
    "coefficients": "Logistic regression coefficients",
}
_NEEDS = {
    "comparisons": ", which needs two or more curves",
    "cutoffs": ", which needs a marked cut-off",
    "coefficients": ", which needs combined markers",
    "accuracy": ", which needs binary labels",
}


class Paper:
    def __init__(self, data: FigureData) -> None:
        self._data, self._say, self._study = data, data.say, data.study
        self._tables = dict(data.tables)
        if data.findings:
            self._tables["results"] = [self._scoreboard]
        if data.study:
            self._tables["accuracy"] = [self._accuracy_records]
        if data.study and combinations.combinations_in(data.study):
            self._tables["coefficients"] = [partial(combinations.coefficient_records, data.study)]

    @cached_property
    def _accuracy(self) -> Accuracy | None:
        return Accuracy(self._data, self._study) if self._study else None

    @cached_property
    def _findings(self) -> list[Estimates]:
        """The figure's own and, since a table of accuracy has them, the AUCs."""
        found: list[Estimates] = worked_out(self._data.findings)
        if self._study and self._has_cutoffs and all(e.measure.column != "auc" for e in found):
            is_scored = not any(sample.is_predicted for sample in self._study.samples.values())
            found += [self._study.auc_estimates] if is_scored else []
        return found

    @property
    def _measures(self) -> set[str]:
        """The table column of each estimate that the text reports."""
        return {estimates.measure.column for estimates in self._findings}

    @property
    def _has_cutoffs(self) -> bool:
        return bool(self._accuracy and self._accuracy.points)

    @property
    def _has_intervals(self) -> bool:
        """Whether any interval is reported. Means over runs or folds may all lack one."""
        if not (self._data.ci.method and self._study and self._study.is_repeated):
            return bool(self._data.ci.method)
        points = self._accuracy.points if self._accuracy else []
        groups = [*(e.intervals for e in self._findings), *(point.intervals for point in points)]
        return any(not math.isnan(i.low) for intervals in groups for i in intervals.values())

    def _scoreboard(self) -> list[Record]:
        return scoreboard(worked_out(self._data.findings), self._say)

    def _accuracy_records(self) -> list[Record]:
        return self._accuracy.records() if self._accuracy else []

    def records(self, kind: str) -> list[Record]:
        if str(kind) not in self._tables:
            hint = _NEEDS.get(str(kind), "")
            raise InputError(
                f"This figure has no table {kind!r}{hint}. It has {listing(self._tables)}."
            )
        records: list[Record] = worked_out(self._tables[kind])
        self._tables[kind] = records
        return records if kind == "source" else with_keys(records, self._data.keys)

    def printed(self, kind: str) -> PrintedTable:
        records, say, keys = self.records(kind), self._say, self._data.keys.values()
        timed = {"accuracy": "Prognostic accuracy"} if say.habits.is_timed else {}
        title = say((_TITLES | timed | self._data.titles)[kind])
        if kind in ("summary", "results", "accuracy"):
            is_named = any(key.model != DEFAULT_NAME for key in keys)
            title += f" of {naming.models(keys)}" if is_named else ""
            title += f" for {say.habits.outcome}" * bool(say.habits.outcome)
            if len(horizons := {key.horizon for key in keys}) == 1 and say.habits.is_timed:
                title += f" at {naming.times(horizons)}"
            if self._study and len(self._study.cohorts) == 1:
                title += f" in {naming.count(next(iter(self._study.rocs.values())).n, say)}"
        table = set_for_print(records, title, say, self._data.ci.level)
        if kind not in ("summary", "results"):
            return table
        findings = worked_out(self._data.findings)
        if kind == "summary":  # which may lack some of the measures
            findings = [e for e in findings if e.measure.column in records[0].values]
        notes = [e.measure.footnote for e in findings if e.measure.footnote]
        return replace(table, notes=[*notes, *describe_missing(findings), *table.notes])

    def kinds_of_table(self) -> list[str]:
        """Those that a manuscript has, in its order."""
        study, keys = self._study, self._data.keys.values()
        measures = {found.measure.column for found in worked_out(self._data.findings)}
        has_models = len({key.model for key in keys}) > 1
        kinds = ["accuracy"] * self._has_cutoffs
        if kinds:  # a number or two beyond it are in the text
            kinds += ["results"] * (len(measures - {"auc"}) * len(keys) > 2)
        elif not (measures and has_models) or any(key.factor for key in keys):
            kinds = ["summary"]
        else:
            is_clinical = study and not (study.is_repeated or self._say.habits.is_machine_learning)
            kinds = ["accuracy" if is_clinical and measures == {"auc"} else "results"]
        kinds += [kind for kind, is_needed in self._data.further_tables.items() if is_needed()]
        return kinds + ["coefficients"] * ("coefficients" in self._tables)

    def caption(self, drawn: str) -> str:
        """`drawn` is all the text on the figure, of which only that needs explaining."""
        data, phrases = self._data, "\n".join(self._say.spoken.values())
        fitted = combinations.caption(self._study) if self._study else []
        shown = [
            estimates
            for estimates in data.printed
            if (estimates.measure.legend_heading or estimates.measure.heading) in drawn
        ] or data.printed[:1]
        intervals = captions.describe_uncertainty(shown, self._say, drawn, data.interval_clause)
        known = (GLOSSARY | data.glossary).items()
        terms = {term: full for term, full in known if uses(drawn, term) and uses(phrases, term)}
        terms = {
            term: full for term, full in terms.items() if f"({term})" not in " ".join(data.caption)
        }
        return " ".join([*data.caption, *fitted, *intervals, *defined(terms)])

    @cached_property
    def methods(self) -> list[Statement]:
        say, study = self._say, self._study
        found = []
        if study:
            found = cases.outcome_methods(study.rocs, say) + cases.design_methods(
                study.samples, say
            )
            found += combinations.methods(study, self._measures)
        found += methods_of(self._findings, say) + worked_out(self._data.methods)
        found += self._accuracy.methods() if self._accuracy else []
        level = f"All confidence intervals (CIs) are at the {say.level(self._data.ci.level)} level."
        if self._has_intervals:
            found.append(Statement(Topic.PUBLISHED, level))
        return [
            Statement(Topic.SOFTWARE, f"Analyses used rocplots {__version__} for Python."),
            *found,
        ]

    @cached_property
    def results(self) -> list[Statement]:
        say, study = self._say, self._study
        found = cases.counts(study.rocs, say) + cases.excluded(study.samples, say) if study else []
        found += [statement for each in self._findings for statement in results_of(each, say)]
        found += combinations.results(study, self._measures) if study else []
        found += worked_out(self._data.results)
        return found + (self._accuracy.results() if self._accuracy else [])
