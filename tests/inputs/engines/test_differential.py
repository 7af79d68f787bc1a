"""Random tables give the same result in memory, in each engine, and from a file or a directory.

``ROCPLOTS_SEEDS=1000 pytest tests/inputs/engines/test_differential.py`` runs more of them.
"""

import datetime as dt
import os
import re
from dataclasses import dataclass
from urllib.parse import quote

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import roc_auc_score

from rocplots import InputError, stats
from rocplots.cli.reading import formats
from rocplots.cli.study import read_arguments
from rocplots.inputs import limits

pytestmark = pytest.mark.filterwarnings("ignore::rocplots.RocplotsWarning")

SEED_COUNT = int(os.environ.get("ROCPLOTS_SEEDS", "8"))
NAMES = ["s", "S", "^s$", "*", "n", "N", "bin", "c0", "a.b", 'x "y"', "é %", "file_index", "#1"]
LABELS = [(0, 1), (False, True), (0.0, 1.0), ("Good", "Poor"), (2, 1)]
GROUPS = [
    ["north", "NA", "a/b=c"],
    [2, 10, -1],
    [False, True],
    [dt.date(2026, 1, 1), dt.date(2026, 2, 1)],
    [dt.datetime(2026, 1, 1), dt.datetime(2026, 1, 1, 12, 30)],
]
MISSING_CODE = -999.9
BINNED_MAX_EXACT = 200
AUC_ERROR = 1e-3


@dataclass(frozen=True)
class Study:
    table: pl.DataFrame
    label: str
    scores: list[str]
    columns: dict[str, str]  # of by=, col=, counts=, sample_weight= and cluster=
    options: dict[str, object]


def choose_item(rng, values):
    return values[rng.integers(len(values))]


def insert_nulls(rng, series, probability):
    if rng.random() < probability:
        is_missing = rng.random(len(series)) < choose_item(rng, [0.002, 0.05, 0.6])
        series = series.scatter(np.flatnonzero(is_missing), None)
    return series


def generate_scores(rng, latent):
    series = choose_item(
        rng,
        [
            pl.Series(latent),
            pl.Series(1 / (1 + np.exp(-latent))),
            pl.Series(latent, dtype=pl.Float32),
            pl.Series(latent.round(1), dtype=pl.Float32),
            pl.Series((latent * choose_item(rng, [1, 1000])).astype(int)),
            pl.Series(np.where(abs(latent) > 3, np.inf * latent, latent)),
        ],
    )
    series = insert_nulls(rng, series, 0.4)
    return series.fill_null(np.nan) if series.dtype.is_float() and rng.random() < 0.3 else series


def generate_study(rng):
    row_count, names = int(rng.integers(1500, 3000)), iter(rng.permutation(NAMES).tolist())
    is_positive, shared = rng.random(row_count) < rng.uniform(0.2, 0.6), rng.normal(size=row_count)
    label, labels = next(names), choose_item(rng, LABELS)
    table = {label: insert_nulls(rng, pl.Series(np.array(labels)[is_positive * 1]), 0.2)}
    scores = [next(names) for _ in range(rng.integers(1, 4))]
    for name in scores:
        table[name] = generate_scores(rng, is_positive + shared + rng.normal(size=row_count))
    values = {}
    if len(scores) == 1 or rng.random() < 0.6:
        groups = choose_item(rng, GROUPS)
        option = "by" if len(scores) == 1 else choose_item(rng, ["by", "col"])
        values[option] = [groups[index] for index in rng.integers(len(groups), size=row_count)]
    if rng.random() < 0.3:
        values["counts"] = rng.choice(
            choose_item(rng, [[0, 1, 2, 9]] * 6 + [[1, -1], [1, 0.5]]), row_count
        )
    if rng.random() < 0.2:
        values["sample_weight"] = rng.choice(
            choose_item(rng, [[0, 0.5, 2]] * 6 + [[1, -2]]), row_count
        )
    elif rng.random() < 0.1 and "col" not in values:
        values["cluster"] = rng.integers(20, size=row_count)
    columns = {option: next(names) for option in values}
    table |= {columns[key]: insert_nulls(rng, pl.Series(values[key]), 0.2) for key in values}
    table |= {next(names): pl.Series(rng.random(row_count)) for _ in range(3)}  # unused columns
    options = {"pos_label": labels[1], "nan_policy": choose_item(rng, ["omit"] * 5 + ["raise"])}
    frame = pl.DataFrame({name: table[name] for name in rng.permutation(list(table)).tolist()})
    return Study(frame, label, scores, columns, options | {"auc_error": AUC_ERROR})


