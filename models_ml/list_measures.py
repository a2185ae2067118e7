"""What a model's lists are like, apart from whether they hold the right hotel."""

import numpy as np

from models_ml.arrays import IntArray
from models_ml.backtest import CUTOFF
from models_ml.history import UNKNOWN, History
from models_ml.ranker.evidence import Evidence
from models_ml.recommender import Recommender
from models_ml.similar_hotels import PLACE, Similarity
from models_ml.top_n import top_n

SAMPLE = 2000
POORLY_RATED = 3.5


class ListMeasures:
    """Measures over the lists of a fixed sample of the guests who have a stay."""

    def __init__(self, history: History, seed: int = 0) -> None:
        self.history = history
        known = np.flatnonzero(np.diff(history.visited.indptr))
        self.guests = np.sort(np.random.default_rng(seed).permutation(known)[:SAMPLE])
        self.similarity = Similarity(Evidence(history))
        ratings = history.stays.groupby("hotel")["rating"].agg(["size", "mean"]).reindex(history.hotels.index)
        self.surprisal = -np.log2((ratings["size"].fillna(0) + 1) / (len(history.stays) + 1)).to_numpy()
        self.is_poor = (ratings["mean"] < POORLY_RATED).to_numpy()

    def lists(self, model: Recommender) -> IntArray:
        return top_n(model, self.history, self.guests, CUTOFF).hotels

    def measure(self, lists: IntArray) -> dict[str, float]:
        """Coverage of the catalogue, novelty in bits, diversity, and the share of hotels rated under 3.5."""
        listed = lists[lists != UNKNOWN]
        if not len(listed):
            return {}
        figures = {
            "coverage": len(np.unique(listed)) / self.history.hotels["is_listed"].sum(),
            "novelty": self.surprisal[listed].mean(),
            "poorly_rated": self.is_poor[listed].mean(),
        }
        is_pair = _pairs(lists, lists) & ~np.eye(CUTOFF, dtype=bool)
        if is_pair.any():
            traits, places = self.similarity.traits[lists], self.similarity.destination[lists]
            is_near = (places[:, :, None] == places[:, None]) & (places[:, None] != UNKNOWN)
            figures["diversity"] = 1 - (traits @ traits.transpose(0, 2, 1) + PLACE * is_near)[is_pair].mean()
        return {name: float(value) for name, value in figures.items()}


def stability(lists: IntArray, next_lists: IntArray) -> float:
    """The share of listed hotels that are still in the same guest's next list."""
    is_kept = (lists[:, :, None] == next_lists[:, None]) & _pairs(lists, next_lists)
    return float(is_kept.sum() / max(1, (lists != UNKNOWN).sum()))


def _pairs(lists: IntArray, others: IntArray) -> np.ndarray:
    return (lists != UNKNOWN)[:, :, None] & (others != UNKNOWN)[:, None]
