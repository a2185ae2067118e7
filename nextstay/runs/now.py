"""`nextstay run`: one night, now, by whichever route is open."""

from datetime import UTC, datetime
from typing import Any

import click

from nextstay.database import Lock, Queries
from nextstay.errors import NextstayError
from nextstay.home import Home
from nextstay.runs import in_process, ledger, scheduled
from nextstay.runs.progress import Progress
from nextstay.runs.request import Request
from nextstay.services import addresses

SQL = Queries(__file__)


def run_now(home: Home, request: Request) -> dict[str, Any]:
    """The run's record. Raises unless it ended as a published release or a finished experiment."""
    database = home.database
    if not request.plan(home.settings).settings.collectors:
        ledger.require_data(database)
    if database.is_locked(Lock.RUN):
        click.echo("Waiting for another run to finish ...")
    progress = Progress(database)
    with database.lock(Lock.RUN):
        is_scheduled = scheduled.is_available(home)
        if not is_scheduled:
            ledger.require_turn(home, "process")
        log = home.folder("logs") / f"run-{datetime.now(UTC):%Y%m%d-%H%M%S}.log"
        logs = addresses.url(home, "airflow") if is_scheduled else log
        click.echo(f"Running the nightly DAG. Logs: {logs}")
        with progress.showing():
            if is_scheduled:
                scheduled.run(home, request, progress)
            else:
                in_process.run(home, request, progress, log)
    runs = database.rows(SQL["outcome"], airflow_run_id=progress.airflow_run_id)
    if not runs:
        raise NextstayError(f"The run could not begin. The log of its first task says why: {logs}")
    run = runs[0]
    if run["status"] == "building":
        run["reason"] = "A task was killed, perhaps for lack of memory or disk space."
        ledger.fail(database, run["release_id"], run["reason"], is_dead=True)
    if run["status"] in ("published", "experiment") and not run["failure"]:
        return run
    where = f" at {run['failed_step']}" if run["failed_step"] else ""
    rows = f" The rows, from recs.checks: {run['failed_rows']}." if run["failed_rows"] else ""
    raise NextstayError(
        f"Run {run['release_id']} stopped{where}. {run['failure'] or run['reason']}{rows} Logs: {logs}"
    )
