"""The fitted score as plain arrays, which is all that SQL needs to compute it too."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from models_ml.arrays import FloatArray, IntArray
from models_ml.groups import membership
from models_ml.ranker.term import Term, Weights


class Profiles(NamedTuple):
    """A row for each person: a dense vector, and a weight for each seed (a hotel or place they chose)."""

    vectors: FloatArray
    seeds: sparse.csr_array


@dataclass(frozen=True)
class Level:
    """One softmax's scores: `guests.vectors @ vectors.T + guests.seeds @ links`.

    `spans` gives each dense term's columns of the vectors, and `seed_spans` each sparse term's seeds.
    """

    guests: Profiles
    vectors: FloatArray
    links: sparse.csr_array
    spans: dict[str, slice]
    seed_spans: dict[str, slice]

    @classmethod
    def of(cls, terms: list[Term], weights: Weights, groups: IntArray) -> Self:
        sides = {term.name: term.weighed(weights) for term in terms}
        seeded = {name: pair for name, pair in sides.items() if sparse.issparse(pair[0])}
        dense = {name: pair for name, pair in sides.items() if name not in seeded}
        vectors = np.hstack([options for _, options in dense.values()]).astype(float)
        # A softmax ignores what its options share, and without that a term reads as a lead over the rivals.
        vectors -= (membership(groups, groups.max() + 1) @ vectors)[groups] / np.bincount(groups)[
            groups, None
        ]
        guests = Profiles(
            np.hstack([guests for guests, _ in dense.values()]),
            sparse.hstack([guests for guests, _ in seeded.values()], format="csr"),
        )
        links = sparse.vstack([options.T for _, options in seeded.values()], format="csr")
        links.eliminate_zeros()
        return cls(guests, vectors.astype(np.float32), links, _spans(dense), _spans(seeded))

    def scores(self, rows: IntArray) -> FloatArray:
        """Options by guests, in double precision so that SQL's sums round to the same `real`."""
        vectors, links = self._doubles
        scores = vectors @ self.guests.vectors[rows].T.astype(float)
        linked = (self.guests.seeds[rows] @ links).tocoo()
        scores[linked.col, linked.row] += linked.data
        return scores

    @cached_property
    def _doubles(self) -> tuple[FloatArray, sparse.csr_array]:
        return self.vectors.astype(float), self.links.astype(float)


@dataclass(frozen=True)
class Scorer:
    """A hotel's log chance within its destination, plus the destination's score and any boost."""

    hotels: Level
    destinations: Level
    destination: IntArray
    boosts: FloatArray

    def score(self, guests: IntArray) -> FloatArray:
        within, between = self.hotels.scores(guests), self.destinations.scores(guests)
        totals = membership(self.destination, len(between)) @ np.exp(within)
        within += (between - np.log(totals, out=totals, where=totals > 0))[self.destination]
        boosted = np.flatnonzero(self.boosts)
        within[boosted] += self.boosts[boosted, None]
        return within.astype(np.float32).T


def _spans(sides: dict[str, tuple]) -> dict[str, slice]:
    ends = np.cumsum([guests.shape[1] for guests, _ in sides.values()]).tolist()
    return {name: slice(start, end) for name, start, end in zip(sides, [0, *ends], ends, strict=False)}
