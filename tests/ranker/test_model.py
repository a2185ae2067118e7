from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from models_ml.backtest import Backtest, backtest_day
from models_ml.baselines import Offsets, RecentPopularity
from models_ml.history import UNKNOWN
from models_ml.ranker import examples, tuning
from models_ml.ranker.audience import Audience
from models_ml.ranker.model import Ranker
from tests.ranker.sites import site

DAY = date(2023, 10, 1)
SITE = site()
BACKTEST = Backtest.at(SITE, DAY)
EVERYONE = np.r_[np.arange(SITE.n_guests), UNKNOWN]


@pytest.fixture(scope="module")
def ranker():
    return Ranker().fit(BACKTEST.past)


def preference_for_even_hotels(ranker, guests):
    scores = ranker.score(np.asarray(guests)) - ranker.score(np.array([UNKNOWN]))
    return scores[:, ::2].mean(1) - scores[:, 1::2].mean(1)


def test_it_ranks_better_than_popularity_and_rates_better_than_rounded_offsets(ranker):
    ours, popularity = BACKTEST.measure(ranker), BACKTEST.measure(RecentPopularity().fit(BACKTEST.past))
    assert ours["ndcg_destination_low"] > popularity["ndcg_destination_high"]
    assert ours["mae"] < BACKTEST.measure(Offsets().fit(BACKTEST.past))["mae"]


def test_changing_every_later_review_changes_no_feature_and_no_weight(ranker):
    later, rng = (SITE.stays["day"] >= str(DAY)).to_numpy(), np.random.default_rng(1)
    other = site(seed=1)
    stays, criteria = SITE.stays.copy(), SITE.criteria.assign(spa=np.where(later, 5, np.nan))
    changed = ["guest", "hotel", "rating"]
    stays.loc[later, changed] = other.stays.loc[later, changed]
    stays.loc[later, "source"] = 1
    stays.loc[later, "day"] += pd.to_timedelta(rng.integers(400, size=later.sum()), "D")
    criteria.loc[later, "value"] = 1
    text = replace(
        SITE.text,
        by_stay=SITE.text.by_stay.mask(np.c_[later, later], other.text.by_stay),
        aspects=SITE.text.aspects.mask(later[:, None], other.text.aspects),
        vectors=np.where(later[:, None], other.text.vectors, SITE.text.vectors),
        terms=sparse.csr_array(
            np.where(later[:, None], other.text.terms.toarray(), SITE.text.terms.toarray())
        ),
    )
    again = Ranker().fit(Backtest.at(replace(SITE, stays=stays, criteria=criteria, text=text), DAY).past)

    assert again.weights_ == ranker.weights_
    assert np.array_equal(again.scorer_.hotels.options, ranker.scorer_.hotels.options)
    assert np.array_equal(again.score(EVERYONE), ranker.score(EVERYONE))
    assert all(map(np.array_equal, again.odds_, ranker.odds_))


def test_refreshing_keeps_the_weights_and_takes_in_the_new_stays(ranker):
    newcomer = np.setdiff1d(SITE.stays["guest"], BACKTEST.past.stays["guest"])[:1]
    refreshed = Ranker().fit(BACKTEST.past).refresh(SITE)
    assert refreshed.weights_ == ranker.weights_
    assert preference_for_even_hotels(ranker, newcomer) == 0
    assert preference_for_even_hotels(refreshed, newcomer) != 0


def test_the_hotels_of_a_destination_share_its_chance(ranker):
    scorer = ranker.scorer_
    chances = pd.DataFrame(np.exp(ranker.score(EVERYONE)).T).groupby(scorer.destination).sum()
    expected = np.exp(scorer.destinations.scores(EVERYONE, scorer.seeds[EVERYONE]))[:3]
    assert chances.to_numpy() == pytest.approx(expected, rel=1e-5)


def test_a_guest_with_bookings_and_no_review_gets_hotels_of_the_same_style(ranker):
    booked = SITE.stays["guest"] < 40
    stays = SITE.stays.assign(booked_on=SITE.stays["day"].where(booked), is_booked=booked)
    stays.loc[booked, "day"] = pd.Timestamp("2030-01-01")
    past = replace(SITE, stays=stays).before(DAY)
    guests = past.stays.query("guest < 40").groupby("guest")["hotel"].agg(lambda hotels: (hotels % 2).mean())
    preferences = pd.Series(preference_for_even_hotels(Ranker().fit(past), guests.index), guests.index)

    assert not past.stays.query("guest < 40")["is_reviewed"].any()
    assert preferences[guests == 0].min() > 0 > preferences[guests == 1].max()


