"""The hotels and reviews among a page's schema.org things."""

from collections import Counter
from collections.abc import Iterator
from hashlib import sha256

from httpx import URL, InvalidURL

from nextstay.sources.collectors.http import shown
from nextstay.sources.collectors.structured_data import Page, Thing
from nextstay.sources.records import BadRecord, Hotel, Record, Reject, Review, Scale
from nextstay.sources.values.dates import parse_day
from nextstay.sources.values.numbers import parse_number, parse_rating
from nextstay.sources.values.text import fold
from nextstay.sources.values.vocabulary import criterion_name

LODGING = frozenset(
    [
        "BedAndBreakfast", "Campground", "Hostel", "Hotel", "LodgingBusiness", "Motel", "Resort",
        "SkiResort", "VacationRental",
    ]
)  # fmt: skip
VAGUE = frozenset({"LocalBusiness", "Organization", "Place", "Thing"})
REVIEWS = frozenset({"CriticReview", "Review", "UserReview"})


def content_key(*parts: object) -> str:
    """An id for a review that has none: the same whenever, and on whichever page, it is seen again."""
    return sha256("\n".join(fold(str(part or "")) for part in parts).encode()).hexdigest()[:20]


class ReviewPage:
    """One page of the walk that began at `start`.

    `hotel_key` and `usual_best` come from earlier pages, for one that names no hotel or has few ratings.
    """

    def __init__(
        self, page: Page, url: URL, start: URL, hotel_key: str | None, usual_best: float | None = None
    ) -> None:
        self.page, self.url, self.start, self.place = page, url, start, shown(url)
        self.reviews = [thing for thing in page.things if thing.types & REVIEWS]
        lodgings = [thing for thing in page.things if thing.types & LODGING and thing.text("name")]
        self.keys = _hotel_keys(lodgings, start)
        self.parents: dict[Thing, Thing] = {}
        for thing in page.things:
            for review in thing.values("review", "reviews"):
                if isinstance(review, Thing):
                    self.parents[review] = thing
                    if not review.types:
                        self.reviews.append(review)
        self.key_by_name = {fold(thing.text("name") or ""): key for thing, key in self.keys.items()}
        found = set(self.keys.values())
        self.hotel_key = found.pop() if len(found) == 1 else None if found else hotel_key
        named = {
            (self._address(a), a.text("name")) for a in (review.thing("author") for review in self.reviews)
        }
        self.names_at = Counter(address for address, _ in named)
        self.usual_best = max(_usual_best(self.reviews), usual_best or 0)
        self.reviews_at = Counter(map(self._address, self.reviews))

    def records(self) -> Iterator[Record]:
        for thing, key in self.keys.items():
            yield _hotel(thing, key, self.place)
        if self.page.unreadable_scripts:
            yield Reject(self.place, "a JSON-LD script is not JSON")
        seen: set[str] = set()
        for thing in self.reviews:
            try:
                review = self._review(thing)
            except BadRecord as error:
                yield Reject(self.place, str(error), _as_written(thing), self._guest_key(thing))
                continue
            # A page may give each review twice: as JSON-LD and as microdata.
            content = _content_key(thing, review)
            if content not in seen:
                seen.add(content)
                review.review_key = review.review_key or content
                yield review

    def _review(self, thing: Thing) -> Review:
        rating, scale, criteria = _ratings(thing, self.usual_best)
        day = thing.text("datePublished", "dateCreated")
        address = self._address(thing)
        has_own_address = address and self.reviews_at[address] == 1
        return Review(
            hotel_key=self._reviewed(thing),
            review_key=content_key(address, thing.text("author"), day) if has_own_address else None,
            guest_key=self._guest_key(thing),
            reviewed_on=parse_day(day) if day else None,
            rating=rating,
            scale=scale,
            criteria=criteria or None,
            title=thing.text("name", "headline"),
            text=thing.text("reviewBody", "description"),
            place=self.place,
        )

    def _reviewed(self, review: Thing) -> str:
        subject = review.thing("itemReviewed")
        if subject not in self.keys:
            subject = self.parents.get(review, subject)
        if subject in self.keys:
            return self.keys[subject]
        name = subject.text("name") or review.text("itemReviewed")
        is_hotel = not subject.types or subject.types & (LODGING | VAGUE)
        key = self.key_by_name.get(fold(name)) if name and "://" not in name else self.hotel_key
        if not is_hotel or not key:
            raise BadRecord("the review is not of a hotel that the page names")
        return key

    def _guest_key(self, review: Thing) -> str | None:
        """The address of the author's profile. A name is not an id, nor is an address with two names."""
        author = review.thing("author")
        address = self._address(author)
        return address if self.names_at[address] == 1 and "Organization" not in author.types else None

    def _address(self, thing: Thing) -> str | None:
        """The thing's own address. One within this page, such as "#review-3", may only count positions."""
        for link in (thing.id, thing.text("url")):
            try:
                url = self.url.join(link) if link and "/" in link else self.url
            except (InvalidURL, ValueError):
                continue
            if url.path not in (self.url.path, self.start.path, "/"):
                return url.host + url.raw_path.decode() + (f"#{url.fragment}" if url.fragment else "")
        return None