def write_files(rng, study, directory):
    """Write the table in each format, with a code for some missing scores. Return paths by name."""
    columns = {series.name: series.alias("") for series in study.table}
    for name in study.scores:
        if columns[name].dtype.is_float():
            columns[name] = columns[name].fill_null(MISSING_CODE)
    table = pl.DataFrame(columns).to_arrow()
    pl.from_arrow(table).write_parquet(directory / "table.parquet")
    group = study.columns.get("by") or study.columns.get("col")
    is_partitioned = group is not None and rng.random() < 0.7
    # The directory above the named one looks like a partition, and must be ignored.
    root = directory / f"{quote(group or study.label, safe='')}=1" / "export"
    keys = table[group].to_pylist() if is_partitioned else rng.integers(3, size=len(table)).tolist()
    for index, key in enumerate(dict.fromkeys(keys)):
        file_rows, parent = table.filter([value == key for value in keys]), root
        names = rng.permutation(table.column_names).tolist()
        if is_partitioned:
            value = "__HIVE_DEFAULT_PARTITION__" if key is None else quote(str(key), safe="")
            parent = root / f"{quote(group, safe='')}={value}"
            names = [name for name in names if name != group or index % 2]
        parent.mkdir(parents=True, exist_ok=True)
        suffix = choose_item(rng, [".parquet", ".parquet.gzip", ".snappy.parquet", ".c000", ""])
        pl.from_arrow(file_rows.select(names)).write_parquet(parent / f"part{index}{suffix}")
    paths = {"file": directory / "table.parquet", "directory": root}
    if pl.Datetime not in study.table.dtypes:  # whose text would be taken as it is spelled
        paths["CSV"] = directory / "table.csv"
        dialect = choose_item(rng, [{}, {"separator": ";", "decimal_comma": True}])
        pl.from_arrow(table).write_csv(paths["CSV"], quote_style="non_numeric", **dialect)
    return paths


def scan_in_duckdb(path, names):
    """Keep the names, which `read_parquet` changes where they differ only by case."""
    quoted = (name.replace('"', '""') for name in names)
    columns = (f'#{index} AS "{name}"' for index, name in enumerate(quoted, start=1))
    return duckdb.read_parquet(str(path), hive_partitioning=False).project(", ".join(columns))


def compare_frame(study, data):
    return stats.compare(study.label, study.scores, data=data, **study.columns, **study.options)


def compare_file(study, path):
    options = study.columns | study.options | {"pos_label": str(study.options["pos_label"])}
    options |= {"by": [options["by"]]} if "by" in options else {}
    options |= {"y_true": study.label, "y_score": study.scores, "missing": [str(MISSING_CODE)]}
    return stats.compare(**read_arguments(options | {"file": path}, True, ()))


def run_comparison(compare, study, data):
    """Return the comparison, or an error's text without the parts that depend on the format."""
    try:
        return compare(study, data)
    except InputError as error:
        text = str(error).replace(",", "")
    if match := re.search(r"has (\d+) missing value|in (\d+) rows?: .* is a missing value", text):
        return f"{match[1] or match[2]} missing"
    if match := re.search(r"row \d+.*?(?: \(and (\d+) more\))?: .* is a missing value", text):
        return f"{int(match[1] or 0) + 1} missing"
    return text


