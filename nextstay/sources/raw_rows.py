"""Records as rows of the raw tables, each under a hash that is the same however the file was saved."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import fields
from functools import lru_cache
from hashlib import md5
from operator import attrgetter
from typing import Any

from nextstay.sources.records import Booking, Guest, Hotel, Record, Reject, Review

TABLES = {Review: "reviews", Booking: "bookings", Hotel: "hotels", Guest: "guests", Reject: "rejects"}
COLUMNS = {
    table: tuple(field.name for field in fields(kind) if field.name != "place" or kind is Reject)
    for kind, table in TABLES.items()
} | {
    "reviews": (
        *("review_key", "hotel_key", "guest_key", "booking_key", "reviewed_on", "rating", "scale_low"),
        *("scale_high", "criteria", "trip_type", "is_stub", "title", "text", "liked", "disliked"),
        *("text_hash", "wording_hash", "body_hash"),
    )
}
_VALUES = {table: attrgetter(*columns) for table, columns in COLUMNS.items()}
TEXTS = slice(COLUMNS["reviews"].index("title"), COLUMNS["reviews"].index("text_hash"))

# Two people do not write the same text of this length by chance.
TELLING_TEXT_BYTES = 60
_ASCII_PUNCTUATION = bytes(byte for byte in range(128) if not chr(byte).isalnum())
_ASCII_LOWER = bytes(range(256)).lower()
_NOT_WORDING = re.compile(r"[^\w]+")


RawRow = tuple[str, str, tuple[Any, ...]]
"""A table, a record's hash, and its values."""


def digest(data: bytes) -> str:
    return md5(data, usedforsecurity=False).hexdigest()


def raw_rows(source: str, batch: Iterable[Record]) -> Iterator[RawRow]:
    repeats: Counter[str] = Counter()
    for record in batch:
        table = TABLES[type(record)]
        if isinstance(record, Review):
            values, identity = _review_row(record)
            keys = (record.review_key, record.guest_key, record.booking_key)
            is_told_apart = any(keys) or _is_telling(values)
        else:
            values = identity = _VALUES[table](record)
            is_told_apart = not isinstance(record, Booking) or bool(record.booking_key or record.guest_key)
            if isinstance(record, Reject) and record.record:
                identity = (record.reason, _wording_hash(record.record.encode()))
        record_hash = digest(repr((source, table, identity)).encode())
        # Two strangers may well give one hotel the same rating on one day, and write only "Good".
        if not is_told_apart:
            repeats[record_hash] += 1
            if repeats[record_hash] > 1:
                record_hash = digest(f"{record_hash}{repeats[record_hash]}".encode())
        yield table, record_hash, values


def _is_telling(values: tuple[Any, ...]) -> bool:
    return len("\n".join(filter(None, values[TEXTS])).encode()) >= TELLING_TEXT_BYTES


def traces(source: str, row: RawRow) -> list[str | None]:
    """The hashes by which a tombstone may know the row."""
    table, record_hash, values = row
    named = dict(zip(COLUMNS[table], values, strict=True))
    # A record that names its guest is theirs, whatever it shares with an erased one.
    unsigned = {} if named.get("guest_key") else named
    keys = {f"{source}:": named.get("guest_key"), f"{source}:booking:": unsigned.get("booking_key")}
    keys[f"{source}:review:{named.get('hotel_key')}:"] = unsigned.get("review_key")
    ids = [digest((prefix + key).encode()) for prefix, key in keys.items() if key]
    return [record_hash, unsigned.get("wording_hash"), unsigned.get("body_hash"), *ids]


def _review_row(review: Review) -> tuple[tuple[Any, ...], tuple[Any, ...]]:
    texts = (review.title, review.text, review.liked, review.disliked)
    # Praise and complaint may be the same words, so the hash keeps each text in its place.
    joined = "\x1f".join([text or "" for text in texts]).encode()
    text_hash = digest(joined) if any(texts) else None
    wording_hash = _wording_hash(joined)
    # One site prints a review's title, and another does not.
    body = joined.partition(b"\x1f")[2] if review.title else b""
    body_hash = _wording_hash(body) if len(body.strip(b"\x1f")) >= TELLING_TEXT_BYTES else None
    low, high = (float(review.scale.low), float(review.scale.high)) if review.scale else (None, None)
    rating = None if review.rating is None else float(review.rating)
    criteria = _as_json(tuple(review.criteria.items())) if review.criteria else None
    keys = (review.review_key, review.hotel_key, review.guest_key, review.booking_key)
    day = review.reviewed_on and review.reviewed_on.isoformat()
    rest = (high, criteria, review.trip_type, review.is_stub)
    # The scale's low end is left out: a longer export of the same reviews may reveal a lower one.
    identity = (*keys, day, rating, *rest, wording_hash or text_hash, *map(bool, texts))
    return (*keys, day, rating, low, *rest, *texts, text_hash, wording_hash, body_hash), identity


@lru_cache(maxsize=16_384)
def _as_json(criteria: tuple[tuple[str, float], ...]) -> str:
    return json.dumps({name: float(rating) for name, rating in sorted(criteria)})


def _wording_hash(text: bytes) -> str | None:
    # Most texts are ASCII, for which translating bytes is ten times as fast as the pattern.
    wording = text.translate(_ASCII_LOWER, _ASCII_PUNCTUATION)
    if not wording.isascii():
        wording = _NOT_WORDING.sub("", wording.decode().lower()).encode()
    return digest(wording) if wording else None
