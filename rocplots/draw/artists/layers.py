"""The lines, markers and shading of a panel. Each is plain data until it draws itself."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from itertools import compress
from typing import Any, ClassVar, Literal, cast

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon

from rocplots.draw.artists.colours import ground, ink
from rocplots.draw.artists.pens import Pen, Stroke, line_width, rim
from rocplots.draw.artists.thinning import ThinLine, thin
from rocplots.draw.legend.labels import EdgeLabel, PointLabel
from rocplots.draw.panel import Panel
from rocplots.draw.text.numbers import NumberFormat
from rocplots.inputs import Array

_BAND_OPACITY = 0.16
_MOST_VECTOR_POINTS = 12_000
_TURN = 10.0  # line widths


@dataclass
class Canvas:
    """What a layer draws with: its panel, each series' look, and the artists drawn so far."""

    panel: Panel
    series: Mapping[str, Stroke]
    numbers: NumberFormat
    artists: dict[Layer, Sequence[Artist]]

    @property
    def ax(self) -> Axes:
        return self.panel.ax

    def stroke(self, pen: Pen) -> Stroke:
        own = Stroke(ink(self.ax)) if pen.series is None else self.series[pen.series]
        colour = own.colour if pen.ink is None else ink(self.ax, pen.ink)
        dashes = own.dashes if pen.dashes is None else pen.dashes
        return Stroke(colour, dashes, pen.marker or own.marker, pen.weight)

    def line(self, curve: Curve) -> ThinLine:
        return cast(ThinLine, self.artists[curve][0])


@dataclass(eq=False, kw_only=True)
class Layer:
    """Something to draw. One with a `name` is found under it in the `Plot`."""

    name: str | None = None
    repeats_others: ClassVar[bool] = False  # if so, it waits until they are finished

    def draw(self, canvas: Canvas) -> Sequence[Artist]:
        """Add the artists. A legend row that lists the layer shows the first of those returned."""
        raise NotImplementedError

    def part(self, index: int) -> tuple[Layer, int]:
        """What a legend row lists to show another of those artists."""
        return self, index


@dataclass(eq=False)
class Curve(Layer):
    """A line, of any length."""

    x: Any
    y: Any
    pen: Pen
    _: KW_ONLY
    label: str | None = None  # for a legend of matplotlib's own
    alias: str | None = None  # its name within its panel, if `name` is longer
    zorder: float = 3
    alpha: float | None = None
    stepped: bool = False  # each y holds until the next x
    dotted: bool = False  # with a marker on each vertex
    pinned: list[int] = field(default_factory=list)  # vertices that are never thinned away
    #: Curves that "lead" take turns where they coincide. Only one "chance" line is drawn.
    role: Literal["lead", "bundle", "chance"] | None = None
    #: Further columns of the source table, each an attribute of `result` that runs beside `x`.
    columns: Mapping[str, str] = field(default_factory=dict)
    result: Any = None
    follows: Curve | None = None  # whose colour it takes, and with which it is hidden
    look: dict[str, Any] = field(default_factory=dict)  # the author's own

    def draw(self, canvas: Canvas) -> Sequence[Artist]:
        stroke, gid = canvas.stroke(self.pen), "chance" if self.role == "chance" else None
        if gid and (drawn := [line for line in canvas.ax.lines if line.get_gid() == gid]):
            return drawn
        look = stroke.line() | {"zorder": self.zorder, "alpha": self.alpha, "label": self.label}
        if self.dotted:
            look |= {"marker": stroke.marker, "markersize": stroke.point(0.55)["markersize"]}
        line = ThinLine(self.x, self.y, self.stepped, gid=gid, **look | self.look)
        line.pinned, line.first_view = self.pinned, canvas.ax.viewLim.frozen()
        if self.follows:
            canvas.panel.followers.append((line, canvas.line(self.follows)))
        canvas.ax.add_line(line)
        line.refit()
        return [line]


def guide(x: Any, y: Any, pen: Pen | None = None, is_chance: bool = False) -> Curve:
    """A faint reference line, with the dashes of `pen`."""
    faint = replace(pen or Pen(), ink=0.38, weight=0.6)
    return Curve(x, y, faint, zorder=1.5, role="chance" if is_chance else None)


