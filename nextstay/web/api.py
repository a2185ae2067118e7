"""The JSON API."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query
from fastapi.security import HTTPBearer

from nextstay.web import replies
from nextstay.web.arguments import HotelArguments, HotelSearch, ListArguments, PairArguments, Search, Text
from nextstay.web.recs import Recs

PROBLEMS: dict[int | str, dict[str, Any]] = {
    400: {"description": "The address is too long for the server."},
    401: {"model": replies.Problem, "description": "The token is missing or wrong."},
    404: {"model": replies.Problem, "description": "The release has no such hotel."},
    422: {"model": replies.Problem, "description": "`field` is at fault."},
    503: {"model": replies.Problem, "description": "There is no release yet, or the database is down."},
}


def routes(recs: Recs) -> APIRouter:
    api = APIRouter(prefix="/api")
    # The scheme is named here for OpenAPI's sake. access.py enforces it, for every path.
    guarded = APIRouter(dependencies=[Depends(HTTPBearer(auto_error=False))], responses=PROBLEMS)

    @api.get("/health", responses={503: PROBLEMS[503]})
    def health() -> replies.Health:
        """Whether the database answers, and the current release, if there is one. It needs no token."""
        with recs.snapshot(needs_release=False) as now:
            return replies.Health(release_id=now.release_id)

    @guarded.get("/recommendations", response_model=replies.Recommendations)
    def recommendations(asked: Annotated[ListArguments, Query()]) -> Any:
        """The hotels to show a guest or a visitor, best first."""
        with recs.snapshot() as now:
            return {"release_id": now.release_id, "recommendations": now.recommend(asked.for_sql())}

    @guarded.get("/prediction", response_model=replies.Prediction)
    def prediction(asked: Annotated[PairArguments, Query()]) -> Any:
        """The mean and median rating to expect, and the chance of a 4 or 5. Null where nothing is rated."""
        with recs.snapshot() as now:
            predicted = now.predict(asked.guest_id, now.hotel(asked.hotel_id)["hotel_id"])
            return {"release_id": now.release_id, **predicted}

    @guarded.get("/explanation", response_model=replies.Explanation)
    def explanation(asked: Annotated[PairArguments, Query()]) -> Any:
        """The terms that add up to the hotel's score, the weightiest first."""
        with recs.snapshot() as now:
            terms = now.explain(asked.guest_id, now.hotel(asked.hotel_id)["hotel_id"])
            return {"release_id": now.release_id, "explanation": terms}

    @guarded.get("/hotels", response_model=replies.Hotels)
    def hotels(asked: Annotated[HotelSearch, Query()]) -> Any:
        """Hotels, the most reviewed first."""
        with recs.snapshot() as now:
            return {"release_id": now.release_id, "hotels": now.hotels(**asked.model_dump())}

    @guarded.get("/hotels/{hotel_id:path}", response_model=replies.OneHotel)
    def hotel(hotel_id: Text) -> Any:
        """One hotel, by its id or an alias."""
        with recs.snapshot() as now:
            return {"release_id": now.release_id, "hotel": now.hotel(hotel_id)}

    @guarded.get("/similar-hotels", response_model=replies.SimilarHotels)
    def similar_hotels(asked: Annotated[HotelArguments, Query()]) -> Any:
        """The hotels most like this one."""
        with recs.snapshot() as now:
            similar = now.similar_hotels(now.hotel(asked.hotel_id)["hotel_id"])
            return {"release_id": now.release_id, "similar_hotels": similar}

    @guarded.get("/destinations", response_model=replies.Destinations)
    def destinations(asked: Annotated[Search, Query()]) -> Any:
        """Destinations, the most reviewed first, with the number of hotels that can be listed."""
        with recs.snapshot() as now:
            return {"release_id": now.release_id, "destinations": now.destinations(**asked.model_dump())}

    api.include_router(guarded)
    return api
