"""What a history says about each hotel, with bursts discounted and sources levelled."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from models_ml.arrays import BoolArray, FloatArray, IntArray
from models_ml.bursts import trust
from models_ml.groups import membership
from models_ml.history import UNKNOWN, History
from models_ml.source_offsets import level_sources

LONG_AGO = 1500
"""The half-life, in days, of what changes slowly."""
TYPICAL_RATING = 4.0


@dataclass
class Evidence:
    """Arrays by stay or by hotel. Hotels with no destination share one more, the last."""

    history: History

    def __post_init__(self) -> None:
        history = self.history
        self.hotel: IntArray = history.stays["hotel"].to_numpy()
        self.guest: IntArray = history.stays["guest"].to_numpy()
        self.trust = trust(history)
        levelled = level_sources(history)
        self.rating: FloatArray = levelled.stays["rating"].to_numpy(float)
        self.criteria = levelled.criteria
        places = history.hotels["destination"].to_numpy()
        self.n_destinations = int(places.max(initial=UNKNOWN)) + 2
        self.destination: IntArray = places % self.n_destinations
        self._recency: dict[float, FloatArray] = {}

    def weights(self, half_life: float) -> FloatArray:
        """Each stay's trust, fading with age."""
        if half_life not in self._recency:
            self._recency[half_life] = self.trust * self.history.recency(half_life)
        return self._recency[half_life]

    def total(self, values: FloatArray | BoolArray) -> FloatArray:
        """Sum a value of each stay by hotel."""
        return np.bincount(self.hotel, values, self.history.n_hotels).astype(float)

    def mean(
        self, values: FloatArray, half_life: float, prior: FloatArray | float, doubt: float
    ) -> FloatArray:
        """Each hotel's recent mean of what is not NaN, as if `doubt` more stays had given `prior`."""
        weights = self.weights(half_life) * ~np.isnan(values)
        return (self.total(weights * np.nan_to_num(values)) + doubt * prior) / (self.total(weights) + doubt)

    def lead(self, values: FloatArray, half_life: float = LONG_AGO, doubt: float = 5) -> FloatArray:
        """How far each hotel's mean is above that of all stays."""
        known = values[~np.isnan(values)]
        return self.mean(values - (known.mean() if len(known) else 0), half_life, 0, doubt)

    def by_destination(self, values: FloatArray) -> FloatArray:
        """Sum a value, or a row, of each hotel by destination."""
        return membership(self.destination, self.n_destinations) @ values

    def centred(self, values: FloatArray) -> FloatArray:
        """Each hotel's value, or row, less the mean of its destination."""
        sizes = np.bincount(self.destination)[self.destination]
        return values - (self.by_destination(values)[self.destination].T / sizes).T

    def typical(self, values: FloatArray) -> FloatArray:
        """Each destination's value, or row, for a typical stay there."""
        sizes = self.stay_counts + 1.0
        return (self.by_destination((values.T * sizes).T).T / np.maximum(self.by_destination(sizes), 1)).T

    @cached_property
    def stay_counts(self) -> IntArray:
        return np.bincount(self.hotel, minlength=self.history.n_hotels)

    @cached_property
    def is_repeat(self) -> BoolArray:
        """Stays of guests who have more than one."""
        return (self.guest != UNKNOWN) & (np.bincount(self.guest + 1)[self.guest + 1] > 1)

    @cached_property
    def polarity(self) -> FloatArray:
        text = self.history.text
        return text.by_stay["polarity"].to_numpy(float) if text else np.full(len(self.hotel), np.nan)

    @cached_property
    def is_in_main_language(self) -> BoolArray:
        text = self.history.text
        languages = text.by_stay["language"] if text else pd.Series(index=range(len(self.hotel)))
        return languages.isin(languages.mode()[:1]).to_numpy()

    @cached_property
    def log_price(self) -> FloatArray:
        """The logarithm of each hotel's price over the median; NaN if unknown."""
        prices = self.history.hotels["price"].astype(float)
        logs = np.log(prices.where(prices > 0))
        return (logs - logs.dropna().median()).clip(-2.5, 2.5).to_numpy()

    @cached_property
    def relative_price(self) -> FloatArray:
        return self._relative(self.log_price)

    @cached_property
    def relative_class(self) -> FloatArray:
        return self._relative(self.history.hotels["hotel_class"].to_numpy(float))

    def _relative(self, values: FloatArray) -> FloatArray:
        return np.nan_to_num(
            values - pd.Series(values).groupby(self.destination).transform("mean").to_numpy()
        )

    @cached_property
    def overall_rating(self) -> float:
        weights = self.trust * ~np.isnan(self.rating)
        return float((weights @ np.nan_to_num(self.rating) + TYPICAL_RATING) / (weights.sum() + 1))

    @cached_property
    def presumed_rating(self) -> FloatArray:
        """What to expect of a hotel with no review: a ridge regression on class and price, plus its place."""
        counts = self.total(self.trust * ~np.isnan(self.rating))
        weights = counts / (counts + 5)
        leads = self.mean(self.rating, np.inf, self.overall_rating, 1e-6) - self.overall_rating
        traits = np.column_stack([self.relative_price, self.relative_class])
        slopes = np.linalg.solve(
            (traits.T * weights) @ traits + 2 * np.eye(2),
            (traits.T * weights) @ leads + 2 * np.array([0.3, 0.2]),
        )
        places = self.by_destination(weights * (leads - traits @ slopes)) / (self.by_destination(weights) + 5)
        return np.clip(self.overall_rating + traits @ slopes + places[self.destination], 1, 5)

    @cached_property
    def quality(self) -> FloatArray:
        """Each hotel's long-run rating."""
        return self.mean(self.rating, LONG_AGO, self.presumed_rating, 5)

    @cached_property
    def surprise(self) -> FloatArray:
        """How far each stay's rating is above its hotel's; 0 if unrated."""
        return np.nan_to_num(self.rating - self.quality[self.hotel])

    @cached_property
    def criterion_leads(self) -> dict[str, FloatArray]:
        """How much better each hotel does on each criterion than its overall rating suggests."""
        return {
            name: self.lead(values.to_numpy(float) - self.rating) for name, values in self.criteria.items()
        }

    @cached_property
    def aspects(self) -> dict[str, FloatArray]:
        """Each stay's polarity on each aspect; NaN where it is not mentioned."""
        text = self.history.text
        return {name: values.to_numpy(float) for name, values in text.aspects.items()} if text else {}

    @cached_property
    def praise(self) -> dict[str, FloatArray]:
        """How much more warmly than its neighbours each hotel has lately been written of, by aspect."""
        return {name: self.centred(self.lead(polarity, 365)) for name, polarity in self.aspects.items()}

    @cached_property
    def words(self) -> "Words":
        text = self.history.text
        vectors = text.vectors if text else np.zeros((len(self.hotel), 0), np.float32)
        weights = self.weights(LONG_AGO) * vectors.any(1)
        sums = membership(self.hotel, self.history.n_hotels, weights) @ vectors
        counts = self.total(weights)[:, None]
        totals = self.by_destination(counts)
        usual, overall = self.by_destination(sums) / (totals + 1e-9), sums.sum(0) / (totals.sum() + 1e-9)
        squares = weights @ np.einsum("ij,ij->i", vectors, vectors) - np.sum(totals * usual**2)
        spread = np.sqrt(max(squares, 0) / (totals.sum() + 1e-9)) + 1e-3
        hotels = (sums - counts * usual[self.destination]) / (counts + 10) / spread
        destinations = (usual - overall) * totals / (totals + 20) / spread
        return Words(vectors, usual, spread, unit(hotels, 0.1), unit(destinations, 0.1))

    def own_words(self, stays: IntArray, dimensions: int | None = None) -> FloatArray:
        """What each of these reviews says that others in its destination do not."""
        own = self.words.vectors[stays, :dimensions].astype(np.float32, copy=False)
        scale = own.any(1, keepdims=True) / np.float32(self.words.spread)
        own -= self.words.usual.astype(np.float32)[self.destination[self.hotel[stays]], :dimensions]
        own *= scale
        return own


class Words(NamedTuple):
    """The reviews' vectors, with their `usual` value in each destination and their `spread` around it.

    `hotels` is how each hotel's reviews differ from its destination's, and `destinations` from the site's.
    """

    vectors: FloatArray
    usual: FloatArray
    spread: float
    hotels: FloatArray
    destinations: FloatArray


def unit(rows: FloatArray, doubt: float = 1e-9) -> FloatArray:
    """Rows scaled to length 1, or less where they are not much longer than `doubt`."""
    return rows / np.sqrt(np.sum(rows**2, 1, keepdims=True) + doubt**2)
