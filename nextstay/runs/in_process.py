"""Running the nightly DAG in this process, with no scheduler."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from sqlalchemy.exc import DBAPIError

from nextstay.errors import NextstayError
from nextstay.home import Home
from nextstay.runs import ledger
from nextstay.runs.progress import Progress
from nextstay.runs.request import Request
from nextstay.runs.stopping import exit_on_signal
from nextstay.services import airflow


def run(home: Home, request: Request, progress: Progress, log: Path) -> None:
    """Call it holding the run lock, and once in a process: Airflow reads its settings when imported."""
    airflow.install(home)
    environment = airflow.environment(home) | {"NEXTSTAY_RUNNER": "process"}
    os.environ.clear()
    os.environ.update(environment)
    airflow.fail_orphans(home)
    started = datetime.now(UTC)
    with exit_on_signal(lambda: ledger.stop(home.database, progress.airflow_run_id)), _output_to(log):
        from airflow import settings
        from airflow.models.dagrun import DagRun
        from airflow.utils.types import DagRunType

        from nextstay.airflow_dags import nightly

        for task in nightly.tasks:
            _leave_task_logs(task, home, log)
        progress.airflow_run_id = DagRun.generate_run_id(
            run_type=DagRunType.MANUAL, logical_date=started, run_after=started
        )
        try:
            nightly.test(run_after=started, logical_date=started, run_conf=asdict(request))
        except DBAPIError as error:
            cause = str(error.orig).splitlines()[0]
            raise NextstayError(
                f"The run lost its database: {cause}. Readers keep the last release. "
                f"Check Postgres and the disk space, and run again. Logs: {log}"
            ) from error
        finally:
            # At exit Airflow would fail to close these connections, and print a traceback for each.
            if settings.async_engine:
                settings.async_engine.sync_engine.dispose(close=False)


@contextmanager
def _output_to(log: Path) -> Iterator[None]:
    """Airflow, dbt and MLflow each print in their own way, so the descriptors themselves are moved."""
    streams = {stream: os.dup(stream.fileno()) for stream in (sys.stdout, sys.stderr)}
    with log.open("a") as file:
        try:
            for stream in streams:
                stream.flush()
                os.dup2(file.fileno(), stream.fileno())
            yield
        finally:
            for stream, original in streams.items():
                stream.flush()
                os.dup2(original, stream.fileno())


def _leave_task_logs(task: Any, home: Home, log: Path) -> None:
    """Copy the task's part of the log to where Airflow's UI looks, which only a worker would do."""
    offset = 0

    def mark(context: Any) -> None:
        nonlocal offset
        offset = log.stat().st_size

    def copy(context: Any) -> None:
        ti = context["ti"]
        folder = home.path / "airflow/logs" / f"dag_id={ti.dag_id}/run_id={ti.run_id}/task_id={ti.task_id}"
        if ti.map_index >= 0:
            folder /= f"map_index={ti.map_index}"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"attempt={ti.try_number}.log").write_bytes(log.read_bytes()[offset:])

    task.on_execute_callback = [mark]
    task.on_success_callback = task.on_failure_callback = task.on_retry_callback = [copy]
    task.on_skipped_callback = [copy]
