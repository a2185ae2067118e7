"""Sums of rows by group."""

import numpy as np
from scipy import sparse

from models_ml.arrays import FloatArray, IntArray


def membership(groups: IntArray, n_groups: int, weights: FloatArray | None = None) -> sparse.csc_array:
    """Groups by members: multiplying by it sums the members' rows."""
    values = np.ones(len(groups), np.float32) if weights is None else weights.astype(np.float32)
    return sparse.csc_array((values, groups, np.arange(len(groups) + 1)), (n_groups, len(groups)), copy=True)


def group_totals(rows: FloatArray, groups: IntArray) -> FloatArray:
    """For each row, the sum of its group's rows."""
    return (membership(groups, int(groups.max(initial=0)) + 1) @ rows)[groups]
