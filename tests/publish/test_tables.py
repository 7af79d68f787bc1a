import csv

import numpy as np
import pandas as pd
import pytest

import rocplots as rp
from tests.examples import three_models

y, risks = three_models()
NAMES = ["=1+1", "a|b *c* <b> _d_", r"50% & $x_1$ \bad{}--#"]


@pytest.fixture(scope="module")
def plot():
    return rp.plot_roc(y, dict(zip(NAMES, risks.values(), strict=True)), n_boot=100)


@pytest.mark.parametrize("kind", ["summary", "comparisons", "cutoffs", "source"])
def test_csv_keeps_full_precision(plot, kind, tmp_path):
    with plot.save_table(tmp_path / "t.csv", kind).open() as file:
        rows = list(csv.DictReader(file))
    for column, values in plot.table(kind).select_dtypes("number").items():
        np.testing.assert_array_equal([float(row[column] or "nan") for row in rows], values)


@pytest.mark.parametrize("name", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1"])
def test_a_name_is_never_a_formula(name, tmp_path):
    plot = rp.plot_roc(y, {name: risks["Forest"]})
    with plot.save_table(tmp_path / "t.csv").open() as file:
        assert next(csv.DictReader(file))["name"] == "'" + name
    assert plot.table()["name"][0] == name


def test_excel_can_tell_that_a_csv_is_unicode(tmp_path):
    path = rp.plot_roc(y, {"Größe": risks["Forest"]}).save_table(tmp_path / "t.csv")
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    assert pd.read_csv(path)["name"][0] == "Größe"


def test_markdown(plot, tmp_path):
    from markdown_it import MarkdownIt

    text = plot.save_table(tmp_path / "t.md").read_text(encoding="utf-8")
    tokens = MarkdownIt().enable("table").parse(text)
    cells = [[(part.type, part.content) for part in t.children] for t in tokens if t.children]
    assert all([("text", name)] in cells for name in NAMES)
    row = plot.table().iloc[0]
    assert [("text", f"{row.auc:.3f} ({row.auc_low:.3f}–{row.auc_high:.3f})")] in cells


def test_latex(plot, tmp_path):
    text = plot.save_table(tmp_path / "t.tex").read_text(encoding="utf-8")
    assert r"50\% \& \$x\_1\$ \textbackslash{}bad\{\}-{}-\#" in text
    assert r"a\textbar{}b {*}c{*} \textless{}b\textgreater{} \_d\_" in text
    assert r"$\geq$" in text
    assert text.isascii()


def test_an_unknown_table_or_format(plot, tmp_path):
    with pytest.raises(rp.InputError, match="'summary'"):
        plot.table("everything")
    with pytest.raises(rp.InputError, match=r"\.csv"):
        plot.save_table(tmp_path / "t.pdf")
