"""The ROC panel, which several figures hold."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

from rocplots import draw, stats
from rocplots.figures import _base as base
from rocplots.figures._base.legends import add_estimates, flag_unattainable
from rocplots.figures._base.repeats import count_of
from rocplots.figures._base.study import repeats_of
from rocplots.figures._base.writing.combinations import apparent_fit
from rocplots.figures._panels.metrics import Metric
from rocplots.publish import captions
from rocplots.publish.prose.estimates import Estimates, band_methods
from rocplots.publish.prose.statements import Topic
from rocplots.publish.tables.records import Record
from rocplots.stats.discrimination.curve import drawn_points

_LABELS = {
    "fpr": ("False positive rate (1 − specificity)", "1 − specificity"),
    "tpr": ("True positive rate (sensitivity)", "Sensitivity"),
}
_MOST_WITH_LIMITS = 2  # columns; of more, only the first has its intervals in the legend

BandChoice = Literal["auto", "pointwise", "simultaneous"] | bool | None
SpreadChoice = Literal["auto", "sd", False] | None
Scale = Literal["linear", "log"]


def roc_axes(say: draw.Wording, layers: Iterable[draw.Layer], **parts: Any) -> base.PanelData:
    """A panel of TPR against FPR, with the line of chance under its `layers`."""
    axes = []
    for column, (label, short) in _LABELS.items():
        # The author's words are not to give way to English ones.
        may_shorten = label not in say.words or short in say.words
        axes.append(draw.AxisData.of_rate(say(label), column, short_label=say(short) * may_shorten))
    x, y = axes
    chance = draw.guide([0, 1], [0, 1], is_chance=True)
    return base.PanelData(x, y, [chance, *layers], corners=("lower right", "upper left"), **parts)


def read_bands(band: Any, study: base.Study) -> dict[str, stats.Band]:
    """A pointwise band follows ``ci="bootstrap"``, as pROC's does."""
    if not band or band in ("auto", "sd"):
        return {}
    kind: Any = "pointwise" if band is True else band
    how = study.ci.sampling
    how["method"] = "bootstrap" if (kind, study.ci.method) == ("pointwise", "bootstrap") else "auto"
    return study.once("band", lambda name: study.rocs[name].band(kind, **how))


def roc_panel(
    study: base.Study,
    marks: base.Marks,
    bands: Mapping[str, stats.Band],
    metrics: Sequence[Metric] = (Metric("auc"),),
) -> base.PanelData:
    """The study's curves with their numbers, marks and bands, which may be those of more curves."""
    rocs, say, bands = study.rocs, study.say, {n: bands[n] for n in study.rocs if n in bands}
    points = {
        n: r.spread if isinstance(r, stats.MeanROC) else (r.fpr, r.tpr) for n, r in rocs.items()
    }
    curves = base.model_curves(points)
    findings = {metric: metric.estimate(study) for metric in metrics}
    found = {metric: estimates.intervals for metric, estimates in findings.items()}
    first, *others = metrics
    table = base.estimate_table(first.label(say), found[first], say, curves, kind=first.kind)
    flag_unattainable(table, findings[first], say)
    for metric in others:
        add_estimates(
            table,
            metric.label(say),
            found[metric],
            say,
            metric.kind,
            len(metrics) <= _MOST_WITH_LIMITS,
        )
        flag_unattainable(table, findings[metric], say)
    table.keeps_columns = bool(others)
    layers, source = list[draw.Layer](curves.values()), []
    for (name, curve), row in zip(curves.items(), table.rows, strict=True):
        if not repeats_of(rocs[name]):
            curve.result, curve.columns = rocs[name], {"threshold": "thresholds"}
        if band := bands.get(name):
            layers.append(draw.band(band.fpr, band.low, band.high, curve))
            limits = {"fpr": band.fpr, "tpr_low": band.low, "tpr_high": band.high}
            source.append(Record({"name": f"{name}, band", **limits}))
        for mark in base.shown(marks.get(name, [])):
            curve.pinned += [] if repeats_of(rocs[name]) else [mark.vertex]
            layers.append(mark.marker(mark.point.fpr, mark.point.tpr, curve, row, say))
    areas = [layer for layer in layers if isinstance(layer, draw.Area)]
    guides = [base.band_row(areas, band.level, say, band.kind) for band in list(bands.values())[:1]]
    if first.name == "auc":
        guides[:0] = _corrected(table, study)
    is_folded = any(sample.has_folds for sample in study.samples.values())
    return roc_axes(
        say,
        layers,
        legends=[table],
        guides=guides,
        subject="Cross-validated ROC curve"
        if is_folded
        else "Time-dependent receiver operating characteristic (ROC) curve"
        if say.habits.is_timed
        else "Receiver operating characteristic (ROC) curve",
        sentences=[
            *([captions.bands(bands, say)] if bands else []),
            *["Symbols mark the cut-offs."] * any(base.shown(marks.get(n, [])) for n in rocs),
            "The grey line is chance.",
        ],
        findings=list(findings.values()),
        methods=[*band_methods(bands, Topic.DISCRIMINATION, say)],
        description="True positive rate against false positive rate, with a line for chance.",
        stats=rocs,
        estimates={name: _get_summary_columns(findings.values(), name) for name in rocs},
        marks=marks,
        source=source,
    )


