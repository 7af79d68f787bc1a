"""Sizes of text, in points, and wrapping by those sizes."""

import re
from functools import lru_cache
from typing import Any

from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Bbox

from rocplots.draw import _mpl_compat as compat
from rocplots.draw.settings import applied

# Fonts have no glyph for control characters, and an SVG file cannot hold them.
_BLANKS = {code: " " for code in (*range(32), *range(127, 160)) if code != ord("\n")}
# pdfLaTeX takes none of these as they are.
_FOR_TEX = {"≥": "geq", "≤": "leq", "Δ": "Delta", "±": "pm", "∞": "infty", "×": "times"}
_FOR_TEX = {sign: rf"\ensuremath{{\{name}}}" for sign, name in _FOR_TEX.items()}
_FOR_TEX |= {sign: rf"\ensuremath{{{sign}}}" for sign in "<>|"}
_FOR_TEX |= {sign: "\\" + sign for sign in "&#${}"} | {"\\": r"\textbackslash{}", "~": r"\~{}"}
# A line may break after a space, a joining mark or a CJK character; never before closing marks.
_PIECE = re.compile(
    r"(?:[^ $]*\$[^$\n]{1,40}\$[^ $]*|"
    r"[\u2e80-\u9fff\uff00-\uffef][、。，）」]*|[^ \u2e80-\u9fff\uff00-\uffef]+?"
    r"(?:[_/]|(?<=[^\W\d])-|(?=[ \u2e80-\u9fff\uff00-\uffef])|$))(?: [=<>≥≤] [^ ]+| −)? *| +"
)


def as_typed(has_math: bool) -> dict[str, Any]:
    """Users' names hold dollar signs and underscores, which are mathematics only on request."""
    return {"parse_math": has_math, "usetex": False}


class ExactText(Text):
    """Text that is drawn as wide as it was measured, at any dpi. Hinting would widen it."""

    def draw(self, renderer: RendererBase) -> None:
        written = self.get_text()
        if compat.draws_with_tex(renderer) and not self.get_parse_math():
            self.set_text(written.translate(str.maketrans(_FOR_TEX)))
        with applied({"text.hinting": "no_hinting"}):
            super().draw(renderer)
        self.set_text(written)

    def get_window_extent(
        self, renderer: RendererBase | None = None, dpi: float | None = None
    ) -> Bbox:
        with applied({"text.hinting": "no_hinting"}):
            return super().get_window_extent(renderer, dpi)


class MeasuringRenderer(RendererBase):
    """A renderer that only measures, and gives the same sizes for every format and dpi."""

    def __init__(self, figure: Figure) -> None:
        super().__init__()
        self.figure = figure

    def points_to_pixels(self, points: Any) -> Any:
        return points * self.figure.dpi / 72

    def get_text_width_height_descent(
        self, s: str, prop: FontProperties, ismath: Any
    ) -> tuple[float, float, float]:
        width, height, descent = _outline_size(s, prop.copy(), ismath)
        scale = self.figure.dpi / 72
        return width * scale, height * scale, descent * scale


@lru_cache(maxsize=4096)
def _outline_size(text: str, font: FontProperties, ismath: Any) -> tuple[float, float, float]:
    return text_to_path.get_text_width_height_descent(text, font, ismath)


class TextMetrics:
    """Measures and wraps text in one font, as one renderer would draw it."""

    def __init__(
        self, figure: Figure, renderer: RendererBase, font: FontProperties, has_math: bool = False
    ) -> None:
        self.font, self.has_math = font, has_math
        self.em = font.get_size_in_points()
        self._renderer = renderer
        self._points = 72 / figure.dpi
        self._probe = Text(fontproperties=font, **as_typed(has_math))
        self._probe.set_figure(figure)
        self._sizes: dict[str, tuple[float, float]] = {}

    def size(self, text: str) -> tuple[float, float]:
        if text not in self._sizes:
            self._probe.set_text(text.translate(_BLANKS))
            box = self._probe.get_window_extent(self._renderer)
            self._sizes[text] = box.width * self._points, box.height * self._points
        return self._sizes[text]

    def width(self, text: str) -> float:
        return self.size(text)[0]

    def drop(self, text: str) -> float:
        """How far the last baseline lies under the first."""
        if "\n" not in text:
            return 0.0
        return self.size(text + "\nx")[1] - self.size("x\nx")[1]

    def wrap(self, text: str, width: float) -> str:
        """Break `text` into lines of at most `width`, evenly filled."""
        text = text.translate(_BLANKS)
        if self.width(text) <= width:
            return text
        if " − " in text and self.width(sides := text.replace(" − ", " −\n", 1)) <= width:
            return sides  # a difference reads best broken between its two sides
        lines = self._fill(text, width)
        for share in (0.6, 0.7, 0.8, 0.9):
            narrower = self._fill(text, share * width, widest_piece=width)
            if len(narrower) == len(lines):
                return "\n".join(narrower)
        return "\n".join(lines)

    def _fill(self, text: str, width: float, widest_piece: float = 0.0) -> list[str]:
        lines = []
        for paragraph in text.split("\n"):
            line = ""
            for piece in _PIECE.findall(paragraph):
                fits = self.width(piece.rstrip()) <= max(width, widest_piece)
                for part in [piece] if fits or (self.has_math and "$" in piece) else piece:
                    if line and part != " " and self.width((line + part).rstrip()) > width:
                        lines.append(line.rstrip())
                        line = ""
                    line += part
            lines.append(line.rstrip())
        return lines


def as_written(text: Text) -> str:
    """An artist's text, without the line breaks that `fit_text` added."""
    wrapped, written = getattr(text, "rocplots_wrap", (None, ""))
    return str(written if text.get_text() == wrapped else text.get_text())


def fit_text(text: Text, width: float, renderer: RendererBase) -> None:
    """Wrap an artist's text to `width` points, starting again from what the user wrote."""
    written = as_written(text)
    figure = text.get_figure(root=True)
    if not written or text.get_usetex() or not isinstance(figure, Figure):
        return
    metrics = TextMetrics(figure, renderer, text.get_fontproperties(), text.get_parse_math())
    wrapped = metrics.wrap(written, width)
    text.set_text(wrapped)
    vars(text)["rocplots_wrap"] = wrapped, written


def write(text: Text, words: str, has_math: bool = False) -> None:
    """Set a title or label as typed. Plain words leave it able to take mathematics later."""
    text.set_text(words.translate(_BLANKS))
    if "$" in words or text.get_usetex():
        text.update(as_typed(has_math))
