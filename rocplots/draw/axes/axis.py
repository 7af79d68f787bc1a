"""An axis as plain data, and setting up a panel's axes from it."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import partial
from typing import Any, Literal, Self

import matplotlib.dates as mdates
import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.ticker import Locator
lazy from scipy.special import ndtr, ndtri

from rocplots.draw.axes.names import NameTicks, RowNames
from rocplots.draw.axes.ticks import DeviateLocator, RoomyLocator, SignedDecadeLocator, set_ticks
from rocplots.draw.layout.margins import size_in_points
from rocplots.draw.panel import Panel
from rocplots.draw.text.measure import TextMetrics, as_written, write
from rocplots.draw.text.wording import Wording
from rocplots.inputs import Array
from rocplots.stats.scores.scale import ScoreScale

#: Room beyond 0 and 1, so that a curve along an edge stands clear of the spine.
UNIT = (-0.02, 1.02)
_BEYOND_THE_AXES = 1e-15  # where a probit scale puts rates of 0 and 1


@dataclass
class AxisData:
    """One axis. By default it runs from 0 to 1, on whichever scale the axes have."""

    label: str = ""
    column: str = ""  # its name in the source table, which has the curves only if there is one
    limits: tuple[float, float] | None = UNIT
    _: KW_ONLY
    scale: str | None = None  # "linear", "log", "asinh", or "probit"
    is_rate: bool = False  # if so, it is in percent on request
    in_percent: bool = False
    linear_width: float = 1.0  # of an asinh scale
    short_label: str = ""  # for small axes, which take it on both
    is_verbatim: bool = False  # whether the label is the author's own
    ticks: Locator | Literal["whole", "dates"] | None = None
    names: Mapping[float, str] | None = None  # as tick labels, by place
    #: "rows" gives each name its own height. That and "bare" have no spine or tick marks.
    kind: Literal["bare", "rows"] | None = None
    headings: Sequence[float] = ()  # the places of the rows' names that head the others

    @classmethod
    def of_rate(cls, label: str, column: str = "", limits: Any = UNIT, **more: Any) -> Self:
        return cls(label, column, limits, is_rate=True, **more)

    @classmethod
    def of_scores(cls, label: str, scale: ScoreScale, levels: Sequence[str] | None) -> Self:
        """The axis for a model's scores, or for the names of their `levels`."""
        low, high = scale.forward(np.array([scale.low, scale.high]))
        low, high = scale.inverse(np.array([low, high]) + np.array([-0.03, 0.03]) * (high - low))
        axis = cls(label, "", (low, high), scale=scale.kind, linear_width=scale.linear_width)
        axis.ticks = "whole" if scale.is_whole else None
        axis.names = dict(enumerate(levels)) if levels else None
        return axis


def set_up_axes(panel: Panel, x: AxisData, y: AxisData, say: Wording) -> None:
    ax, (x, y) = panel.ax, (_in_percent(data, say) for data in (x, y))
    for name, axis, data in (("x", ax.xaxis, x), ("y", ax.yaxis, y)):
        set_scale, locator = getattr(ax, f"set_{name}scale"), data.ticks
        if data.scale == "probit":
            set_scale("function", functions=(_deviate, ndtr))
            locator = DeviateLocator()
        elif data.scale == "asinh":
            set_scale("asinh", linear_width=data.linear_width)
            locator = SignedDecadeLocator(data.linear_width)
        elif data.scale:
            set_scale(data.scale)
        if data.limits and (min(data.limits) > 0 or axis.get_scale() != "log"):
            # What an earlier call drew, here or on shared axes, stays in view.
            sharing = getattr(ax, f"get_shared_{name}_axes")().get_siblings(ax)
            is_used = any(other.strokes for other in map(Panel.of, sharing) if other)
            ends = [*data.limits, *(axis.get_view_interval() if is_used else ())]
            getattr(ax, f"set_{name}lim")(
                sorted([min(ends), max(ends)], reverse=bool(ends[0] > ends[1]))
            )
        write(axis.label, data.label, panel.has_math)
        if locator == "dates":
            dates = mdates.AutoDateLocator(minticks=2, maxticks=6)
            axis.set(major_locator=dates, major_formatter=mdates.ConciseDateFormatter(dates))
        else:
            locator = RoomyLocator(integer=True) if locator == "whole" else locator
            set_ticks(axis, say.numbers, locator, percent=data.in_percent)
        if data.names:
            fitter = partial(RowNames, headings=data.headings) if data.kind == "rows" else NameTicks
            panel.fitters.append(fitter(axis, list(data.names), list(data.names.values())))
        elif data.names is not None:
            axis.set_ticks([])
        if data.kind:
            axis.set_tick_params(length=0)
    if y.kind:
        ax.spines["left"].set_visible(y.kind == "rows" and ax.spines["right"].get_visible())
    if x.short_label and y.short_label:
        panel.fitters.append(partial(_shorten_labels, x, y))


def _in_percent(data: AxisData, say: Wording) -> AxisData:
    def with_unit(label: str) -> str:
        phrase = "{name}, %" if label.endswith(")") else "{name} (%)"
        return label and say(phrase, name=label.replace("1 − ", "100 − "))

    data = replace(data, in_percent=data.in_percent or bool(data.is_rate and say.habits.percent))
    if not data.in_percent or "%" in data.label or data.is_verbatim:
        return data
    return replace(data, label=with_unit(data.label), short_label=with_unit(data.short_label))


def _deviate(rates: Array) -> Array:
    return np.asarray(ndtri(np.clip(rates, _BEYOND_THE_AXES, 1 - _BEYOND_THE_AXES)))


def _shorten_labels(
    x: AxisData, y: AxisData, panel: Panel, renderer: RendererBase, _: float
) -> None:
    labels = panel.ax.xaxis.label, panel.ax.yaxis.label
    metrics = TextMetrics(panel.figure, renderer, labels[0].get_fontproperties())
    is_small = max(metrics.width(x.label), metrics.width(y.label)) > min(size_in_points(panel.ax))
    for label, data in zip(labels, (x, y), strict=True):
        if as_written(label) in (data.label, data.short_label):
            write(label, data.short_label if is_small else data.label)
