"""User-based, item-based and multi-criteria collaborative filtering, each within a cluster of guests."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from scipy import sparse

from models_ml.arrays import BoolArray, FloatArray, IntArray
from models_ml.factorization.nmf import Nmf
from models_ml.history import LIKED, History
from models_ml.neighbourhood.engine import Neighbourhood
from models_ml.neighbourhood.metrics import METRICS
from models_ml.ratings import Ratings, clusters_of
from models_ml.recommender import Unsupported
from models_ml.threads import in_threads
from models_ml.top_n import batches

POLARITY = "polarity"
WITH_POLARITY = ("value", "service", POLARITY)
ASPECTS = ("value", "rooms", "location", "cleanliness", "service")

LEAD = 10
TIE_BREAK = 0.001


@dataclass
class NeighbourModel(ABC):
    """A mean of ratings, weighted by similarity. Where there is none to take, NMF answers.

    Hotels that the neighbours say the guest will like lead the list. The rest follow by predicted rating.
    With one rating in common every cosine is 1, so neighbours must share two.
    """

    metric: str = "cosine"
    min_shared: int = 2
    neighbours: int = 100
    fallback: Nmf = field(default_factory=Nmf)

    def fit(self, history: History) -> Self:
        ratings, n_hotels = Ratings.of(history), history.n_hotels
        clusters = clusters_of(history)
        # With a copy of each hotel for each cluster, guests of different clusters never meet.
        copies = clusters[ratings.guests] * n_hotels + ratings.hotels
        n_copies = (clusters.max() + 1) * n_hotels
        self.ratings_, self.n_hotels_ = ratings, n_hotels
        self.neighbourhood_ = Neighbourhood(
            *self._orient(ratings.guests, copies),
            self._criteria(history)[ratings.rows],
            METRICS[self.metric],
            self.min_shared,
        )
        # One complex product then sums the weighted ratings (real) and their weights (imaginary).
        votes = sparse.csr_array((ratings.values + 1j, (ratings.guests, copies)), (len(clusters), n_copies))
        self.left_, right = self._product(votes)
        shape = (right.shape[0], n_hotels)
        self.right_ = sparse.csr_array((right.data, right.indices % n_hotels, right.indptr), shape, complex)
        if (key := repr(self.fallback)) not in history.fitted:
            history.fitted[key] = replace(self.fallback).fit(history)
        self.fallback_: Nmf = history.fitted[key]
        return self

    def score(self, guests: IntArray) -> FloatArray:
        scores, sums = self.fallback_.score(guests), self._sums(guests).tocoo()
        ratings = _means(sums.data)
        scores[sums.coords] = ratings + LEAD * (ratings >= LIKED) + TIE_BREAK * scores[sums.coords]
        return scores

    def predict(self, guests: IntArray, hotels: IntArray) -> FloatArray:
        ratings = self._by_neighbours(guests, hotels)
        return np.where(np.isnan(ratings), self.fallback_.predict(guests, hotels), ratings)

    def falls_back(self, guests: IntArray, hotels: IntArray) -> BoolArray:
        return np.isnan(self._by_neighbours(guests, hotels))

    def leave_one_out(self) -> FloatArray:
        """A prediction of each of `ratings_` from the others; NaN where the model would fall back."""
        return self.neighbourhood_.leave_one_out(self.ratings_.values).round(4)

    def _criteria(self, history: History) -> FloatArray:
        """Stays by the ratings on which neighbours are compared."""
        return history.stays[["rating"]].to_numpy(float)

    @abstractmethod
    def _orient(self, guests: IntArray, hotels: IntArray) -> tuple[IntArray, IntArray]:
        """The side that has neighbours, then the other."""

    @abstractmethod
    def _product(self, votes: sparse.csr_array) -> tuple[sparse.csr_array, sparse.csr_array]:
        """Two matrices whose product is guests by hotels."""

    def _sums(self, guests: IntArray) -> sparse.csr_array:
        return self.left_[guests % self.left_.shape[0]] @ self.right_

    def _by_neighbours(self, guests: IntArray, hotels: IntArray) -> FloatArray:
        # Most guests have no neighbour.
        asked = np.flatnonzero(np.diff(self.left_.indptr)[guests])
        order, sums = asked[np.argsort(guests[asked], kind="stable")], np.zeros(len(guests), complex)
        starts = np.flatnonzero(np.diff(guests[order], prepend=-2, append=-2))

        def look_up(batch: slice) -> None:
            bounds = starts[batch.start : batch.stop + 1]
            pairs = order[bounds[0] : bounds[-1]]
            rows = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))
            sums[pairs] = self._sums(guests[order[bounds[:-1]]])[rows, hotels[pairs]]

        in_threads(look_up, batches(len(starts) - 1, self.n_hotels_))
        return _means(sums)


def _means(sums: np.ndarray) -> FloatArray:
    # Rounded, or a mean of fours could fall just short of being liked.
    with np.errstate(invalid="ignore"):
        return (sums.real / sums.imag).round(4)


@dataclass
class UserKnn(NeighbourModel):
    """Other guests' ratings of a hotel, weighted by their likeness to the guest (Ebadi 2016, 4.2.3.3.1)."""

    def _orient(self, guests: IntArray, hotels: IntArray) -> tuple[IntArray, IntArray]:
        return guests, hotels

    def _product(self, votes: sparse.csr_array) -> tuple[sparse.csr_array, sparse.csr_array]:
        return self.neighbourhood_.nearest(self.neighbours, votes.shape[0]), votes


@dataclass
class ItemKnn(NeighbourModel):
    """The guest's own ratings, weighted by each hotel's likeness to the candidate (Ebadi 2016, 4.2.3.3.2)."""

    def _orient(self, guests: IntArray, hotels: IntArray) -> tuple[IntArray, IntArray]:
        return hotels, guests

    def _product(self, votes: sparse.csr_array) -> tuple[sparse.csr_array, sparse.csr_array]:
        return votes, self.neighbourhood_.nearest(self.neighbours, votes.shape[1]).T.tocsr()


@dataclass
class MultiCriteriaKnn(UserKnn):
    """User-based, with similarity averaged over criteria (Ebadi 2016, 4.2.3.3.3 and 5.4).

    It uses those of `criteria` that the data has, and predicts the overall rating.
    """

    criteria: tuple[str, ...] = ASPECTS

    def _criteria(self, history: History) -> FloatArray:
        ratings = history.criteria
        if history.text is not None:
            # On the scale of the ratings: a cosine of signed values could be negative, and so no weight.
            ratings = ratings.assign(**{POLARITY: 3 + 2 * history.text.by_stay[POLARITY].to_numpy(float)})
        ratings = ratings.filter(self.criteria).dropna(axis=1, how="all")
        if ratings.empty:
            raise Unsupported(f"no review has any of: {', '.join(self.criteria)}")
        return ratings.to_numpy(float)
