"""What NMF and ALS-WR have in common once they are fitted."""

import numpy as np

from models_ml.arrays import BoolArray, FloatArray, IntArray

PAIRS_PER_BATCH = 1 << 14


class FactorModel:
    """A rating is the dot product of a guest's factors and a hotel's.

    The last guest, where UNKNOWN points, is a stranger.
    """

    guest_factors_: FloatArray
    hotel_factors_: FloatArray

    def score(self, guests: IntArray) -> FloatArray:
        return self.guest_factors_[guests] @ self.hotel_factors_.T

    def predict(self, guests: IntArray, hotels: IntArray) -> FloatArray:
        products = np.empty(len(guests))
        for start in range(0, len(guests), PAIRS_PER_BATCH):
            batch = slice(start, start + PAIRS_PER_BATCH)
            factors = self.guest_factors_.take(guests[batch], 0), self.hotel_factors_.take(hotels[batch], 0)
            products[batch] = np.einsum("pf,pf->p", *factors)
        return products.clip(1, 5)


def spread(factors: FloatArray, numbers: IntArray, size: int) -> tuple[FloatArray, BoolArray]:
    """`size` rows, with the factors at their numbers and their average elsewhere; and which are average."""
    rows = np.tile(factors.mean(axis=0).astype(np.float32), (size, 1))
    is_average = np.ones(size, bool)
    rows[numbers], is_average[numbers] = factors, False
    return rows, is_average
