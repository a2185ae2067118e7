"""The home's private Postgres cluster."""

import os
import pwd
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import psutil

from nextstay.database import Queries
from nextstay.errors import NextstayError
from nextstay.home import LOOPBACK, Home
from nextstay.services import postgres_programs

SQL = Queries(__file__)
CONFIGURATION = Path(__file__).with_name("postgresql.conf")
PATIENCE_SECONDS = 20


def start(home: Home) -> str:
    """Start the cluster, creating it first if need be, and return the URL of its database."""
    if not is_running(home):
        with home.lock("postgres"):
            if not exists(home):
                _create(home)
            if not is_running(home):
                _launch(home)
    password = home.secret("postgres_password")
    return f"postgresql://nextstay:{password}@{LOOPBACK}:{home.port('postgres')}/nextstay"


def stop(home: Home) -> None:
    if is_running(home):
        with home.lock("postgres"):
            _run(home, "pg_ctl", "stop", "-D", _data(home), "-m", "fast", "-t", "300")


def exists(home: Home) -> bool:
    return _data(home).exists()


def is_running(home: Home) -> bool:
    try:
        pid, *_, state = (_data(home) / "postmaster.pid").read_text().split()
        # After a reboot the id may belong to anything, and in a copied home to the original's server.
        return state == "ready" and Path(psutil.Process(int(pid)).cwd()) == _data(home)
    except (OSError, ValueError, psutil.Error):
        return False


def programs(home: Home) -> Path:
    version = _data(home) / "PG_VERSION"
    return postgres_programs.find(home, int(version.read_text()) if version.exists() else None)


def _data(home: Home) -> Path:
    return home.path / "postgres" / "data"


def _create(home: Home) -> None:
    folder = home.folder("postgres")
    if os.geteuid() == 0 and _nobody_can_reach(home.path) and _nobody_can_reach(programs(home)):
        nobody = pwd.getpwnam("nobody")
        os.chown(folder, nobody.pw_uid, nobody.pw_gid)
    # Made aside and renamed, so that an interrupted start leaves no half-made cluster.
    draft = folder / "draft"
    shutil.rmtree(draft, ignore_errors=True)
    letters = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
    locale = ["--encoding=UTF8", "--locale=C", f"--lc-ctype={letters}"]
    _run(home, "initdb", "-D", draft, "--username=postgres", *locale)
    # The superuser has no password, so cannot log in: nextstay runs as an ordinary role here too.
    (draft / "pg_hba.conf").write_text(f"host all all {LOOPBACK}/32 scram-sha-256\n")
    with (draft / "postgresql.conf").open("a") as file:
        file.write(CONFIGURATION.read_text())
    single_user = ("postgres", "--single", "-D", draft, "-c", "exit_on_error=on")
    password = "'" + home.secret("postgres_password").replace("'", "''") + "'"
    _run(home, *single_user, "postgres", feed=SQL["create_database"].replace("%(password)s", password))
    _run(home, *single_user, "nextstay", feed=SQL["close_to_others"])
    draft.rename(_data(home))


def _launch(home: Home) -> None:
    log = home.folder("postgres") / "postgres.log"
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not is_running(home):
        port = home.claim_port("postgres")
        try:
            _run(home, "pg_ctl", "start", "-D", _data(home), "-l", log, "-o", f"-p {port}", "-t", "600")
            return
        except NextstayError as error:
            # The processes of a killed server hold on to its lock file for a moment.
            if time.monotonic() > deadline:
                last_words = "\n".join(log.read_text().splitlines()[-3:]) if log.exists() else error
                raise NextstayError(f"Postgres did not start. {log} ends:\n{last_words}") from error
            time.sleep(0.5)


def _nobody_can_reach(path: Path) -> bool:
    return all(folder.stat().st_mode & 0o001 for folder in (path, *path.parents))


def _run(home: Home, program: str, *arguments: str | Path, feed: str = "") -> None:
    command: list[str | Path] = [programs(home) / program, *arguments]
    account: dict[str, Any] = {}
    advice = ""
    # Postgres refuses root. It runs as the folder's owner or, where that is root, in a user namespace.
    if os.geteuid() == 0:
        owner = home.folder("postgres").stat()
        if owner.st_uid:
            account = {"user": owner.st_uid, "group": owner.st_gid, "extra_groups": []}
        else:
            command = ["unshare", "--user", "--map-user=1000", "--map-group=1000", *command]
            advice = (
                "\nAs root, use --home with a new folder that other users can reach, such as /srv/nextstay."
            )
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PG")}
    done = subprocess.run(
        command, input=feed + "\n", capture_output=True, text=True, cwd="/", env=environment, **account
    )
    if done.returncode:
        raise NextstayError(f"{program} failed: {done.stderr.strip()[-500:]}{advice}")
