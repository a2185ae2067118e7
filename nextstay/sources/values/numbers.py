"""Numbers, prices and ratings, with either decimal mark and in any script's digits."""

import re
import unicodedata
from functools import lru_cache
from statistics import fmean
from typing import NamedTuple

from nextstay.sources.records import BadRecord
from nextstay.sources.values.vocabulary import is_a, meanings

_DECIMAL = r"\d{1,3}(?:[.,]\d{1,20})?"
_NUMBER = re.compile(r"[-+]?(?:\d{1,30}(?:[.,]\d{0,30})?|[.,]\d{1,30})(?:[eE][-+]?\d{1,2})?")
_AMOUNT = re.compile(r"(\d{1,3}(?:[.,' ]\d{2,3})*[.,' ]\d{3}(?!\d)|\d+)(?:[.,](\d+))?")
_FRACTION = re.compile(
    rf"(?:[^\W\d]+:? )?({_DECIMAL})(?: ?/ ?| [^\d]{{1,20}} )(5|6|7|10|20|100)(?:[.,]0)?(?: \D+)?"
)
_LABELLED = re.compile(rf"([^\d-]{{0,30}}?)({_DECIMAL})(?:\s+\2)?(\D{{0,20}})")
# As Google's Business Profile spells them.
_RATING_WORDS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5}


class Rating(NamedTuple):
    value: float
    out_of: float | None = None


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("−", "-").replace("٫", ".").strip()


def parse_number(text: str) -> float | None:
    """The number that the whole text is, or None."""
    text = _plain(text)
    if accounted := re.fullmatch(r"\(([\d.,]+)\)|([\d.,]+)-", text):
        text = f"-{accounted[1] or accounted[2]}"
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def parse_amount(text: str) -> float | None:
    """The amount in a text such as `Hotel bintang 4` or `$1,234`, or the middle of a range."""
    text = _plain(text)
    if len(text) > 60 or text.startswith("-") or "<" in text or "=" in text:
        return None
    if "e" in text.lower() and (number := parse_number(text)) is not None:
        return number
    # Nothing is priced in thousandths, so a mark before the last three digits groups thousands.
    amounts = [float(re.sub(r"\D", "", whole) + "." + cents) for whole, cents in _AMOUNT.findall(text)]
    is_range = len(amounts) == 2 and re.search(r"[-–~]| to ", text)
    return fmean(amounts) if is_range else next(iter(amounts), None)


def parse_price(text: str) -> float | None:
    return parse_amount(text) or None


@lru_cache(maxsize=4096)
def parse_rating(text: str) -> Rating:
    """`8,5`, `4/5`, `4.0 of 5 bubbles`, `Scored 9`, `8.5 Very good`, `4 stars`, `★★★★☆` or `FOUR`."""
    text = _plain(text)
    if (number := parse_number(text)) is not None:
        return Rating(number)
    if fraction := _FRACTION.fullmatch(text):
        return Rating(float(fraction[1].replace(",", ".")), float(fraction[2]))
    if labelled := _LABELLED.fullmatch(text):
        label = f"{labelled[1]} {labelled[3]}"
        if meanings(label) <= {"rating", "stars", "points", "review"} or is_a("verdict", label):
            return Rating(float(labelled[2].replace(",", ".")))
    if stars := re.fullmatch("([★⭐]{1,5})☆{0,4}", text.replace("\ufe0f", "")):
        return Rating(len(stars[1]), 5)
    if text.lower() in _RATING_WORDS:
        return Rating(_RATING_WORDS[text.lower()], 5)
    raise BadRecord("the rating is not a number")
