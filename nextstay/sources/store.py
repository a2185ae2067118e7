"""Appending records to the raw tables, as one load."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from io import BytesIO
from typing import Any

import pyarrow as pa
import pyarrow.csv
from psycopg2.extensions import connection, cursor
from psycopg2.sql import SQL as Template
from psycopg2.sql import Identifier, Literal

from nextstay.database import Lock, Queries
from nextstay.sources.directory import HotelDirectory
from nextstay.sources.options import check_source_name
from nextstay.sources.raw_rows import COLUMNS, TEXTS, RawRow, raw_rows, traces
from nextstay.sources.records import Hotel, Record
from nextstay.sources.screening import screened
from nextstay.sources.values.text import storable

SQL = Queries(__file__)
_CHUNK_ROWS = 5_000
_CHUNK_CHARS = 10_000_000

_SUBJECTS = {
    "hotels": "hotel_key",
    "guests": "guest_key",
    "bookings": "coalesce(booking_key, guest_key || ' ' || hotel_key || ' ' || stayed_on, record_hash::text)",
}
"""What a record is a version of. A review is not here: one that was seen before never wins again."""

Chunk = dict[str, dict[str, tuple[Any, ...]]]
"""Rows by table and hash."""


@dataclass
class Load:
    load_id: int
    read: int = 0
    added: int = 0
    rejected: int = 0


def take_turn(statements: cursor) -> None:
    """Wait for other loads, and hold them off until this transaction ends, so that ids commit in order."""
    statements.callproc("pg_advisory_xact_lock", [int(Lock.LOAD)])


def hotel_directory(session: connection, source: str) -> HotelDirectory:
    with session.cursor() as statements:
        statements.execute(SQL["named_hotels"], {"source": source})
        names = [column.name for column in statements.description]
        return HotelDirectory(Hotel(**dict(zip(names, row, strict=True))) for row in statements)


def booked_hotels(session: connection, source: str) -> dict[str, str]:
    with session.cursor() as statements:
        statements.execute(SQL["booked_hotels"], {"source": source})
        return dict(statements.fetchall())


def store(
    session: connection,
    source: str,
    origin: str,
    batches: Iterable[Iterable[Record]],
    watch: Callable[[Record], None] = lambda _: None,
    *,
    is_current: bool = False,
) -> Load:
    """Add the records that are new. A batch is one file, page or reply. The caller commits.

    `watch` sees each record once it has been screened. Known hotels, guests and bookings become the newest
    versions again, unless the load could be an old file: it has nothing new, and `is_current` is not set.
    """
    with session.cursor() as statements, ThreadPoolExecutor(1) as writer:
        take_turn(statements)
        statements.execute(
            SQL["start_load"], {"source": check_source_name(source), "origin": storable(origin)}
        )
        load = Load(statements.fetchall()[0][0])
        statements.execute(SQL["tombstones"])
        tombstones = {tombstone for (tombstone,) in statements}
        rows = (row for batch in batches for row in raw_rows(source, _watched(screened(batch), watch)))
        if tombstones:
            rows = (row for row in rows if tombstones.isdisjoint(traces(source, row)))
        statements.execute(SQL["start_offers"])
        tables: set[str] = set()
        # Postgres takes in one chunk while the next is being read.
        writing: Future[None] | None = None
        for chunk in _chunks(rows, load):
            tables.update(chunk)
            if writing:
                writing.result()
            writing = writer.submit(_write, statements, source, load, chunk)
        if writing:
            writing.result()
        for table in sorted(tables & _SUBJECTS.keys()) if load.added or is_current else ():
            _renew(statements, source, table)
        statements.execute(SQL["finish_load"], vars(load))
    return load


def _watched(records: Iterable[Record], watch: Callable[[Record], None]) -> Iterator[Record]:
    for record in records:
        watch(record)
        yield record


def _chunks(rows: Iterable[RawRow], load: Load) -> Iterator[Chunk]:
    chunk: Chunk = defaultdict(dict)
    chars = 0
    for table, record_hash, values in rows:
        if table in _SUBJECTS:
            chunk[table].pop(record_hash, None)  # its later turn counts
        chunk[table].setdefault(record_hash, values)
        load.read += 1
        if table == "reviews":
            chars += sum(map(len, filter(None, values[TEXTS])))
        elif table == "rejects":
            load.rejected += 1
        if load.read % _CHUNK_ROWS == 0 or chars >= _CHUNK_CHARS:
            yield chunk
            chunk, chars = defaultdict(dict), 0
    yield chunk


def _write(statements: cursor, source: str, load: Load, chunk: Chunk) -> None:
    for table, rows in chunk.items():
        name = Identifier("nextstay_raw", table)
        offered = {"hash_list": ",".join(rows)}
        if table in _SUBJECTS:
            statements.execute(SQL["offer"], offered)
        statements.execute(Template(SQL["known_hashes"]).format(table=name), offered)
        known = {record_hash for (record_hash,) in statements}
        new = [(key, load.load_id, source, *values) for key, values in rows.items() if key not in known]
        if not new:
            continue
        columns = ("record_hash", "load_id", "source", *COLUMNS[table])
        csv = BytesIO()
        pyarrow.csv.write_csv(pa.table([pa.array(values) for values in zip(*new, strict=True)], columns), csv)
        csv.seek(0)
        copy = Template(SQL["copy"]).format(table=name, columns=Template(", ").join(map(Identifier, columns)))
        statements.copy_expert(copy, csv, size=len(csv.getbuffer()))
        if table != "rejects":
            load.added += len(new)


def _renew(statements: cursor, source: str, table: str) -> None:
    renew = Template(SQL["renew"]).format(
        table=Identifier("nextstay_raw", table),
        table_name=Literal(f"nextstay_raw.{table}"),
        subject_of_record=Template(_SUBJECTS[table]),
    )
    statements.execute(renew, {"source": source})
