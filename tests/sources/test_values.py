from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nextstay.sources.records import BadRecord
from nextstay.sources.values.dates import parse_day
from nextstay.sources.values.numbers import parse_price, parse_rating
from nextstay.sources.values.text import parse_key, tidy
from nextstay.sources.values.vocabulary import criterion_name, status, trip_type


@pytest.mark.parametrize(
    "text",
    [
        *("2024-03-15", "2024/3/15", "20240315", "15/03/2024", "3/15/24", "15.03.2024 23:59", "15-Mar-24"),
        *(
            "March 15, 2024",
            "Reviewed: 15th March 2024",
            "15. März 2024",
            "mar. 15 mars 2024",
            "15 Maret 2024",
        ),
        *(
            "15 de marzo de 2024",
            "15 марта 2024 г.",
            "2024年3月15日",
            "2024년 3월 15일",
            "15 tháng 3, 2024",
            "١٥/٠٣/٢٠٢٤",
        ),
        *(
            "45366",
            "45366.75",
            "1710500000",
            "1710500000000",
            "3/15/2024 11:30:00 PM",
            "2024-03-15 10:00:00.123",
        ),
        *("2024-03-16T01:00:00+05:30", "2024-03-14T22:00:00-0400", "Fri, 15 Mar 2024 10:00:00 GMT"),
        *("2024-03-16 00:30:00+01", "Fri Mar 15 22:19:45 PDT 2024"),
    ],
)
def test_a_day_is_read_in_any_spelling(text):
    assert parse_day(text) == date(2024, 3, 15)


@pytest.mark.parametrize("text", ["April 2026", "avril 2026", "2026-04", "04/2026", "Apr-26", "2026年4月"])
def test_a_month_stands_for_its_first_day(text):
    assert parse_day(text) == date(2026, 4, 1)


@pytest.mark.parametrize(
    "text", ["2 weeks ago", "January", "Apr 26", "2024-02-30", "2024", "13/13/2024", "01/02/2024"]
)
def test_what_names_no_one_day_is_refused(text):
    with pytest.raises(BadRecord):
        parse_day(text)


@given(st.dates(date(1990, 1, 1), date(2060, 1, 1)))
def test_days_agree_with_strftime(day):
    for pattern, order in (("%d/%m/%Y", "day-first"), ("%m-%d-%y", "month-first"), ("%A %d %B %Y", None)):
        assert parse_day(day.strftime(pattern), order) == day


@given(st.text("0123456789-/.:+ TZeMay,²٣", max_size=24))
def test_any_text_is_a_value_or_a_bad_record(text):
    for parse, kind in (
        (parse_day, date),
        (parse_rating, tuple),
        (parse_key, str),
        (parse_price, float | None),
    ):
        try:
            assert isinstance(parse(text), kind)
        except BadRecord as fault:
            assert len(text) < 3 or text not in str(fault)


@pytest.mark.parametrize(
    ("text", "rating"),
    [
        *(("8,5", (8.5, None)), ("4,7/5", (4.7, 5)), ("4.0 of 5 bubbles", (4, 5)), ("8 von 10", (8, 10))),
        *(
            ("Scored 9.0", (9, None)),
            ("4 Sterne", (4, None)),
            ("Scored 9.0 9.0", (9, None)),
            ("8.5 Very good", (8.5, None)),
            ("4.5分", (4.5, None)),
            ("ui_bubble_rating bubble_40", (40, None)),
            ("★★★☆☆", (3, 5)),
            ("FOUR", (4, 5)),
            ("４", (4, None)),
        ),
    ],
)
def test_ratings(text, rating):
    assert parse_rating(text) == rating


@pytest.mark.parametrize(
    ("text", "price"),
    [
        *(
            ("$1,234", 1234),
            ("1.234,50 €", 1234.5),
            ("1 234,5", 1234.5),
            ("99,90", 99.9),
            ("Rp 1.250.000", 1_250_000),
        ),
        *(
            ("$85 - $125*", 105),
            ("US$26", 26),
            ("Unkonwn", None),
            ('" id="hotel_264232">', None),
            ("0", None),
        ),
    ],
)
def test_prices(text, price):
    assert parse_price(text) == price


def test_an_id_survives_a_spreadsheet_or_is_refused():
    assert {parse_key(text) for text in ("4100011", "4100011.0", "4,100,011", "4.100011E+6")} == {"4100011"}
    assert [parse_key(text) for text in ("007", "12e45", "1.5")] == ["007", "12e45", "1.5"]
    with pytest.raises(BadRecord, match="rounded"):
        parse_key("1.82733E+20")


def test_markup_goes_and_the_guests_own_signs_stay():
    assert tidy(" <b>Caf&eacute;</b><br/>trÃ¨s bon\r\nyes\0 ") == "Café\ntrès bon\nyes"
    assert tidy("B&B <3, 2 < 3 > 1, <script>") == "B&B <3, 2 < 3 > 1, <script>"


@pytest.mark.parametrize(
    "text",
    [
        "Cancelled",
        "CANCELED",
        "cancelled_by_guest",
        "No-Show",
        "noshow",
        "CXL",
        "storniert",
        "Annulée",
        "已取消",
        "Отменено",
        "No-show, non-refundable",
        "Kostenlos storniert",
        "Cancelled non-refundable",
        "Completed - no show",
    ],
)
def test_any_spelling_of_cancelled_is_one_status(text):
    assert status(text) == "cancelled"


@pytest.mark.parametrize(
    "text",
    ["Confirmed", "Checked out, deposit refunded", "Not refunded", "Not_Canceled", "free cancellation"],
)
def test_other_statuses_are_not_cancelled(text):
    assert status(text) != "cancelled"


def test_criteria_and_trips_have_one_name_everywhere():
    headers = [
        "Check in / front desk",
        "Business service (e.g., internet access)",
        "sleepQuality",
        "Kamar",
        "Spa rating",
    ]
    assert list(map(criterion_name, headers)) == [
        "check_in",
        "business_service",
        "sleep_quality",
        "rooms",
        "spa",
    ]
    trips = ["[' Leisure trip ', ' Couple ']", "Familie mit Kindern", "Golf"]
    assert list(map(trip_type, trips)) == ["couple", "family", "golf"]
