from dataclasses import dataclass

import pytest

from nextstay.home import Home
from nextstay.night import Night
from nextstay.settings import Settings
from nextstay.steps.collect import collect
from tests.collectors.servers import Rapid, Site

QUICK = {"seconds_between_requests": 0.001, "timeout_seconds": 20}


@dataclass
class Nightly:
    """Runs one collector as a night would, and reads what it stored."""

    home: Home

    def collect(self, name="feed", **settings):
        night = Night(self.home, release_id=0)
        night.settings = Settings.parse({"collectors": {name: settings}}, "The test")
        self.summary = collect(night, name)
        return self.rows("select * from nextstay_raw.loads order by load_id desc limit 1")[0]

    def pages(self, *urls, **settings):
        return self.collect(kind="pages", urls=list(urls), **QUICK | settings)

    def rows(self, query):
        return self.home.database.rows(query)

    def texts(self):
        return sorted(row["text"] for row in self.rows("select text from nextstay_raw.reviews"))


@pytest.fixture(scope="session")
def _migrated(new_home):
    home = new_home()
    assert home.database
    return home


@pytest.fixture(scope="module")
def _shared_home(new_home, _migrated):
    return new_home(like=_migrated)


@pytest.fixture
def nightly(_shared_home):
    yield Nightly(_shared_home)
    tables = ["reviews", "bookings", "hotels", "rejects", "sources", "hotel_aliases"]
    deletes = [f"delete from nextstay_raw.{table};" for table in tables]
    _shared_home.database.execute("".join(deletes) + "delete from nextstay_state.hotel_pairs")


@pytest.fixture
def site():
    with Site() as server:
        yield server


@pytest.fixture
def other_site():
    with Site() as server:
        yield server


@pytest.fixture
def rapid():
    with Rapid() as server:
        yield server
