"""What a panel can hold, as plain data, and the drawing and layout of it."""

# ruff: noqa: F401
from rocplots.draw.artists.at_risk import NumbersAtRisk
from rocplots.draw.artists.distributions import ClassBars, ClassView, MirroredBars, RowLabels
from rocplots.draw.artists.layers import (
    Area,
    Canvas,
    Curve,
    EdgeText,
    ErrorBars,
    Layer,
    LineKey,
    Marker,
    Points,
    Strip,
    ThresholdLine,
    band,
    cross,
    guide,
)
from rocplots.draw.artists.matrix import HeatMap
from rocplots.draw.artists.pens import Pen
from rocplots.draw.artists.scatter import MOST_MARKERS, Scatter
from rocplots.draw.artists.zoom import Zoom, ZoomFrame
from rocplots.draw.axes.axis import UNIT, AxisData
from rocplots.draw.axes.ticks import RoomyLocator
from rocplots.draw.legend.table import Row, Table
from rocplots.draw.text.wording import Habits, Wording
