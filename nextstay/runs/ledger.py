"""The record of runs, which also keeps them to one at a time."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any, Literal

from psycopg2.extras import Json

from nextstay.database import Database, Lock, Queries
from nextstay.errors import NextstayError
from nextstay.home import Home
from nextstay.runs import webhook
from nextstay.runs.request import Request
from nextstay.services import processes

SQL = Queries(__file__)
Runner = Literal["process", "own scheduler", "outside scheduler"]
# Between two tasks, a run under a scheduler that we cannot ask shows no other sign of life.
LONGEST_WAIT_FOR_A_WORKER = timedelta(hours=1)
DIED = "The run died before it finished."
NO_DATA = (
    "There are no reviews or bookings to learn from. Add some with `nextstay add FILE`, "
    "declare a collector in nextstay.toml, or try `nextstay demo`."
)


def begin(home: Home, request: Request, airflow_run_id: str, runner: Runner) -> int:
    """Open a run, and return the id of the release that it will build."""
    database, plan = home.database, request.plan(home.settings)
    if not plan.settings.collectors:
        require_data(database)
    with database.lock(Lock.BEGIN):
        for other in database.rows(SQL["building"]):
            if other["airflow_run_id"] == airflow_run_id:
                return int(other["release_id"])
        require_turn(home, runner)
        release_id: int = database.value(
            SQL["begin"],
            airflow_run_id=airflow_run_id,
            runner=runner,
            run_name=request.run_name or None,
            settings=Json(plan.settings.model_dump(mode="json", by_alias=True)),
            models=plan.models,
            is_for_publishing=plan.is_for_publishing,
        )
    return release_id


def require_turn(home: Home, runner: Runner) -> None:
    if other := live_run(home, runner):
        raise NextstayError(
            f"Run {other['release_id']}, started at {other['started_at']:%H:%M %Z}, is still going. "
            "Only one runs at a time: try again when it has finished."
        )


def live_run(home: Home, runner: Runner) -> dict[str, Any] | None:
    """The run that is under way, as seen by a `runner` about to start one. A dead one is marked failed."""
    for other in home.database.rows(SQL["building"]):
        if _is_alive(home, other, runner):
            return other
        fail(home.database, other["release_id"], DIED, is_dead=True)
    return None


@contextmanager
def between_runs(home: Home) -> Iterator[None]:
    """Wait for any run to end, and keep the next from beginning."""
    with home.database.lock(Lock.RUN):
        while True:
            with home.database.lock(Lock.BEGIN):
                if not live_run(home, "process"):
                    yield
                    return
            time.sleep(2)


def is_building(database: Database) -> bool:
    return bool(database.rows(SQL["building"]))


def has_died(home: Home) -> bool:
    """Whether a run that is recorded as building is gone. The next to begin will mark it failed."""
    return any(not _is_alive(home, other, None) for other in home.database.rows(SQL["building"]))


def require_data(database: Database) -> None:
    if not database.value(SQL["has_data"]):
        raise NextstayError(NO_DATA)


def _is_alive(home: Home, other: dict[str, Any], runner: Runner | None) -> bool:
    database = home.database
    if database.is_locked(Lock.STEP):
        return True
    if other["runner"] == runner:
        # A process holds the run lock, and a scheduler allows one active run: the other is not that one.
        return False
    if other["runner"] == "process":
        return database.is_locked(Lock.RUN)
    if other["runner"] == "own scheduler":
        is_up = processes.is_running(home, "scheduler")
        return is_up and bool(database.value(SQL["is_running_in_airflow"], run_id=other["airflow_run_id"]))
    return bool(other["idle_for"] < LONGEST_WAIT_FOR_A_WORKER)


def fail(database: Database, release_id: int, reason: str, *, is_dead: bool = False) -> None:
    """The steps of a dead run can no longer record their own end."""
    if database.value(SQL["fail"], release_id=release_id, reason=reason, is_dead=is_dead):
        webhook.notify(release_id, "failed", reason)


def stop(database: Database, airflow_run_id: str | None) -> None:
    """A failed run cannot publish, even if one of its tasks is still going."""
    for building in database.rows(SQL["building"]):
        if building["airflow_run_id"] == airflow_run_id:
            fail(database, building["release_id"], "The run was stopped.", is_dead=True)


def run(database: Database, release_id: int) -> dict[str, Any]:
    return database.rows(SQL["run"], release_id=release_id)[0]


def start_step(database: Database, release_id: int, step: str) -> None:
    database.execute(SQL["start_step"], release_id=release_id, step=step)


def end_step(database: Database, release_id: int, step: str, status: str, message: str | None) -> None:
    database.execute(SQL["end_step"], release_id=release_id, step=step, status=status, message=message)
