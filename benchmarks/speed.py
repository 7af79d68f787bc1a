"""Time rocplots beside its peers, once their answers agree: make benchmark.

The argument is the interpreter for `benchmarks.peers`.
pROC and riskRegression are timed too if Rscript is on the path.
"""

import compileall
import os
import shutil
import subprocess
import sys
import tempfile
import warnings
from functools import partial
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import rocci
from MLstatkit import Delong_test
from numpy.testing import assert_allclose
from sklearn.metrics import RocCurveDisplay, roc_auc_score, roc_curve

import rocplots as rp
from benchmarks.peers import start_peer
from benchmarks.timing import best_times, risks, seconds

PROC = """
suppressMessages(library(pROC))
d <- matrix(readBin(commandArgs(TRUE)[1], "double", 3e6), ncol = 3)
curve <- function(j) roc(d[, 1], d[, j], levels = 0:1, direction = "<")
times <- replicate(3, system.time(test <<- roc.test(curve(2), curve(3)))[["elapsed"]])
cat(min(times), format(test$statistic, digits = 15))
"""
SCORE = """
suppressMessages({library(riskRegression); library(prodlim); library(survival)})
d <- data.frame(matrix(readBin(commandArgs(TRUE)[1], "double", 3e5), ncol = 3))
score <- function() Score(list(d$X3), Hist(X1, X2) ~ 1, d, times = c(1, 3, 5), metrics = "auc",
                          null.model = FALSE)$AUC$score
times <- replicate(3, system.time(found <<- score())[["elapsed"]])
cat(min(times), format(found$AUC, digits = 15))
"""
NEW_PROCESS = """
import numpy as np
rng = np.random.default_rng(0)
y = rng.random(2000) < 0.3
score = rng.normal(y)
"""


def report(job, ours, peers, target):
    for peer, theirs in peers.items():
        times = f"{seconds(ours)} | {peer} | {seconds(theirs)}"
        print(f"| {job} | {times} | {theirs / ours:.1f}× | {target} |", flush=True)
        job, target = "", ""


def race(job, target, ours, peers):
    mine, *theirs = best_times(ours, *peers.values())
    report(job, mine, dict(sorted(zip(peers, theirs, strict=True), key=lambda p: p[1])), target)


def auc(n, interpreter):
    y, scores = risks(n)
    score = scores["m0"]
    with (
        start_peer(interpreter, "scors", y=y, score=score) as run_scors,
        start_peer(interpreter, "rapidstats", y=y, score=score) as run_rapidstats,
    ):
        peers = {
            "scors": run_scors,
            "rapidstats": run_rapidstats,
            "scikit-learn": partial(roc_auc_score, y, score),
        }
        assert_allclose([peer() for peer in peers.values()], rp.stats.roc(y, score).auc, atol=1e-9)
        race(f"AUC, {n:,} rows", "2×", lambda: rp.stats.roc(y, score).auc, peers)


def whole_curve():
    def ours():
        roc = rp.stats.roc(y, scores["m0"])
        return roc.fpr, roc.tpr, roc.thresholds

    y, scores = risks(10**6)
    theirs = partial(roc_curve, y, scores["m0"], drop_intermediate=False)
    assert_allclose(ours(), theirs())
    race("Whole curve, 1,000,000 rows", "5×", ours, {"scikit-learn": theirs})


def paired_delong(folder):
    def ours():
        return rp.stats.compare(y, scores, method="delong").pairs[0]

    y, scores = risks(10**6, 2)
    pair = ours()
    z = pair.difference / (pair.high - pair.difference) * 1.959963984540054
    theirs = partial(Delong_test, y.astype(int), *scores.values())
    assert_allclose(abs(theirs()[0]), abs(z), rtol=1e-6)
    race("Paired DeLong, 1,000,000 rows", "20×", ours, {"MLstatkit": theirs})
    if shutil.which("Rscript"):
        np.concatenate([y, *scores.values()]).tofile(folder / "data")
        output = subprocess.check_output(["Rscript", "-e", PROC, folder / "data"], text=True)
        taken, statistic = map(float, output.split())
        assert_allclose(statistic, z, rtol=1e-6)
        report("", best_times(ours)[0], {"pROC": taken}, "10×")


def bootstrap(n):
    def ours():
        return rp.stats.roc(y, scores["m0"]).auc_interval("bootstrap", n_boot=1000)

    y, scores = risks(n)
    theirs = partial(rocci.roc_band, y, scores["m0"], n_boot=1000, random_state=0)
    interval = ours()
    assert_allclose(theirs().auc_ci, [interval.low, interval.high], atol=0.2 / n**0.5)
    race(f"Bootstrap interval, 1,000 resamples, {n:,} rows", "2×", ours, {"rocci": theirs})


