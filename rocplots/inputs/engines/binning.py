"""Counting one model's scores in bins, which are refined until its AUCs are close enough."""

from dataclasses import dataclass, replace
from functools import cached_property

import narwhals as nw
import numpy as np

from rocplots.inputs.arrays import Array, rows_by_code
from rocplots.inputs.engines.grid import Grid
from rocplots.inputs.engines.source import Counts, Source, cell_codes, column_of
from rocplots.inputs.errors import InputError, mention, setting
from rocplots.inputs.limits import MAX_COUNTS, MAX_PARTS, check_limit
from rocplots.inputs.tally import Tally

_MOST_PASSES = 6
_AIM = 0.8  # of the tolerance, if the classes were to overlap wholly
#: A bin may hold this share of the cases that lie beyond it in a tail, and these few more.
_TAIL_SHARE, _TAIL_SLACK = 0.01, 5
_NEW_KNOTS = 4
_MIN_GROWTH = 4  # of the steps, once a refined grid has missed the tolerance
_NO_ROWS = "No rows are left: each has a missing value, or a weight or count of 0."


@dataclass(frozen=True, eq=False)
class Binned:
    """`counts` has a row for each bin and combination of keys. A missing score is in bin -1."""

    source: Source
    grid: Grid
    counts: Counts
    bins: Array
    tally: Tally

    @cached_property
    def included_counts(self) -> Counts:
        """The rows of `counts` that have no missing value and some weight, with their "index"."""
        source, request = self.source, self.source.request
        amounts = ["n", *source.aliases([request.weight] if request.weight is not None else [])]
        counts = self.counts.with_row_index("index").drop_nulls([*source.keys, "low"])
        counts = counts.filter(*(nw.col(amount).cast(nw.Float64) > 0 for amount in amounts))
        if not len(counts):
            raise InputError(_NO_ROWS)
        return counts

    @cached_property
    def _complete(self) -> tuple[Counts, Array, Array, Array]:
        """The rows with no missing value, their bins, which are of one class, and their masses."""
        source, request = self.source, self.source.request
        numbered = self.included_counts
        mass = numbered["n"].to_numpy().astype(float)
        if request.weight is not None:
            mass *= column_of(numbered, source.alias[request.weight]).values
        is_first = cell_codes(numbered, source.aliases(request.labels)) == 0
        return numbered, self.bins[numbered["index"].to_numpy()], is_first, mass

    @cached_property
    def error_bound(self) -> float:
        """The largest of any curve, and of all the rows together."""
        counts, *columns = self._complete
        curves = cell_codes(counts, self.source.aliases(self.source.request.curves))
        check_limit(
            int(curves.max()) + 1, MAX_PARTS, "sets of rows", "Split them by fewer columns."
        )
        parts = [slice(None), *(rows_by_code(curves) if curves.any() else ())]
        return max(self.tally.error_bound(*(each[rows] for each in columns)) for rows in parts)

    @cached_property
    def shares(self) -> Array:
        """Each bin's share of the cases, with the two classes counting equally."""
        _, bins, is_first, mass = self._complete
        sides = [
            np.bincount(bins, mass * side, len(self.tally.low)) for side in (is_first, ~is_first)
        ]
        return np.asarray(np.mean([side / side.sum() for side in sides if side.any()], axis=0))

    def coarse_bins(self) -> Array:
        """Return the bins that would show on a log axis, or alone take much of the tolerance."""
        counts, bins, is_first, _ = self._complete
        excess = self.shares**2 / (self.source.request.tolerance / 4)
        for side in (is_first, ~is_first):
            cases = np.bincount(bins, counts["n"].to_numpy() * side, len(excess))
            beyond = np.minimum(cases.cumsum(), cases[::-1].cumsum()[::-1]) - cases
            excess = np.maximum(excess, cases / (_TAIL_SHARE * beyond + _TAIL_SLACK))
        coarse = np.flatnonzero((excess > 1) & (self.tally.low < self.tally.high))
        coarsest_first: Array = coarse[np.argsort(-excess[coarse])]
        return coarsest_first


def count_in_bins(source: Source, score: str, grid: Grid) -> Binned | None:
    """Count one score on `grid` or a coarser one, or return None if each has too many bins."""
    rows = source.rows.with_columns(source.mask_score(score).alias(score))
    ends = {"low": nw.col(score).min(), "high": nw.col(score).max()}
    for _ in range(3):
        binned = rows.with_columns(bin=grid.bins(nw.col(score)))
        if (counts := source.count(binned, [*source.keys, "bin"], MAX_COUNTS, **ends)) is not None:
            if source.has_forbidden_nulls(counts, [*source.keys, "low"]):
                source.check_missing(source.count_missing_patterns())
            return Binned(source, grid, counts, *_in_order(counts))
        grid = replace(grid, steps=min(grid.steps, MAX_COUNTS) / 16)
    return None


