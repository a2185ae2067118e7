"""The pages. Each module gathers what one template shows."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from nextstay.web.arguments import Text
from nextstay.web.pages import guest, hotel, release, search, visitor
from nextstay.web.recs import Recs
from nextstay.web.rendering import render


def routes(recs: Recs, airflow_url: str | None, mlflow_url: str | None) -> APIRouter:
    """Ids travel in the query, as they may hold any character."""
    pages = APIRouter()

    @pages.get("/")
    def search_page(q: Text = "") -> Response:
        with recs.snapshot() as now:
            return render("search", release=now.release, **search.gather(now, q.strip()))

    @pages.get("/guest")
    def guest_page(guest_id: Text, destination: Text = "") -> Response:
        with recs.snapshot() as now:
            return render("guest", release=now.release, **guest.gather(now, guest_id, destination.strip()))

    @pages.get("/visitor")
    def visitor_page(form: Annotated[visitor.Form, Query()]) -> Response:
        with recs.snapshot() as now:
            return render("visitor", release=now.release, **visitor.gather(now, form))

    @pages.get("/hotel")
    def hotel_page(hotel_id: Text) -> Response:
        with recs.snapshot() as now:
            return render("hotel", release=now.release, **hotel.gather(now, hotel_id))

    @pages.get("/release")
    def release_page(release_id: int | None = None) -> Response:
        # A first release that was held is not current, and this page says why.
        with recs.snapshot(needs_release=False) as now:
            shown = release.gather(now, release_id, airflow_url, mlflow_url)
            return render("release", release=now.release, **shown)

    return pages
