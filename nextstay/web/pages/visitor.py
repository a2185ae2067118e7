"""A visitor's list, from what they choose on the page."""

import json
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field

from nextstay.database import Queries
from nextstay.web.arguments import ListArguments, Text
from nextstay.web.pages.lists import hotels_by_id, listing
from nextstay.web.recs import Snapshot

SQL = Queries(__file__)
PRIORITY = 2
"""The weight of an aspect that is ticked."""
FOUND_SHOWN = 6


class Form(BaseModel):
    destination: Text = ""
    max_price: Annotated[
        Annotated[float, Field(ge=0, le=1e12)] | None, BeforeValidator(lambda field: field or None)
    ] = None
    priority: list[Annotated[Text, Field(max_length=100)]] = Field([], max_length=50)
    liked: list[Text] = Field([], max_length=100)
    find: Text = ""


def gather(now: Snapshot, form: Form) -> dict[str, Any]:
    liked = hotels_by_id(now, form.liked)
    found = now.hotels(form.find, None, FOUND_SHOWN) if form.find.strip() else []
    asked = ListArguments.model_construct(
        destination=form.destination.strip() or None,
        max_price=form.max_price,
        priorities=json.dumps(dict.fromkeys(form.priority, PRIORITY)) if form.priority else None,
        liked=list(liked),
    )
    return {
        "form": form,
        "aspects": [row["aspect"] for row in now.rows(SQL["aspects"])],
        "liked": list(liked.values()),
        "found": [hotel for hotel in found if hotel["hotel_id"] not in liked],
        **listing(now, asked),
    }
