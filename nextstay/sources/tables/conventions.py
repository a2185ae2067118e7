"""A table's rating scale and the order of its dates, from every row."""

import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import date

from nextstay.sources.options import CRITERION, DateOrder, Options
from nextstay.sources.records import Scale, Unreadable
from nextstay.sources.tables.columns import Columns
from nextstay.sources.tables.evidence import is_day, is_rating
from nextstay.sources.tables.table import Table
from nextstay.sources.values.dates import is_dotted, possible_orders, possible_years
from nextstay.sources.values.numbers import Rating, parse_rating
from nextstay.sources.values.text import present

# Until 2019 Booking.com's score was the mean of six answers, each 2.5, 5, 7.5 or 10.
_FORMER_BOOKING_SCORES = {int(25 * total / 6 + 0.5) / 10 for total in range(6, 25)}
_SCALE_IN_HEADER = re.compile(
    r"(?<![\d.])([01]) ?(?:-|–|to|bis|[aà]) ?(\d{1,3})\b|(?:out.of.|/ ?|sur |von )(5|10|20|100)\b"
)
_MOST_DISTINCT_RATINGS = 20_000


@dataclass
class Conventions:
    scale: Scale | None = None
    criteria_scale: Scale | None = None
    dates: DateOrder | None = None
    notes: list[str] = field(default_factory=list)


def scale_out_of(best: float) -> Scale:
    return Scale(1 if best <= 10 else 0, best)


def conventions_of(table: Table, columns: Columns, options: Options) -> Conventions:
    rated = columns.headers.get("rating", [])
    criteria = [headers[0] for name, headers in columns.headers.items() if name.startswith(CRITERION)]
    dated = [] if options.dates else columns.headers.get("date", []) + columns.headers.get("arrival", [])
    rating_cells: Counter[str] = Counter()
    criteria_cells: Counter[str] = Counter()
    orders: Counter[frozenset[DateOrder] | None] = Counter()
    years: Counter[tuple[int | None, int] | None] = Counter()
    doubtful = None
    for place, cells, fault in table if rated or criteria or dated else ():
        if fault:
            continue
        for headers, counts in ((rated, rating_cells), (criteria, criteria_cells)):
            if len(counts) < _MOST_DISTINCT_RATINGS:
                counts.update([cells.get(header, "")[:60] for header in headers])
        for header in dated:
            possible = possible_orders(cells.get(header, ""))
            orders[possible] += 1
            years[possible_years(cells.get(header, ""))] += 1
            if possible and len(possible) == 2:
                doubtful = doubtful or (place, cells[header])

    if doubtful and not any(order and len(order) == 1 for order in orders):
        # The day of booking or of departure is written as the others are.
        others = (cell for header in columns.unread for cell in table.values(header) if is_day(cell))
        orders.update(map(possible_orders, others))
    found = Conventions(
        dates=options.dates or _year_first(table.name, years) or _date_order(orders, doubtful)
    )
    ratings, scores = _parsed(rating_cells), _parsed(criteria_cells)
    scores = Counter({score: count for score, count in scores.items() if score.value > 0})
    found.scale = options.scale or _scale(table.name, " ".join(rated), ratings or scores, scores)
    found.criteria_scale = _criteria_scale(scores, found.scale)
    if found.criteria_scale != found.scale:
        found.notes.append(f"the criteria are on a scale of their own, {found.criteria_scale}.")
    return found


def _parsed(cells: Counter[str]) -> Counter[Rating]:
    ratings: Counter[Rating] = Counter()
    for cell, count in cells.items():
        if present(cell) and is_rating(cell):
            ratings[parse_rating(cell)] += count
    return ratings


def _year_first(name: str, years: Counter[tuple[int | None, int] | None]) -> DateOrder | None:
    """A two-digit year comes last, unless that scatters the dates over more years or older ones."""
    both = [(pair[0], pair[1]) for pair in years if pair and pair[0]]
    only_last = sum(count for pair, count in years.items() if pair and not pair[0])
    if 20 * only_last >= sum(years[pair] for pair in both):
        return None
    firsts, lasts = zip(*both, strict=True)
    this_year = date.today().year
    if min(firsts) > this_year or _scatter(firsts) >= _scatter(lasts):
        return None
    # No export runs from over ten years ago into the future.
    if min(lasts) + 10 < this_year < max(lasts):
        return "year-first"
    raise Unreadable(
        f"{name}: its dates have two-digit years, which could be {min(firsts)} to {max(firsts)} or "
        f"{min(lasts)} to {max(lasts)}.\nPass --dates year-first, --dates day-first or --dates month-first."
    )


