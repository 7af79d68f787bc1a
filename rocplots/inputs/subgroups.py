"""What the samples of a figure record of the cases that are not in any of its curves."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from rocplots.inputs.exclusions import ExclusionCount
from rocplots.inputs.keys import CurveKey
from rocplots.inputs.rows import Rows


class CaseSet(NamedTuple):
    """Exclusions that can be added up, since no case is counted twice in them.

    `names` identifies a separately computed result, `model` and `run` rows that ``case=`` does not
    match, and `subgroup` a panel whose cases occur in other panels too.
    """

    exclusions: Sequence[ExclusionCount]
    names: Sequence[str] = ()
    model: str = ""
    run: str | None = None
    subgroup: CurveKey | None = None


def find_case_sets(samples: Mapping[str, Rows]) -> list[CaseSet]:
    """Return the exclusions from the subgroups that `samples` show."""
    by_study = defaultdict[str, dict[str, Rows]](dict)
    for name, sample in samples.items():
        if sample.key.factor is None:  # a forest's sections repeat its overall rows
            by_study[sample.origin.study][name] = sample
    case_sets = []
    for study in by_study.values():
        names = list(study) if len(by_study) > 1 else []
        exclusions = _select_exclusions(list(study.values()))
        has_shared_cases = bool(exclusions) and _has_shared_cases(study.values())
        by_layer = defaultdict[tuple[Any, ...], list[ExclusionCount]](list)
        for exclusion in exclusions:
            key = exclusion.key or CurveKey("")
            subgroup = exclusion.key if has_shared_cases else None
            by_layer[key.model, key.run, subgroup].append(exclusion)
        case_sets += [CaseSet(counts, names, *layer) for layer, counts in by_layer.items()]
        if not exclusions:
            case_sets.append(CaseSet((), names))
    return case_sets


def count_dropped(samples: Mapping[str, Rows]) -> int:
    """Return the number of excluded cases, or 0 if no one number holds for all curves."""
    case_sets = find_case_sets(samples)
    totals = {
        sum(exclusion.excluded_count for exclusion in case_set.exclusions) for case_set in case_sets
    }
    return totals.pop() if len(totals) == 1 else 0


def find_inestimable(samples: Iterable[Rows]) -> list[Any]:
    """Return the samples with one class that were read along with `samples`."""
    by_key = {skipped.key: skipped for sample in samples for skipped in sample.inestimable}
    return list(by_key.values())


def _select_exclusions(samples: Sequence[Rows]) -> list[ExclusionCount]:
    """Select the exclusions of one call's `samples`, which may be only some of its subgroups."""
    if not any(sample.exclusions for sample in samples):
        return []
    by_cohort = defaultdict[str | None, list[Rows]](list)
    for sample in [*samples, *find_inestimable(samples)]:
        by_cohort[sample.origin.cohort] += sample.runs.values() or [sample]
    selected = []
    for cohort, members in by_cohort.items():
        exclusions = members[0].exclusions or _count_complete_table(members)
        is_shown = [any(member.is_counted_in(count) for member in members) for count in exclusions]
        is_whole_table = all(
            shown or not count.included_count
            for count, shown in zip(exclusions, is_shown, strict=True)
        )
        for exclusion, shown in zip(exclusions, is_shown, strict=True):
            if cohort is not None and exclusion.key:
                exclusion = exclusion._replace(key=exclusion.key._replace(group=cohort))
            if shown or is_whole_table:
                selected.append(exclusion)
    return selected


def _count_complete_table(samples: Sequence[Rows]) -> list[ExclusionCount]:
    """Return the counts of a cohort that has no missing value, beside one that has."""
    sizes = {}
    for sample in samples:
        model, run = sample.origin.layer or ("", None)
        key = CurveKey(model or "", col=sample.key.col, row=sample.key.row, run=run)
        sizes[key] = sample.n_cases
    return [ExclusionCount(key, size, 0, frozendict()) for key, size in sizes.items()]


def _has_shared_cases(samples: Iterable[Rows]) -> bool:
    ids_by_subgroup = {
        sample.key._replace(label=None).untimed.subset: sample.case
        for sample in samples
        if sample.case is not None and sample.origin.cohort is None
    }
    if len(ids_by_subgroup) < 2:
        return False
    case_ids = np.concatenate(list(ids_by_subgroup.values())).tolist()
    return len(set(case_ids)) < len(case_ids)
