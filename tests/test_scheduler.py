"""Airflow's real scheduler, with local processes and with Celery workers."""

import json
import os
import re
import secrets
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import httpx
import psutil
import pytest
import yaml

from benchmarks.harness import wait_until
from nextstay.database import Lock
from nextstay.home import Home
from nextstay.runs import NIGHTLY, WEEKLY, ledger
from nextstay.runs.request import Request
from nextstay.services import airflow, processes, stack
from nextstay.steps import STEPS, TUNING_STEPS
from tests.homes import SHORT_RUN, add_made_up, current, lists, nextstay, start

COMPOSE = Path(__file__).parents[1] / "docker-compose.yml"


def test_an_existing_airflow_loads_both_dags_from_one_line(home, tmp_path):
    (tmp_path / "nextstay_dags.py").write_text("from nextstay.airflow_dags import nightly, weekly\n")
    script = f"""
import json, sys
from airflow.dag_processing.dagbag import DagBag
bag = DagBag({str(tmp_path)!r})
heavy = sorted({{"dbt", "gensim", "great_expectations", "mlflow", "numba", "sklearn"}} & sys.modules.keys())
print(json.dumps([bag.import_errors, heavy, {{name: dag.task_ids for name, dag in bag.dags.items()}}]))
"""
    done = subprocess.run(
        [sys.executable, "-c", script], env=airflow.environment(home), capture_output=True, check=True
    )
    errors, heavy, tasks = json.loads(done.stdout.splitlines()[-1])
    assert (errors, heavy) == ({}, [])
    assert set(tasks[NIGHTLY]) >= set(STEPS)
    assert set(tasks[WEEKLY]) == set(TUNING_STEPS)


@pytest.fixture(scope="module")
def up(new_home, published):
    home = new_home(like=published)
    nextstay(home, "up")
    yield home, json.loads(nextstay(home, "status", "--json").stdout)
    nextstay(home, "down")
    assert not any(processes.is_running(home, service) for service in stack.SERVICES)


def test_the_scheduler_runs_both_dags_and_gives_the_same_lists(up):
    home, status = up
    before = lists(home)
    assert status["airflow_url"] in nextstay(home, "run").stdout
    assert (current(home), lists(home)) == (2, before)
    assert (
        home.database.value("select runner from nextstay_state.runs where release_id = 2") == "own scheduler"
    )
    assert home.database.value("select count(*) from nextstay_airflow.asset_event") == 2

    with httpx.Client(base_url=status["airflow_url"], timeout=60) as api:
        token = api.post("/auth/token", json={"username": status["user"], "password": status["password"]})
        api.headers["Authorization"] = f"Bearer {token.json()['access_token']}"
        runs = f"/api/v2/dags/{WEEKLY}/dagRuns"
        api.post(runs, json={"logical_date": None, "dag_run_id": "tuning"}).raise_for_status()
        wait_until(
            lambda: home.database.value(
                "select end_date from nextstay_airflow.dag_run where run_id = 'tuning'"
            )
        )
        assert api.get(f"{runs}/tuning").json()["state"] == "success"


def test_ctrl_c_stops_a_run_under_the_scheduler_too(up):
    home, _ = up
    before, running = current(home), start(home, "run")
    stopped = wait_until(
        lambda: home.database.value("select release_id from recs.steps where status = 'running'")
    )
    running.send_signal(signal.SIGINT)
    running.communicate(timeout=60)
    wait_until(lambda: not home.database.is_locked(Lock.STEP))
    assert (ledger.run(home.database, stopped)["status"], current(home)) == ("failed", before)
    assert not home.database.value("select count(*) from nextstay_airflow.dag_run where state = 'running'")


def test_a_run_that_the_scheduler_has_given_up_does_not_keep_an_erasure_waiting(up):
    home, _ = up
    lost = ledger.begin(home, Request(), "lost", "own scheduler")
    nextstay(home, "forget", "G00002", "--yes")
    assert ledger.run(home.database, lost)["status"] == "failed"


