"""The layout of panels on a user's axes, which matplotlib runs as their locator."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, cast

import matplotlib as mpl
import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.transforms import Bbox

from rocplots.draw import _mpl_compat as compat
from rocplots.draw.layout.frame import SlotFrame
from rocplots.draw.layout.grid import Grid
from rocplots.draw.layout.margins import has_engine
from rocplots.draw.layout.snapshot import Snapshot, catch_up
from rocplots.draw.layout.subplots import Subplot, UserSubplot, to_points
from rocplots.draw.legend.placement import Plan
from rocplots.draw.legend.table import Brevity
from rocplots.draw.panel import Panel

# In points.
_SMALLEST_IN_A_SLOT = 40.0
_SMALL_SIDE = 100.0
_TYPE_SIZES = (1.0, 0.85, 0.7, 0.55)
_FAIR_SHARE = 0.72  # of its side, which a user's axes keep before the legend's type gets smaller


class PanelLocator:
    """Fits a panel into the room of its axes, wherever no `PrintLayout` places those."""

    def __init__(self, panel: Panel, smallest_text: float) -> None:
        self.panel, self.smallest_text = panel, smallest_text
        self._previous: Any = panel.ax.get_axes_locator()
        self.subplot, self._is_busy = UserSubplot([panel.ax]), False
        self.last: Snapshot | None = None
        panel.ax.set_axes_locator(self)

    def get_subplotspec(self) -> Any:
        """`tight_layout` skips axes whose locator lacks this."""
        return self.panel.ax.get_subplotspec()

    def __call__(self, _: object, renderer: RendererBase | None) -> Bbox:
        panel, ax = self.panel, self.panel.ax
        if self._is_busy:
            return self.subplot.position
        panel.is_on_grid &= not has_engine(panel.figure)
        if Panel.of(ax) is not panel or panel.is_on_grid:
            return self._slot(renderer)
        # Siblings wait for the first draw, so that each further panel does not redo all the others.
        group = self._siblings() if renderer else [self]
        renderer = renderer or compat.renderer_of(panel.figure)
        with ExitStack() as stack:
            for locator in group:
                stack.enter_context(locator.at_work())
            if not self.snapshot(renderer, group).matches(self.last):
                _fit_alike(group, renderer)
        return self.subplot.position

    @contextmanager
    def at_work(self) -> Iterator[None]:
        """Measuring the axes consults their locator, which must then only give their position."""
        if self.last is None:
            self.subplot.move(self._slot(None).transformed(to_points(self.panel.ax)))
        self._is_busy = True
        try:
            yield
        finally:
            self._is_busy = False

    def frame(self, renderer: RendererBase) -> SlotFrame:
        return SlotFrame(self.panel.ax, self._slot(renderer), renderer)

    def snapshot(self, renderer: RendererBase, group: Sequence[PanelLocator]) -> Snapshot:
        frame, self.subplot.reaches = self.frame(renderer), []
        drawn = self.panel.figure.dpi, type(renderer), mpl.rcParams["text.hinting"]
        return Snapshot(
            [self.subplot], renderer, frame.slot.bounds, frame.room.bounds, *drawn, *group
        )

    def _slot(self, renderer: RendererBase | None) -> Bbox:
        ax = self.panel.ax
        return cast(
            Bbox, self._previous(ax, renderer) if self._previous else ax.get_position(original=True)
        )

    def _siblings(self) -> list[PanelLocator]:
        """Those of the figure's panels that are of this kind, in slots of this size."""

        def likeness(locator: PanelLocator) -> object:
            slot = locator.panel.ax.get_position(original=True).transformed(
                to_points(locator.panel.ax)
            )
            return locator.subplot.kind, *np.round(slot.size)

        locators = (
            ax.get_axes_locator()
            for ax in self.panel.figure.axes
            if ax.get_visible() and Panel.of(ax)
        )
        own = likeness(self)
        found = [
            each for each in locators if isinstance(each, PanelLocator) and likeness(each) == own
        ]
        return found if self in found else [self]


