"""Legend tables of estimates, their guides, and their line on the cases."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

from rocplots.draw import Layer, Row, Table, Wording
from rocplots.draw.text.numbers import Kind
from rocplots.figures._base.data import PanelData
from rocplots.figures._base.study import Intervals, Study
from rocplots.inputs import DEFAULT_NAME, Rows
from rocplots.inputs.subgroups import find_inestimable
from rocplots.publish.prose.estimates import UNATTAINABLE_SYMBOL, Estimates
from rocplots.stats import ROC, HorizonROC, Interval

_WITH_METHOD = "{name} ({level} CI, {method})"


def heading(label: str, intervals: Intervals, say: Wording) -> str:
    """A heading with the level. The method is in the caption, unless ``words=`` places it."""
    methods = dict.fromkeys(i.method.name for i in intervals.values() if not math.isnan(i.low))
    if not methods:
        return label
    level = say.level(next(iter(intervals.values())).level)
    if _WITH_METHOD in say.words and len(methods) == 1:
        return say(_WITH_METHOD, name=label, level=level, method=say(next(iter(methods))))
    return say("{name} ({level} CI)", name=label, level=level)


def row_name(name: str, say: Wording) -> str:
    return say(name) if name == DEFAULT_NAME else name


def band_row(areas: Sequence[Layer], level: float, say: Wording, kind: str = "pointwise") -> Row:
    phrase = "{level} confidence band" if kind == "pointwise" else "{level} simultaneous band"
    return Row(say(phrase, level=say.level(level)), swatch=areas)


def fields_of(interval: Interval, name: str = "") -> dict[str, Any]:
    """An estimate as fields of the author's template, under any `name` of its own too."""
    fields = {"estimate": interval.estimate, "low": interval.low, "high": interval.high}
    fields |= {"sd": interval.sd} if interval.over else {}
    own = {name if key == "estimate" else f"{name}_{key}": value for key, value in fields.items()}
    return fields | own if name else fields


def estimate_table(
    label: str,
    intervals: Intervals,
    say: Wording,
    *swatches: Mapping[str, Layer],
    kind: Kind = "area",
) -> Table:
    """A legend with a row for each curve: any layer of its in `swatches`, and one estimate."""
    table = Table()
    for name, interval in intervals.items():
        swatch = [each[name] for each in swatches if name in each]
        table.rows.append(Row(row_name(name, say), [], swatch, values=fields_of(interval)))
    add_estimates(table, label, intervals, say, kind)
    return table


def add_estimates(
    table: Table,
    label: str,
    intervals: Intervals,
    say: Wording,
    kind: Kind = "area",
    in_full: bool = True,
) -> None:
    """Add a column. A mean over runs has its SD, and one over folds its limits and then its SD."""
    found = list(intervals.values())
    over = next((each.over for each in found if not math.isnan(each.sd)), "")
    has_sd = over == "runs" or (over and all(math.isnan(each.low) for each in found))
    found = [replace(each, low=math.nan, high=math.nan) for each in found] if has_sd else found
    places, is_first = say.places_for(found), not table.header
    if kind in ("rate", "percent"):
        places = say.widen_for_rates((interval.estimate for interval in found), places)
    places = places if say.grid_places is None else say.grid_places.setdefault(label, places)
    cells = say.column(found if in_full else [each.estimate for each in found], kind, places)
    if has_sd or not in_full:
        table.add_column(say("{name} (mean ± SD)", name=label) if is_first else label, cells)
        return
    if over:
        label = say("Mean AUC") if label == say("AUC") else say("Mean {name}", name=label)
    table.add_column(heading(label, intervals, say), cells)
    if over and is_first:
        table.add_column(say("SD"), say.format_sds((each.sd for each in found), kind, places))


def flag_unattainable(table: Table, estimates: Estimates, say: Wording) -> None:
    """Flag the cells of the last column whose values no threshold attains."""
    if not estimates.attainable:
        return
    column_index = len(table.header) - 1
    column_index -= table.header[column_index] == say("SD")
    for name, row in zip(estimates.intervals, table.rows, strict=True):
        if name not in estimates.attainable:
            continue
        # The symbol leads, so that digits stay aligned and it survives the loss of the interval.
        cells = list(row.cells)
        cells[column_index] = f"{UNATTAINABLE_SYMBOL} {cells[column_index]}"
        row.cells = cells
        if say.habits.label and UNATTAINABLE_SYMBOL not in row.name:  # a template has no cells
            row.name += UNATTAINABLE_SYMBOL
    if (note := say("† Not attainable")) not in table.notes:
        table.notes.append(note)


def merged(tables: Sequence[Table], study: Study) -> Table:
    """One legend for several panels: a row for each model, with the columns of them all."""
    shared = Table([Row(row_name(name, study.say), values={}) for name in study.rocs])
    for table in [table for table in tables if table.rows]:
        for index, header in enumerate(table.header):
            shared.add_column(header, [row.cells[index] for row in table.rows])
        for row, own in zip(shared.rows, table.rows, strict=True):
            row.swatch, row.marks = max(row.swatch, own.swatch, key=len), row.marks or own.marks
            row.values = {**(own.values or {}), **(row.values or {})}
    return shared


