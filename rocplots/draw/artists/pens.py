"""How lines and markers look. Lines are solid while their colours tell them apart."""

import itertools
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.colors import is_color_like, to_hex
from matplotlib.typing import ColorType
lazy import seaborn

from rocplots.draw import _mpl_compat as compat
from rocplots.draw.artists.colours import ground, mix
from rocplots.draw.artists.thinning import ThinLine
from rocplots.draw.artists.vision import look_alike
from rocplots.draw.panel import Panel
from rocplots.draw.settings import hairline
from rocplots.draw.user_edits import has_label
from rocplots.inputs import InputError, mention

Palette = str | Sequence[ColorType] | Mapping[Any, ColorType] | None

# In line widths.
# fmt: off
_DASHES = (
    (), (5, 1.4), (1.3, 1.1), (6, 1.2, 1.2, 1.2), (2.8, 1.4), (9, 1.6),
    (4, 1.1, 1.1, 1.1, 1.1, 1.1), (1.3, 2.6), (7, 1.2, 3, 1.2), (1.2, 1, 1.2, 3.2),
)
# fmt: on
_MARKERS = ("o", "s", "^", "D", "v", "P", "X", "<", ">", "p")
_MARKER_SCALE = {"s": 0.9, "D": 0.85, "P": 1.2, "X": 1.2} | dict.fromkeys("^v<>", 1.15)
_MUTED = 0.6  # of its colour, which a series keeps beside a highlighted one


@dataclass(frozen=True)
class Pen:
    """A look as a figure asks for it: that of a `series`, such as a model, or else plain ink.

    The rest overrule the series: `weight` times its line width, and `ink` of some strength in place
    of its colour.
    """

    series: str | None = None
    weight: float = 1.0
    dashes: tuple[float, ...] | None = None
    marker: str | None = None
    ink: float | None = None


@dataclass(frozen=True)
class Stroke:
    """A look as it is drawn."""

    colour: ColorType
    dashes: tuple[float, ...] = ()
    marker: str = "o"
    weight: float = 1.0

    def line(self) -> dict[str, Any]:
        return {
            "color": self.colour,
            "linestyle": (0, self.dashes) if self.dashes else "-",
            "linewidth": line_width(self.weight),
            "marker": "",
            "solid_joinstyle": "round",
            "dash_joinstyle": "round",
        }

    def point(self, scale: float = 1.0) -> dict[str, Any]:
        size = mpl.rcParams["lines.markersize"] * _MARKER_SCALE.get(self.marker, 1) * scale
        return {"color": self.colour, "linestyle": "", "marker": self.marker, "markersize": size}


def line_width(weight: float) -> float:
    """A line width relative to the style's, and never under its finest line."""
    return float(max(weight * mpl.rcParams["lines.linewidth"], hairline()))


def rim(ax: Axes) -> dict[str, Any]:
    """A thin edge that sets a marker off from the lines behind it."""
    return {"markeredgecolor": ground(ax), "markeredgewidth": line_width(0.5)}


def choose_strokes(
    names: Sequence[str],
    colours: Mapping[str, ColorType],
    muted: Collection[str],
    panel: Panel,
    crossed: Mapping[str, tuple[str, str]],
) -> dict[str, Stroke]:
    """A look for each name: the one that it has in another panel, or one that none here has.

    `crossed` has what gives each its colour and what its dashes, if the names cross two factors.
    """
    if crossed and not panel.strokes:
        hues, patterns = (list(dict.fromkeys(each)) for each in zip(*crossed.values(), strict=True))
        of_hue = {hue: colours[name] for name, (hue, _) in crossed.items() if name in colours}
        plain = choose_strokes(hues, of_hue, (), panel, {})
        if not any(stroke.dashes for stroke in plain.values()):  # so colour alone tells them apart
            return {
                name: Stroke(
                    to_hex(
                        mix(
                            colours.get(name, plain[hue].colour),
                            ground(panel.ax),
                            _MUTED if name in muted else 1,
                        )
                    ),
                    _DASHES[patterns.index(pattern)],
                    _MARKERS[patterns.index(pattern)],
                )
                for name, (hue, pattern) in crossed.items()
            }
    others = [other for other in map(Panel.of, panel.figure.axes) if other and other is not panel]
    elsewhere = {name: stroke for other in others for name, stroke in other.strokes}
    theirs = [line for line in panel.ax.lines if not isinstance(line, ThinLine)]
    theirs = [line for line in theirs if has_label(line) or not panel.strokes]
    here = [stroke for _, stroke in panel.strokes]
    # A style that cycles through dashes does not leave it to colour.
    is_dashed = (
        len(set(map(str, mpl.rcParams["axes.prop_cycle"].by_key().get("linestyle", ())))) > 1
    )
    here += [
        Stroke(to_hex(line.get_color()), tuple(compat.dash_pattern(line)[1] or ()))
        for line in theirs
    ]
    # "C1" would be looked up again at each draw, in whichever style then holds.
    chosen = {name: to_hex(colour) for name, colour in colours.items()}
    cycle = list(map(to_hex, mpl.rcParams["axes.prop_cycle"].by_key().get("color", ["black"])))
    free = [c for c in cycle if not any(look_alike(c, own) for own in chosen.values())] or cycle
    count, strokes = len(here) + len(elsewhere.keys() - dict(panel.strokes)), dict[str, Stroke]()
    # Each name keeps the colour of its position, unless that could be taken for a chosen one.
    last = (count + len(names)) % len(cycle)
    spare = itertools.cycle([c for c in cycle[last:] + cycle[:last] if c in free])
    for name in names:
        known = elsewhere.get(name) if name not in chosen and not muted else None
        if known is None or known.dashes in _dashes_like(known.colour, here):
            usual = cycle[count % len(cycle)]
            colour: Any = chosen.get(name) or (usual if usual in free else next(spare))
            colour = to_hex(mix(colour, ground(panel.ax), _MUTED)) if name in muted else colour
            used = [each.dashes for each in here] if is_dashed else _dashes_like(colour, here)
            dashes = min(_DASHES, key=used.count)
            # The marker moves on by one each round, so that no two of a hundred are alike.
            known = Stroke(colour, dashes, _MARKERS[(count + count // 10) % len(_MARKERS)])
            count += 1
        here.append(strokes.setdefault(name, known))
    return strokes


def _dashes_like(colour: ColorType, strokes: Sequence[Stroke]) -> list[tuple[float, ...]]:
    """The dashes of those strokes that this colour could be taken for."""
    return [stroke.dashes for stroke in strokes if look_alike(colour, stroke.colour)]


def read_palette(palette: Palette, names: Sequence[str]) -> dict[str, ColorType]:
    """The colours that a list, a single colour or a palette's name gives."""
    colours: list[Any] = [palette] if is_color_like(palette) else []
    if isinstance(palette, str) and not colours:
        try:
            colours = list(seaborn.color_palette(palette, len(names)))
        except ValueError:
            raise InputError(
                f"{mention('palette')} {palette!r} is no colour or palette name."
            ) from None
    elif not (colours := colours or (list(palette) if isinstance(palette, Iterable) else [])):
        raise InputError(
            f"{mention('palette')} must be colours or a palette's name, not {palette!r}."
        )
    return {name: colours[index % len(colours)] for index, name in enumerate(names)}
