"""The gate, switching and pruning."""

import json
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from psycopg2 import sql

from nextstay.database.reader import reader
from nextstay.database.schema import tables_with
from nextstay.errors import NextstayError
from nextstay.night import Night
from nextstay.releases import champion, retention, switch
from nextstay.steps import expectations, publish
from nextstay.tracking import Tracker
from tests.homes import copy_release, current, nextstay


@pytest.fixture
def candidate(own_published):
    """A second night, built and waiting at the gate."""
    return Night(own_published, copy_release(own_published))


@pytest.fixture
def webhook_calls(monkeypatch):
    calls = []

    class Hook(BaseHTTPRequestHandler):
        def do_POST(self):
            calls.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Hook) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("NEXTSTAY_WEBHOOK_URL", f"http://127.0.0.1:{server.server_port}/hook")
        yield calls
        server.shutdown()


def champion_release(home):
    return int(
        Tracker(home).client.get_model_version_by_alias(champion.MODEL, champion.ALIAS).tags["release_id"]
    )


def set_figures(night, model, **figures):
    for metric, value in figures.items():
        night.database.execute(
            "update nextstay_state.model_metrics set value = %(value)s "
            "where (release_id, model, metric) = (2, %(model)s, %(metric)s)",
            model=model,
            metric=metric,
            value=value,
        )


def test_a_release_that_shrinks_is_held_until_someone_publishes_it(candidate, webhook_calls):
    home = candidate.home
    home.database.execute("delete from nextstay_releases.stays where release_id = 2 and stay % 2 = 0")
    with pytest.raises(NextstayError, match=r"held.* reviews, where release 1 has 4,000.*nextstay publish 2"):
        publish.publish(candidate)
    assert (current(home), champion_release(home)) == (1, 1)
    assert [(call["release_id"], call["status"]) for call in webhook_calls] == [(2, "held")]
    assert "held" in nextstay(home, "releases").stdout

    nextstay(home, "publish", 2)
    assert (current(home), champion_release(home)) == (2, 2)
    nextstay(home, "rollback")
    assert (current(home), champion_release(home)) == (1, 1)
    assert "no earlier release" in nextstay(home, "rollback", status=1).stderr


def test_a_failed_run_calls_the_webhook(own_published, webhook_calls):
    own_published.settings_file.write_text('catalogue = "nobody"')
    nextstay(own_published, "run", status=1)
    assert [(call["status"], "nobody" in call["reason"]) for call in webhook_calls] == [("failed", True)]


@pytest.mark.parametrize(("high", "is_held"), [(0.27, False), (0.25, True)])
def test_a_ranker_is_held_only_when_it_is_worse_beyond_the_intervals(candidate, high, is_held):
    for baseline in ("popularity", "offsets"):
        set_figures(candidate, baseline, ndcg_destination=0.30, ndcg_destination_low=0.26)
    set_figures(candidate, "ranker", ndcg_destination=0.22, ndcg_destination_high=high)
    if is_held:
        with pytest.raises(NextstayError, match=r"0\.220, and that of popularity 0\.300"):
            publish.publish(candidate)
    else:
        publish.publish(candidate)
    assert current(candidate.home) == (1 if is_held else 2)


def test_a_release_that_lists_a_visited_hotel_is_held(candidate):
    candidate.database.execute(
        """
        update nextstay_releases.stays set hotel = (
            select hotels[1] from nextstay_releases.ranker_lists where (release_id, guest) = (2, stays.guest)
        )
        where release_id = 2 and guest = (select min(guest) from nextstay_releases.stays)
        """
    )
    expectations.check_release(candidate)
    with pytest.raises(NextstayError, match=r"held.*has stayed at"):
        publish.publish(candidate)


def test_rollback_skips_a_release_that_was_itself_rolled_back(own_published):
    database = own_published.database
    switch.publish(database, copy_release(own_published), is_being_built=True)
    assert switch.roll_back(database) == 1
    switch.publish(database, copy_release(own_published), is_being_built=True)
    assert switch.roll_back(database) == 1


