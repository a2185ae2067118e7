"""Numpy's arrays as columns of Postgres arrays."""

import numpy as np
import pyarrow as pa

from models_ml.arrays import IntArray


def ragged(values: np.ndarray, lengths: IntArray) -> pa.ListArray:
    """`values` cut into one array for each of `lengths`."""
    return pa.ListArray.from_arrays(np.append(0, np.cumsum(lengths)).astype(np.int32), values)


def as_lists(matrix: np.ndarray) -> pa.ListArray:
    """One array for each row."""
    return ragged(matrix.ravel(), np.full(len(matrix), matrix.shape[1]))
