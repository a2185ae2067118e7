"""The [ranker] table."""

from typing import Annotated

from pydantic import Field

from nextstay.settings.section import Section

MAX_BOOST = 1.0
"""On the scale of the score, where 1 multiplies a hotel's odds by 2.7."""


class RankerSettings(Section):
    """A parameter that is left out takes its tuned value or, before any tuning, the model's default."""

    quarters: int | None = Field(None, ge=1, le=20)
    penalty: float | None = Field(None, ge=0.1, le=1e6)
    dimensions: int | None = Field(None, ge=2, le=64)
    ridge: float | None = Field(None, ge=0.01, le=100)
    boosts: dict[str, Annotated[float, Field(ge=-MAX_BOOST, le=MAX_BOOST)]] = Field(default_factory=dict)
