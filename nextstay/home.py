"""The folder that holds the settings and the state of the local services."""

import fcntl
import os
import secrets
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from nextstay.errors import NextstayError

if TYPE_CHECKING:
    from nextstay.database import Database
    from nextstay.settings import Settings

LOOPBACK = "127.0.0.1"
STARTER_SETTINGS = """\
# Every setting is optional. docs/settings.md lists them all.

# schedule = "0 2 * * *"  # when `nextstay up` runs the night: cron, in UTC
# catalogue = "own"       # list only the hotels of this source
"""


@dataclass(frozen=True)
class Home:
    path: Path
    outside_url: str | None = field(default=None, repr=False)
    """The team's own Postgres. Without it, the home runs a private one."""

    @classmethod
    def locate(cls, path: Path | None = None) -> Self:
        chosen = path or Path(os.environ.get("NEXTSTAY_HOME") or ".nextstay")
        private = cls(chosen.expanduser().resolve())
        outside_url = os.environ.get("NEXTSTAY_DATABASE_URL")
        return cls(private.path, outside_url) if outside_url and not private.is_demo else private

    @property
    def is_demo(self) -> bool:
        """The demo's home never touches the user's own database."""
        return os.path.exists(self.path / "run" / "demo")  # noqa: PTH110 (Path.exists raises if it may not look)

    @property
    def has_used_outside_database(self) -> bool:
        return self._outside_mark.exists()

    @property
    def _outside_mark(self) -> Path:
        return self.path / "run" / "outside"

    def mark_as_demo(self) -> None:
        (self.folder("run") / "demo").touch()

    @property
    def settings_file(self) -> Path:
        return self.path / "nextstay.toml"

    @cached_property
    def settings(self) -> "Settings":
        from nextstay.settings import Settings

        return Settings.read(self.settings_file)

    @cached_property
    def database(self) -> "Database":
        """The database, started and migrated if it has to be."""
        from nextstay.database import Database
        from nextstay.database.schema import migrate
        from nextstay.services import postgres

        if self.has_used_outside_database and not self.outside_url and not postgres.exists(self):
            raise NextstayError(
                f"The home {self.path} keeps its data in your own Postgres, but NEXTSTAY_DATABASE_URL is not "
                f"set. Set it or, to start afresh with a private database, delete {self._outside_mark}."
            )
        database = Database(self.outside_url or postgres.start(self))
        migrate(database)
        if self.outside_url:
            (self.folder("run") / self._outside_mark.name).touch()
        return database

    def folder(self, name: str) -> Path:
        """A folder in the home that only the owner can enter."""
        folder = self.path / name
        if not folder.is_dir():
            try:
                self.path.mkdir(parents=True, exist_ok=True)
                folder.mkdir(mode=0o700, exist_ok=True)
                (folder / ".gitignore").write_text("*\n")
                if not self.settings_file.exists():
                    self.settings_file.write_text(STARTER_SETTINGS)
            except OSError as error:
                raise NextstayError(
                    f"Cannot write to the home {self.path}: {error.strerror}. Name another with --home."
                ) from error
        return folder

    @contextmanager
    def lock(self, name: str) -> Iterator[None]:
        with (self.folder("run") / f"{name}.lock").open("w") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield

    def secret(self, name: str) -> str:
        """A password, generated on first use. NEXTSTAY_<NAME> overrides it, for machines that must agree."""
        if given := os.environ.get(f"NEXTSTAY_{name.upper()}"):
            return given
        file = self.folder("secrets") / name
        with self.lock("secrets"):
            if not file.exists() or not file.stat().st_size:
                file.touch(mode=0o600)
                file.write_text(secrets.token_hex(16))
            return file.read_text()

    def port(self, service: str) -> int | None:
        """Where the service last listened."""
        file = self.path / "run" / f"{service}.port"
        return int(file.read_text() or 0) if file.exists() else None

    def claim_port(self, service: str) -> int:
        """A free port: the same as last time where possible, so that addresses last."""
        with socket.socket() as probe:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            try:
                probe.bind((LOOPBACK, self.port(service) or 0))
            except OSError:
                probe.bind((LOOPBACK, 0))
            port: int = probe.getsockname()[1]
        if port != self.port(service):
            (self.folder("run") / f"{service}.port").write_text(str(port))
        return port
