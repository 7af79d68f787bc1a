"""The layout of the package's own figures, which matplotlib runs as their engine."""

import math
from collections.abc import Sequence
from typing import cast

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import LayoutEngine

from rocplots.draw.layout.frame import PageFrame
from rocplots.draw.layout.grid import Grid
from rocplots.draw.layout.locator import PanelLocator
from rocplots.draw.layout.snapshot import Snapshot, catch_up
from rocplots.draw.layout.subplots import find_subplots
from rocplots.draw.text.fonts import cover
from rocplots.draw.text.measure import MeasuringRenderer

# In ems.
_SMALLEST = 13.0
_SMALLEST_IF_FORCED = 7.0
# In points.
_ONE_COLUMN = 290.0


class PrintLayout(LayoutEngine):
    """Fills a figure's exact width, and makes it as tall as it needs to be, up to `max_height`."""

    adjust_compatible, colorbar_gridspec = False, True

    def __init__(self, figure: Figure, max_height: float) -> None:
        super().__init__()
        self.max_height = max_height  # points
        self._own_size: tuple[float, ...] | None = tuple(figure.get_size_inches())
        self._last: Snapshot | None = None
        self._is_squeezed = False

    def execute(self, fig: Figure) -> None:
        # Before a save, matplotlib draws once to nowhere. Any other draw has its size already.
        self.arrange(fig, grow=fig.canvas.is_saving())

    def arrange(self, figure: Figure, grow: bool) -> None:
        if grow and (size := getattr(figure, "printed_size", None)) is not None:
            figure.set_size_inches(size, forward=False)
        subplots, renderer = find_subplots(figure), MeasuringRenderer(figure)
        cover([*figure.texts, *(text for legend in figure.legends for text in legend.get_texts())])
        for panel in filter(None, (subplot.panel for subplot in subplots)):
            panel.is_on_grid, panel.type_size = True, panel.full_type_size

        def snapshot() -> Snapshot:
            texts = [(text.get_text(), text.get_fontsize()) for text in figure.texts]
            return Snapshot(
                subplots, renderer, *figure.get_size_inches(), texts, len(figure.legends)
            )

        if not subplots:
            return
        if self._last is None:
            catch_up(subplots)
        elif snapshot().matches(self._last) and not (grow and self._is_squeezed):
            return
        frame = PageFrame(figure, subplots[0], renderer, self.max_height)
        grid, (width, height) = Grid(frame, subplots, renderer), figure.get_size_inches()
        is_ours, smallest = self._own_size == (width, height), _SMALLEST * frame.em
        if grid.n_columns == 1 and frame.width <= _ONE_COLUMN:
            smallest = max(smallest, 0.57 * frame.width)
        needed = grid.fit(smallest) if is_ours else math.inf
        if not is_ours or (not grow and needed > 72 * height + 0.01):
            frame.limit, frame.tallest = 72 * height, math.inf
            needed = grid.fit(_SMALLEST_IF_FORCED * frame.em, fill=True)
        if grow and (is_ours or needed > 72 * height + 0.1):
            figure.set_size_inches(width, needed / 72)
            self._own_size = (width, needed / 72) if is_ours else None
        grid.place(needed)
        self._last, self._is_squeezed = snapshot(), not grow


def lay_out(figure: Figure, user_axes: Sequence[Axes]) -> None:
    """Do now what matplotlib would before the next draw, unless several panels are yet to come."""
    if user_axes and sum(not ax.has_data() for ax in figure.axes) > 1:
        return
    if isinstance(engine := figure.get_layout_engine(), PrintLayout):
        engine.arrange(figure, grow=True)
    for ax in user_axes:
        cast(PanelLocator, ax.get_axes_locator())(ax, None)
