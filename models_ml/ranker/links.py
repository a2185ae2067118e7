"""Sparse links between hotels, words and guests, kept few enough for SQL to follow."""

import numpy as np
from scipy import sparse

MAX_SEEDS = 50


def strongest(matrix: sparse.sparray, n: int) -> sparse.csr_array:
    """The matrix with only each row's `n` largest entries."""
    kept = sparse.csr_array(matrix, copy=True)
    for row in np.flatnonzero(np.diff(kept.indptr) > n):
        values = kept.data[kept.indptr[row] : kept.indptr[row + 1]]
        values[np.argpartition(values, -n)[:-n]] = 0
    kept.eliminate_zeros()
    return kept


def off_diagonal(matrix: sparse.csr_array) -> sparse.csr_array:
    return matrix - sparse.diags_array(matrix.diagonal())
