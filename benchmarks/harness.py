"""What the benchmarks share: the corpus, a stopwatch, and the shape of a result."""

import os
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar

import pandas as pd
import psutil

from nextstay.database import Queries
from nextstay.home import Home
from nextstay.night import Night

SQL = Queries(__file__)
DATA = Path(os.environ.get("NEXTSTAY_TEST_DATA", "data")).resolve()
Result = TypeVar("Result")


@dataclass(frozen=True)
class Corpus:
    """A home with a published release of the corpus."""

    home: Home
    data: Path = DATA

    @cached_property
    def night(self) -> Night:
        return Night.current(self.home)

    @cached_property
    def texts(self) -> pd.DataFrame:
        """`text` and `is_stub`; rows follow the history's stays."""
        return self.home.database.frame(SQL["texts"], release_id=self.night.release_id)


@dataclass(frozen=True)
class Timed(Generic[Result]):
    result: Result
    seconds: float
    peak_megabytes: float
    """How far the process's memory rose above where it started."""


@dataclass(frozen=True)
class Comparison:
    """One row of the report. A row with no peer only states figures."""

    stage: str
    ours: Timed[Any] | None = None
    peer: Timed[Any] | None = None
    peer_name: str = ""
    quality: dict[str, float | str] = field(default_factory=dict)
    stock_seconds: float = 0
    """What this stage adds to the time of the stock stack."""


def timed(work: Callable[[], Result]) -> Timed[Result]:
    process, done = psutil.Process(), threading.Event()
    samples = [process.memory_info().rss]

    def watch() -> None:
        while not done.wait(0.05):
            samples.append(process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    started = time.perf_counter()
    try:
        result = work()
    finally:
        done.set()
    return Timed(result, time.perf_counter() - started, (max(samples) - samples[0]) / 2**20)


def wait_until(condition: Callable[[], Result], seconds: float = 300) -> Result:
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"it did not happen in {seconds} s")
        time.sleep(0.02)
    return outcome
