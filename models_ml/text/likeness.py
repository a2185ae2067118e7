"""The space in which a guest's words are compared with a hotel's."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from models_ml.arrays import FloatArray


@dataclass
class Likeness:
    """Tf-idf, projected on the directions in which the hotels of one destination differ most."""

    dimensions: int = 32
    seed: int = 0

    def fit(self, counts: sparse.csr_array, stays: pd.DataFrame, hotels: pd.DataFrame) -> Self:
        """`counts` is texts by stems, and `stays` has the matching rows of `History.stays`."""
        texts, stems = counts.shape
        frequency = np.bincount(counts.indices, minlength=stems)
        self.idf_ = np.log((1 + texts) / (1 + frequency)).astype(np.float32) + 1
        self.projection_ = np.zeros((stems, self.dimensions), np.float32)
        if not counts.nnz:
            return self
        hotel = stays["hotel"].to_numpy()
        members = sparse.csr_array(
            (np.ones(texts, np.float32), (hotel, np.arange(texts))), (len(hotels), texts)
        )
        sizes = members.sum(1)
        profiles = sparse.diags_array(1 / (sizes + 20)) @ members @ self._weigh(counts)
        sketch = np.random.default_rng(self.seed).normal(size=(len(hotels), self.dimensions + 16))
        for _ in range(3):
            basis = np.linalg.qr(profiles.T @ sketch)[0]
            sketch = profiles @ basis
            sketch -= (
                pd.DataFrame(sketch).groupby(hotels["destination"].to_numpy()).transform("mean").to_numpy()
            )
        directions = (basis @ np.linalg.svd(sketch, full_matrices=False)[2].T)[:, : self.dimensions]
        self.projection_[:, : directions.shape[1]] = directions
        return self

    def transform(self, counts: sparse.csr_array) -> FloatArray:
        """Texts by dimensions. A text with no known stem is all zeros."""
        return self._weigh(counts) @ self.projection_

    def _weigh(self, counts: sparse.csr_array) -> sparse.csr_array:
        weights = sparse.csr_array(counts, dtype=np.float32, copy=True)
        weights.data = (1 + np.log(weights.data)) * self.idf_[weights.indices]
        weights.data /= np.repeat(np.sqrt(weights.power(2).sum(1)), np.diff(weights.indptr))
        return weights
