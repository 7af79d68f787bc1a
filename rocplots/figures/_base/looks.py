"""The author's ``palette=``, ``linestyle=``, ``linewidth=`` and ``highlight=``."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from matplotlib.colors import is_color_like
from matplotlib.lines import Line2D

from rocplots.draw.artists.pens import Stroke, choose_strokes, read_palette
from rocplots.draw.panel import Panel
from rocplots.figures._base.data import FigureData
from rocplots.figures._base.page import Page
from rocplots.inputs import (
    CurveKey,
    InputError,
    as_list,
    check_positive,
    listing,
    mention,
    short_repr,
)

_BOLD, _LIGHT = 1.8, 0.8
_MOST_DASHES = 4  # that the eye tells apart on a staircase


def choose_looks(page: Page, data: FigureData, panel: Panel) -> dict[str, Stroke]:
    """Return the look of each series, and give the curves what was asked for them by name."""
    curves = [
        curve for each in data.panels.values() for curve in each.curves.values() if curve.label
    ]
    aliases: dict[str, Sequence[Any]] = {n: (n, *_parts(data.looks.get(n))) for n in data.series}
    aliases |= {c.alias or str(c.name): (c.name, c.label) for c in curves if c.pen.series is None}
    highlight = [] if page.highlight is None else list(map(str, as_list(page.highlight)))
    for name in highlight:
        _by_name("highlight", {name: True}, aliases)
    bold = _by_name("highlight", dict.fromkeys(highlight, True), aliases)
    muted = aliases.keys() - bold if bold else set()
    is_named = isinstance(page.palette, Mapping | None)
    crossed = _crossed(data, page.palette)
    by_colour = list(dict.fromkeys(colour for colour, _ in crossed.values()))
    colours = (
        _by_name("palette", page.palette, aliases)
        if is_named
        else read_palette(page.palette, by_colour or data.series)
    )
    if crossed and not is_named:
        colours = {name: colours[colour] for name, (colour, _) in crossed.items()}
    if wrong := [colour for colour in colours.values() if not is_color_like(colour)]:
        raise InputError(f"{mention('palette')} holds {wrong[0]!r}, which is not a colour.")
    styles, widths = (
        _by_name(key, getattr(page, key), aliases) for key in ("linestyle", "linewidth")
    )

    for curve in curves:
        name, pen = curve.pen.series or curve.alias or str(curve.name), curve.pen
        if bold:
            ink = pen.ink and pen.ink * (0.5 if name in muted else 1)
            curve.pen = replace(
                pen, weight=pen.weight * (_LIGHT if name in muted else _BOLD), ink=ink
            )
            curve.zorder += 0.3 * (name in bold)
        if name in styles:
            curve.look["linestyle"] = _read_linestyle(styles[name])
        if name in widths:
            curve.look["linewidth"] = check_positive("linewidth", widths[name])
        if name in colours and pen.series is None:
            curve.look["color"] = colours[name]
    return choose_strokes(data.series, colours, muted, panel, crossed)


def _parts(key: CurveKey | None) -> list[str]:
    return [part for part in (key.model, key.group, key.when) if part is not None] if key else []


def _crossed(data: FigureData, palette: Any) -> dict[str, tuple[str, str]]:
    """For models by groups or horizons, what gives each series its colour, and what its dashes."""
    has_models = len({key.model for key in data.looks.values()}) > 1
    pairs = {
        name: (key.model, str(key.group))
        if not key.when
        else (
            f"{key.model}, {key.group}" if key.group and has_models else key.group or key.model,
            key.when,
        )
        for name, key in data.looks.items()
    }
    models, groups = ({pair[at] for pair in pairs.values()} for at in (0, 1))
    is_by_curve = isinstance(palette, list | tuple) and len(palette) >= len(pairs)
    if min(len(models), len(groups)) not in range(2, _MOST_DASHES + 1) or is_by_curve:
        return {}
    names_groups = isinstance(palette, Mapping) and groups & set(map(str, palette))
    is_turned = len(groups) > _MOST_DASHES or (names_groups and len(models) <= _MOST_DASHES)
    return {
        name: (group, model) if is_turned else (model, group)
        for name, (model, group) in pairs.items()
    }


def _by_name(argument: str, value: Any, aliases: Mapping[str, Sequence[Any]]) -> dict[str, Any]:
    """A value for all, or a mapping by curve, model or group, which may serve other figures too."""
    if not isinstance(value, Mapping):
        return {} if value is None else dict.fromkeys(aliases, value)
    given = {str(key): each for key, each in value.items()}
    found = {
        name: given[alias] for name, own in aliases.items() for alias in own[::-1] if alias in given
    }
    if given and not found:
        raise InputError(
            f"{mention(argument)} names {listing(given)}, but this figure has {listing(aliases)}."
        )
    return found


def _read_linestyle(style: Any) -> Any:
    try:
        Line2D([], [], linestyle=style)
    except ValueError, TypeError:
        raise InputError(
            f"{mention('linestyle')} must be one of matplotlib's, such as '-' or 'dashed', or a "
            f"dict of them by name, not {short_repr(style)}."
        ) from None
    return style
