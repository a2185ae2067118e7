"""A table's rows as records, once its columns and conventions are known."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from nextstay.sources.directory import HotelDirectory
from nextstay.sources.formats.rows import Row
from nextstay.sources.options import Options
from nextstay.sources.records import (
    BadRecord,
    Guest,
    Hotel,
    Record,
    Reject,
)
from nextstay.sources.screening import screened
from nextstay.sources.tables.columns import Columns
from nextstay.sources.tables.conventions import Conventions
from nextstay.sources.tables.evidence import is_rating
from nextstay.sources.tables.hotel_columns import no_hotel
from nextstay.sources.tables.kind import FIELDS_OF, GUEST_FACTS, TEXTS
from nextstay.sources.tables.stays import Fields, Stays, parsed
from nextstay.sources.tables.table import Table
from nextstay.sources.values import vocabulary
from nextstay.sources.values.numbers import parse_amount, parse_number, parse_price, parse_rating
from nextstay.sources.values.text import fold, parse_key, present

_NOT_IN_A_TOTAL = {"date", "title", *TEXTS}


class Interpreter:
    def __init__(
        self, columns: Columns, conventions: Conventions, options: Options, directory: HotelDirectory
    ):
        self._kind = columns.kind
        self._stays = Stays(columns, conventions, options)
        self._hotel_name = columns.hotel
        self._destination = options.destination
        self._directory = directory
        # The preferred column comes last, so that its value stays.
        self._columns = [
            (name, header) for name, headers in columns.headers.items() for header in headers[::-1]
        ]
        self._hotel_keys: dict[tuple[str | None, ...], str] = {}
        self._booking_header = columns.headers["booking_id"][0] if columns.is_by_booking else None
        self._booked: Mapping[str, str] = {}
        self._listed: dict[str, tuple[str, object]] = {}

    def records(self, table: Table) -> Iterator[Record]:
        if self._booking_header:
            self._booked = self._directory.booked()
            keys = table.values(self._booking_header)
            if 2 * sum(key.removesuffix(".0") in self._booked for key in keys) <= len(keys):
                raise no_hotel(table, " Nor are most of its bookings known: add those with it.")
        for row in table:
            fields = {
                name: cell for name, header in self._columns if (cell := present(row.cells.get(header)))
            }
            try:
                if row.fault:
                    raise BadRecord(row.fault)
                if not fields and not any(map(present, row.cells.values())):
                    continue
                first_cell = next(iter(row.cells.values()))
                if _NOT_IN_A_TOTAL.isdisjoint(fields) and vocabulary.is_a("total", first_cell.strip()):
                    raise BadRecord("the row is a total")
                yield from self._records(fields, row)
            except BadRecord as fault:
                yield row.rejected(str(fault), self._suspected_guest(fields))

    def _records(self, fields: Fields, row: Row) -> list[Record]:
        guest_key, place = self._guest_key(fields), row.place
        if self._kind == "guests":
            if not guest_key:
                raise BadRecord("the guest has no id")
            return [self._guest(guest_key, fields, place)]
        guests = [self._guest(guest_key, fields, place)] if guest_key and fields.keys() & GUEST_FACTS else []
        if self._booking_header:
            if not (booked := self._booked.get(parse_key(fields.get("booking_id", "")))):
                raise BadRecord("the review names no hotel, and no known booking")
            return [*guests, *self._stays.read(booked, guest_key, fields, row)]
        described = tuple(map(fields.get, FIELDS_OF["hotels"]))
        hotel = None if described in self._hotel_keys else self._hotel(fields, place)
        hotel_key = hotel.hotel_key if hotel else self._hotel_keys[described]
        stays = [] if self._kind == "hotels" else self._stays.read(hotel_key, guest_key, fields, row)
        if hotel is None:
            return [*guests, *stays]
        # A row that is set aside must not leave a hotel behind.
        for record in screened([replace(record) for record in (hotel, *stays)]):
            if isinstance(record, Reject):
                raise BadRecord(record.reason)
        if self._kind == "hotels":
            self._refuse_taken_id(hotel)
        self._hotel_keys[described] = hotel_key
        self._directory.enter(hotel)
        return [hotel, *guests, *stays]

    def _refuse_taken_id(self, hotel: Hotel) -> None:
        """A hotel may be renamed, or its address respelt, but not both within one catalogue."""
        name, place = fold(hotel.hotel_name or ""), (hotel.destination, hotel.address)
        first_name, first_place = self._listed.setdefault(hotel.hotel_key, (name, place))
        if name and first_name and name != first_name and place != first_place:
            raise BadRecord("an earlier row gives this id to another hotel")

    def _hotel(self, fields: Fields, place: str) -> Hotel:
        hotel = Hotel(
            hotel_key=parsed(parse_key, fields.get("hotel_id")) or "",
            hotel_name=fields.get("hotel") or self._hotel_name,
            destination=fields.get("destination") or self._destination,
            country=fields.get("country"),
            address=fields.get("address"),
            latitude=parsed(parse_number, fields.get("latitude")),
            longitude=parsed(parse_number, fields.get("longitude")),
            hotel_class=parsed(_hotel_class, fields.get("hotel_class")),
            price=parsed(parse_price, fields.get("price")),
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
            age=parsed(parse_amount, fields.get("guest_age")),
            gender=parsed(vocabulary.gender, fields.get("guest_gender")),
            place=place,
        )


def _hotel_class(cell: str) -> float | None:
    return parse_rating(cell).value if is_rating(cell) else parse_amount(cell)
