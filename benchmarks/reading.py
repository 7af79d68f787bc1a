"""Time a file to a figure, in a new process, beside pandas with scikit-learn."""

import argparse
import compileall
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import rocplots
from benchmarks.timing import best_times, risks, seconds

PEER = """
import sys, matplotlib, pandas
from sklearn.metrics import RocCurveDisplay
matplotlib.use("agg")
frame = pandas.{read}.dropna()
display = RocCurveDisplay.from_predictions(frame["y"], frame["m0"], pos_label={positive!r})
display.figure_.savefig(sys.argv[2])
print(display.roc_auc)
"""
CSV = "read_csv(sys.argv[1])"


def plain(frame, file):
    frame.to_csv(file, index=False)
    return CSV, 1


def european(frame, file):
    """Text labels, semicolons, decimal commas, and a score in a hundred missing."""
    frame = frame.assign(y=np.where(frame.y, "décédé", "guéri"), m0=frame.m0.mask(rare(frame)))
    frame.to_csv(file, index=False, sep=";", decimal=",", na_rep="NA")
    return "read_csv(sys.argv[1], sep=';', decimal=',')", "décédé"


def notes(frame, file):
    """Notes of two lines."""
    frame.assign(note=np.where(rare(frame), "seen\ntwice", "")).to_csv(file, index=False)
    return "read_csv(sys.argv[1], usecols=['y', 'm0'])", 1


def ragged(frame, file):
    """Rows that leave out an empty last cell."""
    text = frame.assign(note=np.where(rare(frame), "seen", "")).to_csv(index=False)
    file.write_text(text.replace(",\n", "\n"), encoding="utf-8")
    return "read_csv(sys.argv[1], usecols=['y', 'm0'])", 1


def parquet(frame, file):
    frame.to_parquet(file, index=False)
    return "read_parquet(sys.argv[1])", 1


def rare(frame):
    return frame.index % 100 == 99


FORMS = {write.__name__: write for write in (plain, european, notes, ragged, parquet)}


def run(*arguments):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout


def race(form, n, folder):
    """Our time and the peer's, once their AUCs are seen to agree."""
    y, scores = risks(n)
    file, figure, table = folder / "data", folder / "figure.pdf", folder / "auc.csv"
    read, positive = FORMS[form](pd.DataFrame({"y": y.astype(int), **scores}), file)
    options = ["--true", "y", "--score", "m0", "--pos-label", positive, "--nan-policy", "omit"]
    ours = partial(run, "-m", "rocplots.cli", "roc", file, *options, "-o", figure)
    peer = partial(run, "-c", PEER.format(read=read, positive=positive), file, figure)
    ours("--table", table)
    np.testing.assert_allclose(pd.read_csv(table).auc[0], float(peer()), rtol=1e-9)
    return best_times(ours, peer, budget=20, most=5)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--forms", nargs="+", choices=FORMS, default=list(FORMS))
    parser.add_argument("--sizes", nargs="+", type=int, default=[200, 10**5, 10**6, 10**7])
    args = parser.parse_args()
    # As pip does on installing, and did for the peers.
    compileall.compile_dir(Path(rocplots.__file__).parent, quiet=1)
    print("| File | Rows | rocplots | pandas with scikit-learn | Speed-up |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for form in args.forms:
            for n in args.sizes:
                ours, peer = race(form, n, Path(folder))
                cells = [form, f"{n:,}", seconds(ours), seconds(peer), f"{peer / ours:.1f}×"]
                print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
