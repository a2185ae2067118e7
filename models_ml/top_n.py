"""Each guest's best hotels under any recommender, a batch at a time."""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numba
import numpy as np

from models_ml.arrays import BoolArray, FloatArray, IntArray
from models_ml.history import UNKNOWN, History
from models_ml.recommender import Recommender
from models_ml.threads import in_threads

SCORES_PER_BATCH = 1 << 20
STRIDE = 64


class Lists(NamedTuple):
    """Guests by ranks. A list with too few candidates ends in UNKNOWN."""

    hotels: IntArray
    scores: FloatArray

    @classmethod
    def empty(cls, n_guests: int, n: int) -> Self:
        return cls(np.full((n_guests, n), UNKNOWN, np.int32), np.full((n_guests, n), -np.inf, np.float32))


class Candidates:
    """The hotels that a guest may be shown: those that are listed, and at which they have not stayed."""

    def __init__(self, history: History) -> None:
        self.listed = history.hotels["is_listed"].to_numpy(bool, copy=True)
        self.starts = history.visited.indptr.astype(np.int64)
        self.visited = history.visited.indices.astype(np.int64)

    def best(self, scores: FloatArray, guests: IntArray, n: int) -> Lists:
        """The n highest in each guest's row of scores. Ties go to the lower number."""
        lists = Lists.empty(len(guests), n)
        if n:
            scores = np.require(scores, np.float32, ["C", "W"])
            _select(scores, guests.astype(np.int64), self.listed, self.starts, self.visited, *lists)
        return lists


def batches(n_guests: int, n_hotels: int) -> Iterator[slice]:
    """Slices of guests small enough that their scores stay in the processor's cache."""
    size = max(1, SCORES_PER_BATCH // max(1, n_hotels))
    return (slice(start, start + size) for start in range(0, n_guests, size))


def top_n(model: Recommender, history: History, guests: IntArray, n: int = 10) -> Lists:
    """Each guest's best candidates. The model scores several batches at once, on different threads."""
    lists, candidates = Lists.empty(len(guests), n), Candidates(history)

    def fill(batch: slice) -> None:
        members = guests[batch].astype(np.int64)
        lists.hotels[batch], lists.scores[batch] = candidates.best(model.score(members), members, n)

    in_threads(fill, batches(len(guests), history.n_hotels))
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
        for first in range(0, len(listed), STRIDE):
            stretch = scores[row, first : first + STRIDE]
            # Counting has no branch, so it runs many scores an instruction; most stretches end here.
            contenders = 0
            for offset in range(len(stretch)):
                contenders += stretch[offset] > floor
            if contenders == 0:
                continue
            for offset in range(len(stretch)):
                hotel, score = first + offset, stretch[offset]
                if score > floor and listed[hotel] and visited_in_row[hotel] != row:
                    place = last
                    while place > 0 and best_scores[row, place - 1] < score:
                        best_scores[row, place] = best_scores[row, place - 1]
                        best_hotels[row, place] = best_hotels[row, place - 1]
                        place -= 1
                    best_scores[row, place] = score
                    best_hotels[row, place] = hotel
                    floor = best_scores[row, last]
