"""Whether a table's rows are reviews, bookings, hotels or guests."""

from typing import Literal

from nextstay.sources.options import CRITERION, FIELDS, Options
from nextstay.sources.records import NothingRecognised, Unreadable
from nextstay.sources.tables.assignment import Assignment, column_option
from nextstay.sources.tables.headers import is_named
from nextstay.sources.tables.rating_columns import criteria_in
from nextstay.sources.tables.table import listing
from nextstay.sources.values.vocabulary import UNKNOWN, meanings

Kind = Literal["reviews", "bookings", "hotels", "guests"]

HOTEL_FACTS = {"destination", "country", "address", "latitude", "longitude", "hotel_class", "price"}
GUEST_FACTS = {"guest_country", "guest_age", "guest_gender"}
TEXTS = {"text", "liked", "disliked"}
FIELDS_OF: dict[Kind, set[str]] = {
    "reviews": set(FIELDS),
    "bookings": set(FIELDS) - TEXTS - {"rating", "title", "review_id"},
    "hotels": {"hotel_id", "hotel"} | HOTEL_FACTS,
    "guests": {"guest_id"} | GUEST_FACTS,
}


def kind_of(found: Assignment, options: Options) -> Kind:
    is_guests, is_catalogue = _is_guests(found, options), _is_catalogue(found, options)
    # Guests and hotels are deleted or expire as well, and a search for prices has a day of arrival.
    has_cancellations = "status" in found and found.evidence.passes("statuses", found["status"])
    is_booked = (has_cancellations and not is_guests) or _is_dated_as_booking(found)
    if ("booking_id" in found or (is_booked and not is_catalogue)) and not _is_reviewed(found):
        return "bookings"
    if is_guests:
        return "guests"
    if is_catalogue:
        return "hotels"
    if _holds_opinions(found):
        return "reviews"
    has_hotel = found.has_any("hotel_id", "hotel")
    if found.has_any("guest_id", "date") and (has_hotel or options.hotel or "guest_id" in found):
        return "bookings"
    if has_hotel:
        return "hotels"
    if found.bare("id") and found.bare("name") and "country" in found:
        raise Unreadable(
            f"{found.table.name}: its rows could be hotels or guests.\nPass "
            + " or ".join(column_option(field, found.bare("id")[0]) for field in ("hotel_id", "guest_id"))
            + "."
        )
    raise NothingRecognised(
        f"{found.table.name}: it holds no reviews, bookings, hotels or guests that can be recognised "
        f"(found: {listing(found.table.headers)}).\n"
        "Name its columns, as in --column hotel=HEADER or --column rating=HEADER."
    )


def _holds_opinions(found: Assignment) -> bool:
    criteria = [name for name in (*found.headers, *found.free()) if name.lower().startswith(CRITERION)]
    has_title = any(is_named(header, "title") for header in found.free()) and found.has_any(
        "hotel_id", "hotel"
    )
    is_survey = len(criteria_in(found)) > 1 and found.has_any("guest_id", "date")
    return bool(criteria) or has_title or is_survey or found.has_any("rating", "review_id", "title", *TEXTS)


def _is_dated_as_booking(found: Assignment) -> bool:
    return "date" in found and not meanings(found["date"]).isdisjoint({"booking", "arrival", "check_in"})


def _is_reviewed(found: Assignment) -> bool:
    """A booking may have a comment, and its hotel's stars, without being a review."""
    if found.has_any("review_id", "title", "liked", "disliked"):
        return True
    is_rated = "rating" in found and ("rating" in found.settled or meanings(found["rating"]) != {"stars"})
    is_written = "text" in found and (
        "text" in found.settled or "review" in meanings(found["text"]) or is_named(found["text"], "text")
    )
    has_stars = "rating" in found and (found.evidence.varies(found["rating"]) or "text" in found)
    has_criteria = any(name.lower().startswith(CRITERION) for name in (*found.headers, *found.free()))
    return is_rated or is_written or has_stars or has_criteria


def _is_guests(found: Assignment, options: Options) -> bool:
    if found.has_any("hotel_id", "hotel", "rating", *TEXTS) or (options.hotel and "date" in found):
        return False
    is_about_people = found.has_any(*GUEST_FACTS) or "guest" in _file_meanings(found)
    has_contacts = any("contact" in meanings(header) for header in found.free())
    if "guest_id" in found:
        is_named_too = any("name" in meanings(header) for header in found.free())
        return is_about_people or (
            "date" not in found and (has_contacts or is_named_too or "country" in found)
        )
    return bool(found.bare("id")) and (is_about_people or (has_contacts and not _has_hotel_traits(found)))


def _is_catalogue(found: Assignment, options: Options) -> bool:
    """One row for each hotel. It may have an average rating, and the day it was listed."""
    if options.hotel or found.has_any("guest_id", "review_id") or "rating" in found.settled:
        return False
    # Under "review", a listing has a blurb beside a price and an average, or a word: Superb, Very good.
    is_averaged = "rating" in found and found.evidence.is_fractional(found["rating"])
    has_text = any(field in found and not found.evidence.passes("verdicts", found[field]) for field in TEXTS)
    if has_text and not (is_averaged and "price" in found and "date" not in found):
        return False
    if "date" in found and not _is_hotels_date(found):
        return False
    about = _file_meanings(found)
    is_named_a_list = "hotel" in about and about.isdisjoint({"review", "rating", "booking", "stay"})
    has_average = any({"average", "rating"} <= meanings(header) for header in found.table.headers)
    rated = meanings(found["rating"]) if "rating" in found else frozenset()
    is_guests_rating = rated & {"rating", "overall"} and "stars" not in rated
    has_description = "date" not in found and any(is_named(header, "description") for header in found.free())
    if is_guests_rating and not (is_named_a_list or is_averaged or has_description):
        return False
    is_described = _has_hotel_traits(found) or found.has_any("destination", "address") or has_average
    if found.has_any("hotel_id", "hotel"):
        hotels = found.evidence.hotels
        names = found.table.column(found["hotel"]) if "hotel" in found else hotels
        distinct = set(zip(hotels, names, strict=True))
        return (is_described or "hotel" in about) and 10 * len(distinct) > 9 * len(hotels)
    return is_described and bool(found.bare("name") or found.bare("title") or found.bare("id"))


def _is_hotels_date(found: Assignment) -> bool:
    """As the day on which it opened, was listed or was priced is, and that of a review or a stay is not."""
    words, days = meanings(found["date"]), found.table.values(found["date"])
    is_of_something_else = any(word.startswith(UNKNOWN) for word in words) and "review" not in words
    # A day's few reviews or bookings may also be of a different hotel each.
    may_be_stays = bool((words | _file_meanings(found)) & {"review", "rating"}) or (
        "hotel_id" in found and bool(found.bare("id"))
    )
    is_rated = "rating" in found and "stars" not in meanings(found["rating"])
    is_entered = not (may_be_stays or is_rated) and (
        "address" in found or {"hotel_id", "destination"} <= {*found.headers}
    )
    is_priced = "price" in found and "status" not in found and not found.bare("id")
    is_searched = is_priced and _is_dated_as_booking(found) and len(days) > 4 and len(set(days)) == 1
    is_listed = "written" in words and (is_entered or _has_hotel_traits(found))
    return is_of_something_else or is_searched or is_listed


def _has_hotel_traits(found: Assignment) -> bool:
    return found.has_any("latitude", "hotel_class") or _file_meanings(found) == {"hotel"}


def _file_meanings(found: Assignment) -> frozenset[str]:
    return meanings(found.table.title)
