"""The space in which a guest's words are compared with a hotel's."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from models_ml.arrays import FloatArray
from models_ml.groups import group_totals, membership
from models_ml.history import UNKNOWN

POWER_STEPS = 4
SPARE_DIMENSIONS = 16


@dataclass
class Likeness:
    """Tf-idf, projected on the words that set a hotel apart, and on those that a guest takes everywhere.

    The ranker learns from the same period, so the projection is kept too coarse to remember a review.
    """

    dimensions: int = 64
    seed: int = 0

    def fit(self, counts: sparse.csr_array, stays: pd.DataFrame, hotels: pd.DataFrame) -> Self:
        """`counts` is texts by stems, and `stays` has the matching rows of `History.stays`."""
        texts, stems = counts.shape
        self.idf_ = np.log((1 + texts) / (1 + np.bincount(counts.indices, minlength=stems))).astype(
            np.float32
        )
        self.projection_ = np.zeros((stems, self.dimensions), np.float32)
        weights = self._weigh(counts)
        # A bare title would otherwise speak as loudly as a page.
        self.padding_ = float(weights.power(2).sum() / (2 * texts + 1)) + 1
        if not counts.nnz:
            return self
        weights.data /= np.repeat(self._lengths(weights), np.diff(weights.indptr))
        covariance = _covariance(weights, stays, hotels)
        basis = np.random.default_rng(self.seed).normal(size=(stems, self.dimensions + SPARE_DIMENSIONS))
        for _ in range(POWER_STEPS):
            basis = np.linalg.qr(covariance(basis.astype(np.float32)))[0]
        directions = basis @ np.linalg.eigh(basis.T @ covariance(basis))[1][:, ::-1][:, : self.dimensions]
        self.projection_[:, : directions.shape[1]] = directions
        return self

    def transform(self, counts: sparse.csr_array) -> FloatArray:
        """Texts by dimensions. A text with no known stem is all zeros."""
        weights = self._weigh(counts)
        return weights @ self.projection_ / self._lengths(weights)[:, None]

    def _weigh(self, counts: sparse.csr_array) -> sparse.csr_array:
        values = (1 + np.log(counts.data, dtype=np.float32)) * self.idf_[counts.indices]
        return sparse.csr_array((values, counts.indices, counts.indptr), counts.shape)

    def _lengths(self, weights: sparse.csr_array) -> FloatArray:
        return np.sqrt(weights.power(2).sum(1) + self.padding_, dtype=np.float32)


def _covariance(
    weights: sparse.csr_array, stays: pd.DataFrame, hotels: pd.DataFrame
) -> Callable[[FloatArray], FloatArray]:
    """Multiplication by the covariance of stems between hotels, plus that between one guest's reviews."""
    hotel, guest = stays["hotel"].to_numpy(), stays["guest"].to_numpy()
    destination = pd.factorize(hotels["destination"])[0]
    place, places = destination[hotel], destination.max() + 1
    sizes = np.bincount(hotel, minlength=len(hotels)).astype(np.float32)
    sums = membership(hotel, len(hotels)).tocsr() @ weights
    usual = (
        membership(destination, places, 1 / np.maximum(np.bincount(destination, sizes), 1)[destination])
        @ sums
    )
    importance = (np.sqrt(sizes) / np.sqrt(sizes).sum() / (sizes + 20) ** 2)[:, None]

    others = np.bincount(guest + 1)[guest + 1] - 1
    repeats = np.flatnonzero((guest != UNKNOWN) & (others > 0))
    # Few repeat guests are mostly noise, and then the hotels decide.
    share = 1 / np.sqrt(others[repeats] * (len(repeats) + 2000.0), dtype=np.float32)[:, None]
    writers = pd.factorize(guest[repeats])[0]
    trips = pd.factorize(writers * places + place[repeats])[0]

    rows = sparse.vstack([sums, weights[repeats]], format="csr")
    centring = membership(
        np.append(destination, place[repeats]), places, np.append(sizes, np.ones(len(repeats)))
    )

    def multiply(basis: FloatArray) -> FloatArray:
        by_hotel, by_review = np.split(rows @ basis - centring.T @ (usual @ basis), [len(hotels)])
        by_review *= share
        elsewhere = group_totals(by_review, writers) - group_totals(by_review, trips)
        back = np.vstack([by_hotel * importance, elsewhere * share])
        return rows.T @ back - usual.T @ (centring @ back)

    return multiply
