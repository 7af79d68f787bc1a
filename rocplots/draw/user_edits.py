"""Keeping a panel true to what its user has changed, hidden or added since it was drawn."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import Collection, PathCollection
from matplotlib.container import Container
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from rocplots.draw.artists.thinning import ThinLine
from rocplots.draw.legend.table import Row, Table


def follow(followers: Iterable[tuple[Artist, Line2D]]) -> None:
    """Give markers and bands the colour of their curves, and hide them with those."""
    for follower, curve in followers:
        colour = "color" if isinstance(follower, Line2D) else "facecolor"
        follower.update({colour: curve.get_color(), "visible": _is_shown(curve)})


def keep_log_limits_positive(ax: Axes) -> None:
    """Limits that were set for a linear axis reach 0, which a log axis cannot show."""
    for index, axis in enumerate((ax.xaxis, ax.yaxis)):
        low, high = axis.get_view_interval()
        if axis.get_scale() == "log" and low <= 0 < high:
            columns = [line.full[index] for line in ax.lines if isinstance(line, ThinLine)]
            columns += [np.asarray(patch.get_path().vertices)[:, index] for patch in ax.patches]
            least = min((each[each > 0].min(initial=high) for each in columns), default=high)
            (ax.set_xlim, ax.set_ylim)[index](min(least / 2, high / 20), high)


def has_label(artist: Artist) -> bool:
    """Whether a legend would name it. By matplotlib's rule, a leading underscore says no."""
    return str(artist.get_label())[:1] not in ("", "_")


def as_shown(tables: Sequence[Table], ax: Axes | None) -> list[Table]:
    """Tables less the rows of hidden curves, and with the user's own labelled artists on `ax`."""
    shown = [replace(t, rows=[_renamed(row) for row in t.rows if _has_curve(row)]) for t in tables]
    if shown and ax is not None:
        shown[0].add_guides(users_rows(ax))
    return shown


def users_rows(ax: Axes) -> list[Row]:
    handles = zip(*ax.get_legend_handles_labels(), strict=True)
    return [
        Row(label, swatch=_swatch(each))
        for each, label in handles
        if not isinstance(each, ThinLine)
    ]


def _renamed(row: Row) -> Row:
    """A row under the labels that the user has given its curves."""
    for curve in (*row.swatch[:1], *row.needs):
        if isinstance(curve, ThinLine) and curve.first_label not in (None, curve.get_label()):
            old, new = str(curve.first_label), str(curve.get_label())
            if row.needs:
                name = " − ".join(new if side == old else side for side in row.name.split(" − "))
            else:
                name = row.name.replace(old, new, 1) if old in row.name else new
            row = replace(row, name=name)
    return row


def _is_shown(curve: Artist) -> bool:
    return curve.get_visible() and curve.axes is not None


def _has_curve(row: Row) -> bool:
    return all(_is_shown(each) for each in (*row.swatch, *row.needs) if isinstance(each, ThinLine))


def _swatch(handle: Artist | Container) -> list[Artist]:
    artist = handle[0] if isinstance(handle, Container) else handle
    if not isinstance(artist, Collection):
        return [artist] if isinstance(artist, Line2D | Patch) else []
    colours = np.vstack([artist.get_facecolor(), artist.get_edgecolor(), (0, 0, 0, 0)])
    if isinstance(artist, PathCollection):
        marker = artist.get_paths()[0]
        return [Line2D([], [], color=tuple(colours[0]), linestyle="", marker=marker)]
    return [Patch(facecolor=tuple(colours[0]), linewidth=0)]
