"""The pages collector, against a site on loopback."""

import gzip
from concurrent.futures import ThreadPoolExecutor

import pytest

from nextstay.settings.collectors import PagesCollector
from nextstay.sources.collectors.collection import Collection
from nextstay.sources.collectors.pages import PAGE_BYTES, Walk
from tests.collectors.servers import FAULTS, answer, json_ld, patience, redirect

SECOND_PAGE = "/hotel?page=2"


@pytest.fixture
def collect(nightly, site):
    return lambda **settings: nightly.pages(f"{site.url}/hotel", **settings)


def test_every_page_is_read_and_its_reviews_go_to_the_first_pages_hotel(collect, nightly, site):
    assert collect(contact="mailto:data@example.com")["status"] == "ok"
    assert nightly.texts() == site.texts()
    reviewed = nightly.rows("select distinct source, hotel_key from nextstay_raw.reviews")
    assert reviewed == nightly.rows("select source, hotel_key from nextstay_raw.hotels")
    (agent,) = {request.headers["User-Agent"] for request in site.requests}
    assert agent.startswith("nextstay/") and agent.endswith("(+mailto:data@example.com)")


def test_unchanged_pages_are_not_sent_again(collect, site):
    collect()
    site.requests.clear()
    load = collect()
    assert [request.status for request in site.requests] == [404, 304, 304, 304]
    assert (load["status"], load["records_read"]) == ("ok", 0)


def test_a_date_serves_as_a_validator_too(collect, site):
    changed = "Mon, 04 Mar 2024 09:30:00 GMT"
    page = json_ld({"@type": "Hotel", "name": "Harbour Inn"})
    site.script("/hotel", answer(200, page, {"Last-Modified": changed}), answer(304))
    collect()
    assert collect()["status"] == "ok"
    assert site.requests[-1].headers["If-Modified-Since"] == changed


def test_reviews_pushed_onto_later_pages_are_not_doubled(collect, nightly, site):
    collect()
    site.reviews += 2
    assert collect()["records_added"] == 2
    assert nightly.texts() == site.texts()
    assert len(nightly.rows("select distinct review_key from nextstay_raw.reviews")) == site.reviews


@pytest.mark.parametrize("fault", FAULTS)
def test_a_passing_fault_is_retried(collect, nightly, site, fault):
    site.script(SECOND_PAGE, FAULTS[fault])
    assert collect(**patience(fault))["status"] == "ok"
    assert nightly.texts() == site.texts()


@pytest.mark.parametrize("fault", ["429", "503", "timeout", "cut off", "empty"])
def test_after_a_lasting_fault_the_next_night_resumes_at_that_page(collect, nightly, site, fault):
    site.script(SECOND_PAGE, *[FAULTS[fault]] * 4)
    load = collect(**patience(fault))
    assert load["status"] == "failed" and load["message"].startswith(f"{site.url}/hotel ")
    assert len(nightly.texts()) == 3
    site.requests.clear()
    assert collect()["status"] == "ok"
    assert site.paths()[1].startswith(SECOND_PAGE)
    assert nightly.texts() == site.texts()


def test_a_host_that_asks_for_a_long_pause_is_left_until_the_next_night(collect, site):
    site.script("/hotel", answer(429, headers={"Retry-After": 3600}))
    assert collect()["message"].endswith("answered 429")
    assert site.paths().count("/hotel") == 1


def test_an_expired_link_is_found_again_from_the_first_page(collect, nightly, site):
    collect(max_pages=2)
    site.session = "b"
    assert collect()["status"] == "ok"
    assert 410 in [request.status for request in site.requests]
    assert nightly.texts() == site.texts()


def test_a_backlog_is_worked_off_over_nights_while_new_reviews_arrive(collect, nightly, site):
    site.reviews = 20
    assert "goes on from there" in collect(max_pages=3)["message"]
    site.reviews += 1
    collect(max_pages=3)
    assert "Stay number 20." in nightly.texts()
    collect(max_pages=3)
    assert nightly.texts() == site.texts()


def test_a_night_that_runs_out_of_time_loses_nothing(collect, nightly, site):
    site.script(SECOND_PAGE, answer(429, headers={"Retry-After": 100}))
    load = collect(max_minutes=1)
    assert (load["status"], len(nightly.texts())) == ("ok", 3)
    assert "goes on from there" in load["message"]
    collect()
    assert nightly.texts() == site.texts()


def test_a_site_that_offers_far_less_is_reported_and_its_reviews_are_kept(collect, nightly, site):
    collect()
    site.reviews = 2
    for _ in range(2):
        load = collect()
        assert load["status"] == "shrunk" and "offers 2 records, and lately offered 8" in load["message"]
    assert len(nightly.texts()) == 8


