"""Seeded studies that cross two to four design keywords, for every figure.

A `Crossing` has the arguments of one call, and the same data as a tidy table from which a test can
recompute any number. It uses only the public API, so it is independent of the package's internals.

    for crossing in generate_crossings(count=100, seed=1):
        plot = crossing.draw_plot()
"""

import inspect
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import duckdb
import numpy as np
import pandas as pd
import polars as pl
from scipy.special import expit

import rocplots as rp

FIGURES = tuple(name.removeprefix("plot_") for name in rp.__all__ if name.startswith("plot_"))

#: The values of each column that addresses a curve. Each name is unique, and has no digit.
LEVELS = frozendict(
    model=("Alpha", "Bravo", "Charlie", "Echo", "Joint"),
    cohort=("Training", "Validation"),
    site=("North", "South"),
    sex=("Female", "Male"),
    label=("cat", "dog", "fox"),
    reader=("Ann", "Bob", "Cyd", "Dee"),
)
COMBINATION = "Joint"
MARKERS = ("Alpha", "Marker")  # of the combination; "Marker" is not drawn
RUN_COUNT = 3
FOLD_COUNT = 3

_SUBSETS = {"by", "col", "row"}
_COMMON = {"models", "missing", "sample_weight", "counts", "cluster", "percent", "level"}
_BINARY = _COMMON | _SUBSETS | {"model", "model_without_case", "lazy", "combine", "train"}
_BINARY |= {"one_class_subgroup"}
_REPLICATES = {"run", "run_without_case", "folds"}
_COMPARISONS = {"four_models", "compare"}
_CLASSES = _COMMON | {"by", "run", "folds"}

#: The keywords that each figure supports.
KEYWORDS = frozendict(
    auc_forest=_BINARY | _REPLICATES | _COMPARISONS | {"time", "direction", "sections", "margin"},
    auc_over_time=(_BINARY | _COMPARISONS | {"direction"}) - {"combine", "train"},
    calibration=_BINARY | {"run", "run_without_case", "time", "ties"},
    confusion=(_BINARY | {"mark", "direction"}) - {"combine"},
    cv_roc=(_BINARY | _COMPARISONS | {"run", "mark", "metrics", "direction"}) - {"combine"},
    decision_curve=_BINARY | {"run", "run_without_case", "time", "prevalence"},
    det=_BINARY | _REPLICATES | {"direction"},
    gains=_BINARY | _REPLICATES | {"direction", "ties"},
    hist_roc=_BINARY | {"mark", "direction", "ties"},
    multiclass_roc=_CLASSES,
    multilabel_roc=_CLASSES - {"folds"},
    pr=_BINARY | _REPLICATES | {"mark", "direction"},
    readers={"models", "missing", "percent", "margin", "ties"},
    report=_BINARY | _REPLICATES | {"mark", "time", "prevalence", "compare"},
    roc=_BINARY
    | _REPLICATES
    | _COMPARISONS
    | {"mark", "time", "partial_fpr", "metrics", "prevalence", "direction", "ties", "margin"},
    threshold_metrics=_BINARY | {"mark", "direction"},
    threshold_scatter=_BINARY | {"mark", "direction"},
)
#: The keyword that a figure always has, besides those that are crossed.
_IMPLIED = frozendict(auc_over_time="time", cv_roc="folds")
_FIGURES_WITH_MARKS = {figure for figure, keywords in KEYWORDS.items() if "mark" in keywords}

#: Groups of which at most one keyword may be used.
_EXCLUSIVE = (
    {"model", "model_without_case", "models", "four_models"},
    {"run", "run_without_case", "model_without_case"},
    {"model", "run_without_case"},
    {"combine", "run", "run_without_case", "model_without_case", "model"},
    {"combine", "folds", "time"},
    {"time", "run", "run_without_case"},
    {"time", "prevalence"},
    {"time", "metrics"},
    {"folds", "run_without_case"},
    {"folds", "model_without_case"},
    {"folds", "counts"},
    {"train", "folds"},
    {"counts", "model", "run"},
    {"sections", "by"},
    {"sections", "combine", "train", "compare", "margin"},
    {"margin", "four_models"},
    {"margin", "combine"},
    {"margin", "model_without_case"},
    {"compare", "model_without_case"},
    {"cluster", "model_without_case", "run_without_case"},
    *({"lazy", keyword} for keyword in ("model", "run", "folds", "cluster", "combine", "time")),
)
_MARKS = (
    "youden",
    "f1",
    0.4,
    {"specificity": 0.9},
    {"sensitivity": 0.8},
    [{"sensitivity": 0.95, "label": "Rule out"}, {"specificity": 0.95, "label": "Rule in"}],
)
_METRICS = (["gini", "ks"], ["auc", "ap"], [{"fpr": 0.1}], ["auc", {"tpr": 0.9}], ["ks"])


