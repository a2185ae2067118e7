"""Train on what came before a day, and score against the three months that follow."""

from dataclasses import dataclass
from datetime import date
from typing import Protocol, Self, runtime_checkable

import numpy as np
import pandas as pd

from models_ml.arrays import FloatArray, IntArray
from models_ml.history import LIKED, UNKNOWN, History
from models_ml.recommender import MedianPredictor, RatingPredictor, Recommender
from models_ml.top_n import batches

SPAN = pd.DateOffset(months=3)
CUTOFF = 10
MIN_STAYS_EACH_SIDE = 50
RESAMPLES = 1000
BINS = 10


def backtest_day(history: History) -> date | None:
    """Three months before the history's `today`; None with too little dated history."""
    if history.today is None:
        return None
    day, days = history.today - SPAN, history.stays["day"]
    earlier, later = (days < day).sum(), (days >= day).sum()
    # Models that may learn only from a sliver of the data would be worse than untested ones.
    if min(earlier, later) < MIN_STAYS_EACH_SIDE or earlier < len(days) / 4:
        return None
    return day.date()


def ndcg(ranks: IntArray) -> FloatArray:
    """Each query's NDCG@10, given the rank from 0 of its one right hotel."""
    return np.where(ranks < CUTOFF, 1 / np.log2(ranks + 2), 0)


def interval(values: FloatArray, seed: int = 0) -> tuple[float, float]:
    """A 95% bootstrap interval for the mean."""
    levels, counts = np.unique(values, return_counts=True)
    draws = np.random.default_rng(seed).multinomial(len(values), counts / len(values), RESAMPLES)
    low, high = np.quantile(draws @ levels / len(values), [0.025, 0.975])
    return float(low), float(high)


@runtime_checkable
class ConfidencePredictor(Protocol):
    def predict_confidence(self, guests: IntArray, hotels: IntArray) -> FloatArray:
        """The chance that each pair's rating is 4 or more."""


@dataclass(frozen=True)
class Backtest:
    """
    past: all that a model may see.
    ratings: later ratings by named guests (`guest`, `hotel`, `rating`, `is_returning`).
    queries: later choices by returning guests (`guest`, `hotel`), each with one right hotel.
    """

    past: History
    ratings: pd.DataFrame
    queries: pd.DataFrame

    @classmethod
    def at(cls, history: History, day: date) -> Self:
        past = history.before(day)
        stays = history.stays
        later = stays[(stays["day"] >= pd.Timestamp(day)) & (stays["day"] < day + SPAN)]
        # An unrated review is left out, unless ratings are not collected at all.
        counts = stays["rating"].notna() | ~stays["is_reviewed"] | stays["rating"].isna().all()
        known = past.stays[counts[past.stays.index] | ~past.stays["is_reviewed"]]
        later = later[counts[later.index] & (later["guest"] != UNKNOWN) & later["hotel"].isin(known["hotel"])]
        pairs = ["guest", "hotel"]
        later = later[~pd.MultiIndex.from_frame(later[pairs]).isin(pd.MultiIndex.from_frame(known[pairs]))]
        later = later.assign(is_returning=later["guest"].isin(known["guest"]))
        is_placed = history.hotels["destination"].to_numpy()[later["hotel"]] != UNKNOWN
        # Where most hotels have no destination, those are ranked as if they shared one.
        is_ranked = is_placed | (2 * is_placed.sum() < len(is_placed))
        queries = later[later["is_returning"] & ~(later["rating"] < LIKED) & is_ranked]
        ratings = later.dropna(subset="rating")
        return cls(past, ratings[[*pairs, "rating", "is_returning"]], queries[pairs])

    def ranks(self, model: Recommender, seed: int = 0) -> dict[str, IntArray]:
        """Each right hotel's rank from 0 among the hotels new to the guest, with ties broken at random."""
        guests, hotels = self.queries["guest"].to_numpy(), self.queries["hotel"].to_numpy()
        destinations = self.past.hotels["destination"].to_numpy()
        rng = np.random.default_rng(seed)
        ranks: dict[str, IntArray] = {
            scope: np.zeros(len(guests), np.int64) for scope in ("catalogue", "destination")
        }
        for batch in batches(len(guests), self.past.n_hotels):
            scores, right = model.score(guests[batch]), hotels[batch]
            rows = np.arange(len(right))
            rivals = ~self.past.visited[guests[batch]].toarray()
            rivals[rows, right] = False
            target = scores[rows, right][:, None]
            above, tied = (scores > target) & rivals, (scores == target) & rivals
            nearby = destinations == destinations[right][:, None]
            for scope, within in (("catalogue", True), ("destination", nearby)):
                ranks[scope][batch] = (above & within).sum(1) + rng.integers((tied & within).sum(1) + 1)
        return ranks

    def measure(self, model: Recommender) -> dict[str, float]:
        """Every figure that the data and the model allow. `model` must have been fitted on `past`."""
        figures = self._ranking(model) if len(self.queries) else {}
        if isinstance(model, RatingPredictor) and len(self.ratings):
            figures |= self.rating_errors(model)
            if isinstance(model, ConfidencePredictor):
                figures["calibration_error"] = self.calibration_error(model)
        return figures

    def _ranking(self, model: Recommender) -> dict[str, float]:
        figures = {}
        for scope, ranks in self.ranks(model).items():
            for measure, values in (("ndcg", ndcg(ranks)), ("recall", (ranks < CUTOFF).astype(float))):
                name = f"{measure}_{scope}"
                figures[name] = float(values.mean())
                figures[f"{name}_low"], figures[f"{name}_high"] = interval(values)
        return figures

    def calibration_error(self, model: ConfidencePredictor) -> float:
        """The widest gap between confidence and the share who liked the hotel, over ten equally full bins."""
        confidence = model.predict_confidence(
            self.ratings["guest"].to_numpy(), self.ratings["hotel"].to_numpy()
        )
        gaps = (confidence - (self.ratings["rating"].to_numpy() >= LIKED))[
            np.argsort(confidence, kind="stable")
        ]
        return max(abs(float(part.mean())) for part in np.array_split(gaps, min(BINS, len(gaps))))

    def rating_errors(self, model: RatingPredictor) -> dict[str, float]:
        """RMSE of the expected rating, and MAE of the median where the model has one."""
        guests, hotels, truth, returning = (self.ratings[column].to_numpy() for column in self.ratings)
        expected = model.predict(guests, hotels)
        likely = model.predict_median(guests, hotels) if isinstance(model, MedianPredictor) else expected
        figures = {}
        for suffix, rows in (("", np.ones_like(returning)), ("_returning", returning)):
            if rows.any():
                figures[f"rmse{suffix}"] = float(np.sqrt(np.mean((expected - truth)[rows] ** 2)))
                figures[f"mae{suffix}"] = float(np.mean(np.abs(likely - truth)[rows]))
        return figures
