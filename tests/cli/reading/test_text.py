"""Text as people save it gives the clean file's columns, or a message that names the cell."""

import bz2
import csv
import gzip
import io
import lzma
from compression import zstd
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rocplots.cli.reading import source, text
from rocplots.cli.reading.reader import Reader, find_label
from rocplots.cli.reading.source import Source
from rocplots.inputs.errors import InputError
from tests.cli.study import CLEAN, FRAME, LABELS, SCORES, assert_clean, listed


@pytest.fixture(scope="module", params=["small", "large"])
def read(read, request):
    """Every rule holds whether or not the file is large enough to be given to DuckDB."""
    with pytest.MonkeyPatch.context() as patch:
        if request.param == "large":
            patch.setattr(text, "BULK_BYTES", 0)
        yield read


def write_table(separator, quoting=csv.QUOTE_NONNUMERIC):
    """As R does, with no header cell over the row names."""
    frame = FRAME.rename(index=lambda row: str(row + 1))
    return frame.to_csv(sep=separator, index_label=False, quoting=quoting)


def savetxt(**options):
    np.savetxt(content := io.BytesIO(), np.column_stack([[0, 0, 1, 1, 0], SCORES]), **options)
    return content.getvalue()


def column(*cells, separator=";"):
    return "".join(f"{i}{separator}{cell}\n" for i, cell in enumerate(["score", *cells]))


SAME = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": CLEAN.replace(",", "\t").replace(".", ","),
    "bars": CLEAN.replace(",", "|"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "no final line end": CLEAN.rstrip(),
    "blank rows": CLEAN.replace("\n3", "\n\n,,\n  \n3") + ",,\n\n",
    "title rows": "Study of outcome, by score\nscore\n\n" + CLEAN,
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "header spelling": CLEAN.replace("outcome,score", " OUTCOME ,Score\u00a0"),
    "label spelling": CLEAN.replace("5,Guéri", "5, GUE\u0301RI "),
    "spaces": CLEAN.replace(",", ", "),
    "quotes": "".join('"' + line.replace(",", '","') + '" \n' for line in CLEAN.splitlines()),
    "line end in a cell": CLEAN.replace("\n2,", '\n"2\nb",'),
    "trailing separators": CLEAN.replace("\n", ",\n").replace("score,", "score"),
    "short rows": CLEAN.replace("score", "score,notes").replace("0.8", "0.8,late"),
    "true minus": CLEAN.replace("-", "−"),
    "full-width digits": CLEAN.replace("0.35", "０．３５").replace("-2", "－２"),
    "invisible spaces": CLEAN.replace("5,Guéri", "5,Guéri\u200b"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2),
    "padded quotes": CLEAN.replace("Guéri", '"Guéri"  '),
    "a long note": CLEAN.replace("\n2,", f'\n"{"x" * 200_000}",'),
    "a note of several lines": CLEAN.replace("\n2,", '\n"a, b\nc, d, e\nf",'),
    "a quote within a cell": CLEAN.replace("\n2,", '\n2",').replace("\n4,", '\n4",'),
    "a comment that names the columns": "# outcome, score, id\n" + CLEAN,
    "a title that names the columns": "The outcome and score\n" + CLEAN,
    "a column called #": CLEAN.replace("id", "#"),
    "write.table": write_table(" "),
    "write.table with tabs": write_table("\t"),
    "write.table with commas": write_table(","),
    "write.table without quotes": write_table("\t", csv.QUOTE_NONE),
    "write.table with a quote": write_table(" ").replace('"2"', r'"5\" or so"'),
    "write.table with commas and a quote": write_table(",").replace('"2"', r'"5\" tall"'),
    "a path that ends in a backslash": write_table("\t").replace('"2"', r'"C:\a\"'),
    "aligned with spaces": FRAME.to_string(),
    "gzip": gzip.compress(CLEAN.encode(), mtime=0),
    "zstd": zstd.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode("utf-16")),
    "xz": lzma.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("form", SAME)
