"""Which language each text is in."""

import re
from functools import cache

import numpy as np
import pandas as pd
import pycld2
from spellchecker import SpellChecker

from models_ml.text.tokens import Tokens, owners

ENGLISH = "en"
SURELY_ENGLISH = 0.85
PROBABLY_ENGLISH = 0.7
SAMPLE = 1000
_NOT_LETTERS = re.compile(r"[\x00-\x1f\x7f-\x9f\ufdd0-\ufdef\ufff0-\U0010ffff]")
# CLD2 still uses some codes that ISO 639 has withdrawn.
_ISO_CODES = {"iw": "he", "jw": "jv", "zh-Hant": "zh"}


@cache
def english_words() -> frozenset[str]:
    return frozenset(SpellChecker().word_frequency.keys())


def detect(texts: pd.Series, tokens: Tokens) -> pd.Series:
    """ISO 639 codes; missing where a text has too few words to tell.

    A text that is nearly all dictionary words is English. That settles most texts at no cost, and titles
    too short for CLD2, which decides the rest.
    """
    dictionary = english_words()
    is_word = np.array([not word[0].isdigit() for word in tokens.words], bool)
    is_known = np.array([word in dictionary for word in tokens.words], bool)
    text = owners(tokens.texts)
    words, known = (
        np.bincount(text[mask[tokens.ids]], minlength=len(tokens)) for mask in (is_word, is_known)
    )
    share = known / np.maximum(words, 1)
    languages = [ENGLISH if is_english else None for is_english in share >= PROBABLY_ENGLISH]
    doubtful = np.flatnonzero((share < SURELY_ENGLISH) & (words > 0))
    for row, sample in zip(doubtful, texts.iloc[doubtful], strict=True):
        is_reliable, _, found = pycld2.detect(_NOT_LETTERS.sub(" ", sample[:SAMPLE]), isPlainText=True)
        code = found[0][1]
        if is_reliable and code != "un" and not code.startswith("xx"):
            languages[row] = _ISO_CODES.get(code, code)
    return pd.Series(languages, texts.index, "str")
