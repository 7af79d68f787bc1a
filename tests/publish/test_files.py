"""Several files are written all or none, whichever step fails."""

import errno
import itertools
from pathlib import Path

import pytest

from rocplots.publish.files import write_all


@pytest.fixture
def paths(tmp_path):
    """An old file, a new one, a link to an old one, and another old one."""
    for name in ("a", "linked", "d"):
        (tmp_path / name).write_bytes(b"old")
    (tmp_path / "c").symlink_to("linked")
    return [tmp_path / name for name in "abcd"]


def state(folder):
    return {path.name: (path.read_bytes(), path.is_symlink()) for path in folder.iterdir()}


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "Full", "temporary"), KeyboardInterrupt()])
@pytest.mark.parametrize(
    ("step", "call"), [*(("write_bytes", i) for i in range(4)), *(("replace", i) for i in range(4))]
)
def test_a_failure_at_any_step_changes_nothing(paths, tmp_path, monkeypatch, step, call, error):
    before, calls, works = state(tmp_path), itertools.count(), getattr(Path, step)

    def failing(*arguments):
        if next(calls) == call:
            raise error
        return works(*arguments)

    monkeypatch.setattr(Path, step, failing)
    with pytest.raises(type(error)) as failure:
        write_all(dict.fromkeys(paths, b"new"))
    assert state(tmp_path) == before
    if isinstance(error, OSError):
        assert Path(failure.value.filename) in paths


def test_success_keeps_links_and_modes_and_leaves_nothing_else(paths, tmp_path):
    paths[0].chmod(0o600)
    mode = paths[0].stat().st_mode
    write_all(dict.fromkeys(paths, b"new"))
    assert state(tmp_path) == {name: (b"new", name == "c") for name in [*"abcd", "linked"]}
    assert paths[0].stat().st_mode == mode


@pytest.mark.parametrize("interrupted_call", range(4))
def test_each_file_is_old_or_new_around_every_rename(
    paths, tmp_path, monkeypatch, interrupted_call
):
    before, calls, replace = state(tmp_path), itertools.count(), Path.replace

    def replace_and_interrupt(source, target):
        replace(source, target)
        # A killed process would leave exactly this state.
        assert all((tmp_path / name).read_bytes() in (b"old", b"new") for name in "acd")
        if next(calls) == interrupted_call:
            raise KeyboardInterrupt

    monkeypatch.setattr(Path, "replace", replace_and_interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_all(dict.fromkeys(paths, b"new"))
    assert state(tmp_path) == before
