"""Whatever happens to a run, readers keep the old release and the next run needs no repair."""

import os
import signal
import subprocess
from contextlib import suppress

import psutil
import pytest

from benchmarks.harness import wait_until
from nextstay.errors import NextstayError
from nextstay.home import Home
from nextstay.runs import ledger
from nextstay.runs.request import Request
from nextstay.services import postgres
from nextstay.steps import STEPS
from tests.homes import SHORT_RUN, add_csv, add_made_up, current, lists, nextstay, start

SMALL = {"reviews": 900, "guests": 250, "hotels": 40}


def reach(home, step, running):
    """Wait until the newest run is in this step."""
    newest = home.database.value("select coalesce(max(release_id), 0) from nextstay_state.runs")
    query = "select 1 from recs.steps where release_id > %(newest)s and split_part(step, ' ', 1) = %(step)s"

    def is_there():
        assert running.poll() is None, running.stdout.read()
        return home.database.value(query, newest=newest, step=step)

    return wait_until(is_there)


def statuses(home):
    return home.database.value("select array_agg(status order by release_id) from nextstay_state.runs")


@pytest.fixture(scope="module")
def small(new_home, installed):
    home = new_home(like=installed)
    add_made_up(home, **SMALL)
    nextstay(home, "run")
    return home


def test_killing_the_run_in_each_stage_leaves_the_old_release_whole(new_home, small):
    home = new_home(like=small)
    (inbox := home.path / "inbox").mkdir()
    home.settings_file.write_text(f'[collectors.inbox]\nkind = "folder"\npath = "{inbox}"')
    before = lists(home)
    for step in STEPS:
        running = start(home, *SHORT_RUN)
        reach(home, step, running)
        os.killpg(running.pid, signal.SIGKILL)
        running.communicate()
        assert lists(home) == before, step

    nextstay(home, "run")
    # The last kill can land on either side of the switch.
    assert statuses(home)[:-2] == ["published", *["failed"] * (len(STEPS) - 1)]
    assert statuses(home)[-1] == "published"
    assert lists(home) == before
    assert home.database.value("select count(*) from nextstay_airflow.dag_run where state = 'running'") == 0


@pytest.mark.parametrize("stopping", [signal.SIGINT, signal.SIGTERM])
def test_a_run_that_is_told_to_stop_publishes_nothing(new_home, small, stopping):
    home = new_home(like=small)
    running = start(home, *SHORT_RUN)
    reach(home, "build_marts", running)
    running.send_signal(stopping)
    output, _ = running.communicate(timeout=60)
    assert (running.returncode, statuses(home)) == (128 + stopping, ["published", "failed"])
    assert "Stopped." in output


def test_status_shows_a_dead_run_and_faulty_settings(new_home, small):
    home = new_home(like=small)
    ledger.begin(home, Request(), "killed", "process")
    home.settings_file.write_text("shard = 2")
    shown = nextstay(home, "status").stdout
    assert "2, failed. The run died" in shown and "shard" in shown


def test_two_runs_and_an_add_at_once_corrupt_nothing(new_home, small):
    home = new_home(like=small)
    before = lists(home)
    first, second = start(home, *SHORT_RUN), start(home, *SHORT_RUN)
    reach(home, "check_marts", first)
    add_csv(home, "hotel_id,guest_id,date,rating\nH1,late,2026-06-01,5\nH2,late,2026-06-02,2")
    with pytest.raises(NextstayError, match="is still going"):
        ledger.begin(home, Request(), "from another Airflow", "outside scheduler")

    assert (first.wait(), second.wait()) == (0, 0)
    assert statuses(home) == ["published"] * 3
    assert {row["guest_id"] for row in lists(home)} == {row["guest_id"] for row in before} | {"own:late"}
    nextstay(home, "rollback")
    assert lists(home) == before


def test_a_run_under_another_airflow_is_left_alone_until_it_has_been_silent_for_long(home):
    add_csv(home, "hotel,rating\nA,2\nB,5")
    ledger.begin(home, Request(), "theirs", "outside scheduler")
    assert "is still going" in nextstay(home, "run", status=1).stderr
    home.database.execute("update nextstay_state.runs set seen_at = now() - interval '2 hours'")
    ledger.begin(home, Request(), "ours", "process")
    assert statuses(home) == ["failed", "building"]


def restore(source, home):
    """As docs/operating.md has it."""
    programs, dump = postgres.programs(home), source.path / "backup.dump"
    subprocess.run([programs / "pg_dump", "--format=custom", "--file", dump, source.database.url], check=True)
    options = ["--clean", "--if-exists", "--no-owner", "--no-acl", "--single-transaction"]
    subprocess.run([programs / "pg_restore", *options, "--dbname", home.database.url, dump], check=True)


@pytest.fixture
def disk(tmp_path):
    """A small disk that can be filled, where this user may mount one."""
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=600m", "tmpfs", tmp_path], capture_output=True
    ).returncode:
        pytest.skip("only root can mount a small disk")
    yield tmp_path.resolve()
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


@pytest.fixture
def restored(small, request):
    """A home with its own Postgres, restored from a backup."""
    folder = request.getfixturevalue("disk" if "disk" in request.fixturenames else "tmp_path")
    home = Home(folder.resolve() / "home")
    restore(small, home)
    yield home
    postgres.stop(home)


def test_a_backup_restores_to_a_new_home_and_survives_postgres_being_killed(small, restored):
    before = lists(small)
    assert lists(restored) == before
    assert nextstay(restored, "sql", "select count(*) from recs.recommendations").stdout.split()[1] == str(
        len(before)
    )

    running = start(restored, "run")
    reach(restored, "train", running)
    server = psutil.Process(int((restored.path / "postgres/data/postmaster.pid").read_text().split()[0]))
    for process in (server, *server.children()):
        with suppress(psutil.NoSuchProcess):
            process.kill()
    output, _ = running.communicate(timeout=300)
    assert running.returncode == 1
    assert "Traceback" not in output

    assert "current" in nextstay(restored, "releases").stdout
    assert (current(restored), lists(restored)) == (1, before)
    nextstay(restored, "run")
    assert statuses(restored) == ["published", "failed", "published"]
    assert lists(restored) == before


def test_a_full_disk_fails_the_run_and_nothing_else(disk, restored):
    before = lists(restored)
    running = start(restored, "run")
    reach(restored, "snapshot", running)
    with suppress(OSError), (disk / "ballast").open("wb", buffering=0) as ballast:
        while True:
            ballast.write(bytes(1 << 20))
    output, _ = running.communicate(timeout=300)
    assert running.returncode == 1
    assert "Traceback" not in output
    assert "space" in output

    (disk / "ballast").unlink()
    assert "current" in nextstay(restored, "releases").stdout
    assert (current(restored), lists(restored)) == (1, before)
    nextstay(restored, "run")
    assert lists(restored) == before
