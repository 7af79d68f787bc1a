"""A figure, and axes, that keep their style."""

import functools
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from types import MethodType
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from rocplots.draw import _mpl_compat as compat
from rocplots.draw.layout.engine import PrintLayout
from rocplots.draw.panel import Panel
from rocplots.draw.settings import applied
from rocplots.inputs import InputError

#: Methods that make no artist. The last wait for the user, and must not keep other threads waiting.
_PLAIN = ("_", "get_", "pick", "show", "ginput", "waitfor")
_in_style: ContextVar[bool] = ContextVar("in_style", default=False)


@contextmanager
def styled(figure: Any, exporting: bool = False) -> Iterator[None]:
    """Enter any settings of a figure. Those of file formats must stay put while one is written."""
    settings = getattr(figure, "settings" if exporting else "look", {})
    token = _in_style.set(True)
    try:
        with applied(settings):
            yield
    finally:
        _in_style.reset(token)


class _KeepsStyle:
    """matplotlib reads its global settings as each artist is made, and offers no hook for that.

    So any method that a user calls runs in the figure's own settings.
    """

    def __getattribute__(self, name: str) -> Any:
        found = object.__getattribute__(self, name)
        if _in_style.get() or type(found) is not MethodType or name.startswith(_PLAIN):
            return found
        if found.__self__ is not self:  # a method of another object, kept as an attribute
            return found
        return MethodType(_run_in_style(found.__func__), self)


@cache
def _run_in_style(method: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(method)
    def in_style(self: Artist, /, *arguments: Any, **keywords: Any) -> Any:
        with styled(self.get_figure(root=True)):
            return method(self, *arguments, **keywords)

    return in_style


class StyledAxes(_KeepsStyle, Axes):
    """Axes on which whatever the user adds later takes the figure's style."""

    def draw(self, renderer: RendererBase) -> None:
        with compat.ticks_once(self):
            super().draw(renderer)

    def inset_axes(self, *args: Any, **kwargs: Any) -> Axes:
        return super().inset_axes(*args, **_of_styled_axes(kwargs))


def _of_styled_axes(keywords: dict[str, Any]) -> dict[str, Any]:
    is_plain = not any(map(keywords.get, ("projection", "polar", "axes_class")))
    return {**keywords, "axes_class": StyledAxes} if is_plain else keywords


class StyledFigure(_KeepsStyle, Figure):
    """A figure of an exact width, whose height follows its content until the user sets a size."""

    settings: Mapping[str, Any] = {}
    look: Mapping[str, Any] = {}  # the settings, less those of file formats
    style_name = "paper"
    is_saved = False
    is_tight = False  # whether its panels share their axes, and so stand close together

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        with styled(self):
            super().__init__(*args, **kwargs)
        self.printed_size = tuple(self.get_size_inches())
        self.letters: dict[Axes, Text] = {}

    def set_style(self, name: str, settings: Mapping[str, Any]) -> None:
        self.style_name, self.settings, formats = (
            name,
            settings,
            ("pdf.", "ps.", "svg.", "savefig."),
        )
        self.look = {key: value for key, value in settings.items() if not key.startswith(formats)}
        self.set(facecolor=settings["figure.facecolor"], edgecolor=settings["figure.edgecolor"])

    def arrange(self) -> None:
        """Lay the figure out now, as a save would. Only then may its height change."""
        if isinstance(engine := self.get_layout_engine(), PrintLayout):
            engine.arrange(self, grow=True)

    def add_subplot(self, *args: Any, **kwargs: Any) -> Any:
        is_new = not (args and isinstance(args[0], Axes))
        return super().add_subplot(*args, **_of_styled_axes(kwargs) if is_new else kwargs)

    def add_axes(self, *args: Any, **kwargs: Any) -> Any:
        is_new = not (args and isinstance(args[0], Axes))
        return super().add_axes(*args, **_of_styled_axes(kwargs) if is_new else kwargs)

    def set_size_inches(self, w: Any, h: float | None = None, forward: bool = True) -> None:
        """A window sizes its figure without `forward`, and that is not the size to print."""
        super().set_size_inches(w, h, forward)
        if forward or self.canvas.manager is None or not self.canvas.required_interactive_framework:
            self.printed_size = tuple(self.get_size_inches())

    def get_constrained_layout(self) -> bool:
        """Other libraries ask this before they adjust subplots."""
        return isinstance(self.get_layout_engine(), PrintLayout) or super().get_constrained_layout()

    def subplots_adjust(self, *args: Any, **kwargs: Any) -> None:
        if isinstance(self.get_layout_engine(), PrintLayout):
            raise InputError(
                "This figure places its own axes. To place them yourself, first call "
                "figure.set_layout_engine(None)."
            )
        for panel in filter(None, map(Panel.of, self.axes)):
            panel.is_on_grid = False
        super().subplots_adjust(*args, **kwargs)

    def tight_layout(self, **_: Any) -> None:
        """The figure's own layout is tight already, and matplotlib's would switch it off."""
        self.arrange()

    def get_tightbbox(self, *args: Any, **kwargs: Any) -> Bbox:
        with styled(self):
            return super().get_tightbbox(*args, **kwargs)

    def savefig(self, fname: Any, **kwargs: Any) -> None:
        # The fonts of a PdfPages file are embedded on closing, and must be of the type drawn.
        kept = ("pdf.fonttype", "ps.fonttype") if type(fname).__name__ == "PdfPages" else ()
        with applied({key: value for key, value in self.settings.items() if key not in kept}):
            super().savefig(fname, **kwargs)
        self.is_saved = True
