"""Styled figures of one or several panels, lettered in the journal's manner."""

import string
from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any

import matplotlib as mpl
import matplotlib.pyplot as plt
from matplotlib.axes import Axes

from rocplots.draw import _mpl_compat as compat
from rocplots.draw.layout.engine import PrintLayout
from rocplots.draw.layout.figure import StyledAxes, StyledFigure
from rocplots.inputs import (
    InputError,
    as_list,
    check_flags,
    check_limit,
    is_number,
    mention,
    one_of,
)
from rocplots.inputs.limits import MAX_CURVES
from rocplots.publish.styles import MM_PER_INCH, ResolvedStyle, Style, resolve


def subplots(
    nrows: int = 1,
    ncols: int = 1,
    *,
    style: Style | None = None,
    width: str | float | None = None,
    letters: bool = True,
    width_ratios: Sequence[float] | None = None,
    height_ratios: Sequence[float] | None = None,
    sharex: bool = False,
    sharey: bool = False,
) -> tuple[StyledFigure, Any]:
    """Make a styled figure for your own panels, as ``plt.subplots`` does.

    The figure has an exact printed width, and takes the height that its panels need. Whatever
    you draw on its axes, with this package, matplotlib or seaborn, takes its style.

    Parameters
    ----------
    nrows, ncols : int
        The shape of the grid.
    style : str or list, optional
        As for the figure functions.
    width : "single", "double" or millimetres, optional
        By default, one column for one column of panels, and two for more.
    letters : bool
        Whether to letter the panels, if there are several.
    width_ratios, height_ratios, sharex, sharey
        As in matplotlib.

    Returns
    -------
    figure, axes
        One axes, or an array of them.

    Examples
    --------
    >>> figure, (left, right) = subplots(1, 2, style="nature")
    >>> round(float(figure.get_figwidth()) * 25.4)
    183
    """
    if not all(
        isinstance(count, Integral) and is_number(count) and count > 0 for count in (nrows, ncols)
    ):
        raise InputError(
            f"{mention('nrows')} and ncols must be whole numbers from 1, not {nrows} and {ncols}."
        )
    check_limit(nrows * ncols, MAX_CURVES, "panels", "Make several figures.")
    for name, ratios, count in (("width", width_ratios, ncols), ("height", height_ratios, nrows)):
        if (
            ratios is not None
            and [is_number(r) and r > 0 for r in as_list(ratios)] != [True] * count
        ):
            raise InputError(f"{name}_ratios must be {count} numbers above 0, not {ratios!r}.")
    for name, sharing in (("sharex", sharex), ("sharey", sharey)):
        one_of(name, sharing, (True, False, "none", "all", "row", "col"))
    check_flags(letters=letters)
    look = resolve(style)
    figure = new_figure(look, look.width(width, "single" if ncols == 1 else "double"))
    axes = figure.subplots(
        nrows,
        ncols,
        sharex=sharex,
        sharey=sharey,
        width_ratios=width_ratios,
        height_ratios=height_ratios,
        subplot_kw={"axes_class": StyledAxes},
    )
    if letters and len(figure.axes) > 1:
        add_letters(figure, figure.axes, look)
    figure.arrange()
    return figure, axes


def new_figure(look: ResolvedStyle, width: float) -> StyledFigure:
    """An empty pyplot figure, `width` inches wide."""
    settings = look.settings | {"figure.autolayout": False, "figure.constrained_layout.use": False}
    _close_saved_figures()
    # Outside the style: the first figure starts the backend, which sets options of its own.
    figure = plt.figure(
        FigureClass=StyledFigure, dpi=settings["figure.dpi"], figsize=(width, width), layout="none"
    )
    assert isinstance(figure, StyledFigure)
    figure.set_style(look.name, settings)
    figure.set_layout_engine(
        PrintLayout(figure, look.rules.max_height / MM_PER_INCH * 72 * look.stretch)
    )
    return figure


def _close_saved_figures() -> None:
    """Keep a loop that saves figures within the number at which pyplot would warn of memory.

    A closed figure can still be changed and saved, by whoever holds it.
    """
    managers = sorted(compat.pyplot_managers(), key=lambda manager: manager.num)
    saved = [
        each.canvas.figure for each in managers if getattr(each.canvas.figure, "is_saved", False)
    ]
    if (most := mpl.rcParams["figure.max_open_warning"]) > 0:
        for figure in saved[: max(len(managers) + 1 - most, 0)]:
            plt.close(figure)


def panel_letter(index: int, style: ResolvedStyle) -> str:
    letter, pattern = string.ascii_lowercase[index % 26] * (index // 26 + 1), style.rules.letter
    return pattern.replace("a", letter) if "a" in pattern else pattern.replace("A", letter.upper())


def add_letters(figure: StyledFigure, axes: Iterable[Axes], style: ResolvedStyle) -> None:
    size = max(style.rules.letter_size, style.settings["font.size"])
    weight = "normal" if "(" in style.rules.letter else "bold"
    for index, ax in enumerate(axes):
        figure.letters[ax] = figure.text(
            0, 1, panel_letter(index, style), size=size, weight=weight, va="top"
        )
