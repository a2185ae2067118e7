"""A guest: their stays, their list with the terms of each score, and the papers' lists."""

from itertools import groupby
from operator import itemgetter
from typing import Any

from nextstay.database import Queries
from nextstay.web.arguments import ListArguments
from nextstay.web.pages.lists import listing
from nextstay.web.recs import Refusal, Snapshot

SQL = Queries(__file__)
STAYS_SHOWN = 50
SHARED_TERM = "competition"
"""Large, and the same for every hotel in a destination: it comes last, and does not set the bars' scale."""


def gather(now: Snapshot, guest_id: str, destination: str) -> dict[str, Any]:
    guests = now.rows(SQL["guest"], guest_id=guest_id)
    if not guests:
        raise Refusal(404, "This release has no such guest.")
    by_model = groupby(now.rows(SQL["model_lists"], guest_id=guest_id), itemgetter("model"))
    shown = {
        "guest": guests[0],
        "destination": destination,
        "stays": now.rows(SQL["stays"], guest_id=guest_id, most=STAYS_SHOWN),
        "model_lists": {model: list(rows) for model, rows in by_model},
        **listing(now, ListArguments(guest_id=guest_id, destination=destination or None)),
    }
    for hotel in shown["listed"]:
        terms = now.explain(guest_id, hotel["hotel_id"])
        hotel["terms"] = sorted(terms, key=lambda term: term["factor"] == SHARED_TERM)
    own_terms = (
        term for hotel in shown["listed"] for term in hotel["terms"] if term["factor"] != SHARED_TERM
    )
    return shown | {"longest": max((abs(term["contribution"]) for term in own_terms), default=0) or 1}
