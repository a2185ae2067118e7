"""The tagged files of Wang, Lu and Zhai (KDD 2010): hotel_N_parsed.txt and hotel_N.dat."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import PurePosixPath
from typing import TextIO

from nextstay.sources import limits
from nextstay.sources.batch import Reading
from nextstay.sources.formats.rows import TOO_LONG, bounded_lines
from nextstay.sources.layouts import tripadvisor
from nextstay.sources.records import BadRecord, Hotel, Record, Reject, Review, Unreadable
from nextstay.sources.values.dates import parse_day
from nextstay.sources.values.numbers import parse_price

_CRITERIA = (
    *("Value", "Rooms", "Location", "Cleanliness", "Check in / front desk", "Service", "Business service"),
)
_RATING_TAGS = tuple(f"<{name}" for name in ("Overall", *_CRITERIA))
_FAULT = "fault"

Block = dict[str, str]
"""A review's lines, or the hotel's, by the text before their first `>`."""


def fits(name: str, start: str) -> bool:
    if re.match(r"\s*<(Author|Hotel Name|Overall Rating)>", start):
        return True
    return not start.strip() and bool(re.search(r"hotel_\d+(_parsed\.txt|\.dat)$", name))


def read(name: str, text: TextIO) -> Reading:
    return Reading(name, "Wang's tagged reviews", _records(name, text), tripadvisor.SITE, tripadvisor.SCALE)


def _records(name: str, text: TextIO) -> Iterator[Record]:
    blocks = _blocks(text)
    _, about = next(blocks)
    url = about.get("<URL", "")
    hotel_key = tripadvisor.hotel_key_in(PurePosixPath(name).name) or tripadvisor.hotel_key_in(url)
    if not hotel_key:
        raise Unreadable(f"{name}: this layout has the hotel's id in the file's name. Call it hotel_ID.dat.")
    # <Overall Rating> and the helpful votes were counted later, so they would leak into a backtest.
    yield Hotel(
        hotel_key=hotel_key,
        hotel_name=tripadvisor.repaired(about.get("<Hotel Name", "")),
        destination=tripadvisor.destination_in_url(url),
        price=parse_price(about.get("<Avg. Price", "")),
        place=name,
    )
    for number, block in blocks:
        place = f"{name}, line {number}"
        try:
            yield _review(hotel_key, place, block)
        except BadRecord as fault:
            record = "".join(f"{tag}>{value}" for tag, value in block.items() if tag != _FAULT)
            yield Reject(place, str(fault), record, tripadvisor.guest_key(block.get("<Author")))


def _blocks(text: TextIO) -> Iterator[tuple[int, Block]]:
    block: Block = {}
    start = 1
    is_in_content = False
    for number, line in enumerate(bounded_lines(text), 1):
        if line is None:
            block[_FAULT] = TOO_LONG
            continue
        tag, closed, value = line.partition(">")
        # A second text in one block belongs to a review whose author's line was lost.
        if tag == "<Author" or (tag == "<Content" and tag in block):
            yield start, block
            start, block = number, {}
        if closed and tag[:1] == "<" and tag[1:2].isupper():
            is_in_content = tag == "<Content"
            if len(block) < limits.COLUMNS:
                block[tag] = value
        elif is_in_content and not line.startswith("<img") and len(block["<Content"]) <= limits.FIELD_CHARS:
            block["<Content"] += line
    yield start, block


def _review(hotel_key: str, place: str, block: Block) -> Review:
    if _FAULT in block:
        raise BadRecord(block[_FAULT])
    if "<Content" not in block or not ("<Rating" in block or "<Overall" in block):
        raise BadRecord("the review is cut short")
    overall, criteria = _ratings(block.get("<Rating") or tuple(map(block.get, _RATING_TAGS)))
    content, is_stub = tripadvisor.without_stub(tripadvisor.repaired(block["<Content"]))
    content = content.rstrip().removesuffix("  More photos")
    day = block.get("<Date", "").strip()
    return Review(
        hotel_key=hotel_key,
        guest_key=tripadvisor.guest_key(block.get("<Author")),
        reviewed_on=parse_day(day) if day else None,
        rating=overall,
        scale=tripadvisor.SCALE,
        criteria=criteria,
        is_stub=is_stub,
        # The title runs into the text with no mark, so only a stub's can be told apart.
        title=content if is_stub else None,
        text=None if is_stub else content,
        place=place,
    )


@lru_cache(maxsize=16_384)
def _ratings(given: str | tuple[str | None, ...]) -> tuple[float | None, dict[str, float]]:
    cells = given.split() if isinstance(given, str) else [cell or "" for cell in given]
    if len(cells) != len(_RATING_TAGS):
        raise BadRecord(f"<Rating> holds {len(cells)} numbers, not {len(_RATING_TAGS)}")
    return tripadvisor.rating(cells[0]), tripadvisor.criteria(zip(_CRITERIA, cells[1:], strict=True))
