"""Days, as sites, databases and spreadsheets spell them."""

import re
import unicodedata
from datetime import date, datetime, timedelta
from functools import cache, lru_cache

from nextstay.sources.options import DateOrder
from nextstay.sources.records import BadRecord
from nextstay.sources.values.text import fold

# Where two languages give a word to different months, the earlier language wins.
_LANGUAGES = "en de fr es it pt nl id tr pl cs ru uk sv da nb fi el ro hu ar he"
_TIME = re.compile(
    r"(?:T|(?<!\d))(?P<hour>\d\d?):(?P<minute>\d\d)(?::\d\d(?:[.,]\d+)?)? ?(?P<half>[ap]\.?m\b\.?)? ?"
    r"(?:Z|UTC|GMT)? ?(?:(?P<sign>[+-])(?P<hours>\d\d?)(?::?(?P<minutes>\d\d))?)?",
    re.IGNORECASE,
)
_YEAR_LAST = re.compile(r"(?<!\d)(\d\d?) ?([-/. ]) ?(\d\d?) ?\2 ?(\d{4}|\d\d)(?!\d)")
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_UNIX_EPOCH = date(1970, 1, 1)


@lru_cache(maxsize=16_384)
def parse_day(text: str, order: DateOrder | None = None, in_utc: bool = True) -> date:
    """The day that the text names. A month stands for its first day, and a moment for its day in UTC."""
    try:
        if len(text) > 80:
            raise ValueError
        text = unicodedata.normalize("NFKC", text).strip()
        if number := re.fullmatch(r"(\d{5,})(?:[.,]\d+)?", text):
            return _numbered_day(number[1])
        time = _TIME.search(text)
        day = _calendar_day(text.replace(time[0], " ") if time else text, order)
        return _day_in_utc(day, time) if in_utc and time and time["sign"] else day
    except BadRecord:
        raise
    except (ValueError, OverflowError):
        raise BadRecord("the date cannot be read") from None


@lru_cache(maxsize=16_384)
def possible_orders(text: str) -> frozenset[DateOrder] | None:
    """The orders in which the text is a day, or None if the order makes no difference to it."""
    parts = _YEAR_LAST.search(_TIME.sub(" ", text[:80]))
    if not parts or int(parts[1]) == int(parts[3]):
        return None
    months: dict[DateOrder, int] = {"day-first": int(parts[3]), "month-first": int(parts[1])}
    return frozenset(order for order, month in months.items() if month <= 12)


@lru_cache(maxsize=16_384)
def possible_years(text: str) -> tuple[int | None, int] | None:
    """The year of `24/01/05` if it comes first (None if it cannot) and if it comes last."""
    parts = _YEAR_LAST.search(_TIME.sub(" ", text[:80]))
    if not parts or len(parts[4]) == 4:
        return None
    can_be_first = len(parts[1]) == 2 and int(parts[3]) <= 12 and 0 < int(parts[4]) <= 31
    return _year(parts[1]) if can_be_first else None, _year(parts[4])


def is_dotted(text: str) -> bool:
    """Those who write dots write the day first, unless their other dates show otherwise."""
    return bool(re.search(r"\d\. ?\d\d?\. ?\d", text))


def _numbered_day(digits: str) -> date:
    match len(digits):
        case 5 if 30_000 < int(digits) < 60_000:
            return _SPREADSHEET_EPOCH + timedelta(int(digits))
        case 8 | 14 if digits.startswith(("19", "20")):
            return date.fromisoformat(digits[:8])
        case 9 | 10:
            return _UNIX_EPOCH + timedelta(seconds=int(digits))
        case 12 | 13:
            return _UNIX_EPOCH + timedelta(milliseconds=int(digits))
    raise ValueError


def _calendar_day(text: str, order: DateOrder | None) -> date:
    numbers = re.findall(r"\d+", text)
    if len(numbers) == 3 and len(numbers[0]) == 4:
        return date(*map(int, numbers))
    if len(numbers) == 3 and (parts := _YEAR_LAST.search(text)):
        if order == "year-first":
            return date(_year(parts[1]), int(parts[3]), int(parts[4]))
        orders = {order} if order else possible_orders(text) or {"day-first"}
        if len(orders) > 1 and not is_dotted(text):
            raise BadRecord("the date could have the day or the month first")
        day, month = (parts[1], parts[3]) if "day-first" in orders else (parts[3], parts[1])
        return date(_year(parts[4]), int(month), int(day))
    # A weekday comes before the month, and may look like one: "mar" is also Tuesday.
    months = [_months()[word] for word in re.findall(r"[^\W\d]{3,}", fold(text)) if word in _months()]
    years = [number for number in numbers if len(number) == 4]
    if months and len(numbers) == 2:
        year = years[0] if years else numbers[1]
        numbers.remove(year)
        return date(_year(year), months[-1], int(numbers[0]))
    # Excel shortens April 2026 to Apr-26; "Apr 26" is a day without its year.
    if months and len(numbers) == 1 and (years or re.search(r"\D-\d\d$", text)):
        return date(_year(numbers[0]), months[-1], 1)
    if len(numbers) == 2 and len(years) == 1 and not re.search("[a-zA-Z]", text):
        numbers.remove(years[0])
        return date(int(years[0]), int(numbers[0]), 1)
    if len(numbers) == 3 and years == numbers[2:] and "thang" in fold(text).split():
        return date(*map(int, reversed(numbers)))  # Vietnamese numbers its months
    raise ValueError


def _year(digits: str) -> int:
    return int(digits) if len(digits) == 4 else datetime.strptime(digits, "%y").year


def _day_in_utc(day: date, time: re.Match[str]) -> date:
    hour = int(time["hour"])
    if time["half"]:
        hour = hour % 12 + 12 * (time["half"][0] in "pP")
    offset = timedelta(hours=int(time["hours"]), minutes=int(time["minutes"] or 0))
    return day + (timedelta(hours=hour, minutes=int(time["minute"])) - int(time["sign"] + "1") * offset)


@cache
def _months() -> dict[str, int]:
    from babel.dates import get_month_names

    months = {"sept": 9}
    for language in _LANGUAGES.split():
        for names in (
            get_month_names("wide", "format", language),
            get_month_names("wide", "stand-alone", language),
            get_month_names("abbreviated", "format", language),
        ):
            for month, name in names.items():
                months.setdefault(fold(name).split()[-1], month)
    return months
