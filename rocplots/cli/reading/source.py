"""A file, what the user says about it, and its bytes."""

import sys
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from rocplots.cli.reading.archives import decompress_content
from rocplots.inputs import InputError

MAX_BYTES = 2 * 1024**3


@dataclass(frozen=True)
class Source:
    """The `wanted` columns of a file, or of standard input if `path` is ``-``.

    The `numeric` ones are used only as numbers, so their spelling need not be kept.
    """

    path: Path
    wanted: Sequence[str]
    numeric: Collection[str] = ()
    sheet: str | None = None
    header: bool | None = None
    encoding: str | None = None
    decimal: str | None = None

    @cached_property
    def _stored(self) -> bytes:
        if str(self.path) == "-":
            return sys.stdin.buffer.read(MAX_BYTES + 1)
        _check_size(self.path.stat().st_size)
        return self.path.read_bytes()

    @property
    def is_directory(self) -> bool:
        return str(self.path) != "-" and self.path.is_dir()

    def select(self, wanted: Sequence[str], numeric: Collection[str] = ()) -> Source:
        """Return the same input with other columns. Standard input or a pipe is read only once."""
        selection = replace(self, wanted=wanted, numeric=numeric)
        if str(self.path) == "-" or not (self.path.is_file() or self.path.is_dir()):
            vars(selection)["_stored"] = self._stored
        return selection

    def file_of(self, content: bytes) -> Path | None:
        """The file, if it can be read again and holds just `content`."""
        if content is not self._stored or str(self.path) == "-" or not self.path.is_file():
            return None
        path = self.path.resolve()
        # DuckDB splits a path at either slash, and a name that is not text cannot be passed to it.
        return path if path.as_posix().isprintable() and "\\" not in path.as_posix() else None

    def refuse_sheet(self) -> None:
        """For a file that has proved not to be a workbook."""
        if self.sheet is not None:
            raise InputError("--sheet is for workbooks, and this file is not one.")

    def content(self) -> bytes:
        """The file's bytes, unpacked if they are compressed."""
        content = decompress_content(self._stored, MAX_BYTES + 1)
        _check_size(len(content))
        return content


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"The input is over {MAX_BYTES / 1024**3:g} GB. Save it as Parquet, or as a CSV file "
            "that is not compressed, and pass its path, to have it counted without being loaded."
        )
