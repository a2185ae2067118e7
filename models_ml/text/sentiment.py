"""Polarity from stemmed 1-2 grams, tf-idf and logistic regression (Ebadi 2016, 4.2.1)."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np
from scipy import sparse

from models_ml.arrays import BoolArray, FloatArray, IntArray
from models_ml.text.logistic import fit_folds
from models_ml.text.tokens import Tokens, count

OPENING = [2.5] * 8 + [1.0] * 12
"""Added to the counts of a review's first grams: its title, or first words, often give the verdict."""


class Sentiment(Protocol):
    """Polarities from -1 to 1. With `held_out`, a model that learnt from a text judges it out of fold."""

    @property
    def source(self) -> str: ...

    def of_texts(self, tokens: Tokens, held_out: bool = False) -> FloatArray: ...

    def of_clauses(self, tokens: Tokens, starts: IntArray, held_out: bool = False) -> FloatArray:
        """`starts` has the first token of each clause, and then the number of tokens."""


def accuracies(polarities: FloatArray, is_positive: BoolArray) -> dict[str, float]:
    """The share of right signs, overall and as the mean over the two classes."""
    is_right = (polarities >= 0) == is_positive
    by_class = [is_right[members].mean() for members in (is_positive, ~is_positive) if members.any()]
    return {"accuracy": float(is_right.mean()), "balanced_accuracy": float(np.mean(by_class))}


def polarity(margins: FloatArray, folds: IntArray | None) -> FloatArray:
    """Twice the chance of being positive, less one: by the model of each row's fold, or by all."""
    return np.tanh((margins.mean(1) if folds is None else margins[np.arange(len(folds)), folds]) / 2)


@dataclass
class LearntSentiment:
    """One regression for each fold, with the classes balanced. A new text gets their mean.

    n_grams: the length of the vocabulary that encodes the tokens.
    cost: the inverse of the penalty, as scikit-learn's C.
    """

    n_grams: int
    folds: int = 5
    cost: float = 5.0
    stresses_opening: bool = True

    def fit(self, batches: Iterable[Tokens], is_positive: BoolArray) -> Self:
        counts, folds = [], []
        for tokens in batches:
            counts.append(count(tokens.grams, tokens.texts, self.n_grams))
            folds.append(self.folds_of(tokens, tokens.texts))
        texts = sum(np.bincount(batch.indices, minlength=self.n_grams) for batch in counts)
        # The last place answers for ABSENT.
        self.texts_by_gram_ = np.append(texts, 0).astype(np.float32)
        self.idf_ = (1 + np.log((1 + len(is_positive)) / (1 + texts))).astype(np.float32)
        features = sparse.vstack(
            [self._weigh(batch, self.stresses_opening) for batch in counts], format="csr"
        )
        del counts

        share = np.where(is_positive, is_positive.mean(), 1 - is_positive.mean())
        costs = self.hold_out(self.cost / 2 / share, np.concatenate(folds))
        self.weights_ = fit_folds(features, is_positive.astype(float), costs)
        return self

    def of_texts(self, tokens: Tokens, held_out: bool = False) -> FloatArray:
        features = self._weigh(count(tokens.grams, tokens.texts, self.n_grams), self.stresses_opening)
        margins = features @ self.weights_[:-1] + self.weights_[-1]
        return polarity(margins, self.folds_of(tokens, tokens.texts) if held_out else None)

    def of_clauses(self, tokens: Tokens, starts: IntArray, held_out: bool = False) -> FloatArray:
        # No intercept: a clause with no telling word is neutral, whatever reviews are on average.
        margins = self.clause_features(tokens, starts) @ self.weights_[:-1]
        return polarity(margins, self.folds_of(tokens, starts) if held_out else None)

    def clause_features(self, tokens: Tokens, starts: IntArray) -> sparse.csr_array:
        return self._weigh(count(tokens.grams, starts, self.n_grams), stresses_opening=False)

    def folds_of(self, tokens: Tokens, starts: IntArray) -> IntArray:
        """Each run's fold, by its text's wording, so that a copy cannot teach the model that judges it."""
        sums = np.append(0, np.cumsum(tokens.grams[:, 0], dtype=np.int64))
        text = np.searchsorted(tokens.texts[:-1], starts[:-1], "right") - 1
        return np.diff(sums[tokens.texts])[text] % self.folds

    def hold_out(self, costs: FloatArray, folds: IntArray) -> FloatArray:
        """Rows by models: each row's cost, but nothing in the model of its own fold."""
        return costs[:, None] * (folds[:, None] != np.arange(self.folds))

    def _weigh(self, counts: sparse.csr_array, stresses_opening: bool) -> sparse.csr_array:
        """Turn counts into tf-idf rows of unit length, in place."""
        values, starts, lengths = counts.data, counts.indptr[:-1], np.diff(counts.indptr)
        np.log(values, out=values)
        values += 1
        if stresses_opening:
            # `count` leaves each row's grams in the order in which they first appear.
            for place, extra in enumerate(OPENING):
                values[starts[lengths > place] + place] += extra
        values *= self.idf_[counts.indices]
        values /= np.repeat(np.sqrt(np.add.reduceat(values**2, starts[lengths > 0])), lengths[lengths > 0])
        return counts
