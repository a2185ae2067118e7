"""A known layout of rows, recognised by its headers."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from nextstay.sources.batch import Reading
from nextstay.sources.formats.rows import Row
from nextstay.sources.layouts import tripadvisor
from nextstay.sources.records import BadRecord, Hotel, Record

Cells = dict[str, str]
"""A row's cells, under headers in lower case, with underscores between words."""


@dataclass(frozen=True)
class Layout:
    title: str
    fits: Callable[[Cells], bool]
    records: Callable[[Cells, str], Iterable[Record]]
    """From a row's cells and its place."""
    author: Callable[[Cells], str | None] = lambda _: None

    def read(self, name: str, rows: Iterable[Row]) -> Reading:
        return Reading(name, self.title, self._records(rows), tripadvisor.SITE, tripadvisor.SCALE)

    def _records(self, rows: Iterable[Row]) -> Iterator[Record]:
        last_hotel = None
        for row in rows:
            cells = plain_cells(row.cells)
            try:
                if row.fault:
                    raise BadRecord(row.fault)
                records = list(self.records(cells, row.place))
            except BadRecord as fault:
                records = [row.rejected(str(fault), tripadvisor.guest_key(self.author(cells)))]
            for record in records:
                # A hotel's file repeats the hotel in the row of each review.
                if not isinstance(record, Hotel):
                    yield record
                elif record.hotel_key != last_hotel:
                    last_hotel = record.hotel_key
                    yield record


def plain_cells(cells: dict[str, str]) -> Cells:
    return {_plain(header): cell.strip() for header, cell in cells.items()}


@lru_cache(maxsize=1024)
def _plain(header: str) -> str:
    return "_".join(header.lower().replace("-", " ").split())


def under(prefix: str, cells: Cells) -> Cells:
    return {header.removeprefix(prefix): cell for header, cell in cells.items() if header.startswith(prefix)}
