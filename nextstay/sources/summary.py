"""What some files held, counted as their records pass."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from models_ml.phrases import counted
from nextstay.sources.batch import Reading
from nextstay.sources.options import Options
from nextstay.sources.records import Booking, Guest, Record, Reject, Review, Scale, Unreadable
from nextstay.sources.tables import refuse_unused_columns

_SHOWN_NOTES = 12


@dataclass
class Summary:
    reviews: int = 0
    bookings: int = 0
    statuses: Counter[str] = field(default_factory=Counter)
    hotels: set[str] = field(default_factory=set)
    guests: set[str] = field(default_factory=set)
    rejects: Counter[str] = field(default_factory=Counter)
    first_places: dict[str, str] = field(default_factory=dict)
    rated: Counter[Scale] = field(default_factory=Counter)
    rating_sums: dict[Scale, float] = field(default_factory=dict)
    days: set[date] = field(default_factory=set)
    layouts: dict[tuple[str, tuple[tuple[str, str], ...]], list[str]] = field(default_factory=dict)
    """The files that were read with each layout and choice of columns."""
    notes: dict[str, None] = field(default_factory=dict)
    added: Counter[str] = field(default_factory=Counter)
    """New records, by source."""

    def describe(self, reading: Reading) -> None:
        self.notes |= dict.fromkeys(reading.notes)
        if reading.layout:
            self.layouts.setdefault((reading.layout, tuple(reading.columns.items())), []).append(reading.name)

    def count(self, record: Record) -> None:
        if isinstance(record, Review):
            self.reviews += 1
            if record.scale and record.rating is not None:
                self.rated[record.scale] += 1
                self.rating_sums[record.scale] = self.rating_sums.get(record.scale, 0) + record.rating
            if record.reviewed_on:
                self.days.add(record.reviewed_on)
        elif isinstance(record, Booking):
            self.bookings += 1
            if record.status:
                self.statuses[record.status] += 1
            if record.stayed_on:
                self.days.add(record.stayed_on)
        elif isinstance(record, Reject):
            self.rejects[record.reason] += 1
            self.first_places.setdefault(record.reason, record.place)
            return
        if not isinstance(record, Guest):
            self.hotels.add(record.hotel_key)
        if guest_key := getattr(record, "guest_key", None):
            self.guests.add(guest_key)

    def check(self, name: str, options: Options) -> None:
        """Refuse a reading that found nothing, or passed over a column that the user named."""
        refuse_unused_columns(name, options, {header for _, columns in self.layouts for _, header in columns})
        if not (self.hotels or self.guests or self.rejects):
            causes = list(self.notes)[:_SHOWN_NOTES] or [f"{name}: it holds no files."]
            raise Unreadable(
                "\n".join([*causes, "There are no reviews, bookings, hotels or guests to read."])
            )

    @property
    def scale(self) -> Scale | None:
        """The scale of most ratings."""
        return max(self.rated, key=self.rated.__getitem__, default=None)

    @property
    def mean_rating(self) -> float | None:
        if not (onto := self.scale):
            return None
        sums = (
            count * scale.convert(self.rating_sums[scale] / count, onto)
            for scale, count in self.rated.items()
        )
        return sum(sums) / self.rated.total()

    def as_json(self) -> dict[str, Any]:
        return {
            "reviews": self.reviews,
            "bookings": self.bookings,
            "hotels": len(self.hotels),
            "guests": len(self.guests),
            "rejected": self.rejects.total(),
            "scale": self.scale and [int(end) if end % 1 == 0 else end for end in self.scale],
            "mean_rating": self.mean_rating and round(self.mean_rating, 4),
            "first_day": min(self.days).isoformat() if self.days else None,
            "last_day": max(self.days).isoformat() if self.days else None,
            "columns": {name: header for _, columns in reversed(self.layouts) for name, header in columns},
            "reasons": dict(self.rejects.most_common()),
            "notes": list(self.notes),
        }

    def lines(self) -> Iterator[str]:
        for (layout, columns), names in self.layouts.items():
            yield f"{names[0]}{f' and {len(names) - 1:,} more' if names[1:] else ''}: {layout}"
            yield from (f"  {name:<27} {header}" for name, header in columns)
        counts = {"review": self.reviews, "booking": self.bookings, "hotel": len(self.hotels)}
        counts["named guest"] = len(self.guests)
        yield ", ".join(counted(count, noun) for noun, count in counts.items() if count) or "No sound records"
        if self.scale:
            yield f"Ratings on a scale of {self.scale}, with a mean of {self.mean_rating:.3f}"
        if self.days:
            yield f"From {min(self.days)} to {max(self.days)}"
        if self.statuses:
            statuses = (f"{count:,} {status}" for status, count in self.statuses.most_common(_SHOWN_NOTES))
            yield f"Bookings are stays unless cancelled: {', '.join(statuses)}"
        for reason, count in self.rejects.most_common(_SHOWN_NOTES):
            yield f"Set aside {counted(count, 'record')}: {reason} (first: {self.first_places[reason]})"
        yield from list(self.notes)[:_SHOWN_NOTES]
        if len(self.notes) > _SHOWN_NOTES:
            yield f"... and {counted(len(self.notes) - _SHOWN_NOTES, 'more note')}"
