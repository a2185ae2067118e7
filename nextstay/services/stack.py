"""Bringing the services up and down together."""

import os
import sys
import time
from typing import NamedTuple

import httpx

from nextstay.database import Lock
from nextstay.errors import NextstayError
from nextstay.home import LOOPBACK, Home
from nextstay.services import addresses, airflow, mlflow, postgres, processes

HEALTH_PATHS = {"airflow": "/api/v2/monitor/health", "mlflow": "/health", "web": "/api/health"}
SERVICES = (*HEALTH_PATHS, "scheduler", "dag-processor")
PATIENCE_SECONDS = 240


class Launch(NamedTuple):
    command: list[str]
    environment: dict[str, str]


def launch(home: Home, service: str, host: str, port: int) -> Launch:
    """How to start a service. Only those in HEALTH_PATHS listen."""
    listen = ["--host", host, "--port", str(port)]
    if service == "mlflow":
        return Launch(mlflow.command(home, host, port), mlflow.environment(home))
    if service == "web":
        # No access log: its lines would name guests.
        uvicorn = [sys.executable, "-m", "uvicorn", "--factory", "--no-access-log"]
        return Launch([*uvicorn, "nextstay.services.web:app", *listen], dict(os.environ))
    arguments = {
        "airflow": ["api-server", *listen],
        # The log servers would listen on every interface.
        "scheduler": ["scheduler", "--skip-serve-logs"],
        "worker": ["celery", "worker", "--skip-serve-logs", "--celery-hostname", f"{os.getpid()}@%h"],
        "dag-processor": ["dag-processor"],
    }
    airflow.install(home)
    return Launch([*airflow.COMMAND, *arguments[service]], airflow.environment(home))


def up(home: Home) -> None:
    home.settings  # noqa: B018 (a fault in them is reported here and not in a service's log)
    # A scheduler would take over the tasks of a run in another process, so wait for that to end.
    with home.database.lock(Lock.RUN):
        stopped = [service for service in SERVICES if not processes.is_running(home, service)]
        ports = {service: home.claim_port(service) for service in stopped if service in HEALTH_PATHS}
        launches = {service: launch(home, service, LOOPBACK, ports.get(service, 0)) for service in stopped}
        if "scheduler" in stopped and not home.database.is_locked(Lock.STEP):
            airflow.fail_orphans(home)
        for service, (command, environment) in launches.items():
            processes.start(home, service, command, environment | {"NEXTSTAY_RUNNER": "own scheduler"})
        deadline = time.monotonic() + PATIENCE_SECONDS
        while waiting := [service for service in HEALTH_PATHS if not answers(home, service)]:
            dead = [service for service in SERVICES if not processes.is_running(home, service)]
            if dead or time.monotonic() > deadline:
                culprit = (dead or waiting)[0]
                processes.stop(home, stopped)
                raise NextstayError(f"{culprit} did not start. See {processes.log_file(home, culprit)}.")
            time.sleep(0.5)


def down(home: Home) -> None:
    processes.stop(home, SERVICES)
    postgres.stop(home)


def running_url(home: Home, service: str) -> str | None:
    is_up = addresses.elsewhere(service) or processes.is_running(home, service)
    return addresses.url(home, service) if is_up else None


def answers(home: Home, service: str) -> bool:
    try:
        httpx.get(addresses.url(home, service) + HEALTH_PATHS[service], trust_env=False)
    except httpx.TransportError:
        return False
    return True