def complete(
    table: Table, study: Study, panels: Sequence[PanelData], guides: Sequence[Row]
) -> None:
    """Add n and prevalence, once or in columns if the rows differ, and then the `guides`."""
    rocs, say = study.rocs.values(), study.say
    for row, (name, roc) in zip(table.rows, study.rocs.items(), strict=True):
        known = {key: getattr(roc, key) for key in ("n", "n_pos", "n_neg", "prevalence")}
        known |= follow_up_counts(roc)
        for panel in panels:
            known |= next((mark.point.as_dict() for mark in panel.marks.get(name, ())), {})
            known |= {k: v for k, v in panel.estimates.get(name, {}).items() if isinstance(v, Real)}
        row.values = known | dict(row.values or {})
    if say.habits.is_timed:
        _add_follow_up(table, study)
    elif len({(roc.n, roc.prevalence, roc.sample.n_clusters) for roc in rocs}) == 1:
        table.notes += cases_note(next(iter(rocs)), study.n_dropped, say, len(study.cohorts) > 1)
    elif say.habits.show_n:
        table.add_column(say("n"), [say.numbers.count(roc.n) for roc in rocs])
        if say.habits.show_prevalence:
            shares = [roc.prevalence for roc in rocs]
            places = max(3, 1 - math.floor(math.log10(min(shares))))
            table.add_column(say("Prevalence"), say.in_percent.column(shares, "rate", places))
        table.notes += omitted(study.n_dropped, say)
    if not study.parent and (inestimable := find_inestimable(study.samples.values())):
        names = dict.fromkeys(", ".join(sample.key.subset) for sample in inestimable)
        table.notes.append(say("Not estimable: {names}", names="; ".join(names)))
    table.add_guides(guides)


def follow_up_counts(roc: ROC) -> dict[str, int]:
    """For a censored outcome, what became of those who did not have the event."""
    names = ("n_at_risk", "n_competing", "n_censored") if isinstance(roc, HorizonROC) else ()
    return {name: getattr(roc, name) for name in names}


def _add_follow_up(table: Table, study: Study) -> None:
    """Give n, the events and those still at risk: as columns, where they differ."""
    say, rocs = study.say, study.rocs.values()
    if say.habits.show_n and len(study.cohorts) > 1:
        counts = {"n": "n"} if len({roc.n for roc in rocs}) > 1 else {}
        for count, label in (counts | {"n_pos": "Events", "n_at_risk": "At risk"}).items():
            table.add_column(say(label), [say.numbers.count(getattr(roc, count)) for roc in rocs])
    table.notes += _follow_up_notes(study)


def _follow_up_notes(study: Study) -> list[str]:
    say, first = study.say, next(iter(study.rocs.values()))
    is_told = "horizon" in study.panel_parts or first.sample.key.when
    horizon, count = str(first.sample.horizon), say.numbers.count
    if len(study.cohorts) == 1 and say.habits.show_n:
        events = say("1 event") if first.n_pos == 1 else say("{n} events", n=count(first.n_pos))
        at_risk = count(follow_up_counts(first)["n_at_risk"])
        phrase = "{n} at risk" if is_told else "{n} at risk at {horizon}"
        size = size_note(first.sample, study.n_dropped, say, events)
        return [*size, say(phrase, n=at_risk, horizon=horizon)]
    notes = [] if is_told else [say("At {horizon}", horizon=horizon)]
    if len({roc.n for roc in study.rocs.values()}) > 1:
        return notes + omitted(study.n_dropped, say)
    is_each = len({key.untimed.subset for key in study.keys.values()}) > 1
    return size_note(first.sample, study.n_dropped, say, each=is_each) + notes


def shared_cases(study: Study) -> list[str]:
    """What can be said of the cases of all curves at once."""
    if study.say.habits.is_timed:
        return _follow_up_notes(study)
    if len(study.cohorts) > 1:
        return omitted(study.n_dropped, study.say)
    return cases_note(next(iter(study.rocs.values())), study.n_dropped, study.say)


def cases_note(roc: ROC, n_dropped: int, say: Wording, each: bool = False) -> list[str]:
    phrase = "weighted prevalence {share}" if roc.sample.weighted else "prevalence {share}"
    share = [
        say(phrase, share=say.numbers.percent(roc.prevalence, roc.n))
    ] * say.habits.show_prevalence
    return size_note(roc.sample, n_dropped, say, *share, each=each)


def size_note(
    rows: Rows, n_dropped: int, say: Wording, *more: str, each: bool = False
) -> list[str]:
    """The line with n, unless it is not wanted."""
    n, clusters = say.numbers.count(rows.n_cases), say.numbers.count(rows.n_clusters or 0)
    size = say(
        "n = {n} in {clusters} clusters" if rows.n_clusters else "n = {n}", n=n, clusters=clusters
    )
    parts = say("{size} each", size=size) if each else size, *more, *omitted(n_dropped, say)
    return ["; ".join(parts)] * say.habits.show_n


def omitted(n_dropped: int, say: Wording) -> list[str]:
    is_said = n_dropped and say.habits.show_n
    return [say("{count} omitted", count=say.numbers.count(n_dropped))] if is_said else []
