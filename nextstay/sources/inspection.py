"""Reading files as `add` would, with nothing stored."""

from collections.abc import Sequence
from pathlib import Path

from nextstay.sources.directory import HotelDirectory
from nextstay.sources.options import Options
from nextstay.sources.reading import read_together
from nextstay.sources.records import Booking
from nextstay.sources.screening import screened
from nextstay.sources.summary import Summary


def inspect_paths(paths: Sequence[Path], options: Options) -> Summary:
    summary, directory = Summary(), HotelDirectory()
    booked: dict[str, str] = {}
    directory.booked = lambda: booked
    for _, readings in read_together(paths, options, directory):
        for reading in readings:
            for record in screened(reading):
                summary.count(record)
                if isinstance(record, Booking) and record.booking_key:
                    booked[record.booking_key] = record.hotel_key
            summary.describe(reading)
    summary.check(", ".join(path.name for path in paths), options)
    return summary