def test_a_withdrawal_acts_at_once_and_survives_a_rollback(candidate):
    home = candidate.home
    publish.publish(candidate)
    hotel_id = home.database.value("select hotel_id from recs.recommend('own:G00001')")
    listings = (
        "select count(*) from (select hotel_id from recs.recommendations union all "
        "select hotel_id from recs.recommend('own:G00001')) as listed where hotel_id = %(id)s"
    )
    nextstay(home, "withdraw", hotel_id.removeprefix("own:"))
    assert home.database.value(listings, id=hotel_id) == 0
    switch.roll_back(home.database)
    assert home.database.value(listings, id=hotel_id) == 0
    nextstay(home, "withdraw", hotel_id, "--undo")
    assert home.database.value(listings, id=hotel_id) > 0
    assert "no hotel 'H0'" in nextstay(home, "withdraw", "H0", status=1).stderr


def test_readers_see_no_error_wait_or_mixture_through_publish_rollback_and_pruning(own_published):
    home, database = own_published, own_published.database
    database.execute("create view public.mine as select guest_id, hotel_name from recs.recommendations")
    database.execute("update nextstay_releases.hotels set hotel_name = 'of release 1'")
    # Any wait for a lock, however short, becomes an error.
    impatient = type(database)(reader(database).url_with(options="-c lock_timeout=1"))
    is_done = threading.Event()
    query = """
        select 'of release ' || release_id as name from recs.releases where is_current
        union all select hotel_name from recs.recommendations where guest_id = 'own:G00001'
        union all select hotel_name from recs.recommend('own:G00001')
    """

    def read():
        seen = set()
        with closing(impatient.connect()) as session:
            session.autocommit = True
            statements = session.cursor()
            while not is_done.is_set():
                statements.execute(query)
                names = [name for (name,) in statements]
                assert names == names[:1] * 21
                seen.add(names[0])
        return seen

    with ThreadPoolExecutor() as pool, impatient.transaction() as dawdler:
        dawdler.execute(
            "set transaction isolation level repeatable read; select count(*) from recs.recommendations"
        )
        readings = pool.submit(read)
        try:
            for _ in range(5):
                release = copy_release(home)
                database.execute(
                    "update nextstay_releases.hotels set hotel_name = 'of release ' || release_id "
                    "where release_id = %(release)s",
                    release=release,
                )
                retention.prune(Night(home, release))
                switch.publish(database, release, is_being_built=True)
                switch.roll_back(database)
                switch.publish(database, release)
        finally:
            is_done.set()
        assert len(readings.result()) >= 5
        dawdler.execute(query)
        assert dawdler.fetchall() == [("of release 1",)] * 21

    assert database.value("select array_agg(release_id order by release_id) from recs.releases") == [
        3,
        4,
        5,
        6,
    ]
    for table in tables_with(database, "release_id", "nextstay_releases"):
        assert database.value(sql.SQL("select count(*) from {} where release_id < 3").format(table)) == 0
    assert database.value("select min(hotel_name) from public.mine") == "of release 6"


def test_pruning_deletes_old_logs_and_the_artifacts_of_dropped_releases(candidate):
    home = candidate.home
    logs = home.folder("airflow") / "logs"
    old, new = (logs / f"run_id={age}" / "attempt=1.log" for age in ("old", "new"))
    for log in (old, new):
        log.parent.mkdir(parents=True)
        log.touch()
    os.utime(old, (0, 0))
    new.write_text("x" * retention.LARGEST_LOG_BYTES + "newest line")
    run = candidate.mlflow_run
    run.log_text("weights", "model.txt")
    home.database.execute("update nextstay_state.runs set status = 'failed' where release_id = 2")

    assert retention.prune(Night(home, copy_release(home))) == "dropped release 2"
    assert [path.name for path in logs.iterdir()] == ["run_id=new"]
    assert new.stat().st_size < retention.LARGEST_LOG_BYTES
    assert new.read_text().endswith("newest line")
    assert run.client.list_artifacts(run.run_id) == []
    assert run.client.get_run(run.run_id).info.status == "FAILED"
