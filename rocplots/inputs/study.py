"""Binary input, checked: one `Sample` for each model and group."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, get_args

import numpy as np

from rocplots.inputs.alignment import align
from rocplots.inputs.arguments import DataArguments, Direction
from rocplots.inputs.arrays import Array, own_rows, read_only
from rocplots.inputs.columns.conversion import read_column
from rocplots.inputs.columns.labels import (
    factorize,
    one_class_error,
    split_binary,
)
from rocplots.inputs.columns.scores import DEFAULT_NAME, decode_levels, positive_column, read_models
from rocplots.inputs.columns.statuses import check_not_censoring_indicator
from rocplots.inputs.errors import InputError, mention, setting
from rocplots.inputs.fitting import models_to_fold, score_folds
from rocplots.inputs.folds import split_repeats
from rocplots.inputs.follow_up import (
    EVENT,
    at_horizons,
    check_options,
    find_horizon_error,
    read_status,
    split_structured,
    with_follow_up,
)
from rocplots.inputs.keys import Horizon, in_order
from rocplots.inputs.limits import MAX_CURVES, check_limit
from rocplots.inputs.options import listing, one_of
from rocplots.inputs.parts import check_one_column, gather
from rocplots.inputs.rows import ROW_OPTIONS, Rows
from rocplots.inputs.tally import CELL, Tally

DIRECTIONS = get_args(Direction)
_MAX_SKIPPED_SUBGROUPS = 8


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Sample(Rows):
    """The rows behind one curve. See `Rows` for its key, weights, counts and IDs.

    Attributes
    ----------
    positive : ndarray of bool
        The true class of each row.
    labels : tuple
        The user's own labels of the negative and the positive class.
    score : ndarray
        The scores in the user's units and precision.
    direction : {"higher", "lower"}
        Which scores indicate the positive class.
    levels : tuple of str or None
        For an ordered categorical, the category names. `score` then holds their codes.
    is_predicted : bool
        Whether `score` is 1 for a prediction of the positive class, and 0 for one of the other.
    competing : tuple
        The user's labels of the competing events.
    horizon : float or None
        For a censored outcome, the time by which the positive rows had the event.
    combination : rocplots.stats.Combination or None
        The regression whose predictions the scores are, if it was fitted by the package.
    is_apparent : bool
        Whether these rows are among those that it was fitted to.
    decision_threshold : float or None
        The threshold of a classifier that has its own, such as a `FixedThresholdClassifier`.
    tally : Tally or None
        The bins in which an engine counted the scores.
    """

    positive: Array
    labels: tuple[Any, Any] = (0, 1)
    score: Array
    direction: str = "higher"
    levels: tuple[str, ...] | None = None
    is_predicted: bool = False
    competing: tuple[Any, ...] = ()
    horizon: Horizon | None = None
    combination: Any = None
    is_apparent: bool = False
    decision_threshold: float | None = None
    tally: Tally | None = None

    columns = ("positive", "score")

    @property
    def true_labels(self) -> Array:
        """Each row's class, as the user named it."""
        return np.array(self.labels)[self.positive.astype(np.intp)]

    @property
    def scored_labels(self) -> Sequence[Any]:
        """The positive class."""
        return self.labels[1:]

    @property
    def positive_count(self) -> int:
        """The number of positive cases."""
        return int((self.positive if self.counts is None else self.counts[self.positive]).sum())

    @cached_property
    def is_risk(self) -> bool:
        """Whether the scores lie from 0 to 1, as probabilities do, but for rounding error."""
        if self.runs:
            return all(run.is_risk for run in self.runs.values())
        is_short = self.score.dtype == np.float16
        slack, (low, high) = 2e-3 if is_short else 1e-6, (self.score.min(), self.score.max())
        return self.levels is None and -slack <= float(low) <= float(high) <= 1 + slack

    @cached_property
    def auc_error_bound(self) -> float:
        """How far the bins of `tally` can have moved the AUC, or that of any run or fold."""
        if self.tally is None:
            return 0.0
        if self.is_repeated:
            return max(each.auc_error_bound for each in split_repeats(self).values())
        return self.tally.error_bound(self.tally.bins_of(self.score), self.positive, self.weight)

    @property
    def has_plain_labels(self) -> bool:
        """Whether the labels are such as 0 and 1, which say less than words do."""
        return bool(self.labels[1] == 1 and (self.labels[0] in (0, -1) or self.labels[0] is None))


