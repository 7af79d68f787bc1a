"""``zoom=``: the top left corner of an ROC panel, enlarged."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from rocplots import draw
from rocplots.figures import _base as base
from rocplots.inputs import InputError, is_number, mention, setting

#: The part of the panel that an inset takes, if it is clear. A smaller one would be hard to read.
_INSETS = ((0.24, 0.025, 0.995, 0.74), (0.36, 0.025, 0.995, 0.64))
_WIDEST_INSET = 0.25  # of an axis

ZoomChoice = Literal["auto"] | bool | tuple[float, float] | None


def add_zoom(figure: base.FigureData, zoom: Any, is_in_grid: Any = False) -> None:
    """Enlarge the corner in an inset or, if that would hide a curve or gain little, a panel."""
    panel = figure.panels["roc"]
    curves = [each for each in panel.curves.values() if each.role]
    if not (frame := _read_zoom(zoom, curves)):
        return
    if is_in_grid:
        if base.is_auto(zoom):
            return
        raise InputError(
            f"{setting('zoom')} is for one panel. In a grid, use a log scale, or set its limits."
        )
    if "log" in (panel.x.scale, panel.y.scale):
        raise InputError(
            f"{setting('zoom')} and a log scale are two ways to enlarge a corner. Choose one."
        )

    def is_clear(place: tuple[float, ...]) -> bool:
        return all(np.interp(place[0] - 0.02, c.x, c.y) >= place[3] + 0.01 for c in curves)

    panel.layers.append(frame)
    if is_inset := min(frame.fpr, 1 - frame.tpr) <= _WIDEST_INSET and any(map(is_clear, _INSETS)):
        panel.layers.append(draw.Zoom(frame, next(filter(is_clear, _INSETS)), name="zoom"))
    else:
        axes = draw.AxisData.of_rate(panel.x.label), draw.AxisData.of_rate(panel.y.label)
        figure.panels = {"roc": panel, "zoom": base.PanelData(*axes, [draw.Zoom(frame)])}
    where = "inset" if is_inset else "second panel"
    figure.caption.append(f"The {where} enlarges the framed corner.")


def _read_zoom(zoom: Any, curves: Sequence[draw.Curve]) -> draw.ZoomFrame | None:
    if zoom is None or zoom is False:
        return None
    if zoom is True or base.is_auto(zoom):
        # The highest FPR at which a curve meets the falling diagonal.
        gap = max(float(np.interp(1, curve.x + curve.y, curve.x)) for curve in curves)
        span = next((s for s in (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4) if s >= 1.6 * gap), 0.5)
        return draw.ZoomFrame(span, 1 - span) if zoom is True or 0 < gap <= 0.1 else None
    pair = list(zoom) if isinstance(zoom, tuple | list) and all(map(is_number, zoom)) else []
    if len(pair) != 2 or not (0 < pair[0] <= 1 and 0 <= pair[1] < 1):
        raise InputError(
            f"{mention('zoom')} must be True, or the highest FPR and the lowest TPR to show, such "
            f"as (0.1, 0.8), not {zoom!r}."
        )
    return draw.ZoomFrame(float(pair[0]), float(pair[1]))
