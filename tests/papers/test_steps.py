"""The nightly steps, on a real database."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from models_ml.recommender import Unsupported
from nextstay.database.facts import recall, remember
from nextstay.night import Night
from nextstay.settings.papers import MODELS
from nextstay.steps import clusters, papers

LISTS = "select * from recs.model_recommendations"


def stored(night, table):
    return night.database.frame(f"select * from nextstay_releases.{table} order by 1, 2, 3")


def metrics(night, model):
    rows = night.database.rows(
        "select metric, value from nextstay_state.model_metrics where model = %(m)s", m=model
    )
    return {row["metric"]: row["value"] for row in rows}


def with_history(night, history):
    changed = Night(night.home, night.release_id)
    changed.history = history
    return changed


@pytest.fixture(scope="module")
def trained(new_night):
    """Clustered on demographics alone, with every model's lists made current."""
    night = new_night()
    night.history = night.bare_history
    clusters.assign(night)
    for name in MODELS:
        papers.train(night, name)
    night.database.execute("update nextstay_state.pointer set release_id = %(id)s", id=night.release_id)
    return night


@pytest.fixture
def copy(trained, new_home):
    return with_history(Night(new_home(like=trained.home), trained.release_id), trained.history)


def test_every_model_lists_ten_new_hotels_for_every_guest(trained):
    lists, stays = trained.database.frame(LISTS), trained.database.frame("select * from recs.stays")
    by_list = lists.groupby(["model", "guest_id"])
    assert by_list.ngroups == len(MODELS) * trained.history.n_guests
    assert (by_list["hotel_id"].nunique() == 10).all()
    assert (by_list["rank"].sum() == 55).all()
    assert lists["predicted_rating"].between(1, 5).all()
    assert lists.merge(stays, on=["guest_id", "hotel_id"]).empty


def test_each_model_reports_its_backtest_and_how_often_it_fell_back(trained):
    fallbacks = trained.database.frame(LISTS).groupby("model")["is_fallback"].mean()
    for name in MODELS:
        figures = metrics(trained, name)
        assert figures["fallback_share_of_places"] == pytest.approx(fallbacks[name])
        assert figures["ndcg_destination"] > 0
    assert set(trained.tracker.children(trained.mlflow_run.run_id).values()) == {*MODELS, "clusters"}


@pytest.mark.parametrize("model", ["nmf", "als_pwra"])
def test_the_stored_factors_give_the_stored_ratings(trained, model):
    guests, hotels, lists, owners = (
        stored(trained, table).query("model == @model", local_dict={"model": model})
        for table in ("guest_factors", "hotel_factors", "model_lists", "guest_model_lists")
    )
    lists = lists.set_index("list").loc[np.concatenate(owners.sort_values("block")["lists"].tolist())]
    products = np.stack(guests["factors"]) @ np.stack(hotels["factors"]).T
    listed = np.take_along_axis(products, np.stack(lists["hotels"]), axis=1)
    assert np.allclose(listed.clip(1, 5), np.stack(lists["predicted_ratings"]), atol=0.0051)


def test_clusters_and_value_tiers_are_in_recs(trained):
    sizes = trained.database.frame("select cluster from recs.guests")["cluster"].value_counts()
    described = trained.database.frame("select * from recs.clusters").set_index("cluster")
    assert described["guest_count"].to_dict() == sizes.to_dict()
    assert len(described) == 4
    hotels = trained.database.frame("select value_tier, mean_rating from recs.hotels")
    ratings = hotels.groupby("value_tier")["mean_rating"].mean()
    assert ratings["good value"] > ratings["poor value"]


def test_a_withdrawn_hotel_leaves_the_lists_at_once_and_is_replaced_by_the_next_run(copy):
    query = f"{LISTS} where model = 'nmf' and guest_id = 'own:G00001' order by rank"
    before = copy.database.frame(query)["hotel_id"].tolist()
    copy.database.execute("insert into nextstay_state.withdrawals values (%(id)s)", id=before[0])
    after = copy.database.frame(query)
    assert (after["hotel_id"].tolist(), after["rank"].tolist()) == (before[1:], list(range(1, 10)))
    papers.train(copy, "nmf")
    refilled = copy.database.frame(query)["hotel_id"].tolist()
    assert (refilled[:9], len(refilled)) == (before[1:], 10)


def test_running_a_step_again_changes_nothing(copy):
    before = copy.database.frame(f"{LISTS} order by 1, 2, 3")
    clusters.assign(copy)
    papers.train(copy, "composite")
    pd.testing.assert_frame_equal(copy.database.frame(f"{LISTS} order by 1, 2, 3"), before)


def test_the_backtest_ignores_todays_clusters(copy):
    before, lists = metrics(copy, "nmf"), stored(copy, "model_lists")
    copy.database.execute("update nextstay_releases.guest_clusters set cluster = mod(guest, 2)")
    papers.train(copy, "nmf")
    assert metrics(copy, "nmf")["rmse"] == before["rmse"]
    assert not stored(copy, "model_lists").equals(lists)


def test_a_short_catalogue_gives_short_lists(copy):
    history = copy.history
    hotels = history.hotels.assign(is_listed=np.arange(history.n_hotels) < 3)
    papers.train(with_history(copy, replace(history, hotels=hotels)), "item_cf")
    assert copy.database.frame(f"{LISTS} where model = 'item_cf'")["rank"].max() == 3


def test_without_ratings_a_model_says_why_it_is_skipped(copy):
    unrated = replace(copy.history, stays=copy.history.stays.assign(rating=np.nan))
    with pytest.raises(Unsupported, match="no named guest has rated"):
        papers.train(with_history(copy, unrated), "user_cf")


def test_the_weekly_gap_statistic_sets_the_next_nights_clusters(copy, monkeypatch):
    monkeypatch.setattr("models_ml.clustering.gap.SAMPLE", 60)
    kind = np.arange(copy.history.n_guests) % 2
    guests = copy.history.guests.assign(age=20 + 50 * kind, country=kind.astype(str), gender=kind.astype(str))
    night = with_history(copy, replace(copy.history, guests=guests))
    clusters.tune(night)
    assert recall(night.database, clusters.TUNED_CLUSTERS) == 2
    remember(night.database, clusters.TUNED_CLUSTERS, 3)
    clusters.assign(copy)
    assert len(stored(copy, "clusters")) == 3
