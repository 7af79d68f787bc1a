"""``overlay=``: published curves and points, beside those that were computed."""

import math
from collections.abc import Mapping
from typing import Any

from rocplots import draw
from rocplots.figures import _base as base
from rocplots.inputs import InputError, listing, mention
from rocplots.publish.prose.naming import series
from rocplots.publish.prose.statements import Statement, Topic
from rocplots.publish.tables.records import Record
from rocplots.stats.published import Curve, Point

_DASHES = ((3.2, 1.6), (1.2, 1.4), (6, 1.4, 1.2, 1.4), (8, 2))
_MARKERS = "DsvP^X"

#: Each overlay by name, with the panel that it is for if it is not for all.
Overlays = list[tuple[str, str | None, Curve | Point]]


def read_overlays(overlay: Any, study: base.Study) -> Overlays:
    given: Any = overlay if isinstance(overlay, Mapping | None) else {"": None}
    found: Overlays = []
    for name, each in (given or {}).items():
        own = each if isinstance(each, Mapping) else {name: each}
        found += [(str(n), str(name) if own is each else None, v) for n, v in own.items()]
    panels = dict.fromkeys(
        getattr(key, part) for key in study.keys.values() for part in study.panel_parts
    )
    for name, panel, each in found:
        if not isinstance(each, Curve | Point):
            raise InputError(
                f"{mention('overlay')} maps names to rocplots.Curve or rocplots.Point, as in "
                '{"Smith 2020": Point(sensitivity=0.8, specificity=0.9)}.'
            )
        if panel is not None and panel not in panels:
            raise InputError(
                f"{mention('overlay')} is for {panel!r}, but the panels are "
                f"{listing(panels) or 'none'}."
            )
        if any(name in (own, key.model) for own, key in study.keys.items()):
            raise InputError(
                f"{mention('overlay')} has {name!r}, which names a curve already. Rename it."
            )
    return found


def add_overlays(panel: base.PanelData, overlays: Overlays, study: base.Study) -> None:
    """Draw them in plain ink on an ROC or a DET panel, each with a row of the legend."""
    say, is_det, table = study.say, panel.y.column == "fnr", panel.legends[0]
    key = study.whole.keys[next(iter(study.long_names.values() or study.rocs))]
    here = [getattr(key, part) for part in study.panel_parts]
    names = {
        kind: list(dict.fromkeys(n for n, _, o in overlays if isinstance(o, kind)))
        for kind in (Curve, Point)
    }

    def height(tpr: Any) -> Any:
        return 1 - tpr if is_det else tpr

    for name, where, each in overlays:
        if study.parent and where is not None and where not in here:
            continue
        if isinstance(each, Curve):
            pen = draw.Pen(None, 0.9, _DASHES[names[Curve].index(name) % len(_DASHES)], ink=0.75)
            curve = draw.Curve(each.fpr, height(each.tpr), pen, name=name, label=name, zorder=2.8)
            has_cell = not math.isnan(each.auc) and table.header[0].startswith(
                (say("AUC"), say("Mean AUC"))
            )
            cells = say.column([each.auc], places=say.places_for(study.aucs.values())) * has_cell
            panel.layers.append(curve)
            panel.guides.insert(0, draw.Row(name, cells, [curve], is_keyed=True))
            continue
        pen = draw.Pen(None, marker=_MARKERS[names[Point].index(name) % len(_MARKERS)])
        x, y, limits = (
            1 - each.specificity,
            height(each.sensitivity),
            each.intervals(study.ci.level),
        )
        if each.counts and study.ci.method:
            up, across = ([i.low, i.high] for i in limits.values())
            ends = [1 - end for end in across], list(map(height, up))
            panel.layers.append(draw.cross(x, y, *ends, draw.Pen(None, 0.55, ())))
        panel.layers.append(marker := draw.Marker(x, y, pen))
        panel.source = [*panel.source, Record({"name": name, "fpr": x, panel.y.column: y})]
        panel.guides.insert(0, draw.Row(name, swatch=[marker]))
    n_own = sum(row.name in names[Curve] + names[Point] for row in panel.guides)
    panel.guides[:n_own] = panel.guides[:n_own][::-1]


def describe_overlays(figure: base.FigureData, overlays: Overlays) -> None:
    """Give each a row of the summary, and say in the caption that it was not computed."""
    say, level, described, records = figure.say, figure.ci.level, [], []
    for name, where, each in overlays:
        values: dict[str, Any] = {"name": name if where is None else f"{name}, {where}"}
        if isinstance(each, Curve):
            area = "" if math.isnan(each.auc) else f"AUC {say.column([each.auc])[0]}"
            text = area + " under its points" * (bool(area) and not each.is_auc_given)
            values |= {"auc": each.auc}
        else:
            limits = each.intervals(level)
            text = ", ".join(
                f"{key} {say.english.column([i], 'rate')[0]}" for key, i in limits.items()
            )
            values |= (
                {"n_pos": each.n_pos, "n_neg": each.n_neg, **each.counts} if each.counts else {}
            )
            for key, interval in limits.items():
                values |= base.columns(key, interval) if each.counts else {key: interval.estimate}
        described.append(f"{values['name']}{f', {text}' * bool(text)}")
        note = f"{values['name']}: given, and not computed from these data."
        records.append(
            Record(
                values | {"given": True}, unprinted=["given", "tp", "fp", "tn", "fn"], notes=[note]
            )
        )
    if overlays:
        names = series(dict.fromkeys(name for name, _, _ in overlays))
        figure.caption.append(f"Given, and not computed from these data: {names}.")
        figure.alt_text.append(f"Published results: {names}.")
        text = f"Results for {names} were taken as given, and not compared by any test."
        figure.methods.append(Statement(Topic.PUBLISHED, text))
        text = f"The results given for comparison were: {'; '.join(described)}."
        figure.results.append(Statement(Topic.PUBLISHED, text))
        figure.tables["summary"] = [*figure.tables["summary"], *records]
    if figure.ci.method and any(isinstance(each, Point) and each.counts for _, _, each in overlays):
        figure.caption.append(
            f"Crosses are {say.level(level)} Wilson intervals from the given counts."
        )
