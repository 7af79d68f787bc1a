"""Labels for marked points, and for lines that end at the right edge."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np
from matplotlib.lines import Line2D

from rocplots.draw.legend.blocks import Block
from rocplots.draw.legend.ink_map import FILL, InkMap
from rocplots.draw.legend.table import without_interval
from rocplots.draw.text.measure import TextMetrics

Point = tuple[float, float]

# In ems.
_CLEARANCE = 0.3
_FARTHEST = 1.5  # from a marker's centre to its label
_LEAD = 0.6  # how much nearer a label is to its own marker than to any other
_EDGE_GAP = 1.0
_MOST_LABELS = 5  # more of them clutter a panel even where they fit


@dataclass
class PointLabel:
    xy: Point  # in data units
    text: str
    marker: Line2D


@dataclass
class EdgeLabel:
    y: float  # in data units
    cells: Sequence[str]
    is_quiet: bool = False


class Placed(NamedTuple):
    """A block, with its top left corner in points from the axes' lower left corner."""

    block: Block
    x: float
    y: float
    leader: tuple[Point, Point] | None = None


def place_point_labels(
    labels: Sequence[PointLabel], anchors: Sequence[Any], ink_map: InkMap, metrics: TextMetrics
) -> list[Placed] | None:
    """Put each label in clear space right by its marker; None if any finds no such place."""
    size = np.array([ink_map.width, ink_map.height])
    if len(labels) > _MOST_LABELS or any(
        (np.abs(a - size / 2) > size / 2 + 1e-6).any() for a in anchors
    ):
        return None
    from_the_top = sorted(range(len(labels)), key=lambda index: -anchors[index][1])
    for order in dict.fromkeys([tuple(from_the_top), tuple(reversed(from_the_top))]):
        trial, placed = ink_map.copy(), []
        for index in order:
            others = [anchor for at, anchor in enumerate(anchors) if at != index]
            radius = 0.7 * labels[index].marker.get_markersize()
            spots = (
                _place(block, anchors[index], others, radius, trial, metrics.em)
                for block in _shapes(labels[index].text, metrics)
            )
            if not (spot := next(filter(None, spots), None)):
                break
            claim(spot, trial, metrics.em)
            placed.append(spot)
        else:
            return placed
    return None


def _shapes(text: str, metrics: TextMetrics) -> Iterator[Block]:
    """The label on one line and, if it has a part in brackets, on two, for narrow gaps."""
    first, bracket, rest = text.rpartition(" (")
    for lines in [[text], *([[first, "(" + rest]] if bracket else [])]:
        block = Block()
        for line in lines:
            block.add_line(metrics, [(0, metrics.wrap(line, math.inf), "left")])
        yield block


def claim(spot: Placed, ink_map: InkMap, em: float) -> None:
    (block, x, top, _), pad = spot, _CLEARANCE * em
    ink_map.add_box((x - pad, top - block.height - pad / 2, x + block.width + pad, top + pad / 2))


def _place(
    block: Block, anchor: Point, others: Sequence[Point], radius: float, ink_map: InkMap, em: float
) -> Placed | None:
    pad = _CLEARANCE * em
    size = np.array([block.width + 2 * pad, block.height + pad])
    corners = ink_map.free_corners(size[0], size[1], edge=0.2 * em)

    def distances(point: Point) -> Any:
        return np.hypot(*(np.clip(point, corners, corners + size) - point).T)

    corners = corners[distances(anchor) <= max(_FARTHEST * em, radius + 0.6 * em)]
    for other in others:
        corners = corners[distances(other) > distances(anchor) + _LEAD * em]
    # No line may run between a marker and its label, bar those that the marker itself covers.
    steps, lengths = np.linspace(0, 1, 24)[:, None], distances(anchor)
    paths = anchor + steps[..., None] * (np.clip(anchor, corners, corners + size) - anchor)
    is_cut_off = ((ink_map.ink_at(paths) > FILL) & (steps * lengths > 1.6 * radius)).any(axis=0)
    # The eye goes best from a marker into either end of the first line.
    rise = size[1] - pad / 2 - 0.66 * em
    ends = (np.hypot(*(corners + np.array([x, rise]) - anchor).T) for x in (0, size[0]))
    costs = np.where(is_cut_off, np.inf, lengths + 0.5 * np.minimum(*ends))
    if not np.isfinite(costs).any():
        return None
    left, bottom = corners[costs.argmin()]
    return Placed(block, left + pad, bottom + size[1] - pad / 2)


def place_edge_labels(
    labels: Sequence[EdgeLabel],
    header: Sequence[str],
    heights: Sequence[float],
    corner: Point,
    widest: float,
    metrics: TextMetrics,
) -> list[Placed]:
    """Put labels right of the axes, each level with its line or as near as the others allow.

    Under a `header` they are a table, which gives up its last columns and then its intervals to
    stay within `widest`. A column that is all that some row has goes after the others.
    """
    (right, top), em = corner, metrics.em
    if header and max(metrics.width(label.cells[0]) for label in labels) > widest:
        header = [without_interval(header[0])]
        labels = [replace(label, cells=[without_interval(label.cells[0])]) for label in labels]
    columns = zip_longest(header, *(label.cells for label in labels), fillvalue="")
    widths = np.array([max(map(metrics.width, column)) + _EDGE_GAP * em for column in columns])
    kept = list(range(len(widths)))
    needed = {next((at for at, cell in enumerate(each.cells) if cell), 0) for each in labels}
    while widths[kept].sum() >= widest and kept[1:]:
        kept.remove(max(set(kept[1:]) - needed or kept))
    ends = widths[kept].cumsum() - _EDGE_GAP * em

    def row(cells: Sequence[str], is_quiet: bool) -> Block:
        block, words = (
            Block(),
            zip(ends, (cells[at] for at in kept if at < len(cells)), strict=False),
        )
        block.add_line(
            metrics,
            [(x, text, "right") if header else (0, text, "left") for x, text in words],
            is_quiet,
        )
        return block

    order = sorted(range(len(labels)), key=lambda index: heights[index])
    blocks = [row(labels[index].cells, labels[index].is_quiet) for index in order]
    sizes = np.array([block.height + _CLEARANCE * em for block in blocks])
    wanted = np.array([heights[index] for index in order])
    packed = np.cumsum(sizes) - sizes / 2
    slack = wanted - packed
    pushed_up = np.maximum.accumulate(slack)
    pushed_down = np.minimum.accumulate(slack[::-1])[::-1]
    # Within the axes' height if they fit, and never above it, where a title may be.
    middles = packed + np.clip((pushed_up + pushed_down) / 2, 0, top - sizes.sum())
    placed, left = [], right + _EDGE_GAP * em
    for block, middle, height in zip(blocks, middles, wanted, strict=True):
        leader = (
            ((right, height), (left - 0.2 * em, middle))
            if abs(middle - height) > 0.2 * em
            else None
        )
        placed.append(Placed(block, left, middle + block.height / 2, leader))
    if header:
        heads = row(header, is_quiet=True)
        heads.rules.append((0, heads.height + 0.11 * em, heads.width))
        placed.append(Placed(heads, left, top + heads.height + 0.11 * em))
    return placed
