"""The API under load on loopback: its rate and delay, and what it answers through publishes and a restart."""

import json
import random
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from typing import NamedTuple

import numpy as np

from benchmarks.harness import Comparison, Corpus, wait_until
from nextstay.database import Queries
from nextstay.home import LOOPBACK, Home
from nextstay.releases.switch import publish
from nextstay.services import postgres, processes, stack
from nextstay.web.rendering import link

SQL = Queries(__file__)
CLIENTS = 4
SECONDS = 10


class Answer(NamedTuple):
    status: int
    seconds: float
    release_ids: frozenset[int]
    """Those that the reply and each of its rows name."""


@contextmanager
def load(port: int, token: str, paths: list[str]) -> Iterator[list[Answer]]:
    """Ask without a pause from several clients while the block runs. The list fills as they are answered."""
    answers: list[Answer] = []
    done = threading.Event()

    def ask(seed: int) -> None:
        choices = random.Random(seed)
        with closing(HTTPConnection(LOOPBACK, port, timeout=60)) as connection:
            while not done.is_set():
                started = time.perf_counter()
                connection.request("GET", choices.choice(paths), headers={"Authorization": f"Bearer {token}"})
                reply = connection.getresponse()
                body = json.loads(reply.read())
                parts = [body, *body["recommendations"]] if reply.status == 200 else []
                named = frozenset(part["release_id"] for part in parts)
                answers.append(Answer(reply.status, time.perf_counter() - started, named))

    with ThreadPoolExecutor(CLIENTS) as threads:
        clients = [threads.submit(ask, seed) for seed in range(CLIENTS)]
        try:
            yield answers
        finally:
            done.set()
        for client in clients:
            client.result()


def wait_for_release(answers: list[Answer], release_id: int) -> None:
    """Until a reply from now on names it."""
    seen = len(answers)
    wait_until(lambda: any(release_id in answer.release_ids for answer in answers[seen:]))


def comparisons(corpus: Corpus) -> Iterator[Comparison]:
    home = corpus.home
    if len(home.database.rows(SQL["releases"])) < 2:
        subprocess.run([sys.executable, "-m", "nextstay", "--home", str(home.path), "run"], check=True)
    wishes = home.database.rows(SQL["wishes"])
    within = [link("/api/recommendations", **wish) for wish in wishes]
    anywhere = [link("/api/recommendations", guest_id=wish["guest_id"]) for wish in wishes]
    with serving(home) as port:
        for scope, paths in (("in a destination", within), ("over the catalogue", anywhere)):
            with load(port, home.secret("api_token"), paths) as answers:
                time.sleep(SECONDS)
            median, p95 = np.percentile([1000 * answer.seconds for answer in answers], [50, 95])
            figures = {"replies a second": len(answers) / SECONDS, "median ms": median, "p95 ms": p95}
            yield Comparison(f"API: a guest's list {scope}", quality={**figures, **_faults(answers)})
        yield Comparison("API through 20 publishes and a restart", quality={**_upheaval(home, port, within)})


def _upheaval(home: Home, port: int, paths: list[str]) -> dict[str, float]:
    current, other = (row["release_id"] for row in home.database.rows(SQL["releases"])[:2])
    with load(port, home.secret("api_token"), paths) as answers:
        for release_id in [other, current] * 10:
            publish(home.database, release_id)
            wait_for_release(answers, release_id)
            time.sleep(0.2)
        refused = _faults(answers)["not 200"]
        postgres.stop(home)
        postgres.start(home)
        restarted = time.perf_counter()
        wait_for_release(answers, current)
        recovery = time.perf_counter() - restarted
    return {
        "replies": len(answers),
        "mixed": _faults(answers)["mixed"],
        "refused during publishes": refused,
        "neither 200 nor 503": sum(answer.status not in (200, 503) for answer in answers),
        "seconds to recover": recovery,
    }


def _faults(answers: list[Answer]) -> dict[str, float]:
    return {
        "not 200": sum(answer.status != 200 for answer in answers),
        "mixed": sum(len(answer.release_ids) > 1 for answer in answers),
    }


@contextmanager
def serving(home: Home) -> Iterator[int]:
    """The web service alone, as `nextstay up` starts it."""
    port = home.claim_port("web")
    command, environment = stack.launch(home, "web", LOOPBACK, port)
    processes.start(home, "web", command, environment | {"NEXTSTAY_HOME": str(home.path)})
    try:
        wait_until(lambda: stack.answers(home, "web"))
        yield port
    finally:
        processes.stop(home, ["web"])
