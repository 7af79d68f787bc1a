"""The one way from a figure's data to its `Plot`."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D

from rocplots.draw import Canvas, Curve, Layer, Row, Table, Wording, Zoom
from rocplots.draw import _mpl_compat as compat
from rocplots.draw.artists.layers import draw_layers
from rocplots.draw.artists.thinning import vertices_at
from rocplots.draw.axes.axis import set_up_axes
from rocplots.draw.layout.engine import PrintLayout, lay_out
from rocplots.draw.layout.figure import StyledFigure, styled
from rocplots.draw.layout.locator import PanelLocator
from rocplots.draw.layout.margins import headings
from rocplots.draw.legend.placement import LOCATIONS
from rocplots.draw.panel import Panel
from rocplots.draw.settings import applied
from rocplots.draw.text.measure import write
from rocplots.figures._base.data import FigureData, PanelData, worked_out
from rocplots.figures._base.looks import choose_looks
from rocplots.figures._base.page import Page
from rocplots.figures._base.plot import Plot
from rocplots.figures._base.sharing import Places, Shared, join_axes, share_axes
from rocplots.figures._base.writing.combinations import combinations_in
from rocplots.inputs import Array, InputError, mention, setting
from rocplots.publish.panels import add_letters, new_figure
from rocplots.publish.styles import ResolvedStyle
from rocplots.publish.tables.records import Record

_TALLEST_SQUARE_GRID = 1.14  # of its width, which leaves a page room for the caption


def build(page: Page, data: FigureData) -> Plot:
    """Draw on the user's axes, or on a new figure, which an error does not leave open."""
    names, given = list(data.panels), page.user_axes
    if re.search(r"[{_](low|high)[:}]", page.label or "") and not data.ci.method:
        raise InputError(f"{mention('label')} has limits, but {mention('ci')} is switched off.")
    if given and len(given) != len(names):
        raise InputError(
            f"This figure has {len(names)} panel{'s' * (len(names) > 1)} "
            f"({', '.join(names[:8])}), but {setting('ax')} has {len(given)} axes."
        )
    if page.combine is not None and not (data.study and combinations_in(data.study)):
        raise InputError(
            f"This figure does not take {setting('combine')}. Fit the markers with stats.combine, "
            "and pass its predictions."
        )
    if page.train is not None and page.combine is None and not data.is_trained:
        raise InputError(
            f"{setting('train')} says where cut-offs are chosen, but this figure chooses none. "
            "Leave "
            f"it out or, where there is a {setting('mark')}, give that a criterion."
        )
    if page.col_wrap is not None and len(names) == 1 and not data.places:
        raise InputError(f"{setting('col_wrap')} wraps the panels of {setting('col')}. Add that.")
    places = data.places or flowing(page, data)
    shared = share_axes(data.panels) if data.places else []
    figure = None if given else new_figure(page.look, page.inches(data.width))
    try:
        with styled(figure or given[0].get_figure(root=True)), applied(page.look.settings):
            axes = _add_axes(figure, data, places, page.look) if figure else given
            return _draw(page, data, [_panel_on(ax, page.look) for ax in axes], places, shared)
    except BaseException as error:
        if figure:
            plt.close(figure)
        if page.math and isinstance(error, ValueError) and "Parse" in str(error):
            cause = " ".join(str(error).replace("^\n", "").split())
            raise InputError(f"Under {setting('math')}, this is not mathematics: {cause}") from None
        raise


def flowing(page: Page, data: FigureData) -> dict[str, tuple[int, int]]:
    """Each panel's row and column, with the rows evenly filled."""
    n_rows = math.ceil(len(data.panels) / page.across(data.width, data.panel_ems, data.most_across))
    across = (not data.width_ratios and page.col_wrap) or math.ceil(len(data.panels) / n_rows)
    return {name: divmod(at, across) for at, name in enumerate(data.panels)}


def _add_axes(
    figure: StyledFigure, data: FigureData, places: Places, look: ResolvedStyle
) -> list[Axes]:
    n_rows, across = (1 + max(each) for each in zip(*places.values(), strict=True))
    grid = figure.add_gridspec(
        n_rows, across, width_ratios=data.width_ratios if across > 1 else None
    )
    axes = [figure.add_subplot(grid[places[name]]) for name in data.panels]
    figure.is_tight = bool(data.places)
    if (
        data.places
        and n_rows <= across
        and isinstance(engine := figure.get_layout_engine(), PrintLayout)
    ):
        engine.max_height = min(
            engine.max_height, _TALLEST_SQUARE_GRID * 72 * figure.get_figwidth()
        )
    if data.is_lettered:
        add_letters(figure, axes, look)
    return axes


def _panel_on(ax: Axes, look: ResolvedStyle) -> Panel:
    if not (panel := Panel.of(ax)):
        panel = Panel(
            ax,
            FontProperties(size=look.settings["legend.fontsize"]).get_size_in_points(),
            look.rules.text[0],
        )
        PanelLocator(panel, look.rules.text[0])
    return panel


