"""Stand-ins for a review site and for Expedia Rapid, on loopback. Everything that they serve is made up."""

import gzip
import json
import re
import threading
import time
from hashlib import md5, sha512
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        self.route, self.query = urlsplit(self.path).path, parse_qs(urlsplit(self.path).query)
        self.server.requests.append(self)
        for prefix, answers in self.server.scripted.items():
            if self.path.startswith(prefix) and answers:
                return answers.pop(0)(self)
        return self.server.answer(self)

    def reply(self, status, body=b"", headers=None, sent=None):
        body = body.encode() if isinstance(body, str) else body
        self.status, self.close_connection = status, True
        self.send_response(status)
        for name, value in {"Content-Length": len(body), "Connection": "close", **(headers or {})}.items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[:sent])

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests, self.scripted = [], {}
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def script(self, prefix, *answers):
        """Give these answers, one for each request to the path, before behaving normally again."""
        self.scripted[prefix] = list(answers)

    def paths(self):
        return [request.path for request in self.requests]

    def handle_error(self, *_):
        """A collector that gives up on a reply breaks the pipe."""

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


def answer(status, body=b"", headers=None, sent=None):
    return lambda request: request.reply(status, body, headers, sent)


def redirect(location):
    return answer(302, headers={"Location": location})


def silence(request):
    request.rfile.read(1)


def trickle(request):
    request.reply(200, headers={"Content-Length": 10_000})
    while True:
        request.wfile.write(b" ")
        time.sleep(0.05)


FAULTS = {
    "429": answer(429, '{"type": "too_many_requests"}', {"Retry-After": 0}),
    "500": answer(500),
    "503": answer(503),
    "timeout": silence,
    "trickle": trickle,
    "cut off": answer(200, "<html>" + " " * 500, sent=100),
    "cut off, with no length": answer(200, "<html><body>Slept w", {"Content-Length": None}),
    "cut off, in gzip": answer(200, gzip.compress(b"{}" + b" " * 99)[:-6], {"Content-Encoding": "gzip"}),
    "empty": answer(200),
}


def patience(fault):
    """A short timeout where a test waits for it, and a long one elsewhere, for a busy machine."""
    return {"timeout_seconds": 0.5} if fault in ("timeout", "trickle") else {}


def json_ld(content, more=""):
    return f'<html><script type="application/ld+json">{json.dumps(content)}</script>{more}</html>'


class Site(Server):
    """One hotel's reviews at /hotel, newest first, three to a page. Only the first page names the hotel."""

    def __init__(self, reviews=8):
        super().__init__()
        self.reviews, self.robots, self.session = reviews, None, "a"

    def texts(self):
        return sorted(f"Stay number {number}." for number in range(self.reviews))

    def answer(self, request):
        if request.route == "/robots.txt" and self.robots is not None:
            return request.reply(200, self.robots)
        if request.route != "/hotel":
            return request.reply(404)
        page = int(request.query.get("page", [1])[0])
        if page > 1 and request.query["session"] != [self.session]:
            return request.reply(410)
        numbers = range(self.reviews)[::-1][3 * page - 3 : 3 * page]
        reviews = [
            {
                "@type": "Review",
                "@id": f"#review-{position}",
                "author": "Noor",
                "datePublished": "2024-03-04",
                "reviewBody": f"Stay number {number}.",
                "reviewRating": {"@type": "Rating", "ratingValue": 4},
            }
            for position, number in enumerate(numbers)
        ]
        link = f'<a rel="next" href="?page={page + 1}&session={self.session}">' * (3 * page < self.reviews)
        html = json_ld(
            {"@type": "Hotel", "name": "Harbour Inn", "review": reviews} if page == 1 else reviews, link
        )
        tag = f'"{md5(html.encode()).hexdigest()}"'
        if request.headers["If-None-Match"] == tag:
            return request.reply(304)
        return request.reply(200, html, {"ETag": tag, "Content-Type": "text/html; charset=utf-8"})


class Rapid(Server):
    """Checks each request as Rapid's specification says, and pages a search two properties at a time."""

    key, secret = "key-7f3a", "secret-91cd"

    def __init__(self, properties=5):
        super().__init__()
        self.reviews = {
            str(7001 + number): [self.review(f"Night {night} at {number}.", night) for night in (2, 1)]
            for number in range(properties)
        }

    @staticmethod
    def review(text, day):
        return {
            "text": text,
            "rating": "4",
            "date_submitted": f"2024-03-{day:02}T09:30:00Z",
            "reviewer_name": "Noor",
        }

    def texts(self):
        return sorted(review["text"] for reviews in self.reviews.values() for review in reviews)

    def answer(self, request):
        def reply(status, content, **headers):
            request.reply(
                status, gzip.compress(json.dumps(content).encode()), {"Content-Encoding": "gzip", **headers}
            )

        headers, query = request.headers, request.query
        signed = re.fullmatch(r"EAN APIKey=(.*),Signature=(.*),timestamp=(\d+)", headers["Authorization"])
        expected = sha512((self.key + self.secret + signed[3]).encode()).hexdigest()
        if signed.group(1, 2) != (self.key, expected) or abs(int(signed[3]) - time.time()) > 300:
            return reply(401, {"type": "request_unauthenticated", "message": signed[0]})
        has_headers = (headers["Accept"], headers["Accept-Encoding"]) == ("application/json", "gzip")
        if not has_headers or not headers["User-Agent"] or not {"language", "token"} & query.keys():
            return reply(400, {"type": "invalid_input"})
        if request.route != "/v3/properties/content":
            recent = self.reviews[request.route.split("/")[3]]
            if not recent:
                return reply(404, {"type": "guest_reviews.not_found"})
            return reply(200, {"verified": {"recent": recent[:100]}})
        if "token" not in query and (
            query["supply_source"] != ["expedia"] or len(query.get("property_id", [])) > 250
        ):
            return reply(400, {"type": "invalid_input"})
        if "property_id" in query:
            return reply(200, {key: self.content(key) for key in query["property_id"] if key in self.reviews})
        start = int(query.get("token", [0])[0])
        link = (
            f'<{self.url}/v3/properties/content?token={start + 2}>; rel="next"; expires=2099-01-01T00:00:00Z'
        )
        found = {key: self.content(key) for key in list(self.reviews)[start : start + 2]}
        return reply(200, found, Link=link if start + 2 < len(self.reviews) else None)

    @staticmethod
    def content(key):
        return {
            "property_id": key,
            "name": f"Inn {key}",
            "address": {"line_1": "1 Quay Street", "city": "Porto", "country_code": "PT"},
            "location": {"coordinates": {"latitude": 41.14, "longitude": -8.61}},
            "ratings": {
                "property": {"rating": "3.5", "type": "Star"},
                "guest": {"count": 412, "overall": "4.3"},
            },
        }
