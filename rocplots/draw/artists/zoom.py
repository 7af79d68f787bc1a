"""The top left corner of an ROC panel, enlarged in an inset or in a panel of its own."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, cast

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import PathCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, PathPatch, Rectangle
from matplotlib.transforms import Bbox

from rocplots.draw.artists.colours import ink
from rocplots.draw.artists.layers import Canvas, Layer
from rocplots.draw.artists.pens import line_width
from rocplots.draw.artists.thinning import ThinLine
from rocplots.draw.axes.ticks import set_ticks
from rocplots.draw.layout.margins import size_in_points
from rocplots.draw.panel import Panel


@dataclass(eq=False)
class ZoomFrame(Layer):
    """Frames the corner out to `fpr` and down to `tpr`."""

    fpr: float
    tpr: float

    def draw(self, canvas: Canvas) -> Sequence[Artist]:
        frame = Rectangle((0, self.tpr), self.fpr, 1 - self.tpr, fill=False, zorder=2)
        frame.set(edgecolor=ink(canvas.ax, 0.55), linewidth=line_width(0.5))
        return [canvas.ax.add_artist(frame)]


@dataclass(eq=False)
class Zoom(Layer):
    """Repeats the lines and shading that `frame` holds.

    `inset` is the part of the axes, as left, bottom, right and top, that an inset and its tick
    labels take. Without it, the zoom fills its panel.
    """

    frame: ZoomFrame
    inset: tuple[float, float, float, float] | None = None
    repeats_others = True

    def draw(self, canvas: Canvas) -> Sequence[Artist]:
        whole = cast(Panel, Panel.of(cast(Axes, canvas.artists[self.frame][0].axes)))
        zoomed = _add_inset(whole, Bbox.from_extents(*self.inset)) if self.inset else canvas.ax
        fpr, tpr = self.frame.fpr, self.frame.tpr
        zoomed.set(xlim=(-0.03 * fpr, fpr), ylim=(tpr, 1 + 0.03 * (1 - tpr)))
        for axis in (zoomed.xaxis, zoomed.yaxis):
            percent = getattr(whole.ax.xaxis.get_major_formatter(), "percent", False)
            set_ticks(axis, canvas.numbers, percent=percent)
        mirror = partial(_mirror, whole, zoomed, canvas.artists[self.frame][0], {})
        mirror()
        for panel in {whole, canvas.panel}:
            panel.refreshers.append(mirror)
        return [zoomed]


def _mirror(whole: Panel, zoomed: Axes, frame: Artist, twins: dict[Artist, Artist]) -> None:
    """Keep a twin in the zoom of each artist that is placed by the data, the user's included."""
    ax = whole.ax
    theirs = [ax.transData, ax.get_xaxis_transform(), ax.get_yaxis_transform()]
    ours = [zoomed.transData, zoomed.get_xaxis_transform(), zoomed.get_yaxis_transform()]
    shown = [each for each in (*ax.patches, *ax.collections, *ax.lines) if each is not frame]
    for gone in twins.keys() - set(shown):
        twins.pop(gone).remove()
    for artist in [each for each in shown if each.get_gid() != "chance"]:
        is_scatter = isinstance(artist, PathCollection)
        placed_by = (
            artist.get_offset_transform()
            if isinstance(artist, PathCollection)
            else Artist.get_transform(artist)
        )
        if placed_by not in theirs:
            continue
        twin = twins.get(artist) or twins.setdefault(artist, _add_twin(artist, zoomed))
        twin.update_from(artist)
        twin.set(clip_on=True, clip_box=zoomed.bbox, clip_path=zoomed.patch, label="_twin")
        twin.set(zorder=artist.zorder, rasterized=artist.get_rasterized())
        twin.set(
            **{"offset_transform" if is_scatter else "transform": ours[theirs.index(placed_by)]}
        )
        if isinstance(twin, ThinLine):
            twin.refit()


def _add_twin(artist: Any, zoomed: Axes) -> Artist:
    if isinstance(artist, Line2D):
        points: Any = getattr(artist, "full", artist.get_xydata().T)  # type: ignore[union-attr]
        return zoomed.add_line(ThinLine(*points, markevery=artist.get_markevery()))
    if isinstance(artist, Patch):
        outline = artist.get_path().transformed(artist.get_patch_transform())
        return zoomed.add_artist(PathPatch(outline))
    twin = PathCollection(artist.get_paths())
    if isinstance(artist, PathCollection):
        twin.set(sizes=artist.get_sizes(), offsets=artist.get_offsets())
    return zoomed.add_collection(twin, autolim=False)


def _add_inset(panel: Panel, place: Bbox) -> Axes:
    ax = panel.ax
    inset = ax.inset_axes(place.bounds)
    inset.set_axes_locator(partial(_locate_inset, panel, place))
    for line in ax.lines:
        if line.get_gid() == "chance" and isinstance(line, ThinLine) and place.x0 < place.y1:
            line.replace(*[[0, place.x0 - 0.02, np.nan, place.y1 + 0.04, 1]] * 2)
    size, width = panel.specimen.get_fontproperties().get_size_in_points(), line_width(0.5)
    font: dict[str, Any] = {"labelsize": size, "labelfontfamily": ax.xaxis.label.get_fontfamily()}
    inset.tick_params(length=0.3 * size, pad=0.42 * size, colors=ink(ax), width=width, **font)
    inset.spines[:].set(visible=True, color=ink(ax, 0.55), linewidth=width)
    inset.set_facecolor("none")
    inset.grid(False)
    return inset


def _locate_inset(panel: Panel, place: Bbox, inset: Axes, renderer: RendererBase) -> Bbox:
    ax = panel.ax
    em = panel.specimen.get_fontproperties().get_size_in_points() / size_in_points(ax)[0]
    right, bottom = place.x1 - 1.2 * em, place.y0 + 1.9 * em
    side = max(min(right - place.x0 - 3.3 * em, place.y1 - bottom), 0.1)
    box = Bbox.from_bounds(right - side, bottom, side, side)
    return box.transformed(ax.transAxes - ax.figure.transSubfigure)
