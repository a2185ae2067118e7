"""What guests are clustered on: the topics that they write about, and such demographics as they gave."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from models_ml.arrays import BoolArray, FloatArray, IntArray
from models_ml.history import UNKNOWN, History

MISSING = -1
RAREST = 0.05
"""A trait that a smaller share of the guests has is left out."""
AGE_BANDS = {0: "under 25", 25: "25 to 34", 35: "35 to 49", 50: "50 to 64", 65: "65 or over"}


@dataclass(frozen=True)
class Traits:
    """One row for each guest. What they lack is NaN among `numbers`, and MISSING among `categories`."""

    numbers: FloatArray
    categories: IntArray

    @classmethod
    def of(cls, history: History) -> Self:
        numbers, categories = interests(history), demographics(history)
        known = has_stayed(history)
        has_written = ~np.isnan(numbers).all(axis=1)
        least = max(1, RAREST * known.sum())
        if has_written.sum() >= least:
            categories["main_topic"] = np.where(has_written, numbers.argmax(axis=1), np.nan)
        else:
            numbers = numbers[:, :0]
        categories = categories.loc[:, categories[known].count() >= least]
        codes = [pd.factorize(categories[name], sort=True)[0] for name in categories]
        return cls(numbers, np.array(codes, np.int64).reshape(len(codes), len(numbers)).T)

    def __len__(self) -> int:
        return len(self.numbers)

    def take(self, guests: IntArray | BoolArray) -> Self:
        return replace(self, numbers=self.numbers[guests], categories=self.categories[guests])

    def sample(self, size: int, rng: np.random.Generator) -> Self:
        """Guests to fit on. kmodes cannot leave a number out, so they are those who have them."""
        usable = np.flatnonzero(
            ~np.isnan(self.numbers).any(axis=1) & (self.categories != MISSING).any(axis=1)
        )
        return self.take(rng.permutation(usable)[:size])


def has_stayed(history: History) -> BoolArray:
    """A history cut at a day keeps its later guests, and nothing may be learnt from them."""
    return np.diff(history.visited.indptr) > 0


def interests(history: History) -> FloatArray:
    """Each topic's share of what each guest wrote."""
    if history.text is None:
        return np.empty((history.n_guests, 0), np.float32)
    guests = history.stays["guest"].to_numpy()
    named = np.flatnonzero(guests != UNKNOWN)
    authors = sparse.csr_array(
        (np.ones(len(named), np.float32), (guests[named], named)), (history.n_guests, len(guests))
    )
    totals = authors @ history.text.topics
    with np.errstate(invalid="ignore"):
        return totals / totals.sum(axis=1, keepdims=True)


def demographics(history: History) -> pd.DataFrame:
    guests = history.guests
    ages = pd.cut(
        guests["age"].astype(float), [*AGE_BANDS, np.inf], right=False, labels=[*AGE_BANDS.values()]
    )
    return guests[["country", "gender"]].assign(age=ages)
