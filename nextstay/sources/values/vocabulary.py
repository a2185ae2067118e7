"""What words mean, in the languages of vocabulary.toml."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path

from nextstay.sources.records import CANCELLED
from nextstay.sources.values.text import fold

UNKNOWN = "?"
"""Begins the meaning of a word that the vocabulary lacks."""

_LONGEST_PHRASE = 5
_SHORTEST_STEM = 5
_OWNERS = frozenset({"hotel", "guest", "review", "booking"})
_WORD_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=[^\W\d])(?=\d)")


def _run_together(text: str) -> str:
    return fold(text).replace(" ", "")


@cache
def _section(name: str) -> dict[str, str]:
    """Each word's meaning. Words are stored without spaces, as compounds are written."""
    return {
        _run_together(word): meaning
        for meaning, words in _vocabulary()[name].items()
        for word in words.split()
    }


@cache
def _vocabulary() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


@cache
def _header_words() -> dict[str, str]:
    return _section("headers") | _section("criteria")


@cache
def criteria() -> frozenset[str]:
    return frozenset(_vocabulary()["criteria"])


def trip_types() -> frozenset[str]:
    return frozenset(_vocabulary()["trip_types"])


@lru_cache(maxsize=8192)
def meanings(header: str) -> frozenset[str]:
    """`Bewertungsdatum`, `reviews.date` and `Fecha de la reseña` all mean {review, date}."""
    words = fold(_WORD_BOUNDARY.sub(" ", header[:200].replace("°", "o "))).split()
    found: list[str] = []
    while words:
        for length in range(min(_LONGEST_PHRASE, len(words)), 1, -1):
            if meaning := _header_words().get("".join(words[:length])):
                found.append(meaning)
                break
        else:
            length = 1
            if not words[0].isdigit():
                found += _compound(words[0]) or _inflected(words[0]) or [UNKNOWN + words[0]]
        del words[:length]
    found = [meaning for meaning in found if meaning != "filler"]
    # The last noun says whose id it is: `hotelReviewId` is a review's, and `booking.guest.id` a guest's.
    if found[-1:] == ["id"] and _OWNERS.issuperset(found[:-1]):
        del found[:-2]
    return frozenset(found)


@lru_cache(maxsize=4096)
def _compound(word: str) -> tuple[str, ...]:
    """The meanings of the parts of a word, if all are known."""
    known = _header_words()
    if word in known:
        return (known[word],)
    for end in range(len(word) - 1, 0, -1):
        first, rest = word[:end], word[end:]
        if first not in known or (first.isascii() and end <= 2 and first != "id"):
            continue
        if rest in ("s", "es", "n", "en", "at", "on"):
            return (known[first],)
        # Short words turn up inside longer ones by chance, but not in scripts without spaces.
        for tail in (rest, re.sub("^(s|n|at|of)", "", rest)):
            if (len(tail) > 2 or not tail.isascii() or tail in ("id", "nr", "no")) and (
                parts := _compound(tail)
            ):
                return (known[first], *parts)
    return ()


def _inflected(word: str) -> tuple[str, ...]:
    """A known word with an ending, as in "hotelu" and "recenziei". A short one would turn up by chance."""
    stems = (word[:-ending] for ending in (1, 2) if len(word) - ending >= _SHORTEST_STEM)
    return next(((_header_words()[stem],) for stem in stems if stem in _header_words()), ())


def header_meanings(header: str) -> frozenset[str]:
    """As `meanings`, for a whole header: "From" on its own is an arrival."""
    lone = _section("lone_headers").get(fold(header[:200]))
    return frozenset({lone}) if lone else meanings(header)


def criterion_name(header: str) -> str:
    """One snake_case name for a criterion, whichever site or language it comes from."""
    about = {meaning for meaning in meanings(header) if not meaning.startswith(UNKNOWN)}
    named = about & criteria()
    if len(named) == 1 and about == meanings(header):
        return named.pop()
    # An aside, as in "Business service (e.g., internet access)", is not part of the name.
    if aside := re.fullmatch(r"(.*\w.*?)\(.*\)\s*", header[:200]):
        return criterion_name(aside[1])
    words = fold(_WORD_BOUNDARY.sub(" ", header[:200])).split()
    own = [
        word for word in words if word.isdigit() or not meanings(word) <= {"rating", "review", "criterion"}
    ]
    return "_".join(words if "".join(own).isdigit() else own or words)


def _label(section: str, text: str) -> str | None:
    """The first of a section's meanings that a word or phrase of the text has."""
    words = fold(text[:200]).split()
    phrases = {"".join(words[start : start + n]) for start in range(len(words)) for n in (1, 2, 3)}
    found = {_section(section).get(phrase) for phrase in phrases}
    return next((meaning for meaning in _vocabulary()[section] if meaning in found), None)


@lru_cache(maxsize=4096)
def trip_type(text: str) -> str | None:
    return _label("trip_types", text) or (fold(text) if len(text) <= 30 else None) or None


@lru_cache(maxsize=256)
def gender(text: str) -> str | None:
    return _label("genders", text) or fold(text[:30]) or None


@lru_cache(maxsize=256)
def status(text: str) -> str | None:
    """`cancelled` for any spelling of cancelled or no-show. Other statuses keep their words."""
    text = text[:200]
    # What follows is an aside: "Cancelled non-refundable", "Checked out, deposit refunded".
    opening = re.split(r"[,;(]| - |(?<=celled) |(?<=celed) ", text)[0]
    if is_completed(opening) and not _has_cancelling_stem(text):
        return fold(opening)
    return CANCELLED if _says_cancelled(opening) or _says_cancelled(text) else fold(text) or None


def _says_cancelled(text: str) -> bool:
    label = _label("statuses", text)
    return label == CANCELLED or (label not in ("terms", "kept") and _has_cancelling_stem(text))


def _has_cancelling_stem(text: str) -> bool:
    run_together = _run_together(text)
    return any(stem in run_together for stem in _section("cancelled"))


def is_terms(text: str) -> bool:
    """Whether it says on what terms a booking may be cancelled, and not that it was."""
    return _label("statuses", text) == "terms"


@lru_cache(maxsize=256)
def is_completed(status: str) -> bool:
    return _label("statuses", status) == "completed"


def is_a(meaning: str, cell: str) -> bool:
    """Whether the whole cell is one of the `[cells]` of that meaning."""
    return len(cell) < 40 and _run_together(cell) in _cells(meaning)


@cache
def _cells(meaning: str) -> frozenset[str]:
    return frozenset(map(_run_together, _vocabulary()["cells"][meaning].split()))


def lodging(text: str) -> str | None:
    """Whether a word of the text names a `house` or a `unit`."""
    return _label("lodgings", text)


def distinctive_words(hotel_name: str) -> set[str]:
    """The words of a hotel's name that do not merely say that it is one."""
    common = (_section("lodgings"), _section("headers"))
    return {word for word in fold(hotel_name).split() if not any(word in words for words in common)}
