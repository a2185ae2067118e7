"""Which column is which field, and what the table is a table of."""

from dataclasses import dataclass

from nextstay.sources.options import FIELDS, Options
from nextstay.sources.tables.assignment import Assignment
from nextstay.sources.tables.headers import is_named
from nextstay.sources.tables.hotel_columns import no_hotel, refuse_guests_places, take_hotel
from nextstay.sources.tables.kind import FIELDS_OF, HOTEL_FACTS, TEXTS, Kind, kind_of
from nextstay.sources.tables.rating_columns import take_criteria, take_rating, take_unnamed_rating
from nextstay.sources.tables.statuses import refuse_codes, take_flags
from nextstay.sources.tables.table import Table, listing
from nextstay.sources.values.vocabulary import UNKNOWN, meanings


@dataclass
class Columns:
    kind: Kind
    headers: dict[str, list[str]]
    unread: list[str]
    """The columns that have values, and were given to no field."""
    notes: list[str]
    hotel: str | None
    """The name for rows that give none."""
    is_by_booking: bool
    """Only a review's booking can tell its hotel."""


def recognise(table: Table, options: Options) -> Columns:
    found = Assignment(table, options)
    take_hotel(found, options)
    found.take("booking_id", "guest_id", "review_id", "date", "hotel_class")
    take_rating(found)
    found.take("liked", "disliked", "text", "destination", "guest_country", "country", "price")
    found.take("guest_age", "guest_gender", "status", "trip_type")
    take_flags(found)
    _take_by_values(found)
    kind = kind_of(found, options)
    for field in sorted(found.headers.keys() - FIELDS_OF[kind]):
        found.release(field, f"the rows are {kind}" if field in ("rating", "text") else None)
    if kind == "hotels":
        found.give("hotel_id", found.bare("id"))
        found.give("hotel", found.bare("name") or found.bare("title"))
        found.give("hotel_class", [h for h in found.free() if meanings(h) - {"rating"} == {"stars"}])
    elif kind == "guests":
        found.give("guest_id", found.bare("id"))
        found.give("guest_country", found.release("country") or found.bare("country"))
    else:
        _take_stays(found, kind)
    if kind == "bookings":
        refuse_codes(found, options)
    found.refuse_ties()
    lacks_hotel = kind != "guests" and not found.has_any("hotel_id", "hotel") and not options.hotel
    if lacks_hotel and not (kind == "reviews" and "booking_id" in found):
        raise no_hotel(table)
    has_several = "hotel_id" in found and len(set(table.values(found["hotel_id"]))) > 1
    if options.hotel and has_several:
        found.notes.append(f"--hotel is not used, as {found['hotel_id']} holds several hotels.")
    if unread := found.free():
        found.notes.append(f"not read: {listing(unread)}")
    headers = {field: found.headers[field] for field in FIELDS if field in found} | found.headers
    return Columns(kind, headers, unread, found.notes, None if has_several else options.hotel, lacks_hotel)


def _take_by_values(found: Assignment) -> None:
    """Under headers in an unknown language, the only column of its sort."""
    evidence = found.evidence
    unknown = [h for h in found.free() if all(m[0] == UNKNOWN or m == "remark" for m in meanings(h))]
    days = [h for h in unknown if evidence.passes("days", h) and not evidence.passes("numbers", h)]
    prose = [h for h in unknown if evidence.passes("prose", h) and evidence.passes("sentences", h)]
    if len(set(evidence.hotels)) == len(evidence.hotels):  # a description in each hotel's one row is its own
        prose = [header for header in prose if "remark" not in meanings(header)]
    if len(days) == 1 and not evidence.is_steady(days[0]):
        found.give("date", days)
    if found.has_any(*TEXTS) or (len(prose) == 1 and "booking_id" not in found):
        take_unnamed_rating(found, unknown)
    if (
        len(prose) == 1
        and "rating" in found
        and found.has_any("date", "guest_id")
        and not found.has_any(*TEXTS)
    ):
        found.give("text", prose)


def _take_stays(found: Assignment, kind: Kind) -> None:
    evidence = found.evidence
    if kind == "reviews":
        found.take("title")
    own_id = "review_id" if kind == "reviews" else "booking_id"
    if own_id in found and "hotel" in found:
        found.give("hotel_id", [header for header in found.bare("id") if not evidence.varies(header)])
    said = ("title", "text", "rating", "date") if kind == "reviews" else ()
    facts = [found[field] for field in ("hotel_id", "hotel", "guest_id", *said) if field in found]
    found.give(own_id, [header for header in found.bare("id") if evidence.tells_apart(header, facts)])
    found.give("guest_id", [h for h in found.bare("id") if is_named(h, "uid") and evidence.varies(h)])
    # Rows that share such an id would be taken for versions of one review or booking.
    for field in ("review_id", "booking_id"):
        if field in found and not evidence.is_mostly_distinct(found[field]):
            found.release(field, "most of its values repeat")
    if "country" in found and "hotel" not in meanings(found["country"]) and evidence.varies(found["country"]):
        found.give("guest_country", found.release("country"))
    for field in sorted(HOTEL_FACTS - {"country"}):
        # Places tell namesakes apart, so only an id can show that a place varies within a hotel.
        is_telling = field in ("price", "hotel_class") or "hotel" not in found or "hotel_id" in found
        if is_telling and field in found and evidence.varies(found[field]):
            found.release(field, "it varies within a hotel")
    refuse_guests_places(found)
    stars = [header for header in found.free() if meanings(header) == {"stars"}]
    found.give("hotel_class", [header for header in stars if not evidence.varies(header)])
    if kind == "bookings":
        found.release("date")
        found.take("date", rule="stay_date")
        # A column that counts the rows would give other bookings the same ids in the next export.
        numbered = [h for h in found.bare("number") if {"0", "1"}.isdisjoint(found.table.values(h))]
        found.give("booking_id", [h for h in numbered if evidence.is_mostly_distinct(h)])
    else:
        if found.has_any("booking_id", "status") and found.has_any("booking_id", "guest_id"):
            found.take("arrival")
        take_criteria(found)
    _note_gaps(found, kind)


def _note_gaps(found: Assignment, kind: Kind) -> None:
    if "guest_id" not in found:
        found.notes.append(
            f"the {kind} are anonymous. If a column is unique to each person, pass --column guest_id=HEADER."
        )
    wanted = ("date", "rating") if kind == "reviews" else ("date",)
    found.notes += [
        f"no {field}s were recognised. If a column holds them, pass --column {field}=HEADER."
        for field in wanted
        if field not in found and field not in found.settled
    ]
