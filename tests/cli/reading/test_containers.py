"""Archives, SAS and ARFF files, and tables below long notes, give the clean file's columns."""

import gzip
import io
import zipfile
from compression import zstd
from pathlib import Path

import pandas as pd
import pyreadstat
import pytest

from rocplots.cli.reading import source, text
from rocplots.cli.reading.reader import Reader
from rocplots.inputs.errors import InputError
from tests.cli.study import CLEAN, FRAME, LABELS, SCORES, assert_clean, listed

ARFF = """% A study of outcome, score
@RELATION 'a study'

@attribute 'the note' string
@attribute outcome{Guéri,Décédé}
@ATTRIBUTE "score" numeric
@data
'a, b',Guéri,0.1
% a comment
'it\\'s', 'Guéri', 0.35
"c, 'd'","Décédé",0.8

?,Décédé,12.5
e,Guéri,-2
"""
NOTES = "".join(f"Note {i} on how the data were collected\n" for i in range(150))


def build_zip(members):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def test_zip_with_one_table_is_read(read):
    FRAME.to_excel(workbook := io.BytesIO())
    metadata = {"data/": "", "__MACOSX/data/._a.csv": "x", "data/.DS_Store": "x"}
    for member in (CLEAN, workbook.getvalue(), FRAME.to_parquet(), gzip.compress(CLEAN.encode())):
        assert_clean(read(build_zip(metadata | {"data/a.csv": member})))


def test_zip_with_two_files_lists_them(read):
    with pytest.raises(InputError, match=r"got 2: 'a.csv', 'b.csv'. Unpack it"):
        read(build_zip({"a.csv": CLEAN, "b.csv": CLEAN}))


def test_zip_member_over_the_size_limit_is_rejected(read, monkeypatch):
    monkeypatch.setattr(source, "MAX_BYTES", 500)
    with pytest.raises(InputError, match="not compressed"):
        read(build_zip({"a.csv": CLEAN * 10}))


@pytest.mark.parametrize("prefix", [b"", b"\x50\x2a\x4d\x18\x04\0\0\0\0\0\0\0"])
def test_zstd_frames_above_the_bulk_size(read, prefix):
    header, body = CLEAN.encode().split(b"\n", 1)
    repeats = text.BULK_BYTES // len(body) + 1
    content = prefix + zstd.compress(header + b"\n") + zstd.compress(body * repeats)
    reader = read(content, numeric=["score"])
    assert listed(reader.numbers("score")) == SCORES * repeats


def test_sas7bdat_is_read(read):
    # FRAME and a column of ages, as written by R's haven::write_sas.
    content = Path(__file__).with_name("study.sas7bdat.gz").read_bytes()
    assert_clean(read(gzip.decompress(content), numeric=["score"]))
    assert listed(read(content, ["age"], omit=True).numbers("age")) == [50, None, 61, 70, 44]


@pytest.mark.parametrize("version", [5, 8])
def test_sas_transport_is_read(read, tmp_path, version):
    pyreadstat.write_xport(FRAME, path := tmp_path / "a.xpt", file_format_version=version)
    assert_clean(read(path.read_bytes(), numeric=["score"]))


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_arff_is_read(read, newline):
    reader = read(ARFF.replace("\n", newline), ["outcome", "score", "the note"], omit=True)
    assert_clean(reader)
    assert listed(reader.labels("the note")) == ["a, b", "it's", "c, 'd'", None, "e"]


@pytest.mark.parametrize(
    ("content", "columns", "message"),
    [
        (ARFF + "{1 Guéri}\n", ["score"], "Row 15 is in sparse ARFF format"),
        (ARFF + "e,Guéri\n", ["score"], "Row 15 has 2 comma-separated values"),
        (ARFF.partition("@data")[0], ["score"], "no @data line"),
        (ARFF, ["2", "3"], "no column '2'. The nearest names are .*'outcome'"),
    ],
    ids=range(4),
)
def test_arff_error_names_the_cause(read, content, columns, message):
    with pytest.raises(InputError, match=message):
        read(content, columns)


@pytest.mark.parametrize(
    "notes", [NOTES, NOTES.replace("Note", "# Note,"), "Title\n\n"], ids=range(3)
)
@pytest.mark.parametrize("separator", ",;\t")
def test_table_below_notes_is_read_by_name_and_by_number(read, notes, separator):
    assert_clean(read(notes + FRAME.to_csv(sep=separator)))
    reader = read(notes + FRAME.to_csv(sep=separator, header=False), ["2", "3"])
    assert (listed(reader.labels("2")), listed(reader.numbers("3"))) == (LABELS, SCORES)


def test_workbook_table_below_notes_is_read(read):
    with pd.ExcelWriter(content := io.BytesIO()) as writer:
        pd.Series(NOTES.splitlines()).to_excel(writer, index=False)
        FRAME.to_excel(writer, startrow=160, index=False)
    assert_clean(read(content.getvalue()))


def test_header_below_the_limit_names_the_limit(read):
    with pytest.raises(InputError, match="within the first 1,000 rows"):
        read(NOTES * 7 + CLEAN)


def test_selections_share_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode())))
    original = source.Source(Path("-"), ["outcome", "score"])
    assert listed(Reader(original.select(["id"])).numbers("id")) == [1, 2, 3, 4, 5]
    assert_clean(Reader(original))
