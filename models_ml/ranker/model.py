"""The ranker: weights learnt by replaying the past, applied to what is known now."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from models_ml.arrays import FloatArray, IntArray
from models_ml.history import UNKNOWN, History
from models_ml.ranker.audience import Audience
from models_ml.ranker.evidence import Evidence
from models_ml.ranker.examples import Examples, Lesson
from models_ml.ranker.periods import periods
from models_ml.ranker.ratings import rating_odds, teach_ratings
from models_ml.ranker.scorer import Scorer
from models_ml.ranker.taste import Taste
from models_ml.ranker.terms import destination_terms, hotel_terms
from models_ml.recommender import Unsupported


@dataclass
class Ranker:
    """log P(destination | guest) + log P(hotel | destination, guest), each a sum of named terms.

    quarters: how many past quarters supply examples.
    penalty: how hard the weights are pulled toward their priors.
    dimensions, ridge: the rank and the shrinkage of the taste terms.
    """

    quarters: int = 6
    penalty: float = 5
    dimensions: int = 32
    ridge: float = 0.7
    seed: int = 0

    def fit(self, history: History) -> Self:
        if history.stays.empty:
            raise Unsupported("there is no review or booking to learn from")
        rng = np.random.default_rng(self.seed)
        hotels, destinations, ratings = Examples(), Examples(), Examples()
        for evidence, later in periods(history, self.quarters, self.seed):
            lesson, taste = Lesson(evidence, later, rng), Taste(evidence, self.dimensions, self.ridge)
            lesson.teach_hotels(hotels, hotel_terms(evidence, lesson.audience, taste))
            lesson.teach_destinations(destinations, destination_terms(evidence, lesson.audience, taste))
            teach_ratings(ratings, evidence, later, rng)
        self.weights_ = hotels.fit(self.penalty) | destinations.fit(self.penalty)
        # Ratings have more features and say less, so they need a firmer prior.
        self.weights_ |= ratings.fit(10 * self.penalty)
        return self.refresh(history)

    def refresh(self, history: History) -> Self:
        """Recompute every feature from `history`, and keep the weights."""
        self.evidence_ = Evidence(history)
        self.taste_ = Taste(self.evidence_, self.dimensions, self.ridge)
        # The stranger comes last, where UNKNOWN points.
        everyone = Audience.of_guests(self.evidence_, np.append(np.arange(history.n_guests), UNKNOWN))
        self.scorer_ = self.scorer(everyone)
        self.odds_ = rating_odds(self.evidence_, everyone, self.weights_)
        return self

    def scorer(self, audience: Audience) -> Scorer:
        known = self.evidence_, audience, self.taste_
        return Scorer.of(
            hotel_terms(*known), destination_terms(*known), self.weights_, self.evidence_.destination
        )

    def score(self, guests: IntArray) -> FloatArray:
        return self.scorer_.score(guests)

    def predict(self, guests: IntArray, hotels: IntArray) -> FloatArray:
        return self.odds_.mean(guests, hotels)

    def predict_median(self, guests: IntArray, hotels: IntArray) -> FloatArray:
        return self.odds_.median(guests, hotels)

    def predict_confidence(self, guests: IntArray, hotels: IntArray) -> FloatArray:
        return self.odds_.confidence(guests, hotels)
