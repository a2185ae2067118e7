"""Whole nights on the corpus, through the command line."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import pandas as pd
import psutil

from benchmarks.harness import DATA, Comparison, Corpus, Timed
from nextstay.database import Queries
from nextstay.home import Home

SQL = Queries(__file__)
ARCHIVES = [DATA / f"tripadvisor-wang-{edition}.tar.xz" for edition in ("text", "dat")]
STAGES = FIRST, LATER = "The first night", "A night with 1% new reviews"


def first(corpus: Corpus) -> Comparison:
    """From an empty folder: making Postgres and compiling the kernels are part of it."""
    return night(FIRST, corpus.home, ARCHIVES)


def comparisons(corpus: Corpus) -> Iterator[Comparison]:
    reviews = as_table(corpus)
    newest = reviews.nlargest(len(reviews) // 100, "date")
    later = retold(newest, f"later{corpus.night.release_id}").assign(
        date=newest["date"] + (newest["date"].max() - newest["date"].min())
    )
    with tempfile.TemporaryDirectory() as folder:
        later.to_csv(file := Path(folder, "later.csv"), index=False)
        yield night(LATER, corpus.home, [file], "--source", "tripadvisor")


def as_table(corpus: Corpus) -> pd.DataFrame:
    """The corpus's reviews, as a user would export them."""
    history = corpus.night.bare_history
    reviews = corpus.home.database.frame(SQL["reviews"], release_id=corpus.night.release_id)
    return reviews.join(history.criteria.add_prefix("criterion:"))


def retold(reviews: pd.DataFrame, tag: str) -> pd.DataFrame:
    """The same reviews by other guests, each with one more word, so that no cache has seen them."""
    return reviews.assign(guest_id=reviews["guest_id"] + f"-{tag}", text=reviews["text"] + f" {tag}")


def night(stage: str, home: Home, files: Sequence[Path], *options: str) -> Comparison:
    """`add` and `run`. The memory is the command's peak plus that of Postgres."""
    adding, running = command(home, "add", *map(str, files), *options), command(home, "run")
    whole = Timed(None, adding.seconds + running.seconds, max(adding.peak_megabytes, running.peak_megabytes))
    steps = {row["stage"]: row["seconds"] for row in home.database.rows(SQL["steps"])}
    overhead = running.seconds - sum(steps.values())
    return Comparison(stage, whole, quality={"add": adding.seconds, "Airflow": overhead, **steps})


def command(home: Home, *arguments: str) -> Timed[None]:
    line = [sys.executable, "-m", "nextstay", "--home", str(home.path), *arguments]
    environment = os.environ | {"NUMBA_CACHE_DIR": str(home.path / "cache" / "numba")}
    started, peak, postgres_peak, next_look = time.perf_counter(), 0, 0, 1.0
    process = psutil.Popen(line, stdout=subprocess.DEVNULL, env=environment)
    while process.poll() is None:
        # Sampled, because the kernel's own peak starts from that of this process.
        peak = max(peak, process.memory_info().rss)
        if time.perf_counter() - started > next_look:
            postgres_peak, next_look = max(postgres_peak, _postgres_bytes(home)), next_look + 2
        time.sleep(0.01)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, line)
    return Timed(None, time.perf_counter() - started, (peak + postgres_peak) / 2**20)


def _postgres_bytes(home: Home) -> int:
    total = 0
    with suppress(OSError, IndexError, psutil.Error):
        server = psutil.Process(int((home.path / "postgres/data/postmaster.pid").read_text().split()[0]))
        for process in (server, *server.children()):
            with suppress(psutil.Error):
                total += process.memory_full_info().pss
    return total
