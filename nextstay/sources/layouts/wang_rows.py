"""Wang, Lu and Zhai's list of prices and places, and their later JSON edition."""

import re
from collections.abc import Iterator

from nextstay.sources.layouts import tripadvisor
from nextstay.sources.layouts.layout import Cells, Layout, under
from nextstay.sources.records import BadRecord, Hotel, Record, Review
from nextstay.sources.values.dates import parse_day
from nextstay.sources.values.numbers import parse_price


def _priced_hotel(cells: Cells, place: str) -> Iterator[Record]:
    hotel_key = tripadvisor.hotel_key_in(cells["hotel"])
    if not hotel_key:
        raise BadRecord("no hotel is named")
    destination = tripadvisor.destination(cells["location"])
    yield Hotel(hotel_key=hotel_key, destination=destination, price=parse_price(cells["price"]), place=place)


def _hotel_and_review(cells: Cells, place: str) -> Iterator[Record]:
    hotel, review = under("hotelinfo.", cells), under("reviews.", cells)
    hotel_key = hotel.get("hotelid") or tripadvisor.hotel_key_in(hotel.get("hotelurl", ""))
    if not hotel_key:
        raise BadRecord("no hotel is named")
    street = re.search(r'street-address"[^<>]*>([^<]*)', hotel.get("address", ""))
    yield Hotel(
        hotel_key=hotel_key,
        hotel_name=hotel.get("name"),
        destination=tripadvisor.destination_in_url(hotel.get("hotelurl")),
        address=street[1] if street else None,
        price=parse_price(hotel.get("price", "")),
        place=place,
    )
    if review:
        ratings = under("ratings.", review)
        content, is_stub = tripadvisor.without_stub(tripadvisor.repaired(review.get("content", "")))
        title = review.get("title", "").strip("“”")
        yield Review(
            hotel_key=hotel_key,
            # Without its prefix, the id is the one that Li's corpus has.
            review_key=review.get("reviewid", "").removeprefix("UR") or None,
            guest_key=tripadvisor.guest_key(review.get("author")),
            reviewed_on=parse_day(review["date"]) if review.get("date") else None,
            rating=tripadvisor.rating(ratings.pop("overall", None)),
            scale=tripadvisor.SCALE,
            criteria=tripadvisor.criteria(ratings.items()),
            is_stub=is_stub,
            title=title or (content if is_stub else None),
            text=None if is_stub else content,
            place=place,
        )


PRICES = Layout(
    "Wang's prices and places",
    lambda cells: (
        {"price", "location"} < cells.keys()
        and bool(re.fullmatch(r"hotel_\d+_parsed", cells.get("hotel", "")))
    ),
    _priced_hotel,
)
JSON_EDITION = Layout(
    "Wang's JSON",
    lambda cells: "hotelinfo.hotelid" in cells or "hotelinfo.hotelurl" in cells,
    _hotel_and_review,
    lambda cells: cells.get("reviews.author"),
)
