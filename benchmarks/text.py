"""The text stages against scikit-learn and gensim, and how well they judge later reviews."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import Stemmer
from gensim.corpora import Dictionary
from gensim.matutils import Sparse2Corpus, corpus2csc
from gensim.models import LdaModel
from gensim.parsing.preprocessing import STOPWORDS
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks.harness import Comparison, Corpus, timed
from models_ml.arrays import BoolArray, FloatArray
from models_ml.history import LIKED, History
from models_ml.text.experiment import compare_aspects, compare_sentiment
from models_ml.text.model import Analysis, TextModel, is_labelled, polarity_quality
from models_ml.text.topics import TOP_WORDS, coherence
from models_ml.text.tweets import read_tweets
from nextstay.steps import text

TOPICS = 20
WORD = re.compile(r"\w[\w']*")
SENTENCE = re.compile(r"[^.!?\n]*\w[^.!?\n]*")
STEMMER = Stemmer.Stemmer("english", 1_000_000)


def comparisons(corpus: Corpus) -> Iterator[Comparison]:
    history, day = corpus.night.bare_history, corpus.night.backtest_day
    reviews = text.reviews(corpus.night).sort_values("day", kind="stable")
    yield from side_by_side(reviews, history, (reviews["day"] < pd.Timestamp(day)).to_numpy())
    tweets = read_tweets(corpus.data / "sentiment140" / "tweets.csv")
    for name, row in compare_sentiment(reviews, tweets, day).iterrows():
        yield Comparison(f"Sentiment: {name}", quality=row.dropna().to_dict())


def side_by_side(reviews: pd.DataFrame, history: History, is_past: BoolArray) -> Iterator[Comparison]:
    """`reviews` are in order of time."""
    ours = timed(lambda: _ours(reviews, history, is_past))
    model, analysis = ours.result
    # The stock side is told which reviews are English, or its topics would be languages.
    english = ~np.isnan(analysis.polarity)
    stock = timed(
        lambda: (_stock_polarity(reviews, is_past), _stock_topics(reviews["text"][english], is_past[english]))
    )
    stock_polarity, (stock_lda, stock_bags) = stock.result

    ratings = reviews["rating"].to_numpy()
    tested = ~is_past & ~reviews["is_stub"].to_numpy()
    judged = tested & english
    quality: dict[str, float | str] = {}
    for side, polarity, rows in (
        ("ours", analysis.polarity, judged),
        ("stock", stock_polarity, judged),
        ("ours, unjudged taken as positive", np.nan_to_num(analysis.polarity), tested),
    ):
        figures = polarity_quality(polarity[rows], ratings[rows])
        quality |= {f"{name} ({side})": value for name, value in figures.items()}

    # Coherence depends on the vocabulary, so a whole pass of gensim over our own terms is the closer peer.
    terms = analysis.terms[np.flatnonzero(is_past & english)]
    whole_pass = _lda(
        list(Sparse2Corpus(terms, documents_columns=False)), dict(enumerate(model.terms_.words_))
    )
    quality["coherence (ours)"] = model.quality_["coherence"]
    quality["coherence (stock)"] = _coherence(stock_lda, corpus2csc(stock_bags).T.tocsr())
    quality["coherence (a whole pass over our terms)"] = _coherence(whole_pass, terms)
    yield Comparison("Text", ours, stock, "scikit-learn and gensim", quality, stock.seconds)

    aspects = pd.DataFrame(analysis.mentions.polarity, reviews.index, list(model.aspects))[~is_past]
    criteria = history.criteria.loc[aspects.index]
    for name, row in compare_aspects(
        aspects, analysis.polarity[~is_past], criteria, ratings[~is_past]
    ).iterrows():
        yield Comparison(f"Aspect: {name}", quality=row.to_dict())


def _ours(reviews: pd.DataFrame, history: History, is_past: BoolArray) -> tuple[TextModel, Analysis]:
    model = TextModel(n_topics=TOPICS)
    return model, Analysis.join(
        [model.fit_analyse(reviews[is_past], history), model.analyse(reviews[~is_past])]
    )


def _stems(review: str) -> list[str]:
    return STEMMER.stemWords(WORD.findall(review.lower()))


def _stock_polarity(reviews: pd.DataFrame, is_past: BoolArray) -> FloatArray:
    tfidf = TfidfVectorizer(
        tokenizer=_stems,
        token_pattern=None,
        lowercase=False,
        ngram_range=(1, 2),
        min_df=5,
        sublinear_tf=True,
        dtype=np.float32,
    )
    texts, ratings = reviews["text"], reviews["rating"].to_numpy()[is_past]
    past, labelled = tfidf.fit_transform(texts[is_past]), is_labelled(ratings)
    regression = LogisticRegression(
        C=5, class_weight="balanced", solver="liblinear", dual=True, random_state=0
    )
    regression.fit(past[labelled], ratings[labelled] >= LIKED)
    for start in range(0, len(texts), 10_000):
        sentences = [
            found for review in texts.iloc[start : start + 10_000] for found in SENTENCE.findall(review)
        ]
        regression.decision_function(tfidf.transform(sentences))
    return np.tanh(regression.decision_function(sparse.vstack([past, tfidf.transform(texts[~is_past])])) / 2)


def _stock_topics(texts: pd.Series, is_past: BoolArray) -> tuple[LdaModel, list[Any]]:
    words = [
        STEMMER.stemWords(
            [word for word in WORD.findall(review.lower()) if word.isalpha() and word not in STOPWORDS]
        )
        for review in texts
    ]
    dictionary = Dictionary(words[: is_past.sum()])
    dictionary.filter_extremes(no_below=5, no_above=0.5, keep_n=12_000)
    bags = [dictionary.doc2bow(review) for review in words]
    lda = _lda(bags[: is_past.sum()], dictionary)
    for start in range(0, len(bags), 2000):
        lda.inference(bags[start : start + 2000])
    return lda, bags[: is_past.sum()]


def _lda(bags: list[Any], words: Any) -> LdaModel:
    return LdaModel(bags, TOPICS, id2word=words, eval_every=None, random_state=0)


def _coherence(lda: LdaModel, counts: sparse.csr_array) -> float:
    return coherence(np.argsort(-lda.get_topics(), axis=1)[:, :TOP_WORDS], counts)
