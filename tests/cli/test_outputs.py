"""No output replaces an input or another output, and the advice in each error works."""

import os
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from markdown_it import MarkdownIt

COLUMNS = "--true y --score s --mark none"


@pytest.fixture(autouse=True)
def input_files(run_cli):
    labels = np.arange(40) % 2
    frame = pd.DataFrame({"y": labels, "s": np.random.default_rng(0).normal(size=40) + 2 * labels})
    frame.to_csv("study.csv", index=False)
    Path("export/site=a").mkdir(parents=True)
    frame.to_parquet("export/site=a/part.parquet")
    Path("smith.csv").write_text("fpr,tpr\n0,0\n0.2,0.7\n1,1\n")
    Path("lab.mplstyle").write_text("font.size: 9\n")


@pytest.mark.parametrize("create_link", [os.link, os.symlink])
@pytest.mark.parametrize(
    ("command", "input_path"),
    [
        (f"roc study.csv {COLUMNS} --overlay Smith=smith.csv", "smith.csv"),
        (f"roc study.csv {COLUMNS} --style lab.mplstyle", "lab.mplstyle"),
        ("demo --style lab.mplstyle", "lab.mplstyle"),
        (f"roc export {COLUMNS}", "export/site=a/part.parquet"),
    ],
)
def test_output_never_replaces_an_input(run_cli, command, input_path, create_link):
    before = Path(input_path).read_bytes()
    create_link(input_path, "link.csv")
    assert (
        "--source-table 'link.csv' is the input"
        in run_cli(f"{command} --source-table link.csv").err
    )
    assert Path(input_path).read_bytes() == before


def test_overlay_is_protected_under_each_spelling(run_cli, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    command = f"roc study.csv {COLUMNS} --overlay Smith=~/smith.csv --source-table"
    assert "is the input of --overlay" in run_cli(f"{command} export/../smith.csv").err
    assert run_cli(f"{command} points.csv").status == 0


def test_earlier_output_in_the_input_directory_is_replaced(run_cli):
    command = f"roc export {COLUMNS} -o export/a.svg --table"
    assert "start its name with an underscore" in run_cli(f"{command} export/auc.csv").err
    for _ in range(2):
        assert run_cli(f"{command} export/_auc.csv").status == 0


@pytest.mark.parametrize("second", ["a.csv", "A.csv", "export/../a.csv", "link.csv"])
def test_two_outputs_never_share_a_file(run_cli, second):
    Path("link.csv").symlink_to("a.csv")
    result = run_cli(f"roc study.csv {COLUMNS} --table a.csv --source-table {second}")
    assert "already an output, of --table" in result.err
    assert not Path("a.csv").exists()


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_named_pipe_is_not_replaced(run_cli):
    os.mkfifo("pipe.csv")
    assert "not a regular file" in run_cli(f"roc study.csv {COLUMNS} --table pipe.csv").err
    assert Path("pipe.csv").is_fifo()


@pytest.mark.filterwarnings("ignore:.*([Gg]lyph|font)")
def test_markdown_prose_renders_as_the_plain_text(run_cli):
    name = "'# *a* <b>\x1b[2J'"
    command = f"roc study.csv {COLUMNS} --name {name} --outcome {name}"
    for suffix in ("txt", "md"):
        assert run_cli(f"{command} --caption c.{suffix} --results r.{suffix}").status == 0
    for stem in "cr":
        tokens = MarkdownIt().parse(Path(f"{stem}.md").read_text("utf-8"))
        children = [child for token in tokens for child in token.children or ()]
        assert {child.type for child in children} == {"text"}
        expected = Path(f"{stem}.txt").read_text("utf-8").strip()
        assert "\n\n".join(child.content for child in children) == expected
        assert "# *a* <b> [2J" in expected


def test_overlay_error_names_its_file(run_cli):
    Path("smith.csv").write_text("fpr,tpr\n0,0\n0.2,\n1,1\n")
    message = run_cli(f"roc study.csv {COLUMNS} --overlay Smith=smith.csv").err
    assert message.startswith("Error: --overlay file 'smith.csv'")
    assert "Column 'tpr', row 3" in message


@pytest.mark.parametrize(
    ("invalid", "advice", "corrected"),
    [
        ("-o a.gif", "End its name in .pdf, .svg", "-o a.svg"),
        ("--table a.txt", "End its name in .csv", "--table a.csv"),
        ("-o a.jpg --transparent", "Leave out --transparent", "-o a.jpg"),
        ("-o a.png --dpi 5", "--dpi must be at least 10", "-o a.png --dpi 10"),
    ],
)
def test_output_advice_works(run_cli, invalid, advice, corrected):
    assert advice in run_cli(f"roc study.csv {COLUMNS} {invalid}").err
    assert run_cli(f"roc study.csv {COLUMNS} {corrected}").status == 0


@pytest.mark.parametrize("suffix", ["png", "pdf"])
def test_suggested_dpi_is_within_the_pixel_limit(run_cli, monkeypatch, suffix):
    monkeypatch.setattr("rocplots.publish.export.MAX_PIXELS", 2_000_000)
    command = f"roc study.csv {COLUMNS} -o a.{suffix}"
    [advice] = re.findall(r"Pass (--dpi \d+) or less", run_cli(f"{command} --dpi 9000").err)
    assert run_cli(f"{command} {advice}").status == 0
