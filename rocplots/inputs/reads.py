"""A reader study's reads, from a long or a wide table, by modality and reader."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple

import numpy as np

from rocplots.inputs.arguments import DataArguments
from rocplots.inputs.columns.conversion import Column, read_column
from rocplots.inputs.columns.estimators import is_estimator
from rocplots.inputs.columns.frames import named_columns
from rocplots.inputs.errors import InputError, mention, setting
from rocplots.inputs.follow_up import is_timed
from rocplots.inputs.keys import CurveKey
from rocplots.inputs.options import as_list, listing
from rocplots.inputs.rows import timed_error
from rocplots.inputs.study import Sample, read_study

READERS = "Readers"
_UNUSED = ("sample_weight", "counts", "cluster", "by", "run", "col", "row", "folds", "cv")
_YES_NO_LEVELS = (
    ("no", "yes"),
    ("n", "y"),
    ("negative", "positive"),
    ("neg", "pos"),
    ("absent", "present"),
    ("false", "true"),
)


@dataclass(kw_only=True, eq=False)
class _ReaderArguments(DataArguments):
    reader: Any = None

    def decode_scores(self, column: Column) -> Column:
        """Convert text such as "Yes" and "No" to an ordered categorical of two levels."""
        if column.values.dtype.kind == "U" and column.values.ndim == 1:
            texts, codes = np.unique(column.values, return_inverse=True)
            column = replace(column, values=codes, categories=tuple(texts.tolist()))
        if column.categories is None or column.ordered:
            return column
        used = [column.categories[code] for code in np.unique(column.present().values)]
        if (levels := find_yes_no_levels(used)) is None:
            return column
        if others := [text for text in used if str(text).strip().casefold() not in levels]:
            raise InputError(
                f"{column.argument} has yes/no reads, and also {listing(others)}. Correct those "
                "reads or mark them as missing, or give the order of all the grades."
            )
        if str(self.pos_label).casefold() == levels[0] and self.direction == "higher":
            raise InputError(
                f"{mention('pos_label')} is {self.pos_label!r}, but a read of {levels[1]!r} would "
                f"count as positive. Pass {setting('direction', 'lower')}."
            )
        is_yes = np.array([str(text).strip().casefold() == levels[1] for text in column.categories])
        codes = is_yes[column.values].astype(np.int8)
        return replace(column, values=codes, categories=levels, ordered=True)


def find_yes_no_levels(values: Collection[Any]) -> tuple[str, str] | None:
    """Return the negative and the positive word, if `values` has both or nothing else."""
    words = {str(value).strip().casefold() for value in values}
    matches = (pair for pair in _YES_NO_LEVELS if words <= set(pair) or words >= set(pair))
    return next(matches, None) if words else None


class Reads(NamedTuple):
    """All have the same cases, in the same order."""

    modalities: dict[str, dict[str, Sample]]  # each with the same readers
    standalone: dict[str, Sample]


def read_reads(
    y_true: Any, y_score: Any, reader: Any, standalone: Any, options: DataArguments
) -> Reads:
    """Return a fully crossed study. `standalone` is True if no column is a person's."""
    if is_timed(y_true, options) or options.horizon is not None:
        raise timed_error("A reader study")
    for name in [name for name in _UNUSED if getattr(options, name) is not None]:
        raise InputError(f"A reader study has no method for {setting(name)}. Leave it out.")
    if isinstance(y_true, Mapping):
        raise InputError(f"All readers read the same cases, so {mention('y_true')} is one column.")
    if (reader is not None or options.model is not None) and options.case is None:
        raise InputError(f"A long table needs each row's case. Add {setting('case')}.")
    given = {each.name: getattr(options, each.name) for each in fields(DataArguments)}
    if reader is None:
        cells = _read_wide(y_true, y_score, standalone is True, _ReaderArguments(**given))
    else:
        _check_long_design(y_score, reader, options)
        samples = read_study(y_true, y_score, _ReaderArguments(**given, reader=reader)).values()
        is_one = len({sample.key.model for sample in samples}) == 1
        cells = {(READERS if is_one else s.key.model, str(s.key.reader)): s for s in samples}
    readers = list(dict.fromkeys(name for _, name in cells))
    named = readers if standalone is True else [] if standalone is None else as_list(standalone)
    alone = {str(name): _algorithm(str(name), cells) for name in named}
    modalities: dict[str, dict[str, Sample]] = {}
    for (modality, name), sample in cells.items():
        if name not in alone:
            modalities.setdefault(modality, {})[name] = sample.keyed(
                CurveKey(modality, reader=name), 2
            )
    people = [name for name in readers if name not in alone]
    if lacking := [
        f"{n!r} under {m!r}" for m, own in modalities.items() for n in people if n not in own
    ]:
        raise InputError(
            "Every reader must read every modality, as split-plot designs are not supported, but "
            f"there are no reads of {', '.join(lacking[:8])}. "
            f"Add them, leave that reader out, or name an algorithm in {setting('standalone')}."
        )
    if both := alone.keys() & modalities.keys():
        raise InputError(f"{listing(both)} names both a modality and an algorithm. Rename one.")
    return Reads({m: {n: own[n] for n in people} for m, own in modalities.items()}, alone)


