from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.decomposition._nmf import _initialize_nmf
from sklearn.linear_model import Ridge
from surprise import SVD

from benchmarks.papers import surprise_trainset
from models_ml.factorization.als import AlsWr
from models_ml.factorization.nmf import Nmf, descend
from models_ml.factorization.nndsvd import nndsvd
from models_ml.factorization.profiles import all_ratings, most_representative, nnra, pwra, regress
from models_ml.history import UNKNOWN
from models_ml.ratings import Ratings, in_clusters
from tests.papers.histories import every_pair, from_matrix, history_of, random_history

NAN = np.nan


def test_only_a_guests_latest_rating_of_a_hotel_counts():
    history = history_of([(1, 0, 2), (0, 1, 3), (1, 0, 5), (UNKNOWN, 0, 1), (1, 0, NAN)])
    ratings = Ratings.of(history)
    assert np.c_[ratings.guests, ratings.hotels, ratings.values].tolist() == [[0, 1, 3], [1, 0, 5]]


def test_gradient_descent_takes_the_same_steps_as_surprise():
    history = random_history()
    ratings = Ratings.of(history)
    # Surprise halves the error's gradient, and so the penalty, where Ebadi does not.
    peer = SVD(
        n_factors=2, n_epochs=30, biased=False, init_mean=1.3, init_std_dev=0, lr_all=0.004, reg_all=0.05
    )
    peer.fit(surprise_trainset(history))
    left, right = np.full((history.n_guests, 2), 1.3), np.full((history.n_hotels, 2), 1.3)
    descend(ratings.guests, ratings.hotels, ratings.values, left, right, 30, 0.002, 0.1)
    expected = [
        peer.predict(*pair, clip=False).est for pair in zip(ratings.guests, ratings.hotels, strict=True)
    ]
    assert (left @ right.T)[ratings.guests, ratings.hotels] == pytest.approx(expected)


def test_nndsvd_is_scikit_learns_on_the_matrix_filled_with_the_mean():
    rng = np.random.default_rng(0)
    matrix = (rng.random((30, 2)) @ rng.random((2, 12)) * 3 + 1) * (rng.random((30, 12)) < 0.8)
    given = np.nonzero(matrix)
    left, right = nndsvd(*given, matrix[given], 2)
    filled = np.where(matrix > 0, matrix, matrix[given].mean())
    peer_left, peer_right = _initialize_nmf(filled, 2, "nndsvd", random_state=0)
    assert left @ right.T == pytest.approx(peer_left @ peer_right, abs=0.01)


def test_nmf_recovers_a_missing_rating_instead_of_learning_it_as_zero():
    matrix = np.outer([1, 2, 2, 1.5], [1, 2, 2.5, 2])
    matrix[1, 2] = 0
    model = Nmf(components=1, iterations=1000, learning_rate=0.01, penalty=0).fit(from_matrix(matrix))
    assert model.predict(np.array([1]), np.array([2])) == pytest.approx(5, abs=0.01)


def test_nmf_factors_stay_non_negative():
    model = Nmf(components=4, iterations=200, learning_rate=0.02).fit(random_history())
    assert min(model.guest_factors_.min(), model.hotel_factors_.min()) == 0


def test_each_cluster_learns_from_its_own_guests_and_a_new_guest_gets_its_taste():
    matrix = [[5, 1]] * 3 + [[1, 5]] * 3 + [[0, 0]]
    model = Nmf().fit(in_clusters(from_matrix(matrix), np.array([0, 0, 0, 1, 1, 1, 1])))
    assert model.score(np.array([0, 3, 6, UNKNOWN])).round().tolist() == [[5, 1], [1, 5], [1, 5], [5, 1]]
    assert model.falls_back(np.array([0, 6, UNKNOWN]), np.zeros(3, int)).tolist() == [False, True, True]


@pytest.mark.parametrize("factors", [3, 40], ids=["more ratings than factors", "fewer ratings than factors"])
def test_each_als_step_is_a_ridge_regression_penalised_by_the_number_of_ratings(factors):
    history = random_history()
    ratings, model = Ratings.of(history), AlsWr("mrr", factors, iterations=3)
    history = replace(history, criteria=history.criteria[[]])
    earlier_hotels = replace(model, iterations=2).fit(history).hotel_factors_[:, :-1]
    model.fit(history)
    guests, hotels = model.guest_factors_[:, :-1], model.hotel_factors_[:, :-1]
    for solved, numbers, fixed in (
        (guests, ratings.guests, earlier_hotels[ratings.hotels]),
        (hotels, ratings.hotels, guests[ratings.guests]),
    ):
        for number in range(10):
            own = numbers == number
            ridge = Ridge(0.1 * own.sum(), fit_intercept=False).fit(
                fixed[own].astype(float), ratings.values[own]
            )
            assert solved[number] == pytest.approx(ridge.coef_, abs=1e-4)


def test_als_gives_a_stranger_each_hotels_smoothed_mean():
    model = AlsWr("mrr").fit(from_matrix([[5, 2], [5, 0], [0, 0]]))
    # Five ratings at the mean of 4 are added to each hotel's own.
    assert model.score(np.array([2, UNKNOWN])) == pytest.approx(np.array([[30 / 7, 22 / 6]] * 2))
    assert model.falls_back(*every_pair(from_matrix(np.ones((3, 2))))).tolist() == [False] * 4 + [True] * 2


def test_profiles_match_a_worked_example():
    history = history_of([(0, 0, 4), (0, 1, 2), (0, 2, 5)], value=[2, 3, NAN], rooms=[3, NAN, NAN])
    assert nnra(history) == pytest.approx([3, 2.5, 5])
    # The guest gave three overall ratings, two of value and one of rooms.
    assert pwra(history) == pytest.approx([(3 * 4 + 2 * 2 + 3) / 6, (3 * 2 + 2 * 3) / 5, 5])


def test_the_most_representative_rating_is_the_one_that_the_others_follow():
    rng = np.random.default_rng(0)
    value = rng.uniform(1, 5, 200)
    overall, rooms = value + rng.normal(size=(2, 200))
    history = history_of(np.c_[np.arange(200), np.zeros(200), overall], value=value, rooms=rooms)
    assert most_representative(all_ratings(history)) == "value"


def test_the_regression_is_statsmodels():
    ratings = all_ratings(random_history())
    ours = regress(ratings, "overall")
    peer = sm.OLS(ratings["overall"], sm.add_constant(ratings.drop(columns="overall")), missing="drop").fit()
    assert [ours.intercept, *ours.coefficients] == pytest.approx(peer.params.tolist())
    assert (ours.r_squared, ours.reviews) == pytest.approx((peer.rsquared, peer.nobs))
