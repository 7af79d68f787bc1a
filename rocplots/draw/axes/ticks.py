"""Ticks that never crowd, with labels in the figure's number format."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axis import Axis
from matplotlib.ticker import Formatter, Locator, MaxNLocator, NullLocator

from rocplots.draw.text.numbers import NumberFormat

_DIGIT_WIDTH = 0.64  # ems, in the widest of the usual fonts
_STRIDES = (1, 2, 3, 4, 5, 10, 20, 50, 100)


class NumberFormatter(Formatter):
    """Writes all ticks with the fewest decimals that show each exactly."""

    def __init__(self, numbers: NumberFormat, percent: bool = False) -> None:
        self.numbers, self.percent = numbers, percent

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self._write([x], aligned=False)[0]

    def format_ticks(self, values: Sequence[float]) -> list[str]:
        scale = getattr(self.axis, "get_scale", lambda: "linear")()
        return self._write(values, aligned=scale == "linear")

    @property
    def axis_is_log(self) -> bool:
        return getattr(self.axis, "get_scale", str)() in ("log", "asinh")

    def _write(self, values: Sequence[float], aligned: bool) -> list[str]:
        ticks = np.asarray(values, dtype=float) * (100 if self.percent else 1)
        if not len(ticks):
            return []
        largest, step = np.abs(ticks).max(), np.ptp(ticks) or 1.0
        if not aligned:
            sizes = np.abs(ticks[ticks != 0])
            powers = np.log10(sizes)
            are_decades = np.allclose(powers, powers.round(), rtol=0, atol=1e-9)
            if are_decades and np.abs(powers).max(initial=0) > 2.5 and self.axis_is_log:
                return [_power_of_ten(tick) for tick in ticks]
            is_extreme = ((sizes < 0.99e-4) | (sizes >= 1e6)).any()
            plain = [
                _scientific(tick, 6)
                if is_extreme and not 0.01 <= abs(tick) <= 100
                else f"{tick:,.8g}"
                for tick in ticks
            ]
        elif largest >= 1e7 or 0 < largest < 1e-3:
            digits = int(np.clip(np.log10(largest / step), 0, 13)) + 3
            plain = [_scientific(tick if abs(tick) > 1e-9 * step else 0, digits) for tick in ticks]
        else:
            exact = (p for p in range(16) if np.abs(ticks.round(p) - ticks).max() <= 1e-4 * step)
            places = next(exact, 15)
            grouping = "," if largest >= 1e4 else ""
            plain = [f"{tick:{grouping}.{places}f}" for tick in ticks.round(places) + 0.0]
        return [self.numbers.localise(text) for text in plain]


def _power_of_ten(value: float) -> str:
    if value == 0:
        return "0"
    return rf"$\mathdefault{{{'-' * int(value < 0)}10^{{{round(np.log10(abs(value)))}}}}}$"


def _scientific(value: float, digits: int) -> str:
    if value == 0:
        return "0"
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    return f"{mantissa.rstrip('0').rstrip('.')}e{int(exponent)}"


class RoomyLocator(Locator):
    """Round ticks, as many as the axis has room to label."""

    def __init__(
        self, integer: bool = False, lowest: float = -np.inf, highest: float = np.inf
    ) -> None:
        self.integer, self.lowest, self.highest = integer, lowest, highest

    def __call__(self) -> Sequence[float]:
        assert isinstance(self.axis, Axis)
        low, high = sorted(self.axis.get_view_interval())
        low, high = max(low, self.lowest), min(high, self.highest)
        ticks: Any = []
        for candidate in self.choices(low, high):
            slack = 1e-9 * (high - low) if self.axis.get_scale() == "linear" else 0
            ticks = [t for t in candidate if low - 1e-12 * abs(low) - slack <= t <= high + slack]
            if _has_room(self.axis, ticks):
                return list(ticks)
        return list(ticks[:1])

    def choices(self, low: float, high: float) -> Sequence[Sequence[float]]:
        return _round_ticks(low, high, self.integer)


@lru_cache(maxsize=256)
def _round_ticks(low: float, high: float, integer: bool) -> list[Any]:
    locators = (MaxNLocator(bins, steps=[1, 2, 5, 10], integer=integer) for bins in (6, 4, 3, 2, 1))
    return [locator.tick_values(low, high) for locator in locators]


class StepLocator(RoomyLocator):
    """Multiples of a step, from 0."""

    def __init__(self, step: float) -> None:
        super().__init__(lowest=0)
        self.step = step

    def choices(self, low: float, high: float) -> Sequence[Sequence[float]]:
        return [list(np.arange(0, high, stride * self.step)) for stride in _STRIDES]


class DecadeLocator(RoomyLocator):
    """Powers of ten, for a log axis."""

    def choices(self, low: float, high: float) -> Sequence[Sequence[float]]:
        first, last = int(np.floor(np.log10(low))), int(np.ceil(np.log10(high)))
        last = min(last, int(np.log10(high) + 1e-9) if last - first > 2 else last)
        decades = [[10.0**power for power in range(last, first - 1, -n)][::-1] for n in _STRIDES]
        finer = [step * decade for decade in decades[0] for step in (1, 2, 5)]
        return [finer, *decades] if high / low < 50 else decades


class SignedDecadeLocator(RoomyLocator):
    """Zero and powers of ten of either sign, for an axis that is linear only near zero."""

    def __init__(self, linear_width: float) -> None:
        super().__init__()
        self.linear_width = linear_width

    def choices(self, low: float, high: float) -> Sequence[Sequence[float]]:
        first = int(np.ceil(np.log10(self.linear_width)))
        last = int(np.log10(max(abs(low), abs(high)))) + 1
        runs = [range(start, last + 1, n) for n in _STRIDES for start in (first, first + n)]
        return [sorted({0.0, *(sign * 10.0**p for p in run for sign in (-1, 1))}) for run in runs]


class DeviateLocator(RoomyLocator):
    """Round rates, for a normal-deviate axis."""

    def choices(self, low: float, high: float) -> Sequence[Sequence[float]]:
        tails = (
            [1e-6, 1e-5, 1e-4, 0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.4],
            [1e-6, 1e-5, 1e-4, 0.001, 0.01, 0.02, 0.05, 0.1, 0.2, 0.4],
            [1e-6, 1e-5, 1e-4, 0.001, 0.01, 0.05, 0.2, 0.5],
            [1e-6, 1e-4, 0.001, 0.01, 0.1, 0.5],
            [1e-4, 0.01, 0.1, 0.5],
            [1e-6, 0.001, 0.1, 0.5],
            [1e-5, 0.01, 0.5],
            [0.01, 0.5],
        )
        return [sorted({*tail, *(round(1 - rate, 9) for rate in tail)}) for tail in tails]


def _has_room(axis: Axis, ticks: Sequence[float]) -> bool:
    if len(ticks) < 2:
        return True
    ax, is_x = axis.axes, axis is axis.axes.xaxis
    em = axis.majorTicks[0].label1.get_fontproperties().get_size_in_points()
    scaled = axis.get_transform().transform(np.array([*axis.get_view_interval(), *ticks]))
    length = (ax.bbox.width if is_x else ax.bbox.height) * 72 / ax.figure.dpi
    gaps = np.abs(np.diff(scaled[2:]) / (scaled[1] - scaled[0])) * length / em
    if not is_x:
        return bool(gaps.min() >= 1.7)
    labels = axis.get_major_formatter().format_ticks([*ticks])
    widths = _DIGIT_WIDTH * np.array(
        [len(re.sub(r"\\mathdefault|[$^{}]", "", label)) for label in labels]
    )
    return bool((gaps >= (widths[1:] + widths[:-1]) / 2 + 0.5).all())


def set_ticks(
    axis: Axis,
    numbers: NumberFormat,
    locator: Locator | None = None,
    *,
    percent: bool = False,
) -> None:
    is_log = axis.get_scale() == "log"
    axis.set_major_locator(locator or (DecadeLocator() if is_log else RoomyLocator()))
    axis.set_major_formatter(NumberFormatter(numbers, percent))
    if axis.get_scale() != "linear":
        axis.set_minor_locator(NullLocator())
