import pytest

from nextstay.errors import NextstayError
from nextstay.night import Night
from nextstay.steps import expectations, marts, matching
from tests.homes import add_csv, start_night

LONG = "The harbour view from our balcony made up for a very slow lift and thin towels."


def test_dbts_own_unit_and_data_tests_pass(home):
    results = marts.run_dbt(home, "build")
    assert "unit_test" in {result.node.resource_type for result in results}
    assert [result.node.name for result in results if result.status not in ("pass", "success")] == []


def test_edits_bookings_scales_and_syndication_come_out_as_one_clean_set(home):
    header = "review_id,hotel_id,guest_id,date,rating,text\n"
    add_csv(home, header + f"r1,h1,ada,2024-03-05,2,Noisy\nr2,h1,bo,2024-03-06,4,{LONG}")
    add_csv(home, header + "r1,h1,ada,2024-03-05,5,They fixed it")
    add_csv(home, header + "r1,h1,ada,2024-03-05,2,Noisy")
    add_csv(
        home,
        "booking_id,hotel_id,guest_id,date,status\n"
        "b1,h1,ada,2024-03-01,confirmed\nb2,h2,ada,2024-04-01,confirmed\nb3,h3,ada,2024-05-01,cancelled",
    )
    add_csv(home, f"hotel_id,date,rating,text\nx,2024-03-07,8,{LONG}\nx,2024-03-08,10,Super", source="site")
    home.database.execute("insert into nextstay_raw.hotel_aliases values ('site:x', 'own:h1')")
    start_night(home)

    stays = home.database.rows(
        """
        select stays.guest_id, stays.hotel_id, booked_on::text, rating, original_rating
        from nextstay_marts.stays left join nextstay_marts.reviews using (review_id) order by 1, 2
        """
    )
    assert [tuple(stay.values()) for stay in stays] == [
        ("own:ada", "own:h1", "2024-03-01", 5, 5),
        ("own:ada", "own:h2", "2024-04-01", None, None),
        ("own:bo", "own:h1", None, 4, 4),
        (None, "own:h1", None, 5, 10),
    ]


def test_a_booking_keeps_its_guest_a_tour_its_hotels_and_a_party_its_guests(home):
    add_csv(
        home,
        "booking_id,hotel_id,guest_id,check_in\n"
        "b1,h1,ada,2024-03-01\nb2,h1,bo,2024-03-01\nb2,h2,bo,2024-03-05\nb3,h1,cy,2024-03-01\n"
        "b4,h1,di,2024-03-01\nb4,h1,ed,2024-03-01",
    )
    add_csv(home, "booking_id,hotel_id,check_in,review_date,rating\nb1,h1,2024-03-01,2024-03-09,5")
    add_csv(home, "booking_id,hotel_id,guest_id,check_in\nb3,h2,cy,2024-03-02")
    start_night(home)

    stays = home.database.rows(
        "select guest_id, hotel_id, review_id is not null from nextstay_marts.stays order by 1, 2"
    )
    assert [tuple(stay.values()) for stay in stays] == [
        ("own:ada", "own:h1", True),
        ("own:bo", "own:h1", False),
        ("own:bo", "own:h2", False),
        ("own:cy", "own:h2", False),
        ("own:di", "own:h1", False),
        ("own:ed", "own:h1", False),
    ]


def test_a_couple_on_a_tour_each_review_their_own_stays_and_a_party_is_cancelled_as_one(home):
    tour = [f"b1,{hotel},{guest}" for hotel in ("h1", "h2") for guest in ("ada", "bo")]
    bookings = [f"{stay},2024-03-0{stay[4]}" for stay in (*tour, "b2,h1,cy", "b2,h1,di")]
    add_csv(home, "\n".join(["booking_id,hotel_id,guest_id,check_in", *bookings]))
    add_csv(home, "booking_id,hotel_id,status\nb2,h1,cancelled")
    reviews = [f"{stay},{rating}" for rating, stay in enumerate(tour[1:], 3)]
    add_csv(home, "\n".join(["booking_id,hotel_id,guest_id,rating", *reviews]))
    start_night(home)

    stays = home.database.rows(
        """
        select stays.hotel_id, stays.guest_id, booked_on::text, rating
        from nextstay_marts.stays left join nextstay_marts.reviews using (review_id) order by 1, 2
        """
    )
    assert [tuple(stay.values()) for stay in stays] == [
        ("own:h1", "own:ada", "2024-03-01", None),
        ("own:h1", "own:bo", "2024-03-01", 3),
        ("own:h2", "own:ada", "2024-03-02", 4),
        ("own:h2", "own:bo", "2024-03-02", 5),
    ]


