"""Seeded simulations of the settings where a simpler default undercovers or rejects too often."""

import numpy as np
import pytest
from scipy.special import ndtr, ndtri

from rocplots import stats


@pytest.mark.filterwarnings("ignore:The AUC of")
def test_mean_auc_over_folds_covers_chance_for_a_useless_model():
    generator, labels, folds = np.random.default_rng(0), np.arange(100) < 50, np.arange(100) % 5
    is_covered = []
    for features in generator.normal(size=(300, 100, 8)):
        scores = np.empty(100)
        for is_test in (folds == fold for fold in range(5)):
            means = [features[~is_test & (labels == value)].mean(axis=0) for value in (True, False)]
            scores[is_test] = features[is_test] @ (means[0] - means[1])
        interval = stats.cv_roc(labels, scores, folds=folds).auc_interval()
        is_covered.append(interval.low <= 0.5 <= interval.high)
    assert np.mean(is_covered) >= 0.91


def test_joint_paired_test_holds_its_size_with_seven_models_and_32_positives():
    generator, labels = np.random.default_rng(0), np.arange(232) < 32
    p_values = []
    for noise in generator.normal(size=(300, 8, 232)):
        scores = {str(index): noise[index] + noise[7] + 1.5 * labels for index in range(7)}
        p_values.append(stats.compare(labels, scores).p_value)
    assert 0.02 <= np.mean(np.less(p_values, 0.05)) <= 0.08


def test_joint_paired_test_detects_a_small_difference_between_close_models():
    generator, labels = np.random.default_rng(0), np.arange(600) < 300
    noise = generator.normal(size=(3, 600))
    scores = {"a": noise[0] + labels, "b": noise[0] + 0.1 * noise[1] + 0.9 * labels}
    comparison = stats.compare(labels, scores | {"c": noise[2] + labels})
    assert comparison.pair("a", "b").p_value < 1e-6
    assert comparison.p_value < 1e-6
    assert "Krishnamoorthy and Yu 2004" in comparison.joint_method.citation


def test_joint_paired_test_of_more_models_than_cases_inverts_no_covariance():
    generator, labels = np.random.default_rng(0), np.arange(200) < 30
    scores = {str(index): generator.normal(size=200) + labels for index in range(35)}
    comparison = stats.compare(labels, scores)
    assert "ANOVA-type statistic" in comparison.joint_method.details
    assert 0 < comparison.p_value < 1


def test_sensitivity_covers_on_a_steep_curve_with_few_false_positives():
    generator, labels = np.random.default_rng(0), np.arange(400) < 300
    fpr = np.array([0.02, 0.05, 0.06, 0.1])
    expected = ndtr((0.7 + ndtri(fpr)) * 3)
    is_covered = []
    for noise in generator.normal(size=(400, 400)):
        band = stats.roc(labels, np.where(labels, 0.7 + noise / 3, noise)).band(fpr=fpr)
        is_covered.append((band.low <= expected) & (expected <= band.high))
    assert np.mean(is_covered, axis=0).min() >= 0.91


def test_lower_limit_is_zero_until_an_order_statistic_bounds_the_threshold():
    # 0.95 ** 71 > 0.025 > 0.95 ** 72
    for negative_count, is_bounded in [(71, False), (72, True)]:
        labels = np.arange(50 + negative_count) < 50
        scores = np.random.default_rng(0).normal(size=len(labels)) + 3 * labels
        interval = stats.roc(labels, scores).sensitivity_interval(0.95)
        assert (interval.low > 0) == is_bounded
        assert ("Wilks 1941" in interval.method.citation) != is_bounded
        assert stats.roc(~labels, -scores).specificity_interval(0.95) == interval


def test_joint_paired_test_at_a_horizon_without_censoring_is_the_binary_one():
    generator, labels = np.random.default_rng(0), np.arange(1000) < 40
    scores = {name: generator.normal(size=1000) + labels for name in "abcde"}
    expected = stats.compare(labels, scores)
    timed = stats.compare(labels, scores, time=np.where(labels, 1, 9), horizon=5)
    assert timed.joint_method.options["df"] == pytest.approx(
        expected.joint_method.options["df"], rel=0.01
    )
    assert timed.p_value == pytest.approx(expected.p_value, abs=0.02)
