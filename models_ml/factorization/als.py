"""Alternating least squares with weighted regularisation."""

from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Self

import numba
import numpy as np
from scipy import sparse

from models_ml.arrays import BoolArray, FloatArray, IntArray
from models_ml.factorization.factors import FactorModel, spread
from models_ml.factorization.profiles import PROFILES
from models_ml.history import History
from models_ml.ratings import Ratings
from models_ml.threads import MOST_THREADS, thread_pool

START_NOISE = 0.01
PRIOR_RATINGS = 5


@dataclass
class AlsWr(FactorModel):
    """ALS-WR (Zhou et al. 2008) on a rating profile, with the parameters of Leal et al. 2017, Algorithm 1.

    The method has no answer for a guest without ratings. They get each hotel's smoothed mean, which is kept
    as one more factor.
    """

    profile: str = "pwra"
    factors: int = 20
    iterations: int = 20
    penalty: float = 0.1

    def fit(self, history: History) -> Self:
        ratings = Ratings.of(history, PROFILES[self.profile](history))
        guests, rows = np.unique(ratings.guests, return_inverse=True)
        hotels, columns = np.unique(ratings.hotels, return_inverse=True)
        by_guest = sparse.csr_array((ratings.values, (rows, columns)))
        by_hotel = by_guest.T.tocsr()
        left = np.empty((len(guests), self.factors), np.float32)
        # Zhou's start: each hotel's mean rating, then small random numbers.
        right = np.random.default_rng(0).random((len(hotels), self.factors), np.float32) * START_NOISE
        totals, counts = by_hotel.sum(axis=1), np.diff(by_hotel.indptr)
        right[:, 0] = totals / counts
        with thread_pool() as pool:
            for _ in range(self.iterations):
                solve(by_guest, right, self.penalty * np.diff(by_guest.indptr), left, pool)
                solve(by_hotel, left, self.penalty * counts, right, pool)
        means = (totals + PRIOR_RATINGS * ratings.values.mean()) / (counts + PRIOR_RATINGS)
        self.hotel_factors_, self.is_unrated_ = spread(np.c_[right, means], hotels, history.n_hotels)
        self.guest_factors_ = np.zeros((history.n_guests + 1, self.factors + 1), np.float32)
        self.guest_factors_[:, -1] = 1
        self.guest_factors_[guests] = np.pad(left, ((0, 0), (0, 1)))
        return self

    def falls_back(self, guests: IntArray, hotels: IntArray) -> BoolArray:
        return (self.guest_factors_[guests, -1] == 1) | self.is_unrated_[hotels]


def solve(
    ratings: sparse.csr_array, fixed: FloatArray, penalties: FloatArray, solved: FloatArray, pool: Executor
) -> None:
    """Fill each row of `solved` by a ridge regression of its ratings on `fixed`, with its own penalty."""
    starts, others = (np.asarray(index, np.int64) for index in (ratings.indptr, ratings.indices))
    step = -(-len(solved) // MOST_THREADS)

    def solve_from(first: int) -> None:
        rows = slice(first, first + step)
        _solve_rows(starts[first:], others, ratings.data, fixed, penalties[rows].astype(float), solved[rows])

    list(pool.map(solve_from, range(0, len(solved), step)))


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _solve_rows(
    starts: IntArray,
    others: IntArray,
    values: FloatArray,
    fixed: FloatArray,
    penalties: FloatArray,
    solved: FloatArray,
) -> None:
    width = fixed.shape[1]
    gram, target = np.empty((width, width)), np.empty((width,))
    for row in range(len(solved)):
        first, count = starts[row], starts[row + 1] - starts[row]
        # Most guests have fewer ratings than factors. The dual form has one unknown a rating, not a factor.
        is_dual = count < width
        size = count if is_dual else width
        for i in range(size):
            target[i] = values[first + i] if is_dual else 0.0
            for j in range(i + 1):
                total = penalties[row] if i == j else 0.0
                if is_dual:
                    one, another = others[first + i], others[first + j]
                    for factor in range(width):
                        total += np.float64(fixed[one, factor]) * fixed[another, factor]
                gram[i, j] = total
        if not is_dual:
            for entry in range(first, first + count):
                other = others[entry]
                for i in range(width):
                    weight = np.float64(fixed[other, i])
                    target[i] += weight * values[entry]
                    for j in range(width):
                        gram[i, j] += weight * fixed[other, j]
        _solve_symmetric(gram, target, size)
        for factor in range(width):
            solved[row, factor] = 0.0 if is_dual else target[factor]
        if is_dual:
            for i in range(count):
                other, weight = others[first + i], target[i]
                for factor in range(width):
                    solved[row, factor] += weight * fixed[other, factor]


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy", inline="always")
def _solve_symmetric(gram: FloatArray, target: FloatArray, size: int) -> None:
    """By Cholesky, in place, reading the lower triangle. A call to LAPACK would cost more than the solve."""
    for i in range(size):
        for j in range(i + 1):
            total = gram[i, j]
            for k in range(j):
                total -= gram[i, k] * gram[j, k]
            gram[i, j] = np.sqrt(total) if i == j else total / gram[j, j]
        for k in range(i):
            target[i] -= gram[i, k] * target[k]
        target[i] /= gram[i, i]
    for i in range(size - 1, -1, -1):
        for k in range(i + 1, size):
            target[i] -= gram[k, i] * target[k]
        target[i] /= gram[i, i]
