from datetime import date

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from models_ml.text.experiment import compare_aspects, compare_sentiment
from models_ml.text.lexicon import LexiconSentiment
from models_ml.text.logistic import fit_folds
from models_ml.text.model import TextModel
from models_ml.text.sentiment import accuracies
from models_ml.text.tokens import tokenise
from models_ml.text.tweets import TweetSentiment, preprocess, read_tweets
from tests.text.made_up_reviews import reviews_of


def test_each_fold_agrees_with_scikit_learn_on_its_own_rows():
    rng = np.random.default_rng(0)
    features = sparse.random_array((300, 20), density=0.3, format="csr", rng=rng)
    is_positive = features @ rng.normal(size=20) + rng.normal(size=300) > 0.5
    costs = rng.uniform(0.5, 3, (300, 1)) * (np.arange(300)[:, None] % 3 != np.arange(3))
    weights = fit_folds(features, is_positive.astype(float), costs, epochs=60)
    for fold, cost in enumerate(costs.T):
        stock = LogisticRegression(solver="liblinear", tol=1e-8).fit(features, is_positive, cost)
        assert weights[:, fold] == pytest.approx([*stock.coef_[0], *stock.intercept_], abs=2e-3)


def test_a_review_is_not_judged_by_its_own_rating():
    rng = np.random.default_rng(0)
    words = ["lamp", "door", "wall", "sink", "desk", "sofa", "roof", "gate", "lawn", "path", "hall", "step"]
    words += ["tile", "rail", "bell", "sign"]
    texts = [" ".join(rng.choice(words, 30)) for _ in range(400)]
    reviews, history = reviews_of(texts * 2, np.tile(rng.choice([1, 5], 400), 2))
    model = TextModel()
    model.fit_analyse(reviews, history)
    in_sample = accuracies(model.analyse(reviews).polarity, reviews["rating"].to_numpy() > 3)
    assert in_sample["accuracy"] > 0.8
    assert model.quality_["accuracy"] == pytest.approx(0.5, abs=0.08)


def test_words_and_sentences_have_a_polarity(fitted):
    model, _ = fitted
    assert model.sentiment_.source == "reviews"
    signs = np.sign(
        model.polarity(["spotless", "rude", "The staff were friendly.", "The room was dirty.", "qqqq"])
    )
    assert signs.tolist() == [1, -1, 1, -1, 0]


def test_the_lexicon_speaks_for_words_that_no_review_has_used(fitted):
    texts = ["Disgusting and unsafe.", "Charming and heavenly."]
    assert np.sign(fitted[0].analyse(reviews_of(texts)[0]).polarity).tolist() == [-1, 1]


def test_accuracy_is_balanced_over_the_classes():
    figures = accuracies(np.array([0.9, 0.2, 0.4, -0.1, 0.3, -0.8]), np.array([1, 1, 1, 1, 0, 0], bool))
    assert figures == pytest.approx({"accuracy": 4 / 6, "balanced_accuracy": (3 / 4 + 1 / 2) / 2})


@pytest.mark.parametrize(
    "text", ["a lovely clean room", "the staff were not helpful", "it wasn't a bad stay", "a room on the top"]
)
def test_the_lexicon_agrees_with_vader(text):
    expected = SentimentIntensityAnalyzer().polarity_scores(text)["compound"]
    assert LexiconSentiment().of_texts(tokenise(pd.Series([text])))[0] == pytest.approx(expected, abs=1e-3)


def test_negation_stops_at_the_end_of_a_sentence():
    assert LexiconSentiment().of_texts(tokenise(pd.Series(["Why not? Lovely."])))[0] > 0


def test_tweets_lose_hashtags_links_and_names():
    tweets = pd.Series(["@ann off to http://t.co/x1 the beach #sun "])
    assert preprocess(tweets).str.findall(r"\w+").tolist() == [["off", "to", "the", "beach"]]


@pytest.mark.parametrize("content", [None, "", "a,b\n", '"4","1","d","q","u","only happy tweets"\n'])
def test_a_file_that_is_not_sentiment140_is_refused(tmp_path, content):
    if content is not None:
        (tmp_path / "tweets.csv").write_text(content)
    with pytest.raises(ValueError, match="Sentiment140's layout"):
        read_tweets(tmp_path / "tweets.csv")


def test_real_tweets_are_judged_as_well_as_by_scikit_learn(real_data):
    model = TweetSentiment().fit(read_tweets(real_data / "sentiment140" / "tweets.csv"))
    # Its stemmed 1-2 grams and logistic regression reach 0.771 in ten folds.
    assert model.validation_["accuracy"] == pytest.approx(0.771, abs=0.012)


def test_learning_from_reviews_beats_the_other_ways_on_later_ones(made_up):
    tweets = pd.DataFrame({"text": ["so happy", "so sad", "sad day", "happy day"] * 9})
    tweets["is_positive"] = tweets["text"].str.contains("happy")
    table = compare_sentiment(made_up[0], tweets, date(2026, 1, 1))
    assert table["balanced_accuracy"].idxmax() == "reviews"
    assert table.loc["always positive", ["balanced_accuracy", "tweet_accuracy"]].tolist() == [0.5, 0.5]


def test_an_aspect_explains_its_gap_as_a_regression_would(made_up, fitted):
    (reviews, history), (model, analysis) = made_up, fitted
    aspects = pd.DataFrame(analysis.mentions.polarity, columns=list(model.aspects))
    table = compare_aspects(aspects, analysis.polarity, history.criteria, reviews["rating"].to_numpy())
    assert len(table) == 5
    assert (table["aspect_r"] > table["review_r"].clip(lower=0)).all()

    known = pd.DataFrame({"one": 1, "aspect": aspects["rooms"], "review": analysis.polarity}).dropna()
    gap = (history.criteria["rooms"] - reviews["rating"])[known.index]
    residual = np.linalg.lstsq(known, gap)[1][0]
    assert table.loc["rooms", "both_r2"] == pytest.approx(1 - residual / len(gap) / gap.var(ddof=0), abs=1e-5)
