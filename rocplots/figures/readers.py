"""Readers' curves or points, their mean in each modality, and any algorithm beside them."""

from typing import Any, Unpack

import numpy as np

from rocplots import draw, stats
from rocplots.figures import _base as base
from rocplots.figures._base.legends import add_estimates, fields_of
from rocplots.figures._panels.reader_text import ReaderText, kind_of
from rocplots.figures._panels.roc import roc_axes
from rocplots.inputs import InputError, check_fraction, check_no_rows, listing, setting
from rocplots.inputs.reads import read_reads
from rocplots.publish import captions
from rocplots.publish.prose import naming
from rocplots.publish.prose.estimates import Estimates, Measure
from rocplots.publish.prose.exclusions import summarize_exclusions
from rocplots.publish.tables.columns import heading
from rocplots.publish.tables.records import Record
from rocplots.stats.inference.comparison import Adjustment
from rocplots.stats.readers.study import MeanInterval
from rocplots.stats.repeats.spread import spread_of

_RANDOM_READERS = ", which allow for the variation of both readers and cases"
_MOST_PAIRS = 3  # on the figure


@base.takes(base.Page)
def plot_readers(
    y_true: Any,
    y_score: Any = None,
    *,
    reader: Any = None,
    standalone: Any = None,
    cutoff: Any = None,
    fixed_readers: bool = False,
    ci: MeanInterval = "auto",
    compare: bool = True,
    margin: float | None = None,
    adjust: Adjustment = "holm",
    level: float = 0.95,
    **options: Unpack[base.Options],
) -> base.Plot:
    """Draw each reader's curve under the mean of each modality, or yes/no readers as points.

    ``table()`` has each reader and the means, and ``table("comparisons")`` the differences.

    Parameters
    ----------
    y_true, y_score, reader, standalone, cutoff, fixed_readers, ci, adjust, level
        As in `rocplots.stats.reader_study`. Or pass only its result, or that of
        `rocplots.stats.mcnemar`.
    compare : bool
        Whether to give the differences, each as the later minus the earlier in `order`.
    margin : float, optional
        Also test that the first of each pair falls short of the second by less than this. A long
        frame then needs its reference modality first in `order`.
    data, pos_label, direction, nan_policy, sample_weight, counts, cluster, case, by, model, run, \
    col, row, order, folds, cv, X, time, horizon, censored, auc_error, n_jobs, col_wrap, train, \
    combine, outcome, subjects, title, style, width, palette, ax, words, number_format, legend, \
    label, show_n, percent, xlabel, ylabel, linestyle, linewidth, highlight, fontsize, math
        As in `plot_roc`. Weights, clusters, groups, panels, runs, folds and times are refused.

    Returns
    -------
    Plot
        Its `stats` has the `rocplots.stats.ReaderStudy`, as ``"study"``.

    References
    ----------
    Obuchowski and Rockette 1995, Commun Stat Simul Comput 24:285–308.

    Examples
    --------
    >>> reads = {"Ann": [1, 2, 4, 3, 5, 5], "Bo": [2, 1, 2, 4, 3, 5], "AI": [3, 1, 6, 4, 2, 9]}
    >>> plot_readers([0, 0, 0, 1, 1, 1], reads, standalone="AI").table()["reader"].tolist()
    ['Ann', 'Bo', 'Mean', 'AI']
    """
    page = base.Page(**({"subjects": "cases"} | options))
    if y_score is not None:
        reads = read_reads(y_true, y_score, reader, standalone, page)
        study = stats.ReaderStudy(reads, cutoff, fixed_readers, level, adjust, ci)
    elif isinstance(study := y_true, stats.ReaderStudy):
        own = {"reader": reader, "standalone": standalone, "cutoff": cutoff}
        own["ci"] = None if ci in ("auto", study.ci) else ci
        check_no_rows(
            page, **own, fixed_readers=fixed_readers or None, level=None if level == 0.95 else level
        )
    else:
        raise InputError("Pass the labels and the reads, or the result of stats.reader_study.")
    margin = None if margin is None else check_fraction("margin", margin, ends=False)
    say, text = page.say, ReaderText(study, page.say, bool(compare), margin)
    if margin and not text.pairs:
        raise InputError(f"{setting('margin')} needs a pair to test, and there is none.")
    if margin and page.model is not None and page.order is None and study.modalities[1:]:
        raise InputError(
            f"{setting('margin')} needs the reference among {listing(study.modalities)}. Put it "
            f"first in {setting('order')}."
        )
    panel = _panel(study, text, say)
    whose = naming.series(["readers"] * bool(study.readers) + list(study.standalone))
    subject = (
        f"Performance of {whose}" + f" for {say.habits.outcome}" * bool(say.habits.outcome) + "."
    )
    is_generalized = study.readers and not study.fixed_readers and not study.standalone
    measures = [
        Measure(key, heading(key, say), "AUC" if key == "auc" else key, "", kind_of(key))
        for key in text.intervals
    ]
    figure = base.FigureData(
        panels={"readers": panel},
        series=list(study.rocs),
        say=say,
        ci=base.IntervalOptions("auto", study.level),
        stats={"study": study},
        caption=[
            subject,
            text.design(),
            *captions.cases({"": text.first}, say)[:1],
            *summarize_exclusions({"": text.first.sample}, say),
            *panel.sentences,
        ],
        printed=[Estimates(measure, text.intervals[measure.column], {}) for measure in measures],
        interval_clause=_RANDOM_READERS if is_generalized else "",
        alt_text=[subject, "True positive rate against false positive rate.", *text.values()],
        tables={"summary": [text.summary]},
        methods=[text.methods],
        results=[text.results],
        titles={
            "summary": "Performance of each reader" if study.readers else "Performance",
            "comparisons": "Differences",
        },
        glossary={
            "Holm p": "p value adjusted for the number of pairs",
            "ΔAUC": "difference in AUC",
        },
    )
    if text.pairs:
        figure.tables["comparisons"] = [text.comparisons]
        figure.further_tables["comparisons"] = text.has_several_pairs
    return base.build(page, figure)


