"""Seeded random studies for every figure, as awkward as real ones get."""

import warnings

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import rocplots as rp
from rocplots.publish.rules import STYLES

FIGURES = [name.removeprefix("plot_") for name in rp.__all__ if name.startswith("plot_")]
FIGURES = [name for name in FIGURES if name not in ("auc_over_time", "readers")]  # of other data
FIGURES.sort(key=lambda name: name == "multilabel_roc")  # each one's place is part of its seeds
TIMED = [
    f"timed_{name}"
    for name in ("roc", "calibration", "decision_curve", "auc_forest", "report", "auc_over_time")
]
WORDS = (  # noqa: SIM905
    "gradient boosted trees with clinical and imaging features serum procalcitonin at admission "
    "WWMM XGBoost_v2_final (tuned) 95% lactate/albumin ratio a$_$b _base <b>"
).split()
NEED_RISKS = ("calibration", "decision_curve")
TWO_PANELS = ("hist_roc", "threshold_scatter", "threshold_metrics", "confusion")


def random_name(rng, index):
    length = rng.choice([1, 8, 20, 40])
    words = " ".join(rng.choice(WORDS, 12))
    return f"{'ABCDEFGHIJKLMNOPQRSTUVWXYZ'[index % 26]}{index // 26 or ''} {words}"[:length].strip()


def random_scores(rng, y, risks):
    shift = rng.choice(
        [0.1, 0.6, 1.2, 2.0, 3.5, 12.0, -0.8], p=np.array([2, 3, 5, 4, 3, 1, 1]) / 19
    )
    latent = shift * y + rng.normal(size=len(y))
    kind = rng.choice(["risk", "ordinal", "skewed", "wide"], p=[0.5, 0.2, 0.15, 0.15])
    if kind == "ordinal":
        grades = np.digitize(latent, np.quantile(latent, [0.2, 0.45, 0.7, 0.9]))
        return (grades + 0.5) / 5 if risks else grades + 1
    if kind == "risk" or risks:
        return 1 / (1 + np.exp(-latent + shift / 2 + rng.normal()))
    return np.exp(2 * latent) if kind == "skewed" else -1e4 + 3e3 * latent


def binary_study(rng, figure, most):
    n = int(rng.choice([14, 40, 150, 600, 3000]))
    y = rng.random(n) < rng.choice([0.05, 0.3, 0.5])
    y[:6] = [0, 1, 0, 1, 0, 1]
    risks = figure in NEED_RISKS or (figure == "report" and rng.random() < 0.7)
    scores = {}
    for index in range(min(int(rng.choice([1, 1, 2, 2, 3, 3, 4, 5, 7, 10])), most)):
        # A twin ranks the cases alike, so its curve and its Youden point coincide.
        is_twin = scores and rng.random() < 0.12
        fresh = random_scores(rng, y, risks)
        scores[random_name(rng, index)] = list(scores.values())[-1] if is_twin else fresh
    return y, scores


def multiclass_study(rng):
    k = int(rng.choice([3, 3, 4, 6, 10, 25]))
    codes = rng.permutation(np.arange(k * int(rng.choice([3, 20, 60]))) % k)
    shifts = rng.choice([0.3, 1.5, 3.5, 12]) * rng.uniform(0.6, 1.2, k)
    names = [random_name(rng, index) + "." * (index >= 26) for index in range(k)]
    scores = rng.normal(size=(len(codes), k)) + np.eye(k)[codes] * shifts
    return np.array(names)[codes], scores, names


def multilabel_study(rng):
    k = int(rng.choice([2, 5, 8, 14]))
    labels = rng.random((int(rng.choice([40, 400])), k)) < rng.uniform(0.05, 0.5, k)
    labels[:4] = np.arange(4)[:, None] % 2
    scores = labels * rng.choice([0.3, 1.5, 3.5]) * rng.uniform(0.6, 1.2, k) + rng.normal(
        size=labels.shape
    )
    return labels, scores, [random_name(rng, index) for index in range(k)]


