"""The [gate] and [retention] tables."""

from pydantic import Field

from nextstay.settings.section import Section


class GateSettings(Section):
    max_shrink: float = Field(0.2, gt=0, le=1)
    """A release is held when it loses more than this share of the reviews, listed hotels or guests."""


class RetentionSettings(Section):
    releases: int = Field(3, ge=1)
    """Published releases that a new night keeps beside its own."""
    log_days: int = Field(30, ge=1)
