"""Every command, SQL function, endpoint and page that a user waits for, on one home."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from typing import Any

import httpx
import numpy as np

from benchmarks.harness import Comparison, Corpus
from benchmarks.nights import command
from benchmarks.web import serving
from nextstay.database import Queries
from nextstay.database.reader import reader
from nextstay.home import LOOPBACK, Home

SQL = Queries(__file__)
SECONDS_EACH = 3
COMMANDS = (
    "--help",
    "status",
    "sources",
    "releases",
    "url",
    "recommend {guest_id}",
    "withdraw {hotel_id} --undo",
)
ADDRESSES = {
    "/api/recommendations": ("guest_id", "destination"),
    "/api/prediction": ("guest_id", "hotel_id"),
    "/api/explanation": ("guest_id", "hotel_id"),
    "/api/hotels": ("destination",),
    "/api/similar-hotels": ("hotel_id",),
    "/api/destinations": (),
    "/": ("q",),
    "/guest": ("guest_id",),
    "/visitor": ("destination",),
    "/hotel": ("hotel_id",),
    "/release": (),
}
Case = dict[str, str]


def comparisons(corpus: Corpus) -> Iterator[Comparison]:
    return on(corpus.home, "the corpus")


def on(home: Home, name: str) -> Iterator[Comparison]:
    """Milliseconds: the p95 over random stays, and then the time for the largest guest and hotel."""
    cases, (largest,) = home.database.rows(SQL["random_cases"]), home.database.rows(SQL["largest_case"])

    def measure(call: Callable[[Case], Any]) -> str:
        call(cases[0])
        usual, worst = np.quantile(_milliseconds(call, cases), 0.95), min(_milliseconds(call, [largest] * 2))
        return f"{usual:.1f} / {worst:.1f}"

    def run(line: str, case: Case) -> None:
        command(home, *(word.format(**case) for word in line.split()))

    yield Comparison(f"Commands on {name}", quality={line: measure(partial(run, line)) for line in COMMANDS})
    with closing(reader(home.database).connect()) as session:
        session.autocommit = True
        queries = {label: query for label, query in SQL.items() if not label.endswith(("_cases", "_case"))}
        timings = {
            label: measure(partial(session.cursor().execute, query)) for label, query in queries.items()
        }
        yield Comparison(f"SQL on {name}", quality={**timings})
    headers = {"Authorization": f"Bearer {home.secret('api_token')}"}
    with (
        serving(home) as port,
        httpx.Client(base_url=f"http://{LOOPBACK}:{port}", headers=headers, timeout=60) as web,
    ):

        def get(address: str, case: Case) -> None:
            web.get(address, params={key: case[key] for key in ADDRESSES[address]}).raise_for_status()

        yield Comparison(f"HTTP on {name}", quality={path: measure(partial(get, path)) for path in ADDRESSES})


def _milliseconds(call: Callable[[Case], Any], cases: list[Case]) -> list[float]:
    deadline, taken = time.perf_counter() + SECONDS_EACH, []
    for case in cases:
        started = time.perf_counter()
        call(case)
        taken.append(1000 * (time.perf_counter() - started))
        if time.perf_counter() > deadline:
            break
    return taken
