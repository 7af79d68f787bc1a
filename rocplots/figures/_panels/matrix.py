"""The panel of one confusion matrix."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from rocplots import draw, stats
from rocplots.figures import _base as base
from rocplots.publish.tables.records import Record

_MOST_WRITTEN = 15  # classes whose cells carry numbers
_SHADES = (0.0, 0.25, 0.5, 1.0)


def has_numbers(result: stats.Confusion) -> bool:
    return len(result.labels) <= _MOST_WRITTEN


def matrix_panel(
    name: str, result: stats.Confusion, labels: Sequence[str], with_limits: bool, say: draw.Wording
) -> base.PanelData:
    """Cells shaded by their share of the true class. With too many to write in, a key says how."""
    size, lines = len(labels), {}
    percent = say.numbers.percent if say.habits.percent else say.rate
    for cell, count in np.ndenumerate(result.counts) if has_numbers(result) else ():
        if count or size <= 4:
            lines[cell] = [say.numbers.count(count)]
        if cell in lines and not np.isnan(result.rates[cell]):
            ends = tuple(
                float(each[cell]) for each in (result.rates, result.rate_low, result.rate_high)
            )
            places = say.telling_places([ends] * with_limits, 3)
            rate, low, high = (
                say.rate(end, places) if places > 3 else percent(end) for end in ends
            )
            lines[cell].append(rate)
            lines[cell] += [
                f"({say('{low}–{high}', low=low.rstrip('%'), high=high)})"
            ] * with_limits
    key = () if lines else _SHADES
    shading = draw.HeatMap(np.nan_to_num(result.rates), draw.Pen(name), lines, key)
    rows = [draw.Row(percent(share), swatch=[shading.part(at)]) for at, share in enumerate(key)]
    names = {place + 0.5: label for place, label in enumerate(labels)}
    return base.PanelData(
        draw.AxisData(say("Predicted class"), "", (0, size), names=names, kind="bare"),
        draw.AxisData(say("True class"), "", (size, 0), names=names, kind="bare"),
        [shading],
        [draw.Table(rows)],
        corners=(),
        widest=8 + 4.5 * size,
        source=[partial(_cells, name, result)],
    )


def _cells(name: str, result: stats.Confusion) -> Record:
    labels = np.array(result.labels, dtype=object)
    places = {"true": np.repeat(labels, len(labels)), "predicted": np.tile(labels, len(labels))}
    values = {"count": result.counts, "rate": result.rates}
    values |= {"rate_low": result.rate_low, "rate_high": result.rate_high}
    cells = {key: each.ravel() for key, each in values.items()}
    return Record({"name": name, **places, **cells, "rate_method": result.method})
