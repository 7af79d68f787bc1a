"""More curves than the eye can tell apart: a faint bundle, with the best few named."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from statistics import fmean
from typing import Any, NamedTuple

from rocplots.draw import Curve, Layer, Pen, Row, Table, Wording
from rocplots.draw.text.numbers import Kind
from rocplots.figures._base.data import FigureData, PanelData
from rocplots.figures._base.study import Study
from rocplots.publish.prose.estimates import Estimates

MOST_NAMED = 20
_BEST = 5

Series = tuple[Any, ...]  # the parts of a key that a curve keeps from panel to panel


class _Choice(NamedTuple):
    named: list[Series]
    noun: str
    sentence: str


def fade(curve: Curve) -> None:
    """Put a curve in the bundle, which lies under the guides."""
    curve.pen, curve.zorder, curve.role, curve.label = (
        Pen(ink=0.24, weight=0.5),
        1.4,
        "bundle",
        None,
    )


def bundle_row(
    key: Curve, noun: str, count: int, estimates: Collection[float], say: Wording, kind: Kind
) -> Row:
    """Such as "All 100 models, 0.77–0.97"."""
    size = say.numbers.count(count)
    if not estimates:
        return Row(say(f"All {{count}} {noun}", count=size), swatch=[key])
    low, high = say.column([min(estimates), max(estimates)], kind, places=2)
    span = say("{low} to {high}" if high[0] == ">" else "{low}–{high}", low=low, high=high)
    return Row(say(f"All {{count}} {noun}, {{range}}", count=size, range=span), swatch=[key])


def bundle(figure: FigureData, study: Study) -> None:
    """Fade all but the best curves and those that were singled out, alike in every panel."""
    series, panels = _series(study.whole), list(figure.panels.values())
    if len(set(series.values())) <= MOST_NAMED or study.singled_out.issuperset(series):
        return
    if any(panel.curves.keys() < study.rocs.keys() for panel in panels):  # a panel for each
        return
    main = figure.panels[figure.main] if figure.main else panels[0]
    found = next((each for each in main.findings if each.is_shown), None)
    choice = study.shared("bundle", lambda: _choose(study, series, found or study.auc_estimates))
    own = study.own(series)
    named = sorted(
        (n for n in own if own[n] in choice.named), key=lambda n: choice.named.index(own[n])
    )
    faded = [name for name in own if name not in named]
    figure.series, figure.looks = named, {name: figure.looks[name] for name in named}
    figure.caption = [said.replace("grey line", "darker grey line") for said in figure.caption]
    figure.caption.append(choice.sentence)
    if not faded:
        return
    hidden = {layer for panel in panels for layer in _fade_in(panel, set(faded))}
    # A legend for all panels has no room for the range in each.
    ranged = found.intervals.values() if found and not study.parent else []
    estimates, kind = [each.estimate for each in ranged], found.measure.kind if found else "area"
    count = len(set(series.values()))
    row = bundle_row(main.curves[faded[0]], choice.noun, count, estimates, figure.say, kind)
    for table in [*figure.legends, *(table for panel in panels for table in panel.legends[:1])]:
        _shorten(table, list(own), named, hidden, row)


def _series(study: Study) -> dict[str, Series]:
    parts = [part for part in ("model", "group", "horizon") if part not in study.panel_parts]
    return {name: tuple(getattr(key, p) for p in parts) for name, key in study.keys.items()}


def _choose(study: Study, series: Mapping[str, Series], found: Estimates) -> _Choice:
    best, losses = found.measure.best, dict[Series, list[float]]()
    for name, interval in found.intervals.items():
        value = interval.estimate
        loss = -value if best == "high" else value if best == "low" else abs(value - float(best))
        losses.setdefault(series[name], []).append(loss)
    ranked = sorted(losses, key=lambda each: fmean(losses[each]))
    keys = study.keys
    wanted = {
        series[name]
        for name, key in keys.items()
        if study.singled_out
        & {name, key.model, key.group, key._replace(col=None, row=None).name(2)}
    }
    parts = {"models": "model", "groups": "group"}
    varying = [n for n, part in parts.items() if len({getattr(k, part) for k in keys.values()}) > 1]
    noun = varying[0] if len(varying) == 1 else "curves"
    superlative = {"high": "highest", "low": "lowest"}.get(str(best), "best")
    sentence = (
        f"Of {len(ranked)} {noun}, the {_BEST} with the {superlative} {found.noun}"
        f"{' over the panels' * bool(study.panel_parts)} are named"
        f"{', with others of interest' * bool(wanted - set(ranked[:_BEST]))}, and the rest are "
        "faint. Picking the best on these data flatters their estimates."
    )
    return _Choice(
        [each for at, each in enumerate(ranked) if at < _BEST or each in wanted], noun, sentence
    )


def _fade_in(panel: PanelData, names: set[str]) -> set[Layer]:
    """Fade the curves of these names, drop all else that is theirs, and return both."""
    curves = {curve for name, curve in panel.curves.items() if name in names}
    theirs = {
        layer
        for layer in panel.layers
        if getattr(layer, "pen", Pen()).series in names or getattr(layer, "curve", None) in curves
    }
    panel.layers = [layer for layer in panel.layers if layer in curves or layer not in theirs]
    for curve in curves:
        fade(curve)
    return theirs


def _shorten(
    table: Table, names: list[str], named: list[str], hidden: set[Layer], key: Row
) -> None:
    """The table starts with a row for each of `names`, and goes on with guides."""
    entries, guides = dict(zip(names, table.rows, strict=False)), table.rows[len(names) :]
    table.rows = [entries[name] for name in named]
    table.add_guides([key])
    for row in guides:
        if (swatch := [layer for layer in row.swatch if layer not in hidden]) or not row.swatch:
            table.rows.append(replace(row, swatch=swatch))
