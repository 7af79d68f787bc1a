"""Colours derived from an axes' own ink and ground, so that they suit any style."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb, to_rgba
from matplotlib.typing import ColorType
from numpy.typing import NDArray

RGB = tuple[float, float, float]


def mix(colour: ColorType, ground: ColorType, share: float) -> RGB:
    """The opaque colour that `colour` gives when laid over `ground` at opacity `share`."""
    red, green, blue = share * np.array(to_rgb(colour)) + (1 - share) * np.array(to_rgb(ground))
    return float(red), float(green), float(blue)


def ground(ax: Axes) -> RGB:
    """The colour behind the data."""
    behind: ColorType = "white"
    figure = ax.get_figure(root=True)
    for colour in (figure.get_facecolor() if figure else behind, ax.get_facecolor()):
        behind = mix(colour, behind, to_rgba(colour)[3])
    return to_rgb(behind)


def ink(ax: Axes, strength: float = 1.0) -> RGB:
    """The colour of the axes' text, faded toward the ground for guides."""
    return mix(ax.xaxis.label.get_color(), ground(ax), strength)


def linear_rgb(colour: ColorType) -> NDArray[np.float64]:
    rgb = np.array(to_rgb(colour))
    return np.asarray(np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4))


def luminance(colour: ColorType) -> float:
    return float(linear_rgb(colour) @ (0.2126, 0.7152, 0.0722))


def contrast(one: ColorType, other: ColorType) -> float:
    darker, lighter = sorted([luminance(one), luminance(other)])
    return (lighter + 0.05) / (darker + 0.05)


def is_grey(colour: ColorType) -> bool:
    return bool(np.ptp(to_rgb(colour)) < 0.05)
