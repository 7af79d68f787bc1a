"""The numbers at risk, under the ticks of a time axis."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.text import Annotation
from matplotlib.transforms import Bbox

from rocplots.draw.artists.layers import Canvas, Layer
from rocplots.draw.layout.margins import size_in_points
from rocplots.draw.legend.blocks import PITCH
from rocplots.draw.panel import Panel
from rocplots.draw.text.measure import as_typed
from rocplots.draw.text.numbers import NumberFormat
from rocplots.inputs import Array

_LONGEST_BESIDE = 12  # letters; a longer name gets a line above its numbers
_GAP = 0.7  # ems

Counter = Callable[[Array], Array]


@dataclass(eq=False)
class NumbersAtRisk(Layer):
    """A row for each cohort, whose function gives its number at each of some times."""

    heading: str
    rows: Mapping[str, Counter]

    def draw(self, canvas: Canvas) -> Sequence[Artist]:
        panel, are_beside = canvas.panel, max(map(len, self.rows)) <= _LONGEST_BESIDE
        heading = _text(panel, self.heading, 0, fontweight="bold")
        step = 1 if are_beside else 2
        names = {step * at + 1: name for at, name in enumerate(self.rows)}
        labels = [_text(panel, name, line) for line, name in names.items() if name]
        lines = {line + step - 1: self.rows[name] for line, name in names.items()}
        beside, above = (labels, [heading]) if are_beside else ([], [heading, *labels])
        panel.fitters.append(partial(_fit, lines, beside, above, [], canvas.numbers))
        return []


def _above(ax: Axes, renderer: RendererBase) -> Bbox:
    """What the table hangs from: the axis label or, where a grid leaves that out, the axes."""
    label = ax.xaxis.label
    return label.get_window_extent(renderer) if label.get_text() else ax.bbox


def _text(panel: Panel, text: str, line: int, x: float = 0, **look: Any) -> Annotation:
    ax, em = panel.ax, panel.full_type_size
    look |= {"fontsize": em, "fontfamily": ax.xaxis.label.get_fontfamily()}
    return ax.annotate(
        text,
        (x, 0),
        (0, -em * (_GAP + PITCH * (line + 0.75))),
        ("data", partial(_above, ax)),
        "offset points",
        annotation_clip=False,
        **look,
        **as_typed(panel.has_math),
    )


def _fit(
    lines: Mapping[int, Counter],
    beside: Sequence[Annotation],
    above: Sequence[Annotation],
    drawn: list[Annotation],
    numbers: NumberFormat,
    panel: Panel,
    renderer: RendererBase,
    _: float,
) -> None:
    """Write the numbers anew, under as many of the ticks as leave them room."""
    while drawn:
        drawn.pop().remove()
    ax, metrics = panel.ax, panel.metrics(renderer)
    scale, ticks = panel.full_type_size / panel.type_size, np.asarray(ax.get_xticks(), float)
    texts = {line: list(map(numbers.count, count(ticks))) for line, count in lines.items()}
    widest = scale * max(metrics.width(text) for own in texts.values() for text in own)
    pitch = size_in_points(ax)[0] * np.diff(ticks).min(initial=np.inf) / np.ptp(ax.get_xlim())
    stride = max(math.ceil((widest + _GAP * metrics.em) / pitch), 1)
    for line, own in texts.items():
        places = list(zip(ticks, own, strict=True))[::stride]
        drawn += [_text(panel, text, line, x, ha="center") for x, text in places]
    for label in beside:
        label.set(ha="right", x=-widest / 2 - _GAP * metrics.em)
    names = scale * max((metrics.width(label.get_text()) for label in beside), default=0)
    for label in above:
        label.set_x(-widest / 2 - (names and names + _GAP * metrics.em))