def figure_options(rng, figure, y):
    def pick(*choices):
        return choices[rng.integers(len(choices))]

    marks = pick("youden", "youden", "youden", ["youden", {"specificity": 0.9}], None)
    return {
        "roc": lambda: (
            {"mark": marks}
            | pick(
                {},
                {},
                {},
                {},
                {"band": True},
                {"partial_fpr": (0, 0.2)},
                {"xscale": "log"},
                {"zoom": True},
            )
        ),
        "hist_roc": lambda: {
            "mark": marks,
            "kind": pick("hist", "hist", "density", "strip", "violin"),
        },
        "threshold_scatter": lambda: {
            "x": pick(None, rng.normal(size=len(y))),
            "truth": pick(False, True),
        },
        "cv_roc": lambda: {"folds": np.arange(len(y)) // 2 % 3},
        "pr": lambda: {"iso_f1": pick(False, False, True)},
        "threshold_metrics": lambda: {"band": pick(False, True)},
        "gains": lambda: {"kind": pick("gains", "lift", "ks")},
        "report": lambda: pick({}, {}, {"mark": "youden"}, {"panels": ["roc", "pr", "det"]}),
    }.get(figure, dict)()


def follow_up_options(rng, figure, y):
    """Events that all come by the first horizon, so that any subset can be judged."""
    scale, unit = [(1, "years"), (12, "months"), (365, "")][rng.integers(3)]
    late = rng.uniform(0.5, 8, len(y)) + 5 * (np.arange(len(y)) % 4 < 3)
    times = scale * np.where(y, rng.uniform(0.05, 1, len(y)), late)
    is_once = figure in (*NEED_RISKS, "report") or rng.random() < 0.4
    horizon = 5 * scale if is_once else [scale, 3 * scale, 5 * scale]
    return {"time": pd.Series(times, name=unit), "horizon": horizon}


HOSTS = {
    "own": 0.36,
    "titled": 0.06,
    "resized": 0.06,
    "narrow": 0.08,
    "small panels": 0.12,
    "plain": 0.14,
    "plain grid": 0.1,
    "subfigure": 0.08,
}


def random_plot(figure, seed):
    """Returns a `Plot`, its style's name, how it is hosted, and the dpi to look at it in."""
    rng = np.random.default_rng([seed, [*FIGURES, *TIMED].index(figure)])
    is_timed, figure = figure in TIMED, figure.removeprefix("timed_")
    style, host = (
        list(STYLES)[seed % len(STYLES)],
        str(rng.choice(list(HOSTS), p=list(HOSTS.values()))),
    )
    if host in ("narrow", "small panels"):
        style = str(rng.choice(["paper", "nature", "cell", "greyscale"]))
    dejavu = {"font.family": "DejaVu Sans"} if rng.random() < 0.5 else {}
    look = {"style": [style, dejavu], "width": str(rng.choice(["single", "double"]))}
    is_small = host in ("narrow", "small panels", "plain grid", "subfigure")
    title = " ".join(rng.choice(WORDS, 2 if is_small else rng.choice([3, 22])))
    options = {"title": title if rng.random() < 0.3 else None, "percent": bool(rng.random() < 0.15)}
    has_axes = host in ("small panels", "plain", "plain grid", "subfigure")
    if figure == "multilabel_roc":
        y, scores, options["classes"] = multilabel_study(rng)
    elif figure == "multiclass_roc" or (figure in ("pr", "confusion") and rng.random() < 0.25):
        y, scores, options["classes"] = multiclass_study(rng)
    else:
        most = 1 if has_axes and figure in (*TWO_PANELS, "report") else 5 if is_small else 10
        y, scores = binary_study(
            rng, "calibration" if is_timed else figure, min(most, 3) if is_timed else most
        )
        options |= (follow_up_options if is_timed else figure_options)(rng, figure, y)
    hosts = [look | {"width": float(rng.uniform(48, 65))} if host == "narrow" else look]
    if has_axes:
        options = {key: value for key, value in options.items() if key not in ("zoom", "truth")}
        options |= {
            "report": {"panels": ["roc", "decision" if is_timed else "pr"]},
            "multiclass_roc": {"zoom": False},
            "multilabel_roc": {"zoom": False},
        }.get(figure, {})
        count = 2 if figure in ("hist_roc", "report") else 1
        hosts = [
            {"ax": axes} for axes in random_axes(rng, host, count, look["style"]).reshape(-1, count)
        ]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", rp.RocplotsWarning)
        for where in hosts:
            plot = getattr(rp, f"plot_{figure}")(y, scores, **options, **where)
            if figure == "roc" and len(hosts) > 1:  # siblings need not hold the same curves
                y, scores = y, {name: random_scores(rng, y, False) for name in scores}
    if host == "titled":
        plot.ax.set_title(title.replace("$", ""))
    elif host == "resized":
        plot.figure.set_size_inches(plot.figure.get_size_inches() * rng.uniform(0.85, 1.3, 2))
    is_plain = has_axes and host != "small panels"
    return plot, "paper" if is_plain else style, host, int(rng.choice([72, 100, 300]))


def random_axes(rng, host, count, style):
    """Small panels of about 35 mm, or plain axes with or without a layout engine."""
    if host == "small panels":
        return rp.subplots(1, 4, style=style, width="double")[1]
    layout = [None, "constrained", "tight"][rng.integers(3)]
    if host == "plain":
        width, height = [(6.4, 4.8), (5, 6), (7, 7)][rng.integers(3)]
        return plt.subplots(
            1, count, figsize=(width * count, height), layout=layout, squeeze=False
        )[1]
    if host == "plain grid":
        size = [(8, 8), (10, 7), (7, 6)][rng.integers(3)]
        return plt.subplots(2, 2, figsize=size, layout=layout)[1]
    figure = plt.figure(figsize=(5 * count + 4, 4.5), layout=layout and "constrained")
    left, right = figure.subfigures(1, 2, width_ratios=[5 * count, 4])
    right.subplots().plot([1, 3, 2])
    return left.subplots(1, count, squeeze=False)


def random_grid(figure, seed):
    """A whole study in panels, with any runs, training cohort or overlays."""
    rng = np.random.default_rng([seed, [*FIGURES, *TIMED].index(figure), 1])
    is_timed, figure = figure in TIMED, figure.removeprefix("timed_")
    style = str(
        rng.choice(["paper", "paper", "nature", "cell", "greyscale", "plos", "neurips", "ieee"])
    )
    options = {"style": [style, {"font.family": "DejaVu Sans"} if rng.random() < 0.5 else {}]}
    is_wide = figure in ("hist_roc", "report")
    shapes = (
        [(2, 1), (3, 1)] if is_wide else [(1, 2), (1, 3), (2, 2), (2, 3), (1, 5), (3, 3), (4, 4)]
    )
    shapes = (
        [(1, 1), (1, 2)]
        if figure.startswith("multi")
        else shapes[:3]
        if figure in (*TWO_PANELS, "auc_forest")
        else shapes
    )
    n_rows, n_columns = shapes[rng.integers(len(shapes))]
    cells, n = n_rows * n_columns, int(rng.choice([60, 300]))
    n_models = 1 if figure in TWO_PANELS else int(rng.choice([1, 2, 3, 4]))
    n_runs = 3 if figure not in TWO_PANELS and not is_timed and rng.random() < 0.35 else 1
    cell, case = np.divmod(np.tile(np.arange(cells * n), n_runs), n)
    for side, count, place in (
        ("row", n_rows, cell // n_columns),
        ("col", n_columns, cell % n_columns),
    ):
        if count > 1:
            options[side] = np.array([random_name(rng, at)[:20] for at in range(count)])[place]
    options |= {"case": cell * n + case, "run": np.repeat(range(n_runs), cells * n)}
    y = (case % 6 < 2) if not figure.startswith("multi") else np.eye(3, dtype=int)[case % 3]
    shifts = {random_name(rng, at): rng.choice([0.4, 1.2, 2.0, 3.5]) for at in range(n_models)}
    scores = {m: 1 / (1 + np.exp(1 - s * y - rng.normal(size=y.shape))) for m, s in shifts.items()}
    options |= {"folds": case // 6 % 3} if figure == "cv_roc" else {}
    if figure in ("roc", "pr", "report", *TWO_PANELS) and rng.random() < 0.3:
        options["train"] = options["row" if n_rows > 1 else "col"][0]
        options["col"] = (
            np.char.add(options["col"], ".") if min(n_rows, n_columns) > 1 else options.get("col")
        )
    if figure in ("roc", "det", "cv_roc") and rng.random() < 0.3:
        options["overlay"] = {
            "Earlier": rp.Curve([0, 0.2, 1], [0, 0.6, 1]),
            "Readers": rp.Point(tp=30, fn=12, fp=9, tn=50),
        }
    if figure == "roc" and not is_timed and rng.random() < 0.3:
        options["metrics"] = ["auc", {"fpr": 0.1}]
    if is_timed:
        options |= follow_up_options(rng, figure, y) | {"run": None}
    elif figure == "auc_forest" and rng.random() < 0.6:
        options["by"] = {random_name(rng, 0): case // 6 % 2, "Site": case // 6 % 3}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", rp.RocplotsWarning)
        plot = getattr(rp, f"plot_{figure}")(y, scores, **options)
    return plot, style, "grid", int(rng.choice([72, 100, 300]))
