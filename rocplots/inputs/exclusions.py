"""Counts of the cases that ``nan_policy="omit"`` excluded, by subgroup and by variable."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from rocplots.inputs.arrays import Array
from rocplots.inputs.columns.conversion import Column
from rocplots.inputs.keys import CurveKey

#: The rows that have each key. The key None has those whose key columns have a missing value.
type RowsByKey = Mapping[CurveKey | None, Array | slice]


class ExclusionCount(NamedTuple):
    """The cases of one subgroup. A case can be missing several of the variables.

    `key` has a model and a run only in a long table without ``case=``, where each has its own
    rows. It is None for cases that cannot be assigned, since a key column is missing.
    """

    key: CurveKey | None
    included_count: int
    excluded_count: int
    by_variable: Mapping[str, int]


def count_excluded_rows(
    included: Mapping[CurveKey, Array | slice],
    included_counts: Array,
    excluded: RowsByKey,
    counts: Array,
    missing_masks: Mapping[str, Array],
) -> tuple[ExclusionCount, ...]:
    """Count the exclusions of a table whose rows are separate cases.

    `included` indexes `included_counts`. `excluded` indexes `counts` and `missing_masks`.
    """
    exclusions = []
    for key in dict.fromkeys([*included, *excluded]):
        rows = excluded.get(key, slice(0))
        by_variable = {
            name: int(counts[rows][mask[rows]].sum()) for name, mask in missing_masks.items()
        }
        exclusions.append(
            ExclusionCount(
                key,
                int(included_counts[included[key]].sum()) if key and key in included else 0,
                int(counts[rows].sum()),
                frozendict({name: count for name, count in by_variable.items() if count}),
            )
        )
    return tuple(exclusions)


def count_excluded_cases(
    included: Mapping[CurveKey, Array | slice],
    included_ids: Array,
    excluded: RowsByKey,
    case: Column,
    missing_masks: Mapping[str, Array],
    score_name: str,
) -> tuple[ExclusionCount, ...]:
    """Count the exclusions of a long table, in which a case has a row for each model and run.

    `included` indexes `included_ids`. `excluded` indexes `case` and `missing_masks`. A model whose
    row is absent counts as one whose score is missing.
    """
    curves_by_subgroup = defaultdict[CurveKey | None, list[CurveKey]](list)
    for key in dict.fromkeys([*included, *filter(None, excluded)]):
        curves_by_subgroup[_get_subgroup(key)].append(key)
    has_id = np.ones(len(case.values), dtype=bool) if case.missing is None else ~case.missing
    identified_rows = {key: np.asarray(rows)[has_id[rows]] for key, rows in excluded.items()}
    no_rows = np.empty(0, dtype=np.intp)
    exclusions = []
    for subgroup, keys in curves_by_subgroup.items():
        rows = np.concatenate([identified_rows.get(key, no_rows) for key in keys])
        by_variable = _find_missing_ids(case, rows, missing_masks)
        case_ids = set(case.values[rows].tolist())
        by_variable.pop(score_name, None)
        for key in keys:
            scored_rows = identified_rows.get(key, no_rows)
            if score_name in missing_masks:
                scored_rows = scored_rows[~missing_masks[score_name][scored_rows]]
            unscored_ids = case_ids - set(case.values[scored_rows].tolist())
            by_variable[key.model or score_name] |= unscored_ids
        included_count = len(included_ids[included[keys[0]]]) if keys[0] in included else 0
        exclusions.append(_count_ids(subgroup, included_count, case_ids, by_variable))
    if None in excluded:
        assigned_rows = [rows for key, rows in identified_rows.items() if key]
        assigned_ids = case.values[np.concatenate([no_rows, *assigned_rows])]
        rows = identified_rows[None]
        rows = rows[~np.isin(case.values[rows], np.concatenate([included_ids, assigned_ids]))]
        by_variable = _find_missing_ids(case, rows, missing_masks)
        exclusions.append(_count_ids(None, 0, set(case.values[rows].tolist()), by_variable))
    return tuple(exclusions)


def sum_by_variable(exclusions: Sequence[ExclusionCount]) -> dict[str, int]:
    """Return the number of cases that lack each variable, the largest first."""
    totals = Counter[str]()
    for exclusion in exclusions:
        totals.update(exclusion.by_variable)
    return dict(totals.most_common())


def _get_subgroup(key: CurveKey) -> CurveKey:
    return key._replace(model="", run=None, reader=None)


def _find_missing_ids(
    case: Column, rows: Array, missing_masks: Mapping[str, Array]
) -> defaultdict[str, set[object]]:
    missing_ids = {
        name: set(case.values[rows[mask[rows]]].tolist()) for name, mask in missing_masks.items()
    }
    return defaultdict(set, missing_ids)


def _count_ids(
    key: CurveKey | None,
    included_count: int,
    case_ids: set[object],
    ids_by_variable: Mapping[str, set[object]],
) -> ExclusionCount:
    by_variable = frozendict({name: len(ids) for name, ids in ids_by_variable.items() if ids})
    return ExclusionCount(key, included_count, len(case_ids), by_variable)
