"""What every reader and collector yields. A key is the source's own id, as text."""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from nextstay.errors import NextstayError

CANCELLED = "cancelled"


class Unreadable(NextstayError):
    """A whole file is refused. The message names the file, the cause and the way out."""


class NothingRecognised(Unreadable):
    """Not about hotels at all. Among other files or sheets, it is passed over."""


class BadRecord(ValueError):
    """One record is set aside. Readers of `recs` see the message, so it quotes no id or text."""


class Scale(NamedTuple):
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.low:g}-{self.high:g}"

    def convert(self, rating: float, onto: "Scale") -> float:
        if self == onto:
            return rating
        return onto.low + (rating - self.low) * (onto.high - onto.low) / (self.high - self.low)


@dataclass(slots=True, kw_only=True)
class Review:
    hotel_key: str
    review_key: str | None = None
    guest_key: str | None = None  # never a display name
    booking_key: str | None = None
    reviewed_on: date | None = None
    rating: float | None = None
    scale: Scale | None = None  # of the rating and the criteria
    criteria: dict[str, float] | None = None
    trip_type: str | None = None
    is_stub: bool = False  # the source cut the text off
    title: str | None = None
    text: str | None = None
    liked: str | None = None
    disliked: str | None = None
    place: str = ""  # the file and line, or the address, in case it is set aside


@dataclass(slots=True, kw_only=True)
class Booking:
    hotel_key: str
    booking_key: str | None = None
    guest_key: str | None = None
    stayed_on: date | None = None
    status: str | None = None
    trip_type: str | None = None
    place: str = ""


@dataclass(slots=True, kw_only=True)
class Hotel:
    hotel_key: str
    hotel_name: str | None = None
    destination: str | None = None
    country: str | None = None
    address: str | None = None
    latitude: float | None = None
    longitude: float | None = None
    hotel_class: float | None = None
    price: float | None = None
    place: str = ""


@dataclass(slots=True, kw_only=True)
class Guest:
    guest_key: str
    country: str | None = None
    age: float | None = None
    gender: str | None = None
    place: str = ""


@dataclass(slots=True)
class Reject:
    place: str
    reason: str  # quotes no guest's id or text
    record: str | None = None
    guest_key: str | None = None  # where known, so that the guest can be forgotten


Record = Review | Booking | Hotel | Guest | Reject
