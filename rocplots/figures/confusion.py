"""Confusion matrices."""

from collections.abc import Mapping
from functools import partial
from typing import Any, Literal, Unpack

from rocplots import draw, stats
from rocplots.figures import _base as base
from rocplots.figures._base.grid import as_grid, find_cells
from rocplots.figures._base.legends import fields_of, size_note
from rocplots.figures._panels.matrix import has_numbers, matrix_panel
from rocplots.figures._panels.scores import class_names
from rocplots.inputs import InputError, Sample, count_dropped, read_predictions, setting
from rocplots.inputs.group_names import format_group_name
from rocplots.inputs.training import check_disjoint_cases
from rocplots.publish import captions
from rocplots.publish.prose.cases import design_methods, excluded, included
from rocplots.publish.prose.estimates import Estimates, Measure
from rocplots.publish.prose.naming import count, in_clusters, series
from rocplots.publish.prose.statements import Statement
from rocplots.publish.tables.records import Record
from rocplots.stats.inference.bootstrap import Seed

_SHADED = "Shading gives each cell's share of its true class."
_WRITTEN = "Cells give counts, and are shaded by their share of the true class."


@base.takes(base.Page)
def plot_confusion(
    y_true: Any,
    y_score: Any = None,
    *,
    mark: Any = "auto",
    classes: Any = None,
    ci: Literal["auto"] | bool | None = "auto",
    level: float | None = None,
    n_boot: int = 2000,
    rng: Seed = 0,
    **options: Unpack[base.Options],
) -> base.Plot:
    """Draw true against predicted classes, with counts and shares of each true class.

    The panel is ``"confusion"``; with several models, ``"confusion: name"``. ``table("source")``
    has every cell with its interval.

    Parameters
    ----------
    y_true, level, n_boot, rng
        As in `plot_roc` or, for multiclass labels, `plot_multiclass_roc`. Results may also be
        those of `rocplots.stats.confusion`.
    y_score : predicted labels, a fitted classifier, scores, or several of these
        A classifier gives the labels of its own ``predict``, unless there is a `mark`. Multiclass
        scores give each row's top class.
    mark : a threshold, criterion or constraint
        For binary scores, one cut-off as in `plot_roc`. By default 0.5 for scores in [0, 1], and
        otherwise Youden's.
    classes : sequence, optional
        The label of each column of scores or, for predicted labels, all the labels in order.
    ci : "auto" or None
        Whether to print Wilson's intervals.
    data, pos_label, direction, nan_policy, sample_weight, counts, cluster, case, by, model, run, \
    col, row, order, folds, cv, X, time, horizon, censored, auc_error, n_jobs, col_wrap, train, \
    combine, outcome, subjects, title, style, width, palette, ax, words, number_format, legend, \
    label, show_n, percent, xlabel, ylabel, linestyle, linewidth, highlight, fontsize, math
        As in `plot_roc`.

    Returns
    -------
    Plot

    Examples
    --------
    >>> plot = plot_confusion([0, 0, 0, 1, 1, 1], [0.1, 0.3, 0.6, 0.4, 0.7, 0.9], mark=0.4)
    >>> plot.stats["Model"].counts.tolist()
    [[2, 1], [0, 3]]
    """
    page, how = base.Page(**options), base.IntervalOptions(ci, level, n_boot, rng)
    mark, say = None if base.is_auto(mark) else mark, page.say
    if y_score is None:
        given = page.results(y_true, stats.Confusion | stats.ROC, how, classes=classes)
    else:
        given = dict(
            read_predictions(
                y_true, y_score, classes, mark is not None or page.train is not None, page
            )
        )
    samples = [getattr(result, "sample", result) for result in given.values()]
    check_disjoint_cases(samples, page.train)
    results, marks = _matrices(given, mark, page.train, how.level, say)
    if 0 < len(marks) < len(results):
        raise InputError("Only some of these matrices have a positive class. Draw them apart.")
    keys = {name: result.sample.key for name, result in results.items()}
    figure = _figure(results, marks, page, how, False)
    if cells := find_cells(page, keys):
        n_models = len({key.model for cell in cells for key in cell.keys.values()})
        names = [{key.name(n_models): name for name, key in cell.keys.items()} for cell in cells]
        parts = [
            _figure(
                {s: results[n] for s, n in own.items()},
                {s: marks[n] for s, n in own.items() if marks},
                page,
                how,
                True,
            )
            for own in names
        ]
        figure = as_grid(page, figure, cells, parts, names)
    return base.build(page, figure)


