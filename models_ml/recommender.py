"""The protocol that every recommender follows."""

from typing import Protocol, Self, runtime_checkable

from models_ml.arrays import FloatArray, IntArray
from models_ml.history import History


class Unsupported(Exception):
    """The data cannot support this model or step. The message says what is lacking."""


@runtime_checkable
class Recommender(Protocol):
    """A dataclass whose fields are its parameters. `fit` forgets any earlier fit."""

    def fit(self, history: History) -> Self: ...

    def score(self, guests: IntArray) -> FloatArray:
        """Guests by hotels, finite, higher is better. A guest with no stay, or UNKNOWN, is a stranger."""


@runtime_checkable
class RatingPredictor(Protocol):
    def predict(self, guests: IntArray, hotels: IntArray) -> FloatArray:
        """The expected rating, 1-5, of each pair."""


@runtime_checkable
class MedianPredictor(Protocol):
    def predict_median(self, guests: IntArray, hotels: IntArray) -> FloatArray:
        """The median rating of each pair, which is the best guess under absolute error."""
