"""Telling whether a layout must be worked out again."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.backend_bases import RendererBase

from rocplots.draw.layout.margins import headings
from rocplots.draw.layout.subplots import Subplot
from rocplots.draw.panel import written_texts
from rocplots.draw.text.fonts import cover


def catch_up(subplots: Sequence[Subplot]) -> list[object]:
    """Follow the user's changes, and return what each panel's placement depends on."""
    content = [subplot.panel.refresh() for subplot in subplots if subplot.panel]
    cover(text for subplot in subplots for ax in subplot.axes for text in written_texts(ax))
    return content


class Snapshot:
    """All that a layout depends on, so that it is worked out again only after a change."""

    def __init__(self, subplots: Sequence[Subplot], renderer: RendererBase, *context: Any) -> None:
        content, axes = catch_up(subplots), [ax for subplot in subplots for ax in subplot.axes]
        texts = [(text.get_text(), text.get_fontsize()) for ax in axes for text in headings(ax)]
        self.facts = (
            content,
            texts,
            [ax.get_position(original=True).bounds for ax in axes],
            context,
        )
        self.reaches = [
            reach for each in subplots for reach in each.reaches or each.measure_axes(renderer)
        ]

    def matches(self, other: Snapshot | None) -> bool:
        if other is None or self.facts != other.facts:
            return False
        return np.allclose(self.reaches, other.reaches, rtol=0, atol=0.1)
