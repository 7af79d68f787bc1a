"""Style sheets: which settings apply, and how to use them on any plot."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes

from rocplots.draw.artists.colours import ground, luminance
from rocplots.draw.layout.figure import StyledFigure
from rocplots.draw.settings import apply, current_settings, in_force
from rocplots.draw.text.fonts import installed_families
from rocplots.inputs import InputError, check_positive, is_number, mention, one_of
from rocplots.publish.rules import STYLES, Rules

Sheet = str | Path | Mapping[str, Any]
Style = Sheet | Sequence[Sheet]

MM_PER_INCH = 25.4
_HOUSE_TYPE = 8.0  # points; the size that the house style's line weights suit
_WIDTHS = (30, 2000)
# These govern the program, not the look of a figure.
_NOT_STYLE = (
    *("backend", "interactive", "toolbar", "timezone", "date.epoch", "docstring.", "webagg."),
    *("tk.", "macosx.", "keymap.", "animation.", "savefig.directory", "_internal."),
    *("figure.max_open_warning", "figure.raise_window", "figure.hooks"),
)


@dataclass(frozen=True)
class ResolvedStyle:
    """Complete matplotlib settings, and the name of the style whose rules they follow."""

    settings: dict[str, Any]
    name: str
    default_width: float  # millimetres
    stretch: float = 1.0  # of the named widths, to suit a user's larger type

    @property
    def rules(self) -> Rules:
        return STYLES[self.name]

    def width(self, width: str | float | None, default: str = "single") -> float:
        """A figure's width in inches, from ``"single"``, ``"double"`` or millimetres."""
        if width is None:
            double = max(self.rules.double * self.stretch, self.default_width)
            return (self.default_width if default == "single" else double) / MM_PER_INCH
        if isinstance(width, str) and width in ("single", "double"):
            return float(getattr(self.rules, width)) / MM_PER_INCH
        if not is_number(width) or not _WIDTHS[0] <= float(width) <= _WIDTHS[1]:
            raise InputError(
                f'{mention("width")} must be "single", "double" or millimetres from '
                f"{_WIDTHS[0]} to {_WIDTHS[1]}, not {width!r}."
            )
        return float(width) / MM_PER_INCH


def resolve(style: Style | None) -> ResolvedStyle:
    """With a style, it alone decides. With none, the user's own settings come first."""
    if style is None:
        return _users_look()
    sheets = list(style) if isinstance(style, list | tuple) else [style]
    settings = _styled(sheets)
    venues = [s for s in sheets if isinstance(s, str) and s in STYLES and STYLES[s].single]
    return _look(settings, venues[-1] if venues else "paper")


def _users_look() -> ResolvedStyle:
    current, defaults = current_settings(), _defaults()
    if (in_use := str(current["svg.hashsalt"]).removeprefix("rocplots ")) in STYLES:
        settings, house = {key: current[key] for key in defaults}, _styled([in_use])
    else:
        in_use, house = "paper", _styled([])
        settings = house | {key: current[key] for key in defaults if current[key] != defaults[key]}
    is_sized = settings["figure.figsize"] != house["figure.figsize"]
    return _look(
        settings, in_use, 1 if is_sized else max(settings["font.size"] / house["font.size"], 1)
    )


def with_type_size(look: ResolvedStyle, size: Any) -> ResolvedStyle:
    """The style with its labels at `size`, and any other type that it sets in proportion."""
    scale = check_positive("fontsize", size) / look.settings["font.size"]
    sizes = {k: v for k, v in look.settings.items() if re.search(r"(font\.?|label|title)size$", k)}
    return replace(
        look, settings=look.settings | {k: v * scale for k, v in sizes.items() if is_number(v)}
    )


