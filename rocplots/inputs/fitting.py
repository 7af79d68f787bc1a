"""Out-of-fold scores from classifiers: fitted here, or by scikit-learn's ``cross_validate``."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
lazy import pandas as pd
lazy from sklearn.base import clone
lazy from sklearn.metrics import get_scorer, get_scorer_names
lazy from sklearn.model_selection import StratifiedGroupKFold, check_cv

from rocplots.inputs.arguments import DataArguments
from rocplots.inputs.arrays import Array, read_only
from rocplots.inputs.columns.estimators import (
    estimator_name,
    is_estimator,
    read_features,
    take_rows,
)
from rocplots.inputs.columns.frames import row_index
from rocplots.inputs.columns.labels import positions_of
from rocplots.inputs.columns.scores import estimator_scores
from rocplots.inputs.errors import InputError, mention, setting
from rocplots.inputs.folds import leak_error, with_checked_folds
from rocplots.inputs.limits import MAX_CURVES, MAX_PARTS, check_limit
from rocplots.inputs.parts import with_runs
from rocplots.inputs.rows import Rows


class Split(NamedTuple):
    """Rows of a sample to train and to test on, and any model that is fitted already."""

    name: Any
    train: Array
    test: Array
    n_train: int
    fitted: Any = None


def _is_result(value: Any) -> bool:
    """Tell what ``cross_validate`` returns."""
    return isinstance(value, Mapping) and {"fit_time", "score_time"} <= set(value)


def models_to_fold(y_score: Any, options: DataArguments) -> dict[str, Any]:
    """Return the classifiers or results of ``cross_validate`` whose folds are yet to be scored."""
    models = dict(y_score) if isinstance(y_score, Mapping) and not _is_result(y_score) else {}
    given, is_asked = list(models.values()) or [y_score], options.cv is not None
    if options.folds is not None and is_asked:
        raise InputError(f"Pass {setting('folds')} or {setting('cv')}, not both.")
    if all(map(_is_result, given)):
        if not all({"estimator", "indices"} <= set(result) for result in given):
            raise InputError(
                "This result of cross_validate holds no models or no splits. Call it with "
                "return_estimator=True and return_indices=True."
            )
        if is_asked or options.folds is not None:
            raise InputError(
                "A result of cross_validate has its own folds. Leave out cv and folds."
            )
        models = models or {estimator_name(y_score["estimator"][0]): y_score}
    elif not is_asked and (options.folds is None or not any(map(is_estimator, given))):
        return {}
    elif not all(map(is_estimator, given)):
        raise _folds_error()
    return {str(name): model for name, model in models.items()} or {
        estimator_name(y_score): y_score
    }


def require_folds(y_score: Any, options: DataArguments) -> None:
    """See that a study is cross-validated. A classifier gets five folds unless told otherwise."""
    if options.folds is None and options.cv is None and not models_to_fold(y_score, options):
        options.cv = 5


def _folds_error() -> InputError:
    return InputError(
        f"Pass out-of-fold scores with {setting('folds')}, the fold of each row; or pass only "
        f"classifiers, with {setting('X')} and {setting('cv')}."
    )


def score_folds[AnyRows: Rows](
    read: Callable[[Array, DataArguments, dict[str, Any]], dict[str, AnyRows]],
    models: Mapping[str, Any],
    options: DataArguments,
) -> dict[str, AnyRows]:
    """Return samples of out-of-fold scores. `read` makes them with a stand-in for each score."""
    if any(getattr(options, name) is not None for name in ("counts", "model", "run")):
        raise InputError(
            "A classifier is cross-validated on one table with one row per case, so without "
            f"{setting('counts')}, {setting('model')} or {setting('run')}. Or pass out-of-fold "
            f"scores with {setting('folds')}."
        )
    tables = {
        name: read_features(model["estimator"][0] if _is_result(model) else model, options)
        for name, model in models.items()
    }
    features = next(iter(tables.values()))
    if not (hasattr(features, "shape") or isinstance(features, list | tuple)):
        raise InputError(
            f"{mention('X')} must hold one row of features per case, not a "
            f"{type(features).__name__}."
        )
    numbers = np.arange(features.shape[0] if hasattr(features, "shape") else len(features))
    # Row numbers show which rows of X each sample keeps.
    column = numbers if row_index(features) is None else pd.Series(numbers, row_index(features))
    samples, made = (
        read(numbers, replace(options, X=None, cv=None), {"X": column}),
        dict[Any, list[Split]](),
    )
    for name in [name for name, model in models.items() if _is_result(model)]:
        _check_rows(
            models[name], tables[name], [s for s in samples.values() if s.key.model == name]
        )
    for name, sample in samples.items():
        model, own = (
            models[sample.key.model],
            take_rows(tables[sample.key.model], sample.extra["X"]),
        )
        if _is_result(model):
            splits = _given_splits(model, sample.extra["X"], len(numbers))
        else:
            # Models on the same rows get the same folds, even from a splitter that has no seed.
            splits = made[sample.origin] = made.get(sample.origin) or _split(sample, own, options)
        samples[name] = _scored(sample, model, own, splits)
    return samples


def _check_rows(result: Mapping[str, Any], features: Any, samples: Sequence[Rows]) -> None:
    """Its indices are positions: rows in another order would be tested by models that saw them."""
    rows = np.concatenate([sample.extra["X"] for sample in samples])
    label_of = dict(
        zip(rows.tolist(), np.concatenate([s.true_labels for s in samples]), strict=True)
    )
    recorded = [scores[0] for key, scores in result.items() if key.startswith("test_")]
    test = result["indices"]["test"][0]
    if not np.isfinite(recorded).any() or not label_of.keys() >= set(test.tolist()):
        return
    fold = (
        result["estimator"][0],
        take_rows(features, test),
        np.array([label_of[row] for row in test]),
    )
    for name in ["accuracy", "roc_auc", *get_scorer_names()]:
        with (
            suppress(ValueError, TypeError, AttributeError),
            warnings.catch_warnings(action="ignore"),
        ):
            if np.isclose(get_scorer(name)(*fold), recorded, rtol=1e-7, atol=0).any():
                return
    raise InputError(
        f"No scorer of scikit-learn's gives the test scores of cross_validate on these rows. Pass "
        f"{mention('X')} and {mention('y_true')} in the order that it had them. If it used a "
        "scorer of "
        "your own, delete the test_ entries from its result."
    )


def _given_splits(result: Mapping[str, Any], rows: Array, n_rows: int) -> list[Split]:
    splits = []
    sides = zip(*(result["indices"][side] for side in ("train", "test")), strict=True)
    for at, (train, test) in enumerate(sides):
        if max(train.max(), test.max()) >= n_rows:
            raise InputError(f"{mention('X')} has fewer rows than cross_validate was given.")
        own = (np.flatnonzero(np.isin(rows, side)) for side in (train, test))
        splits.append(Split(at + 1, next(own), next(own), len(train), result["estimator"][at]))
    return [split for split in splits if len(split.test)]


def _split(sample: Rows, features: Any, options: DataArguments) -> list[Split]:
    # With the clusters' own names, a splitter makes the folds that it makes in scikit-learn.
    cv, groups, everyone = options.cv, sample.cluster_ids, np.arange(len(sample.truth))
    if sample.has_folds:
        names = sample.extra.get("held_out", sample.extra["folds"])
        tests = (np.flatnonzero(names == name) for name in dict.fromkeys(names.tolist()))
        return [
            Split(names[test[0]], train := np.delete(everyone, test), test, len(train))
            for test in tests
        ]
    if isinstance(cv, type):
        raise InputError(
            f"{mention('cv')} is the class itself. Pass a splitter, such as {cv.__name__}()."
        )
    try:
        if sample.cluster is not None and isinstance(cv, Integral):
            cv = StratifiedGroupKFold(cv)
        splitter = check_cv(cv, sample.truth, classifier=True)
        count = splitter.get_n_splits(features, sample.truth, groups)
        most = MAX_PARTS if count in (len(everyone), sample.n_clusters) else MAX_CURVES
        check_limit(count, most, "folds", "Five or ten are usual.")
        pairs = list(splitter.split(features, sample.truth, groups))
    except (ValueError, TypeError) as error:
        hint = f" Pass them as {setting('cluster')}." * ("'groups'" in str(error))
        raise InputError(f"{mention('cv')} cannot split these rows: {error}{hint}") from error
    if len(pairs) < 2:
        raise InputError(f"{mention('cv')} makes only one split. Cross-validation needs two.")
    is_by_group = groups is not None and all(len(set(groups[test])) == 1 for _, test in pairs)
    labels = [groups[test[0]] if is_by_group else at + 1 for at, (_, test) in enumerate(pairs)]  # type: ignore[index]
    return [
        Split(name, everyone[train], everyone[test], len(everyone[train]))
        for name, (train, test) in zip(labels, pairs, strict=True)
    ]


def _as_runs(splits: Sequence[Split]) -> list[Sequence[Split]]:
    """Return the passes that each test every row once; or else each split, as those overlap."""
    tested = np.concatenate([split.test for split in splits])
    n_runs = len(tested) // len(once := np.unique(tested))
    length = len(splits) // n_runs
    runs = [splits[start : start + length] for start in range(0, len(splits), length)]
    if all(np.array_equal(np.sort(np.concatenate([s.test for s in run])), once) for run in runs):
        return runs
    return [[split] for split in splits]


def _scored[AnyRows: Rows](
    sample: AnyRows, model: Any, features: Any, splits: Sequence[Split]
) -> AnyRows:
    units = np.arange(len(sample.truth)) if sample.cluster is None else sample.cluster
    if any(np.isin(units[split.test], units[split.train]).any() for split in splits):
        raise (
            leak_error()
            if sample.cluster is not None
            else InputError(f"{mention('cv')} tests on rows that it trains on.")
        )
    runs, passes = [], _as_runs(splits)
    for at, run in enumerate(passes):
        folds, n_train = np.zeros(len(units), dtype=object), np.zeros(len(units), dtype=np.intp)
        for number, split in enumerate(run, start=1):
            folds[split.test] = split.name if len(passes) == 1 else number
            n_train[split.test] = split.n_train
        extra = frozendict({"folds": read_only(folds), "n_train": read_only(n_train)})
        key = sample.key._replace(run=str(at + 1) if len(passes) > 1 else None)
        # The folds are checked first, since fitting takes long.
        runs.append(with_checked_folds(replace(sample, key=key, extra=extra)))
    field = sample.columns[1]
    for at, run in enumerate(passes):
        scores: Any = np.zeros((len(units), len(sample.scored_labels)))
        for split in run:
            scores[split.test] = _test_scores(sample, model, features, split)
        own: dict[str, Any] = {field: read_only(scores.reshape(getattr(sample, field).shape))}
        runs[at] = replace(runs[at], **own)
    tested = np.unique(np.concatenate([split.test for split in splits]))
    return replace(with_runs(runs).subset(tested), key=sample.key)


def _test_scores(sample: Rows, model: Any, features: Any, split: Split) -> Array:
    if (fitted := split.fitted) is None:
        try:
            fitted = clone(model).fit(
                take_rows(features, split.train), sample.true_labels[split.train]
            )
        except (ValueError, TypeError) as error:
            cause = " ".join(str(error).split())
            raise InputError(f"{estimator_name(model)} cannot be fitted to X: {cause}") from error
    scores = estimator_scores(mention("y_score"), fitted, take_rows(features, split.test))
    if not (columns := positions_of(sample.scored_labels, scores.headers or [])):
        raise InputError(f"{estimator_name(fitted)} was fitted on other labels than y_true's.")
    if scores.column.missing is not None:
        raise InputError(f"{estimator_name(fitted)} gave missing scores. Check its features.")
    return scores.column.values[:, columns]
