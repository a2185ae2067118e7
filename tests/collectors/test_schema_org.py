"""What is read from one page."""

from datetime import date

import pytest
from httpx import URL

from nextstay.sources.collectors.schema_org import ReviewPage
from nextstay.sources.collectors.structured_data import Page
from nextstay.sources.records import Hotel, Reject, Review, Scale
from tests.collectors.servers import json_ld

ADDRESS = URL("https://reviews.example/harbour-inn")
GRAPH = {
    "@context": "https://schema.org",
    "@graph": [
        {
            "@type": ["Review"],
            "itemReviewed": {"@id": "#h"},
            "name": "Quiet",
            "author": {"@type": "Person", "name": "Noor", "url": "/members/17"},
            "datePublished": "2024-03-04T09:30:00Z",
            "reviewBody": "Slept well.",
            "reviewRating": [
                {"ratingValue": 5, "reviewAspect": "Service"},
                {"ratingValue": "8,5", "bestRating": "10"},
            ],
        },
        {
            "@type": "schema:BedAndBreakfast",
            "@id": "#h",
            "name": "Harbour Inn",
            "starRating": {"ratingValue": 3},
            "address": {
                "streetAddress": "1 Quay St",
                "addressLocality": "Porto",
                "addressCountry": {"name": "PT"},
            },
            "aggregateRating": {"@type": "AggregateRating", "ratingValue": "8.6", "reviewCount": 412},
        },
    ],
}
MICRODATA = """
<div itemscope itemtype="https://schema.org/Hotel">
  <div itemprop="review" itemscope itemtype="https://schema.org/Review">
    <h3 itemprop="name">Quiet</h3>
    <span itemprop="author" itemscope>
      <a itemprop="url" href="/members/17"><b itemprop="name">Noor</b></a></span>
    <time itemprop="datePublished" datetime="2024-03-04">last spring</time>
    <p itemprop="reviewRating" itemscope>
      <b itemprop="ratingValue">8.5</b><meta itemprop="bestRating" content="10"></p>
    <p itemprop="reviewRating" itemscope>
      <b itemprop="reviewAspect">Service</b><b itemprop="ratingValue">5</b></p>
    <p itemprop="reviewBody">Slept<br>
      well.</p>
  </div>
  <h1 itemprop="name">Harbour Inn</h1>
  <p itemprop="starRating" itemscope><meta itemprop="ratingValue" content="3"></p>
  <p itemprop="address" itemscope><span itemprop="streetAddress">1 Quay St</span>
    <span itemprop="addressLocality">Porto</span> <span itemprop="addressCountry">PT</span></p>
</div>"""


def read(html, kind):
    return [
        record
        for record in ReviewPage(Page(html), ADDRESS, ADDRESS, None).records()
        if isinstance(record, kind)
    ]


def inn(*reviews, **more):
    return {"@type": "Hotel", "name": "Harbour Inn", "review": list(reviews), **more}


@pytest.mark.parametrize(
    "html", [json_ld(GRAPH), MICRODATA, json_ld(GRAPH, MICRODATA)], ids=["json", "micro", "both"]
)
def test_each_syntax_gives_the_same_hotel_and_one_review(html):
    hotel, (review,) = read(html, Hotel)[0], read(html, Review)
    assert (hotel.hotel_name, hotel.address, hotel.destination, hotel.country, hotel.hotel_class) == (
        ("Harbour Inn", "1 Quay St", "Porto", "PT", 3)
    )
    assert (review.hotel_key, review.guest_key) == (hotel.hotel_key, "reviews.example/members/17")
    assert (review.title, review.text, review.reviewed_on) == ("Quiet", "Slept well.", date(2024, 3, 4))
    assert (review.rating, review.scale, review.criteria) == (8.5, Scale(1, 10), {"service": 10})


def test_a_review_of_one_aspect_has_no_overall_rating():
    (review,) = read(json_ld(inn({"reviewAspect": "Location", "reviewRating": {"ratingValue": 2}})), Review)
    assert (review.rating, review.scale, review.criteria) == (None, Scale(1, 5), {"location": 2})


@pytest.mark.parametrize(("marks", "best"), [((9, 8, 4), 10), ((4, 5, 3), 5), ((4, 5, 9), 5)])
def test_ratings_that_give_no_best_are_out_of_five_unless_the_page_shows_otherwise(marks, best):
    reviews = read(json_ld(inn(*({"reviewRating": {"ratingValue": mark}} for mark in marks))), Review)
    assert {review.scale for review in reviews} == {Scale(1, best)}


def test_a_name_or_a_shared_address_is_not_a_guest():
    authors = [
        "Noor",
        {"name": "Ines"},
        {"name": "Ana", "url": "/members"},
        {"name": "Rui", "url": "/members"},
    ]
    reviews = read(json_ld(inn(*({"author": author, "reviewRating": 5} for author in authors))), Review)
    assert [review.guest_key for review in reviews] == [None] * 4
    assert len({review.review_key for review in reviews}) == 4


def test_a_review_with_an_address_of_its_own_keeps_its_key_when_edited():
    def key(text, address):
        return read(json_ld(inn({"@id": address, "author": "Noor", "reviewBody": text})), Review)[
            0
        ].review_key

    assert key("Good.", "/reviews/9") == key("Very good.", "/reviews/9")
    assert key("Good.", f"{ADDRESS}#review-1") != key("Very good.", f"{ADDRESS}#review-1")


def test_each_review_goes_to_its_own_hotel_and_a_restaurants_is_set_aside():
    html = json_ld(
        [
            inn({"reviewBody": "Quay."}, address="1 Quay St"),
            inn({"reviewBody": "Hill."}, address="9 Hill Rd"),
            {
                "@type": "Restaurant",
                "name": "Harbour Grill",
                "review": {"@type": "Review", "reviewBody": "Salty."},
            },
        ]
    )
    streets = {hotel.hotel_key: hotel.address for hotel in read(html, Hotel)}
    assert {review.text: streets[review.hotel_key] for review in read(html, Review)} == (
        {"Quay.": "1 Quay St", "Hill.": "9 Hill Rd"}
    )
    assert [reject.reason for reject in read(html, Reject)] == [
        "the review is not of a hotel that the page names"
    ]


def test_a_broken_script_or_review_does_not_cost_the_others():
    reviews = {"reviewBody": "Fine."}, {"datePublished": "soon"}, {"reviewRating": {"ratingValue": "great"}}
    html = json_ld(inn(*reviews), '<script type="application/ld+json">{"name": </script>')
    assert [review.text for review in read(html, Review)] == ["Fine."]
    assert len(read(html, Reject)) == 3
