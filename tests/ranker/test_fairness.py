"""Neither a burst of new accounts nor a generous source should move a hotel."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from models_ml.bursts import find_bursts
from models_ml.history import UNKNOWN
from models_ml.ranker import evidence
from models_ml.ranker.model import Ranker
from models_ml.source_offsets import level_sources, source_offsets
from tests.ranker.sites import site, with_newcomers

SITE = replace(site(), text=None)


def ranks(ranker):
    return pd.Series(ranker.score(np.array([UNKNOWN]))[0]).rank(ascending=False)


def test_ordinary_reviews_are_not_flagged():
    assert find_bursts(SITE).empty


@pytest.mark.parametrize(("rating", "kind", "days"), [(5, "praise", 14), (1, "abuse", 14), (4, "praise", 50)])
def test_a_burst_from_new_accounts_is_flagged_and_counts_for_a_few_reviews(rating, kind, days):
    attacked = with_newcomers(SITE, hotel=7, reviews=150, rating=rating, days=days)
    bursts = find_bursts(attacked)
    assert set(attacked.stays.index[-150:]) <= set(bursts.index)
    assert set(attacked.stays.loc[bursts.index, "hotel"]) == {7}
    assert set(bursts["kind"]) == {kind}
    assert bursts["weight"].sum() < 10


def test_reviews_tied_to_bookings_are_exempt():
    assert find_bursts(with_newcomers(SITE, hotel=7, reviews=150, rating=5, is_booked=True)).empty


def test_a_rush_that_brings_the_usual_mix_of_reviews_is_no_burst():
    rush = with_newcomers(SITE, hotel=7, reviews=150, rating=np.tile([5, 3, 3, 3, 3, 3], 25))
    assert find_bursts(rush).empty


def test_the_newest_reviews_of_a_busy_hotel_are_no_burst():
    hotels = np.repeat(np.arange(60), 50)
    ages = np.tile(np.arange(50), 60) * np.geomspace(0.3, 14, 60)[hotels] // 1
    stays = SITE.stays.assign(hotel=hotels, rating=5, day=SITE.today - pd.to_timedelta(ages, "D"))
    assert find_bursts(replace(SITE, stays=stays.assign(guest=UNKNOWN))).empty


def test_a_burst_that_is_a_hotels_first_reviews_is_flagged():
    attacked = with_newcomers(SITE.only((SITE.stays["hotel"] != 7).to_numpy()), 7, reviews=150, rating=5)
    bursts = find_bursts(attacked)
    assert len(bursts) == 150 and bursts["weight"].sum() < 1


def test_a_season_that_came_last_year_too_is_no_burst():
    twice = with_newcomers(SITE, hotel=7, reviews=300, rating=5)
    twice.stays.loc[twice.stays.index[-150:], "day"] -= pd.Timedelta(days=370)
    assert not find_bursts(twice).index.isin(twice.stays.index[-300:-150]).any()


def test_a_burst_hardly_moves_a_hotel_that_it_would_otherwise_lift_to_the_top(monkeypatch):
    before = ranks(Ranker().fit(SITE))
    hotel = before.sub(45).abs().idxmin()
    attacked = with_newcomers(SITE, hotel, reviews=150, rating=5)
    assert ranks(Ranker().fit(attacked))[hotel] > 35

    monkeypatch.setattr(evidence, "trust", lambda history: np.ones(len(history.stays)))
    assert ranks(Ranker().fit(attacked))[hotel] <= 5


def test_source_offsets_agree_with_a_regression_on_hotels_and_sources():
    source = np.random.default_rng(0).choice(3, len(SITE.stays), p=[0.25, 0.5, 0.25])
    stays = SITE.stays.assign(source=source, rating=SITE.stays["rating"] + np.array([-0.5, 0, 0.3])[source])
    fitted = smf.ols("rating ~ C(hotel) + C(source, Treatment(1))", stays).fit().params.to_numpy()[-2:]
    history = replace(SITE, stays=stays)

    assert source_offsets(history) == pytest.approx([fitted[0], 0, fitted[1]], abs=0.01)
    assert level_sources(history).stays.groupby("source")["rating"].mean().std() < 0.05


def test_a_source_that_only_has_better_hotels_keeps_its_level():
    is_good = SITE.stays.groupby("hotel")["rating"].transform("mean") > 4
    history = replace(SITE, stays=SITE.stays.assign(source=is_good.astype(int)))
    assert source_offsets(history) == pytest.approx([0, 0])
