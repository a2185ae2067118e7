"""Values that an export spreads over several columns, put back into one."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from nextstay.sources.formats.rows import Row
from nextstay.sources.values.vocabulary import meanings

_LIST_ITEM = re.compile(r"(.+)[./]\d+[./]")
_DATE_PARTS = ("year", "month", "date")
_DIGITS = re.compile(r"(\d+)(?:\.0)?")


def gathered(rows: Iterable[Row]) -> Iterator[Row]:
    for row in rows:
        cells, headers = row.cells, tuple(row.cells)
        for listed, name, score in _named_scores(headers):
            label, value = cells.pop(name, "").strip(), cells.pop(score)
            if label:
                cells[f"{listed}.{label[:60]}"] = value
        for year, month, days in _spread_dates(headers):
            _join_date(cells, year, month, days)
        yield row


@lru_cache(maxsize=64)
def _named_scores(headers: tuple[str, ...]) -> list[tuple[str, str, str]]:
    """`subratings/0/name` says which criterion `subratings/0/value` is, and differs from row to row."""
    items = {header: item for header in headers if (item := _LIST_ITEM.match(header))}
    return [
        (item[1], f"{item[0]}name", header)
        for header, item in items.items()
        if meanings(item[1]) & {"criterion", "rating"}
        and meanings(header[item.end() :]) in ({"value"}, {"rating"})
        and f"{item[0]}name" in items
    ]


@lru_cache(maxsize=64)
def _spread_dates(headers: tuple[str, ...]) -> list[tuple[str, str, list[str]]]:
    """The columns of the year, the month and perhaps the day of one thing, such as the arrival."""
    parts: dict[frozenset[str], dict[str, list[str]]] = {}
    for header in headers:
        words = meanings(header)
        if part := next((part for part in _DATE_PARTS if part in words), None):
            parts.setdefault(words.difference(_DATE_PARTS), {}).setdefault(part, []).append(header)
    return [
        (found["year"][0], found["month"][0], found.get("date", []))
        for found in parts.values()
        if "year" in found and "month" in found
    ]


def _join_date(cells: dict[str, str], year: str, month: str, days: list[str]) -> None:
    def whole(header: str) -> str:
        number = _DIGITS.fullmatch(cell := cells[header].strip())
        return number[1] if number else cell

    if len(whole(year)) == 4 and (0 < len(whole(month)) <= 2 or whole(month).isalpha()):
        cells[month] = f"{whole(year)} {whole(month)}"
        for day in days:
            if whole(day).isdigit() and len(whole(day)) <= 2:
                cells[day] = f"{cells[month]} {whole(day)}"