def _panel(study: stats.ReaderStudy, text: ReaderText, say: draw.Wording) -> base.PanelData:
    layers, source = list[draw.Layer](), list[Record]()
    swatches: dict[str, dict[str, draw.Layer]] = {"auc": {}, "sensitivity": {}}
    for name, rocs in study.rocs.items():
        curve = None
        if study.has(name, "auc"):
            mean = spread_of((roc.fpr, roc.tpr) for roc in rocs.values())
            pen = draw.Pen(name, 1.5 if len(rocs) > 1 else 1.2)
            curve = draw.Curve(mean.x, mean.y, pen, name=name, label=name, role="lead")
            layers.append(swatches["auc"].setdefault(name, curve))
            for roc in rocs.values() if len(rocs) > 1 else ():
                thin = draw.Pen(name, 0.5)
                layers.append(
                    draw.Curve(
                        roc.fpr, roc.tpr, thin, name=roc.name, alpha=0.45, zorder=2, follows=curve
                    )
                )
        if name in study.thresholds:
            up, across = (text.intervals[rate][name] for rate in ("sensitivity", "specificity"))
            xs, ys = (
                [1 - each for each in (across.each or {}).values()],
                [*(up.each or {}).values()],
            )
            x, y = 1 - across.estimate, up.estimate
            if len(rocs) > 1:
                layers.append(dots := draw.Points(np.array(xs), np.array(ys), draw.Pen(name)))
                source.append(Record({"name": f"{name}, readers", "fpr": dots.x, "tpr": dots.y}))
            ends = [1 - across.low, 1 - across.high], [up.low, up.high]
            layers.append(draw.cross(x, y, *ends, draw.Pen(name, 0.7, ())))
            layers.append(
                swatches["sensitivity"].setdefault(name, draw.Marker(x, y, draw.Pen(name), curve))
            )
            source.append(Record({"name": f"{name}, point", "fpr": x, "tpr": y}))
    tables = [_table(metric, own, text, say) for metric, own in swatches.items() if own]
    sentences, count = list[str](), say("{count} readers", count=len(study.readers))
    keys = list[draw.Layer]()
    several = [name for name in study.modalities if study.readers[1:]]
    if any(name in swatches["auc"] for name in several):
        layers.append(
            key := draw.LineKey(draw.Pen(several[0] if len(several) == 1 else None, 0.5), 0.45)
        )
        keys.append(key)
        sentences.append(
            "Thin lines are the readers' ROC curves, under their vertical mean in bold."
        )
    if any(name in study.thresholds for name in several):
        layers.append(
            dot := draw.Points([], [], draw.Pen(several[0] if len(several) == 1 else None))
        )
        keys.append(dot)
        sentences.append(
            "Open symbols are single readers, and filled ones with crosses their mean and its "
            "intervals."
        )
    elif study.thresholds:
        sentences.append("Crosses are the intervals of sensitivity and specificity.")
    sentences += text.cutoffs()
    sentences += [text.margin_text()] if text.non_inferiority else []
    for name in [
        name for name in study.standalone if not any(study.has(name, m) for m in study.metrics)
    ]:
        sentences.append(
            f"{name} is not compared with the readers, as they have no measure in common."
        )
    tables[0].add_guides([draw.Row(count, swatch=keys)] * bool(keys))
    tables[-1].notes += base.cases_note(text.first, 0, say)
    tables += _differences(text, say, study.level)
    return roc_axes(
        say,
        layers,
        legends=tables,
        source=source,
        sentences=[*sentences, "The grey line is chance."],
    )


