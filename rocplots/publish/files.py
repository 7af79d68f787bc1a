"""Writing files so that a failure leaves what was there."""

import errno
import os
import secrets
import shutil
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from rocplots.inputs import InputError, mention


def target_of(path: str | os.PathLike[str], suffixes: Collection[str]) -> tuple[Path, str]:
    """Check where a file is to go, and return its path and its lower-case suffix."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(
            f"{mention('path')} must be the name of a file, not {type(path).__name__}."
        )
    target = Path(path).expanduser()
    suffix = target.suffix.lower()
    if suffix not in suffixes:
        raise InputError(
            f"Cannot tell the format of {target.name!r}. End its name in {', '.join(suffixes)}."
        )
    if not target.parent.is_dir():
        raise InputError(f"The directory {str(target.parent)!r} does not exist. Create it first.")
    if target.exists() and not target.is_file():  # a rename would replace a device or a pipe
        kind = "a directory" if target.is_dir() else "not a regular file"
        raise InputError(f"{str(target)!r} is {kind}. Give the name of a file.")
    return target, suffix


def check_writable(path: Path) -> None:
    """Reject a read-only file, which a rename would still replace, or a read-only directory."""
    target = path.resolve()
    # The mode is asked as well, since the system grants an administrator everything.
    if target.exists() and not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
        raise PermissionError(errno.EACCES, "The file is read-only", str(path))
    if not os.access(target.parent, os.W_OK):
        raise PermissionError(errno.EACCES, "The directory is read-only", str(path))


def write_whole(path: Path, content: bytes) -> None:
    write_all({path: content})


def write_all(contents: Mapping[Path, bytes]) -> None:
    """Write every file or, after an exception, leave each as it was.

    Each file is replaced by one rename, so even a killed process leaves it old or new.
    """
    with ExitStack() as cleanup, ExitStack() as rollback:
        staged, backups = {}, {}
        for path, content in contents.items():
            check_writable(path)
            with _blaming(path):
                staged[path] = _reserve_temporary_path(path, cleanup)
                staged[path].write_bytes(content)
                if path.exists():
                    shutil.copymode(path, staged[path])
                    if len(contents) > 1:
                        backups[path] = _reserve_temporary_path(path, cleanup)
                        shutil.copy2(path, backups[path])
        for path, temporary_path in staged.items():
            target = path.resolve()  # write through a link, not over it
            if path in backups or not target.exists():
                rollback.callback(_restore_file, target, temporary_path, backups.get(path))
            with _blaming(path):
                temporary_path.replace(target)
        rollback.pop_all()


def _reserve_temporary_path(path: Path, cleanup: ExitStack) -> Path:
    """Return an unused path in the directory of `path`, which `cleanup` deletes."""
    temporary_path = path.resolve().with_name(f".rocplots-{secrets.token_hex(6)}.tmp")
    cleanup.callback(temporary_path.unlink, missing_ok=True)
    return temporary_path


def _restore_file(target: Path, temporary_path: Path, backup: Path | None) -> None:
    """Undo the rename of `temporary_path` to `target`, if it took place."""
    if temporary_path.exists():
        return
    if backup is None:
        target.unlink(missing_ok=True)
    else:
        backup.replace(target)


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    """Errors name the user's file, and not a temporary one."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error
