"""How well the text models judge reviews that they have not seen."""

from datetime import date

import numpy as np
import pandas as pd

from models_ml.arrays import FloatArray
from models_ml.recommender import Unsupported
from models_ml.text.lexicon import LexiconSentiment
from models_ml.text.model import TextModel, is_labelled, polarity_quality
from models_ml.text.tweets import TweetSentiment
from models_ml.text.written import read

MIN_RATED_MENTIONS = 30


def compare_sentiment(reviews: pd.DataFrame, tweets: pd.DataFrame | None, day: date) -> pd.DataFrame:
    """Each way to judge sentiment, on the clearly rated English reviews from `day` on that are not stubs.

    `reviews` has `text`, `rating`, `day`, `guest` and perhaps `is_stub`; `tweets` is from `read_tweets`.
    """
    is_full = ~reviews.get("is_stub", pd.Series(False, reviews.index))
    later = reviews[(reviews["day"] >= pd.Timestamp(day)) & is_labelled(reviews["rating"]) & is_full]
    batch = read(later)
    tokens, ratings = batch.tokens.take(batch.is_english), later["rating"].to_numpy()[batch.is_english]
    if not len(tokens):
        raise Unsupported(f"no English review from {day} on has a clear rating")

    polarities = {"always positive": np.ones(len(tokens)), "lexicon": LexiconSentiment().of_texts(tokens)}
    on_tweets = {}
    if tweets is not None:
        tweeted = TweetSentiment().fit(tweets)
        polarities["tweets"] = tweeted.of_texts(tokens)
        majority = tweets["is_positive"].value_counts(normalize=True).max()
        on_tweets = {"always positive": majority, "tweets": tweeted.validation_["accuracy"]}
    model = TextModel().fit_sentiment(reviews[reviews["day"] < pd.Timestamp(day)])
    if model.sentiment_.source == "reviews":
        polarities["reviews"] = model.sentiment_.of_texts(model.vocabulary_.encode(tokens))
    table = pd.DataFrame({name: polarity_quality(said, ratings) for name, said in polarities.items()}).T
    return table.assign(tweet_accuracy=pd.Series(on_tweets, dtype=float), reviews=len(tokens))


def compare_aspects(
    aspects: pd.DataFrame, polarity: FloatArray, criteria: pd.DataFrame, ratings: FloatArray
) -> pd.DataFrame:
    """For each aspect that is also a criterion: what predicts its gap, the sub-rating less the overall one?

    aspect_r, review_r: the gap's correlation with the aspect's polarity, and with the whole review's.
    review_r2, both_r2: the share of its variance that a line explains, from the review's and from both.
    """
    rows = {}
    for name in aspects.columns.intersection(criteria.columns):
        known = np.column_stack([criteria[name] - ratings, aspects[name], polarity])
        known = known[~np.isnan(known).any(1)]
        if len(known) >= MIN_RATED_MENTIONS and known.std(0).all():
            (_, aspect, review), (_, _, between), _ = np.corrcoef(known.T)
            rows[name] = {
                "aspect_r": aspect,
                "review_r": review,
                "review_r2": review**2,
                "both_r2": (aspect**2 + review**2 - 2 * aspect * review * between)
                / max(1 - between**2, 1e-9),
                "reviews": len(known),
            }
    return pd.DataFrame.from_dict(rows, orient="index")
