import pickle

import numpy as np
import pytest

from models_ml.text import tokens
from models_ml.text.model import TextModel
from tests.text.made_up_reviews import reviews_of


def assert_same(one, other):
    for part in ("polarity", "topics", "vectors"):
        np.testing.assert_allclose(getattr(one, part), getattr(other, part), atol=1e-5)
    np.testing.assert_allclose(one.mentions, other.mentions, atol=1e-5)
    assert (one.terms != other.terms).nnz == 0


def test_a_fit_does_not_depend_on_how_texts_are_batched(made_up, fitted, monkeypatch):
    reviews, history = made_up
    monkeypatch.setattr(tokens, "BATCH_CHARACTERS", 100_000)
    assert_same(TextModel().fit_analyse(reviews, history), fitted[1])


def test_a_stored_model_gives_a_text_the_same_analysis_in_any_company(made_up, fitted, monkeypatch):
    reviews, model = made_up[0].head(40), fitted[0]
    together = model.analyse(reviews)
    monkeypatch.setattr(tokens, "BATCH_CHARACTERS", 1)
    assert_same(pickle.loads(pickle.dumps(model)).analyse(reviews), together)


def test_a_text_in_no_language_or_another_gets_no_polarity(fitted):
    texts = ["", "😀👍", None, "Le service était horrible et le restaurant vraiment trop cher."]
    analysis = fitted[0].analyse(reviews_of(texts)[0])
    assert np.isnan(analysis.polarity).all()
    assert np.isnan(analysis.mentions.polarity).all()
    assert not analysis.topics.any()


@pytest.mark.parametrize("filling", ["The staff were rude. ", "rude staff ", "x", "<a ", "é"])
def test_a_review_of_a_megabyte_has_a_short_quote(fitted, filling):
    text = "The staff were rude " + filling * (2**20 // len(filling))
    mentions = fitted[0].analyse(reviews_of([text])[0]).mentions
    assert 0 < (mentions.quote_stop - mentions.quote_start).max() <= 600


@pytest.mark.parametrize(
    "texts", [[], [""], ["😀"] * 5, ["The pool."] * 5, ["Sehr schönes Zimmer, gerne wieder"] * 5]
)
def test_a_model_of_next_to_nothing_still_judges_english(texts):
    model = TextModel()
    assert len(model.fit_analyse(*reviews_of(texts)).polarity) == len(texts)
    assert np.sign(model.analyse(reviews_of(["A lovely room.", "A dirty room."])[0]).polarity).tolist() == [
        1,
        -1,
    ]
