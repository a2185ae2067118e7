"""Running the nightly DAG through Airflow's API."""

import time
from dataclasses import asdict
from datetime import UTC, datetime

import httpx

from nextstay.errors import NextstayError
from nextstay.home import Home
from nextstay.runs import NIGHTLY, ledger
from nextstay.runs.progress import Progress
from nextstay.runs.request import Request
from nextstay.services import addresses, processes

RUNS = f"/api/v2/dags/{NIGHTLY}/dagRuns"
PATIENCE_SECONDS = 120


def is_available(home: Home) -> bool:
    return bool(addresses.elsewhere("airflow")) or processes.is_running(home, "scheduler")


def run(home: Home, request: Request, progress: Progress) -> None:
    progress.airflow_run_id = f"manual__{datetime.now(UTC).isoformat()}"
    try:
        with httpx.Client(base_url=addresses.url(home, "airflow"), timeout=60, trust_env=False) as api:
            login = {"username": addresses.USER, "password": home.secret("admin_password")}
            token = api.post("/auth/token", json=login).raise_for_status().json()["access_token"]
            api.headers["Authorization"] = f"Bearer {token}"
            _wait_for_dag(api)
            trigger = {"dag_run_id": progress.airflow_run_id, "logical_date": None, "conf": asdict(request)}
            api.post(RUNS, json=trigger).raise_for_status()
            try:
                _wait_for_run(home, api, progress.airflow_run_id)
            except KeyboardInterrupt:
                api.patch(f"{RUNS}/{progress.airflow_run_id}", json={"state": "failed"}).raise_for_status()
                ledger.stop(home.database, progress.airflow_run_id)
                raise
    except httpx.HTTPError as error:
        raise NextstayError(
            f"Airflow did not answer as expected ({error}). `nextstay up` restarts what has stopped."
        ) from error


def _wait_for_dag(api: httpx.Client) -> None:
    """Airflow knows the DAG only some seconds after it first starts."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while (reply := api.get(f"/api/v2/dags/{NIGHTLY}")).status_code == 404 and time.monotonic() < deadline:
        time.sleep(1)
    if reply.raise_for_status().json()["is_paused"]:
        raise NextstayError(f"{NIGHTLY} is paused, so a run would never start. Unpause it at {api.base_url}.")


def _wait_for_run(home: Home, api: httpx.Client, run_id: str) -> None:
    while api.get(f"{RUNS}/{run_id}").raise_for_status().json()["state"] not in ("success", "failed"):
        if not is_available(home):
            raise NextstayError("The scheduler stopped during the run. Run `nextstay run` again.")
        time.sleep(1)
