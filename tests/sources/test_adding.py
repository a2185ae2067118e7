"""Loads, in a real Postgres."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from benchmarks.harness import wait_until
from nextstay.home import Home
from nextstay.sources.adding import add_paths
from nextstay.sources.inspection import inspect_paths
from nextstay.sources.options import Options
from nextstay.sources.records import Review, Scale, Unreadable
from nextstay.sources.store import store
from tests.homes import nextstay

REVIEWS = (
    "hotel,guest_id,date,rating,text\n"
    'Aurora,g1,2024-01-31,4,"Quiet, with a ""view"";\\N\n\\.\nand more"\n'
    "Aurora,,2024-02-01,5,\nAurora,,2024-02-01,5,\n"
    "Aurora,g2,yesterday,3,My secret\n"
)


@pytest.fixture
def add(home, write):
    def add(content, name="export.csv", **options):
        with closing(home.database.connect()) as session:
            return add_paths(session, [write(content, name)], Options(**options)).added.total()

    return add


def column(home, name, table, order="record_id"):
    return [
        row["x"]
        for row in home.database.rows(f"select {name} as x from nextstay_raw.{table} order by {order}")
    ]


def test_text_arrives_unchanged_and_equal_strangers_are_two_reviews(home, add):
    assert add(REVIEWS) == 4
    assert column(home, "text", "reviews") == ['Quiet, with a "view";\\N\n\\.\nand more', None, None]
    assert home.database.rows("select place, reason, guest_key from nextstay_raw.rejects") == [
        {"place": "export.csv, line 7", "reason": "the date cannot be read", "guest_key": "g2"}
    ]


def test_adding_twice_adds_nothing_and_a_longer_export_adds_its_new_rows(home, add):
    add(REVIEWS)
    assert add(REVIEWS.replace("\n", "\r\n").encode("utf-16"), "again.txt") == 0
    assert add(REVIEWS + "Aurora,,2024-02-01,5,\n") == 1
    assert len(column(home, "place", "rejects", "place")) == 1


def test_equal_anonymous_rows_are_one_review_only_if_their_text_is_telling(home, add):
    telling = "The lift was out of order for three days and nobody told us why."
    add("hotel,rating,text\n" + f"Aurora,5,Superb\nAurora,2,{telling}\n" * 2)
    assert column(home, "text", "reviews") == ["Superb", telling, "Superb"]


def test_copies_share_a_wording_and_praise_differs_from_complaint(home, add):
    add("hotel,guest_id,liked,disliked\nA,g1,Très bien!,\nA,g2,TRÈS  BIEN…,\nA,g3,,Très bien!\n")
    assert set(column(home, "wording_hash = md5('trèsbien')::uuid", "reviews")) == {True}
    assert len(set(column(home, "text_hash", "reviews"))) == 3


def test_a_refused_file_takes_the_whole_load_with_it(home, write):
    write(REVIEWS, "folder/a.csv")
    folder = write("date,rating\n2024-01-01,4\n", "folder/b.csv").parent
    with closing(home.database.connect()) as session, pytest.raises(Unreadable, match=r"folder/b\.csv"):
        add_paths(session, [folder / "a.csv", folder], Options())
    assert column(home, "source", "sources", "source") == column(home, "source", "reviews") == []


def test_a_hotel_named_in_one_file_is_found_in_the_catalogue(home, add):
    add("hotel_id,hotel,destination\nh1,Ibis,Paris\nh2,Ibis,Rome\nh3,Aurora,Porto\n")
    add("hotel,city,rating\nAURORA,,4\nIbis,Rome,3\nIbis,Oslo,5\n")
    assert column(home, "hotel_key", "reviews") == ["h3", "h2", "Ibis"]


@pytest.mark.parametrize("as_folder", [True, False])
def test_a_catalogue_may_come_after_its_reviews_in_one_command(home, write, as_folder):
    reviews = write("hotel,rating\nAurora,4\nOslo Inn,5\n", "folder/a.csv")
    catalogue = write("hotel_id,hotel\nh3,Aurora\n", "folder/b.csv")
    with closing(home.database.connect()) as session:
        summary = add_paths(session, [reviews.parent] if as_folder else [reviews, catalogue], Options())
    assert column(home, "hotel_key", "reviews") == ["h3", "Oslo Inn"]
    assert (summary.reviews, len(summary.hotels)) == (2, 2)


def test_a_price_that_returns_is_the_newest(home, add):
    for first, second in ((100, 50), (120, 60), (100, 70)):
        add(f"hotel_id,hotel,price\nh1,Aurora,{first}\nh2,Sol,{second}\n")
    assert column(home, "price", "hotels where hotel_key = 'h1'") == [120, 100]


def test_a_booking_that_is_confirmed_again_is_the_newest_but_an_old_file_changes_nothing(home, add):
    header = "booking_id,hotel_id,guest_id,status\n"
    add(header + "b1,h1,g1,confirmed\n")
    add(header + "b1,h1,g1,cancelled\n")
    add(header + "b1,h1,g1,confirmed\n")
    assert column(home, "status", "bookings") == ["confirmed", "cancelled"]
    add(header + "b1,h1,g1,confirmed\nb2,h1,g2,confirmed\n")
    assert column(home, "status", "bookings where booking_key = 'b1'") == ["cancelled", "confirmed"]


def test_ids_that_mean_other_hotels_are_refused_but_one_renaming_is_not(add):
    add("hotel_id,hotel\n1,Hotel Aurora\n2,Mariner Inn\n3,Casa Verde\n")
    others = "hotel_id,hotel\n1,Hotel Sol\n2,Alpine Inn\n"
    with pytest.raises(Unreadable, match=r"(?s)other hotels.*--source"):
        add(others)
    assert add(others, source="partner") == 2
    assert add("hotel_id,hotel\n1,The Aurora\n2,Mariner Inn\n3,Blue House\n") == 2


def test_review_ids_that_start_again_are_refused_but_an_edit_is_not(add):
    add("id,rating,text\n1,4,Quiet\n", hotel="Aurora")
    assert add("id,rating,text\n1,2,Loud after all\n", hotel="Aurora") == 1
    with pytest.raises(Unreadable, match=r"(?s)--source.*--column review_id="):
        add("id,rating,text\n1,5,Sunny\n", hotel="Sol")
    assert add("id,rating,text\n1,5,Sunny\n", hotel="Sol", columns={"review_id": ""}) == 2


@pytest.mark.parametrize("header", ["review_id,date,text", "booking_id,date,guest_id"])
def test_one_hotels_exports_that_each_count_from_one_are_refused(add, header):
    add(f"{header}\n1,2024-01-05,Ab\n2,2024-01-06,Cd\n", hotel="Aurora")
    with pytest.raises(Unreadable, match="only row numbers"):
        add(f"{header}\n1,2024-02-05,Ef\n2,2024-02-06,Gh\n", hotel="Aurora")


def test_an_anonymous_booking_may_move_to_another_hotel(add):
    add("booking_id,hotel_id,date\nb1,h1,2024-01-05\n")
    assert add("booking_id,hotel_id,date\nb1,h2,2024-01-05\n") == 2


def test_reviews_with_only_a_bookings_id_get_its_hotel(home, add, write):
    content = "booking_id,rating\nb1,4\nb2,5\nb9,3\n"
    with pytest.raises(Unreadable, match=r"(?s)add those with it.*--hotel"):
        add(content)
    paths = [write(content, "a.csv"), write("booking_id,hotel_id\nb1,h1\nb2,h2\n", "b.csv")]
    assert inspect_paths(paths, Options()).reviews == 2
    with closing(home.database.connect()) as session:
        add_paths(session, paths, Options())
    assert add("booking_id,rating\nb1,2\n", scale=Scale(1, 5)) == 1
    assert column(home, "hotel_key", "reviews") == ["h1", "h2", "h1"]
    assert column(home, "reason", "rejects", "place") == ["the review names no hotel, and no known booking"]


def test_what_was_forgotten_does_not_come_back(home, add):
    for trace in ("own:g1", "own:g2", "own:booking:b1", "atellingtext"):
        home.database.execute(
            "insert into nextstay_raw.tombstones values (md5(%(trace)s)::uuid)", trace=trace
        )
    add(REVIEWS)
    add(
        "hotel,booking_id,guest_id,guest_age,text\nA,b1,,,Mine\nA,b2,,,A telling text.\n"
        "A,b3,g1,40,Hi\nA,b4,g3,50,Kept\n"
    )
    assert column(home, "text", "reviews") == [None, None, "Kept"]
    assert column(home, "guest_key", "guests") == ["g3"]
    assert column(home, "place", "rejects", "place") == []


def test_a_load_waits_for_the_one_before_it_to_commit(home, add):
    waiting = "select count(*) from pg_locks where locktype = 'advisory' and not granted"
    with closing(home.database.connect()) as session, ThreadPoolExecutor() as pool:
        with session:
            store(
                session, "feed", "first", [(Review(hotel_key="h1", review_key=str(n)) for n in range(12_000))]
            )
            second = pool.submit(add, REVIEWS)
            wait_until(lambda: home.database.value(waiting), 30)
        second.result()
    assert column(home, "records_added", "loads", "load_id") == [12_000, 4]


def test_the_commands_add_list_and_remove_a_source(home, write):
    file = write(REVIEWS)
    assert (
        "Added 4 new records to the source partner"
        in nextstay(home, "add", file, "--source", "partner").stdout
    )
    nextstay(home, "add", file)
    declined = nextstay(home, "sources", "--remove", "partner", input="n\n", status=1)
    assert declined.stdout.splitlines()[1].split()[:6] == ["partner", "3", "0", "1", "1", "1"]
    nextstay(home, "sources", "--remove", "partner", "--yes")
    assert set(column(home, "source", "reviews")) == {"own"}
    assert "There are these: own" in nextstay(home, "sources", "--remove", "partner", status=1).stderr


def test_inspect_reports_and_leaves_no_home_behind(tmp_path, write):
    home, file = Home(tmp_path / "home"), write(REVIEWS)
    report = json.loads(nextstay(home, "inspect", file, "--json").stdout)
    assert report.items() >= {
        *{"reviews": 3, "hotels": 1, "guests": 1, "rejected": 1, "mean_rating": 4.6667}.items(),
        *{"first_day": "2024-01-31", "last_day": "2024-02-01"}.items(),
    }
    assert (report["scale"], report["columns"]["rating"]) == ([1, 5], "rating")
    assert "cannot name a source" in nextstay(home, "inspect", file, "--source", "a:b", status=2).stderr
    assert (
        "no column is headed 'Mark'"
        in nextstay(home, "inspect", file, "--column", "title=Mark", status=1).stderr
    )
    assert not home.path.exists()


def test_a_few_low_ratings_after_ratings_out_of_ten_are_not_taken_for_stars(home, add):
    add("hotel,rating\nAurora,9\nAurora,3")
    bad_day = "hotel,rating\nAurora,4\nAurora,5"
    with pytest.raises(Unreadable, match="Pass --scale 1-5 or --scale 1-10"):
        add(bad_day)
    add(bad_day, scale=Scale(1, 10))
    add("hotel,rating\nBoreal,4\nBoreal,5")
    assert column(home, "scale_high", "reviews") == [10, 10, 10, 10, 5, 5]


def test_files_of_one_load_are_held_to_one_scale_too(home, write):
    write("hotel,rating\nAurora,4\nAurora,5", "months/march.csv")
    folder = write("hotel,rating\nAurora,9\nAurora,7", "months/april.csv").parent
    with closing(home.database.connect()) as session, pytest.raises(Unreadable, match="--scale 1-10"):
        add_paths(session, [folder], Options())