def test_one_failing_address_does_not_stop_the_others(nightly, site):
    load = nightly.pages(f"{site.url}/closed?key=hush", f"{site.url}/hotel")
    assert (load["status"], load["message"]) == ("failed", f"{site.url}/closed answered 404")
    assert nightly.texts() == site.texts()


@pytest.mark.parametrize("way", ["link", "redirect"])
def test_a_page_cannot_lead_off_the_site(collect, site, other_site, way):
    elsewhere = f"{other_site.url}/hotel"
    linking = answer(200, json_ld([], f'<a rel="next" href="{elsewhere}">'))
    site.script(SECOND_PAGE, linking if way == "link" else redirect(elsewhere))
    assert "leads off its site" in collect()["message"]
    assert other_site.requests == []


def test_a_redirect_within_the_site_is_followed(nightly, site):
    site.script("/old", redirect("/hotel"))
    nightly.pages(f"{site.url}/old")
    assert nightly.texts() == site.texts()


def test_links_that_go_round_end_the_walk(collect, site):
    site.script(SECOND_PAGE, answer(200, json_ld([], '<a href="/hotel">Next ›</a>')))
    assert collect()["status"] == "ok"
    assert len(site.requests) == 3


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (answer(200, b" " * (PAGE_BYTES + 1)), "larger than 5 MiB"),
        (
            answer(200, gzip.compress(b" " * 4 * PAGE_BYTES), {"Content-Encoding": "gzip"}),
            "larger than 5 MiB",
        ),
        (answer(200, "<div>" * 500_000), "nested more than 1,000 deep"),
        (answer(200, "<p itemscope>" + "<b itemprop=a itemscope>" * 40), "nested more than 32 deep"),
        (answer(200, "<html>Prove that you are human.</html>"), "no schema.org hotel or review"),
    ],
)
def test_an_unusable_page_is_refused_at_the_first_try(collect, site, reply, cause):
    site.script("/hotel", reply)
    assert cause in collect()["message"]
    assert site.paths().count("/hotel") == 1


@pytest.mark.parametrize(
    ("header", "meta"), [("; charset=cp1251", ""), ("", '<meta charset="windows-1251">')]
)
def test_a_page_is_read_in_the_encoding_that_it_declares(collect, nightly, site, header, meta):
    page = f'{meta}<p itemscope itemtype="https://schema.org/Hotel"><b itemprop="name">Чайка</b>'
    site.script("/hotel", answer(200, page.encode("cp1251"), {"Content-Type": f"text/html{header}"}))
    collect()
    assert nightly.rows("select hotel_name from nextstay_raw.hotels") == [{"hotel_name": "Чайка"}]


def test_collectors_share_one_rate_limit_for_each_host(nightly):
    settings = PagesCollector(kind="pages", urls=["https://a.example"])
    collections = [
        Collection(nightly.home.database, name, settings, nightly.home.path, None) for name in "xyz"
    ]
    with ThreadPoolExecutor() as threads:
        waits = threads.map(lambda collection: collection.take_turn("a.example", 3600), collections)
    assert sorted(round(wait / 3600) for wait in waits) == [0, 1, 2]
    assert collections[0].take_turn("b.example", 3600) == 0


def test_a_collector_that_is_killed_resumes_after_the_last_page_that_it_saved(
    collect, nightly, site, monkeypatch
):
    fetch = Walk._fetch

    def die_at_the_third_page(walk, url, validators):
        if "page=3" in str(url):
            raise SystemExit
        return fetch(walk, url, validators)

    with monkeypatch.context() as patched, pytest.raises(SystemExit):
        patched.setattr("nextstay.sources.collectors.collection.PENDING_RECORDS", 0)
        patched.setattr(Walk, "_fetch", die_at_the_third_page)
        collect()
    site.requests.clear()
    collect()
    assert "page=3" in site.paths()[1]
    assert nightly.texts() == site.texts()


def test_a_later_page_is_found_past_a_carousel_and_read_on_the_first_ones_scale(collect, nightly, site):
    def page(*marks):
        reviews = [{"reviewRating": {"ratingValue": mark}} for mark in marks]
        return json_ld({"@type": "Hotel", "name": "Harbour Inn", "review": reviews})

    links = '<a href="#photos">Next</a><a href="?page=2">Next</a>'
    site.script("/hotel", answer(200, page(9, 8, 7) + links))
    site.script(SECOND_PAGE, answer(200, page(4)))
    collect()
    assert nightly.rows("select scale_high from nextstay_raw.reviews") == [{"scale_high": 10}] * 4
