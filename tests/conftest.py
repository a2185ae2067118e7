"""Homes for tests. Each has a database of its own, on one real Postgres that the session starts."""

import itertools
import os
import tempfile
from contextlib import closing

import pytest
from hypothesis import settings

from benchmarks.harness import DATA
from nextstay.environment import NO_TELEMETRY
from nextstay.home import Home
from nextstay.services import postgres
from tests.homes import add_made_up, nextstay, start_night

for name in [name for name in os.environ if name.startswith(("NEXTSTAY_", "AIRFLOW"))]:
    del os.environ[name]
os.environ.update(NO_TELEMETRY, NEXTSTAY_TEST_DATA=str(DATA))
# One cache for all the homes, so that each kernel is compiled once.
os.environ.setdefault("NUMBA_CACHE_DIR", f"{tempfile.gettempdir()}/nextstay-tests-numba-{os.getuid()}")

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=50)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """The longest files start first, so that the workers finish together."""
    longest = {"test_faults.py": 0, "test_scheduler.py": 1, "test_night.py": 2}
    items.sort(key=lambda item: longest.get(item.path.name, len(longest)))


@pytest.fixture(autouse=True)
def _restore_environment():
    before = dict(os.environ)
    yield
    os.environ.clear()
    os.environ.update(before)


@pytest.fixture(scope="session")
def real_data():
    if not (DATA / "exports").is_dir():
        pytest.skip("NEXTSTAY_TEST_DATA does not name a folder of real data")
    return DATA


@pytest.fixture(scope="session")
def new_home(tmp_path_factory):
    """A function that makes a home with an empty database, or with a copy of another home's."""
    from nextstay.database import Database

    host = Home(tmp_path_factory.mktemp("postgres"))
    postgres.start(host)
    postgres.stop(host)
    # Syncing hundreds of copied databases would take longer than the tests.
    with (host.path / "postgres" / "data" / "postgresql.conf").open("a") as configuration:
        configuration.write("fsync = off\nfull_page_writes = off\n")
    server, numbers = Database(postgres.start(host)), itertools.count()

    def make(like=None):
        name = f"test_{next(numbers)}"
        template = Database(like.outside_url).parameters["dbname"] if like else "template0"
        with closing(server.connect()) as session:
            session.autocommit = True
            statements = session.cursor()
            statements.execute(
                "select pg_terminate_backend(pid) from pg_stat_activity "
                "where datname = %s and usename = user",
                [template],
            )
            statements.execute(f"create database {name} template {template}")
        return Home(tmp_path_factory.mktemp("home"), server.url_with(dbname=name))

    yield make
    postgres.stop(host)


@pytest.fixture
def home(new_home):
    """An empty home."""
    return new_home()


@pytest.fixture(scope="session")
def installed(new_home):
    """A home to copy, with no data. Airflow's and MLflow's tables take seconds to make, and it has them."""
    from nextstay.services import airflow
    from nextstay.tracking import Tracker

    home = new_home()
    airflow.install(home)
    assert Tracker(home).store_uri
    return home


@pytest.fixture(scope="session")
def _evening(new_home, installed):
    home = new_home(like=installed)
    add_made_up(home)
    night = start_night(home)
    assert night.mlflow_run
    return night


@pytest.fixture(scope="session")
def new_night(new_home, _evening):
    """A function that gives a night of its own on the made-up data, just after the snapshot."""
    return lambda: type(_evening)(new_home(like=_evening.home), _evening.release_id)


@pytest.fixture
def night(new_night):
    return new_night()


@pytest.fixture(scope="session")
def _morning(new_home, installed):
    home = new_home(like=installed)
    add_made_up(home)
    nextstay(home, "run")
    return home


@pytest.fixture(scope="session")
def published(new_home, _morning):
    """A home after one whole night on the made-up data. It is shared, so only read it."""
    return new_home(like=_morning)


@pytest.fixture
def own_published(new_home, _morning):
    """The same, for a test that changes it."""
    return new_home(like=_morning)
