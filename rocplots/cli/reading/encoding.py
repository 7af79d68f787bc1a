"""Decode text, and reject the result where the detected encoding is uncertain."""

import codecs
from collections.abc import Collection
from dataclasses import dataclass

import chardet
import numpy as np

from rocplots.cli.reading.cells import TEXT_NA, Cells
from rocplots.cli.reading.source import MAX_BYTES, Source
from rocplots.inputs import InputError

ENCODING_ADVICE = (
    "Save the file as CSV UTF-8, or pass its --encoding, such as cp1252 (Western), cp1250 "
    "(Central European), cp1251 (Cyrillic), gb18030 or big5 (Chinese), cp932 (Japanese) or cp949 "
    "(Korean)."
)
# Unicode, and the Windows code pages that Excel writes.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"),
    *("cp874", "cp932", "cp949", "gb18030", "big5"),
)
# Western text has too few accents to reach chardet's own threshold. Other scripts that chardet
# mistakes for it score below this value.
_MIN_CP1252_CONFIDENCE = 0.01


@dataclass(frozen=True)
class DecodedText:
    """A file's content as UTF-8, and its original encoding."""

    content: bytes
    encoding: str
    confidence: float

    def check_columns(self, columns: Collection[Cells]) -> None:
        """Reject a non-ASCII cell that an uncertain encoding may have garbled."""
        # A non-ASCII name that matched the user's own spelling confirms the encoding.
        is_confirmed = not all(cells.name.isascii() for cells in columns)
        if is_confirmed or self.confidence >= chardet.MINIMUM_THRESHOLD:
            return
        for cells in columns:
            cells.refuse(
                np.flatnonzero(list(map(self._is_uncertain, cells.spellings))),
                f"is the text in {self.encoding}, but the encoding is uncertain. If that text is "
                f"right, pass --encoding {self.encoding}. Is it garbled? {ENCODING_ADVICE}",
            )

    def _is_uncertain(self, text: str) -> bool:
        if text.isascii() or text == TEXT_NA:
            return False
        is_western = text.encode(self.encoding, "replace").decode("cp1252", "replace") == text
        return not (is_western and self.confidence >= _MIN_CP1252_CONFIDENCE)


def decode_text(content: bytes, source: Source) -> DecodedText:
    is_ascii = content.isascii()
    encoding, confidence = source.encoding, 1.0
    if encoding is None:
        # One accent in the last row can decide, but more ASCII adds no information.
        detected = chardet.detect(
            content,
            max_bytes=10_000 if is_ascii else MAX_BYTES,
            include_encodings=_ENCODINGS,
            no_match_encoding=None,
        )
        encoding, confidence = detected["encoding"], detected["confidence"]
    if encoding is None:
        raise InputError(
            "The file is not a table in CSV, Excel, SPSS, Stata, SAS, Parquet, JSON or ARFF "
            "format. If it is text, pass its --encoding."
        )
    try:
        encoding = codecs.lookup(encoding).name
        if not (is_ascii and encoding in ("ascii", "utf-8")):
            content = content.decode(encoding).removeprefix("\ufeff").encode()
    except (LookupError, UnicodeError) as error:
        raise InputError(f"Cannot decode the file: {error}. {ENCODING_ADVICE}") from None
    return DecodedText(content, encoding, 1.0 if is_ascii else confidence)
