"""Threads, as many as ``n_jobs=`` allows."""

import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np

_MOST_THREADS = 8
#: With fewer rows than this, starting threads costs more than it saves.
_ROWS_WORTH_A_THREAD = 150_000


def thread_count(n_jobs: int | None) -> int:
    """Read `n_jobs` as joblib does, except that None is one thread only in a worker of joblib."""
    cpu_count = os.process_cpu_count() or 1
    if n_jobs is not None:
        return int(n_jobs) if n_jobs > 0 else max(cpu_count + 1 + int(n_jobs), 1)
    joblib = sys.modules.get("joblib")
    is_worker = joblib and joblib.parallel.get_active_backend()[0].nesting_level
    return 1 if is_worker else min(cpu_count, _MOST_THREADS)


def map_in_threads[Item, Outcome](
    function: Callable[[Item], Outcome], items: Iterable[Item], n_jobs: int | None, n_rows: float
) -> Iterator[Outcome]:
    """Apply `function` to each item, on threads if the work covers many rows in all."""
    if n_rows >= _ROWS_WORTH_A_THREAD:
        _reuse_freed_memory()
    is_nested = threading.current_thread().name.startswith(__name__)
    if is_nested or n_rows < _ROWS_WORTH_A_THREAD or (count := thread_count(n_jobs)) == 1:
        yield from map(function, items)
        return
    pool = ThreadPoolExecutor(count, thread_name_prefix=__name__)
    try:
        yield from pool.map(function, items)
    finally:
        pool.shutdown(cancel_futures=True)


@cache
def _reuse_freed_memory() -> None:
    """Free one large array, untouched, so that later temporary arrays reuse their memory.

    Until it has seen one, glibc hands each freed array back to the system, and faulting those
    pages in again takes as long as the resampling itself. Elsewhere this has no effect.
    """
    np.empty(30_000_000, dtype=np.uint8)
