"""One command for each figure function."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from inspect import Parameter
from pathlib import Path
from typing import Annotated, Any

import typer

import rocplots
from rocplots.cli.options import BINARY, COLUMNS, FILE, FOLLOW_UP, LOOK, OUTPUTS, with_options
lazy from rocplots.cli.outputs import Outputs
lazy from rocplots.cli.overlays import read_overlays
lazy from rocplots.cli.study import read_arguments


@dataclass(frozen=True)
class Figure:
    """A command's help, and the options that it has beyond those of all figures."""

    summary: str
    options: str
    binary: bool = True


_UNFITTED = ("cv-roc", "confusion", "auc-over-time", "readers")  # which combine no markers
_TIMED = ("roc", "calibration", "decision-curve", "auc-forest", "auc-over-time", "report")
_INFERENCE = "ci level n_boot rng"
FIGURES = {
    "roc": Figure(
        "ROC curves, with AUCs, a cut-off and comparisons.",
        "mark train prevalence columns overlay compare adjust test margin band smooth "
        "partial_fpr partial_tpr "
        f"standardize xscale yscale zoom {_INFERENCE} cutoffs_table comparisons_table",
    ),
    "hist-roc": Figure(
        "The scores of each class beside their ROC curve.\n\n"
        "The kinds are hist, density, strip and violin.",
        f"kind bins stacked density scale mark train overlay band {_INFERENCE} cutoffs_table",
    ),
    "threshold-scatter": Figure(
        "Scores against a feature, with thresholds and errors.",
        f"x mark train truth scale {_INFERENCE} cutoffs_table",
    ),
    "multiclass-roc": Figure(
        "Each class against the rest, with averages.",
        f"classes folds average compare adjust spread zoom facet worst {_INFERENCE} "
        "comparisons_table",
        binary=False,
    ),
    "multilabel-roc": Figure(
        "Each label that a case may have, with averages.\n\n"
        "Give a --true and a --score for each label, and --model for several models.",
        f"pos_label classes folds average compare adjust spread zoom facet worst {_INFERENCE} "
        "comparisons_table",
        binary=False,
    ),
    "cv-roc": Figure(
        "Cross-validation folds and their mean.",
        "folds show_folds spread mark train columns overlay compare adjust margin xscale yscale "
        f"classes {_INFERENCE} cutoffs_table comparisons_table",
    ),
    "pr": Figure(
        "Precision against recall, with the average precision.",
        f"mark train iso_f1 folds spread classes average worst {_INFERENCE} cutoffs_table",
    ),
    "det": Figure(
        "Misses against false alarms, and the equal error rate.",
        f"folds spread overlay {_INFERENCE}",
    ),
    "threshold-metrics": Figure(
        "Metrics against the threshold.",
        "metrics mark train shade scale level n_boot rng cutoffs_table",
    ),
    "calibration": Figure(
        "Observed against predicted risk.", "bins shade distribution statistics ci level"
    ),
    "decision-curve": Figure(
        "Net benefit, beside treating all and none.",
        "thresholds prevalence shade compare level n_boot rng comparisons_table",
    ),
    "confusion": Figure(
        "True against predicted classes.",
        f"predicted mark train classes {_INFERENCE} cutoffs_table",
    ),
    "gains": Figure(
        "What the most suspect cases hold.\n\nThe kinds are gains, lift and ks.",
        f"kind fraction folds spread {_INFERENCE}",
    ),
    "auc-forest": Figure(
        "AUCs with intervals, by model or subgroup.",
        f"folds compare adjust test margin {_INFERENCE} comparisons_table",
    ),
    "auc-over-time": Figure(
        "The AUC for an event by each time, over the numbers at risk.",
        f"shade compare adjust test {_INFERENCE} comparisons_table",
    ),
    "readers": Figure(
        "Readers by modality, or beside an algorithm.\n\n"
        "Give --reader and --case for a long table, or a --score for each reader.",
        "reader standalone cutoff fixed_readers margin adjust ci level comparisons_table",
    ),
    "report": Figure(
        "Several lettered panels with one legend.",
        f"panels mark train overlay prevalence compare adjust test {_INFERENCE} cutoffs_table "
        "comparisons_table",
    ),
}

_FILE = Parameter(
    "file",
    Parameter.POSITIONAL_OR_KEYWORD,
    annotation=Annotated[
        Path,
        typer.Argument(
            help="A CSV, Excel, SPSS, Stata, SAS, Parquet, JSON or ARFF file, a directory of "
            "Parquet files, or - for standard input."
        ),
    ],
)


def figure_command(name: str) -> Callable[..., None]:
    figure = FIGURES[name]
    columns = ["labels" if name == "multilabel-roc" else "y_true", *list(COLUMNS)[1:]]
    columns[2:2] = [*BINARY] * figure.binary + [*FOLLOW_UP] * (name in _TIMED)
    joining = ["combine", "train", "coefficients_table"] * (figure.binary and name not in _UNFITTED)
    names = list(
        dict.fromkeys([*columns, *FILE, *figure.options.split(), *joining, *LOOK, *OUTPUTS])
    )
    return with_options(partial(_draw, name), names, _FILE)


def _draw(name: str, given: dict[str, Any]) -> None:
    outputs = Outputs.take(given)
    keywords = read_arguments(given, FIGURES[name].binary, FIGURES[name].options.split())
    if "shade" in keywords:
        keywords["band"] = keywords.pop("shade") and ("sd" if "run" in keywords else "pointwise")
    if "spread" in keywords:
        keywords["band"] = keywords.pop("spread") and "sd"
    for option in keywords.keys() & {"columns", "statistics"}:
        keywords["metrics"] = keywords.pop(option)
    if "overlay" in keywords:
        keywords["overlay"] = read_overlays(keywords["overlay"])
    keywords["number_format"] = rocplots.NumberFormat(
        keywords.pop("digits", None),
        "," if keywords.pop("decimal_comma", False) else None,
    )
    outputs.deliver(getattr(rocplots, f"plot_{name.replace('-', '_')}")(**keywords))
