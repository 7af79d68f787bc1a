"""Count collisions in seeded random studies: python -m benchmarks.collisions --help."""

import argparse
import warnings
from multiprocessing import Pool
from pathlib import Path

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np

from tests.draw.layout.inspection import faults, roc_share
from tests.draw.layout.studies import FIGURES, TIMED, random_grid, random_plot


def inspect(job):
    make, figure, seed, folder = job
    mpl.use("agg")
    warnings.simplefilter("error")
    try:
        plot, style, host, dpi = make(figure, seed)
        found = faults(plot, style, dpi)
    except Exception as error:
        plt.close("all")
        return seed, [repr(error)], None
    share = roc_share(plot) if host in ("own", "titled") else None
    if share is not None and share < 0.5:
        found.append(f"the ROC panel takes {share:.0%} of the width")
    if folder:
        plot.save(folder / f"{figure}-{seed}.png", dpi=900 / plot.figure.get_figwidth())
    plt.close("all")
    return seed, [f"({style}, {host}, {dpi} dpi) {fault}" for fault in found], share


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figures", nargs="*", default=FIGURES + TIMED)
    parser.add_argument("--studies", type=int, default=500)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument(
        "--grids",
        dest="make",
        action="store_const",
        const=random_grid,
        default=random_plot,
        help="whole studies in panels",
    )
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--pictures", type=Path, help="an existing folder for a PNG of each")
    args = parser.parse_args()
    seeds, failed = range(args.first_seed, args.first_seed + args.studies), 0
    with Pool(args.jobs) as pool:
        for figure in args.figures:
            results = pool.map(
                inspect, [(args.make, figure, seed, args.pictures) for seed in seeds], 5
            )
            faulty = [(seed, found) for seed, found, _ in results if found]
            shares = [share for *_, share in results if share]
            widths = (
                f"; ROC panel {min(shares):.0%} at least, median {np.median(shares):.0%}"
                if shares
                else ""
            )
            print(f"{figure}: {len(faulty)} of {len(seeds)} with a fault{widths}", flush=True)
            for seed, found in faulty:
                print(f"  seed {seed}: {found[0]} ({len(found)} in all)", flush=True)
            failed += len(faulty)
    raise SystemExit(failed > 0)


if __name__ == "__main__":
    main()
