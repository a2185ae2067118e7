"""A site's robots.txt, as RFC 9309 reads it."""

from httpx import URL
from protego import Protego

from nextstay.sources.collectors import addresses
from nextstay.sources.collectors.collection import SourceFault
from nextstay.sources.collectors.http import AGENT, REDIRECTS, Http, joined, shown

ROBOTS_BYTES = 512 * 1024
ROBOTS_REDIRECTS = 5


class Robots:
    """Asks each site once in a collection, which lasts less than the day that a copy may be kept."""

    def __init__(self, http: Http) -> None:
        self.http = http
        self.rules: dict[URL, Protego | str] = {}

    def check(self, url: URL) -> None:
        """Raise unless the page may be fetched."""
        file = url.join("/robots.txt")
        if file not in self.rules:
            try:
                self.rules[file] = Protego.parse(self._fetch(file))
            except SourceFault as fault:
                self.rules[file] = f"{fault}; without its robots.txt, no page of a site may be fetched"
        rules = self.rules[file]
        if isinstance(rules, str):
            raise SourceFault(rules)
        delay = rules.crawl_delay(AGENT) or 0
        if not delay < 60 * self.http.settings.max_minutes:
            raise SourceFault(
                f"{shown(file)} asks for {delay:g} s between requests; raise `max_minutes` above that"
            )
        self.http.crawl_delays[url.host] = delay
        if not rules.can_fetch(str(url), AGENT):
            raise SourceFault(f"robots.txt does not allow {shown(url)}")

    def _fetch(self, file: URL) -> str:
        url, address = file, None
        for _ in range(ROBOTS_REDIRECTS + 1):
            reply = self.http.get(url, ROBOTS_BYTES, address=address)
            if reply.status not in REDIRECTS:
                text = reply.body.decode("utf-8-sig", "replace") if reply.status < 300 else ""
                # Half a rule would say something else than the whole one.
                return text.rpartition("\n")[0] if reply.is_too_large else text
            url, address = joined(url, reply.head.headers.get("Location", "")), None
            if not addresses.is_same_site(file, url):
                address = addresses.public_address(url) if url.scheme in ("http", "https") else None
                if not address:
                    raise SourceFault(
                        f"{shown(file)} redirects to {shown(url)}, which is not a public address"
                    )
        return ""