def summarize_exclusions(curve):
    return {
        exclusion.key: exclusion[1:] for exclusion in curve.sample.exclusions if any(exclusion[1:])
    }


def assert_same_result(actual, expected, study):
    if isinstance(expected, str) or isinstance(actual, str):
        assert actual == expected
        return
    assert list(actual.curves) == list(expected.curves)
    bound = max(curve.auc_error_bound for curve in actual.curves.values())
    assert bound < AUC_ERROR
    for name, curve in actual.curves.items():
        reference = expected.curves[name]
        assert (curve.n_pos, curve.n_neg) == (reference.n_pos, reference.n_neg)
        assert summarize_exclusions(curve) == summarize_exclusions(reference)
        assert abs(curve.auc - reference.auc) <= curve.auc_error_bound + 1e-12
        interval, expected_interval = curve.auc_interval(), reference.auc_interval()
        assert_allclose(
            [interval.low, interval.high],
            [expected_interval.low, expected_interval.high],
            atol=2 * bound + 1e-9,
        )
    is_counted_apart = len(study.scores) > 1 and curve.sample.tally is not None
    is_untestable = is_counted_apart and study.columns.keys() & {"sample_weight", "cluster"}
    for pair, expected_pair in zip(actual.pairs, expected.pairs, strict=True):
        assert pair.difference == pytest.approx(expected_pair.difference, abs=2 * bound + 1e-12)
        if is_untestable:
            assert np.isnan(pair.p_value)
            assert "counted apart" in pair.note
            continue
        bounds = [expected_pair.low, expected_pair.high]
        assert_allclose([pair.low, pair.high], bounds, atol=4 * bound + 1e-9)
        # A shift of the difference moves p by less than that shift in standard errors.
        standard_error = np.ptp(bounds) / 4
        assert_allclose(pair.p_value, expected_pair.p_value, atol=4 * bound / standard_error + 1e-9)


def assert_matches_sklearn(comparison, study):
    """Check the in-memory reference itself, for the first curve."""
    names = [study.label, *study.scores, *study.columns.values()]
    rows = study.table.to_pandas()[names].dropna()
    if group := study.columns.get("by") or study.columns.get("col"):
        rows = rows[rows[group] == rows[group].min()]
    amounts = [study.columns[key] for key in ("counts", "sample_weight") if key in study.columns]
    expected = roc_auc_score(
        rows[study.label] == study.options["pos_label"],
        rows[study.scores[0]].rank(),
        sample_weight=rows[amounts].prod(axis=1),
    )
    assert next(iter(comparison.curves.values())).auc == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(SEED_COUNT))
def test_all_input_paths_agree(seed, tmp_path, monkeypatch, subtests):
    rng = np.random.default_rng(seed)
    study, frame_path = generate_study(rng), tmp_path / "frame.parquet"
    study.table.write_parquet(frame_path)
    paths = write_files(rng, study, tmp_path)
    expected = run_comparison(compare_frame, study, study.table)
    if not isinstance(expected, str):
        assert_matches_sklearn(expected, study)

    def check_paths(mode, frames):
        inputs = [(compare_frame, name, frame) for name, frame in frames.items()]
        inputs += [(compare_file, name, path) for name, path in paths.items()]
        for compare, name, data in inputs:
            with subtests.test(f"{name}, {mode}"):
                assert_same_result(run_comparison(compare, study, data), expected, study)

    check_paths("loaded", {"pandas": pd.read_parquet(frame_path, dtype_backend="numpy_nullable")})
    monkeypatch.setattr(formats, "MAX_BYTES", 10)
    lazy_frames = {
        "DuckDB": scan_in_duckdb(frame_path, study.table.columns),
        "Polars": pl.scan_parquet(frame_path),
    }
    check_paths("exact", lazy_frames)
    monkeypatch.setattr(limits, "MAX_EXACT", BINNED_MAX_EXACT)
    check_paths("binned", lazy_frames)
