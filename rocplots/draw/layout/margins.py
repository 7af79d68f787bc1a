"""Measuring an axes and what hangs outside it."""

from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine, TightLayoutEngine
from matplotlib.text import Text

from rocplots.draw import _mpl_compat as compat
from rocplots.draw.text.measure import fit_text

_HINTING = 0.7  # points, or a pixel at 100 dpi


class Margins(NamedTuple):
    """How far an axes' ticks, labels and title reach past each edge, in points."""

    left: float = 0.0
    bottom: float = 0.0
    right: float = 0.0
    top: float = 0.0


def has_engine(figure: Figure) -> bool:
    """Whether one of matplotlib's layout engines places the figure's axes."""
    return isinstance(figure.get_layout_engine(), ConstrainedLayoutEngine | TightLayoutEngine)


def size_in_points(ax: Axes) -> tuple[float, float]:
    points = 72 / ax.figure.dpi
    return ax.bbox.width * points, ax.bbox.height * points


def headings(ax: Axes) -> list[Text]:
    """The three titles, then the two axis labels."""
    return [*compat.titles(ax), ax.xaxis.label, ax.yaxis.label]


def fit_headings(ax: Axes, renderer: RendererBase, overhang: float, letter: float) -> None:
    """Wrap titles and axis labels to the axes; centred ones may reach `overhang` past each end.

    A title keeps clear of a `letter` of that width, which stands over the axes.
    """
    width, height = size_in_points(ax)
    rooms = [width + 2 * (-letter or overhang), width, width, width + 2 * overhang, height]
    if letter:  # over narrow axes it is centred on all the room that the letter leaves
        shift = letter * (rooms[0] < 6 * ax.title.get_fontproperties().get_size_in_points())
        rooms[0] += shift
        ax.title.set_x(0.5 + shift / 2 / width)
    for text, room in zip(headings(ax), rooms, strict=True):
        fit_text(text, max(room, 6 * text.get_fontproperties().get_size_in_points()), renderer)


def measure_margins(ax: Axes, renderer: RendererBase) -> Margins:
    """Leaves out the legend and the point labels, which are placed afterwards."""
    with compat.ticks_once(ax), compat.bare_axes_hidden(ax) as bare:
        extras = [
            each
            for each in ax.get_default_bbox_extra_artists()
            if not getattr(each, "floats", False) and getattr(each, "axis", None) not in bare
        ]
        outer = ax.get_tightbbox(renderer, bbox_extra_artists=extras, for_layout_only=True)
    if outer is None:
        return Margins()
    inner, points = ax.bbox, 72 / ax.figure.dpi
    # Hinting rounds each line's height by the dpi, which adds up over a tall title.
    slack = _HINTING * max(ax.get_title().count("\n") - 3, 0) / points
    top = outer.y1 + slack - inner.y1
    reaches = inner.x0 - outer.x0, inner.y0 - outer.y0, outer.x1 - inner.x1, top
    ticks = [axis.get_tick_padding() * (axis in bare) for axis in (ax.yaxis, ax.xaxis)]
    least = zip(reaches, (*ticks, 0.0, 0.0), strict=True)
    return Margins(*(round(max(float(reach) * points, tick), 2) for reach, tick in least))