@dataclass(frozen=True)
class Crossing:
    """One call of a figure function.

    `rows` has a row for each case, model, run, class (`label`) and reader, with the columns `y` and
    `score`, and with any missing values. `subsets` names its columns that split the cases.
    """

    figure: str
    keywords: frozenset[str]
    seed: int
    rows: pd.DataFrame
    subsets: tuple[str, ...]
    arguments: tuple[Any, ...]
    options: dict[str, Any]

    def draw_plot(self) -> rp.Plot:
        return getattr(rp, f"plot_{self.figure}")(*self.arguments, **self.options)


def is_compatible(figure: str, keywords: Sequence[str]) -> bool:
    """Whether the manual says that `figure` accepts all of `keywords` together."""
    used = {*keywords, *filter(None, [_IMPLIED.get(figure)])}
    if "train" in used and "combine" not in used and figure not in _FIGURES_WITH_MARKS:
        return False
    return set(keywords) <= KEYWORDS[figure] and all(len(used & group) < 2 for group in _EXCLUSIVE)


def select_keywords(count: int, seed: int) -> list[tuple[str, tuple[str, ...], int]]:
    """Return `count` triples of a figure, its keywords and a seed for `build_crossing`.

    Figures take turns. Of several random candidates, each takes the one with the most pairs of
    keywords that have not been crossed yet.
    """
    rng, crossed, selected = np.random.default_rng(seed), set(), []
    # These figures accept the most keywords, so they get more turns.
    figures = [*FIGURES, "roc", "roc", "roc", "report"]
    for figure in itertools.islice(itertools.cycle(figures), count):
        candidates = []
        while len(candidates) < 8:
            keywords = rng.choice(sorted(KEYWORDS[figure]), rng.integers(2, 5), replace=False)
            if is_compatible(figure, keywords):
                candidates.append(tuple(sorted(keywords.tolist())))
        keywords = max(candidates, key=lambda c: len(set(itertools.combinations(c, 2)) - crossed))
        crossed |= set(itertools.combinations(keywords, 2))
        selected.append((figure, keywords, int(rng.integers(1_000_000))))
    return selected


def generate_crossings(count: int, seed: int) -> Iterator[Crossing]:
    return itertools.starmap(build_crossing, select_keywords(count, seed))


def build_crossing(figure: str, keywords: Sequence[str], seed: int = 0) -> Crossing:
    """Simulate a study with these `keywords`, and build the arguments of `figure` for it."""
    rng = np.random.default_rng(seed)
    used = frozenset([*keywords, *filter(None, [_IMPLIED.get(figure)])])
    options = _build_subset_options(used)
    subsets = tuple(column for column in LEVELS if column in _list_columns(options))
    rows = _simulate_rows(figure, used, subsets, rng)
    options |= _build_design_options(figure, used, rng)
    y_score, data, layout_options = _arrange_data(figure, used, rows)
    if "lazy" in used:
        data = pl.from_pandas(data).lazy() if rng.random() < 0.5 else duckdb.from_df(data)
    y_true = list(LEVELS["label"]) if figure == "multilabel_roc" else "y"
    options |= layout_options | {"data": data}
    return Crossing(figure, used, seed, rows, subsets, (y_true, y_score), options)


def _list_columns(options: dict[str, Any]) -> list[str]:
    return [column for value in options.values() for column in np.atleast_1d(value)]


