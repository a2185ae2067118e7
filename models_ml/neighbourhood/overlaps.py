"""Which rows of a sparse matrix share columns, found without ever holding rows by rows."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple, TypeVar

import numba
import numpy as np

from models_ml.arrays import IntArray
from models_ml.threads import in_threads

Result = TypeVar("Result")

COMPARISONS_PER_BLOCK = 1 << 18
MOST_PER_COLUMN = 1000
"""Only a column's longest rows are found through it, which keeps the work linear in the entries."""


class Overlap(NamedTuple):
    """One element for each column that two rows share: the pair's number from 0, and its two entries."""

    pairs: IntArray
    own: IntArray
    other: IntArray


def map_overlaps(
    work: Callable[[Overlap], Result], rows: IntArray, columns: IntArray, min_shared: int
) -> list[Result]:
    """Apply `work` to a block of rows at a time, with the rows that share `min_shared` columns with each.

    A row that has nothing but those columns could tell the other nothing new, and is passed over.
    """
    lengths = np.bincount(rows)
    seekers, informants = (np.flatnonzero(lengths[rows] >= least) for least in (min_shared, min_shared + 1))
    by_row = seekers[np.argsort(rows[seekers], kind="stable")]
    by_column = informants[np.lexsort((-lengths[rows[informants]], columns[informants]))]
    heights = np.bincount(columns[informants], minlength=columns.max() + 1)
    begins = (heights.cumsum() - heights)[columns[by_row]]
    ends = begins + heights.clip(max=MOST_PER_COLUMN)[columns[by_row]]
    starts = np.flatnonzero(np.diff(rows[by_row], prepend=-1, append=-1))
    compared = np.r_[0, (ends - begins).cumsum()][starts]
    cuts = np.flatnonzero(np.diff(compared[:-1] // COMPARISONS_PER_BLOCK, prepend=-1))
    partners = rows[by_column]

    def work_on(block: tuple[int, int]) -> Result:
        first, last = block
        found = np.empty((3, compared[last] - compared[first]), np.int64)
        scratch = np.zeros((2, len(lengths)), np.int64)
        bounds, members = starts[first : last + 1], rows[by_row[starts[first:last]]]
        size = _find(bounds, members, begins, ends, partners, min_shared, scratch, found)
        pairs, own, other = found[:, :size]
        return work(Overlap(pairs, by_row[own], by_column[other]))

    return in_threads(work_on, pairwise([*cuts, len(starts) - 1]))


@numba.njit(cache=True, nogil=True)
def _find(
    starts: IntArray,
    rows: IntArray,
    begins: IntArray,
    ends: IntArray,
    partners: IntArray,
    min_shared: int,
    scratch: IntArray,
    found: IntArray,
) -> int:
    shared, pair_from_one = scratch[0], scratch[1]
    n_pairs = size = 0
    for index in range(len(rows)):
        for own in range(starts[index], starts[index + 1]):
            for other in range(begins[own], ends[own]):
                shared[partners[other]] += 1
        for own in range(starts[index], starts[index + 1]):
            for other in range(begins[own], ends[own]):
                partner = partners[other]
                if shared[partner] >= min_shared and partner != rows[index]:
                    if pair_from_one[partner] == 0:
                        n_pairs += 1
                        pair_from_one[partner] = n_pairs
                    found[0, size], found[1, size], found[2, size] = pair_from_one[partner] - 1, own, other
                    size += 1
        for own in range(starts[index], starts[index + 1]):
            for other in range(begins[own], ends[own]):
                shared[partners[other]] = pair_from_one[partners[other]] = 0
    return size