def cross(x: float, y: float, across: Sequence[float], up: Sequence[float], pen: Pen) -> Curve:
    """The two intervals of a point."""
    return Curve([x, x, np.nan, *across], [*up, np.nan, y, y], pen, zorder=3.5)


@dataclass(eq=False)
class Marker(Layer):
    """A marked point, which follows the look of its `curve` and may have a `label` beside it."""

    x: float
    y: float
    pen: Pen
    curve: Curve | None = None
    label: str = ""

    def draw(self, canvas: Canvas) -> Sequence[Artist]:
        ax, panel, look = canvas.ax, canvas.panel, canvas.stroke(self.pen).point(1.3)
        marker = Line2D([self.x], [self.y], **look, **rim(ax), zorder=4, in_layout=False)
        panel.marks.append(ax.add_line(marker))
        if self.curve:
            panel.followers.append((marker, canvas.line(self.curve)))
        if self.label:
            panel.point_labels.append(PointLabel((self.x, self.y), self.label, marker))
        # Markers on the same spot nest, from large to small, so that each shows.
        places = np.concatenate([mark.get_xydata() for mark in panel.marks])
        places = (ax.transScale + ax.transLimits).transform(places)
        pile = list(compress(panel.marks, np.abs(places - places[-1]).max(axis=1) < 0.004))
        if len({mark.get_color() for mark in pile}) > 1:
            for mark, scale in zip(pile, np.linspace(2.1, 1.0, len(pile)), strict=True):
                shape = Stroke("none", marker=str(mark.get_marker()))
                mark.set_markersize(shape.point(scale)["markersize"])
        return [marker]


@dataclass(eq=False)
class Points(Layer):
    """Small open markers."""

    x: Any
    y: Any
    pen: Pen

    def draw(self, canvas: Canvas) -> Sequence[Artist]:
        stroke = canvas.stroke(self.pen)
        look = stroke.point(0.8)
        look.update(markerfacecolor="none", markeredgecolor=stroke.colour)
        look.update(markeredgewidth=line_width(0.55))
        return [canvas.ax.add_line(Line2D(self.x, self.y, **look, zorder=3.2))]


@dataclass(eq=False)
class Area(Layer):
    """Shading within an outline, in the colour of `curve`."""

    x: Array
    y: Array
    curve: Curve
    alpha: float = _BAND_OPACITY

    def draw(self, canvas: Canvas) -> Sequence[Artist]:
        line, outline = canvas.line(self.curve), np.column_stack([self.x, self.y]).astype(float)
        outline = outline[thin(outline.__getitem__, len(outline), canvas.ax)]
        area = Polygon(outline, alpha=self.alpha, linewidth=0, edgecolor="none", zorder=1)
        area.set_facecolor(line.get_color())
        canvas.panel.followers.append((canvas.ax.add_artist(area), line))
        return [area]


def band(x: Array, low: Array, high: Array, curve: Curve, alpha: float = _BAND_OPACITY) -> Area:
    """Shading between two limits, wherever both are known."""
    known = np.isfinite(low) & np.isfinite(high)
    x, low, high = (np.asarray(each, float)[known] for each in (x, low, high))
    return Area(np.r_[x, x[::-1]], np.r_[low, high[::-1]], curve, alpha)


@dataclass(eq=False)
class ErrorBars(Layer):
    """Points with vertical intervals."""

    x: Array
    y: Array
    low: Array
    high: Array
    pen: Pen

    def draw(self, canvas: Canvas) -> Sequence[Artist]:
        ax, stroke = canvas.ax, canvas.stroke(self.pen)
        ends = np.column_stack([self.low, self.high, np.full(len(self.x), np.nan)]).ravel()
        whiskers = Stroke(stroke.colour, weight=0.55).line()
        ax.add_line(Line2D(np.repeat(self.x, 3), ends, **whiskers, alpha=0.65, zorder=2))
        return [ax.add_line(Line2D(self.x, self.y, **stroke.point(), **rim(ax), zorder=4))]


