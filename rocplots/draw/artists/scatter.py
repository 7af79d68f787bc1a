"""Points of several kinds, as markers while they can be told apart and as shading after that."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.typing import ColorType

from rocplots.draw.artists.colours import ground, mix
from rocplots.draw.artists.layers import Canvas, Layer
from rocplots.draw.artists.pens import Pen, line_width
from rocplots.inputs import Array

MOST_MARKERS = 20_000
_MOST_VECTOR = 2_000
_POINTS_PER_PIXEL = 20
_BLOCK = 1 << 18
_OPEN_TINT = 0.42


class Kind(NamedTuple):
    colour: ColorType
    marker: str
    is_filled: bool


@dataclass(eq=False)
class Scatter(Layer):
    """Cases of two classes, with any that are `wrong` filled in.

    Its parts are the right and the wrong negatives, and then the same of the positives.
    """

    x: Array
    y: Array
    positive: Array
    wrong: Array | bool
    pens: tuple[Pen, Pen]
    weights: Array | None = None

    def draw(self, canvas: Canvas) -> Sequence[Artist]:
        looks = zip((canvas.stroke(pen).colour for pen in self.pens), "o^", strict=True)
        kinds = [Kind(*look, filled) for look in looks for filled in (False, True)]
        codes = self.positive * np.uint8(2) + self.wrong
        return _draw_points(canvas.ax, self.x, self.y, codes, kinds, self.weights)


def _draw_points(
    ax: Axes, x: Array, y: Array, codes: Array, kinds: Sequence[Kind], weights: Array | None
) -> list[Line2D]:
    """Draw points whose `codes` index `kinds`, and return a swatch for each kind."""
    full = mpl.rcParams["lines.markersize"]
    if len(x) > MOST_MARKERS:
        shades = [k.colour if k.is_filled else mix(k.colour, ground(ax), _OPEN_TINT) for k in kinds]
        _shade(ax, x, y, codes, shades, weights)
        return [_swatch(Kind(shade, "s", True), 1.3 * full) for shade in shades]
    size = full * float(np.clip(16 / len(x) ** 0.5, 0.35, 1))
    swatches = [_swatch(kind, full) for kind in kinds]
    sizes = np.bincount(codes, minlength=len(kinds))
    # Filled over open, and rare over common, so that the fewest points are hidden.
    for code in sorted(range(len(kinds)), key=lambda code: (kinds[code].is_filled, -sizes[code])):
        points = _swatch(kinds[code], size)
        points.set(data=(x[codes == code], y[codes == code]), rasterized=len(x) > _MOST_VECTOR)
        ax.add_line(points)
    return swatches


def _swatch(kind: Kind, size: float) -> Line2D:
    return Line2D(
        [],
        [],
        color=kind.colour,
        linestyle="",
        marker=kind.marker,
        markersize=size * (1.1 if kind.marker == "^" else 1),
        markerfacecolor=kind.colour if kind.is_filled else "none",
        markeredgewidth=line_width(0.5),
    )


def _shade(
    ax: Axes, x: Array, y: Array, codes: Array, colours: Sequence[ColorType], weights: Array | None
) -> None:
    """Each pixel mixes its kinds in proportion, and is the stronger the more it holds."""
    across = up = int(np.clip(np.sqrt(len(x) / _POINTS_PER_PIXEL), 50, 200))
    mass, to_axes = np.zeros((len(colours), up, across)), ax.transScale + ax.transLimits
    for start in range(0, len(x), _BLOCK):
        rows = slice(start, start + _BLOCK)
        places = to_axes.transform(np.column_stack([x[rows], y[rows]])) * (across, up)
        column, row = places.astype(np.intp).clip(0, across - 1).T
        pixels = np.ravel_multi_index((codes[rows], row, column), mass.shape)
        held = np.bincount(pixels, None if weights is None else weights[rows], mass.size)
        mass += held.reshape(mass.shape)
    total = mass.sum(axis=0)
    divisor = np.where(total > 0, total, 1)
    rgb = np.einsum("kij,kc->ijc", mass / divisor, [to_rgb(colour) for colour in colours])
    least = total[total > 0].min()
    depth = np.log(divisor / least) / max(np.log(total.max() / least), 1e-9)
    opacity = np.where(total > 0, 0.35 + 0.65 * depth, 0)
    image = AxesImage(ax, origin="lower", interpolation="none", extent=(0, 1, 0, 1))
    shades = opacity[..., None] * rgb + (1 - opacity[..., None]) * ground(ax)
    image.set(data=shades.clip(0, 1), transform=ax.transAxes)
    ax.add_image(image)
