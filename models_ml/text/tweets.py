"""Sentiment learnt from Sentiment140's tweets, as Ebadi (2016, 4.1.1 and 4.2.1) did."""

from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from models_ml.arrays import FloatArray, IntArray
from models_ml.text.cleaning import clean
from models_ml.text.sentiment import LearntSentiment, accuracies
from models_ml.text.tokens import Tokens, batches_of, tokenise
from models_ml.text.vocabulary import Vocabulary

FOLDS = 10
NEGATIVE, POSITIVE = "0", "4"


def read_tweets(path: Path) -> pd.DataFrame:
    """`text` and `is_positive`, from a CSV file in Sentiment140's layout."""
    layout = "Sentiment140's layout: six columns, no header, the first 0 or 4 and the last the tweet"
    try:
        table = pd.read_csv(path, header=None, usecols=[0, 5], dtype="str", encoding="latin-1")
    except (OSError, ValueError) as error:
        raise ValueError(f"{path} is not a readable CSV file in {layout}.") from error
    table = table[table[0].isin([NEGATIVE, POSITIVE])]
    if table[0].nunique() < 2:
        raise ValueError(f"{path}: needs both positive and negative tweets, in {layout}.")
    return pd.DataFrame({"text": table[5], "is_positive": table[0] == POSITIVE})


def preprocess(tweets: pd.Series) -> pd.Series:
    """Without hashtags, links and the names of other users."""
    return clean(tweets).str.replace(r"[#@]\w+", " ", regex=True).str.strip()


class TweetSentiment:
    """`validation_` has the accuracies of a ten-fold cross-validation on the tweets."""

    source = "tweets"

    def fit(self, tweets: pd.DataFrame) -> Self:
        rows = batches_of(tweets["text"])
        batches = [tokenise(preprocess(tweets["text"].iloc[batch])) for batch in rows]
        writers = np.arange(len(tweets))
        self.vocabulary_ = Vocabulary().fit(batches, [writers[batch] for batch in rows])
        batches = [self.vocabulary_.encode(tokens) for tokens in batches]
        is_positive = tweets["is_positive"].to_numpy()
        self.model_ = LearntSentiment(len(self.vocabulary_), FOLDS, cost=1.0, stresses_opening=False)
        self.model_.fit(batches, is_positive)
        polarity = np.concatenate([self.model_.of_texts(tokens, held_out=True) for tokens in batches])
        self.validation_ = accuracies(polarity, is_positive)
        return self

    def of_texts(self, tokens: Tokens, held_out: bool = False) -> FloatArray:
        return self.model_.of_texts(self.vocabulary_.encode(tokens))

    def of_clauses(self, tokens: Tokens, starts: IntArray, held_out: bool = False) -> FloatArray:
        return self.model_.of_clauses(self.vocabulary_.encode(tokens), starts)
