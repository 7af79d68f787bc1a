"""Names, dates and excluded rows in a lazy frame, and the remedies that its errors give."""

import datetime as dt
import re
from zoneinfo import ZoneInfo

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.metrics import roc_auc_score

import rocplots as rp
from rocplots import InputError, stats
from rocplots.inputs import limits
from rocplots.inputs.engines import binning


def generate_table(row_count=6000):
    rng = np.random.default_rng(0)
    labels, shared = rng.random(row_count) < 0.3, rng.normal(size=row_count)
    risks = {
        name: 1 / (1 + np.exp(1 - labels - shared - rng.normal(size=row_count))) for name in "ab"
    }
    return pd.DataFrame({"y": labels.astype(int), **risks, "id": np.arange(row_count)})


def collect_rows(frame):
    if isinstance(frame, duckdb.DuckDBPyRelation):
        return frame.df()
    return frame.collect() if isinstance(frame, pl.LazyFrame) else frame.toPandas()


def compute_delong_variance(labels, first, second):
    """Return the variance of a difference of AUCs, from all pairs of cases."""
    wins = [scores[labels == 1, None] > scores[labels == 0] for scores in (first, second)]
    placements = [wins[0].mean(axis) - wins[1].mean(axis) for axis in (0, 1)]
    return sum(values.var(ddof=1) / len(values) for values in placements)


@pytest.mark.parametrize("incomplete", ["a", "b"])
def test_paired_test_uses_only_rows_with_both_scores(lazy, binned, incomplete):
    table = generate_table()
    table.loc[table.id % 5 < 3, incomplete] = None
    pair = stats.compare("y", ["a", "b"], "delong", data=lazy(table), nan_policy="omit").pairs[0]
    variance = compute_delong_variance(*table.dropna()[["y", "a", "b"]].to_numpy().T)
    assert (pair.high - pair.low) / 2 == pytest.approx(1.959964 * variance**0.5, rel=1e-3)


def test_nan_that_parquet_statistics_omit_is_missing(binned, tmp_path):
    table, path = generate_table().assign(w=1.0), tmp_path / "table.parquet"
    table.loc[:9, "a"], table.loc[10:14, "w"] = np.nan, np.nan
    pl.from_pandas(table, nan_to_null=False).write_parquet(path)
    for options in ({}, {"sample_weight": "w"}, {"counts": "w"}):
        curves = stats.compare(
            "y", ["a", "b"], data=duckdb.read_parquet(str(path)), nan_policy="omit", **options
        ).curves
        assert [curve.n for curve in curves.values()] == [5985 if options else 5990] * 2


def test_label_of_only_excluded_rows_is_not_a_class(lazy, binned):
    table = generate_table().assign(count=1)
    table.loc[:9, ["y", "a"]] = -1, None
    table.loc[10:19, ["y", "count"]] = -2, 0
    actual, expected = (
        stats.compare("y", ["a", "b"], data=data, counts="count", nan_policy="omit").p_value
        for data in (lazy(table), table)
    )
    assert actual == pytest.approx(expected, abs=1e-3)


def test_bins_do_not_separate_models_that_rank_alike(lazy, binned):
    table = generate_table(20_000).assign(b=lambda table: np.log(table.a) ** 3)
    pair = stats.compare("y", ["a", "b"], data=lazy(table)).pairs[0]
    assert np.isnan(pair.p_value)
    assert "within the error bound" in pair.note
    assert stats.compare("y", ["a", "b"], data=lazy(table.assign(b=table.a))).p_value == 1


@pytest.mark.parametrize("name", ["^a$", "*", "A", "", 'a"', "a.b"])
def test_column_name_is_not_parsed(name):
    table = generate_table(50)
    frame = pl.DataFrame({"y": table.y, "a": table.a, "b": table.b}).rename({"b": name})
    inputs = [frame, frame.lazy()]
    if name:
        quoted = name.replace('"', '""')
        inputs.append(duckdb.from_df(table).project(f'y, a, b AS "{quoted}"'))
    for data in inputs:
        assert stats.roc("y", name, data=data).auc == pytest.approx(roc_auc_score(table.y, table.b))


