from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from kmodes.kprototypes import KPrototypes
from sklearn.metrics import adjusted_rand_score

from models_ml.clustering.description import describe
from models_ml.clustering.gap import best_k, gap_curve
from models_ml.clustering.prototypes import Prototypes, cluster_guests
from models_ml.clustering.traits import MISSING, Traits
from models_ml.clustering.value_tiers import value_tiers
from models_ml.recommender import Unsupported
from tests.papers.histories import history_of, random_history


def planted(k, size=120, noise=0.3):
    rng = np.random.default_rng(0)
    groups = np.arange(size) % k
    categories = np.where(rng.random(size) < 0.8, groups, rng.integers(k, size=size))
    return Traits(4 * np.eye(5)[groups] + rng.normal(0, noise, (size, 5)), categories[:, None]), groups


def test_a_sample_loses_nothing_against_kmodes_on_every_guest():
    traits, _ = planted(3, size=600, noise=1)
    peer = KPrototypes(3, n_init=2, random_state=0).fit(
        np.c_[traits.numbers, traits.categories], categorical=[5]
    )
    ours = Prototypes(3, sample=200, gamma=peer.gamma).fit(traits)
    assert adjusted_rand_score(peer.labels_, ours.assign(traits)) > 0.98
    assert ours.cost(traits) == pytest.approx(peer.cost_, rel=0.03)
    assert Prototypes(3).fit(traits).cost(traits) == pytest.approx(peer.cost_)


def test_a_missing_value_is_not_a_category_to_cluster_on():
    traits, groups = planted(2)
    is_silent = np.arange(len(groups)) % 3 > 0
    model = Prototypes(2, gamma=100).fit(
        Traits(traits.numbers, np.c_[groups * 0, np.where(is_silent, MISSING, 7)])
    )
    assert model.prototypes_.categories.tolist() == [[0, 7], [0, 7]]
    unknown = Traits(traits.numbers, np.full((len(groups), 2), MISSING))
    assert adjusted_rand_score(groups, model.assign(unknown)) == 1


def test_a_new_guest_joins_the_nearest_cluster_on_whatever_they_have():
    traits, groups = planted(3)
    model = Prototypes(3).fit(traits.take((groups == 1) | (np.arange(len(groups)) < 60)))
    clusters, no_text = model.assign(traits.take(np.arange(3))), np.full(5, np.nan)
    newcomers = Traits(np.array([no_text, 4 * np.eye(5)[0], no_text]), np.array([[2], [MISSING], [MISSING]]))
    assert model.assign(newcomers).tolist() == [clusters[2], clusters[0], clusters[1]]


def test_demographics_alone_are_enough():
    history = replace(random_history(), text=None)
    is_young = np.arange(history.n_guests) % 2 == 0
    guests = history.guests.assign(age=np.where(is_young, 20, 70), country=np.where(is_young, "PT", "CA"))
    assert adjusted_rand_score(is_young, cluster_guests(replace(history, guests=guests), Prototypes(4))) == 1


def test_guests_of_whom_nothing_is_known_cannot_be_clustered():
    with pytest.raises(Unsupported, match="text or demographics"):
        cluster_guests(replace(random_history(), text=None), Prototypes())


def test_guests_who_have_not_yet_stayed_do_not_shape_the_clusters():
    history = random_history()
    later = pd.DataFrame({"country": ["NO"] * 500, "gender": "female", "age": 30.0})
    crowded = replace(history, guests=pd.concat([history.guests, later], ignore_index=True))
    expected = cluster_guests(history, Prototypes())
    assert (cluster_guests(crowded, Prototypes())[: history.n_guests] == expected).all()


@pytest.mark.parametrize("k", [1, 3, 4])
def test_the_gap_statistic_finds_a_planted_k(k):
    assert best_k(gap_curve(planted(k, size=80)[0], most=5)) == k


def test_the_gap_statistic_names_no_k_beyond_those_tried():
    assert best_k(gap_curve(planted(5, size=80)[0], most=2)) is None


def test_a_description_names_what_sets_the_cluster_apart():
    history = random_history()
    clusters = np.arange(history.n_guests) % 3
    guests = history.guests.assign(country=pd.Series(["NO"] * 3).reindex(history.guests.index))
    guests.loc[clusters == 2, "country"] = "CH"
    described = describe(replace(history, guests=guests), clusters)
    assert described["description"].tolist() == [
        "33% of guests; write more than others about beach, pool",
        "33% of guests; write more than others about museum, metro",
        "33% of guests; write more than others about ski, sauna; country CH for 100% of those known",
    ]


def test_the_lowest_of_three_well_rated_hotels_is_not_poor_value():
    hotels = np.repeat(range(3), 20)
    value = np.where(np.arange(60) % 20 < 5 + 5 * hotels, 5, 4)
    tiers = value_tiers(history_of(np.c_[hotels * 0, hotels, hotels * 0 + 3], value=value))
    assert set(tiers) == {"good value"}


def test_hotels_are_tiered_by_their_ratings_of_value():
    value = np.repeat([5, 1, 3, 5, 1, 5], [20, 20, 20, 15, 15, 2])
    hotels = np.repeat(range(6), [20, 20, 20, 15, 15, 2])
    tiers = value_tiers(history_of(np.c_[hotels * 0, hotels, hotels * 0 + 3], value=value))
    assert tiers.to_dict() == dict(
        enumerate(f"{word} value" for word in ("good", "poor", "fair", "good", "poor"))
    )
