"""The abbreviations that figures and tables use, and the sentence that defines them."""

import re
from collections.abc import Mapping

GLOSSARY = {
    "AP": "average precision",
    "AUC": "area under the receiver operating characteristic curve",
    "CI": "confidence interval",
    "CITL": "calibration-in-the-large",
    "corrected": "AUC after a bootstrap correction for optimism",
    "EER": "equal error rate",
    "F1": "harmonic mean of precision and recall",
    "FN": "false negatives",
    "FNR": "false negative rate",
    "FP": "false positives",
    "FPR": "false positive rate",
    "ICI": "integrated calibration index",
    "J": "sensitivity + specificity − 1",
    "KS": "Kolmogorov-Smirnov distance",
    "LR+": "positive likelihood ratio",
    "LR−": "negative likelihood ratio",
    "MCC": "Matthews correlation coefficient",
    "NPV": "negative predictive value",
    "O:E": "ratio of observed to expected outcomes",
    "pAUC": "partial AUC",
    "PPV": "positive predictive value",
    "SD": "standard deviation",
    "Se": "sensitivity",
    "Sp": "specificity",
    "TN": "true negatives",
    "TP": "true positives",
    "TPR": "true positive rate",
}


def uses(text: str, term: str) -> bool:
    """Whether a text has a term as a word of its own, and not just after its own full name."""
    return bool(re.search(rf"(?<!\w){re.escape(term)}(?!\w)", text.replace(f"rate ({term})", "")))


def defined(glossary: Mapping[str, str]) -> list[str]:
    """One sentence, or none."""
    entries = [f"{term}, {glossary[term]}" for term in sorted(glossary, key=str.casefold)]
    return ["; ".join(entries) + "."] * bool(entries)
