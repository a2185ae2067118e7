"""Finding the guest or hotel that a person means, by id or by their own key."""

from typing import Literal

from nextstay.database import Database, Queries
from nextstay.errors import NextstayError

SQL = Queries(__file__)


def current_release(database: Database) -> int | None:
    release_id: int | None = database.value(SQL["current"])
    return release_id


def require_release(database: Database) -> int:
    release_id = current_release(database)
    if release_id is None:
        raise NextstayError("There is no release yet. Add reviews with `nextstay add`, then `nextstay run`.")
    return release_id


def find(database: Database, kind: Literal["guest", "hotel"], name: str) -> str | None:
    """The id in the current release, or None."""
    ids = [row["id"] for row in database.rows(SQL[kind], name=name)]
    if len(ids) > 1 and name not in ids:
        raise NextstayError(
            f"{name!r} could be more than one {kind}: {', '.join(ids[:5])}. Give the whole id."
        )
    return name if name in ids else next(iter(ids), None)
