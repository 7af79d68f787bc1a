"""
A benchmark over seeds
======================

Four methods on three data sets, each trained with five seeds, from one long table.
A curve is the mean of its seeds and the band their spread. The table's intervals
allow for both the seeds and the test cases, which count once however many seeds
score them.

Data: invented, with 1,500 test cases in each data set.
"""

from itertools import product

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import rocplots as rp

rng = np.random.default_rng(0)
difficulty = {"Digits": 1.3, "Objects": 1.0, "Scenes": 0.75}
skill = {"Softmax": 0.9, "Energy": 1.25, "Neighbours": 1.5, "Ours": 2.0}
is_novel, shared = rng.random(1500) < 0.4, rng.normal(size=1500)
results = pd.concat(
    pd.DataFrame(
        {
            "dataset": dataset,
            "method": method,
            "seed": seed,
            "id": np.arange(1500),
            "novel": is_novel,
            "score": difficulty[dataset] * rng.normal(skill[method], 0.1) * is_novel
            + 0.7 * (shared + rng.normal(size=1500)),
        }
    )
    for dataset, method, seed in product(difficulty, skill, range(5))
)

plot = rp.plot_roc(
    "novel",
    "score",
    data=results,
    model="method",
    case="id",
    run="seed",
    col="dataset",
    highlight="Ours",
    style="neurips",
)
rp.echo(plot.table_text())
plt.show()