def _in_order(counts: Counts) -> tuple[Array, Tally]:
    """Return each row's bin, going by the scores found, so that no rounding can misplace one."""
    low, high = column_of(counts, "low"), column_of(counts, "high")
    rows = np.arange(len(counts)) if low.missing is None else np.flatnonzero(~low.missing)
    if not len(rows):
        raise InputError(_NO_ROWS)
    rows = rows[np.argsort(counts["bin"].to_numpy()[rows])]
    numbers = counts["bin"].to_numpy()[rows]
    reached = np.maximum.accumulate(high.values[rows])
    remaining = np.minimum.accumulate(low.values[rows][::-1])[::-1]
    is_new = np.append(True, (numbers[1:] != numbers[:-1]) & (remaining[1:] > reached[:-1]))
    bins = np.full(len(counts), -1)
    bins[rows] = is_new.cumsum() - 1
    return bins, Tally(remaining[is_new], reached[np.roll(is_new, -1)])


def first_pass(source: Source, score: str, first_rows: Counts) -> Binned:
    """Count on a grid that suits the first rows of the table."""
    edges = np.array(source.request.thresholds)
    # A threshold is compared in the precision of the scores.
    edges = edges.astype(np.float32) if source.types[score] == nw.Float32 else edges
    grid, column = Grid((0.0,), tuple(edges.tolist())), column_of(first_rows, score)
    if len(values := column.present().values):
        rows = column.present_rows
        labels = cell_codes(first_rows, source.aliases(source.request.labels))[rows]
        cases = first_rows["n"].to_numpy()[rows].astype(float)
        mass = cases / np.maximum(np.bincount(labels, cases), 1)[labels]
        scores, places = np.unique(values, return_inverse=True)
        shares = np.bincount(places, mass / max(mass.sum(), 1))
        grid = _planned(grid, [], scores, shares, _AIM * source.request.tolerance)
    if (binned := count_in_bins(source, score, grid)) is None:
        raise source.create_cardinality_error()
    return binned


def _planned(grid: Grid, knots: list[float], scores: Array, shares: Array, aim: float) -> Grid:
    finite = np.isfinite(scores := scores.astype(float))
    if not finite.any():
        return grid
    scores, shares = scores[finite], shares[finite]
    every = (each for each in [*scores[[0, -1]].tolist(), *knots] if np.isfinite(each))
    return replace(grid, knots=tuple(dict.fromkeys(every))).suited_to(scores, shares, aim)


def refined(found: Binned, score: str) -> Binned:
    """Count again on better grids, until no bin is coarse and the error is within the tolerance."""
    source, tolerance, knots = found.source, found.source.request.tolerance, list[float]()
    for pass_index in range(_MOST_PASSES - 1):
        tally, coarse = found.tally, found.coarse_bins()[:_NEW_KNOTS]
        if found.error_bound < tolerance and not len(coarse):
            return found
        knots += tally.low[coarse].astype(float).tolist()
        # A group whose scores lie closer together than those of the whole table needs finer bins.
        pooled = (found.shares**2)[tally.low < tally.high].sum() / 2
        aim = _AIM * tolerance / max(found.error_bound / pooled, 1)
        grid = _planned(found.grid, knots, tally.low, found.shares, aim)
        # The counts cannot show how fine a grid the inside of a coarse bin needs.
        grid = replace(grid, steps=max(grid.steps, 0.1 / tolerance)) if len(coarse) else grid
        if pass_index and found.error_bound >= tolerance:
            # A small group's bound falls in jumps, so a plan for its expected value can stall.
            grid = replace(grid, steps=max(grid.steps, _MIN_GROWTH * found.grid.steps))
        if (recounted := count_in_bins(source, score, grid)) is None:
            break
        found = recounted
    if found.error_bound < tolerance:
        return found
    larger_tolerance = float(f"{min(3 * found.error_bound, 0.5):.1g}")
    raise InputError(
        f"The bins that fit in memory leave an AUC uncertain by {found.error_bound:.2g}, which is "
        f"over {mention('auc_error')}. Pass {setting('auc_error', larger_tolerance)}, or split the "
        "rows into fewer groups."
    )
