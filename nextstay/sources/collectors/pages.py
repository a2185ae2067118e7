"""Web pages with schema.org reviews, followed from each configured address along their "next" links."""

import time
from contextlib import closing
from typing import Any

from httpx import URL

from nextstay.settings.collectors import PagesCollector
from nextstay.sources.collectors.addresses import is_same_site
from nextstay.sources.collectors.collection import Collection, SourceFault, Unfinished
from nextstay.sources.collectors.http import REDIRECTS, Http, Reply, joined, shown
from nextstay.sources.collectors.robots import Robots
from nextstay.sources.collectors.schema_org import ReviewPage
from nextstay.sources.collectors.structured_data import Page
from nextstay.sources.records import Record

PAGE_BYTES = 5 * 2**20
PAGE_REDIRECTS = 10
VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


def collect(settings: PagesCollector, collection: Collection) -> int:
    with closing(Http(settings, collection)) as http:
        robots = Robots(http)
        walks = [
            Walk(URL(url).copy_with(fragment=None), http, robots) for url in dict.fromkeys(settings.urls)
        ]
        # Those that a short night did not reach come first on the next.
        for walk in sorted(walks, key=lambda walk: walk.note["walked_at"]):
            walk.run(settings.max_pages)
    if any(walk.note["resume"] for walk in walks):
        raise Unfinished
    return sum(page["reviews"] for walk in walks for page in walk.chain().values())


class Walk:
    """The pages behind one address. Its note holds their validators and links, and where to resume."""

    def __init__(self, start: URL, http: Http, robots: Robots) -> None:
        self.start, self.http, self.robots, self.collection = start, http, robots, http.collection
        self.note = self.collection.notes.get(str(start), {"pages": {}, "resume": None, "walked_at": 0})
        self.visited: set[str] = set()

    def run(self, max_pages: int) -> None:
        """Finish what the last night left, then look for what is new from the first page on."""
        self.note["walked_at"] = time.time()
        unfinished = None
        if resume := self.note["resume"]:
            try:
                self._follow(resume[0], resume[1], max_pages)
                unfinished = self.note["resume"]
            except SourceFault:
                # The link may have expired. The first page leads to its successor, or to the same fault.
                self.visited.clear()
        try:
            # One page more than the limit, so that a long backlog never hides the newest reviews.
            self._follow(str(self.start), None, max(max_pages, len(self.visited) + 1))
        except SourceFault as fault:
            self.collection.faults.append(str(fault))
        self.note |= {"resume": unfinished or self.note["resume"], "pages": self.chain()}
        self.collection.add([], {str(self.start): self.note})

    def chain(self) -> dict[str, dict[str, Any]]:
        """The known pages that the first one still leads to."""
        pages: dict[str, dict[str, Any]] = {}
        url = str(self.start)
        while url in self.note["pages"] and url not in pages:
            pages[url] = self.note["pages"][url]
            url = pages[url]["next"]
        return pages

    def _follow(self, url: str | None, hotel_key: str | None, max_pages: int) -> None:
        while url and url not in self.visited and len(self.visited) < max_pages:
            self.visited.add(url)
            known = self.note["pages"].get(url, {"validators": {}})
            found_at, reply = self._fetch(URL(url), known["validators"])
            records: list[Record] = []
            if reply.status == 200:
                known, records = self._read(found_at, reply, hotel_key)
                if url == str(self.start) and not records:
                    raise SourceFault(f"{shown(found_at)} has no schema.org hotel or review")
            self.note["pages"][url] = known
            url, hotel_key = known["next"], known["hotel_key"]
            self.note["resume"] = (url, hotel_key) if url and url not in self.visited else None
            self.collection.add(records, {str(self.start): self.note})

    def _fetch(self, url: URL, validators: dict[str, str]) -> tuple[URL, Reply]:
        for _ in range(PAGE_REDIRECTS):
            if not is_same_site(self.start, url):
                raise SourceFault(
                    f"{shown(self.start)} leads off its site, to {shown(url)}; add that to `urls`"
                )
            self.robots.check(url)
            reply = self.http.get(url, PAGE_BYTES, {"Accept": "text/html", **validators}, _is_whole)
            if reply.is_too_large:
                raise SourceFault(f"{shown(url)} is larger than {PAGE_BYTES >> 20} MiB")
            if reply.status == 200 or (reply.status == 304 and validators):
                return url, reply
            if reply.status not in REDIRECTS:
                raise SourceFault(f"{shown(url)} answered {reply.status}")
            url = joined(url, reply.head.headers.get("Location", ""))
        raise SourceFault(f"{shown(url)} redirects without end")

    def _read(self, url: URL, reply: Reply, hotel_key: str | None) -> tuple[dict[str, Any], list[Record]]:
        head = reply.head
        try:
            # Without a charset in the header, the parser reads the page's own.
            page = Page(
                reply.body.decode(head.encoding or "", "replace") if head.charset_encoding else reply.body
            )
        except SourceFault as fault:
            raise SourceFault(f"{shown(url)}: {fault}") from None
        found = ReviewPage(page, url, self.start, hotel_key, self.note.get("usual_best"))
        self.note["usual_best"] = found.usual_best
        link = page.next_link or head.links.get("next", {}).get("url")
        known = {
            "validators": {
                ask: head.headers[name]
                for name, ask in VALIDATORS.items()
                if name in head.headers and head.headers[name].isascii()
            },
            "next": str(joined(url, link)) if link else None,
            "hotel_key": found.hotel_key,
            "reviews": len(found.reviews),
        }
        return known, list(found.records())


def _is_whole(reply: Reply) -> bool:
    """A reply with no stated length ends when the line drops, so only the page can show that it is whole."""
    is_framed = any(
        name in reply.head.headers for name in ("Content-Length", "Transfer-Encoding", "Content-Encoding")
    )
    html = reply.body.lower()
    return bool(html.strip()) and (is_framed or b"<html" not in html or b"</html" in html)