def test_duplicate_column_name_is_refused():
    with pytest.raises(InputError, match="2 columns named 'a'"):
        stats.roc("y", "a", data=duckdb.from_df(generate_table(50)).project("y, a, b AS a"))


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (dt.date(2026, 1, 1), "2026-01-01"),
        (dt.datetime(2026, 1, 1), "2026-01-01"),
        (dt.datetime(2026, 1, 1, 8), "2026-01-01 08:00:00"),
        (dt.timedelta(30), "30 days"),
    ],
)
def test_temporal_group_has_one_name(value, expected):
    frame = pl.DataFrame(
        {"y": [0, 1] * 4, "s": range(8), "g": [value, value + dt.timedelta(1)] * 4}
    )
    frame = frame.with_columns(pl.col("g").sort())
    for data in (frame, frame.to_pandas(), frame.lazy(), duckdb.from_arrow(frame.to_arrow())):
        curves = stats.compare("y", "s", data=data, by="g", order=[value]).curves
        assert next(iter(curves)) == expected


def test_zoned_midnight_keeps_its_date():
    days = [dt.datetime(2026, 1, day, tzinfo=ZoneInfo("Europe/Berlin")) for day in (1, 2) * 4]
    frame = pl.DataFrame({"y": [0, 0, 1, 1] * 2, "s": range(8), "g": days})
    for data in (frame, frame.to_pandas(), frame.lazy()):
        curves = stats.compare("y", "s", data=data, by="g").curves
        assert list(curves) == ["2026-01-01", "2026-01-02"]


@pytest.mark.parametrize("options", [{}, {"sample_weight": "w"}])
def test_volatile_query_is_refused_until_stored(binned, tmp_path, options):
    query = duckdb.sql(
        "SELECT *, a AS b FROM (SELECT range % 2 AS y, random() AS a, 1 AS w FROM range(6000))"
    )
    with pytest.raises(InputError, match=r"different rows in two scans.*Parquet file"):
        stats.compare("y", ["a", "b"], data=query, **options)
    query.to_parquet(path := str(tmp_path / "stored.parquet"))
    for data in (duckdb.read_parquet(path), query.df()):
        assert stats.compare("y", ["a", "b"], data=data, **options).pairs[0].difference == 0


@pytest.mark.parametrize(
    ("scores", "options"),
    [
        ("a", {"case": "id"}),
        ("a", {"sample_weight": "b"}),
        ("a", {"by": np.arange(6000) % 2}),
        (["a", "b"], {"combine": ["a", "b"], "n_boot": 20}),
    ],
)
def test_advice_to_collect_works(lazy, binned, scores, options):
    frame = lazy(generate_table())
    with pytest.raises(InputError, match="collect them first"):
        rp.plot_auc_forest("y", scores, data=frame, **options)
    assert (
        rp.plot_auc_forest("y", scores, data=collect_rows(frame), **options).table().auc > 0.6
    ).all()


def test_advice_to_sample_or_round_works(lazy, binned):
    table = generate_table().assign(months=lambda table: 1 + table.id % 3)
    options = {"time": "months", "horizon": 2}
    with pytest.raises(InputError, match=r"sample of up to 2,000 rows.*at most 500 different rows"):
        stats.roc("y", "a", data=lazy(table), **options)
    rounded = table.assign(a=(table.a * 80).round())
    assert 400 < len(rounded[["y", "a", "months"]].drop_duplicates()) <= 500
    for rows in (table[:2000], rounded):
        actual, expected = (
            stats.roc("y", "a", data=data, **options) for data in (lazy(rows), rows)
        )
        assert actual.auc == pytest.approx(expected.auc)


def test_advice_to_coarsen_weights_works(lazy, binned):
    table = generate_table()
    with pytest.raises(InputError, match="coarsen them"):
        stats.roc("y", "a", data=lazy(table), sample_weight="b")
    table["b"] = table.b.round(1)
    expected = roc_auc_score(table.y, table.a, sample_weight=table.b)
    actual = stats.roc("y", "a", data=lazy(table), sample_weight="b").auc
    assert actual == pytest.approx(expected, abs=1e-5)