def test_everything_listens_on_loopback_and_asks_for_a_password(up):
    home, status = up
    leaders = [
        psutil.Process(int((home.path / "run" / f"{name}.pid").read_text())) for name in stack.SERVICES
    ]
    listening = set()
    for process in (member for leader in leaders for member in (leader, *leader.children(recursive=True))):
        # Airflow's task supervisors hide their files from every user but root.
        with suppress(psutil.NoSuchProcess, psutil.AccessDenied):
            listening |= {socket.laddr for socket in process.net_connections() if socket.status == "LISTEN"}
    urls = [status[f"{service}_url"] for service in ("airflow", "mlflow", "web")]
    assert {f"http://{ip}:{port}" for ip, port in listening} == set(urls)
    assert all(url.startswith("http://127.0.0.1:") for url in urls)

    alias = f"{status['mlflow_url']}/api/2.0/mlflow/registered-models/alias"
    champion = {"name": "nextstay", "alias": "champion"}
    listed = f"{status['web_url']}/api/recommendations?guest_id=own:G00001"
    assert httpx.post(alias, json=champion | {"version": "1"}).status_code == 401
    assert httpx.post(f"{status['airflow_url']}/api/v2/dags/{NIGHTLY}/dagRuns", json={}).status_code == 401
    assert httpx.get(listed).status_code == 401
    assert httpx.get(alias, params=champion, auth=(status["user"], status["password"]), timeout=60).is_success
    assert httpx.get(listed, headers={"Authorization": f"Bearer {status['api_token']}"}).is_success


def test_compose_has_health_checks_loopback_ports_and_no_default_password():
    services = yaml.safe_load(COMPOSE.read_text())["services"]
    assert all("test" in service["healthcheck"] for service in services.values())
    assert all(
        port.startswith("127.0.0.1:") for service in services.values() for port in service.get("ports", [])
    )
    assert set(re.findall(r"\$\{\w*(?:PASSWORD|SECRET|TOKEN)(.{2})", COMPOSE.read_text())) == {":?"}


@pytest.mark.skipif(not shutil.which("redis-server"), reason="needs redis-server")
def test_celery_workers_that_share_no_folder_match_one_process_even_if_one_is_killed(
    home, published, tmp_path
):
    """The services of docker-compose.yml, with its commands and variables, each in a home of its own."""
    compose = yaml.safe_load(COMPOSE.read_text())["services"]
    password = secrets.token_hex(16)
    ports = {name: home.claim_port(name) for name in ("redis", "airflow", "mlflow")}

    def on_loopback(text):
        for name, port in ports.items():
            text = re.sub(rf"\b{name}:\d+", f"127.0.0.1:{port}", text)
        return re.sub(r"\$\{\w+:\?.*?\}", password, text).replace("${WEBHOOK_URL:-}", "")

    os.environ.update({name: on_loopback(value) for name, value in compose["worker"]["environment"].items()})
    os.environ["NEXTSTAY_AIRFLOW__SCHEDULER__TASK_INSTANCE_HEARTBEAT_TIMEOUT"] = "20"
    add_made_up(home)
    redis = [
        *map(on_loopback, compose["redis"]["command"]),
        "--bind",
        "127.0.0.1",
        "--port",
        str(ports["redis"]),
    ]
    started = {
        "redis": subprocess.Popen(redis, cwd=tmp_path, stdout=subprocess.DEVNULL, start_new_session=True)
    }
    try:
        for name in ("airflow", "mlflow", "scheduler", "dag-processor", "worker 1", "worker 2"):
            service, apart = name.split()[0], Home(tmp_path / name, home.outside_url)
            apart.path.mkdir()
            apart.settings_file.write_text("shards = 3")
            listen = ["--host", "127.0.0.1", "--port", str(ports[name])] if name in ports else []
            started[name] = start(apart, *compose[service]["command"][:2], *listen, log=apart.path / "output")
        wait_until(lambda: all(stack.answers(home, service) for service in ("airflow", "mlflow")))

        running = started["run"] = start(home, *SHORT_RUN)
        victim = wait_until(lambda: _worker_in_a_long_task(home, started))
        _kill(victim)
        output, _ = running.communicate(timeout=600)
        assert running.returncode == 0, output
    finally:
        for process in started.values():
            _kill(process)

    assert lists(home) == lists(published)
    assert home.database.value("select max(try_number) from nextstay_airflow.task_instance") == 2
    assert home.database.value("select count(*) from recs.steps where step like 'list_hotels _'") == 3
    assert all(list((tmp_path / worker).rglob("attempt=*.log")) for worker in ("worker 1", "worker 2"))


def _worker_in_a_long_task(home, started):
    pid = home.database.value(
        "select pid from nextstay_airflow.task_instance where task_id = 'fit_text' and state = 'running'"
    )
    ancestors = {process.pid for process in psutil.Process(pid).parents()} if pid else set()
    return next((process for process in started.values() if process.pid in ancestors), None)


def _kill(process):
    if process.poll() is None:
        for member in (process, *psutil.Process(process.pid).children(recursive=True)):
            with suppress(ProcessLookupError):
                os.kill(member.pid, signal.SIGKILL)
        process.wait()
