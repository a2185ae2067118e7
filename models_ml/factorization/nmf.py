"""Non-negative matrix factorisation within each cluster of guests."""

from dataclasses import dataclass
from typing import Self

import numba
import numpy as np

from models_ml.arrays import BoolArray, FloatArray, IntArray
from models_ml.factorization.factors import FactorModel, spread
from models_ml.factorization.nndsvd import nndsvd
from models_ml.history import History
from models_ml.ratings import Ratings, clusters_of
from models_ml.threads import in_threads


@dataclass
class Nmf(FactorModel):
    """Regularised gradient descent on the observed ratings, from NNDSVD (Ebadi 2016, 4.2.3.2 and 5.3).

    Each cluster has its own columns of the factors, which are zero for the guests of other clusters. A
    guest or hotel without a rating in the cluster has its average factors.
    """

    components: int = 2
    iterations: int = 50
    learning_rate: float = 0.0001
    penalty: float = 0.02

    def fit(self, history: History) -> Self:
        ratings, self.clusters_ = Ratings.of(history), clusters_of(history)
        n_clusters = self.clusters_.max() + 1
        shape = (n_clusters, self.components)
        guest_factors = np.zeros((len(self.clusters_), *shape), np.float32)
        hotel_factors = np.zeros((history.n_hotels, *shape), np.float32)
        self.is_average_guest_ = np.ones(len(self.clusters_), bool)
        self.is_average_hotel_ = np.ones((history.n_hotels, n_clusters), bool)

        def fit_cluster(cluster: int) -> None:
            members = self.clusters_ == cluster
            own = members[ratings.guests]
            if not own.any():
                # A cluster in which nobody gave a rating learns from everybody.
                own = ~own
            guests, rows = np.unique(ratings.guests[own], return_inverse=True)
            hotels, columns = np.unique(ratings.hotels[own], return_inverse=True)
            values = ratings.values[own]
            left, right = nndsvd(rows, columns, values, self.components)
            rate, penalty = float(self.learning_rate), float(self.penalty)
            descend(rows, columns, values, left, right, self.iterations, rate, penalty)
            factors, is_average = spread(left, guests, len(members))
            guest_factors[members, cluster] = factors[members]
            self.is_average_guest_[members] = is_average[members]
            hotel_factors[:, cluster], self.is_average_hotel_[:, cluster] = spread(
                right, hotels, history.n_hotels
            )

        in_threads(fit_cluster, range(n_clusters))
        self.guest_factors_ = guest_factors.reshape(len(guest_factors), -1)
        self.hotel_factors_ = hotel_factors.reshape(len(hotel_factors), -1)
        return self

    def falls_back(self, guests: IntArray, hotels: IntArray) -> BoolArray:
        return self.is_average_guest_[guests] | self.is_average_hotel_[hotels, self.clusters_[guests]]


@numba.njit(cache=True, nogil=True)
def descend(
    guests: IntArray,
    hotels: IntArray,
    values: FloatArray,
    guest_factors: FloatArray,
    hotel_factors: FloatArray,
    iterations: int,
    rate: float,
    penalty: float,
) -> None:
    """Equation 11, in place, one rating at a time. A factor that would turn negative stays at zero."""
    for _ in range(iterations):
        for entry in range(len(values)):
            guest, hotel, error = guests[entry], hotels[entry], values[entry]
            for factor in range(guest_factors.shape[1]):
                error -= guest_factors[guest, factor] * hotel_factors[hotel, factor]
            for factor in range(guest_factors.shape[1]):
                p, q = guest_factors[guest, factor], hotel_factors[hotel, factor]
                guest_factors[guest, factor] = max(0.0, p + rate * (2 * error * q - penalty * p))
                hotel_factors[hotel, factor] = max(0.0, q + rate * (2 * error * p - penalty * q))
