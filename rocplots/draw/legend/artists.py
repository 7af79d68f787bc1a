"""The artists that show placed blocks: the legend, and the labels beside the data."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.font_manager import FontProperties
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox, BboxTransformTo, ScaledTranslation, Transform

from rocplots.draw import _mpl_compat as compat
from rocplots.draw.artists.colours import ink
from rocplots.draw.legend.blocks import Swatch
from rocplots.draw.legend.labels import Placed
from rocplots.draw.legend.placement import LOCATIONS
from rocplots.draw.settings import hairline
from rocplots.draw.text.measure import ExactText, TextMetrics, as_typed
from rocplots.inputs import InputError, is_number, one_of

_QUIET = 0.85
_MOST_IN_SWATCH = 4
_CODES = ("best", *list(LOCATIONS)[:4], "center right", *list(LOCATIONS)[4:])


def in_points(ax: Axes, corner: tuple[float, float] = (0, 0)) -> Transform:
    """Points from a corner of the axes, at any dpi."""
    figure = ax.get_figure(root=True)
    assert figure is not None
    return (
        Affine2D().scale(1 / 72)
        + figure.dpi_scale_trans
        + ScaledTranslation(
            *corner,
            ax.transAxes,  # type: ignore[arg-type]
        )
    )


class BlockArtist(Artist):
    """Draws placed blocks. Swatches copy their curves at each draw, so restyling shows."""

    zorder: float = 5
    floats = False  # whether it is placed after the margins are measured
    _placed: Sequence[Placed] = ()
    _parts: Sequence[Artist] = ()
    _copies: Sequence[tuple[Artist, Artist]] = ()

    def show(self, placed: Sequence[Placed], metrics: TextMetrics) -> None:
        ax, font = self.axes, metrics.font
        assert isinstance(ax, Axes)
        weight = max(hairline(), font.get_size_in_points() / 16)
        parts: list[Artist] = []
        names: list[Artist] = []  # first among the texts, where they pair with a legend's handles
        copies = []
        for block, left, top, leader in placed:
            for x, y, text, align, quiet, _, is_name, _ in block.words:
                colour = ink(ax, _QUIET if quiet else 1)
                look = {
                    "ha": align,
                    "va": "baseline",
                    "color": colour,
                    **as_typed(metrics.has_math),
                }
                word = ExactText(left + x, top - y, text, fontproperties=font, **look)
                (names if is_name else parts).append(word)
            for x, y, width in block.rules:
                ends = [left + x, left + x + width], [top - y] * 2
                parts.append(Line2D(*ends, color=ink(ax, 0.35), lw=weight, ls="-", marker=""))
            if leader:
                ends = [leader[0][0], leader[1][0]], [leader[0][1], leader[1][1]]
                parts.append(Line2D(*ends, color=ink(ax, 0.7), lw=weight, ls="-", marker=""))
            for swatch in block.swatches:
                moved = swatch._replace(x=left + swatch.x, y=top - swatch.y)
                copies += [
                    (_sample(source, moved, font), source)
                    for source in swatch.artists[:_MOST_IN_SWATCH]
                ]
        self._placed, self._copies = placed, copies
        self._largest_marker = 0.85 * font.get_size_in_points()
        self._parts = [*names, *parts, *(copy for copy, _ in copies)]
        transform = in_points(ax)
        for part in self._parts:
            part.set_figure(ax.figure)
            part.set_transform(transform)
        self._follow_sources()

    def _follow_sources(self) -> None:
        for copy, source in self._copies:
            names = _LINE_LOOK if isinstance(source, Line2D) else _AREA_LOOK
            copy.set_visible(source.get_visible())
            copy.update({name: getattr(source, f"get_{name}")() for name in names})
            if isinstance(copy, Line2D) and isinstance(source, Line2D):
                line_length = float(np.ptp(np.asarray(copy.get_xdata())))
                copy.set_markersize(min(source.get_markersize(), self._largest_marker, line_length))
                # The getter reports any dashes of one's own as plain "--".
                pattern = compat.dash_pattern(source)
                style = pattern if pattern[1] else source.get_linestyle()
                copy.set_linestyle("-" if getattr(source, "takes_turns", False) else style)

    def draw(self, renderer: RendererBase) -> None:
        if self.get_visible():
            self._follow_sources()
            for part in self._parts:
                part.draw(renderer)
        self.stale = False

    def get_children(self) -> list[Artist]:
        return list(self._parts)

    def get_texts(self) -> list[Text]:
        return [part for part in self._parts if isinstance(part, Text)]

    def boxes(self) -> list[Bbox]:
        """The extent of each block, in display units."""
        assert isinstance(self.axes, Axes)
        transform = in_points(self.axes)
        return [
            Bbox.from_bounds(x, y - block.height, block.width, block.height).transformed(transform)
            for block, x, y, _ in self._placed
        ]

    def get_window_extent(self, renderer: RendererBase | None = None) -> Bbox:
        return Bbox.union(self.boxes()) if self._placed else Bbox.null()

    def get_tightbbox(self, renderer: RendererBase | None = None) -> Bbox | None:
        return self.get_window_extent() if self._placed else None


def read_place(argument: str, place: Any) -> str:
    """Read the place of a legend, which may be one of matplotlib's codes."""
    if is_number(place) and place in range(len(_CODES)):
        return _CODES[int(place)]
    if place == "outside":  # under the axes or beside them, whichever has room
        return "outside"
    return str(one_of(argument, place or "best", ("best", "below", "right", *LOCATIONS)))


