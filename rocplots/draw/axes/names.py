"""Names as tick labels, wrapped or turned so that they never touch."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from matplotlib.axis import Axis
from matplotlib.backend_bases import RendererBase

from rocplots.draw.layout.margins import size_in_points
from rocplots.draw.legend.blocks import PITCH
from rocplots.draw.panel import Panel
from rocplots.draw.text.measure import TextMetrics, as_typed

_SMALLEST_ROOM = 4.0  # ems


class NameTicks:
    """A fitter for `Panel`. If there is room for only some names, every n-th is shown."""

    def __init__(self, axis: Axis, places: Iterable[float], names: Sequence[str]) -> None:
        self.axis, self.places, self.names = axis, list(places), list(names)
        self.widest = self.tallest = 0.0  # of the labels as last wrapped, in points
        self.may_skip, self.has_math = True, False
        self.share = 0.3  # of the panel's outer width, which a label may take
        self._set(self.places[:1], [" ".join(names)], 0)  # lets font fallback see every name

    def __call__(self, panel: Panel, renderer: RendererBase, outer_width: float) -> None:
        font, self.has_math = self.axis.majorTicks[0].label1.get_fontproperties(), panel.has_math
        metrics = TextMetrics(panel.figure, renderer, font, panel.has_math)
        is_x = self.axis is panel.ax.xaxis
        span = abs(np.ptp(self.axis.get_view_interval()))
        step = np.diff(self.places).min() if len(self.places) > 1 else span
        pitch = size_in_points(panel.ax)[not is_x] * abs(step) / span
        words = {word for name in self.names[:200] for word in name.split()}
        needed = max(map(metrics.width, words), default=0) + 0.6 * metrics.em
        if (
            is_x
            and pitch < needed
            and all(len(name) <= 4 and name.isdigit() for name in self.names)
        ):
            stride = math.ceil(needed / pitch)  # a reader can count past the numbers left out
            self._set(self.places[::stride], self.names[::stride], 0)
            return
        upright = is_x and needed <= pitch
        room = pitch - 0.6 * metrics.em if upright else self.share * outer_width
        room = room if upright else max(room, _SMALLEST_ROOM * metrics.em)
        stride = max(int(metrics.em / pitch), 1) if self.may_skip and not upright else 1
        while True:
            # Turned labels start part of a stride in, to keep out of the corner of the axes.
            picked = slice(min(stride // 2, len(self.names) - 1) if is_x else 0, None, stride)
            labels = [metrics.wrap(name, room) for name in self.names[picked]]
            self.widest, self.tallest = np.max([metrics.size(label) for label in labels], axis=0)
            if upright or not self.may_skip or self.tallest + 1 <= stride * pitch:
                break
            stride += 1
        self._set(self.places[picked], labels, 90 if is_x and not upright else 0)

    def _set(self, places: Sequence[float], labels: Sequence[str], rotation: float) -> None:
        family = self.axis.majorTicks[0].label1.get_fontfamily()
        self.axis.set_ticks(
            places, labels, rotation=rotation, fontfamily=family, **as_typed(self.has_math)
        )
        is_level = self.axis is self.axis.axes.xaxis and not rotation
        for tick in self.axis.majorTicks:
            tick.label1.set_multialignment("center" if is_level else "right")


class RowNames(NameTicks):
    """Names of rows that must all show, each with the height of the tallest."""

    def __init__(
        self, axis: Axis, places: Iterable[float], names: Sequence[str], headings: Sequence[float]
    ) -> None:
        super().__init__(axis, places, names)
        self.headings = headings
        self.size = axis.majorTicks[0].label1.get_fontproperties().get_size_in_points()
        self.may_skip = False

    def __call__(self, panel: Panel, renderer: RendererBase, outer_width: float) -> None:
        n_rows = abs(np.ptp(self.axis.get_view_interval()))
        em, pitch = panel.metrics(renderer).em, size_in_points(panel.ax)[1] / n_rows
        # A user's own axes cannot grow, so there the names take more width, and then less size.
        for share, scale in ((0.3, 1), (0.4, 1), (0.55, 1), (0.55, 0.85), (0.55, 0.7), (0.6, 0.6)):
            self.share = share
            if not panel.is_on_grid:
                panel.ax.tick_params(axis="y", labelsize=max(scale * self.size, min(self.size, 6)))
            super().__call__(panel, renderer, outer_width)
            if panel.is_on_grid or self.tallest < 0.9 * pitch:
                break
        if self.headings:
            self._indent(renderer, em)
        panel.names_width = self.widest
        pitch = max(self.tallest, PITCH * em) + 0.8 * em
        panel.height = n_rows * pitch if panel.is_on_grid else None

    def _indent(self, renderer: RendererBase, em: float) -> None:
        """Set the names flush left, with the headings in bold and the others indented."""
        ticks, points = self.axis.majorTicks[: len(self.places)], 72 / self.axis.figure.dpi
        indents = [0 if place in self.headings else em for place in self.places]
        for tick, indent in zip(ticks, indents, strict=True):
            tick.label1.set(
                fontweight="normal" if indent else "bold", ha="left", multialignment="left"
            )
        widths = (tick.label1.get_window_extent(renderer).width * points for tick in ticks)
        self.widest = max(map(sum, zip(widths, indents, strict=True)))
        for tick, indent in zip(ticks, indents, strict=True):
            tick.label1.set_transform(
                self.axis.axes.get_yaxis_text1_transform(self.widest + 0.6 * em - indent)[0]
            )
