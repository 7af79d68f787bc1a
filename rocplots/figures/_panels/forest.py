"""The rows of a forest plot: groups under the heading of their factor, and models within them."""

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from rocplots import draw, stats
from rocplots.figures import _base as base
from rocplots.figures._base.legends import fields_of, row_name
from rocplots.inputs import CurveKey, Sample, in_order
from rocplots.inputs.follow_up import count_at_risk

# In rows.
_WITHIN_GROUP = 0.7
_AFTER_GROUP = 0.3
_BEFORE_HEADING = 0.25


class _ForestRow(NamedTuple):
    """The curves that share a row label or, if there are none, the subgroup that has one class."""

    key: CurveKey
    curve_names: list[str]
    inestimable: Sample | None = None


def forest_panel(
    study: base.Study,
    p_values: Mapping[str, Sequence[float]],
    inestimable: Sequence[Sample],
    rank_key: Callable[[CurveKey], Any],
) -> base.PanelData:
    """`p_values` has each factor's test, for each model in turn.

    `inestimable` has the subgroups that get a row without an AUC, where `rank_key` sorts them.
    """
    say, aucs, keys, count = study.say, study.aucs, study.keys, study.say.numbers.count
    models = in_order(keys.values(), "model")
    is_nested = len(models) > 1 and any(key.group is not None or key.when for key in keys.values())
    header = [base.heading(say("AUC"), aucs, say)]
    has_counts = (
        len(study.cohorts) > 1 or bool(p_values) or bool(inestimable)
    ) and say.habits.show_n
    header += [say("Events/n"), *[say("At risk")] * say.habits.is_timed] * has_counts
    header += [say("p by model" if len(models) > 1 else "p")] * bool(p_values)
    by_row: dict[object, _ForestRow] = {}
    for name, key in keys.items():
        label = (key.factor, key.group, key.when) if is_nested else name
        by_row.setdefault(label, _ForestRow(key, [])).curve_names.append(name)
    all_rows = [*by_row.values(), *(_ForestRow(sample.key, [], sample) for sample in inestimable)]
    if inestimable:
        all_rows.sort(key=lambda row: rank_key(row.key))
    texts = dict(zip(aucs, say.column(aucs.values()), strict=True))
    layers, names, headings = list[draw.Layer](), dict[float, str](), list[float]()
    entries: dict[str, draw.Row] = {}
    height = 0.0
    for factor, rows in groupby(all_rows, lambda row: row.key.factor):
        if factor is not None:
            height += _BEFORE_HEADING
            names[height], headings = factor, [*headings, height]
            factor_p_values = p_values.get(factor, ())
            if all(map(math.isnan, factor_p_values)):
                factor_p_values = factor_p_values[:1]
            tests = ", ".join(map(say.numbers.p_value, factor_p_values))
            layers += [draw.EdgeText(height, [*[""] * (len(header) - 1), tests], header)] * bool(
                tests and not say.habits.label
            )
            height += 1
        for key, curve_names, sample in rows:
            group = ", ".join(part for part in (key.group, key.when) if part is not None)
            if sample:
                names[height] = group
                layers.append(_create_inestimable_label(sample, height, header, has_counts, say))
                height += 1 + _AFTER_GROUP * is_nested
                continue
            middle = height + _WITHIN_GROUP * (len(curve_names) - 1) / 2
            names[middle] = group if is_nested or p_values else row_name(curve_names[0], say)
            headings += [middle] * (bool(p_values) and factor is None)
            for name in curve_names:
                roc, auc, pen = study.rocs[name], aucs[name], draw.Pen(keys[name].model, dashes=())
                ends = [auc.estimate] * 2 if math.isnan(auc.low) else [auc.low, auc.high]
                line = draw.Curve(ends, [height, height], pen, name=name, label=name)
                layers += [line, marker := draw.Marker(auc.estimate, height, pen, line)]
                entries.setdefault(
                    keys[name].model, draw.Row(keys[name].model, swatch=[line, marker])
                )
                is_repeat = name != curve_names[0] and (roc.n_pos, roc.n) == (
                    study.rocs[curve_names[0]].n_pos,
                    study.rocs[curve_names[0]].n,
                )
                counts = [f"{count(roc.n_pos)}/{count(roc.n)}"]
                counts += [count(roc.n_at_risk)] if isinstance(roc, stats.HorizonROC) else []
                cells = [texts[name], *["" if is_repeat else n for n in counts] * has_counts, ""]
                values = fields_of(auc, "auc") | {
                    k: getattr(roc, k) for k in ("n", "n_pos", "n_neg")
                }
                if not say.habits.label:
                    layers.append(draw.EdgeText(height, cells[: len(header)], header))
                elif is_nested:
                    layers.append(draw.EdgeText(height, [say.entry(keys[name].model, values)]))
                else:
                    names[middle] = say.entry(key.group if p_values and key.group else name, values)
                height += _WITHIN_GROUP
            height += 1 - _WITHIN_GROUP + _AFTER_GROUP * is_nested
    bottom = height - 0.5 - _AFTER_GROUP * is_nested
    lowest = min(0.5, *(auc.estimate if math.isnan(auc.low) else auc.low for auc in aucs.values()))
    # Sections have no line on the cases, which otherwise gives the horizon.
    horizon = p_values and "horizon" not in study.panel_parts and next(iter(keys.values())).horizon
    label = say("AUC at {horizon}", horizon=horizon) if horizon else say("AUC")
    return base.PanelData(
        draw.AxisData(label, "", (lowest - 0.03, 1.02)),
        draw.AxisData("", "", (bottom, -0.5), names=names, kind="rows", headings=headings),
        [draw.guide([0.5, 0.5], [-0.5, bottom]), *layers],
        [draw.Table(list(entries.values()))] * is_nested,
        corners=(),
        aspect=0.75,
    )


def _create_inestimable_label(
    sample: Sample, height: float, header: Sequence[str], has_counts: bool, formatter: draw.Wording
) -> draw.EdgeText:
    cells = [formatter("Not estimable")]
    if formatter.habits.label:
        return draw.EdgeText(height, cells)
    if has_counts:
        cells.append(
            "/".join(map(formatter.numbers.count, (sample.positive_count, sample.n_cases)))
        )
        if sample.horizon is not None:
            cells.append(formatter.numbers.count(count_at_risk(sample, sample.horizon)))
    return draw.EdgeText(height, cells + [""] * (len(header) - len(cells)), header)
