"""The two simple models that every other one has to beat."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from models_ml.arrays import FloatArray, IntArray
from models_ml.history import UNKNOWN, History
from models_ml.recommender import Unsupported


@dataclass
class RecentPopularity:
    """The hotels chosen most often of late, the same for every guest."""

    half_life: float = 120

    def fit(self, history: History) -> Self:
        weights = history.recency(self.half_life) * history.is_choice
        self.counts_ = np.bincount(history.stays["hotel"], weights, history.n_hotels).astype(np.float32)
        return self

    def score(self, guests: IntArray) -> FloatArray:
        return np.tile(self.counts_, (len(guests), 1))


@dataclass
class Offsets:
    """The mean rating plus a shrunken offset for the guest and one for the hotel (Koren 2010)."""

    guest_penalty: float = 5
    hotel_penalty: float = 5
    sweeps: int = 10

    def fit(self, history: History) -> Self:
        rated = history.stays.dropna(subset="rating")
        if rated.empty:
            raise Unsupported("no review has a rating")
        hotels, ratings = rated["hotel"].to_numpy(), rated["rating"].to_numpy(float)
        # Anonymous reviews share the last slot, where UNKNOWN also points. It stays at zero.
        slots = history.n_guests + 1
        guests = rated["guest"].to_numpy() % slots
        per_guest = np.bincount(guests, minlength=slots) + self.guest_penalty
        per_hotel = np.bincount(hotels, minlength=history.n_hotels) + self.hotel_penalty
        self.mean_ = float(ratings.mean())
        self.guest_offsets_: FloatArray = np.zeros(slots)
        for _ in range(self.sweeps):
            residuals = ratings - self.mean_ - self.guest_offsets_[guests]
            self.hotel_offsets_ = np.bincount(hotels, residuals, history.n_hotels) / per_hotel
            residuals = ratings - self.mean_ - self.hotel_offsets_[hotels]
            self.guest_offsets_ = np.bincount(guests, residuals, slots) / per_guest
            self.guest_offsets_[UNKNOWN] = 0
        return self

    def score(self, guests: IntArray) -> FloatArray:
        return np.add.outer(self.mean_ + self.guest_offsets_[guests], self.hotel_offsets_, dtype=np.float32)

    def predict(self, guests: IntArray, hotels: IntArray) -> FloatArray:
        return np.clip(self.mean_ + self.guest_offsets_[guests] + self.hotel_offsets_[hotels], 1, 5)