def _as_written(review: Thing) -> str:
    fields = [review.text(name) for name in ("datePublished", "name", "reviewBody")]
    return " | ".join(filter(None, [review.thing("reviewRating").text("ratingValue"), *fields]))


def _content_key(thing: Thing, review: Review) -> str:
    wording = fold(review.text or "").replace(" ", "") or review.title
    return content_key(review.hotel_key, thing.text("author"), review.reviewed_on, review.rating, wording)


def _hotel_keys(lodgings: list[Thing], start: URL) -> dict[Thing, str]:
    """Made from the configured address, which lasts longer than a page's own ids do."""
    streets: dict[str, set[str]] = {}
    for thing in lodgings:
        streets.setdefault(fold(thing.text("name") or ""), set()).update(filter(None, [_street(thing)]))
    keys = {}
    for thing in lodgings:
        name = fold(thing.text("name") or "")
        street = _street(thing) if len(streets[name]) > 1 else None
        digest = content_key(start.host, start.raw_path.decode(), name, street)
        keys[thing] = f"{name.replace(' ', '-')[:60]}-{digest[:8]}"
    return keys


def _street(hotel: Thing) -> str | None:
    return hotel.thing("address").text("streetAddress") or hotel.text("address")


def _hotel(thing: Thing, key: str, place: str) -> Record:
    address, position = thing.thing("address"), thing.thing("geo")
    town = address.text("addressLocality")
    return Hotel(
        hotel_key=key,
        hotel_name=thing.text("name"),
        destination=town and ", ".join(filter(None, [town, address.text("addressRegion")])),
        country=address.text("addressCountry"),
        address=_street(thing),
        latitude=parse_number(position.text("latitude") or thing.text("latitude") or ""),
        longitude=parse_number(position.text("longitude") or thing.text("longitude") or ""),
        hotel_class=parse_number(
            thing.thing("starRating").text("ratingValue") or thing.text("starRating") or ""
        ),
        place=place,
    )


def _usual_best(reviews: list[Thing]) -> float:
    """schema.org assumes 5 where a rating gives no best, but sites that mark out of 10 leave it out too."""
    given = [review.thing("reviewRating") for review in reviews]
    marks = [
        parse_number(each.text("ratingValue") or "") or 0 for each in given if not each.text("bestRating")
    ]
    above = sum(5 < mark <= 10 for mark in marks)
    return 10 if above > max(1, len(marks) / 3) else 5


def _ratings(review: Thing, usual_best: float) -> tuple[float | None, Scale | None, dict[str, float]]:
    """The overall rating, its scale, and the ratings of single aspects on that scale."""
    given: dict[str | None, tuple[float, Scale]] = {}
    for value in review.values("reviewRating"):
        rating = value if isinstance(value, Thing) else Thing(properties={"ratingValue": [value]})
        if score := rating.text("ratingValue"):
            number, out_of = parse_rating(score)
            worst, best = (rating.text(bound) for bound in ("worstRating", "bestRating"))
            scale = Scale(
                parse_rating(worst or "1").value, parse_rating(best).value if best else out_of or usual_best
            )
            if scale.low >= scale.high:
                raise BadRecord("worstRating is not below bestRating")
            aspect = rating.text("reviewAspect") or review.text("reviewAspect")
            given.setdefault(aspect and criterion_name(aspect), (number, scale))
    if not given:
        return None, None, {}
    scale = (given.get(None) or next(iter(given.values())))[1]
    scores = {aspect: own.convert(score, scale) for aspect, (score, own) in given.items()}
    return scores.get(None), scale, {aspect: score for aspect, score in scores.items() if aspect}