def _read_wide(
    y_true: Any, y_score: Any, are_tests: bool, options: DataArguments
) -> dict[tuple[str, str], Sample]:
    """Read a column for each reader, or a mapping of each modality to such columns."""
    nested = {
        str(modality): own
        for modality, value in (y_score.items() if isinstance(y_score, Mapping) else ())
        if (own := named_columns("y_score", value, options.data))
    }
    if not nested or are_tests:
        _check_wide_design(named_columns("y_score", y_score, options.data) or {}, options)
        samples = read_study(y_true, y_score, options)
        return {(READERS, name): sample for name, sample in samples.items()}
    columns = {}
    for modality, value in y_score.items():
        own = nested.get(str(modality), {modality: value})
        is_listed = str(modality) in nested and isinstance(value, list | tuple)
        for at, (name, column) in enumerate(own.items(), 1):
            columns[str(modality), str(at if is_listed else name)] = column
    _check_wide_design(columns, options)
    names = {cell: ", ".join(dict.fromkeys(cell)) for cell in columns}
    samples = read_study(y_true, {names[cell]: each for cell, each in columns.items()}, options)
    return {cell: samples[name] for cell, name in names.items()}


def _read_ratings(columns: Mapping[Any, Any], options: DataArguments) -> list[Column]:
    """Return the columns of reads. A classifier has no missing reads, and is skipped."""
    return [
        read_column("y_score", value, options.data, matrix=True)
        for value in columns.values()
        if not is_estimator(value)
    ]


def _check_wide_design(columns: Mapping[Any, Any], options: DataArguments) -> None:
    """Raise an `InputError` if most rows lack a read in one of `columns`."""
    scores = _read_ratings(columns, options)
    masks = [column.missing for column in scores if column.missing is not None]
    if len(masks) > 1 and len({len(mask) for mask in masks}) == 1:
        _check_crossed(int(np.logical_or.reduce(masks).sum()), len(masks[0]))


def _check_long_design(y_score: Any, reader: Any, options: DataArguments) -> None:
    """Raise an `InputError` if the cases are divided among the readers or the modalities."""
    arguments = {"case": options.case, "reader": reader, "model": options.model}
    keys = [read_column(name, v, options.data) for name, v in arguments.items() if v is not None]
    if len({len(column.values) for column in keys}) > 1:
        return  # `align` reports the lengths
    is_read = np.ones(len(keys[0].values), dtype=bool)
    scores = named_columns("y_score", y_score, options.data) or {"": y_score}
    for column in (*keys, *_read_ratings(scores, options)):
        if column.missing is not None and len(column.missing) == len(is_read):
            is_read &= ~column.missing
    codes = [np.unique(column.values[is_read], return_inverse=True)[1] for column in keys]
    reads = np.unique(np.column_stack(codes), axis=0)
    arm_sizes = np.unique(reads[:, 1:], axis=0, return_counts=True)[1]
    read_counts = np.bincount(reads[:, 0])
    # A single small arm is more likely a misspelled name, which `match_cases` reports.
    if np.count_nonzero(arm_sizes < len(read_counts)) > 1 and 2 * arm_sizes.min() >= np.median(
        arm_sizes
    ):
        _check_crossed(int((read_counts < len(arm_sizes)).sum()), len(read_counts))


def _check_crossed(incomplete_count: int, case_count: int) -> None:
    if 2 * incomplete_count > case_count:
        raise InputError(
            f"{incomplete_count:,} of {case_count:,} cases were not read by every reader in every "
            "modality. Split-plot and other partly crossed designs are not supported. Analyse each "
            "block of readers separately, on the cases that they all read."
        )


def _algorithm(name: str, cells: Mapping[tuple[str, str], Sample]) -> Sample:
    """Return its scores, which a long table may repeat under each modality."""
    if not (found := [sample for (_, reader), sample in cells.items() if reader == name]):
        known = listing(dict.fromkeys(reader for _, reader in cells), 12)
        raise InputError(f"{mention('standalone')} is {name!r}, but the readers are {known}.")
    if not all(np.array_equal(each.score, found[0].score) for each in found):
        raise InputError(
            f"{name!r} has other scores in each modality. Give each of its versions a name."
        )
    return found[0].keyed(CurveKey(name))
