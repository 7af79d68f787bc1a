"""Proofing any matplotlib figure against the rules of a style."""

import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import combinations
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.collections import Collection, PathCollection
from matplotlib.colors import to_hex, to_rgba_array
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager, get_font
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.text import Text

from rocplots.draw import _mpl_compat as compat
from rocplots.draw.artists.colours import RGB, contrast, ground, mix
from rocplots.draw.artists.thinning import ThinLine
from rocplots.draw.artists.vision import DEFICIENCIES, MERGED, distance
from rocplots.draw.layout.figure import StyledFigure, styled
from rocplots.draw.layout.margins import headings
from rocplots.draw.legend.ink_map import data_artists
from rocplots.draw.panel import Panel
from rocplots.draw.text.fonts import missing_characters
from rocplots.draw.user_edits import has_label
from rocplots.inputs import check_positive
from rocplots.publish.export import as_figure
from rocplots.publish.proofing.collisions import collisions
from rocplots.publish.proofing.curves import curve_faults
from rocplots.publish.proofing.findings import Finding, drawn, quote
from rocplots.publish.rules import STYLES, Rules
from rocplots.publish.styles import MM_PER_INCH, Style, resolve

_WIDTH_TOLERANCE = 0.3  # millimetres
_SMALLEST_PANEL = 25.0  # mm
_FAINTEST = 1.3  # a contrast ratio
_DISTINCT = 18.0  # a CIELAB distance


def check(figure: Figure, style: Style | None = None, *, dpi: float | None = None) -> list[Finding]:
    """Proof any matplotlib figure, as a production editor would.

    Parameters
    ----------
    figure : Figure
    style : str, optional
        Whose rules apply. By default, those of the style that the figure was made in.
    dpi : float, optional
        At which to look for collisions. By default, the figure's own.

    Returns
    -------
    list of Finding
        Sentences, each with a ``kind``. The list is empty if the figure is clean.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> figure = plt.figure(figsize=(5, 3))
    >>> check(figure, "springer")
    ['Width: The figure is 127.0 mm wide; springer takes 84 or 174 mm.']
    """
    figure = as_figure(figure)
    name = resolve(style).name
    if isinstance(figure, StyledFigure):
        name = figure.style_name if style is None else name
        figure.arrange()
    with styled(figure), warnings.catch_warnings(), ExitStack() as undo:
        warnings.filterwarnings("ignore", "Glyph .* missing")  # reported below, as a finding
        undo.callback(setattr, figure, "dpi", figure.dpi)
        figure.dpi = figure.dpi if dpi is None else check_positive("dpi", dpi)
        renderer = RendererAgg(*figure.bbox.size, figure.dpi)
        figure.draw(renderer)
        artists = list(dict.fromkeys(drawn(figure)))
        texts = [artist for artist in artists if isinstance(artist, Text)]
        findings = [
            *collisions(figure, texts, renderer),
            *_size(figure, name),
            *_type(figure, texts, name),
            *_line_weights(artists, name),
            *(finding for ax in figure.axes for finding in _merging_colours(ax)),
            *(finding for ax in figure.axes for finding in _too_faint(ax)),
            *(finding for ax in figure.axes for finding in curve_faults(ax)),
        ]
    return list(dict.fromkeys(findings))


def _size(figure: Figure, name: str) -> Iterator[Finding]:
    rules = STYLES[name]
    width, height = figure.get_size_inches() * MM_PER_INCH
    spans = [each if isinstance(each, tuple) else (each, each) for each in rules.widths]
    if not any(low - _WIDTH_TOLERANCE <= width <= high + _WIDTH_TOLERANCE for low, high in spans):
        allowed = " or ".join(_span(span) for span in spans)
        yield Finding("width", f"The figure is {width:.1f} mm wide; {name} takes {allowed} mm.")
    if height > rules.max_height + _WIDTH_TOLERANCE and name != "paper":  # its limit is an aim
        limit = f"{name} takes up to {rules.max_height:g} mm"
        yield Finding("height", f"The figure is {height:.1f} mm tall; {limit}.")
    for panel in filter(None, map(Panel.of, figure.axes)):
        side = max(panel.ax.bbox.size) / figure.dpi * MM_PER_INCH
        if side < _SMALLEST_PANEL and not panel.is_on_grid:
            yield Finding(
                "height",
                f"Its text leaves a panel only {side:.0f} mm. Enlarge the figure.",
            )


