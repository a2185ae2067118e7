"""A batch of reviews, cleaned, tokenised and sorted by language: all that needs no fitted model."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from models_ml.arrays import BoolArray, IntArray
from models_ml.text.cleaning import FILLER, clean
from models_ml.text.language import ENGLISH, detect
from models_ml.text.tokens import Tokens, owners, tokenise


class Written(NamedTuple):
    """is_tidy: cleaning found nothing to take out of the text."""

    reviews: pd.DataFrame
    tokens: Tokens
    language: pd.Series
    is_tidy: BoolArray

    @property
    def is_english(self) -> BoolArray:
        return (self.language == ENGLISH).to_numpy(bool)

    def sides(self, sentences: IntArray) -> IntArray:
        """For each of `sentences`: 1 under "liked", -1 under "disliked", else 0."""
        answers = self.reviews.reindex(columns=["liked_from", "disliked_from"]).to_numpy(float)
        is_past = self.tokens.spans[sentences, :1] >= answers[owners(self.tokens.text_sentences)[sentences]]
        return np.where(is_past[:, 1], -1, is_past[:, 0])


def read(reviews: pd.DataFrame) -> Written:
    """`reviews` has `text`. Where a site asks what guests liked and disliked, it also has `liked_from` and
    `disliked_from`: the character at which each answer starts.
    """
    texts = clean(reviews["text"])
    tokens = tokenise(texts)
    is_tidy = ~texts.str.contains(FILLER, regex=False).to_numpy(bool)
    return Written(reviews, tokens, detect(texts, tokens), is_tidy)
