"""
An algorithm against readers
============================

Eight clinicians said yes or no for each scan, so each is a point. The algorithm
gives a score, so it is a curve, and its cut-off was set beforehand. The intervals
of the clinicians' mean, and the tests, allow for other clinicians as well as for
other patients.

Data: invented, with 400 scans.
"""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import rocplots as rp

rng = np.random.default_rng(5)
ill = rng.random(400) < 0.35
evident = 2.1 * ill + 0.7 * rng.normal(size=400)
scans = pd.DataFrame({"ill": ill})
for number in range(1, 9):
    seen = evident + rng.uniform(0.7, 1.1) * rng.normal(size=400)
    scans[f"Reader {number}"] = seen > rng.normal(1.2, 0.3)
log_odds = 2 * (evident + 0.55 * rng.normal(size=400)) - 2.3
scans["Algorithm"] = 1 / (1 + np.exp(-log_odds))

plot = rp.plot_readers(
    "ill",
    list(scans.columns[1:]),
    data=scans,
    standalone="Algorithm",
    cutoff=0.5,
    subjects="scans",
)
rp.echo(plot.results())
plt.show()
