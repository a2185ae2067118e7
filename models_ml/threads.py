"""Every core, for work that releases the GIL. Processes are ruled out: Celery's tasks may not start any."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import lru_cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_THREADS = 8


@contextmanager
def thread_pool(most: int = MOST_THREADS) -> Iterator[ThreadPoolExecutor]:
    # BLAS's own threads would compete with these, and their number changes how sums are rounded.
    threads = min(most, os.cpu_count() or 1)
    with _libraries(len(sys.modules)).limit(limits=1), ThreadPoolExecutor(threads) as pool:
        yield pool


def in_threads(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """The result for each item, in order."""
    with thread_pool() as pool:
        return list(pool.map(work, items))


@lru_cache(maxsize=1)
def _libraries(modules_imported: int) -> ThreadpoolController:
    """Finding them takes longer than much of the work, and only an import can add one."""
    return ThreadpoolController()
