"""Parquet, JSON, SPSS and Stata files give the same columns as the clean CSV file."""

import gzip
import io
import json
import tempfile
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyreadstat
import pytest

from rocplots.cli.reading import text
from rocplots.cli.reading.database import opened
from rocplots.cli.reading.reader import Reader
from rocplots.cli.reading.source import Source
from rocplots.inputs.errors import InputError
from tests.cli.study import FRAME, SCORES, assert_clean, listed

RECORDS = {
    "parquet": lambda frame: frame.to_parquet(),
    "json": lambda frame: frame.to_json(orient="records", indent=2).encode(),
    "json lines": lambda frame: frame.to_json(orient="records", lines=True).encode(),
}
CODED = pd.DataFrame({"Outcome": [1.0, 1, 2, 2, 1], "score": SCORES})
NAMES = {"Outcome": {1: "Guéri", 2: "Décédé"}}


@pytest.fixture(params=["SPSS", "compressed SPSS", "Stata", "Stata 12"])
def labelled(request, tmp_path):
    def save(frame, labels):
        path = tmp_path / "saved"
        if "SPSS" in request.param:
            compress = "compressed" in request.param
            pyreadstat.write_sav(frame, path, variable_value_labels=labels, compress=compress)
        else:
            version = 114 if "12" in request.param else 118
            frame.to_stata(path, value_labels=labels, write_index=False, version=version)
        return path.read_bytes()

    return save


@pytest.mark.parametrize("numeric", [[], ["score"]])
@pytest.mark.parametrize("form", RECORDS)
def test_records(read, form, numeric):
    frame = FRAME.rename(columns={"outcome": "Outcome"}).assign(list=[[1]] * 5)
    reader = read(RECORDS[form](frame[["list", "Outcome", "score"]]), numeric=numeric)
    assert_clean(reader)
    assert reader.name("outcome") == "Outcome"


@pytest.mark.parametrize("form", RECORDS)
def test_null_is_missing_and_na_is_text(read, form):
    frame = pd.DataFrame({"outcome": ["NA", None, "EU"], "score": pd.array([1, 2, None])})
    reader = read(RECORDS[form](frame), omit=True, numeric=["score"])
    assert listed(reader.labels("outcome")) == ["NA", None, "EU"]
    assert listed(reader.numbers("score")) == [1, 2, None]
    with pytest.raises(InputError, match="'score', row 3: the empty cell is a missing value"):
        read(RECORDS[form](frame), numeric=["score"]).numbers("score")


@pytest.mark.parametrize("form", [*RECORDS, "csv"])
def test_names_are_never_interpreted(tmp_path, monkeypatch, form):
    monkeypatch.setattr(text, "BULK_BYTES", 0)
    folder = tmp_path / "x=1" / "it's [a]"
    folder.mkdir(parents=True)
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    names = ["x", "X", "a\"b'); --", "$.a/b~*", "c0"]
    frame = pd.DataFrame({name: [f"it's {i}", "$1 ? %s"] for i, name in enumerate(names)})
    save = RECORDS.get(form, lambda frame: frame.to_csv(index=False).encode())
    (path := folder / "study[1].gz").write_bytes(save(frame))
    (folder / "study1.gz").write_bytes(save(frame[::-1]))
    reader = Reader(Source(path, names))
    assert {name: listed(reader.labels(name)) for name in names} == frame.to_dict("list")
    assert len(list(folder.iterdir())) == 2


def test_duckdb_fetches_no_extension():
    with opened(b"") as (database, _):
        query = "SELECT value FROM duckdb_settings() WHERE name LIKE 'auto%_known_extensions'"
        assert database.sql(query).fetchall() == [("false",), ("false",)]


def test_parquet_keeps_its_numbers(read):
    columns = {
        "large": [2**60, 2**60 + 1],
        "decimal": [Decimal("0.10"), Decimal("1.25")],
        "truth": [True, False],
        "list": [[1], [2]],
    }
    pl.DataFrame(columns).write_parquet(content := io.BytesIO())
    names = ["large", "decimal", "truth"]
    reader = read(content.getvalue(), names, numeric=names)
    assert [listed(reader.numbers(name)) for name in names] == [
        columns["large"],
        [0.1, 1.25],
        [1, 0],
    ]
    with pytest.raises(InputError, match="'list' holds list"):
        read(content.getvalue(), ["list"])


def test_the_grades_in_parquet_are_ranked_by_order(read):
    grade = pd.Categorical(list("bacab"), categories=list("cba"), ordered=True)
    content = pd.DataFrame({"grade": grade}).to_parquet()
    assert read(content, ["grade"]).scores("grade", list("cba")).values.tolist() == [1, 2, 0, 2, 1]
    with pytest.raises(InputError, match="--order"):
        read(content, ["grade"], numeric=["grade"]).scores("grade")


