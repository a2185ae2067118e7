"""What the user says about the files, where the files do not say it themselves."""

import codecs
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from nextstay.sources.records import Scale

OWN_SOURCE = "own"
CRITERION = "criterion:"
FIELDS = (
    *("hotel_id", "hotel", "destination", "country", "address", "latitude", "longitude", "hotel_class"),
    *("price", "guest_id", "guest_country", "guest_age", "guest_gender", "review_id", "booking_id"),
    *("date", "rating", "title", "text", "liked", "disliked", "status", "trip_type"),
)

DateOrder = Literal["day-first", "month-first", "year-first"]


@dataclass(frozen=True)
class Options:
    source: str | None = None
    hotel: str | None = None
    destination: str | None = None
    scale: Scale | None = None
    dates: DateOrder | None = None
    encoding: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    """A header for each field. An empty header leaves the field unread."""
    cancelled: Sequence[str] = ()
    """Statuses that mean no stay, besides those that say so in words."""
    hotel_per_file: bool = False
    unread: Sequence[str] = ()
    """Columns in which earlier rows of the same table found no field."""

    def __post_init__(self) -> None:
        if self.source is not None:
            check_source_name(self.source)
        if self.hotel is not None and not self.hotel.strip():
            raise ValueError("The hotel's name is empty.")
        if self.hotel and self.hotel_per_file:
            raise ValueError("Name one hotel, or take each file's name, but not both.")
        for name in self.columns:
            if name not in FIELDS and not re.fullmatch(rf"{CRITERION}\s*\w.*", name):
                raise ValueError(f"There is no field {name!r}. Use {', '.join(FIELDS)} or {CRITERION}NAME.")
        try:
            b"a".decode(codecs.lookup(self.encoding or "utf-8").name, "replace")
        except (LookupError, UnicodeError):
            raise ValueError(f"There is no encoding {self.encoding!r}. Try utf-8 or cp1252.") from None


def check_source_name(name: str) -> str:
    # An id is the source's name, a colon and a key, so a colon in the name would make two ids alike.
    if not re.fullmatch(r"\w[\w.-]{0,39}", name):
        raise ValueError(
            f"{name!r} cannot name a source. Use up to 40 letters, digits, dots, dashes and underscores."
        )
    return name


def parse_scale(text: str) -> Scale:
    ends = re.fullmatch(r"\s*(-?\d{1,6}(?:\.\d+)?)\s*[-–]\s*(\d{1,6}(?:\.\d+)?)\s*", text)
    if not ends or float(ends[1]) >= float(ends[2]):
        raise ValueError(f"{text!r} is not a scale. Write the worst and the best rating, as in 1-10.")
    return Scale(float(ends[1]), float(ends[2]))
