"""The people to be scored, each as the stays that speak for them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from models_ml.arrays import FloatArray, IntArray
from models_ml.groups import membership
from models_ml.history import DISLIKED, UNKNOWN
from models_ml.ranker.evidence import LONG_AGO, Evidence
from models_ml.ranker.links import MAX_SEEDS, strongest

DISLIKED_WEIGHT = 0.3
"""A guest chose even the hotel that let them down, so it still says something of their taste."""
DOUBT = 0.7


def taste_weights(evidence: Evidence) -> FloatArray:
    history = evidence.history
    return np.where(history.is_choice, 1, DISLIKED_WEIGHT) * history.recency(LONG_AGO)


@dataclass(frozen=True)
class Audience:
    """`reviews` is people by stays, and `visits` people by hotels.

    `written` and `choices` are the same two, weighted by what each stay says of taste.
    `fond` is `visits` without the stays that went badly.
    """

    reviews: sparse.csr_array
    visits: sparse.csr_array
    choices: sparse.csr_array
    written: sparse.csr_array
    fond: sparse.csr_array

    @classmethod
    def of_guests(cls, evidence: Evidence, guests: IntArray) -> Self:
        """One row for each of `guests`. UNKNOWN is a stranger, with no stays."""
        history, slots = evidence.history, evidence.history.n_guests + 1
        reviews = membership(evidence.guest % slots, slots, evidence.guest != UNKNOWN).tocsr()
        reviews.eliminate_zeros()
        reviews = reviews[guests]
        weighted = reviews @ sparse.diags_array(taste_weights(evidence), dtype=np.float32)
        hotels = membership(evidence.hotel, history.n_hotels).T
        may_be_poor = (history.stays["rating"] <= DISLIKED).to_numpy() | history.is_copy
        went_well = sparse.diags_array(~may_be_poor, dtype=np.float32)
        return cls(reviews, reviews @ hotels, weighted @ hotels, weighted, reviews @ went_well @ hotels)

    @classmethod
    def of_admirers(cls, evidence: Evidence) -> Self:
        """For each hotel, a visitor of whom we know only that they liked it."""
        n_hotels = evidence.history.n_hotels
        nothing = sparse.csr_array((n_hotels, len(evidence.hotel)), dtype=np.float32)
        itself = sparse.eye_array(n_hotels, dtype=np.float32, format="csr")
        return cls(nothing, itself, itself, nothing, itself)

    @cached_property
    def stay_counts(self) -> FloatArray:
        return self.visits.sum(1)

    @cached_property
    def seeds(self) -> sparse.csr_array:
        """People by the hotels from which links are followed. Each counts for less among many."""
        seeds = strongest(self.choices, MAX_SEEDS)
        return sparse.diags_array(1 / np.sqrt(seeds.sum(1) + 1e-9)) @ seeds

    @cached_property
    def fond_seeds(self) -> sparse.csr_array:
        """Those that a reason may name."""
        return self.seeds * self.fond.sign()

    def mean(self, weights: sparse.csr_array, values: FloatArray) -> FloatArray:
        """Each person's weighted mean of `values`, shrunk toward zero when they have few stays."""
        return ((weights @ values).T / (self.choices.sum(1) + DOUBT)).T
