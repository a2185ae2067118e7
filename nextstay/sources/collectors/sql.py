"""A query on the user's own database. It runs in a transaction that is never committed."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa
from sqlalchemy.exc import ArgumentError, DBAPIError, NoSuchModuleError, OperationalError, ProgrammingError

from nextstay.settings.collectors import SqlCollector
from nextstay.sources.collectors.collection import Collection, SourceFault, for_a_collector
from nextstay.sources.options import CRITERION, FIELDS, Options
from nextstay.sources.records import Scale, Unreadable
from nextstay.sources.tables import read_mappings

OVERLAP = timedelta(hours=1)
"""A row is stamped before it is committed, so a time cursor looks back this far."""


def collect(settings: SqlCollector, collection: Collection) -> int:
    note = collection.notes.get("query", {})
    # A colon in the user's SQL is not a parameter, and a comment may end it.
    query = sa.text(settings.query.strip().rstrip(";").replace(":", r"\:") + "\n").columns().subquery("query")
    rows, count = sa.select(sa.text("*")).select_from(query), sa.select(sa.func.count()).select_from(query)
    position: dict[str, Any] = {}
    with _connected(collection.secret(settings.url, "url"), settings.max_minutes) as connection:
        size: int = connection.execute(count).scalar_one()
        if settings.cursor:
            cursor: sa.ColumnClause[Any] = sa.column(settings.cursor)
            since = _storable(connection.execute(sa.select(sa.func.max(cursor)).select_from(query)).scalar())
            if since is not None:
                position = {
                    "since": since,
                    "earlier": connection.scalar(count.where(cursor < _untyped(since))),
                }
            # If rows have appeared behind the cursor, all are read again. None is added twice.
            if (
                "since" in note
                and connection.scalar(count.where(cursor < _untyped(note["since"]))) <= note["earlier"]
            ):
                rows = rows.where((cursor >= _untyped(note["since"])) | cursor.is_(None))
            rows = rows.order_by(cursor)
        result = connection.execute(rows, execution_options={"yield_per": 5_000})
        headers = Counter(result.keys())
        if repeated := [header for header, count in headers.items() if count > 1]:
            raise SourceFault(f"the query gives two columns named {repeated[0]}; select one, or rename it")
        try:
            options = _pinned(settings.options(), note)
            reading = read_mappings(
                collection.name, map(dict, result.mappings()), options, collection.directory()
            )
        except Unreadable as refusal:
            raise SourceFault(for_a_collector(refusal)) from None
    columns = {
        field: header
        for field, header in reading.columns.items()
        if header in headers and (field in FIELDS or field.startswith(CRITERION))
    }
    understood = {
        "scale": reading.scale or note.get("scale"),
        "dates": reading.dates or note.get("dates"),
        "columns": note.get("columns", {}) | columns,
        "unread": sorted({*note.get("unread", ()), *reading.unread}),
    }
    notes = {"query": position | understood}
    # Only the first rows are guarded, as a later night's may be just those that were renamed or moved.
    saving = (
        collection.saving([reading], notes)
        if note.get("columns")
        else collection.guarded([reading], options, collection.name, notes)
    )
    try:
        with saving:
            return size
    except Unreadable as refusal:
        raise SourceFault(for_a_collector(refusal)) from None


def _pinned(options: Options, note: dict[str, Any]) -> Options:
    """A night's few rows say too little about themselves, so they are read as the earlier ones were."""
    scale = options.scale or (Scale(*note["scale"]) if note.get("scale") else None)
    columns = note.get("columns", {}) | options.columns
    dates = options.dates or note.get("dates")
    return replace(options, scale=scale, dates=dates, columns=columns, unread=note.get("unread", ()))


def _storable(newest: Any) -> int | str | None:
    if isinstance(newest, datetime):
        return str(newest - OVERLAP)
    return newest if newest is None or isinstance(newest, int) else str(newest)


def _untyped(value: int | str) -> sa.BindParameter[Any]:
    """The database then reads it as the column's type."""
    return sa.bindparam(None, value, type_=sa.types.NullType())


@contextmanager
def _connected(secret_url: str, max_minutes: float) -> Iterator[sa.Connection]:
    """A driver's message about the URL or the login may repeat the password, so none is passed on."""
    try:
        url = sa.make_url(secret_url)
        if is_postgres := url.get_backend_name() in ("postgres", "postgresql"):
            url = url.set(drivername="postgresql+psycopg2", query={"connect_timeout": "30", **url.query})
        connection = sa.create_engine(url, poolclass=sa.NullPool).connect()
    except (ImportError, NoSuchModuleError):
        raise SourceFault("no SQLAlchemy driver for this kind of database is installed") from None
    except (ArgumentError, ValueError):
        raise SourceFault(
            "the secret is not a database URL, such as postgresql://USER:PASSWORD@HOST/NAME"
        ) from None
    except DBAPIError:
        raise SourceFault(
            "the database is down or refused the login; try its URL in another client"
        ) from None
    try:
        with connection:
            if is_postgres:
                connection.execution_options(postgresql_readonly=True, isolation_level="REPEATABLE READ")
                connection.execute(
                    sa.func.set_config("statement_timeout", f"{max_minutes * 60:g}s", True).select()
                )
            yield connection
    except DBAPIError as error:
        # Other errors quote the value that caused them, which may be a guest's.
        is_about_query = isinstance(error, ProgrammingError | OperationalError)
        cause = str(error.orig).partition("\n")[0][:200] if is_about_query else type(error.orig).__name__
        raise SourceFault(f"the query failed: {cause}") from None
