"""Names and stray values are diagnosed alike for binary outcomes, lazy frames and reads."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.metrics import roc_auc_score

import rocplots as rp
from rocplots import stats


@pytest.fixture
def cohort():
    rng = np.random.default_rng(0)
    status = rng.choice(["Alive", "Dead", "Transplant"], 300)
    return pd.DataFrame(
        {"status": status, "days": rng.integers(1, 900, 300), "risk": rng.normal(status == "Dead")}
    )


def compute_horizon_roc(data):
    options = {"pos_label": "Dead", "censored": "Alive", "time": "days", "horizon": 400}
    return stats.roc("status", "risk", data=data, **options)


def test_a_binary_outcome_named_for_censoring_requires_pos_label(cohort):
    cohort["CNSR"] = cohort["survived"] = (cohort["status"] != "Dead").astype(int)
    with pytest.raises(rp.InputError, match="pos_label=0"):
        stats.roc("CNSR", "risk", data=cohort)
    expected = roc_auc_score(cohort["status"] == "Dead", cohort["risk"])
    assert stats.roc("CNSR", "risk", data=cohort, pos_label=0).auc == pytest.approx(expected)
    assert stats.roc("survived", "risk", data=cohort, direction="lower").auc == pytest.approx(
        expected
    )


@pytest.mark.parametrize("is_lazy", [False, True])
def test_a_rare_competing_status_warns(cohort, is_lazy):
    cohort.loc[0, "status"] = "Died"
    with pytest.warns(rp.RocplotsWarning, match="'Died', of only 1 "):
        compute_horizon_roc(pl.from_pandas(cohort).lazy() if is_lazy else cohort)


def test_the_rarer_spelling_is_reported(cohort):
    cohort.loc[0, "status"] = "Transplnt"
    with pytest.raises(rp.InputError, match="status 'Transplnt' would be"):
        compute_horizon_roc(cohort)


def test_a_stray_word_among_yes_no_reads_is_named():
    reads = {"a": ["No", "Yes", "No", "Yes"], "b": ["No", "Equivocal", "Yes", "Yes"]}
    with pytest.raises(rp.InputError, match="and also 'Equivocal'"):
        stats.reader_study([0, 0, 1, 1], reads)


def test_integer_groups_with_missing_values_keep_their_names(cohort):
    cohort["stage"] = np.tile([1, 2, np.nan], 100)
    options = {"data": cohort, "by": "stage", "nan_policy": "omit", "train": 1.0, "order": [2]}
    plot = rp.plot_roc(cohort["status"] == "Dead", "risk", **options)
    assert list(plot.stats) == ["2", "1"]
