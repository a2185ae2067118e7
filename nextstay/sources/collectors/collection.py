"""One night's visit to one source: what a collector is given, and how it hands over what it finds."""

import hashlib
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from psycopg2.extensions import connection
from psycopg2.extras import Json

from nextstay.database import Database, Queries
from nextstay.settings.collectors import Collector
from nextstay.sources.batch import Reading
from nextstay.sources.directory import HotelDirectory
from nextstay.sources.guards import Guards
from nextstay.sources.options import Options
from nextstay.sources.records import Record, Unreadable
from nextstay.sources.store import Load, hotel_directory, store

SQL = Queries(__file__)
PENDING_RECORDS = 20_000
PENDING_SECONDS = 30
PACE = {
    "max_minutes",
    "max_pages",
    "seconds_between_requests",
    "settle_seconds",
    "timeout_seconds",
    "contact",
}
"""Settings that change how a source is asked but not what it answers."""


class SourceFault(Exception):
    """The source failed. Readers of `recs` see the message, so it holds no secret and no guest's data."""


class Unfinished(Exception):
    """The collector has had its `max_minutes` or `max_pages`."""


def for_a_collector(refusal: Unreadable) -> str:
    """A refusal advises the options of `nextstay add`."""
    hint = " For a collector, write that as a setting in nextstay.toml." if " --" in str(refusal) else ""
    return str(refusal).replace("\n", " ") + hint


class Collection:
    """Records and the notes that say "these are done" are committed together, or not at all."""

    def __init__(
        self,
        database: Database,
        name: str,
        settings: Collector,
        home: Path,
        secret: Callable[[str, str], str],
    ) -> None:
        self.database, self.name, self.home, self.secret = database, name, home, secret
        self.source = settings.source or name
        self.deadline = time.monotonic() + 60 * settings.max_minutes
        self.faults: list[str] = []
        settings_hash = hashlib.sha256(settings.model_dump_json(exclude=PACE).encode()).hexdigest()
        self._keys = {"collector": name, "settings_hash": settings_hash, "source": self.source}
        self.counts: Counter[str] = Counter()
        self.notes: dict[str, Any] = {
            row["subject"]: row["note"] for row in database.rows(SQL["notes"], **self._keys)
        }
        self._pending: list[list[Record]] = []
        self._pending_notes: dict[str, Any] = {}
        self._saved_at = time.monotonic()

    def directory(self) -> HotelDirectory:
        with closing(self.database.connect()) as session:
            return hotel_directory(session, self.source)

    def add(self, records: list[Record], notes: dict[str, Any]) -> None:
        """Take one page's or reply's records. They are saved shortly, with others."""
        self._pending.append(records)
        self._pending_notes |= notes
        self.notes |= notes
        is_due = time.monotonic() - self._saved_at > PENDING_SECONDS
        if is_due or sum(map(len, self._pending)) > PENDING_RECORDS:
            self.flush()

    def flush(self, status: str = "ok", message: str | None = None) -> None:
        """The newest load's status is the collector's, so a collection ends with this."""
        with self.saving(self._pending, self._pending_notes) as (session, load):
            outcome = {"load_id": load.load_id, "status": status, "message": message}
            session.cursor().execute(SQL["conclude"], outcome)
        self._pending, self._pending_notes, self._saved_at = [], {}, time.monotonic()

    @contextmanager
    def saving(
        self, batches: Iterable[Iterable[Record]], notes: dict[str, Any]
    ) -> Iterator[tuple[connection, Load]]:
        """Store the batches as one load. The block may check it, and add to `notes`, before the commit."""
        with closing(self.database.connect()) as session, session:
            load = store(session, self.source, self.name, batches, is_current=True)
            yield session, load
            session.cursor().execute(SQL["save_notes"], self._keys | {"notes": Json(notes)})
        self.notes |= notes
        self.counts.update(read=load.read, added=load.added, rejected=load.rejected)

    @contextmanager
    def guarded(
        self, readings: Iterable[Reading], options: Options, name: str, notes: dict[str, Any]
    ) -> Iterator[Load]:
        """As `saving`, but refusing what `nextstay add` would."""
        with closing(self.database.connect()) as session:
            guards = Guards(session, options)
        with self.saving(guards.watch(readings, self.source), notes) as (session, load):
            guards.check(session, name, self.source, load)
            yield load

    def take_turn(self, host: str, interval: float) -> float:
        """Reserve the next request to the host, and return the seconds until it may be made."""
        wait: float = self.database.value(SQL["take_turn"], host=host, interval=interval)
        return wait
