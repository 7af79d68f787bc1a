"""The distribution of a model's scores in each class."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from rocplots import draw, stats
from rocplots.figures import _base as base
from rocplots.inputs import DEFAULT_NAME, Array, Sample
from rocplots.publish.tables.records import Record
from rocplots.stats.scores.histograms import Histograms, class_histograms, class_scores
from rocplots.stats.scores.scale import ScoreScale, score_scale

_RARE = 0.1  # a class with a smaller share would vanish among counts
_MOST_POINTS = 2000
_HEADROOM = 1.25
_MOST_NAMED_ROWS = 3
_NAME_ROOM = 0.25  # of a row

ScaleChoice = Literal["auto", "linear", "log"]


def class_names(sample: Sample, say: draw.Wording) -> list[str]:
    """The negative and the positive class."""
    if sample.has_plain_labels:
        return [say("Negative"), say("Positive")]
    return [str(label) for label in sample.labels]


def score_label(sample: Sample, say: draw.Wording) -> str:
    model, group = sample.key[:2]
    label = say("Score") if model in (DEFAULT_NAME, "") else model
    return label if group is None else say("{name} ({group})", name=label, group=group)


def score_axis(sample: Sample, scale: ScoreScale, label: str, say: draw.Wording) -> draw.AxisData:
    label = label if scale.kind == "linear" else say(f"{{name}}, {scale.kind} scale", name=label)
    return draw.AxisData.of_scores(label, scale, sample.levels)


def scale_with(marks: Sequence[base.Mark], samples: Sequence[Sample], kind: str) -> ScoreScale:
    """One scale that holds the marks and the scores of all `samples`."""
    ends = [
        end
        for each in samples[1:]
        for own in [score_scale(each, kind)]
        for end in (own.low, own.high)
    ]
    return score_scale(samples[0], kind, (*(mark.place for mark in marks), *ends))


def infinite_scores(samples: Iterable[Sample], say: draw.Wording) -> list[str]:
    count = sum(int(np.isinf(sample.score).sum()) for sample in samples)
    return [f"Infinite scores ({say.numbers.count(count)}) are shown at the ends."] if count else []


def score_panel(
    roc: stats.ROC,
    marks: Sequence[base.Mark],
    say: draw.Wording,
    kind: str,
    axis: ScoreScale,
    **bars: Any,
) -> base.PanelData:
    """One model's two classes, with its cut-offs. `bars` are the options of a histogram."""
    sample, pen, names = roc.sample, draw.Pen(roc.name), class_names(roc.sample, say)
    x, edges = score_axis(sample, axis, score_label(sample, say), say), None
    if kind == "hist":
        panel, edges = _histogram(roc, x, axis, marks, say, **bars)
    else:
        values = class_scores(sample, _MOST_POINTS)
        view = draw.ClassView(kind, [np.clip(each, axis.low, axis.high) for each in values], pen)
        y = draw.AxisData("", "", (-0.55, 1.75), names=dict(enumerate(names)))
        y = draw.AxisData(say("Density within class"), limits=None) if kind == "density" else y
        classes = np.repeat(names, [len(each) for each in values])
        source = Record({"name": roc.name, "class": classes, "score": np.concatenate(values)})
        panel = base.PanelData(x, y, [view], source=[source])
        if len(classes) != roc.n or sample.weighted:
            panel.sentences.append("Evenly spaced quantiles stand for each class.")
        edges = np.arange(len(sample.levels) + 1) - 0.5 if sample.levels else None
    rows = []
    for at, n in enumerate(() if panel.y.names else (roc.n_neg, roc.n_pos)):
        counted = say("{name} (n = {n})", name=names[at], n=say.numbers.count(n))
        rows.append(
            draw.Row(counted if say.habits.show_n else names[at], swatch=[panel.layers[0].part(at)])
        )
    panel.legends += [draw.Table(rows)] if rows else []
    panel.sentences += infinite_scores([sample], say)
    for mark in marks:
        line = mark.line(mark.named_cut(say), top=1.04 / _HEADROOM if rows else 0.92, pen=pen)
        if edges is not None:  # bars of one value each, which the line runs between
            nudge = 1e-4 * (edges[1] - edges[0]) * (1 if roc.direction == "lower" else -1)
            line.value = edges[((edges[1:] + edges[:-1]) / 2).searchsorted(line.value + nudge)]
        panel.layers.append(line)
    return replace(panel, corners=("upper right", "upper left"), aspect=0.55)


