"""All the text models as one: fitted together, on texts that are tokenised once."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from operator import call
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from models_ml.arrays import BoolArray, FloatArray
from models_ml.history import LIKED, UNKNOWN, History
from models_ml.text.aspects import DEFAULT_ASPECTS, Aspects, Mentions, clause_starts, split_cues
from models_ml.text.clauses import ClauseSentiment, RatedClauses
from models_ml.text.cleaning import clean
from models_ml.text.lexicon import LexiconSentiment
from models_ml.text.likeness import Likeness
from models_ml.text.sentiment import LearntSentiment, Sentiment, accuracies
from models_ml.text.terms import Terms
from models_ml.text.tokens import batches_of, count, owners, tokenise
from models_ml.text.topics import Topics, coherence
from models_ml.text.vocabulary import Vocabulary
from models_ml.text.written import Written, read
from models_ml.threads import in_threads

DISLIKED = 2.5
MIN_EACH_CLASS = 100
"""With fewer liked or disliked reviews than this, polarity comes from the lexicon."""
SIDE_SHIFT = 0.6
"""How far a clause's polarity moves when the guest filed it under "liked" or "disliked"."""


@dataclass(frozen=True)
class Analysis:
    """One row for each text. One that is not in English has only a language and a vector."""

    language: pd.Series
    polarity: FloatArray
    mentions: Mentions
    terms: sparse.csr_array
    topics: FloatArray
    vectors: FloatArray

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        return cls(
            pd.concat([part.language for part in parts], ignore_index=True),
            np.concatenate([part.polarity for part in parts]),
            Mentions(*map(np.concatenate, zip(*(part.mentions for part in parts), strict=True))),
            sparse.vstack([part.terms for part in parts], format="csr"),
            np.concatenate([part.topics for part in parts]),
            np.concatenate([part.vectors for part in parts]),
        )


