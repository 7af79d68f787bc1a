"""One axes with its legend and labels."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, cast

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from rocplots.draw.artists.thinning import ThinLine
from rocplots.draw.axes.ticks import RoomyLocator
from rocplots.draw.layout.margins import has_engine, headings, size_in_points
from rocplots.draw.legend.artists import BlockArtist, TableLegend
from rocplots.draw.legend.ink_map import InkMap, data_artists
from rocplots.draw.legend.labels import (
    EdgeLabel,
    Placed,
    Point,
    PointLabel,
    place_edge_labels,
    place_point_labels,
)
from rocplots.draw.legend.placement import (
    ANY_CORNER,
    BESIDE_GAP,
    LEGEND_GAP,
    LOCATIONS,
    Offer,
    Plan,
)
from rocplots.draw.legend.table import Brevity, Table
from rocplots.draw.legend.typesetting import stack_tables
from rocplots.draw.settings import current_settings
from rocplots.draw.text.fonts import installed_families
from rocplots.draw.text.measure import MeasuringRenderer, TextMetrics
from rocplots.draw.user_edits import as_shown, follow, keep_log_limits_positive


class _PointLabels(BlockArtist):
    """Also ties the panel to its axes, so that clearing the axes drops it."""

    panel: Panel
    floats = True

    def get_tightbbox(self, renderer: RendererBase | None = None) -> Bbox | None:
        # An engine would hand any part of a slot that looks unused to the neighbours.
        ax = self.panel.ax
        if not has_engine(self.panel.figure):
            return None
        return ax.get_position(original=True).transformed(ax.figure.transSubfigure)


class Panel:
    """Layers say what text there is, and the layout finds it room."""

    def __init__(self, ax: Axes, size: float, least_size: float) -> None:
        self.ax, self.figure = ax, cast(Figure, ax.get_figure(root=True))
        self.tables: list[Table] = []
        self.footer: list[Table] = []  # a legend for the whole figure, under all its panels
        self.point_labels: list[PointLabel] = []
        self.edge_labels: list[EdgeLabel] = []
        self.edge_header: Sequence[str] = ()
        self.corners: Sequence[str] = ANY_CORNER  # empty keeps the legend off the axes
        self.aspect = 0.75  # height over width, unless the axes are square
        self.height: float | None = None  # in points; overrules `aspect`
        self.widest = math.inf  # ems, for square axes that would look bloated at full width
        self.names_width = 0.0  # of its rows' names, which the labels on the right must allow for
        self.has_math = False
        self.full_type_size = self.type_size = size  # the layout lowers the second in a small slot
        self.least_type_size = least_size  # that the style allows
        self.is_on_grid = False  # whether the figure's own layout engine places it
        self.strokes: list[tuple[str, Any]] = []  # of the series drawn so far
        self.marks: list[Line2D] = []
        self.followers: list[tuple[Artist, Line2D]] = []
        self.fitters: list[Callable[[Panel, RendererBase, float], None]] = []
        self.refreshers: list[Callable[[], None]] = []
        # Holds every string of the panel, so that font fallback covers them all.
        self.specimen = Text(
            fontproperties=ax.xaxis.label.get_fontproperties(), fontweight="normal"
        )
        # By its own name, since a generic family is looked up anew under each set of settings.
        families = installed_families(
            current_settings() | {"font.family": self.specimen.get_fontfamily()}
        )
        self.specimen.set(fontsize=size, fontfamily=families)
        self.legend: TableLegend | None = None
        self._metrics: dict[object, TextMetrics] = {}  # each remembers what it has measured
        self._edges, self._points = BlockArtist(), _PointLabels()
        self._points.panel = self
        for artist in (self._edges, self._points):
            ax.add_artist(artist).set_clip_on(False)

    @staticmethod
    def of(ax: Axes) -> Panel | None:
        return next((each.panel for each in ax.artists if isinstance(each, _PointLabels)), None)

    @property
    def place(self) -> str:
        return self.legend.place if self.legend else "best"

    def add_tables(self, tables: Sequence[Table], is_footer: bool = False) -> None:
        if self.legend is None or self.ax.get_legend() is not self.legend:
            self.legend = TableLegend(self.ax)
        for table in tables:
            self._add_table(table, is_footer)

    def _add_table(self, table: Table, is_footer: bool) -> None:
        """A second call on the same axes adds its rows to the table that is there."""
        for other in self.footer if is_footer else self.tables:
            if replace(other, rows=[]) == replace(table, rows=[]):
                # Entries go before the rows that explain guides and bands, which are said once.
                guides = {
                    row.name: row
                    for row in other.rows + table.rows
                    if row.swatch and row.name and row.values is None
                }
                other.rows = [
                    r
                    for r in other.rows + table.rows
                    if r.values is not None or not (r.swatch and r.name)
                ]
                other.rows += guides.values()
                return
        (self.footer if is_footer else self.tables).append(table)

    def metrics(self, renderer: RendererBase | None = None) -> TextMetrics:
        """Of the legend's type, as `renderer` draws it or else as `ExactText` is drawn."""
        font = self.specimen.get_fontproperties().copy()
        font.set_size(self.type_size)
        if renderer:
            return TextMetrics(self.figure, renderer, font, self.has_math)
        if (key := (hash(font), self.has_math, self.figure.dpi)) not in self._metrics:
            exact = MeasuringRenderer(self.figure)
            self._metrics[key] = TextMetrics(self.figure, exact, font, self.has_math)
        return self._metrics[key]

    def refresh(self) -> object:
        """Catch up with what the user has changed, and return all that placement depends on."""
        keep_log_limits_positive(self.ax)
        for line in (line for ax in (self.ax, *self.ax.child_axes) for line in ax.lines):
            if isinstance(line, ThinLine):
                line.refit()
        follow(self.followers)
        for refresher in self.refreshers:
            refresher()
        for mark in self.marks:  # unclipped so that they show whole on an edge
            x, y = (self.ax.transScale + self.ax.transLimits).transform(mark.get_xydata())[0]
            mark.set_clip_on(not (-1e-9 <= x <= 1 + 1e-9 and -1e-9 <= y <= 1 + 1e-9))
        texts = [each.text for each in self.point_labels] + list(self.edge_header)
        texts += [cell for label in self.edge_labels for cell in label.cells]
        tables = self.shown(self.tables) + self.shown(self.footer)
        self.specimen.set_text(
            " ".join(texts + [text for each in tables for text in each.strings()])
        )
        return (
            (self.specimen.get_text(), self.place),
            (self.ax.viewLim.bounds, self.ax.get_xscale(), self.ax.get_yscale()),
            [(artist, artist.get_visible()) for artist in self._obstacles()],
        )

    def fit(self, renderer: RendererBase, outer_width: float) -> None:
        """Adapt what hangs outside the axes to their present size."""
        for fitter in self.fitters:
            fitter(self, renderer, outer_width)
        if self.edge_labels:
            to_points = self.ax.get_yaxis_transform() + InkMap(self.ax, 1).from_display
            (low, high), metrics = sorted(self.ax.get_ylim()), self.metrics()
            labels = [label for label in self.edge_labels if low <= label.y <= high]
            heights = [to_points.transform((1, label.y))[1] for label in labels]
            room = (
                size_in_points(self.ax),
                min(0.42 * outer_width, 0.75 * outer_width - self.names_width),
            )
            self._edges.show(
                place_edge_labels(labels, self.edge_header, heights, *room, metrics), metrics
            )

    @property
    def edge_labels_fit(self) -> bool:
        return all(box.y0 > self.ax.bbox.y0 - 1 for box in self._edges.boxes())

    def width_to_the_right(self, most: float) -> float:
        """The room to keep for a legend that was asked to stand there."""
        if self.place != "right":
            return 0.0
        tables = [table.as_printed(Brevity.WHOLE, True) for table in self.shown(self.tables)]
        gap = BESIDE_GAP * self.type_size
        return min(stack_tables(tables, self.metrics(), most - gap).width + gap + 0.01, most)

    def offer(self, renderer: RendererBase) -> Offer:
        """The panel's text, with its labels placed by their points if they all can be."""
        ink_map, metrics, tables = InkMap(self.ax), self.metrics(), self.shown(self.tables)
        if self.point_labels or (tables and (self.corners or self.place in LOCATIONS)):
            ink_map.add_artists(self._obstacles(), renderer)
        labels = [label for label in self.point_labels if label.marker.get_visible()]
        to_points = self.ax.transData + ink_map.from_display
        anchors = [tuple(to_points.transform(label.xy)) for label in labels]
        is_apart = self.place == "right" and any(
            row.marks for table in tables for row in table.rows
        )
        return Offer(
            tables=tables,
            labels=None if is_apart else place_point_labels(labels, anchors, ink_map, metrics),
            ink_map=ink_map,
            metrics=metrics,
            place=self.place,
            corners=self.corners,
            is_framed=self.ax.spines["right"].get_visible(),
        )

    def show(self, plan: Plan, right: float, below_at: Point, footer_at: Point) -> None:
        """Carry out a plan, given the margin on the right, and where the outside blocks start."""
        width, height = size_in_points(self.ax)
        placed, em = list(plan.inside), plan.metrics.em
        for block, (x, y) in ((plan.below, below_at), (plan.footer, footer_at)):
            if block.height:
                placed.append(Placed(block, x, y - LEGEND_GAP * em))
        if plan.beside.height:
            top = min((height + plan.beside.height) / 2, height)
            placed.append(Placed(plan.beside, width + right + BESIDE_GAP * em, top))
        self._points.show(plan.labels, plan.metrics)
        if self.legend and self.legend.axes:
            self.legend.show(placed, plan.metrics)

    def shown(self, tables: list[Table]) -> list[Table]:
        """Some of the panel's tables, as the user has left the legend and the curves."""
        legend = self.legend
        if not (legend and self.ax.get_legend() is legend and legend.get_visible()):
            return []
        shown = as_shown(tables, self.ax if tables is self.tables else None)
        if shown and legend.heading:
            shown[0].title = legend.heading
        return shown

    def _obstacles(self) -> list[Artist]:
        return [*data_artists(self.ax), *self.ax.texts, *self.ax.child_axes]


def written_texts(ax: Axes) -> list[Text]:
    """The texts of an axes that may need fallback fonts."""
    panel, legend = Panel.of(ax), ax.get_legend()
    texts = [*headings(ax), *ax.texts]
    for axis in (ax.xaxis, ax.yaxis):
        # Bringing ticks up to date is slow, and numbers keep to the same few characters.
        is_numeric = isinstance(axis.get_major_locator(), RoomyLocator)
        texts += [tick.label1 for tick in axis.majorTicks] if is_numeric else axis.get_ticklabels()
    if legend and not isinstance(legend, TableLegend):
        texts += [*legend.get_texts(), legend.get_title()]
    return [*texts, panel.specimen] if panel else texts