def read_study(
    y_true: Any, y_score: Any, options: DataArguments, extra: Mapping[str, Any] | None = None
) -> dict[str, Sample]:
    """Return the sample of each model and group by name. `extra` has further per-row columns."""
    y_true, options = split_structured(y_true, options)
    check_options(options)
    extra = {**(extra or {}), **({} if options.time is None else {"time": options.time})}
    if models := models_to_fold(y_score, options):
        if isinstance(y_true, Mapping):
            raise InputError(
                "A classifier is cross-validated on one table. Mark its cohorts with "
                f"{setting('by')}."
            )

        def read(numbers: Array, given: DataArguments, more: dict[str, Any]) -> dict[str, Sample]:
            return read_study(y_true, dict.fromkeys(models, numbers), given, more)

        return score_folds(read, models, options)
    samples = (_read_cohorts if isinstance(y_true, Mapping) else _read_table)(
        y_true, y_score, extra, options
    )
    samples = samples if options.time is None else at_horizons(samples, options)
    samples = _with_directions(samples, options.direction)
    estimable, inestimable = _separate_inestimable(samples, options)
    if inestimable:
        group_order = tuple(in_order((sample.key for sample in samples), "group"))
        estimable = [
            replace(sample, inestimable=inestimable, group_order=group_order)
            for sample in estimable
        ]
    return gather(estimable, options)


def _separate_inestimable(
    samples: list[Sample], options: DataArguments
) -> tuple[list[Sample], tuple[Sample, ...]]:
    """Return the samples that have both classes, and those of the subgroups that do not."""
    errors = [_find_class_error(sample) for sample in samples]
    estimable = [sample for sample, error in zip(samples, errors, strict=True) if not error]
    inestimable = [sample for sample, error in zip(samples, errors, strict=True) if error]
    if not inestimable:
        return samples, ()
    kept_subgroups = {sample.key.subset for sample in estimable}
    skipped_subgroups = {sample.key.subset for sample in inestimable}
    # Very many such subgroups indicate that the grouping column is a measurement or an ID.
    are_few = len(skipped_subgroups) <= max(len(kept_subgroups), _MAX_SKIPPED_SUBGROUPS)
    are_whole_subgroups = kept_subgroups.isdisjoint(skipped_subgroups)
    kept_horizons = {sample.horizon for sample in estimable}
    has_every_horizon = all(sample.horizon in kept_horizons for sample in inestimable)
    can_skip = are_few and are_whole_subgroups and has_every_horizon
    if not (options.skips_one_class_subgroups and can_skip):
        raise next(filter(None, errors))
    return estimable, tuple(inestimable)


def _find_class_error(sample: Sample) -> InputError | None:
    """Return the error for a sample that lacks one of the two classes."""
    if sample.horizon is not None:
        return find_horizon_error(sample, sample.horizon)
    if sample.positive.any() and not sample.positive.all():
        return None
    models = [sample.key.model] if sample.origin.layer and sample.origin.layer[0] else []
    runs = [sample.key.run] if sample.origin.layer and sample.key.run else []
    name = ", ".join([*models, *sample.key.subset, *runs])
    label = sample.labels[int(sample.positive[0])]
    return one_class_error(label, f"Group {name!r}" if name else mention("y_true"))


def only_sample[AnyRows: Rows](
    samples: Mapping[str, AnyRows], remedy: str = "Pass them one at a time."
) -> AnyRows:
    """Return the one sample, or raise an `InputError` that ends with `remedy`."""
    if len(samples) > 1:
        raise InputError(
            f"This takes one model on one set of rows, but got {listing(samples)}. {remedy}"
        )
    return next(iter(samples.values()))


def _read_table(
    y_true: Any, y_score: Any, extra: Mapping[str, Any], options: DataArguments
) -> list[Sample]:
    truth = read_column("y_true", y_true, options.data)
    present = truth.present()
    # Two labels show in the first rows of each kind; they only serve to recognise column names.
    ends = [0, (present.values != present.values[0]).argmax()] if len(present.values) else []
    seen = factorize(present.take(np.array(ends)))[1] if ends else []
    models = read_models(y_score, seen, options)
    check_one_column(models, options)
    if (tally := next(iter(models.values())).column.tally) and tally.cells is not None:
        extra = {**extra, CELL: tally.cells}
    score_columns = [scores.column for scores in models.values()]
    aligned = align([truth, *score_columns], options, extra, list(models))
    if "time" in extra:
        status, named = read_status(truth.take(aligned.keep), aligned.counts, options)
        positive, labels, place = status == EVENT, named[:2], 1
    else:
        positive, labels, place = split_binary(truth.take(aligned.keep), options.pos_label)
        check_not_censoring_indicator(truth, options.pos_label)
    classes, n_curves = (labels[1 - place], labels[place]), len({p.key[:4] for p in aligned.parts})
    check_limit(n_curves * len(models), MAX_CURVES, "curves", "Pass fewer models or groups.")
    for part in aligned.parts:
        own = read_only(positive[part.rows])
        if "time" in extra:
            part.fields["extra"] = with_follow_up(part.fields["extra"], status[part.rows])
            part.fields["competing"] = tuple(named[2:])
        part.fields.update(positive=own, labels=classes)

    samples = []
    for model, scores in models.items():
        score = positive_column(scores, scores.column.values[aligned.keep], labels, place)
        score, levels = decode_levels(
            score, None if scores.are_labels else scores.column.categories
        )
        for part in aligned.parts:
            own = own_rows(score, part.rows)
            sample = Sample(
                score=own,
                levels=levels,
                is_predicted=scores.are_labels,
                decision_threshold=scores.get_decision_threshold(labels[place]),
                tally=scores.column.tally,
                **part.fields,
            )
            samples.append(sample.keyed(part.key_of(model)))
    return samples