@dataclass
class TextModel:
    """`reviews` is as `written.read` takes it; to fit, it also has the columns of `History.stays`.

    given_sentiment: used in place of one learnt from the reviews' ratings.
    """

    aspects: Mapping[str, Sequence[str]] = field(default_factory=DEFAULT_ASPECTS.copy)
    n_topics: int = 20
    given_sentiment: Sentiment | None = None

    def fit_analyse(self, reviews: pd.DataFrame, history: History) -> Analysis:
        """Learn from `reviews`, and analyse them, each by a regression that has not seen it.

        Of `history`, only the hotels and these reviews' criteria are read.
        """
        hotels, criteria = history.hotels, history.criteria.reindex(reviews.index).dropna(axis=1, how="all")
        batches = self._fit_vocabulary(reviews)
        terms = self._fit_terms(batches)
        self.topics_ = Topics(self.n_topics)
        fits: list[Callable[[], object]] = [
            partial(self._fit_sentiment, batches, criteria),
            partial(self.topics_.fit, terms),
            partial(self._fit_likeness, batches, reviews, hotels),
        ]
        in_threads(call, fits)

        analysis = Analysis.join(in_threads(lambda batch: self._analyse(batch, held_out=True), batches))
        self.quality_ = polarity_quality(analysis.polarity, reviews["rating"].to_numpy())
        if terms.shape[1] > 1:
            self.quality_["coherence"] = coherence(self.topics_.top_terms, terms)
        return analysis

    def fit_sentiment(self, reviews: pd.DataFrame) -> Self:
        """Learn only what `polarity` needs."""
        self._fit_sentiment(self._fit_vocabulary(reviews), pd.DataFrame())
        return self

    def analyse(self, reviews: pd.DataFrame) -> Analysis:
        """For reviews that the model has not learnt from."""

        def work(rows: slice) -> Analysis:
            return self._analyse(self._encode(read(reviews.iloc[rows])), held_out=False)

        return Analysis.join(in_threads(work, batches_of(reviews["text"])))

    def polarity(self, texts: Sequence[str]) -> FloatArray:
        """Of English sentences or single words."""
        tokens = self.vocabulary_.encode(tokenise(clean(pd.Series(texts))))
        return self.sentiment_.of_clauses(tokens, tokens.texts)

    @property
    def topic_words(self) -> list[list[str]]:
        return [[self.terms_.words_[term] for term in terms] for terms in self.topics_.top_terms]

    def _fit_vocabulary(self, reviews: pd.DataFrame) -> list[Written]:
        cuts = batches_of(reviews["text"])
        batches = in_threads(lambda rows: read(reviews.iloc[rows]), cuts)
        # Each anonymous review counts as a guest of its own.
        guests = reviews["guest"].to_numpy()
        writers = pd.factorize(np.where(guests == UNKNOWN, -1 - np.arange(len(guests)), guests))[0]
        self.vocabulary_ = Vocabulary([words for cues in split_cues(self.aspects) for words in cues])
        self.vocabulary_.fit([batch.tokens for batch in batches], [writers[rows] for rows in cuts])
        self.aspects_ = Aspects(self.aspects).fit(self.vocabulary_)
        return in_threads(self._encode, batches)

    def _fit_likeness(self, batches: list[Written], reviews: pd.DataFrame, hotels: pd.DataFrame) -> None:
        stems = sparse.vstack(in_threads(self._stem_counts, batches), format="csr")
        self.likeness_ = Likeness().fit(stems, reviews, hotels)

    def _fit_terms(self, batches: list[Written]) -> sparse.csr_array:
        english = in_threads(lambda batch: batch.tokens.take(batch.is_english), batches)
        self.terms_ = Terms().fit(self.vocabulary_, english)
        return sparse.vstack(in_threads(self.terms_.counts, english), format="csr")

    def _fit_sentiment(self, batches: list[Written], criteria: pd.DataFrame) -> None:
        ratings = [batch.reviews["rating"].where(batch.is_english).to_numpy() for batch in batches]
        is_positive = np.concatenate([rating[is_labelled(rating)] >= LIKED for rating in ratings])
        self.sentiment_: Sentiment = self.given_sentiment or LexiconSentiment()
        if self.given_sentiment or min(is_positive.sum(), (~is_positive).sum()) < MIN_EACH_CLASS:
            return
        rated = (
            batch.tokens.take(is_labelled(rating)) for batch, rating in zip(batches, ratings, strict=True)
        )
        of_reviews = LearntSentiment(len(self.vocabulary_)).fit(rated, is_positive)
        is_rated = np.isin(list(self.aspects), criteria.columns)
        clauses = (self._rated_clauses(batch, criteria) for batch in batches[::-1] if is_rated.any())
        self.sentiment_ = ClauseSentiment(of_reviews, self.aspects_.is_cue_[:-1] @ is_rated).fit(clauses)

    def _rated_clauses(self, batch: Written, criteria: pd.DataFrame) -> RatedClauses:
        tokens = batch.tokens.silence(~batch.is_english)
        starts = clause_starts(tokens)
        clause, aspect, _ = self.aspects_.find(tokens, starts)
        text = owners(tokens.texts)[starts[clause]]
        sub_ratings = criteria.reindex(batch.reviews.index, columns=list(self.aspects)).to_numpy(float)[
            text, aspect
        ]
        ratings = batch.reviews["rating"].to_numpy()[text]
        known = ~np.isnan(sub_ratings + ratings)
        return RatedClauses(tokens, starts, clause[known], sub_ratings[known], ratings[known])

    def _encode(self, batch: Written) -> Written:
        return batch._replace(tokens=self.vocabulary_.encode(batch.tokens))

    def _stem_counts(self, batch: Written) -> sparse.csr_array:
        return count(batch.tokens.grams[:, 0], batch.tokens.texts, len(self.vocabulary_.stems_))

    def _analyse(self, batch: Written, held_out: bool) -> Analysis:
        tokens = batch.tokens.silence(~batch.is_english)
        clauses = clause_starts(tokens)
        sides = batch._replace(tokens=tokens).sides(owners(tokens.sentences)[clauses[:-1]])
        of_clauses = np.clip(
            self.sentiment_.of_clauses(tokens, clauses, held_out) + SIDE_SHIFT * sides, -1, 1
        )
        mentions = self.aspects_.mentions(tokens, clauses, of_clauses)
        # A quote shows the stored text, with whatever cleaning took out.
        mentions.quotability[~batch.is_tidy] /= 10
        terms = self.terms_.counts(tokens)
        return Analysis(
            batch.language,
            np.where(batch.is_english, self.sentiment_.of_texts(tokens, held_out), np.float32("nan")),
            mentions,
            terms,
            self.topics_.transform(terms),
            self.likeness_.transform(self._stem_counts(batch)),
        )


def is_labelled(ratings: FloatArray) -> BoolArray:
    """Middling ratings are neither positive nor negative."""
    return (ratings >= LIKED) | (ratings <= DISLIKED)


def polarity_quality(polarity: FloatArray, ratings: FloatArray) -> dict[str, float]:
    """Accuracies over the reviews that have a polarity and a clear rating; nothing if none has."""
    judged = is_labelled(ratings) & ~np.isnan(polarity)
    return accuracies(polarity[judged], ratings[judged] >= LIKED) if judged.any() else {}
