"""Every core, for work that releases the GIL. Processes are ruled out: Celery's tasks may not start any."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from threadpoolctl import threadpool_limits

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_THREADS = 8


@contextmanager
def thread_pool() -> Iterator[ThreadPoolExecutor]:
    # BLAS's own threads would compete with these, and their number changes how sums are rounded.
    with threadpool_limits(1), ThreadPoolExecutor(min(MOST_THREADS, os.cpu_count() or 1)) as pool:
        yield pool


def in_threads(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """The result for each item, in order."""
    with thread_pool() as pool:
        return list(pool.map(work, items))
