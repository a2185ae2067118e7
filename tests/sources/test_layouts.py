"""Made-up files in the layouts of Wang's and Li's corpora."""

import csv
import io
import json
from datetime import date

import pytest

from nextstay.sources.layouts.tripadvisor import destination, repaired

PARSED = """\
<Author>wanderer\r
<Content>Quiet We didn鈥檛 hear a thing. \r
<Date>Sep 20, 2008\r
<Rating>4\t2\t1\t4\t5\t3\t3\t-1\t\r
\r
<Author>A TripAdvisor Member\r
<Content>Good value   showReview(2216434, 'full');  \r
<Date>Sep 15, 2008\r
<Rating>0\t-1\t-1\t-1\t-1\t-1\t-1\t-1\t\r
\r
<Author>lass=\r
<Content>Cut off\r
<Date>Sep 1
"""
DAT = """\ufeff<Hotel Name>Aurora & Spa\r
<Overall Rating>3.5\r
<Avg. Price>$1,159
<span class="curConversion">
(118)
</span>\r
<URL>http://www.example.com/ShowUserReviews-g1-d42-r9-Aurora_Spa-Seattle_Washington.html

<Author>wanderer\r
<Content>Quiet We didn鈥檛 hear a thing.\r
<Date>Sep 20, 2008\r
<No. Reader>6\r
<No. Helpful>5\r
<Overall>4\r
<Value>2\r
<Rooms>1\r
<Location>4\r
<Cleanliness>5\r
<Check in / front desk>3\r
<Service>3\r
<Business service>-1
"""
LI_REVIEW = {
    "ratings": {"overall": 4.0, "sleep_quality": 5.0, "value": -1.0},
    "title": "“Quiet”",
    "text": "We slept well.",
    "author": {"username": "wanderer", "id": "AB12", "num_reviews": 3},
    "date_stayed": "May 2012",
    "offering_id": 42,
    "date": "June 3, 2012",
    "id": 1476,
}
LI_HOTEL = {
    "hotel_class": 3.5,
    "region_id": 1,
    "url": "http://www.example.com/Hotel_Review-g1-d42-Reviews-Aurora-Seattle_Washi.html",
    "address": {"region": "WA", "street-address": "1 Quay St", "locality": "Seattle"},
    "id": 42,
    "name": "Aurora",
}


def as_csv(item):
    text = io.StringIO()
    csv.writer(text).writerows([item, item.values()])
    return text.getvalue()


def test_wangs_text_edition(understand):
    found = understand(PARSED, "hotel_42_parsed.txt")
    full, stub = found.reviews
    assert (found.site, full.hotel_key, full.guest_key) == ("tripadvisor", "42", "wanderer")
    assert (full.reviewed_on, full.rating, full.text) == (
        date(2008, 9, 20),
        4,
        "Quiet We didn’t hear a thing.",
    )
    assert full.criteria == {
        "value": 2,
        "rooms": 1,
        "location": 4,
        "cleanliness": 5,
        "check_in": 3,
        "service": 3,
    }
    assert (stub.guest_key, stub.rating, stub.is_stub, stub.title, stub.text) == (
        None,
        None,
        True,
        "Good value",
        None,
    )
    assert [(row.place, row.reason) for row in found.rejects] == [
        ("hotel_42_parsed.txt, line 11", "the review is cut short")
    ]


def test_wangs_dat_edition_gives_the_same_review_and_names_the_hotel(understand):
    found = understand(DAT, "renamed.dat")
    (hotel,) = found.hotels
    assert (hotel.hotel_key, hotel.hotel_name, hotel.price) == ("42", "Aurora & Spa", 1159)
    assert hotel.destination == "Seattle, Washington"
    assert len(found.hashes & understand(PARSED, "hotel_42_parsed.txt").hashes) == 1


def test_wangs_prices(understand):
    content = (
        'Hotel\tPrice\tLocation\nhotel_1_parsed\t1,055\tKuta_Bali\nhotel_2_parsed\t id="hotel_2">\tUnknown\n'
    )
    hotels = understand(content, "hotel_price_location").hotels
    assert [(row.hotel_key, row.price, row.destination) for row in hotels] == [
        ("1", 1055, "Kuta, Bali"),
        ("2", None, None),
    ]


@pytest.mark.parametrize("save", [json.dumps, as_csv])
def test_lis_review_is_the_same_record_as_in_wangs_json(understand, save):
    review = {
        "Ratings": {"Overall": "4.0", "Sleep Quality": "5"},
        "Title": "“Quiet”",
        "Author": "wanderer",
        "ReviewID": "UR1476",
        "Content": "We slept well.",
        "Date": "June 3, 2012",
    }
    wang = understand(json.dumps({"Reviews": [review], "HotelInfo": {"HotelID": "42"}}), "42.json")
    li = understand(save(LI_REVIEW), "review.txt")
    (read,) = li.reviews
    assert (read.review_key, read.guest_key, read.title) == ("1476", "wanderer", "Quiet")
    assert (read.reviewed_on, read.rating, read.criteria) == (date(2012, 6, 3), 4, {"sleep_quality": 5})
    assert li.hashes < wang.hashes


@pytest.mark.parametrize("save", [json.dumps, as_csv])
def test_lis_hotel(understand, save):
    (hotel,) = understand(save(LI_HOTEL), "offering.txt").hotels
    assert (hotel.hotel_key, hotel.hotel_name, hotel.hotel_class) == ("42", "Aurora", 3.5)
    assert (hotel.destination, hotel.address) == ("Seattle, Washington", "1 Quay St")


def test_a_cell_of_lis_csv_is_data_and_never_code(understand):
    found = understand(as_csv(LI_REVIEW | {"ratings": "{'overall': len('four')}"}), "reviews.csv")
    assert [reject.reason for reject in found.rejects] == ["the ratings cannot be read"]


def test_places_become_readable_destinations():
    places = ["New_York_City_New_York", "Honolulu_Oahu_Hawaii", "Puerto_Rico", "Charleston_West_Virginia"]
    assert list(map(destination, places)) == [
        *("New York City, New York", "Honolulu, Oahu, Hawaii", "Puerto Rico", "Charleston, West Virginia")
    ]


def test_text_misread_as_gbk_is_repaired_and_real_chinese_is_not_touched():
    for text in ("günstig und schön", "it’s £5", "部屋は広いね"):
        assert repaired(text.encode().decode("gb18030")) == text
    assert repaired("这家酒店很干净") == "这家酒店很干净"