class TableLegend(BlockArtist, Legend):
    """The legend table. It is the axes' legend, so `ax.legend()` replaces it."""

    floats = True
    place, heading = "best", ""
    _is_built = False

    def __init__(self, ax: Axes) -> None:
        Legend.__init__(self, ax, [], [], frameon=False)
        compat.set_legend(ax, self)
        self._is_built = True

    def draw(self, renderer: RendererBase) -> None:
        for box in self.boxes() if self.get_frame_on() and self.get_visible() else ():
            frame = Rectangle(
                (0, 0), 1, 1, transform=BboxTransformTo(box.padded(2.2 * self.figure.dpi / 72))
            )
            given = self.get_frame()
            frame.set(
                facecolor=given.get_facecolor(),
                edgecolor=given.get_edgecolor(),
                linewidth=hairline(),
                figure=self.figure,
            )
            frame.draw(renderer)
        super().draw(renderer)

    def show(self, placed: Sequence[Placed], metrics: TextMetrics) -> None:
        super().show(placed, metrics)
        self.legend_handles = [s.artists[0] for each in placed for s in each.block.swatches]

    def set_loc(self, loc: Any = None) -> None:
        """Take any place that ``legend=`` does."""
        if self._is_built:
            self.place = read_place("loc", loc)
        else:
            super().set_loc(loc)

    def set_title(self, title: Any, prop: Any = None) -> None:
        self.heading = "" if title is None else str(title)

    def set_bbox_to_anchor(self, bbox: Any, transform: Any = None) -> None:
        if bbox is not None:
            raise InputError(
                "This legend is placed by measurement. Use its set_loc, or replace it by "
                "calling legend() on the axes."
            )
        super().set_bbox_to_anchor(None)


_LINE_LOOK = (
    "color",
    "alpha",
    "linewidth",
    "marker",
    "markerfacecolor",
    "markeredgecolor",
    "markeredgewidth",
)
_AREA_LOOK = ("facecolor", "edgecolor", "linewidth", "hatch")


def _sample(source: Artist, swatch: Swatch, font: FontProperties) -> Artist:
    x, y, width, artists = swatch
    if isinstance(source, Patch):  # several stand side by side
        patches = [each for each in artists[:_MOST_IN_SWATCH] if isinstance(each, Patch)]
        x, width = x + patches.index(source) * width / len(patches), width / len(patches)
        height = 0.8 * font.get_size_in_points()
        return Rectangle((x, y - height / 2), width, height)
    look: dict[str, Any] = {"markevery": [1], "solid_capstyle": "butt"}
    return Line2D(x + np.array([0, 0.5, 1]) * width, [y] * 3, **look)
