"""Proofing for text that touches other text, covers data, or leaves the figure."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.patches import Patch
from matplotlib.path import Path
from matplotlib.text import Annotation, Text
from matplotlib.transforms import Affine2D, Bbox

from rocplots.draw.legend.ink_map import FILL, LINE, InkMap, data_artists
from rocplots.publish.proofing.findings import Finding, quote

# A text's box includes room for accents and tails, so boxes that graze do not touch.
_SLACK = 0.3  # points
_LEADER_TIP = 5.0
_PIXELS = 900


def collisions(figure: Figure, texts: Sequence[Text], renderer: RendererBase) -> Iterator[Finding]:
    slack = _SLACK * figure.dpi / 72
    # Text's own method, because an annotation's would include its arrow.
    boxes = [Text.get_window_extent(text, renderer).padded(-slack) for text in texts]
    edges = np.array([box.extents for box in boxes]).reshape(-1, 4)
    meet = (edges[:, None, :2] < edges[None, :, 2:]).all(axis=2)
    for one, other in np.argwhere(np.triu(meet & meet.T, 1)).tolist():
        outlines = [_outline(texts[i], boxes[i], renderer, slack) for i in (one, other)]
        if outlines[0].intersects_path(outlines[1]):
            yield Finding("overlap", f"{quote(texts[one])} touches {quote(texts[other])}.")
    for text, box in zip(texts, boxes, strict=True):
        if not (figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max)):
            yield Finding("clipping", f"{quote(text)} runs off the figure.")
    for ax in figure.findobj(Axes):
        if ax.get_visible() and ax.name != "3d":
            yield from _over_data(ax, texts, boxes, renderer)


def _over_data(
    ax: Axes, texts: Sequence[Text], boxes: Sequence[Bbox], renderer: RendererBase
) -> Iterator[Finding]:
    """Text may sit on a bar or a heat map, but a legend may not, and no text on a line."""
    ink_map = InkMap(ax, _PIXELS)
    ink_map.add_artists(data_artists(ax), renderer)
    grid = ink_map.grid

    def ink_under(box: Bbox) -> int:
        if not (shared := Bbox.intersection(box, ax.bbox)):
            return 0
        low, high = (shared.transformed(ink_map.from_display).get_points() / ink_map.pixel).astype(
            int
        )
        return int(grid[low[0] : high[0] + 1, low[1] : high[1] + 1].max(initial=0))

    legends = [legend for legend in ax.findobj(Legend) if legend.get_visible()]
    in_legend = {text for legend in legends for text in legend.get_texts()}
    for text, box in zip(texts, boxes, strict=True):
        if ink_under(box) > (0 if text in in_legend else FILL):
            what = "a line or marker" if ink_under(box) > FILL else "data"
            yield Finding("overlap", f"{quote(text)} covers {what}.")
    for note in [text for text in texts if isinstance(text, Annotation) and text.axes is ax]:
        if note.arrow_patch and _crosses_a_line(note.arrow_patch, ink_map):
            yield Finding("overlap", f"The leader of {quote(note)} crosses a line.")
    for legend in legends:
        is_opaque = legend.get_frame_on() and to_rgba(legend.get_frame().get_facecolor())[3]
        if is_opaque and ink_under(legend.get_window_extent(renderer)):
            yield Finding("overlap", "The legend's box hides data.")


def _crosses_a_line(leader: Patch, ink_map: InkMap) -> bool:
    """Its tip may well be on one."""
    path = (leader.get_transform() + ink_map.from_display).transform_path(leader.get_path())
    shaft = np.asarray(path.to_polygons(closed_only=False)[0])
    points = np.concatenate([np.linspace(*ends, 400) for ends in pairwise(shaft)])
    is_far = np.hypot(*(points - shaft[-1]).T) > _LEADER_TIP
    is_inside = ((points > 0) & (points < (ink_map.width, ink_map.height))).all(axis=1)
    return bool((ink_map.ink_at(points[is_far & is_inside]) == LINE).any())


def _outline(text: Text, box: Bbox, renderer: RendererBase, slack: float) -> Path:
    """The corners of slanting text, whose upright box is mostly empty."""
    angle = text.get_rotation()
    size = np.array(box.size)
    if angle % 90:
        text.set_rotation(0)
        size = np.array(Text.get_window_extent(text, renderer).size) - 2 * slack
        text.set_rotation(angle)
    place = Affine2D().translate(-0.5, -0.5).scale(*size).rotate_deg(angle if angle % 90 else 0)
    return Path.unit_rectangle().transformed(place.translate(*box.get_points().mean(axis=0)))
