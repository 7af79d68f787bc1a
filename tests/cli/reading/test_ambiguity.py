"""An ambiguous file is an error, and the advice in each error of the readers works."""

import io
import re
from pathlib import Path

import pandas as pd
import pyreadstat
import pytest

from rocplots.inputs.errors import InputError
from tests.cli.study import CLEAN, FRAME, assert_clean, listed


def build_workbook(**sheets):
    with pd.ExcelWriter(content := io.BytesIO()) as writer:
        for name, frame in sheets.items():
            frame.to_excel(writer, sheet_name=name, index=False)
    return content.getvalue()


def read_scores(read, content, **options):
    return listed(read(content, ["score"], numeric=["score"], **options).numbers("score"))


@pytest.mark.parametrize("number", [878, 0.5, 1.571])
@pytest.mark.parametrize("mark", ".,")
def test_workbook_text_beside_numbers_needs_decimal(read, number, mark):
    content = build_workbook(Data=pd.DataFrame({"score": [number, f"1{mark}570"]}))
    with pytest.raises(InputError, match=r"'score', row \d.*--decimal"):
        read_scores(read, content)
    for decimal in ".,":
        expected = [number, 1.57 if decimal == mark else 1570]
        assert read_scores(read, content, decimal=decimal) == expected


@pytest.mark.parametrize("cells", [[878, 1.571], [878, "1.570", "0.250"], [1.571, "12"]])
def test_unambiguous_workbook_numbers_are_read(read, cells):
    content = build_workbook(Data=pd.DataFrame({"score": cells}))
    assert read_scores(read, content) == list(map(float, cells))


def test_spss_string_needs_decimal_and_numbers_ignore_it(read, tmp_path):
    frame = pd.DataFrame({"score": ["878", "1.570"], "other": [878, 1.571]})
    pyreadstat.write_sav(frame, path := tmp_path / "a.sav")
    with pytest.raises(InputError, match="--decimal"):
        read_scores(read, path.read_bytes())
    assert read_scores(read, path.read_bytes(), decimal=",") == [878, 1570]
    for decimal in (None, ","):
        reader = read(path.read_bytes(), ["other"], decimal=decimal)
        assert listed(reader.numbers("other")) == [878, 1.571]


@pytest.mark.parametrize("separator", "\t;| ")
def test_three_decimals_in_every_cell_need_decimal(read, separator):
    content = "id,score\n1,1.570\n2,12.345\n".replace(",", separator)
    with pytest.raises(InputError, match="--decimal"):
        read_scores(read, content)
    assert read_scores(read, content, decimal=",") == [1570, 12345]


