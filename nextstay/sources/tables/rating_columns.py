"""Telling a review's rating and criteria from a hotel's average, its stars and other small numbers."""

from statistics import fmean

from nextstay.sources.options import CRITERION
from nextstay.sources.tables.assignment import Assignment
from nextstay.sources.values.text import fold
from nextstay.sources.values.vocabulary import UNKNOWN, criteria, criterion_name, meanings

_RATED = {"rating", "criterion", "stars", "points"}


def take_rating(found: Assignment) -> None:
    evidence = found.evidence
    groups = found.candidates("rating")

    def is_hotels(header: str) -> bool:
        return evidence.is_steady(header, repeats=1 if evidence.is_fractional(header) else 8)

    def is_surely_hotels(header: str) -> bool:
        is_average = evidence.is_fractional(header) or meanings(header) & {"hotel", "average"}
        return bool(is_average) and evidence.is_steady(header)

    for is_ruled_out in (is_hotels, is_surely_hotels):
        likely = [kept for group in groups if (kept := [h for h in group if not is_ruled_out(h)])]
        if likely:
            # An export of several sites may keep each site's rating in a column of its own.
            rest = [h for group in likely[1:] for h in group if evidence.never_overlap(likely[0][0], h)]
            found.give("rating", likely[0] + [h for h in rest if not _is_unknown(h)])
            return


def take_unnamed_rating(found: Assignment, headers: list[str]) -> None:
    """Guests' ratings reach the top of a usual scale and lean to it, which counts of nights or people do not."""
    likely = []
    for header in headers:
        ratings = found.evidence.ratings(header)
        if found.evidence.passes("up_to_ten", header) and not found.evidence.is_steady(header):
            if len(ratings) >= 5 and max(ratings) in (5, 10) and fmean(ratings) > 0.6 * max(ratings):
                likely.append(header)
    found.give("rating", likely)


def take_criteria(found: Assignment) -> None:
    names = {
        header: name for header in sorted(found.free(), key=fold) if (name := _criterion_in(found, header))
    }
    for header, name in names.items():
        # Sites that have no score for service have one for the staff.
        is_service = name == "staff" and "service" not in names.values() and not _is_declared(header)
        found.give(CRITERION + ("service" if is_service else name), [header])


def _criterion_in(found: Assignment, header: str) -> str | None:
    evidence, words = found.evidence, meanings(header)
    if _is_declared(header):
        return criterion_name(header[len(CRITERION) :])
    about = words - _RATED - {"review", "guest", "hotel"}
    if "criterion" in words and "other" not in words and "average" not in words:
        name = criterion_name(header)
    elif len(about) == 1 and about <= criteria() | {"price"}:
        name = "value" if about == {"price"} else min(about)
    elif about and words & _RATED and "rating" in found and all(word[0] == UNKNOWN for word in about):
        name = criterion_name(header)
    else:
        return None
    is_out_of_100 = "rating" in found and not evidence.passes("up_to_ten", found["rating"])
    if not evidence.passes("ratings" if is_out_of_100 else "up_to_ten", header):
        return None
    ratings = evidence.ratings(header)
    # "Breakfast" may be a yes or no, and "rooms" the number booked.
    is_count = not words & _RATED and max(ratings) <= (3 if len(ratings) >= 8 else 1)
    is_hotels = evidence.is_steady(header) and (
        evidence.is_fractional(header) or (not words & _RATED and len(set(ratings)) > 1)
    )
    return None if is_count or is_hotels else name


def _is_declared(header: str) -> bool:
    return header.lower().startswith(CRITERION)


def _is_unknown(header: str) -> bool:
    return any(word[0] == UNKNOWN for word in meanings(header))
