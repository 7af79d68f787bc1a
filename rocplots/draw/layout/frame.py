"""The room that a grid is fitted into: a whole page, or the slot of a user's axes."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, cast

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from rocplots.draw import _mpl_compat as compat
from rocplots.draw.layout.margins import has_engine
from rocplots.draw.layout.subplots import Subplot, to_points
from rocplots.draw.text.measure import as_written, fit_text

# In ems.
_EDGE = 0.4
_GAP = 0.7
_LOWEST = 7.0
_CHARACTER = 0.6
_TALLEST = 24.0
# In points.
_TALLEST_IN_PRINT = 245.0
_SLOT_EDGE = 2.0


class Frame(ABC):
    """Lengths are in points, from the lower left corner of the figure."""

    figure: Figure
    em: float
    left: float
    width: float
    limit: float  # of the height, which includes `trim`
    trim = 0.0
    ratios: Sequence[Any] = ([1], [1])  # of the widths of the columns, and the heights of the rows
    letters: Mapping[Axes, Text] = {}
    spreads = False  # whether a legend goes beside the axes even where it would fit inside
    is_tight = False  # whether the panels share their axes, and so stand close together

    def adapt(self, subplots: Sequence[Subplot]) -> None:  # noqa: B027
        """Follow the subplots' margins and legends, as last measured."""

    @abstractmethod
    def natural_height(self, subplot: Subplot, width: float) -> float:
        """The height of some axes of this width, if there is room for it."""

    def side(self, subplot: Subplot, outer_width: float) -> float:
        """About the longer side of some axes, as they are before any shrinking."""
        width = max(outer_width - subplot.margins.left - subplot.margins.right, self.em)
        return self.natural_height(subplot, width) if subplot.is_square else width

    @abstractmethod
    def place(self, needed: float, of_axes: float) -> float:
        """Return where a grid starts, from the height that it and that its axes take."""


class PageFrame(Frame):
    """A figure, less its edge, its title, and its own labels and legends."""

    spreads = True

    def __init__(
        self, figure: Figure, first: Subplot, renderer: RendererBase, limit: float
    ) -> None:
        self.figure, self.limit, self.em = figure, limit, mpl.rcParams["font.size"]
        grid = cast(Any, first.axes[0].get_subplotspec()).get_topmost_subplotspec().get_gridspec()
        self.ratios = grid.get_width_ratios(), grid.get_height_ratios()
        self.letters, self.is_tight = (
            getattr(figure, "letters", {}),
            getattr(figure, "is_tight", False),
        )
        self.tallest = max(_TALLEST * self.em, _TALLEST_IN_PRINT)
        page, gap = 72 * figure.get_figwidth(), _GAP * self.em
        taken = dict.fromkeys(("top", "bottom", "left", "right"), _EDGE * self.em)

        def take(artist: Artist, side: str) -> None:
            size = np.array(artist.get_window_extent(renderer).size) * 72 / figure.dpi
            taken[side] += size[int(side in ("top", "bottom"))] + gap

        for legend in figure.legends:
            if side := compat.outside_side(legend):
                take(legend, {"upper": "top", "lower": "bottom"}.get(side, side))
        self._labels: list[tuple[Text, str, float]] = []
        for side, text in compat.figure_labels(figure).items():
            if text and text.get_text() and text.get_visible() and text.get_in_layout():
                if side != "left":
                    fit_text(text, page - 2 * _EDGE * self.em, renderer)
                self._labels.append((text, side, taken[side]))
                take(text, side)
        self.left, self.width = taken["left"], page - taken["left"] - taken["right"]
        self._top, self.trim = taken["top"], taken["top"] + taken["bottom"]

    def natural_height(self, subplot: Subplot, width: float) -> float:
        if not (panel := subplot.panel):
            return min(width if subplot.is_square else 0.75 * width, self.tallest)
        # A y label wraps to the axes' height, and each further line of it narrows them.
        ems = max(_LOWEST, _CHARACTER * len(as_written(panel.ax.yaxis.label)) / 2)
        height = width if subplot.is_square else max(panel.aspect * width, ems * self.em)
        return panel.height or min(height, self.tallest, panel.widest * self.em)

    def place(self, needed: float, of_axes: float) -> float:
        width, height = 72 * self.figure.get_size_inches()
        for text, side, offset in self._labels:
            if side == "left":
                text.set_x(offset / width)
            else:
                text.set_y(1 - offset / height if side == "top" else offset / height)
        return float(height - self._top - max(height - needed, 0) / 2)


