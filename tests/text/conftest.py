import pytest

from tests.text.made_up_reviews import made_up_reviews


@pytest.fixture(scope="session")
def made_up():
    return made_up_reviews()


@pytest.fixture(scope="session")
def fitted(made_up):
    """A model of the made-up reviews, and its analysis of them."""
    from models_ml.text.model import TextModel

    model = TextModel()
    return model, model.fit_analyse(*made_up)
