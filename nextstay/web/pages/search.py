"""The first page: the release at a glance, or what matches a search."""

from typing import Any

from nextstay.database import Queries
from nextstay.web.recs import Snapshot, patterns

SQL = Queries(__file__)


def gather(now: Snapshot, q: str) -> dict[str, Any]:
    limit = 25 if q else 8
    return {
        "q": q,
        "limit": limit,
        "totals": None if q else now.rows(SQL["totals"])[0],
        "guests": now.rows(SQL["guests"], q=q, words=patterns(q), most=limit),
        "hotels": now.hotels(q or None, None, limit),
        "destinations": now.destinations(q, limit),
    }
