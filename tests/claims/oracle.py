"""Counts, estimates, fits and thresholds, recomputed from the rows of a crossing.

Nothing here calls rocplots.
"""

from collections.abc import Callable, Iterator
from statistics import fmean
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

from tests.claims.crossings import COMBINATION, LEVELS, MARKERS, Crossing
from tests.claims.parsing import AVERAGES, Address

#: Maps a curve to the rows that its model was fitted on, or its threshold chosen on.
type Scope = Callable[[Address], Address]


def _compute_auc(rows: pd.DataFrame) -> float:
    return metrics.roc_auc_score(rows.is_case, rows.score, sample_weight=rows.w)


def _compute_curve(rows: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    return metrics.roc_curve(rows.is_case, rows.score, sample_weight=rows.w)[:2]


def _compute_partial_auc(rows: pd.DataFrame, max_fpr: float) -> float:
    fpr, tpr = _compute_curve(rows)
    inside = fpr <= max_fpr
    return np.trapezoid([*tpr[inside], np.interp(max_fpr, fpr, tpr)], [*fpr[inside], max_fpr])


def _compute_precision(rows: pd.DataFrame) -> float:
    return metrics.average_precision_score(rows.is_case, rows.score, sample_weight=rows.w)


#: By table column. Each takes the rows of one run or fold.
ESTIMATORS = frozendict(
    auc=_compute_auc,
    gini=lambda rows: 2 * _compute_auc(rows) - 1,
    ks=lambda rows: np.abs(np.subtract(*_compute_curve(rows))).max(),
    ap=_compute_precision,
    average_precision=_compute_precision,
    partial_auc=lambda rows: _compute_partial_auc(rows, 0.3),
    brier=lambda rows: np.average((rows.score - rows.is_case) ** 2, weights=rows.w),
)


def estimate_survival(times: Any, is_event: Any, weights: Any) -> Any:
    """Return Kaplan-Meier's estimate just after each of `times`, in their order."""
    at_risk = np.array([weights[times >= time].sum() for time in times])
    factors = np.where(is_event, 1 - weights / at_risk, 1)
    return np.array([factors[times <= time].prod() for time in times])


class Oracle:
    """`fit_scope` says where the combination was fitted. Follow-up times have no ties."""

    def __init__(self, crossing: Crossing, fit_scope: Scope | None) -> None:
        self._crossing, self._fit_scope = crossing, fit_scope
        keywords, rows = crossing.keywords, crossing.rows.copy()
        rows["count"] = rows["count"] if "counts" in keywords else 1
        rows["w"] = rows["count"] * (rows.weight if "sample_weight" in keywords else 1.0)
        rows["run"] = rows.run.fillna(0)
        rows["is_missing"] = rows.y.isna() | rows.score.isna()
        # A forest's section loses a case without a group, and its other rows keep it.
        rows["is_missing"] |= rows.sex.isna() & ("sections" not in keywords)
        # A missing value excludes all the rows that the design links to its case.
        unit = ["case"]
        unit += ["run"] if "run_without_case" in keywords else []
        unit += ["model"] if "model_without_case" in keywords else []
        unit += ["label"] if crossing.figure == "multilabel_roc" else []
        rows["is_excluded"] = rows.groupby(unit).is_missing.transform("any")
        self.all_rows = rows
        self._rows_by_address: dict[Address, pd.DataFrame] = {}

    def filter_rows(self, address: Address) -> pd.DataFrame:
        """Return the rows that `address` names, with those that are excluded."""
        rows = self.all_rows
        for column, value in address.items():
            if column != "horizon" and value not in AVERAGES:
                rows = rows[rows[column] == (MARKERS[0] if value == COMBINATION else value)]
        return rows

    def select_rows(self, address: Address) -> pd.DataFrame:
        """Return the analysed rows of a curve, with `is_case` and scores that rise with risk."""
        if address not in self._rows_by_address:
            self._rows_by_address[address] = self._prepare_rows(address)
        return self._rows_by_address[address]

    def _prepare_rows(self, address: Address) -> pd.DataFrame:
        rows = self.filter_rows(address)
        rows = rows[~rows.is_excluded].assign(is_case=lambda rows: rows.y == 1)
        if address.get("model") == COMBINATION:
            coefficients, intercept = self.fit_combination(address)
            rows["score"] = expit(rows[["score", MARKERS[1]]] @ coefficients + intercept)
        elif self.is_reversed(address):
            rows["score"] = -rows.score
        if "horizon" in address:
            rows["is_case"] &= rows.years <= address["horizon"]
            rows["case_weight"] = rows.w
            rows["w"] *= self._compute_censoring_weights(rows, address["horizon"])
        return rows

    def is_reversed(self, address: Address) -> bool:
        return address.get("model") in self._crossing.options.get("direction", ())

    @staticmethod
    def _compute_censoring_weights(rows: pd.DataFrame, horizon: float) -> np.ndarray:
        times, is_censored = rows.years.to_numpy(), rows.y.to_numpy() == 0
        survival = estimate_survival(times, is_censored, rows.w.to_numpy())
        at_horizon = survival[times <= horizon].min(initial=1)
        with np.errstate(divide="ignore"):
            return np.where(times > horizon, 1 / at_horizon, np.where(is_censored, 0, 1 / survival))

    def fit_combination(self, address: Address) -> tuple[np.ndarray, float]:
        """Return the coefficients and intercept of the regression that a curve uses."""
        assert self._fit_scope, "the text does not say where the combination was fitted"
        rows = self.filter_rows(self._fit_scope(address))
        rows = rows[~rows.is_excluded]
        model = LogisticRegression(alpha=0, solver="newton-cholesky", tol=1e-10)
        model.fit(rows[["score", MARKERS[1]]].to_numpy(), rows.y, sample_weight=rows.w)
        return model.coef_[0], model.intercept_[0]

    def split_replicates(self, address: Address) -> Iterator[pd.DataFrame]:
        """Yield the rows of each run, fold or reader whose estimates are averaged."""
        columns = ["run", "fold"] if "folds" in self._crossing.keywords else ["run"]
        columns += ["reader"] if self._crossing.figure == "readers" else []
        return (rows for _, rows in self.select_rows(address).groupby(columns))

    def estimate_replicates(self, column: str, address: Address) -> list[float]:
        """Return the estimate of `column` in each run, fold or reader."""
        if address.get("label") == "macro":
            classes = (address | {"label": label} for label in LEVELS["label"])
            return np.mean([self.estimate_replicates(column, c) for c in classes], axis=0).tolist()
        return [float(ESTIMATORS[column](rows)) for rows in self.split_replicates(address)]

    def estimate_mean(self, column: str, address: Address) -> float:
        return fmean(self.estimate_replicates(column, address))

    def average_over_runs(self, address: Address, compute: Callable[[pd.DataFrame], Any]) -> float:
        """Average `compute` over the runs. It gets one row for each case, with folds pooled."""
        runs = self.select_rows(address).groupby("run")
        return fmean(compute(rows.drop_duplicates("case")) for _, rows in runs)

    def count_cases(self, address: Address, query: str = "count > 0") -> float:
        return self.average_over_runs(address, lambda rows: rows.query(query)["count"].sum())

    def compute_prevalence(self, address: Address) -> float:
        """At a horizon this equals the Kaplan-Meier or Aalen-Johansen risk."""
        return self.average_over_runs(address, lambda r: np.average(r.is_case, weights=r.w))

    def compute_median_follow_up(self, address: Address) -> float:
        rows = self.select_rows(address)
        times = rows.years.to_numpy()
        survival = estimate_survival(times, rows.y.to_numpy() == 0, rows.case_weight.to_numpy())
        return times[survival <= 0.5 + 1e-12].min()


def compute_rates(rows: pd.DataFrame, thresholds: Any) -> tuple[np.ndarray, np.ndarray]:
    """Return sensitivity and specificity when scores of at least each threshold are positive."""
    is_called = rows.score.to_numpy() >= np.reshape(thresholds, (-1, 1)) - 1e-9
    is_case, weights = rows.is_case.to_numpy(), rows.w.to_numpy()
    return (
        is_called @ (weights * is_case) / (weights @ is_case),
        ~is_called @ (weights * ~is_case) / (weights @ ~is_case),
    )


def compute_net_benefit(rows: pd.DataFrame, threshold: float, prevalence: float | None) -> float:
    """`prevalence` is by default that of `rows`."""
    prevalence = prevalence or np.average(rows.is_case, weights=rows.w)
    [sensitivity], [specificity] = compute_rates(rows, threshold)
    odds = threshold / (1 - threshold)
    return sensitivity * prevalence - (1 - specificity) * (1 - prevalence) * odds
