from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from models_ml.text.hotel_aspects import hotel_aspects
from models_ml.text.model import TextModel
from tests.text.made_up_reviews import reviews_of


def said(model, text, **columns):
    """Each aspect that the text mentions, with the sign of its polarity and its quote."""
    mentions = model.analyse(reviews_of([text], **columns)[0]).mentions
    return {
        aspect: (np.sign(polarity), text[start:stop])
        for aspect, polarity, start, stop, _ in zip(
            model.aspects, *(part[0] for part in mentions), strict=True
        )
        if not np.isnan(polarity)
    }


def test_the_two_halves_of_a_sentence_are_judged_apart(fitted):
    sentence = "The breakfast was delicious but the staff were rude."
    assert said(fitted[0], f"We came in May. {sentence}") == {
        "food": (1, sentence),
        "service": (-1, sentence),
    }


def test_a_pair_of_words_outranks_each_alone(fitted):
    assert said(fitted[0], "We ordered room service twice.").keys() == {"food"}


def test_the_quote_is_the_sentence_that_agrees_with_the_review(fitted):
    best = "The staff were friendly and helpful from the moment that we arrived."
    text = f"We came in May. One porter was slow. {best} Great service."
    assert said(fitted[0], text) == {"service": (1, best)}


def test_what_a_guest_filed_under_disliked_is_negative(fitted):
    found = said(fitted[0], "The location\nThe breakfast", liked_from=0, disliked_from=13)
    assert found == {"location": (1, "The location"), "food": (-1, "The breakfast")}


def test_an_aspect_of_ones_own_is_found_though_no_review_has_named_it_yet():
    model = TextModel({"pets": ["Dog", "cat-flap"]})
    model.fit_analyse(*reviews_of(["A fine hotel."]))
    assert said(model, "Our dogs loved it.") == {"pets": (1, "Our dogs loved it.")}
    assert said(model, "The cat flap was broken.") == {"pets": (-1, "The cat flap was broken.")}
    assert said(model, "We saw a cat.") == {}


def summary(hotels, polarities, quotability=1.0, criteria=None):
    _, history = reviews_of([""] * len(hotels), hotels=hotels, criteria=criteria, is_reviewed=True)
    # Erasure leaves gaps in the stays' numbers.
    stays = pd.Index(np.arange(len(hotels)) * 10)
    history = replace(history, stays=history.stays.set_axis(stays), criteria=history.criteria.set_axis(stays))
    weights = np.broadcast_to(np.reshape(quotability, (-1, 1)), (len(hotels), 1))
    return hotel_aspects(history, pd.DataFrame({"food": polarities}, stays), weights).set_index(
        ["hotel", "aspect"]
    )


def test_few_mentions_shrink_a_figure_toward_the_mean():
    table = summary([0] + [1] * 9 + [2], [-1] + [0.5] * 9 + [np.nan])
    assert table["mentions"].tolist() == [1, 9]
    assert table["polarity"].tolist() == pytest.approx([(-1 + 5 * 0.35) / 6, (4.5 + 5 * 0.35) / 14])


def test_a_hotels_quote_is_well_put_and_on_the_side_of_the_majority():
    table = summary([0, 0, 0, 0, 1, 1], [-0.6, -0.6, 0.7, -0.5, 0.8, 0.8], [0.1, 0.8, 1, 0.1, 0.2, 0.9])
    assert table["quote_stay"].tolist() == [10, 50]


def test_a_hotels_quote_does_not_contradict_its_figure():
    table = summary([0] * 3 + [1] * 20, [-0.3, -0.3, 0.9] + [0.9] * 20)
    assert table["polarity"].iloc[0] > 0 and table["quote_stay"].iloc[0] == 20


def test_a_criterion_gives_a_rating_even_where_nobody_wrote_of_it():
    table = summary(
        [0, 0, 1], [0.2, np.nan, np.nan], criteria={"food": [5, 2, 4], "wifi": [np.nan, 1, np.nan]}
    )
    assert table["rating"].to_dict() == {(0, "food"): 3.5, (1, "food"): 4, (0, "wifi"): 1}
    assert table["mentions"].tolist() == [1, 0, 0]
