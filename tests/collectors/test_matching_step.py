"""The matching step: raw hotels and the user's file in, aliases and doubtful pairs out."""

from contextlib import closing

import pytest

from benchmarks.matching import accuracy
from nextstay.errors import NextstayError
from nextstay.night import Night
from nextstay.sources.records import Booking, Hotel, Review
from nextstay.sources.store import store
from nextstay.steps.matching import OVERRIDES, match_hotels, read_overrides


def add(nightly, source, *records):
    with closing(nightly.home.database.connect()) as session, session:
        store(session, source, "a test", [records])


def inn(key, name):
    return Hotel(hotel_key=key, hotel_name=name, destination="Porto")


def aliases(nightly, overrides=""):
    (nightly.home.path / OVERRIDES).write_text("hotel_id,other_hotel_id,verdict\r\n" + overrides, "utf-8-sig")
    nightly.summary = match_hotels(Night(nightly.home, release_id=0))
    return {
        row["alias_id"]: row["hotel_id"] for row in nightly.rows("select * from nextstay_raw.hotel_aliases")
    }


@pytest.fixture
def two_sources(nightly):
    add(nightly, "zeta", inn("1", "Heron Inn"), inn("2", "Osprey Quay North"))
    add(nightly, "alpha", inn("8", "The Heron Inn, Porto"), inn("9", "Osprey Quay South"))
    return nightly


def test_the_older_id_stays_and_a_doubtful_pair_is_listed(two_sources):
    assert aliases(two_sources) == aliases(two_sources) == {"alpha:8": "zeta:1"}
    assert two_sources.rows("select hotel_id, other_description, doubt from recs.doubtful_matches") == [
        {"hotel_id": "zeta:2", "other_description": "Osprey Quay South, Porto", "doubt": "the names differ"}
    ]


def test_the_users_verdicts_settle_pairs_and_can_be_taken_back(two_sources):
    assert aliases(two_sources, "alpha:9,zeta:2,Same\nzeta:1,alpha:8,different\n") == {"alpha:9": "zeta:2"}
    assert two_sources.rows("select from recs.doubtful_matches") == []
    assert aliases(two_sources, "alpha:9,zeta:2,\n") == {"alpha:8": "zeta:1"}


def test_a_review_that_names_the_road_settles_a_doubtful_pair(nightly):
    add(nightly, "own", inn("1", "Heron Inn"))
    add(nightly, "site", Hotel(hotel_key="7", hotel_name="Heron Inn North", address="9 N. Aurora Avenue"))
    assert aliases(nightly) == {}
    add(nightly, "own", Review(hotel_key="1", disliked="The traffic on Aurora Ave."))
    assert aliases(nightly) == {"site:7": "own:1"}


def test_a_hotel_that_only_bookings_name_can_be_merged_within_one_source(nightly):
    add(nightly, "own", Booking(hotel_key="old", guest_key="g"))
    add(nightly, "own", inn("new", "Heron Inn"))
    assert aliases(nightly, "own:new,own:old,same\nown:new,own:typo,same") == {"own:new": "own:old"}
    assert "no source has: own:typo" in nightly.summary
    assert aliases(nightly) == {}


@pytest.mark.parametrize(
    ("overrides", "cause"),
    [
        ("zeta:1,alpha:8,yes", "line 2: the verdict is 'yes'"),
        (
            "zeta:1,alpha:8,same\nalpha:8,zeta:2,same\nzeta:1,zeta:2,different",
            "other lines make them the same",
        ),
    ],
)
def test_a_faulty_file_is_refused_and_the_aliases_stay(two_sources, overrides, cause):
    aliases(two_sources)
    with pytest.raises(NextstayError, match=cause):
        aliases(two_sources, overrides)
    assert len(two_sources.rows("select from nextstay_raw.hotel_aliases")) == 1


def test_wangs_hotels_find_lis_without_their_ids(real_data):
    figures = accuracy(real_data)
    assert figures["precision"] >= 0.99
    assert figures["recall"] >= 0.90


def test_verdicts_are_read_as_a_spreadsheet_saves_them(tmp_path):
    file = tmp_path / OVERRIDES
    file.write_text("My matches\n\nHotel ID;Other hotel ID;Verdict\na:Café;b:2;SAME\n;;\n", "utf-16")
    assert read_overrides(file) == ([("a:Café", "b:2")], [])
    file.write_text("")
    assert read_overrides(file) == ([], [])
