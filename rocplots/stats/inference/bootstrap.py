"""The one resampling engine: any statistic, over seeded blocks of resamples, on threads."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from numbers import Integral
from time import monotonic
from typing import cast

import numpy as np
lazy from tqdm import tqdm

from rocplots import references
from rocplots.inputs import (
    Array,
    MulticlassSample,
    Rows,
    check_limit,
    check_resampling,
    rows_by_code,
    setting,
)
from rocplots.inputs.limits import MAX_REPLICATES
from rocplots.stats._core.parallel import map_in_threads
from rocplots.stats._core.strata import Stratum
from rocplots.stats.inference.multinomial import Multinomial
from rocplots.stats.methods import Method

type Seed = int | np.random.Generator | None

#: A block holds about this many entries, so that threads seldom wait on each other.
_BLOCK_ENTRIES = 2**19
_MOST_PER_BLOCK = 250
_SECONDS_BEFORE_PROGRESS = 2.0


def resample(
    groups: Sequence[Stratum],
    statistic: Callable[..., Array],
    n_boot: int,
    rng: Seed,
    n_jobs: int | None,
) -> Array:
    """Return a statistic of each of `n_boot` resamples, which `n_jobs` does not change.

    Cases are drawn within each group, so that its size stays fixed. If the rows have clusters,
    whole clusters are drawn across all groups; a group can then come out empty, and the
    statistic should give NaN, which `percentile_limits` skips.

    `statistic` takes one array per group, of shape (resamples, rows): the times that each row was
    drawn, times its sampling weight. These may be 32-bit integers, so multiply them as floats. It
    returns one entry per resample, and runs on several threads with division warnings off.
    """
    check_resampling(n_boot, rng)
    entropy = int(np.random.default_rng(rng).integers(2**63))
    draw = _cluster_drawer(groups) if groups[0].cluster is not None else _case_drawer(groups)
    n_rows = sum(group.n_rows for group in groups)
    per_block = min(max(_BLOCK_ENTRIES // n_rows, 1), _MOST_PER_BLOCK)

    def run_block(first: int) -> Array:
        seed = np.random.SeedSequence(entropy, spawn_key=(first,))
        masses = draw(np.random.Generator(np.random.SFC64(seed)), min(per_block, n_boot - first))
        with np.errstate(divide="ignore", invalid="ignore"):
            # A copy, since a view would keep the whole block in memory.
            found = np.array(statistic(*masses))
        remedy = f"Each keeps {found[0].size:,} numbers here. Lower {setting('n_boot')}."
        check_limit(n_boot, MAX_REPLICATES // max(found[0].size, 1), "resamples", remedy)
        return found

    blocks = map_in_threads(run_block, range(0, n_boot, per_block), n_jobs, n_rows * n_boot)
    return np.concatenate(list(_with_progress(blocks, n_boot)))


def resample_rows(
    sample: MulticlassSample, statistic: Callable[[Array], Array], n_boot: int, rng: Seed
) -> Array:
    """Like `resample` by class, for a statistic of one float array over all rows in their order."""
    classes, strata = sample.codes, rows_by_code(sample.codes)
    members = [rows for rows in strata if len(rows)]
    position = np.empty(len(classes), dtype=np.intp)
    position[np.concatenate(members)] = np.arange(len(classes))

    def in_row_order(*masses: Array) -> Array:
        return statistic(np.concatenate(masses, axis=1, dtype=np.float64).take(position, axis=1))

    return resample(
        [Stratum.of(sample, rows) for rows in members], in_row_order, n_boot, rng, sample.n_jobs
    )


def percentile_limits(replicates: Array, level: float) -> tuple[Array, Array]:
    """Return percentile limits along the first axis, skipping resamples that gave NaN."""
    ordered = np.sort(replicates, axis=0)
    last = np.maximum((~np.isnan(ordered)).sum(axis=0) - 1, 0)
    limits = []
    for share in ((1 - level) / 2, (1 + level) / 2):
        place = np.asarray(share * last)
        below, above = (
            np.take_along_axis(ordered, nearest(place).astype(np.intp)[None], axis=0)[0]
            for nearest in (np.floor, np.ceil)
        )
        with np.errstate(invalid="ignore"):
            between = below + (above - below) * (place % 1)
        # An infinite value cannot be interpolated, and is then the limit itself.
        limits.append(np.where(np.isinf(below), below, np.where(np.isinf(above), above, between)))
    return limits[0], limits[1]


def fixed_seed(rng: Seed) -> int:
    """Return a seed for resamples that are drawn later, which nothing can change meanwhile."""
    is_fixed = isinstance(rng, Integral)
    return cast(int, rng) if is_fixed else int(np.random.default_rng(rng).integers(2**63))


def bootstrap_method(
    sample: Rows, n_boot: int, use: str = "percentile", *, stratified: bool = True
) -> Method:
    """Return the record of the resampling that `sample` gets, and of the `use` made of it."""
    method = Method("bootstrap", (references.EFRON_TIBSHIRANI,))
    if sample.cluster is not None:
        method = Method("cluster bootstrap", (*method.references, references.FIELD_WELSH))
    elif stratified and not sample.is_timed:
        method = method.adding("stratified")
    return method.adding(use, n_boot=n_boot)


type _Drawer = Callable[[np.random.Generator, int], list[Array]]


def _case_drawer(groups: Sequence[Stratum]) -> _Drawer:
    urns = [Multinomial(group.n_rows, group.counts) for group in groups]

    def draw(generator: np.random.Generator, size: int) -> list[Array]:
        return [
            draws if group.sample_weight is None else draws * group.sample_weight
            for group, draws in zip(
                groups, (urn.draw(generator, size) for urn in urns), strict=True
            )
        ]

    return draw


def _cluster_drawer(groups: Sequence[Stratum]) -> _Drawer:
    codes = [group.cluster for group in groups if group.cluster is not None]
    n_codes = max(int(cluster.max()) for cluster in codes) + 1
    n_groups, home = np.zeros(n_codes, np.intp), np.zeros(n_codes, np.intp)
    for position, cluster in enumerate(codes):
        n_groups[cluster] += 1
        home[cluster] = position
    # Where no cluster spans two groups, each group can keep its number of clusters.
    if n_groups.max() > 1:
        home[:] = 0
    present = np.flatnonzero(n_groups)
    place = np.zeros(n_codes, np.intp)
    place[present[np.argsort(home[present], kind="stable")]] = np.arange(len(present))
    urns = [Multinomial(size) for size in np.bincount(home[present]).tolist()]
    places = [place[cluster] for cluster in codes]

    def draw(generator: np.random.Generator, size: int) -> list[Array]:
        draws = np.concatenate([urn.draw(generator, size) for urn in urns], axis=1)
        return [
            draws.take(where, axis=1) * group.mass
            for group, where in zip(groups, places, strict=True)
        ]

    return draw


def _with_progress(blocks: Iterable[Array], total: int) -> Iterator[Array]:
    """Pass blocks on, with a progress bar once they have taken long and someone is watching."""
    start, done, bar = monotonic(), 0, None
    try:
        for block in blocks:
            done += len(block)
            if bar is not None:
                bar.update(len(block))
            elif monotonic() - start > _SECONDS_BEFORE_PROGRESS and _is_watched():
                bar = tqdm(desc="Resampling", total=total, initial=done, leave=False)
            yield block
    finally:
        if bar is not None:
            bar.close()


def _is_watched() -> bool:
    in_notebook = type(sys.stderr).__module__.startswith("ipykernel")
    return in_notebook or (sys.stderr is not None and sys.stderr.isatty())
