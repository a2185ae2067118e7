"""The words that mark a hotel out from its neighbours: its street, its chain, its rooftop bar.

They are too rare to survive in the dense vectors that taste is learnt from.
"""

import numpy as np
from scipy import sparse

from models_ml.arrays import FloatArray
from models_ml.groups import membership
from models_ml.ranker.audience import Audience
from models_ml.ranker.evidence import Evidence
from models_ml.ranker.links import off_diagonal, strongest
from models_ml.ranker.term import Feature, Term

MIN_REVIEWS = 3
MIN_LIFT = 2
WORDS_PER_HOTEL, HOTELS_PER_WORD, WORDS_PER_GUEST, MAX_KIN = 20, 40, 8, 50
COMMON = 0.05
"""A word that this share of reviews use says nothing of one guest."""
MAX_SHORTFALL = 0.08
"""A word whose reviews are liked this much less often than others is a complaint, and no reason to go."""


class Hallmarks:
    """`marks` is hotels by the text's terms, with rows no longer than 1."""

    def __init__(self, evidence: Evidence) -> None:
        history = evidence.history
        self.uses = history.text.terms if history.text else sparse.csr_array((len(evidence.hotel), 0))
        weights = evidence.trust * (np.diff(self.uses.indptr) > 0)
        counts = membership(evidence.hotel, history.n_hotels, weights).tocsr() @ self.uses
        self.marks = _standing_out(evidence, counts, evidence.total(weights))
        self.kin = strongest(off_diagonal(self.marks @ self.marks.T), MAX_KIN)

        totals, liked = counts.sum(0), weights * history.is_choice
        is_welcome = liked @ self.uses >= totals * (liked.sum() / (weights.sum() + 1e-9) - MAX_SHORTFALL)
        rarity = np.log(COMMON / (totals / (weights.sum() + 1e-9) + 1e-4)).clip(0) / 4
        self.telling = rarity * is_welcome * (self.marks.sum(0) > 0)

    def terms(self, audience: Audience) -> list[Term]:
        words = strongest(
            (audience.reviews @ self.uses).sign() @ sparse.diags_array(self.telling), WORDS_PER_GUEST
        )
        words = sparse.diags_array(np.maximum(audience.stay_counts, 1) ** -0.5) @ words
        return [
            Term("kindred", audience.fond_seeds, [Feature("likeness", 3 * self.kin.T.tocsr(), 0.5, 0)]),
            Term("your_words", words, [Feature("fit", self.marks, 0.7, 0)]),
        ]


def _standing_out(evidence: Evidence, counts: sparse.csr_array, reviews: FloatArray) -> sparse.csr_array:
    """`counts` has how many of each hotel's `reviews` use each word."""
    around = (membership(evidence.destination, evidence.n_destinations).tocsr() @ counts).sorted_indices()
    cells = counts.tocoo()
    is_frequent = cells.data >= MIN_REVIEWS
    if not is_frequent.any():
        return sparse.csr_array(counts.shape)
    hotels, words = cells.row[is_frequent], cells.col[is_frequent]
    places, shares = evidence.destination[hotels], cells.data[is_frequent] / (reviews[hotels] + 10)
    lifts = shares * (evidence.by_destination(reviews)[places] + 10) / (around[places, words] + 1)
    strengths = np.sqrt(shares) * np.log(lifts) * (lifts > MIN_LIFT)
    marks = strongest(sparse.csr_array((strengths, (hotels, words)), counts.shape), WORDS_PER_HOTEL)
    marks = sparse.diags_array((marks.power(2).sum(1) + 0.3) ** -0.5) @ marks
    # The limit for each word keeps the pairs of hotels that share one from growing with their square.
    return strongest(marks.T, HOTELS_PER_WORD).T.tocsr()
