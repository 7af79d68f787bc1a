"""The files that a command writes: all are checked, and then made, before any is replaced."""

import os
import sys
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast

import matplotlib.pyplot as plt

from rocplots.cli import terminal
from rocplots.cli.options import OPTIONS
from rocplots.cli.overlays import list_overlay_paths
from rocplots.cli.reading.directory import list_parquet_files
from rocplots.figures._base import Plot
from rocplots.figures._base.plot import TableKind
from rocplots.inputs import InputError
from rocplots.publish import export
from rocplots.publish.characters import replace_controls
from rocplots.publish.files import check_writable, target_of, write_all
from rocplots.publish.tables import formats
from rocplots.publish.tables.text import escape_paragraph

_TABLES = "summary accuracy results source cutoffs comparisons coefficients"
_SUFFIXES = {
    "output": export.FORMATS,
    "manuscript": (".docx",),
    "references": (".bib", ".txt"),
    **dict.fromkeys(("caption", "methods", "results"), (".txt", ".md")),
    **{f"{kind}_table": formats.FORMATS for kind in _TABLES.split()},
}


@dataclass(frozen=True)
class Outputs:
    """Each file to write, with the option that asked for it."""

    files: list[tuple[str, Path]]
    saving: dict[str, Any]  # the keywords of `Plot.save`

    @classmethod
    def take(cls, given: dict[str, Any]) -> Outputs:
        """Remove the output options from `given`, and reject any that would replace an input."""
        files = []
        roles = {_get_identity(path): role for path, role in _list_inputs(given)}
        for option, suffixes in _SUFFIXES.items():
            paths, flag = given.pop(option, []), OPTIONS[option].flag
            for path in paths if isinstance(paths, list) else [paths]:
                target, _ = target_of(path, suffixes)
                if role := roles.get(_get_identity(target)):
                    raise InputError(f"{flag} {str(path)!r} is {role}. Choose another file name.")
                if _is_csv_in_input_directory(target, given.get("file")):
                    raise InputError(
                        f"{flag} {str(path)!r} is in the input directory, where a CSV file counts "
                        "as data. Save it elsewhere, or start its name with an underscore."
                    )
                roles[_get_identity(target)] = f"already an output, of {flag}"
                check_writable(target)
                files.append((option, target))
        return cls(
            files,
            {key: given.pop(key) for key in ("dpi", "transparent", "outlines") if key in given},
        )

    def deliver(self, plot: Plot) -> None:
        """Write the files, and print the summary, the results and the caption."""
        try:
            report = f"{plot.table_text().rstrip()}\n\n{plot.results()}\n\n{plot.caption()}"
            with TemporaryDirectory() as folder:
                drafts = [
                    self._make(plot, option, Path(folder, f"draft{target.suffix}")).read_bytes()
                    for option, target in self.files
                ]
        finally:
            plt.close(plot.figure)
        write_all({target: draft for (_, target), draft in zip(self.files, drafts, strict=True)})
        terminal.say(report)
        saved = ", ".join(str(target) for _, target in self.files)
        terminal.say(f"Saved {saved}" if saved else "Add -o FILE to save the figure.", aside=True)

    def _make(self, plot: Plot, option: str, draft: Path) -> Path:
        if option == "output":
            plot.save(draft, **self.saving)
            return draft
        if option == "manuscript":
            return plot.save_manuscript(draft)
        if option.endswith("_table"):
            return plot.save_table(draft, cast(TableKind, option.removesuffix("_table")))
        text = (
            plot.references("bibtex") if draft.suffix.lower() == ".bib" else getattr(plot, option)()
        )
        if draft.suffix.lower() == ".md":
            text = "\n\n".join(map(escape_paragraph, text.split("\n\n")))
        draft.write_text(replace_controls(text, keep="\n") + "\n", encoding="utf-8")
        return draft


def _list_inputs(options: Mapping[str, Any]) -> Iterator[tuple[Path, str]]:
    """Yield each file that the command reads, with its role for an error message."""
    for overlay_path in list_overlay_paths(options.get("overlay", ())):
        yield overlay_path, "the input of --overlay"
    for style in options.get("style", ()):
        if style.endswith(".mplstyle"):
            yield Path(style), "the input of --style"
    if (path := options.get("file")) is None:
        return
    yield path, "the input"
    if str(path) != "-" and path.is_dir():
        for child in list_parquet_files(path):
            yield child, f"the input file {str(child)!r}"


def _is_csv_in_input_directory(target: Path, input_path: Path | None) -> bool:
    """Whether `target` would be a stray data file, which makes that directory unreadable."""
    if input_path is None or target.suffix.lower() != ".csv":
        return False
    resolved, directory = target.resolve(), input_path.resolve()
    return resolved.is_relative_to(directory) and not any(
        name.startswith((".", "_")) for name in resolved.relative_to(directory).parts
    )


def _get_identity(path: Path) -> object:
    """Return a key that is equal for two names of one file, through links or redirection."""
    with suppress(OSError):
        status = os.fstat(sys.stdin.fileno()) if str(path) == "-" else path.stat()
        if status.st_ino:
            return status.st_dev, status.st_ino
    # The file systems of macOS and Windows ignore case, and that of macOS also normalization.
    return unicodedata.normalize("NFC", os.path.realpath(path)).casefold()
