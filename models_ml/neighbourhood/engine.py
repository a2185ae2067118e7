"""The one engine behind every neighbourhood model. Its rows are guests or hotels; it does not know which."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from models_ml.arrays import FloatArray, IntArray
from models_ml.neighbourhood.metrics import Metric
from models_ml.neighbourhood.overlaps import Overlap, map_overlaps


@dataclass(frozen=True)
class Neighbourhood:
    """Entries of a sparse matrix, each with a value for every criterion (NaN where it has none).

    Two rows are compared on the columns that both have, and are neighbours from `min_shared` such columns.
    """

    rows: IntArray
    columns: IntArray
    criteria: FloatArray
    metric: Metric
    min_shared: int

    def nearest(self, n: int, n_rows: int) -> sparse.csr_array:
        """The similarity of each row to its n nearest neighbours."""

        def keep_nearest(overlap: Overlap) -> tuple[FloatArray, IntArray, IntArray]:
            _, sums = self._sums(overlap)
            similarities = self.metric.similarity(sums, self.min_shared)
            rows, partners = np.empty((2, len(sums)), np.int32)
            rows[overlap.pairs], partners[overlap.pairs] = self.rows[overlap.own], self.rows[overlap.other]
            order = np.lexsort((-similarities, rows))
            ranks = np.arange(len(order)) - np.searchsorted(rows[order], rows[order])
            kept = order[(ranks < n) & (similarities[order] > 0)]
            return similarities[kept], rows[kept], partners[kept]

        blocks = map_overlaps(keep_nearest, self.rows, self.columns, self.min_shared)
        if not blocks:
            return sparse.csr_array((n_rows, n_rows))
        similarities, rows, partners = map(np.concatenate, zip(*blocks, strict=True))
        return sparse.csr_array((similarities, (rows, partners)), shape=(n_rows, n_rows))

    def leave_one_out(self, ratings: FloatArray) -> FloatArray:
        """Each entry's rating as all its neighbours would predict it were it missing; NaN if none could.

        Taking the entry's terms out of the sums gives the similarities that a refit would.
        """
        predictions = np.full(len(ratings), np.nan)

        def predict(overlap: Overlap) -> None:
            terms, sums = self._sums(overlap)
            weights = self.metric.similarity(sums[overlap.pairs] - terms, self.min_shared)
            votes = weights > 0
            entries, voters = np.unique(overlap.own[votes], return_inverse=True)
            totals = np.bincount(voters, (weights * ratings[overlap.other])[votes])
            predictions[entries] = totals / np.bincount(voters, weights[votes])

        map_overlaps(predict, self.rows, self.columns, self.min_shared)
        return predictions

    def _sums(self, overlap: Overlap) -> tuple[FloatArray, FloatArray]:
        """The terms of each shared column, and their sums for each pair of rows."""
        terms = self.metric.terms(self.criteria[overlap.own], self.criteria[overlap.other])
        sums = np.empty((overlap.pairs.max(initial=-1) + 1, *terms.shape[1:]))
        for term, criterion in np.ndindex(terms.shape[1:]):
            sums[:, term, criterion] = np.bincount(overlap.pairs, terms[:, term, criterion])
        return terms, sums
