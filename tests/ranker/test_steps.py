"""What changes after a release is made, what a thin site gets, and the commands around the ranker."""

import re
from datetime import date

import numpy as np
import pandas as pd
import pytest

from models_ml.ranker import tuning
from nextstay.evaluation import backtest_from
from nextstay.made_up import MadeUp
from nextstay.steps import ranker
from nextstay.steps.ranker.training import configured
from tests.homes import nextstay, start_night
from tests.ranker.serving import recommend, serve

GUEST = "own:G00001"


def nightly(database):
    return database.frame("select rank, hotel_id from recs.recommendations where guest_id = %(id)s", id=GUEST)


def served_from(home, folder, **tables):
    for name, table in tables.items():
        table.to_csv(folder / f"{name}.csv", index=False)
    nextstay(home, "add", folder)
    serve(start_night(home))
    return home.database


def test_a_withdrawal_under_an_alias_acts_at_once_and_a_spare_steps_in(own_served):
    database = own_served.database
    best = nightly(database)["hotel_id"][0]
    database.execute(
        "insert into nextstay_releases.hotel_ids "
        "select release_id, 'other:1', hotel from nextstay_releases.hotels where hotel_id = %(best)s;"
        "insert into nextstay_state.withdrawals values ('other:1')",
        best=best,
    )
    after = nightly(database)

    assert after["rank"].tolist() == list(range(1, 11))
    assert after["hotel_id"].tolist() == recommend(database, GUEST)["hotel_id"].tolist()
    assert best not in set(after["hotel_id"])
    assert (
        database.value("select count(*) from recs.similar_hotels where similar_hotel_id = %(id)s", id=best)
        == 0
    )
    assert recommend(database, liked=["other:1"]).equals(recommend(database, liked=[best]))
    for function in ("predict", "explain"):
        query = f"select * from recs.{function}(null, %(id)s)"
        assert database.rows(query, id="other:1") == database.rows(query, id=best)


def test_a_list_stays_whole_however_many_hotels_are_withdrawn(own_served):
    database = own_served.database
    database.execute(
        "insert into nextstay_state.withdrawals select hotel_id from recs.recommend(%(id)s)", id=GUEST
    )
    expected = recommend(database, GUEST)["hotel_id"].tolist()
    assert nightly(database)["hotel_id"].tolist() == expected

    for shard in range(3):
        ranker.list_hotels(own_served, shard, 3)
    withdrawn_but_stored = (
        "select count(*) from nextstay_releases.ranker_lists, nextstay_releases.withdrawn_hotels "
        "where hotel = any(hotels)"
    )
    assert database.value(withdrawn_but_stored) == 0
    assert nightly(database)["hotel_id"].tolist() == expected


def test_an_erased_guest_gets_a_strangers_list(own_served):
    nextstay(own_served.home, "forget", GUEST, "--yes")
    assert nightly(own_served.database).empty
    assert recommend(own_served.database, GUEST).equals(recommend(own_served.database))


def test_the_lists_do_not_depend_on_the_number_of_shards(served, own_served):
    own_served.database.execute("delete from nextstay_releases.ranker_lists")
    ranker.list_hotels(own_served, 0, 1)
    query = "select * from recs.recommendations order by guest_id, rank"
    assert own_served.database.table(query) == served.database.table(query)


def test_a_burst_is_listed_in_flags_and_stays_among_the_reviews(home, tmp_path):
    reviews = MadeUp(reviews=1000).tables()["reviews"][["hotel_id", "guest_id", "date", "rating"]]
    burst = pd.DataFrame({"hotel_id": "H5", "guest_id": [f"new{n}" for n in range(40)], "rating": 5})
    database = served_from(
        home, tmp_path, reviews=pd.concat([reviews, burst.assign(date=reviews["date"].max())])
    )
    flags = database.frame("select flags.* from recs.flags inner join recs.reviews using (review_id)")

    assert set("own:" + burst["guest_id"]) <= set(flags["guest_id"])
    assert set(flags["hotel_id"]) == {"own:H5"}
    assert re.match(r"One of 4\d reviews of praise from new accounts", flags["reason"][0])


def test_three_bare_reviews_and_a_hotel_without_any_still_give_a_strangers_list(home, tmp_path):
    database = served_from(
        home,
        tmp_path,
        reviews=pd.DataFrame(
            {"hotel_id": ["a", "b", "b"], "text": ["Fine stay.", "Lovely pool.", "Good food."]}
        ),
        hotels=pd.DataFrame({"hotel_id": ["c"], "hotel": "New Inn", "hotel_class": 4, "price": 120}),
    )
    listed = recommend(database)
    assert listed["hotel_key"].tolist() == ["b", "a", "c"]
    assert listed["reason"].tolist() == [
        "Chosen by 2 guests; 2 reviews",
        "1 review",
        "No reviews yet; 4-star, about 120 a night",
    ]
    assert listed["expected_rating"].isna().all()


def test_tuned_parameters_reach_the_next_night(own_served, monkeypatch):
    monkeypatch.setattr(tuning, "GRID", {"penalty": (5,)})
    own_served.database.execute(
        """insert into nextstay_state.facts values ('ranker_parameters', '{"penalty": 1000000}')"""
    )
    assert configured(own_served).penalty == 1e6
    assert ranker.tune(own_served).startswith("2 trials")
    assert configured(own_served).penalty == 5


def test_evaluate_repeats_the_releases_figure_beside_the_peers(own_served):
    printed = nextstay(own_served.home, "evaluate").stdout
    logged = own_served.database.value(
        "select value from nextstay_state.model_metrics where model = 'ranker' "
        "and metric = 'ndcg_destination'"
    )
    figures = dict(re.findall(r"(?m)^(\w+) +([\d.]+) \(", printed))
    assert figures.keys() == {"ranker", "popularity", "offsets", "implicit_als", "ease"}
    assert figures["ranker"] == f"{logged:.3f}"
    assert "kept next night" in printed
    assert (
        "Choose another day" in nextstay(own_served.home, "evaluate", "--from", "1999-01-01", status=1).stderr
    )


def test_an_earlier_backtest_learns_nothing_from_later_texts(own_served):
    day = date(2025, 10, 1)
    before = backtest_from(own_served, day)[1].past.text
    own_served.database.execute(
        "update nextstay_raw.reviews set text = 'Dirty noisy room.' where reviewed_on >= %(day)s", day=day
    )
    after = backtest_from(own_served, day)[1].past.text

    assert np.array_equal(after.vectors, before.vectors)
    assert after.by_stay.equals(before.by_stay)
    assert before.vectors != pytest.approx(own_served.history.before(day).text.vectors)
