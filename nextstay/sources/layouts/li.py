"""The hotels and reviews of Li, Ott and Cardie (2013), as JSON lines or as CSV."""

import ast
from collections.abc import Iterator

from nextstay.sources.formats.rows import flattened
from nextstay.sources.layouts import tripadvisor
from nextstay.sources.layouts.layout import Cells, Layout, plain_cells, under
from nextstay.sources.records import BadRecord, Hotel, Record, Review
from nextstay.sources.values.dates import parse_day
from nextstay.sources.values.numbers import parse_number
from nextstay.sources.values.text import parse_key, present

# Parsing takes a hundred times the memory of the text.
_LONGEST_OBJECT = 20_000


def _part(name: str, cells: Cells) -> Cells:
    """A nested object. The CSV edition writes it into one cell, as Python prints it."""
    cell = present(cells.get(name))
    if not cell:
        return under(f"{name}.", cells)
    try:
        value = ast.literal_eval(cell) if len(cell) <= _LONGEST_OBJECT else None
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        value = None
    if not isinstance(value, dict):
        raise BadRecord(f"the {name} cannot be read")
    return plain_cells(flattened(value))


def _hotel_key(cell: str | None) -> str:
    if key := present(cell):
        return parse_key(key)
    raise BadRecord("no hotel is named")


def _hotel(cells: Cells, place: str) -> Iterator[Record]:
    address = _part("address", cells)
    # The town and state come first, because a few page addresses are cut short.
    in_state = tripadvisor.destination_in_state(address.get("locality"), address.get("region"))
    yield Hotel(
        hotel_key=_hotel_key(cells.get("id")),
        hotel_name=cells.get("name"),
        destination=in_state or tripadvisor.destination_in_url(cells.get("url")),
        country="United States" if in_state else None,
        address=address.get("street_address"),
        hotel_class=parse_number(cells.get("hotel_class", "")),
        place=place,
    )


def _author(cells: Cells) -> str | None:
    try:
        return _part("author", cells).get("username")
    except BadRecord:
        return None


def _review(cells: Cells, place: str) -> Iterator[Record]:
    ratings = _part("ratings", cells)
    review_key, day = present(cells.get("id")), present(cells.get("date"))
    yield Review(
        hotel_key=_hotel_key(cells.get("offering_id")),
        review_key=review_key and parse_key(review_key),
        # The user name, not the author's id, is what Wang's editions know a guest by.
        guest_key=tripadvisor.guest_key(_part("author", cells).get("username")),
        reviewed_on=parse_day(day) if day else None,
        rating=tripadvisor.rating(ratings.pop("overall", None)),
        scale=tripadvisor.SCALE,
        criteria=tripadvisor.criteria(ratings.items()),
        title=cells.get("title", "").strip("“”"),
        text=cells.get("text"),
        place=place,
    )


def _has(part: str, cells: Cells) -> bool:
    return cells.get(part, "").startswith("{") or bool(under(f"{part}.", cells))


HOTELS = Layout(
    "Li's hotels", lambda cells: {"id", "region_id", "url"} <= cells.keys() and _has("address", cells), _hotel
)
REVIEWS = Layout(
    "Li's reviews", lambda cells: "offering_id" in cells and _has("ratings", cells), _review, _author
)
