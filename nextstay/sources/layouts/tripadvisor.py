"""What values mean in every corpus from Tripadvisor."""

import re
from collections.abc import Iterable
from functools import lru_cache

from nextstay.sources.records import Scale
from nextstay.sources.values.numbers import parse_rating
from nextstay.sources.values.text import present, storable
from nextstay.sources.values.vocabulary import criterion_name

SITE = "tripadvisor"
SCALE = Scale(1, 5)

# Each stands for thousands of different people.
_NOBODY = {"", "A TripAdvisor Member", "lass="}
_STUB = re.compile(r"showReview\(\d+, *'full'\);?")
# Where a byte was left over, it and the character after it became one question mark.
_MISREAD = re.compile(r"[^\x00-\x7f]+\??")
_CHINESE = re.compile("[\u4e00-\u9fff]")

_STATES = dict(
    re.findall(
        r"([A-Z]{2}) ([\w ]+)",
        """AL Alabama, AK Alaska, AZ Arizona, AR Arkansas, CA California, CO Colorado, CT Connecticut,
        DE Delaware, DC District of Columbia, FL Florida, GA Georgia, HI Hawaii, ID Idaho, IL Illinois,
        IN Indiana, IA Iowa, KS Kansas, KY Kentucky, LA Louisiana, ME Maine, MD Maryland, MA Massachusetts,
        MI Michigan, MN Minnesota, MS Mississippi, MO Missouri, MT Montana, NE Nebraska, NV Nevada,
        NH New Hampshire, NJ New Jersey, NM New Mexico, NY New York, NC North Carolina, ND North Dakota,
        OH Ohio, OK Oklahoma, OR Oregon, PA Pennsylvania, RI Rhode Island, SC South Carolina,
        SD South Dakota, TN Tennessee, TX Texas, UT Utah, VT Vermont, VA Virginia, WA Washington,
        WV West Virginia, WI Wisconsin, WY Wyoming""",
    )
)
# A place in an address is words with no mark between the town and its regions, so the regions must be known.
_REGIONS = sorted(
    {
        *_STATES.values(),
        *("Bali", "British Columbia", "Catalonia", "Central Mexico and Gulf Coast", "Dominican Republic"),
        *("England", "Hesse", "Hong Kong Region", "Ile de France", "Kanto", "Lazio", "Lombardy", "Maui"),
        *("New South Wales", "Noord Holland", "North Holland", "Nusa Dua Peninsula", "Oahu", "Ontario"),
        *("Puerto Rico", "Quebec", "Scotland", "Tokyo", "Tokyo Prefecture", "Tuscany", "Veneto", "Victoria"),
        *("Bavaria", "Yucatan Peninsula"),
    },
    key=lambda region: (-len(region), region),
)


def guest_key(author: str | None) -> str | None:
    """User names are unique on the site."""
    author = (author or "").strip()
    return None if author in _NOBODY or "</" in author else author


def rating(cell: str | None) -> float | None:
    """0 and -1 stand for a rating that was not given."""
    return _rating(cell) if cell else None


@lru_cache(maxsize=256)
def _rating(cell: str) -> float | None:
    value = parse_rating(cell).value if present(cell) else 0
    return value if value > 0 else None


_criterion = lru_cache(maxsize=256)(criterion_name)


def criteria(cells: Iterable[tuple[str, str]]) -> dict[str, float]:
    return {_criterion(name): value for name, cell in cells if (value := _rating(cell))}


def without_stub(content: str) -> tuple[str, bool]:
    """The crawler sometimes kept the script that shows a review, in place of the review."""
    if "showReview(" in content and (stub := _STUB.search(content)):
        return content[: stub.start()], True
    return content, False


def repaired(text: str) -> str:
    """Undo the reading of UTF-8 as GBK, which turned didn’t into didn鈥檛."""
    if text.isascii():
        return text
    # The ampersand of an entity was sometimes swallowed too.
    return _MISREAD.sub(lambda run: _reread(run[0]), storable(text).replace("?#x", "?&#x"))


@lru_cache(maxsize=65_536)
def _reread(run: str) -> str:
    if not _CHINESE.search(run):
        return run
    # Windows reads the byte 0x80 as the euro sign.
    data = b"\x80".join(part.encode("gb18030") for part in run.split("€"))
    text = data.decode(errors="replace")
    if run.endswith("?"):
        text = text.replace("\ufffd?", "€?" if data.endswith(b"\xe2\x82?") else " ")
    # Real Chinese is hardly ever valid UTF-8 when written as GBK. Misread text is, but for its start.
    return text.lstrip("\ufffd") if text.count("\ufffd") * 8 <= len(text) else run


def destination(place: str | None) -> str | None:
    """`Honolulu_Oahu_Hawaii` is Honolulu, Oahu, Hawaii."""
    town = (place or "").replace("_", " ").strip()
    if town.lower() in ("", "unknown"):
        return None
    regions: list[str] = []
    while region := next((region for region in _REGIONS if town.endswith(f" {region}")), None):
        town = town.removesuffix(f" {region}")
        regions.insert(0, region)
    return ", ".join([town, *regions])


def destination_in_url(url: str | None) -> str | None:
    place = re.search(r"-([^-/]+)\.html", url or "")
    return destination(place[1]) if place else None


def destination_in_state(town: str | None, state: str | None) -> str | None:
    return f"{town}, {_STATES[state]}" if town and state and state in _STATES else None


def hotel_key_in(name: str) -> str | None:
    """The number in a file's name, or in a page's address, is the site's id of the hotel."""
    number = re.search(r"(?:hotel_|-d|^)(\d+)(?:[-_.]|$)", name, re.IGNORECASE)
    return number[1] if number else None
