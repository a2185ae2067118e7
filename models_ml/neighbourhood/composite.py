"""One list from three models."""

from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from typing import Self

import numpy as np

from models_ml.arrays import BoolArray, FloatArray, IntArray
from models_ml.history import UNKNOWN, History
from models_ml.neighbourhood.filtering import (
    ASPECTS,
    LEAD,
    WITH_POLARITY,
    MultiCriteriaKnn,
    NeighbourModel,
    UserKnn,
)
from models_ml.recommender import Unsupported
from models_ml.top_n import Candidates

CHOSEN = 10 * LEAD
"""Above any score of a part."""


@dataclass
class Composite:
    """Hotels from multi-criteria CF with polarity, then user-based CF, then multi-criteria CF on aspects.

    Each adds its share of the best hotels that are not yet in the list (Ebadi 2016, 5.5). A part that the
    data cannot support leaves its places to the first that it can, whose order the rest of the list follows.
    The predicted rating is the parts' mean, weighted by their shares.
    """

    shares: tuple[int, int, int] = (5, 3, 2)
    user_based: UserKnn = field(default_factory=UserKnn)

    def fit(self, history: History) -> Self:
        parameters = asdict(self.user_based) | {"fallback": self.user_based.fallback}
        parts = (
            MultiCriteriaKnn(**parameters, criteria=WITH_POLARITY),
            replace(self.user_based),
            MultiCriteriaKnn(**parameters, criteria=ASPECTS),
        )
        self.parts_: list[NeighbourModel] = []
        self.shares_: list[int] = []
        for part, share in zip(parts, self.shares, strict=True):
            with suppress(Unsupported):
                self.parts_.append(part.fit(history))
                self.shares_.append(share)
        if not self.parts_:
            raise Unsupported("no named guest has rated a hotel")
        self.candidates_ = Candidates(history)
        return self

    def score(self, guests: IntArray) -> FloatArray:
        chosen = np.empty((len(guests), 0), np.int32)
        scores = [part.score(guests) for part in self.parts_]
        for part_scores, share in zip(scores, self.shares_, strict=True):
            taken = np.nonzero(chosen != UNKNOWN)
            part_scores[taken[0], chosen[taken]] = -np.inf
            chosen = np.hstack([chosen, self.candidates_.best(part_scores, guests, share).hotels])
        rows, places = np.nonzero(chosen != UNKNOWN)
        scores[0][rows, chosen[rows, places]] = CHOSEN + chosen.shape[1] - places
        return scores[0]

    def predict(self, guests: IntArray, hotels: IntArray) -> FloatArray:
        return self.blend([part.predict(guests, hotels) for part in self.parts_])

    def falls_back(self, guests: IntArray, hotels: IntArray) -> BoolArray:
        return np.logical_and.reduce([part.falls_back(guests, hotels) for part in self.parts_])

    def blend(self, predictions: list[FloatArray]) -> FloatArray:
        """One rating from a prediction by each of `parts_`."""
        return np.average(predictions, axis=0, weights=self.shares_).round(4)