def _table(
    metric: str, swatches: dict[str, draw.Layer], text: ReaderText, say: draw.Wording
) -> draw.Table:
    table = draw.Table(keeps_columns=True)
    for name, each in text.intervals[metric].items():
        table.rows.append(
            draw.Row(text.label(name), [], [swatches[name]], values=fields_of(each, metric))
        )
    for own in ["auc"] if metric == "auc" else ["sensitivity", "specificity"]:
        add_estimates(table, heading(own, say), text.intervals[own], say, kind_of(own))
    return table


def _differences(text: ReaderText, say: draw.Wording, level: float) -> list[draw.Table]:
    """Those of the AUC or, for yes/no reads, of the two rates; unless they are many."""
    metrics = ["auc"] if "auc" in text.pairs else list(text.pairs)
    if not 0 < sum(len(text.pairs[metric]) for metric in metrics) <= _MOST_PAIRS:
        return []
    label = say("ΔAUC") if metrics == ["auc"] else say("Difference")
    label = (
        say("{name}, points", name=label) if say.habits.percent and metrics != ["auc"] else label
    )
    header = [say("{name} ({level} CI)", name=label, level=say.level(level)), say("p")]
    header += [say("Holm p")] * text.is_adjusted
    table = draw.Table([], header, "", is_extra=not text.non_inferiority)
    for metric in metrics:
        for pair, gap in zip(text.pairs[metric], text.gaps(metric), strict=True):
            name = f"{text.label(pair.a)} − {text.label(pair.b)}"
            if metric != "auc" and not text.pairs[metric][1:]:
                table.title, name = name, heading(metric, say)
            elif metric != "auc":
                name = say("{name}, {group}", name=name, group=heading(metric, say))
            cells = [gap, *map(say.numbers.p_value, (pair.p_value, pair.p_adjusted))]
            table.rows.append(draw.Row(name, cells[: len(header)]))
            if (p := text.non_inferiority.get((metric, pair))) is not None:
                cells = ["", say.numbers.p_value(p), ""][: len(header)]
                name = say("Non-inferiority, margin {margin}", margin=text.margin(metric))
                table.rows.append(draw.Row(name, cells))
    return [table]
