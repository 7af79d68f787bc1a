"""The one layout solver: rows and columns of subplots, fitted into a frame by measurement."""

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.transforms import Bbox
from numpy.typing import NDArray

from rocplots.draw.layout.frame import Frame
from rocplots.draw.layout.margins import Margins
from rocplots.draw.layout.subplots import Subplot
from rocplots.draw.legend.placement import Offer, plan_alike
from rocplots.draw.legend.table import Brevity, Table
from rocplots.draw.legend.typesetting import set_tables
from rocplots.draw.user_edits import users_rows

Floats = NDArray[np.float64]

# In ems.
_GAPS, _TIGHT_GAPS = (1.5, 1.0), (0.7, 0.6)  # between columns, and between rows
_LEGEND_EMS = 18.5  # of the side of a tight panel, in which a small legend finds a corner
_SMALL, _SMALL_AMONG_OTHERS = 22.0, 29.0  # of a panel's outer width, in the type of its legend
_LETTER_ROOM = 1.6


class Grid:
    """Finds the size of every row and column, in points, by measuring what they hold."""

    def __init__(self, frame: Frame, subplots: list[Subplot], renderer: RendererBase) -> None:
        self.frame, self.subplots, self.renderer, self.em = frame, subplots, renderer, frame.em
        self.width_ratios, self.height_ratios = (np.array(each, float) for each in frame.ratios)
        self.n_rows, self.n_columns = len(self.height_ratios), len(self.width_ratios)
        self.column_gap, self.row_gap = _TIGHT_GAPS if frame.is_tight else _GAPS
        self.widths, self.heights = np.zeros(self.n_columns), np.zeros(self.n_rows)
        self._measured: dict[object, tuple[Margins, list[Margins]]] = {}

    def fit(self, smallest: float, fill: bool = False) -> float:
        """Size the panels, and return the height taken, which is over the limit if all else fails.

        To meet the frame's limit they shrink down to `smallest`, and with `fill` they may stretch.
        """
        scale, needed = 1.0, self._solve(1.0)
        if fill and needed < self.frame.limit and not any(each.is_square for each in self.subplots):
            scale += (self.frame.limit - needed) / self.heights.sum()
            needed = self._solve(scale)
        full, floor = scale, scale * smallest / self.heights.max()
        for _ in range(6):
            limit = self.frame.limit
            if needed <= limit + 0.01 or scale <= floor:
                break
            if all(subplot.panel and subplot.panel.height for subplot in self.subplots):
                break
            scale = max(scale * (1 - (needed - limit + 0.05) / self.heights.sum()), floor)
            needed = self._solve(scale)
        if scale <= floor < full and len(self.subplots) == 1:
            # The legend moves and the title wraps as the axes shrink, so a larger size may do.
            scales = np.linspace(full, floor, 7).tolist()
            return self._solve(
                min(scales, key=lambda each: max(self._solve(each) - self.frame.limit, 0))
            )
        return needed

    def _solve(self, scale: float) -> float:
        # Labels depend on the size of the axes, and the size on the labels. Margins that only
        # ever grow make this settle, and a fixed start makes it repeat.
        for subplot in self.subplots:
            is_inner = self.frame.is_tight and subplot.columns[0]
            subplot.margins = Margins(left=(0.5 if is_inner else 3) * self.em, right=0.5 * self.em)
        for attempt in range(8):
            self._size_tracks(scale)
            before = [subplot.margins for subplot in self.subplots]
            for subplot in self.subplots:
                subplot.move(Bbox.from_bounds(0, 0, *self._size(subplot)))
                self._measure(subplot, keep_largest=attempt > 1)
            sizes = np.r_[self.widths, self.heights]
            self._size_tracks(scale)
            settled = np.allclose(
                sizes,
                np.r_[self.widths, self.heights],
                atol=1.5 if self.frame.is_tight else 0.05,
                rtol=0,
            )
            if settled and (
                attempt
                or self.frame.is_tight
                or before == [subplot.margins for subplot in self.subplots]
            ):
                break
        self._plan()
        footer = max(
            subplot.plan.footer_depth if subplot.plan else 0.0 for subplot in self.subplots
        )
        self.frame.adapt(self.subplots)
        return float(self._row_tops()[-1] + footer + self.frame.trim)

    def _measure(self, subplot: Subplot, keep_largest: bool) -> None:
        lettered = subplot.axes[0] in self.frame.letters
        room = _LETTER_ROOM * self.em if lettered else 0.0
        overhang = max(min(subplot.margins.left - room, subplot.margins.right - subplot.aside), 0)
        # In a tight grid a letter stands over its axes, beside the title.
        indent = 0.0 if self.frame.is_tight else room
        subplot.fit(self.renderer, self._share(subplot), overhang, room - indent)
        lengths = *np.round(subplot.box.size, 2), round(self._share(subplot), 2), overhang
        if (
            key := (id(subplot), subplot.panel and subplot.panel.type_size, *lengths)
        ) not in self._measured:
            self._measured[key] = subplot.measure(self.renderer), subplot.reaches
        measured, subplot.reaches = self._measured[key]
        margins = np.maximum(measured, (indent, 0, 0, room))
        if subplot.panel:
            subplot.aside = subplot.panel.width_to_the_right(0.55 * self._share(subplot))
            margins[2] += subplot.aside
        subplot.margins = Margins(
            *np.maximum(margins, subplot.margins) if keep_largest else margins
        )

    def _size_tracks(self, scale: float) -> None:
        self.frame.adapt(self.subplots)
        left, right = self._track_margins("left"), self._track_margins("right")
        gaps = self.column_gap * self.em * (self.n_columns - 1)
        free = max(self.frame.width - left.sum() - right.sum() - gaps, 2 * self.em * self.n_columns)
        self.widths = free * self.width_ratios / self.width_ratios.sum()
        for row in range(self.n_rows):
            subplots = [subplot for subplot in self.subplots if subplot.rows == range(row, row + 1)]
            subplots = [subplot for subplot in subplots if subplot.is_square] or subplots
            wanted = [
                self.frame.natural_height(subplot, self._size(subplot)[0]) for subplot in subplots
            ]
            self.heights[row] = scale * max(wanted, default=0.75 * self.widths[0])
        if np.ptp(self.height_ratios):
            self.heights = self.heights.max() * self.height_ratios / self.height_ratios.max()

        # Columns of squares hand the width that they cannot use to the others.
        flexible = np.zeros(self.n_columns, dtype=bool)
        sides = np.zeros(self.n_columns)
        for subplot in self.subplots:
            if subplot.is_square and len(subplot.columns) == 1:
                sides[subplot.columns[0]] = max(
                    sides[subplot.columns[0]], self.heights[subplot.rows].sum()
                )
            else:
                flexible[subplot.columns] = True
        fixed = ~flexible & (sides > 0)
        self.widths[fixed] = np.minimum(self.widths, sides)[fixed]
        if flexible.any():
            self.widths[flexible] += (free - self.widths.sum()) / flexible.sum()
        self.spare = free - float(self.widths.sum())

    def _plan(self) -> None:
        """Place each legend, with one treatment for sibling panels, and then the shared one."""
        siblings: dict[object, list[tuple[Subplot, Offer]]] = {}
        for subplot, panel in [(each, each.panel) for each in self.subplots if each.panel]:
            side = self.frame.side(subplot, self._share(subplot))
            if self.frame.is_tight and panel.corners:
                fitting = round(2 * self.widths.min() / _LEGEND_EMS) / 2
                panel.type_size = min(max(fitting, panel.least_type_size), panel.full_type_size)
            offer = panel.offer(self.renderer)
            offer.is_tight = self.frame.is_tight
            offer.below, offer.side, offer.spreads = (
                self._outer_width(subplot),
                side,
                self.frame.spreads,
            )
            # In a slot, only tick labels may reach past the right edge.
            spare = self.spare - 2 * subplot.margins.right * (not self.frame.spreads)
            offer.beside = subplot.aside or (spare if len(self.subplots) == 1 else 0.0)
            small_ems = _SMALL_AMONG_OTHERS if len(self.frame.figure.axes) > 1 else _SMALL
            offer.is_small = (
                min(self._share(subplot), 1.25 * side) < small_ems * panel.full_type_size
            )
            offer.can_share, offer.least_rank = len(self.subplots) > 1, subplot.least_rank
            offer.labels = None if subplot.with_marks else offer.labels
            kind = subplot.kind, *offer.treatments()
            siblings.setdefault(kind, []).append((subplot, offer))
        for group in siblings.values():
            for (subplot, _), plan in zip(
                group, plan_alike([offer for _, offer in group]), strict=True
            ):
                subplot.plan = plan
        planned = [(each.panel, each.plan) for each in self.subplots if each.panel and each.plan]
        with_marks = any(plan.with_marks for _, plan in planned)
        handed = {row.name: row for _, plan in planned for row in plan.handed}
        for panel, plan in reversed(planned):
            tables = [
                table.as_printed(Brevity.WHOLE, with_marks) for table in panel.shown(panel.footer)
            ]
            if tables:  # which also list what the user has added to panels that have no legend
                bare = [each.ax for each, _ in planned if not each.tables]
                tables[0].add_guides([row for ax in bare for row in users_rows(ax)])
            if handed and panel.shown(panel.tables):
                tables, handed = [Table(list(handed.values())), *tables], {}
            for brevity in Brevity:
                shorter = [table.as_printed(brevity, False) for table in tables]
                plan.footer = set_tables(shorter, plan.metrics, self.frame.width)
                if not plan.footer.is_cramped:
                    break

    def place(self, needed: float) -> None:
        """Move everything to its final place, given the height that `fit` returned."""
        top = self.frame.place(needed, float(self.heights.sum()))
        row_tops, above = top - self._row_tops(), self._track_margins("top")
        under, lefts = self._track_margins("bottom"), self._track_margins("left")
        reach = max(
            each.plan.reach if each.plan and not each.aside else 0.0 for each in self.subplots
        )
        starts = self.frame.left + self._column_starts()
        starts += (self.spare - reach) * (np.arange(self.n_columns + 1) + 0.5) / self.n_columns
        for subplot in self.subplots:
            row, column = subplot.rows[0], subplot.columns[0]
            width, tall = self._size(subplot)
            corner = starts[column] + lefts[column], row_tops[row] - above[row] - tall
            subplot.move(Bbox.from_bounds(*corner, width, tall))
            if letter := self.frame.letters.get(subplot.axes[0]):
                size = 72 * self.frame.figure.get_size_inches()
                letter.set_position(
                    (
                        (corner[0] if self.frame.is_tight else starts[column]) / size[0],
                        row_tops[row] / size[1],
                    )
                )
            if subplot.plan and subplot.panel:
                x, y = subplot.axes[0].bbox.p0 * 72 / self.frame.figure.dpi
                start = starts[column] - self.spare / self.n_columns / 2
                left = self._under(subplot, x, start, subplot.plan.below.width)
                below = left - x, corner[1] - under[subplot.rows[-1]] - y
                centred = self.frame.left + (self.frame.width - subplot.plan.footer.width) / 2
                subplot.panel.show(
                    subplot.plan,
                    subplot.margins.right - subplot.aside,
                    below,
                    (centred - x, row_tops[-1] - y),
                )

    def _under(self, subplot: Subplot, axes_left: float, start: float, width: float) -> float:
        """A legend starts at the axes' left edge, or as near to it as its width allows."""
        axes_width = subplot.axes[0].bbox.width * 72 / self.frame.figure.dpi
        wanted = axes_left - max(width - axes_width, 0)
        if self.spare > 1:
            wanted = axes_left - max(width - axes_width, 0) / 2
        return float(np.clip(wanted, start, max(start + self._outer_width(subplot) - width, start)))

    def _track_margins(self, side: str) -> Floats:
        across = side in ("left", "right")
        margins = np.zeros(self.n_columns if across else self.n_rows)
        for subplot in self.subplots:
            track = (subplot.columns if across else subplot.rows)[
                0 if side in ("left", "top") else -1
            ]
            margins[track] = max(margins[track], getattr(subplot.margins, side))
        return margins

    def _column_starts(self) -> Floats:
        outer = self._track_margins("left") + self.widths + self._track_margins("right")
        return np.append(0, np.cumsum(outer + self.column_gap * self.em))

    def _row_tops(self) -> Floats:
        """Distances from the top of the grid to each row, and to the end of the last."""
        under = self._track_margins("bottom")
        extra = np.zeros(self.n_rows)
        for subplot in self.subplots:
            if subplot.plan:
                row = subplot.rows[-1]
                overrun = subplot.plan.beside.height - self.heights[row] - under[row]
                extra[row] = max(extra[row], subplot.plan.depth, overrun)
        outer = self._track_margins("top") + self.heights + under + extra + self.row_gap * self.em
        tops: Floats = np.r_[0, np.cumsum(outer)]
        tops[-1] -= self.row_gap * self.em
        return tops

    def _size(self, subplot: Subplot) -> tuple[float, float]:
        def span(tracks: range, sizes: Floats, ends: tuple[str, str], gap: float) -> float:
            before, after = (self._track_margins(side)[tracks] for side in ends)
            between = before[1:].sum() + after[:-1].sum() + gap * self.em * (len(tracks) - 1)
            return float(sizes[tracks].sum() + between)

        return (
            span(subplot.columns, self.widths, ("left", "right"), self.column_gap),
            span(subplot.rows, self.heights, ("top", "bottom"), self.row_gap),
        )

    def _outer_width(self, subplot: Subplot) -> float:
        starts = self._column_starts()
        width = (
            starts[subplot.columns[-1] + 1] - starts[subplot.columns[0]] - self.column_gap * self.em
        )
        return float(width + self.spare / self.n_columns)

    def _share(self, subplot: Subplot) -> float:
        return float(
            self.frame.width * self.width_ratios[subplot.columns].sum() / self.width_ratios.sum()
        )
