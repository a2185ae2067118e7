"""Whether a booking came to a stay, from its status and from any columns that flag it as cancelled."""

from collections.abc import Collection, Mapping
from datetime import date
from functools import lru_cache

from nextstay.sources.options import Options
from nextstay.sources.records import CANCELLED, Booking, Unreadable
from nextstay.sources.tables.assignment import Assignment
from nextstay.sources.tables.evidence import possible_days
from nextstay.sources.values import vocabulary
from nextstay.sources.values.text import fold, parse_key, present

_SHOWN_CODES = 10
_REAL_YEARS = range(1971, date.today().year + 2)
"""Databases that allow no nulls write "never" as 1900, 1970 or 9999."""


def _is_flag(header: str) -> bool:
    return vocabulary.meanings(header) - {"booking", "date"} == {CANCELLED}


@lru_cache(maxsize=4096)
def _is_raised(flag: str) -> bool:
    """A flag says yes or no, or on which day."""
    word = parse_key(flag)
    is_dated = any(day.year in _REAL_YEARS for day in possible_days(flag))
    return is_dated or vocabulary.is_a("yes", word) or vocabulary.status(word) == CANCELLED


def take_flags(found: Assignment) -> None:
    """Systems often keep `is_no_show` or `cancelled_at` beside the status."""
    if "status" in found and _is_flag(found["status"]) and _gives_terms(found, found["status"]):
        found.release("status", "it gives the terms of cancellation")
    flags = [header for header in found.free() if _is_flag(header) and header not in found.left_unread]
    flags = [flag for flag in flags if not _gives_terms(found, flag)]
    if "status" in found:
        found.headers["status"] += [flag for flag in flags if not _is_belied(found, flag)]
    else:
        found.give("status", flags)


def _gives_terms(found: Assignment, flag: str) -> bool:
    return any(map(vocabulary.is_terms, set(found.table.values(flag))))


def _is_belied(found: Assignment, flag: str) -> bool:
    """A deadline, or a right to cancel, is there for stays that took place as well."""
    statuses = [vocabulary.status(cell or "") for cell in found.table.column(found["status"])]
    rows = zip(statuses, found.table.column(flag), strict=True)
    kept = [(status, bool(cell and _is_raised(cell[:80]))) for status, cell in rows if status != CANCELLED]
    completed = [is_raised for status, is_raised in kept if vocabulary.is_completed(status or "")]
    # Where the status never says cancelled, the rows may just be the day's cancellations.
    is_always_raised = CANCELLED in statuses and len(kept) > 4 and all(is_raised for _, is_raised in kept)
    return is_always_raised or 5 * sum(completed) > len(completed)


def refuse_codes(found: Assignment, options: Options) -> None:
    """Each system has its own digits and letters for a status."""
    headers = found.headers.get("status", [])
    if not headers or options.cancelled or _is_flag(headers[0]):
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
        self._read = lru_cache(maxsize=256)(self._status)
        self._finality: dict[tuple[str | None, ...], int] = {}

    def of(self, cells: Mapping[str, str]) -> str | None:
        statuses = [
            self._read(cell, is_flag)
            for header, is_flag in self._is_flag.items()
            if (cell := present(cells.get(header)))
        ]
        return CANCELLED if CANCELLED in statuses else next(filter(None, statuses), None)

    def _status(self, cell: str, is_flag: bool) -> str | None:
        word = parse_key(cell)
        if fold(word) in self._cancelled or (is_flag and _is_raised(cell[:80])):
            return CANCELLED
        return None if is_flag else vocabulary.status(word)

    def is_outweighed(self, booking: Booking) -> bool:
        """A booking may have a row for each room or each change, in any order. The most final one counts."""
        finality = 2 if vocabulary.is_completed(booking.status or "") else int(booking.status == CANCELLED)
        stay = (booking.booking_key, booking.hotel_key, booking.guest_key)
        if finality < self._finality.get(stay, 0):
            return True
        if finality and booking.booking_key:
            self._finality[stay] = finality
        return False
