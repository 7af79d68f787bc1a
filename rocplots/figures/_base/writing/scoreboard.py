"""The table of results: a row for each model, a column for each panel and measure."""

import math
from collections.abc import Sequence
from typing import Any

from rocplots.draw import Wording
from rocplots.figures._base.data import columns
from rocplots.figures._base.legends import heading, row_name
from rocplots.publish.prose.estimates import (
    UNATTAINABLE_NOTE,
    UNATTAINABLE_SYMBOL,
    Estimates,
    Measure,
)
from rocplots.publish.tables.records import Record
from rocplots.stats import Interval


def scoreboard(findings: Sequence[Estimates], say: Wording) -> list[Record]:
    models = dict.fromkeys(key.model for found in findings for key in found.keys.values())
    panels = dict.fromkeys(", ".join(k.subset) for found in findings for k in found.keys.values())
    values: dict[str, dict[str, Any]] = {model: {"model": model} for model in models}
    printed = {model: {"model": row_name(model, say)} for model in models}
    bold, headings, places = {model: set[str]() for model in models}, {}, {}
    cells = [_cells(found, say) for found in findings]
    for panel in panels:
        for found, (label, texts) in zip(findings, cells, strict=True):
            own = {
                k.model: n
                for n, k in found.keys.items()
                if ", ".join(k.subset) == panel and n in texts
            }
            column = f"{panel}: " * bool(panel) + found.measure.column
            for model, name in own.items():
                values[model] |= columns(column, found.intervals[name])
                printed[model][column], headings[column], places[column] = texts[name], label, panel
            for model in _best(
                {m: (found.intervals[n], texts[n]) for m, n in own.items()}, found.measure
            ):
                bold[model].add(column)
    over = next(filter(None, (found.over for found in findings)), "")
    notes = [say(f"Values are means over the {over}.")] * bool(over)
    if any(found.attainable for found in findings):
        notes.append(say(UNATTAINABLE_NOTE))
    notes += [say("Bold marks the best value in each column, and is no test.")] * any(bold.values())
    if any(found.over == "runs" for found in findings):  # whose intervals are not printed
        values = {
            m: {k: v for k, v in own.items() if not k.endswith("_method")}
            for m, own in values.items()
        }
    hidden = [f"{column}_sd" for column in headings]
    return [
        Record(values[m], printed[m], hidden, notes, headings=headings, panels=places, bold=bold[m])
        for m in models
    ]


def _cells(found: Estimates, say: Wording) -> tuple[str, dict[str, str]]:
    """A heading, and each estimate with its SD over runs, or else with its interval."""
    intervals, label = found.as_printed, found.measure.heading
    label = say("{name} (mean ± SD)", name=label) if found.has_sd else label
    texts = say.column(intervals.values(), found.measure.kind)
    cells = {
        name: f"{text} {UNATTAINABLE_SYMBOL}" if name in found.attainable else text
        for name, text in zip(intervals, texts, strict=True)
    }
    return heading(label, intervals, say), cells


def _best(cells: dict[str, tuple[Interval, str]], measure: Measure) -> list[str]:
    """The best model, and any that print the same number."""

    def shortfall(model: str) -> float:
        value, best = cells[model][0].estimate, measure.best
        return -value if best == "high" else value if best == "low" else abs(value - best)

    known = [model for model in cells if not math.isnan(shortfall(model))]
    if len(known) < 2:
        return []
    number = cells[min(known, key=shortfall)][1].split(" ")[0]
    return [model for model in known if cells[model][1].split(" ")[0] == number]
