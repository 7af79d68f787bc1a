"""Render the README's pictures from the gallery scripts of the same names."""

import runpy
from pathlib import Path

import matplotlib as mpl

DOCS = Path(__file__).parent

mpl.use("agg")
for name in ("compare_models", "overlapping_scores", "report_a_model", "benchmark_over_seeds"):
    plot = runpy.run_path(str(DOCS.parent / "gallery" / f"{name}.py"))["plot"]
    plot.save(DOCS / "pictures" / f"{name}.png", dpi=230)
