import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from models_ml.ranker.choice import Choices, fit_weights

NO_FLOOR = np.full(3, -np.inf)


@pytest.fixture
def pairs():
    """A choice between two options is a logistic regression on their difference."""
    rng = np.random.default_rng(0)
    options = rng.normal(size=(500, 2, 3)).astype(np.float32)
    taken = (options @ [1, -2, 0.5] + rng.gumbel(size=(500, 2))).argmax(1)
    choices = Choices(options.reshape(-1, 3), np.eye(2)[taken].ravel(), np.full(500, 2))
    return choices, options[:, 1] - options[:, 0], taken


def test_the_weights_agree_with_scikit_learn(pairs):
    choices, differences, taken = pairs
    expected = LogisticRegression(C=1 / 4, fit_intercept=False, tol=1e-8).fit(differences, taken).coef_[0]
    assert fit_weights([choices], np.zeros(3), NO_FLOOR, penalty=4) == pytest.approx(expected, abs=0.02)


def test_a_weight_stops_at_its_floor_and_the_others_make_up_for_it(pairs):
    choices, differences, taken = pairs
    first, third = LogisticRegression(C=1 / 4, fit_intercept=False).fit(differences[:, ::2], taken).coef_[0]
    weights = fit_weights([choices], np.zeros(3), np.zeros(3), penalty=4)
    assert weights == pytest.approx([first, 0, third], abs=0.02)


def test_without_choices_the_weights_are_the_prior():
    assert fit_weights([], np.array([1, 0.5, 0]), NO_FLOOR, penalty=4).tolist() == [1, 0.5, 0]
