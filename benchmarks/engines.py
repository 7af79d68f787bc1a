"""Plot a Parquet file that is larger than memory: python -m benchmarks.engines --help.

Each job runs in a new process, which is stopped if its resident memory passes the cap. Linux only.
"""

import argparse
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import duckdb

from benchmarks.timing import row, seconds, table

CAP_MB = 2048
SCANS = {
    "DuckDB": "import duckdb; duckdb.sql('SET enable_progress_bar = false'); "
    "rows = duckdb.read_parquet(file)",
    "Polars": "import polars as pl; rows = pl.scan_parquet(file)",
}
BARE = {
    "DuckDB": "rows.aggregate('y, count(*), sum(a)').fetchall()",
    "Polars": "rows.group_by('y').agg(pl.len(), pl.sum('a')).collect(engine='streaming')",
}
PLOT = """
import rocplots as rp
plot = rp.plot_roc("y", {scores}, data=rows, xscale="log")
plot.save(file + ".pdf")
print(f"{{plot.table().auc_error_bound.max():.1e}}")
"""


def write_rows(file, n):
    """Two correlated risks, with 2% positives. Nearly all the scores differ."""
    noise = "sqrt(-2 * ln(1 - random())) * cos(2 * pi() * random())"
    risks = ", ".join(
        f"1 / (1 + exp(4 - {shift} * y::INT - shared - {noise})) AS {name}"
        for name, shift in (("a", 2.2), ("b", 2.1))
    )
    cases = f"SELECT random() < 0.02 AS y, {noise} AS shared FROM range({n})"
    duckdb.sql("SET enable_progress_bar = false")
    duckdb.sql(f"SELECT y, {risks} FROM ({cases})").to_parquet(str(file))


def measure(*arguments):
    """The time and the peak memory of a process, and its last line."""
    start = time.perf_counter()
    command, peak = [sys.executable, *map(str, arguments)], 0
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        while process.poll() is None:
            found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
            peak = int(found[1]) / 1024 if found else peak
            if peak > CAP_MB:
                process.kill()
            time.sleep(0.01)
        lines = process.stdout.read().splitlines()
    taken = "failed" if process.returncode else seconds(time.perf_counter() - start)
    return taken, f"{peak:,.0f} MB", "".join(lines[-1:])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=300_000_000)
    parser.add_argument("--file", type=Path, help="a Parquet file to keep, and to use again")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        file = args.file or Path(folder, "scores.parquet")
        if not file.exists():
            write_rows(file, args.rows)
        table("Engine", "Job", "Time", "Peak memory", "Bound on the AUC's error")
        for engine, scan in SCANS.items():
            jobs = {"bare scan": BARE[engine], "one model": PLOT.format(scores=["a"])}
            jobs["two models, paired"] = PLOT.format(scores=["a", "b"])
            for job, code in jobs.items():
                row(engine, job, *measure("-c", f"file = {str(file)!r}; {scan}\n{code}"))
        command = "roc", file, "--true=y", "--score=a", "-o", Path(folder, "figure.pdf")
        row("`rocplots roc`", "one model", *measure("-m", "rocplots.cli", *command)[:2], "")


if __name__ == "__main__":
    main()
