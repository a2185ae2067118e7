import numpy as np
import pytest
from sklearn import metrics

from models_ml.experiments import ebadi, leal
from models_ml.experiments.holding_out import rated_stays
from models_ml.factorization.als import AlsWr
from models_ml.factorization.nmf import Nmf
from models_ml.neighbourhood.filtering import UserKnn
from tests.papers.histories import from_matrix, random_history


def test_ebadis_figures_are_scikit_learns():
    rng = np.random.default_rng(0)
    truth, predicted = rng.integers(1, 6, 100), rng.uniform(1, 5, 100)
    classes = truth >= 4, predicted.round() >= 4
    assert ebadi.figures(truth, predicted) == pytest.approx(
        {
            "MAE": metrics.mean_absolute_error(truth, predicted),
            "MSE": metrics.mean_squared_error(truth, predicted),
            "RMSE": metrics.root_mean_squared_error(truth, predicted),
            "accuracy": metrics.accuracy_score(*classes),
            "sensitivity": metrics.recall_score(*classes),
            "specificity": metrics.recall_score(*classes, pos_label=False),
            "informedness": metrics.balanced_accuracy_score(*classes, adjusted=True),
        }
    )


def test_the_trivial_decision_is_the_majoritys_even_when_the_mean_disagrees():
    figures = ebadi.trivial_figures(np.array([4.0, 4, 4, 1, 1]))
    assert (figures["accuracy"], figures["informedness"], figures["MAE"]) == pytest.approx((0.6, 0, 1.44))


def test_leals_errors_give_each_guest_the_same_weight():
    errors = leal.errors(np.array([0, 0, 1]), np.array([5.0, 5, 5]), np.array([5.0, 3, 1]))
    assert errors == pytest.approx({"NRMSE": (2**0.5 + 4) / 2 / 4, "NMAE": (1 + 4) / 2 / 4})


def test_recall_at_ten_is_a_share_of_the_true_positives():
    truth, predicted = np.array([5, 5, 4, 4, 1]), np.array([5, 4, 4, 2, 5])
    figures = leal.decisions(truth, predicted, np.array([True, False, False, True, True]))
    assert figures == pytest.approx({"Precision": 3 / 4, "Recall": 3 / 4, "Recall@10": 1 / 3})


def test_no_experiment_predicts_pure_noise_since_none_sees_the_rating_that_it_is_tested_on():
    rng = np.random.default_rng(0)
    noise = from_matrix(rng.integers(1, 6, (60, 30)) * (rng.random((60, 30)) < 0.3))
    nmf = Nmf(components=10, iterations=300, learning_rate=0.02)
    curve = ebadi.nmf_curve(noise, nmf, "components", [10]).iloc[0]
    assert curve["training"] < 0.5 < 1.3 < curve["held out"]
    assert ebadi.leave_one_out(noise, nmf, {"user_cf": UserKnn()})["RMSE"].min() > 1.3
    assert leal.compare_profiles(noise, AlsWr(), splits=2)["NRMSE"].min() > 1.2 / 4


def test_every_module_beats_the_mean_where_hotels_differ():
    history = random_history()
    table = ebadi.leave_one_out(history, Nmf(learning_rate=0.001), {"user_cf": UserKnn()}).xs(
        "all", level="scope"
    )
    assert (table["ratings"] == len(rated_stays(history).stays)).all()
    errors = table["RMSE"].unstack()
    assert (errors["ours"] < 0.85 * errors["trivial"]).all()
