"""Figures of panels that each have a curve per model: one alone, or several with one legend."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from rocplots.draw import Curve, Row, Table
from rocplots.draw.legend.placement import LOCATIONS
from rocplots.figures._base.bundles import bundle
from rocplots.figures._base.cutoffs import add_cutoffs, summary_records
from rocplots.figures._base.data import FigureData, PanelData, Records, columns
from rocplots.figures._base.grid import MOST_LETTERED, find_cells
from rocplots.figures._base.legends import complete, merged
from rocplots.figures._base.marks import Marks
from rocplots.figures._base.page import Page
from rocplots.figures._base.repeats import add_spread, member_records
from rocplots.figures._base.study import Study, repeats_of
from rocplots.publish.tables.records import Record


def one_view(
    name: str, panel: PanelData, study: Study, prevalence: float | None = None
) -> FigureData:
    """The figure of one panel, with the cases in its legend, and its tables and caption."""
    add_spread(panel, study.whole.rocs.values(), study.say, study.shows_spread)
    complete(panel.legends[0], study, [panel], panel.guides)
    opening = study.opening(panel.subject)
    summary = partial(
        summary_records, study.rocs, panel.estimates, panel.marks, study.say, prevalence
    )
    figure = figure_of(
        study,
        {name: panel},
        caption=[*opening, *panel.sentences],
        alt_text=[opening[0], *panel.alt_text(study.say)],
        tables={"summary": [summary], **member_tables(study.rocs, panel.estimates)},
        stats=panel.stats,
    )
    bundle(figure, study)
    add_cutoffs(figure, panel.marks, prevalence)
    return figure


def several_views(
    panels: Mapping[str, PanelData], study: Study, page: Page, main: str
) -> FigureData:
    """Lettered square panels over one legend. Only the curves of `main` go by their plain names."""
    opening = study.opening("Performance", "Performance")
    for panel in panels.values():
        add_spread(panel, study.whole.rocs.values(), study.say, study.shows_spread)
    is_grid = bool(study.panel_parts)
    count = len(panels) * (len(find_cells(page, study.keys)) if is_grid and not study.parent else 1)
    each = page.letters(count) if count <= MOST_LETTERED else [""] * count
    letters = ["".join(each[at :: len(panels)]).replace(") (", ", ") for at in range(len(panels))]
    caption, alt_text, results = opening, opening[:1], dict[str, Any](study.rocs)
    for (name, panel), letter in zip(panels.items(), letters, strict=True):
        prefix, model = "" if name == main else f"{name}: ", name.partition(": ")[2]
        results |= {prefix + curve: result for curve, result in panel.stats.items()}
        whose = f" of {model}" if model else "s" * (len(study.rocs) > 1)
        lead = f"{letter}{panel.subject}{whose}."
        caption += [lead, *(s for s in panel.sentences if not model or s not in caption)]
        alt_text += [lead, *panel.alt_text(study.say)]
    # If the author names a corner, each panel has its own.
    legends = [] if page.place in LOCATIONS or is_grid else [_shared_legend(panels, study)]
    for panel in [panel for panel in panels.values() if panel.legends and not legends]:
        complete(
            panel.legends[0],
            study,
            [panel],
            [row for row in panel.guides if row.name in [each.name for each in _guides(panels)]]
            if is_grid
            else panel.guides,
        )
        if is_grid and panel is not panels.get(main, next(p for p in panels.values() if p.legends)):
            panel.legends[0].notes = []
    figure = figure_of(
        study,
        {
            name: replace(
                panel,
                legends=[] if legends else panel.legends,
                aspect=None,
                view="" if name == main else name,
                columns={"panel": name},
            )
            for name, panel in panels.items()
        },
        caption=caption,
        alt_text=alt_text,
        stats=results,
        legends=legends,
        main=main if main in panels else None,
        width="double",
        panel_ems=18,
        most_across=2 if len(panels) == 4 else 3,
        has_views=True,
        is_lettered=len(panels) > 1,
    )
    bundle(figure, study)
    return figure


def _guides(panels: Mapping[str, PanelData]) -> list[Row]:
    """Of the reference lines, only the decision curve's could be mistaken for each other."""
    guides = {
        row.name: row
        for name, panel in panels.items()
        for row in panel.guides
        if row.swatch
        if name in ("decision", "ks") or row.is_keyed or not isinstance(row.swatch[0], Curve)
    }
    return [replace(row, cells=()) if row.is_keyed else row for row in guides.values()]


def _shared_legend(panels: Mapping[str, PanelData], study: Study) -> Table:
    legend = merged([table for panel in panels.values() for table in panel.legends], study)
    complete(legend, study, list(panels.values()), _guides(panels))
    return legend


def member_tables(results: Mapping[str, Any], estimates: Mapping[str, Any]) -> dict[str, Records]:
    """The table of the runs or of the folds, if there are any."""
    kinds = [repeats.over for repeats in map(repeats_of, results.values()) if repeats]
    return {kind: [partial(member_records, results, estimates)] for kind in kinds[:1]}


def figure_of(study: Study, panels: Mapping[str, PanelData], **parts: Any) -> FigureData:
    """A figure whose series and results are the study's curves, unless `parts` has others."""
    usual: dict[str, Any] = {"series": list(study.rocs), "stats": study.rocs, "tables": {}}
    usual |= {"keys": study.keys, "looks": {} if "series" in parts else study.keys}
    findings = parts.get("findings", [each for p in panels.values() for each in p.findings])
    usual |= {"findings": findings, "printed": [each for each in findings if each.is_shown]}
    usual |= {
        part: [each for panel in panels.values() for each in getattr(panel, part)]
        for part in ("methods", "results")
    }
    return FigureData(study=study, panels=panels, say=study.say, ci=study.ci, **usual | parts)


def auc_summary(study: Study, marks: Marks) -> list[Record]:
    """The summary table of a figure that does not print the AUCs."""
    estimates = {name: columns("auc", auc) for name, auc in study.aucs.items()}
    return summary_records(study.rocs, estimates, marks, study.say)
