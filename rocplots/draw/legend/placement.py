"""Choosing where a panel's legend goes, and how much it says."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import product, takewhile
from typing import NamedTuple

import numpy as np

from rocplots.draw.legend.blocks import Block
from rocplots.draw.legend.ink_map import InkMap
from rocplots.draw.legend.labels import Placed, claim
from rocplots.draw.legend.table import Brevity, Row, Table
from rocplots.draw.legend.typesetting import set_tables, stack_tables
from rocplots.draw.text.measure import TextMetrics

#: matplotlib's locations in the order of their codes, as shares of the room left across and up.
LOCATIONS = {
    "upper right": (1, 1),
    "upper left": (0, 1),
    "lower left": (0, 0),
    "lower right": (1, 0),
    "center left": (0, 0.5),
    "center right": (1, 0.5),
    "lower center": (0.5, 0),
    "upper center": (0.5, 1),
    "center": (0.5, 0.5),
}
ANY_CORNER = ("lower right", "upper right", "upper left", "lower left")
_SHIFTS = (0.0, 0.04, 0.08, 0.12)  # of the height; to clear a line that runs along an edge
_TALLEST_UNDER_SMALL = 0.6  # of the axes' side
_WRAPPED = 1.8  # how much taller a legend may get by wrapping, to stand beside the axes
# In ems.
LEGEND_GAP = 0.9
BESIDE_GAP = 2.0
_CORNER_INSET = 0.6
_CLEARANCE = 0.35
_NARROWEST_BESIDE = 24.0


class Treatment(NamedTuple):
    """`where` is "inside" or "outside"; or "split", with the first table inside, and "bare", with
    only its rows there. "tall" is outside at any height, and "forced" at any size.
    """

    brevity: Brevity
    where: str


@dataclass
class Plan:
    """Where a panel's text goes. Its caller makes room for `below` and `beside`."""

    metrics: TextMetrics
    rank: int = 0  # of its treatment, among those tried in turn
    brevity: Brevity = Brevity.WHOLE
    with_marks: bool = False  # whether point labels have become columns of the legend
    inside: list[Placed] = field(default_factory=list)
    labels: list[Placed] = field(default_factory=list)
    below: Block = field(default_factory=Block)
    beside: Block = field(default_factory=Block)
    footer: Block = field(default_factory=Block)
    handed: list[Row] = field(default_factory=list)  # names for the legend of all panels

    @property
    def depth(self) -> float:
        return self.below.height and self.below.height + LEGEND_GAP * self.metrics.em

    @property
    def footer_depth(self) -> float:
        return self.footer.height and self.footer.height + LEGEND_GAP * self.metrics.em

    @property
    def reach(self) -> float:
        return self.beside.width and self.beside.width + BESIDE_GAP * self.metrics.em


