"""The subplots of a figure's grid: which axes each holds, and how much room they need."""

from dataclasses import dataclass, field
from typing import cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.gridspec import SubplotSpec
from matplotlib.transforms import Affine2D, Bbox, BboxTransform, Transform

from rocplots.draw.layout.margins import Margins, fit_headings, measure_margins
from rocplots.draw.legend.placement import Plan
from rocplots.draw.panel import Panel


@dataclass
class Subplot:
    """One place in the grid. Twins and colour bars share the subplot of their axes."""

    axes: list[Axes]
    rows: range = range(1)
    columns: range = range(1)
    margins: Margins = field(default_factory=Margins)
    reaches: list[Margins] = field(default_factory=list)  # of each axes, as last measured
    plan: Plan | None = None
    aside: float = 0.0  # the part of the right margin that is kept for a legend
    # What its siblings have given up, where they are laid out one by one.
    least_rank: int = 0
    with_marks: bool = False
    box: Bbox = field(default_factory=Bbox.unit)  # points from the figure's lower left corner

    @property
    def panel(self) -> Panel | None:
        return Panel.of(self.axes[0])

    @property
    def kind(self) -> object:
        """What siblings have in common."""
        tables = self.panel.shown(self.panel.tables) if self.panel else []
        return self.is_square, *(tuple(table.header[:1]) for table in tables[:1])

    @property
    def is_square(self) -> bool:
        return self.axes[0].get_box_aspect() == 1

    def move(self, box: Bbox) -> None:
        self.box, figure, spec = (
            box,
            cast(Figure, self.axes[0].figure),
            self.axes[0].get_subplotspec(),
        )
        assert spec is not None
        on_figure = Bbox(box.get_points() / (72 * figure.get_size_inches()))
        whole = spec.get_topmost_subplotspec().get_position(figure)
        for ax in self.axes:
            spec = ax.get_subplotspec()
            assert spec is not None
            ax.set_position(spec.get_position(figure).transformed(BboxTransform(whole, on_figure)))
            ax.set_in_layout(True)
            ax.apply_aspect()

    def fit(
        self, renderer: RendererBase, outer_width: float, overhang: float, letter: float = 0.0
    ) -> None:
        if self.panel:
            self.panel.fit(renderer, outer_width)
            overhang *= not self.panel.edge_header  # which stands level with the title
        for ax in self.axes:
            fit_headings(ax, renderer, overhang, letter)

    def measure_axes(self, renderer: RendererBase) -> list[Margins]:
        self.reaches = [measure_margins(ax, renderer) for ax in self.axes]
        return self.reaches

    def measure(self, renderer: RendererBase) -> Margins:
        """How far the axes' decorations reach past the subplot's box."""
        reaches = []
        for ax, margins in zip(self.axes, self.measure_axes(renderer), strict=True):
            edges = np.array(ax.bbox.extents) * 72 / ax.figure.dpi
            inside = (edges - self.box.extents) * (1, 1, -1, -1)
            reaches.append(np.array(margins) - inside)
        return Margins(*np.max(reaches, axis=0).clip(0).round(2).tolist())


class UserSubplot(Subplot):
    """A user's axes, which keep their own position, and are moved by way of their locator."""

    position: Bbox

    def move(self, box: Bbox) -> None:
        self.box, self.position = box, box.transformed(to_points(self.axes[0]).inverted())
        self.axes[0].apply_aspect(self.position)


def to_points(ax: Axes) -> Transform:
    """From the units in which axes are positioned, to points."""
    return ax.figure.transSubfigure + Affine2D().scale(72 / ax.figure.dpi)


def find_subplots(figure: Figure) -> list[Subplot]:
    """The subplots of the figure's first grid. Axes that the user placed stay where they are."""
    subplots: dict[SubplotSpec, Subplot] = {}
    for ax in figure.axes:
        spec = ax.get_subplotspec()
        if spec and ax.get_visible() and ax.get_in_layout() and ax.figure is figure:
            top = spec.get_topmost_subplotspec()
            if not subplots or top.get_gridspec() is next(iter(subplots)).get_gridspec():
                subplots.setdefault(top, Subplot([], top.rowspan, top.colspan)).axes.append(ax)
    return list(subplots.values())
