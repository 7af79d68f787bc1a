"""Reading ``mark=`` and ``train=``: which cut-offs each curve gets."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from rocplots.figures._base.marks import Mark, MeanMark, is_auto
from rocplots.inputs import (
    CurveKey,
    InputError,
    Sample,
    check_fraction,
    check_limit,
    listing,
    mention,
    one_of,
    setting,
    warn,
)
from rocplots.inputs.limits import MAX_CURVES
from rocplots.inputs.subgroups import find_inestimable
from rocplots.inputs.training import TrainingCohort, pool_samples
from rocplots.stats import ROC, MeanROC, Rule
from rocplots.stats.repeats.mean_curve import curve_of
from rocplots.stats.thresholds.rules import CONSTRAINTS, ClassifierThreshold

_MARK_KEYS = {*CONSTRAINTS, "threshold", "criterion", "label", "side", "beta", "cost", "prevalence"}


class MarkSpec(NamedTuple):
    """One parsed entry of ``mark=``."""

    rule: Rule
    title: str
    side: str | None


def find_marks(
    mark: Any,
    rocs: Mapping[str, ROC],
    prevalence: float | None = None,
    default: Any = "youden",
    train: str | None = None,
) -> dict[str, list[Mark]]:
    """Each curve's marks. For ``"auto"``, those are a classifier's own threshold or `default`."""
    if prevalence is not None:
        check_fraction("prevalence", prevalence, ends=False)
    if train is not None:
        specs = _read_specs(default or "youden" if is_auto(mark) else mark, rocs, prevalence)
        return _find_trained_marks(rocs, specs, train)
    if not is_auto(mark):
        specs = _read_specs(mark, rocs, prevalence)
    elif any(roc.sample.is_repeated for roc in rocs.values()):
        specs = _read_specs(None, rocs, prevalence)
    else:
        specs = _read_specs(default, rocs, prevalence)
        for name, roc in rocs.items():
            threshold = roc.sample.decision_threshold
            if threshold is not None and roc.direction == "higher":
                specs[name] = [MarkSpec(ClassifierThreshold("threshold", threshold), "", None)]
    return {name: [_find_mark(roc, spec) for spec in specs[name]] for name, roc in rocs.items()}


def _read_specs(
    mark: Any, rocs: Mapping[str, ROC], prevalence: float | None
) -> dict[str, list[MarkSpec]]:
    """Parse `mark` for each curve. A mapping may be keyed by the names of curves or models."""
    known_names = {name for roc in rocs.values() for name in (roc.name, roc.sample.key.model)}
    is_per_curve = isinstance(mark, Mapping) and any(str(key) in known_names for key in mark)
    if is_per_curve and (unknown := [key for key in mark if str(key) not in known_names]):
        if not set(mark) <= _MARK_KEYS:
            raise InputError(
                f"{mention('mark')} names {listing(unknown)}, but the curves are {listing(rocs)}."
            )
        is_per_curve = False
    by_name = {str(k): v for k, v in mark.items()} if is_per_curve else dict.fromkeys(rocs, mark)
    return {
        name: _parse_marks(by_name.get(name, by_name.get(roc.sample.key.model)), prevalence)
        for name, roc in rocs.items()
    }


def _parse_marks(mark: Any, prevalence: float | None) -> list[MarkSpec]:
    if mark is None or mark is False:
        return []
    entries = list(mark) if isinstance(mark, list | tuple | range | np.ndarray) else [mark]
    check_limit(len(entries), MAX_CURVES, "marks", "Pass fewer.")
    specs = []
    for entry in entries:
        title, side = "", None
        if isinstance(entry, Mapping):
            entry = dict(entry)
            title = str(entry.pop("label", ""))
            side = one_of("side", entry.pop("side", None), ("above", "below", None))
        rule = Rule.parse("youden" if entry is True else entry).with_prevalence(prevalence)
        specs.append(MarkSpec(rule, title, side))
    return specs


def _find_mark(roc: ROC, spec: MarkSpec) -> Mark:
    rule = spec.rule
    by_run = {
        name: Mark(run, rule, run.point(rule), spec.title, spec.side)
        for name, run in _get_runs(roc).items()
    }
    mark = _average_marks(roc, by_run)
    if rule.name == "fpr" and 0 < rule.value * roc.n_neg < 1:
        warn(
            f"{roc.n_neg:,g} negatives cannot resolve an FPR of {rule.value:g}, so the mark of "
            f"{roc.name!r} is at an FPR of 0."
        )
    elif rule.name in ("fpr", "specificity") and not mark.point.tp + mark.point.fp:
        warn(
            f"No threshold of {roc.name!r} meets {rule.name} {rule.value:g}, since too many "
            "negatives have its most suspect score. Its mark calls no case positive."
        )
    point = mark.point
    is_one_sided = 0 in (point.tp + point.fp, point.tn + point.fn)
    if (
        is_one_sided
        and not rule.chosen_on_data
        and not (roc.sample.is_risk and 0 <= point.threshold <= 1)
    ):
        low, high = roc.sample.score.min(), roc.sample.score.max()
        if not low <= point.threshold <= high:
            warn(
                f"The threshold {rule.value} is outside the scores of {roc.name!r}, which run "
                f"from {low:g} to {high:g}. Check its units."
            )
    return mark


def _get_runs(roc: ROC) -> Mapping[str, ROC]:
    """The curves that have thresholds. The folds of a cross-validation share theirs."""
    return roc.runs if isinstance(roc, MeanROC) else {"1": roc}


def _average_marks(roc: ROC, by_run: Mapping[str, Mark]) -> Mark:
    return MeanMark.of(roc, by_run) if len(by_run) > 1 else next(iter(by_run.values()))


def _find_trained_marks(
    rocs: Mapping[str, ROC], specs: Mapping[str, list[MarkSpec]], train: str
) -> dict[str, list[Mark]]:
    """Choose each model's thresholds on all training rows, and apply them to all its curves."""
    samples = [roc.sample for roc in rocs.values()]
    cohort = TrainingCohort.from_samples(samples, train)
    inestimable = [sample for sample in find_inestimable(samples) if cohort.contains(sample.key)]
    by_model: dict[CurveKey, dict[str, ROC]] = {}
    for name, roc in rocs.items():
        by_model.setdefault(cohort.get_pooled_key(roc.sample.key), {})[name] = roc
    marks = {name: list[Mark]() for name in rocs}
    for key, curves in by_model.items():
        training_names = [name for name, roc in curves.items() if cohort.contains(roc.sample.key)]
        if not training_names:
            horizon = f" at {key.when}" if key.when else ""
            raise InputError(
                f"The model {key.model!r} has no curve in {setting('train', train)}{horizon}. "
                "Add its training rows, or remove the model."
            )
        model_specs = next(filter(None, (specs[name] for name in curves)), [])
        if any(specs[name] not in ([], model_specs) for name in curves):
            raise InputError(
                f"With {setting('train')}, all curves of {key.model!r} share their cut-offs, but "
                f"{mention('mark')} gives them different ones. Key it by model name."
            )
        if any(spec.rule.chosen_on_data for spec in model_specs):
            _check_compatible(curves, training_names[0])
            one_class_samples = [
                sample for sample in inestimable if cohort.get_pooled_key(sample.key) == key
            ]
            source = _pool_curves([curves[name] for name in training_names], one_class_samples, key)
        for spec in model_specs:
            if not spec.rule.chosen_on_data:
                new_marks = {name: _find_mark(roc, spec) for name, roc in curves.items()}
            elif (chosen := _find_mark(source, spec)).is_shown:
                new_marks = _apply_mark(chosen, source, curves, train)
            else:
                new_marks = {training_names[0]: chosen}
            for name, mark in new_marks.items():
                marks[name].append(mark)
    return marks


