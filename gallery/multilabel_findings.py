"""
Fourteen findings by two models
===============================

A chest film can show several findings, so each has its own panel, followed by the
two averages. A label that the reader left uncertain is missing for that finding
alone. The table has the paired difference for each finding, adjusted for their
number.

Data: invented, with 3,000 films.
"""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import rocplots as rp

findings = ["Atelectasis", "Cardiomegaly", "Consolidation", "Edema", "Effusion"]
findings += ["Emphysema", "Fibrosis", "Hernia", "Infiltration", "Mass", "Nodule"]
findings += ["Pneumonia", "Pneumothorax", "Thickening"]
rng = np.random.default_rng(0)
present = rng.random((3000, 14)) < rng.uniform(0.03, 0.18, 14)
visibility, shared = rng.uniform(0.8, 1.9, 14), rng.normal(size=present.shape)
scores = {
    name: present * skill * visibility
    + 0.7 * (shared + rng.normal(size=present.shape))
    for name, skill in {"Convolutional": 0.85, "Transformer": 1.1}.items()
}
labels = pd.DataFrame(present, columns=findings).mask(
    rng.random(present.shape) < 0.02
)

plot = rp.plot_multilabel_roc(labels, scores, nan_policy="omit")
rp.echo(plot.table_text("comparisons"))
plt.show()