class SlotFrame(Frame):
    """The `slot` that some axes were given, with as much of the `room` around as they need."""

    def __init__(self, ax: Axes, slot: Bbox, renderer: RendererBase) -> None:
        self.figure = cast(Figure, ax.get_figure(root=True))
        self.em = ax.xaxis.label.get_fontproperties().get_size_in_points()
        self._has_engine, self.slot = has_engine(self.figure), slot.transformed(to_points(ax))
        self.room, self._tallest = self._find_room(ax, renderer), self.slot.height
        self.tallest = math.inf  # the height of its siblings, once that is known

    def adapt(self, subplots: Sequence[Subplot]) -> None:
        slot, room, margins, plan = self.slot, self.room, subplots[0].margins, subplots[0].plan
        self.left = max(room.x0, slot.x0 - margins.left)
        self.width = min(room.x1, slot.x1 + margins.right) - self.left
        self._top = min(room.y1, slot.y1 + margins.top)
        self._tallest = min(max(self._top - margins.top - slot.y0, self.em), self.tallest)
        # An engine makes room for what sticks out, so a legend that did would keep it moving.
        self.limit = self._top - (slot.y0 if plan and plan.depth and self._has_engine else room.y0)

    def side(self, subplot: Subplot, outer_width: float) -> float:
        return float(min(self.slot.size) if subplot.is_square else self.slot.width)

    def natural_height(self, subplot: Subplot, width: float) -> float:
        return min(width, self._tallest) if subplot.is_square else self._tallest

    def place(self, needed: float, of_axes: float) -> float:
        spare = min(self._tallest - of_axes, self.limit - needed) if math.isinf(self.tallest) else 0
        return float(self._top - max(spare, 0) / 2)

    def _find_room(self, ax: Axes, renderer: RendererBase) -> Bbox:
        """The part of the figure that is this panel's: up to its neighbours, or the edges."""
        own, in_points = ax.get_position(original=True).transformed(to_points(ax)), to_points(ax)
        left, bottom, right, top = Bbox.unit().transformed(in_points).padded(-_SLOT_EDGE).extents
        is_spaced = self._has_engine  # which has kept neighbours' labels apart already
        for other in [other for other in ax.figure.axes if other is not ax and other.get_visible()]:
            box = other.get_position(original=True).transformed(in_points)
            if box.y0 < own.y1 and own.y0 < box.y1 and box.x1 <= own.x0:
                left = max(left, box.x1 + (_SLOT_EDGE if is_spaced else self.em))
            elif box.y0 < own.y1 and own.y0 < box.y1 and box.x0 >= own.x1:
                right = min(right, own.x1 + (1.0 if is_spaced else 0.7) * self.em)
            elif box.x0 < own.x1 and own.x0 < box.x1 and box.y1 <= own.y0:
                gap = _SLOT_EDGE if is_spaced else _headroom(other) + 0.3 * self.em
                bottom = max(bottom, box.y1 + gap)
            elif box.x0 < own.x1 and own.x0 < box.x1 and box.y0 >= own.y1:
                top = min(top, box.y0 if is_spaced else own.y1 + _headroom(ax))
        for text in [text for text in ax.figure.texts if text.get_text()]:
            x0, y0, x1, _ = (
                np.array(text.get_window_extent(renderer).extents) * 72 / self.figure.dpi
            )
            if x0 < own.x1 and own.x0 < x1 and y0 >= own.y1:
                top = min(top, y0 - _SLOT_EDGE)
        return Bbox.from_extents(left, bottom, right, top)


def _headroom(ax: Axes) -> float:
    """Points above an axes that its top tick label, or one line of title, takes."""
    size = ax.title.get_fontproperties().get_size_in_points()
    return 1.6 * size if any(text.get_text() for text in compat.titles(ax)) else 0.6 * size
