"""Set type: words, swatches and rules at measured places."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from matplotlib.artist import Artist

from rocplots.draw.text.measure import TextMetrics

# In ems.
PITCH = 1.36
BASELINE = 0.98
SWATCH = 2.2
_SWATCH_DROP = BASELINE - 0.34


class Word(NamedTuple):
    x: float
    y: float  # the last line's baseline
    text: str
    align: str = "left"
    quiet: bool = False
    is_number: bool = False
    is_name: bool = False  # of a swatch
    note_width: float = 0.0  # if it is a note


class Swatch(NamedTuple):
    x: float
    y: float
    width: float
    artists: Sequence[Artist]


@dataclass
class Block:
    """Set type, in points from its top left corner; `y` grows downward."""

    width: float = 0.0
    height: float = 0.0
    words: list[Word] = field(default_factory=list)
    swatches: list[Swatch] = field(default_factory=list)
    rules: list[tuple[float, float, float]] = field(default_factory=list)  # left, y, width
    is_cramped: bool = False  # whether it needs more width than it was given

    def paste(self, other: Block, x: float, y: float) -> None:
        self.words += [word._replace(x=word.x + x, y=word.y + y) for word in other.words]
        self.swatches += [each._replace(x=each.x + x, y=each.y + y) for each in other.swatches]
        self.rules += [(left + x, top + y, width) for left, top, width in other.rules]
        self.is_cramped |= other.is_cramped
        self.width = max(self.width, x + other.width)
        self.height = max(self.height, y + other.height)

    def justified(self, width: float) -> Block:
        """A single table with its numbers moved right, to end where its neighbours do."""
        if len(self.rules) != 1:
            return self
        _, y, own = self.rules[0]
        if width > 1.6 * own or any(swatch.x > own for swatch in self.swatches):
            return self
        words = [w._replace(x=w.x + width - own) if w.is_number else w for w in self.words]
        return replace(self, width=width, words=words, rules=[(0, y, width)])

    def flush_right(self) -> Block:
        """The same with its notes ending where its numbers do, for a place on the right."""
        return replace(
            self,
            words=[
                w._replace(x=self.width - w.note_width) if w.note_width else w for w in self.words
            ],
        )

    def outline(self, metrics: TextMetrics) -> list[tuple[float, float, float, float]]:
        """The left, top, right and bottom of each line, so that a curve may pass a short one."""
        em, spans = metrics.em, dict[float, list[float]]()
        for word in self.words:
            width, top = metrics.width(word.text), word.y - metrics.drop(word.text) - BASELINE * em
            left = word.x - width * (word.align == "right")
            for line in range(word.text.count("\n") + 1):
                spans.setdefault(round(top + line * PITCH * em, 2), []).extend([left, left + width])
        for swatch in self.swatches:
            spans.setdefault(round(swatch.y - _SWATCH_DROP * em, 2), []).append(swatch.x)
        lines = [(min(xs), top, max(xs), top + PITCH * em) for top, xs in spans.items()]
        return lines + [(left, y, left + width, y) for left, y, width in self.rules]

    def add_line(
        self,
        metrics: TextMetrics,
        texts: Sequence[tuple[float, str, str]],
        quiet: bool = False,
        on_last_line: bool = False,
    ) -> None:
        """Set texts, each an x, a string and an alignment, on the next baseline.

        The alignment is "left", "right", or "number" for a left-aligned part of a number.
        """
        shown = [(x, text, align) for x, text, align in texts if text]
        depth = max((metrics.drop(text) for _, text, _ in shown), default=0)
        for x, text, align in shown:
            drop = depth if on_last_line else metrics.drop(text)
            baseline = self.height + BASELINE * metrics.em + drop
            side = "right" if align == "right" else "left"
            is_number, is_name = align != "left", align == "left" and self._awaits_name()
            self.words.append(Word(x, baseline, text, side, quiet, is_number, is_name))
            self.width = max(self.width, x + (metrics.width(text) if side == "left" else 0))
        if shown:
            self.height += PITCH * metrics.em + depth

    def _awaits_name(self) -> bool:
        return bool(self.swatches) and self.swatches[-1].y > self.height

    def add_swatch(self, metrics: TextMetrics, artists: Sequence[Artist], ems: float) -> None:
        if artists:
            middle = self.height + _SWATCH_DROP * metrics.em
            self.swatches.append(Swatch(0, middle, ems * metrics.em, artists))
