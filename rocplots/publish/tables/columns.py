"""What each column is called, and how its values print."""

import math
import re
from collections.abc import Sequence
from numbers import Integral, Real

from rocplots.draw import Wording
from rocplots.draw.text.numbers import ABSENT, Kind
from rocplots.publish.prose.naming import capitalised
from rocplots.publish.tables.records import Record

#: The columns and metrics that ``percent=`` applies to.
RATES = (  # noqa: SIM905
    "sensitivity specificity tpr fpr fnr recall precision ppv npv accuracy balanced_accuracy "
    "f1 fbeta youden positive_rate eer gain fraction ks ks_fraction rate prevalence "
    "ppv_npv_prevalence share_between"
).split()

# fmt: off
_HEADINGS = {
    "n_pos": "Positives", "n_neg": "Negatives", "n": "n", "auc": "AUC", "auc_sd": "SD of AUC",
    "partial_auc": "Partial AUC", "partial_auc_mcclish": "McClish partial AUC",
    "threshold": "Cut-off", "tp": "TP", "fp": "FP", "tn": "TN", "fn": "FN", "ppv": "PPV",
    "npv": "NPV", "f1": "F1", "mcc": "MCC", "youden": "Youden's J", "lr_pos": "LR+",
    "lr_neg": "LR−", "fpr": "FPR", "tpr": "TPR", "fnr": "FNR", "eer": "EER", "ks": "KS",
    "a": "Model A", "b": "Model B", "difference": "A − B", "p_value": "p",
    "p_adjusted": "Holm p", "brier": "Brier score", "fbeta": "F-beta",
    "ppv_npv_prevalence": "Stated prevalence",
    "eer_threshold": "EER cut-off", "ks_threshold": "KS cut-off", "ks_fraction": "KS fraction",
    "binormal_auc": "Binormal AUC", "p_non_inferiority": "Non-inferiority p",
    "intercept": "Calibration-in-the-large", "ap": "AP", "col": "Panel", "row": "Panel row",
    "oe_ratio": "O:E", "ici": "ICI", "auc_corrected": "Corrected AUC", "name": "Model",
    "rule": "Chosen by", "slope": "Calibration slope",
    "n_between": "Cases between", "share_between": "Share between", "n_at_risk": "At risk",
    "n_competing": "Competing events", "n_censored": "Censored",
}
# fmt: on
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("difference", "net_benefit", "treat_all"), "difference"),
    **dict.fromkeys(("slope", "intercept", "lift", "lr_pos", "lr_neg", "oe_ratio"), "plain"),
    **dict.fromkeys(RATES, "rate"),
}


def limit_keys(key: str) -> tuple[str, str]:
    return ("low", "high") if key == "difference" else (f"{key}_low", f"{key}_high")


def heading(key: str, say: Wording) -> str:
    if key in ("group", "col", "row") and key in say.habits.columns:
        return capitalised(say.habits.columns[key])
    if key == "n_pos" and say.habits.is_timed:
        return say("Events")
    if key.endswith("_sd") and key not in _HEADINGS:
        return say("SD of {name}", name=heading(key.removesuffix("_sd"), say))
    if key.startswith("attainable_"):
        return say("Attainable {name}", name=heading(key.removeprefix("attainable_"), say))
    if fixed := re.fullmatch("([tf]pr)_at_([tf]pr)_(.*)", key):
        rate = (
            say.level(float(fixed[3])) if say.habits.percent else say.numbers.given(float(fixed[3]))
        )
        return say(f"{fixed[1].upper()} at {fixed[2].upper()} {{{fixed[2]}}}", **{fixed[2]: rate})
    if key.endswith("_oob"):
        return say("{name}, out of bag", name=heading(key.removesuffix("_oob"), say))
    return say(_HEADINGS.get(key, key.replace("_", " ").capitalize()))


def cells(
    records: Sequence[Record], key: str, limits: tuple[str, str] | None, say: Wording
) -> list[str]:
    """Estimates share a number of decimals."""
    texts = [_text(record, key, say) for record in records]
    numbers = [
        tuple(float(record.values.get(name, math.nan)) for name in (key, *(limits or ("", ""))))
        for record, text in zip(records, texts, strict=True)
        if text is None
    ]
    stem = key.removesuffix("_oob").removesuffix("_sd").partition("_at_")[0]
    kind = _KINDS.get(stem.removeprefix("attainable_"), "area")
    if key.endswith("_sd"):
        printed = iter(say.format_sds((row[0] for row in numbers), kind, say.numbers.places))
    else:
        printed = iter(say.column(numbers, kind, say.numbers.places))
    return [next(printed) if text is None else text for text in texts]


def _text(record: Record, key: str, say: Wording) -> str | None:
    """A cell's text, unless it is an estimate."""
    value = record.values.get(key)
    if key in record.printed:
        return " ".join(record.printed[key].splitlines())
    if isinstance(value, bool):
        return say("yes" if value else "no")
    if not isinstance(value, Real):
        return ABSENT if value is None else " ".join(str(value).splitlines())
    if key.startswith("p_"):
        return say.numbers.p_value(float(value))
    if key == "threshold" and record.is_of_risks and say.habits.percent:
        return say.level(float(value))
    if key.endswith("threshold"):
        return say.numbers.localise(str(value)) if math.isfinite(value) else ABSENT
    if isinstance(value, Integral) or key in ("tp", "fp", "tn", "fn", "count", "n_between"):
        return ABSENT if math.isnan(value) else say.numbers.count(float(value))
    return None
