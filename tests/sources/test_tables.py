"""What a table's rows become."""

from datetime import date, timedelta
from decimal import Decimal

import pytest

from nextstay.sources.options import Options
from nextstay.sources.records import Scale, Unreadable
from nextstay.sources.tables import read_mappings


def rated(ratings, header="rating"):
    return f"hotel;{header}\n" + "".join(f"Aurora;{rating}\n" for rating in ratings)


@pytest.mark.parametrize(
    ("ratings", "scale"),
    [
        ([5, 4, 1], (1, 5)),
        ([9, 7, 4], (1, 10)),
        ([9, 0, 10], (0, 10)),
        ([85, 92, 40], (0, 100)),
        ([50, 40, 10], (10, 50)),
        (["4/10", "3/10"], (1, 10)),
        ([2.9, 6.7, 7.1, 8.8, 9.2, 9.6, 10], (2.5, 10)),
        ([3] * 6_000 + [9] * 6_000, (1, 10)),
    ],
)
def test_the_scale_comes_from_all_the_ratings(understand, ratings, scale):
    found = understand(rated(ratings))
    assert (found.scale, len(found.reviews)) == (scale, len(ratings))


def test_a_header_or_an_option_may_state_the_scale(understand):
    assert understand(rated([2, 3], "Rating (1-10)")).scale == (1, 10)
    assert understand(rated([2, 3], "Score out of 10")).scale == (1, 10)
    assert understand(rated([2, 3]), scale=Scale(1, 6)).scale == (1, 6)


def test_a_slip_is_set_aside_and_does_not_change_the_scale(understand):
    found = understand(rated([5, 4, 4, 3, 5, 9, 44, 0, "good"]))
    assert [review.rating for review in found.reviews] == [5, 4, 4, 3, 5]
    assert [reject.place for reject in found.rejects] == [
        f"export.csv, line {line}" for line in (7, 8, 9, 10)
    ]


def test_a_rating_that_states_another_scale_is_converted(understand):
    assert [review.rating for review in understand(rated([4, "10/10", "5,5/10"])).reviews] == [4, 5, 3]


def test_criteria_in_stars_beside_marks_out_of_ten_are_converted(understand):
    found = understand("hotel,rating,cleanliness\n" + "Aurora,9,5\nAurora,7,3\nAurora,8,0\n" * 10)
    assert [review.criteria for review in found.reviews[:3]] == [
        {"cleanliness": 10},
        {"cleanliness": 5.5},
        {},
    ]


@pytest.mark.parametrize(
    ("days", "options", "first"),
    [
        (["01/02/2024"] * 5_000 + ["13/02/2024"], {}, date(2024, 2, 1)),
        (["01/02/2024", "02/13/2024"], {}, date(2024, 1, 2)),
        (["01.02.2024"], {}, date(2024, 2, 1)),
        (["01.02.2024", "02.13.2024"], {}, date(2024, 1, 2)),
        (["24/01/05", "23/12/31", "24/03/17"], {}, date(2024, 1, 5)),
        (["24/01/05"], {"dates": "year-first"}, date(2024, 1, 5)),
        (["24/01/23", "05/02/24", "17/02/24"], {}, date(2023, 1, 24)),
        (["01/02/2024"], {"dates": "month-first"}, date(2024, 1, 2)),
    ],
)
def test_one_date_settles_the_order_of_all(understand, days, options, first):
    found = understand("hotel,rating,date\n" + "".join(f"Aurora,4,{day}\n" for day in days), **options)
    assert (found.reviews[0].reviewed_on, found.rejects) == (first, [])


@pytest.mark.parametrize(
    ("columns", "cells", "day"),
    [
        ("Year,Month,Day", "2024,3,5", date(2024, 3, 5)),
        ("arrival_date_year,arrival_date_month,arrival_date_day_of_month", "2024,March,5", date(2024, 3, 5)),
        ("arrival_year,arrival_month", "2024.0,3.0", date(2024, 3, 1)),
        ("year,month,days", "2024,3,5", date(2024, 3, 1)),
        ("year,month,date", "2024,3,2024-03-05", date(2024, 3, 5)),
    ],
)
def test_a_date_may_be_spread_over_columns(understand, columns, cells, day):
    assert understand(f"hotel,guest_id,{columns}\nAurora,g1,{cells}\n").bookings[0].stayed_on == day


def test_two_spellings_of_one_day_are_not_two_readings(understand):
    found = understand(
        "hotel,rating,review_timestamp,review_datetime\nAurora,4,1709640000,03/05/2024\nAurora,4,1710500000,03/15/2024\n"
    )
    assert [review.reviewed_on.day for review in found.reviews] == [5, 15]


def test_a_criterion_may_be_named_in_the_cell_beside_it(understand):
    found = understand(
        "hotel,rating,subratings/0/name,subratings/0/value,subratings/1/name,subratings/1/value\n"
        "Aurora,4,Value,2,Service,5\nAurora,5,Service,4,,\n"
    )
    assert [review.criteria for review in found.reviews] == [{"value": 2, "service": 5}, {"service": 4}]


