"""Time every function on small to huge input of many kinds: python -m benchmarks.scale --help."""

import argparse
import subprocess
import sys
import tempfile
import tracemalloc
import warnings
from functools import partial
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from sklearn.metrics import roc_auc_score

import rocplots as rp
from benchmarks import jobs
from benchmarks.timing import best_times, risks, row, seconds, table


def peak_memory(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def by_size(names, sizes, file):
    table("Function", *(f"{n:,}" for n in sizes), "Last step", "Memory ÷ input")
    for name in [name for name in names if name != "plot_readers"]:
        jobs.job(name, "plain", 600, file)[0]()  # imports and caches
        times = []
        for n in sizes:
            work, size = jobs.job(name, "plain", n, file)
            times.append(best_times(work, budget=30, most=3)[0])
        growth, memory = times[-1] / times[-2], peak_memory(work) / size
        row(f"`{name}`", *map(seconds, times), f"{growth:.1f}×", f"{memory:.1f}")


def by_kind(names, n, file):
    table(f"Function, {n:,} rows", *jobs.KINDS)
    for name in [name for name in names if name in (*jobs.BINARY, *jobs.STATS)]:
        takes_many = name not in (*jobs.STATS, "plot_multiclass_roc")
        kinds = [kind for kind in jobs.KINDS if takes_many or kind != "20 models"]
        works = (jobs.job(name, kind, n, file)[0] for kind in kinds)
        times = [seconds(best_times(work, budget=0.5, most=2)[0]) for work in works]
        row(f"`{name}`", *times, *[""] * (len(jobs.KINDS) - len(kinds)))


def by_classes(file):
    table("Rows × classes", "Function", "Time", "Memory ÷ input", "scikit-learn's macro AUC")
    for n, k, options in [
        (1_000_000, 10, {}),
        (50_000, 1_000, {}),
        (10_000, 10_000, {}),
        (5_000, 300, {"ci": "bootstrap"}),
    ]:
        labels, scores = jobs.multiclass_input(n, k, np.float32)
        bare = partial(roc_auc_score, labels, scores, multi_class="ovr")
        peer = "" if options else seconds(best_times(bare, most=1)[0])
        for name in ("plot_multiclass_roc", "plot_pr"):
            work = jobs.drawing(name, file, labels, scores, **options)
            time, memory = best_times(work, budget=8, most=3)[0], peak_memory(work) / scores.nbytes
            shape = f"{n:,} × {k:,}" + ", bootstrap" * bool(options)
            row(shape, f"`{name}`", seconds(time), f"{memory:.1f}", peer)


def by_models(file):
    counts = (20, 100, 500)
    table("Function, 2,000 rows", *(f"{count} models" for count in counts))
    for name in ("plot_roc", "plot_pr"):
        works = (jobs.drawing(name, file, *risks(2000, count)) for count in counts)
        row(f"`{name}`", *(seconds(best_times(work, most=3)[0]) for work in works))


def by_command(sizes, file):
    """From a new process and a CSV file to the figure, the printed summary and the manuscript."""
    table("Command", *(f"{n:,}" for n in sizes))
    for n in sizes:
        jobs.study_table(n).to_csv(file.with_name(f"{n}.csv"), index=False)
    for name, (command, scores, options) in jobs.STUDIES.items():
        given = {"true": "y", "score": scores, **options, "manuscript": file.with_suffix(".docx")}
        words = [f"--{key}={each}" for key, value in given.items() for each in np.ravel(value)]
        start = [sys.executable, "-m", "rocplots.cli", command, *words, "-o", file]
        calls = ([*start, file.with_name(f"{n}.csv")] for n in sizes)
        works = (partial(subprocess.run, call, check=True, capture_output=True) for call in calls)
        row(name, *(seconds(best_times(work, most=2)[0]) for work in works))


def main():
    names = [*jobs.FIGURES, *jobs.STATS, *jobs.STUDIES]
    every = ["sizes", "kinds", "classes", "models", "commands"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", default=every, help=", ".join(every))
    parser.add_argument("--only", nargs="+", default=names, help="names of functions or studies")
    parser.add_argument("--sizes", nargs="+", type=int, default=[600, 10**5, 10**6, 10**7])
    parser.add_argument("--rows", type=int, default=10**5, help="for the table of kinds")
    args = parser.parse_args()
    plt.switch_backend("agg")
    warnings.simplefilter("ignore", rp.RocplotsWarning)
    with tempfile.TemporaryDirectory() as name:
        file = Path(name) / "figure.pdf"
        tables = {
            "sizes": partial(by_size, args.only, args.sizes, file),
            "kinds": partial(by_kind, args.only, args.rows, file),
            "classes": partial(by_classes, file),
            "models": partial(by_models, file),
            "commands": partial(by_command, [n for n in args.sizes if n <= 10**6], file),
        }
        for each in args.tables:
            tables[each]()


if __name__ == "__main__":
    main()
