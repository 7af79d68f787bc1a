"""What every figure function returns."""

import io
import os
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import IO, Any, Literal, cast

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Text
lazy import pandas as pd

from rocplots.draw import _mpl_compat as compat
from rocplots.draw.layout.engine import PrintLayout
from rocplots.figures._base.data import FigureData
from rocplots.figures._base.writing.paper import Paper
from rocplots.inputs import InputError, listing, mention, one_of
from rocplots.publish.characters import replace_controls
from rocplots.publish.export import Format, save
from rocplots.publish.files import target_of, write_whole
from rocplots.publish.proofing.findings import Finding
from rocplots.publish.prose.statements import paragraphs, works_cited
from rocplots.publish.styles import Style
from rocplots.publish.tables.formats import save_table
from rocplots.publish.tables.records import as_frame
from rocplots.publish.tables.text import plain_text
lazy from rocplots.publish.manuscript import Manuscript
lazy from rocplots.publish.proofing.check import check

# fmt: off
TableKind = Literal[
    "summary", "accuracy", "results", "source", "cutoffs", "comparisons", "benefit_comparisons",
    "coefficients", "folds", "runs",
]
# fmt: on


class _ByName[T](dict[str, T]):
    """Names are text, but a class labelled 3 is also found as 3."""

    def __missing__(self, key: object) -> T:
        if isinstance(key, str) or str(key) not in self:
            raise KeyError(f"{key!r} is not among {listing(self)}")
        return self[str(key)]