def test_the_pages_of_one_hotel_are_one_hotel(understand):
    pages = ("a-Reviews-Sol.html", "a-Reviews-or10-Sol.html?aid=7#top", "?id=1", "?id=1&page=2", "?id=2")
    found = understand("hotel_url,rating\n" + "".join(f"https://example.com/{page},4\n" for page in pages))
    keys = [review.hotel_key.removeprefix("https://example.com/") for review in found.reviews]
    assert keys == ["a-Reviews-Sol.html", "a-Reviews-Sol.html", "?id=1", "?id=1", "?id=2"]


def test_another_column_may_settle_the_order_of_dates(understand):
    (booking,) = understand("hotel,guest_id,booked_on,check_in\nAurora,g1,27/04/2024,01/05/2024\n").bookings
    assert booking.stayed_on == date(2024, 5, 1)


def test_dates_written_both_ways_are_refused(understand):
    with pytest.raises(Unreadable, match=r"line 4: the date 01/02/2024 .* both ways"):
        understand("hotel,rating,date\nAurora,4,13/01/2024\nAurora,4,01/13/2024\nAurora,4,01/02/2024\n")


def test_a_future_review_is_set_aside_but_a_future_booking_is_kept(understand):
    day = date.today() + timedelta(3)
    found = understand(
        f"hotel,guest_id,date,rating,text\nAurora,g7,{day},4,My secret\nSol,g8,2024-01-01,4,Fine\n"
    )
    (reject,) = found.rejects
    assert (reject.reason, reject.guest_key) == ("the review is dated in the future", "g7")
    assert [hotel.hotel_key for hotel in found.hotels] == ["Sol"]
    assert understand(f"hotel,guest_id,date\nAurora,g7,{day}\n").bookings[0].stayed_on == day


def test_bookings_joined_to_their_reviews_give_both(understand):
    found = understand(
        "booking_id,hotel_id,guest_id,status,rating\nb1,h1,g1,Stayed,4\nb2,h1,g2,Stayed,\nb3,h1,g3,No show,\n"
    )
    assert [review.booking_key for review in found.reviews] == ["b1"]
    assert [(row.booking_key, row.status) for row in found.bookings] == [
        ("b2", "stayed"),
        ("b3", "cancelled"),
    ]


@pytest.mark.parametrize("cells", [("1", "0"), ("TRUE", "false"), ("2024-01-05", "")])
def test_a_column_headed_cancelled_is_a_status(understand, cells):
    found = understand("hotel,guest_id,is_canceled\nAurora,g1,{}\nAurora,g2,{}\n".format(*cells))
    assert [booking.status for booking in found.bookings] == ["cancelled", None]


def test_a_joined_export_keeps_the_arrival_apart_from_the_reviews_day(understand):
    found = understand(
        "booking_id,hotel_id,Check-in,Review date,rating\nb1,h1,2024-03-10,,\nb2,h1,2024-03-11,2024-04-11,4\n"
    )
    assert [str(booking.stayed_on) for booking in found.bookings] == ["2024-03-10", "2024-03-11"]
    assert [str(review.reviewed_on) for review in found.reviews] == ["2024-04-11"]


def test_an_arrival_is_on_the_hotels_own_day(understand):
    (booking,) = understand("hotel,guest_id,check_in\nAurora,g1,2024-07-01T00:00:00+02:00\n").bookings
    assert str(booking.stayed_on) == "2024-07-01"


def test_any_column_may_say_that_a_booking_came_to_nothing(understand):
    found = understand(
        "hotel,guest_id,status,is_no_show,cancelled_at\n"
        "A,g1,ok,f,\nA,g2,ok,t,\nA,g3,ok,f,2024-02-01\nA,g4,Payment failed,f,\nA,g5,Partially refunded,f,\n"
    )
    assert [booking.guest_key for booking in found.bookings if booking.status != "cancelled"] == ["g1", "g5"]


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("cancel_by", ["2024-02-01", ""]),
        ("cancelled_at", ["1900-01-01", "1970-01-01 00:00:00", "9999-12-31"]),
        ("cancellations", ["1", "0"]),
        ("Cancellation", ["Free cancellation", "Cancel for a fee"]),
    ],
)
@pytest.mark.parametrize("status", ["", "Confirmed"])
def test_terms_counts_and_placeholders_cancel_nothing(understand, header, cells, status):
    rows = "".join(f"A,g{row},{status},{cell}\n" for row, cell in enumerate(cells))
    found = understand(f"hotel,guest_id,status,{header}\n{rows}")
    assert [booking.status for booking in found.bookings] == [status.lower() or None] * len(cells)


