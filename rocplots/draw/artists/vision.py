"""How far apart two colours look to colour-blind readers."""

from functools import lru_cache

import numpy as np
from matplotlib.typing import ColorType
from numpy.typing import NDArray

from rocplots.draw.artists.colours import is_grey, linear_rgb

# Machado, Oliveira and Fernandes's model at full severity, acting on linear RGB.
DEFICIENCIES = {
    "protanopia": (
        (0.152286, 1.052583, -0.204868),
        (0.114503, 0.786281, 0.099216),
        (-0.003882, -0.048116, 1.051998),
    ),
    "deuteranopia": (
        (0.367322, 0.860646, -0.227968),
        (0.280085, 0.672501, 0.047413),
        (-0.011820, 0.042940, 0.968881),
    ),
    "tritanopia": (
        (1.255528, -0.076749, -0.178779),
        (-0.078411, 0.930809, 0.147602),
        (0.004733, 0.691367, 0.303900),
    ),
}
MERGED = 9.0  # the CIELAB distance under which two colours are one
_TO_XYZ = np.array([(0.4124, 0.3576, 0.1805), (0.2126, 0.7152, 0.0722), (0.0193, 0.1192, 0.9505)])


@lru_cache(maxsize=4096)
def look_alike(one: ColorType, other: ColorType) -> bool:
    """Whether some reader could take one colour for the other, as any two greys in print."""
    are_grey = is_grey(one) and is_grey(other)
    return are_grey or any(distance(one, other, kind) < MERGED for kind in (None, *DEFICIENCIES))


def distance(one: ColorType, other: ColorType, deficiency: str | None = None) -> float:
    """The CIELAB distance between two colours, as seen with a deficiency or with none."""
    return float(np.linalg.norm(_lab(one, deficiency) - _lab(other, deficiency)))


def _lab(colour: ColorType, deficiency: str | None) -> NDArray[np.float64]:
    linear = linear_rgb(colour)
    if deficiency:
        linear = np.clip(np.array(DEFICIENCIES[deficiency]) @ linear, 0, 1)
    xyz = _TO_XYZ @ linear / _TO_XYZ.sum(axis=1)
    x, y, z = np.where(xyz > 216 / 24389, np.cbrt(xyz), (24389 / 27 * xyz + 16) / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])