def test_advice_to_allow_a_larger_error_works(lazy, binned, monkeypatch):
    monkeypatch.setattr(binning, "MAX_COUNTS", 8000)
    table = generate_table(20_000)
    with pytest.raises(InputError, match="auc_error=") as error:
        stats.roc("y", "a", data=lazy(table))
    tolerance = float(re.search(r"auc_error=([\d.e-]+\d)", str(error.value))[1])
    curve = stats.roc("y", "a", data=lazy(table), auc_error=tolerance)
    assert abs(curve.auc - roc_auc_score(table.y, table.a)) <= curve.auc_error_bound < tolerance


def test_advice_to_round_risks_allows_comparing_net_benefit(lazy, monkeypatch):
    monkeypatch.setattr(limits, "MAX_EXACT", 60_000)
    table = generate_table(70_000)
    options = {"thresholds": [0.2, 0.4]}
    with pytest.raises(InputError, match="Round the risks, as to two decimals"):
        rp.plot_decision_curve("y", ["a", "b"], data=lazy(table), **options).table("comparisons")
    actual, expected = (
        rp.plot_decision_curve("y", ["a", "b"], data=data, **options).table("comparisons")
        for data in (lazy(table.round(2)), table.round(2))
    )
    pd.testing.assert_frame_equal(actual, expected)


def test_advice_to_name_the_positive_column_works(lazy, binned):
    table = generate_table().assign(p_1=lambda table: table.a, p_0=lambda table: 1 - table.a)
    with pytest.raises(InputError, match="the positive class's alone"):
        stats.roc("y", ["p_0", "p_1"], data=lazy(table))
    expected = stats.roc("y", ["p_0", "p_1"], data=table).auc
    assert stats.roc("y", "p_1", data=lazy(table)).auc == pytest.approx(expected, abs=1e-5)


def test_advice_to_split_a_nested_column_works():
    frame = pl.LazyFrame({"y": [0, 1, 0, 1], "p": [[0.9, 0.1], [0.2, 0.8], [0.6, 0.4], [0.7, 0.3]]})
    with pytest.raises(InputError, match="each of its elements as a column"):
        stats.roc("y", "p", data=frame)
    assert stats.roc("y", "p", data=frame.with_columns(pl.col("p").list.get(1))).auc == 0.75


@pytest.mark.parametrize("values", [[1, 0.5], [1, -1], [1, np.inf], ["one", "one"]])
def test_invalid_counts_give_the_error_of_rows_in_memory(lazy, binned, values):
    table, messages = generate_table().assign(count=values * 3000), []
    for data in (lazy(table), table):
        with pytest.raises(InputError) as error:
            stats.roc("y", "a", data=data, counts="count")
        messages.append(str(error.value))
    assert messages[0] == messages[1]


def test_advice_to_group_a_forest_by_one_column_works(lazy, binned):
    table = generate_table().assign(site=lambda table: table.id % 2, arm=lambda table: table.id % 3)

    def compare_models(data, by):
        return rp.plot_auc_forest("y", ["a", "b"], data=data, by=by).table("comparisons")

    assert compare_models(lazy(table), ["site", "arm"]).note.str.contains("one column at a").all()
    actual, expected = (compare_models(data, "site").p_value for data in (lazy(table), table))
    np.testing.assert_allclose(actual, expected, atol=1e-3)


@pytest.mark.parametrize("seed", range(3))
def test_small_groups_reach_the_default_tolerance(binned, seed):
    table = generate_table(12_000).sample(frac=1, random_state=seed)
    table["site"] = np.arange(len(table)) % 12
    curves = stats.compare("y", "a", data=pl.from_pandas(table).lazy(), by="site").curves
    for site, rows in table.groupby("site"):
        assert curves[str(site)].auc == pytest.approx(roc_auc_score(rows.y, rows.a), abs=1e-5)


def test_missing_values_are_reported_before_invalid_weights(lazy):
    table = generate_table(50).assign(w=-1.0)
    table.loc[:2, "a"] = None
    for data in (lazy(table), table):
        with pytest.raises(InputError, match="has 3 missing values"):
            stats.roc("y", "a", data=data, sample_weight="w")