def _histogram(
    roc: stats.ROC,
    x: draw.AxisData,
    scale: ScoreScale,
    marks: Sequence[base.Mark],
    say: draw.Wording,
    **bars: Any,
) -> tuple[base.PanelData, Array | None]:
    """Also returns the edges, if each bar is of one value."""
    cutoff = marks[0].place if marks else None
    found, stacked = class_histograms(roc.sample, scale, bars["bins"], cutoff), bars["stacked"]
    is_rare = min(roc.prevalence, 1 - roc.prevalence) < _RARE
    per_class, edges = is_rare if bars["density"] is None else bars["density"], found.edges
    heights = [found.negative, found.positive]
    label = "Weighted count" if roc.sample.weighted else "Count"
    if per_class:
        # A density per unit of score would misstate areas on a bent axis.
        per_unit = scale.kind == "linear" and not found.is_discrete
        heights = [h / h.sum() / (np.diff(edges) if per_unit else 1) for h in heights]
        label = "Density within class" if per_unit else "Share of class"
    assert x.limits
    x.limits = min(x.limits[0], edges[0]), max(x.limits[1], edges[-1])
    top = np.max(heights[0] + heights[1] if stacked else heights)
    y = draw.AxisData(say(label), "", (0, _HEADROOM * top))
    y.ticks = None if per_class or roc.sample.weighted else "whole"
    scaled = ", and scaled within each class." if per_class else "."
    panel = base.PanelData(x, y, [draw.ClassBars(edges, heights, draw.Pen(roc.name), stacked)])
    panel.sentences = [f"Bars are {'stacked' if stacked else 'overlaid'}{scaled}"]
    panel.source = [_bins_record(roc.name, found)]
    return panel, edges if found.is_discrete else None


def _bins_record(name: str, found: Histograms) -> Record:
    edges = {"bin_start": found.edges[:-1], "bin_end": found.edges[1:]}
    return Record({"name": name, **edges, "n_neg": found.negative, "n_pos": found.positive})


def mirrored(
    sample: Sample, scale: ScoreScale, bins: int | str, span: tuple[float, float]
) -> tuple[draw.MirroredBars, Record]:
    """A low histogram that fills the heights in `span`, with each class at the same area."""
    found = class_histograms(sample, scale, bins)
    up, down = found.positive / found.positive.sum(), found.negative / found.negative.sum()
    unit = (span[1] - span[0]) / (up.max() + down.max())
    middle = float(span[0] + unit * down.max())
    bars = draw.MirroredBars(found.edges, middle, unit * up, unit * down, draw.Pen(sample.name))
    return bars, _bins_record(f"{sample.name}, distribution", found)


def class_rows(bars: Sequence[draw.Layer], sample: Sample, say: draw.Wording) -> list[draw.Row]:
    """The legend's rows for mirrored bars."""
    negative, positive = class_names(sample, say)
    return [draw.Row(positive, swatch=bars), draw.Row(negative, swatch=[bars[0].part(1)])]


def distributions_panel(study: base.Study, model: str | None = None) -> base.PanelData:
    """A row of mirrored bars for every curve, or only for those of `model`."""
    say, samples = study.say, [s for s in study.samples.values() if model in (None, s.key.model)]
    first, count = samples[0], len(samples)
    peers = [
        peer
        for name, each in study.samples.items()
        if each in samples
        for peer in study.peers(name)
    ]
    scale = scale_with([], peers, "auto")
    if are_risks := all(each.is_risk and each.direction == "higher" for each in samples):
        scale = replace(scale, low=0.0) if scale.kind == "linear" else scale
    label = say("Predicted risk" if are_risks else "Score")
    if (model or not are_risks) and first.key.model != DEFAULT_NAME:
        label = first.key.model
    room = _NAME_ROOM if count > 1 else 0.02
    spans = [(row, row + 1 - room) for row in reversed(range(count))]
    layers, source = zip(
        *map(mirrored, samples, [scale] * count, ["auto"] * count, spans, strict=False), strict=True
    )
    names: dict[float, str] = {}
    for bars, sample, (bottom, top) in zip(layers, samples, spans, strict=True):
        # Each name stands off its line, by enough to keep clear of the other.
        reach = max(0.13 * (top - bottom), 0.035 * count)
        places = (
            min((bottom + bars.middle) / 2, bars.middle - reach),
            max((bars.middle + top) / 2, bars.middle + reach),
        )
        names |= dict(zip(places, class_names(sample, say), strict=True))
    y = draw.AxisData("", "", (min(-0.04, min(names) - 0.04 * count), count), kind="bare")
    y.names, guides = dict(sorted(names.items())), []
    if count > _MOST_NAMED_ROWS:
        y.names, guides = {}, class_rows(layers, first, say)
    if count > 1:
        layers += (draw.RowLabels([sample.name for sample in samples], room),)
    x = score_axis(first, scale, label, say)
    x.is_rate = are_risks and scale.kind == "linear"
    return base.PanelData(
        x,
        y,
        list(layers),
        guides=guides,
        subject="Score distribution",
        sentences=[
            "Positives are above each line and negatives below, scaled within class.",
            *infinite_scores(samples, say),
        ],
        description="Histograms by true class.",
        source=source,
    )