def _type(figure: Figure, texts: Sequence[Text], name: str) -> Iterator[Finding]:
    rules: Rules = STYLES[name]
    sizes: dict[float, Text] = {}
    fonts: dict[str, Text] = {}
    for text in texts:
        font = text.get_fontproperties()
        size = round(font.get_size_in_points(), 2)
        is_letter = len(text.get_text().strip("()")) <= 2 and size == rules.letter_size
        if not rules.text[0] <= size <= rules.text[1] and not (is_letter and text.axes is None):
            sizes.setdefault(size, text)
        fonts.setdefault(get_font(fontManager.findfont(font)).family_name, text)
        if missing := missing_characters(text.get_text(), text.get_fontfamily()):
            characters = "".join(sorted(missing))
            yield Finding("glyphs", f"The font of {quote(text)} lacks {quote(characters)}.")
    for size, text in sizes.items():
        allowed = f"{name} takes {_span(rules.text)} pt"
        yield Finding("text size", f"Text such as {quote(text)} is {size:g} pt; {allowed}.")
    for family, text in fonts.items():
        if rules.fonts and family not in rules.fonts:
            remedy = f"{name} takes {rules.fonts[0]}. Liberation Sans is a free equivalent"
            yield Finding("font", f"Text such as {quote(text)} is in {family}; {remedy}.")
    # Among several panels, a title only says which is which.
    titles = [text for ax in figure.axes if len(figure.axes) == 1 for text in headings(ax)[:3]]
    if not rules.titles and (figure.get_suptitle() or any(text in texts for text in titles)):
        yield Finding("title", f"{name} wants the title in the caption, not in the figure.")


def _line_weights(artists: Sequence[Artist], name: str) -> Iterator[Finding]:
    low, high = STYLES[name].lines
    weights: set[float] = set()
    for artist in artists:
        if isinstance(artist, Line2D) and artist.get_linestyle() != "None":
            weights.add(artist.get_linewidth())
        elif (
            isinstance(artist, Patch | Collection)
            and to_rgba_array(artist.get_edgecolor())[:, 3].any()
        ):
            weights.update(np.atleast_1d(artist.get_linewidth()).tolist())
    for weight in sorted({round(weight, 2) for weight in weights} - {0}):
        if not low <= weight <= high:
            allowed = f"{name} takes {_span((low, high))} pt"
            yield Finding("line weight", f"A line is {weight:g} pt; {allowed}.")


def _merging_colours(ax: Axes) -> Iterator[Finding]:
    """Only series that nothing but colour tells apart can merge."""
    series: dict[Any, set[str]] = {}
    for artist in data_artists(ax):
        is_guide = isinstance(artist, ThinLine) and not has_label(artist)
        if artist.get_visible() and not is_guide:
            look, colours = _look_and_colours(artist, ground(ax))
            series.setdefault(look, set()).update(colours)
    for used in series.values():
        if len(used) > 30:  # a colour scale, not a set of categories
            continue
        for one, other in combinations(sorted(used), 2):
            merged = [kind for kind in DEFICIENCIES if distance(one, other, kind) < MERGED]
            if merged and distance(one, other) > _DISTINCT:
                yield Finding(
                    "colours",
                    f"{one} and {other} look alike with {' or '.join(merged)}. "
                    "Change one, or add a dash or marker.",
                )


def _too_faint(ax: Axes) -> Iterator[Finding]:
    named = [
        (str(line.get_label()), line.get_color(), ground(ax))
        for line in ax.lines
        if line.get_visible()
    ]
    page = mix(ax.figure.get_facecolor(), "white", to_rgba_array(ax.figure.get_facecolor())[0, 3])
    named += [(text.get_text(), text.get_color(), page) for text in headings(ax)]
    for name, colour, behind in named:
        if name[:1] not in ("", "_") and contrast(colour, behind) < _FAINTEST:
            yield Finding("colours", f"{quote(name)} is too faint against its ground.")


def _look_and_colours(artist: Artist, behind: RGB) -> tuple[Any, list[str]]:
    if isinstance(artist, Line2D):
        dashes = str(compat.dash_pattern(artist))
        return ("line", dashes, str(artist.get_marker())), [to_hex(artist.get_color())]
    is_mapped = isinstance(artist, Collection) and artist.get_array() is not None
    if is_mapped or not isinstance(artist, Patch | Collection):
        return None, []
    faces = np.unique(to_rgba_array(artist.get_facecolor()), axis=0)
    markers = artist.get_paths()[:1] if isinstance(artist, PathCollection) else []
    shape = tuple(np.asarray(marker.vertices).tobytes() for marker in markers)
    # A faint area is a band, which belongs to its line.
    seen = [mix(tuple(face), behind, face[3]) for face in faces if face[3] > 0.2]
    return ("area", shape, artist.get_hatch()), [to_hex(colour) for colour in seen]


def _span(span: tuple[float, float]) -> str:
    low, high = span
    if low == high:
        return f"{low:g}"
    if math.isinf(high):
        return f"at least {low:g}"
    return f"{low:g} to {high:g}" if low else f"up to {high:g}"
