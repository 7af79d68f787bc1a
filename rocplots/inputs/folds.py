"""The folds of a cross-validation, which a sample holds as further columns.

``extra["folds"]`` has the fold of each row. After a splitter, ``extra["n_train"]`` has the size of
that fold's training set, which is 0 where a row was not tested. Folds that were pooled keep their
names in ``extra["held_out"]``.
"""

from dataclasses import replace

import numpy as np

from rocplots.inputs.arrays import Array, read_only, rows_by_code
from rocplots.inputs.columns.conversion import Column, read_column
from rocplots.inputs.columns.labels import factorize, in_display_order
from rocplots.inputs.errors import InputError, mention, setting
from rocplots.inputs.limits import MAX_CURVES
from rocplots.inputs.options import short_repr
from rocplots.inputs.rows import Rows

#: The one fold of a leave-one-out, whose own folds are too small for curves.
POOLED = "pooled"


def fold_rows(sample: Rows) -> dict[str, Array]:
    """Return the name and the rows of each fold."""
    tested = tested_rows(sample)
    column = read_column("folds", sample.extra["folds"][tested])
    codes, labels = factorize(column, limit=MAX_CURVES)
    rows = rows_by_code(codes)
    return {str(labels[code]): tested[rows[code]] for code in in_display_order(column, labels)}


def tested_rows(sample: Rows) -> Array:
    """Return the rows that were held out."""
    return np.flatnonzero(sample.extra.get("n_train", np.ones(len(sample.truth), dtype=bool)))


def pooled[AnyRows: Rows](run: AnyRows) -> AnyRows:
    """Return the out-of-fold scores of one pass as a plain sample."""
    return replace(run, extra=frozendict()).subset(tested_rows(run))


def split_repeats[AnyRows: Rows](sample: AnyRows) -> dict[str, AnyRows]:
    """Return each run, or each fold of each run, by name. A fold has its rows' places as "row"."""
    found = {}
    for run_name, run in (sample.runs or {"": sample}).items():
        if not run.has_folds:
            found[run_name] = replace(run, name=run_name)
            continue
        for fold_name, rows in (folds := fold_rows(run)).items():
            fold = run.subset(rows, fold_name)
            name = run_name if run_name and len(folds) == 1 else f"{run_name}.{fold_name}"
            name = name if run_name else fold_name
            others = np.broadcast_to(run.n_cases - fold.n_cases, len(rows))
            extra = {"row": rows, "n_train": fold.extra.get("n_train", others)}
            found[name] = replace(fold, name=name, extra=frozendict(extra))
    return found


def with_checked_folds[AnyRows: Rows](sample: AnyRows) -> AnyRows:
    """Return a sample whose folds each have every class. Those of a leave-one-out become one."""
    if not sample.has_folds:
        return sample
    tested = tested_rows(sample)
    folds = factorize(read_column("folds", sample.extra["folds"][tested]))[0].astype(np.intp)
    if folds.max() == 0 and "n_train" not in sample.extra:
        raise InputError(
            f"{mention('folds')} has only one value. Cross-validation needs at least two folds."
        )
    if sample.cluster is not None:
        clusters = sample.cluster[tested]
        if np.unique([clusters, folds], axis=1).shape[1] > len(np.unique(clusters)):
            raise leak_error()
    if sample.truth.ndim > 1:  # each label is checked as its curves are made
        return sample
    codes, classes = factorize(Column(sample.truth))
    n_folds = folds.max() + 1
    n_pairs = len(factorize(Column(folds * len(classes) + codes[tested]))[1])
    if n_pairs == n_folds and (n_folds == len(folds) or n_folds > 2 * len(classes)):
        pooled = read_only(np.full(len(codes), POOLED))
        return replace(
            sample,
            extra=frozendict({**sample.extra, "held_out": sample.extra["folds"], "folds": pooled}),
        )
    for name, rows in fold_rows(sample).items() if n_pairs < n_folds * len(classes) else ():
        if len(absent := np.flatnonzero(~np.isin(codes, codes[rows]))):
            own = (rows if len(classes) == 2 else absent)[:1]
            fault = "only the" if len(classes) == 2 else "no case of the"
            raise InputError(
                f"Fold {name!r} has {fault} class {short_repr(sample.true_labels[own].item())}. "
                "Its "
                "curve needs cases of each class: make fewer folds, or stratify them; or leave "
                "out "
                f"{setting('folds')} for one curve of all the scores."
            )
    return sample


def leak_error() -> InputError:
    """Return the error for a cluster on both sides of a split."""
    return InputError(
        "A cluster has rows in several folds, so it was both trained and tested on. "
        "Split by cluster, as StratifiedGroupKFold does."
    )