@pytest.mark.parametrize("row_count", [4, 200])
@pytest.mark.parametrize(
    ("encoding", "labels"),
    [
        ("cp1250", ["Łódź", "Kraków"]),
        ("cp1250", ["zły", "dobry"]),
        ("cp1250", ["Győr", "Pécs"]),
        ("cp1251", ["да", "нет"]),
        ("cp1252", ["µg/L", "°C"]),
        ("cp1252", ["Malmö", "Århus"]),
        ("cp1253", ["ναι", "όχι"]),
        ("cp1254", ["İzmir", "Muğla"]),
        ("gb18030", ["阳性", "阴性"]),
        ("gb18030", ["良性", "恶性"]),
        ("big5", ["陽性", "陰性"]),
        ("cp932", ["陽性", "陰性"]),
        ("cp949", ["양성", "음성"]),
        ("cp949", ["사망", "생존"]),
    ],
)
def test_code_page_gives_the_labels_or_asks_for_encoding(read, encoding, labels, row_count):
    expected = labels * (row_count // 2)
    frame = pd.DataFrame({"outcome": expected, "score": range(row_count)})
    content = frame.to_csv(index=False).encode(encoding)
    try:
        reader = read(content)
    except InputError as error:
        assert "--encoding" in str(error)
        reader = read(content, encoding=encoding)
    assert listed(reader.labels("outcome")) == expected


def test_uncertain_encoding_of_an_unused_column_is_ignored(read):
    content = 'site,outcome,score\n阳性,"NA",1\n阴性,b,2\n'.encode("gb18030")
    assert listed(read(content).labels("outcome")) == ["NA", "b"]


def test_suggested_encoding_is_accepted(read):
    content = "outcome,score\nzemřel,1\npřežil,2\n".encode("cp1250")
    with pytest.raises(InputError) as error:
        read(content)
    [encoding] = re.findall(r"pass --encoding (\w+)\.", str(error.value))
    assert listed(read(content, encoding=encoding).labels("outcome")) == ["zemřel", "přežil"]


def test_spss_encoding_advice_works(read, tmp_path):
    pyreadstat.write_sav(FRAME, path := tmp_path / "a.sav")
    content = path.read_bytes()
    for label in set(FRAME.outcome):
        content = content.replace(label.encode(), label.encode("cp1252").ljust(len(label.encode())))
    with pytest.raises(InputError, match="--encoding, such as cp1252"):
        read(content)
    assert_clean(read(content, encoding="cp1252"))


TABLE = "y,s\n0,1\n0,3\n1,2\n1,4\n"  # an AUC of 0.75
GRADES = "y,s\n0,a\n0,c\n1,b\n1,d\n"
NAMED = "--true y --score s"
OMIT = "--nan-policy omit"
TWO_SHEETS = build_workbook(A=FRAME.set_axis(["y", "s"], axis=1), B=pd.read_csv(io.StringIO(TABLE)))


@pytest.mark.parametrize(
    ("content", "command", "advice", "corrected"),
    [
        (TABLE + "1,\n", NAMED, OMIT, OMIT),
        (TABLE + "1,n/a\n", NAMED, f"--missing VALUE {OMIT}", f"--missing n/a {OMIT}"),
        (TABLE + '1,"NA"\n', NAMED, "--missing", f"--missing NA {OMIT}"),
        (TABLE + "#N/A,1\n", NAMED, "--missing", f"--missing '#N/A' {OMIT}"),
        (TABLE + "9,1\n", NAMED, "--missing", f"--missing 9 {OMIT}"),
        (TABLE.replace("\n0", "\nNA"), f"{NAMED} --pos-label 1", "--keep-na", "--keep-na"),
        (GRADES, NAMED, "--order", "--order a,b,c,d"),
        ("y;s\n0;1\n0;3\n1;2\n1;1.400\n", NAMED, "--decimal ,", "--decimal ,"),
        (TABLE.replace("y,s", "1,2"), "--true 1 --score 2", "--header", "--header"),
        (TABLE.replace("y,s", "5,10"), "--true 5 --score 10", "pass --header", "--header"),
        ("0,1\n0,3\n1,2\n1,4\n", "--true 1 --score 2", "--no-header", "--no-header"),
        (TWO_SHEETS, NAMED, "--sheet", "--sheet B"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.startswith("-") else "",
)
def test_reader_advice_works(run_cli, content, command, advice, corrected):
    Path("data").write_bytes(content.encode() if isinstance(content, str) else content)
    command = f"roc data {command} --mark none --ci none --table auc.csv"
    assert advice in run_cli(command).err
    assert run_cli(f"{command} {corrected}").status == 0
    assert pd.read_csv("auc.csv").auc.tolist() == [0.75]


@pytest.mark.parametrize("footer", ["Mean,Guéri,2\nSD,Guéri,1\n", "Total,Guéri,9\nn,Guéri,5\n"])
def test_summary_above_the_last_row_is_not_a_case(read, footer):
    with pytest.raises(InputError, match="marks a summary"):
        read(CLEAN + footer)


def test_text_common_to_latin_code_pages_is_read(read):
    content = ("outcome,score\n" + "Guéri,0.123456\n" * 50).encode("cp1252")
    assert read(content).labels("outcome").categories == ("Guéri",)


@pytest.mark.parametrize(("mark", "decimal"), [",.", ".,"])
def test_thousands_in_a_label_need_decimal(read, mark, decimal):
    content = f"id;dose\n1;1\n2;500\n3;1{mark}000\n"
    with pytest.raises(InputError, match=r"'dose', row 4.*--decimal"):
        read(content, ["dose"]).labels("dose")
    assert listed(read(content, ["dose"], decimal=decimal).labels("dose")) == [1, 500, 1000]


def test_labels_with_three_decimals_are_integers(read):
    assert listed(read("id;y\n1;0.000\n2;1.000\n", ["y"]).labels("y")) == [0, 1]


def test_genotypes_are_not_merged_into_one_group(read):
    with pytest.raises(InputError, match="differ only by case"):
        read("id,genotype\n1,AA\n2,Aa\n3,aa\n", ["genotype"]).labels("genotype")
