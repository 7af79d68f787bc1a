"""
Write a figure in another language
==================================

A marker's ROC curve with every word in German, and with decimal commas.
``plot.words`` lists the phrases of any figure. Chinese, Japanese and Korean work in
the same way, with any such font that is installed.

Data: Breast Cancer Wisconsin (Diagnostic), by Wolberg, Street and Mangasarian, as
shipped with scikit-learn.
"""

import matplotlib.pyplot as plt
import rocplots as rp
from sklearn.datasets import load_breast_cancer

cancer = load_breast_cancer(as_frame=True)
tumours = cancer.data.assign(diagnosis=cancer.target_names[cancer.target])
words = {
    "False positive rate (1 − specificity)": "Falsch-positiv-Rate (1 − Spezifität)",
    "True positive rate (sensitivity)": "Richtig-positiv-Rate (Sensitivität)",
    "{name} ({level} CI)": "{name} ({level}-KI)",
    "prevalence {share}": "Prävalenz {share}",
}

plot = rp.plot_roc(
    tumours["diagnosis"],
    {"Textur": tumours["mean texture"]},
    pos_label="malignant",
    words=words,
    number_format=rp.NumberFormat(digits=2, decimal=","),
)
rp.echo(plot.words)
plt.show()
