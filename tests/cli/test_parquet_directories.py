"""A directory of Parquet files is read like one file, whether it is loaded or counted."""

import datetime as dt
import gzip
from decimal import Decimal
from pathlib import Path
from shlex import split

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.metrics import roc_auc_score
from typer.testing import CliRunner

from rocplots import InputError
from rocplots.cli.app import app
from rocplots.cli.reading import formats

RNG = np.random.default_rng(0)
LABELS = np.arange(80) % 2
TABLE = pl.DataFrame(
    {"y": LABELS, "s": LABELS + RNG.normal(size=80), "site": np.repeat(["north", "south"], 40)}
)


@pytest.fixture(autouse=True, params=["loaded", "counted"])
def mode(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if request.param == "counted":
        monkeypatch.setattr(formats, "MAX_BYTES", 10)
    return request.param


def write_files(tables):
    for name, table in tables.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        table.write_parquet(name)


def run_forest(options="", path="export", score="s"):
    line = f"auc-forest {path} --true y --score {score} {options} --table out.csv"
    result = CliRunner().invoke(app, split(line), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return pd.read_csv("out.csv")


def count_rows(options=""):
    return run_forest(options)[["n_pos", "n_neg"]].iloc[0].sum()


def list_groups(options, path="export"):
    return [name for name in run_forest(options, path).name if name != "Overall"]


@pytest.mark.parametrize("path", ["site=north/export", "site=north"])
def test_partition_name_does_not_replace_stored_column(path):
    write_files({"site=north/export/part.parquet": TABLE})
    assert list_groups("--by site", path) == ["north", "south"]


def test_partition_values_are_decoded():
    names = ["_day=2026-01-01%2000%3A00%3A00.000000", "_day=a%2Fb", "_day=NULL"]
    write_files({f"export/{name}/part.parquet": TABLE for name in names})
    assert list_groups("--by _day --nan-policy omit") == ["2026-01-01", "a/b"]


def test_files_are_recognized_by_content():
    write_files({"export/a.parquet": TABLE[:40], "export/b.parquet.gzip": TABLE[40:]})
    Path("export/README.md").write_text("Scores")
    assert count_rows() == 80


def test_columns_that_differ_by_case_stay_apart():
    table = TABLE.with_columns(S=pl.Series(RNG.normal(size=80)))
    write_files({"export/a.parquet": table[:40], "export/b.parquet": table[40:, ::-1]})
    for name in ("s", "S"):
        assert run_forest(score=name).auc[0] == pytest.approx(roc_auc_score(LABELS, table[name]))


@pytest.mark.parametrize("second_type", [pl.Float32, pl.Float64, pl.String])
def test_missing_code_matches_float32(second_type):
    table = TABLE.with_columns(TABLE["s"].clone().scatter([0, 1, 79], -999.9))
    parts = table[:40].cast({"s": pl.Float32}), table[40:].cast({"s": second_type})
    write_files(dict(zip(["export/a.parquet", "export/b.parquet"], parts, strict=True)))
    assert count_rows("--missing -999.9 --nan-policy omit") == 77
    with pytest.raises(InputError, match=r"'-999\.9' is a missing value"):
        count_rows("--missing -999.9")


def test_missing_code_that_does_not_occur_is_no_error():
    write_files({"export/a.parquet": TABLE.with_columns(y=pl.col("y") * 2)})
    assert count_rows("--pos-label 2 --missing 1 --missing 15 --missing 1e300") == 80


def test_column_absent_from_one_file_is_missing_there(mode):
    write_files({"export/a.parquet": TABLE, "export/b.parquet": TABLE[:3].drop("s")})
    location = "row 1 of 'b.parquet'" if mode == "loaded" else "in 3 rows"
    with pytest.raises(InputError, match=f"{location}.*--nan-policy omit"):
        count_rows()
    assert count_rows("--nan-policy omit") == 80


def test_decimal_option_applies_to_text_and_not_to_stored_numbers():
    values = ["1.500", "900", "2.000", "800"]
    decimals = [Decimal(value).quantize(Decimal("0.001")) for value in values]
    write_files({"export/a.parquet": pl.DataFrame({"y": [1, 0, 1, 0], "s": values, "d": decimals})})
    assert run_forest("--decimal ,").auc[0] == 1
    assert run_forest("--decimal , --direction lower", score="d").auc[0] == 1


def test_dates_are_named_without_a_time():
    days = pl.Series(np.repeat([dt.date(2026, 1, 1), dt.date(2026, 2, 1)], 40).tolist())
    write_files({"export/a.parquet": TABLE.with_columns(day=days, time=days.cast(pl.Datetime))})
    assert list_groups("--by day") == list_groups("--by time") == ["2026-01-01", "2026-02-01"]


@pytest.mark.parametrize("name", ["b.csv", "b.parquet.gz", "b.parquet", "a.parquet.bak"])
def test_ambiguous_file_is_an_error_until_renamed(name):
    write_files({"export/a.parquet": TABLE})
    content, path = Path("export/a.parquet").read_bytes(), Path("export", name)
    path.write_bytes(content if name.endswith("bak") else gzip.compress(content))
    with pytest.raises(InputError, match=f"'{name}'.*start its name with an underscore"):
        count_rows()
    path.rename(path.with_name(f"_{name}"))
    assert count_rows() == 80


def test_linked_directory_is_counted_once():
    write_files({"export/a.parquet": TABLE[:40], "archive/b.parquet": TABLE[40:]})
    Path("export/old").symlink_to("../archive")
    assert count_rows() == 80
    Path("export/latest").symlink_to("../archive")
    with pytest.raises(InputError, match="Remove the link"):
        count_rows()


def test_nested_delta_table_is_refused():
    write_files({"export/table/a.parquet": TABLE, "export/table/_delta_log/0.parquet": TABLE})
    with pytest.raises(InputError, match="may hold deleted rows"):
        count_rows()


def test_case_ids_need_a_directory_that_is_loaded(mode):
    write_files({"export/a.parquet": TABLE.with_row_index("id")})
    if mode == "loaded":
        assert count_rows("--case id") == 80
    else:
        with pytest.raises(InputError, match="IDs are lost"):
            count_rows("--case id")