def _scatter(years: tuple[int, ...]) -> tuple[int, int]:
    return max(years) - min(years), -max(years)


def _date_order(
    orders: Counter[frozenset[DateOrder] | None], doubtful: tuple[str, str] | None
) -> DateOrder | None:
    """The order that the dates which can be read only one way agree on."""
    day_first, month_first = orders[frozenset({"day-first"})], orders[frozenset({"month-first"})]
    if day_first > 20 * month_first:
        return "day-first"
    if month_first > 20 * day_first:
        return "month-first"
    if doubtful and (day_first or not is_dotted(doubtful[1])):
        cause = "the others are written both ways" if day_first else "no other date tells"
        raise Unreadable(
            f"{doubtful[0]}: the date {doubtful[1][:40]} could have the day or the month first, "
            f"and {cause}.\nPass --dates day-first or --dates month-first."
        )
    return None


def _scale(name: str, header: str, ratings: Counter[Rating], criteria: Counter[Rating]) -> Scale | None:
    if not ratings:
        return None
    stated = _SCALE_IN_HEADER.search(header.lower())
    if stated and (stated[3] or int(stated[2]) > 2):
        return scale_out_of(int(stated[3])) if stated[3] else Scale(int(stated[1]), int(stated[2]))
    values = Counter({rating.value: count for rating, count in ratings.items() if not rating.out_of})
    if not values:
        return scale_out_of(max(ratings, key=ratings.__getitem__).out_of or 5)
    # Guests do not give 0 to a fifth of their stays: it stands for no rating.
    if 5 * values[0] > values.total() > 10 and max(values) > 1:
        del values[0]
    readings = _possible_scales(
        values, _share_above(5, Counter({s.value: n for s, n in criteria.items()})) > 0.3
    )
    if len(readings) != 1:
        raise Unreadable(
            f"{name}: {header or 'the criteria'} runs from {min(values):g} to {max(values):g}, "
            "which does not tell its scale.\n"
            f"Pass {' or '.join(f'--scale {scale}' for scale in readings) or '--scale WORST-BEST'}."
        )
    return readings[0]


def _share_above(limit: float, values: Counter[float]) -> float:
    return sum(count for value, count in values.items() if value > limit) / max(values.total(), 1)


def _possible_scales(values: Counter[float], are_criteria_out_of_ten: bool) -> list[Scale]:
    """Guests mostly rate high, so a scale's upper half holds many ratings. A few beyond it are slips."""
    if _share_above(100, values) > 0.3 or _share_above(-1.5, values) < 0.9:
        return []
    if _share_above(10, values) > 0.3:
        if _share_above(20, values) <= 0.1:
            return [Scale(0, 20), Scale(0, 100)]
        if set(values) <= {10, 20, 30, 40, 50}:
            return [Scale(10, 50)]
        if set(values) <= {20, 40, 60, 80, 100} and values.total() >= 20:
            return [Scale(20, 100)]
        return [Scale(0, 100)] if _share_above(50, values) > 0.1 else [Scale(0, 50), Scale(0, 100)]
    if max(values) <= 1 and set(values) != {1}:
        return [Scale(0, 1), Scale(1, 5)]
    values = Counter({value: count for value, count in values.items() if value <= 10})
    high = _share_above(5, values)
    is_one_slip = values.total() >= 6 and round(high * values.total()) == 1
    if (high <= 0.05 or is_one_slip) and not are_criteria_out_of_ten:
        return [Scale(1, 5)]
    if max(values) <= 7 and values.total() >= 20:
        return [Scale(1, -(-max(values) // 1)), Scale(1, 10)]
    if high <= 0.3 and not (are_criteria_out_of_ten and high):
        return [Scale(1, 5), Scale(1, 10)]
    on_former = sum(count for value, count in values.items() if value in _FORMER_BOOKING_SCORES)
    if (
        min(values) >= 2.5
        and on_former >= 0.9 * values.total()
        and len(values.keys() & _FORMER_BOOKING_SCORES) >= 6
    ):
        return [Scale(2.5, 10)]
    return [Scale(0 if 0 <= min(values) < 1 else 1, 10)]


def _criteria_scale(scores: Counter[Rating], scale: Scale | None) -> Scale | None:
    """Some sites ask for marks out of ten overall, and for stars on the details."""
    if scale and scale.high > 5 and scores.total() >= 20 and max(score.value for score in scores) <= 5:
        return Scale(1, 5)
    return scale
