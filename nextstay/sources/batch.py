"""One file, sheet or query, as it was understood."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from nextstay.sources.options import DateOrder
from nextstay.sources.records import Record, Scale


@dataclass
class Reading:
    """A batch of records, which can be gone through once, and what the user should know of it."""

    name: str
    layout: str | None
    """None for a file that was passed over."""
    records: Iterable[Record] = ()
    site: str | None = None
    """The source that the layout belongs to."""
    scale: Scale | None = None
    dates: DateOrder | None = None
    """The order of a date's parts, if it was given or some date showed it."""
    columns: dict[str, str] = field(default_factory=dict)
    unread: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    needs_catalogue: bool = False
    """It knows its hotels only by name or by booking, and takes their ids from what was read before."""

    def __iter__(self) -> Iterator[Record]:
        return iter(self.records)
