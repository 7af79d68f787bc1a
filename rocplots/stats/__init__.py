"""Every number that a figure prints. Nothing here draws."""

from rocplots.references import Reference
from rocplots.stats.combination.combination import Combination, combine
from rocplots.stats.curves.calibration import Calibration, RiskBins
from rocplots.stats.curves.det import DET, det
from rocplots.stats.curves.gains import Gains, gains
from rocplots.stats.curves.multiclass_precision import (
    AveragePrecision,
    MulticlassPrecisionRecall,
    multiclass_precision_recall,
)
from rocplots.stats.curves.net_benefit import BenefitDifference, DecisionCurve, decision_curve
from rocplots.stats.curves.precision_recall import PrecisionRecall, precision_recall
from rocplots.stats.discrimination.average import Average
from rocplots.stats.discrimination.binormal import SmoothROC
from rocplots.stats.discrimination.curve import ROC
from rocplots.stats.discrimination.multiclass import MulticlassROC, OneVsOne, multiclass_roc
from rocplots.stats.discrimination.multilabel import MultilabelROC, multilabel_roc
from rocplots.stats.discrimination.roc import cv_roc, roc
from rocplots.stats.inference.compare import compare
from rocplots.stats.inference.comparison import Comparison
from rocplots.stats.methods import Method
from rocplots.stats.planning.plan import Plan, power, sample_size
from rocplots.stats.readers.study import ReaderStudy, mcnemar, reader_study
from rocplots.stats.repeats.mean_curve import CrossValidatedROC, MeanROC
from rocplots.stats.repeats.repeats import Repeats
from rocplots.stats.repeats.spread import Spread
from rocplots.stats.results import AddedValue, Band, Interval, JointTest, NonInferiority, Pair
from rocplots.stats.survival.calibration import HorizonCalibration, calibration
from rocplots.stats.survival.curve import HorizonROC
from rocplots.stats.survival.over_time import AUCOverTime, auc_over_time
from rocplots.stats.thresholds.confusion import Confusion, confusion
from rocplots.stats.thresholds.cutoffs import Cutoff
from rocplots.stats.thresholds.intervals import ThresholdBand
from rocplots.stats.thresholds.metric_curves import ThresholdMetrics, threshold_metrics
from rocplots.stats.thresholds.metrics import Counts, OperatingPoint
from rocplots.stats.thresholds.rules import Rule

# fmt: off
__all__ = [
    "DET",
    "ROC",
    "AUCOverTime",
    "AddedValue",
    "Average",
    "AveragePrecision",
    "Band",
    "BenefitDifference",
    "Calibration",
    "Combination",
    "Comparison",
    "Confusion",
    "Counts",
    "CrossValidatedROC",
    "Cutoff",
    "DecisionCurve",
    "Gains",
    "HorizonCalibration",
    "HorizonROC",
    "Interval",
    "JointTest",
    "MeanROC",
    "Method",
    "MulticlassPrecisionRecall",
    "MulticlassROC",
    "MultilabelROC",
    "NonInferiority",
    "OneVsOne",
    "OperatingPoint",
    "Pair",
    "Plan",
    "PrecisionRecall",
    "ReaderStudy",
    "Reference",
    "Repeats",
    "RiskBins",
    "Rule",
    "SmoothROC",
    "Spread",
    "ThresholdBand",
    "ThresholdMetrics",
    "auc_over_time",
    "calibration",
    "combine",
    "compare",
    "confusion",
    "cv_roc",
    "decision_curve",
    "det",
    "gains",
    "mcnemar",
    "multiclass_precision_recall",
    "multiclass_roc",
    "multilabel_roc",
    "power",
    "precision_recall",
    "reader_study",
    "roc",
    "sample_size",
    "threshold_metrics",
]
# fmt: on
