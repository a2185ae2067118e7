"""The home's own Airflow: its settings and its tables."""

import base64
import hashlib
import json
import os
import subprocess
import sys
from importlib.metadata import version

from nextstay.database import Queries
from nextstay.database.facts import once_per_version
from nextstay.environment import bundled
from nextstay.errors import NextstayError
from nextstay.home import Home
from nextstay.runs import NIGHTLY
from nextstay.services import addresses

SQL = Queries(__file__)
OVERRIDE = "NEXTSTAY_AIRFLOW__"
COMMAND = (sys.executable, "-m", "airflow")


def environment(home: Home) -> dict[str, str]:
    """This process's variables, with the settings of any other Airflow replaced by the home's."""
    url, secret = addresses.url(home, "airflow"), home.secret("airflow_secret")
    passwords = home.folder("secrets") / "airflow_passwords.json"
    passwords.touch(mode=0o600)
    passwords.write_text(json.dumps({addresses.USER: home.secret("admin_password")}))
    settings = {
        "CORE__DAGS_FOLDER": bundled("dags"),
        "CORE__LOAD_EXAMPLES": False,
        "CORE__DAGS_ARE_PAUSED_AT_CREATION": False,
        "CORE__PARALLELISM": min(4, os.cpu_count() or 1),
        "CORE__FERNET_KEY": base64.urlsafe_b64encode(hashlib.sha256(secret.encode()).digest()).decode(),
        "CORE__SIMPLE_AUTH_MANAGER_PASSWORDS_FILE": passwords,
        "CORE__EXECUTION_API_SERVER_URL": f"{url}/execution/",
        "DATABASE__SQL_ALCHEMY_CONN": _connection(home),
        "API__SECRET_KEY": secret,
        "API_AUTH__JWT_SECRET": hashlib.sha512(secret.encode()).hexdigest(),
        "SCHEDULER__SCHEDULER_IDLE_SLEEP_TIME": 0.1,
        "SCHEDULER__TASK_INSTANCE_HEARTBEAT_TIMEOUT": 90,
        "DAG_PROCESSOR__PRINT_STATS_INTERVAL": 0,
        "LOGGING__COLORED_CONSOLE_LOG": False,
        "LOGGING__NAMESPACE_LEVELS": "great_expectations=WARNING http.access=WARNING uvicorn.access=WARNING",
    }
    if not addresses.elsewhere("airflow"):
        settings["API__BASE_URL"] = url
    if broker := os.environ.get("NEXTSTAY_BROKER_URL"):
        settings["CORE__EXECUTOR"] = "CeleryExecutor"
        settings["CORE__PARALLELISM"] = 32
        settings["CELERY__BROKER_URL"] = broker
        # A step keeps every core of its machine busy.
        settings["CELERY__WORKER_CONCURRENCY"] = 1
    settings |= {
        name.removeprefix(OVERRIDE): os.environ[name] for name in os.environ if name.startswith(OVERRIDE)
    }
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("AIRFLOW__") and name != "AIRFLOW_CONFIG"
    }
    ours = {f"AIRFLOW__{name}": str(value) for name, value in settings.items()}
    return inherited | ours | {"AIRFLOW_HOME": str(home.folder("airflow"))}


def install(home: Home) -> None:
    """Make or upgrade Airflow's tables, once for each version of it."""
    with once_per_version(home.database, "airflow", version("apache-airflow-core")) as is_new:
        if is_new:
            done = subprocess.run(
                [*COMMAND, "db", "migrate"], env=environment(home), capture_output=True, text=True
            )
            if done.returncode:
                raise NextstayError(f"Airflow could not make its tables: {done.stderr.strip()[-500:]}")


def fail_orphans(home: Home) -> None:
    """Tell Airflow that the runs it believes to be going are dead. Call it holding the run lock."""
    home.database.execute(SQL["fail_orphans"], dag_id=NIGHTLY)


def _connection(home: Home) -> str:
    return home.database.url_with("postgresql+psycopg2", options="-csearch_path=nextstay_airflow")