def test_a_hotel_with_no_review_is_rated_from_its_price_and_ranked_below_known_ones():
    hotels = SITE.hotels.reindex(range(62)).ffill().astype({"destination": int, "is_listed": bool})
    hotels.loc[[60, 61], "price"] = [60, 170]
    ranker = Ranker().fit(replace(SITE, hotels=hotels))
    cheap, dear = ranker.predict(np.full(2, UNKNOWN), np.array([60, 61]))
    scores = ranker.score(np.array([UNKNOWN]))[0]

    assert cheap + 0.5 < dear
    assert scores[60:].max() < np.median(scores)


def test_with_too_few_stays_to_learn_from_a_stranger_gets_the_popular_hotels():
    few = site(stays=50, hotels=12)
    ranker = Ranker().fit(replace(few, hotels=few.hotels.assign(destination=0)))
    stranger = np.array([UNKNOWN])
    popularity = pd.Series(RecentPopularity().fit(few).score(stranger)[0])
    assert ranker.weights_ == {}
    assert popularity.corr(pd.Series(ranker.score(stranger)[0]), "spearman") > 0.95


def test_without_dates_it_still_learns_from_held_out_stays():
    undated = replace(SITE, stays=SITE.stays.assign(day=SITE.stays["booked_on"]))
    ranker = Ranker().fit(undated)
    assert ranker.weights_["your_reviews.fit"] > 0
    assert (np.sign(preference_for_even_hotels(ranker, range(900))) == np.tile([1, -1], 450)).mean() > 0.85


def test_sampling_the_rivals_leaves_the_ranking_as_good(ranker, monkeypatch):
    monkeypatch.setattr(examples, "MAX_RIVALS", 8)
    sampled = Ranker().fit(BACKTEST.past)
    assert sampled.weights_ != ranker.weights_
    assert BACKTEST.measure(sampled)["ndcg_destination"] == pytest.approx(
        BACKTEST.measure(ranker)["ndcg_destination"], abs=0.02
    )


def test_confidence_is_the_share_who_liked_the_hotel():
    backtest = Backtest.at(site(stays=30_000, guests=9000), DAY)
    guests, hotels, ratings, _ = (column.to_numpy() for _, column in backtest.ratings.items())
    ranker = Ranker(quarters=3).fit(backtest.past)
    confidence = pd.Series(ranker.predict_confidence(guests, hotels))
    gaps = (confidence - (ratings >= 4)).groupby(pd.qcut(confidence, 10)).mean().abs()

    assert confidence.std() > 0.15
    assert gaps.max() < 0.07  # about three standard errors of a bin
    assert backtest.calibration_error(ranker) == pytest.approx(gaps.max(), abs=0.005)


def test_tuning_drops_a_bad_parameter_and_leaves_a_fixed_one(monkeypatch):
    monkeypatch.setattr(tuning, "GRID", {"ridge": (0.7, 1e6), "quarters": (1,)})
    best, trials = tuning.search(
        Ranker(quarters=2, ridge=1e3), Backtest.at(SITE, backtest_day(SITE)), fixed={"quarters"}
    )
    assert (best.ridge, best.quarters) == (0.7, 2)
    assert trials["is_accepted"].tolist() == [True, True, False]


def test_confidence_on_a_scale_of_ten_is_the_share_who_gave_eight_or_more():
    marks = np.random.default_rng(0).choice([6, 7, 7, 8, 9], len(SITE.stays))
    ranker = Ranker().fit(replace(SITE, stays=SITE.stays.assign(rating=1 + (marks - 1) * 4 / 9)))
    confidence = ranker.predict_confidence(SITE.stays["guest"].to_numpy(), SITE.stays["hotel"].to_numpy())
    assert confidence.mean() == pytest.approx(np.mean(marks >= 8), abs=0.03)


def test_with_as_many_undated_reviews_of_each_hotel_the_best_rated_come_first():
    stays = SITE.stays.groupby("hotel").head(24).groupby("hotel").filter(lambda own: len(own) == 24)
    sample = replace(SITE.only(stays.index.to_numpy()), text=None, hotels=SITE.hotels.assign(price=np.nan))
    ranker = Ranker().fit(replace(sample, stays=stays.assign(guest=UNKNOWN, day=stays["booked_on"])))
    means = stays.groupby("hotel")["rating"].mean()
    assert means.corr(pd.Series(ranker.score(np.array([UNKNOWN]))[0]), "spearman") > 0.8


def test_no_reason_starts_from_a_hotel_that_let_the_guest_down(ranker):
    best = BACKTEST.past.stays.groupby(["guest", "hotel"])["rating"].max().reset_index()
    seeds = Audience.of_guests(ranker.evidence_, np.arange(SITE.n_guests)).fond_seeds
    assert np.array_equal(seeds[best["guest"], best["hotel"]] > 0, best["rating"] > 2)
