"""Each guest's best hotels under any recommender, a batch at a time."""

from collections.abc import Iterator
from typing import NamedTuple

import numba
import numpy as np

from models_ml.arrays import BoolArray, FloatArray, IntArray
from models_ml.history import UNKNOWN, History
from models_ml.recommender import Recommender

SCORES_PER_BATCH = 1 << 20


class Lists(NamedTuple):
    """Guests by ranks. A list with too few candidates ends in UNKNOWN."""

    hotels: IntArray
    scores: FloatArray


def batches(n_guests: int, n_hotels: int) -> Iterator[slice]:
    """Slices of guests small enough that their scores stay in the processor's cache."""
    size = max(1, SCORES_PER_BATCH // max(1, n_hotels))
    return (slice(start, start + size) for start in range(0, n_guests, size))


def top_n(model: Recommender, history: History, guests: IntArray, n: int = 10) -> Lists:
    """The best listed hotels at which each guest has not stayed. Ties go to the lower number."""
    lists = Lists(np.full((len(guests), n), UNKNOWN, np.int32), np.full((len(guests), n), -np.inf, np.float32))
    listed = history.hotels["is_listed"].to_numpy(bool, copy=True)
    starts, visited = history.visited.indptr.astype(np.int64), history.visited.indices.astype(np.int64)
    for batch in batches(len(guests), history.n_hotels):
        members = guests[batch].astype(np.int64)
        scores = np.require(model.score(members), np.float32, ["C", "W"])
        _select(scores, members, listed, starts, visited, lists.hotels[batch], lists.scores[batch])
    return lists


@numba.njit(cache=True, nogil=True)
def _select(
    scores: FloatArray,
    guests: IntArray,
    listed: BoolArray,
    starts: IntArray,
    visited: IntArray,
    best_hotels: IntArray,
    best_scores: FloatArray,
) -> None:
    last = best_hotels.shape[1] - 1
    visited_in_row = np.full(len(listed), -1)
    for row, guest in enumerate(guests):
        if guest != UNKNOWN:
            for hotel in visited[starts[guest] : starts[guest + 1]]:
                visited_in_row[hotel] = row
        floor = best_scores[row, last]
        for hotel, score in enumerate(scores[row]):
            if score > floor and listed[hotel] and visited_in_row[hotel] != row:
                place = last
                while place > 0 and best_scores[row, place - 1] < score:
                    best_scores[row, place] = best_scores[row, place - 1]
                    best_hotels[row, place] = best_hotels[row, place - 1]
                    place -= 1
                best_scores[row, place] = score
                best_hotels[row, place] = hotel
                floor = best_scores[row, last]
