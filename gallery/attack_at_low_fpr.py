"""
An attack on log-log axes
=========================

A membership attack matters if it picks out even a few training cases with almost no
false alarms, which only logarithmic axes show. The first two attacks have much the
same AUC, and differ many times over at an FPR of 0.001. The diamond is a published
result.

Data: invented, with 50,000 members and 50,000 others.
"""

import matplotlib.pyplot as plt
import numpy as np
import rocplots as rp

rng = np.random.default_rng(0)
is_member = np.arange(100_000) < 50_000
is_memorised = is_member & (rng.random(100_000) < 0.12)
attacks = {
    "Likelihood ratio": rng.normal(0.4 * is_member + 3.0 * is_memorised),
    "Shadow models": rng.normal(0.62 * is_member),
    "Loss": rng.normal(0.3 * is_member, 1 - 0.2 * is_member),
}

plot = rp.plot_roc(
    is_member,
    attacks,
    xscale="log",
    yscale="log",
    metrics=["auc", {"fpr": 0.001}],
    overlay={"Earlier report": rp.Point(sensitivity=0.02, specificity=0.999)},
    ci=None,
    style="icml",
)
rp.echo(plot.table_text())
plt.show()
