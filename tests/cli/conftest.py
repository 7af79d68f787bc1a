from shlex import split
from types import SimpleNamespace

import pytest

from rocplots.cli import main
from rocplots.cli.reading.reader import Reader
from rocplots.cli.reading.source import Source


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    """Saves `content` under a name that tells nothing of its format, and opens it."""
    path = tmp_path_factory.mktemp("files") / "data"

    def read(content, wanted=("outcome", "score"), markers=(), omit=False, keep_na=False, **form):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return Reader(Source(path, wanted, **form), markers, omit, keep_na)

    return read


@pytest.fixture
def run_cli(tmp_path, monkeypatch, capsys):
    """Run a command line in `tmp_path`, and return its exit status and output."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")

    def run_cli(line):
        with pytest.raises(SystemExit) as exit_info:
            main(split(line))
        out, err = capsys.readouterr()
        return SimpleNamespace(status=exit_info.value.code, out=out, err=err)

    return run_cli
