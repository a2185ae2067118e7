"""Small values that last from one night to the next, such as tuned parameters."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from psycopg2.extras import Json

from nextstay.database import Database, Lock, Queries

SQL = Queries(__file__)


def recall(database: Database, fact: str) -> Any:
    """The stored value, or None."""
    return database.value(SQL["recall"], fact=fact)


def remember(database: Database, fact: str, content: Any) -> None:
    database.execute(SQL["remember"], fact=fact, content=Json(content))


@contextmanager
def once_per_version(database: Database, package: str, version: str) -> Iterator[bool]:
    """True for the one caller that has to migrate the package's tables. The others wait for it."""
    fact = f"{package}_version"
    if recall(database, fact) == version:
        yield False
        return
    with database.lock(Lock.INSTALL):
        yield recall(database, fact) != version
        remember(database, fact, version)
