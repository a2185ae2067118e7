"""The ranker: weights learnt by replaying the past, applied to what is known now."""

from collections import ChainMap
from dataclasses import dataclass
from typing import Self

import numpy as np

from models_ml.arrays import FloatArray, IntArray
from models_ml.history import UNKNOWN, History
from models_ml.ranker.audience import Audience
from models_ml.ranker.evidence import Evidence
from models_ml.ranker.examples import Examples, Lesson, fit_examples
from models_ml.ranker.hallmarks import Hallmarks
from models_ml.ranker.periods import Period, periods
from models_ml.ranker.ratings import rating_examples, rating_firmness, rating_odds
from models_ml.ranker.scorer import Scorer
from models_ml.ranker.taste import Taste
from models_ml.ranker.terms import destination_terms, hotel_terms
from models_ml.recommender import Unsupported
from models_ml.threads import thread_pool

PERIODS_AT_ONCE = 2
"""Each takes about as much memory as the history."""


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
        return self.learn(history).refresh(history)

    def learn(self, history: History) -> Self:
        """Find the weights. The ranker can score once `refresh` has given it features."""
        if history.stays.empty:
            raise Unsupported("there is no review or booking to learn from")
        replayed = periods(history, self.quarters, self.seed)
        rngs = np.random.default_rng(self.seed).spawn(len(replayed))
        penalties = self.penalty, self.penalty, self.penalty * rating_firmness(history)
        with thread_pool(PERIODS_AT_ONCE) as pool:
            by_model = zip(*pool.map(self._examples, replayed, rngs), strict=True)
            self.weights_ = dict(ChainMap(*pool.map(fit_examples, by_model, penalties)))
        return self

    def _examples(self, period: Period, rng: np.random.Generator) -> tuple[Examples | None, ...]:
        """For the choice of hotel, for the choice of destination, and for the rating."""
        evidence, later = period.replay()
        lesson, taste = Lesson(evidence, later, rng), Taste(evidence, self.dimensions, self.ridge)
        return (
            lesson.of_hotels(hotel_terms(evidence, lesson.audience, taste, Hallmarks(evidence))),
            lesson.of_destinations(destination_terms(evidence, lesson.audience, taste)),
            rating_examples(evidence, later, rng),
        )

    def refresh(self, history: History) -> Self:
        """Recompute every feature from `history`, and keep the weights."""
        self.evidence_ = Evidence(history)
        self.taste_ = Taste(self.evidence_, self.dimensions, self.ridge)
        self.hallmarks_ = Hallmarks(self.evidence_)
        # The stranger comes last, where UNKNOWN points.
        everyone = Audience.of_guests(self.evidence_, np.append(np.arange(history.n_guests), UNKNOWN))
        self.scorer_ = self.scorer(everyone)
        self.odds_ = rating_odds(self.evidence_, everyone, self.weights_)
        return self

    def scorer(self, audience: Audience) -> Scorer:
        known = self.evidence_, audience, self.taste_
        terms = hotel_terms(*known, self.hallmarks_), destination_terms(*known)
        return Scorer.of(*terms, self.weights_, self.evidence_.destination)

    def score(self, guests: IntArray) -> FloatArray:
        return self.scorer_.score(guests)

    def predict(self, guests: IntArray, hotels: IntArray) -> FloatArray:
        return self.odds_.mean(guests, hotels)

    def predict_median(self, guests: IntArray, hotels: IntArray) -> FloatArray:
        return self.odds_.median(guests, hotels)

    def predict_confidence(self, guests: IntArray, hotels: IntArray) -> FloatArray:
        return self.odds_.confidence(guests, hotels)
