"""Reader studies, against the analysis of variance written out over a refitted jackknife."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import optimize
from scipy.special import logit
from scipy.stats import chi2, f, norm, t
from sklearn.metrics import roc_auc_score
from statsmodels.stats.contingency_tables import mcnemar

import rocplots as rp
from rocplots import stats
from tests.examples import reads, reads_by_column

LONG = {"reader": "reader", "case": "case", "model": "modality"}
READS, WIDE, READERS = reads(), reads_by_column(), [f"R{at}" for at in range(1, 6)]
MEASURES = {
    "auc": roc_auc_score,
    "sensitivity": lambda ill, rating: (rating[ill] >= 3).mean(),
    "specificity": lambda ill, rating: (rating[~ill] < 3).mean(),
}


def analysis(ill, ratings, measure):
    """From ratings by modality, reader and case: estimates, MS(T:R) and covariances."""
    k, r, n = ratings.shape
    flat = ratings.reshape(k * r, n)
    left_out = [[measure(np.delete(ill, i), np.delete(own, i)) for i in range(n)] for own in flat]
    covariance = np.cov(left_out, bias=True) * (n - 1)
    modality, reader = (np.equal.outer(each, each) for each in np.divmod(np.arange(k * r), r))
    kinds = product((reader, ~reader), (modality, ~modality))
    values = np.reshape([measure(ill, own) for own in flat], (k, r))
    residuals = values - values.mean(axis=0) - values.mean(axis=1)[:, None] + values.mean()
    means = [covariance[a & b].mean() for a, b in kinds]
    return values, (residuals**2).sum() / (k - 1) / (r - 1), means, covariance


@pytest.mark.parametrize("metric", MEASURES)
@pytest.mark.parametrize("shifts", [(1.3, 1.8), (1.0, 1.2, 1.7)])
def test_random_and_fixed_readers_follow_the_analysis_of_variance(metric, shifts):
    data, k, r = reads(3, shifts, 36, seed=len(shifts)), len(shifts), 3
    ratings = data["rating"].to_numpy().reshape(k, r, -1)
    values, interaction, parts, covariance = analysis(
        data["ill"].to_numpy()[:36], ratings, MEASURES[metric]
    )
    (error, cov1, cov2, cov3), means = parts, values.mean(axis=1)
    gap, spread = means[1] - means[0], r * means.var(ddof=1)
    study = stats.reader_study(
        "ill", "rating", data=data.sample(frac=1, random_state=0), cutoff=3, **LONG
    )

    denominator = interaction + r * max(cov2 - cov3, 0)
    df, se = denominator**2 / interaction**2 * (k - 1) * (r - 1), np.sqrt(2 * denominator / r)
    pair = study.pair("Aided", "Unaided", metric)
    expected = gap, gap + t.isf(0.025, df) * se, 2 * t.sf(abs(gap) / se, df), df
    assert_allclose([pair.difference, pair.high, pair.p_value, pair.method.options["df"]], expected)
    assert study.joint_test(metric).p_value == pytest.approx(f.sf(spread / denominator, k - 1, df))
    found = study.non_inferiority("Aided", "Unaided", 0.05, metric).p_value
    assert found == pytest.approx(t.sf((gap + 0.05) / se, df))

    between, shared = values[0].var(ddof=1), covariance[:r, :r][~np.eye(r, dtype=bool)].mean()
    total = between + r * max(shared, 0)
    half_width = t.isf(0.025, total**2 / between**2 * (r - 1)) * np.sqrt(total / r)
    symmetric = stats.reader_study("ill", "rating", data=data, cutoff=3, ci="delong", **LONG)
    assert symmetric.interval("Unaided", metric).low == pytest.approx(means[0] - half_width)
    interval = study.interval("Unaided", metric)
    logit_half_width = half_width / (means[0] * (1 - means[0]))
    assert_allclose(
        logit([interval.low, interval.high]) - logit(means[0]),
        [-logit_half_width, logit_half_width],
    )

    fixed = stats.reader_study("ill", "rating", data=data, cutoff=3, fixed_readers=True, **LONG)
    denominator = error - cov1 + (r - 1) * max(cov2 - cov3, 0)
    expected = chi2.sf((k - 1) * spread / denominator, k - 1)
    assert fixed.joint_test(metric).p_value == pytest.approx(expected)


def test_an_algorithm_is_a_modality_in_which_all_readers_agree():
    study = stats.reader_study("ill", [*READERS, "AI"], data=WIDE, standalone="AI")
    twice = stats.reader_study(
        "ill", {"Readers": READERS, "AI": dict.fromkeys("12345", "AI")}, data=WIDE
    )
    ours, theirs = (each.pair("AI", "Readers") for each in (study, twice))
    assert_allclose([ours.low, ours.p_value], [theirs.low, theirs.p_value])
    assert study.interval("AI").low == stats.roc("ill", "AI", data=WIDE).auc_interval().low


def test_long_and_wide_frames_agree():
    long = WIDE.melt(["case", "ill"], var_name="reader")
    found = stats.reader_study(
        "ill", "value", data=long, reader="reader", case="case", standalone="AI"
    )
    expected = stats.reader_study("ill", [*READERS, "AI"], data=WIDE, standalone="AI")
    pd.testing.assert_frame_equal(found.table(), expected.table())


def test_yes_or_no_is_a_rating_at_a_cutoff():
    said = stats.reader_study("ill", "yes", data=READS, **LONG)
    rated = stats.reader_study("ill", "rating", data=READS, cutoff=3, **LONG)
    turned = READS.assign(rating=6 - READS["rating"])
    lower = stats.reader_study("ill", "rating", data=turned, cutoff=3, direction="lower", **LONG)
    assert said.metrics == ("sensitivity", "specificity")
    for other in (rated, lower):
        assert said.pairs("specificity") == other.pairs("specificity")
    with pytest.raises(rp.InputError, match="has no AUC"):
        said.interval("Aided", "auc")


@pytest.mark.parametrize(
    ("rows", "keywords", "message"),
    [
        (
            READS.drop(index=100),
            {},
            "The case 10 has no row for the model 'Unaided', the reader 'R2'",
        ),
        (READS[:-90], {}, "no reads of 'R4' under 'Aided'"),
        (pd.concat([READS, READS[:1]]), {}, "reader 'R1'"),
        (READS, {"case": None}, "needs each row's case"),
        (READS, {"standalone": "AI"}, "but the readers are"),
        (READS, {"standalone": "R1"}, "other scores in each modality"),
        (READS, {"cluster": "case"}, "no method for cluster="),
        (READS, {"cutoff": "youden"}, "set beforehand"),
        (READS, {"cutoff": 0.5}, "its scores run from 1 to 5"),
        (READS[READS["reader"] == "R1"], {}, "One reader shows nothing"),
    ],
)
def test_a_faulty_design_is_named(rows, keywords, message):
    with pytest.raises(rp.InputError, match=message):
        stats.reader_study("ill", "rating", data=rows, **LONG | keywords)


def test_readers_who_never_err_get_no_interval():
    perfect = READS.assign(yes=READS["ill"])
    study = stats.reader_study("ill", "yes", data=perfect, **LONG)
    assert np.isnan([study.interval("Aided").low, study.pair("Aided", "Unaided").p_value]).all()


def score_statistic(only_a, only_b, n, null):
    def misfit(share):
        cells = [share + null, share, 1 - 2 * share - null]
        return -np.dot([only_a, only_b, n - only_a - only_b], np.log(cells))

    ends = max(0, -null) + 1e-12, (1 - null) / 2 - 1e-12
    share = optimize.minimize_scalar(misfit, bounds=ends, options={"xatol": 1e-12}).x
    return (only_a - only_b - n * null) / np.sqrt(n * (2 * share + null * (1 - null)))


@pytest.mark.parametrize(("only_a", "only_b"), [(12, 4), (5, 0), (1, 9), (0, 0)])
def test_two_tests_have_mcnemars_p_and_tangos_limits(only_a, only_b):
    cells, ill = [20, only_a, only_b, 6, 30], np.repeat([1, 0], [26 + only_a + only_b, 30])
    tests = {"a": np.repeat([1, 1, 0, 0, 0], cells), "b": np.repeat([1, 0, 1, 0, 0], cells)}
    pair = stats.mcnemar(ill, tests).pair("a", "b", "sensitivity")
    table = [[20, only_a], [only_b, 6]]
    expected = mcnemar(table, exact=False, correction=False).pvalue if only_a + only_b else 1
    assert pair.p_value == pytest.approx(expected)
    found = [score_statistic(only_a, only_b, ill.sum(), end) for end in (pair.low, pair.high)]
    assert_allclose(found, norm.isf([0.025, 0.975]), atol=1e-5)
    assert (
        stats.mcnemar(1 - ill, {n: 1 - each for n, each in tests.items()}).pair(
            "a", "b", "specificity"
        )
        == pair
    )


def test_a_stray_code_does_not_turn_yes_and_no_into_ratings():
    said = reads_by_column(column="yes")
    with pytest.raises(rp.InputError, match="but 'AI' has other values"):
        stats.reader_study("ill", [*READERS, "AI"], data=said)
    with pytest.raises(rp.InputError, match="but 'R2' has other values"):
        stats.reader_study("ill", READERS, data=said.assign(R2=said["R2"] + 1))