def _check_compatible(curves: Mapping[str, ROC], reference_name: str) -> None:
    """Raise an `InputError` unless the thresholds of one curve apply to all `curves`."""
    reference = curves[reference_name]
    for name, roc in curves.items():
        if set(_get_runs(roc)) != set(_get_runs(reference)):
            raise InputError(
                f"{name!r} has the runs {listing(_get_runs(roc))}, but {reference_name!r} has "
                f"{listing(_get_runs(reference))}. With {setting('train')}, each run has its own "
                f"cut-offs, so keep only the values of {mention('run')} that all cohorts have."
            )
        if (roc.direction, roc.sample.levels) != (reference.direction, reference.sample.levels):
            raise InputError(
                f"{name!r} and {reference_name!r} differ in {mention('direction')} or in their "
                "categories, so they cannot share a cut-off. Use the same for both."
            )


def _pool_curves(curves: Sequence[ROC], one_class_samples: Sequence[Sample], key: CurveKey) -> ROC:
    """Return the curve of the rows of `curves` and of `one_class_samples`, run by run."""
    if len(curves) == 1 and not one_class_samples:
        return curves[0]
    if one_class_samples and curves[0].sample.has_folds:
        raise InputError(
            f"The training subgroup {', '.join(one_class_samples[0].key.subset)!r} has only one "
            "class, so it cannot be cross-validated. Merge it with another subgroup."
        )
    runs = {}
    for run in _get_runs(curves[0]):
        samples = [_get_runs(roc)[run].sample for roc in curves]
        samples += [s for s in one_class_samples if not curves[0].sample.runs or s.key.run == run]
        runs[run] = pool_samples(samples, key)
    sample = next(iter(runs.values()))
    if isinstance(curves[0], MeanROC):
        sample = replace(sample, runs=frozendict(runs))
    return curve_of(sample, check=False)


def _apply_mark(chosen: Mark, source: ROC, rocs: Mapping[str, ROC], train: str) -> dict[str, Mark]:
    """Apply the threshold chosen on `source` to each curve, run by run."""
    by_name = {name: dict[str, Mark]() for name in rocs}
    is_pooled = source not in rocs.values()
    for run, mark in (chosen.runs or dict.fromkeys(_get_runs(source), chosen)).items():
        rule = Rule.parse(mark.point)
        points = {name: _get_runs(roc)[run].point(rule) for name, roc in rocs.items()}
        # The narrowest gap gives one printed number that splits every curve correctly.
        select_gap = max if source.direction == "higher" else min
        gap = select_gap(point.threshold_gap for point in (mark.point, *points.values()))
        for name, point in points.items():
            by_name[name][run] = replace(
                mark,
                roc=_get_runs(rocs[name])[run],
                point=replace(point, threshold_gap=gap),
                chosen_in=train,
                is_applied=rocs[name] is not source,
                is_pooled=is_pooled,
            )
    return {name: _average_marks(rocs[name], by_run) for name, by_run in by_name.items()}