def test_a_flag_on_completed_stays_is_a_right_to_cancel(understand):
    found = understand("hotel,guest_id,status,cancellation\nA,g1,Checked out,yes\nA,g2,New,yes\n")
    assert [booking.status for booking in found.bookings] == ["checked out", "new"]


def test_a_file_may_hold_nothing_but_cancellations(understand):
    rows = "".join(f"A,g{row},confirmed,2024-02-01\n" for row in range(9))
    found = understand("hotel,guest_id,status,cancelled_at\n" + rows)
    assert {booking.status for booking in found.bookings} == {"cancelled"}


def test_a_province_is_not_a_status(understand):
    found = understand("hotel,guest_id,state\nA,g1,NS\nA,g2,CA\n")
    assert [booking.status for booking in found.bookings] == [None, None]


def test_a_zero_for_no_review_leaves_the_booking_and_the_scale(understand):
    rows = "".join(f"b{row},h1,{[0, 9, 7][row % 3]}\n" for row in range(12))
    found = understand("booking_id,hotel_id,rating\n" + rows)
    assert (found.scale, len(found.bookings), len(found.reviews), found.rejects) == ((1, 10), 4, 8, [])


def test_a_bad_day_of_arrival_leaves_the_review(understand):
    found = understand(
        "booking_id,hotel_id,check_in,review_date,rating\n"
        "b1,h1,2024-03-10,2024-04-10,4\nb2,h1,soon,2024-04-11,5\n"
    )
    assert [review.rating for review in found.reviews] == [4, 5]


def test_statuses_in_code_are_refused_until_the_user_explains_them(understand):
    content = "hotel,guest_id,status\nA,g1,O\nA,g2,X\nA,g3,3.0\n"
    with pytest.raises(Unreadable, match="--cancelled CODE"):
        understand(content)
    found = understand(content, cancelled=["x", "3"])
    assert [booking.status for booking in found.bookings] == ["o", "cancelled", "cancelled"]


@pytest.mark.parametrize(
    ("statuses", "final"),
    [(("Checked out", "Cancelled"), "checked out"), (("Cancelled", "New"), "cancelled")],
)
@pytest.mark.parametrize("order", [1, -1])
def test_of_a_bookings_rows_the_most_final_comes_last(understand, statuses, final, order):
    rows = "".join(f"b1,h1,{status}\n" for status in statuses[::order])
    assert understand("booking_id,hotel_id,status\n" + rows).bookings[-1].status == final


def test_a_review_that_was_not_published_is_set_aside(understand):
    found = understand("hotel,guest_id,rating,status\nA,g1,5,published\nA,g2,1,Deleted\nA,g3,1,spam\n")
    assert ([review.guest_key for review in found.reviews], len(found.rejects)) == (["g1"], 2)
    assert found.bookings == []


def test_a_file_may_be_named_after_its_hotel(understand):
    (review,) = understand("rating\n4\n", "St. Anne_Inn.csv", hotel_per_file=True).reviews
    assert review.hotel_key == "St. Anne Inn"


def test_placeholders_are_missing_values(understand):
    found = understand(
        "hotel,guest_id,rating,liked,disliked,latitude,hotel_class\n"
        "Aurora,Anonymous,NaN,The pool,No Negative,410.5,-1\nAurora,NULL,4,N/A,Noise,410.5,-1\n"
    )
    assert [(row.guest_key, row.rating, row.liked, row.disliked) for row in found.reviews] == [
        (None, None, "The pool", None),
        (None, 4, None, "Noise"),
    ]
    assert (found.hotels[0].latitude, found.hotels[0].hotel_class) == (None, None)


def test_namesakes_in_different_places_are_different_hotels(understand):
    found = understand("hotel,city,rating\nIbis,Paris,4\nIbis,Rome,3\nIBIS,paris,5\nIbis,,2\n")
    assert [review.hotel_key for review in found.reviews] == ["Ibis", "Ibis, Rome", "Ibis"]
    assert "several hotels" in found.rejects[0].reason


def test_options_name_the_hotel_and_its_destination(understand):
    (hotel,) = understand("name,rating\nAna,4\nAna,5\n", hotel="Aurora", destination="Porto").hotels
    assert (hotel.hotel_key, hotel.hotel_name, hotel.destination) == ("Aurora", "Aurora", "Porto")


def test_a_querys_typed_rows_are_read_like_a_file():
    row = {
        "hotel_id": 7,
        "guest_id": 10**20,
        "date": date(2024, 1, 2),
        "rating": Decimal("4.5"),
        "text": None,
    }
    _, review = read_mappings("query", iter([row]), Options())
    assert (review.hotel_key, review.guest_key) == ("7", "100000000000000000000")
    assert (review.reviewed_on, review.rating) == (date(2024, 1, 2), 4.5)


def test_a_query_without_a_column_that_was_named_is_refused():
    with pytest.raises(Unreadable, match="no column is headed 'Mark'"):
        read_mappings("query", [{"hotel": "Aurora", "text": "Fine"}], Options(columns={"rating": "Mark"}))
