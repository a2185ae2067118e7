"""Telling a review's rating and criteria from a hotel's average, its stars and other small numbers."""

from collections.abc import Iterable
from itertools import chain
from statistics import fmean

from nextstay.sources.options import CRITERION
from nextstay.sources.tables.assignment import Assignment
from nextstay.sources.tables.headers import is_named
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
            found.give("rating", likely[0] + _rivals(found, likely[0][0], chain(*likely[1:])))
            return


def _rivals(found: Assignment, best: str, others: Iterable[str]) -> list[str]:
    """An export of several sites may have a column for each. Stars that vary are as likely as a score."""
    is_plain = meanings(best) == {"rating"} and not is_named(best, "rating")
    return [
        header
        for header in others
        if (found.evidence.never_overlap(best, header) and not _is_unknown(header))
        or (is_plain and meanings(header) == {"stars"} and found.evidence.varies(header))
    ]


def take_unnamed_rating(found: Assignment, headers: list[str]) -> None:
    """Guests' ratings reach the top of a usual scale and lean to it, as counts of nights do not."""

    def is_likely(header: str) -> bool:
        ratings = found.evidence.ratings(header)
        if len(ratings) < 5 or not found.evidence.passes("up_to_ten", header):
            return False
        return (
            max(ratings) in (5, 10)
            and 0.6 * max(ratings) < fmean(ratings)
            and not found.evidence.is_steady(header)
        )

    found.give("rating", list(filter(is_likely, headers)))


def criteria_in(found: Assignment) -> dict[str, str]:
    """The criterion that each free column rates, by header."""
    return {
        header: name for header in sorted(found.free(), key=fold) if (name := _criterion_in(found, header))
    }


def take_criteria(found: Assignment) -> None:
    names = criteria_in(found)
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
    is_sentiment = max(ratings) <= 1 and (min(ratings) < 1 or len(ratings) > 2)
    is_hotels = evidence.is_steady(header) and (
        evidence.is_fractional(header) or (not words & _RATED and len(set(ratings)) > 1)
    )
    return None if is_count or is_sentiment or is_hotels else name


def _is_declared(header: str) -> bool:
    return header.lower().startswith(CRITERION)


def _is_unknown(header: str) -> bool:
    return any(word[0] == UNKNOWN for word in meanings(header))
