import os
import shutil
import stat
import tempfile
from contextlib import closing
from pathlib import Path

import psycopg2
import pytest

from nextstay.database import Database
from nextstay.database.schema import MIGRATIONS, migrate
from nextstay.errors import NextstayError
from nextstay.home import Home
from nextstay.services import postgres, postgres_programs
from nextstay.settings import Settings
from tests.homes import nextstay


@pytest.fixture
def private():
    """A function that gives homes with their own Postgres, in a folder that any user can reach."""
    folder, homes = Path(tempfile.mkdtemp()).resolve(), []
    folder.chmod(0o755)

    def make(name):
        homes.append(Home(folder / name))
        return homes[-1]

    yield make
    for home in homes:
        postgres.stop(home)
    shutil.rmtree(folder)


def test_two_homes_run_side_by_side_with_private_passwords(private):
    first, second = private("one"), private("with space")
    first.database.execute("create table mine ()")

    assert second.database.value("select to_regclass('mine')") is None
    assert first.database.value("show listen_addresses") == "127.0.0.1"
    assert not first.database.value("select rolsuper from pg_roles where rolname = user")
    assert stat.S_IMODE((first.path / "secrets" / "postgres_password").stat().st_mode) == 0o600
    for user in ("nextstay", "postgres"):
        with pytest.raises(psycopg2.OperationalError, match="password"):
            Database(first.database.url_with(user=user, password="guess")).connect()


def test_any_command_restarts_postgres_at_the_same_address(private):
    home = private("home")
    before = nextstay(home, "url").stdout
    nextstay(home, "down")
    assert not postgres.is_running(home)

    assert nextstay(home, "url").stdout == before
    assert Database(before.strip()).value("select count(*) from recs.hotels") == 0


def test_status_of_an_unused_folder_makes_nothing(tmp_path):
    assert "none yet" in nextstay(Home(tmp_path / "home"), "status").stdout
    assert not (tmp_path / "home").exists()


def test_without_postgres_or_conda_the_error_gives_the_line_to_type(tmp_path, monkeypatch):
    monkeypatch.setattr(postgres_programs, "USUAL_FOLDERS", ())
    monkeypatch.setitem(os.environ, "PATH", str(tmp_path))
    with pytest.raises(NextstayError, match="install postgresql"):
        postgres.start(Home(tmp_path / "home"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('catalog = "own"', "there is no setting catalog"),
        ("[retention]\nrelease = 2", r"there is no setting retention\.release"),
        ("shards = 0", "shards: Input should be greater"),
        ('schedule = "nightly"', "schedule: .* cron"),
        ("shards = ", "is not TOML"),
    ],
)
def test_a_faulty_setting_is_named(tmp_path, text, message):
    (tmp_path / "nextstay.toml").write_text(text)
    with pytest.raises(NextstayError, match=message):
        Settings.read(tmp_path / "nextstay.toml")


def test_overrides_change_one_key_and_keep_its_neighbours():
    settings = Settings.parse({"catalogue": "own", "gate": {"max_shrink": 0.5}}, "test")
    changed = settings.overridden({"shards": 3, "gate": {}})
    assert (changed.shards, changed.catalogue, changed.gate.max_shrink) == (3, "own", 0.5)


def test_overrides_cannot_name_code_to_run():
    with pytest.raises(NextstayError, match="own_models can be changed only in"):
        Settings().overridden({"own_models": {"x": "os:abort"}})


def test_a_schema_that_someone_else_made_is_refused_and_left_alone(home):
    theirs = Database(home.outside_url)
    theirs.execute("create schema recs; create table recs.hotels as select 1 as kept")

    assert "schema recs that nextstay did not make" in nextstay(home, "releases", status=1).stderr
    assert theirs.value("select kept from recs.hotels") == 1
    assert theirs.value("select to_regnamespace('nextstay_raw')") is None


def test_a_home_that_lost_its_databases_address_does_not_start_an_empty_one(home):
    nextstay(home, "sources")
    forgetful = Home(home.path)
    for command in ("status", "sources"):
        assert "NEXTSTAY_DATABASE_URL is not set" in nextstay(forgetful, command, status=1).stderr


def test_a_database_that_is_not_in_utf8_is_refused(home, tmp_path):
    with closing(home.database.connect()) as session:
        session.autocommit = True
        session.cursor().execute("create database latin encoding 'LATIN1' locale 'C' template template0")
    latin = Home(tmp_path, home.database.url_with(dbname="latin"))
    assert "is in LATIN1" in nextstay(latin, "sources", status=1).stderr


def test_a_role_that_cannot_make_roles_can_still_query(home):
    admin = Database(home.outside_url)
    admin.execute("create role modest login password 'p@ss/word'")
    admin.execute(f"grant connect, create on database {admin.parameters['dbname']} to modest")
    modest = Home(home.path, admin.url_with(user="modest", password="p@ss/word"))

    assert nextstay(modest, "sql", "select count(*) from recs.hotels", "--csv").stdout == "count\n0\n"
    assert "NEXTSTAY_READER_URL" in nextstay(modest, "url", status=1).stderr


def test_a_home_made_before_the_latest_migration_opens_whole(home, tmp_path):
    for file in sorted(MIGRATIONS.glob("*.sql"))[:-1]:
        shutil.copy(file, tmp_path)
    old = Database(home.outside_url)
    migrate(old, tmp_path)
    old.execute(
        """
        insert into nextstay_state.runs (status, airflow_run_id, runner, settings, models, is_for_publishing)
        values ('published', 'old', 'process', '{}', '{}', true);
        insert into nextstay_releases.guests values (1, 0, 'own:ada', 'ada', 2);
        update nextstay_state.pointer set release_id = 1
        """
    )

    assert home.database.rows("select guest_id, review_count from recs.guests") == [
        {"guest_id": "own:ada", "review_count": 2}
    ]
    with pytest.raises(NextstayError, match="A newer nextstay"):
        migrate(old, tmp_path)


def test_an_unreachable_database_is_reported_without_its_password(private):
    home = private("home")
    url = home.database.url
    postgres.stop(home)
    error = nextstay(Home(home.path, url), "releases", status=1).stderr
    assert "Connection refused" in error
    assert home.secret("postgres_password") not in error
