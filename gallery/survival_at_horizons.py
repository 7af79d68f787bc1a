"""
ROC at 1, 3 and 5 years
=======================

A prognostic score is judged at three horizons, in the cohort where it was
developed and in another. Some patients leave the study early, so the others are
weighted to stand for them. The legend says how many events each curve rests on,
and how many patients were still at risk. The second figure follows the AUC
through time, beside that of age alone.

Data: invented, with 900 patients.
"""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import rocplots as rp

rng = np.random.default_rng(8)
age, stage, frailty = rng.normal(size=(3, 900))
score = 0.6 * age + 1.1 * stage
death = 7 * rng.weibull(1.2, 900) * np.exp(-0.9 * score - 0.7 * frailty)
last_seen = rng.uniform(1, 11, 900)
patients = pd.DataFrame(
    {
        "cohort": np.repeat(["Development", "Validation"], [560, 340]),
        "years": np.minimum(death, last_seen),
        "died": death <= last_seen,
        "Prognostic score": score,
        "Age": age,
    }
)
study = {"data": patients, "time": "years", "outcome": "death"}

plot = rp.plot_roc(
    "died", "Prognostic score", horizon=[1, 3, 5], col="cohort", **study
)
rp.echo(plot.caption())
rp.plot_auc_over_time("died", ["Prognostic score", "Age"], **study)
plt.show()
