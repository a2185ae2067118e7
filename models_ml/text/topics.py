"""Topics, by gensim's latent Dirichlet allocation (Ebadi 2016, 4.2.2)."""

import math
from dataclasses import dataclass
from typing import Self

import numba
import numpy as np
from scipy import sparse

from models_ml.arrays import FloatArray, IntArray

TOP_WORDS = 10
ROUNDS, TOLERANCE = 50, 0.005


@dataclass
class Topics:
    """gensim learns from the longest texts. Every text's shares follow from its update rule, compiled."""

    n_topics: int = 20
    sample: int = 30_000
    seed: int = 0

    def fit(self, counts: sparse.csr_array) -> Self:
        """`counts` is texts by terms. Without any term there are no topics."""
        from gensim.matutils import Sparse2Corpus
        from gensim.models import LdaModel

        self.term_chances_ = np.zeros((0, counts.shape[1]), np.float32)
        self.term_weights_ = np.zeros((counts.shape[1], 0), np.float32)
        if not counts.nnz:
            return self
        lengths = np.diff(counts.indptr)
        # gensim's time goes by the text more than by the word, so the longest texts teach most for the time.
        longest = np.argsort(-lengths, kind="stable")[: min(self.sample, int(np.count_nonzero(lengths)))]
        rows = np.random.default_rng(self.seed).permutation(longest)
        lda = LdaModel(
            list(Sparse2Corpus(counts[rows], documents_columns=False)),
            self.n_topics,
            id2word={term: str(term) for term in range(counts.shape[1])},
            # Some forty small updates go further than a few large ones.
            chunksize=max(50, len(rows) // 40),
            passes=min(10, 1 + 1500 // len(rows)),
            gamma_threshold=0.01,
            eval_every=None,
            random_state=self.seed,
        )
        self.term_chances_ = lda.get_topics()
        self.term_weights_ = np.ascontiguousarray(lda.expElogbeta.T, np.float32)
        return self

    def transform(self, counts: sparse.csr_array) -> FloatArray:
        """Texts by topics. A row sums to 1, or to 0 if the text has no term."""
        shares = np.zeros((counts.shape[0], len(self.term_chances_)), np.float32)
        if shares.size:
            rows, terms = counts.indptr.astype(np.int64), counts.indices.astype(np.int32)
            scratch = np.zeros((2, shares.shape[1]), np.float32)
            _infer(rows, terms, counts.data.astype(np.float32), self.term_weights_, shares, *scratch)
        return shares / np.maximum(shares.sum(1, keepdims=True), 1)

    @property
    def top_terms(self) -> IntArray:
        return np.argsort(-self.term_chances_, axis=1, kind="stable")[:, :TOP_WORDS]


def coherence(top_terms: IntArray, counts: sparse.csr_array) -> float:
    """The mean normalised pointwise mutual information (NPMI) of a topic's top terms, over texts."""
    terms, places = np.unique(top_terms, return_inverse=True)
    present = (counts[:, terms] > 0).astype(np.float64)
    together = (present.T @ present).toarray() / counts.shape[0] + 1e-12
    first, second = (places[:, side] for side in np.triu_indices(top_terms.shape[1], 1))
    joint = together[first, second]
    return float(np.mean(np.log(joint / together[first, first] / together[second, second]) / -np.log(joint)))


@numba.njit(cache=True, nogil=True, fastmath=True)
def _infer(
    rows: IntArray,
    terms: IntArray,
    counts: FloatArray,
    weights: FloatArray,
    gammas: FloatArray,
    thetas: FloatArray,
    sums: FloatArray,
) -> None:
    """The E step of Hoffman, Blei and Bach (2010), with gensim's prior of 1 / topics."""
    n_topics = len(thetas)
    for row in range(len(gammas)):
        for topic in range(n_topics):
            thetas[topic] = 1
        for _ in range(ROUNDS if rows[row + 1] > rows[row] else 0):
            for topic in range(n_topics):
                sums[topic] = 0
            for at in range(rows[row], rows[row + 1]):
                term, total = terms[at], np.float32(1e-30)
                for topic in range(n_topics):
                    total += thetas[topic] * weights[term, topic]
                scale = counts[at] / total
                for topic in range(n_topics):
                    sums[topic] += scale * weights[term, topic]
            change = 0.0
            for topic in range(n_topics):
                gamma = 1 / n_topics + thetas[topic] * sums[topic]
                change += abs(gamma - gammas[row, topic])
                gammas[row, topic] = gamma
                # exp(digamma(gamma)), by two steps of its recurrence and then its asymptotic series.
                thetas[topic] = (gamma + 1.5 + 1 / (24 * gamma + 36)) * math.exp(-1 / gamma - 1 / (gamma + 1))
            if change < TOLERANCE * n_topics:
                break
