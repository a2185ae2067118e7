"""A clause's polarity, freed from the tone of the review around it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from models_ml.arrays import BoolArray, FloatArray, IntArray
from models_ml.text.lexicon import lexicon_polarity
from models_ml.text.logistic import fit_folds
from models_ml.text.sentiment import LearntSentiment, polarity
from models_ml.text.tokens import Tokens

MIN_CLAUSES, ENOUGH_CLAUSES = 2000, 400_000
COST, EPOCHS = 0.7, 4
MIDDLING = 3.5
FROM_REVIEWS = 0.4
FAMILIAR = 2
"""A word in this many reviews keeps half its valence from the lexicon."""


class RatedClauses(NamedTuple):
    """Of the clauses that begin at `starts`, those about a criterion that their review rated."""

    tokens: Tokens
    starts: IntArray
    clauses: IntArray
    sub_ratings: FloatArray
    ratings: FloatArray


@dataclass
class ClauseSentiment:
    """Whole reviews teach that "the location is good" is bad, as it is what an unhappy guest concedes.

    So a clause gets a weighted mean of that regression and the lexicon. One about a criterion that guests
    rate gets half from a second regression, which predicts the sub-rating from the clause and the overall
    rating. That leaves to the words only what they say of the aspect itself.

    is_rated_cue: the grams that tie a clause to such a criterion.
    """

    reviews: LearntSentiment
    is_rated_cue: BoolArray
    source = "reviews"

    def fit(self, batches: Iterable[RatedClauses]) -> Self:
        """`batches` come newest first, and only as many as are needed are read."""
        self.weights_: FloatArray | None = None
        features: list[sparse.csr_array] = []
        sub_ratings: list[FloatArray] = []
        folds: list[IntArray] = []
        for rated in batches:
            words = self.reviews.clause_features(rated.tokens, rated.starts)[rated.clauses]
            overall = sparse.csr_array((rated.ratings[:, None] - MIDDLING) / 2, dtype=np.float32)
            features.insert(0, sparse.hstack([words, overall], format="csr"))
            sub_ratings.insert(0, rated.sub_ratings)
            folds.insert(0, self.reviews.folds_of(rated.tokens, rated.starts)[rated.clauses])
            if sum(map(len, folds)) >= ENOUGH_CLAUSES:
                break
        if sum(map(len, folds)) >= MIN_CLAUSES:
            targets = np.clip((np.concatenate(sub_ratings) - 2) / 2, 0, 1)
            # Complaints are rare, so each counts double.
            costs = self.reviews.hold_out(COST * (1 + (targets < 0.5)), np.concatenate(folds))
            weights = fit_folds(sparse.vstack(features, format="csr"), targets, costs, EPOCHS)
            self.weights_ = weights[: self.reviews.n_grams]
        return self

    def of_texts(self, tokens: Tokens, held_out: bool = False) -> FloatArray:
        """The regression's, with the lexicon speaking for the words that it has hardly seen."""
        learnt = self.reviews.of_texts(tokens, held_out)
        novelty = FAMILIAR / (FAMILIAR + self.reviews.texts_by_gram_[tokens.grams[:, 0]])
        novel = 0.99 * lexicon_polarity(tokens, tokens.texts, novelty)
        # This adds their log odds.
        return np.clip((learnt + novel) / (1 + learnt * novel), -1, 1)

    def of_clauses(self, tokens: Tokens, starts: IntArray, held_out: bool = False) -> FloatArray:
        features = self.reviews.clause_features(tokens, starts)
        folds = self.reviews.folds_of(tokens, starts) if held_out else None
        said = FROM_REVIEWS * polarity(features @ self.reviews.weights_[:-1], folds)
        said += (1 - FROM_REVIEWS) * lexicon_polarity(tokens, starts)
        if self.weights_ is not None:
            rows = np.flatnonzero(features @ self.is_rated_cue)
            by_criteria = polarity(features[rows] @ self.weights_, None if folds is None else folds[rows])
            said[rows] = (said[rows] + by_criteria) / 2
        return said
