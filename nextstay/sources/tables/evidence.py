"""What a column's values say about what it is."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence, Set
from datetime import date
from itertools import groupby
from typing import get_args

from nextstay.sources.options import DateOrder
from nextstay.sources.records import CANCELLED, BadRecord
from nextstay.sources.tables.table import Table
from nextstay.sources.values import vocabulary
from nextstay.sources.values.dates import parse_day
from nextstay.sources.values.numbers import parse_amount, parse_number, parse_rating

# With fewer repeats of a hotel than this, a value may stay the same by chance.
_ENOUGH_REPEATS = 8
_ORDERS: tuple[DateOrder, ...] = get_args(DateOrder)


def _succeeds(parse: Callable[..., object], *arguments: str) -> bool:
    try:
        parse(*arguments)
    except BadRecord:
        return False
    return True


def is_day(cell: str) -> bool:
    return any(possible_days(cell))


def possible_days(cell: str) -> Iterator[date]:
    return (parse_day(cell, order) for order in _ORDERS if _succeeds(parse_day, cell, order))


def is_rating(cell: str) -> bool:
    return _succeeds(parse_rating, cell)


def _is_code(cell: str) -> bool:
    """A column headed "booked" may hold the day, which many bookings share."""
    is_date = re.match(r"\d{1,4}([-./])\w{1,3}\1\d", cell) and is_day(cell)
    return bool(re.fullmatch(r"[^\s@]*\d[^\s@]*", cell)) and not is_date


def _is_hotel_name(cell: str) -> bool:
    """Not a kind of room or of lodging, a page's address, or a sentence about a hotel."""
    is_name = len(cell) <= 80 and not re.search(r"://|[.!?]$", cell) and vocabulary.distinctive_words(cell)
    return bool(is_name) and vocabulary.lodging(cell) == "house" and "rooms" not in vocabulary.meanings(cell)


def _readings(cell: str | None) -> Set[object]:
    return set(possible_days(cell or "")) or {parse_rating(cell) if cell and is_rating(cell) else cell}


_CELL_TESTS: dict[str, tuple[Callable[[str], object], float]] = {
    "days": (is_day, 0.5),
    "ratings": (is_rating, 0.5),
    "up_to_ten": (lambda cell: is_rating(cell) and parse_rating(cell).value <= 10, 0.8),
    "numbers": (lambda cell: parse_number(cell) is not None, 0.5),
    "amounts": (lambda cell: parse_amount(cell) is not None, 0.3),
    "words": (lambda cell: not is_rating(cell), 0.5),
    "sentences": (lambda cell: cell.count(" ") >= 3 or not cell.isascii(), 0.5),
    "streets": (lambda cell: cell.count(" ") >= 3 and re.search(r"\d", cell), 0.7),
    "codes": (_is_code, 0.95),
    # Under "state", CA and NS are California and Nova Scotia.
    "statuses": (lambda cell: len(cell) > 2 and vocabulary.status(cell) == CANCELLED, 0.001),
    "trips": (lambda cell: vocabulary.trip_type(cell) in vocabulary.trip_types(), 0.5),
    "verdicts": (lambda cell: vocabulary.is_a("verdict", cell), 0.7),
    "lodgings": (vocabulary.lodging, 0.3),
    "hotel_names": (_is_hotel_name, 0.3),
}


class Evidence:
    """Tests on the table's sample."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.hotels: Sequence[Hashable] = [None] * len(table.sample)
        """Each sampled row's hotel, once that is known."""

    def share(self, test: str, header: str) -> float:
        counts = Counter(self.table.values(header)[:: max(1, len(self.table.values(header)) // 500)])
        passing = sum(count for cell, count in counts.items() if _CELL_TESTS[test][0](cell))
        return passing / counts.total() if counts else 0.0

    def passes(self, test: str, header: str) -> bool:
        values = self.table.values(header)
        match test:
            case "steady_across_hotels":
                return self.is_steady(header) and len(set(values)) > 1
            case "unsteady":  # as the day on which a hotel's page was collected is not
                return not self.is_steady(header)
            case "unvaried":
                return not self.varies(header)
            case "distinct":
                return self.is_mostly_distinct(header)
            case "prose":
                lengths = sorted(map(len, set(values)))
                return 2 * len(lengths) > len(values) and lengths[len(lengths) // 2] >= 15
            case "codes_not_counts":
                return self.passes("codes", header) and any(len(cell) > 2 for cell in values)
        return self.share(test, header) >= _CELL_TESTS[test][1]

    def varies(self, header: str, hotels: Sequence[Hashable] | None = None) -> bool:
        """Whether most hotels that have several rows have several values, as what guests say has."""
        repeated = [cells for cells in self._by_hotel(header, hotels) if len(cells) > 1]
        return 2 * sum(len(set(cells)) > 1 for cells in repeated) > len(repeated)

    def is_steady(
        self, header: str, hotels: Sequence[Hashable] | None = None, repeats: int = _ENOUGH_REPEATS
    ) -> bool:
        """Whether each hotel keeps one value, in enough rows to show that the column describes the hotel."""
        groups = self._by_hotel(header, hotels)
        repeated = sum(len(cells) - 1 for cells in groups)
        return repeated >= repeats and 50 * sum(len(set(cells)) - 1 for cells in groups) <= repeated

    def comes_in_runs(self, header: str) -> bool:
        """Whether equal values stand together, as an export lists one hotel after another."""
        values = self.table.values(header)
        return 0 < 3 * len(list(groupby(values))) <= len(values)

    def ratings(self, header: str) -> list[float]:
        return [parse_rating(cell).value for cell in self.table.values(header) if is_rating(cell)]

    def is_fractional(self, header: str) -> bool:
        """Whether it holds what look like averages."""
        return any(rating % 1 for rating in self.ratings(header))

    def is_mostly_distinct(self, header: str) -> bool:
        values = self.table.values(header)
        return len(values) < _ENOUGH_REPEATS or 3 * len(set(values)) > len(values)

    def tells_apart(self, header: str, facts: list[str]) -> bool:
        """Whether rows that share its value agree on these columns too, as one record's rows do."""
        rows = {row for row in zip(*map(self.table.column, [header, *facts]), strict=True) if row[0]}
        return 10 * len({row[0] for row in rows}) > 9 * len(rows)

    def differ(self, first: str, second: str) -> bool:
        """Whether two columns say different things, and not one thing in two spellings."""
        pairs = zip(self.table.column(first), self.table.column(second), strict=True)
        return any(one != other and _readings(one).isdisjoint(_readings(other)) for one, other in pairs)

    def never_overlap(self, first: str, second: str) -> bool:
        pairs = zip(self.table.column(first), self.table.column(second), strict=True)
        return not any(one and other for one, other in pairs)

    def _by_hotel(self, header: str, hotels: Sequence[Hashable] | None) -> list[list[str]]:
        groups = defaultdict(list)
        for hotel, cell in zip(hotels or self.hotels, self.table.column(header), strict=True):
            if cell:
                groups[hotel].append(cell)
        return list(groups.values())
