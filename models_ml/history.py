"""What every model learns from, and the one way to cut it at a day."""

from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from models_ml.arrays import BoolArray, FloatArray, IntArray

LIKED, DISLIKED = 4.0, 2.0
UNKNOWN = -1
"""The number of an anonymous guest, a stranger, or a destination that is not known."""
STALE = pd.Timedelta(days=30)

Rows = IntArray | BoolArray | slice


@dataclass(frozen=True)
class TextFeatures:
    """What the text models made of each stay's review. Rows follow `History.stays`.

    A stay without usable text has no language, NaN for polarities, and zeros in the matrices.

    by_stay: `language`, and `polarity` from -1 to 1, out of fold where the model learnt from the review.
    aspects: one column of polarity for each aspect, NaN where it is not mentioned.
    topics: each topic's share of the review.
    vectors: the review in the space where a guest's words are compared with a hotel's.
    topic_words: each topic's most telling words.
    terms: 1 for each noun or set phrase that the review uses. `term_words` spells them.
    """

    by_stay: pd.DataFrame
    aspects: pd.DataFrame
    topics: FloatArray
    vectors: FloatArray
    topic_words: list[list[str]]
    terms: sparse.csr_array
    term_words: list[str]

    def only(self, rows: Rows) -> Self:
        return replace(
            self,
            by_stay=self.by_stay.iloc[rows],
            aspects=self.aspects.iloc[rows],
            topics=self.topics[rows],
            vectors=self.vectors[rows],
            terms=self.terms[rows],
        )

    def blanked(self, rows: BoolArray) -> Self:
        """As if these stays had no text."""
        by_stay, aspects, kept = self.by_stay.copy(), self.aspects.copy(), ~rows[:, None]
        by_stay.loc[rows] = aspects.loc[rows] = np.nan
        return replace(
            self,
            by_stay=by_stay,
            aspects=aspects,
            topics=self.topics * kept,
            vectors=self.vectors * kept,
            terms=sparse.diags_array(~rows, dtype=np.float32) @ self.terms,
        )


@dataclass(frozen=True)
class History:
    """Hotels, guests and their stays. Guests and hotels are numbered by their row.

    hotels: `name`, `destination` (a number, or UNKNOWN), `hotel_class`, `price`, `latitude`, `longitude`,
        and `is_listed` (it may be recommended).
    guests: `country`, `age`, `gender`; any may be missing.
    stays: `guest` (UNKNOWN if anonymous), `hotel`, `day` (of the review, else of the booking; NaT if
        undated), `booked_on` (NaT without a dated booking), `is_reviewed`, `is_booked`, `rating` (1-5 or
        NaN), `source` (a number) and `trip_type`. The index numbers the stay, and survives `before`.
    criteria: one column of ratings (1-5 or NaN) for each criterion; rows follow `stays`.
    taken_on: the day on which the data was read. Bookings after it are still to come.
    """

    hotels: pd.DataFrame
    guests: pd.DataFrame
    stays: pd.DataFrame
    criteria: pd.DataFrame
    text: TextFeatures | None = None
    taken_on: date = date.max

    @property
    def n_hotels(self) -> int:
        return len(self.hotels)

    @property
    def n_guests(self) -> int:
        return len(self.guests)

    def before(self, day: date) -> Self:
        """What was known on the morning of `day`. Guests and hotels keep their numbers."""
        cut = pd.Timestamp(day)
        written = (self.stays["day"] < cut).to_numpy()
        kept = written | (self.stays["booked_on"] < cut).to_numpy()
        # A release's stays are in order of their days, so the past is usually a view and not a copy.
        past = self.only(slice(kept.sum()) if kept[: kept.sum()].all() else kept)
        if (unwritten := ~written[kept]).any():
            past = past._as_bare_bookings(unwritten)
        criteria = past.criteria.dropna(axis=1, how="all")
        return replace(past, criteria=criteria, taken_on=min(self.taken_on, day))

    def _as_bare_bookings(self, rows: BoolArray) -> Self:
        """These stays as they were before their reviews were written."""
        stays, criteria = self.stays.copy(), self.criteria.copy()
        stays.loc[rows, "day"] = stays.loc[rows, "booked_on"]
        stays.loc[rows, "is_reviewed"] = False
        stays.loc[rows, ["rating", "trip_type"]] = np.nan
        criteria.loc[rows] = np.nan
        return replace(self, stays=stays, criteria=criteria, text=self.text and self.text.blanked(rows))

    def only(self, rows: Rows) -> Self:
        """The stays at these positions. Guests and hotels keep their numbers."""
        text = self.text and self.text.only(rows)
        return replace(self, stays=self.stays.iloc[rows], criteria=self.criteria.iloc[rows], text=text)

    @cached_property
    def today(self) -> pd.Timestamp | None:
        """The day after the newest review, or arrival if reviews have stopped. Time decays from here."""
        days = self.stays["day"]
        newest = days[self.stays["is_reviewed"]].max()
        arrivals = days[(days <= pd.Timestamp(self.taken_on)) & ~(days <= newest + STALE)]
        # An old export ends in a thin tail of bookings that were still to come, which is not the present.
        is_live = (arrivals >= pd.Timestamp(self.taken_on) - STALE).any()
        if is_live or pd.isna(newest) or 5 * len(arrivals) > days.count():
            newest = arrivals.max()
        return None if pd.isna(newest) else newest + pd.Timedelta(days=1)

    @cached_property
    def ages(self) -> FloatArray:
        """Each stay's age in days. An undated stay is as old as the median; one still to come is new."""
        if self.today is None:
            return np.zeros(len(self.stays))
        ages = (self.today - self.stays["day"]).dt.days.clip(lower=0)
        return ages.fillna(ages.median()).to_numpy(float)

    def recency(self, half_life: float) -> FloatArray:
        """A weight for each stay that halves every `half_life` days."""
        return np.exp2(-self.ages / half_life)

    @cached_property
    def is_choice(self) -> BoolArray:
        """Stays that speak for their hotel: liked, or not rated at all."""
        return ~(self.stays["rating"] < LIKED).to_numpy() & ~self.is_copy

    @cached_property
    def is_copy(self) -> BoolArray:
        """Stays known only from a review that another source has too. They show a visit, and no more."""
        return ~(self.stays["is_reviewed"] | self.stays["is_booked"]).to_numpy()

    @cached_property
    def visited(self) -> sparse.csr_array:
        """Guests by hotels, true where the guest has stayed."""
        named = self.stays[self.stays["guest"] != UNKNOWN]
        pairs = (named["guest"].to_numpy(), named["hotel"].to_numpy())
        return sparse.csr_array((np.ones(len(named), bool), pairs), shape=(self.n_guests, self.n_hotels))

    @cached_property
    def fitted(self) -> dict[str, Any]:
        """Models that others build on, by their `repr`, so that each is fitted on this history once."""
        return {}
