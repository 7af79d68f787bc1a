"""Every private name of matplotlib that the package relies on."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, cast

from matplotlib._pylab_helpers import Gcf
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.text import Text


def titles(ax: Any) -> list[Text]:
    """The centre, left and right titles."""
    return [ax.title, ax._left_title, ax._right_title]


def figure_labels(figure: Any) -> dict[str, Text | None]:
    """A figure's own title and axis labels, by the side that each is on."""
    return {"top": figure._suptitle, "bottom": figure._supxlabel, "left": figure._supylabel}


def outside_side(legend: Any) -> str:
    """The side of a figure's legend whose place is such as "outside upper left"."""
    return str(legend._outside_loc or "").strip()


def set_legend(ax: Any, legend: Any) -> None:
    ax.legend_, legend._remove_method = legend, ax._remove_legend


def dash_pattern(line: Any) -> Any:
    """The offset and the dashes. The getter reports any dashes of one's own as plain "--"."""
    return line._unscaled_dash_pattern


def drawn_ticks(axis: Any) -> list[Artist]:
    return list(axis._update_ticks())


@contextmanager
def ticks_once(ax: Any) -> Iterator[None]:
    """matplotlib works the ticks out anew for each label, spine and title that it places."""
    axes = [axis for axis in (ax.xaxis, ax.yaxis) if "_update_ticks" not in vars(axis)]
    for axis in axes:
        axis._update_ticks = cache(axis._update_ticks)
    try:
        yield
    finally:
        for axis in axes:
            del axis._update_ticks


@contextmanager
def bare_axes_hidden(ax: Any) -> Iterator[list[Any]]:
    """Hide each axis that has no text, which is slow to measure and reaches only to its ticks."""
    bare = [
        axis
        for axis in (ax.xaxis, ax.yaxis)
        if axis._visible
        and not axis.label.get_text()
        and not any(axis._major_tick_kw.get(f"label{side}On", side == 1) for side in (1, 2))
    ]
    for axis in bare:
        axis._visible = False
    try:
        yield bare
    finally:
        for axis in bare:
            axis._visible = True


def renderer_of(figure: Any) -> RendererBase:
    return cast(RendererBase, figure._get_renderer())


def pyplot_managers() -> list[Any]:
    """Those of the open figures. Asking pyplot for a figure would make it the current one."""
    return list(Gcf.get_all_fig_managers())


def draws_with_tex(renderer: Any) -> bool:
    return "pgf" in type(getattr(renderer, "_renderer", renderer)).__module__


def link_axes(first: Any, second: Any, side: str) -> None:
    """Make limits and scales follow each other. Unlike `sharex`, each keeps its own ticks."""
    first._shared_axes[side].join(first, second)


def skip_colours(ax: Any, count: int) -> None:
    """Move on the cycle from which new lines take their look."""
    for _ in range(count):
        ax._get_lines.get_next_color()
