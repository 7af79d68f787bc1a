"""A map of which parts of an axes hold ink, for placing text by measurement."""

import copy
from collections.abc import Iterable

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import Collection, PathCollection, QuadMesh
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageDraw

Box = tuple[float, float, float, float]  # left, bottom, right, top

FILL, LINE, SOLID = 1, 2, 3  # a leader may cross the first two, but never text or a marker
_PIXELS = 300


class InkMap:
    """The ink in one axes, on a grid. Coordinates are points from its lower left corner."""

    def __init__(self, ax: Axes, pixels: int = _PIXELS) -> None:
        figure = ax.get_figure(root=True)
        assert figure is not None
        points = 72 / figure.dpi
        self.width, self.height = ax.bbox.width * points, ax.bbox.height * points
        self.pixel = max(self.width, self.height, 1.0) / pixels
        self.from_display = Affine2D().translate(-ax.bbox.x0, -ax.bbox.y0).scale(points)
        shape = (int(self.width / self.pixel) + 1, int(self.height / self.pixel) + 1)
        self.image = Image.new("L", shape)

    def copy(self) -> InkMap:
        twin = copy.copy(self)
        twin.image = self.image.copy()
        return twin

    @property
    def grid(self) -> NDArray[np.uint8]:
        """Kinds of ink, indexed by column and then by row."""
        return np.asarray(self.image).T

    def is_free(self, box: Box) -> bool:
        left, bottom, right, top = (max(int(edge / self.pixel), 0) for edge in box)
        return not self.grid[left : right + 1, bottom : top + 1].any()

    def free_corners(self, width: float, height: float, edge: float) -> NDArray[np.float64]:
        """Every lower left corner at which a box touches no ink and keeps `edge` from the axes."""
        across, up = int(width / self.pixel) + 2, int(height / self.pixel) + 2
        sums = np.pad((self.grid > 0).cumsum(0, dtype=np.int32).cumsum(1), (1, 0))
        ink = sums[across:, up:] - sums[:-across, up:] - sums[across:, :-up] + sums[:-across, :-up]
        corners = np.argwhere(ink == 0) * self.pixel
        return np.asarray(corners[(corners >= edge).all(axis=1)])

    def ink_at(self, points: NDArray[np.float64]) -> NDArray[np.uint8]:
        grid = self.grid
        pixels = np.clip((points / self.pixel).astype(int), 0, np.array(grid.shape) - 1)
        return np.asarray(grid[pixels[..., 0], pixels[..., 1]])

    def add_box(self, box: Box, ink: int = SOLID) -> None:
        ImageDraw.Draw(self.image).rectangle([edge // self.pixel for edge in box], fill=ink)

    def add_line(self, points: ArrayLike, width: float, ink: int = LINE) -> None:
        pixels = self._pixels(points)
        ImageDraw.Draw(self.image).line(pixels, fill=ink, width=max(round(width / self.pixel), 1))

    def add_artists(self, artists: Iterable[Artist], renderer: RendererBase) -> None:
        """Areas go in first, then lines, then solid things, so that the firmest ink stays."""
        shown = [artist for artist in artists if artist.get_visible()]
        for artist in shown:
            self._add_area(artist, renderer)
        for artist in shown:
            self._add_strokes(artist)
        for artist in shown:
            self._add_solids(artist, renderer)

    def _add_area(self, artist: Artist, renderer: RendererBase) -> None:
        if isinstance(artist, AxesImage | QuadMesh):
            self._add_extent(artist.get_window_extent(renderer), FILL)
        elif _is_filled(artist):
            for outline in self._outlines(artist):
                if len(outline) > 2:
                    ImageDraw.Draw(self.image).polygon(self._pixels(outline), fill=FILL)

    def _add_strokes(self, artist: Artist) -> None:
        if isinstance(artist, Line2D | Patch | Collection) and not _is_filled(artist):
            if isinstance(artist, Line2D) and artist.get_linestyle() == "None":
                return
            for outline in self._outlines(artist):
                self.add_line(outline, float(np.max(artist.get_linewidth(), initial=0)))

    def _add_solids(self, artist: Artist, renderer: RendererBase) -> None:
        if isinstance(artist, Line2D) and artist.get_marker() not in ("None", "none", "", " "):
            places = artist.get_transform().transform(artist.get_xydata())
            self._add_markers(places, artist.get_markersize() * 0.7)
        elif isinstance(artist, PathCollection):
            places = artist.get_offset_transform().transform(artist.get_offsets())
            self._add_markers(places, float(np.sqrt(artist.get_sizes().max(initial=0))) / 2)
        elif isinstance(artist, Axes) or (isinstance(artist, Text) and artist.get_text()):
            self._add_extent(artist.get_tightbbox(renderer), SOLID)

    def _add_markers(self, places: NDArray[np.float64], radius: float) -> None:
        places = self.from_display.transform(places[np.isfinite(places).all(axis=1)])
        for x, y in np.unique(places // self.pixel, axis=0) * self.pixel + self.pixel / 2:
            if -radius <= x <= self.width + radius and -radius <= y <= self.height + radius:
                self.add_box((x - radius, y - radius, x + radius, y + radius))

    def _add_extent(self, extent: Bbox | None, ink: int) -> None:
        if extent is not None and np.isfinite(extent.extents).all():
            box = extent.transformed(self.from_display)
            self.add_box((box.xmin, box.ymin, box.xmax, box.ymax), ink)

    def _outlines(self, artist: Artist) -> list[NDArray[np.float64]]:
        paths: Iterable[Path]
        if isinstance(artist, Line2D | Patch):
            paths = [artist.get_path()]
        elif isinstance(artist, Collection) and not isinstance(artist, PathCollection | QuadMesh):
            paths = artist.get_paths()
        else:
            return []
        transform = artist.get_transform() + self.from_display
        # Cutting a filled shape open at the edge would change what lies inside it.
        clip = None if _is_filled(artist) else (-9.0, -9.0, self.width + 9, self.height + 9)
        outlines = []
        for path in paths:
            tidy = transform.transform_path(path).cleaned(remove_nans=True, clip=clip)
            outlines += [np.asarray(each) for each in tidy.to_polygons(closed_only=False)]
        return outlines

    def _pixels(self, points: ArrayLike) -> list[float]:
        pixels = np.clip(np.asarray(points) // self.pixel, -1e4, 1e4)
        return list(pixels.ravel().tolist())


def _is_filled(artist: Artist) -> bool:
    if isinstance(artist, Patch | Collection):
        face = np.asarray(artist.get_facecolor()).reshape(-1, 4)
        return bool(face[:, 3].any())
    return False


def data_artists(ax: Axes) -> list[Artist]:
    return [*ax.images, *ax.collections, *ax.patches, *ax.lines]