class Plot:
    """A figure, with its numbers and its words.

    Attributes
    ----------
    figure : matplotlib.figure.Figure
    ax : matplotlib.axes.Axes
        The main axes: the ROC panel, if there is one.
    axes : mapping
        All axes, by name.
    curves : mapping
        Name to the ``Line2D`` of each data curve. Restyle one, and its legend entry follows.
    stats : mapping
        Name to the result from `rocplots.stats` that was drawn.
    words : dict
        Each built-in phrase on the figure, and what it prints as. Change any, and pass the
        dictionary as ``words=``.
    """

    def __init__(
        self,
        data: FigureData,
        axes: Mapping[str, Axes],
        curves: Mapping[str, Line2D],
        text_width: float,
    ) -> None:
        self.ax = axes[data.main or next(iter(axes))]
        self.figure = cast(Figure, self.ax.get_figure(root=True))
        self.axes: Mapping[str, Axes] = _ByName(axes)
        self.curves: Mapping[str, Line2D] = _ByName(curves)
        self.stats: Mapping[str, Any] = _ByName(data.stats)
        self.words = dict(data.say.spoken)
        self._data, self._paper, self._text_width = data, Paper(data), text_width

    def table(self, kind: TableKind = "summary") -> pd.DataFrame:
        """Return the figure's numbers, at full precision.

        Parameters
        ----------
        kind : str
            ``"summary"`` has a row for each curve and mark; ``"source"``, the points drawn.
            ``"accuracy"`` is a paper's Table 2, and ``"results"`` has a row for each model and
            columns for each panel. ``"coefficients"`` are those of combined markers.
            Where they apply, ``"comparisons"`` has every pair of curves, and ``"cutoffs"`` each
            mark's 2 x 2 table and metrics with intervals. ``"folds"`` and ``"runs"`` have the
            estimates of each. A column names each model, group and panel that is in use.

        Returns
        -------
        pandas.DataFrame
        """
        return as_frame(self._paper.records(kind))

    def table_text(self, kind: TableKind = "summary") -> str:
        """Return a table as aligned plain text, rounded for reading.

        Parameters
        ----------
        kind : str
            As in `table`.

        Returns
        -------
        str
        """
        return plain_text(self._paper.printed(kind))

    def save_table(self, path: str | os.PathLike[str], kind: TableKind = "summary") -> Path:
        """Write a table, in the format that its name ends in.

        ``.csv`` is at full precision; ``.docx``, ``.html``, ``.md`` and ``.tex`` are set for print;
        and ``.xlsx`` has a sheet of each.

        Parameters
        ----------
        path : path
        kind : str
            As in `table`.

        Returns
        -------
        Path
        """
        printed = partial(self._paper.printed, kind)
        return save_table(self._paper.records(kind), printed, path, self._text_width)

    def caption(self) -> str:
        """Return a caption that describes the picture, and defines its abbreviations.

        Returns
        -------
        str
        """
        # The figure's size decides which numbers are drawn, and may have changed since its layout.
        if isinstance(engine := self.figure.get_layout_engine(), PrintLayout):
            engine.arrange(self.figure, grow=True)
        elif self.figure.stale:
            self.figure.draw_without_rendering()
        texts = (text for ax in self.axes.values() for text in ax.findobj(Text))
        drawn = "\n".join(" ".join(text.get_text().split()) for text in texts)
        return replace_controls(self._paper.caption(drawn))

    def methods(self) -> str:
        """Return a paragraph for the Methods, which cites its sources by author and year.

        Returns
        -------
        str
        """
        return replace_controls(" ".join(paragraphs(self._paper.methods)))

    def results(self) -> str:
        """Return the findings with their counts and intervals, in a paragraph for each cohort.

        Returns
        -------
        str
        """
        return "\n\n".join(map(replace_controls, paragraphs(self._paper.results)))

    def references(self, format: Literal["text", "bibtex"] = "text") -> str:
        """Return the works that `methods` cites, in alphabetical order.

        Parameters
        ----------
        format : {"text", "bibtex"}
            Text has a line for each, in the Vancouver style.

        Returns
        -------
        str
        """
        works = works_cited(self._paper.methods)
        if one_of("format", format, ("text", "bibtex")) == "bibtex":
            return "\n\n".join(work.bibtex for work in works)
        return "\n".join(map(str, works))

    def save_manuscript(
        self, path: str | os.PathLike[str], *, figure: int = 1, table: int = 2
    ) -> Path:
        """Write one Word file with the Methods, the Results, their references, tables and figure.

        Parameters
        ----------
        path : path
            It ends in ``.docx``.
        figure, table : int
            The number of the figure, and of the first table. Table 1 is usually the participants'.

        Returns
        -------
        Path
        """
        target, _ = target_of(path, [".docx"])
        for name, number in (("figure", figure), ("table", table)):
            if not isinstance(number, int) or number < 1:
                raise InputError(f"{mention(name)} must be a whole number from 1, not {number!r}.")
        manuscript = Manuscript(
            figure=self.figure,
            caption=self.caption(),
            alt_text=self.alt_text(),
            methods=self.methods(),
            results=paragraphs(self._paper.results),
            tables=list(map(self._paper.printed, self._paper.kinds_of_table())),
            references=self.references().splitlines(),
        )
        write_whole(target, manuscript.as_word(self._data.say, figure, table))
        return target

    def alt_text(self) -> str:
        """Return a description for readers who cannot see the figure.

        Returns
        -------
        str
        """
        return replace_controls(" ".join(self._data.alt_text))

    def save(
        self,
        path: str | os.PathLike[str] | IO[bytes],
        *,
        dpi: float | None = None,
        format: Format | None = None,
        transparent: bool = False,
        outlines: bool | None = None,
    ) -> Path | None:
        """Save the figure, as `rocplots.save` does.

        Parameters
        ----------
        path, dpi, format, transparent, outlines
            As there.

        Returns
        -------
        Path or None
        """
        return save(
            self.figure, path, dpi=dpi, format=format, transparent=transparent, outlines=outlines
        )

    def check(self, style: Style | None = None, *, dpi: float | None = None) -> list[Finding]:
        """Proof the figure, as `rocplots.check` does.

        Parameters
        ----------
        style, dpi
            As there.

        Returns
        -------
        list of Finding
        """
        return check(self.figure, style, dpi=dpi)

    def _repr_png_(self) -> tuple[bytes, dict[str, int]] | None:
        """A notebook shows open figures by itself, and closes them at the end of each cell."""
        if any(manager.canvas.figure is self.figure for manager in compat.pyplot_managers()):
            return None
        save(self.figure, picture := io.BytesIO(), dpi=self.figure.dpi)
        return picture.getvalue(), {}

    def __repr__(self) -> str:
        return f"<Plot of {listing(self.stats)}>"
