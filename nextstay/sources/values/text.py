"""Texts and keys, in one spelling whatever program saved them."""

import html
import re
import unicodedata
from decimal import Decimal
from functools import lru_cache

from nextstay.sources.records import BadRecord

# What databases, pandas and spreadsheets write for a missing value.
_MISSING = frozenset(
    {"", "-", "--", "–", "—", "\\n", "<na>", "n/a", "na", "nan", "nat", "none", "null", "undefined"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "0000-00-00", "0000-00-00 00:00:00"}
)
_LINE_BREAK = re.compile(r"<br\s*/?>|</p>|_x000D_\n?|\r\n?", re.IGNORECASE)
_FORMATTING = re.compile(r"</?(?:a|b|i|u|p|em|strong|span|div|font)(?:\s[^<>=]{0,50}=[^<>]{0,500})?>", re.I)
_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{1,6}|#x[0-9a-fA-F]{1,5});")
_SURROGATE = re.compile("[\ud800-\udfff]")
_WORD = re.compile(r"[^\W_]+")
_WHOLE_FLOAT = re.compile(r"(\d+)[.,]0")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:(?:,\d{3})+|(?:[.\xa0]\d{3}){2,})")
_PAGING = re.compile(r"#.*|(?<=\.html)\?.*|-or\d+(?=-)|[?&](?:page|offset|utm_[a-z]+)=[^&#]*")
_EXPONENT = re.compile(r"\d[.,](\d+)[eE]\+(\d{1,2})")


def present(cell: str | None) -> str | None:
    """The cell without padding, or None if it stands for a missing value."""
    if cell is None:
        return None
    cell = cell.strip()
    return None if len(cell) < 20 and cell.lower() in _MISSING else cell


def storable(text: str) -> str:
    """Without the characters that Postgres cannot hold, and with each accent in one piece."""
    text = text.replace("\0", "")
    return text if text.isascii() else unicodedata.normalize("NFC", _SURROGATE.sub("\ufffd", text))


def tidy(text: str) -> str | None:
    """Prose as it was typed, without the markup that a site or a spreadsheet added."""
    if "<" in text or "\r" in text or "_" in text:
        text = _FORMATTING.sub("", _LINE_BREAK.sub("\n", text))
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    if "Ã" in text or "â€" in text:
        from ftfy import fix_encoding  # slow to import, and seldom needed

        text = fix_encoding(text)
    return storable(text).strip() or None


def one_line(text: str) -> str | None:
    return " ".join((tidy(text) or "").split()) or None


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """Lower-case words without accents or punctuation, for comparing names."""
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text.casefold().replace("ı", "i"))
        bare = "".join(letter for letter in letters if unicodedata.category(letter)[0] != "M")
        text = unicodedata.normalize("NFC", bare)
    return " ".join(_WORD.findall(text.casefold()))


def parse_key(cell: str) -> str:
    """An id, with what a spreadsheet or pandas did to it as a number undone."""
    if cell.isalnum():
        return cell
    if cell.startswith(("https://", "http://")):
        return _PAGING.sub("", cell)  # each page of a hotel's reviews has an address of its own
    if whole := _WHOLE_FLOAT.fullmatch(cell):
        return whole[1]
    if _GROUPED.fullmatch(cell):
        return re.sub(r"\D", "", cell)
    if rounded := _EXPONENT.fullmatch(cell):
        if len(rounded[1]) != int(rounded[2]):
            raise BadRecord("a spreadsheet has rounded an id; export the column as text")
        return f"{Decimal(cell.replace(',', '.')):f}"
    return cell
