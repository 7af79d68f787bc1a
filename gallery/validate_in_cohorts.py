"""
Validate in three cohorts
=========================

Each row is a cohort: discrimination, calibration and net benefit of the same two
models. The marked cut-offs were chosen in the development cohort and applied
unchanged to the others, so only the first row's rates are optimistic. In the
external cohort the outcome is rarer, and the risks are too high.

Data: invented, with 2,600 patients.
"""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import rocplots as rp
from sklearn.linear_model import LogisticRegression

rng = np.random.default_rng(3)
cohort = np.repeat(
    ["Development", "Internal test", "External test"], [1200, 800, 600]
)
age, marker = rng.normal(size=(2, len(cohort)))
log_odds = -1.1 + 0.8 * age + 1.2 * marker - 0.6 * (cohort == "External test")
patients = pd.DataFrame({"cohort": cohort, "age": age, "marker": marker})
patients["ill"] = rng.random(len(cohort)) < 1 / (1 + np.exp(-log_odds))

training = patients[patients["cohort"] == "Development"]
models = {"Clinical": ["age"], "Clinical and marker": ["age", "marker"]}
for name, features in models.items():
    model = LogisticRegression().fit(training[features], training["ill"])
    patients[name] = model.predict_proba(patients[features])[:, 1]

plot = rp.plot_report(
    "ill", list(models), data=patients, row="cohort", train="Development"
)
rp.echo(plot.caption())
plt.show()
