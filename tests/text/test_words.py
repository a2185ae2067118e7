"""From a guest's text to stems: cleaning, tokens, language, spelling and the vocabulary."""

import pickle
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer

from models_ml.text.cleaning import clean
from models_ml.text.spelling import Speller
from models_ml.text.tokens import ABSENT, count, tokenise
from models_ml.text.vocabulary import Vocabulary, stem
from models_ml.text.written import read

any_texts = st.lists(st.text() | st.text("ab .!'<>/@é’😀\n"), max_size=5)


def tokens_of(*texts):
    return tokenise(clean(pd.Series(texts, dtype="str")))


def words_of(text):
    tokens = tokens_of(text)
    return [tokens.words[word] for word in tokens.ids]


def sentences_of(text):
    return [text[start:stop] for start, stop in tokens_of(text).spans]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('A <span class="x">fine</span> bed', ["a", "fine", "bed"]),
        ("see https://example.com/a?b=1 or www.example.com now", ["see", "or", "now"]),
        ("Nice showReview(123456, 'full');", ["nice"]),
        ("Didn’t like the 'ÉTAGE'", ["didn't", "like", "the", "étage"]),
        ("under <5 minutes😀away", ["under", "5", "minutes", "away"]),
    ],
)
def test_only_the_guests_words_are_left(text, words):
    assert words_of(text) == words


@given(any_texts)
def test_cleaning_moves_no_character(texts):
    assert [len(text) for text in clean(pd.Series(texts, dtype="str"))] == [len(text) for text in texts]


def test_a_sentence_is_a_span_of_the_stored_text():
    text = "Café 😀 by St. Mark, i.e. central.It cost $4.50! <b>Why</b> not?\nA title"
    assert sentences_of(text) == [
        "Café 😀 by St. Mark, i.e. central.",
        "It cost $4.50!",
        "Why</b> not?",
        "A title",
    ]


def test_text_without_punctuation_is_cut_into_sentences():
    assert np.diff(tokens_of("word " * 130).sentences).tolist() == [60, 60, 10]


@given(st.lists(st.text("abC1 ,.!\n"), max_size=6))
def test_words_agree_with_a_regular_expression(texts):
    tokens = tokens_of(*texts)
    found = [[tokens.words[word] for word in ids] for ids in np.split(tokens.ids, tokens.texts[1:])[:-1]]
    assert found == [re.findall(r"\w+", text.lower()) for text in texts]


@given(any_texts)
def test_any_text_can_be_read(texts):
    batch = read(pd.DataFrame({"text": pd.Series(texts, dtype="str")}))
    lengths = np.repeat([len(text) for text in texts], np.diff(batch.tokens.text_sentences))
    start, stop = batch.tokens.spans.T
    assert ((start >= 0) & (start < stop) & (stop <= lengths)).all()


def test_languages_are_named_and_never_guessed():
    languages = {
        "Great stay": "en",
        "We walked from Campo Manin to the Rialto in five minutes.": "en",
        "La chambre était très propre et le personnel vraiment aimable.": "fr",
        "Das Zimmer war sauber und das Frühstück sehr reichhaltig.": "de",
        "部屋はとても清潔で、スタッフも親切でした。": "ja",
        "Ottimo": None,
        "😀😀": None,
        "10/10": None,
        "": None,
    }
    found = read(pd.DataFrame({"text": list(languages)})).language
    assert found.astype(object).where(found.notna(), None).tolist() == list(languages.values())


@pytest.mark.parametrize(
    ("word", "spelt"),
    [
        ("resturant", "restaurant"),
        ("restaurnat", "restaurant"),
        ("resturnt", "resturnt"),  # Two edits away.
        ("hostel", "hostel"),  # In the dictionary.
        ("hotek", "hotel"),
        ("hotal", "hotal"),  # So common that it must be a name.
    ],
)
def test_a_misspelling_moves_to_a_far_commoner_word(word, spelt):
    assert Speller({"restaurant": 100, "hotel": 900, "hostel": 5, "hotal": 200}).correct(word) == spelt


def test_counts_of_stems_and_pairs_agree_with_scikit_learn(made_up):
    texts = made_up[0]["text"].head(300).str.replace(r"[^A-Za-z]", " ", regex=True).str[:150]
    tokens = tokenise(texts)
    vocabulary = Vocabulary().fit([tokens], [np.arange(len(texts))])
    names = vocabulary.stems_ + [
        f"{vocabulary.stems_[first]} {vocabulary.stems_[second]}"
        for first, second in zip(*vocabulary.pair_stems, strict=True)
    ]
    stock = CountVectorizer(tokenizer=lambda text: stem(text.split()), token_pattern=None, ngram_range=(1, 2))
    stock.set_params(min_df=10)
    expected = stock.fit_transform(texts).toarray()
    counts = count(vocabulary.encode(tokens).grams, tokens.texts, len(vocabulary)).toarray()
    ours = counts[:, [names.index(name) for name in stock.get_feature_names_out()]]
    # Ours also counts the odd misspelling, made here by cutting a word short.
    assert (ours >= expected).all()
    assert (ours == expected).mean() > 0.999


def test_the_vocabulary_keeps_nothing_that_only_two_guests_wrote():
    tokens = tokens_of(*["ask for zebulon"] * 8, "for ask", "ask, for", "for")
    vocabulary = Vocabulary().fit([tokens], [np.array([0, 0, 0, 0, 1, 1, 1, 1, 0, 2, 3])])
    assert vocabulary.number(["zebulon"]).tolist() == [ABSENT]
    assert b"zebulon" not in pickle.dumps(vocabulary)
    assert [[vocabulary.stems_[part[0]] for part in vocabulary.pair_stems]] == [["ask", "for"]]
    assert len(vocabulary.pairs_) == 1
