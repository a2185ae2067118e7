from dataclasses import dataclass, replace
from datetime import date

import numpy as np
import pandas as pd
import pytest

from models_ml.backtest import Backtest, backtest_day, interval
from models_ml.baselines import Offsets, RecentPopularity
from models_ml.history import UNKNOWN, History


def history(rows, destinations=(0, 0, 0, 1)):
    stays = pd.DataFrame(rows, columns=["guest", "hotel", "day", "rating"]).astype({"rating": float})
    stays = stays.assign(
        day=pd.to_datetime(stays["day"]),
        booked_on=pd.NaT,
        is_reviewed=True,
        is_booked=False,
        source=0,
        trip_type=None,
    )
    hotels = pd.DataFrame({"destination": destinations, "is_listed": True})
    return History(hotels, pd.DataFrame(index=range(3)), stays, pd.DataFrame({"value": stays["rating"]}))


@dataclass
class Fixed:
    scores: tuple

    def score(self, guests):
        return np.tile(np.array(self.scores, float), (len(guests), 1))


def test_popularity_halves_with_each_half_life_and_ignores_dislikes():
    rows = [
        (0, 0, "2024-01-10", 5),
        (1, 1, "2024-01-20", 4),
        (2, 1, "2024-01-20", None),
        (2, 2, "2024-01-20", 3),
    ]
    scores = RecentPopularity(half_life=10).fit(history(rows)).score(np.array([UNKNOWN]))
    assert scores[0] / scores[0, 1] == pytest.approx([0.25, 1, 0, 0])


def test_offsets_solve_the_ridge_regression():
    rows = [(0, 0, None, 5), (0, 1, None, 4), (1, 0, None, 3), (1, 2, None, 1), (UNKNOWN, 2, None, 2)]
    guests, hotels, _, ratings = map(np.array, zip(*rows, strict=True))
    design = np.hstack([guests[:, None] == np.arange(3), hotels[:, None] == np.arange(4)]).astype(float)
    offsets = np.linalg.solve(design.T @ design + 2 * np.eye(7), design.T @ (ratings - 3))

    model = Offsets(guest_penalty=2, hotel_penalty=2, sweeps=50).fit(history(rows))
    assert model.predict(guests, hotels) == pytest.approx(3 + design @ offsets)


def test_a_query_is_ranked_among_hotels_new_to_the_guest():
    past = [(0, 0, "2024-01-01", 5), *((UNKNOWN, hotel, "2024-01-01", 3) for hotel in (1, 2, 3))]
    later = [
        (0, 2, "2024-02-01", 4),
        (0, 0, "2024-02-02", 5),  # not new to them
        (0, 1, "2024-02-03", 2),  # not liked
        (1, 1, "2024-02-03", 5),  # not a returning guest
        (0, 3, "2024-05-01", 5),  # after the quarter
    ]
    backtest = Backtest.at(history(past + later), date(2024, 2, 1))
    figures = backtest.measure(Fixed((9, 3, 2, 5)))

    assert (len(backtest.queries), len(backtest.ratings)) == (1, 3)
    assert figures["ndcg_destination"] == pytest.approx(1 / np.log2(3))
    assert figures["ndcg_catalogue"] == pytest.approx(1 / np.log2(4))


def test_a_stay_reviewed_after_the_day_was_only_a_booking_before_it():
    whole = history([(0, 0, "2024-03-01", 1), (1, 1, "2024-03-01", 5), (2, 2, None, 5)])
    whole.stays.loc[0, "booked_on"] = pd.Timestamp("2024-01-15")
    past = whole.before(date(2024, 2, 1))

    assert past.stays[["guest", "is_reviewed"]].to_numpy().tolist() == [[0, False]]
    assert past.stays["rating"].isna().all()
    assert past.criteria.empty
    assert past.today == pd.Timestamp("2024-01-16")


def test_the_backtest_starts_three_months_before_the_day_after_the_newest_review():
    rows = [(0, 0, day, 5) for day in pd.date_range("2008-01-01", "2008-09-30")]
    assert backtest_day(history(rows)) == date(2008, 7, 1)
    assert backtest_day(history(rows[-100:])) is None


def test_the_interval_agrees_with_the_normal_one():
    values = np.random.default_rng(0).random(4000) < 0.3
    margin = 1.96 * values.std() / np.sqrt(len(values))
    assert interval(values.astype(float)) == pytest.approx(
        (values.mean() - margin, values.mean() + margin), abs=0.002
    )


@pytest.mark.parametrize(
    ("arrivals", "taken_on", "today"),
    [
        (["2024-05-30", "2024-08-01"], date(2024, 6, 1), "2024-05-31"),
        (["2024-05-30"] * 10, date(2026, 1, 1), "2024-05-31"),
        (["2024-05-30"], date(2026, 1, 1), "2024-01-02"),
    ],
)
def test_the_present_follows_the_bookings_once_reviews_have_stopped(arrivals, taken_on, today):
    whole = history([(0, 0, "2024-01-01", 5)] * 20 + [(1, 1, day, None) for day in arrivals])
    whole.stays["is_reviewed"] = whole.stays["rating"].notna()
    assert replace(whole, taken_on=taken_on).today == pd.Timestamp(today)


def test_a_site_without_destinations_is_tested_too():
    rows = [(0, 0, "2024-01-01", 5), (1, 1, "2024-01-01", 5), (0, 1, "2024-02-01", 5)]
    assert len(Backtest.at(history(rows, [UNKNOWN] * 4), date(2024, 2, 1)).queries) == 1


def test_a_syndicated_copy_is_a_visit_but_no_vote():
    whole = history([(0, 0, "2024-01-01", 1), (1, 0, "2024-01-01", None)])
    whole.stays.loc[1, "is_reviewed"] = False
    assert (whole.is_choice.tolist(), whole.visited[1, 0]) == ([False, False], True)