def three_models(folder):
    def ours():
        plot = rp.plot_roc(y, scores, ci="bootstrap", n_boot=1000)
        plot.save(folder / "ours.pdf")
        plt.close()
        return plot.table()[["auc_low", "auc_high"]].T

    def loop():
        rng, classes = np.random.default_rng(0), (np.flatnonzero(y), np.flatnonzero(~y))
        draws = (np.concatenate([rng.choice(c, len(c)) for c in classes]) for _ in range(1000))
        aucs = [[roc_auc_score(y[rows], s[rows]) for s in scores.values()] for rows in draws]
        _, ax = plt.subplots()
        for score in scores.values():
            ax.plot(*roc_curve(y, score)[:2])
        plt.savefig(folder / "theirs.pdf")
        plt.close()
        return np.quantile(aucs, [0.025, 0.975], axis=0)

    y, scores = risks(1910, 3)
    assert_allclose(ours(), loop(), atol=0.004)
    race("Three models, paired bootstrap, to PDF", "20×", ours, {"`roc_auc_score` loop": loop})


def figure(folder):
    def ours():
        plot = rp.plot_roc(y, scores["m0"])
        plot.save(folder / "ours.pdf")
        plt.close()
        return plot.stats["Model"].auc

    def theirs():
        display = RocCurveDisplay.from_predictions(y, scores["m0"])
        display.figure_.savefig(folder / "theirs.pdf")
        plt.close()
        return display.roc_auc

    y, scores = risks(10**6)
    assert_allclose(ours(), theirs())
    race("`plot_roc` to PDF, 1,000,000 rows", "1×", ours, {"`RocCurveDisplay`": theirs})


def grid(folder):
    def ours():
        plot = rp.plot_roc(y, scores, row=cell // 4, col=cell % 4, width=183)
        plot.save(folder / "ours.pdf")
        plt.close()
        return [roc.auc for roc in plot.stats.values()]

    def theirs():
        _, axes = plt.subplots(4, 4, figsize=(7.2, 7.2), sharex=True, sharey=True)
        displays = [
            RocCurveDisplay.from_predictions(y[cell == at], score[cell == at], name=name, ax=ax)
            for at, ax in enumerate(axes.flat)
            for name, score in scores.items()
        ]
        plt.savefig(folder / "theirs.pdf")
        plt.close()
        return [display.roc_auc for display in displays]

    (y, scores), cell = risks(16 * 500, 3), np.arange(16 * 500) % 16
    assert_allclose(ours(), theirs())
    race("4 × 4 panels of three models to PDF", "1×", ours, {"`RocCurveDisplay`": theirs})


def follow_up(n):
    rng = np.random.default_rng(0)
    marker, end = rng.normal(size=n), rng.uniform(0, 12, n)
    death = rng.exponential(5 * np.exp(-marker))
    records = np.empty(n, dtype=[("event", bool), ("time", float)])
    records["event"], records["time"] = death <= end, np.minimum(death, end)
    return records, marker


def horizons(folder, interpreter):
    def ours():
        curves = rp.stats.roc(records, marker, horizon=[1, 3, 5]).values()
        return [roc.auc_interval("delong") for roc in curves]

    def draw():
        rp.plot_roc(*many, horizon=[1, 3, 5]).save(folder / "ours.pdf")
        plt.close()

    (records, marker), many = follow_up(10**5), follow_up(10**6)
    arrays = {"records": records, "marker": marker, "horizons": [1, 3, 5]}
    with start_peer(interpreter, "scikit-survival", **arrays) as run_peer:
        assert_allclose([each.estimate for each in ours()], run_peer(), atol=1e-6)
        job = "AUCs at three horizons, with errors, 100,000 rows"
        race(job, "2×", ours, {"scikit-survival": run_peer})
    if shutil.which("Rscript"):
        np.concatenate([records["time"], records["event"], marker]).tofile(folder / "data")
        output = subprocess.check_output(["Rscript", "-e", SCORE, folder / "data"], text=True)
        taken, *areas = map(float, output.split())
        assert_allclose([each.estimate for each in ours()], areas)
        report("", best_times(ours)[0], {"riskRegression": taken}, "10×")
    print(f"| The same to PDF, 1,000,000 rows | {seconds(best_times(draw)[0])} | | | | 1 s |")


def new_process(folder):
    def run(code):
        command = [sys.executable, "-c", NEW_PROCESS + code]
        return partial(subprocess.run, command, cwd=folder, check=True)

    compileall.compile_dir(Path(rp.__file__).parent, quiet=1)  # as pip does on installing
    ours = run("import rocplots as rp\nrp.plot_roc(y, score).save('a.pdf')")
    display = "RocCurveDisplay.from_predictions(y, score).figure_.savefig('a.pdf')"
    theirs = run(f"from sklearn.metrics import RocCurveDisplay\n{display}")
    race("New process to a saved figure, 2,000 rows", "1.5×", ours, {"`RocCurveDisplay`": theirs})


def main(interpreter):
    os.environ["MPLBACKEND"] = "agg"
    plt.switch_backend("agg")
    warnings.simplefilter("ignore", rocci.RocciWarning)
    print("| Job | rocplots | Peer | Its time | Speed-up | Goal |\n|---|--:|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as name:
        for n in (10**6, 10**7):
            auc(n, interpreter)
        whole_curve()
        paired_delong(Path(name))
        for n in (2000, 10**5, 10**6):
            bootstrap(n)
        for job in (three_models, figure, grid):
            job(Path(name))
        horizons(Path(name), interpreter)
        new_process(Path(name))


if __name__ == "__main__":
    main(sys.argv[1])