def _read_cohorts(
    y_true: Mapping[Any, Any], y_score: Any, extra: Mapping[str, Any], options: DataArguments
) -> list[Sample]:
    if options.by is not None:
        raise InputError(
            f"{mention('y_true')} is already split into cohorts, so leave out {setting('by')}."
        )
    if not y_true:
        raise InputError(f"{mention('y_true')} is empty. Pass the labels of at least one cohort.")
    check_limit(
        len(y_true), MAX_CURVES, "cohorts", f"Pass {mention('y_true')} as one value per row."
    )
    sides = [side for side in ("col", "row") if options.panels_by(side) == side]
    names = (*ROW_OPTIONS, *sides, "model", "run", "folds", "X")
    per_cohort = {name: getattr(options, name) for name in names} | dict(extra)
    for name, value in {"y_score": y_score, **per_cohort}.items():
        if value is not None and not (isinstance(value, Mapping) and set(value) == set(y_true)):
            raise InputError(
                f"{mention('y_true')} is a mapping, so {mention(name)} must be one with the same "
                f"keys: {listing(y_true)}."
                + f" For a panel each, pass {setting(name, 'group')}."
                * (name in sides)
            )

    samples: list[Sample] = []
    for cohort, labels in y_true.items():
        own = {name: value[cohort] for name, value in per_cohort.items() if value is not None}
        own_extra = {name: own.pop(name) for name in extra if name in own}
        try:
            found = _read_table(labels, y_score[cohort], own_extra, replace(options, **own))
        except InputError as error:
            raise InputError(f"In {cohort!r}: {error.marked}") from None
        study, is_alone = (samples or found)[0].origin.study, len({s.key.model for s in found}) == 1
        for sample in found:
            model = DEFAULT_NAME if is_alone and options.model is None else sample.key.model
            origin = sample.origin._replace(study=study, cohort=str(cohort))
            key = sample.key._replace(model=model, group=str(cohort))
            samples.append(replace(sample, origin=origin, key=key))
    return samples


def _with_directions(samples: list[Sample], direction: Any) -> list[Sample]:
    n_models = len({sample.key.model for sample in samples})
    names = [sample.key._replace(run=None).name(n_models) for sample in samples]
    if not isinstance(direction, Mapping):
        direction = dict.fromkeys(names, direction)
    chosen = {str(key): one_of("direction", way, DIRECTIONS) for key, way in direction.items()}
    known = dict.fromkeys([*(sample.key.model for sample in samples), *names])
    if unknown := [name for name in chosen if name not in known]:
        raise InputError(
            f"{mention('direction')} names {listing(unknown)}, but the models are {listing(known)}."
        )
    return [
        _directed(sample, chosen.get(name, chosen.get(sample.key.model, "higher")))
        for name, sample in zip(names, samples, strict=True)
    ]


def _directed(sample: Sample, direction: str) -> Sample:
    if (tally := sample.tally) and direction == "lower":
        sample = replace(sample, score=read_only(tally.high[tally.bins_of(sample.score)]))
    return replace(sample, direction=direction)


def require_probabilities(samples: Iterable[Sample], figure_name: str) -> None:
    """Raise an `InputError` unless all scores are probabilities of the positive class."""
    samples, horizons = list(samples), dict[Any, Any]()
    for sample in samples:
        if horizons.setdefault(sample.key.untimed, sample.horizon) != sample.horizon:
            raise InputError(
                f"{figure_name} takes risks at one horizon, but {sample.key.model!r} is judged at "
                f"several. Pass one, or give each column its own, as in "
                f"{setting('horizon', {'risk1': 1, 'risk5': 5})}."
            )
    for sample in (run for each in samples for run in each.runs.values() or [each]):
        low, high = sample.score.min(), sample.score.max()
        if sample.levels is not None:
            fault = "is an ordered categorical"
        elif not sample.is_risk:
            fault = f"runs from {low:.7g} to {high:.7g}"
        elif sample.direction == "lower":
            fault = f"has {setting('direction', 'lower')}"
        else:
            continue
        kind = (
            "which are 1 minus the survival"
            if sample.is_timed
            else "such as those of predict_proba"
        )
        raise InputError(
            f"{figure_name} needs probabilities of the positive class, from 0 to 1, but "
            f"{sample.name!r} {fault}. Pass predicted risks, {kind}."
        )
