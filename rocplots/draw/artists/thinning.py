"""Lines that keep all their data and draw only the vertices that the eye can see."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.transforms import Affine2D, Bbox, Transform
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

# In points. A pixel's diagonal and the sag sum to under 0.05.
_PIXEL = 0.007
_SAG = 0.04
_DRAWN_WHOLE = 1000
_CHUNK = 1 << 15
_LONGEST_RUN = 1024
# A line of so many vertices has most of them in the pixel of their neighbours.
_LONG, _STRIDE = 2_000_000, 8


class ThinLine(Line2D):
    """A line that is thinned afresh for whichever scale and limits its axes have.

    Its segments are straight in data units, so they bend on a log or probit axis.
    """

    def __init__(self, x: ArrayLike, y: ArrayLike, stepped: bool = False, **look: Any) -> None:
        super().__init__([], [], **look)
        self.is_stepped = stepped  # each y holds until the next x
        self.pinned: list[int] = []  # marked vertices, which are always drawn
        self.takes_turns = False  # its dashes alternate with those of a coinciding line
        self.first_label = look.get("label")
        self.first_view: Bbox | None = None  # the limits that it was meant to be seen within
        self.kept: Indices = np.arange(0)
        self.replace(x, y)

    def replace(self, x: ArrayLike, y: ArrayLike) -> None:
        self.full = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
        self._fitted_to: object = None

    @property
    def n_vertices(self) -> int:
        return len(self.full[0]) if not self.is_stepped else max(2 * len(self.full[0]) - 1, 0)

    def refit(self) -> None:
        ax = self.axes
        if not isinstance(ax, Axes):
            return
        view = (ax.get_xscale(), ax.get_yscale(), ax.viewLim.bounds, _page_size(ax), *self.pinned)
        if view == self._fitted_to:
            return
        self._fitted_to = view
        is_monotone = self.n_vertices > _LONG and all(map(_never_turns, self.full))
        needed = thin(
            partial(vertices_at, *self.full, self.is_stepped), self.n_vertices, ax, is_monotone
        )
        self.kept = np.union1d(needed, np.array(self.pinned, dtype=np.intp))
        vertices = vertices_at(*self.full, self.is_stepped, self.kept)
        if (ax.get_xscale(), ax.get_yscale()) != ("linear", "linear"):
            vertices = _bend(vertices, _page_transform(ax), _page_size(ax))
        self.set_data(*vertices.T)

    def recache(self, always: bool = False) -> None:
        super().recache(always)
        self.get_path().should_simplify = False  # matplotlib's own thinning would add its error

    def spaced(self, count: int) -> Floats:
        """Points at equal distances along the line as drawn."""
        vertices = np.asarray(self.get_xydata())
        vertices = vertices[np.isfinite(vertices).all(axis=1)]  # a line may have gaps
        if not len(vertices):
            return np.full((count, 2), np.nan)
        travelled = np.r_[0, np.hypot(*np.diff(vertices, axis=0).T).cumsum()]
        stops = np.linspace(0, travelled[-1], count)
        return np.column_stack([np.interp(stops, travelled, values) for values in vertices.T])


def vertices_at(x: Floats, y: Floats, stepped: bool, which: Indices) -> Floats:
    """Some vertices of a line. A stepped one has two for each point."""
    return np.column_stack(
        [x[(which + 1) // 2], y[which // 2]] if stepped else [x[which], y[which]]
    )


def _page_transform(ax: Axes) -> Transform:
    """Data to points, for axes as wide as their figure: a size that layout cannot exceed."""
    return ax.transScale + ax.transLimits + Affine2D().scale(_page_size(ax))


def _page_size(ax: Axes) -> float:
    figure = ax.get_figure(root=True)
    assert figure is not None
    return 72 * float(figure.get_size_inches()[0])


def thin(
    vertices: Callable[[Indices], Floats], count: int, ax: Axes, is_monotone: bool = False
) -> Indices:
    """Indices of the vertices that keep the line within a twentieth of a point."""
    if count <= _DRAWN_WHOLE:
        return np.arange(count)
    to_points, page = _page_transform(ax), _page_size(ax)

    def locate(which: Indices) -> tuple[NDArray[np.complex128], NDArray[np.bool_]]:
        """Where some vertices are on the page, and whether the next of each is in a new pixel."""
        points = to_points.transform(vertices(which))
        points = np.clip(np.nan_to_num(points, copy=False), -1e9, 1e9, out=points)
        pixels = np.floor(points / _PIXEL).view(np.complex128)[:, 0]
        if points.min() < 0 or points.max() > page:  # each side that is out of view is one pixel
            sides = ((points > page) * 1.0 - (points < 0)).view(np.complex128)[:, 0]
            pixels = np.where(sides == 0, pixels, 1e12 * sides)
        return points.view(np.complex128)[:, 0], pixels[1:] != pixels[:-1]

    kept, places = [], []
    for start in range(0, count, _CHUNK):
        which = np.arange(start, min(start + _CHUNK, count))
        if is_monotone and start + _CHUNK < count:
            # A line that never turns back stays in a pixel between any two vertices in it.
            leaves = locate(np.arange(start, start + _CHUNK + 1, _STRIDE))[1]
            leaves[[0, -1]] = True
            leaves[1:] |= leaves[:-1]
            which = which.reshape(-1, _STRIDE)[leaves].ravel()
        points, moved = locate(which)
        ends = np.flatnonzero(np.r_[True, moved] | np.r_[moved, True])
        kept.append(which[ends])
        places.append(points[ends])
    return np.concatenate(kept)[_douglas_peucker(np.concatenate(places))]


def _never_turns(values: Floats) -> bool:
    later, earlier = values[1:], values[:-1]
    return bool((later >= earlier if values[-1] >= values[0] else later <= earlier).all())


def _douglas_peucker(points: NDArray[np.complex128]) -> NDArray[np.bool_]:
    """Split every chord at its farthest point, all chords at once, until none sags."""
    keep = np.zeros(len(points), dtype=bool)
    keep[::_LONGEST_RUN] = keep[-1] = True
    unsettled = np.flatnonzero(~keep)
    while len(unsettled):
        anchors = np.flatnonzero(keep)
        before = np.searchsorted(unsettled, anchors)
        sizes = np.diff(before)
        chords = np.flatnonzero(sizes)
        sizes, firsts = sizes[chords], before[chords]
        start = points[anchors[chords]]
        chord = points[anchors[chords + 1]] - start
        offset = points[unsettled] - np.repeat(start, sizes)
        sag = _distance_to_chord(offset, np.repeat(chord, sizes))
        worst = np.repeat(np.maximum.reduceat(sag, firsts), sizes)
        sagging = worst > _SAG
        farthest = sagging & (sag == worst)
        keep[unsettled[farthest]] = True
        unsettled = unsettled[sagging & ~farthest]
    return keep


def _distance_to_chord(offset: NDArray[np.complex128], chord: NDArray[np.complex128]) -> Floats:
    length = np.maximum(chord.real**2 + chord.imag**2, 1e-300)
    along = np.clip((offset.real * chord.real + offset.imag * chord.imag) / length, 0, 1)
    return np.asarray(np.abs(offset - along * chord))


def _bend(vertices: Floats, to_points: Transform, page: float) -> Floats:
    """Halve the sloping segments until each is straight on the page too."""

    def on_page(data: Floats) -> NDArray[np.complex128]:
        points = np.nan_to_num(to_points.transform(data))
        return np.ascontiguousarray(np.clip(points, -page, 2 * page)).view(np.complex128)[:, 0]

    for _ in range(60):
        middles = (vertices[:-1] + vertices[1:]) / 2
        ends = on_page(vertices)
        chords = np.diff(ends)
        sloping = np.diff(vertices, axis=0).all(axis=1)
        sags = _distance_to_chord(on_page(middles) - ends[:-1], chords) > _SAG / 4
        split = np.flatnonzero(sloping & (sags | (np.abs(chords) > page / 8)))
        if not len(split):
            break
        vertices = np.insert(vertices, split + 1, middles[split], axis=0)
    return vertices
