"""What proofing finds, and the artists that it looks at."""

import re
from collections.abc import Iterator
from typing import Self

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.text import Text

from rocplots.draw import _mpl_compat as compat


class Finding(str):
    """One fault, as a sentence.

    Attributes
    ----------
    kind : str
        One of overlap, clipping, text size, line weight, width, height, font, glyphs,
        colours, curves and title.
    """

    kind: str

    def __new__(cls, kind: str, message: str) -> Self:
        finding = super().__new__(cls, f"{kind.capitalize()}: {message}")
        finding.kind = kind
        return finding

    def __getnewargs__(self) -> tuple[str, str]:  # type: ignore[override]
        return self.kind, self.partition(": ")[2]


def drawn(artist: Artist) -> Iterator[Artist]:
    """An artist and all under it, less those that matplotlib keeps but does not draw."""
    if not artist.get_visible() or (isinstance(artist, Text) and not artist.get_text().strip()):
        return
    if isinstance(artist, Text) and _is_clipped_away(artist):
        return
    yield artist
    children = artist.get_children()
    if isinstance(artist, Axis) and artist.axes.name == "3d":
        children = []  # their places are known only while they are being drawn
    elif isinstance(artist, Axis):
        children = [artist.label, artist.offsetText, *compat.drawn_ticks(artist)]
    elif isinstance(artist, Axes) and not artist.axison:
        hidden = [artist.xaxis, artist.yaxis, *artist.spines.values()]
        children = [child for child in children if child not in hidden]
    for child in children:
        yield from drawn(child)


def _is_clipped_away(text: Text) -> bool:
    box = text.get_clip_box()
    return bool(text.get_clip_on() and box and not box.overlaps(text.get_window_extent()))


def quote(text: Text | str) -> str:
    words = " ".join((text if isinstance(text, str) else text.get_text()).split())
    words = re.sub(r"\$\\mathdefault\{(.*)\}\$", r"\1", words)
    return repr(words if len(words) <= 40 else words[:39] + "…")
