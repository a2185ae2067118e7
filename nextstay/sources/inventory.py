"""What the raw tables hold of each source, and taking a source back."""

from typing import Any

from nextstay.database import Database, Queries
from nextstay.sources.store import take_turn

SQL = Queries(__file__)


def holdings(database: Database) -> list[dict[str, Any]]:
    return database.rows(SQL["holdings"])


def remove(database: Database, source: str) -> None:
    """Tombstones stay, so that adding the source again does not bring back a guest who was forgotten."""
    with database.transaction() as statements:
        take_turn(statements)
        statements.execute(SQL["remove"], {"source": source})
