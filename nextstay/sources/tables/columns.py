"""Which column is which field, and what the table is a table of."""

from dataclasses import dataclass

from nextstay.sources.options import FIELDS, Options
from nextstay.sources.records import Unreadable
from nextstay.sources.tables.assignment import Assignment
from nextstay.sources.tables.kind import FIELDS_OF, HOTEL_FACTS, TEXTS, Kind, kind_of
from nextstay.sources.tables.rating_columns import take_criteria, take_rating, take_unnamed_rating
from nextstay.sources.tables.table import Table, listing
from nextstay.sources.values.vocabulary import UNKNOWN, meanings


@dataclass
class Columns:
    kind: Kind
    headers: dict[str, list[str]]
    notes: list[str]
    hotel: str | None
    """The name for rows that give none."""


def recognise(table: Table, options: Options) -> Columns:
    found = Assignment(table, options)
    _take_hotel(found, options)
    found.take("booking_id", "guest_id", "review_id", "date", "hotel_class")
    take_rating(found)
    found.take("liked", "disliked", "text", "destination", "guest_country", "country", "price")
    found.take("guest_age", "guest_gender", "status", "trip_type")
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
    found.refuse_ties()
    if kind != "guests" and not found.has_any("hotel_id", "hotel") and not options.hotel:
        raise Unreadable(_no_hotel(table))
    has_several = "hotel_id" in found and len(set(table.values(found["hotel_id"]))) > 1
    if options.hotel and has_several:
        found.notes.append(f"--hotel is not used, as {found['hotel_id']} holds several hotels.")
    if unread := found.free():
        found.notes.append(f"not read: {listing(unread)}")
    headers = {field: found.headers[field] for field in FIELDS if field in found} | found.headers
    return Columns(kind, headers, found.notes, None if has_several else options.hotel)


def _take_hotel(found: Assignment, options: Options) -> None:
    found.take("hotel_id", "hotel", "address", "latitude", "longitude")
    if "hotel" in found and "hotel_id" in found and "number" in meanings(found["hotel_id"]):
        _distrust_number(found)
    if options.hotel:
        _distrust_several(found)
    else:
        _distrust_place(found)
        if not found.has_any("hotel_id", "hotel") and (
            found.candidates("rating") or found.candidates("text")
        ):
            found.take("hotel_id", rule="company_id")
            found.take("hotel", rule="company")
        found.give("hotel", _bare_hotel_name(found)[:1])
    if not options.hotel and "hotel" not in found:
        found.take("hotel_id", rule="hotel_page")
        if "hotel_id" not in found:
            found.give("hotel", _named_by_values(found))
    known_by = ["hotel_id"] if "hotel_id" in found else [f for f in ("hotel", "address") if f in found]
    if found.has_any("hotel_id", "hotel"):
        found.evidence.hotels = list(zip(*(found.table.column(found[f]) for f in known_by), strict=True))
    # Beside a review, a bare id is the review's, unless it is the same for all of a hotel's.
    if "hotel" in found:
        found.give("hotel_id", [h for h in found.bare("id") if found.evidence.is_steady(h, repeats=3)])


def _distrust_number(found: Assignment) -> None:
    if found.evidence.varies(found["hotel"], found.table.column(found["hotel_id"])):
        found.release("hotel_id", "hotels of different names share its values")


def _distrust_place(found: Assignment) -> None:
    """ "Place" may head the town, and "accommodation" the room, beside the hotel's "name"."""
    names = [header for header in found.bare("name") if found.evidence.passes("lodgings", header)]
    is_bare = "hotel" in found and meanings(found["hotel"]) == {"hotel"}
    if names and is_bare and not found.evidence.passes("lodgings", found["hotel"]):
        found.release("hotel", f"{names[0]} holds hotels' names")


def _distrust_several(found: Assignment) -> None:
    """The user says that there is one hotel, so a "place" that changes from row to row is the guest's."""
    if "hotel" in found and "hotel_id" not in found and meanings(found["hotel"]) == {"hotel"}:
        evidence, header = found.evidence, found["hotel"]
        if evidence.varies(header) and not (
            evidence.passes("lodgings", header) or evidence.comes_in_runs(header)
        ):
            found.release("hotel", "its values are not hotels' names, and --hotel was given")


def _named_by_values(found: Assignment) -> list[str]:
    """Under a header in an unknown language, names such as "Hotel Aurora" that come again and again."""
    return [
        header
        for header in found.free()
        if all(word[0] == UNKNOWN or word in ("hotel", "name") for word in meanings(header))
        and found.evidence.passes("hotel_names", header)
        and not found.evidence.is_mostly_distinct(header)
    ]


def _bare_hotel_name(found: Assignment) -> list[str]:
    """A column headed "name" or "title" may be the hotel's, the guest's or the review's."""
    evidence, names = found.evidence, found.bare("name")
    anchor = next((found[field] for field in ("hotel_id", "address", "latitude") if field in found), None)
    if anchor:
        places = found.table.column(anchor)
        steady = [h for h in names + found.bare("title") if not evidence.varies(h, places)]
        return [h for h in steady if evidence.is_steady(h, places, 2) or evidence.passes("lodgings", h)]
    # The guest has a name column of their own, or the reviews are nested in what is named.
    is_left_over = any(
        meanings(header) - {"review"} == {"guest", "name"}
        or ("." in header and meanings(header.split(".")[0]) == {"review"})
        for header in found.table.headers
    )
    return [h for h in names if is_left_over or evidence.passes("lodgings", h) or evidence.comes_in_runs(h)]


def _take_by_values(found: Assignment) -> None:
    """Under headers in an unknown language, the only column of its sort."""
    evidence = found.evidence
    unknown = [h for h in found.free() if all(m[0] == UNKNOWN or m == "remark" for m in meanings(h))]
    days = [h for h in unknown if evidence.passes("days", h) and not evidence.passes("numbers", h)]
    prose = [h for h in unknown if evidence.passes("prose", h) and evidence.passes("sentences", h)]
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
    own_id = "review_id" if kind == "reviews" else "booking_id"
    if own_id in found and "hotel" in found:
        found.give("hotel_id", [header for header in found.bare("id") if not evidence.varies(header)])
    found.give(own_id, found.bare("id"))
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
    stars = [header for header in found.free() if meanings(header) == {"stars"}]
    found.give("hotel_class", [header for header in stars if not evidence.varies(header)])
    if kind == "bookings":
        found.release("date")
        found.take("date", rule="stay_date")
        # A column that counts the rows would give other bookings the same ids in the next export.
        numbered = [h for h in found.bare("number") if {"0", "1"}.isdisjoint(found.table.values(h))]
        found.give("booking_id", [h for h in numbered if evidence.is_mostly_distinct(h)])
    else:
        found.take("title")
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


def _no_hotel(table: Table) -> str:
    return (
        f"{table.name}: no column names the hotel (found: {listing(table.headers)}).\n"
        'If the file is about one hotel, pass --hotel "Its name"; otherwise, --column hotel=HEADER.'
    )
