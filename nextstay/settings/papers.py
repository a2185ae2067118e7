"""The [papers] table."""

from typing import Annotated, Literal

from pydantic import Field

from nextstay.settings.section import Section

MODELS = (
    "nmf",
    "user_cf",
    "item_cf",
    "multi_criteria_polarity",
    "multi_criteria_aspects",
    "composite",
    "als_mrr",
    "als_nnra",
    "als_pwra",
)

Share = Annotated[int, Field(ge=1, le=10)]


class NmfSettings(Section):
    components: int = Field(default=2, ge=1, le=20)
    iterations: int = Field(default=50, ge=1, le=1000)
    learning_rate: float = Field(default=0.0001, gt=0, le=0.02)
    penalty: float = Field(default=0.02, ge=0, le=10)


class NeighbourSettings(Section):
    metric: Literal["cosine", "euclidean", "manhattan"] = "cosine"
    min_shared: int = Field(default=2, ge=1, le=1000)
    neighbours: int = Field(default=100, ge=1, le=1000)


class AlsSettings(Section):
    factors: int = Field(default=20, ge=1, le=128)
    iterations: int = Field(default=20, ge=1, le=200)
    penalty: float = Field(default=0.1, ge=0.001, le=10)


class PapersSettings(Section):
    clusters: int | None = Field(default=None, ge=1, le=20)
    """Unset, it is what the weekly DAG last found, and 4 until then."""
    most_clusters: int = Field(default=8, ge=2, le=20)
    composite_shares: tuple[Share, Share, Share] = (5, 3, 2)
    nmf: NmfSettings = Field(default_factory=NmfSettings)
    cf: NeighbourSettings = Field(default_factory=NeighbourSettings)
    als: AlsSettings = Field(default_factory=AlsSettings)
