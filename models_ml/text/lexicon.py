"""Polarity without labels, from the VADER lexicon (Hutto and Gilbert 2014)."""

from functools import cache

import numpy as np
from vaderSentiment import vaderSentiment as vader

from models_ml.arrays import FloatArray, IntArray
from models_ml.text.tokens import Tokens, owners

NEGATION_REACH = 3
SATURATION = 15


class LexiconSentiment:
    """VADER's valences, negation and scale, on arrays. Its rules for capitals and idioms are left out."""

    source = "lexicon"

    def of_texts(self, tokens: Tokens, held_out: bool = False) -> FloatArray:
        return self.of_clauses(tokens, tokens.texts)

    def of_clauses(self, tokens: Tokens, starts: IntArray, held_out: bool = False) -> FloatArray:
        return lexicon_polarity(tokens, starts)


def lexicon_polarity(tokens: Tokens, starts: IntArray, weights: FloatArray | float = 1.0) -> FloatArray:
    """Of each run of tokens. `weights` scales each token's valence."""
    lexicon, negations = _lexicon(), {*vader.NEGATE, "no"}
    negates = np.array([word in negations for word in tokens.words], bool)[tokens.ids]
    valences = np.array([lexicon.get(word, 0.0) for word in tokens.words])[tokens.ids]
    valences[negates] = 0
    sentence, clause = owners(tokens.sentences), owners(starts)
    for gap in range(1, NEGATION_REACH + 1):
        in_reach = (sentence[gap:] == sentence[:-gap]) & (clause[gap:] == clause[:-gap])
        valences[gap:][negates[:-gap] & in_reach] *= vader.N_SCALAR
    sums = np.bincount(clause, valences * weights, len(starts) - 1)
    return (sums / np.sqrt(sums**2 + SATURATION)).astype(np.float32)


@cache
def _lexicon() -> dict[str, float]:
    return vader.SentimentIntensityAnalyzer().lexicon
