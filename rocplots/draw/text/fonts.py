"""Finding installed fonts, so that any script draws without set-up."""

import contextlib
import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any
from weakref import WeakKeyDictionary

from matplotlib import font_manager
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.text import Text

from rocplots.draw.text.truetype import as_truetype
from rocplots.inputs import warn

_GENERIC = ("serif", "sans-serif", "cursive", "fantasy", "monospace")
_BUNDLED = "DejaVu Sans"
# Draws a box for any character. Naming it stops matplotlib from warning once per glyph.
_BOXES = "Last Resort High-Efficiency"
_JAPANESE = ("Noto Sans CJK JP", "Noto Sans JP", "Hiragino Sans", "Yu Gothic", "Meiryo")
_KOREAN = ("Noto Sans CJK KR", "Noto Sans KR", "Apple SD Gothic Neo", "Malgun Gothic")
_CHINESE = ("Noto Sans CJK SC", "Noto Sans SC", "PingFang SC", "Microsoft YaHei", "SimHei")
# Characters that a text is known to lack, so that a figure warns once however often it draws.
_REPORTED: WeakKeyDictionary[Text, set[str]] = WeakKeyDictionary()


def installed_families(rc: dict[str, Any]) -> list[str]:
    """The settings' font families by their own names, so that they hold outside the style."""
    installed = {entry.name for entry in fontManager.ttflist}
    found = []
    for family in rc["font.family"]:
        choices = rc[f"font.{family}"] if family in _GENERIC else [family]
        found += [name for name in choices if name in installed][:1]
    # The generic family comes last, for those who open an SVG file without the font.
    return [
        *(found or [_BUNDLED]),
        *[family for family in rc["font.family"] if family in _GENERIC][:1],
    ]


def missing_characters(text: str, families: Sequence[str]) -> set[str]:
    """The characters of `text` that none of the font families has."""
    missing = {
        character for character in text if not (character.isspace() or character == "\u200e")
    }
    families = [family for family in families if family not in _GENERIC] or families
    for family in families if any(map(font_file, families)) else [_BUNDLED]:
        if missing and family != _BOXES and (path := font_file(family)):
            font = font_manager.get_font(path)
            missing = {
                character for character in missing if not font.get_char_index(ord(character))
            }
    return missing


def font_file(family: str) -> str | None:
    try:
        return fontManager.findfont(FontProperties(family=[family]), fallback_to_default=False)
    except ValueError:
        return None


def cover(texts: Iterable[Text]) -> None:
    """Give each text the fallback fonts that its characters need, or warn once."""
    lacking = {
        text: missing
        for text in texts
        if not text.get_text().isascii()
        and (missing := missing_characters(text.get_text(), text.get_fontfamily()))
        and not missing <= _REPORTED.get(text, set())
    }
    if not lacking:
        return
    missing = set().union(*lacking.values())
    fallbacks, unfound = _fallbacks("".join(sorted(missing)))
    if unfound:
        warn(
            f"No installed font has the characters {unfound[:12]!r}, so they print as boxes. For "
            "Chinese, Japanese or Korean, install Noto Sans CJK (on Debian and Ubuntu, the "
            "package fonts-noto-cjk); for other scripts, the Noto font of that script."
        )
        fallbacks = (*fallbacks, _BOXES) if font_file(_BOXES) else fallbacks
    bold = {entry.name for entry in fontManager.ttflist if entry.weight in (700, "bold")}
    for text in lacking:
        if not bold.issuperset(fallbacks):  # half a title in bold looks like a fault
            text.set_fontweight("normal")
        first, *others = text.get_fontfamily()
        others = sorted([*others, *fallbacks], key=_GENERIC.__contains__)
        text.set_fontfamily(list(dict.fromkeys([first, *others])))
        _REPORTED.setdefault(text, set()).update(unfound)


def _fallbacks(characters: str) -> tuple[tuple[str, ...], str]:
    families, unfound = _search(characters)
    if unfound and _register_new_fonts():
        return _search(characters)
    return families, unfound


def _search(characters: str) -> tuple[tuple[str, ...], str]:
    # Han characters take different forms in each language; kana and hangul tell which.
    preferred: tuple[str, ...] = _CHINESE + _JAPANESE + _KOREAN
    if re.search("[\u3040-\u30ff]", characters):
        preferred = _JAPANESE + preferred
    elif re.search("[\uac00-\ud7af]", characters):
        preferred = _KOREAN + preferred
    upright = [entry for entry in fontManager.ttflist if entry.style == "normal"]
    installed = {entry.name for entry in upright if entry.weight in (400, "normal")} - {_BOXES}
    others = sorted(installed, key=lambda name: (not re.search("Sans|Gothic|Hei", name), name))
    families: list[str] = []
    for family in dict.fromkeys([_BUNDLED, *preferred, *others]):
        if not characters:
            break
        if family not in installed or re.search("Color|Last ?Resort", family):
            continue
        missing = missing_characters(characters, [family])
        if drawn := "".join(sorted(set(characters) - missing)):
            families += dict.fromkeys([as_truetype(family, drawn), family])
            characters = "".join(sorted(missing))
    return tuple(families), characters


@cache
def _register_new_fonts() -> bool:
    """matplotlib lists fonts once and for all, so it misses those installed since."""
    known = {entry.fname for entry in fontManager.ttflist}
    new = sorted(set(font_manager.findSystemFonts()) - known)
    for path in new:
        with contextlib.suppress(OSError, RuntimeError, NotImplementedError):
            fontManager.addfont(path)
    return bool(new)
