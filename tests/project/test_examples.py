"""Everything that a user might copy runs as it stands."""

import base64
import io
import re
import runpy
import shutil
from contextlib import redirect_stdout
from pathlib import Path

import matplotlib.pyplot as plt
import nbclient
import nbformat
import pytest

import rocplots as rp

ROOT = Path(__file__).parents[2]
SCRIPTS = sorted(ROOT.glob("gallery/[!_]*.py"))
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(plt, "show", lambda: None)


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.stem)
def test_gallery_script(script, tmp_path):
    with redirect_stdout(io.TextIOWrapper(io.BytesIO(), "cp1252")):  # a pipe on Windows
        names = runpy.run_path(shutil.copy(script, tmp_path), run_name="__main__")
    assert "Data: " in names["__doc__"]
    assert plt.get_fignums()
    for number in plt.get_fignums():
        assert [finding for finding in rp.check(plt.figure(number)) if finding.kind != "font"] == []
    assert [path.name for path in tmp_path.iterdir()] == [script.name]


def test_the_site_shows_every_script_once():
    listed = re.findall(
        r"\.\./gallery/(\w+\.py)", (ROOT / "docs/gallery.md").read_text(encoding="utf-8")
    )
    assert sorted(listed) == [script.name for script in SCRIPTS]


def code_in(page):
    return re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.S)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if code_in(page)], ids=lambda path: path.name
)
def test_a_pages_examples_run_in_order(page):
    names = {}
    for block in code_in(page):
        exec(compile(block, page.name, "exec"), names)
        plt.close("all")
    assert {"rp", "stats"} & set(names)


def test_a_notebook_shows_each_figure_once_and_sharp(monkeypatch):
    monkeypatch.delenv("MPLBACKEND", raising=False)
    sources = [
        "import rocplots as rp\ny, s = [0, 0, 0, 1, 1, 1], [1, 3, 6, 4, 7, 9]\nrp.plot_roc(y, s)",
        "plot = rp.plot_hist_roc(y, s, style='nature')\nplot.save('a.pdf')\nplot.check()",
        "plot",
        "with rp.style_context('cell'):\n    rp.plot_pr(y, s)",
        "figure, axes = rp.subplots(1, 2)\nfor ax in axes:\n    rp.plot_roc(y, s, ax=ax)",
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(s) for s in sources])
    nbclient.NotebookClient(notebook, timeout=300).execute()
    for cell in notebook.cells:
        pictures = [
            out.data["image/png"] for out in cell.outputs if "image/png" in out.get("data", {})
        ]
        assert len(pictures) == 1
        assert plt.imread(io.BytesIO(base64.b64decode(pictures[0]))).shape[1] >= 650