def test_text_as_people_save_it(read, form):
    assert_clean(read(SAME[form], numeric=["score"]))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("0.8", "n/a"), r"'score', row 4: 'n/a' is not a number.*--missing"),
        (CLEAN.replace("0.8", "<0.01"), r"'score', row 4: '<0.01'"),
        ("Title\n\n" + CLEAN.replace("0.8", "#DIV/0!"), r"'score', row 6: '#DIV/0!'"),
        (CLEAN.replace("\n2,", '\n\n"2\nb",').replace("0.8", "?"), r"row 5: '\?'"),
        (CLEAN.replace("0.8", '"1,234"'), r"row 4: '1,234'.*--decimal"),
        (CLEAN.replace("0.8", '"0,8"'), r"row 4: '0,8' does not have '\.'"),
        (CLEAN.replace("0.8", "0,8"), r"Row 4 has 4 cells but the header has 3"),
        (CLEAN.replace("\n", ",\n").replace("0.8", "0,8"), r"Row 4 has 5 cells"),
        (CLEAN.replace("0.8", "80%"), r"row 4: '80%' is on another scale"),
        (CLEAN.replace("0.8", "10²"), r"row 4: '10²'"),
        (CLEAN.replace("0.8", ""), r"row 4: the empty cell.*--nan-policy omit"),
        (CLEAN.replace("3,Décédé,0.8", "3"), r"Row 4 has 1 cell but the header has 3"),
        (CLEAN.replace("3,Décédé", "3,"), r"'outcome', row 4: the empty cell"),
        (CLEAN.replace("0.8", "NA"), r"'score', row 4: 'NA' is a missing value"),
        (CLEAN.replace("0.8", "1_0"), r"row 4: '1_0' is not a number"),
        (CLEAN.replace("0.8", "+-1"), r"row 4: '\+-1' is not a number"),
        (CLEAN.replace("5,Guéri", "5,."), r"'outcome', row 6: '\.' is not a label"),
        ("outcome,score,age\n0,0.1,50\n1,61\n", r"Row 3 has 2 cells but the header has 3"),
        ("outcome,score,age,notes\n0,0.1,50\n1,61,late\n", r"Row 3 has 3 cells"),
        ("outcome,score,notes\n0,0.1,\n1,0,8,\n", r"Row 3 has 4 cells"),
        ("id,outcome,score\n1,0,0,1\n2,1,1,8\n", r"Row 2 has 4 cells"),
        ("outcome\tscore\n0\t0.1\t7\n0\t0.2\t8\n", r"Row 2 has 3 cells"),
        ("outcome score age\n0 0.1 50\n1  61\n", r"Row 3 has 2 cells"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-9], r"Cannot unpack"),
        (CLEAN.replace("5,Guéri", "5,Gueri"), r"'outcome', row 6: 'Gueri' is a third label"),
        (CLEAN.replace("5,Guéri", "5,#N/A"), r"'outcome', row 6: '#N/A' is not a label"),
        (CLEAN + "Total,Guéri,11.75\n", r"'id', row 7: 'Total' marks a summary"),
        (CLEAN.replace("\n2,", '\n"2,'), r"Row 3 has a quotation mark"),
        (CLEAN.replace("id", "score"), r"Row 1 names columns 1 and 3 both 'score'"),
        (CLEAN.replace("score", "scores"), r"no column 'score'. The nearest names are 'scores'"),
        ("id,outcome,score\n\n", r"no rows under the header"),
        ("", r"empty"),
        (bytes(range(256)), r"not a table"),
        (b"PK\x03\x04 cut short", r"Cannot unpack.*truncated"),
        (b"PAR1 cut short PAR1", r"Cannot open the file as Parquet"),
    ],
)
def test_dirty_files_name_the_cell(read, content, message):
    with pytest.raises(InputError, match=message):
        assert_clean(read(content, numeric=["score"]))


def test_a_category_may_be_called_total(read):
    reader = read("surgery,score\ntotal,1\npartial,2\ntotal,3\n", ["surgery"])
    assert listed(reader.labels("surgery")) == ["total", "partial", "total"]


def test_blank_rows_keep_their_numbers(read):
    with pytest.raises(InputError, match="row 2403: 'x'"):
        read("id,score\n" + "1,2\n\n" * 1200 + "\n1,x\n", ["score"]).numbers("score")


@pytest.mark.parametrize(
    ("cells", "decimal", "expected"),
    [
        (["1,234", "0,5"], None, [1.234, 0.5]),
        (["1.234", "0.5"], None, [1.234, 0.5]),
        (["1.234,5", "2.000"], None, [1234.5, 2000]),
        (["1,234.5", "2,000"], None, [1234.5, 2000]),
        (["1 234,5", "1,5E-3"], None, [1234.5, 0.0015]),
        (["1,234", "987"], ",", [1.234, 987]),
        (["1,234", "987"], ".", [1234, 987]),
        (["1.234", "987"], ",", [1234, 987]),
        (["1.234", "987"], ".", [1.234, 987]),
        (["5,7 %", "100%"], None, [0.057, 1]),
        (["Inf", "-inf", "+3"], None, [np.inf, -np.inf, 3]),
        (["TRUE", "false"], None, [1, 0]),
    ],
)
def test_number_formats(read, cells, decimal, expected):
    reader = read(column(*cells), ["score"], decimal=decimal, numeric=["score"])
    assert listed(reader.numbers("score")) == expected


