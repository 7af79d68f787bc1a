"""TrueType copies of PostScript-outline glyphs.

matplotlib embeds every font as TrueType. With a CFF font, such as Noto Sans CJK, that makes a
PDF whose text some readers leave blank. The few glyphs in use are converted instead.
"""

import atexit
import shutil
import tempfile
import zlib
from functools import cache
from pathlib import Path
from typing import Any

from matplotlib.font_manager import FontProperties, fontManager
lazy from fontTools.fontBuilder import FontBuilder
lazy from fontTools.pens.cu2quPen import Cu2QuPen
lazy from fontTools.pens.ttGlyphPen import TTGlyphPen
lazy from fontTools.ttLib import TTFont

_CURVE_ERROR = 1.0  # in font units, of which an em has 1,000 or more


class _CopyName(str):
    """The name of a copy, which another process makes anew when it unpickles a figure."""

    recipe: tuple[str, str]

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return as_truetype, self.recipe


@cache
def as_truetype(family: str, characters: str) -> str:
    """The name of a font that draws `characters` as `family` does, and embeds safely."""
    path = fontManager.findfont(FontProperties(family=[family]))
    with TTFont(str(path), fontNumber=getattr(path, "face_index", 0), lazy=True) as source:
        if "glyf" in source:
            return family
        source_names, outlines = source.getBestCmap(), source.getGlyphSet()
        names = {ord(character): f"u{ord(character):05X}" for character in characters}
        wanted = {".notdef": ".notdef"} | {names[code]: source_names[code] for code in names}
        glyphs = {}
        for glyph, source_name in wanted.items():
            pen = TTGlyphPen(None)
            outlines[source_name].draw(Cu2QuPen(pen, _CURVE_ERROR, reverse_direction=True))
            glyphs[glyph] = pen.glyph()
        metrics = {name: source["hmtx"][source_name] for name, source_name in wanted.items()}
        units = source["head"].unitsPerEm
        ascent, descent = source["OS/2"].sTypoAscender, source["OS/2"].sTypoDescender

    copy = f"{family} {zlib.crc32(characters.encode()):08x}"
    builder = FontBuilder(units, isTTF=True)
    builder.updateHead(created=2**31, modified=2**31)  # a fixed date, for repeatable files
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap(names)
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(metrics)
    builder.setupHorizontalHeader(ascent=ascent, descent=descent)
    builder.setupNameTable(
        {"familyName": copy, "styleName": "Regular", "psName": copy.replace(" ", "")}
    )
    builder.setupOS2(sTypoAscender=ascent, sTypoDescender=descent, fsType=0)
    builder.setupPost()
    file = _scratch_folder() / f"{copy}.ttf"
    builder.save(file)
    fontManager.addfont(file)
    name = _CopyName(copy)
    name.recipe = family, characters
    return name


@cache
def _scratch_folder() -> Path:
    folder = tempfile.mkdtemp(prefix="rocplots-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)
