"""The default model's steps."""

from nextstay.steps.ranker.lists import list_hotels
from nextstay.steps.ranker.training import train, tune

__all__ = ["list_hotels", "train", "tune"]
