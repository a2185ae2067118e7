"""The matching algorithm, on made-up hotels."""

import numpy as np
import pandas as pd
import pytest

from models_ml.matching import match

COLUMNS = ["source", "name", "destination", "country", "address", "latitude", "longitude"]
HERE, NEXT_DOOR, ACROSS_TOWN, FAR = (
    {"latitude": 41.14 + north, "longitude": -8.61} for north in (0, 0.0005, 0.03, 3)
)


def hotel(source, name, destination="Porto", **more):
    return {"source": source, "name": name, "destination": destination, **more}


def matched(*hotels, **verdicts):
    return match(pd.DataFrame(hotels, columns=COLUMNS).astype({"name": "str"}), **verdicts)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (hotel("a", "Hôtel São João"), hotel("b", "SAO JOAO HOTEL, Porto")),
        (hotel("a", "Heron Inn & Suites"), hotel("b", "The Heron, a Lantern Group hotel")),
        (hotel("a", "Heron Guest House"), hotel("b", "Heron Guesthouse")),
        (hotel("a", "Hotel Porto"), hotel("b", "Porto Hotel & Spa")),
        (hotel("a", "Heron B&B"), hotel("b", "Heron Bed and Breakfast")),
        (hotel("a", "Albergo Airone"), hotel("b", "Hotel Airone")),
        (hotel("a", "Heron Inn Ribeira"), hotel("b", "Heron Inn Porto Ribeira Quay")),
        (hotel("a", "Sea-View Lodge"), hotel("b", "Seaview Lodge")),
        (hotel("a", "Гостиница Чайка", "Сочи"), hotel("b", "гостиница «Чайка»", "Сочи")),
        (hotel("a", "Heron Inn", "Boston, MA"), hotel("b", "Heron Inn", "Boston, Massachusetts")),
        (hotel("a", "Heron Inn", "Girona, Spain"), hotel("b", "Heron Inn", "Girona, Catalonia")),
        (hotel("a", "Heron Inn", country="PT"), hotel("b", "Heron Inn", country="Portugal")),
        (hotel("a", "Heron Inn", "Oporto", **HERE), hotel("b", "Heron Inn", **NEXT_DOOR)),
        (hotel("a", "Heron Inn", latitude=0, longitude=0), hotel("b", "Heron Inn", **HERE)),
        (hotel("a", "Heron Inn", None), hotel("b", "Heron Inn")),
        (hotel("a", "Heron Inn", **HERE), hotel("b", "Heron Inn Riverside", **NEXT_DOOR)),
        (hotel("a", "Heron Inn Osprey Quay"), hotel("b", "Heron Inn", address="4 Osprey Quay")),
        (hotel("a", "Heron", address="Na Hrazi 840/5"), hotel("b", "Heron", address="Na Hrázi 5")),
        (hotel("a", "Heron", address="1-2-3 Kita"), hotel("b", "Heron", address="1 Chome-2-3 Kita")),
        (hotel("a", "Heron", address="1 Quay St", **HERE), hotel("b", "Heron", address="2 Hill Rd", **HERE)),
        (
            hotel("a", "Miramonte Palace", address="Rua das Flores, 12"),
            hotel("b", "Miramonti Palace", address="12 Rua das Flores"),
        ),
    ],
)
def test_two_spellings_of_one_hotel_are_merged_into_the_older(ours, theirs):
    matches = matched(ours, theirs)
    assert matches.oldest.tolist() == [0, 0]
    assert matches.pairs["doubt"].isna().tolist() == [True]


@pytest.mark.parametrize(
    ("ours", "theirs", "doubt"),
    [
        (hotel("a", "Heron Airport North"), hotel("b", "Heron Airport South"), "the names differ"),
        (hotel("a", "Heron Inn", **HERE), hotel("b", "Heron Inn Express", **NEXT_DOOR), "the names differ"),
        (hotel("a", "Hotel Porto"), hotel("b", "Porto Hostel"), "one name may be that of a branch"),
        (hotel("a", "Heron Hotel"), hotel("b", "Heron Hostel"), "one name may be that of a branch"),
        (hotel("a", "Heron Inn"), hotel("b", "Heron Inn Airport"), "one name may be that of a branch"),
        (
            hotel("a", "Heron Inn Airport"),
            hotel("b", "Heron Inn Airport North"),
            "one name may be that of a branch",
        ),
        (hotel("a", "Heron Inn Foz"), hotel("b", "Heron Suites Foz"), "one name may be that of a branch"),
        (
            hotel("a", "Back Bay Hotel", **HERE),
            hotel("b", "Heron Porto Back Bay", **NEXT_DOOR),
            "one name may be that of a branch",
        ),
        (hotel("a", "Heron", **HERE), hotel("b", "Heron", **ACROSS_TOWN), "they are over a kilometre apart"),
        (
            hotel("a", "Heron", address="1 Quay St"),
            hotel("b", "Heron", address="90 Hill Rd"),
            "the addresses differ",
        ),
        (
            hotel("a", "Heron", address="1 Quay St"),
            hotel("b", "Osprey", address="1 Quay Street"),
            "the names differ",
        ),
        (
            hotel("a", "Heron Inn", address="1-2-3 Kita", **HERE),
            hotel("b", "Heron Inn Riverside", address="1-9-4 Kita", **NEXT_DOOR),
            "the addresses differ",
        ),
        (
            hotel("a", "Heron", address="5 West 42nd Street"),
            hotel("b", "Heron", address="5 West 43rd Street"),
            "the addresses differ",
        ),
        (
            hotel("a", "Heron", "Wien", address="Am Kai 4"),
            hotel("b", "Heron", "Vienna", address="Am Kai 4"),
            "the destinations differ",
        ),
        (
            hotel("a", "Heron", "Portland, Maine"),
            hotel("b", "Heron", "Portland, OR"),
            "the destinations differ",
        ),
    ],
)
def test_a_pair_with_evidence_against_it_is_listed_and_left_apart(ours, theirs, doubt):
    matches = matched(ours, theirs)
    assert matches.oldest.tolist() == [0, 1]
    assert matches.pairs["doubt"].tolist() == [doubt]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (hotel("a", "Heron Inn"), hotel("a", "Heron Inn")),
        (hotel("a", "Heron Inn"), hotel("b", "Heron Inn", "Lyon")),
        (hotel("a", "Heron Inn", **HERE), hotel("b", "Heron Inn", **FAR)),
        (
            hotel("a", "Heron Inn", "London", country="Canada"),
            hotel("b", "Heron Inn", "London", country="UK"),
        ),
        (hotel("a", "Heron Inn", **HERE), hotel("b", "Osprey Inn", **NEXT_DOOR)),
        (hotel("a", "Osprey Inn"), hotel("b", "Heron Inn", address="4 Osprey Quay")),
        (hotel("a", None), hotel("b", None)),
    ],
)
def test_other_hotels_are_neither_merged_nor_listed(ours, theirs):
    matches = matched(ours, theirs)
    assert matches.oldest.tolist() == [0, 1]
    assert matches.pairs.empty


