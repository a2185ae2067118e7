"""The chance of each rating from 1 to 5: a softmax over the hotel's part plus the guest's."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import softmax

from models_ml.arrays import FloatArray, IntArray
from models_ml.groups import membership
from models_ml.history import LIKED, UNKNOWN, History
from models_ml.ranker.audience import Audience
from models_ml.ranker.evidence import LONG_AGO, Evidence
from models_ml.ranker.examples import Examples, is_learnt_from
from models_ml.ranker.rating_features import STARS, RatingFeatures, star_shares
from models_ml.ranker.term import Term, Weights

MAX_RATINGS = 20_000


class RatingOdds(NamedTuple):
    """A pair's chances are in proportion to the product of their rows.

    Each row has five stars for a stranger and five for a returning guest. A guest's other five are zero.
    A rating of 7/10 lies between stars and is mostly a four, yet not liked: `liked_fours` has the share of
    each hotel's fours that are.
    """

    guests: FloatArray
    hotels: FloatArray
    liked_fours: FloatArray

    def chances(self, guests: IntArray, hotels: IntArray) -> FloatArray:
        odds = (self.guests[guests].astype(float) * self.hotels[hotels]).reshape(-1, 2, len(STARS)).sum(1)
        return odds / odds.sum(1, keepdims=True)

    def mean(self, guests: IntArray, hotels: IntArray) -> FloatArray:
        return self.chances(guests, hotels) @ STARS

    def median(self, guests: IntArray, hotels: IntArray) -> FloatArray:
        return STARS[(self.chances(guests, hotels).cumsum(1) < 0.5).sum(1)]

    def confidence(self, guests: IntArray, hotels: IntArray) -> FloatArray:
        *_, fours, fives = self.chances(guests, hotels).T
        return fours * self.liked_fours[hotels] + fives


def rating_examples(evidence: Evidence, later: pd.DataFrame, rng: np.random.Generator) -> Examples | None:
    rated = later.dropna(subset="level_rating")
    rated = rated[is_learnt_from(rated["is_named"].to_numpy())]
    if rated.empty:
        return None
    # All strangers at one hotel face the same chances, so they make one set.
    pairs = rated.groupby(["guest", "hotel"])
    counts = membership(pairs.ngroup().to_numpy(), pairs.ngroups, rated["weight"].to_numpy()) @ star_shares(
        rated["level_rating"].to_numpy()
    )
    sample = np.sort(rng.permutation(pairs.ngroups)[:MAX_RATINGS])
    guests, hotels = pairs.size().index[sample].to_frame().to_numpy().T
    known = RatingFeatures(evidence, Audience.of_guests(evidence, guests))
    is_returning = (guests != UNKNOWN)[:, None]
    features = [
        *(each._replace(values=each.values[hotels].ravel()) for each in known.of_hotels()),
        *(each._replace(values=(each.values[hotels] * is_returning).ravel()) for each in known.on_return()),
        *(each._replace(values=each.values.ravel()) for each in known.of_guests()),
    ]
    options = np.arange(len(guests) * len(STARS))
    terms = [Term("stars", np.ones(1), features)]
    return Examples.of(terms, np.zeros_like(options), options, counts[sample].ravel(), options // len(STARS))


def rating_firmness(history: History) -> float:
    """How much firmer a prior ratings need than choices, having more features and saying less.

    Where ratings vary little, it takes larger weights to move one by a star.
    """
    return float(12 * np.fmax(history.stays["rating"].var(), 0.25) ** 2)


def rating_odds(evidence: Evidence, audience: Audience, weights: Weights) -> RatingOdds:
    known = RatingFeatures(evidence, audience)
    hotels, on_return, guests = (
        sum(weights.get(f"stars.{each.name}", each.prior) * each.values for each in features)
        for features in (known.of_hotels(), known.on_return(), known.of_guests())
    )
    guests, is_returning = softmax(guests, 1), audience.stay_counts[:, None] > 0
    return RatingOdds(
        np.hstack([guests * ~is_returning, guests * is_returning], dtype=np.float32),
        np.hstack([softmax(hotels, 1), softmax(hotels + on_return, 1)], dtype=np.float32),
        _liked_fours(evidence, known.shares[:, STARS == LIKED].ravel()),
    )


def _liked_fours(evidence: Evidence, fours: FloatArray) -> FloatArray:
    fours = fours * evidence.weights(LONG_AGO)
    liked = fours * evidence.history.is_choice
    usual = (liked.sum() + 1) / (fours.sum() + 1)
    return ((evidence.total(liked) + 10 * usual) / (evidence.total(fours) + 10)).astype(np.float32)
