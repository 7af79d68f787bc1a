"""ROC figures, tables and captions that a journal accepts as they are."""

from pathlib import Path

# Lazy, so that `rocplots.stats` does not import matplotlib.
lazy from rocplots import stats
lazy from rocplots.draw.text.numbers import NumberFormat
lazy from rocplots.figures._base.page import Options
lazy from rocplots.figures._base.plot import Plot
lazy from rocplots.figures.auc_forest import plot_auc_forest
lazy from rocplots.figures.auc_over_time import plot_auc_over_time
lazy from rocplots.figures.calibration import plot_calibration
lazy from rocplots.figures.confusion import plot_confusion
lazy from rocplots.figures.cv_roc import plot_cv_roc
lazy from rocplots.figures.decision_curve import plot_decision_curve
lazy from rocplots.figures.det import plot_det
lazy from rocplots.figures.gains import plot_gains
lazy from rocplots.figures.hist_roc import plot_hist_roc
lazy from rocplots.figures.multiclass_roc import plot_multiclass_roc
lazy from rocplots.figures.multilabel_roc import plot_multilabel_roc
lazy from rocplots.figures.pr import plot_pr
lazy from rocplots.figures.readers import plot_readers
lazy from rocplots.figures.report import plot_report
lazy from rocplots.figures.roc import plot_roc
lazy from rocplots.figures.threshold_metrics import plot_threshold_metrics
lazy from rocplots.figures.threshold_scatter import plot_threshold_scatter
lazy from rocplots.inputs.errors import InputError, RocplotsWarning
lazy from rocplots.publish.console import echo
lazy from rocplots.publish.export import save
lazy from rocplots.publish.panels import subplots
lazy from rocplots.publish.proofing.check import check
lazy from rocplots.publish.proofing.findings import Finding
lazy from rocplots.publish.styles import style_context, use_style
lazy from rocplots.stats.published import Curve, Point

__version__ = "0.2.0"
__all__ = [
    "Curve",
    "Finding",
    "InputError",
    "NumberFormat",
    "Options",
    "Plot",
    "Point",
    "RocplotsWarning",
    "check",
    "echo",
    "plot_auc_forest",
    "plot_auc_over_time",
    "plot_calibration",
    "plot_confusion",
    "plot_cv_roc",
    "plot_decision_curve",
    "plot_det",
    "plot_gains",
    "plot_hist_roc",
    "plot_multiclass_roc",
    "plot_multilabel_roc",
    "plot_pr",
    "plot_readers",
    "plot_report",
    "plot_roc",
    "plot_threshold_metrics",
    "plot_threshold_scatter",
    "save",
    "stats",
    "style_context",
    "subplots",
    "use_style",
]

# A wheel has `styles` and `gallery` inside the package. A checkout has them beside it.
if not Path(__file__).with_name("styles").joinpath("__init__.py").exists():
    __path__.append(str(Path(__file__).parents[1]))


def __dir__() -> list[str]:
    return sorted(__all__)
