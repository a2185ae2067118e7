"""A table's rows as records, once its columns and conventions are known."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TypeVar

from nextstay.sources.directory import HotelDirectory
from nextstay.sources.formats.rows import Row
from nextstay.sources.options import CRITERION, Options
from nextstay.sources.records import (
    CANCELLED,
    BadRecord,
    Booking,
    Guest,
    Hotel,
    Record,
    Reject,
    Review,
    Scale,
)
from nextstay.sources.screening import screened
from nextstay.sources.tables.columns import Columns
from nextstay.sources.tables.conventions import Conventions, scale_out_of
from nextstay.sources.tables.evidence import is_day, is_rating
from nextstay.sources.tables.kind import FIELDS_OF, GUEST_FACTS
from nextstay.sources.values import vocabulary
from nextstay.sources.values.dates import parse_day
from nextstay.sources.values.numbers import parse_amount, parse_number, parse_price, parse_rating
from nextstay.sources.values.text import parse_key, present

Value = TypeVar("Value")
Fields = dict[str, str]
"""The cells of a row that are not missing, by field."""


def _parsed(parse: Callable[[str], Value], cell: str | None) -> Value | None:
    return parse(cell) if cell else None


class Interpreter:
    def __init__(
        self, columns: Columns, conventions: Conventions, options: Options, directory: HotelDirectory
    ):
        self._kind = columns.kind
        self._conventions = conventions
        self._options = options
        self._directory = directory
        # The preferred column comes last, so that its value stays.
        self._columns = [
            (name, header) for name, headers in columns.headers.items() for header in headers[::-1]
        ]
        self._criteria = [name for name in columns.headers if name.startswith(CRITERION)]
        status = columns.headers.get("status", [""])[0]
        self._status_is_flag = CANCELLED in vocabulary.meanings(status)
        self._hotel_keys: dict[tuple[str | None, ...], str] = {}

    def records(self, rows: Iterable[Row]) -> Iterator[Record]:
        for row in rows:
            fields = {
                name: cell for name, header in self._columns if (cell := present(row.cells.get(header)))
            }
            try:
                if row.fault:
                    raise BadRecord(row.fault)
                if not fields and not any(map(present, row.cells.values())):
                    continue
                first_cell = next(iter(row.cells.values())).strip()
                if vocabulary.is_a("total", first_cell) and not fields.keys() & {"date", "text", "liked"}:
                    raise BadRecord("the row is a total")
                yield from self._records(fields, row.place)
            except BadRecord as fault:
                yield row.rejected(str(fault), self._suspected_guest(fields))

    def _records(self, fields: Fields, place: str) -> list[Record]:
        guest_key = self._guest_key(fields)
        if self._kind == "guests":
            if not guest_key:
                raise BadRecord("the guest has no id")
            return [self._guest(guest_key, fields, place)]
        guests = [self._guest(guest_key, fields, place)] if guest_key and fields.keys() & GUEST_FACTS else []
        described = tuple(map(fields.get, FIELDS_OF["hotels"]))
        hotel = None if described in self._hotel_keys else self._hotel(fields, place)
        hotel_key = hotel.hotel_key if hotel else self._hotel_keys[described]
        stays = [] if self._kind == "hotels" else self._stays(hotel_key, guest_key, fields, place)
        if hotel is None:
            return [*guests, *stays]
        # A row that is set aside must not leave a hotel behind.
        for record in screened([replace(record) for record in (hotel, *stays)]):
            if isinstance(record, Reject):
                raise BadRecord(record.reason)
        self._hotel_keys[described] = hotel_key
        self._directory.enter(hotel)
        return [hotel, *guests, *stays]

    def _hotel(self, fields: Fields, place: str) -> Hotel:
        hotel = Hotel(
            hotel_key=_parsed(parse_key, fields.get("hotel_id")) or "",
            hotel_name=fields.get("hotel") or self._options.hotel,
            destination=fields.get("destination") or self._options.destination,
            country=fields.get("country"),
            address=fields.get("address"),
            latitude=_parsed(parse_number, fields.get("latitude")),
            longitude=_parsed(parse_number, fields.get("longitude")),
            hotel_class=_parsed(_hotel_class, fields.get("hotel_class")),
            price=_parsed(parse_price, fields.get("price")),
            place=place,
        )
        hotel.hotel_key = hotel.hotel_key or self._directory.key_for(hotel)
        return hotel

    def _guest_key(self, fields: Fields) -> str | None:
        cell = fields.get("guest_id")
        return None if not cell or cell == "-1" or vocabulary.is_a("nobody", cell) else parse_key(cell)

    def _suspected_guest(self, fields: Fields) -> str | None:
        try:
            return self._guest_key(fields)
        except BadRecord:
            return None

    def _guest(self, guest_key: str, fields: Fields, place: str) -> Guest:
        return Guest(
            guest_key=guest_key,
            country=fields.get("guest_country"),
            age=_parsed(parse_amount, fields.get("guest_age")),
            gender=_parsed(vocabulary.gender, fields.get("guest_gender")),
            place=place,
        )

    def _stays(
        self, hotel_key: str, guest_key: str | None, fields: Fields, place: str
    ) -> list[Review | Booking]:
        booking_key = _parsed(parse_key, fields.get("booking_id"))
        day = parse_day(fields["date"], self._conventions.dates) if "date" in fields else None
        status = _parsed(self._status, fields.get("status"))
        trip_type = _parsed(vocabulary.trip_type, fields.get("trip_type"))
        stays: list[Review | Booking] = []
        if self._kind == "reviews":
            review = Review(
                hotel_key=hotel_key,
                review_key=_parsed(parse_key, fields.get("review_id")),
                guest_key=guest_key,
                booking_key=booking_key,
                reviewed_on=day,
                rating=_parsed(self._rating, fields.get("rating")),
                scale=self._conventions.scale,
                criteria=self._scores(fields),
                trip_type=trip_type,
                title=fields.get("title"),
                text=_parsed(_written, fields.get("text")),
                liked=_parsed(_written, fields.get("liked")),
                disliked=_parsed(_written, fields.get("disliked")),
                place=place,
            )
            says_something = review.criteria or fields.keys() & {
                "rating",
                "title",
                "text",
                "liked",
                "disliked",
            }
            # A table of bookings joined to their reviews has rows with no review.
            if says_something or (
                not booking_key and status != CANCELLED and (review.review_key or guest_key or day)
            ):
                stays.append(review)
        if status == CANCELLED or (not stays and (booking_key or guest_key or day)):
            stays.append(
                Booking(
                    hotel_key=hotel_key,
                    booking_key=booking_key,
                    guest_key=guest_key,
                    stayed_on=day,
                    status=status,
                    trip_type=trip_type,
                    place=place,
                )
            )
        if not stays:
            raise BadRecord("the row has no guest, date, rating or text")
        return stays

    def _status(self, cell: str) -> str | None:
        """A column headed "cancelled" says yes or no, or on which day."""
        if self._status_is_flag and (vocabulary.is_a("yes", parse_key(cell)) or is_day(cell)):
            return CANCELLED
        status = vocabulary.status(cell)
        return None if self._status_is_flag and status != CANCELLED else status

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


def _hotel_class(cell: str) -> float | None:
    return parse_rating(cell).value if is_rating(cell) else parse_amount(cell)
