"""
A diagnostic-accuracy paper
===========================

Three markers of sepsis and their logistic combination, in two cohorts. The
regression and the cut-offs come from the development cohort, where the
combination's AUC is apparent, and go unchanged to the validation cohort. One
call writes the Methods, the Results, the tables and this figure to Word.

Data: invented, with 560 patients.
"""

import tempfile

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import rocplots as rp

rng = np.random.default_rng(4)
cohort = np.repeat(["Development", "Validation"], [320, 240])
patients = pd.DataFrame({"cohort": cohort, "sepsis": rng.random(560) < 0.34})
markers = {
    "CRP (mg/L)": (30, 0.6),
    "PCT (μg/L)": (2, 0.75),
    "Lactate (mmol/L)": (1.5, 0.45),
}
for name, (typical, shift) in markers.items():
    values = typical * rng.lognormal(shift * patients["sepsis"], 0.6)
    patients[name] = values.round(1)

plot = rp.plot_roc(
    "sepsis",
    list(markers),
    data=patients,
    col="cohort",
    train="Development",
    combine=list(markers),
    outcome="sepsis",
    subjects="patients",
    style="jama",
)
rp.echo(plot.table_text("accuracy"))
rp.echo(plot.methods())
with tempfile.TemporaryDirectory() as folder:  # name your own, to keep the file
    plot.save_manuscript(f"{folder}/paper.docx")
plt.show()
