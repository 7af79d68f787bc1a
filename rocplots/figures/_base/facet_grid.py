"""Figure functions as seaborn's ``FacetGrid.map_dataframe`` calls them."""

import inspect
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.text import Text

from rocplots.draw import _mpl_compat as compat
from rocplots.draw.panel import Panel
from rocplots.draw.text.measure import as_written
from rocplots.inputs import as_list


def is_called_by_seaborn(keywords: dict[str, Any]) -> bool:
    """seaborn passes a colour, which no other caller may, and makes the facet's axes current."""
    frame = inspect.currentframe() if "color" in keywords else None
    while frame and frame.f_globals.get("__name__", "").startswith("rocplots."):
        frame = frame.f_back
    return bool(frame and frame.f_globals.get("__name__") == "seaborn.axisgrid")


def on_facet(draw: Callable[..., Any], arguments: Sequence[Any], keywords: dict[str, Any]) -> Any:
    """Draw on the current axes. The level of any ``hue=`` names and colours the curve."""
    colour, level = keywords.pop("color"), keywords.get("label")
    if level is not None and "{" not in str(level):
        keywords["by"] = [keywords.pop("label")] * len(keywords["data"])
        is_one_model = (
            "model" not in keywords
            and len(as_list([*arguments, keywords.get("y_score"), None][len(arguments) > 0])) == 1
        )
        # Each level has its own n, which would split the legend into a table for each.
        keywords = {"show_n": False} | ({"palette": [colour]} if is_one_model else {}) | keywords
    plot = draw(*arguments, **keywords, ax=plt.gca())
    if panel := Panel.of(plot.ax):
        labels = [(text, as_written(text)) for text in (plot.ax.xaxis.label, plot.ax.yaxis.label)]
        panel.refreshers.append(partial(_restore, panel, labels, list(map(str, arguments)), [True]))
    return plot


def _restore(
    panel: Panel, labels: list[tuple[Text, str]], columns: list[str], pending: list[bool]
) -> None:
    """Afterwards seaborn removes the legend, and labels the axes with the columns' names."""
    if pending and panel.legend and panel.ax.get_legend() is None:
        compat.set_legend(panel.ax, panel.legend)
        pending.clear()
    for text, own in labels:
        if as_written(text) in columns:
            text.set_text(own)