def test_a_hotel_with_two_equal_partners_is_merged_with_neither():
    matches = matched(hotel("a", "Heron"), hotel("b", "Heron Inn"), hotel("b", "Heron Hotel"))
    assert matches.oldest.tolist() == [0, 1, 2]
    assert matches.pairs["doubt"].tolist() == ["another hotel fits as well"] * 2


def test_the_same_wording_chooses_between_equal_partners():
    hotels = hotel("a", "Heron Hotel"), hotel("a", "Hotel Heron"), hotel("b", "Hotel Heron, Porto")
    assert matched(*hotels).oldest.tolist() == [0, 1, 1]


@pytest.mark.parametrize(
    ("review", "oldest"),
    [
        ("Noisy, right on the AVENIDA DA BOAVISTA.", [0, 0]),
        ("A walk from Boavista.", [0, 1]),
        ("", [0, 1]),
    ],
)
def test_guests_who_name_the_road_settle_which_branch_it_is(review, oldest):
    hotels = hotel("a", "Heron Inn"), hotel("b", "Heron Inn North", address="Avenida da Boavista, 12")
    assert matched(*hotels, reviews_of=lambda rows: {row: [review] for row in rows}).oldest.tolist() == oldest


def test_a_chains_bare_name_waits_for_its_other_branches_to_be_matched():
    hotels = hotel("a", "Heron Inn"), hotel("b", "Heron Inn Porto"), hotel("b", "Heron Inn Airport")
    assert matched(*hotels).pairs["doubt"].tolist() == ["another hotel fits as well"] * 2
    assert matched(*hotels, hotel("a", "Heron Inn Airport")).oldest.tolist() == [0, 0, 2, 2]


def test_a_branchs_full_name_is_merged_beside_a_longer_one():
    hotels = [hotel("a", "Heron Inn Airport"), hotel("b", "Heron Inn Airport")]
    assert matched(*hotels, hotel("b", "Heron Inn Airport North")).oldest.tolist() == [0, 0, 2]


def test_the_address_chooses_between_namesakes():
    namesakes = hotel("a", "Heron", address="1 Quay St"), hotel("a", "Heron", address="9 Hill Rd")
    matches = matched(*namesakes, hotel("b", "Heron", address="9 Hill Road"))
    assert matches.oldest.tolist() == [0, 1, 1]
    assert matches.pairs["doubt"].isna().all()


def test_three_sources_share_the_oldest_id():
    assert matched(*(hotel(source, "Heron") for source in "abc")).oldest.tolist() == [0, 0, 0]


def test_a_newcomer_does_not_undo_an_earlier_merge():
    hotels = hotel("a", "Heron"), hotel("b", "Heron Inn"), hotel("b", "Heron")
    assert matched(*hotels).oldest.tolist() == [0, 1, 0]
    assert matched(*hotels, earlier=[(0, 1)]).oldest.tolist() == [0, 0, 2]


def test_the_users_word_overrules_the_evidence():
    hotels = hotel("a", "Heron"), hotel("b", "Heron"), hotel("a", "Osprey", "Lyon")
    assert matched(*hotels, same=[(2, 0)], different=[(1, 0)], earlier=[(0, 1)]).oldest.tolist() == [0, 1, 0]


def test_different_hotels_are_not_joined_through_a_third():
    oldest = matched(*(hotel(source, "Heron") for source in "abc"), different=[(0, 2)]).oldest
    assert oldest[0] != oldest[2]


def test_a_chain_that_fills_one_destination_is_matched_by_its_rare_words():
    branches = [f"Heron Inn branch{number}x" for number in range(1500)]
    hotels = [hotel(source, name, **HERE) for source in "ab" for name in branches]
    assert np.array_equal(matched(*hotels).oldest, np.tile(np.arange(1500), 2))
