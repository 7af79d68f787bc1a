"""Saving any figure at its exact size, with editable text and the same bytes every time."""

import io
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO, Any, Literal, cast, get_args

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image
lazy from matplotlib.backends.backend_pdf import PdfPages

from rocplots.draw.layout.engine import PrintLayout
from rocplots.draw.layout.figure import StyledFigure, styled
from rocplots.draw.settings import applied
from rocplots.draw.text.fonts import cover
from rocplots.inputs import (
    InputError,
    check_flags,
    check_limit,
    check_positive,
    mention,
    one_of,
    setting,
)
from rocplots.inputs.limits import MAX_PIXELS
from rocplots.publish.characters import replace_controls
from rocplots.publish.files import target_of, write_whole
from rocplots.publish.opaque import without_transparency

Format = Literal["pdf", "svg", "eps", "png", "tif", "tiff", "jpg", "jpeg"]
FORMATS = tuple(f".{name}" for name in get_args(Format))
_EXPORT = {
    "pdf.fonttype": 42,
    "ps.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "rocplots",
    "savefig.bbox": None,
}
_UNDATED: dict[str, Any] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "eps": {}}
_PICTURES: dict[str, dict[str, Any]] = {
    "pn": {"format": "PNG", "compress_level": 3},
    "ti": {"format": "TIFF", "compression": "tiff_lzw"},
    "jp": {"format": "JPEG", "quality": 95, "subsampling": 0},  # which keeps thin lines' colour
}
_DEFAULT_DPI = 600
# Below this, type is under half a pixel high, which FreeType refuses.
_LOWEST_DPI = 10
# EPS stores images uncompressed, and dense layers gain nothing from more.
_EMBEDDED_DPI = 300


def save(
    figure: Any,
    path: str | os.PathLike[str] | IO[bytes],
    *,
    dpi: float | None = None,
    format: Format | None = None,
    transparent: bool = False,
    outlines: bool | None = None,
) -> Path | None:
    """Save any matplotlib figure as a journal wants it.

    The file has the figure's exact size, with embedded, editable text. Pictures are RGB, and TIFF
    has LZW compression. If saving fails, an existing file stays whole.

    Parameters
    ----------
    figure : Figure, Plot, or a list of these
        Several make the pages of one PDF.
    path : path or binary buffer
        The ending of a name picks the format.
    dpi : float, optional
        By default, that of the figure's style; 300 for images inside a vector file.
    format : {"pdf", "svg", "eps", "png", "tif", "tiff", "jpg", "jpeg"}, optional
        For a buffer, which by default gets PNG, or PDF for several figures.
    transparent : bool
        Leave out the ground. JPEG and EPS cannot.
    outlines : bool, optional
        Draw the text of an SVG file as shapes. By default, only if the figure's style says so.

    Returns
    -------
    Path or None
        The file written, if it was given by name.
    """
    check_flags(transparent=transparent, outlines=outlines)
    is_list = isinstance(figure, Iterable) and not hasattr(figure, "figure")
    figures = [as_figure(each) for each in (figure if is_list else [figure])]
    target, kind = None, str(format or ("pdf" if len(figures) > 1 else "png"))
    if not hasattr(path, "write"):
        target, suffix = target_of(path, [f".{format}"] if format else FORMATS)
        kind = suffix[1:]
    elif isinstance(path, io.TextIOBase):
        raise InputError(f"{mention('path')} is open for text. Open it with 'wb', or use BytesIO.")
    one_of("format", kind, get_args(Format))
    if len(figures) != 1 and (kind != "pdf" or not figures):
        raise InputError(f"{len(figures)} figures cannot make one {kind} file. Only PDF has pages.")
    if transparent and kind in ("jpg", "jpeg", "eps"):
        raise InputError(f"{kind.upper()} has no transparency. Leave out {setting('transparent')}.")
    if outlines is None:
        outlines = getattr(figures[0], "settings", _EXPORT)["svg.fonttype"] == "path"
    asked = {
        "savefig.transparent": bool(transparent),
        "svg.fonttype": "path" if outlines else "none",
    }
    content = (
        _pages(figures, dpi, asked) if kind == "pdf" else _render(figures[0], kind, dpi, asked)
    )
    if target:
        write_whole(target, content)
    else:
        cast(IO[bytes], path).write(content)
    for each in figures:
        vars(each)["is_saved"] = isinstance(each, StyledFigure)
    return target


