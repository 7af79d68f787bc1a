"""A heat map of shares, with text in its cells."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.patches import Patch
from matplotlib.text import Text

from rocplots.draw.artists.colours import contrast, ground, mix
from rocplots.draw.artists.layers import Canvas, Layer
from rocplots.draw.artists.pens import Pen
from rocplots.draw.layout.margins import size_in_points
from rocplots.draw.panel import Panel
from rocplots.draw.settings import hairline
from rocplots.draw.text.measure import TextMetrics, as_typed
from rocplots.inputs import Array

_MOST_VECTOR = 40
_CELL_SHARE = 0.88


@dataclass(eq=False)
class HeatMap(Layer):
    """A square matrix of shares. Its parts are swatches for the shares in `key`.

    `lines` has the text of some cells by row and column. Each shows as many of its lines as the
    fullest has room for.
    """

    shares: Array
    pen: Pen
    lines: Mapping[tuple[int, ...], Sequence[str]]
    key: Sequence[float] = ()

    def draw(self, canvas: Canvas) -> Sequence[Artist]:
        ax, colour, size = canvas.ax, canvas.stroke(self.pen).colour, len(self.shares)
        ends = [mix(colour, ground(ax), strength) for strength in (0.04, 0.65)]
        shades = LinearSegmentedColormap.from_list("", ends)
        mesh = ax.pcolormesh(
            self.shares, cmap=shades, vmin=0, vmax=1, rasterized=size > _MOST_VECTOR
        )
        mesh.set(
            linewidth=max(hairline(), 1) * bool(self.lines),
            edgecolor=ground(ax) if self.lines else "none",
        )
        ax.spines[:].set_visible(False)
        ax.grid(False)
        font, texts = canvas.panel.specimen.get_fontproperties(), []
        look = {"ha": "center", "va": "center", "font": font, "linespacing": 1.3, **as_typed(False)}
        for (row, column), lines in self.lines.items():
            legible = max("black", "white", key=partial(contrast, shades(self.shares[row, column])))
            texts.append(ax.text(column + 0.5, row + 0.5, "\n".join(lines), color=legible, **look))
        if texts:
            canvas.panel.fitters.append(partial(self._fit, texts))
        return [Patch(facecolor=shades(share), linewidth=0) for share in self.key]

    def _fit(self, texts: list[Text], panel: Panel, renderer: RendererBase, _: float) -> None:
        room = _CELL_SHARE * min(size_in_points(panel.ax)) / len(self.shares)
        metrics = TextMetrics(panel.figure, renderer, texts[0].get_fontproperties())
        for count in (3, 2, 1, 0):
            widths = (
                metrics.width(line) for lines in self.lines.values() for line in lines[:count]
            )
            if max(widths, default=0) <= room and 1.3 * count * metrics.em <= room:
                break
        for text, lines in zip(texts, self.lines.values(), strict=True):
            text.set_text("\n".join(lines[:count]))
