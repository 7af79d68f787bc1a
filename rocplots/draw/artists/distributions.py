"""The scores of the two classes as bars, or as seaborn's densities, strips and violins."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, cast

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, StepPatch
from matplotlib.text import Text
lazy import seaborn as sns

from rocplots.draw.artists.colours import ground, ink, is_grey, mix
from rocplots.draw.artists.layers import Canvas, Layer, guide
from rocplots.draw.artists.pens import Pen, Stroke, line_width
from rocplots.draw.layout.margins import size_in_points
from rocplots.draw.panel import Panel
from rocplots.draw.text.measure import TextMetrics, as_typed
from rocplots.inputs import Array

#: Negatives are pale, so that the classes differ in lightness as well as in hue.
_OPACITIES = (0.24, 0.58)
_MOST_DIVIDED = 26  # edges
_JITTER = 0.28


def _class_looks(canvas: Canvas, pen: Pen) -> list[tuple[Any, float]]:
    colour = canvas.stroke(pen).colour
    colours = ink(canvas.ax, 0.55), ink(canvas.ax) if is_grey(colour) else colour
    return list(zip(colours, _OPACITIES, strict=True))


@dataclass(eq=False)
class ClassBars(Layer):
    """A histogram of the negatives and one of the positives, which are its two parts."""

    edges: Array
    heights: Sequence[Array]
    pen: Pen
    stacked: bool

    def draw(self, canvas: Canvas) -> Sequence[Artist]:
        ax, bars, floor = canvas.ax, [], cast(Any, np.zeros(len(self.edges) - 1))
        for height, (colour, alpha) in zip(
            self.heights, _class_looks(canvas, self.pen), strict=True
        ):
            face = mix(colour, ground(ax), 1.25 * alpha) if self.stacked else (colour, alpha)
            look = {"facecolor": face, "edgecolor": colour, "linewidth": line_width(0.7)}
            bars.append(StepPatch(floor + height, self.edges, baseline=floor, **look))
            ax.add_artist(bars[-1])
            floor = floor + height if self.stacked else floor
        if len(self.edges) <= _MOST_DIVIDED:
            # Wide bins are ruled off, or neighbours of one height would read as a single bar.
            tops = np.max([bar.get_data()[0] for bar in bars], axis=0)
            heights = np.minimum(tops[1:], tops[:-1])
            ends = np.column_stack([0 * heights, heights, np.nan * heights]).ravel()
            look = Stroke(ground(ax), weight=0.5).line()
            ax.add_line(Line2D(np.repeat(self.edges[1:-1], 3), ends, **look, alpha=0.7, zorder=1.1))
        return bars


@dataclass(eq=False)
class ClassView(Layer):
    """The scores of the negatives and of the positives, which are the parts of a density."""

    kind: str
    scores: Sequence[Array]
    pen: Pen

    def draw(self, canvas: Canvas) -> Sequence[Artist]:
        ax, swatches, width = canvas.ax, [], line_width(0.7)
        kept = {name: getattr(ax, f"get_{name}")() for name in ("xlim", "xlabel", "ylabel")}
        ticks = ax.xaxis.get_major_locator(), ax.xaxis.get_major_formatter()
        for place, (colour, alpha) in enumerate(_class_looks(canvas, self.pen)):
            scores = self.scores[place]
            swatches.append(Patch(facecolor=(colour, alpha), edgecolor=colour, linewidth=width))
            if self.kind == "violin":
                rows = {"y": np.full(len(scores), place), "orient": "h", "native_scale": True}
                look = {
                    "color": mix(colour, ground(ax), alpha),
                    "linecolor": colour,
                    "saturation": 1,
                }
                sns.violinplot(
                    x=scores, ax=ax, linewidth=width, inner="quart", cut=0, **rows, **look
                )
            elif self.kind == "strip":
                size = mpl.rcParams["lines.markersize"] * np.clip(
                    12 / len(scores) ** 0.5, 0.45, 0.9
                )
                look = {"color": colour, "marker": "o^"[place], "s": size**2, "alpha": 0.75}
                # stripplot would jitter by NumPy's global generator, differently on each run.
                jitter = np.random.default_rng(place).uniform(-_JITTER, _JITTER, len(scores))
                sns.scatterplot(x=scores, y=place + jitter, ax=ax, linewidth=0, **look)
            elif np.ptp(scores) == 0:  # all the mass at one point
                ax.axvline(scores[0], ymax=0.8, color=colour)
            else:
                look = {"color": colour, "fill": True, "alpha": alpha, "linewidth": width}
                sns.kdeplot(x=scores, ax=ax, cut=0, gridsize=256, **look)
        ax.set(**kept)
        ax.xaxis.set(major_locator=ticks[0], major_formatter=ticks[1])
        if self.kind == "density":
            ax.set_ylim(0, 1.25 * max(ax.dataLim.y1, 0) or 1)
        return swatches


@dataclass(eq=False)
class MirroredBars(Layer):
    """A low histogram, with positives `up` from a line at `middle` and negatives `down` from it."""

    edges: Array
    middle: float
    up: Array
    down: Array
    pen: Pen

    def draw(self, canvas: Canvas) -> Sequence[Artist]:
        parts = []
        for heights, pen in ((self.up, self.pen), (-self.down, Pen(ink=0.22))):
            bars = StepPatch(self.middle + heights, self.edges, baseline=self.middle, linewidth=0)
            canvas.ax.add_artist(bars).set(facecolor=canvas.stroke(pen).colour, edgecolor="none")
            parts.append(bars)
        guide(self.edges[[0, -1]], [self.middle] * 2).draw(canvas)
        return parts


@dataclass(eq=False)
class RowLabels(Layer):
    """Names in the `room` at the top of rows one unit high. Where they do not fit, none shows."""

    names: Sequence[str]
    room: float

    def draw(self, canvas: Canvas) -> Sequence[Artist]:
        ax, font = canvas.ax, canvas.panel.specimen.get_fontproperties()
        look = {
            "transform": ax.get_yaxis_transform(),
            "va": "center",
            **as_typed(canvas.panel.has_math),
        }
        texts = [
            ax.text(0.025, len(self.names) - row - 0.55 * self.room, name, font=font, **look)
            for row, name in enumerate(self.names)
        ]
        canvas.panel.fitters.append(partial(self._fit, texts))
        return texts

    def _fit(self, texts: list[Text], panel: Panel, renderer: RendererBase, _: float) -> None:
        metrics = TextMetrics(panel.figure, renderer, texts[0].get_fontproperties(), panel.has_math)
        width, height = size_in_points(panel.ax)
        room = 0.97 * width, 0.85 * self.room * height / len(texts)
        fit = bool(np.less_equal([metrics.size(name) for name in self.names], room).all())
        for text in texts:
            text.set_visible(fit)
