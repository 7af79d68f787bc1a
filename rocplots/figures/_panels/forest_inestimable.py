"""The rows of a forest plot for subgroups that have one class, and therefore no AUC."""

import math
from collections.abc import Callable, Iterable
from itertools import product

from rocplots.figures import _base as base
from rocplots.inputs import CurveKey, Sample, as_list, in_order
from rocplots.inputs.group_names import format_group_name
from rocplots.inputs.subgroups import find_inestimable
from rocplots.publish.tables.records import Record


def make_row_ranker(
    study: base.Study, options: base.Page, factors: Iterable[str]
) -> Callable[[CurveKey], tuple[float, ...]]:
    """Return the sort key of the rows, including those of the subgroups that have no AUC."""
    requested = (
        [] if options.order is None else list(map(format_group_name, as_list(options.order)))
    )
    orders = {factor: requested.copy() for factor in [None, *factors]}
    for sample in study.samples.values():
        orders[sample.key.factor] += sample.group_order or [sample.key.group or ""]

    def rank_key(key: CurveKey) -> tuple[float, ...]:
        order = orders[key.factor]
        group_index = order.index(key.group) if key.group in order else 0
        return list(orders).index(key.factor), group_index, key.horizon or 0

    return rank_key


def select_inestimable(study: base.Study) -> list[Sample]:
    """Return one sample for each subgroup of this panel that has no AUC, keyed within the panel."""
    panel_key = study.whole.keys[next(iter(study.long_names.values() or study.keys))]
    panel_fields = (
        [key_field for key_field in study.panel_parts if key_field != "model"]
        if study.parent
        else []
    )
    selected = {}
    for sample in find_inestimable(study.whole.samples.values()):
        if all(
            getattr(sample.key, key_field) == getattr(panel_key, key_field)
            for key_field in panel_fields
        ):
            key = sample.key._replace(**dict.fromkeys(panel_fields))
            selected[key.subset] = sample.keyed(key)
    return list(selected.values())


def add_inestimable(
    summary: list[Record],
    figure: base.FigureData,
    study: base.Study,
    rank_key: Callable[[CurveKey], tuple[float, ...]],
) -> list[Record]:
    """Return `summary` with a row for each model in each subgroup that has no AUC."""
    models = in_order(study.keys.values(), "model")
    records = []
    keys = dict(study.keys)
    for sample, model_name in product(select_inestimable(study), models):
        key = sample.key._replace(model=model_name, run=None)
        keys[name := key.name(len(models))] = key
        values = {"name": name, "n_pos": sample.positive_count, "auc": math.nan}
        if not sample.is_timed:
            values["n_neg"] = sample.n_cases - sample.positive_count
        records.append(Record(values, {"auc": study.say("Not estimable")}, summary[0].unprinted))
    if not records:
        return summary
    figure.keys = keys
    orders = {
        key_field: in_order(keys.values(), key_field) for key_field in ("row", "col", "model")
    }

    def rank_record(record: Record) -> tuple[float, ...]:
        key = keys[record.values["name"]]
        factor_index, *group_rank = rank_key(key)
        indexes = [order.index(getattr(key, key_field)) for key_field, order in orders.items()]
        return factor_index, *indexes, *group_rank

    return sorted([*summary, *records], key=rank_record)
