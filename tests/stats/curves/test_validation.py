"""The O:E ratio, the ICI and differences in net benefit, against direct computations."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit, logit
from scipy.stats import t as student
from scipy.stats import ttest_rel

import rocplots as rp
from rocplots import stats
from tests.examples import three_models

Y, RISKS = three_models(400)
A, B, GRID = RISKS["Forest"], RISKS["Logistic"], [0.1, 0.3, 0.5]


def worth(risk, threshold):
    return (risk >= threshold) * np.where(Y, 1, -threshold / (1 - threshold))


@pytest.mark.parametrize("cluster", [None, np.arange(400) // 8])
def test_oe_ratio_is_a_poisson_offset_with_the_sandwich_variance(cluster):
    groups = np.arange(400) if cluster is None else cluster
    model = sm.GLM(Y * 1.0, np.ones(400), sm.families.Poisson(), offset=np.log(A))
    fit = model.fit(cov_type="cluster", cov_kwds={"groups": groups})
    reach = student.ppf(0.975, groups.max()) * fit.bse[0]
    found = stats.calibration(Y, A, cluster=cluster).oe_ratio_interval
    assert found.estimate == pytest.approx(Y.sum() / A.sum())
    assert [found.low, found.high] == pytest.approx(
        np.exp(fit.params[0] + np.array([-reach, reach]))
    )


def test_ici_is_the_mean_distance_of_the_curve_and_finds_a_known_one():
    fit = stats.calibration(Y, A)
    assert fit.ici == pytest.approx(
        np.abs(np.interp(A, fit.risk, fit.observed) - A).mean(), abs=1e-4
    )
    rng = np.random.default_rng(1)
    risk = expit(rng.normal(size=50_000))
    truth = expit(0.6 * logit(risk) - 0.3)
    found = stats.calibration(rng.random(50_000) < truth, risk).ici_interval
    assert found.low < np.abs(truth - risk).mean() < found.high < found.low + 0.01
    perfect = stats.calibration(rng.random(50_000) < risk, risk).ici_interval
    assert perfect.low == 0 < perfect.estimate


def test_a_paired_difference_is_a_paired_t_interval():
    first, second = (stats.decision_curve(Y, r, thresholds=GRID, case=range(400)) for r in (A, B))
    found = first.difference(second)
    for at, threshold in enumerate(GRID):
        expected = ttest_rel(worth(A, threshold), worth(B, threshold)).confidence_interval()
        assert [found.low[at], found.high[at]] == pytest.approx(list(expected))
    assert np.isnan(first.difference(first).low).all()


def test_pairing_goes_by_ids_and_a_stated_prevalence_by_class():
    order = np.random.default_rng(0).permutation(400)
    options = {"thresholds": [0.3], "prevalence": 0.1}
    first = stats.decision_curve(Y, A, case=range(400), **options)
    found = first.difference(stats.decision_curve(Y[order], B[order], case=order, **options))
    gaps = worth(A, 0.3) - worth(B, 0.3)
    variance = sum(s**2 * gaps[k].var(ddof=1) / k.sum() for s, k in ((0.1, Y == 1), (0.9, Y == 0)))
    assert found.paired
    assert found.high - found.difference == pytest.approx(student.ppf(0.975, 399) * variance**0.5)
    with pytest.raises(rp.InputError, match="thresholds"):
        first.difference(stats.decision_curve(Y, B))


def test_figures_give_them():
    models = {"A": A, "B": B}
    table = rp.plot_decision_curve(Y, models, thresholds=GRID).table("comparisons")
    assert table["difference"].tolist() == pytest.approx(
        [(worth(A, t) - worth(B, t)).mean() for t in GRID]
    )
    report = rp.plot_report(Y, models, thresholds=GRID)
    assert report.table("benefit_comparisons").equals(table)
    assert report.table()["oe_ratio"].tolist() == pytest.approx([Y.sum() / r.sum() for r in (A, B)])
    legend = rp.plot_calibration(Y, A, metrics=["oe_ratio", "ici"]).ax.get_legend()
    assert {"O:E (95% CI)", "ICI (95% CI)"} <= {text.get_text() for text in legend.get_texts()}
