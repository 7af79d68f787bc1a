"""DuckDB's reading of a large file cannot be told from reading it row by row."""

import random
import sys

import numpy as np
import pandas as pd
import pytest

from rocplots.cli.reading import text
from rocplots.cli.reading.reader import Reader
from rocplots.cli.reading.source import Source
from rocplots.inputs.errors import InputError
from tests.cli.study import listed

ODD_CELLS = [
    *("", " ", "NA", '"NA"', "nan", "-nan", "n/a", "inf", "1e3", "1e", "1_0", "+-1", "0x1", "5%"),
    *("1.234", "1,234", "0,5", "0.5", '"0,5"', " 7 ", "７", "TRUE", "-999", "Total", "\u00a0", "é"),
    *('"', '""', '"a"', ' "a"', '  "a"', '"a" ', '"a"b', 'a"b', '"a""b"', '"a\nb"', "\n", "\r"),
]
NOTES = ['"a\nb"', '"a\r\n\nb, c"', '"a""\n""b"', '"a\n1,2,b"', '"a', 'b"', '"\n"']


def outcome(read, content, **options):
    try:
        reader = read(content, ["y", "s"], numeric=["s"], markers=["-999"], **options)
        return listed(reader.identifiers("y")), listed(reader.numbers("s"))
    except InputError as error:
        return str(error)


def damaged_table(rng, is_ragged):
    separator = rng.choice(",;\t| ")
    mark = "." if separator == "," else rng.choice(".,")
    digits = rng.choice([0, 2, 3])
    rows = [
        [rng.choice("01"), f"{rng.uniform(0, 9):.{digits}f}".replace(".", mark), "note"]
        for _ in range(8)
    ]
    for row in rng.sample(rows, rng.choice([0, 0, 1, 3])):
        row[2] = rng.choice(NOTES).replace(",", separator)
    for row in rng.sample(rows, rng.randrange(3)):
        if rng.random() < 0.8:
            row[rng.randrange(3)] = rng.choice(ODD_CELLS)
        else:
            row[:] = rng.choice([row[:2], [*row, ""], [*row, "1"], ["", "", ""], ["", "", "x"], []])
    rows = [row[:2] if is_ragged and row[2:] == ["note"] else row for row in rows]
    for _ in range(rng.choice([0, 0, 1, 3])):
        rows.insert(rng.randrange(8), [])
    end = rng.choice(["\n", "\r\n"])
    return end.join(map(separator.join, [["y", "s", "note"], *rows])) + end * rng.randrange(3)


@pytest.mark.parametrize("seed", range(7))
def test_both_ways_agree_on_damaged_files(read, monkeypatch, seed):
    rng = random.Random(seed)
    for module in ("layout", "bulk"):  # so that most damage lies outside the sample
        monkeypatch.setattr(f"rocplots.cli.reading.{module}.SAMPLE_ROWS", 2)
    for _ in range(100):
        content = damaged_table(rng, is_ragged=seed > 3)
        options = {"omit": rng.random() < 0.7, "decimal": rng.choice([None, None, ".", ","])}
        monkeypatch.setattr(text, "BULK_BYTES", 10**9)
        expected = outcome(read, content, **options)
        monkeypatch.setattr(text, "BULK_BYTES", 0)
        assert outcome(read, content, **options) == expected, (content, options)


@pytest.mark.parametrize(
    "form",
    [
        {"index": False},
        {"sep": ";", "decimal": ",", "na_rep": "NA", "lineterminator": "\r\n"},
        {"sep": " ", "index_label": False, "na_rep": "NA", "quoting": 1},
    ],
)
@pytest.mark.parametrize("note", ["seen", 'seen\n\n"twice", once ill'])
def test_a_regular_file_is_not_read_row_by_row(read, monkeypatch, form, note):
    rng, n = np.random.default_rng(0), 150_000
    frame = pd.DataFrame({"y": np.sort(rng.choice(["a", "b", "c"], n)), "s": rng.normal(size=n)})
    frame.loc[70_000, "s"] = np.nan
    frame["note"] = np.where(frame.index % 7 == 3, note, "none")
    monkeypatch.delattr(text, "gather")
    content = "Title\n\n" + frame.to_csv(**form)
    options = {"numeric": ["s"], "markers": ["NA"]}
    reader = read(content, ["y", "s"], omit=True, **options)
    assert listed(reader.labels("y")) == frame.y.tolist()
    np.testing.assert_array_equal(reader.numbers("s").values, frame.s)
    with pytest.raises(InputError, match=r"'s', row 70004: .* is a missing value"):
        read(content, ["y", "s"], **options).numbers("s")


def test_rows_that_leave_out_their_notes_are_not_read_row_by_row(read, monkeypatch):
    monkeypatch.setattr(text, "BULK_BYTES", 0)
    monkeypatch.delattr(text, "gather")
    reader = read("y,s,note\n0,1.5\n1,2,seen\n1,3\n", ["y", "s"], numeric=["s"])
    assert listed(reader.numbers("s")) == [1.5, 2, 3]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_empty_lines_count_as_rows_of_the_file(read, monkeypatch, end):
    monkeypatch.setattr(text, "BULK_BYTES", 0)
    monkeypatch.delattr(text, "gather")
    content = end.join(["y,s,note", "0,1,", "", "", '1,2,"a', "", 'b"', "", "1,x,"])
    assert listed(read(content, ["y"]).labels("y")) == [0, 1, 1]
    with pytest.raises(InputError, match="'s', row 7: 'x' is not a number"):
        read(content, ["s"], numeric=["s"]).numbers("s")


@pytest.mark.parametrize("name", ["a*.csv", "[a]b.csv", "it's ?.csv.gz", "y=1/a\\b.csv"])
@pytest.mark.skipif(sys.platform == "win32", reason="Windows allows none of these names")
def test_a_files_name_is_never_a_pattern(tmp_path, monkeypatch, name):
    monkeypatch.setattr(text, "BULK_BYTES", 0)
    for other, score in (("ab.csv", 9), ("y=1/a/b.csv", 9), (name, 2)):
        (tmp_path / other).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / other).write_text(f"y,s\n0,1\n0,{score}\n")
    reader = Reader(Source(tmp_path / name, ["y", "s"], ["s"]))
    assert (listed(reader.labels("y")), listed(reader.numbers("s"))) == ([0, 0], [1, 2])