@dataclass(kw_only=True)
class Offer:
    """One panel's legend and labels, and the room that the layout offers them."""

    tables: list[Table]
    labels: list[Placed] | None  # None if they do not all fit by their points
    ink_map: InkMap
    metrics: TextMetrics
    place: str  # what the author asked for: "best", "outside", "below", "right" or a location
    corners: Sequence[str]
    is_framed: bool  # whether the axes have a spine on the right
    below: float = 0.0  # widths
    beside: float = 0.0
    side: float = 0.0  # of the axes, before any shrinking
    is_small: bool = False
    is_tight: bool = False  # in a grid, where a legend under each panel would crowd out the data
    spreads: bool = False
    can_share: bool = False
    least_rank: int = 0

    def treatments(self) -> list[Treatment]:
        levels = list(Brevity)[int(self.is_small) :]
        outside = [Treatment(level, "outside") for level in levels]
        last = [Treatment(Brevity.ONE_COLUMN, "tall"), Treatment(Brevity.NO_INTERVALS, "forced")]
        if self.place in LOCATIONS:
            return [*(Treatment(level, "split") for level in levels), last[-1]]
        if self.place != "best" or not self.corners:
            return outside + last
        if self.is_small:
            inside = [Treatment(level, "inside") for level in levels]
            if self.is_tight:  # marks and further columns are there only on request, so they stay
                is_asked = any(t.keeps_columns or any(r.marks for r in t.rows) for t in self.tables)
                return [*inside[:1], *outside[: int(is_asked)], *inside[1:], *outside[1:], *last]
            return [*inside[:-1], *outside[:-1], inside[-1], outside[-1], *last]
        if self.spreads and self._fits_beside(self.tables):
            return outside + last
        return [*(Treatment(levels[0], w) for w in ("inside", "split", "bare")), *outside, *last]

    def plan(self, treatment: Treatment, with_marks: bool) -> Plan | None:
        """The plan of one treatment, if there is room for it."""
        (brevity, where), plan = treatment, Plan(self.metrics, 0, treatment.brevity, with_marks)
        shown = [table for table in self.tables if not (table.is_extra and brevity)]
        with_names = brevity < Brevity.NO_NAMES or not self.can_share
        tables = [table.as_printed(brevity, with_marks, with_names) for table in shown]
        if not with_names:
            rows = (row for table in shown if not table.is_templated for row in table.rows)
            plan.handed = [
                Row(row.name, swatch=row.swatch) for row in rows if row.swatch and row.name
            ]
        tables = [table for table in tables if table.rows or table.notes]
        ink_map, plan.labels = self.ink_map.copy(), [] if with_marks else self.labels or []
        for label in plan.labels:
            claim(label, ink_map, self.metrics.em)
        is_forced = where == "forced"
        if tables and (where in ("inside", "split", "bare") or self.place in LOCATIONS):
            inside, tables = (tables, []) if where == "inside" else (tables[:1], tables[1:])
            if where == "bare":
                inside, tables = (
                    [replace(inside[0], notes=[])],
                    [*tables, Table(notes=inside[0].notes)],
                )
            if not (placed := self._inside(inside, ink_map, is_forced)):
                return None
            plan.inside = [placed]
        is_beside = self.place == "right" or (self.place != "below" and self._fits_beside(tables))
        width = self.beside - BESIDE_GAP * self.metrics.em if is_beside else self.below
        block = (stack_tables if is_beside else set_tables)(tables, self.metrics, width)
        plan.beside, plan.below = (block, Block()) if is_beside else (Block(), block)
        tallest = self.side * (_TALLEST_UNDER_SMALL if self.is_small and not is_beside else 1)
        is_too_tall = where == "outside" and block.height > tallest
        return plan if is_forced or not (block.is_cramped or is_too_tall) else None

    def _fits_beside(self, tables: list[Table]) -> bool:
        if (room := self.beside - BESIDE_GAP * self.metrics.em) <= 0:
            return False
        natural, fitted = (stack_tables(tables, self.metrics, width) for width in (math.inf, room))
        is_wide = room >= min(natural.width, _NARROWEST_BESIDE * self.metrics.em)
        return is_wide and not fitted.is_cramped and fitted.height <= _WRAPPED * natural.height

    def _inside(self, tables: list[Table], ink_map: InkMap, is_forced: bool) -> Placed | None:
        """In clear space, and narrower if need be. The author's location need not be clear."""
        em, is_asked = self.metrics.em, self.place in LOCATIONS
        inset, pad = _CORNER_INSET * em, _CLEARANCE * em
        first, last = inset + pad, ink_map.width - inset * (1.2 if self.is_framed else 0.5)
        widths = (last - first) * np.array([1, 0.72, 0.55] if not self.is_small else [1, 0.72])
        blocks = [stack_tables(tables, self.metrics, width) for width in widths]
        if any(row.swatch and not any(row.cells) for table in tables for row in table.rows):
            blocks.insert(1, stack_tables(tables, self.metrics, widths[0], guides_right=True))
        tallest = ink_map.height - 2 * inset if is_asked else 0.6 * ink_map.height
        fitting = [block for block in blocks if not block.is_cramped and block.height <= tallest]
        choices = []
        for block, name in product(
            fitting or blocks[:1] * is_forced, [self.place] if is_asked else self.corners
        ):
            across, up = LOCATIONS[name]
            set_block = block.flush_right() if across == 1 else block
            left, outline = (
                first + across * (last - first - block.width),
                set_block.outline(self.metrics),
            )
            for lift in inset + np.array(_SHIFTS) * ink_map.height:
                top = lift + up * (ink_map.height - 2 * lift - block.height) + block.height
                choices.append(Placed(set_block, left, top))
                if all(
                    ink_map.is_free(
                        (left + x0 - pad, top - y1 - pad, left + x1 + pad, top - y0 + pad)
                    )
                    for x0, y0, x1, y1 in outline
                ):
                    return choices[-1]
        return choices[0] if is_asked and choices else None


def plan_alike(offers: Sequence[Offer]) -> list[Plan]:
    """The first treatment that has room in all of some sibling panels."""
    with_marks = any(offer.labels is None for offer in offers)
    for rank, treatment in enumerate(treatments := offers[0].treatments()):
        if rank >= min(offers[0].least_rank, len(treatments) - 1):
            plans = list(takewhile(bool, (offer.plan(treatment, with_marks) for offer in offers)))
            if len(plans) == len(offers):
                return [replace(plan, rank=rank) for plan in plans if plan]
    raise AssertionError("the last treatment always fits")