def test_json_keys_may_differ_between_records(read):
    records = [{"outcome": 1}] * 30_000 + [{"score": 0.1 + 0.2, "outcome": 0}]
    reader = read(gzip.compress(json.dumps(records).encode("utf-16"), mtime=0), omit=True)
    assert listed(reader.numbers("score"))[-2:] == [None, 0.1 + 0.2]
    assert listed(reader.labels("outcome"))[-2:] == [1, 0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (FRAME.to_json(), "not a list of records"),
        (FRAME.to_json(orient="records")[:-9], "Cannot open the file as JSON"),
        (FRAME.to_json(orient="records")[:-1] + ",", "cut short"),
        ('[{"outcome": 1}, {"outcome" 0}]', "Cannot open the file as JSON"),
        (FRAME.to_parquet()[:-9], "Cannot open the file as Parquet"),
        (FRAME[:0].to_parquet(), "no rows"),
        (b"$FL2 cut short", "Cannot open the file as SPSS"),
        (b"<stata_dta> cut short", "Cannot open the file as Stata"),
    ],
    ids=range(8),
)
def test_a_broken_file_is_named_for_what_it_is(read, content, message):
    with pytest.raises(InputError, match=message) as refusal:
        read(content)
    assert "rocplots-" not in str(refusal.value)


def test_value_labels_apply(read, labelled):
    assert_clean(read(labelled(CODED, NAMES), numeric=["score"]))


def test_a_labelled_score_is_ranked_by_its_codes_or_by_order(read, labelled):
    frame = pd.DataFrame({"grade": [3.0, 1, 2]})
    content = labelled(frame, {"grade": {1: "low", 2: "mid", 3: "high"}})
    assert listed(read(content, ["grade"], numeric=["grade"]).scores("grade")) == [3, 1, 2]
    reversed_grades = read(content, ["grade"]).scores("grade", ["high", "mid", "low"])
    assert reversed_grades.values.tolist() == [0, 2, 1]


def test_codes_made_by_encoding_text_are_not_scores(read, labelled):
    frame = pd.DataFrame({"grade": [1.0, 2, 3]})
    numerals = labelled(frame, {"grade": {1: "10", 2: "2", 3: "5"}})
    assert listed(read(numerals, ["grade"], numeric=["grade"]).scores("grade")) == [10, 2, 5]
    words = labelled(frame, {"grade": {1: "high", 2: "low", 3: "mid"}})
    with pytest.raises(InputError, match=r"'grade' follow the alphabet.*--order"):
        read(words, ["grade"]).scores("grade")


@pytest.mark.parametrize("word", ["", "Stage "])
def test_roman_numerals_follow_the_alphabet_by_chance(read, labelled, word):
    labels = dict(enumerate((word + each for each in ("I", "II", "III", "IV", "V")), start=1))
    content = labelled(pd.DataFrame({"stage": [5.0, 1, 4, 2, 3]}), {"stage": labels})
    assert listed(read(content, ["stage"], numeric=["stage"]).scores("stage")) == [5, 1, 4, 2, 3]


def test_a_score_with_a_few_labels_stays_a_number(read, labelled):
    content = labelled(pd.DataFrame({"pain": [0.0, 4, 10]}), {"pain": {0: "none", 10: "worst"}})
    reader = read(content, ["pain"])
    assert listed(reader.scores("pain", ["low", "high"])) == [0, 4, 10]
    assert listed(reader.labels("pain")) == ["none", "4", "worst"]


def test_missing_codes_of_spss(read, tmp_path):
    frame = pd.DataFrame({"outcome": [1, 9, 0], "score": [-98, 2, np.nan], "site": list("abx")})
    pyreadstat.write_sav(
        frame,
        path := tmp_path / "a.sav",
        variable_value_labels={"outcome": {9: "Unknown"}},
        missing_ranges={"outcome": [9], "score": [{"lo": -99, "hi": -90}], "site": ["x"]},
    )
    reader = read(path.read_bytes(), list(frame), omit=True, numeric=["score"])
    assert listed(reader.labels("outcome")) == [1, None, 0]
    assert listed(reader.numbers("score")) == [None, 2, None]
    assert listed(reader.labels("site")) == ["a", "b", None]


def test_missing_codes_of_stata(read, tmp_path):
    frame = pd.DataFrame({"outcome": [1, "a", 0], "score": [0.5, 2.0, "b"]})
    codes = {"outcome": ["a"], "score": ["b"]}
    pyreadstat.write_dta(frame, path := tmp_path / "a.dta", missing_user_values=codes)
    reader = read(path.read_bytes(), omit=True, numeric=["score"])
    assert listed(reader.labels("outcome")) == [1, None, 0]
    assert listed(reader.numbers("score")) == [0.5, 2, None]


def test_statas_single_precision_is_read_as_it_is_shown(read):
    pd.DataFrame({"score": np.float32([0.7, 0.1])}).to_stata(content := io.BytesIO())
    assert listed(read(content.getvalue(), ["score"]).numbers("score")) == [0.7, 0.1]
