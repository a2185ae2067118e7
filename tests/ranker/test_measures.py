"""Likeness of texts and of hotels, the list measures, and the peers."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.linear_model import Ridge

from models_ml import peers
from models_ml.history import UNKNOWN
from models_ml.list_measures import ListMeasures, stability
from models_ml.ranker.evidence import Evidence
from models_ml.recommender import Unsupported
from models_ml.similar_hotels import Similarity
from models_ml.text.likeness import Likeness
from tests.ranker.sites import site

SITE = site()


def test_likeness_finds_the_words_that_travel_with_a_guest_and_not_those_of_a_destination():
    stays, rng = SITE.stays, np.random.default_rng(0)
    rates = np.full((len(stays), 25), 0.2)
    rates[stays.index, stays["guest"] % 2] = 2
    rates[stays.index, 2 + stays["hotel"] % 3] = 5
    counts = sparse.csr_array(rng.poisson(rates))
    likeness = Likeness(dimensions=40).fit(counts, stays, SITE.hotels)

    assert set(np.argsort(np.abs(likeness.projection_[:, 0]))[-2:]) == {0, 1}
    assert likeness.transform(sparse.csr_array((1, 25))).tolist() == [[0] * 40]


def test_a_similar_hotel_is_another_listed_one_of_the_same_place_and_style():
    hotels = SITE.hotels.assign(is_listed=SITE.hotels.index >= 6)
    nearest = Similarity(Evidence(replace(SITE, hotels=hotels))).nearest(3).hotels
    own = np.arange(60)[:, None]
    assert (nearest >= 6).all()
    assert (nearest != own).all()
    assert (nearest[:, :1] % 6 == own % 6).mean() > 0.85


def test_of_two_like_hotels_the_closer_is_more_similar():
    hotels = SITE.hotels[:3].assign(destination=0, price=100, latitude=[48, 48.001, 48.09], longitude=2)
    stays = SITE.stays[:3].assign(hotel=range(3), rating=4)
    history = replace(SITE, hotels=hotels, stays=stays, criteria=SITE.criteria[:3][[]], text=None)
    itself, next_door, ten_kilometres = Similarity(Evidence(history)).between(np.array([0]))[0]
    assert itself - next_door == pytest.approx(0, abs=0.01)
    assert itself - ten_kilometres == pytest.approx(0.35 / 4, abs=0.01)


def test_the_list_measures_on_a_worked_example():
    stays = SITE.stays[:15].assign(hotel=[0] * 7 + [1] * 3 + [2] * 5, rating=[5] * 7 + [3] * 8)
    hotels = SITE.hotels[:4].assign(price=np.nan)
    measures = ListMeasures(
        replace(SITE, hotels=hotels, stays=stays, criteria=pd.DataFrame(index=stays.index), text=None)
    )
    lists = np.full((2, 10), UNKNOWN)
    lists[0, :2], lists[1, 0] = [0, 1], 0
    figures = measures.measure(lists)

    assert figures["coverage"] == 2 / 4
    assert figures["novelty"] == pytest.approx((1 + 2 + 1) / 3)
    assert figures["poorly_rated"] == pytest.approx(1 / 3)
    assert figures["diversity"] == pytest.approx(1 - measures.similarity.between(np.array([0]))[0, 1])
    assert stability(lists[:, :2], np.array([[1, 2], [3, UNKNOWN]])) == pytest.approx(1 / 3)


def test_ease_is_a_ridge_regression_of_each_hotel_on_the_others():
    visited = SITE.visited.toarray().astype(float)
    expected = Ridge(20, fit_intercept=False).fit(visited[:, 1:], visited[:, 0]).predict(visited[:5, 1:])
    assert peers.Ease(20).fit(SITE).score(np.arange(5))[:, 0] == pytest.approx(expected, abs=1e-5)


def test_ease_refuses_too_many_hotels(monkeypatch):
    monkeypatch.setattr(peers, "MAX_EASE_HOTELS", 59)
    with pytest.raises(Unsupported, match="stops at 59"):
        peers.Ease().fit(SITE)
