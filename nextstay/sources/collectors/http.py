"""Polite, bounded HTTP: a turn for each request, a few retries, and limits on a reply's size and time."""

import time
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from importlib.metadata import version

import httpx

from nextstay.settings.collectors import HttpCollector
from nextstay.sources.collectors.collection import Collection, SourceFault, Unfinished

AGENT = "nextstay"
ATTEMPTS = 4
LONGEST_RETRY_SECONDS = 120
REDIRECTS = (301, 302, 303, 307, 308)


@dataclass(frozen=True)
class Reply:
    head: httpx.Response
    body: bytes
    is_too_large: bool
    """The body is then only the reply's beginning."""

    @property
    def status(self) -> int:
        return self.head.status_code


def shown(url: httpx.URL) -> str:
    """The address without its login and query, either of which may be secret."""
    return f"{url.scheme}://{url.netloc.decode()}{url.path}"[:200]


def joined(base: httpx.URL, link: str) -> httpx.URL:
    try:
        return base.join(link.strip()).copy_with(fragment=None)
    except (httpx.InvalidURL, ValueError):
        raise SourceFault(f"{shown(base)} leads to something that is not an address") from None


class Http:
    """Follows no redirect by itself: each collector decides where it may be led."""

    def __init__(
        self, settings: HttpCollector, collection: Collection, auth: httpx.Auth | None = None
    ) -> None:
        self.settings, self.collection = settings, collection
        self.crawl_delays: dict[str, float] = {}
        contact = f" (+{settings.contact})" if settings.contact else ""
        self.client = httpx.Client(
            headers={"User-Agent": f"{AGENT}/{version('nextstay')}{contact}", "Accept-Encoding": "gzip"},
            timeout=settings.timeout_seconds,
            auth=auth,
        )

    def close(self) -> None:
        self.client.close()

    def get(
        self,
        url: httpx.URL,
        limit: int,
        headers: Mapping[str, str] | None = None,
        is_whole: Callable[[Reply], bool] = lambda _: True,
        address: str | None = None,
    ) -> Reply:
        """Any reply but a 429, a 5xx or a 200 that is not whole. `address` replaces the DNS lookup."""
        interval = max(self.settings.seconds_between_requests, self.crawl_delays.get(url.host, 0))
        pause = 0.0
        for attempt in range(1, ATTEMPTS + 1):
            self._sleep(pause)
            self._sleep(self.collection.take_turn(url.host, interval))
            pause = interval * 2**attempt
            try:
                reply = self._request(url, limit, dict(headers or {}), address)
            except httpx.TimeoutException:
                problem = f"did not answer within {self.settings.timeout_seconds:g} s"
            except httpx.ConnectError as error:
                problem = f"could not be reached ({error})"
            except (httpx.HTTPError, httpx.InvalidURL, zlib.error):
                problem = "sent a broken or cut-off reply"
            else:
                if reply.status == 429 or reply.status >= 500:
                    problem, pause = f"answered {reply.status}", max(pause, asked_pause(reply.head.headers))
                    if pause > LONGEST_RETRY_SECONDS:
                        break
                elif reply.status == 200 and not reply.is_too_large and not is_whole(reply):
                    problem = "sent an empty or cut-off reply"
                else:
                    return reply
        raise SourceFault(f"{shown(url)} {problem}")

    def _sleep(self, seconds: float) -> None:
        if time.monotonic() + seconds > self.collection.deadline:
            raise Unfinished
        time.sleep(seconds)

    def _request(self, url: httpx.URL, limit: int, headers: dict[str, str], address: str | None) -> Reply:
        extensions = {}
        if address:
            headers["Host"], extensions["sni_hostname"] = url.netloc.decode(), url.raw_host.decode()
            url = url.copy_with(host=address)
        # The client's timeout is for each read, so a trickle would never reach it.
        deadline = time.monotonic() + self.settings.timeout_seconds
        with self.client.stream("GET", url, headers=headers, extensions=extensions) as head:
            body = bytearray()
            for chunk in head.iter_raw():
                body += chunk
                if time.monotonic() > deadline:
                    raise httpx.ReadTimeout("too slow")
                if len(body) > limit:
                    break
        is_too_large = len(body) > limit
        if body and head.headers.get("Content-Encoding", "").lower() == "gzip":
            # Unpacked here, as the client would unpack without a limit.
            gzip = zlib.decompressobj(zlib.MAX_WBITS | 16)
            body = bytearray(gzip.decompress(body, limit + 1))
            is_too_large |= len(body) > limit
            if not gzip.eof and not is_too_large:
                raise zlib.error("cut off")
        return Reply(head, bytes(body[:limit]), is_too_large)


def asked_pause(headers: httpx.Headers) -> float:
    """Seconds until the host wants to be asked again, by Retry-After or by Expedia's own headers."""
    after = headers.get("Retry-After", "")
    with suppress(ValueError, OverflowError):
        for period in ("Day", "Minute"):
            if float(headers.get(f"Rate-Limit-{period}-Remaining", 100)) <= 0:
                return float(headers.get(f"Rate-Limit-{period}-Reset", 0)) / 1000 - time.time()
        return float(after) if after.isdigit() else parsedate_to_datetime(after).timestamp() - time.time()
    return 0
