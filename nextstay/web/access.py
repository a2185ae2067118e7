"""The token. Programs send it as a header; a browser gives it once and is then known by a cookie."""

import hmac
from collections.abc import Callable
from urllib.parse import parse_qs, quote

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

OPEN_PATHS = ("/api/health", "/static/style.css", "/static/icon.svg")
FORM_BYTES = 4096
HEADERS = {
    # Even if a guest's text were ever left unescaped, it could run nothing and load nothing.
    "Content-Security-Policy": "default-src 'self'; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


class Access:
    """Stands before every path, so that a new one is guarded without anyone remembering to."""

    def __init__(self, app: ASGIApp, token: str, refuse: Callable[[Request], Response]) -> None:
        self.app, self.token, self.refuse = app, token, refuse
        # Browsers send a cookie to every port of a host: it is not the token, and each home names its own.
        self.cookie, self.cookie_name = self._derived("cookie"), f"nextstay_{self._derived('name')[:8]}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        answer = await self._intercept(Request(scope, receive)) if scope["type"] == "http" else None
        await (answer or self.app)(scope, receive, send_with_headers)

    async def _intercept(self, request: Request) -> Response | None:
        path = request.scope["path"]
        scheme, _, bearer = request.headers.get("Authorization", "").partition(" ")
        if path in OPEN_PATHS or (scheme.lower() == "bearer" and _equal(bearer.strip(), self.token)):
            return None
        if not path.startswith("/api/") and _equal(await _offered_token(request), self.token):
            query = request.url.remove_query_params("token").query
            # One leading slash keeps the redirect on this host.
            signed_in = RedirectResponse(f"/{quote(path.lstrip('/'))}?{query}".removesuffix("?"), 303)
            signed_in.set_cookie(self.cookie_name, self.cookie, httponly=True, secure=request.url.is_secure)
            return signed_in
        return (
            None if _equal(request.cookies.get(self.cookie_name, ""), self.cookie) else self.refuse(request)
        )

    def _derived(self, purpose: str) -> str:
        return hmac.new(self.token.encode(), purpose.encode(), "sha256").hexdigest()


async def _offered_token(request: Request) -> str:
    if request.method != "POST":
        return request.query_params.get("token", "")
    form = b""
    async for chunk in request.stream():
        if len(form := form + chunk) > FORM_BYTES:
            return ""
    return parse_qs(form.decode("latin-1")).get("token", [""])[0].strip()


def _equal(given: str, secret: str) -> bool:
    return bool(given) and hmac.compare_digest(given.encode(), secret.encode())
