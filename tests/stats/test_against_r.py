"""Each default interval and test, against tests/reference/make_default_values.R."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from rocplots import stats

REFERENCE = Path(__file__).parents[1] / "reference"
STUDY = pd.read_csv(REFERENCE / "study.csv")
STUDY["separated"] = STUDY.a + 100 * STUDY.y
VALUES = {
    quantity: np.array(values.split(), dtype=float)
    for quantity, values in pd.read_csv(REFERENCE / "default_values.csv", comment="#").to_numpy()
}
FEW = STUDY[STUDY.site == 2]
KINDS = "kind", ["kind_1", "kind_2", "kind_3"]
CLUSTERS, WEIGHTS = {"cluster": "patient"}, {"sample_weight": "weight"}


def of(function, score="a", data=STUDY, **options):
    return function("y", score, data=data, **options)


def limits(interval):
    return np.ravel([interval.low, interval.high], order="F")


def auc(score="a", **options):
    return limits(of(stats.roc, score, **options).auc_interval())


def macro_auc(lift):
    scores = STUDY[KINDS[1]].to_numpy() + lift * np.eye(3)[STUDY.kind - 1]
    return limits(stats.multiclass_roc(STUDY.kind, scores).macro.auc_interval())


def get_repeated_fold_limits():
    repeats = pd.concat(
        STUDY.assign(run=score, score=STUDY[score], fold=STUDY[folds], case=STUDY.index)
        for score, folds in (("a", "fold"), ("b", "kind"))
    )
    curve = of(stats.cv_roc, "score", repeats, folds="fold", run="run", case="case")
    return limits(curve.auc_interval())


def difference(score=("a", "c"), **options):
    pair = of(stats.compare, list(score), **options).pairs[0]
    return pair.low, pair.high, pair.p_value


def joint(**options):
    return [of(stats.compare, ["a", "b", "c"], **options).p_value]


def at_cutoff(metric, prevalence=None, **options):
    return limits(of(stats.roc, **options).cutoff(0.5, prevalence).intervals[metric])


def f1():
    band = of(stats.threshold_metrics).band("f1")
    return limits(band).reshape(-1, 2)[np.count_nonzero(band.thresholds >= 0.5) - 1]


def fixed_width():
    """Where the band's edges are the curve moved by a fixed step, find that step."""
    curve, grid = of(stats.roc), np.linspace(0.3, 0.6, 200)
    band, slope = (
        curve.band("simultaneous", n_boot=4000, fpr=grid),
        np.sqrt(curve.n_neg / curve.n_pos),
    )
    steps = np.linspace(0.02, 0.3, 1000)
    misfits = [
        np.abs(np.interp(grid, curve.fpr + step, curve.tpr - slope * step) - band.low).mean()
        + np.abs(
            np.interp(grid, curve.fpr - step, curve.tpr + slope * step).clip(0, 1) - band.high
        ).mean()
        for step in steps
    ]
    assert min(misfits) < 0.002
    return steps[np.argmin(misfits)] * np.array([1, slope])


def net_benefit(**options):
    return limits(of(stats.decision_curve, "risk", thresholds=[0.3], **options).band(n_boot=10_000))


def get_benefit_difference_limits():
    first, second = (
        stats.decision_curve(STUDY.y, risk, thresholds=[0.3, 0.9])
        for risk in (STUDY.risk, expit(1.6 * STUDY.b - 1.7))
    )
    difference = first.difference(second, paired=True)
    assert "Agresti and Min 2005" in difference.method.citation
    return limits(difference)


def calibration(**options):
    return of(stats.calibration, "risk", **options)


def calibration_curve(**options):
    fit = calibration(**options)
    return [np.interp([0.1, 0.5, 0.8], fit.risk, y) for y in (fit.observed, fit.low, fit.high)]


