"""The review or booking in a row."""

from collections.abc import Callable
from datetime import date
from typing import TypeVar

from nextstay.sources.formats.rows import Row
from nextstay.sources.options import CRITERION, Options
from nextstay.sources.records import CANCELLED, BadRecord, Booking, Review, Scale
from nextstay.sources.tables.columns import Columns
from nextstay.sources.tables.conventions import Conventions, scale_out_of
from nextstay.sources.tables.evidence import is_rating
from nextstay.sources.tables.kind import TEXTS
from nextstay.sources.tables.statuses import Statuses
from nextstay.sources.values import vocabulary
from nextstay.sources.values.dates import parse_day
from nextstay.sources.values.numbers import parse_rating
from nextstay.sources.values.text import parse_key

_OPINIONS = {"rating", "title", *TEXTS}

Value = TypeVar("Value")
Fields = dict[str, str]
"""The cells of a row that are not missing, by field."""


def parsed(parse: Callable[[str], Value], cell: str | None) -> Value | None:
    return parse(cell) if cell else None


class Stays:
    def __init__(self, columns: Columns, conventions: Conventions, options: Options) -> None:
        self._kind = columns.kind
        self._conventions = conventions
        self._criteria = [name for name in columns.headers if name.startswith(CRITERION)]
        self._statuses = Statuses(columns.headers.get("status", ()), options.cancelled)

    def read(self, hotel_key: str, guest_key: str | None, fields: Fields, row: Row) -> list[Review | Booking]:
        place, status = row.place, self._statuses.of(row.cells)
        booking_key = parsed(parse_key, fields.get("booking_id"))
        day = self._day(fields.get("date"), in_utc=self._kind == "reviews")
        arrival = self._arrival(fields)
        trip_type = parsed(vocabulary.trip_type, fields.get("trip_type"))
        stays: list[Review | Booking] = []
        if self._kind == "reviews":
            if (booking_key or arrival) and self._is_unrated(fields.get("rating", "")):
                del fields["rating"]
            review = Review(
                hotel_key=hotel_key,
                review_key=parsed(parse_key, fields.get("review_id")),
                guest_key=guest_key,
                booking_key=booking_key,
                reviewed_on=day,
                rating=parsed(self._rating, fields.get("rating")),
                scale=self._conventions.scale,
                criteria=self._scores(fields),
                trip_type=trip_type,
                title=fields.get("title"),
                text=parsed(_written, fields.get("text")),
                liked=parsed(_written, fields.get("liked")),
                disliked=parsed(_written, fields.get("disliked")),
                place=place,
            )
            says_something = review.criteria or fields.keys() & _OPINIONS
            if says_something and vocabulary.is_a("unpublished", fields.get("status", "")):
                raise BadRecord("the site did not publish the review")
            # A table of bookings joined to their reviews has rows with no review.
            is_booking = booking_key or arrival or status == CANCELLED
            if says_something or (not is_booking and (review.review_key or guest_key or day)):
                stays.append(review)
        if arrival or status == CANCELLED or (not stays and (booking_key or guest_key or day or status)):
            booking = Booking(
                hotel_key=hotel_key,
                booking_key=booking_key,
                guest_key=guest_key,
                stayed_on=arrival or day,
                status=status,
                trip_type=trip_type,
                place=place,
            )
            return stays if self._statuses.is_outweighed(booking) else [*stays, booking]
        if not stays:
            raise BadRecord("the row has no guest, date, rating or text")
        return stays

    def _day(self, cell: str | None, *, in_utc: bool) -> date | None:
        """A guest arrives on the hotel's own day, whatever the time is in UTC."""
        return parse_day(cell, self._conventions.dates, in_utc) if cell else None

    def _arrival(self, fields: Fields) -> date | None:
        """Beside a review, a day of arrival that cannot be read is only missing."""
        try:
            return self._day(fields.get("arrival"), in_utc=False)
        except BadRecord:
            if _OPINIONS.isdisjoint(fields):
                raise
            return None

    def _is_unrated(self, cell: str) -> bool:
        """A join often fills in 0 for a booking that has no review."""
        scale = self._conventions.scale
        return bool(scale and scale.low > 0) and is_rating(cell) and parse_rating(cell).value == 0

    def _rating(self, cell: str, scale: Scale | None = None) -> float:
        value, out_of = parse_rating(cell)
        onto = self._conventions.scale
        if onto is None:
            raise BadRecord("the rating has no scale")
        if out_of:
            scale = onto if out_of == onto.high else scale_out_of(out_of)
        return (scale or onto).convert(value, onto)

    def _scores(self, fields: Fields) -> dict[str, float]:
        scores = {}
        for name in self._criteria:
            if name in fields and is_rating(fields[name]):
                scores[name.removeprefix(CRITERION)] = self._rating(
                    fields[name], self._conventions.criteria_scale
                )
        return scores


def _written(cell: str) -> str | None:
    return None if vocabulary.is_a("no_text", cell) else cell
