"""Take out markup, links and scraper debris, and repair garbled encodings (Ebadi 2016, 4.1.2.1).

Cleaning never moves a character, so an offset into the clean text is also one into the stored text.
"""

import re
from collections.abc import Callable
from functools import lru_cache

import ftfy
import pandas as pd

FILLER = "\x7f"
"""Pads what cleaning shortened. The tokeniser reads past it, even inside a word."""

_DEBRIS = (
    r"</?[a-zA-Z][^<>]{0,300}>"
    r"|https?://[^\s<]+|www\.[^\s<]+"
    r"|@[\w-]+\.[a-z][\w.]*"
    r"|showReview\([^)]{0,40}\);?"
    r"|\[-+\]|  More photos"
    r"|\((?:Translated by Google|Original)\)"
)
# UTF-8 that was read in a Western code page turns each character into two or more outside ASCII.
# ftfy needs the letters around them to be sure.
_GARBLED = r"[a-zA-Z]?[Â-ô][^\x00-\x7f]+[a-zA-Z]?"
_APOSTROPHES = r"[’´`]"
_repair = lru_cache(maxsize=1 << 14)(ftfy.fix_encoding)


def clean(texts: pd.Series) -> pd.Series:
    """Each text, at its own length, with only the guest's words left in it."""
    texts = texts.astype("str").fillna("")
    texts = _replace(texts, _GARBLED, _repair)
    texts = _replace(texts, _DEBRIS, lambda _: " ")
    return texts.str.replace(_APOSTROPHES, "'", regex=True)


def _replace(texts: pd.Series, pattern: str, replacement: Callable[[str], str]) -> pd.Series:
    def padded(match: re.Match[str]) -> str:
        return replacement(match[0]).ljust(len(match[0]), FILLER)[: len(match[0])]

    # Arrow finds the few texts that need Python's slower engine.
    matches = texts.str.contains(pattern)
    if not matches.any():
        return texts
    texts = texts.copy()
    texts[matches] = [re.sub(pattern, padded, text) for text in texts[matches]]
    return texts
