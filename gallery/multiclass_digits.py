"""
Keep ten classes readable
=========================

All ten curves crowd the top left corner, so the inset enlarges it; the digits whose
curves sag lowest are the hardest. Small multiples give each class a panel of its
own, and the confusion matrix shows what each digit is mistaken for.

Data: handwritten digits, by Alpaydin and Kaynak, as shipped with scikit-learn.
"""

import matplotlib.pyplot as plt
import rocplots as rp
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

pixels, digit = load_digits(return_X_y=True)
scores = cross_val_predict(
    LogisticRegression(alpha=100), pixels / 16, digit, method="predict_proba"
)

plot = rp.plot_multiclass_roc(digit, scores)
rp.plot_multiclass_roc(digit, scores, facet=True)
rp.plot_confusion(digit, scores)
rp.echo(plot.table_text())
plt.show()
