"""
Plan a study
============

How many patients does it take to show that a new score, with an AUC of 0.85, beats
one of 0.78? The printed sentence is for the protocol. The figure shows how much the
answer depends on the correlation of the two scores, which is often a guess.

Data: none; the values are assumed.
"""

import matplotlib.pyplot as plt
import rocplots as rp

aucs = 0.78, 0.85
rp.echo(rp.stats.sample_size(auc=aucs, correlation=0.5, power=0.9, ratio=3))

figure, ax = rp.subplots()
sizes = range(10, 301, 5)
with rp.style_context():
    for correlation in 0.7, 0.5, 0.3:
        aim = {"auc": aucs, "correlation": correlation}
        plans = [rp.stats.power(n_pos=n, n_neg=3 * n, **aim) for n in sizes]
        powers = [plan.power for plan in plans]
        ax.plot([plan.n for plan in plans], powers, label=correlation)
    ax.set(xlabel="Patients, a quarter with the condition", ylabel="Power")
    ax.set(xlim=(0, 1250), ylim=(0, 1.02))
    ax.legend(title="Correlation", loc="lower right")
plt.show()
