"""Measure the default intervals and tests, each beside a plain published method.

python -m benchmarks.coverage [STUDY ...] [--draws N] [--worst N]
"""

import argparse
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor

import numpy as np

from benchmarks.coverage.studies import STUDIES, simulate_setting
from benchmarks.coverage.trials import DEFAULT

HEADER = (
    "| Of | Settings × draws | Mean | Range | Width or power "
    "| Beside | Mean | Range | Width or power |\n|---|--:|--:|--:|--:|---|--:|--:|--:|"
)


def cells(results):
    rates, widths, powers = np.array([means for _, means in results]).T
    if not np.isnan(powers).all():
        third = f"{np.nanmean(powers):.1%}"
    else:
        third = "" if np.isnan(widths).all() else f"{np.nanmean(widths):.3f}"
    span = f"{100 * np.nanmin(rates):.1f}–{100 * np.nanmax(rates):.1f}"
    return [f"{np.nanmean(rates):.1%}", span, third]


def report(row, methods, draws, n_worst):
    """Print one row of the table, and then the settings furthest from the nominal level."""
    results = methods.pop(DEFAULT)
    ours = [result for result in results if not np.isnan(result[1][0])]
    line = [row, f"{len(ours)} × {draws:,}", *cells(results)]
    for name, results in methods.items() or [("", None)]:
        print("|", " | ".join([*line, name, *(cells(results) if name else [""] * 3)]), "|")
        line = [""] * len(line)
    ours.sort(key=lambda result: -min(result[1][0], 1 - result[1][0]))
    for setting, (rate, *_) in ours[:n_worst]:
        print(f"    {rate:.1%}", *setting.values())


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("studies", nargs="*", help=f"any of {', '.join(STUDIES)}; by default all")
    parser.add_argument("--draws", type=int, help="trials in each setting, if not the usual")
    parser.add_argument("--worst", type=int, default=0, help="how many worst settings to list")
    arguments = parser.parse_args()
    if unknown := set(arguments.studies) - set(STUDIES):
        parser.error(f"unknown studies: {', '.join(sorted(unknown))}")
    print(HEADER)
    with ProcessPoolExecutor() as pool:
        for name in arguments.studies or STUDIES:
            study, draws = STUDIES[name][0], arguments.draws or STUDIES[name][1]
            jobs = [pool.submit(simulate_setting, name, at, draws) for at, _ in enumerate(study())]
            rows = defaultdict(lambda: defaultdict(list))
            for setting, means in (job.result() for job in jobs):
                for (row, method), outcome in means.items():
                    rows[row][method].append((setting, outcome))
            for row, methods in rows.items():
                report(row, methods, draws, arguments.worst)
            print(end="", flush=True)


if __name__ == "__main__":
    main()
