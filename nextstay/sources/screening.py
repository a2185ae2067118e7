"""The rules that every record must meet, wherever it comes from."""

from collections.abc import Iterable, Iterator
from dataclasses import fields
from datetime import UTC, date, datetime
from functools import lru_cache
from math import isfinite

from nextstay.sources import limits
from nextstay.sources.records import BadRecord, Booking, Hotel, Record, Reject, Review
from nextstay.sources.values.text import one_line, storable, tidy

# Earlier days, such as 1970-01-01, are what programs write for no day at all.
_FIRST_DAY = date(1980, 1, 1)
_REJECT_CHARS = 2_000
_BOUNDS = {
    "latitude": (-90, 90),
    "longitude": (-180, 180),
    "hotel_class": (0.5, 7),
    "price": (0.01, 1e12),
    "age": (1, 120),
}


def screened(records: Iterable[Record]) -> Iterator[Record]:
    """Each record, tidied, or in its place a reject."""
    today = max(date.today(), datetime.now(UTC).date())
    for record in records:
        if isinstance(record, Reject):
            yield _tidy_reject(record)
            continue
        try:
            if isinstance(record, Review):
                _screen_review(record, today)
            elif isinstance(record, Booking):
                _screen_booking(record)
            else:
                _screen_fields(record)
        except BadRecord as fault:
            values = (getattr(record, field.name) for field in fields(record)[:-1])
            described = " | ".join(str(value)[:_REJECT_CHARS] for value in values if value)
            record = _tidy_reject(
                Reject(record.place, str(fault), described, getattr(record, "guest_key", None))
            )
        yield record


def _screen_stay(stay: Review | Booking) -> None:
    stay.hotel_key = _hotel_key(stay.hotel_key)
    stay.guest_key = stay.guest_key and _key(stay.guest_key)
    stay.booking_key = stay.booking_key and _key(stay.booking_key)
    stay.trip_type = _name(stay.trip_type) if stay.trip_type else None


def _screen_booking(booking: Booking) -> None:
    _screen_stay(booking)
    booking.status = _name(booking.status) if booking.status else None
    if booking.stayed_on and booking.stayed_on < _FIRST_DAY:
        booking.stayed_on = None


def _screen_review(review: Review, today: date) -> None:
    _screen_stay(review)
    review.review_key = review.review_key and _key(review.review_key)
    review.title = _prose(review.title) if review.title else None
    review.text = _prose(review.text) if review.text else None
    review.liked = _prose(review.liked) if review.liked else None
    review.disliked = _prose(review.disliked) if review.disliked else None
    if review.reviewed_on:
        if review.reviewed_on > today:
            raise BadRecord("the review is dated in the future")
        if review.reviewed_on < _FIRST_DAY:
            review.reviewed_on = None
    if review.rating is None and not review.criteria:
        review.scale = review.criteria = None
        return
    if review.scale is None:
        raise BadRecord("the rating has no scale")
    low, high = review.scale
    if review.rating is not None and not low <= review.rating <= high:
        raise BadRecord(f"the rating is outside the scale {review.scale}")
    if review.criteria:
        # Sites write 0 or -1 for a criterion that was left out.
        review.criteria = {name: value for name, value in review.criteria.items() if low <= value <= high}


def _screen_fields(record: Record) -> None:
    for field in fields(record):
        value = getattr(record, field.name)
        if isinstance(value, str) and field.name != "place":
            value = _key(value) if field.name.endswith("_key") else _name(value)
        elif value is not None and field.name in _BOUNDS:
            low, high = _BOUNDS[field.name]
            value = float(value) if isfinite(value) and low <= value <= high else None
        setattr(record, field.name, value)
    if isinstance(record, Hotel) and record.latitude == record.longitude == 0:
        record.latitude = record.longitude = None
    if not getattr(record, "hotel_key" if hasattr(record, "hotel_key") else "guest_key"):
        raise BadRecord("the id is empty")


def _hotel_key(key: str) -> str:
    if cleaned := _key(key):
        return cleaned
    raise BadRecord("no hotel is named")


def _key(key: str) -> str | None:
    if len(key) > limits.KEY_CHARS:
        raise BadRecord(f"an id is longer than {limits.KEY_CHARS} characters")
    return storable(key).strip() or None


@lru_cache(maxsize=256)
def _name(text: str) -> str | None:
    if len(text) > limits.NAME_CHARS:
        raise BadRecord(f"a name or address is longer than {limits.NAME_CHARS:,} characters")
    return one_line(text)


def _prose(text: str) -> str | None:
    if len(text) > limits.FIELD_CHARS:
        raise BadRecord(f"a field is longer than {limits.FIELD_CHARS:,} characters")
    return tidy(text)


def _tidy_reject(reject: Reject) -> Reject:
    return Reject(
        storable(reject.place),
        storable(reject.reason),
        reject.record and storable(reject.record[:_REJECT_CHARS]),
        reject.guest_key and storable(reject.guest_key[: limits.KEY_CHARS]).strip(),
    )