FOUND = {
    "auc": auc,
    "auc_thin": lambda: auc("strong"),
    "auc_separated": lambda: auc("separated"),
    "auc_separated_clusters": lambda: auc("separated", **CLUSTERS),
    "auc_clusters": lambda: auc(**CLUSTERS),
    "auc_weights": lambda: auc(**WEIGHTS),
    "partial_auc": lambda: limits(of(stats.roc).partial_auc_interval((0, 0.15))),
    "partial_auc_thin": lambda: limits(of(stats.roc, "strong").partial_auc_interval((0, 0.15))),
    "partial_auc_separated": lambda: limits(
        of(stats.roc, "separated").partial_auc_interval((0, 0.15))
    ),
    "macro_auc": lambda: macro_auc(0),
    "macro_auc_thin": lambda: macro_auc(2),
    "macro_auc_separated": lambda: macro_auc(100),
    "cross_validated_auc": lambda: limits(of(stats.cv_roc, folds="fold").auc_interval()),
    "repeated_folds_auc": get_repeated_fold_limits,
    "paired": difference,
    "paired_few": lambda: difference(data=FEW),
    "paired_clusters": lambda: difference(**CLUSTERS),
    "paired_weights": lambda: difference(**WEIGHTS),
    "joint": joint,
    "joint_delong": lambda: joint(method="delong"),
    "joint_few": lambda: joint(data=FEW),
    "joint_clusters": lambda: joint(**CLUSTERS),
    "unpaired": lambda: difference(["a"], by="site", compare=(1, 3)),
    "joint_unpaired": lambda: [of(stats.compare, by="site").p_value],
    "sensitivity_at": lambda: limits(
        of(stats.roc).band(fpr=[0.005, 0.02, 0.04, 0.1, 0.25, 0.5, 0.9, 0.98, 0.995])
    ),
    "sensitivity_at_chance": lambda: limits(of(stats.roc, "kind_1").band(fpr=[0.96])),
    "specificity_at": lambda: limits(of(stats.roc).specificity_interval(0.8)),
    "sensitivity_at_clusters": lambda: limits(
        of(stats.roc, **CLUSTERS).sensitivity_interval(0.7, n_boot=10_000)
    ),
    "fixed_width": fixed_width,
    "equal_error_rate": lambda: limits(of(stats.det).eer_interval()),
    "sensitivity": lambda: at_cutoff("sensitivity"),
    "ppv": lambda: at_cutoff("ppv"),
    "lr_pos": lambda: at_cutoff("lr_pos"),
    "lr_neg": lambda: at_cutoff("lr_neg"),
    "ppv_at_prevalence": lambda: at_cutoff("ppv", 0.05),
    "npv_at_prevalence": lambda: at_cutoff("npv", 0.05),
    "sensitivity_clusters": lambda: at_cutoff("sensitivity", **CLUSTERS),
    "sensitivity_separated_clusters": lambda: at_cutoff(
        "sensitivity", score="separated", **CLUSTERS
    ),
    "sensitivity_weights": lambda: at_cutoff("sensitivity", **WEIGHTS),
    "specificity_weights": lambda: at_cutoff("specificity", **WEIGHTS),
    "npv_weights": lambda: at_cutoff("npv", **WEIGHTS),
    "ks": lambda: limits(of(stats.gains).ks_interval()),
    "ks_weak_low": lambda: stats.gains(STUDY.y, STUDY.b + 0.4 * (1 - STUDY.y)).ks_interval().low,
    "benefit_difference": get_benefit_difference_limits,
    "f1": f1,
    "net_benefit": net_benefit,
    "net_benefit_clusters": lambda: net_benefit(**CLUSTERS),
    "average_precision": lambda: limits(of(stats.precision_recall, "c").interval()),
    "average_precision_separated": lambda: limits(
        of(stats.precision_recall, "separated").interval()
    ),
    "macro_average_precision": lambda: limits(
        stats.multiclass_precision_recall(*KINDS, data=STUDY).macro.interval()
    ),
    "gain": lambda: limits(of(stats.gains).gain_interval(0.3)),
    "brier": lambda: limits(calibration().brier_interval),
    "slope": lambda: limits(calibration().slope_interval),
    "slope_clusters": lambda: limits(calibration(**CLUSTERS).slope_interval),
    "slope_weights": lambda: limits(calibration(**WEIGHTS).slope_interval),
    "in_the_large": lambda: limits(calibration().intercept_interval),
    "in_the_large_clusters": lambda: limits(calibration(**CLUSTERS).intercept_interval),
    "knots": lambda: calibration().method.options["knots"],
    "calibration_curve": calibration_curve,
    "calibration_curve_clusters": lambda: calibration_curve(**CLUSTERS),
}
TOLERANCES = {
    # These are found on a grid, or from pooled risks.
    "unpaired": 1e-5,
    "sensitivity_at": 1e-3,
    "sensitivity_at_chance": 1e-3,
    "specificity_at": 1e-3,
    "equal_error_rate": 2e-3,
    "f1": 3e-4,
    "net_benefit": 3e-4,
    "knots": 5e-3,
    "calibration_curve": 5e-4,
    "calibration_curve_clusters": 5e-4,
    # Two bootstraps differ by their draws.
    "fixed_width": 5e-3,
    "net_benefit_clusters": 4e-3,
    "sensitivity_at_clusters": 4e-3,
}


@pytest.mark.parametrize("quantity", FOUND)
def test_matches_r(quantity):
    found = np.ravel(FOUND[quantity]())
    np.testing.assert_allclose(found, VALUES[quantity], rtol=0, atol=TOLERANCES.get(quantity, 1e-6))


def test_a_chosen_threshold_has_percentile_limits_on_request():
    found = of(stats.roc).cutoff("youden", n_boot=10_000, method="bootstrap").intervals["threshold"]
    lowest, low, high, highest = VALUES["threshold"]
    assert lowest <= found.low <= low
    assert high <= found.high <= highest


def test_every_value_is_tested():
    assert set(VALUES) == {*FOUND, "threshold"}
