"""The matrix that both papers work on: one rating for each named guest and hotel."""

from dataclasses import dataclass, replace
from typing import Protocol, Self

import numpy as np

from models_ml.arrays import BoolArray, FloatArray, IntArray
from models_ml.history import UNKNOWN, History
from models_ml.recommender import RatingPredictor, Recommender, Unsupported


class RatingModel(Recommender, RatingPredictor, Protocol):
    """What each of the papers' recommenders offers."""

    def falls_back(self, guests: IntArray, hotels: IntArray) -> BoolArray:
        """The pairs of which the method itself knows nothing, so that a cruder one answers."""


@dataclass(frozen=True)
class Ratings:
    """Ordered by guest, then hotel. `rows` are the positions in `History.stays` that they came from."""

    guests: IntArray
    hotels: IntArray
    values: FloatArray
    rows: IntArray

    @classmethod
    def of(cls, history: History, values: FloatArray | None = None) -> Self:
        """Each guest's latest rating of each hotel: the overall one, unless given `values` for the stays."""
        if values is None:
            values = history.stays["rating"].to_numpy(float)
        guests, hotels = (history.stays[name].to_numpy(np.int64) for name in ("guest", "hotel"))
        rows = np.flatnonzero((guests != UNKNOWN) & ~np.isnan(values))
        if not len(rows):
            raise Unsupported("no named guest has rated a hotel")
        rows = rows[np.argsort(-history.ages[rows], kind="stable")]
        pairs = guests[rows] * history.n_hotels + hotels[rows]
        order = np.argsort(pairs)
        rows = rows[np.maximum.reduceat(order, np.flatnonzero(np.diff(pairs[order], prepend=-1)))]
        return cls(guests[rows], hotels[rows], values[rows], rows)


def in_clusters(history: History, clusters: IntArray) -> History:
    """The history with a cluster for each guest. Ebadi's models then learn within each cluster."""
    return replace(history, guests=history.guests.assign(cluster=clusters))


def clusters_of(history: History) -> IntArray:
    """Each guest's cluster, and last, where UNKNOWN points, a stranger's: cluster 0, the largest."""
    clusters = np.zeros(history.n_guests + 1, np.int64)
    clusters[:-1] = history.guests.get("cluster", 0)
    return clusters
