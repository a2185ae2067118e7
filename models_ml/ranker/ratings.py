"""The chance of each rating from 1 to 5: a softmax over the hotel's part plus the guest's."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import softmax

from models_ml.arrays import FloatArray, IntArray
from models_ml.groups import membership
from models_ml.history import LIKED, UNKNOWN
from models_ml.ranker.audience import Audience
from models_ml.ranker.evidence import LONG_AGO, Evidence
from models_ml.ranker.examples import MIN_NAMED_SHARE, Examples
from models_ml.ranker.term import Feature, Term

STARS = np.arange(1.0, 6.0)
HIGHER = STARS - 4
MORE_EXTREME = (STARS - 3) ** 2 / 2
MAX_RATINGS = 20_000


class RatingOdds(NamedTuple):
    """Guests by stars and hotels by stars. A pair's chances are in proportion to the product of their rows."""

    guests: FloatArray
    hotels: FloatArray

    def chances(self, guests: IntArray, hotels: IntArray) -> FloatArray:
        odds = self.guests[guests].astype(float) * self.hotels[hotels]
        return odds / odds.sum(1, keepdims=True)

    def mean(self, guests: IntArray, hotels: IntArray) -> FloatArray:
        return self.chances(guests, hotels) @ STARS

    def median(self, guests: IntArray, hotels: IntArray) -> FloatArray:
        return STARS[(self.chances(guests, hotels).cumsum(1) < 0.5).sum(1)]

    def confidence(self, guests: IntArray, hotels: IntArray) -> FloatArray:
        return self.chances(guests, hotels) @ (STARS >= LIKED)


def teach_ratings(
    examples: Examples, evidence: Evidence, later: pd.DataFrame, rng: np.random.Generator
) -> None:
    rated = later.dropna(subset="level_rating")
    if rated["is_named"].sum() >= MIN_NAMED_SHARE * len(rated):
        rated = rated[rated["is_named"]]
    if rated.empty:
        return
    # All strangers at one hotel face the same chances, so they make one set.
    pairs = rated.groupby(["guest", "hotel"])
    counts = membership(pairs.ngroup().to_numpy(), pairs.ngroups, rated["weight"].to_numpy()) @ _shares(
        rated["level_rating"].to_numpy()
    )
    sample = np.sort(rng.permutation(pairs.ngroups)[:MAX_RATINGS])
    guests, hotels = pairs.size().index[sample].to_frame().to_numpy().T
    of_hotels, of_guests = _features(evidence, Audience.of_guests(evidence, guests))
    features = [
        *(each._replace(values=each.values[hotels].ravel()) for each in of_hotels),
        *(each._replace(values=each.values.ravel()) for each in of_guests),
    ]
    options = np.arange(len(guests) * len(STARS))
    terms = [Term("stars", np.ones(1), features)]
    examples.add(terms, np.zeros_like(options), options, counts[sample].ravel(), options // len(STARS))


def rating_odds(evidence: Evidence, audience: Audience, weights: Mapping[str, float]) -> RatingOdds:
    hotels, guests = (
        softmax(Term("stars", np.ones(1), side).weighed(weights)[1], 1)
        for side in _features(evidence, audience)
    )
    return RatingOdds(guests, hotels)


def _shares(ratings: FloatArray) -> FloatArray:
    """Ratings by stars. A rating between two stars is shared between them, and NaN goes to none."""
    return np.nan_to_num(np.maximum(1 - np.abs(ratings[:, None] - STARS), 0)).astype(np.float32)


def _features(evidence: Evidence, audience: Audience) -> tuple[list[Feature], list[Feature]]:
    shares = _shares(evidence.rating)
    usual = evidence.weights(365) @ shares + np.array([1, 1, 2, 4, 4]) / 4
    usual /= usual.sum()
    variance = max(usual @ STARS**2 - (usual @ STARS) ** 2, 0.5)
    presumed = softmax(
        np.log(usual) + np.outer(evidence.presumed_rating - usual @ STARS, HIGHER) / variance, 1
    )

    def histogram(weights: FloatArray, prior: FloatArray) -> FloatArray:
        counts = membership(evidence.hotel, len(prior), weights) @ shares + 10 * prior
        return counts / counts.sum(1, keepdims=True)

    long_run = histogram(evidence.weights(LONG_AGO), presumed)
    of_hotels = [
        Feature("long_run", np.log(long_run), 0.5),
        Feature("year", np.log(histogram(evidence.weights(365), long_run)), 0.5),
        Feature("lately", np.log(histogram(evidence.weights(90), long_run))),
        Feature("named", np.log(histogram(evidence.weights(365) * (evidence.guest != UNKNOWN), long_run))),
        Feature("usual", np.tile(np.log(usual), (len(long_run), 1))),
        *(Feature(f"is_{star:.0f}", np.tile(STARS == star, (len(long_run), 1))) for star in STARS),
        *_shifts(_hotel_traits(evidence)),
    ]
    is_rated = ~np.isnan(evidence.rating)
    rated = audience.reviews @ is_rated
    excess = audience.reviews @ (shares - long_run[evidence.hotel] * is_rated[:, None])
    lean = audience.reviews @ evidence.surprise / (rated + 4)
    of_guests = [
        Feature("habit", excess / (rated + 4)[:, None]),
        Feature("lean", np.outer(lean, HIGHER), 0.8),
        *_shifts(_guest_traits(evidence, audience) | {"lean": lean}),
    ]
    return of_hotels, of_guests


def _hotel_traits(evidence: Evidence) -> dict[str, FloatArray]:
    quality = evidence.quality - evidence.overall_rating
    return {
        "quality": quality,
        "quality_squared": quality**2,
        "recent": evidence.mean(evidence.rating, 180, evidence.quality, 5) - evidence.quality,
        "destination": evidence.typical(quality)[evidence.destination],
        "polarity": evidence.lead(evidence.polarity, 365),
        "price": np.nan_to_num(evidence.log_price),
        "relative_price": evidence.relative_price,
        "size": np.log(evidence.total(evidence.weights(365)) + 1) / 3 - 1,
        **{f"criterion:{name}": lead for name, lead in evidence.criterion_leads.items()},
    }


def _guest_traits(evidence: Evidence, audience: Audience) -> dict[str, FloatArray]:
    def mean(values: FloatArray) -> FloatArray:
        return audience.reviews @ np.nan_to_num(values) / (audience.stay_counts + 2)

    warmth = evidence.polarity - evidence.mean(evidence.polarity, LONG_AGO, 0, 1)[evidence.hotel]
    return {
        "is_returning": np.sign(audience.stay_counts),
        "stays": np.log(np.clip(audience.stay_counts, 1, 20)),
        "warmth": mean(warmth),
        "criteria": mean(evidence.criteria.mean(axis=1).to_numpy(float) - evidence.rating),
        "past_quality": mean((evidence.quality - evidence.overall_rating)[evidence.hotel]),
        "past_price": mean(evidence.log_price[evidence.hotel]),
    }


def _shifts(traits: dict[str, FloatArray]) -> list[Feature]:
    """Each trait may move the ratings up, and may spread them out."""
    return [
        Feature(f"{name}_{effect}", np.outer(values, shape))
        for name, values in traits.items()
        for effect, shape in (("higher", HIGHER), ("spread", MORE_EXTREME))
    ]