def _build_subset_options(keywords: frozenset[str]) -> dict[str, Any]:
    columns = {"by": "sex", "col": "cohort", "row": "site"}
    options: dict[str, Any] = {key: column for key, column in columns.items() if key in keywords}
    if "sections" in keywords:
        options["by"] = ["sex", "cohort" if "row" in keywords else "site"]
        options |= {"col": "cohort"} if "col" in keywords and "row" not in keywords else {}
        options["by"] = ["sex"] if {"col", "row"} <= keywords else options["by"]
    if "one_class_subgroup" in keywords and "sections" not in keywords:
        options["by"] = "sex"
    if "train" in keywords:
        options["col" if {"by", "col"} & options.keys() else "by"] = "cohort"
    return options


def _build_design_options(
    figure: str, keywords: frozenset[str], rng: np.random.Generator
) -> dict[str, Any]:
    has_one_horizon = figure in ("calibration", "decision_curve", "report") or rng.random() < 0.5
    is_single = has_one_horizon or "sections" in keywords
    options_by_keyword = {
        "cluster": {"cluster": "cluster"},
        "combine": {"combine": {COMBINATION: list(MARKERS)}},
        "compare": {"compare": "Alpha"},
        "counts": {"counts": "count"},
        "direction": {"direction": {"Alpha": "lower"}},
        "folds": {"folds": "fold"},
        "level": {"level": 0.9},
        "margin": {"margin": 0.05},
        "mark": {"mark": _MARKS[rng.integers(len(_MARKS))]},
        "metrics": {"metrics": _METRICS[rng.integers(len(_METRICS))]},
        "missing": {"nan_policy": "omit"},
        "partial_fpr": {"partial_fpr": (0, 0.3)},
        "percent": {"percent": True},
        "prevalence": {"prevalence": 0.12},
        "sample_weight": {"sample_weight": "weight"},
        "time": {"time": "years", "horizon": 3 if is_single else [2, 4]},
        "train": {"train": "Training"},
    }
    options = {
        k: v for name in sorted(keywords) for k, v in options_by_keyword.get(name, {}).items()
    }
    if "margin" in keywords and figure == "readers":
        options["order"] = ["Alpha"]
    if "train" in keywords and "combine" not in keywords and options.get("mark") == 0.4:
        options["mark"] = "youden"  # train= needs something to choose
    if figure == "confusion" and isinstance(options.get("mark"), list):
        options["mark"] = options["mark"][0]  # a matrix has one cut-off
    if "time" in keywords:
        options |= {"pos_label": 1, "censored": 0}
    if "n_boot" in inspect.signature(getattr(rp, f"plot_{figure}")).parameters:
        options["n_boot"] = 100
    return options


def _count_models(keywords: frozenset[str]) -> int:
    if "four_models" in keywords:
        return 4
    return 2 if keywords & {"models", "model", "model_without_case", "compare", "margin"} else 1


def _simulate_cases(subsets: Sequence[str], rng: np.random.Generator) -> pd.DataFrame:
    """Return a row for each case. Cohorts differ in prevalence, and subgroups in their scores."""
    cluster_count = int(rng.integers(45, 60)) * 2 ** max(len(subsets), 1)
    clusters = pd.DataFrame(
        {column: rng.choice(LEVELS[column], cluster_count) for column in ("cohort", "site", "sex")}
    )
    clusters["fold"] = rng.permutation(cluster_count) % FOLD_COUNT + 1
    cases = clusters.loc[clusters.index.repeat(2)].rename_axis("cluster").reset_index()
    case_count = len(cases)
    cases["case"] = np.arange(case_count)
    cases["weight"] = rng.uniform(0.5, 3, case_count)
    cases["count"] = rng.integers(1, 4, case_count)
    cases["y"] = (rng.random(case_count) < np.where(cases.cohort == "Training", 0.5, 0.3)) * 1.0
    cases["Marker"] = rng.normal(0.7 * cases.y)
    cases["true_label"] = rng.choice(LEVELS["label"], case_count)
    # Positives have their event in the first 5 years, unless they are censored first.
    event_time = np.where(cases.y, rng.uniform(0, 5, case_count), np.inf)
    censoring_time = rng.uniform(1, 14, case_count)
    cases["years"] = np.minimum(event_time, censoring_time)
    cases["status"] = (event_time <= censoring_time) * 1.0
    return cases


