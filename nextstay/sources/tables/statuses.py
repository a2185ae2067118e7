"""Whether a booking came to a stay, from its status and from any columns that flag it as cancelled."""

from collections.abc import Collection, Mapping

from nextstay.sources.options import Options
from nextstay.sources.records import CANCELLED, Booking, Unreadable
from nextstay.sources.tables.assignment import Assignment
from nextstay.sources.tables.evidence import is_day
from nextstay.sources.values import vocabulary
from nextstay.sources.values.text import fold, parse_key, present

_SHOWN_CODES = 10


def _is_flag(header: str) -> bool:
    return vocabulary.meanings(header) - {"booking", "date"} == {CANCELLED}


def take_flags(found: Assignment) -> None:
    """Systems often keep `is_no_show` or `cancelled_at` beside the status."""
    if "status" in found:
        found.headers["status"] += filter(_is_flag, found.free())


def refuse_codes(found: Assignment, options: Options) -> None:
    """Each system has its own digits and letters for a status."""
    headers = found.headers.get("status", [])
    if not headers or options.cancelled or any(map(_is_flag, headers)):
        return
    codes = sorted(set(map(parse_key, found.table.values(headers[0]))))
    if len(codes) > 1 and all(code.isdigit() or (len(code) == 1 and code.isascii()) for code in codes):
        raise Unreadable(
            f"{found.table.name}: {headers[0]} holds codes ({', '.join(codes[:_SHOWN_CODES])}), which do not "
            "tell who stayed.\n"
            "Pass --cancelled CODE for each that means no stay, or --column status= if none does."
        )


class Statuses:
    def __init__(self, headers: Collection[str], cancelled: Collection[str]) -> None:
        self._is_flag = {header: _is_flag(header) for header in headers}
        self._cancelled = set(map(fold, cancelled))
        self._finality: dict[str | None, int] = {}

    def of(self, cells: Mapping[str, str]) -> str | None:
        statuses = [
            self._read(cell, is_flag)
            for header, is_flag in self._is_flag.items()
            if (cell := present(cells.get(header)))
        ]
        return CANCELLED if CANCELLED in statuses else next(filter(None, statuses), None)

    def _read(self, cell: str, is_flag: bool) -> str | None:
        """A flag says yes or no, or on which day."""
        word = parse_key(cell)
        if fold(word) in self._cancelled or (is_flag and (vocabulary.is_a("yes", word) or is_day(cell))):
            return CANCELLED
        status = vocabulary.status(word)
        return None if is_flag and status != CANCELLED else status

    def is_outweighed(self, booking: Booking) -> bool:
        """A booking may have a row for each room or each change, in any order. The most final one counts."""
        finality = 2 if vocabulary.is_completed(booking.status or "") else int(booking.status == CANCELLED)
        if finality < self._finality.get(booking.booking_key, 0):
            return True
        if finality and booking.booking_key:
            self._finality[booking.booking_key] = finality
        return False
