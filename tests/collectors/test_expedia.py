"""The Expedia collector, against a stand-in built from Rapid's specification."""

import json
import logging
import time
from datetime import date

import httpx
import pytest

from nextstay.sources.collectors.http import asked_pause
from tests.collectors.conftest import QUICK
from tests.collectors.servers import FAULTS, answer, patience

SECOND_PAGE = "/v3/properties/content?token=2"
THIRD_REVIEWS = "/v3/properties/7003/guest-reviews"


@pytest.fixture
def collect(nightly, rapid, monkeypatch):
    monkeypatch.setenv("EXPEDIA_API_KEY", rapid.key)
    monkeypatch.setenv("EXPEDIA_SHARED_SECRET", rapid.secret)

    def collect(**more):
        search = {} if "property_ids" in more else {"country_codes": ["PT"]}
        return nightly.collect(kind="expedia", base_url=rapid.url, **QUICK | search | more)

    return collect


def test_a_search_is_paged_and_each_propertys_reviews_are_read(collect, nightly, rapid):
    rapid.reviews["7002"] = []
    assert collect()["status"] == "ok"
    assert nightly.texts() == rapid.texts()
    hotels = nightly.rows("select * from nextstay_raw.hotels order by hotel_key")
    assert [hotel["hotel_key"] for hotel in hotels] == list(rapid.reviews)
    expected = {"source": "expedia", "destination": "Porto", "hotel_class": 3.5, "longitude": -8.61}
    assert expected.items() <= hotels[0].items()


def test_a_review_keeps_its_fields_but_not_its_authors_name(collect, nightly, rapid):
    given = rapid.review("Slept well.", 4) | {"title": "Quiet", "rating": 4.0, "travel_companion": "partner"}
    given["management_responses"] = [{"text": "Thank you."}]
    rapid.reviews["7001"] = [given, {"text": "Every other field is optional."}, {"rating": "six"}]
    assert collect(property_ids=[7001])["records_rejected"] == 1
    first, bare = nightly.rows("select * from nextstay_raw.reviews order by record_id")
    expected = {"title": "Quiet", "text": "Slept well.", "rating": 4, "reviewed_on": date(2024, 3, 4)}
    assert (expected | {"trip_type": "couple", "guest_key": None}).items() <= first.items()
    assert (bare["rating"], bare["reviewed_on"]) == (None, None)


def test_ids_are_asked_for_250_at_a_time(collect, nightly, rapid):
    assert collect(property_ids=list(range(6750, 7006)))["status"] == "ok"
    assert nightly.texts() == rapid.texts()


def test_the_window_of_100_moves_on_without_loss_or_doubles(collect, nightly, rapid):
    rapid.reviews["7001"] = [rapid.review(f"Old {number}.", 1) for number in range(100)]
    collect()
    rapid.reviews["7001"].insert(0, rapid.review("New.", 2))
    assert collect()["records_added"] == 1
    assert nightly.texts() == rapid.texts()


@pytest.mark.parametrize("fault", FAULTS)
def test_a_passing_fault_is_retried(collect, nightly, rapid, fault):
    rapid.script(SECOND_PAGE, FAULTS[fault])
    rapid.script(THIRD_REVIEWS, FAULTS[fault])
    assert collect(**patience(fault))["status"] == "ok"
    assert nightly.texts() == rapid.texts()


def test_one_failing_property_is_reported_and_caught_up_with(collect, nightly, rapid):
    rapid.script(THIRD_REVIEWS, *[FAULTS["500"]] * 4)
    assert collect()["message"] == f"{rapid.url}{THIRD_REVIEWS} answered 500"
    assert len(nightly.texts()) == 8
    collect()
    assert nightly.texts() == rapid.texts()


def test_a_night_that_was_cut_short_is_resumed_where_it_stopped(collect, nightly, rapid):
    rapid.script(THIRD_REVIEWS, answer(429, headers={"Retry-After": 100}))
    assert "goes on from there" in collect(max_minutes=1)["message"]
    rapid.requests.clear()
    collect()
    assert next(path for path in rapid.paths() if "reviews" in path).startswith(THIRD_REVIEWS)
    assert nightly.texts() == rapid.texts()


def test_an_account_that_may_not_read_reviews_is_not_asked_for_every_property(collect, rapid):
    rapid.reviews |= {str(key): [] for key in range(7010, 7020)}
    rapid.script("/v3/properties/70", *[answer(403)] * 15)
    assert "not approved" in collect()["message"]
    assert sum("reviews" in path for path in rapid.paths()) == 5


def test_an_expired_link_restarts_the_search(collect, nightly, rapid):
    rapid.script(SECOND_PAGE, answer(410, '{"type": "link.expired"}'))
    assert collect()["status"] == "ok"
    assert nightly.texts() == rapid.texts()
    assert len(nightly.rows("select from nextstay_raw.hotels")) == 5


def test_an_empty_answer_after_full_ones_is_reported(collect, rapid):
    collect()
    rapid.script("/v3/properties/content", answer(200, "{}"))
    assert collect()["status"] == "shrunk"


def test_the_credentials_do_not_follow_a_link_to_another_host(collect, rapid, other_site):
    rapid.script(SECOND_PAGE, answer(200, "{}", {"Link": f'<{other_site.url}/more>; rel="next"'}))
    assert "not sent the credentials" in collect()["message"]
    assert other_site.requests == []


def test_a_refused_signature_reaches_no_log_or_table(collect, nightly, rapid, caplog):
    caplog.set_level(logging.DEBUG)
    key, secret, rapid.secret = rapid.key, rapid.secret, "changed"
    load = collect()
    assert load["status"] == "failed" and "401: check the API key" in load["message"]
    signature = rapid.requests[0].headers["Authorization"].split(",")[1]
    written = caplog.text + nightly.summary + json.dumps(load, default=str)
    assert not any(hidden in written for hidden in (key, secret, signature))


def test_secrets_come_from_an_airflow_connection(collect, rapid, monkeypatch, tmp_path):
    monkeypatch.setenv("AIRFLOW_HOME", str(tmp_path))
    monkeypatch.setenv("AIRFLOW_CONN_RAPID", f"generic://{rapid.key}:{rapid.secret}@")
    monkeypatch.delenv("EXPEDIA_API_KEY")
    assert "the environment has no EXPEDIA_API_KEY" in collect()["message"]
    load = collect(property_ids=[7001], api_key="airflow:rapid", shared_secret="airflow:rapid")
    assert (load["status"], load["records_added"]) == ("ok", 3)


def test_a_spent_allowance_is_waited_for_until_its_reset_in_milliseconds():
    reset = {"Rate-Limit-Minute-Reset": str(int((time.time() + 3600) * 1000))}
    assert round(asked_pause(httpx.Headers(reset | {"Rate-Limit-Minute-Remaining": "0"})) / 3600) == 1
    assert asked_pause(httpx.Headers(reset | {"Rate-Limit-Minute-Remaining": "40"})) == 0
