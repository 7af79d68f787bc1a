"""The work that the scale benchmark times, on inputs of any size and kind."""

from functools import partial

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import rocplots as rp
from benchmarks.timing import risks

FIGURES = [name for name in rp.__all__ if name.startswith("plot_")]
STATS = {
    "roc().auc_interval": lambda *a, **k: rp.stats.roc(*a, **k).auc_interval(),
    "roc().best": lambda *a, **k: rp.stats.roc(*a, **k).best(),
    "roc().band": lambda *a, **k: rp.stats.roc(*a, **k).band("simultaneous"),
    "roc().partial_auc_interval": lambda *a, **k: rp.stats.roc(*a, **k).partial_auc_interval(
        (0, 0.2)
    ),
    "roc().cutoff(0.3)": lambda *a, **k: rp.stats.roc(*a, **k).cutoff(0.3),
    "roc().smooth": lambda *a, **k: rp.stats.roc(*a, **k).smooth(),
    "compare": lambda y, score, **k: rp.stats.compare(y, {"a": score, "b": score}, **k).pairs,
    "precision_recall().interval": lambda *a, **k: rp.stats.precision_recall(*a, **k).interval(),
    "det().eer_interval": lambda *a, **k: rp.stats.det(*a, **k).eer_interval(),
    "gains().gain_interval": lambda *a, **k: rp.stats.gains(*a, **k).gain_interval(0.2),
    "calibration().slope": lambda *a, **k: rp.stats.calibration(*a, **k).slope,
    **{n: getattr(rp.stats, n) for n in ("decision_curve", "confusion", "threshold_metrics")},
}
KINDS = ("plain", "ties", "rare", "weights", "counts", "clusters", "lists", "frame", "20 models")
#: The figures that take labels and scores alone.
BINARY = [name for name in FIGURES if not {"readers", "multilabel"} & set(name.split("_"))]
#: Whole studies: a command, its score columns, and its other keywords, which name columns too.
STUDIES = {
    "panels": ("roc", ["a", "b"], {"col": "site", "train": "0"}),
    "long table": ("roc", ["a"], {"model": "half", "case": "of_half"}),
    "runs": ("roc", ["a"], {"run": "tenth", "case": "of_tenth"}),
    "folds": ("cv-roc", ["a", "b"], {"folds": "site"}),
    "subgroups": ("auc-forest", ["a"], {"by": ["site", "sex"]}),
    "combined markers": ("roc", ["a", "b"], {"combine": "Both"}),
    "three horizons": ("roc", ["a"], {"time": "years", "horizon": [0.5, 1, 2]}),
    "censored report": ("report", ["a"], {"time": "years", "horizon": 1}),
    "readers": ("readers", ["a"], {"reader": "fifth", "model": "half", "case": "of_tenth"}),
}


def binary_input(kind, n):
    """Positional arguments and keywords."""
    y, scores = risks(n, 20 if kind == "20 models" else 1, 0.01 if kind == "rare" else 0.3, seed=n)
    rng, score = np.random.default_rng(1), scores["m0"]
    return {
        "ties": lambda: ((y, score.round(2)), {}),
        "weights": lambda: ((y, score), {"sample_weight": rng.lognormal(size=n)}),
        "counts": lambda: ((y, score), {"counts": rng.integers(1, 2 * 10**9 // n, n)}),
        "clusters": lambda: ((y, score), {"cluster": np.arange(n) // 10}),
        "lists": lambda: ((y.tolist(), score.tolist()), {}),
        "frame": lambda: (
            ("y", "m0"),
            {"data": pd.DataFrame({"y": np.where(y, "ill", "well"), **scores}), "pos_label": "ill"},
        ),
        "20 models": lambda: ((y, scores), {}),
    }.get(kind, lambda: ((y, score), {}))()


def multiclass_input(n, k, dtype=np.float64):
    """Labels, and probabilities of classes that differ in how hard they are."""
    rng = np.random.default_rng(k)
    labels, scores = rng.permutation(n) % k, rng.standard_normal((n, k), dtype)
    scores[np.arange(n), labels] += rng.uniform(1, 4, k)[labels]
    np.exp(scores, out=scores)
    scores /= scores.sum(axis=1, keepdims=True)
    return labels, scores


def study_table(n):
    """Ten blocks of rows on the same cases, which columns name as models, runs or readers."""
    rng, row = np.random.default_rng(n), np.arange(n)
    case = row % (n // 10)
    y = (case % 3 == 0).astype(np.int8)
    scores = {name: 1 / (1 + np.exp(1.4 - 1.2 * y - rng.standard_normal(n))) for name in "ab"}
    blocks = {"half": row // (n // 2), "tenth": row // (n // 10), "fifth": row // (n // 10) % 5}
    others = {"of_half": row % (n // 2), "of_tenth": case, "site": row % 4, "sex": row // 4 % 2}
    return pd.DataFrame({"y": y, **scores, **blocks, **others, "years": rng.exponential(2, n)})


def drawing(function, file, *args, **options):
    def draw():
        getattr(rp, function)(*args, **options).save(file)
        plt.close()

    return draw


def study_job(name, n, file):
    """Returns the work to time, and the bytes of the columns that it reads."""
    (command, scores, options), table = STUDIES[name], study_table(n)
    named = [each for value in options.values() for each in np.ravel(value) if each in table]
    options = options | {"combine": {"Both": scores}} if "combine" in options else options
    work = drawing(f"plot_{command.replace('-', '_')}", file, "y", scores, data=table, **options)
    return work, table[["y", *scores, *named]].memory_usage(index=False).sum()


def job(name, kind, n, file):
    """Returns the work to time, and the bytes of its input arrays."""
    if name in STUDIES or name == "plot_readers":
        return study_job(name.removeprefix("plot_"), n, file)
    args, options = binary_input(kind, n)
    if name in ("plot_multiclass_roc", "plot_multilabel_roc"):
        labels, scores = multiclass_input(n, 3)
        args = labels if "class" in name else np.eye(3, dtype=bool)[labels], scores
        options = options if kind in ("weights", "counts", "clusters") else {}
    if name == "plot_cv_roc":
        options["folds"] = np.arange(n) // 10 % 5
    if name == "plot_auc_over_time":
        options["time"] = np.random.default_rng(0).exponential(size=n)
        options["censored"] = "well" if kind == "frame" else 0
    size = sum(getattr(each, "nbytes", 0) for each in (*args, *options.values()))
    if name in STATS:
        return partial(STATS[name], *args, **options), size
    return drawing(name, file, *args, **options), size
