"""Dropping what old runs left, so that the home stops growing when the data does."""

import os
import time
from pathlib import Path

from psycopg2 import sql

from nextstay.database import Database, Queries
from nextstay.database.schema import tables_with, vacuum
from nextstay.night import Night
from nextstay.releases.switch import lock_pointer

SQL = Queries(__file__)
UNPUBLISHED_KEPT = 2
LARGEST_LOG_BYTES = 10_000_000


def prune(night: Night) -> str:
    """Runs before the night builds anything, so that it also frees a disk that the last one filled."""
    database, retention = night.database, night.settings.retention
    with database.transaction() as statements:
        lock_pointer(statements)
        statements.execute(SQL["retire"], {"published": retention.releases, "unpublished": UNPUBLISHED_KEPT})
    retired = database.rows(SQL["uncleared"])
    if retired:
        from nextstay.steps import text

        _delete_rows(database, [run["release_id"] for run in retired])
        text.prune(database)
    for run in retired:
        if run["mlflow_run_id"]:
            night.tracker.retire(run["mlflow_run_id"])
        database.execute(SQL["cleared"], release_id=run["release_id"])
    database.execute(SQL["forget_steps"], days=retention.log_days)
    for folder in (night.home.path / "logs", night.home.path / "airflow" / "logs"):
        _prune_logs(folder, time.time() - retention.log_days * 86400)
    return f"dropped release {', '.join(str(run['release_id']) for run in retired)}" if retired else ""


def _delete_rows(database: Database, releases: list[int]) -> None:
    tables = tables_with(database, "release_id", "nextstay_releases")
    for table in tables:
        database.execute(sql.SQL(SQL["delete"]).format(table=table), releases=releases)
    vacuum(database, tables)


def _prune_logs(folder: Path, oldest: float) -> None:
    for parent, _, names in os.walk(folder, topdown=False):
        for file in (Path(parent, name) for name in names if name.endswith(".log")):
            if file.stat().st_mtime < oldest:
                file.unlink()
            elif file.stat().st_size > LARGEST_LOG_BYTES:
                # A service's log is never old, since it stays open. Its newest part is kept.
                file.write_bytes(file.read_bytes()[-LARGEST_LOG_BYTES // 2 :])
        if Path(parent).name.startswith(("run_id=", "task_id=", "map_index=")) and not any(
            Path(parent).iterdir()
        ):
            Path(parent).rmdir()
