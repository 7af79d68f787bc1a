"""
Screen hundreds of markers
==========================

More than twenty curves become a faint bundle. The five best are named, with any
that you highlight, and the table still has them all. The best of many on the same
data are flattered, so confirm them on other cases.

Data: invented levels of 200 proteins, of which a few are raised in disease.
"""

import matplotlib.pyplot as plt
import numpy as np
import rocplots as rp

rng = np.random.default_rng(0)
ill = rng.random(600) < 0.4
shifts = rng.exponential(0.3, 200)
levels = {f"P{at + 1}": rng.normal(shift * ill) for at, shift in enumerate(shifts)}

plot = rp.plot_roc(ill, levels, mark=None, compare=None)
rp.echo(plot.table().nlargest(10, "auc").round(3))
plt.show()