def _fit_alike(group: Sequence[PanelLocator], renderer: RendererBase) -> None:
    """The figure cannot grow, so the axes give up room, and then the legend's type does."""
    subplots = [locator.subplot for locator in group]
    grids = [Grid(each.frame(renderer), [each.subplot], renderer) for each in group]
    frames, full = [cast(SlotFrame, grid.frame) for grid in grids], group[0].panel.full_type_size
    outward = np.array([-1, 1])
    reach = np.min([(each.room.intervalx - each.slot.intervalx) * outward for each in frames], 0)
    for frame in frames:
        frame.room.intervalx = frame.slot.intervalx + reach * outward
    whole = frames[0].natural_height(subplots[0], frames[0].slot.width)
    sizes = {max(full * share, min(group[0].smallest_text, full)) for share in _TYPE_SIZES}
    catch_up(subplots)

    def fit(grid: Grid) -> float:
        return grid.fit(min(_SMALLEST_IN_A_SLOT, whole))

    def is_fair(locator: PanelLocator, grid: Grid) -> bool:
        needed[grid], plan = fit(grid), cast(Plan, locator.subplot.plan)
        fits = needed[grid] <= grid.frame.limit + 0.2 and locator.panel.edge_labels_fit
        is_tall_enough = bool(grid.heights[0] >= _FAIR_SHARE * whole)
        return bool(fits) and is_tall_enough and plan.brevity <= Brevity.NO_EXTRAS

    needed = dict[Grid, float]()
    for size in sorted(sizes, reverse=True):
        needed.clear()
        for each in group:
            each.panel.type_size, each.subplot.least_rank, each.subplot.with_marks = size, 0, False
        if all(map(is_fair, group, grids, strict=False)):
            break
    needed |= {grid: fit(grid) for grid in grids if grid not in needed}
    if any(_is_crowded_out(grid, whole) for grid in grids):
        needed = _say_less(subplots, grids, fit, whole)
    for _ in range(3):
        plans = [subplot.plan for subplot in subplots if subplot.plan]
        heights = [float(grid.heights[0]) for grid in grids]
        if len({(plan.rank, plan.with_marks) for plan in plans}) == 1 and np.ptp(heights) < 0.1:
            break
        for subplot, frame in zip(subplots, frames, strict=True):
            subplot.least_rank = max(plan.rank for plan in plans)
            subplot.with_marks, frame.tallest = any(plan.with_marks for plan in plans), min(heights)
        needed = {grid: fit(grid) for grid in grids}
    for locator, grid in zip(group, grids, strict=True):
        grid.place(needed[grid])
        locator.last = locator.snapshot(renderer, group)


def _is_crowded_out(grid: Grid, whole: float) -> bool:
    """Whether a legend outside small axes has taken too much of their height."""
    plan = grid.subplots[0].plan
    is_outside = plan and (plan.depth or plan.reach)
    return bool(is_outside and grid.heights[0] < min(_FAIR_SHARE * whole, _SMALL_SIDE))


def _say_less(
    subplots: Sequence[Subplot], grids: Sequence[Grid], fit: Callable[[Grid], float], whole: float
) -> dict[Grid, float]:
    """Go on to briefer treatments until the axes have their room, or else take the roomiest."""

    def fit_from(rank: int) -> dict[Grid, float]:
        for subplot in subplots:
            subplot.least_rank = rank
        return {grid: fit(grid) for grid in grids}

    def last_rank() -> int:
        return max(subplot.plan.rank for subplot in subplots if subplot.plan)

    heights = {last_rank(): min(grid.heights[0] for grid in grids)}
    while True:
        needed = fit_from(max(heights) + 1)
        if not any(_is_crowded_out(grid, whole) for grid in grids):
            return needed
        if last_rank() in heights:
            return fit_from(max(heights, key=lambda rank: round(heights[rank])))
        heights[last_rank()] = min(grid.heights[0] for grid in grids)
