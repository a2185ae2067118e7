"""The service under load, while releases are switched and Postgres restarts."""

from pathlib import Path

import pytest
from psycopg2 import sql

from benchmarks.web import load, wait_for_release, wait_until
from nextstay.database.reader import reader_url
from nextstay.database.schema import tables_with
from nextstay.home import Home
from nextstay.releases.switch import publish
from nextstay.services import postgres
from nextstay.web.recs import Recs
from tests.web.serving import TOKEN, serving

COPY_RUN = """
insert into nextstay_state.runs overriding system value
select (jsonb_populate_record(runs, '{"release_id": 2}')).* from nextstay_state.runs
"""
COLUMNS = """
select array_agg(attname::text) from pg_attribute
where attrelid = %(table)s::regclass and attnum > 0 and attname <> 'release_id' and attgenerated = ''
"""


@pytest.fixture
def two_releases(own_published):
    """The second is a copy of the first, but for the hotels' names."""
    database = own_published.database
    database.execute(COPY_RUN)
    for table in tables_with(database, "release_id", "nextstay_releases"):
        names = database.value(COLUMNS, table=database.render(table))
        columns = sql.SQL(", ").join(map(sql.Identifier, names))
        database.execute(
            sql.SQL("insert into {0} (release_id, {1}) select 2, {1} from {0}").format(table, columns)
        )
    database.execute(
        "update nextstay_releases.hotels set hotel_name = 'Renamed' where release_id = 2; analyze"
    )
    return own_published


def test_a_publish_changes_nothing_within_a_reply(two_releases):
    recs = Recs(reader_url(two_releases.database))
    with recs.snapshot() as now:
        publish(two_releases.database, 2)
        assert now.release_id == 1 and now.hotel("own:H1")["hotel_name"] != "Renamed"
    with recs.snapshot() as now:
        assert (now.release_id, now.hotel("own:H1")["hotel_name"]) == (2, "Renamed")
    recs.close()


def test_no_reply_mixes_releases_and_the_service_recovers_from_a_restart(two_releases, tmp_path_factory):
    (host,) = (Home(Path(path)) for path in tmp_path_factory.getbasetemp().glob("postgres[0-9]*"))
    paths = ["/api/recommendations?guest_id=own:G00001"]
    with serving(two_releases) as client, load(client.base_url.port, TOKEN, paths) as answers:
        for release_id in [2, 1] * 15:
            publish(two_releases.database, release_id)
            wait_for_release(answers, release_id)
        assert {answer.status for answer in answers} == {200}
        postgres.stop(host)
        try:
            wait_until(lambda: answers[-1].status == 503)
            assert client.get("/api/health").status_code == 503
        finally:
            postgres.start(host)
        wait_for_release(answers, 1)
    assert {(answer.status, *answer.release_ids) for answer in answers} == {(200, 1), (200, 2), (503,)}
