"""``train=``: the training cohort, and its rows pooled over subgroups and panels."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple

import numpy as np

from rocplots.inputs.arrays import Array, read_only
from rocplots.inputs.errors import InputError, in_python, mention, setting
from rocplots.inputs.follow_up import sort_by_time
from rocplots.inputs.group_names import format_group_name
from rocplots.inputs.keys import CurveKey
from rocplots.inputs.options import listing, short_repr
from rocplots.inputs.study import Sample
from rocplots.inputs.subgroups import find_inestimable

#: The value of ``paired=``, or "unsupported" for a function without that parameter.
type Paired = bool | Literal["unsupported"] | None

_SUBSET_FIELDS = ("group", "col", "row")


class TrainingCohort(NamedTuple):
    """The rows whose `CurveKey` has the value `name` in `key_field`."""

    key_field: str
    name: str

    @classmethod
    def from_samples(cls, samples: Collection[Sample], train: Any) -> TrainingCohort:
        """Return the cohort that ``train=`` names among the groups and panels of `samples`."""
        keys, name = [sample.key for sample in samples], format_group_name(train)
        values = {field: [getattr(key, field) for key in keys] for field in _SUBSET_FIELDS}
        key_fields = [field for field in _SUBSET_FIELDS if name in values[field]]
        if len(key_fields) == 1:
            return cls(key_fields[0], name)
        if key_fields:
            raise InputError(
                f"{setting('train', name)} is ambiguous: two of {mention('by')}, {mention('col')} "
                f"and {mention('row')} have that value. Rename it in one of the columns."
            )
        if any(name in sample.key.subset for sample in find_inestimable(samples)):
            raise InputError(
                f"{setting('train', name)} has no group with both positive and negative cases, so "
                "nothing can be fitted or chosen there. Name a cohort that has both."
            )
        choices = dict.fromkeys(value for field in values for value in values[field] if value)
        hint = f"Pass one of {listing(choices)}, or pass" if choices else "Pass"
        raise InputError(
            f"{mention('train')} must name a group or panel; got {name!r}. {hint} the column "
            f"that contains {name!r} as {setting('col')}."
        )

    def contains(self, key: CurveKey) -> bool:
        """Tell whether the rows of the curve with `key` are training rows."""
        return bool(getattr(key, self.key_field) == self.name)

    def get_pooled_key(self, key: CurveKey) -> CurveKey:
        """Return the key of all training rows, for the model and horizon of `key`."""
        subset: dict[str, Any] = dict.fromkeys(_SUBSET_FIELDS) | {self.key_field: self.name}
        return key._replace(run=None, **subset)


def check_disjoint_cases(
    samples: Collection[Sample], train: Any, paired: Paired = "unsupported"
) -> None:
    """Raise an `InputError` if a model has a ``case=`` ID inside and outside of ``train=``."""
    if train is None or paired is False:
        return
    cohort = TrainingCohort.from_samples(samples, train)
    ids: dict[tuple[str, str | None], tuple[set[Any], set[Any]]] = {}
    for sample in [*samples, *find_inestimable(samples)]:
        for run_name, run in (sample.runs or {sample.key.run: sample}).items():
            if run.case is not None:
                inside, outside = ids.setdefault((sample.key.model, run_name), (set(), set()))
                (inside if cohort.contains(sample.key) else outside).update(run.case.tolist())
    for inside, outside in ids.values():
        if shared_ids := inside & outside:
            hint = " Or pass paired=False, which ignores the IDs and makes all tests unpaired."
            raise InputError(
                f"{setting('train', cohort.name)} shares {len(shared_ids):,} of its "
                f"{mention('case')} IDs with another cohort, such as "
                f"{short_repr(min(shared_ids, key=str))}, so the validation is not independent. "
                "Remove those cases from one cohort or, if they are different cases, give them "
                f"different IDs.{'' if paired == 'unsupported' else in_python(hint)}"
            )


def pool_samples(samples: Sequence[Sample], key: CurveKey) -> Sample:
    """Concatenate the rows of one model and run in several subgroups, as a sample with `key`."""
    first = samples[0]
    if len(samples) == 1:
        return first
    columns: dict[str, Any] = {
        name: _concatenate([getattr(sample, name) for sample in samples])
        for name in ("positive", "score", "counts")
    }
    if first.weighted:
        max_scale = max(sample.weight_scale for sample in samples)
        columns["weight_scale"] = max_scale
        columns["sample_weight"] = _concatenate(
            [np.multiply(s.sample_weight, s.weight_scale / max_scale) for s in samples]  # type: ignore[arg-type]
        )
    extra = {
        name: read_only(np.concatenate([sample.extra[name] for sample in samples]))
        for name in first.extra
    }
    origin = first.origin._replace(part=("pooled", *key.subset))
    pooled = replace(first, **columns, **_get_cluster_fields(samples), case=None, origin=origin)
    pooled = replace(pooled, extra=frozendict(extra)).keyed(key)
    # Both branches rescale the weights to a mean of 1.
    return sort_by_time(pooled) if pooled.is_timed else replace(pooled, **pooled.row_fields())


def _concatenate(arrays: Sequence[Any]) -> Array | None:
    return None if arrays[0] is None else read_only(np.concatenate(arrays))


def _get_cluster_fields(samples: Sequence[Sample]) -> Mapping[str, Any]:
    """Recode the clusters. Without any, the rows of a case in several panels form one."""
    has_clusters = samples[0].cluster is not None
    ids = _concatenate([sample.cluster_ids if has_clusters else sample.case for sample in samples])
    if ids is None:
        return {}
    unique_ids, codes = np.unique(ids, return_inverse=True)
    if not has_clusters and len(unique_ids) == len(ids):
        return {}
    return {"cluster": read_only(codes), "cluster_id": unique_ids}
