"""Read saved PDF files with PDFium, which has no part in writing them."""

import ctypes
import re
from dataclasses import dataclass

import pypdfium2
from pypdfium2 import raw

TRUETYPE_SIGNATURE = b"\x00\x01\x00\x00"


@dataclass(frozen=True)
class PdfPage:
    size: tuple[float, float]  # points
    text: str
    has_only_truetype_fonts: bool

    @property
    def width_mm(self):
        return self.size[0] / 72 * 25.4


def read_pages(path):
    with pypdfium2.PdfDocument(path) as document:
        return [
            PdfPage(
                page.get_size(),
                page.get_textpage().get_text_range(),
                _read_font_signatures(page) == {TRUETYPE_SIGNATURE},
            )
            for page in document
        ]


def read_font_types(path):
    """Return the subtypes of the file's top-level fonts, which PDFium does not expose."""
    return {
        name.decode() for name in re.findall(rb"/Subtype /(Type\d|TrueType)\b", path.read_bytes())
    }


def find_text_bounds(path, text):
    """Return left, top, right and bottom of `text`, in points from the top left of page 1."""
    with pypdfium2.PdfDocument(path) as document:
        page = document[0]
        text_page = page.get_textpage()
        text_page.count_rects(*text_page.search(text).get_next())
        left, bottom, right, top = text_page.get_rect(0)
        return left, page.get_height() - top, right, page.get_height() - bottom


def _read_font_signatures(page):
    signatures = set()
    for text_object in page.get_objects(filter=[raw.FPDF_PAGEOBJ_TEXT]):
        font = text_object.get_font()
        size = ctypes.c_size_t()
        raw.FPDFFont_GetFontData(font, None, 0, size)
        buffer = (ctypes.c_uint8 * size.value)()
        raw.FPDFFont_GetFontData(font, buffer, size.value, size)
        signatures.add(bytes(buffer[:4]) if font.is_embedded else None)
    return signatures
