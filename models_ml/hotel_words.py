"""Hotels' names, addresses and destinations, reduced to what two sources can be expected to share."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from anyascii import anyascii
from babel import Locale

FILLERS = frozenset(
    [
        "a", "an", "and", "at", "by", "d", "da", "de", "del", "der", "des", "di", "do", "du", "el", "et",
        "il", "in", "l", "la", "las", "le", "les", "of", "on", "the", "und", "y",
    ]
)  # fmt: skip
KINDS = frozenset(
    [
        "albergo", "aparthotel", "apartments", "auberge", "b", "bed", "breakfast", "casino", "gasthof",
        "guest", "guesthouse", "hostal", "hostel", "hotel", "hotels", "house", "inn", "lodge", "motel",
        "pension", "plus", "pousada", "resort", "spa", "studio", "suite", "suites", "tower", "towers",
    ]
)  # fmt: skip
"""Words for a kind of lodging, which sites add and drop at will."""

SISTER_BRANDS = {"budget", "express", "garden", "grand", "jw", "place", "regency", "select", "styles"}
"""Words by which a chain tells its brands apart: a Holiday Inn is not a Holiday Inn Express."""

ABBREVIATIONS = {
    "av": "avenue", "ave": "avenue", "blvd": "boulevard", "centre": "center", "conv": "convention",
    "ctr": "center", "dr": "drive", "e": "east", "hwy": "highway", "intl": "international", "ln": "lane",
    "n": "north", "pkwy": "parkway", "rd": "road", "s": "south", "saint": "st", "sq": "square",
    "str": "strasse", "street": "st", "w": "west",
}  # fmt: skip

# ", a Kimpton Hotel" and "by Hilton" name the owner, which changes more often than the hotel's name.
OWNER = re.compile(r"[,-] *an? .+ (?:hotel|resort)$|(?<=\w) +an? .+ (?:hotel|resort)$|\bby (?!the\b)\w+")


class Name(NamedTuple):
    words: list[str]
    owner: list[str]


class Place(NamedTuple):
    town: frozenset[str]
    region: str


def plain(text: str) -> str:
    return anyascii(text).lower().replace("'", "").strip()


def words(text: str) -> list[str]:
    return [
        ABBREVIATIONS.get(word, word) for word in re.findall(r"[a-z0-9]+", plain(text)) if word not in FILLERS
    ]


def names(texts: Iterable[str]) -> list[Name]:
    """Each name's words. Two words become one where another name writes them as one ("Sea-Tac")."""
    split = [
        Name(words(OWNER.sub(" ", text)), words(" ".join(OWNER.findall(text)))) for text in map(plain, texts)
    ]
    vocabulary = {word for name in split for word in name.words if word.isalpha()}
    return [Name(_compounded(name.words, vocabulary), name.owner) for name in split]


def _compounded(parts: list[str], vocabulary: set[str]) -> list[str]:
    joined: list[str] = []
    for word in parts:
        if joined and joined[-1] + word in vocabulary and KINDS.isdisjoint((joined[-1], word)):
            joined[-1] += word
        else:
            joined.append(word)
    return joined


def place(destination: str) -> Place:
    town, _, region = destination.partition(",")
    return Place(frozenset(words(town)) - {"city"}, plain(region.rpartition(",")[2]))


@cache
def _country_codes() -> dict[str, str]:
    territories = [Locale(language).territories for language in ("nl", "pt", "it", "es", "de", "fr", "en")]
    codes = {plain(name): code for named in territories for code, name in named.items() if code.isalpha()}
    return codes | {"usa": "US", "united states of america": "US", "uk": "GB"}


def country_code(country: str) -> str:
    """The ISO code, or nothing for a spelling that is not known."""
    spelt = plain(country)
    return _country_codes().get(spelt, spelt.upper() if len(spelt) == 2 else "")


def regions_differ(first: str, second: str) -> bool:
    """Oregon differs from Maine, but not from OR; nor does Catalonia from Spain."""
    codes = _country_codes()
    if first in codes and second in codes:
        return codes[first] != codes[second]
    if not first or not second or first in codes or second in codes:
        return False
    short, long = sorted((first, second), key=len)
    return not re.match(".*?".join(map(re.escape, short[:4])), long)


def street(address: str) -> tuple[str, str]:
    """The house number, and the other words of the address's first line."""
    first, _, rest = address.partition(",")
    # Much of Europe puts the number after a comma.
    parts = words(first) + re.findall(r"^ *(\d{1,4})\b(?! ?\w\w)", rest)
    number = next((word for word in parts if word.isdigit()), "")
    return number, " ".join(word for word in parts if word != number)