@dataclass(eq=False)
class EdgeText(Layer):
    """A label right of the axes, level with `y`. Under a `header`, its cells are a table's row."""

    y: float
    cells: Sequence[str]
    header: Sequence[str] = ()
    is_quiet: bool = False

    def draw(self, canvas: Canvas) -> Sequence[Artist]:
        canvas.panel.edge_labels.append(EdgeLabel(self.y, self.cells, self.is_quiet))
        canvas.panel.edge_header = self.header
        return []


@dataclass(eq=False)
class Strip(Layer):
    """Neutral shading between two values of one axis."""

    low: float
    high: float
    of_x: bool

    def draw(self, canvas: Canvas) -> Sequence[Artist]:
        span = canvas.ax.axvspan if self.of_x else canvas.ax.axhspan
        return [span(self.low, self.high, facecolor=ink(canvas.ax, 0.07), linewidth=0, zorder=0.6)]


@dataclass(eq=False)
class LineKey(Layer):
    """A line that is drawn only in the legend, to explain a kind of line."""

    pen: Pen
    alpha: float | None = None

    def draw(self, canvas: Canvas) -> Sequence[Artist]:
        return [Line2D([], [], alpha=self.alpha, **canvas.stroke(self.pen).line())]


@dataclass(eq=False)
class ThresholdLine(Layer):
    """A labelled line across the axes or, given a `top` in axes units, up to a marker there."""

    value: float
    label: str
    dashed: bool
    top: float | None = None
    pen: Pen = field(default_factory=Pen)

    def draw(self, canvas: Canvas) -> Sequence[Artist]:
        ax, dashes = canvas.ax, (4, 2) if self.dashed else ()
        look = Stroke(ink(ax), dashes, weight=0.75).line() | {"zorder": 3}
        low, high = ax.get_ylim()
        if self.top is None:
            ax.axhline(y := float(np.clip(self.value, low, high)), **look)
            return EdgeText(y, [self.label]).draw(canvas)
        ax.axvline(x := float(np.clip(self.value, *ax.get_xlim())), ymax=self.top, **look)
        return Marker(x, low + self.top * (high - low), self.pen, label=self.label).draw(canvas)


def draw_layers(canvas: Canvas, layers: Sequence[Layer]) -> bool:
    """Draw in order, and tell whether any leading curves coincide."""
    for layer in [layer for layer in layers if not layer.repeats_others]:
        canvas.artists[layer] = layer.draw(canvas)
    curves = [layer for layer in layers if isinstance(layer, Curve)]
    bundle = [canvas.line(curve) for curve in curves if curve.role == "bundle"]
    if sum(len(line.kept) for line in bundle) > _MOST_VECTOR_POINTS:
        for line in bundle:
            line.set(rasterized=True, antialiased=True)
    shapes: dict[bytes, list[Curve]] = {}
    for curve in [curve for curve in curves if curve.role == "lead"]:
        shapes.setdefault(canvas.line(curve).spaced(48).round(6).tobytes(), []).append(curve)
    coinciding = [alike for alike in shapes.values() if len(alike) > 1]
    for index, alike in enumerate(coinciding):
        _take_turns(canvas, alike, _TURN * (1 + 0.7 * index))
    canvas.artists |= {layer: layer.draw(canvas) for layer in layers if layer.repeats_others}
    return bool(coinciding)


def _take_turns(canvas: Canvas, curves: Sequence[Curve], dash: float) -> None:
    """Let curves that coincide alternate along their shared path."""
    period = len(curves) * dash
    for turn, curve in enumerate(curves):
        line = canvas.line(curve)
        # Dashes scale with width, and must stay in step across thin and bold curves.
        unit, offset = line_width(1) / line.get_linewidth(), (period - turn * dash) % period
        line.set_linestyle((unit * offset, (unit * dash, unit * (period - dash))))
        line.takes_turns = True
        # Open, so that they do not pass for marked cut-offs.
        look = canvas.stroke(curve.pen).point(0.95)
        look["markerfacecolor"] = ground(canvas.ax)
        line.set(markevery=[], **{key: look[key] for key in look if key.startswith("marker")})
        places = line.spaced(3 * len(curves) + 2)[1:-1][turn :: len(curves)]
        canvas.ax.add_line(Line2D(places[:, 0], places[:, 1], **look, zorder=3.5))
