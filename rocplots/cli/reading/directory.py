"""Which files of a directory make up its table, and the columns that their paths give."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from rocplots.inputs import InputError, short_repr

_CODECS = "gzip|gz|snappy|zstd|zst|brotli|br|lz4|lzo"
_PARQUET_SUFFIXES = "parquet|parq|pq"
#: A file with one of these suffixes may hold rows, so it is not skipped like a README.
_DATA_SUFFIX = re.compile(
    rf"(?i)\.({_PARQUET_SUFFIXES}|{_CODECS}|bz2|xz|zip|csv|tsv|jsonl|orc|avro|arrow|feather)"
)
#: Such as a.parquet.bak, which may repeat the rows of a.parquet.
_COPY_NAME = re.compile(rf"(?i).*\.({_PARQUET_SUFFIXES})(~|\.(?!({_CODECS})$)[a-z]+)")
#: How Hive, Arrow, Spark and DuckDB write a missing value in a path.
_NULL_PARTITIONS = ("__HIVE_DEFAULT_PARTITION__", "NULL")
_SKIP_HINT = "Move it, or start its name with an underscore so that it is skipped."


def list_parquet_files(directory: Path) -> list[Path]:
    """Return the Parquet files under `directory`, which are recognized by their content."""
    paths = []
    for path in _walk_files(directory, {directory.resolve()}):
        name = short_repr(path.relative_to(directory).as_posix())
        if not _is_parquet(path):
            if _DATA_SUFFIX.fullmatch(path.suffix):
                raise InputError(
                    f"The file {name} in the directory may hold rows, but is not Parquet. "
                    f"{_SKIP_HINT} To include its rows, save it as Parquet."
                )
        elif _COPY_NAME.fullmatch(path.name):
            raise InputError(
                f"The file {name} in the directory may be a backup that repeats rows. "
                f"{_SKIP_HINT} To include its rows, end its name with .parquet."
            )
        else:
            paths.append(path)
    if not paths:
        raise InputError(f"The directory {short_repr(str(directory))} has no Parquet file in it.")
    return paths


def parse_partitions(path: Path, directory: Path) -> dict[str, str]:
    """Return the values that subdirectories such as ``site=north`` give. Missing ones are empty."""
    pairs = (name.partition("=") for name in path.relative_to(directory).parent.parts)
    return {
        unquote(key): "" if value in _NULL_PARTITIONS else unquote(value)
        for key, separator, value in pairs
        if key and separator
    }


def _walk_files(directory: Path, visited: set[Path]) -> Iterator[Path]:
    """Yield files in sorted order, through symbolic links. `visited` has the resolved paths."""
    is_iceberg = any(directory.glob("metadata/*.metadata.json"))
    if is_iceberg or any((directory / log).is_dir() for log in ("_delta_log", ".hoodie")):
        raise InputError(
            f"{short_repr(str(directory))} is a Delta, Iceberg or Hudi table, whose files may hold "
            "deleted rows. Export it as Parquet, or scan it in Python and pass it as data=."
        )
    for path in sorted(directory.iterdir()):
        is_partition = "=" in path.name and path.is_dir()
        # As in Spark, these are metadata or unfinished output.
        if path.name.startswith(".") or (path.name.startswith("_") and not is_partition):
            continue
        if (target := path.resolve()) in visited:
            raise InputError(
                f"A symbolic link makes the directory hold {short_repr(str(target))} twice. "
                "Remove the link, so that no row is counted twice."
            )
        visited.add(target)
        yield from _walk_files(path, visited) if path.is_dir() else [path]


def _is_parquet(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4) == b"PAR1"
