"""The home's background processes."""

import os
import signal
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from nextstay.home import Home

GRACE_SECONDS = 15


def start(home: Home, name: str, command: Sequence[str], environment: Mapping[str, str]) -> None:
    log_file(home, name).write_text("")
    # Appending lets the file be emptied while the service writes to it.
    with log_file(home, name).open("a") as log:
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            env=environment,
            cwd=home.folder("run"),
            start_new_session=True,
        )
    _record(home, name).write_text(str(process.pid))


def is_running(home: Home, name: str) -> bool:
    return _find(home, name) is not None


def stop(home: Home, names: Iterable[str]) -> None:
    """Ask each to stop, with its children, and kill what is left after a while."""
    leaders = [leader for name in names if (leader := _find(home, name))]
    family = [member for leader in leaders for member in (leader, *leader.children(recursive=True))]
    for leader in leaders:
        with suppress(ProcessLookupError):
            os.killpg(leader.pid, signal.SIGTERM)
    for survivor in psutil.wait_procs(family, GRACE_SECONDS)[1]:
        with suppress(psutil.NoSuchProcess):
            survivor.kill()


def log_file(home: Home, name: str) -> Path:
    return home.folder("logs") / f"{name}.log"


def _record(home: Home, name: str) -> Path:
    return home.path / "run" / f"{name}.pid"


def _find(home: Home, name: str) -> psutil.Process | None:
    try:
        process = psutil.Process(int(_record(home, name).read_text()))
        # After a reboot the id may belong to anything, and in a copied home to the original's service.
        return process if Path(process.cwd()) == home.path / "run" else None
    except (OSError, ValueError, psutil.Error):
        return None
