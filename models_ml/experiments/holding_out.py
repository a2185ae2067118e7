"""Random parts of the ratings. Both papers test on these, where the backtest splits by date."""

from dataclasses import replace

import numpy as np

from models_ml.arrays import BoolArray, FloatArray, IntArray
from models_ml.history import History
from models_ml.ratings import Ratings
from models_ml.recommender import Unsupported

FEWEST_RATINGS = 40
FREQUENT = 5


def rated_stays(history: History) -> History:
    """Only the stays that the papers' models learn from, in the order of `Ratings`."""
    rows = Ratings.of(history).rows
    if len(rows) < FEWEST_RATINGS:
        raise Unsupported(f"it needs {FEWEST_RATINGS} ratings by named guests, and there are {len(rows)}")
    return replace(history, text=None).only(rows)


def folds(size: int, n: int, seed: int = 0) -> IntArray:
    """Each row's part, of n equal ones."""
    return np.random.default_rng(seed).permutation(size) % n


def pairs(history: History) -> tuple[IntArray, IntArray]:
    return history.stays["guest"].to_numpy(), history.stays["hotel"].to_numpy()


def is_frequent(guests: IntArray) -> BoolArray:
    """The ratings of guests who gave at least FREQUENT, who are nearest to the papers' own."""
    return np.bincount(guests)[guests] >= FREQUENT


def is_positive(ratings: FloatArray) -> BoolArray:
    """Neither paper defines a positive. Here it is a rating that rounds to 4 or 5."""
    return ratings >= 3.5


def share(flags: BoolArray) -> float:
    return float(flags.mean()) if len(flags) else np.nan
