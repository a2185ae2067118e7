"""Running one step of a run, and recording how it went."""

import pkgutil
from contextlib import suppress
from functools import lru_cache
from typing import Any

import psycopg2

from models_ml.recommender import Unsupported
from nextstay.database import Lock
from nextstay.errors import NextstayError
from nextstay.home import Home
from nextstay.night import Night
from nextstay.runs import ledger
from nextstay.steps import STEPS, TUNING_STEPS


def execute(home: Home, release_id: int, step: str, *arguments: Any, is_last_try: bool = True) -> None:
    """Run a step. Its first argument, if any, tells it apart from its siblings in the record."""
    night, label = _night(home, release_id), f"{step} {arguments[0]}" if arguments else step
    database = night.database
    with database.lock(Lock.STEP, shared=True):
        run = ledger.run(database, release_id)
        if run["status"] not in ("building", "failed") and step != "publish":
            return  # Readers may be using this release.
        if not run["is_newest"]:
            raise NextstayError(f"A later run has taken the place of run {release_id}. Trigger a new one.")
        ledger.start_step(database, release_id, label)
        try:
            message = pkgutil.resolve_name(STEPS[step])(night, *arguments)
        except Unsupported as lack:
            ledger.end_step(database, release_id, label, "skipped", str(lack))
        except BaseException as error:
            cause = describe(error)
            # If the database itself is the fault, the next run marks this one failed.
            with suppress(psycopg2.Error):
                ledger.end_step(database, release_id, label, "failed", cause)
                if is_last_try or isinstance(error, NextstayError):
                    ledger.fail(database, release_id, cause)
                    _close_mlflow_run(night)
            raise
        else:
            ledger.end_step(database, release_id, label, "done", message)


def tune(home: Home, step: str) -> str | None:
    """Run a weekly step on the current release's data."""
    try:
        message: str | None = pkgutil.resolve_name(TUNING_STEPS[step])(Night.current(home))
    except Unsupported as lack:
        return f"skipped: {lack}"
    return message


def describe(error: BaseException) -> str:
    """One line. A database's further lines quote rows, which may be a guest's."""
    if isinstance(error, NextstayError):
        return str(error)
    return f"{type(error).__name__}: {' '.join(str(error).strip().splitlines()[:2])}"[:500].split(" DETAIL:")[
        0
    ]


@lru_cache(maxsize=1)
def _night(home: Home, release_id: int) -> Night:
    return Night(home, release_id)


def _close_mlflow_run(night: Night) -> None:
    record = night.record
    if record["mlflow_run_id"] and record["status"] == "failed":
        night.tracker.client.set_terminated(record["mlflow_run_id"], "FAILED")
