"""Hotels that are alike in their reviews' words, their strong points, their price and their place."""

import numpy as np

from models_ml.arrays import FloatArray, IntArray
from models_ml.history import UNKNOWN
from models_ml.ranker.evidence import Evidence, unit
from models_ml.top_n import Candidates, Lists, batches

WORDS, ASPECTS, PRICE, PLACE = 0.3, 0.15, 0.2, 0.35
NEARBY_KM = 10
EARTH_RADIUS_KM = 6371


class Similarity:
    """From -1 to 1. What is not known of either hotel adds nothing."""

    def __init__(self, evidence: Evidence) -> None:
        self.history = history = evidence.history
        signals = [evidence.rating, *evidence.aspects.values(), *evidence.criteria.to_numpy(float).T]
        leads = np.column_stack([evidence.lead(values) for values in signals])
        # Prices a quarter turn apart, about three times over, have nothing in common.
        angle = np.clip(1.4 * evidence.log_price, -np.pi / 2 - 0.5, np.pi / 2 + 0.5)
        parts = [
            (WORDS, evidence.words.hotels),
            (ASPECTS, unit(leads / (leads.std(0) + 1e-9), 1)),
            (PRICE, np.nan_to_num(np.column_stack([np.cos(angle), np.sin(angle)]))),
        ]
        self.traits: FloatArray = np.hstack([np.sqrt(share) * part for share, part in parts]).astype(
            np.float32
        )
        self.destination = history.hotels["destination"].to_numpy()
        north, east = np.radians(history.hotels[["latitude", "longitude"]].to_numpy(float)).T
        self.points = np.column_stack(
            [np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)]
        )

    def between(self, hotels: IntArray) -> FloatArray:
        """`hotels` by all hotels."""
        own = self.destination[hotels, None]
        place = ((own == self.destination) & (own != UNKNOWN)).astype(np.float32)
        if not np.isnan(self.points[hotels]).all():
            kilometres = EARTH_RADIUS_KM * np.sqrt(np.abs(2 - 2 * self.points[hotels] @ self.points.T))
            place = np.where(np.isnan(kilometres), place, (place + 1 / (1 + kilometres / NEARBY_KM)) / 2)
        return self.traits[hotels] @ self.traits.T + PLACE * place

    def nearest(self, n: int) -> Lists:
        """Each hotel's most similar listed hotels."""
        lists, candidates = Lists.empty(self.history.n_hotels, n), Candidates(self.history)
        for batch in batches(self.history.n_hotels, self.history.n_hotels):
            hotels = np.arange(self.history.n_hotels)[batch]
            similarities = self.between(hotels)
            similarities[np.arange(len(hotels)), hotels] = -np.inf
            lists.hotels[batch], lists.scores[batch] = candidates.best(
                similarities, np.full(len(hotels), UNKNOWN), n
            )
        return lists