@contextmanager
def _ready(figure: Figure) -> Iterator[None]:
    """Within the block, a figure is laid out, has fonts for its text, and is in its own style."""
    with styled(figure, exporting=True):
        if not isinstance(engine := figure.get_layout_engine(), PrintLayout):
            cover(figure.findobj(Text))
            yield
            return
        engine.arrange(figure, grow=True)
        figure.set_layout_engine(None)  # with an engine, matplotlib would draw everything twice
        try:
            yield
        finally:
            figure.set_layout_engine(engine)


def _pages(figures: Sequence[Figure], dpi: Any, asked: dict[str, Any]) -> bytes:
    buffer = io.BytesIO()
    # The fonts are embedded on closing, as the settings then say.
    with applied(_EXPORT), PdfPages(buffer, metadata=_UNDATED["pdf"]) as pages:
        for figure in figures:
            with _ready(figure), applied(_EXPORT | asked):
                Figure.savefig(
                    figure, pages, format="pdf", backend="pdf", dpi=_read_dpi(dpi, figure, "pdf")
                )
    return buffer.getvalue()


def _render(figure: Figure, kind: str, dpi: Any, asked: dict[str, Any]) -> bytes:
    with _ready(figure), applied(_EXPORT | asked):
        return (_vector if kind in _UNDATED else _raster)(
            figure, kind, _read_dpi(dpi, figure, kind)
        )


def _read_dpi(dpi: Any, figure: Figure, kind: str) -> float:
    if dpi is None:
        dpi = _EMBEDDED_DPI if kind in _UNDATED else mpl.rcParams["savefig.dpi"]
    dpi = _DEFAULT_DPI if dpi == "figure" else check_positive("dpi", dpi)
    if kind not in _UNDATED and dpi < _LOWEST_DPI:
        raise InputError(
            f"{mention('dpi')} must be at least {_LOWEST_DPI} to draw text, not {dpi:g}."
        )
    if kind not in _UNDATED or dpi > _EMBEDDED_DPI:
        area = figure.get_size_inches().prod()
        hint = f"Pass {setting('dpi', int((MAX_PIXELS / area) ** 0.5))} or less."
        check_limit(int(area * dpi**2), MAX_PIXELS, "pixels", hint)
    return float(dpi)


def as_figure(figure: Any) -> Figure:
    """Also takes whatever holds a figure: a `Plot`, an axes, or a seaborn grid."""
    figure = getattr(figure, "figure", figure)
    if not isinstance(figure, Figure):
        raise InputError(
            f"{mention('figure')} must be a matplotlib figure, not {type(figure).__name__}."
        )
    return figure


def _vector(figure: Figure, kind: str, dpi: float) -> bytes:
    buffer = io.BytesIO()
    with without_transparency(figure) if kind == "eps" else nullcontext():
        Figure.savefig(
            figure,
            buffer,
            format=kind,
            backend="ps" if kind == "eps" else kind,
            dpi=dpi,
            metadata=_UNDATED[kind],
        )
    if kind == "eps":
        return re.sub(rb"%%CreationDate:.*\n", b"", buffer.getvalue(), count=1)
    return replace_controls(buffer.getvalue().decode(), keep="\n").encode()


class _Pixels(io.BytesIO):
    """Takes matplotlib's raw output as an image, before it loses its shape."""

    image: Image.Image

    def write(self, buffer: Any) -> int:
        self.image = Image.fromarray(np.asarray(buffer))
        return int(buffer.nbytes)


def _raster(figure: Figure, kind: str, dpi: float) -> bytes:
    pixels, file = _Pixels(), io.BytesIO()
    Figure.savefig(figure, pixels, format="rgba", backend="agg", dpi=dpi)
    image = drawn = pixels.image
    if not mpl.rcParams["savefig.transparent"]:
        image = Image.new("RGB", drawn.size, "white")
        image.paste(drawn, mask=drawn)
    image.save(file, dpi=(dpi, dpi), **_PICTURES[kind[:2]])
    return file.getvalue()
