"""Decompress a file, or extract the only file of a ZIP archive."""

import io
import zipfile
from collections.abc import Callable
from compression import bz2, gzip, lzma, zlib, zstd
from pathlib import PurePosixPath
from typing import Any

from rocplots.inputs import InputError, listing

_OPENERS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
    b"\x28\xb5\x2f\xfd": zstd.open,
    b"\x50\x2a\x4d\x18": zstd.open,  # the skippable frame that pzstd writes first
}
# zipfile raises RuntimeError for an encrypted member or an unsupported method.
_ERRORS = (
    *(OSError, EOFError, RuntimeError),
    *(zlib.error, lzma.LZMAError, zstd.ZstdError, zipfile.BadZipFile),
)
_WORKBOOK_MEMBERS = {"[Content_Types].xml", "META-INF/manifest.xml"}


def decompress_content(content: bytes, max_bytes: int) -> bytes:
    """Return at most `max_bytes` of decompressed `content`, or `content` if it is uncompressed."""
    try:
        if content.startswith(b"PK\x03\x04"):
            content = _extract_member(content, max_bytes)
        for signature, open_compressed in _OPENERS.items():
            if content.startswith(signature):
                with open_compressed(io.BytesIO(content)) as file:
                    content = file.read(max_bytes)
    except _ERRORS as error:
        raise InputError(
            f"Cannot unpack the file: {error}. Unpack it with another program, or copy it again "
            "if it is truncated."
        ) from None
    return content


def _extract_member(content: bytes, max_bytes: int) -> bytes:
    """Return the only data file of a ZIP archive, or `content` if the archive is a workbook."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if _WORKBOOK_MEMBERS.intersection(archive.namelist()):
            return content
        # macOS adds .DS_Store, and a ._NAME file of metadata for each member.
        names = [
            member.filename
            for member in archive.infolist()
            if not (member.is_dir() or PurePosixPath(member.filename).name.startswith("."))
        ]
        if len(names) != 1:
            raise InputError(
                f"A ZIP archive must hold one file; got {len(names)}: {listing(names)}. "
                "Unpack it, and pass the table."
            )
        with archive.open(names[0]) as file:
            return file.read(max_bytes)
