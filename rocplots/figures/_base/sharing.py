"""The axes that the panels of a grid share, which only the outer ones label."""

from collections.abc import Mapping

from matplotlib.axes import Axes

from rocplots.draw import _mpl_compat as compat
from rocplots.figures._base.data import PanelData

Places = Mapping[str, tuple[int, int]]
#: Each set of like axes: "x" or "y", and the names of their panels.
Shared = list[tuple[str, list[str]]]


def share_axes(panels: Mapping[str, PanelData]) -> Shared:
    """Give the axes that measure the same thing limits that hold all their data."""
    alike: dict[tuple[object, ...], list[str]] = {}
    for name, panel in panels.items():
        for side in "xy":
            axis = getattr(panel, side)
            if axis.limits:
                kind = panel.view, axis.label, axis.scale, axis.linear_width, repr(axis.names)
                alike.setdefault((side, *kind), []).append(name)
    shared = [(str(kind[0]), names) for kind, names in alike.items()]
    for side, names in shared:
        axes = [getattr(panels[name], side) for name in names]
        ends = [end for axis in axes for end in axis.limits]
        for axis in axes:
            axis.limits = (min(ends), max(ends))[:: 1 if ends[0] < ends[1] else -1]
    return shared


def join_axes(axes: Mapping[str, Axes], places: Places, shared: Shared) -> None:
    """Let like axes move together, and label each only where no neighbour does it."""
    for side, names in shared:
        taken = {places[name] for name in names}
        for name in names:
            ax, (row, column) = axes[name], places[name]
            compat.link_axes(axes[names[0]], ax, side)
            if ((row + 1, column) if side == "x" else (row, column - 1)) in taken:
                ax.tick_params(**{"labelbottom" if side == "x" else "labelleft": False})  # type: ignore[arg-type]
                getattr(ax, f"{side}axis").label.set_text("")
