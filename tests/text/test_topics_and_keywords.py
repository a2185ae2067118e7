import numpy as np
import pandas as pd
import pytest
from gensim.matutils import Sparse2Corpus
from gensim.models import LdaModel
from scipy import sparse

from models_ml.text.keywords import Keywords
from models_ml.text.model import TextModel
from models_ml.text.topics import Topics, coherence
from tests.text.made_up_reviews import reviews_of


@pytest.fixture(scope="module")
def planted():
    """600 texts, each on one of three topics of ten terms."""
    counts = np.random.default_rng(0).poisson(np.kron(np.eye(3), np.full((200, 10), 2)) + 0.05)
    return sparse.csr_array(counts.astype(np.float32))


def test_planted_topics_are_found(planted):
    found = {frozenset(terms) for terms in Topics(6).fit(planted).top_terms}
    assert found >= {frozenset(range(start, start + 10)) for start in (0, 10, 20)}


def test_shares_agree_with_gensims_inference(planted):
    bags = list(Sparse2Corpus(planted, documents_columns=False))
    lda, topics = LdaModel(bags, 3, passes=5, random_state=0), Topics(3)
    topics.term_chances_, topics.term_weights_ = lda.get_topics(), lda.expElogbeta.T.copy()
    gammas, _ = lda.inference(bags)
    assert np.abs(topics.transform(planted) - gammas / gammas.sum(1, keepdims=True)).mean() < 0.002


def test_coherence_is_the_mean_npmi():
    counts = sparse.csr_array([[1, 2, 0], [3, 1, 1], [0, 1, 0], [0, 0, 1]])
    npmi = [np.log(0.5 / (0.5 * 0.75)) / np.log(2), np.log(0.25 / (0.5 * 0.5)) / np.log(4)]
    assert coherence(np.array([[0, 1], [0, 2]]), counts) == pytest.approx(np.mean(npmi))


@pytest.fixture(scope="module")
def town():
    """Three hotels, each with its own remark. Guest 0 wrote the first review."""
    remarks = [
        "We went in quickly to the rooftop, which is on Times Square.",
        "We took the subway to the stadium, and back to the Alder.",
        "We came by the metro and loved the libraries.",
    ]
    texts = [f"We had a nice stay at the hotel. The room had a window. {remark}" for remark in remarks] * 20
    reviews, history = reviews_of(texts, guests=np.arange(60), hotels=np.arange(60) % 3)
    model = TextModel(n_topics=3)
    analysis = model.fit_analyse(reviews, history)
    return model, analysis, reviews


def keywords_of(town, **refinement):
    model, analysis, reviews = town
    keywords = Keywords(**refinement)
    keywords.fit(
        model.terms_.words_,
        model.topics_.term_chances_,
        analysis.terms,
        analysis.topics,
        reviews["hotel"].to_numpy(),
    )
    hotels = keywords.of_hotels(pd.Series(["", "The Alder", "", ""]), np.zeros(4))
    return hotels.to_pylist(), keywords.of_guests(reviews["guest"].to_numpy(), 61).to_pylist()


def test_keywords_are_readable_nouns_with_the_distinctive_ones_first(town):
    hotels, guests = keywords_of(town)
    assert [set(words[:2]) for words in hotels] == [
        {"rooftop", "times square"},
        {"subway", "stadium"},
        {"metro", "libraries"},
        set(),
    ]
    assert [words[2:] for words in hotels[:3]] == [["window"]] * 3
    assert (set(guests[0][:2]), guests[60]) == ({"rooftop", "times square"}, [])


def test_keywords_can_be_dropped_and_merged(town):
    hotels, _ = keywords_of(town, drop=["Library", "windows"], merge={"underground": ["metro", "subway"]})
    assert hotels[1:3] == [["stadium", "underground"], ["underground"]]


def test_private_and_unseemly_words_are_never_shown():
    assert Keywords().shown(["allergies", "cat urine", "garden"]) == [None, None, "garden"]


def test_nobody_has_more_than_ten_keywords(made_up, fitted):
    (reviews, _), (model, analysis) = made_up, fitted
    keywords = Keywords().fit(
        model.terms_.words_,
        model.topics_.term_chances_,
        analysis.terms,
        analysis.topics,
        reviews["hotel"].to_numpy(),
    )
    assert keywords.of_guests(reviews["guest"].to_numpy(), 1200).value_lengths().to_numpy().max() == 10
