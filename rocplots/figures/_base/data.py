"""A figure as plain data. Figure modules make it, and `build` draws it."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal

from rocplots.draw import AxisData, Curve, Layer, Pen, Row, Table, Wording
from rocplots.draw.legend.placement import ANY_CORNER
from rocplots.figures._base.marks import Marks
from rocplots.figures._base.study import IntervalOptions, Study
from rocplots.inputs import CurveKey
from rocplots.publish import captions
from rocplots.publish.prose.estimates import Estimates
from rocplots.publish.prose.statements import Statement
from rocplots.publish.tables.records import Record
from rocplots.stats import Interval, Spread

#: Rows of a table, or picklable functions that give some when the table is first asked for.
Records = Sequence[Record | Callable[[], Record | list[Record]]]
Statements = list[Statement | Callable[[], list[Statement]]]


@dataclass
class PanelData:
    """What one panel shows, and what there is to say of it."""

    x: AxisData
    y: AxisData
    layers: list[Layer]
    legends: list[Table] = field(default_factory=list)  # the first has a row for each model
    _: KW_ONLY
    title: str = ""
    aspect: float | None = None  # height over width, unless the axes are square
    widest: float = math.inf  # ems, for square axes that would look bloated at full width
    corners: Sequence[str] = ANY_CORNER  # where the legend may go; none keeps it off the axes
    guides: list[Row] = field(default_factory=list)  # legend rows of reference lines

    subject: str = ""  # such as "Calibration curve"
    sentences: list[str] = field(default_factory=list)  # of the caption
    findings: list[Estimates] = field(default_factory=list)
    methods: Statements = field(default_factory=list)  # beyond what its findings say
    results: Statements = field(default_factory=list)
    description: str = ""  # what is drawn against what, for the alternative text
    stats: Mapping[str, Any] = field(default_factory=dict)
    #: Each model's columns of the summary table, from `columns`.
    estimates: dict[str, dict[str, Any]] = field(default_factory=dict)
    marks: Marks = field(default_factory=dict)
    source: Records = ()  # rows of the source table, beside those of the named curves
    columns: dict[str, str] = field(default_factory=dict)  # that all its source rows start with
    view: str = ""  # goes before the names of its curves, where another panel has the same
    shares_names: bool = True  # whether a grid's one legend may take the names in its legends

    @property
    def curves(self) -> dict[str, Curve]:
        """Those that have a name."""
        return {c.name: c for c in self.layers if isinstance(c, Curve) and c.name is not None}

    def alt_text(self, say: Wording) -> list[str]:
        return [self.description, *(captions.values(each, say) for each in self.findings[:1])]


@dataclass(kw_only=True)
class FigureData:
    """Panels by name, with the words and tables of the whole figure."""

    panels: Mapping[str, PanelData]
    series: Sequence[str]  # what the panels' pens name, in the order of the palette
    say: Wording
    ci: IntervalOptions
    stats: Mapping[str, Any]
    caption: list[str]
    alt_text: list[str]
    tables: dict[str, Records]  # the panels' own source rows go before any here
    legends: list[Table] = field(default_factory=list)  # for all panels
    keys: Mapping[str, CurveKey] = field(default_factory=dict)  # of the tables' rows, by name
    looks: Mapping[str, CurveKey] = field(default_factory=dict)  # of the series that have one
    main: str | None = None  # by default, the first panel

    # For the manuscript.
    study: Study | None = None  # of binary labels
    findings: list[Estimates | Callable[[], list[Estimates]]] = field(default_factory=list)
    printed: Sequence[Estimates] = ()  # the findings that are on the figure
    interval_clause: str = ""  # ends the caption's sentence on their intervals
    marks: Marks = field(default_factory=dict)
    unmarked: str | None = None  # the criterion of cut-offs that its panels are too small to mark
    prevalence: float | None = None  # at which predictive values hold
    methods: Statements = field(default_factory=list)
    results: Statements = field(default_factory=list)
    titles: dict[str, str] = field(default_factory=dict)  # of tables, if not the usual
    glossary: dict[str, str] = field(default_factory=dict)  # terms of its own, for the caption
    #: The tables that a manuscript may have beyond its main one, and what tells whether it does.
    further_tables: dict[str, Callable[[], bool]] = field(default_factory=dict)

    width: Literal["single", "double"] = "single"  # unless the user gives one
    panel_ems: float = 22  # the least width of panels that stand side by side
    most_across: int = 6
    width_ratios: Sequence[float] | None = None
    #: Each panel's row and column in a grid, whose like axes are shared. Otherwise panels flow.
    places: Mapping[str, tuple[int, int]] | None = None
    is_lettered: bool = False
    is_trained: bool = False  # whether anything was chosen on the cases of ``train=``
    #: Whether the panels are views of the same models, which then name their curves.
    has_views: bool = False


def model_curves(points: Mapping[str, Any]) -> dict[str, Curve]:
    """A curve for each name, of an x and y or of a `Spread`, in the look of that series."""
    curves = {}
    for name, each in points.items():
        mean = each if isinstance(each, Spread) else None
        x, y = (mean.x, mean.y) if mean else each
        curves[name] = Curve(x, y, Pen(name), name=name, label=name, role="lead", result=mean)
    return curves


def columns(key: str, interval: Interval) -> dict[str, Any]:
    """An estimate as columns of a table."""
    ends = {f"{key}_low": interval.low, f"{key}_high": interval.high}
    spread = {f"{key}_sd": interval.sd, f"{key}_each": interval.each} if interval.over else {}
    return {key: interval.estimate, **ends, f"{key}_method": interval.method, **spread}


def worked_out[Item](items: Sequence[Item | Callable[[], Item | list[Item]]]) -> list[Item]:
    found = (item() if callable(item) else item for item in items)
    return [item for each in found for item in (each if isinstance(each, list) else [each])]
