"""Telling the hotel's id, name and place from the guest's, the room's and the town's."""

from nextstay.sources.options import Options
from nextstay.sources.records import Unreadable
from nextstay.sources.tables.assignment import Assignment, column_option
from nextstay.sources.tables.table import Table, listing
from nextstay.sources.values.vocabulary import UNKNOWN, meanings

_FEW_PLACES = 4


def take_hotel(found: Assignment, options: Options) -> None:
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


def refuse_guests_places(found: Assignment) -> None:
    """A town that changes under one hotel's name may be the guest's, or a namesake's."""
    if "hotel" not in found or found.has_any("hotel_id", "latitude"):
        return
    places = [
        field
        for field in ("address", "destination")
        if field in found and field not in found.settled and "hotel" not in meanings(found[field])
    ]
    names = found.table.column(found["hotel"])
    places = [field for field in places if found.evidence.varies(found[field], names)]
    # Where no guest is known, a few places are namesakes'.
    if places and ("guest_id" in found or len(set(found.table.values(found[places[0]]))) > _FEW_PLACES):
        raise Unreadable(
            f"{found.table.name}: {found[places[0]]} could be the guest's, or tell namesakes apart.\n"
            f"Pass {' '.join(column_option(field, '') for field in places)} for the first, or "
            f"{' '.join(column_option(field, found[field]) for field in places)} for the second."
        )


def no_hotel(table: Table, advice: str = "") -> Unreadable:
    return Unreadable(
        f"{table.name}: no column names the hotel (found: {listing(table.headers)}).{advice}\n"
        'If the file is about one hotel, pass --hotel "Its name", or --hotel-per-file if each file or '
        "sheet is named after its own; otherwise, --column hotel=HEADER or --column hotel_id=HEADER."
    )
