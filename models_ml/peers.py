"""The strongest open-source recommenders on hotel data, to be measured beside ours."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import linalg, sparse
from threadpoolctl import threadpool_limits

from models_ml.arrays import FloatArray, IntArray
from models_ml.history import History
from models_ml.recommender import Unsupported

MAX_EASE_HOTELS = 10_000


def choices(history: History) -> sparse.csr_array:
    """Guests by hotels, 1 where the guest has stayed. The last row, where UNKNOWN points, is a stranger's."""
    if not history.visited.nnz:
        raise Unsupported("no review or booking names its guest")
    return sparse.vstack([history.visited, sparse.csr_array((1, history.n_hotels))], "csr", np.float32)


@dataclass
class Ease:
    """Ridge regression of each hotel's guests on those of all the others (Steck 2019)."""

    penalty: float = 500

    def fit(self, history: History) -> Self:
        if history.n_hotels > MAX_EASE_HOTELS:
            raise Unsupported(
                f"EASE inverts a matrix of hotels by hotels, so it stops at {MAX_EASE_HOTELS:,}"
            )
        self.choices_ = choices(history)
        gram = (self.choices_.T @ self.choices_).toarray()
        gram[np.diag_indices_from(gram)] += self.penalty
        self.weights_ = np.ascontiguousarray(linalg.inv(gram, overwrite_a=True))
        self.weights_ /= -self.weights_.diagonal()
        np.fill_diagonal(self.weights_, 0)
        return self

    def score(self, guests: IntArray) -> FloatArray:
        return self.choices_[guests] @ self.weights_


@dataclass
class ImplicitAls:
    """Alternating least squares on stays (Hu, Koren and Volinsky 2008), as the `implicit` library has it."""

    factors: int = 8
    regularization: float = 0.1
    alpha: float = 10
    iterations: int = 15
    seed: int = 0

    def fit(self, history: History) -> Self:
        from implicit.cpu.als import AlternatingLeastSquares

        with threadpool_limits(1, "blas"):
            self.model_ = AlternatingLeastSquares(
                self.factors,
                self.regularization,
                self.alpha,
                iterations=self.iterations,
                random_state=self.seed,
            )
            self.model_.fit(sparse.csr_matrix(choices(history)), show_progress=False)
        return self

    def score(self, guests: IntArray) -> FloatArray:
        return self.model_.user_factors[guests] @ self.model_.item_factors.T
