"""The fitted score as plain arrays, which is all that SQL needs to compute it too."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from models_ml.arrays import FloatArray, IntArray
from models_ml.groups import membership
from models_ml.history import UNKNOWN
from models_ml.ranker.term import Matrix, Term, Weights


@dataclass(frozen=True)
class Level:
    """One softmax, over hotels or destinations. Its scores are `guests @ options.T + seeds @ links`."""

    guests: FloatArray
    options: FloatArray
    links: sparse.csr_array

    def scores(self, rows: IntArray, seeds: sparse.csr_array) -> FloatArray:
        """Options by guests, in double precision so that SQL's sums round to the same `real`."""
        options, links = self._doubles
        scores = options @ self.guests[rows].T.astype(float)
        linked = (seeds @ links).tocoo()
        scores[linked.col, linked.row] += linked.data
        return scores

    @cached_property
    def _doubles(self) -> tuple[FloatArray, sparse.csr_array]:
        return self.options.astype(float), self.links.astype(float)


@dataclass(frozen=True)
class Scorer:
    """A hotel's log chance within its destination, plus the destination's score and any boost.

    causes: the parts of the score. Each has a `factor` (its term's name) and `is_of_destination`. A dense
        term is one cause, in columns `start` to `stop` of the vectors. A sparse term has a cause for each
        `seed`, a hotel or destination that a guest may have chosen before, or a word that they may have used.
    seeds: guests by causes.
    """

    causes: pd.DataFrame
    seeds: sparse.csr_array
    hotels: Level
    destinations: Level
    destination: IntArray
    boosts: FloatArray

    @classmethod
    def of(
        cls, hotels: list[Term], destinations: list[Term], weights: Weights, destination: IntArray
    ) -> Self:
        sides = {term.name: term.weighed(weights) for term in hotels + destinations}
        frames = [
            _causes(terms, sides).assign(is_of_destination=terms is destinations)
            for terms in (hotels, destinations)
        ]
        causes = pd.concat(frames, ignore_index=True)

        def spread(terms: list[Term], side: int) -> sparse.csr_array:
            """One side of the sparse terms, each column under its cause."""
            names = [term.name for term in terms if sparse.issparse(sides[term.name][0])]
            places = np.flatnonzero(causes["factor"].isin(names))
            matrix = sparse.hstack([sides[name][side] for name in names]) @ membership(places, len(causes)).T
            return sparse.csr_array(matrix).sorted_indices()

        def level(terms: list[Term], groups: IntArray | None) -> Level:
            dense = [sides[term.name] for term in terms if not sparse.issparse(sides[term.name][0])]
            guests, options = (np.hstack(side) for side in zip(*dense, strict=True))
            # A softmax ignores what its options share. Without that, a term reads as a lead over the rivals.
            means = (
                options.mean(0) if groups is None else pd.DataFrame(options).groupby(groups).transform("mean")
            )
            return Level(guests, options - np.asarray(means), spread(terms, 1).T.tocsr())

        levels = level(hotels, destination), level(destinations, None)
        boosts = np.zeros(len(destination), np.float32)
        return cls(causes, spread(hotels + destinations, 0), *levels, destination, boosts)

    def score(self, guests: IntArray) -> FloatArray:
        seeds = self.seeds[guests]
        within, between = self.hotels.scores(guests, seeds), self.destinations.scores(guests, seeds)
        totals = membership(self.destination, len(between)) @ np.exp(within)
        within += (between - np.log(totals, out=totals, where=totals > 0))[self.destination]
        boosted = np.flatnonzero(self.boosts)
        within[boosted] += self.boosts[boosted, None]
        return within.astype(np.float32).T


def _causes(terms: list[Term], sides: dict[str, tuple[Matrix, Matrix]]) -> pd.DataFrame:
    rows, start = [], 0
    for term in terms:
        guests = sides[term.name][0]
        width = guests.shape[1]
        if sparse.issparse(guests):
            rows += [(term.name, seed, 0, 0) for seed in range(width)]
        else:
            rows.append((term.name, UNKNOWN, start, start + width))
            start += width
    return pd.DataFrame(rows, columns=["factor", "seed", "start", "stop"])