def suited_to(ax: Axes, look: ResolvedStyle, unstyled: bool) -> ResolvedStyle:
    """The settings for drawing on axes that already have a look."""
    figure = ax.get_figure(root=True)
    if isinstance(figure, StyledFigure) and unstyled:
        return replace(look, settings=dict(figure.settings), name=figure.style_name)
    size = ax.xaxis.label.get_fontproperties().get_size_in_points()
    ticks = ax.xaxis.majorTicks[0].label1.get_fontproperties().get_size_in_points()
    settings = look.settings | {"font.size": size, "legend.fontsize": min(size, ticks)}
    # The axes' own text must be measured as it will be drawn.
    own = getattr(figure, "settings", current_settings())
    settings |= {
        k: own[k]
        for k in settings
        if k.startswith(("font.", "text.hint", "mathtext.")) and k != "font.size"
    }
    house = resolve("paper").settings
    for key in ("lines.linewidth", "lines.markersize"):
        if settings[key] == house[key]:
            settings[key] = house[key] * max(size / _HOUSE_TYPE, 1)
    if settings["axes.prop_cycle"] == house["axes.prop_cycle"] and luminance(ground(ax)) < 0.1:
        settings["axes.prop_cycle"] = resolve("dark").settings["axes.prop_cycle"]
    return replace(look, settings=settings)


def _look(settings: dict[str, Any], name: str, stretch: float = 1.0) -> ResolvedStyle:
    width = round(settings["figure.figsize"][0] * MM_PER_INCH, 3) * stretch
    return ResolvedStyle(
        settings | {"font.family": installed_families(settings)}, name, width, stretch
    )


def _styled(sheets: Sequence[Any]) -> dict[str, Any]:
    settings = _defaults() | _sheet("paper")
    for sheet in sheets:
        settings |= _read(sheet)
    return settings


def _read(sheet: Any) -> Mapping[str, Any]:
    if isinstance(sheet, Mapping):
        try:
            return _look_only(mpl.RcParams(sheet))
        except (KeyError, ValueError) as error:
            raise InputError(
                f"{mention('style')} has a setting that matplotlib refuses: {error}"
            ) from None
    if isinstance(sheet, Path) or (isinstance(sheet, str) and sheet.endswith(".mplstyle")):
        if not Path(sheet).is_file():
            raise InputError(f"{mention('style')}: there is no file {str(sheet)!r}.")
        return _look_only(mpl.rc_params_from_file(sheet, use_default_template=False))
    return _sheet(one_of("style", sheet, STYLES))


@cache
def _sheet(name: str) -> dict[str, Any]:
    return dict(_read(Path(str(files("rocplots.styles") / f"{name}.mplstyle"))))


def _defaults() -> dict[str, Any]:
    return _look_only(mpl.rcParamsDefault)


def _look_only(settings: mpl.RcParams) -> dict[str, Any]:
    return {key: value for key, value in dict.items(settings) if not key.startswith(_NOT_STYLE)}


def use_style(*names: Sheet) -> None:
    """Apply the house style, with any overlays, to every plot from here on.

    Parameters
    ----------
    *names
        Overlays such as ``"nature"`` or ``"dark"``, paths of ``.mplstyle`` files, or
        dictionaries of settings. Later ones win.
    """
    apply(_styled(names))


@contextmanager
def style_context(*names: Sheet) -> Iterator[None]:
    """Apply the house style within a ``with`` block, as `use_style` does for good.

    The package's figures take the style of their own thread's block. matplotlib has one set of
    settings for all threads, so its other plots take that of the block that was opened last.

    Parameters
    ----------
    *names
        As in `use_style`.

    Yields
    ------
    None

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> with style_context("nature"):
    ...     print(plt.rcParams["font.size"])
    7.0
    """
    # Fonts go by their own names, so that a figure keeps them when it is drawn after the block.
    with in_force(resolve(names).settings):
        yield


def style_sheet(name: str) -> str:
    """The text of one ``.mplstyle`` file that holds the house style and the named overlay."""
    rules = STYLES[one_of("style", name, STYLES)]
    lines: dict[str, str] = {}
    for sheet in ("paper", name):
        text = (files("rocplots.styles") / f"{sheet}.mplstyle").read_text(encoding="utf-8")
        lines |= {line.split(":")[0]: line for line in text.splitlines() if line[:1].isalpha()}
    return "\n".join([f"# rocplots style {name}: {rules.summary}.", *lines.values(), ""])
