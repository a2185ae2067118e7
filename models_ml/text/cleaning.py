"""Take out markup, links and scraper debris (Ebadi 2016, 4.1.2.1).

Cleaning never moves a character, so an offset into the clean text is also one into the stored text.
"""

import re

import pandas as pd

FILLER = "\x7f"
"""Stands for each character that was taken out."""

_DEBRIS = (
    r"</?[a-zA-Z][^<>]{0,300}>"
    r"|https?://[^\s<]+|www\.[^\s<]+"
    r"|@[\w-]+\.[a-z][\w.]*"
    r"|showReview\([^)]{0,40}\);?"
    r"|\[-+\]"
    r"|\((?:Translated by Google|Original)\)"
)


def clean(texts: pd.Series) -> pd.Series:
    """Each text, at its own length, with only the guest's words left in it."""
    texts = texts.astype("str").fillna("").str.replace("[’´`]", "'", regex=True)
    # Arrow finds the few texts that need Python's slower engine.
    has_debris = texts.str.contains(_DEBRIS)
    if has_debris.any():
        texts[has_debris] = [
            re.sub(_DEBRIS, lambda debris: FILLER * len(debris[0]), text) for text in texts[has_debris]
        ]
    return texts
