"""
Find the threshold with the best F1
===================================

Filled points are the errors at the solid line, which is the exact optimum. The
dashed line is where SciPy's Nelder-Mead search ends when it starts from 0.5. F1 is
a step function of the threshold, so the search may find the top (A) or stall on a
step (B).

Data: simulated here.
"""

import matplotlib.pyplot as plt
import numpy as np
import rocplots as rp
from scipy.optimize import minimize
from sklearn.metrics import f1_score


def search(y, score):
    found = minimize(
        lambda cut: -f1_score(y, score >= cut[0]), [0.5], method="Nelder-Mead"
    )
    return round(found.x[0], 6)


x = np.linspace(0, 1, 400)
figure, axes = rp.subplots(1, 2)
for ax, seed, title in zip(
    axes, [1, 62], ["The search succeeds", "The search stalls"], strict=True
):
    rng = np.random.RandomState(seed)
    y = rng.uniform(size=400) < x
    score = np.clip(x * np.exp(0.3 * rng.normal(size=400)), 0, 1)
    marks = [
        {"threshold": search(y, score), "label": "Search"},
        {"criterion": "f1", "label": "Exact"},
    ]
    plot = rp.plot_threshold_scatter(y, score, x, mark=marks, ax=ax, title=title)
    print(plot.table()[["label", "threshold", "f1"]])
plt.show()
