"""A recommended list as the pages show it."""

from typing import Any

from nextstay.database import Queries
from nextstay.web.arguments import ListArguments
from nextstay.web.recs import Refusal, Row, Snapshot

SQL = Queries(__file__)
SUGGESTED_DESTINATIONS = 500


def listing(now: Snapshot, asked: ListArguments) -> dict[str, Any]:
    """The list or, if it was refused, why: the form stays on the page, so that it can be put right."""
    destinations = now.destinations(None, SUGGESTED_DESTINATIONS)
    try:
        listed, problem = now.recommend(asked.for_sql()), None
    except Refusal as refusal:
        listed, problem = [], str(refusal)
    hotels = hotels_by_id(now, [row["hotel_id"] for row in listed]) if listed else {}
    return {
        "listed": [hotels[row["hotel_id"]] | row for row in listed],
        "problem": problem,
        "destinations": destinations,
    }


def hotels_by_id(now: Snapshot, hotel_ids: list[str]) -> dict[str, Row]:
    return {hotel["hotel_id"]: hotel for hotel in now.rows(SQL["hotels"], hotel_ids=hotel_ids)}
