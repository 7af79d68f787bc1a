"""A file that is counted without being loaded gives what it gives when loaded."""

import sys
from shlex import split

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from rocplots.cli.app import app
from rocplots.cli.reading import engine_reader, formats
from rocplots.inputs import InputError, limits

RNG = np.random.default_rng(0)
ILL = RNG.random(4000) < 0.3
TABLE = pd.DataFrame(
    {
        "Outcome": np.where(ILL, RNG.choice(["Poor", "Poor", "poor "], 4000), "Good"),
        'risk "a".1': 1 / (1 + np.exp(1 - ILL - RNG.normal(size=4000))),
        "b": RNG.normal(size=4000) - ILL,
        "grade": np.array(["low", "mid", "high"])[ILL + RNG.integers(0, 2, 4000)],
        "site": RNG.choice([2, 10], 4000),
        "k": RNG.integers(1, 4, 4000),
    }
)
USUAL = "--true outcome --pos-label poor"
RISK = "--score 'risk \"a\".1'"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def large(monkeypatch):
    """Call it, and any file is too large to load."""
    return lambda: monkeypatch.setattr(formats, "MAX_BYTES", 10)


def run(line):
    result = CliRunner().invoke(app, [*split(line), "--table", "out.csv"], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return pd.read_csv("out.csv"), result.stdout


@pytest.mark.parametrize("form", ["csv", "european", "parquet"])
@pytest.mark.parametrize(
    "line",
    [
        f"roc data {USUAL} {RISK} --score b --name A --name B --direction b=lower --col site",
        f"roc data {USUAL} --score grade --order low,mid,high --counts k --by site",
        f"calibration data {USUAL} {RISK} --sample-weight k",
        "confusion data --true grade --predicted grade",
        f"multiclass-roc data --true grade {RISK} --score b --score k --class high --class low "
        "--class mid",
    ],
)
def test_counting_a_file_changes_nothing(large, form, line):
    if form == "parquet":
        TABLE.to_parquet("data")
    else:
        marks = {"sep": ";", "decimal": ",", "encoding": "utf-8-sig"} if form == "european" else {}
        TABLE.to_csv("data", index=False, **marks)
    loaded = run(line)
    large()
    counted = run(line)
    pd.testing.assert_frame_equal(counted[0], loaded[0], rtol=1e-7)
    assert counted[1] == loaded[1]


def test_a_large_directory_is_counted_in_bins_by_its_partitions(folder, large, monkeypatch):
    TABLE.to_parquet("whole.parquet")
    TABLE.to_parquet("parts", partition_cols=["site"])
    (folder / "parts" / "_SUCCESS").touch()
    (folder / "parts" / "_temporary").mkdir()
    TABLE.to_parquet("parts/_temporary/again.parquet")
    options = f"{USUAL} {RISK} --score b --direction b=lower --by site"
    loaded = run(f"roc whole.parquet {options}")[0]
    large()
    monkeypatch.setattr(limits, "MAX_EXACT", 500)
    counted, text = run(f"roc parts {options} --auc-error 0.001")
    assert counted[["name", "n_pos", "n_neg"]].equals(loaded[["name", "n_pos", "n_neg"]])
    assert ((counted.auc - loaded.auc).abs() <= counted.auc_error_bound).all()
    assert "counted in narrow bins" in text


def test_a_parquet_file_of_very_many_rows_is_counted(monkeypatch):
    pd.concat([TABLE] * 3).to_parquet("data", use_dictionary=False)
    monkeypatch.setattr(formats, "MAX_PARQUET_ROWS", 10_000)
    monkeypatch.setattr(limits, "MAX_EXACT", 500)
    assert "auc_error_bound" in run(f"roc data {USUAL} {RISK}")[0]


def test_markers_of_missing_values_are_read_as_in_any_file(large):
    table = TABLE.astype(object)
    table.loc[:4, "Outcome"], table.loc[10:12, "b"], table.loc[20:21, "b"] = "n/a", -999.0, "NA"
    table.to_csv("data", index=False)
    line = f"roc data {USUAL} --score b --direction lower --missing n/a --missing -999"
    loaded = run(f"{line} --nan-policy omit")[1]
    large()
    assert run(f"{line} --nan-policy omit")[1] == loaded
    assert "excluded 10" in loaded
    with pytest.raises(InputError, match="'Outcome', in 5 rows: 'n/a' is a missing value"):
        run(line)


@pytest.mark.parametrize(
    ("last_rows", "reason"),
    [
        ("1,<0.01,x\n", "'s', in 1 row: '<0.01' is not a number"),
        ("2,0.5,x\n", "is a third label"),
        ("1,0.5\n", "Cannot read the file"),
        ("1,0.5,x,y\n", "Cannot read the file"),
        ('1,0.5,"x\n0,0.4,x\n1,0.3,x"\n', "several lines into one cell"),
    ],
)
def test_a_fault_far_down_a_file_is_found(folder, large, last_rows, reason):
    (folder / "data").write_text("y,s,note\n" + "0,0.1,x\n1,0.7,x\n0,0.8,x\n" * 2000 + last_rows)
    large()
    with pytest.raises(InputError, match=reason):
        run("roc data --true y --score s")


def test_folders_that_are_not_plain_parquet_are_refused(folder):
    (folder / "table").mkdir()
    with pytest.raises(InputError, match="no Parquet file"):
        run("roc table --true y --score s")
    (folder / "table" / "_delta_log").mkdir()
    with pytest.raises(InputError, match="may hold deleted rows"):
        run("roc table --true y --score s")


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux allows both names")
@pytest.mark.parametrize("name", ["[a]\\b", "a\udcffb"])
def test_a_name_that_the_engine_could_misread_is_loaded_or_refused(
    folder, large, monkeypatch, name
):
    monkeypatch.setattr(formats, "_TINY_BYTES", 0)
    TABLE.to_parquet("plain")
    (folder / name).write_bytes((folder / "plain").read_bytes())
    line = f"{USUAL} {RISK}"
    assert run(f"roc '{name}' {line}")[0].equals(run(f"roc plain {line}")[0])
    large()
    with pytest.raises(InputError, match="Rename"):
        run(f"roc '{name}' {line}")


def test_unusual_spaces_in_a_name_are_no_obstacle(large):
    large()
    for name in ("plain", "a\u3000b\xa0c"):
        TABLE.to_parquet(name)
    line = f"{USUAL} {RISK}"
    assert run(f"roc 'a\u3000b\xa0c' {line}")[0].equals(run(f"roc plain {line}")[0])


def test_quoted_na_and_blank_rows_are_read_as_in_a_loaded_file(folder, large):
    rows = "".join(
        f"{index % 2},{index % 7},{site}\n" for site in ('"NA"', "FR", "NA") for index in range(20)
    )
    (folder / "data").write_text(f"y,s,site\n{rows} , , \n,,\n")
    line = "roc data --true y --score s --by site --nan-policy omit"
    loaded = run(line)
    large()
    counted = run(line)
    assert counted[1] == loaded[1]
    assert (counted[0].n_pos + counted[0].n_neg).tolist() == [20, 20]


def test_summary_row_is_refused_until_deleted(folder, large):
    rows = "id,y,s\n" + "a,0,0.1\nb,1,0.7\nc,0,0.8\n" * 10
    (folder / "data").write_text(rows + "Mean,0,0.53\n")
    large()
    with pytest.raises(InputError, match=r"summary, not a case. Delete that row"):
        run("roc data --true y --score s")
    (folder / "data").write_text(rows)
    assert run("roc data --true y --score s")[0].n_neg[0] == 20


def test_measured_score_can_accompany_a_graded_one(large, monkeypatch):
    TABLE.to_parquet("data")
    line = f"roc data {USUAL} {RISK} --score grade --order low,mid,high"
    loaded = run(line)[0]
    large()
    monkeypatch.setattr(engine_reader, "MAX_LABELS", 100)
    pd.testing.assert_frame_equal(run(line)[0], loaded, rtol=1e-7)
    with pytest.raises(InputError, match=r"'b' has too many.*leave their option out"):
        run(f"{line} --cluster b")


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        ("y,s,note\n0,1,é\n1,2,x\n0,3,x\n".encode("cp1252"), "Save it as Parquet, or as .* UTF-8"),
        (b'y,s,note\n0,1,"a\nb"\n1,2,x\n0,3,x\n', "or save the file as Parquet"),
    ],
)
def test_advice_to_convert_a_large_file_works(folder, large, content, advice):
    (folder / "data").write_bytes(content)
    large()
    with pytest.raises(InputError, match=advice):
        run("roc data --true y --score s")
    table = pd.read_csv("data", encoding="cp1252")
    table.to_parquet("data.parquet")
    table.replace("\n", " ", regex=True).to_csv("data.csv", index=False)
    for name in ("data.parquet", "data.csv"):
        assert run(f"roc {name} --true y --score s")[0].auc[0] == 0.5
