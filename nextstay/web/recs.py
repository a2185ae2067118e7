"""Reading `recs`, one whole release at a time."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import psycopg2
from psycopg2.errors import InvalidParameterValue
from psycopg2.extras import RealDictCursor
from sqlalchemy import create_engine
from sqlalchemy.exc import SQLAlchemyError

from nextstay.database import Database, Queries

SQL = Queries(__file__)
CONNECTIONS = 8
Row = dict[str, Any]


class Refusal(Exception):
    """A request that cannot be answered, with its HTTP status and the field to blame, if any."""

    def __init__(self, status: int, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.status, self.field = status, field


class NoRelease(Refusal):
    def __init__(self) -> None:
        super().__init__(
            503, "There is no release yet. Add reviews with `nextstay add`, then `nextstay run`."
        )


class Snapshot:
    """One transaction. A publish during it changes nothing that it reads."""

    def __init__(self, statements: RealDictCursor) -> None:
        self._statements = statements
        current = self.rows(SQL["begin"])
        self.release: Row = current[0] if current else {"release_id": None}
        self.release_id = self.release["release_id"]

    def rows(self, query: str, /, **parameters: Any) -> list[Row]:
        try:
            self._statements.execute(query, parameters or None)
        except InvalidParameterValue as error:
            # The functions in `recs` check their own arguments, and name the one at fault.
            message = " ".join(filter(None, [error.diag.message_primary, error.diag.message_hint]))
            raise Refusal(422, message, error.diag.column_name) from None
        return list(self._statements)

    def hotel(self, hotel_id: str) -> Row:
        """The hotel with this id or alias."""
        for hotel in self.rows(SQL["hotel"], hotel_id=hotel_id):
            return hotel
        raise Refusal(404, "This release has no such hotel.", "hotel_id")

    def hotels(self, q: str | None, destination: str | None, limit: int, offset: int = 0) -> list[Row]:
        return self.rows(
            SQL["hotels"], q=q, words=patterns(q), destination=destination, most=limit, skipped=offset
        )

    def destinations(self, q: str | None, limit: int, offset: int = 0) -> list[Row]:
        return self.rows(SQL["destinations"], words=patterns(q), most=limit, skipped=offset)

    def similar_hotels(self, hotel_id: str) -> list[Row]:
        return self.rows(SQL["similar_hotels"], hotel_id=hotel_id)

    def recommend(self, arguments: dict[str, Any]) -> list[Row]:
        return self.rows(SQL["recommend"], **arguments)

    def predict(self, guest_id: str | None, hotel_id: str) -> Row:
        return next(iter(self.rows(SQL["predict"], guest_id=guest_id, hotel_id=hotel_id)), {})

    def explain(self, guest_id: str | None, hotel_id: str) -> list[Row]:
        return self.rows(SQL["explain"], guest_id=guest_id, hotel_id=hotel_id)


def patterns(search: str | None) -> list[str]:
    """A LIKE pattern for each word, without its accents."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", search or ""))
    return ["%" + re.sub(r"([%_\\])", r"\\\1", word) + "%" for word in bare.split()]


class Recs:
    def __init__(self, url: str) -> None:
        # Each connection is tried before use, so that a restart of Postgres is followed at once.
        self._engine = create_engine(
            "postgresql+psycopg2://",
            creator=Database(url).connect,
            pool_pre_ping=True,
            pool_size=CONNECTIONS,
            max_overflow=0,
            pool_timeout=10,
        )

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def snapshot(self, *, needs_release: bool = True) -> Iterator[Snapshot]:
        try:
            with closing(self._engine.raw_connection()) as session:
                snapshot = Snapshot(session.cursor(cursor_factory=RealDictCursor))
                if needs_release and snapshot.release_id is None:
                    raise NoRelease
                yield snapshot
        except (psycopg2.ProgrammingError, psycopg2.DataError):
            raise  # A fault in the SQL, which must not pass for an outage.
        except (psycopg2.Error, SQLAlchemyError):
            raise Refusal(503, "The database is down or busy. Try again in a moment.") from None
