"""Stand-ins for transparency, which EPS lacks."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import Collection, PolyCollection
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, PathPatch, Polygon
from matplotlib.text import Text

from rocplots.draw.artists.colours import RGB, ground, mix

_OUTLINE_STRENGTH = 0.5


@contextmanager
def without_transparency(figure: Figure) -> Iterator[None]:
    """Give translucent artists the colour that they show over the ground.

    An opaque band would hide another, so each also gets an outline above them all.
    """
    with ExitStack() as undo:
        for ax in figure.findobj(Axes):
            behind = ground(ax)
            legend = ax.get_legend()
            parts = [*ax.patches, *ax.collections, *ax.lines, *ax.texts]
            for line in [line for line in ax.lines if line.get_rasterized()]:
                line.set_rasterized(False)  # as an image it would have an opaque ground
                undo.callback(line.set_rasterized, True)
            for band in parts:
                _outline(band, ax, behind, undo)
            for artist in [*parts, *(legend.findobj() if legend else [])]:
                if artist.get_visible() and not artist.get_rasterized():
                    _flatten(artist, behind, undo)
        yield


def _outline(band: Artist, ax: Axes, behind: RGB, undo: ExitStack) -> None:
    if not isinstance(band, Polygon | PolyCollection) or not band.get_visible():
        return
    faces = to_rgba_array(band.get_facecolor())
    if len(faces) and 0 < faces[0, 3] < 1:
        for path in [band.get_path()] if isinstance(band, Polygon) else band.get_paths():
            colour = mix(tuple(faces[0]), behind, _OUTLINE_STRENGTH)
            edge = PathPatch(path, fill=False, edgecolor=colour, linewidth=0.5)
            edge.set(transform=band.get_transform(), zorder=band.get_zorder() + 0.01)
            undo.callback(ax.add_artist(edge).remove)


def _flatten(artist: Artist, behind: RGB, undo: ExitStack) -> None:
    names: tuple[str, ...]
    if isinstance(artist, Patch | Collection):
        names = ("facecolor", "edgecolor")
    elif isinstance(artist, Line2D | Text):
        names = ("color",)
    else:
        return
    alpha = artist.get_alpha()
    colours = {name: getattr(artist, f"get_{name}")() for name in names}
    shown = {name: to_rgba_array(colour, alpha) for name, colour in colours.items()}
    if not any(((rgba[:, 3] > 0) & (rgba[:, 3] < 1)).any() for rgba in shown.values()):
        return
    flat: dict[str, Any] = {}
    for name, rgba in shown.items():
        if len(names) == 2:  # these getters already include the artist's alpha
            rgba = to_rgba_array(colours[name])
        opacity = rgba[:, 3:]
        blend = np.hstack([opacity * rgba[:, :3] + (1 - opacity) * behind, opacity > 0])
        flat[name] = blend if isinstance(artist, Collection) else tuple(blend[0])
        if not opacity.any():
            flat[name] = colours[name] = "none"
    undo.callback(artist.update, {**colours, "alpha": alpha})
    artist.update({"alpha": None, **flat})
