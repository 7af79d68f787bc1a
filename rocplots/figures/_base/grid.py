"""``col=`` and ``row=``: the figures of the parts of a study, as one grid under one legend."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from rocplots.draw import Marker, Row, Table, Wording
from rocplots.figures._base.data import FigureData, PanelData, Records, worked_out
from rocplots.figures._base.page import Page
from rocplots.figures._base.study import Study
from rocplots.inputs import CurveKey, InputError, check_limit, in_order, setting
from rocplots.inputs.columns.scores import is_numeral
from rocplots.publish.prose import naming
from rocplots.publish.tables.records import Record

_MOST_PANELS = 100
_MOST_ACROSS = 8
MOST_LETTERED = 26
_PANEL_EMS = 11  # the least width, where the figure chooses how many stand side by side


class Cell(NamedTuple):
    """The part of a study in one place of the grid."""

    row: int
    column: int
    title: str
    keys: dict[str, CurveKey]  # by each curve's name in the whole study, its key within the cell
    columns: dict[str, str]  # what its rows of a table have in common


def in_panels(page: Page, study: Study, make: Callable[[Study], FigureData]) -> FigureData:
    """The figure that `make` gives or, under ``col=`` or ``row=``, a grid of those of its parts.

    The tables and the caption are always those of the whole study.
    """
    if not (cells := find_cells(page, study.keys)):
        return make(study)
    study.say.grid_places = {}
    whole = make(study)
    n_models = len({key.model for cell in cells for key in cell.keys.values()})
    parts = [study.part(cell.keys, n_models) for cell in cells]
    figures = [make(part) for part in parts]
    return as_grid(page, whole, cells, figures, [part.long_names for part in parts])


def find_cells(page: Page, keys: Mapping[str, CurveKey]) -> list[Cell]:
    """The cells that the page asks for, row by row; or none."""
    sides = page.panel_parts(keys.values())
    if not sides:
        return []
    orders = {side: in_order(keys.values(), part) for side, part in sides.items()}
    by_place: dict[tuple[int, int], dict[str, CurveKey]] = {}
    for name, key in keys.items():
        row, column = (
            orders[s].index(getattr(key, sides[s])) if s in sides else 0 for s in ("row", "col")
        )
        by_place.setdefault((row, column), {})[name] = key
    check_limit(len(by_place), _MOST_PANELS, "panels", "Make several figures.")
    cells = []
    for (row, column), own in sorted(by_place.items()):
        first = next(iter(own.values()))
        columns = {part: str(getattr(first, part)) for part in sides.values()}
        title = ", ".join(_title(page, part, columns[part]) for part in sides.values())
        within = {name: _within(key, list(sides.values())) for name, key in own.items()}
        cells.append(Cell(row, column, title, within, columns))
    return cells


def _within(key: CurveKey, parts: Sequence[str]) -> CurveKey:
    """A key without what its panel says. A model that has a panel is still told by its look."""
    horizon = key.horizon.unnamed if key.horizon and "horizon" in parts else key.horizon
    group = None if "group" in parts else key.group
    own = key._replace(group=group, col=None, row=None, horizon=horizon)
    return own._replace(model="") if "model" in parts and (group is not None or own.when) else own


def _title(page: Page, part: str, value: str) -> str:
    """A bare number or truth value says nothing without the name of its column."""
    name = page.say.habits.columns.get(part)
    value = naming.capitalised(value) if part == "horizon" else value
    is_bare = is_numeral(value) or value in ("True", "False")
    return page.say("{name} = {value}", name=name, value=value) if name and is_bare else value


def as_grid(
    page: Page,
    whole: FigureData,
    cells: Sequence[Cell],
    figures: Sequence[FigureData],
    long_names: Sequence[Mapping[str, str]],
) -> FigureData:
    """Put each cell's panels side by side in its row or, with no rows, one under another."""
    size = max(len(figure.panels) for figure in figures)
    has_rows = any(cell.row for cell in cells) or page.row is not None
    wide = (len(figures[0].width_ratios or ()) or size) if has_rows else 1
    if inner := figures[0].places:  # cells that are grids themselves go one under another
        cells = [cell._replace(row=at, column=0) for at, cell in enumerate(cells)]
        has_rows, wide = True, 1 + max(column for _, column in inner.values())
    tall, wrap = -(-size // wide), _wrap(page, cells, has_rows)
    panels, places, series = {}, {}, dict[str, None]()
    for cell, figure, names in zip(cells, figures, long_names, strict=True):
        row, column = (cell.row, cell.column) if has_rows else divmod(cell.column, wrap)
        for at, (kind, panel) in enumerate(figure.panels.items()):
            name = cell.title if size == 1 else f"{kind}: {cell.title}"
            title = ", ".join(filter(None, [panel.title, cell.title * bool(panel.title or not at)]))
            panels[name] = _renamed(replace(panel, title=title), cell, names)
            panels[name].columns = cell.columns | panel.columns
            places[name] = row * tall + at // wide, column * wide + at % wide
        series |= dict.fromkeys(figure.series)
    across = 1 + max(column for _, column in places.values())
    check_limit(across, _MOST_ACROSS, "panels side by side", f"Pass {setting('col_wrap')}.")
    check_limit(len(panels), _MOST_PANELS, "panels", "Make several figures.")
    keys = {name: key for figure in figures for name, key in figure.looks.items()}
    if set(series) == set(keys):
        models = in_order(keys.values(), "model")
        series = dict.fromkeys(sorted(series, key=lambda name: models.index(keys[name].model)))
    legend = shared_legend(list(panels.values()), figures, list(series), page.say)
    ratios = figures[0].width_ratios if has_rows else None
    grid = replace(
        whole,
        panels=panels,
        places=places,
        series=list(series),
        looks=keys,
        legends=[legend],
        main=list(panels)[
            list(figures[0].panels).index(figures[0].main or next(iter(figures[0].panels)))
        ],
        width="double" if across > 1 else "single",
        width_ratios=ratios and list(ratios) * (across // wide),
        is_lettered=1 < len(panels) <= MOST_LETTERED,
    )
    grid.tables = whole.tables | {
        "source": [
            partial(
                _renamed_records, f.tables.get("source", ()), partial(_long_name, dict(n), c.title)
            )
            for f, n, c in zip(figures, long_names, cells, strict=True)
        ]
    }
    grid.caption = _caption(page, whole, cells, size, has_rows)
    return grid


def _wrap(page: Page, cells: Sequence[Cell], has_rows: bool) -> int:
    if page.col_wrap is not None and has_rows:
        raise InputError(f"{setting('col_wrap')} cannot go with {setting('row')}. Leave one out.")
    n_rows = -(-len(cells) // page.across("double", _PANEL_EMS, 4))
    return page.col_wrap or -(-len(cells) // n_rows)


def _renamed(panel: PanelData, cell: Cell, names: Mapping[str, str]) -> PanelData:
    """A panel whose curves and source rows have the names that they have in the whole study."""
    long_name = partial(_long_name, dict(names), cell.title)
    for curve in panel.curves.values():
        curve.alias, curve.name = curve.name, long_name(str(curve.name))
    return replace(panel, source=[partial(_renamed_records, panel.source, long_name)])


def _long_name(names: Mapping[str, str], title: str, name: str) -> str:
    return names.get(name) or f"{name}, {title}"


def _renamed_records(records: Records, long_name: Callable[[str], str]) -> list[Record]:
    return [each.changed(name=long_name(each.values["name"])) for each in worked_out(records)]


def shared_legend(
    panels: Sequence[PanelData], figures: Sequence[FigureData], series: list[str], say: Wording
) -> Table:
    """Take the names and the guides out of the panels, which keep their numbers."""
    entries, guides = dict[str, Row](), dict[str, Row]()
    is_lone = len(series) == 1 and all(figure.looks for figure in figures)
    cutoffs = _take_common_cutoffs(panels, say)
    for panel in panels:
        tables = []
        for table in panel.legends:
            kept, n_numbered = [], sum(r.values is not None or any(r.cells) for r in table.rows)
            for row in table.rows:
                is_entry, has_numbers = row.values is not None, any(row.cells) or bool(row.marks)
                is_templated = (is_entry or has_numbers) and say.habits.label
                is_movable = row.name and row.swatch and panel.shares_names and not is_templated
                if not (is_movable and (is_entry or row.is_keyed or not has_numbers)):
                    kept.append(row)
                    continue
                is_only = is_entry and is_lone and n_numbered == 1
                lines = [each for each in row.swatch if not isinstance(each, Marker)]
                if not is_only:
                    key = Row(row.name, swatch=lines or row.swatch)
                    (entries if is_entry else guides)[row.name] = key
                if has_numbers:
                    kept.append(replace(row, name="", swatch=() if is_only else row.swatch))
            tables.append(replace(table, rows=kept))
        panel.legends = [table for table in tables if table.rows or table.notes]
    for table in (table for figure in figures for table in figure.legends if not table.title):
        guides |= {row.name: Row(row.name, swatch=row.swatch) for row in table.rows}
    entries |= cutoffs
    ordered = sorted(entries, key=lambda n: series.index(n) if n in series else len(series))
    rows = [entries[name] for name in ordered] + [r for n, r in guides.items() if n not in entries]
    return Table(rows)


def _take_common_cutoffs(panels: Sequence[PanelData], say: Wording) -> dict[str, Row]:
    """Where each model has one cut-off for all its panels, that is said once, after its name."""
    rows = [row for panel in panels for table in panel.legends for row in table.rows if row.marks]
    cuts = {(row.name, mark.get(say("Cut-off"))) for row in rows for mark in row.marks}
    n_models = len({row.name for row in rows})
    if len(cuts) != n_models or len(rows) == n_models or say.habits.label:
        return {}
    if not all(cut for _, cut in cuts):
        return {}
    keys = {}
    for row in rows:
        name, unit = naming.split_unit(row.name)
        cut = naming.with_unit(row.marks[0][say("Cut-off")], unit)
        # A labelled mark starts with its label, as in "Rule out < 93".
        template = (
            "{name}, cut-off {cutoff}" if cut.startswith(tuple("<>≤≥")) else "{name}, {cutoff}"
        )
        text = say(template, name=name, cutoff=cut)
        keys[row.name], row.marks = Row(text, swatch=row.swatch), ()
    return keys


def _caption(
    page: Page, whole: FigureData, cells: Sequence[Cell], size: int, has_rows: bool
) -> list[str]:
    letters = page.letters(len(cells)) if size == 1 and len(cells) <= MOST_LETTERED else []
    if any(letters):
        key = "; ".join(f"{at}{cell.title}" for at, cell in zip(letters, cells, strict=True))
    else:
        kind = "Panels" if size == 1 else "Rows" if has_rows else "Columns"
        key = f"{kind} show {naming.series(naming.set_apart(cell.title) for cell in cells)}"
    return [whole.caption[0], f"{key}.", *whole.caption[1:]]
