import pytest

from nextstay.database.reader import reader
from nextstay.steps import clusters, papers, text
from tests.homes import add_made_up, start_night
from tests.ranker.serving import serve

OVERRIDES = {"ranker": {"boosts": {"own:H7": 0.5, "own:H8": -1, "own:nowhere": 1}}}


@pytest.fixture(scope="session")
def _served(new_home):
    home = new_home()
    add_made_up(home)
    night = start_night(home, overrides=OVERRIDES)
    text.fit(night)
    text.analyse(night, 0, 1)
    clusters.assign(night)
    papers.train(night, "als_mrr")
    night.shared["note"] = serve(night, shards=3)
    return night


@pytest.fixture(scope="session")
def served(new_home, _served):
    """A night on the made-up data that `recs` shows. It is shared, so only read it."""
    return type(_served)(new_home(like=_served.home), _served.release_id, dict(_served.shared))


@pytest.fixture
def own_served(new_home, _served):
    return type(_served)(new_home(like=_served.home), _served.release_id)


@pytest.fixture(scope="session")
def recs(served):
    """That night, as the read-only role sees it."""
    return reader(served.database)