def _get_summary_columns(findings: Iterable[Estimates], name: str) -> dict[str, Any]:
    columns: dict[str, Any] = {}
    for estimates in findings:
        key = estimates.measure.column
        columns |= base.columns(key, estimates.intervals[name])
        if estimates.attainable:
            estimate = estimates.intervals[name].estimate
            columns[f"attainable_{key}"] = estimates.attainable.get(name, estimate)
    return columns


def _corrected(table: draw.Table, study: base.Study) -> list[draw.Row]:
    """Call the AUC of a combination apparent, and give the corrected one beside it."""
    say, rows = study.say, []
    for (name, roc), row in zip(study.rocs.items(), table.rows, strict=True):
        if not (fit := apparent_fit(roc)):
            continue
        places = say.column_places(study.whole.aucs.values(), "area")
        apparent, corrected = say.column([fit.apparent_auc, fit.corrected_auc], places=places)
        if study.parent:  # whose names go to the legend of all panels
            table.notes.append(say("{name}: {value} apparent,", name=name, value=apparent))
            table.notes.append(say("{value} corrected", value=corrected))
        else:
            row.name = say("{name}, apparent", name=name)
            rows.append(draw.Row(say("{name}, corrected", name=name), [corrected]))
    return rows


def add_members(panel: base.PanelData, study: base.Study) -> None:
    """Draw each run or fold faintly under its mean."""
    (count, over), means = count_of(study.whole.rocs.values()), panel.curves
    if not count:
        return
    for name, roc in study.rocs.items():
        means[name].pen = draw.Pen(name, 1.4)
        for member, own in (repeats.members if (repeats := repeats_of(roc)) else {}).items():
            faint: dict[str, Any] = {
                "name": f"{name}, {over[:-1]} {member}",
                "alpha": 0.45,
                "zorder": 2,
            }
            panel.layers.append(
                draw.Curve(*drawn_points(own), draw.Pen(name, 0.5), follows=means[name], **faint)
            )
    key = draw.LineKey(
        draw.Pen(next(iter(study.rocs)) if len(study.rocs) == 1 else None, 0.5), 0.45
    )
    panel.layers.append(key)
    panel.guides.append(draw.Row(study.say(f"{{count}} {over}", count=count), swatch=[key]))
    panel.sentences.insert(-1, f"Thin lines are the {count} {over}.")


def set_scales(panel: base.PanelData, study: base.Study, xscale: Scale, yscale: Scale) -> None:
    """A log axis reaches to the least rate above 0 in any panel. If both are, that is the FPR."""
    logs = [axis.column for axis, scale in ((panel.x, xscale), (panel.y, yscale)) if scale == "log"]
    for side, axis, scale in (("x", panel.x, xscale), ("y", panel.y, yscale)):
        if scale == "log":
            rates = (getattr(roc, rate) for roc in study.whole.rocs.values() for rate in logs[:1])
            least = min(0.1, *(each[each.searchsorted(0, "right")] for each in rates))
            axis.scale, axis.limits = "log", (least / 2, 1.08)
            panel.sentences.append(f"The {axis.column.upper()} axis is logarithmic.")
            at_zero = [
                m for m in panel.layers if isinstance(m, draw.Marker) and getattr(m, side) == 0
            ]
            for marker in at_zero:
                setattr(marker, side, least / 2)
            panel.sentences += ["Marks at 0 are drawn at its end."] * bool(at_zero)
