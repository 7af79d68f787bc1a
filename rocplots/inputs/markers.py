"""``combine=``: the markers that are to be joined, as columns on the rows of each group."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from rocplots.inputs.arguments import DataArguments
from rocplots.inputs.arrays import Array
from rocplots.inputs.columns.frames import column_names, is_column_name, is_name_list, look_up
from rocplots.inputs.design import Design
from rocplots.inputs.errors import InputError, mention, setting
from rocplots.inputs.keys import CurveKey
from rocplots.inputs.options import as_list, listing, short_repr
from rocplots.inputs.study import Sample

COMBINED = "Combined"


@dataclass(frozen=True, eq=False)
class Markers:
    """The samples of some markers, on the same rows in the same order."""

    samples: Mapping[str, Sample]

    @property
    def rows(self) -> Sample:
        return next(iter(self.samples.values()))

    @property
    def matrix(self) -> Array:
        """A column for each marker. An ordered categorical gives its ranks."""
        return np.column_stack([s.score.astype(np.float64) for s in self.samples.values()])

    @property
    def place(self) -> str:
        """Where they are, for a message."""
        subset = self.rows.key.subset
        return f" in {short_repr(', '.join(subset))}" if subset else ""


def read_combinations(combine: Any) -> dict[str, list[str]]:
    """Return the names of each combination's markers."""
    if combine is None:
        return {}
    given = combine if isinstance(combine, Mapping) else {COMBINED: combine}
    found = {str(name): as_list(markers) for name, markers in given.items()}
    for markers in found.values() or [[]]:
        are_names = all(isinstance(each, str | int) and each is not True for each in markers)
        if not (markers and are_names) or len(set(markers)) < len(markers):
            raise InputError(
                f"{mention('combine')} maps a name to the names of different markers, as in "
                f'{{"Both": ["crp", "pct"]}}, and not to {short_repr(markers)}.'
            )
    return {name: list(map(str, markers)) for name, markers in found.items()}


def with_markers(
    y_score: Any, markers: Sequence[str], options: DataArguments
) -> tuple[Any, set[str]]:
    """Return `y_score` with any markers that are further columns of the data, and those markers."""
    known = {str(name): name for name in column_names(options.data) or ()}
    if y_score is None or is_column_name(y_score):
        y_score = [] if y_score is None else [y_score]
        is_listed = True
    else:
        is_listed = is_name_list(y_score, options.data)
    if options.model is not None or not (is_listed or isinstance(y_score, Mapping)):
        return (y_score[0] if is_listed and len(y_score) == 1 else y_score), set()
    scores = {name: name for name in y_score} if is_listed else dict(y_score)
    further = [name for name in markers if name not in map(str, scores)]
    for name in [name for name in further if known]:
        scores[name] = look_up(mention("combine"), known.get(name, name), options.data)
    return scores, set(further if known else ())


def markers_by_subset(samples: Iterable[Sample], names: Sequence[str]) -> dict[CurveKey, Markers]:
    """Return the named markers in each group and panel, under its key with no model."""
    by_subset: dict[CurveKey, dict[str, Sample]] = {}
    for sample in samples:
        by_subset.setdefault(sample.key._replace(model=""), {})[sample.key.model] = sample
    return {key: _lined_up(own, names) for key, own in by_subset.items()}


def _lined_up(samples: Mapping[str, Sample], names: Sequence[str]) -> Markers:
    if absent := [name for name in names if name not in samples]:
        raise InputError(
            f"{mention('combine')} names {listing(absent)}, but the scores are {listing(samples)}."
        )
    chosen = {name: samples[name] for name in names}
    for name, sample in chosen.items():
        sample.check_untimed(f"{setting('combine')}, which is a logistic regression,")
        if sample.is_repeated:
            raise InputError(
                f"{setting('combine')} fits one set of scores, and not runs or folds. To "
                f"cross-validate a combination, pass a LogisticRegression with {setting('cv')}."
            )
        if not np.isfinite(sample.score).all():
            raise InputError(f"{name!r} has infinite values, which a regression cannot take.")
    design = Design(chosen)
    if len(set(design.row_sets)) > 1:
        raise InputError(
            f"{listing(names)} can be combined only on the same cases. Give their IDs as "
            f"{setting('case')}."
        )
    rows = cast(list[Sample], design.samples)
    return Markers(frozendict(zip(names, rows, strict=True)))
