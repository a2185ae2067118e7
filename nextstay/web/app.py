"""The application: routes, the guard before them, and one way to say no."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from nextstay.web import api, pages
from nextstay.web.access import Access
from nextstay.web.recs import NoRelease, Recs, Refusal
from nextstay.web.rendering import render

ADVICE_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 405: {"Allow": "GET"}, 503: {"Retry-After": "2"}}


def create_app(reader_url: str, token: str, airflow_url: str | None, mlflow_url: str | None) -> FastAPI:
    recs = Recs(reader_url)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        recs.close()

    app = FastAPI(
        title="nextstay",
        summary="Hotel recommendations from the current release.",
        version=version("nextstay"),
        openapi_url="/api/openapi.json",
        # Both of FastAPI's own viewers load their scripts from other hosts.
        docs_url=None,
        redoc_url=None,
        lifespan=lifespan,
    )
    for kind in (Refusal, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _refuse)
    app.include_router(api.routes(recs))
    app.include_router(pages.routes(recs, airflow_url, mlflow_url), include_in_schema=False)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    no_token = Refusal(401, "Send the token that `nextstay status` prints, as Authorization: Bearer TOKEN.")
    app.add_middleware(Access, token=token, refuse=lambda request: _refuse(request, no_token))
    return app


def _refuse(request: Request, error: Exception) -> Response:
    refusal = _as_refusal(error)
    detail = f"{refusal.field}: {refusal}" if refusal.field and refusal.status == 422 else str(refusal)
    response: Response
    if request.scope["path"].startswith("/api/"):
        response = JSONResponse({"detail": detail, "field": refusal.field}, refusal.status)
    elif isinstance(refusal, NoRelease):
        response = render("welcome")
    elif refusal.status == 401:
        response = render(
            "sign_in", 401, was_wrong=request.method == "POST" or "token" in request.query_params
        )
    else:
        response = render("problem", refusal.status, detail=detail)
    response.headers.update(ADVICE_HEADERS.get(response.status_code, {}))
    return response


def _as_refusal(error: Exception) -> Refusal:
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        is_unknown = first["type"] == "extra_forbidden"
        message = "there is no such argument" if is_unknown else first["msg"].removeprefix("Value error, ")
        return Refusal(422, message, str(first["loc"][1]))
    if isinstance(error, HTTPException):
        return Refusal(error.status_code, f"{error.detail}.")
    assert isinstance(error, Refusal)
    return error
