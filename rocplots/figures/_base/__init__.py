"""The one path from a study to a `Plot`, and the parts that figure modules build on."""

# ruff: noqa: F401
from rocplots.figures._base.builder import build
from rocplots.figures._base.comparisons import Differences
from rocplots.figures._base.cutoffs import add_cutoffs, summary_records
from rocplots.figures._base.data import FigureData, PanelData, columns, model_curves
from rocplots.figures._base.grid import in_panels
from rocplots.figures._base.legends import band_row, cases_note, estimate_table, heading
from rocplots.figures._base.marking import find_marks
from rocplots.figures._base.marks import Mark, Marks, is_auto, shown
from rocplots.figures._base.page import Options, Page
from rocplots.figures._base.plot import Plot
from rocplots.figures._base.study import AreaChoice, IntervalChoice, IntervalOptions, Study, members
from rocplots.figures._base.views import auc_summary, figure_of, one_view, several_views
from rocplots.inputs import takes