def _draw(
    page: Page, data: FigureData, panels: list[Panel], places: Places, shared: Shared
) -> Plot:
    series, artists = choose_looks(page, data, panels[0]), dict[Layer, Sequence[Artist]]()
    _relabel(page, data)
    coincide = False
    for panel, content in zip(panels, data.panels.values(), strict=True):
        panel.has_math = bool(page.math)
        set_up_axes(panel, content.x, content.y, page.say)
        if content.title:
            if not page.user_axes:  # a fixed height saves matplotlib a slow search for one
                panel.ax.set_title("", y=1)
            write(panel.ax.title, content.title, panel.has_math)
        if content.aspect is None:
            panel.ax.set_box_aspect(1)
        panel.aspect, panel.widest, panel.corners = (
            content.aspect or 1,
            content.widest,
            content.corners,
        )
        coincide |= draw_layers(Canvas(panel, series, page.say.numbers, artists), content.layers)
        panel.strokes += series.items()
        compat.skip_colours(panel.ax, len(series))  # for lines that the user adds
    data.caption += ["Curves that coincide alternate along their path."] * coincide
    if not page.user_axes:
        join_axes({name: p.ax for name, p in zip(data.panels, panels, strict=True)}, places, shared)
    if page.place:
        _add_legends(
            page, data, panels, artists, 1 + max(at for row, at in places.values() if not row)
        )

    plot = _gather(data, panels, artists, page.look.rules.double)
    if page.title is not None:
        is_shared, first = len(panels) > 1 and not page.user_axes, panels[0].ax
        own = first.get_title() if len(panels) > 1 and not is_shared else ""  # such as a row's name
        text = "\n".join(filter(None, [str(page.title), own]))
        write(plot.figure.suptitle("") if is_shared else first.title, text, bool(page.math))
    if page.fontsize is not None:
        for ax in page.user_axes:
            ax.tick_params(labelsize=panels[0].full_type_size)
            plt.setp(headings(ax), fontsize=page.fontsize)
    page.say.warn_of_misspellings()
    lay_out(plot.figure, page.user_axes)
    return plot


def _relabel(page: Page, data: FigureData) -> None:
    """The author's labels go on the main panel, and on any other that has the same."""
    main = data.panels[data.main or next(iter(data.panels))]
    for name, label in (("x", page.xlabel), ("y", page.ylabel)):
        usual = getattr(main, name).label
        for axis in [getattr(panel, name) for panel in data.panels.values() if label is not None]:
            if axis is getattr(main, name) or (usual and axis.label == usual):
                axis.label, axis.short_label, axis.is_verbatim = str(label), "", True


def _add_legends(
    page: Page, data: FigureData, panels: list[Panel], artists: Mapping[Layer, Any], across: int
) -> None:
    for panel, content in zip(panels, data.panels.values(), strict=True):
        for table in content.legends:
            panel.add_tables(_as_drawn(table, artists, page.say))
    # A shared legend goes under all the panels, if there is room there and no other place is named.
    main = panels[list(data.panels).index(data.main) if data.main else 0]
    is_in_main = page.place in LOCATIONS and not (main.tables or data.places)
    is_on_right = page.place == "right" and not data.places
    is_footer = len(panels) > 1 and not (page.user_axes or is_in_main or is_on_right)
    host = main if is_in_main else panels[min(across, len(panels)) - 1 if is_on_right else -1]
    for table in [table for table in data.legends if table.rows or table.notes]:
        host.add_tables(_as_drawn(table, artists, page.say), is_footer)
    # One corner cannot suit panels of different kinds.
    for panel in [main] if data.has_views and page.place in LOCATIONS else panels:
        if panel.legend and page.legend is not None:
            panel.legend.set_loc(page.place)


def _as_drawn(table: Table, artists: Mapping[Layer, Sequence[Artist]], say: Wording) -> list[Table]:
    """A legend with artists in place of its layers, and any entries from the author's template."""
    is_templated = say.habits.label is not None and any(r.values is not None for r in table.rows)
    rows = []
    for row in table.rows:
        parts = (each if isinstance(each, tuple) else (each, 0) for each in row.swatch)
        swatch, needs = (
            [artists[layer][at] for layer, at in parts],
            [artists[c][0] for c in row.needs],
        )
        rows.append(replace(row, swatch=swatch, needs=needs))
        if is_templated:
            plain = " ".join(filter(None, [row.name, *row.cells]))
            rows[-1].name = plain if row.values is None else say.entry(row.name, row.values)
            rows[-1].cells = ()
    if not is_templated:
        return [replace(table, rows=rows)]
    # The author's entries stay whole, so cut-offs that find no room by their markers go apart.
    marks = [Row("", swatch=row.swatch, marks=row.marks) for row in rows if row.marks]
    entries = [replace(row, marks=()) for row in rows]
    return [
        replace(table, rows=entries, header=(), is_templated=True),
        *[Table(marks, is_extra=True)] * bool(marks),
    ]


def _gather(
    data: FigureData, panels: list[Panel], artists: Mapping[Layer, Sequence[Any]], text_width: float
) -> Plot:
    """Name the axes and the curves, and give the source table the vertices that were kept."""
    axes = {name: panel.ax for name, panel in zip(data.panels, panels, strict=True)}
    curves, source = dict[str, Line2D](), list[Any]()
    for panel in data.panels.values():
        prefix = f"{panel.view}: " if panel.view else ""
        axes |= {
            each.name: artists[each][0]
            for each in panel.layers
            if isinstance(each, Zoom) and each.name
        }
        kept = {curve: artists[curve][0].kept for curve in panel.curves.values()}
        curves |= {f"{prefix}{curve.name}": artists[curve][0] for curve in kept}
        source.append(partial(_source, panel, kept, panel.columns))
    data.tables["source"] = [*source, *data.tables.get("source", ())]
    return Plot(data, axes, curves, text_width)


def _source(panel: PanelData, kept: Mapping[Curve, Array], first: dict[str, str]) -> list[Record]:
    records = []
    for curve, which in kept.items() if panel.x.column else ():
        x, y = vertices_at(
            np.asarray(curve.x, float), np.asarray(curve.y, float), curve.stepped, which
        ).T
        more = {key: getattr(curve.result, name)[which] for key, name in curve.columns.items()}
        records.append(Record({"name": curve.name, panel.x.column: x, panel.y.column: y, **more}))
    records += worked_out(panel.source)
    return [Record(first | record.values) for record in records] if first else records
