"""The SQL collector, on a Postgres database and a SQLite file that stand for the user's own."""

import logging
import sqlite3
from contextlib import closing

import pytest

from nextstay.database import Database
from nextstay.errors import NextstayError
from nextstay.settings import Settings
from tests.homes import add_csv

QUERY = """
select id as review_id, 'Heron Inn'::text as hotel, rating, body as text, changed_at from feedback
where body not like '%:spam%';
"""


@pytest.fixture
def theirs(new_home, monkeypatch):
    database = Database(new_home().outside_url)
    database.execute("create table feedback (id int, rating int, body text, changed_at timestamptz)")
    monkeypatch.setenv("THEIR_URL", database.url)
    return database


@pytest.fixture
def collect(nightly):
    return lambda **more: nightly.collect(**{"kind": "sql", "url": "env:THEIR_URL", "query": QUERY} | more)


def write(database, key, rating, changed_at):
    database.execute(
        "insert into feedback values (%(key)s, %(rating)s, 'Stay ' || %(key)s, %(at)s)",
        key=key,
        rating=rating,
        at=changed_at and f"2024-03-{changed_at}",
    )


def test_a_cursor_reads_only_new_rows_on_the_scale_of_the_earlier_ones(collect, nightly, theirs):
    for key in range(1, 10):
        write(theirs, key, 9, f"0{key} 12:00")
    collect(cursor="changed_at")
    theirs.execute("update feedback set rating = 2 where id = 9")
    write(theirs, 10, 3, "10 12:00")
    collect(cursor="changed_at")
    assert nightly.summary.startswith("3 read, 2 new")  # The last row again, the new one, and their hotel.
    assert nightly.rows("select distinct scale_high from nextstay_raw.reviews") == [{"scale_high": 10}]


@pytest.mark.parametrize("changed_at", ["05 12:00", "05 11:59", "01 08:00", None])
def test_a_row_that_appears_at_or_behind_the_cursor_is_not_lost(collect, nightly, theirs, changed_at):
    write(theirs, 1, 5, "05 12:00")
    collect(cursor="changed_at")
    write(theirs, 2, 4, changed_at)
    collect(cursor="changed_at")
    assert nightly.texts() == ["Stay 1", "Stay 2"]


def test_a_booking_that_returns_to_an_earlier_status_has_that_status(collect, nightly, theirs):
    write(theirs, 1, 5, "01 12:00")
    query = "select id as booking_id, 'h1' as hotel_id, 'g1' as guest_id, body as status from feedback"
    for status in ("confirmed", "cancelled", "confirmed"):
        theirs.execute("update feedback set body = %(status)s", status=status)
        collect(query=query)
    newest = nightly.rows("select status from nextstay_raw.bookings order by record_id desc")[0]
    assert newest == {"status": "confirmed"}


def test_later_dates_are_read_in_the_order_of_the_first(collect, nightly, theirs):
    query = "select id, 'Heron Inn' as hotel, rating, to_char(changed_at, 'DD/MM/YYYY') as date from feedback"
    write(theirs, 1, 5, "25 12:00")
    collect(query=query)
    theirs.execute("delete from feedback")
    write(theirs, 2, 4, "02 12:00")
    assert collect(query=query)["status"] == "ok"
    days = nightly.rows("select reviewed_on::text as day from nextstay_raw.reviews order by record_id")
    assert days == [{"day": "2024-03-25"}, {"day": "2024-03-02"}]


def test_a_column_that_many_rows_showed_to_be_the_guests_stays_so(collect, nightly, theirs):
    query = "select id as booking_id, 'h1' as hotel_id, body as city, 80 + id as price from feedback"
    for keys in (range(1, 10), [10]):
        theirs.execute("delete from feedback")
        for key in keys:
            write(theirs, key, 5, "01 12:00")
        collect(query=query)
    hotels = nightly.rows("select destination, price from nextstay_raw.hotels")
    assert hotels == [{"destination": None, "price": None}]


def test_another_systems_ids_rename_no_hotel(collect, nightly, theirs):
    add_csv(nightly.home, "hotel_id,hotel\n1,Heron Inn")
    assert "mean other hotels" in collect(query="select 1 as hotel_id, 'Alpenhof' as hotel")["message"]
    assert nightly.rows("select hotel_name from nextstay_raw.hotels") == [{"hotel_name": "Heron Inn"}]


def test_a_flag_that_was_empty_at_first_cancels_later(collect, nightly, theirs):
    query = (
        "select id as booking_id, 'h1' as hotel_id, 'new' as status, changed_at as cancelled_at from feedback"
    )
    for key, cancelled_at in ((1, None), (2, "02 12:00")):
        write(theirs, key, 5, cancelled_at)
        collect(query=query)
    statuses = nightly.rows("select status from nextstay_raw.bookings order by booking_key")
    assert statuses == [{"status": "new"}, {"status": "cancelled"}]


def test_a_repeated_column_is_named(collect, theirs):
    assert "two columns named id" in collect(query="select * from feedback, feedback as other")["message"]


def test_a_table_that_was_emptied_is_reported(collect, nightly, theirs):
    write(theirs, 1, 5, "05 12:00")
    collect(cursor="review_id")
    assert collect(cursor="review_id")["status"] == "ok"
    theirs.execute("truncate feedback")
    assert collect(cursor="review_id")["status"] == "shrunk"
    assert nightly.texts() == ["Stay 1"]


def test_a_query_cannot_write(collect, theirs):
    theirs.execute("create sequence numbers")
    assert "ReadOnly" in collect(query="select nextval('numbers') as review_id")["message"]
    assert not theirs.value("select is_called from numbers")


def test_a_mistake_in_the_query_is_named_and_a_guests_text_is_not(collect, theirs):
    write(theirs, 1, 5, "05 12:00")
    assert 'column "stars" does not exist' in collect(query="select stars from feedback")["message"]
    message = collect(query="select body::int as rating from feedback")["message"]
    assert message == "the query failed: InvalidTextRepresentation"


def test_a_refused_password_reaches_no_log_or_table(collect, nightly, theirs, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    for url in (theirs.url_with(password="hush-hush"), "hush-hush"):
        monkeypatch.setenv("THEIR_URL", url)
        assert collect()["status"] == "failed"
        assert "hush" not in caplog.text + nightly.summary


def test_a_secret_in_the_settings_is_refused_without_being_repeated():
    with pytest.raises(NextstayError, match="say where the secret is kept") as refusal:
        Settings.parse(
            {"collectors": {"a": {"kind": "sql", "url": "db://me:hush@db", "query": ""}}}, "The test"
        )
    assert "hush" not in str(refusal.value)


def test_another_kind_of_database_gives_bookings(collect, nightly, tmp_path, monkeypatch):
    monkeypatch.setenv("THEIR_URL", f"sqlite:///{tmp_path}/shop.db")
    with closing(sqlite3.connect(tmp_path / "shop.db", isolation_level=None)) as shop:
        shop.execute("create table bookings (booking_id, hotel_id, guest_id, date)")
        for key in (9, 10, 11):
            shop.execute("insert into bookings values (?, 7, 'g1', '2024-03-04')", [key])
            collect(query="select * from bookings -- all of them", cursor="booking_id")
    stored = nightly.rows("select booking_key from nextstay_raw.bookings order by record_id")
    assert [row["booking_key"] for row in stored] == ["9", "10", "11"]
