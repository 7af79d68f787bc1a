"""How often each row is drawn in a bootstrap resample."""

import math
from functools import lru_cache

import numpy as np

from rocplots.inputs import Array

#: Rows of up to this many cases are drawn from a table.
_MOST_TABULATED = 16
_TABLE_SIZE = 2**16


class Multinomial:
    """Draws with replacement of as many cases as there are, counted by row.

    Independent Poisson counts are multinomial given their total. So each row gets one with a mean
    just under its number of cases, looked up from raw random bits, and the resample is then topped
    up to its exact size. That is many times quicker than a binomial draw for each row, which is
    kept for rows that stand for many cases each, so that the cost follows the rows.
    """

    def __init__(self, n_rows: int, counts: Array | None = None) -> None:
        self._n_rows = n_rows
        self._n_cases = n_rows if counts is None else int(counts.sum())
        self._shares = self._row_of_case = None
        if counts is not None and self._n_cases > min(_MOST_TABULATED * n_rows, 2**30):
            self._shares = counts / self._n_cases
            return
        if counts is not None:
            self._row_of_case = np.repeat(np.arange(n_rows, dtype=np.int32), counts)
        # The total then overshoots about once in 160 resamples, which are drawn again.
        self._rate = max(0.0, 1 - 2.5 / math.sqrt(self._n_cases))
        sizes = np.ones(1, dtype=np.intp) if counts is None else counts
        self._large = np.flatnonzero(sizes > _MOST_TABULATED)
        self._large_means = self._rate * sizes[self._large]
        tabulated = np.where(sizes > _MOST_TABULATED, 1, sizes)
        self._offsets, self._most = (tabulated - 1) * _TABLE_SIZE, int(tabulated.max())

    def draw(self, generator: np.random.Generator, n_resamples: int) -> Array:
        """Return the times that each row came up, with one line for each resample."""
        if self._shares is not None:
            return generator.multinomial(self._n_cases, self._shares, n_resamples)
        size = n_resamples * self._n_rows
        bits = generator.bit_generator.random_raw(-(-size // 4)).view(np.uint16)[:size]
        places = bits.reshape(n_resamples, -1).astype(np.intp)
        if self._most > 1:
            places += self._offsets
        table = _poisson_table(self._rate, self._most)
        draws = table.take(places, mode="wrap").astype(np.int32)
        draws[:, self._large] = generator.poisson(
            self._large_means, (n_resamples, len(self._large))
        )
        self._top_up(generator, draws)
        return draws

    def _top_up(self, generator: np.random.Generator, draws: Array) -> None:
        shortfall = self._n_cases - draws.sum(axis=1, dtype=np.int32)
        for line in np.flatnonzero(shortfall < 0):
            draws[line], shortfall[line] = self.draw(generator, 1)[0], 0
        rows = generator.integers(self._n_cases, size=shortfall.sum())
        if self._row_of_case is not None:
            rows[:] = self._row_of_case[rows]
        rows += np.repeat(np.arange(0, draws.size, self._n_rows), shortfall)
        np.add.at(draws.ravel(), rows, np.int32(1))


@lru_cache(maxsize=64)
def _poisson_table(rate: float, most: int) -> Array:
    """Return the Poisson quantile of each 16-bit number, for 1 to `most` times `rate` in turn."""
    values = np.arange(4 * _MOST_TABULATED, dtype=np.uint8)
    means = rate * np.arange(1, most + 1)[:, None]
    chances = np.cumprod(np.hstack([np.exp(-means), means / values[1:]]), axis=1)
    ends = np.rint(np.cumsum(chances, axis=1) * _TABLE_SIZE).astype(np.intp)
    return np.repeat(np.tile(values, most), np.diff(ends, prepend=0).ravel())