@pytest.mark.parametrize("separator", [";", "\t"])
@pytest.mark.parametrize("cells", [["1,234", "987"], ["1.234", "987"], ["1.234", "0,5"]])
def test_ambiguous_numbers_ask_for_the_decimal_mark(read, cells, separator):
    with pytest.raises(InputError, match=r"row 2.*--decimal"):
        read(column(*cells, separator=separator), ["score"], numeric=["score"]).numbers("score")


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.floats(allow_nan=False), min_size=1), st.sampled_from(".,"))
def test_numbers_come_back_exactly(read, values, mark):
    content = column(*(repr(value).replace(".", mark) for value in values))
    assert (
        listed(read(content, ["score"], decimal=mark, numeric=["score"]).numbers("score")) == values
    )


@pytest.mark.parametrize("name", ["é", "µg/L", "исход", "転帰", "결과", "≥ 5 ± 2", "🙂"])
@pytest.mark.parametrize("rows", [2, 300])
def test_utf8_is_never_taken_for_a_code_page(read, name, rows):
    reader = read("outcome,score\n" + f"{name},1\n" * rows)
    assert set(listed(reader.labels("outcome"))) == {name}


@pytest.mark.parametrize(
    ("encoding", "name", "labels"),
    [
        ("cp1252", "año", ["Sí", "Não"]),
        ("cp1251", "исход", ["плохой", "хороший"]),
        ("cp932", "転帰", ["不良", "良好"]),
    ],
)
def test_windows_code_pages(read, encoding, name, labels):
    content = column(*labels * 10).replace("score", name).encode(encoding)
    assert listed(read(content, [name]).labels(name)) == labels * 10


def test_the_user_can_name_the_encoding(read):
    content = "outcome,score\nzły,1\n".encode("cp1250")
    assert listed(read(content, encoding="cp1250").labels("outcome")) == ["zły"]
    for encoding in ("utf-8", "no such thing"):
        with pytest.raises(InputError, match="--encoding"):
            read(content, encoding=encoding)


def test_declared_markers_are_missing(read):
    content = "outcome,score\n1,N/A\n?,2\n0,-999.0\n,NaN\n"
    reader = read(content, markers=["n/a", "?", "-999"], omit=True, numeric=["score"])
    assert listed(reader.numbers("score")) == [None, 2, None, None]
    assert listed(reader.labels("outcome")) == [1, None, 0, None]
    with pytest.raises(InputError, match=r"row 2 \(and 2 more\): 'N/A' is a missing value"):
        read(content, markers=["n/a", "-999"]).numbers("score")


@pytest.mark.parametrize("cells", [("1", "0"), ("1.0", "0.0"), ("1,00", "0"), ("TRUE", "False")])
@pytest.mark.parametrize("typed", ["1", "1.0", "true"])
def test_one_is_one_however_it_is_spelled(read, cells, typed):
    labels = read(column(*cells), ["score"]).labels("score")
    assert listed(labels) == [1, 0]
    assert find_label(typed, list(labels.categories), "--pos-label") == 1


def test_an_unknown_label_lists_the_known_ones():
    with pytest.raises(InputError, match="--pos-label 'ill' is not one of the labels: 'a', 'b'"):
        find_label("ill", ["a", "b"], "--pos-label")


def test_case_can_matter(read):
    reader = read(column("a", "A", "07", "7"), ["score"])
    assert listed(reader.identifiers("score")) == ["a", "A", "07", "7"]
    assert listed(reader.labels("score", classes=["a", "A"])) == ["a", "A", "07", "7"]
    assert listed(read("x,X\n1,2\n", ["X"]).numbers("X")) == [2]


def test_an_identifier_is_refused_as_labels(read):
    with pytest.raises(InputError, match="20,000 different values"):
        read(column(*range(20_000)), ["score"]).labels("score")


def test_text_scores_follow_the_given_order(read):
    reader = read("grade,score\nHigh,3\nlow,1\nmid ,2\n", ["grade", "score"])
    grades = reader.scores("grade", ["low", "mid", "high"])
    assert grades.ordered
    assert grades.values.tolist() == [2, 0, 1]
    assert listed(reader.scores("score", ["low", "mid", "high"])) == [3, 1, 2]
    with pytest.raises(InputError, match="row 4: 'mid' is not in --order"):
        reader.scores("grade", ["low", "high"])
    with pytest.raises(InputError, match="--order"):
        reader.scores("grade")


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode("utf-16"))))
    assert_clean(Reader(Source(Path("-"), ["outcome", "score"])))


def test_a_file_that_unpacks_to_a_huge_one_is_refused(read, monkeypatch):
    monkeypatch.setattr(source, "MAX_BYTES", 500)
    with pytest.raises(InputError, match="not compressed"):
        read(gzip.compress(CLEAN.encode() * 10))


