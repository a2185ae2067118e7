"""What every recommender promises, whatever its method."""

from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest

from models_ml import threads
from models_ml.baselines import Offsets, RecentPopularity
from models_ml.history import UNKNOWN
from models_ml.peers import Ease, ImplicitAls
from models_ml.ranker.model import Ranker
from models_ml.recommender import RatingPredictor, Recommender, Unsupported
from models_ml.top_n import top_n
from nextstay.settings.papers import PapersSettings
from nextstay.steps.papers import configure
from tests.papers.histories import every_pair, history_of, random_history

RECOMMENDERS = {
    "popularity": RecentPopularity(),
    "offsets": Offsets(),
    "ranker": Ranker(),
    "ease": Ease(),
    "implicit_als": ImplicitAls(),
    **configure(PapersSettings()),
}

HISTORY = random_history()
HISTORY.hotels.loc[::7, "is_listed"] = False
EVERYONE = np.r_[np.arange(HISTORY.n_guests), UNKNOWN]


def with_stays(**columns):
    return replace(HISTORY, stays=HISTORY.stays.assign(**columns))


THIN_HISTORIES = {
    "no stays": HISTORY.before(date(2000, 1, 1)),
    "one review": history_of([(0, 0, 5)]),
    "three reviews": history_of([(0, 0, 5), (1, 0, 2), (1, 1, 4)], value=[5, 1, 3]),
    "no guests": replace(with_stays(guest=UNKNOWN), guests=HISTORY.guests[:0]),
    "no ratings": replace(with_stays(rating=np.nan), criteria=HISTORY.criteria[[]]),
    "equal ratings": replace(with_stays(rating=5.0), criteria=HISTORY.criteria * 0 + 5),
    "no dates": with_stays(day=HISTORY.stays["booked_on"]),
    "no text": replace(HISTORY, text=None),
    "one guest": with_stays(guest=0),
    "one hotel": with_stays(hotel=0),
    "no destinations": replace(HISTORY, hotels=HISTORY.hotels.assign(destination=UNKNOWN)),
    "nothing listed": replace(HISTORY, hotels=HISTORY.hotels.assign(is_listed=False)),
}


@pytest.fixture(scope="module", params=RECOMMENDERS)
def unfitted(request):
    return lambda: deepcopy(RECOMMENDERS[request.param])


@pytest.fixture(scope="module")
def model(unfitted):
    return unfitted().fit(HISTORY)


def assert_answers_for_everyone(model, history):
    scores = model.score(np.r_[np.arange(history.n_guests), UNKNOWN])
    assert scores.shape == (history.n_guests + 1, history.n_hotels)
    assert np.isfinite(scores).all()
    if isinstance(model, RatingPredictor):
        guests, hotels = every_pair(history)
        ratings = model.predict(np.r_[guests, UNKNOWN], np.r_[hotels, 0])
        assert ((ratings >= 1) & (ratings <= 5)).all()


def test_it_answers_for_every_guest_and_hotel(model):
    assert isinstance(model, Recommender)
    assert_answers_for_everyone(model, HISTORY)
    assert model.score(np.array([], int)).shape == (0, HISTORY.n_hotels)


def test_a_list_has_distinct_listed_hotels_that_are_new_to_the_guest(model):
    listed = set(np.flatnonzero(HISTORY.hotels["is_listed"]))
    for guest, hotels in zip(EVERYONE, top_n(model, HISTORY, EVERYONE, 5).hotels, strict=True):
        visited = set() if guest == UNKNOWN else set(HISTORY.stays.query("guest == @guest")["hotel"])
        assert len(set(hotels) & listed - visited) == 5


def test_a_guest_without_stays_is_a_stranger(model):
    newcomer, stranger = model.score(np.array([HISTORY.n_guests - 1, UNKNOWN]))
    assert newcomer == pytest.approx(stranger, abs=1e-5)


def test_it_shows_a_stranger_hotels_that_guests_liked(model):
    if isinstance(model, Ease | ImplicitAls):
        pytest.skip("the peers score only from a guest's own stays")
    liked = (HISTORY.stays["rating"] >= 4).groupby(HISTORY.stays["hotel"]).sum()
    assert pd.Series(model.score(np.array([UNKNOWN]))[0]).corr(liked, "spearman") > 0.3


def test_a_guests_scores_do_not_depend_on_who_else_is_scored(model):
    some = np.array([7, UNKNOWN, 3, 7])
    assert model.score(some) == pytest.approx(model.score(EVERYONE)[some], abs=1e-4)


def test_fitting_forgets_an_earlier_fit_and_gives_the_same_on_one_thread(model, unfitted, monkeypatch):
    monkeypatch.setattr(threads.os, "cpu_count", lambda: 1)
    again = unfitted().fit(random_history(guests=40, hotels=25, stays=400, seed=1)).fit(HISTORY)
    assert np.array_equal(again.score(EVERYONE), model.score(EVERYONE))


def test_fitting_leaves_the_history_as_it_was(unfitted):
    history, untouched = random_history(), random_history()
    unfitted().fit(history)
    for table in ("hotels", "guests", "stays", "criteria"):
        pd.testing.assert_frame_equal(getattr(history, table), getattr(untouched, table))


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("lack", THIN_HISTORIES)
def test_on_thin_data_it_answers_or_says_that_it_cannot(unfitted, lack):
    with suppress(Unsupported):
        assert_answers_for_everyone(unfitted().fit(THIN_HISTORIES[lack]), THIN_HISTORIES[lack])