def test_a_failed_expectation_stops_the_run_and_says_which_rows(night):
    assert "expectations met" in expectations.check_marts(night)
    night.database.execute("update nextstay_marts.reviews set rating = 9 where review_id = 'own:R17'")

    with pytest.raises(NextstayError, match="ratings run from 1 to 5"):
        expectations.check_marts(night)
    assert night.database.rows("select check_name, detail from recs.checks where not is_passed") == [
        {
            "check_name": "reviews: ratings run from 1 to 5",
            "detail": "1 failing: review_id own:R17, rating 9.0",
        }
    ]


def test_a_failed_dbt_test_stops_the_run_and_says_which_rows(night):
    night.database.execute("insert into nextstay_raw.hotel_aliases values ('own:H1', 'own:H2')")
    night.database.execute("alter table nextstay_raw.hotel_aliases drop constraint hotel_aliases_pkey")
    night.database.execute("insert into nextstay_raw.hotel_aliases values ('own:H1', 'own:H3')")

    with pytest.raises(NextstayError, match="unique_hotel_ids"):
        marts.build(night)
    assert "own:H1" in night.database.value("select detail from recs.checks where not is_passed")


def test_the_catalogue_lists_its_own_hotels_under_its_own_keys(home):
    add_csv(home, "hotel_id,date,rating\nx,2024-03-07,4\ny,2024-03-08,5", source="site")
    add_csv(home, "hotel_id,hotel\n17,Harbour Inn")
    home.database.execute("insert into nextstay_raw.hotel_aliases values ('own:17', 'site:x')")
    start_night(home, overrides={"catalogue": "own"})

    hotels = home.database.rows(
        "select hotel_id, hotel_key, is_listed from nextstay_releases.hotels order by 1"
    )
    assert [tuple(hotel.values()) for hotel in hotels] == [("site:x", "17", True), ("site:y", "y", False)]
    with pytest.raises(NextstayError, match="Name one of these sources: own, site"):
        start_night(home, overrides={"catalogue": "ours"})


def test_a_shared_hotel_goes_by_the_key_of_the_source_with_the_bookings(home):
    add_csv(home, "hotel_id,date,rating\nx,2024-03-07,4", source="site")
    add_csv(home, "booking_id,hotel_id,guest_id,date\nb1,17,ada,2024-03-01", source="shop")
    home.database.execute("insert into nextstay_raw.hotel_aliases values ('shop:17', 'site:x')")
    start_night(home)

    hotels = home.database.rows("select hotel_id, hotel_key from nextstay_releases.hotels")
    assert hotels == [{"hotel_id": "site:x", "hotel_key": "17"}]


def test_a_booking_still_to_come_does_not_move_the_present(home):
    add_csv(home, "hotel_id,guest_id,date\nh1,ada,2024-03-01\nh1,bo,2099-03-15")
    night = start_night(home)
    assert (str(night.record["as_of"]), str(night.bare_history.today.date())) == ("2024-03-01", "2024-03-02")


def test_a_catalogue_that_comes_after_reviews_by_name_gives_those_hotels_its_keys(home):
    add_csv(home, "hotel,rating\nAurora,4\nOslo Inn,5")
    add_csv(home, "hotel_id,hotel,destination\nh3,Hotel Aurora,Porto\nh4,Sol,Porto")
    add_csv(home, "hotel_id,rating\nh3,2")
    matching.match_hotels(Night(home, release_id=0))
    start_night(home)

    hotels = home.database.rows("select hotel_key, review_count from nextstay_releases.hotels order by hotel")
    assert [tuple(hotel.values()) for hotel in hotels] == [("h3", 2), ("Oslo Inn", 1), ("h4", 0)]
