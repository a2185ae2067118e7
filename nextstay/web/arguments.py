"""What a request may ask for. What only the release can judge, such as a destination, `recs` checks."""

import json
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, FiniteFloat, TypeAdapter

Text = Annotated[str, Field(max_length=500, pattern=r"^[^\x00]*$")]
"""Postgres cannot hold NUL."""

Rounded = AfterValidator(lambda number: round(number, 6))
"""Postgres takes the product of a tiny number for an error, not for zero."""

_PRIORITIES = TypeAdapter(dict[Text, Annotated[FiniteFloat, Rounded]])


def _priorities(text: str) -> str:
    try:
        return json.dumps(_PRIORITIES.validate_json(text, strict=True))
    except ValueError:
        raise ValueError('write a JSON object of numbers, such as {"cleanliness": 2, "value": 1}') from None


class Arguments(BaseModel):
    # A misspelt filter must not pass for no filter.
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class ListArguments(Arguments):
    """The arguments of recs.recommend."""

    guest_id: Text | None = Field(
        default=None, description="An unknown or missing guest gets a stranger's list."
    )
    destination: Text | None = Field(
        default=None, description="Such as `Barcelona, Catalonia`, or `barcelona`."
    )
    n: int = Field(default=10, ge=1, le=1000)
    max_price: float | None = Field(default=None, ge=0, le=1e12)
    priorities: Annotated[Text, AfterValidator(_priorities)] | None = Field(
        default=None,
        description="JSON: a weight for each aspect.",
        examples=['{"cleanliness": 2, "value": 1}'],
    )
    liked: list[Text] = Field(default=[], max_length=100, description="A hotel's id; repeat it for several.")
    exclude: list[Text] = Field(
        default=[], max_length=1000, description="A hotel's id; repeat it for several."
    )
    include_visited: bool = False
    diversity: Annotated[float, Field(ge=0, le=1), Rounded] = 0
    model: Text | None = Field(default=None, description="A factor model's name, in place of the ranker.")

    def for_sql(self) -> dict[str, Any]:
        return self.model_dump() | {"liked": self.liked or None, "exclude": self.exclude or None}


class HotelArguments(Arguments):
    hotel_id: Text


class PairArguments(HotelArguments):
    guest_id: Text | None = Field(default=None, description="An unknown or missing guest is a stranger.")


class Search(Arguments):
    q: Text | None = Field(default=None, description="Words that must all occur in the name.")
    limit: int = Field(default=100, ge=1, le=1000)
    offset: int = Field(default=0, ge=0, le=10**9)


class HotelSearch(Search):
    destination: Text | None = Field(default=None, description="As in `/api/destinations`, or only its town.")