def _figure(
    results: Mapping[str, stats.Confusion],
    marks: base.Marks,
    page: base.Page,
    how: base.IntervalOptions,
    is_part: bool,
) -> base.FigureData:
    rocs, say = {name: each[0].roc for name, each in marks.items()}, page.say
    samples = {name: result.sample for name, result in results.items()}
    cells = say if say.habits.percent is False else say.in_percent
    accuracies, n_dropped, panels = {}, 0 if is_part else count_dropped(samples), {}
    for name, result in results.items():
        accuracy = accuracies[name] = how.interval(result.accuracy, partial(_accuracy, result))
        panel = matrix_panel(name, result, list(map(str, result.labels)), bool(how.method), cells)
        if marks and not rocs[name].sample.is_predicted:
            panel.x.label = say("Predicted at {cutoff}", cutoff=marks[name][0].named_cut(say))
        said = base.heading(say("Accuracy"), {name: accuracy}, say)
        said += f": {cells.column([accuracy], 'rate')[0]}"
        values = fields_of(accuracy, "accuracy") | {"n": result.sample.n_cases}
        size = (
            base.cases_note(rocs[name], n_dropped, say)
            if marks
            else size_note(result.sample, n_dropped, say)
        )
        panel.legends[0].notes = [say.entry(name, values) if page.label else said, *size]
        panel.legends[0].notes += [say("Shares are weighted")] if result.sample.weighted else []
        panel.title = name if len(results) > 1 else ""
        panels[f"confusion: {name}" if len(results) > 1 else "confusion"] = panel
    estimates = {name: base.columns("accuracy", each) for name, each in accuracies.items()}
    totals = [Record({"name": n, "n": samples[n].n_cases, **each}) for n, each in estimates.items()]
    opening = captions.subject(
        "Confusion matrix", [r.sample.key for r in results.values()], say, "Confusion matrices"
    )
    cases = captions.cases(rocs, say) if marks else _cases(samples, say)
    keys = {name: sample.key for name, sample in samples.items()}
    definition = f"Accuracy was the share of {say.habits.subjects} that were classified correctly."
    measure = Measure(
        "accuracy",
        say("Accuracy"),
        "accuracy",
        definition,
        "percent" if cells.habits.percent else "rate",
    )
    found = Estimates(measure, accuracies, keys)
    key = _WRITTEN if all(map(has_numbers, results.values())) else _SHADED
    figure = base.FigureData(
        panels=panels,
        series=list(results),
        say=say,
        ci=how,
        stats=results,
        keys=keys,
        study=base.Study(rocs, say, how) if marks else None,
        findings=[found],
        printed=[found],
        methods=[] if marks else [*design_methods(samples, say)],
        results=[] if marks else [*_sizes(samples, say), *excluded(samples, say)],
        caption=[opening, *cases, key],
        alt_text=[
            opening,
            "Rows are true classes, and columns predicted ones.",
            captions.values(found, say),
        ],
        tables={"summary": base.summary_records(rocs, estimates, marks, say) if marks else totals},
        width="double" if len(results) > 1 else "single",
        panel_ems=19,
    )
    base.add_cutoffs(figure, marks)
    return figure


def _matrices(
    given: Mapping[str, Any], mark: Any, train: Any, level: float, say: draw.Wording
) -> tuple[dict[str, stats.Confusion], base.Marks]:
    """A matrix for each sample, curve or matrix. Those of curves are at `mark`, if there is one."""
    mark = "youden" if mark is None and train is not None else mark
    # Scores of two values are a sound input here, so they draw no warning.
    rocs = {
        n: stats.ROC(each, check=False) for n, each in given.items() if isinstance(each, Sample)
    }
    rocs |= {
        n: roc
        for n, each in given.items()
        if isinstance(roc := getattr(each, "roc", each), stats.ROC)
    }
    if mark is not None and len(rocs) < len(given):
        raise InputError(f"{setting('mark')} is for the scores of binary labels. Leave it out.")
    marks, matrices = _find_marks(mark, rocs, train), {}
    if mark is not None and any(len(each) != 1 for each in marks.values()):
        raise InputError(
            f"A confusion matrix takes one cut-off for each model as {setting('mark')}."
        )
    for name, each in given.items():
        if name in rocs:
            if mark is None and isinstance(each, stats.Confusion):  # which has its own rule
                marks[name] = []
            rule = marks[name][0].rule if marks[name] else getattr(each, "rule", None)
            rule = marks[name][0].point if marks[name] and marks[name][0].is_applied else rule
            labels = class_names(rocs[name].sample, say)
            found = matrices[name] = stats.Confusion.at_cutoff(rocs[name], rule, labels, level)
            assert found.rule and found.point
            marks[name] = marks[name] or [base.Mark(rocs[name], found.rule, found.point)]
        else:
            sample = getattr(each, "sample", each)
            matrices[name] = stats.Confusion(sample, sample.classes, sample.predicted, level)
    return matrices, marks


def _find_marks(mark: Any, rocs: Mapping[str, stats.ROC], train: Any) -> dict[str, list[base.Mark]]:
    """Without `mark`, only the curve of a classifier with its own threshold gets one."""
    if mark is None:
        return base.find_marks("auto", rocs, default=None)
    return base.find_marks(mark, rocs, train=None if train is None else format_group_name(train))


def _accuracy(result: stats.Confusion, **_: Any) -> stats.Interval:
    return result.accuracy_interval()


def _cases(samples: Mapping[str, Any], say: draw.Wording) -> list[str]:
    """The caption's sentences on the cases of predicted classes."""
    counts = {
        name: f"n = {say.numbers.count(sample.n_cases)}{in_clusters(sample, say)}"
        for name, sample in samples.items()
    }
    listed = "; ".join(f"{name}, {text}" for name, text in counts.items())
    shared = set(counts.values())
    sentences = [
        f"Cases: {shared.pop() if len(shared) == 1 else listed}.",
        *captions.design(samples, say),
    ]
    if scored := [name for name, sample in samples.items() if sample.top_score]:
        opening = "Each" if len(scored) == len(samples) else f"For {series(scored)}, each"
        best = samples[scored[0]].top_score
        sentences.append(f"{opening} case is assigned to the class with its {best} score.")
    return sentences


def _sizes(samples: Mapping[str, Any], say: draw.Wording) -> list[Statement]:
    return [
        included(sample, count(sample.n_cases, say), samples.values(), say)
        for sample in samples.values()
    ]
