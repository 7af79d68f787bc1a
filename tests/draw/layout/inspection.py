"""Finds faults from rendered pixels, sharing no code with the layout or with `check`."""

from itertools import combinations
from unittest.mock import patch

import numpy as np
from colorspacious import deltaE
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.collections import QuadMesh
from matplotlib.colors import to_rgb
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from rocplots.publish.rules import STYLES

INK = 60  # of 255; fainter pixels are the soft edge of a glyph


def draw_without_text(figure):
    """Returns the box of each text's own pixels, and the pixels of everything else."""
    boxes, draw = {}, Text.draw
    canvas = FigureCanvasAgg(figure)
    scratch = RendererAgg(*canvas.get_width_height(physical=True), figure.dpi)
    alpha = np.asarray(scratch.buffer_rgba())[::-1, :, 3]

    def record(text, renderer):
        if text.get_visible() and text.get_text().strip():
            extent = text.get_window_extent(renderer)
            near = extent.expanded(1.6, 1.6).padded(6)
            (left, bottom), (right, top) = near.get_points().clip(0).astype(int)
            draw(text, scratch)
            rows, columns = np.nonzero(alpha[bottom:top, left:right] > INK)
            np.asarray(scratch.buffer_rgba())[::-1][bottom:top, left:right] = 0
            # Past the edge there are no pixels to go by.
            if figure.bbox.padded(2).count_contains(extent.corners()) < 4:
                boxes[text] = extent.frozen()
            elif len(rows):
                ends = [[columns.min(), rows.min()], [columns.max() + 1, rows.max() + 1]]
                boxes[text] = Bbox(ends).translated(left, bottom)

    # A heat map's numbers belong on its cells.
    with patch.object(Text, "draw", record), patch.object(QuadMesh, "draw"):
        canvas.draw()
    return boxes, np.asarray(canvas.buffer_rgba())[::-1, :, :3]


def faults(plot, style, dpi=None):
    figure = plot.figure
    if hasattr(figure, "arrange"):
        figure.arrange()  # as each save does
    figure.dpi = dpi or figure.dpi
    texts, pixels = draw_without_text(figure)
    found = [
        f"{one.get_text()!r} touches {other.get_text()!r}"
        for one, other in combinations(texts, 2)
        if texts[one].fully_overlaps(texts[other])
    ]
    for text, box in texts.items():
        (left, bottom), (right, top) = box.get_points().astype(int)
        if min(left, bottom) <= 0 or right >= pixels.shape[1] or top >= pixels.shape[0]:
            found.append(f"{text.get_text()!r} leaves the figure")
        elif (np.abs(pixels[bottom:top, left:right].astype(int) - pixels[0, 0]) > 40).any():
            found.append(f"{text.get_text()!r} covers ink")
        if text.get_fontsize() < STYLES[style].text[0]:
            found.append(f"{text.get_text()!r} is {text.get_fontsize()} pt")
    return found + [fault for ax in figure.axes for fault in curve_faults(ax)]


def curve_faults(ax):
    """Of the curves that a legend names, and of any leader among the data."""
    curves = [line for line in ax.lines if not line.get_label().startswith("_")]
    is_forest = ax.yaxis_inverted()  # whose rows are named on the axis
    for one, other in combinations(() if is_forest else curves, 2):
        looks = [(str(line._unscaled_dash_pattern), line.get_linewidth()) for line in (one, other)]
        if looks[0] == looks[1] and deltaE(to_rgb(one.get_color()), to_rgb(other.get_color())) < 5:
            yield f"{one.get_label()!r} looks like {other.get_label()!r}"
    for line in curves if ax.get_xscale() == ax.get_yscale() == "linear" else ():
        x, (low, high) = line.get_xdata(), ax.get_xlim()
        if len(x) and np.mean((x >= low) & (x <= high)) < 0.5:
            yield f"{line.get_label()!r} lies outside its limits"
    for part in (part for artist in ax.artists for part in artist.get_children()):
        if hasattr(part, "get_xydata") and ax.bbox.padded(-1).count_overlaps(
            [part.get_window_extent()]
        ):
            yield "a line of the labels lies among the data"


def roc_share(plot):
    """The share of a one-column figure's width that the ROC panel takes, if it has one."""
    has_roc = any(name.startswith("roc") for name in plot.axes)
    is_one_column = 82 <= plot.figure.get_figwidth() * 25.4 <= 92
    return plot.ax.get_position().width if has_roc and is_one_column else None
