"""Several models that were counted one at a time: as one table, and how they vary together.

Jointly, the bins of two models are about as many as the rows. So the engine joins each row to its
placement value in each model, and only the sums that DeLong's covariance needs come back.
"""

from collections.abc import Sequence
from itertools import combinations_with_replacement
from typing import Any

import narwhals as nw
import numpy as np

from rocplots.inputs.arrays import EXACT_INTEGERS, Array, plain
from rocplots.inputs.engines.binning import Binned
from rocplots.inputs.engines.request import COLLECT
from rocplots.inputs.engines.source import HAS_COUNT, Counts, collect
from rocplots.inputs.errors import InputError, mention

#: Keeps the terms of a checksum small, so that their sum is exact in any order.
_CHECKSUM_MODULUS = 1021


def align_models(models: Sequence[Binned], cells: Sequence[Array]) -> tuple[list[Array], Array]:
    """Return row indices into each model's counts, and their cases, that make one table.

    Its rows agree in their cells, and each model has its own counts. They are not the true pairs.
    """
    orders = [np.lexsort((model.bins, codes)) for model, codes in zip(models, cells, strict=True)]
    model_ends = [
        model.counts["n"].to_numpy().astype(np.int64)[order].cumsum()
        for model, order in zip(models, orders, strict=True)
    ]
    all_ends = np.unique(np.concatenate(model_ends))
    all_ends = all_ends[all_ends > 0]
    pairs = zip(orders, model_ends, strict=True)
    return [order[ends.searchsorted(all_ends)] for order, ends in pairs], np.diff(
        all_ends, prepend=0
    )


def sum_over_rows(models: Sequence[Binned]) -> Counts:
    """Scan all models together, and return sums for each combination of keys.

    They are the cases that have every score, a checksum of each model's bins and, without weights
    or clusters, the placement values and their products.
    """
    source = models[0].source
    bins = {
        f"bin{index}": model.grid.bins(source.mask_score(score))
        for index, (model, score) in enumerate(zip(models, source.scores, strict=True))
    }
    # A filter or an inner join could make the planner take the rows for few, and hold them all.
    rows = source.rows.with_columns(
        n=nw.when(source.lacks_score).then(0.0).otherwise(nw.col("n")), **bins
    )
    terms = {f"checksum{index}": _hash_bins(name) for index, name in enumerate(bins)}
    if not source.request.others:
        rows, placements = _join_placements(rows, models)
        terms |= {f"sum{index}": nw.col("n") * value for index, value in enumerate(placements)}
        for a, b in combinations_with_replacement(range(len(models)), 2):
            terms[f"sum{a}_{b}"] = nw.col("n") * placements[a] * placements[b]
    groups = rows.select(*source.keys, "n", **terms).group_by(*source.keys)
    return collect(
        groups.agg(nw.col("n", *terms).sum()).with_columns(nw.col(*terms).fill_null(0.0))
    )


def _hash_bins(name: str) -> nw.Expr:
    magnitude = nw.col(name).fill_null(0.0).abs().clip(0.0, float(EXACT_INTEGERS))
    return nw.col("n") * (magnitude.cast(nw.Int64) % _CHECKSUM_MODULUS).cast(nw.Float64)


def _join_placements(
    rows: nw.LazyFrame[Any], models: Sequence[Binned]
) -> tuple[nw.LazyFrame[Any], list[nw.Expr]]:
    """Return `rows` with further columns, and each model's unscaled placement value."""
    source = models[0].source
    curves, [label] = source.aliases(source.request.curves), source.aliases(source.request.labels)
    is_first = nw.col(label) == plain(models[0].included_counts[label][0])
    # A row that lacks its label or its count gives null, and has no part in the placements.
    amount = nw.col("n") * nw.col(HAS_COUNT) if HAS_COUNT in source.keys else nw.col("n")
    cases = {
        "first": amount * is_first.cast(nw.Float64),
        "other": amount * (~is_first).cast(nw.Float64),
    }
    joined, placements = rows, []
    for index, model in enumerate(models):
        join_keys = [*curves, f"bin{index}"]
        sizes = rows.with_columns(**cases).group_by(*join_keys).agg(nw.col(*cases).sum())
        ranks = {
            f"{name}{index}": nw.col(name).cum_sum().over(*curves, order_by=join_keys[-1])
            - nw.col(name) / 2
            for name in cases
        }
        # `model.counts` has these same bins, so the limit removes none. It tells the engine which
        # side of the join is the small one.
        lookup = sizes.drop_nulls().select(*join_keys, **ranks).head(len(model.counts))
        joined = joined.join(lookup, on=join_keys, how="left")
        placements.append(
            nw.when(is_first).then(nw.col(f"other{index}")).otherwise(nw.col(f"first{index}"))
        )
    return joined, placements


def check_scans_agree(
    models: Sequence[Binned], cells: Sequence[Array], sums: Counts, sum_cells: Array
) -> None:
    """Raise unless each model's own scan found the rows that `sum_over_rows` found."""
    cell_count = max(codes.max() for codes in (*cells, sum_cells)) + 1
    expected_cases = np.bincount(cells[0], models[0].counts["n"].to_numpy(), cell_count)
    for index, (model, codes) in enumerate(zip(models, cells, strict=True)):
        cases = model.counts["n"].to_numpy()
        hashes = model.counts.select(_hash_bins("bin"))["n"].to_numpy()
        pairs = [
            (np.bincount(codes, cases, cell_count), expected_cases),
            *(
                (
                    np.bincount(codes, values * (model.bins >= 0), cell_count),
                    np.bincount(sum_cells, sums[name].to_numpy(), cell_count),
                )
                for name, values in {"n": cases, f"checksum{index}": hashes}.items()
            ),
        ]
        if not all(np.allclose(*pair, rtol=1e-13, atol=0) for pair in pairs):
            raise InputError(
                f"{mention('data')} gave different rows in two scans, as a query with random() or "
                f"a sample does. Write it to a table or a Parquet file, and pass that.{COLLECT}"
            )


def compute_correlations(sums: Counts, model_count: int) -> Array:
    """Return the models' correlation matrix for each row of `sum_over_rows`."""
    cases = np.maximum(sums["n"].to_numpy(), 1)
    means = [sums[f"sum{index}"].to_numpy() / cases for index in range(model_count)]
    covariance = np.empty((len(sums), model_count, model_count))
    for a, b in combinations_with_replacement(range(model_count), 2):
        product = sums[f"sum{a}_{b}"].to_numpy() / cases - means[a] * means[b]
        covariance[:, a, b] = covariance[:, b, a] = product
    deviations = np.sqrt(np.maximum(np.diagonal(covariance, axis1=1, axis2=2), 0))
    scale = deviations[:, :, None] * deviations[:, None, :]
    correlations = np.divide(covariance, scale, out=np.zeros_like(scale), where=scale > 0)
    return np.asarray(np.where(np.eye(model_count), 1, correlations.clip(-1, 1)))