@pytest.mark.parametrize("separator", "\t,;")
@pytest.mark.parametrize("place", [0, 1, 2])
@pytest.mark.parametrize("rows", [range(9, 200, 10), [9, 10]])
@pytest.mark.parametrize("scores", [("0.25", "NA", "3"), ("low", "mid", "high")])
def test_stray_quotes_never_swallow_rows(read, separator, place, rows, scores):
    table = [["outcome", "score"], *([str(i % 2), scores[i % 3]] for i in range(200))]
    for i, row in enumerate(table, start=-1):
        row.insert(place, '"' if i in rows else "note")
    with pytest.raises(InputError, match="Row 11 has a quotation mark"):
        read("\n".join(map(separator.join, table)), omit=True)


def test_na_is_missing_unless_it_is_quoted_or_kept(read):
    content = '"site","score"\n"NA",1\nNA,NA\n"EU",3\n'
    reader = partial(read, content, ["site", "score"], numeric=["score"])
    assert listed(reader(omit=True).labels("site")) == ["NA", None, "EU"]
    assert listed(reader(omit=True).numbers("score")) == [1, None, 3]
    assert reader(omit=True).identifiers("site").missing.tolist() == [False, True, False]
    assert listed(reader(keep_na=True).labels("site")) == ["NA", "NA", "EU"]
    assert listed(reader(omit=True, markers=["NA"]).labels("site")) == [None, None, "EU"]
    with pytest.raises(InputError, match=r"'site', row 3: 'NA' is a missing value.*--keep-na"):
        reader().labels("site")


@pytest.mark.parametrize("delimiter", " ,\t")
@pytest.mark.parametrize("header", ["y,s", "y s", "y\ts", "Trial 2\ny, s", ""])
def test_savetxt(read, header, delimiter):
    y, s = "ys" if header else "12"
    reader = read(savetxt(header=header, delimiter=delimiter), [y, s], numeric=[s])
    assert listed(reader.labels(y)) == [0, 0, 1, 1, 0]
    assert listed(reader.numbers(s)) == SCORES


@pytest.mark.parametrize("header", [None, False])
@pytest.mark.parametrize(("separator", "mark"), [",.", ";,", "\t,", " ."])
def test_columns_by_number(read, separator, mark, header):
    content = FRAME.to_csv(sep=separator, decimal=mark, header=False)
    reader = read(content, ["2", "3"], header=header, numeric=["3"])
    assert (listed(reader.labels("2")), listed(reader.numbers("3"))) == (LABELS, SCORES)
    assert reader.name("3") == "Column 3"


def test_a_first_case_is_neither_a_comment_nor_a_guide_to_the_separator(read):
    reader = read("#1,0,0.5,a;b;c\n2,1,0.7,d\n3,1,0.9,e\n", ["2", "3"])
    assert listed(reader.numbers("3")) == [0.5, 0.7, 0.9]


@pytest.mark.parametrize("first", ["1,2", "0,1", "y,s"])
def test_a_first_row_that_could_be_either_needs_a_choice(read, first):
    with pytest.raises(InputError, match=r"Row 1 could be a header or a case.*--no-header"):
        read(f"{first}\n0,5\n", ["1", "2"])


def test_a_case_is_never_taken_for_a_header_of_numbers(read):
    content = "1,2\n0,5\n"
    assert listed(read(content, ["1", "2"], header=False).numbers("2")) == [2, 5]
    assert listed(read(content, ["1", "2"], header=True).numbers("2")) == [5]
    assert listed(read("0,7\n" + content, ["1", "2"]).numbers("2")) == [7, 2, 5]
    with pytest.raises(InputError, match="no column '0': they are numbered from 1 to 2"):
        read("1,3\n0,1\n1,4\n", ["0", "1"])
    unnamed = pd.DataFrame([[0, 0.5], [1, 0.7]]).to_csv(index=False)
    assert listed(read(unnamed, ["0", "1"]).numbers("1")) == [0.5, 0.7]


def test_the_last_row_can_decide_the_encoding(read):
    content = ("outcome,score\n" + "well,1\n" * 50_000 + "плохой,2\n").encode("cp1251")
    with pytest.raises(InputError, match=r"row 50002.*--encoding"):
        read(content)
    assert read(content.decode("cp1251")).labels("outcome").categories == ("well", "плохой")


def test_a_huge_file_is_refused_before_it_is_read(read, monkeypatch):
    monkeypatch.setattr(source, "MAX_BYTES", 500)
    monkeypatch.setattr(Path, "read_bytes", lambda _: pytest.fail("The file was read whole."))
    with pytest.raises(InputError, match="The input is over"):
        read(CLEAN * 10)
