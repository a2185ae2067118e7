from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cosine
from surprise import KNNBasic

from benchmarks.papers import surprise_trainset
from models_ml.factorization.nmf import Nmf
from models_ml.neighbourhood import overlaps
from models_ml.neighbourhood.composite import Composite
from models_ml.neighbourhood.filtering import ItemKnn, MultiCriteriaKnn, UserKnn
from models_ml.ratings import in_clusters
from models_ml.recommender import Unsupported
from models_ml.top_n import top_n
from tests.papers.histories import every_pair, from_matrix, random_history

# Guest 0 shares two hotels with guests 1 and 2, and one with guest 3.
MATRIX = [[5, 3, 0, 0], [4, 3, 2, 0], [1, 5, 5, 0], [5, 0, 0, 5]]


def predicted(model, guest, hotel):
    return model.predict(np.array([guest]), np.array([hotel]))[0]


@pytest.mark.parametrize("min_shared", [1, 2, 3])
@pytest.mark.parametrize("kind", [UserKnn, ItemKnn])
def test_predictions_and_their_absence_are_surprises(kind, min_shared, monkeypatch):
    monkeypatch.setattr(overlaps, "COMPARISONS_PER_BLOCK", 100)
    history = random_history(stays=300)
    model = kind(min_shared=min_shared).fit(history)
    options = {"name": "cosine", "user_based": kind is UserKnn, "min_support": min_shared}
    peer = KNNBasic(k=100, sim_options=options, verbose=False).fit(surprise_trainset(history))
    guests, hotels = np.nonzero(~history.visited.toarray())
    expected = [peer.predict(*pair) for pair in zip(guests, hotels, strict=True)]
    answered = np.array([not one.details["was_impossible"] for one in expected])
    assert 0 < answered.mean() < 1
    assert (model.falls_back(guests, hotels) == ~answered).all()
    estimates = np.array([one.est for one in expected])
    assert model.predict(guests, hotels)[answered] == pytest.approx(estimates[answered], abs=1e-4)


@pytest.mark.parametrize(
    ("metric", "weights"),
    [
        ("cosine", (29 / (34 * 25) ** 0.5, 20 / (34 * 26) ** 0.5)),
        ("euclidean", (1 / (1 + 0.5**0.5), 1 / (1 + 10**0.5))),
        ("manhattan", (1 / 1.5, 1 / 4)),
    ],
)
def test_each_metric_matches_a_worked_example(metric, weights):
    model = UserKnn(metric).fit(from_matrix(MATRIX))
    assert predicted(model, 0, 2) == pytest.approx(np.average([2, 5], weights=weights), abs=1e-4)


def test_one_hotel_in_common_makes_no_neighbour_and_nmf_answers():
    history = from_matrix(MATRIX)
    assert predicted(UserKnn().fit(history), 0, 3) == predicted(Nmf().fit(history), 0, 3)


def test_only_the_nearest_neighbours_vote():
    assert predicted(UserKnn(neighbours=1).fit(from_matrix(MATRIX)), 0, 2) == 2


def test_a_guest_of_another_cluster_is_no_neighbour():
    history = in_clusters(from_matrix(MATRIX), np.array([1, 0, 1, 0]))
    assert predicted(UserKnn().fit(history), 0, 2) == 5


def test_a_crowded_hotel_leads_only_to_its_most_active_guests(monkeypatch):
    monkeypatch.setattr(overlaps, "MOST_PER_COLUMN", 1)
    assert predicted(UserKnn().fit(from_matrix([[5, 3, 0, 0], [5, 3, 1, 0], [5, 3, 4, 4]])), 0, 2) == 4


def test_what_neighbours_liked_leads_the_list_and_what_they_disliked_does_not():
    history = from_matrix([[5, 3, 0, 0, 0], [5, 3, 4, 1, 0]] + [[0, 0, 0, 0, 5]] * 20)
    assert top_n(UserKnn().fit(history), history, np.array([0]), 3).hotels.tolist() == [[2, 4, 3]]


def test_similarity_is_averaged_over_the_criteria_that_both_guests_rated():
    value = [[5, 1, 0, 0], [2, 4, 1, 0], [5, 2, 1, 0], [1, 0, 0, 1]]
    rooms = [[3, 4, 0, 0], [3, 5, 1, 0], [np.nan, 5, 1, 0], [1, 0, 0, 1]]
    model = MultiCriteriaKnn().fit(from_matrix(MATRIX, value=value, rooms=rooms))
    weights = 1 - (cosine([5, 1], [2, 4]) + cosine([3, 4], [3, 5])) / 2, 1 - cosine([5, 1], [5, 2])
    assert predicted(model, 0, 2) == pytest.approx(np.average([2, 5], weights=weights), abs=1e-4)


def test_polarity_counts_as_a_rating_from_one_to_five():
    history = random_history()
    as_criterion = replace(history, criteria=(3 + 2 * history.text.by_stay[["polarity"]]), text=None)
    model, pairs = MultiCriteriaKnn(criteria=("polarity",)), every_pair(history)
    assert (model.fit(history).predict(*pairs) == model.fit(as_criterion).predict(*pairs)).all()


def test_multi_criteria_says_which_criteria_it_lacks():
    with pytest.raises(Unsupported, match="value, rooms"):
        MultiCriteriaKnn().fit(from_matrix(MATRIX))


@pytest.mark.parametrize(
    "model",
    [UserKnn(), UserKnn("euclidean"), ItemKnn("manhattan"), ItemKnn(min_shared=1), MultiCriteriaKnn()],
)
def test_leaving_one_out_of_the_sums_equals_refitting_without_it(model):
    history = in_clusters(random_history(guests=25, hotels=12, stays=130), np.arange(25) % 2)
    ratings, quick = model.fit(history).ratings_, model.leave_one_out()[::3]
    refitted = []
    for row in ratings.rows[::3]:
        stays = history.stays.copy()
        stays.loc[row, "rating"] = np.nan
        pair = stays["guest"].to_numpy()[[row]], stays["hotel"].to_numpy()[[row]]
        model.fit(replace(history, stays=stays))
        refitted.append(np.nan if model.falls_back(*pair)[0] else model.predict(*pair)[0])
    assert np.isfinite(quick).sum() > 10
    assert quick == pytest.approx(refitted, abs=2e-4, nan_ok=True)


def test_the_composite_takes_five_then_three_then_two_without_repeats():
    history = random_history()
    guests, model = np.arange(history.n_guests), Composite().fit(history)
    parts = [top_n(part, history, guests).hotels for part in model.parts_]
    assert [getattr(part, "criteria", ("overall",))[-1] for part in model.parts_] == [
        "polarity",
        "overall",
        "service",
    ]
    lists = top_n(model, history, guests).hotels
    for guest in guests:
        expected = []
        for part, share in zip(parts, (5, 3, 2), strict=True):
            expected += [hotel for hotel in part[guest] if hotel not in expected][:share]
        assert lists[guest].tolist() == expected
    assert (lists != parts[0]).any()


def test_without_criteria_or_text_the_composite_is_user_based():
    history = random_history()
    history, guests = replace(history, criteria=history.criteria[[]], text=None), np.arange(10)
    composite, user_based = (top_n(model.fit(history), history, guests) for model in (Composite(), UserKnn()))
    assert (composite.hotels == user_based.hotels).all()