def _simulate_rows(
    figure: str, keywords: frozenset[str], subsets: Sequence[str], rng: np.random.Generator
) -> pd.DataFrame:
    cases = _simulate_cases(subsets, rng)
    has_runs = bool(keywords & {"run", "run_without_case"})
    layers = {
        "model": LEVELS["model"][: _count_models(keywords)],
        "run": range(1, RUN_COUNT + 1) if has_runs else [None],
        "label": LEVELS["label"] if figure.startswith("multi") else [None],
        "reader": LEVELS["reader"] if figure == "readers" else [None],
    }
    rows = cases.merge(
        pd.DataFrame(itertools.product(*layers.values()), columns=[*layers]), "cross"
    )
    if figure.startswith("multi"):
        rows["y"] = (rows.true_label == rows.label) * 1.0
    effect = rows.model.map(dict(zip(layers["model"], (1.2, 1.6, 0.9, 1.4), strict=False)))
    latent = rng.normal(effect * (rows.y - 0.5) + 0.6 * (rows.sex == "Male") - 0.7)
    if "direction" in keywords:
        latent = np.where(rows.model == "Alpha", -latent, latent)
    rows["score"] = expit(latent)
    if "ties" in keywords:
        rows["score"] = rows.score.round(1).clip(0.1, 0.7)
    if "time" in keywords:
        has_competing_events = rng.random() < 0.4
        rows["y"] = rows.status * np.where(has_competing_events & (rows.case % 4 == 0), 2, 1)
    if "one_class_subgroup" in keywords:
        is_selected = rows.sex == "Male"
        is_selected &= (rows.cohort == "Validation") | ("cohort" not in subsets)
        rows.loc[is_selected, "y"] = 0.0
    if "missing" in keywords:
        _insert_missing_values(rows, figure, rng)
        if "sex" in subsets and rng.random() < 0.5:
            rows.loc[rows.case.isin(rng.choice(rows.case, 3)), "sex"] = None
    return rows


def _insert_missing_values(rows: pd.DataFrame, figure: str, rng: np.random.Generator) -> None:
    """Remove more scores from one cohort and one model than from the rest, and a few labels."""
    rate = np.where(rows.cohort == "Validation", 0.08, 0.02) * np.where(
        rows.model == "Alpha", 1, 0.4
    )
    rate /= rows.groupby(["case", "model"]).score.transform("size")
    rows.loc[rng.random(len(rows)) < rate, "score"] = np.nan
    if figure != "readers" and not figure.startswith("multi") and rng.random() < 0.5:
        rows.loc[rows.case.isin(rng.choice(rows.case, 4)), "y"] = np.nan


def _arrange_data(
    figure: str, keywords: frozenset[str], rows: pd.DataFrame
) -> tuple[Any, pd.DataFrame, dict[str, Any]]:
    """Return `y_score`, `data` and the options that describe the table's layout."""
    options = {"run": "run"} if keywords & {"run", "run_without_case"} else {}
    options |= {"case": "case"} if keywords & {"run", "model"} else {}
    if figure == "readers":
        options = {"case": "case", "reader": "reader"}
        return "score", rows, options | ({"model": "model"} if rows.model.nunique() > 1 else {})
    if keywords & {"model", "model_without_case"}:
        return "score", rows.dropna(axis=1, how="all"), options | {"model": "model"}
    models = list(rows.model.unique())
    data = rows[rows.model == models[0]].drop_duplicates(["case", "run"]).reset_index(drop=True)
    data = data.drop(columns=["model", "score", "label", "reader"]).dropna(axis=1, how="all")
    scores = {model: rows.score[rows.model == model].to_numpy() for model in models}
    if not figure.startswith("multi"):
        return models, data.assign(**scores), options
    labels = list(LEVELS["label"])
    matrices = {
        m: pd.DataFrame(s.reshape(len(data), -1), columns=labels) for m, s in scores.items()
    }
    data = data.assign(y=data.true_label, **{label: data.true_label == label for label in labels})
    return matrices, data, options
