"""Expedia Rapid v3: properties, and the newest 100 reviews of each."""

import json
import time
from collections.abc import Iterator
from contextlib import closing
from hashlib import sha512
from typing import Any

import httpx

from nextstay.settings.collectors import ExpediaCollector
from nextstay.sources.collectors.addresses import is_same_site
from nextstay.sources.collectors.collection import Collection, SourceFault
from nextstay.sources.collectors.http import Http, Reply, joined, shown
from nextstay.sources.collectors.schema_org import content_key
from nextstay.sources.records import BadRecord, Hotel, Record, Reject, Review, Scale
from nextstay.sources.values.dates import parse_day
from nextstay.sources.values.numbers import parse_number, parse_rating
from nextstay.sources.values.vocabulary import trip_type

REPLY_BYTES = 20 * 2**20
IDS_AT_ONCE = 250
RESTARTS = 2
FAILURES_IN_A_ROW = 5
COMPANIONS = {"family_with_children": "family", "partner": "couple", "self": "solo"}
ADVICE = {
    401: "check the API key, the shared secret and this machine's clock",
    403: "the account is not approved for this call",
}


class Signature(httpx.Auth):
    """Signs each request afresh, as a signature lasts five minutes."""

    def __init__(self, key: str, secret: str) -> None:
        self.key, self.secret = key, secret

    def auth_flow(self, request: httpx.Request) -> Any:
        now = int(time.time())
        signature = sha512(f"{self.key}{self.secret}{now}".encode()).hexdigest()
        request.headers["Authorization"] = f"EAN APIKey={self.key},Signature={signature},timestamp={now}"
        yield request


def collect(settings: ExpediaCollector, collection: Collection) -> int:
    key, secret = (
        collection.secret(settings.api_key, "login"),
        collection.secret(settings.shared_secret, "password"),
    )
    with closing(Http(settings, collection, Signature(key, secret))) as http:
        rapid = Rapid(settings, http)
        properties: dict[str, None] = {}
        for hotels in rapid.properties():
            properties |= dict.fromkeys(hotel.hotel_key for hotel in hotels)
            collection.add([*hotels], {})

        def note(key: str) -> dict[str, float]:
            return dict(collection.notes.get(f"property {key}", {"asked_at": 0, "reviews": 0}))

        failures = 0
        # Those that a short night did not reach come first on the next.
        for key in sorted(properties, key=lambda key: note(key)["asked_at"]):
            try:
                reviews = rapid.reviews(key)
            except SourceFault as fault:
                collection.faults.append(str(fault))
                collection.add([], {f"property {key}": note(key) | {"asked_at": time.time()}})
                if (failures := failures + 1) == FAILURES_IN_A_ROW:
                    break
            else:
                failures = 0
                collection.add(
                    reviews, {f"property {key}": {"asked_at": time.time(), "reviews": len(reviews)}}
                )
    return int(sum(1 + note(key)["reviews"] for key in properties))


class Rapid:
    def __init__(self, settings: ExpediaCollector, http: Http) -> None:
        self.settings, self.http, self.base = settings, http, httpx.URL(settings.base_url)

    def properties(self) -> Iterator[list[Hotel]]:
        ids, countries = self.settings.property_ids, self.settings.country_codes
        searches = [{"property_id": ids[at : at + IDS_AT_ONCE]} for at in range(0, len(ids), IDS_AT_ONCE)]
        fields = {"supply_source": "expedia", "include": ["name", "address", "location", "ratings"]}
        for search in searches or [{"country_code": countries}]:
            first = self._url("content", **fields, **search)
            url: httpx.URL | None = first
            restarts = 0
            while url:
                reply = self._get(url, also=410 if restarts < RESTARTS else None)
                if reply.status == 410:
                    url, restarts = first, restarts + 1
                    continue
                yield [_hotel(key, content, shown(url)) for key, content in json.loads(reply.body).items()]
                link = reply.head.links.get("next")
                url = joined(url, link["url"]) if link else None

    def reviews(self, key: str) -> list[Record]:
        url = self._url(f"{key}/guest-reviews")
        reply = self._get(url, also=404)
        recent = _at(json.loads(reply.body), "verified", "recent") if reply.status == 200 else None
        return [_review(key, review, shown(url)) for review in recent or []]

    def _url(self, path: str, **parameters: Any) -> httpx.URL:
        query = {"language": self.settings.language, **parameters}
        return self.base.join(f"/v3/properties/{path}").copy_with(params=query)

    def _get(self, url: httpx.URL, also: int | None) -> Reply:
        if not is_same_site(self.base, url):
            raise SourceFault(f"{shown(self.base)} links to {shown(url)}, which is not sent the credentials")
        reply = self.http.get(url, REPLY_BYTES, {"Accept": "application/json"}, _is_whole)
        if reply.is_too_large:
            raise SourceFault(f"{shown(url)} sent more than {REPLY_BYTES >> 20} MiB")
        if reply.status not in (200, also):
            # The body is left out: that of a 401 repeats the key and the signature.
            advice = f": {ADVICE[reply.status]}" if reply.status in ADVICE else ""
            raise SourceFault(f"{shown(url)} answered {reply.status}{advice}")
        return reply


def _is_whole(reply: Reply) -> bool:
    try:
        return isinstance(json.loads(reply.body), dict)
    except (ValueError, RecursionError):
        return False


def _at(content: Any, *path: str) -> Any:
    """Every field is optional."""
    for name in path:
        content = content.get(name) if isinstance(content, dict) else None
    return content


def _text(content: Any, *path: str) -> str | None:
    """Fields that are specified as text sometimes come as numbers."""
    value = _at(content, *path)
    return str(value) if isinstance(value, str | int | float) and value != "" else None


def _hotel(key: str, content: Any, place: str) -> Hotel:
    town, region = _text(content, "address", "city"), _text(content, "address", "state_province_name")
    return Hotel(
        hotel_key=key,
        hotel_name=_text(content, "name"),
        destination=town and ", ".join(filter(None, [town, region])),
        country=_text(content, "address", "country_code"),
        address=_text(content, "address", "line_1"),
        latitude=parse_number(_text(content, "location", "coordinates", "latitude") or ""),
        longitude=parse_number(_text(content, "location", "coordinates", "longitude") or ""),
        hotel_class=parse_number(_text(content, "ratings", "property", "rating") or "") or None,
        place=place,
    )


def _review(key: str, content: Any, place: str) -> Record:
    submitted, name = _text(content, "date_submitted"), _text(content, "reviewer_name")
    title, text, rating = _text(content, "title"), _text(content, "text"), _text(content, "rating")
    reason, companion = _text(content, "trip_reason"), _text(content, "travel_companion")
    trip = reason if reason == "business" else COMPANIONS.get(companion or "", companion) or reason
    try:
        return Review(
            hotel_key=key,
            review_key=content_key(key, submitted, name, rating and parse_number(rating), title, text),
            reviewed_on=parse_day(submitted) if submitted else None,
            rating=parse_rating(rating).value if rating else None,
            scale=Scale(1, 5),
            trip_type=trip and trip_type(trip),
            title=title,
            text=text,
            place=place,
        )
    except BadRecord as error:
        return Reject(place, str(error), " | ".join(filter(None, [rating, submitted, title, text])))
