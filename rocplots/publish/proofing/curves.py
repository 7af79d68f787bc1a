"""Proofing for curves that a reader cannot see, or cannot tell apart."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.lines import Line2D
from matplotlib.transforms import Bbox

from rocplots.draw import _mpl_compat as compat
from rocplots.draw.artists.vision import distance
from rocplots.draw.panel import Panel
from rocplots.draw.user_edits import has_label
from rocplots.publish.proofing.findings import Finding, quote

_LEAST_SHOWN = 0.5  # of a curve's length
_SAME_COLOUR = 3.0  # a CIELAB distance
_OTHER_WEIGHT = 1.4  # times as wide


def curve_faults(ax: Axes) -> Iterator[Finding]:
    """Only lines with a label are curves. Others may be guides, or one of a bundle."""
    lines = [line for line in ax.lines if line.get_visible() and has_label(line)]
    for line in lines:
        if line.get_transform() == ax.transData and _share_in_view(line, ax) < _LEAST_SHOWN:
            name = quote(str(line.get_label()))
            yield Finding("clipping", f"Most of the curve {name} lies outside the axes' limits.")
    is_listed = ax.get_legend() is not None and not getattr(Panel.of(ax), "edge_header", ())
    for one, other in combinations(lines if is_listed else (), 2):
        if one.get_label() != other.get_label() and _look_the_same(one, other):
            names = (quote(str(line.get_label())) for line in (one, other))
            yield Finding(
                "curves", "{} and {} look the same. Change a colour or a dash.".format(*names)
            )


def _share_in_view(line: Line2D, ax: Axes) -> float:
    """The package's own curves count only as far as they were meant to be seen."""
    x, y = getattr(line, "full", None) or np.asarray(line.get_xydata()).T
    points = np.column_stack([x, y])[:: len(x) // 2000 + 1]
    points = (
        np.linspace(points[:-1], points[1:], 20, axis=1).reshape(-1, 2) if len(x) > 1 else points
    )

    def is_within(view: Bbox) -> Any:
        return ((points >= view.min) & (points <= view.max)).all(axis=1)

    meant = getattr(line, "first_view", None)
    points = points[is_within(meant) if meant else np.isfinite(points).all(axis=1)]
    lengths = np.r_[np.hypot(*(np.diff(points, axis=0) / (meant or ax.viewLim).size).T), 1e-12]
    return float(np.average(is_within(ax.viewLim), weights=lengths)) if len(points) else 1.0


def _look_the_same(one: Line2D, other: Line2D) -> bool:
    def shape(line: Line2D) -> object:
        return line.get_linestyle(), str(compat.dash_pattern(line)), str(line.get_marker())

    thinner, thicker = sorted(line.get_linewidth() for line in (one, other))
    colours = (to_hex(line.get_color()) for line in (one, other))
    is_alike = shape(one) == shape(other) and thicker <= _OTHER_WEIGHT * thinner
    return is_alike and distance(next(colours), next(colours)) < _SAME_COLOUR
