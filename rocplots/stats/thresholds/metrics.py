"""The metrics of a 2 x 2 table, each written once, for one cut-off or for arrays of them."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from fractions import Fraction
from inspect import signature
from typing import Any

import numpy as np

from rocplots.inputs import Array, InputError, check_fraction, check_positive, listing, one_of

#: A metric is a numerator and a denominator, so that near-ties can be settled in whole numbers.
type Ratio = tuple[Any, Any]


@dataclass(frozen=True, eq=False)
class Counts:
    """Arrays of 2 x 2 tables. Every metric is an attribute, such as ``counts.sensitivity``.

    Attributes
    ----------
    tp, fp : ndarray
        True and false positives.
    pos, neg : ndarray or float
        The sizes of the two classes.
    threshold : ndarray or None
    """

    tp: Any
    fp: Any
    pos: Any
    neg: Any
    threshold: Any = None

    @property
    def fn(self) -> Any:
        """False negatives."""
        return self.pos - self.tp

    @property
    def tn(self) -> Any:
        """True negatives."""
        return self.neg - self.fp

    def metric(self, name: str, **params: Any) -> Array:
        """Return a metric of `METRICS` for each table. Where it is undefined, it is NaN.

        Parameters
        ----------
        name, **params
            As in `ROC.metric`.

        Returns
        -------
        ndarray
        """
        check_params(name, params)
        # Products of counts would overflow as integers.
        cells = (np.asarray(cell, dtype=float) for cell in (self.tp, self.fp, self.pos, self.neg))
        with np.errstate(divide="ignore", invalid="ignore"):
            numerator, denominator = METRICS[name](Counts(*cells), **params)
            values: Array = numerator / denominator
        return np.copysign(np.sqrt(np.abs(values)), values) if name in _SQUARED else values

    def __getattr__(self, name: str) -> Array:
        if name not in METRICS:
            raise AttributeError(f"There is no metric {name!r}. Use one of {listing(METRICS, 40)}.")
        return self.metric(name)


def _split(value: float | Fraction) -> Ratio:
    return (value.numerator, value.denominator) if isinstance(value, Fraction) else (value, 1)


def _reweight_classes(t: Counts, prevalence: float | None) -> Counts:
    """Return tables with the same TPR and FPR, whose share of positives is `prevalence`."""
    if prevalence is None:
        return t
    pos_share, neg_share = _class_shares(t, prevalence)
    pos_weight, neg_weight = pos_share * t.neg, neg_share * t.pos
    return Counts(t.tp * pos_weight, t.fp * neg_weight, t.pos * pos_weight, t.neg * neg_weight)


def _accuracy(t: Counts, prevalence: float | None = None) -> Ratio:
    t = _reweight_classes(t, prevalence)
    return t.tp + t.tn, t.pos + t.neg


def _positive_rate(t: Counts, prevalence: float | None = None) -> Ratio:
    t = _reweight_classes(t, prevalence)
    return t.tp + t.fp, t.pos + t.neg


def _f1(t: Counts, prevalence: float | None = None) -> Ratio:
    return _fbeta(t, 1, prevalence)


def _fbeta(t: Counts, beta: float = 1, prevalence: float | None = None) -> Ratio:
    t = _reweight_classes(t, prevalence)
    recall, precision = (part**2 for part in _split(beta))
    return (recall + precision) * t.tp, recall * t.pos + precision * (t.tp + t.fp)


def _mcc(t: Counts, prevalence: float | None = None) -> Ratio:
    t = _reweight_classes(t, prevalence)
    covariance = t.tp * t.neg - t.fp * t.pos
    spread = (t.tp + t.fp) * (t.tn + t.fn) * t.pos * t.neg
    return covariance * abs(covariance), spread + (spread == 0)


def _class_shares(t: Counts, prevalence: float | None) -> Ratio:
    """Return two numbers in the ratio of positives to negatives."""
    if prevalence is None:
        return t.pos, t.neg
    part, whole = _split(prevalence)
    return part, whole - part


def _cost(t: Counts, cost: float = 1, prevalence: float | None = None) -> Ratio:
    (miss, alarm), (ill, well) = _split(cost), _class_shares(t, prevalence)
    total = miss * ill * t.fn * t.neg + alarm * well * t.fp * t.pos
    return total, alarm * (ill + well) * t.pos * t.neg


def _ppv(t: Counts, prevalence: float | None = None) -> Ratio:
    ill, well = (1, 1) if prevalence is None else (prevalence / t.pos, (1 - prevalence) / t.neg)
    return ill * t.tp, ill * t.tp + well * t.fp


def _npv(t: Counts, prevalence: float | None = None) -> Ratio:
    return _ppv(Counts(t.tn, t.fn, t.neg, t.pos), None if prevalence is None else 1 - prevalence)


METRICS: dict[str, Callable[..., Ratio]] = {
    "sensitivity": lambda t: (t.tp, t.pos),
    "specificity": lambda t: (t.tn, t.neg),
    "fpr": lambda t: (t.fp, t.neg),
    "fnr": lambda t: (t.fn, t.pos),
    "ppv": _ppv,
    "npv": _npv,
    "f1": _f1,
    "fbeta": _fbeta,
    "youden": lambda t: (t.tp * t.neg - t.fp * t.pos, t.pos * t.neg),
    "accuracy": _accuracy,
    "balanced_accuracy": lambda t: (t.tp * t.neg + t.tn * t.pos, 2 * t.pos * t.neg),
    "mcc": _mcc,
    "lr_pos": lambda t: (t.tp * t.neg, t.fp * t.pos),
    "lr_neg": lambda t: (t.fn * t.neg, t.tn * t.pos),
    "positive_rate": _positive_rate,
    # The distance to the top left corner.
    "closest": lambda t: ((t.fn * t.neg) ** 2 + (t.fp * t.pos) ** 2, (t.pos * t.neg) ** 2),
    # The expected cost per case, when a false negative costs `cost` false positives.
    "cost": _cost,
}
METRICS |= {"tpr": METRICS["sensitivity"], "recall": METRICS["sensitivity"], "precision": _ppv}

#: The metrics that depend on the prevalence, and so take it as a parameter.
PREVALENCE_METRICS = tuple(
    name for name, metric in METRICS.items() if "prevalence" in signature(metric).parameters
)

#: These ratios are the square of the metric, with its sign.
_SQUARED = ("mcc", "closest")


def check_params(name: str, params: dict[str, Any]) -> None:
    """Refuse an unknown metric, or a parameter that it does not take or cannot use."""
    one_of("metric", name, METRICS)
    for param, value in params.items():
        known = list(signature(METRICS[name]).parameters)[1:]
        if param not in known:
            takes = f"It takes {listing(known)}." if known else "Leave it out."
            raise InputError(f"{name!r} has no option {param}=. {takes}")
        if param != "prevalence":
            check_positive(param, value)
        elif value is not None:
            check_fraction(param, value, ends=False)


@dataclass(frozen=True, repr=False)
class OperatingPoint:
    """One cut-off, its 2 x 2 table and its metrics.

    Attributes
    ----------
    threshold : float
        A case is positive from this score on, inclusive.
    tp, fp, tn, fn : int
        Numbers of cases, whatever their sampling weights.
    sensitivity, specificity, fpr, tpr, ppv, npv, f1, youden, accuracy, mcc, lr_pos, lr_neg : float
        NaN where undefined, as is the PPV when nobody is positive.
    threshold_gap : float
        The nearest observed score on the negative side, or an infinity. Any number from there,
        exclusive, to `threshold` gives the same table.
    table : Counts
        The table that the metrics come from, which is weighted if the cases are.
    """

    threshold: float
    tp: int
    fp: int
    tn: int
    fn: int
    sensitivity: float
    specificity: float
    fpr: float
    tpr: float
    ppv: float
    npv: float
    f1: float
    youden: float
    accuracy: float
    mcc: float
    lr_pos: float
    lr_neg: float
    threshold_gap: float
    table: Counts = field(compare=False)

    @classmethod
    def of(cls, table: Counts, cases: Counts, threshold_gap: float) -> OperatingPoint:
        """Return the point of a single table, and of the numbers of `cases` in it.

        Parameters
        ----------
        table, cases : Counts
        threshold_gap : float

        Returns
        -------
        OperatingPoint
        """
        names = [field.name for field in fields(cls) if field.name in METRICS]
        values: dict[str, Any] = {name: float(table.metric(name)) for name in names}
        cells = (cases.tp, cases.fp, cases.tn, cases.fn)
        return cls(table.threshold, *cells, **values, threshold_gap=threshold_gap, table=table)

    def metric(self, name: str, **params: Any) -> float:
        """Return any metric that `ROC.metric` knows, such as ``metric("fbeta", beta=2)``.

        Parameters
        ----------
        name, **params
            As in `ROC.metric`.

        Returns
        -------
        float
        """
        return float(self.table.metric(name, **params))

    def as_dict(self) -> dict[str, float]:
        """Return the threshold, the four counts and the metrics, by name.

        Returns
        -------
        dict
        """
        return {k: v for k, v in vars(self).items() if k not in ("threshold_gap", "table")}

    def __repr__(self) -> str:
        return (
            f"OperatingPoint(threshold={self.threshold!r}, sensitivity={self.sensitivity:.4g}, "
            f"specificity={self.specificity:.4g}, tp={self.tp}, fp={self.fp}, "
            f"tn={self.tn}, fn={self.fn})"
        )
