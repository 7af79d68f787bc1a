"""
Readers with and without an aid
===============================

Six readers rated every case twice, on a scale from 0 to 100. Thin lines are the
readers, and bold ones their mean. The test is Obuchowski and Rockette's, so the
conclusion holds for other readers like these.

Data: invented, with 160 cases.
"""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import rocplots as rp

rng = np.random.default_rng(2)
ill, difficulty = np.arange(160) < 64, rng.normal(size=160)
frames = []
for reader in range(1, 7):
    skill = rng.normal(1.3, 0.25)
    for modality, gain in {"Unaided": 0, "Aided": rng.normal(0.5, 0.15)}.items():
        seen = (skill + gain) * ill + 0.7 * (difficulty + rng.normal(size=160))
        rating = np.clip(5 * np.round(7 + 3.5 * seen), 0, 100)
        keys = {"reader": reader, "modality": modality, "case": range(160)}
        frames.append(pd.DataFrame({**keys, "ill": ill, "rating": rating}))

plot = rp.plot_readers(
    "ill",
    "rating",
    data=pd.concat(frames),
    reader="reader",
    model="modality",
    case="case",
)
rp.echo(plot.table_text())
plt.show()
