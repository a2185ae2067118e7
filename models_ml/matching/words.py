"""Hotels' names, addresses and destinations, reduced to what two sources can be expected to share."""

import re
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
COMPASS = frozenset(["north", "south", "east", "west", "ne", "nw", "se", "sw"])
ABBREVIATIONS = {
    "av": "avenue", "ave": "avenue", "blvd": "boulevard", "centre": "center", "conv": "convention",
    "ctr": "center", "dr": "drive", "e": "east", "hwy": "highway", "intl": "international", "ln": "lane",
    "n": "north", "pkwy": "parkway", "rd": "road", "s": "south", "saint": "st", "sq": "square",
    "str": "strasse", "street": "st", "w": "west",
}  # fmt: skip


class Place(NamedTuple):
    town: frozenset[str]
    region: str


class Street(NamedTuple):
    numbers: frozenset[str]
    """A house may have two: "12-14", or "840/5" in Prague. In Japan "1-2-3" is one."""
    road: str


def plain(text: str) -> str:
    return anyascii(text).lower().replace("'", "").strip()


def words(text: str) -> list[str]:
    return [
        ABBREVIATIONS.get(word, word) for word in re.findall(r"[a-z0-9]+", plain(text)) if word not in FILLERS
    ]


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


def street(address: str) -> Street:
    """The house's numbers, and the other words of the address's first line."""
    first, _, rest = re.sub(r"\W*chome\W*", "-", plain(address)).partition(",")
    # Much of Europe puts the number after a comma.
    line = " ".join([first, *re.findall(r"^ *(\d{1,4})\b(?! ?\w\w)", rest)])
    found = re.search(r"\b\d+(?:[-/]\d+)*\b", line)
    number = found[0] if found else ""
    numbers = re.findall(r"\d+", number)
    road = " ".join(words(line.replace(number, " ", 1)))
    return Street(frozenset(["-".join(numbers)] if len(numbers) > 2 else numbers), road)


def road_pattern(road: str) -> re.Pattern[str]:
    """Finds the road in plain text. Its kind must be there ("Central Ave"), but not its compass point."""
    parts = road.split()
    if len(undirected := [word for word in parts if word not in COMPASS]) > 1:
        parts = undirected
    spellings = ([word, *(short for short, full in ABBREVIATIONS.items() if full == word)] for word in parts)
    gap = rf"\W+(?:(?:{'|'.join(FILLERS)})\W+)*"
    return re.compile(gap.join(rf"\b(?:{'|'.join(ways)})\b" for ways in spellings))
