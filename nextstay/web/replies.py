"""The API's replies. A row has at least these fields: it carries every column that `recs` gives."""

from pydantic import BaseModel, ConfigDict


class Row(BaseModel):
    model_config = ConfigDict(extra="allow")


class Recommendation(Row):
    rank: int
    hotel_id: str
    hotel_key: str
    hotel_name: str
    destination: str | None
    score: float
    expected_rating: float | None
    confidence: float | None
    reason: str
    is_personalised: bool


class Term(Row):
    factor: str
    contribution: float
    detail: str | None


class Hotel(Row):
    hotel_id: str
    hotel_key: str
    hotel_name: str
    destination: str | None
    price: float | None
    review_count: int
    mean_rating: float | None
    value_tier: str | None
    keywords: list[str] | None
    is_listed: bool


class SimilarHotel(Hotel):
    rank: int
    similarity: float


class Destination(Row):
    destination: str
    hotel_count: int
    review_count: int


class Reply(BaseModel):
    release_id: int


class Recommendations(Reply):
    recommendations: list[Recommendation]


class Prediction(Reply):
    expected_rating: float | None = None
    likely_rating: float | None = None
    confidence: float | None = None


class Explanation(Reply):
    explanation: list[Term]


class Hotels(Reply):
    hotels: list[Hotel]


class OneHotel(Reply):
    hotel: Hotel


class SimilarHotels(Reply):
    similar_hotels: list[SimilarHotel]


class Destinations(Reply):
    destinations: list[Destination]


class Health(BaseModel):
    status: str = "ok"
    release_id: int | None


class Problem(BaseModel):
    detail: str
    field: str | None = None
