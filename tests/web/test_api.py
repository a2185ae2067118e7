"""The API says what `recs` says, to those who hold the token."""

import httpx
import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from tests.web.serving import BEARER, TOKEN, serving

PAGES = ["/", "/guest", "/visitor", "/hotel", "/release", "/api/openapi.json", "/no-such-page"]


@pytest.mark.parametrize(
    ("arguments", "in_sql"),
    [
        ({}, ""),
        ({"destination": "kestrin", "n": 3}, ", destination => 'kestrin', n => 3"),
        ({"max_price": 90}, ", max_price => 90"),
        ({"priorities": '{"cleanliness": 9}'}, """, priorities => '{"cleanliness": 9}'"""),
        ({"liked": ["own:H1", "own:H2"]}, ", liked => '{own:H1,own:H2}'"),
        ({"exclude": ["own:H1", "own:H2"], "n": 200}, ", exclude => '{own:H1,own:H2}', n => 200"),
        ({"include_visited": True, "n": 200}, ", include_visited => true, n => 200"),
        ({"diversity": 0.9}, ", diversity => 0.9"),
        ({"diversity": 5e-324, "priorities": '{"value": 5e-324}'}, ""),
        ({"model": "als_mrr"}, ", model => 'als_mrr'"),
    ],
)
def test_each_argument_reaches_the_function_in_sql(client, published, guest, arguments, in_sql):
    expected = published.database.rows(f"select * from recs.recommend('{guest}'{in_sql})")
    reply = client.get("/api/recommendations", params={"guest_id": guest, **arguments})
    assert expected and reply.json() == {"release_id": 1, "recommendations": expected}


@pytest.mark.parametrize("guest_id", [{}, {"guest_id": "own:'); drop table x; --"}])
def test_a_stranger_gets_a_list_too(client, guest_id):
    listed = client.get("/api/recommendations", params=guest_id).json()["recommendations"]
    assert [hotel["is_personalised"] for hotel in listed] == [False] * 10


def test_a_listed_hotels_prediction_and_explanation_agree_with_the_list(client, guest):
    best = client.get("/api/recommendations", params={"guest_id": guest}).json()["recommendations"][0]
    pair = {"guest_id": guest, "hotel_id": best["hotel_id"]}
    predicted, explained = (
        client.get(path, params=pair).json() for path in ("/api/prediction", "/api/explanation")
    )
    assert (predicted["release_id"], explained["release_id"]) == (1, 1)
    assert predicted["confidence"] == pytest.approx(best["confidence"])
    assert sum(term["contribution"] for term in explained["explanation"]) == pytest.approx(
        best["score"], abs=1e-3
    )


def test_hotels_are_paged_searched_and_counted_by_destination(client, published):
    def ids(**arguments):
        return [hotel["hotel_id"] for hotel in client.get("/api/hotels", params=arguments).json()["hotels"]]

    hotels = published.database.rows("select * from recs.hotels")
    assert sorted(ids(limit=70) + ids(limit=1000, offset=70)) == sorted(hotel["hotel_id"] for hotel in hotels)
    one = hotels[0]
    assert one["hotel_id"] in ids(q=" ".join(reversed(one["hotel_name"].upper().split())))
    assert ids(q="%") == ids(q="_") == []
    assert client.get(f"/api/hotels/{one['hotel_id']}").json() == {"release_id": 1, "hotel": one}
    (place,) = client.get("/api/destinations", params={"q": "KÉSTRIN"}).json()["destinations"]
    assert place["hotel_count"] == len(ids(destination="Kestrin")) > 0


def test_similar_hotels_keep_their_order(client, published):
    expected = published.database.rows(
        "select * from recs.similar_hotels where hotel_id = 'own:H1' order by rank"
    )
    similar = client.get("/api/similar-hotels?hotel_id=own:H1").json()["similar_hotels"]
    assert similar and [hotel["hotel_id"] for hotel in similar] == [
        row["similar_hotel_id"] for row in expected
    ]


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ("n=0", "n"),
        ("max_price=nan", "max_price"),
        ("guest_id=a%00b", "guest_id"),
        ("priorities=clean", "priorities"),
        ('priorities={"value": NaN}', "priorities"),
        ('priorities={"\\u0000": 1}', "priorities"),
        ('priorities={"parrots": 1}', "priorities"),
        ("destination=Kestrim", "destination"),
        ("model=als_mrr&guest_id=own:G00001&liked=own:H1", "liked"),
        ("model=oracle", "model"),
        ("diversity=0.5&n=900", "diversity"),
        ("max_prize=90", "max_prize"),
    ],
)
def test_bad_input_is_refused_with_the_fields_name(client, query, field):
    reply = client.get(f"/api/recommendations?{query}")
    assert (reply.status_code, reply.json()["field"]) == (422, field)


@pytest.mark.parametrize(
    "path", ["prediction?hotel_id=", "explanation?hotel_id=", "similar-hotels?hotel_id=", "hotels/"]
)
def test_an_unknown_hotel_is_not_found(client, path):
    reply = client.get(f"/api/{path}own:no/where")
    assert (reply.status_code, reply.json()["field"]) == (404, "hotel_id")


@pytest.mark.parametrize("mode", list(GenerationMode))
def test_generated_requests_get_no_server_error_and_keep_to_the_schema(client, mode):
    schema = schemathesis.openapi.from_url(f"{client.base_url}/api/openapi.json", headers=BEARER)
    operations = [result.ok() for result in schema.get_all_operations()]
    assert len(operations) == 8

    for operation in [operation for operation in operations if operation.path != "/api/health"]:

        @given(operation.as_strategy(generation_mode=mode))
        @settings(max_examples=25, suppress_health_check=list(HealthCheck))
        def check(case):
            checks = [not_a_server_error, status_code_conformance, response_schema_conformance]
            case.call_and_validate(headers=BEARER, checks=checks)

        check()


@pytest.mark.parametrize(
    "headers",
    [{}, {"Authorization": "Bearer"}, {"Authorization": "Bearer sésame".encode()}, {"Authorization": TOKEN}],
)
def test_without_the_token_only_health_answers(client, guest, headers):
    paths = [*client.get("/api/openapi.json").json()["paths"], *PAGES]
    with httpx.Client(base_url=client.base_url, headers=headers) as stranger:
        replies = {path: stranger.get(path, params={"guest_id": guest, "token": ""}) for path in paths}
    assert replies.pop("/api/health").json() == {"status": "ok", "release_id": 1}
    assert {reply.status_code for reply in replies.values()} == {401}
    assert not any("own:" in reply.text for reply in replies.values())


def test_signing_in_stays_on_this_host_and_keeps_the_token_out_of_the_cookie_and_the_address(client):
    reply = httpx.get(f"{client.base_url}//elsewhere.example/?q=inn&token={TOKEN}")
    assert reply.headers["Location"] == "/elsewhere.example/?q=inn"
    assert "HttpOnly" in reply.headers["Set-Cookie"] and TOKEN not in reply.headers["Set-Cookie"]


def test_with_no_release_the_api_is_healthy_and_says_what_to_do(home):
    with serving(home) as client:
        assert client.get("/api/health").json()["release_id"] is None
        reply = client.get("/api/recommendations")
    assert reply.status_code == 503 and "`nextstay run`" in reply.json()["detail"]
